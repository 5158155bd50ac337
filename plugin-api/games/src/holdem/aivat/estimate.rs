//! What the opponent of a bot whose strategy is known wins in one hand, with less noise than its payoff has.
//!
//! The ending counts as its mean over all the hands that the bot could have held. And whenever cards are dealt or the bot
//! chooses, the forecast for what happened is compared with its mean over all that could have happened. Those differences
//! have a mean of 0, however poor the forecast and however the opponent plays, so they are taken off.

use std::sync::LazyLock;

use arena_core::Rng;
use arena_core::referee::{Fault, FaultKind, Player, Stop};

use super::range::{Range, mean};
use super::worth::Spot;
use crate::holdem::play::Match;
use crate::holdem::strength::{SharedCards, bits, draw, unseen};
use crate::holdem::{Card, Cards, Play, equity};

/// The flops that stand for all, and the showdowns by which each is judged. They add a little noise and no bias.
const FLOPS: usize = 100;
const SHOWDOWNS: usize = 400;

/// For each kind of starting hand, how many hands are of it, and their chance against any other.
static STARTS: LazyLock<[(f64, f64); Card::CLASSES]> = LazyLock::new(|| {
    let (mut starts, rng) = ([(0.0, 0.0); _], &mut Rng::new(0));
    for (a, b) in Card::all().flat_map(|a| Card::all().take(a.index()).map(move |b| (a, b))) {
        let (count, chance) = &mut starts[a.class_with(b)];
        if *count == 0.0 {
            *chance = equity(&[a, b], &[], 1, 2000, rng).share;
        }
        *count += 1.0;
    }
    starts
});

pub(in crate::holdem) struct Estimate {
    /// The opponent's.
    seat: usize,
    pub(in crate::holdem) range: Range,
    luck: f64,
}

impl Estimate {
    /// For `seat`, at the first turn of a hand.
    pub(in crate::holdem) fn new(table: &Match<'_>, seat: usize) -> Self {
        let (own, spot) = (table.hand().holes[seat], Spot::of(&table.hand().betting, seat));
        let usual =
            STARTS.iter().map(|&(count, chance)| count * spot.worth(chance)).sum::<f64>() / 1326.0;
        Self {
            seat,
            range: Range::new(own),
            luck: spot.worth(STARTS[own[0].class_with(own[1])].1) - usual,
        }
    }

    /// Makes a legal `play` at `table`, for either seat. Returns the estimate if that ends the hand.
    pub(in crate::holdem) fn play(
        &mut self,
        table: &mut Match<'_>,
        play: Play,
        bot: &mut dyn Player,
        rng: &mut Rng,
    ) -> Result<Option<f64>, Stop> {
        let (actor, options) = table.turn().expect("the hand goes on");
        let (before, board) = (table.hand().betting.clone(), table.hand().board_so_far());
        let after = |play| {
            let mut betting = before.clone();
            betting.play(actor, options, play);
            betting
        };
        let played = after(play);
        let (spot, is_last) = (Spot::of(&played, self.seat), played.is_over());
        let is_needed = actor != self.seat || is_last && play != Play::Fold;
        let chances = if is_needed { self.range.chances(table, rng) } else { Vec::new() };
        if actor != self.seat {
            let (mut split, total) =
                (self.range.split(bot, table)?, self.range.weights.iter().sum::<f64>());
            for (other, weights) in &split {
                let share = weights.iter().sum::<f64>() / total;
                let worth = Spot::of(&after(*other), self.seat).worth(mean(&chances, weights));
                self.luck += (f64::from(*other == play) - share) * worth;
            }
            let real =
                self.range.holes.iter().position(|it| bits(it) == bits(&table.hand().holes[actor]));
            split.retain(|(other, weights)| {
                *other == play && real.is_some_and(|it| weights[it] > 0.0)
            });
            let reason = || format!("it chose `{play}`, to which it gives no probability");
            self.range.weights =
                split.pop().ok_or_else(|| Fault::new(FaultKind::Illegal, reason()))?.1;
        }
        table.take(play);
        if is_last {
            return Ok(Some(spot.worth(mean(&chances, &self.range.weights)) - self.luck));
        }
        let (spot, next) =
            (Spot::of(&table.hand().betting, self.seat), table.hand().board_so_far());
        if next != board {
            self.luck += if board.is_empty() {
                self.flop(spot, next, rng)
            } else {
                self.card(spot, board, next, rng)
            };
            self.range.rule_out(&next);
        }
        Ok(None)
    }

    /// The luck of the card that makes `next` of `board`.
    fn card(&mut self, spot: Spot, board: Cards, next: Cards, rng: &mut Rng) -> f64 {
        let all = self.range.after_each_card(board, rng).into_iter();
        all.map(|(card, share, chance)| {
            (f64::from(next.contains(&card)) - share) * spot.worth(chance)
        })
        .sum()
    }

    /// The luck of `flop`. It must be judged just as the sampled ones are, or the errors would not cancel.
    fn flop(&self, spot: Spot, flop: Cards, rng: &mut Rng) -> f64 {
        let Range { own, holes, weights, .. } = &self.range;
        let (deck, count) = unseen(own, &[]);
        let deal = |taken: &mut u64, rng: &mut Rng| draw(&deck[..count], taken, rng);
        // Evenly spaced through the weights, from a random start.
        let step = weights.iter().sum::<f64>() / SHOWDOWNS as f64;
        let (mut due, mut rivals) = (rng.unit() * step, Vec::new());
        for (hole, weight) in holes.iter().zip(weights) {
            due -= weight;
            while due < 0.0 {
                rivals.push(*hole);
                due += step;
            }
        }
        let chance = |flop: &[Card], rng: &mut Rng| {
            let (known, mut won, mut of) = (SharedCards::new(flop), 0, 0);
            for hole in rivals.iter().filter(|hole| bits(hole) & bits(flop) == 0) {
                let taken = &mut (bits(hole) | bits(flop));
                let whole = known.with(&[deal(taken, rng), deal(taken, rng)]);
                (won, of) = (won + 1 + whole.value(own).cmp(&whole.value(hole)) as i32, of + 2);
            }
            f64::from(won) / f64::from(of.max(1))
        };
        let sampled = (0..FLOPS).map(|_| {
            let taken = &mut bits(&holes[rng.weighted(weights)]);
            let flop = [(); 3].map(|()| deal(taken, rng));
            spot.worth(chance(&flop, rng))
        });
        let usual = sampled.sum::<f64>() / FLOPS as f64;
        spot.worth(chance(&flop, rng)) - usual
    }
}
