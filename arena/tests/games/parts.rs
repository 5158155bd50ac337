//! Moves in parts, in a game where each of two seats sets some dials at once, twice. A dial has five
//! values, and dial N earns a point if it shows N % 5.

use serde_json::{Value, json};

use crate::support::c::c_bot;
use crate::support::python::{bot, nim};
use crate::support::{Folder, line};

const IN_PYTHON: &str = "name, zero_sum, settings = 'dials', False, {'dials': 20}
configure = classmethod(lambda cls, settings: {'payoffs': (0, 2 * settings['dials'])})
def __init__(self, setup): self.dials, self.rounds, self.points = setup.settings['dials'], 2, [0, 0]
def to_act(self): return [0, 1] if self.rounds else []
def legal(self, seat): return {f'd{dial}': list('01234') for dial in range(self.dials)}
def play(self, actions):
    for seat, move in actions.items():
        self.points[seat] += sum(int(value) == int(dial[1:]) % 5 for dial, value in move.items())
    self.rounds -= 1
def view(self, seat): return self.points
def result(self): return self.points";

const GAMES: [&str; 2] = ["dials.py", "dials.so"];

fn with_dials() -> Folder {
    let folder = Folder::with_examples();
    folder.write("dials.py", nim(IN_PYTHON));
    folder.compile("dials.so", include_str!("../fixtures/games/dials.c"), &[]);
    folder
}

fn payoffs(played: &Value) -> [&Value; 2] {
    [&played["seats"][0]["payoff"], &played["seats"][1]["payoff"]]
}

#[test]
fn a_part_costs_a_decision_and_each_form_of_the_game_gives_one_league() {
    let folder = with_dials();
    let best = "def act(self, view, legal):
    move = {dial: str(int(dial[1:]) % 5) for dial in reversed(legal)}
    me, after = self.setup.seat, self.position()
    assert after.legal(1 - me) == legal
    after.play({me: move, 1 - me: dict.fromkeys(legal, '0')})
    assert [after.view(me)[seat] - view[seat] for seat in (me, 1 - me)] == [20, 4]
    assert after.play_out()[me] >= 20
    return move";
    folder.write("best.py", bot(best));
    let [python, c] = GAMES.map(|game| {
        folder.json(&format!("league {game} best.py random --cycles 1 --seed 1 --out {game}.db"))
    });
    assert_eq!(python["standings"], c["standings"]);
    // Two matches of two seats, two moves and twenty parts.
    assert_eq!(
        [&line(&python, "best")["score"], &python["decisions"]],
        [&json!(40.0), &json!(160)]
    );

    // The tape has the parts, so no game is needed.
    for game in GAMES {
        std::fs::remove_file(folder.path(game)).unwrap();
        assert!(
            folder.ok(&format!("replay {game}.db 1.1")).stdout.contains("best: d0 0, d1 1, d2 2,")
        );
        let exported = folder.ok(&format!("export {game}.db --match 1.1 --bot best")).stdout;
        let moves = Vec::from_iter(exported.lines().map(|it| it.parse::<Value>().unwrap()));
        assert_eq!(moves.len(), 2);
        assert_eq!(moves[1]["legal"]["d19"], json!(["0", "1", "2", "3", "4"]));
        assert_eq!(moves[1]["action"]["d18"], "3");
    }
}

