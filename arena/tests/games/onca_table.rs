//! `arena solve onca`, and what uses its table.

use std::path::PathBuf;

use crate::support::{Folder, line};
use arena_algorithms::onca::{LAYERS, Table};
use arena_games::Rng;
use arena_games::onca::{Points, Position, Side};

fn random_position(dogs: usize, turn: Side, rng: &mut Rng) -> Position {
    let mut points = Vec::from_iter(Points::ALL.iter());
    rng.shuffle(&mut points);
    let pack = points[..dogs].iter().fold(Points::NONE, |pack, &dog| pack | dog.into());
    Position::new(pack, points[dogs], turn).unwrap()
}

/// By the ordinary move generator: the distance that follows from those after the jaguar's moves.
fn distance_from_moves(table: &Table, position: Position) -> Option<u8> {
    let best_reply = |next: Position| {
        next.moves().filter_map(|reply| table.distance(next.after(reply)).unwrap()).min()
    };
    position.moves().try_fold(0, |longest, each| {
        let distance = best_reply(position.after(each))?;
        Some(if each.captures().is_empty() { longest.max(distance + 1) } else { longest })
    })
}

/// Exact distances rule out any fixed point but the least.
fn check_recurrence(table: &Table) {
    let mut rng = Rng::new(1);
    for summary in table.summaries() {
        const SAMPLES: u32 = 20_000;
        let mut wins = [0.0; 2];
        for _ in 0..SAMPLES {
            let position = random_position(summary.dogs, Side::Jaguar, &mut rng);
            let distance = table.distance(position).unwrap();
            assert_eq!(distance, distance_from_moves(table, position), "{position}");
            let other = random_position(summary.dogs, Side::Dogs, &mut rng);
            wins[0] += f64::from(distance.is_some());
            wins[1] += f64::from(table.dogs_win(other).unwrap());
        }
        // Four standard errors.
        for (wins, count) in wins.into_iter().zip([summary.jaguar_to_move, summary.dogs_to_move]) {
            let share = count as f64 / summary.placements as f64;
            assert!((wins / f64::from(SAMPLES) - share).abs() < 0.015, "{summary:?}");
        }
    }
}

#[test]
#[ignore = "it solves a layer in some minutes, unless ONCA_TABLE names a table"]
fn the_table_is_right_and_hunter_wins_with_it() {
    let folder = Folder::new();
    match std::env::var_os("ONCA_TABLE").map(PathBuf::from) {
        Some(path) => std::os::unix::fs::symlink(path, folder.path("onca.table")).unwrap(),
        None => drop(folder.ok("solve onca --dogs 10")),
    }
    let table = Table::open(std::fs::File::open(folder.path("onca.table")).unwrap()).unwrap();
    check_recurrence(&table);
    let again = folder.json("solve onca --dogs 10");
    assert_eq!(again["layers"][0]["placements"], 31 * 30_045_015);

    let mut rng = Rng::new(2);
    let mut starts =
        std::iter::repeat_with(|| random_position(*LAYERS.start(), Side::Jaguar, &mut rng));
    let is_slow_win = |&it: &Position| table.distance(it).unwrap().is_some_and(|steps| steps > 30);
    let game = format!("'onca:position={}'", starts.find(is_slow_win).unwrap());
    let bots = "hunter:table=onca.table,name=knowing hunter:nodes=2000,name=plain";
    for flags in ["", "--sandbox"] {
        let league = folder.json(&format!("league {game} {bots} --cycles 2 --seed 1 {flags}"));
        assert_eq!(line(&league, "knowing")["sides"][1]["wins"], 2, "{league:#}");
    }
    folder.ok(&format!(
        "league {game} hunter:table=onca.table random --cycles 1 --seed 1 --out out.db"
    ));
    let marks = ["1.1", "1.2"]
        .map(|id| folder.ok(&format!("replay out.db {id} --table onca.table")).stdout);
    assert_eq!(marks.iter().filter(|shown| shown.contains("throws away the dogs' win")).count(), 1);
}

#[test]
fn what_cannot_work_is_refused_at_once() {
    let folder = Folder::new();
    folder.refuses("solve onca --memory 1GiB", "of memory, and there is 1.00 GiB");
    assert!(!folder.path("onca.table").exists());
    folder.write("notes.txt", "mine");
    folder.write("short.table", b"arena onca table\n\x01\x01\x0a\x01\x01\x01\x01");
    for (arguments, reason) in [
        ("solve onca --save notes.txt", "is not overwritten"),
        ("solve onca --dogs 9", "10..=14"),
        ("solve onca --method cfr", "--method is not for onca"),
        ("play onca hunter:table=notes.txt random", "not a table"),
        ("play onca hunter:table=short.table random", "damaged or cut short"),
        ("play onca hunter:table=missing random", "No such file"),
        ("play onca random random --table .", "a folder"),
        ("play rps rock paper --table notes.txt", "is for onca"),
    ] {
        folder.refuses(arguments, reason);
    }
}
