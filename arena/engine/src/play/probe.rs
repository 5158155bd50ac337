//! Asks the game how exploitable a bot is.

use arena_core::referee::{Abort, Fault, FaultKind, Stop};
use arena_core::{LocalResponse, Rng, Seed};

use super::context::MatchContext;
use super::own_processes::{OwnProcesses, Reuse};
use super::shared_worker::SharedWorker;
use crate::bots::Bot;
use crate::job::Seating;
use crate::limits::Limits;
use crate::worker::{Phase, Process, Reply, Request, Supervision};

/// A question across processes costs a thousand times what it costs inside a worker.
const MOST_REMOTE_QUESTIONS: u32 = 20_000;

/// Whether the game would question a bot at all.
pub(crate) fn can_probe(context: &MatchContext) -> bool {
    let nobody = &mut |_, _| Err(Abort::new("no bot is wanted").into());
    context.game.exploitability(Rng::new(0).seed(), u32::MAX, nobody).is_err()
}

/// `None` if the game cannot tell with the questions that this bot can be asked.
pub(crate) fn probe(context: &MatchContext, bot: &Bot, seed: Seed) -> Result<Option<f64>, Stop> {
    if bot.kind.code().is_none() {
        let apart = OwnProcesses::new(context, [bot.clone()].into(), Reuse::Everybody);
        return context.game.exploitability(seed, MOST_REMOTE_QUESTIONS, &mut |seat, seed| {
            Ok(Box::new(apart.sit(Seating { bot: 0, seat, seed }, seed)?))
        });
    }
    ask_worker(context, bot, &Request::Probe(seed), |reply| match reply {
        Reply::Probed(found) => Some(found.filter(|figure| figure.is_finite())),
        _ => None,
    })
}

/// What the game's local best responses win from `bot` in so many `units`. Empty if it has none.
pub(crate) fn local_responses(
    context: &MatchContext,
    bot: &Bot,
    seed: Seed,
    units: u32,
) -> Result<Vec<LocalResponse>, Stop> {
    if context.game.positions().is_some() || bot.kind.code().is_none() {
        let reason = "a program cannot report the probabilities of its actions; only a library can";
        let refuse = &mut |_, _| Err(Fault::new(FaultKind::Protocol, reason).into());
        return context.game.local_responses(seed, units, refuse);
    }
    ask_worker(context, bot, &Request::Respond(seed, units), |reply| match reply {
        Reply::Responded(responses) => Some(responses),
        _ => None,
    })
}

/// Asks a worker that has only the library's `bot`. `read` takes the reply that is expected.
fn ask_worker<T>(
    context: &MatchContext,
    bot: &Bot,
    request: &Request<'_>,
    read: fn(Reply) -> Option<T>,
) -> Result<T, Stop> {
    let limits = context.limits();
    let ask = |process: &mut Process, phase| match process.ask(request, phase)? {
        Reply::Fault(fault) => Err(fault.into()),
        reply => read(reply).ok_or_else(|| process.confused()),
    };
    if limits.sandbox || limits.clock.is_some() {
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
