//! Move counts from OpenSpiel 2.0.2's `connect_four`, which `.ci/run` counts again.

use super::*;

/// For each depth, adds the lines of play that reach it and those of them that end there in a win.
fn count(position: ConnectFour, counts: &mut [[u64; 2]]) {
    let Some((own, deeper)) = counts.split_first_mut() else { return };
    let mut actions = Vec::new();
    position.legal(Seat::new(position.mover()), &mut actions);
    for action in actions {
        let mut next = position;
        next.play(&[action; 2], &mut Rng::new(0));
        let is_over = next.to_act() == Seats::NONE;
        let is_win = is_over && next.result(Seat::new(position.mover())) == 1.0;
        *own = [own[0] + 1, own[1] + u64::from(is_win)];
        if !is_over {
            count(next, deeper);
        }
    }
}

#[test]
fn move_counts_are_those_of_openspiel() {
    let lines = include_str!("../perft.csv").lines().skip(1);
    let rows = Vec::from_iter(
        lines.map(|line| Vec::from_iter(line.split(',').map(|it| it.parse::<u64>().unwrap()))),
    );
    let boards = Vec::from_iter(rows.chunk_by(|a, b| a[..2] == b[..2]));
    assert_eq!(boards.len(), 3);
    for board in boards {
        let settings = Settings { columns: board[0][0] as u32, rows: board[0][1] as u32 };
        let mut counts = vec![[0; 2]; board.len()];
        count(ConnectFour::empty(&settings), &mut counts);
        assert_eq!(
            counts,
            Vec::from_iter(board.iter().map(|row| [row[3], row[4]])),
            "{settings:?}"
        );
    }
}

#[test]
fn a_board_that_does_not_fit_a_word_is_refused() {
    assert!(ConnectFour::facts(&Settings { columns: 8, rows: 7 }).is_ok());
    let refusal = ConnectFour::facts(&Settings { columns: 9, rows: 7 }).unwrap_err();
    assert_eq!(refusal.to_string(), "`rows`: 9 columns can have at most 6");
}

#[test]
fn the_scene_marks_every_disc_of_a_winning_line() {
    for (moves, marked) in [
        ("121212", json!([])),
        ("1212121", json!([[0, 2], [0, 3], [0, 4], [0, 5]])),
        ("112244553", json!([[0, 5], [1, 5], [2, 5], [3, 5], [4, 5]])),
        ("12234334744", json!([[0, 5], [1, 4], [2, 3], [3, 2]])),
        ("176654554144", json!([[3, 2], [4, 3], [5, 4], [6, 5]])),
    ] {
        let mut position = ConnectFour::empty(&Settings { columns: 7, rows: 6 });
        for column in moves.bytes() {
            position.play(&[Action((column - b'0').into()); 2], &mut Rng::new(0));
        }
        let scene = position.scene(None).unwrap();
        let marks = scene["shapes"].as_array().unwrap()[1..].iter().map(|mark| mark["at"].clone());
        assert_eq!(Json::from_iter(marks), marked, "{moves}");
    }
}
