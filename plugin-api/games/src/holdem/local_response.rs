//! Local best response (Lisý and Bowling 2017), which wins no more than a true best response would.
//!
//! It keeps the bot's range by Bayes' rule, from the probabilities that the bot reports for every
//! hand. It picks the play that would be best if the hand were then checked down.

use arena_core::referee::{Player, Stop};
use arena_core::{Journal, LocalResponse, Rng, Seat, Seed, Sit, State, Step};

use super::aivat::{Estimate, mean, repair};
use super::options::Options;
use super::play::Match;
use super::{Chips, Holdem, Play, Street};

/// Each is a name, and the street before which it only checks and calls. The paper finds that
/// waiting wins more from most bots.
const STYLES: [(&str, Street); 2] =
    [("acts from the start", Street::Preflop), ("calls until the turn", Street::Turn)];

/// The raises that it tries, as shares of the pot. The first is the least allowed, and the last all-in.
const SIZES: [f64; 5] = [0.0, 0.5, 1.0, 2.0, 1e6];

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
            let estimate = Estimate::new(&table, OWN);
            let mut hand =
                Response { table: &mut table, bot: bot.as_mut(), estimate, rng: &mut rng };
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
}

/// One hand against the bot.
struct Response<'a, 'rules> {
    table: &'a mut Match<'rules>,
    bot: &'a mut dyn Player,
    estimate: Estimate,
    rng: &'a mut Rng,
}

impl Response<'_, '_> {
    /// What it wins, with the luck taken out.
    fn play(&mut self, first_street: Street) -> Result<f64, Stop> {
        loop {
            let (seat, options) = self.table.turn().expect("the hand goes on");
            let street = self.table.hand().betting.street;
            let play = match self.table.next(&mut Journal::silent()) {
                Step::Act { view, legal, .. } if seat == BOT => {
                    repair(options, self.bot.act(view, legal)?)?
                }
                _ if street < first_street => Play::Call,
                _ => self.choose(options)?,
            };
            if let Some(won) = self.estimate.play(self.table, play, self.bot, self.rng)? {
                return Ok(won);
            }
        }
    }

    fn choose(&mut self, options: Options) -> Result<Play, Stop> {
        let (hand, range) = (self.table.hand(), &mut self.estimate.range);
        let (theirs, call) = (hand.betting.stakes[BOT], options.call as f64);
        let uncalled = theirs.bet.saturating_sub(options.bet + options.call);
        let pot = (hand.betting.pot - uncalled) as f64;
        let chances = range.chances(self.table, self.rng);
        let worth = |chance: f64, by: f64| chance * (pot + by) - (1.0 - chance) * (call + by);
        let mut best = (Play::Call, worth(mean(&chances, &range.weights), 0.0));
        let total = |size: f64| theirs.bet + (size * (pot + call)) as Chips;
        let [least, most] = options.raise;
        let mut totals = SIZES.map(|size| total(size).clamp(least, most)).to_vec();
        totals.dedup();
        for total in totals.into_iter().filter(|_| least > 0) {
            let mut imagined = self.table.clone();
            imagined.take(Play::RaiseTo(total));
            let mut staying = vec![0.0; chances.len()];
            for (_, weights) in
                range.split(self.bot, &mut imagined)?.into_iter().filter(|it| it.0 != Play::Fold)
            {
                staying.iter_mut().zip(weights).for_each(|(sum, weight)| *sum += weight);
            }
            let stays = staying.iter().sum::<f64>() / range.weights.iter().sum::<f64>();
            let by = (total - theirs.bet).min(theirs.stack) as f64;
            let worth = (1.0 - stays) * pot + stays * worth(mean(&chances, &staying), by);
            best = if worth > best.1 { (Play::RaiseTo(total), worth) } else { best };
        }
        Ok(if best.1 < 0.0 { options.repair(Play::Fold) } else { best.0 })
    }
}
