//! Local best response (Lisý and Bowling 2017), which wins no more than a true best response would.
//!
//! It keeps the bot's range by Bayes' rule, from the probabilities that the bot reports for every
//! hand. It picks the play that would be best if the hand were then checked down.

use arena_core::referee::{Fault, FaultKind, Player, Stop};
use arena_core::{Journal, LocalResponse, Rng, Seat, Seed, Sit, State, Step};

use super::encoding::field;
use super::options::Options;
use super::play::Match;
use super::run_outs::{EVERY_DEAL, each_deal};
use super::strength::{SharedCards, unseen};
use super::{Card, Cards, Chips, Holdem, Play, Street};

/// Each is a name, and the street before which it only checks and calls. The paper finds that
/// waiting wins more from most bots.
const STYLES: [(&str, Street); 2] =
    [("acts from the start", Street::Preflop), ("calls until the turn", Street::Turn)];

/// The raises that it tries, as shares of the pot. The first is the least allowed, and the last all-in.
const SIZES: [f64; 5] = [0.0, 0.5, 1.0, 2.0, 1e6];

const PREFLOP_SAMPLES: u64 = 200;

const BOT: usize = 0;
const OWN: usize = 1;

/// Plays so many hands in each style of a cash game for two.
pub(super) fn play(
    rules: &Holdem,
    seed: Seed,
    hands: u32,
    sit: &mut Sit<'_>,
) -> Result<Vec<LocalResponse>, Stop> {
    let rules = Holdem { hands, ..rules.clone() };
    let mut rng = Rng::from_seed(seed);
    let play_style = |(style, first_street): (&str, Street)| {
        let (mut table, mut bot) =
            (Match::new(&rules, rng.seed()), sit(Seat::new(BOT), rng.seed())?);
        let mut total = 0.0;
        while table.show_ending(bot.as_mut())? {
            let range = Range::new(table.hand().holes[OWN]);
            let mut hand = Response { table: &mut table, bot: bot.as_mut(), range, rng: &mut rng };
            total += hand.play(first_street)?;
        }
        bot.finish()?;
        Ok(LocalResponse { style: style.to_owned(), payoff: total / f64::from(hands) })
    };
    STYLES.into_iter().map(play_style).collect()
}

impl Match<'_> {
    /// Goes on to the next hand that has a turn. Returns false if there is none.
    fn show_ending(&mut self, bot: &mut dyn Player) -> Result<bool, Stop> {
        loop {
            match self.next(&mut Journal::silent()) {
                Step::Act { .. } => return Ok(true),
                Step::Observe { seat, view } if seat.index() == BOT => bot.observe(view)?,
                Step::Observe { .. } => {}
                Step::Over => return Ok(false),
            }
        }
    }

    fn take(&mut self, play: Play) {
        self.apply(play.into(), &mut Journal::silent()).expect("any play is repaired");
    }
}

/// The hands that the bot may hold.
struct Range {
    own: Cards,
    holes: Vec<Cards>,
    weights: Vec<f64>,
    /// A board, and on it our chance against each hand.
    chances: Option<(Cards, Vec<f64>)>,
}

impl Range {
    fn new(own: Cards) -> Self {
        let (deck, count) = unseen(&own, &[]);
        let pairs = (0..count).flat_map(|a| (0..a).map(move |b| Cards::of(&[deck[a], deck[b]])));
        let holes = Vec::from_iter(pairs);
        Self { own, weights: vec![1.0; holes.len()], holes, chances: None }
    }

    fn rule_out(&mut self, board: &[Card]) {
        for (hole, weight) in self.holes.iter().zip(&mut self.weights) {
            *weight *= f64::from(!hole.iter().any(|card| board.contains(card)));
        }
    }

    /// Before the flop they are sampled, and anew each time, so that no choice profits from their errors.
    fn chances(&mut self, board: Cards, rng: &mut Rng) -> Vec<f64> {
        self.chances.take_if(|(known, _)| *known != board || board.is_empty());
        let work_out = || {
            let (deck, count) = unseen(&self.own, &board);
            let mut tallies = vec![[0_u32; 2]; self.holes.len()];
            let most = if board.is_empty() { PREFLOP_SAMPLES } else { EVERY_DEAL };
            each_deal(&deck[..count], 5 - board.len(), most, rng, |cards| {
                let whole = SharedCards::new(&board).with(cards);
                let dealt = cards.iter().fold(0_u64, |set, card| set | 1 << card.index());
                let own = whole.value(&self.own);
                for ((hole, &weight), tally) in
                    self.holes.iter().zip(&self.weights).zip(&mut tallies)
                {
                    let hole = [hole[0], hole[1]];
                    if weight > 0.0 && hole.iter().all(|card| dealt >> card.index() & 1 == 0) {
                        tally[0] += (1 + own.cmp(&whole.value(&hole)) as i32) as u32;
                        tally[1] += 2;
                    }
                }
            });
            let chance = |[won, of]: [u32; 2]| f64::from(won) / f64::from(of.max(1));
            (board, tallies.into_iter().map(chance).collect())
        };
        self.chances.get_or_insert_with(work_out).1.clone()
    }
}

/// The mean of `values` under `weights`, or 0 if those are all 0.
fn mean(values: &[f64], weights: &[f64]) -> f64 {
    let total: f64 = values.iter().zip(weights).map(|(value, weight)| value * weight).sum();
    total / weights.iter().sum::<f64>().max(f64::MIN_POSITIVE)
}

/// One hand against the bot.
struct Response<'a, 'rules> {
    table: &'a mut Match<'rules>,
    bot: &'a mut dyn Player,
    range: Range,
    rng: &'a mut Rng,
}

