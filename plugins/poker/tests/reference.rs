//! The baselines against a separate simulator of the same rules and bots. Each figure must be
//! within three standard errors of the difference. `bench/holdem_tables.py` runs the dearer rows.

use arena_poker::ARENA_PLUGIN;
use arena_sdk::testing::{Outcome, Table};

fn tournaments(bots: &[&str], count: u64) -> Vec<Outcome> {
    let mut table = Table::new(&[&ARENA_PLUGIN], "holdem:blinds=100/200", bots).unwrap();
    (0..count).map(|seed| table.play(seed)).collect()
}

fn assert_agrees(samples: &[f64], expected: f64, their_error: f64) {
    let count = samples.len() as f64;
    let mean = samples.iter().sum::<f64>() / count;
    let variance =
        samples.iter().map(|sample| (sample - mean).powi(2)).sum::<f64>() / (count - 1.0);
    let margin = 3.0 * (variance / count).sqrt().hypot(their_error);
    assert!((mean - expected).abs() < margin, "{mean} is not {expected} ± {margin}");
}

#[test]
fn tournaments_of_callers_last_as_long() {
    for (seats, count, hands, error) in [(2, 20_000, 26.2, 0.1), (6, 1000, 237.0, 2.0)] {
        let played = tournaments(&vec!["call"; seats], count);
        assert_agrees(
            &played.iter().map(|outcome| outcome.length.into()).collect::<Vec<_>>(),
            hands,
            error,
        );
    }
}

#[test]
fn smart_wins_as_often() {
    for (opponent, copies, percent, error) in [
        ("call", 1, 61.8, 0.8),
        ("poker-random", 1, 23.4, 0.7),
        ("poker-random", 5, 9.8, 0.5),
        ("raise", 1, 9.6, 0.5),
        ("raise", 5, 3.4, 0.3),
    ] {
        let played = tournaments(&[vec!["smart"], vec![opponent; copies]].concat(), 1500);
        let won = played.iter().map(|outcome| if outcome.places[0] == 1 { 100.0 } else { 0.0 });
        assert_agrees(&won.collect::<Vec<_>>(), percent, error);
    }
}

#[test]
fn the_timid_players_pay_no_more_than_they_must() {
    let actions = |bots: [&str; 2]| {
        let mut table = Table::new(&[&ARENA_PLUGIN], "holdem:mode=cash,hands=2", &bots).unwrap();
        let mut actions = table.transcript(1).swap_remove(0);
        actions.sort();
        actions.dedup();
        actions
    };
    assert_eq!(actions(["check-fold", "call"]), ["check", "fold"]);
    assert_eq!(actions(["blind-limp", "call"]), ["call", "check"]);
    assert_eq!(actions(["blind-limp", "raise"]), ["call", "fold"]);
    assert_eq!(actions(["raise", "check-fold"]), ["raise 20"]);
}
