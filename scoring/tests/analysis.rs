//! Cycles, Nash averaging and population dynamics against published and exact values.

mod support;

use arena_games::Rng;
use arena_scoring::{Meetings, Moran, Obstacle, Population, Replicator, Score, Tally};
use support::{assert_near, duel, normal, pairings};

/// A zero-sum league in which `payoff` says what the lower index gets.
fn league(bots: usize, cycles: u32, mut payoff: impl FnMut(usize, usize) -> f64) -> Meetings {
    let mut tally = Tally::new(bots, Score::Payoff, None);
    for cycle in 1..=cycles {
        for (one, other) in pairings(bots) {
            let payoff = payoff(one, other);
            tally.add(cycle, payoff.to_bits(), &duel(one, other, payoff));
        }
    }
    tally.finish().meetings
}

fn matrix<const N: usize>(rows: [[f64; N]; N]) -> Vec<Vec<f64>> {
    rows.map(Vec::from).into()
}

#[track_caller]
fn assert_all_near(found: &[f64], expected: &[f64], margin: f64) {
    assert_eq!(found.len(), expected.len());
    found.iter().zip(expected).for_each(|(&found, &expected)| assert_near(found, expected, margin));
}

#[test]
fn nash_weights_and_scores_are_the_known_ones() {
    let check = |upper: &[f64], weights: &[f64], scores: &[f64]| {
        let mut upper = upper.iter();
        let nash = league(weights.len(), 1, |_, _| *upper.next().unwrap()).nash().unwrap();
        assert_all_near(&nash.weights, weights, 1e-6);
        assert_all_near(&nash.scores, scores, 1e-6);
    };
    let [third, sixth] = [1.0 / 3.0, 1.0 / 6.0];
    // The first two are from OpenSpiel's tests.
    check(&[-1.0, 1.0, -1.0], &[third; 3], &[0.0; 3]);
    check(&[-1.0, -1.0, -1.0], &[0.0, 0.0, 1.0], &[-1.0, -1.0, 0.0]);
    check(&[1.0, -1.0, -1.0, 1.0, 1.0, 0.0], &[third, third, sixth, sixth], &[0.0; 4]);
    check(&[1.0, -2.0, 3.0], &[0.5, third, sixth], &[0.0; 3]);
    check(&[0.0; 3], &[third; 3], &[0.0; 3]);
    // 0 and 1 tie, and 2 is held off only while 0 has at least three quarters.
    check(&[0.0, 1.0, -3.0], &[0.75, 0.25, 0.0], &[0.0; 3]);
}

#[test]
fn nobody_beats_the_mix_and_copies_move_no_score() {
    let mut rng = Rng::new(1);
    for bots in (2..40).cycle().take(150) {
        // Edges of very different sizes.
        let mut edge = || normal(&mut rng) * 10_f64.powf(-3.0 * rng.unit());
        let edges = league(bots, 1, |_, _| edge()).payoffs(true).unwrap();
        let nash = league(bots, 1, |one, other| edges[one][other]).nash().unwrap();
        for row in &edges {
            let score: f64 =
                row.iter().zip(&nash.weights).map(|(edge, weight)| edge * weight).sum();
            assert!(score < 1e-6, "{bots} bots: {score}");
        }
        let copied = rng.below(bots);
        let original = |bot| if bot < bots { bot } else { copied };
        let padded = league(bots + 10, 1, |one, other| edges[original(one)][original(other)]);
        assert_all_near(&padded.nash().unwrap().scores[..bots], &nash.scores, 1e-4);
    }
}

#[test]
fn resampling_shows_who_is_surely_in_the_mix() {
    // 0 and 1 take turns to win, and both crush 2.
    let mut turn = 1.0;
    let meetings = league(3, 21, |_, other| {
        turn = -turn;
        if other == 1 { turn } else { 5.0 }
    });
    assert_all_near(&meetings.nash().unwrap().support.unwrap(), &[0.4, 0.6, 0.0], 0.15);
}

#[test]
fn a_thousand_bots_are_solved_unless_too_many_contend() {
    let ordered = league(1000, 1, |_, _| 1.0);
    assert_eq!(ordered.nash().unwrap().weights[0], 1.0);
    assert_eq!(ordered.cycles(&Vec::from_iter(0..1000)).unwrap(), []);
    assert_eq!(league(301, 1, |_, _| 0.0).nash(), Err(Obstacle::TooManyContenders(300)));
}

