//! Asks the game how exploitable a bot is.

use std::cell::Cell;

use arena_core::referee::{Abort, Fault, FaultKind, Player, Stop};
use arena_core::{Action, Briefing, Legal, LocalResponse, Rng, Seat, Seed, Word};

use super::runtimes::Runtimes;
use super::trust::Thinning;
use crate::bots::Bot;
use crate::context::MatchContext;
use crate::job::{Job, Questioned};
use crate::limits::Limits;
use crate::worker::{Probe, Probed};

/// A question across processes costs a thousand times what it costs inside a worker.
const MOST_REMOTE_QUESTIONS: u32 = 20_000;

/// After so many, a library is probed inside its worker.
const SEATINGS_OF_A_LIBRARY: u32 = 2000;

/// Whether the game would question a bot at all.
pub(crate) fn can_probe(context: &MatchContext) -> bool {
    let nobody = &mut |_, _| Err(Abort::new("no bot is wanted").into());
    context.game.exploitability(Rng::new(0).seed(), u32::MAX, nobody).is_err()
}

/// `None` if the game cannot tell with the questions that this bot can be asked.
///
/// A probe seats a bot far more often than a league does. So one process goes on from seat to seat, for
/// as long as a sample of clean ones chooses the same.
pub(crate) fn probe(context: &MatchContext, bot: &Bot, seed: Seed) -> Result<Option<f64>, Stop> {
    let in_worker = || {
        Ok(at_close_range(context, bot, Probe::Exploitability(seed))?
            .exploitability
            .filter(|it| it.is_finite()))
    };
    if bot.code.starts_clean() {
        return in_worker();
    }
    let (runtimes, game, differs) =
        (Runtimes::new(context), context.game.as_ref(), Cell::new(false));
    let sit =
        |seat, seed, is_clean| runtimes.sit(bot, &Job::outside_play(seed, game), seat, is_clean);
    let (mut sample, mut seatings) = (Thinning::default(), 0..SEATINGS_OF_A_LIBRARY);
    let found = game.exploitability(seed, MOST_REMOTE_QUESTIONS, &mut |seat: Seat, seed| {
        if !bot.code.is_program() && seatings.next().is_none() {
            return Err(Abort::new("enough has been seen").into());
        }
        let player = sit(seat, seed, false)?;
        let is_sampled = sample.picks_next() && !bot.is_unrepeatable;
        let clean = is_sampled.then(|| sit(seat, seed, true)).transpose()?;
        Ok(Box::new(Compared { player, clean, differs: &differs }))
    });
    match found {
        _ if differs.get() && bot.code.forks() => {
            game.exploitability(seed, MOST_REMOTE_QUESTIONS, &mut |seat, seed| {
                Ok(Box::new(sit(seat, seed, true)?))
            })
        }
        _ if differs.get() || bot.code.is_program() => found,
        Err(stop) if !seatings.is_empty() => Err(stop),
        _ => in_worker(),
    }
}

/// A player, and perhaps its twin in a clean process.
struct Compared<'a> {
    player: Box<dyn Questioned + 'a>,
    clean: Option<Box<dyn Questioned + 'a>>,
    differs: &'a Cell<bool>,
}

impl Player for Compared<'_> {
    fn act(&mut self, view: &[Word], legal: Legal<'_>) -> Result<Action, Stop> {
        let action = self.player.act(view, legal)?;
        if self
            .clean
            .as_mut()
            .map(|clean| clean.act(view, legal))
            .transpose()?
            .is_some_and(|it| it != action)
        {
            self.differs.set(true);
            let reason =
                "it keeps something between matches, or takes chance from outside its seed";
            return Err(Fault::new(FaultKind::Protocol, reason).into());
        }
        Ok(action)
    }

    fn observe(&mut self, view: &[Word]) -> Result<(), Stop> {
        self.clean.iter_mut().chain([&mut self.player]).try_for_each(|it| it.observe(view))
    }

    fn is_briefed(&self) -> bool {
        self.player.is_briefed()
    }

    fn brief(&mut self, briefing: &Briefing) -> Result<(), Stop> {
        self.clean.iter_mut().chain([&mut self.player]).try_for_each(|it| it.brief(briefing))
    }

    fn finish(&mut self) -> Result<(), Stop> {
        self.clean.iter_mut().chain([&mut self.player]).try_for_each(|it| it.finish())
    }
}

/// Measures one bot by the probabilities that it reports. A program's processes serve one measurement after another.
pub(crate) struct Inquiry<'a> {
    bot: &'a Bot,
    runtimes: Runtimes,
}

impl<'a> Inquiry<'a> {
    pub(crate) fn new(context: &MatchContext, bot: &'a Bot) -> Self {
        Self { bot, runtimes: Runtimes::new(&patient(context)) }
    }

    /// `None` if the bot reports none, or the game has no way to tell.
    pub(crate) fn exact_exploitability(&self, seed: Seed) -> Result<Option<f64>, Stop> {
        let context = &self.runtimes.context;
        if self.bot.code.is_program() {
            return context.game.exact_exploitability(seed, &mut |seat, seed| self.sit(seat, seed));
        }
        Ok(at_close_range(context, self.bot, Probe::ExactExploitability(seed))?.exploitability)
    }

    /// What the game's local best responses win in so many `units`. Empty if it has none.
    pub(crate) fn local_responses(
        &self,
        seed: Seed,
        units: u32,
    ) -> Result<Vec<LocalResponse>, Stop> {
        let context = &self.runtimes.context;
        if self.bot.code.is_program() {
            return context
                .game
                .local_responses(seed, units, &mut |seat, seed| self.sit(seat, seed));
        }
        Ok(at_close_range(context, self.bot, Probe::LocalResponses(seed, units))?.responses)
    }

    fn sit(&self, seat: Seat, seed: Seed) -> Result<Box<dyn Player + '_>, Stop> {
        let job = Job::outside_play(seed, self.runtimes.context.game.as_ref());
        Ok(self.runtimes.sit(self.bot, &job, seat, true)?)
    }
}

/// A call that does the work of many moves may take as long as a match.
fn patient(context: &MatchContext) -> MatchContext {
    let (mut context, match_time) = (context.clone(), Limits::default().match_time);
    let limits = &mut context.supervision.limits;
    (limits.move_time, limits.clock) = (limits.match_time.min(match_time), None);
    context
}

/// Has the bot's runtime make the whole probe, which is timed as one call.
fn at_close_range(context: &MatchContext, bot: &Bot, probe: Probe) -> Result<Probed, Stop> {
    let context = patient(context);
    let job = Job::outside_play(Rng::new(0).seed(), context.game.as_ref());
    Ok(bot
        .runtime(&context, true)
        .probe(&bot.start(&context, &job, Seat::new(0)), probe)?
        .unwrap_or_default())
}
