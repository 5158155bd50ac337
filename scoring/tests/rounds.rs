//! Pairings and tie-breaks, against brute force and figures worked by hand.

use arena_scoring::{Pairing, Round, Score, SeatResult, Tie, TieScore};

fn meetings(played: &[Round], one: usize, other: Option<usize>) -> usize {
    let meets = |tie: &&Tie| {
        (tie.bot, tie.opponent) == (one, other)
            || (Some(tie.bot), tie.opponent) == (other, Some(one))
    };
    played.iter().flatten().filter(meets).count()
}

/// Tries every way to pair `waiting`, in which `None` is the bye and comes last.
fn cheapest(waiting: &[Option<usize>], cost: &impl Fn(usize, Option<usize>) -> usize) -> usize {
    let [Some(first), rest @ ..] = waiting else { return 0 };
    let total = |index: usize| {
        cost(*first, rest[index]) + cheapest(&[&rest[..index], &rest[index + 1..]].concat(), cost)
    };
    (0..rest.len()).map(total).min().unwrap()
}

#[test]
fn a_swiss_round_seats_everyone_with_even_byes_and_the_fewest_rematches() {
    const FORBIDDEN: usize = 1000;
    let mut rng = fastrand::Rng::with_seed(1);
    for bots in (2..=10).cycle().take(90) {
        let everyone = Vec::from_iter((0..bots).map(Some).chain((bots % 2 == 1).then_some(None)));
        let mut played: Vec<Round> = Vec::new();
        for _ in 0..2 * bots + 2 {
            let mut round = Pairing::Swiss.next_round(bots, &played);
            let mut seated =
                Vec::from_iter(round.iter().flat_map(|it| [Some(it.bot), it.opponent]));
            seated.sort_by_key(|bot| bot.unwrap_or(bots));
            assert_eq!(seated, everyone);
            let cost = |bot, other: Option<usize>| {
                let round_robins = played.len() / (everyone.len() - 1);
                let is_early = meetings(&played, bot, other) > round_robins;
                usize::from(is_early) * if other.is_some() { 1 } else { FORBIDDEN }
            };
            let total: usize = round.iter().map(|tie| cost(tie.bot, tie.opponent)).sum();
            assert!(total < FORBIDDEN && total == cheapest(&everyone, &cost), "{played:?}");
            for tie in round.iter_mut().filter(|tie| tie.opponent.is_some()) {
                tie.winner = [Some(tie.bot), tie.opponent, None][rng.usize(..3)];
            }
            played.push(round);
        }
    }
}

#[test]
fn no_bye_lifts_a_bot_to_one_that_has_won_more() {
    let mut rng = fastrand::Rng::with_seed(1);
    for bots in [3, 5, 7, 9].repeat(20) {
        let mut strengths = Vec::from_iter(0..bots);
        rng.shuffle(&mut strengths);
        let (mut played, mut wins) = (Vec::new(), vec![0; bots]);
        for _ in 0..3 * bots {
            let mut round = Pairing::Swiss.next_round(bots, &played);
            for tie in &mut round {
                let Some(other) = tie.opponent else { continue };
                let winner = std::cmp::max_by_key(tie.bot, other, |&bot| strengths[bot]);
                tie.winner = Some(winner);
                wins[winner] += 1;
            }
            played.push(round);
            for pair in Pairing::Swiss.placings(bots, &played).windows(2) {
                let [above, below] = [0, 1].map(|it| wins[pair[it].bot]);
                assert!(
                    above == below || above > below && pair[0].rank < pair[1].rank,
                    "{played:?}"
                );
            }
        }
    }
}

/// Plays rounds in which the better seed always wins.
fn by_the_book(pairing: Pairing, bots: usize) -> Vec<Round> {
    let mut played = Vec::new();
    for _ in 0..pairing.rounds(bots, None) {
        let mut round = pairing.next_round(bots, &played);
        round.iter_mut().for_each(|it| it.winner = Some(it.bot.min(it.opponent.unwrap_or(it.bot))));
        played.push(round);
    }
    played
}

#[test]
fn swiss_leaves_only_the_best_of_256_unbeaten_in_eight_rounds() {
    let placings = Pairing::Swiss.placings(256, &by_the_book(Pairing::Swiss, 256));
    assert_eq!(placings[0].bot, 0);
    let with = |points: u8| placings.iter().filter(|it| it.points == f64::from(points)).count();
    assert_eq!([8, 7, 6].map(with), [1, 8, 28], "the binomial coefficients");
}

#[test]
fn the_bracket_is_the_usual_one_and_the_best_seeds_have_the_byes() {
    let played = by_the_book(Pairing::Knockout, 6);
    let seeds = |round: &Round| {
        Vec::from_iter(round.iter().map(|it| (it.bot + 1, it.opponent.map_or(0, |bot| bot + 1))))
    };
    assert_eq!(seeds(&played[0]), [(1, 0), (4, 5), (2, 0), (3, 6)]);
    assert_eq!(seeds(&played[1]), [(1, 4), (2, 3)]);
    let ranks = Pairing::Knockout.placings(6, &played).into_iter().map(|it| it.rank);
    assert_eq!(Vec::from_iter(ranks), [1, 2, 3, 3, 5, 5]);
}

#[test]
fn level_points_are_parted_by_byes_and_then_by_the_opponents_points() {
    let tie = |bot, opponent, winner| Tie { bot, opponent, winner };
    let played = [
        vec![tie(0, Some(3), Some(0)), tie(1, Some(2), None), tie(4, None, Some(4))],
        vec![tie(0, Some(4), Some(0)), tie(1, Some(3), Some(3)), tie(2, None, Some(2))],
    ];
    let lines = Pairing::Swiss.placings(5, &played).into_iter();
    let lines =
        lines.map(|it| (it.bot, it.points, it.buchholz.unwrap(), it.sonneborn_berger.unwrap()));
    assert_eq!(
        Vec::from_iter(lines),
        [
            (0, 2.0, 2.0, 2.0),
            (2, 1.5, 2.0, 1.75),
            (3, 1.0, 2.5, 0.5),
            (4, 1.0, 3.0, 1.0),
            (1, 0.5, 2.5, 0.75)
        ]
    );
    // Bots 2 and 1 have a win each, and 2 has met the winner.
    let played = [
        vec![tie(0, Some(2), Some(0)), tie(1, Some(3), Some(1))],
        vec![tie(0, Some(3), Some(0)), tie(1, Some(2), Some(2))],
    ];
    let order = Pairing::Swiss.placings(4, &played).into_iter().map(|it| it.bot);
    assert_eq!(Vec::from_iter(order), [0, 2, 1, 3]);
}

#[test]
fn a_bot_that_forfeits_every_match_loses_the_tie_although_the_other_has_no_score() {
    let seat = |bot, payoff: Option<f64>, place| SeatResult {
        luck: 0.0,
        bot,
        payoff,
        place,
        buy_ins: 1,
        has_forfeited: payoff.is_some(),
    };
    for score in Score::ALL {
        let mut tie = TieScore::default();
        tie.add(&[seat(0, Some(0.0), 2), seat(1, None, 1)], score, None);
        assert_eq!(tie.leader(), Some(1));
    }
}
