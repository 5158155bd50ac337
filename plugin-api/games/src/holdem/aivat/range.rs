//! The hands that a bot may hold, as its one opponent can work them out from the probabilities that it reports.

use arena_core::referee::{Fault, FaultKind, Player, Stop};
use arena_core::{Action, Journal, Rng, State, Step};

use super::showdowns::Showdowns;
use crate::holdem::encoding::field;
use crate::holdem::options::Options;
use crate::holdem::play::Match;
use crate::holdem::strength::{bits, unseen};
use crate::holdem::{Card, Cards, Play};

/// Before the flop, so many boards are sampled for each big blind in the pot, between the other two numbers.
const BOARDS: [u64; 3] = [20, 200, 2000];

pub(in crate::holdem) struct Range {
    /// The opponent's cards.
    pub(super) own: Cards,
    pub(super) holes: Vec<Cards>,
    /// How likely the bot was to play as it has with each.
    pub(in crate::holdem) weights: Vec<f64>,
    latest: Option<Showdowns>,
}

/// The mean of `values` under `weights`, or 0 if those are all 0.
pub(in crate::holdem) fn mean(values: &[f64], weights: &[f64]) -> f64 {
    let total: f64 = values.iter().zip(weights).map(|(value, weight)| value * weight).sum();
    total / weights.iter().sum::<f64>().max(f64::MIN_POSITIVE)
}

impl Range {
    pub(super) fn new(own: Cards) -> Self {
        let (deck, count) = unseen(&own, &[]);
        let pairs = (0..count).flat_map(|a| (0..a).map(move |b| Cards::of(&[deck[a], deck[b]])));
        let holes = Vec::from_iter(pairs);
        Self { own, weights: vec![1.0; holes.len()], holes, latest: None }
    }

    pub(super) fn rule_out(&mut self, board: &[Card]) {
        for (hole, weight) in self.holes.iter().zip(&mut self.weights) {
            *weight *= f64::from(bits(hole) & bits(board) == 0);
        }
    }

    /// The opponent's chance against each hand at `table`. Before the flop they are sampled, and anew each time, so that
    /// no choice profits from their errors.
    pub(in crate::holdem) fn chances(&mut self, table: &Match<'_>, rng: &mut Rng) -> Vec<f64> {
        let (hand, [usual, fewest, most]) = (table.hand(), BOARDS);
        let boards = (usual * hand.betting.pot / hand.blinds.big).clamp(fewest, most);
        let totals = &self.showdowns(hand.board_so_far(), boards, rng).totals;
        totals.iter().map(|&[won, of]| f64::from(won) / f64::from(of.max(1))).collect()
    }

    /// For each card that can follow a `board` of three or four: how likely it is, and the opponent's chance after it.
    pub(super) fn after_each_card(&mut self, board: Cards, rng: &mut Rng) -> Vec<(Card, f64, f64)> {
        // Four cards are held, and one more is dealt.
        let (cards, rivers) = (48 - board.len(), if board.len() == 3 { 44.0 } else { 1.0 });
        let (weights, (deck, count)) = (self.weights.clone(), unseen(&self.own, &board));
        let total: f64 = weights.iter().sum();
        let (mut possible, mut won) = ([total; 52], [0.0; 52]);
        for (hole, weight) in self.holes.iter().zip(&weights) {
            hole.iter().for_each(|card| possible[card.index()] -= weight);
        }
        for (by_card, weight) in self.showdowns(board, 0, rng).by_card.iter().zip(weights) {
            won.iter_mut().zip(by_card).for_each(|(won, &it)| *won += weight * f64::from(it));
        }
        let after = |&card: &Card| {
            let (possible, won) =
                (possible[card.index()].max(f64::MIN_POSITIVE), won[card.index()]);
            (card, possible / total / cards as f64, (won / possible / (2.0 * rivers)).min(1.0))
        };
        deck[..count].iter().map(after).collect()
    }

    fn showdowns(&mut self, board: Cards, boards: u64, rng: &mut Rng) -> &Showdowns {
        self.latest.take_if(|known| known.board != board || board.is_empty());
        self.latest.get_or_insert_with(|| {
            Showdowns::new((self.own, &self.holes), &self.weights, board, boards, rng)
        })
    }

    /// Each play that `bot` may make at its turn in `table`, with the weight of each hand that makes it.
    /// `None` if it does not tell.
    pub(super) fn try_split(
        &self,
        bot: &mut dyn Player,
        table: &mut Match<'_>,
    ) -> Result<Option<Split>, Stop> {
        let options = table.turn().map(|(_, options)| options).unwrap_or_default();
        let Step::Act { view, legal, .. } = table.next(&mut Journal::silent()) else {
            unreachable!("it is the bot's turn")
        };
        let held = Vec::from_iter((0..self.holes.len()).filter(|&hand| self.weights[hand] > 0.0));
        let mut words = view.repeat(held.len());
        for (own, &hand) in words.chunks_exact_mut(view.len()).zip(&held) {
            own[field::HOLE] = self.holes[hand].to_word();
        }
        let views = Vec::from_iter(words.chunks_exact(view.len()));
        let Some(reported) = bot.probabilities(&views, legal)? else { return Ok(None) };
        let mut split = Split::new();
        for (hand, own) in held.into_iter().zip(reported) {
            for (action, share) in own.iter() {
                let play = repair(options, action)?;
                let known = split.iter().position(|it| it.0 == play).unwrap_or_else(|| {
                    split.push((play, vec![0.0; self.holes.len()]));
                    split.len() - 1
                });
                split[known].1[hand] += self.weights[hand] * share;
            }
        }
        Ok(Some(split))
    }

    /// The same for a bot that must tell.
    pub(in crate::holdem) fn split(
        &self,
        bot: &mut dyn Player,
        table: &mut Match<'_>,
    ) -> Result<Split, Stop> {
        let reason = "it does not report the probabilities of its actions";
        Ok(self.try_split(bot, table)?.ok_or_else(|| Fault::new(FaultKind::Protocol, reason))?)
    }
}

/// The parts into which a turn divides a range.
type Split = Vec<(Play, Vec<f64>)>;

/// The legal play that a bot's `action` stands for.
pub(in crate::holdem) fn repair(options: Options, action: Action) -> Result<Play, Fault> {
    let play = Play::decode(action).map(|play| options.repair(play));
    play.ok_or_else(|| Fault::new(FaultKind::Illegal, "that is no action of hold'em"))
}
