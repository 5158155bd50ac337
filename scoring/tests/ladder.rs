//! A ladder's scores and its choice of meetings, among bots whose strengths are known.

mod support;

use arena_games::Rng;
use arena_scoring::{Ladder, Matchmaker, Score, SeatResult, Tally};
use support::{assert_near, duel, normal, paying, seat};

/// Plays so many meetings, each with its bots in every rotation, and returns who met.
fn play(
    ladder: &mut Matchmaker,
    (bots, seats, meetings): (usize, usize, usize),
    mut result: impl FnMut(&[usize]) -> Vec<SeatResult>,
) -> Vec<Vec<usize>> {
    let meet = |_| {
        let mut table = ladder.next(&Vec::from_iter(0..bots), seats, |_| 1.0).unwrap();
        let rotate = |_| {
            table.rotate_left(1);
            result(&table)
        };
        ladder.add(&Vec::from_iter((0..seats).map(rotate)));
        table
    };
    (0..meetings).map(meet).collect()
}

fn new(bots: usize, score: Score) -> Matchmaker {
    Matchmaker::new(Ladder::new(bots, score, None), 1)
}

/// Places by Gumbel noise, which makes every two seats a Bradley-Terry game.
fn rated(table: &[usize], ratings: &[f64], rng: &mut Rng) -> Vec<SeatResult> {
    let form =
        |&bot: &usize| ratings[bot] * std::f64::consts::LN_10 / 400.0 - (-rng.unit().ln()).ln();
    let forms = Vec::from_iter(table.iter().map(form));
    let place = |own: f64| 1 + forms.iter().filter(|&&other| other > own).count() as u8;
    table.iter().zip(&forms).map(|(&bot, &form)| seat(bot, 0.0, place(form))).collect()
}

/// The share of the intervals that hold their `truth`, and their mean width.
fn coverage(trials: impl Iterator<Item = (Matchmaker, Vec<f64>)>) -> (f64, f64) {
    let lines =
        trials.flat_map(|(ladder, truth)| ladder.ladder().standings().into_iter().zip(truth));
    let lines = Vec::from_iter(lines.map(|(line, truth)| (line.interval.unwrap(), truth)));
    let held = lines.iter().filter(|(it, truth)| (it.low..=it.high).contains(truth)).count();
    let widths: f64 = lines.iter().map(|(it, _)| it.high - it.low).sum();
    (held as f64 / lines.len() as f64, widths / lines.len() as f64)
}

#[test]
fn the_intervals_of_ratings_hold_the_truth_at_any_table() {
    for (seats, meetings) in [(2, 200), (2, 2000), (4, 500)] {
        let (held, _) = coverage((0..40).map(|seed| {
            let (rng, mut ladder) = (&mut Rng::new(seed), new(20, Score::Elo));
            let ratings = Vec::from_iter((0..20).map(|_| 150.0 * normal(rng)));
            play(&mut ladder, (20, seats, meetings), |table| rated(table, &ratings, rng));
            let middle = ratings.iter().sum::<f64>() / 20.0;
            (ladder, ratings.iter().map(|it| it - middle).collect())
        }));
        assert_near(held, 0.95, 0.035);
    }
}

#[test]
fn a_payoff_is_the_mean_over_all_opponents_also_before_all_are_met() {
    let widths = [60, 160, 2000].map(|meetings| {
        let (held, width) = coverage((0..40).map(|seed| {
            let (rng, mut ladder) = (&mut Rng::new(seed), new(16, Score::Payoff));
            let means =
                Vec::from_iter((0..16).map(|_| Vec::from_iter((0..16).map(|_| normal(rng)))));
            play(&mut ladder, (16, 2, meetings), |table| {
                let [own, other] =
                    [[0, 1], [1, 0]].map(|[a, b]| means[table[a]][table[b]] + normal(rng));
                paying([table[0], table[1]], own, other).to_vec()
            });
            (
                ladder,
                (0..16)
                    .map(|bot| (means[bot].iter().sum::<f64>() - means[bot][bot]) / 15.0)
                    .collect(),
            )
        }));
        assert_near(held, 0.95, 0.035);
        width
    });
    assert!(widths[2] < widths[0] / 5.0, "{widths:?}");
}

#[test]
fn a_new_version_plays_first_and_mostly_its_neighbours() {
    let (rng, mut ladder) = (&mut Rng::new(3), new(41, Score::Elo));
    let ratings = Vec::from_iter((0..40).map(|bot| 30.0 * f64::from(bot)).chain([300.0]));
    play(&mut ladder, (40, 2, 8000), |table| rated(table, &ratings, rng));
    let tables = play(&mut ladder, (41, 2, 200), |table| rated(table, &ratings, rng));
    assert!(tables.iter().all(|table| table[0] == 40));
    // A third of the field is within 200 points.
    let close = tables.iter().filter(|table| (ratings[table[1]] - 300.0).abs() <= 200.0).count();
    assert!(close > 150, "{close}");
}

#[test]
fn a_slow_bot_gets_no_more_time_than_the_others() {
    let (mut ladder, mut meetings) = (new(5, Score::Payoff), [0; 5]);
    for _ in 0..1000 {
        let table =
            ladder.next(&[0, 1, 2, 3, 4], 2, |bot| if bot == 0 { 100.0 } else { 1.0 }).unwrap();
        table.iter().for_each(|&bot| meetings[bot] += 1);
        ladder.add(&[duel(table[0], table[1], 0.0).to_vec()]);
    }
    assert!((4..=8).contains(&meetings[0]) && meetings[1] > 480, "{meetings:?}");
}

/// Three bots are level, but for the meetings that the last one loses to the first on purpose.
#[test]
fn meeting_a_friend_more_often_gains_nothing() {
    for score in [Score::Elo, Score::Payoff] {
        let [few, many] = [20, 2000].map(|gifts| {
            let mut ladder = new(3, score);
            for (one, other, payoff, times) in
                [(0, 1, 0.0, 20), (1, 2, 0.0, 20), (0, 2, 1.0, gifts)]
            {
                (0..times).for_each(|_| ladder.add(&[duel(one, other, payoff).to_vec()]));
            }
            ladder.ladder().standings()[0].score.unwrap()
        });
        assert_near(many, few, 1e-6);
    }
}

#[test]
fn a_lucky_start_is_provisional_and_ranks_below_a_proven_bot() {
    let mut tally = Tally::new(3, Score::Elo, None).with_ladder();
    let proven = (0..300).map(|number| (0, 1, if number % 4 == 0 { -1.0 } else { 1.0 }));
    for (cycle, (one, other, payoff)) in (1..).zip(proven.chain([(2, 1, 1.0)])) {
        tally.add(cycle, 0, &duel(one, other, payoff));
        tally.add(cycle, 0, &duel(other, one, -payoff));
    }
    let lines = tally.finish().standings;
    let (proven, lucky) = (&lines[0], lines.iter().find(|line| line.bot == 2).unwrap());
    assert!(proven.bot == 0 && !proven.is_provisional);
    assert!(lucky.is_provisional && lucky.score > proven.score, "{lines:?}");
}
