//! Bots in Python and C look ahead, and have poker hands judged.
//!
//! A bot here checks what it finds, and a check that fails is its fault.

use crate::support::c::c_bot;
use crate::support::python::{bot, nim};
use crate::support::{Folder, line};

/// What `arena play` shows of a match in which no bot has a fault.
#[track_caller]
fn plays_well(folder: &Folder, arguments: &str) -> String {
    let played = folder.ok(&format!("play {arguments} --seed 1 --move-time 20s")).stdout;
    assert!(!played.contains("forfeits"), "{arguments}: {played}");
    played
}

/// Games, and the lines of play of three steps from their starts. That of Jogo da Onça is from
/// `onca_perft.csv`, and the others are 7³ and 3³.
const COUNTED_GAMES: [(&str, u64); 3] =
    [("onca:opening=0,plies=9", 148), ("connect-four", 343), ("nim.py", 27)];

#[test]
fn a_python_bot_counts_the_lines_of_play() {
    let folder = Folder::with_nim();
    for (game, expected) in COUNTED_GAMES {
        folder.write(
            "counter.py",
            bot(&format!(
                "
is_first = True
def count(self, position, depth):
    if depth == 0: return 1
    [seat] = position.to_act()
    total = 0
    for action in position.legal(seat):
        after = position.copy()
        after.play({{seat: action}})
        total += self.count(after, depth - 1)
    return total
def act(self, view, legal):
    position = self.position()
    assert position.legal(0) == legal and position.view(0) == view
    assert not self.is_first or self.count(position, 3) == {expected}
    self.is_first = False
    assert sum(position.play_out()) == 0
    return legal[0]"
            )),
        );
        plays_well(&folder, &format!("{game} counter.py random"));
    }
}

/// Surveys go deeper and gain names and views as a search goes on. A bot that asks one step at a time finds the
/// same, and four steps of `connect-four` have 7⁴ lines.
#[test]
fn a_survey_shows_what_single_steps_do() {
    let folder = Folder::new();
    folder.compile("libnim.so", include_str!("../fixtures/games/nim.c"), &[]);
    let act = "def lines(self, position, depth):
    seen = [(position.to_act(), position.legal(), position.view(0))]
    if not position.to_act(): return [(seen, position.result())]
    for action in position.legal() if depth else ():
        after = position.copy()
        after.play(action)
        seen += self.lines(after, depth - 1)
    return seen
def act(self, view, legal):
    found = self.lines(self.position(), 4)
    raise Exception(len(found), __import__('zlib').crc32(repr(found).encode()))";
    folder.write("quick.py", bot(act));
    let unoffered = "import arena_bot\nstart = arena_bot._Seat.start
arena_bot._Seat.start = lambda seat, told: start(seat, {**told, 'offers': []})\n";
    folder.write("plain.py", unoffered.to_owned() + &bot(act));
    for (game, expected) in
        [("connect-four", "(2801, "), ("libnim.so:stones=7", "("), ("onca:opening=0", "(")]
    {
        let [quick, plain] = ["quick.py", "plain.py"].map(|bot| {
            let played = folder.json(&format!("play {game} {bot} random --move-time 20s"));
            played["seats"][0]["fault"].as_str().unwrap().split(" (at ").next().unwrap().to_owned()
        });
        assert!(
            quick == plain && quick.contains(&format!("Exception: {expected}")),
            "{quick}, {plain}"
        );
    }
}

