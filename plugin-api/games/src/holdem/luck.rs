//! How much of a cash game's result the cards made, as in MIVAT (White and Bowling 2009).
//!
//! A position has a worth for each seat, given all hole cards. When cards are dealt, a seat's luck
//! is its worth after them, less its mean worth over all the cards that could have come. The mean
//! of that is 0 whatever the players do and however poor the worth is as a forecast, so taking it
//! off a result leaves the result's mean as it was.
//!
//! The worth is the seat's expected share of the pots, with a guess at the bets to come. After an
//! all-in there are none, and the luck adds up to what the run-out gave beyond its expectation.

use arena_core::{Rng, Seed};

use super::play::Hand;
use super::run_outs::{EVERY_DEAL, each_deal};
use super::strength::{SharedCards, draw, strength, unseen};
use super::{BySeat, Card, Chips, Seats, Street, pots};

/// Flops are sampled, and so many run-outs of each. That adds a little noise and no bias.
const FLOPS: u64 = 100;
const RUN_OUTS: u64 = 2;

/// When no more can be bet, so many flops for each big blind in the pot, up to the second number.
const ALL_IN_FLOPS: [u64; 2] = [10, 2000];

/// The exact strength of two hands is worked out only if the weaker beats the first number of the
/// second number of random hands. Otherwise it would hardly count.
const FIRST_LOOK: [usize; 2] = [11, 16];

/// Two unbeaten hands are expected to stake this share of what they have left, counting no more than
/// [`DEEPEST_POTS`]. Weaker hands stake less, by this power of each one's strength. Any two also
/// stake [`SHARE_OF_POT`]. These were fitted to the shipped bots' play.
const SHARE_OF_STACK: f64 = 0.7;
const POWER: usize = 8;
const DEEPEST_POTS: Chips = 50;
const SHARE_OF_POT: f64 = 0.2;

/// A size, and who can win it.
type Pot = (f64, Seats);

#[derive(Clone)]
pub(super) struct Luck {
    seed: u64,
    /// In chips, over the match so far.
    pub(super) totals: BySeat<f64>,
}

impl Luck {
    pub(super) fn new(deal: Seed) -> Self {
        Self { seed: apart_from(deal).bits(), totals: BySeat::default() }
    }

    /// Weighs the hole cards. Before them, all who were dealt in had the same chance.
    #[cold]
    pub(super) fn weigh_holes(&mut self, hand: &Hand) {
        let (seats, pot) = (hand.betting.dealt_in, hand.betting.pot as f64);
        let shares =
            shares(hand, &[(pot, seats)], &[], FLOPS, &mut self.rng(hand, Street::Preflop));
        seats.iter().for_each(|seat| self.totals[seat] += shares[seat] - pot / seats.len() as f64);
    }

    /// Weighs the cards of `street`, once the betting before it is over.
    #[cold]
    pub(super) fn weigh_street(&mut self, hand: &Hand, street: Street) {
        let Hand { betting, board, blinds, .. } = hand;
        let (before, after) =
            (&board[..betting.street.board_size()], &board[..street.board_size()]);
        let (mut rng, mut pots) = (self.rng(hand, street), Vec::new());
        pots::each_pot(betting, |size, contenders| pots.push((size as f64, contenders)));
        let flops = match betting.can_go_on() {
            true => FLOPS,
            false => (ALL_IN_FLOPS[0] * betting.pot / blinds.big).clamp(FLOPS, ALL_IN_FLOPS[1]),
        };
        let run_outs = if street == Street::Flop { RUN_OUTS } else { EVERY_DEAL };
        let (mut sums, mut count) = (BySeat::<f64>::default(), 0.0);
        let (deck, mut dealer) = (deck(hand, before), Rng::from_seed(rng.seed()));
        each_deal(&deck, after.len() - before.len(), flops, &mut dealer, |cards| {
            let worths = worths(hand, &pots, &[before, cards].concat(), run_outs, &mut rng);
            sums.iter_mut().zip(worths).for_each(|(sum, worth)| *sum += worth);
            count += 1.0;
        });
        let worths = worths(hand, &pots, after, EVERY_DEAL, &mut rng);
        betting
            .unfolded
            .iter()
            .for_each(|seat| self.totals[seat] += worths[seat] - sums[seat] / count);
    }

