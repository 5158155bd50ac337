//! The rules of Jogo da Onça, against counts from two other move generators and games by hand.

use std::collections::HashSet;

use arena_games::onca::{Ending, Onca, Points, Position, Side, View};
use arena_games::simulation::{PerfectInformation, Simulation, Turn};
use arena_games::{Action, Family, Game, Journal, Legal, Rng, Seat, State, Step, Word, catalog};

const CHAINS: &str = "d.d.d....dd.d...d.d..dj..ddd.d. j";
const ALMOST_TRAPPED: &str = ".d.d.....d..d...ddd...d..dd.j.d d";
const SHUFFLE: &str = "c3-c4 a3-a4 c4-c3 a4-a3 ";

fn position(text: &str) -> Position {
    text.parse().unwrap()
}

/// The words that the next seat is shown, and its legal actions.
fn shown(state: &mut dyn State) -> (Vec<Word>, Vec<[Word; 2]>) {
    match state.next(&mut Journal::silent()) {
        Step::Act { view, legal, .. } => (view.to_vec(), legal.as_words().to_vec()),
        Step::Observe { view, .. } => (view.to_vec(), Vec::new()),
        Step::Over => panic!("the match is over"),
    }
}

fn read<T>(game: &dyn Game, words: &[Word], look: impl FnOnce(&View<'_>) -> T) -> T {
    let rules = Onca::decode("onca", game.rules()).unwrap();
    look(&rules.view(&mut (), Seat::new(0), words, Legal::new(&[])).unwrap())
}

/// Plays `moves` in a match with no opening, and looks at the view that follows.
fn after<T>(settings: &str, moves: &str, look: impl FnOnce(&View<'_>) -> T) -> T {
    let game = catalog::build(&format!("onca:opening=0,{settings}"), 2).unwrap();
    let mut state = game.start(Rng::new(0).seed());
    for text in moves.split_whitespace() {
        let (words, _) = shown(state.as_mut());
        let chosen = read(game.as_ref(), &words, |view| view.position().parse_move(text).unwrap());
        state.apply(chosen.into(), &mut Journal::silent()).unwrap();
    }
    read(game.as_ref(), &shown(state.as_mut()).0, look)
}

#[test]
fn perft_matches_the_reference_counts() {
    let mut checked = 0;
    for line in include_str!("data/onca_perft.csv").lines().skip(1) {
        let fields: Vec<_> = line.split(',').collect();
        let count: u64 = fields[2].parse().unwrap();
        // bench/onca.py checks the four larger ones.
        if count < 50_000_000 {
            assert_eq!(position(fields[0]).perft(fields[1].parse().unwrap()), count, "{line}");
            checked += 1;
        }
    }
    assert_eq!(checked, 27);
}

#[test]
fn the_board_has_66_edges_and_96_jumps() {
    let points = || Points::ALL.iter();
    assert_eq!(points().map(|point| point.neighbours().len()).sum::<usize>(), 2 * 66);
    let pairs = points().flat_map(|from| points().map(move |to| from.between(to)));
    assert_eq!(pairs.filter(|over| !over.is_empty()).count(), 96);
}

#[test]
fn chains_may_stop_turn_and_pass_their_start_but_end_at_the_fifth_capture() {
    let mut names: Vec<_> = position(CHAINS).moves().map(|each| each.to_string()).collect();
    names.sort();
    let expected = "c5-c4 c5-d5 c5xa5 c5xa7 c5xa7xe7 c5xa7xe7xc5 c5xa7xe7xc5xa5 c5xa7xe7xc5xc7 \
        c5xa7xe7xc5xe3 c5xe3 c5xe7 c5xe7xa7 c5xe7xa7xc5 c5xe7xa7xc5xa5 c5xe7xa7xc5xc7 c5xe7xa7xc5xe3";
    assert_eq!(names.join(" "), expected);
    assert_eq!(position(".d...dddd..djd.ddddd.d.d....... j").moves().count(), 858);
}

#[test]
fn a_capture_removes_dogs_and_empties_the_history() {
    after("", "c3-c4 e3-d4 c4-c5 a3-a4 c5xe3xc3xa3", |view| {
        assert_eq!(view.position().to_string(), "ddddddddddj....d............... d");
        assert_eq!((view.position().captured(), view.ply()), (3, 5));
        assert_eq!(view.last_move().unwrap().to_string(), "c5xe3xc3xa3");
        assert_eq!(Vec::from_iter(view.history()), [view.position()]);
    });
}

#[test]
fn a_win_on_the_last_ply_is_a_win() {
    let end = |start, moves| after(&format!("plies=1,position={start}"), moves, |v| v.ending());
    assert_eq!(end(ALMOST_TRAPPED, "c6-c7"), Some(Ending::Trapped));
    assert_eq!(end(CHAINS, "c5xa7xe7xc5xa5"), Some(Ending::Captures));
    assert_eq!(end(CHAINS, "c5xa7xe7xc5"), Some(Ending::PlyLimit));
}

#[test]
fn the_fourth_occurrence_draws_and_the_start_counts() {
    let look = |view: &View<'_>| (view.occurrences(Position::START), view.ending());
    assert_eq!(after("", &SHUFFLE.repeat(2), look), (3, None));
    assert_eq!(after("", &SHUFFLE.repeat(3), look), (4, Some(Ending::Repetition)));
    assert_eq!(after("repetition=false", &SHUFFLE.repeat(5), look), (6, None));
    // The same pieces with the other side to move are another position.
    after("", "c3-c4 a3-a4 c4-d4 a4-a3 d4-c3", |view| {
        assert_eq!(view.position().dogs(), Position::START.dogs());
        assert_eq!(view.occurrences(view.position()), 1);
    });
}

#[test]
fn a_simulation_counts_real_and_simulated_repetitions() {
    after("", SHUFFLE, |view| {
        let mut future = view.clone();
        for text in SHUFFLE.repeat(2).split_whitespace() {
            assert_ne!(future.turn(), Turn::Over);
            future.play(future.position().parse_move(text).unwrap().into());
        }
        assert_eq!((future.turn(), future.ending()), (Turn::Over, Some(Ending::Repetition)));
        future.restore(view);
        assert_eq!((future.ply(), future.occurrences(Position::START)), (4, 2));
    });
}

#[test]
fn a_simulation_from_the_start_keeps_step_with_the_match() {
    let game = catalog::build("onca:plies=60", 2).unwrap();
    let rules = PerfectInformation::decode("onca", game.rules()).unwrap();
    let mut payoffs = HashSet::new();
    for seed in 0..100 {
        let mut rng = Rng::new(seed);
        let mut state = game.start(rng.seed());
        let (words, _) = shown(state.as_mut());
        let (mut memory, mut actions) = (Default::default(), Vec::new());
        let mut twin = rules.view(&mut memory, Seat::new(0), &words, Legal::new(&[])).unwrap();
        while let Step::Act { seat, legal, .. } = state.next(&mut Journal::silent()) {
            twin.actions(&mut actions);
            assert_eq!((twin.turn(), &actions), (Turn::Seat(seat), &legal.iter().collect()));
            let action = legal.random(&mut rng);
            twin.play(action);
            state.apply(action, &mut Journal::silent()).unwrap();
        }
        assert_eq!(twin.turn(), Turn::Over);
        for seat in Seat::all(2) {
            assert_eq!(twin.payoff(seat), state.outcome(seat).payoff);
            payoffs.insert(twin.payoff(seat) as i8);
        }
    }
    assert_eq!(payoffs.len(), 3);
}

#[test]
fn openings_vary_with_the_deal_and_give_nothing_away() {
    let starts = |spec: &str| -> HashSet<_> {
        let game = catalog::build(spec, 2).unwrap();
        let words = (0..200).map(|seed| shown(game.start(Rng::new(seed).seed()).as_mut()).0);
        words.map(|words| read(game.as_ref(), &words, |view| view.position())).collect()
    };
    let varied = starts("onca");
    assert!(varied.len() > 50, "{}", varied.len());
    for start in varied {
        assert_eq!((start.turn(), start.captured(), start.jumps().count()), (Side::Jaguar, 0, 0));
    }
    assert_eq!(starts("onca:opening=0"), [Position::START].into());
    assert_eq!(starts(&format!("onca:position={CHAINS}")), [position(CHAINS)].into());
}

/// Built bots depend on these words, so they may only be added to.
#[test]
fn the_encoding_is_as_documented() {
    let game = catalog::build("onca:opening=0", 2).unwrap();
    let (start, next) = (0x000C_0000_6FFF, 0x0111_0000_6FFF);
    assert_eq!(game.rules(), [1, start, 0, 400, 4]);
    let mut state = game.start(Rng::new(0).seed());
    let (_, legal) = shown(state.as_mut());
    assert_eq!(legal, [[0x110D; 2], [0x120D; 2], [0x130D; 2]]);
    state.apply(Action(0x120D), &mut Journal::silent()).unwrap();
    assert_eq!(shown(state.as_mut()).0, [next, 1, 0x120D, 1, 0, 6 << 32 | 2, start, next]);
}

#[test]
fn positions_are_read_as_people_write_them() {
    for typed in [
        "ddddddddddddjdd................ j",
        "  DDDDDDDDDDDDJDD................\tJ\r\n",
        "ddddd/ddddd/ddjdd/...../...../.../... j",
        "ddddd ddddd ddjdd ..... ..... ... ... j",
        "ddddddddddddjdd................j",
    ] {
        assert_eq!(typed.parse(), Ok(Position::START), "{typed}");
    }
}

#[test]
fn a_malformed_position_is_named_with_its_fault() {
    for (typed, reason) in [
        ("", "31 points, not 0"),
        ("ddddddddddddjdd............... j", "31 points, not 30"),
        ("ddddddddddddjdd................. j", "31 points, not 32"),
        ("ddddddddddddjdd................", "the side to move, `j` or `d`, must follow"),
        ("ddddddddddddjdd................ w", "not `w`"),
        ("ddddddddddddjdd.ç.............. j", "b4 holds `ç`"),
        ("dddddddddddd.dd................ j", "one jaguar, not 0"),
        ("ddddddddddddjdd...............j j", "one jaguar, not 2"),
        ("ddddddddddddjddd............... j", "9 to 14 dogs, not 15"),
        ("dddddddd....j.................. j", "9 to 14 dogs, not 8"),
    ] {
        let refusal = typed.parse::<Position>().unwrap_err().to_string();
        assert!(
            refusal.starts_with(&format!("`{typed}`")) && refusal.contains(reason),
            "{refusal}"
        );
    }
}

#[test]
fn moves_are_read_loosely_but_never_guessed() {
    let read = |typed| position(CHAINS).parse_move(typed).map(|chosen| chosen.to_string()).ok();
    for typed in ["c5xa7", "C5-A7", "c5a7", " c5 a7 "] {
        assert_eq!(read(typed).as_deref(), Some("c5xa7"), "{typed}");
    }
    assert_eq!(read("c5-d").as_deref(), Some("c5-d5"));
    assert_eq!(["", "c5", "c5xa", "c5xa7xe7xc5xa5xc3"].map(read), [const { None }; 4]);
}

#[test]
fn an_illegal_action_is_named_with_the_legal_moves() {
    let game = catalog::build("onca:opening=0", 2).unwrap();
    let mut state = game.start(Rng::new(0).seed());
    shown(state.as_mut());
    let rest = "is not legal in `ddddddddddddjdd................ j`; \
        the legal moves are c3-b4, c3-c4, c3-d4";
    for (action, name) in [(0x080D, "`c3-c2`"), (0, "action 0"), (0x200D, "action 8205")] {
        let illegal = state.apply(Action(action), &mut Journal::silent()).unwrap_err();
        assert_eq!(illegal.0, format!("{name} {rest}"));
    }
}

#[test]
fn the_diagram_shows_every_line() {
    let expected = r"
    a   b   c   d   e
1   d---d---d---d---d
    | \ | / | \ | / |
2   d---d---d---d---d
    | / | \ | / | \ |
3   d---d---J---d---d
    | \ | / | \ | / |
4   .---.---.---.---.
    | / | \ | / | \ |
5   .---.---.---.---.
          / | \
6       .---.---.
      /     |     \
7   .-------.-------.";
    assert_eq!(Position::START.diagram(), expected[1..]);
}
