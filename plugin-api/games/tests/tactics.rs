//! A designer's rules file: what it can change, and what is said of a bad one.

use arena_games::params::{Refusal, Spec};
use arena_games::tactics::{Cell, Tactics};
use arena_games::{Family, Game, Rng, Seat, catalog};

const STANDARD: &str = include_str!("../src/tactics/standard.toml");

fn build(rules: &str) -> Result<Box<dyn Game>, Refusal> {
    catalog::build_from(
        &Spec { name: "tactics".into(), settings: vec![("rules".into(), rules.into())] },
        2,
    )
}

#[test]
fn the_standard_map_has_the_stated_walks_and_sight() {
    let board = Tactics::decode("", build(STANDARD).unwrap().rules()).unwrap().board;
    let furthest = |from| board.floor().map(|to| board.walk(from, to)).max().unwrap();
    assert_eq!((board.floor().map(furthest).max(), furthest(board.centre())), (Some(28), 14));
    let sees = |[x, y]: [u8; 2], [to_x, to_y]: [u8; 2]| {
        board.sees(Cell { x, y }, Cell { x: to_x, y: to_y })
    };
    // Past a wall, over a hole, and along a wall's corner.
    assert_eq!(
        [sees([3, 7], [5, 7]), sees([3, 8], [5, 8]), sees([3, 6], [4, 5])],
        [false, true, true]
    );
}

#[test]
fn a_file_changes_the_characters_that_are_drawn() {
    let troll = "[[characters]]\r\nname = 'Troll'\r\nhp = 99\r\nactions = []\r\n";
    let game = build(&format!("\u{FEFF}{}{troll}", STANDARD.replace('\n', "\r\n"))).unwrap();
    assert_eq!(game.roles().len(), 5);
    let mut rng = Rng::new(1);
    let trolls = (0..2000).filter(|_| game.role(rng.seed(), Seat::new(1)) == "Troll").count();
    // Four standard deviations are 72.
    assert!(trolls.abs_diff(400) < 72, "{trolls}");
}

#[test]
fn a_bad_file_gets_the_field_and_the_reason() {
    for (from, to, reason) in [
        ("hp = 32", "hp = 0", "character `Knight`: `hp` must be from 1 to 100000, not 0"),
        ("hp = 32", "hp = 'many'", "(`hp = 'many'`): invalid type"),
        ("hp = 32", "", "missing field `hp`"),
        ("damage = 8", "damge = 8", "unknown field `damge`"),
        (
            "cost = 4",
            "cost = 5",
            "character `Archer`: action `snipe`: `cost` must be from 1 to 4, not 5",
        ),
        ("[5, 8]", "[8, 5]", "action `snipe`: `range` must be from 8 to 64, not 5"),
        ("heal = 3", "heal = 3, damage = 1", "action `mend`: it must be just one of"),
        ("\"Rogue\"", "\"knight\"", "the `name` `knight` is taken"),
        ("\"stab\"", "\"step\"", "the `name` `step` is taken"),
        ("..##.......oo..", "..##.......oo.", "`map`: row 2 has 14 cells, but row 0 has 15"),
        ("..##.......oo..", "..#X.......oo..", "`map`: `X` at 3,2 is not"),
        ("....#.....#....", "###############", "`map`: the centre, 7,7, must be floor"),
        ("..##.......oo..", "ooooooooooooooo", "`map`: no walk leads from 0,0"),
        ("[[1, 7], [13, 7]]", "[[4, 7], [13, 7]]", "`starts`: 4,7 and 13,7 are not"),
    ] {
        let refusal = build(&STANDARD.replace(from, to)).err().unwrap().to_string();
        assert!(refusal.contains(reason), "{to}: {refusal}");
    }
}
