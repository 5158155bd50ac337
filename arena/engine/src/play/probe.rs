//! Asks the game how exploitable a bot is.

use arena_core::Seed;
use arena_core::referee::Stop;

use super::context::MatchContext;
use super::own_processes::{OwnProcesses, Reuse};
use super::shared_worker::SharedWorker;
use crate::bots::Bot;
use crate::job::Seating;
use crate::limits::Limits;
use crate::worker::{Phase, Process, Reply, Request, Supervision};

/// A question across processes costs a thousand times what it costs inside a worker.
const MOST_REMOTE_QUESTIONS: u32 = 20_000;

/// `None` if the game cannot tell, or not with the questions that this bot can be asked.
pub(crate) fn probe(context: &MatchContext, bot: &Bot, seed: Seed) -> Result<Option<f64>, Stop> {
    // An outside game cannot tell.
    if context.game.positions().is_some() {
        return Ok(None);
    }
    let limits = context.limits();
    let ask = |process: &mut Process, phase| match process.ask(&Request::Probe(seed), phase)? {
        Reply::Probed(found) => Ok(found.filter(|figure| figure.is_finite())),
        Reply::Fault(fault) => Err(fault.into()),
        _ => Err(process.confused()),
    };
    if bot.kind.code().is_none() {
        let apart = OwnProcesses::new(context, [bot.clone()].into(), Reuse::Everybody);
        context.game.exploitability(seed, MOST_REMOTE_QUESTIONS, &mut |seat, seed| {
            Ok(Box::new(apart.sit(Seating { bot: 0, seat, seed }, seed)?))
        })
    } else if limits.sandbox || limits.clock.is_some() {
        // It gets no beacon to tamper with, so the whole probe is timed as one call.
        let limits = Limits {
            move_time: limits.match_time.min(Limits::default().match_time),
            clock: None,
            ..limits
        };
        let supervision = Supervision { limits, ..context.supervision.clone() };
        ask(bot.kind.launch(&supervision, &context.config, &bot.settings)?.process(), Phase::Move)
    } else {
        let mut worker = SharedWorker::new(context, [bot.clone()].into());
        ask(&mut worker.take_process()?, Phase::Host)
    }
}
