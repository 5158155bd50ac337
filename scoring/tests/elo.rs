//! Bradley-Terry ratings against separately computed values and simulation.

mod support;

use arena_games::Rng;
use arena_scoring::{Bound, Ranking, Score, Tally};
use support::{assert_near, duel, line, pairings, seat};

/// Rates `games`, each a cycle, two bots and the first one's payoff. No two are played alike.
fn rate(bots: usize, games: impl IntoIterator<Item = (u32, usize, usize, f64)>) -> Ranking {
    let mut tally = Tally::new(bots, Score::Elo, None);
    for (digest, (cycle, one, other, payoff)) in (0_u64..).zip(games) {
        tally.add(cycle, digest * digest, &duel(one, other, payoff));
    }
    tally.finish()
}

/// `wins[i][j]` times `repeats` wins of `i` over `j`, each in a cycle of its own.
fn rate_wins<const N: usize>(wins: [[usize; N]; N], repeats: usize) -> Ranking {
    let cells = (0..N).flat_map(|one| (0..N).map(move |other| (one, other)));
    let games = cells.flat_map(|(one, other)| vec![(one, other); wins[one][other] * repeats]);
    rate(N, (1..).zip(games).map(|(cycle, (one, other))| (cycle, one, other, 1.0)))
}

fn elo(ranking: &Ranking, bot: usize) -> f64 {
    line(ranking, bot).score.unwrap()
}

#[test]
fn ratings_are_the_likeliest() {
    // So many games that the prior moves nothing.
    let check = |ranking: Ranking, expected: &[f64]| {
        (0..).zip(expected).for_each(|(bot, &value)| assert_near(elo(&ranking, bot), value, 0.002));
    };
    check(rate_wins([[0, 75], [25, 0]], 1000), &[95.424, -95.424]);
    check(rate_wins([[0, 60, 70], [40, 0, 55], [30, 45, 0]], 1000), &[72.024, -12.014, -60.010]);
    check(rate_wins([[0, 90, 10], [10, 0, 90], [90, 10, 0]], 1), &[0.0; 3]);
    // From OpenSpiel's tests.
    let ranking = rate_wins([[0, 4, 2], [1, 0, 2], [3, 3, 0]], 1000);
    assert_near(elo(&ranking, 0), elo(&ranking, 2), 0.002);
    assert_eq!(line(&ranking, 1).rank, 3);
}

#[test]
fn independent_games_have_the_error_of_the_model() {
    let ranking = rate_wins([[0, 75], [25, 0]], 1);
    // The model's standard error is 20.059. Student's t and the unseen results add a little.
    let margin = line(&ranking, 0).interval.unwrap().high - elo(&ranking, 0);
    assert_near(margin / (1.959964 * 20.059), 1.0, 0.03);
}

/// The share of intervals that hold the true rating. With `is_paired`, the second game of a
/// pairing repeats the luck of the first half of the time.
fn coverage(truth: &[f64], cycles: u32, draws: f64, is_paired: bool) -> f64 {
    const LEAGUES: usize = 2000;
    let mut rng = Rng::new(1);
    let mut covered = 0;
    for _ in 0..LEAGUES {
        let mut games = Vec::new();
        for cycle in 1..=cycles {
            for (one, other) in pairings(truth.len()) {
                let share = 1.0 / (1.0 + 10_f64.powf((truth[other] - truth[one]) / 400.0));
                let drawn = draws * share.min(1.0 - share);
                let first = rng.unit();
                let second = if is_paired && rng.chance(0.5) { first } else { rng.unit() };
                for luck in [first, second] {
                    let payoff = f64::from(luck < share - drawn) - f64::from(luck >= share + drawn);
                    games.push((cycle, one, other, payoff));
                }
            }
        }
        let holds = |line: &&arena_scoring::Standing| {
            let interval = line.interval.unwrap();
            (interval.low..=interval.high).contains(&truth[line.bot])
        };
        covered += rate(truth.len(), games).standings.iter().filter(holds).count();
    }
    covered as f64 / (LEAGUES * truth.len()) as f64
}

#[test]
fn intervals_cover_about_95_percent() {
    let close = [150.0, 50.0, 0.0, -80.0, -120.0];
    for (name, truth, cycles, draws, is_paired, most) in [
        ("two bots", &[40.0, -40.0][..], 50, 0.0, false, 0.97),
        ("five bots", &close, 20, 0.0, false, 0.97),
        ("draws and shared luck", &close, 20, 0.6, true, 0.97),
        ("five cycles", &close, 5, 0.3, true, 0.98),
        ("lopsided", &[500.0, 100.0, -100.0, -500.0], 20, 0.2, false, 0.995),
    ] {
        let found = coverage(truth, cycles, draws, is_paired);
        println!("{name}: {found}");
        // Four standard deviations are at most 0.02.
        assert!((0.93..=most).contains(&found), "{name}: {found}");
    }
}