    /// The same in every seat order, so that equal play gets equal luck.
    fn rng(&self, hand: &Hand, street: Street) -> Rng {
        Rng::new(self.seed ^ Rng::new(u64::from(hand.number) << 2 | street as u64).bits())
    }
}

/// A generator whose draws have nothing to do with the deck's.
pub(super) fn apart_from(Seed([a, b, c, d]): Seed) -> Rng {
    Rng::from_seed(Seed([!d, !c, !b, !a]))
}

/// The cards that nobody was dealt, and that are not on `board`.
fn deck(hand: &Hand, board: &[Card]) -> Vec<Card> {
    let holes = hand.betting.dealt_in.iter().flat_map(|seat| hand.holes[seat].iter().copied());
    let (deck, count) = unseen(&Vec::from_iter(holes), board);
    deck[..count].to_vec()
}

/// Each seat's share of `pots`, and what it gains by the bets to come.
fn worths(hand: &Hand, pots: &[Pot], board: &[Card], run_outs: u64, rng: &mut Rng) -> BySeat<f64> {
    let coming = bets_to_come(hand, board, rng);
    let mut worths = shares(hand, &[pots, coming.as_slice()].concat(), board, run_outs, rng);
    if let Some((size, seats)) = coming {
        seats.iter().for_each(|seat| worths[seat] -= size / 2.0);
    }
    worths
}

/// A guess at what the two strongest hands that still have chips will stake against each other.
fn bets_to_come(hand: &Hand, board: &[Card], rng: &mut Rng) -> Option<Pot> {
    let betting = Some(&hand.betting).filter(|betting| betting.can_go_on())?;
    let (deck, shared) = (deck(hand, board), SharedCards::new(board));
    let able = betting.unfolded.iter().filter(|&seat| betting.stakes[seat].stack > 0);
    let mut hands = Vec::from_iter(able.map(|seat| (shared.value(&hand.holes[seat]), seat)));
    hands.sort_unstable();
    let best = hands.last_chunk::<2>()?;
    let mut rival = || {
        let mut dealt = 0;
        shared.value(&[(); 2].map(|()| draw(&deck, &mut dealt, rng)))
    };
    let matters = (0..FIRST_LOOK[1]).filter(|_| rival() <= best[0].0).count() >= FIRST_LOOK[0];
    let own = |&(_, seat): &(_, usize)| strength(&hand.holes[seat], board);
    let strengths: f64 = if matters { best.iter().map(own).product() } else { 0.0 };
    let stacks = best.map(|(_, seat)| betting.stakes[seat].stack);
    let left = stacks[0].min(stacks[1]).min(DEEPEST_POTS * betting.pot) as f64;
    let stake = SHARE_OF_STACK * num_traits::pow(strengths, POWER) * left
        + left.min(SHARE_OF_POT * betting.pot as f64);
    Some((2.0 * stake, best.iter().map(|&(_, seat)| seat).collect()))
}

/// What each seat can expect of `pots` from `board` on, judged by at most so many `run_outs`.
fn shares(hand: &Hand, pots: &[Pot], board: &[Card], run_outs: u64, rng: &mut Rng) -> BySeat<f64> {
    let (mut totals, mut count, mut values) = (BySeat::<f64>::default(), 0.0, BySeat::default());
    let known = SharedCards::new(board);
    each_deal(&deck(hand, board), 5 - board.len(), run_outs, rng, |cards| {
        let whole = known.with(cards);
        for seat in hand.betting.unfolded.iter() {
            values[seat] = Some(whole.value(&[hand.holes[seat][0], hand.holes[seat][1]]));
        }
        for &(size, contenders) in pots {
            let winners = pots::winners(contenders, &values);
            winners.iter().for_each(|seat| totals[seat] += size / winners.len() as f64);
        }
        count += 1.0;
    });
    totals.map(|total| total / count)
}