#[test]
fn a_c_bot_counts_the_lines_of_play() {
    const COUNT: &str = "static uint64_t count(arena_player *me, arena_position from, int depth) {
        arena_outlook next = arena_look(me, from);
        uint64_t total = depth == 0;
        for (size_t i = 0; depth > 0 && i < next.actions.count; i++) {
            arena_position after = arena_copy(me, from);
            arena_play(me, after, next.actions.at[i]);
            total += count(me, after, depth - 1);
            arena_release(me, after);
        }
        return total;
    }";
    let folder = Folder::with_nim();
    for (game, expected) in COUNTED_GAMES {
        let act = format!(
            r#"if (me->seat == 0 && !me->state && count(me, ARENA_PRESENT, 3) != {expected}) me->failure = "count";
            me->state = me;
            arena_position end = arena_copy(me, ARENA_PRESENT);
            arena_play_out(me, end, 1000);
            if (!arena_look(me, end).over || arena_result(me, end, 0) != -arena_result(me, end, 1)) me->failure = "end";
            return legal.ranges[0].first;"#
        );
        folder.compile("counter.so", &c_bot("counter", COUNT, &act), &[]);
        plays_well(&folder, &format!("{game} counter.so random"));
        let league = folder.json(&format!("league {game} counter.so random --cycles 1"));
        assert_eq!(line(&league, "counter")["faults"], 0, "{game}");
    }
}

#[test]
fn every_built_in_game_of_perfect_information_can_be_played_out() {
    let folder = Folder::with_examples();
    let act = "def act(self, view, legal):\n    assert len(self.position().play_out()) == 2\n    return legal[-1]";
    folder.write("bot.py", bot(act));
    for game in ["tactics", "examples/games/threat.efg:hands=2"] {
        plays_well(&folder, &format!("{game} bot.py bot.py"));
    }
}

#[test]
#[ignore = "takes many seconds"]
fn a_copy_never_shows_the_real_dice() {
    let folder = Folder::new();
    let seer = "def act(self, view, legal):
    position = self.position()
    position.play({self.setup.seat: '0'})
    return '0' if position.result()[self.setup.seat] > 0 else '1'";
    folder.write("seer.py", bot(seer));
    // Seat 0 calls a coin. In the second form the game keeps a generator of its own.
    for rng in ["setup.rng", "random.Random(setup.rng.random())"] {
        let coin = format!(
            "def __init__(self, setup): self.rng, self.is_right = {rng}, None
def to_act(self): return [0] if self.is_right is None else []
def legal(self, seat): return ['0', '1']
def view(self, seat): return self.is_right
def play(self, actions): self.is_right = int(actions[0]) == self.rng.randrange(2)
def result(self): return [1, -1] if self.is_right else [-1, 1]"
        );
        folder.write("coin.py", nim(&coin));
        for caller in ["seer.py", "mcts:playouts=8"] {
            let league =
                folder.json(&format!("league coin.py {caller} random --cycles 200 --seed 1"));
            // Over 400 fair matches the mean has a standard deviation of 0.05. A seer would gain 0.5.
            let score = line(&league, "random")["score"].as_f64().unwrap();
            assert!(score.abs() < 0.2, "{rng} {caller}: {score}");
        }
    }
}

#[test]
fn mcts_weighs_chance_and_simultaneous_moves() {
    let folder = Folder::new();
    let choice = |seats: &str, payoff: &str| {
        nim(&format!(
            "zero_sum = False
def __init__(self, setup): self.rng, self.paid = setup.rng, None
def to_act(self): return [] if self.paid else {seats}
def legal(self, seat): return ['poor', 'good', 'worse']
def view(self, seat): return self.paid
def play(self, actions): self.paid = [{payoff} if seat in actions else 0 for seat in (0, 1)]
def result(self): return self.paid"
        ))
    };
    // A gamble that pays 1 one time in ten, against a sure half; and a dominant action.
    let gamble = "(0.5 if actions[seat] == 'good' else float(self.rng.random() < 0.1))";
    for (seats, payoff) in [("[0]", gamble), ("[0, 1]", "float(actions[seat] == 'good')")] {
        folder.write("game.py", choice(seats, payoff));
        let played = plays_well(&folder, "game.py mcts mcts");
        assert!(
            played.contains("mcts: good") && !played.contains("poor") && !played.contains("worse"),
            "{played}"
        );
    }
}