#[test]
fn a_library_is_asked_part_by_part_and_looks_ahead_from_its_earlier_parts() {
    let folder = with_dials();
    // It completes its move in a copy, in which the other seat leaves every dial at 0.
    let act = r#"arena_generic_view seen = arena_generic_read_view(view);
        size_t dial = seen.chosen.count;
        if (seen.part_count != 7 || (size_t)atoi(seen.part + 1) != dial) me->failure = "part";
        if (dial > 0 && seen.chosen.at[dial - 1] != (dial - 1) % 5) me->failure = "chosen";
        arena_position copy = arena_copy(me, ARENA_PRESENT);
        for (size_t next = dial; next < 14; next++) {
            size_t seat = arena_look(me, copy).seat;
            const char *part = arena_generic_read_view(arena_view_of(me, copy, seat)).part;
            if ((seat == me->seat) != (next < 7) || (size_t)atoi(part + 1) != next % 7) me->failure = "order";
            arena_play(me, copy, next < 7 ? next % 5 : 0);
        }
        if (arena_look(me, copy).over && arena_result(me, copy, me->seat) != 14) me->failure = "result";
        return dial % 5;"#;
    folder.compile("turner.so", &c_bot("turner", "#include <stdlib.h>", act), &[]);
    for game in GAMES {
        let played = folder.json(&format!("play {game}:dials=7 turner.so turner.so"));
        assert_eq!(payoffs(&played), [14.0, 14.0], "{game}: {}", played["seats"]);
    }
    let played =
        folder.json("play dials.so:dials=3 mcts:playouts=3000 mcts:playouts=3000 --seed 1");
    assert_eq!(payoffs(&played), [6.0, 6.0]);
}

#[test]
fn a_wrong_move_is_explained() {
    let folder = with_dials();
    for (answer, expected) in [
        ("{'d0': '0'}", "illegal: its move has no action for the part `d1`"),
        ("{'d0': '0', 'd1': '1', 'tank': '0'}", "unknown part `tank`; choose from d0, d1"),
        ("{'d0': '0', 'd1': '9'}", "in the part `d1`: unknown action `9`"),
        ("'d0'", r#"an action for each, as in {"d0":"0","d1":"0"}"#),
        ("self.rng.choice(legal)", "`legal` is a dict"),
    ] {
        folder.write("it.py", bot(&format!("def act(self, view, legal): return {answer}")));
        let fault = folder.json("play dials.so:dials=2 random it.py")["seats"][1]["fault"].take();
        assert!(fault.as_str().is_some_and(|it| it.contains(expected)), "{answer}: {fault}");
    }
    folder.write("nim.py", nim("def legal(self, seat): return {'scout': ['stay'], 'tank': []}"));
    let ran = folder.run("play nim.py random random");
    assert!(
        ran.status == Some(1) && ran.stderr.contains("an action for the part 'tank'"),
        "{ran:?}"
    );
}

#[test]
fn a_seat_with_no_part_has_nothing_to_choose() {
    let folder = Folder::new();
    let game = "def to_act(self): return [0, 1] if self.stones else []
def legal(self, seat): return {'only': ['1']} if seat else {}
def play(self, actions):
    assert actions == {0: {}, 1: {'only': '1'}}
    self.stones -= 1";
    folder.write("nim.py", nim(game));
    let played = folder.json("play nim.py:stones=2 random mcts");
    assert_eq!(played["decisions"].as_array().unwrap().len(), 2);
}

#[test]
fn a_person_chooses_each_part_and_hears_none_of_the_others() {
    let folder = Folder::with_examples();
    let play = "play examples/games/harvest.py:workers=2,rounds=1 random human --seed 1";
    let shown = folder.type_into(play, "west\nno\n").stdout;
    for part in ["Choose for b (2 of 2): stay, north, south, west", "human: a west, b north"] {
        assert!(shown.contains(part), "{shown}");
    }
    assert!(!shown.contains("random: a"), "{shown}");
}

#[test]
#[ignore = "needs Java and Node, and takes many seconds"]
fn every_starter_plays_moves_in_parts() {
    let folder = with_dials();
    for (number, game) in
        ["dials.py:dials=3", "examples/games/harvest.py:rounds=3"].iter().enumerate()
    {
        for language in ["python", "javascript", "java", "c"] {
            let name = format!("{language}-{number}");
            folder.ok(&format!("new {name} --game {game} --lang {language}"));
            let played = folder.json(&format!("play {game} random ./{name} --move-time 20s"));
            assert_eq!(played["seats"][1]["fault"], Value::Null, "{game} {language}");
        }
    }
}
