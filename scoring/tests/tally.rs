//! Scores and intervals against published values and simulation.

use arena_games::Rng;
use arena_scoring::{Ranking, Score, SeatResult, SideResult, Standing, Tally, neau_points};

fn seat(bot: usize, payoff: f64, place: u8) -> SeatResult {
    SeatResult { bot, payoff: Some(payoff), place, buy_ins: 1 }
}

fn line(ranking: &Ranking, bot: usize) -> &Standing {
    ranking.standings.iter().find(|line| line.bot == bot).unwrap()
}

fn assert_near(found: f64, expected: f64, margin: f64) {
    assert!((found - expected).abs() <= margin, "{found} is not {expected} ± {margin}");
}

#[test]
fn neau_points_match_reis() {
    for (entrants, first, last) in [(2, 22.36, 14.91), (6, 38.73, 11.07), (10, 50.00, 9.09)] {
        assert_near(neau_points(entrants, 1000.0, 1000.0, 1), first, 0.005);
        assert_near(neau_points(entrants, 1000.0, 1000.0, entrants), last, 0.005);
    }
}

#[test]
fn ties_share_points_and_rebuys_cost_them() {
    let mut tally = Tally::new(4, Score::Neau, Some(100.0));
    let rebought = SeatResult { buy_ins: 4, ..seat(0, 0.0, 1) };
    tally.add(1, &[rebought, seat(1, 0.0, 2), seat(2, 0.0, 2), seat(3, 0.0, 4)]);
    let ranking = tally.finish();
    // The root is 20 for one buy-in and 10 for four.
    for (bot, points) in [10.0 / 2.0, (20.0 / 3.0 + 20.0 / 4.0) / 2.0].into_iter().enumerate() {
        assert_near(line(&ranking, bot).score.unwrap(), points, 1e-12);
    }
    let order: Vec<_> = ranking.standings.iter().map(|line| (line.bot, line.rank)).collect();
    assert_eq!(order, [(1, 1), (2, 1), (0, 3), (3, 4)]);
    assert_eq!((line(&ranking, 0).wins, ranking.pairs.len()), (1, 0));
}

#[test]
fn the_interval_is_students_over_cycles() {
    let mut tally = Tally::new(2, Score::Payoff, None);
    for cycle in 1..=5 {
        // The seat orders cancel, which must narrow the interval: the samples are 1 to 5.
        for luck in [-100.0, 100.0] {
            tally.add(cycle, &[seat(0, f64::from(cycle) + luck, 1), seat(1, 0.1, 2)]);
        }
    }
    let ranking = tally.finish();
    // t(0.975, 4) = 2.776445, and the standard error is the root of 1/2.
    assert_near(line(&ranking, 0).interval.unwrap().high, 3.0 + 1.963243, 1e-5);
    let steady = line(&ranking, 1).interval.unwrap();
    assert_eq!([steady.low, steady.high], [0.1, 0.1]);
}

#[test]
fn intervals_cover_95_percent_even_with_matches_left_out() {
    let mut rng = Rng::new(1);
    let covers = |_: &u32| {
        let mut tally = Tally::new(2, Score::Payoff, None);
        for cycle in (1..=12).flat_map(|cycle| [cycle; 4]) {
            let payoff = rng.chance(0.8).then(|| rng.unit());
            tally.add(cycle, &[SeatResult { payoff, ..seat(0, 0.0, 1) }, seat(1, 0.0, 2)]);
        }
        let interval = line(&tally.finish(), 0).interval.unwrap();
        (interval.low..=interval.high).contains(&0.5)
    };
    // Four standard deviations are 0.014.
    assert_near((0..4000).filter(covers).count() as f64 / 4000.0, 0.95, 0.014);
}

#[test]
fn order_within_a_cycle_changes_nothing() {
    let mut rng = Rng::new(2);
    let mut payoffs: Vec<f64> = (0..1000).map(|_| rng.unit() * 1e6 - 0.1).collect();
    let rank = |payoffs: &[f64]| {
        let mut tally = Tally::new(2, Score::Payoff, None);
        payoffs.iter().for_each(|&paid| tally.add(1, &[seat(0, paid, 1), seat(1, -paid, 2)]));
        tally.finish()
    };
    let before = rank(&payoffs);
    rng.shuffle(&mut payoffs);
    assert_eq!(rank(&payoffs), before);
}

#[test]
fn self_play_is_one_match_and_no_win() {
    let mut tally = Tally::new(2, Score::Payoff, None);
    tally.add(1, &[seat(1, 4.0, 1), seat(1, 1.0, 2)]);
    let ranking = tally.finish();
    let played = Standing {
        bot: 1,
        rank: 1,
        score: Some(2.5),
        interval: None,
        matches: 1,
        wins: 0,
        sides: vec![],
    };
    let idle = Standing {
        bot: 0,
        rank: 2,
        score: None,
        interval: None,
        matches: 0,
        wins: 0,
        sides: vec![],
    };
    assert_eq!(ranking.standings, [played, idle]);
}

#[test]
fn sides_are_counted_apart() {
    let mut tally = Tally::new(3, Score::Payoff, None).with_sides(2);
    tally.add(1, &[seat(0, 1.0, 1), seat(1, -1.0, 2)]);
    tally.add(1, &[seat(0, 0.0, 1), seat(2, 0.0, 1)]);
    tally.add(1, &[seat(1, 1.0, 1), seat(0, -1.0, 2)]);
    let ranking = tally.finish();
    let figures = |sides: &[SideResult]| -> Vec<_> {
        sides.iter().map(|side| (side.score, side.matches, side.wins, side.losses)).collect()
    };
    assert_eq!(figures(&line(&ranking, 0).sides), [(Some(0.5), 2, 1, 0), (Some(-1.0), 1, 0, 1)]);
    let against_2 = ranking.pairs.iter().find(|pair| (pair.bot, pair.opponent) == (0, 2)).unwrap();
    assert_eq!(figures(&against_2.sides), [(Some(0.0), 1, 0, 0), (None, 0, 0, 0)]);
}