#[test]
#[ignore = "takes many seconds"]
fn a_bot_that_misuses_its_questions_forfeits() {
    let folder = Folder::with_nim();
    let endless = "def act(self, view, legal):\n    while True: self.position().play(legal[0])";
    folder.write("endless.py", bot(endless));
    let asks = |question: &str| {
        format!(
            "import sys\nfor line in sys.stdin: print('{question}' if '\"act\"' in line else '{{}}')\n"
        )
    };
    folder.write("unheld.py", asks(r#"{"ask": "status", "position": 7}"#));
    folder.write("illegal.py", asks(r#"{"ask": "play", "position": 0, "actions": ["9", "9"]}"#));
    folder.write("peeker.py", asks(r#"{"ask": "status", "position": 0}"#));
    folder.write(
        "odd.py",
        asks(
            r#"{"ask": "equity", "hole": ["As", "As"], "board": [], "opponents": 1, "samples": 1}"#,
        ),
    );
    let c = |name: &str, act: &str| {
        folder.compile(
            &format!("{name}.so"),
            &c_bot(name, "", &format!("{act}; return legal.ranges[0].first;")),
            &[],
        )
    };
    c("present", "arena_play(me, ARENA_PRESENT, 1)");
    c("hoarder", "while (!arena_look(me, arena_copy(me, ARENA_PRESENT)).over)");
    c(
        "spinner",
        "for (arena_position it = arena_copy(me, 0);; arena_play(me, it, 1)) arena_restore(me, it, 0)",
    );
    for (game, bot, expected) in [
        ("nim.py", "endless.py", "a move took longer than 300ms"),
        ("nim.py", "spinner.so", "a move took longer than 300ms"),
        ("nim.py", "unheld.py", "position 7, which it does not hold"),
        ("nim.py", "illegal.py", "looking ahead for seat 0"),
        ("nim.py", "present.so", "copy that first"),
        ("connect-four", "hoarder.so", "too many"),
        ("kuhn", "peeker.py", "without perfect information"),
        ("ipd", "present.so", "perfect information"),
        ("kuhn", "hoarder.so", "without perfect information"),
        ("examples/games/liars_dice.py", "peeker.py", "without perfect information"),
        ("examples/games/liars_dice.py", "hoarder.so", "perfect information"),
        ("holdem", "odd.py", "a card twice"),
    ] {
        let played = folder.ok(&format!("play {game} {bot} random --move-time 300ms")).stdout;
        let forfeit = played.lines().find(|line| line.contains("forfeits")).unwrap_or_default();
        assert!(forfeit.contains(expected), "{game} {bot}: {played}");
    }
}

/// Aces win 85.2% of the pot against one random hand, a published figure. Four standard deviations of
/// 20,000 samples are 0.01.
#[test]
fn hands_are_judged_in_python_and_c() {
    let folder = Folder::new();
    folder.write("judge.py", bot("def act(self, view, legal):
    wheel, trips = self.hand_value('As 2d 3c 4h 5s Kd Kc'.split()), self.hand_value('As Ad Ac Kh Qs'.split())
    assert wheel > trips and wheel.category == 'a straight'
    assert abs(self.equity(['As', 'Ad'], [], 1, 20000).share - 0.852) < 0.01
    return legal[0]"));
    let act = r#"arena_cards aces = {{48, 49}, 2}, none = {{0}, 0}, low = {{0, 5, 10, 15}, 4};
        uint32_t wheel = arena_hand_value(me, aces, low), pair = arena_hand_value(me, aces, none);
        double share = arena_holdem_equity(me, aces, none, 1, 20000).share;
        if (arena_hand_category(wheel) != ARENA_STRAIGHT || wheel <= pair || share < 0.842 || share > 0.862)
            me->failure = "misjudged";
        return legal.ranges[0].first;"#;
    folder.compile("judge.so", &c_bot("c", "", act), &[]);
    plays_well(&folder, "holdem:mode=cash,hands=4 judge.py judge.so");
    folder.compile(
        "twice.so",
        &c_bot("c", "", "arena_cards one = {{7}, 1}; return arena_hand_value(me, one, one);"),
        &[],
    );
    assert!(folder.ok("play holdem twice.so twice.so").stdout.contains("seven different cards"));
}