impl Response<'_, '_> {
    /// What it wins. To spare hands, a showdown counts as its mean over the range and the cards to
    /// come, and the luck of each street is taken off.
    fn play(&mut self, first_street: Street) -> Result<f64, Stop> {
        let mut luck = 0.0;
        while let Some((seat, options)) = self.table.turn() {
            let (street, board) =
                (self.table.hand().betting.street, self.table.hand().board_so_far());
            let play = match seat {
                BOT => self.watch(options)?,
                _ if street < first_street => Play::Call,
                _ => self.choose(options)?,
            };
            self.table.take(play);
            let (hand, is_over) = (self.table.hand(), self.table.turn().is_none());
            let (stakes, next_board) = (hand.betting.stakes, hand.board_so_far());
            let matched = [BOT, OWN].map(|seat| stakes[seat].wager - stakes[seat].dead);
            let staked =
                [BOT, OWN].map(|seat| (matched[0].min(matched[1]) + stakes[seat].dead) as f64);
            let pot = staked[BOT] + staked[OWN];
            if play == Play::Fold {
                return Ok(if seat == BOT { staked[BOT] } else { -staked[OWN] } - luck);
            } else if is_over {
                return Ok(pot * self.chance(board) - staked[OWN] - luck);
            } else if next_board != board {
                let before = self.chance(board);
                self.range.rule_out(&next_board);
                luck += pot * (self.chance(next_board) - before);
            }
        }
        Ok(0.0)
    }

    fn chance(&mut self, board: Cards) -> f64 {
        mean(&self.range.chances(board, self.rng), &self.range.weights)
    }

    /// Has the bot act, and narrows its range.
    fn watch(&mut self, options: Options) -> Result<Play, Stop> {
        let Step::Act { view, legal, .. } = self.table.next(&mut Journal::silent()) else {
            unreachable!("it is the bot's turn")
        };
        let play = Play::decode(self.bot.act(view, legal)?).map(|play| options.repair(play));
        let play =
            play.ok_or_else(|| Fault::new(FaultKind::Illegal, "that is no action of hold'em"))?;
        let likelihoods = likelihoods(self.bot, &self.range, self.table, play)?;
        self.range.weights.iter_mut().zip(likelihoods).for_each(|(weight, it)| *weight *= it);
        let real = self.table.hand().holes[BOT];
        let mut held = self.range.holes.iter().zip(&self.range.weights);
        if !held.any(|(hole, &weight)| weight > 0.0 && real.iter().all(|card| hole.contains(card)))
        {
            let reason = format!("it chose `{play}`, to which it gives no probability");
            return Err(Fault::new(FaultKind::Illegal, reason).into());
        }
        Ok(play)
    }

    fn choose(&mut self, options: Options) -> Result<Play, Stop> {
        let hand = self.table.hand();
        let (theirs, call) = (hand.betting.stakes[BOT], options.call as f64);
        let uncalled = theirs.bet.saturating_sub(options.bet + options.call);
        let pot = (hand.betting.pot - uncalled) as f64;
        let chances = self.range.chances(hand.board_so_far(), self.rng);
        let worth = |chance: f64, by: f64| chance * (pot + by) - (1.0 - chance) * (call + by);
        let mut best = (Play::Call, worth(mean(&chances, &self.range.weights), 0.0));
        let total = |size: f64| theirs.bet + (size * (pot + call)) as Chips;
        let [least, most] = options.raise;
        let mut totals = SIZES.map(|size| total(size).clamp(least, most)).to_vec();
        totals.dedup();
        for total in totals.into_iter().filter(|_| least > 0) {
            let mut imagined = self.table.clone();
            imagined.take(Play::RaiseTo(total));
            let folds = likelihoods(self.bot, &self.range, &mut imagined, Play::Fold)?;
            let staying = self.range.weights.iter().zip(&folds).map(|(it, fold)| it * (1.0 - fold));
            let (fold, by) =
                (mean(&folds, &self.range.weights), (total - theirs.bet).min(theirs.stack));
            let chance = mean(&chances, &Vec::from_iter(staying));
            let worth = fold * pot + (1.0 - fold) * worth(chance, by as f64);
            best = if worth > best.1 { (Play::RaiseTo(total), worth) } else { best };
        }
        Ok(if best.1 < 0.0 { options.repair(Play::Fold) } else { best.0 })
    }
}

/// The probability of `play` with each hand of `range`, at the bot's turn in `table`.
fn likelihoods(
    bot: &mut dyn Player,
    range: &Range,
    table: &mut Match<'_>,
    play: Play,
) -> Result<Vec<f64>, Stop> {
    let options = table.turn().map(|(_, options)| options).unwrap_or_default();
    let Step::Act { view, legal, .. } = table.next(&mut Journal::silent()) else {
        unreachable!("it is the bot's turn")
    };
    let held = Vec::from_iter((0..range.holes.len()).filter(|&hand| range.weights[hand] > 0.0));
    let mut words = view.repeat(held.len());
    for (own, &hand) in words.chunks_exact_mut(view.len()).zip(&held) {
        own[field::HOLE] = range.holes[hand].to_word();
    }
    let reported = bot.probabilities(&Vec::from_iter(words.chunks_exact(view.len())), legal)?;
    let reason = "it does not report the probabilities of its actions";
    let reported = reported.ok_or_else(|| Fault::new(FaultKind::Protocol, reason))?;
    let is_play = |action| Play::decode(action).is_some_and(|it| options.repair(it) == play);
    let mut likelihoods = vec![0.0; range.holes.len()];
    for (hand, own) in held.into_iter().zip(reported) {
        likelihoods[hand] = own.iter().filter(|it| is_play(it.0)).map(|it| it.1).sum();
    }
    Ok(likelihoods)
}