#[test]
fn cycles_of_any_length_are_named_once() {
    // 0 > 1 > 2 > 3 > 0 with level diagonals, and 4 loses to all.
    let square = league(5, 2, |one, other| match (one, other) {
        (0, 3) => -2.0,
        (0, 2) | (1, 3) => 0.0,
        _ => 0.5,
    });
    let [cycle] = &square.cycles(&[4, 2, 0, 1, 3]).unwrap()[..] else { panic!() };
    assert_eq!((&cycle.bots[..], &cycle.leads[..]), (&[2, 3, 0, 1][..], &[1.0, 4.0, 1.0, 1.0][..]));
}

#[test]
fn luck_makes_no_cycles() {
    let mut rng = Rng::new(2);
    let order = Vec::from_iter(0..12);
    for _ in 0..100 {
        assert_eq!(league(12, 10, |_, _| normal(&mut rng)).cycles(&order).unwrap(), []);
    }
    let untested = league(12, 1, |_, _| normal(&mut rng));
    assert!(!untested.can_test() && !untested.cycles(&order).unwrap().is_empty());
}

#[test]
fn what_is_missing_is_named() {
    assert_eq!(league(2, 1, |_, _| 1.0).payoffs(false), Err(Obstacle::NoSelfPlay(0)));
    assert_eq!(league(2, 0, |_, _| 1.0).nash(), Err(Obstacle::NoDuels));
    let mut gauntlet = Tally::new(3, Score::Payoff, None);
    [1, 2].into_iter().for_each(|other| gauntlet.add(1, 0, &duel(0, other, 1.0)));
    assert_eq!(gauntlet.finish().meetings.nash(), Err(Obstacle::NeverMet(1, 2)));
}

#[test]
fn replicator_shares_follow_exact_solutions() {
    // A constant lead of 1 gives the logistic curve.
    let course = Replicator::of(&matrix([[3.0, 0.0], [4.0, 1.0]]));
    let logistic: Vec<_> = course.times.iter().map(|time| 1.0 / (1.0 + (-time).exp())).collect();
    assert_all_near(&course.shares[1], &logistic, 1e-9);

    // Hawks settle at the prize over the cost of a fight, 2 / 6.
    let hawks = &Replicator::of(&matrix([[-2.0, 2.0], [0.0, 1.0]])).shares[0];
    assert_near(*hawks.last().unwrap(), 1.0 / 3.0, 1e-9);

    // A zero-sum game orbits its equilibrium p, and keeps the sum of p ln x.
    let orbit = Replicator::of(&matrix([[0.0, 1.0, -2.0], [-1.0, 0.0, 3.0], [2.0, -3.0, 0.0]]));
    let equilibrium = [0.5, 1.0 / 3.0, 1.0 / 6.0];
    assert_all_near(&orbit.means, &equilibrium, 0.01);
    let kept = orbit.shares.iter().zip(equilibrium).map(|(x, p)| p * x.last().unwrap().ln());
    assert_near(kept.sum(), -f64::ln(3.0), 1e-3);
}

#[test]
fn moran_shares_are_those_of_open_spiel() {
    let payoffs = matrix([
        [0.875, 0.75, 0.0, 2.75, 0.75],
        [1.0, 1.0, -1.0, -1.0, -1.0],
        [0.0, 2.0, 0.0, 0.0, 0.0],
        [-2.0, 2.0, 0.0, 0.0, 0.0],
        [1.0, 2.0, 0.0, 0.0, 0.0],
    ]);
    let moran = Moran::of(&payoffs, Population { size: 20, selection: 0.1 }).unwrap();
    let expected = [0.40966787, 0.07959841, 0.20506998, 0.08505983, 0.22060390];
    assert_all_near(&moran.shares, &expected, 1e-8);
}

#[test]
fn fixation_with_a_constant_lead_is_morans() {
    let payoffs = matrix([[1.0, 1.0], [0.0, 0.0]]);
    for selection in [0.1, 5.0] {
        let moran = Moran::of(&payoffs, Population { size: 100, selection }).unwrap();
        let chance = |lead: f64| (-lead).exp_m1() / (-100.0 * lead).exp_m1();
        assert_near(moran.fixation[0][1] / chance(selection), 1.0, 1e-9);
        assert_near(moran.fixation[1][0] / chance(-selection), 1.0, 1e-9);
        assert_near(moran.shares[1].ln(), -99.0 * selection, 1e-3);
    }
    let harsh = Population { size: 100, selection: 10.0 };
    assert_eq!(Moran::of(&payoffs, harsh), Err(Obstacle::SelectionTooStrong));
}