#[test]
fn nothing_but_wins_gives_a_floor() {
    let sweep = |cycles| rate(2, (1..=cycles).flat_map(|cycle| [(cycle, 0, 1, 1.0); 2]));
    let ranking = sweep(10);
    let [winner, loser] = &ranking.standings[..] else { panic!() };
    assert_eq!([winner.bound, loser.bound], [Some(Bound::Floor), Some(Bound::Ceiling)]);
    // Clopper and Pearson allow 0.6915 after 10 wins and 0.8316 after 20: 140 and 277 Elo.
    let lead = winner.lead.unwrap();
    assert!(!winner.is_exact && (100.0..277.0).contains(&lead.low), "{lead:?}");
    assert!(!sweep(2).standings[0].lead.unwrap().separated);
}

#[test]
fn a_set_that_took_every_point_from_the_rest_is_marked_together() {
    fn marks<const N: usize>(wins: [[usize; N]; N]) -> [Option<Bound>; N] {
        let ranking = rate_wins(wins, 5);
        std::array::from_fn(|bot| line(&ranking, bot).bound)
    }
    let (floor, ceiling) = (Some(Bound::Floor), Some(Bound::Ceiling));
    let tiers = [[0, 1, 2, 2], [1, 0, 2, 2], [0, 0, 0, 1], [0, 0, 1, 0]];
    assert_eq!(marks(tiers), [floor, floor, ceiling, ceiling]);
    let upset = [[0, 1, 2, 2], [1, 0, 2, 1], [0, 0, 0, 1], [0, 1, 1, 0]];
    assert_eq!(marks(upset), [None; 4]);
    let middle = [[0, 1, 2, 2], [1, 0, 2, 2], [0, 0, 0, 2], [0, 0, 0, 0]];
    assert_eq!(marks(middle), [floor, floor, None, ceiling]);
    assert_eq!(marks([[0, 2, 2], [0, 0, 1], [0, 1, 0]]), [floor, None, None]);
    assert_eq!(marks([[0, 1, 2], [1, 0, 2], [0, 0, 0]]), [None, None, ceiling]);
}

#[test]
fn nothing_but_draws_is_level_but_not_certain() {
    let ranking = rate(2, (1..=10).flat_map(|cycle| [(cycle, 0, 1, 0.0); 2]));
    let first = &ranking.standings[0];
    assert_eq!((first.score, ranking.standings[1].rank, first.bound), (Some(0.0), 1, None));
    // Up to 0.1684 of 20 games could be wins, by Clopper and Pearson, which is 59 Elo.
    assert_near(first.lead.unwrap().high, 59.0, 5.0);
}

#[test]
fn one_match_has_no_interval_and_none_no_rating() {
    let ranking = rate(3, [(1, 0, 1, 1.0)]);
    assert!(elo(&ranking, 0) > 0.0 && elo(&ranking, 0) < 400.0);
    assert!(ranking.standings.iter().all(|line| line.interval.is_none() && line.lead.is_none()));
    assert_eq!(line(&ranking, 2).score, None);
    assert!(rate(2, []).standings.iter().all(|line| line.score.is_none()));
    assert!(rate(0, []).standings.is_empty());
}

#[test]
fn groups_that_never_met_are_not_compared() {
    let ranking = rate(4, (1..=30).flat_map(|cycle| [(cycle, 0, 1, 1.0), (cycle, 2, 3, 0.0)]));
    let found: Vec<_> =
        ranking.standings.iter().map(|l| (l.bot, l.group, l.lead.is_some())).collect();
    let expected =
        [(0, Some(1), false), (2, Some(2), true), (3, Some(2), false), (1, Some(1), false)];
    assert_eq!(found, expected);
}

#[test]
fn a_table_counts_as_its_pairs() {
    let mut tally = Tally::new(3, Score::Elo, None);
    tally.add(1, 0, &[seat(2, 0.0, 1), seat(0, 0.0, 2), seat(1, 0.0, 2)]);
    let (table, pairs) =
        (tally.finish(), rate(3, [(1, 2, 0, 1.0), (1, 2, 1, 1.0), (1, 0, 1, 0.0)]));
    assert!((0..3).all(|bot| elo(&table, bot) == elo(&pairs, bot)));
    assert_eq!(table.meetings.pairs().count(), 0);
}

#[test]
fn a_thousand_bots_in_a_strict_order_or_a_gauntlet_are_rated() {
    let cycle = |cycle| pairings(1000).map(move |(one, other)| (cycle, one, other, 1.0));
    let ranking = rate(1000, cycle(1));
    assert!(
        (0..1000).all(|bot| ranking.standings[bot].bot == bot && elo(&ranking, bot).is_finite())
    );
    assert_near(elo(&ranking, 0), -elo(&ranking, 999), 1e-3);

    let gauntlet = |cycle| (1..1000).map(move |other| (cycle, 0, other, (other % 3) as f64 - 1.0));
    let ranking = rate(1000, (1..=3).flat_map(gauntlet));
    assert!(ranking.standings.iter().all(|line| line.interval.unwrap().high.is_finite()));
    assert_eq!([3, 0, 1, 2].map(|bot| line(&ranking, bot).rank), [1, 334, 334, 668]);
}
