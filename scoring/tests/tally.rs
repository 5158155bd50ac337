//! Scores and intervals against published values and simulation.

mod support;

use arena_games::Rng;
use arena_scoring::{Score, SeatResult, SideResult, Standing, Tally, neau_points};
use support::{assert_near, duel, line, normal, paying, seat};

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
    tally.add(1, 0, &[rebought, seat(1, 0.0, 2), seat(2, 0.0, 2), seat(3, 0.0, 4)]);
    let ranking = tally.finish();
    // The root is 20 for one buy-in and 10 for four.
    for (bot, points) in [10.0 / 2.0, (20.0 / 3.0 + 20.0 / 4.0) / 2.0].into_iter().enumerate() {
        assert_near(line(&ranking, bot).score.unwrap(), points, 1e-12);
    }
    let order: Vec<_> = ranking.standings.iter().map(|line| (line.bot, line.rank)).collect();
    assert_eq!(order, [(1, 1), (2, 1), (0, 3), (3, 4)]);
    assert_eq!((line(&ranking, 0).wins, ranking.meetings.pairs().count()), (1, 0));
}

#[test]
fn the_interval_is_students_over_cycles() {
    let mut tally = Tally::new(2, Score::Payoff, None);
    for cycle in 1..=5 {
        // The seat orders cancel, which must narrow the interval: the samples are 1 to 5.
        for luck in [-100.0, 100.0] {
            tally.add(cycle, 0, &[seat(0, f64::from(cycle) + luck, 1), seat(1, 0.1, 2)]);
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
            tally.add(cycle, 0, &[SeatResult { payoff, ..seat(0, 0.0, 1) }, seat(1, 0.0, 2)]);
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
        payoffs.iter().for_each(|&paid| tally.add(1, 0, &[seat(0, paid, 1), seat(1, -paid, 2)]));
        tally.finish()
    };
    let before = rank(&payoffs);
    rng.shuffle(&mut payoffs);
    assert_eq!(rank(&payoffs), before);
}

#[test]
fn self_play_is_one_match_and_no_win() {
    let mut tally = Tally::new(2, Score::Payoff, None);
    tally.add(1, 0, &[seat(1, 4.0, 1), seat(1, 1.0, 2)]);
    let ranking = tally.finish();
    let played = Standing { bot: 1, rank: 1, score: Some(2.5), matches: 1, ..Standing::default() };
    let idle = Standing { bot: 0, rank: 2, ..Standing::default() };
    assert_eq!(ranking.standings, [played, idle]);
}

#[test]
fn sides_are_counted_apart() {
    let mut tally = Tally::new(3, Score::Payoff, None).with_sides(2);
    tally.add(1, 0, &[seat(0, 1.0, 1), seat(1, -1.0, 2)]);
    tally.add(1, 0, &[seat(0, 0.0, 1), seat(2, 0.0, 1)]);
    tally.add(1, 0, &[seat(1, 1.0, 1), seat(0, -1.0, 2)]);
    let ranking = tally.finish();
    let figures = |sides: &[SideResult]| -> Vec<_> {
        sides.iter().map(|side| (side.score, side.matches, side.wins, side.losses)).collect()
    };
    assert_eq!(figures(&line(&ranking, 0).sides), [(Some(0.5), 2, 1, 0), (Some(-1.0), 1, 0, 1)]);
    let against_2 = ranking.meetings.pair(0, 2).unwrap();
    assert_eq!(figures(&against_2.sides), [(Some(0.0), 1, 0, 0), (None, 0, 0, 0)]);
}

#[test]
fn shared_luck_does_not_hide_a_lead() {
    let mut tally = Tally::new(2, Score::Payoff, None);
    for cycle in 1..=5 {
        let luck = f64::from(cycle % 2) * 100.0;
        tally.add(cycle, 0, &paying([0, 1], luck + f64::from(cycle), luck));
    }
    let [first, second] = &tally.finish().standings[..] else { panic!() };
    assert!(first.interval.unwrap().low < second.interval.unwrap().high);
    let lead = first.lead.unwrap();
    assert_near(lead.low, 3.0 - 1.963243, 1e-5);
    assert!(lead.separated && second.lead.is_none());
}

#[test]
fn equal_bots_are_seldom_separated() {
    let mut rng = Rng::new(3);
    // 600 cycles share folds.
    for (bots, cycles, least) in [(2, 8, 0.03), (2, 600, 0.03), (6, 10, 0.0)] {
        let errs = |_: &u32| {
            let mut tally = Tally::new(bots, Score::Payoff, None);
            for cycle in 1..=cycles {
                for (one, other) in support::pairings(bots) {
                    tally.add(cycle, 0, &duel(one, other, normal(&mut rng)));
                }
            }
            tally.finish().standings.iter().any(|line| line.lead.is_some_and(|lead| lead.separated))
        };
        let rate = (0..2000).filter(errs).count() as f64 / 2000.0;
        println!("{bots} equal bots, {cycles} cycles: separated in {rate}");
        // Four standard deviations are 0.02.
        assert!((least..=0.07).contains(&rate), "{bots} bots, {cycles} cycles: {rate}");
    }
}

#[test]
fn only_repeated_play_is_exact() {
    let winner = |digest: fn(u32) -> u64| {
        let mut tally = Tally::new(2, Score::Payoff, None);
        (1..=10).for_each(|cycle| tally.add(cycle, digest(cycle), &duel(0, 1, 1.0)));
        tally.finish().standings.remove(0)
    };
    let (repeated, varied) = (winner(|_| 7), winner(u64::from));
    assert!(repeated.is_exact && repeated.interval.unwrap().low == 1.0);
    // Clopper and Pearson's lower limit for 10 wins in 10 is 0.6915.
    assert!(!varied.is_exact);
    assert_near(varied.interval.unwrap().low, 2.0 * 0.6915 - 1.0, 1e-3);
}

#[test]
fn luck_that_cancels_between_seat_orders_is_exact() {
    let mut tally = Tally::new(2, Score::Payoff, None);
    for (cycle, one) in (1..=5).flat_map(|cycle| [(cycle, 0), (cycle, 1)]) {
        tally.add(cycle, cycle.into(), &duel(one, 1 - one, cycle.into()));
    }
    assert!(tally.finish().standings.iter().all(|line| line.is_exact && line.rank == 1));
}
