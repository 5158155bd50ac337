//! Has bots take their seats once before any match, to learn whether they will and can.

use arena_core::referee::{Fault, FaultKind, Player, Stop};
use arena_core::{AnyGame, Family, Rng, Seat};

use super::runtimes::Runtimes;
use crate::bots::{Bot, Cause, Unusable};
use crate::context::MatchContext;
use crate::error::{Error, Result};
use crate::job::Job;

/// How much of what a bot printed an error quotes.
const QUOTED_CHARACTERS: usize = 300;

pub(crate) enum Readiness {
    /// With the service that it asks, if it is remote.
    Ready(Option<String>),
    /// It gave this reason.
    Refuses(String),
    /// It refuses some of the game's sides, for this reason, and plays those that these names admit.
    OneSided(String, Vec<String>, Option<String>),
    /// It had a fault, which it may or may not have in a match.
    Fails,
}

/// Tries each bot in each of its seats.
pub(crate) fn readiness(context: &MatchContext, bots: &[Bot]) -> Result<Vec<Readiness>> {
    let (game, runtimes) = (context.game.as_ref(), Runtimes::new(context));
    let job = Job::outside_play(Rng::new(0).seed(), game);
    let try_bot = |bot: &Bot| {
        let (mut refusal, mut sides, mut service) = (None, Vec::new(), None);
        for seat in bot.seats(game.info()) {
            let tried =
                runtimes.offer_seat(bot, &job, seat, false).and_then(|offered| match offered {
                    Ok(mut player) => player.finish().map(Ok),
                    Err(reason) => Ok(Err(reason)),
                });
            let report = runtimes.take_reports().swap_remove(seat.index());
            service = service.or(report.service);
            match tried {
                Ok(Ok(())) if report.is_unrepeatable && game.info().sides.is_empty() => break,
                Ok(Ok(())) => sides.extend(
                    game.info()
                        .sides
                        .get(seat.index())
                        .map(|side| format!("{}/{side}", AnyGame::NAME)),
                ),
                Ok(Err(reason)) if game.info().sides.is_empty() => {
                    return Ok(Readiness::Refuses(reason));
                }
                Ok(Err(reason)) => refusal = refusal.or(Some(reason)),
                Err(Stop::Fault(_)) => return Ok(Readiness::Fails),
                Err(Stop::Abort(abort)) => return Err(abort.into()),
            }
        }
        Ok(match refusal {
            None => Readiness::Ready(service),
            Some(reason) if sides.is_empty() => Readiness::Refuses(reason),
            Some(reason) => Readiness::OneSided(reason, sides, service),
        })
    };
    bots.iter().map(try_bot).collect()
}

/// Why a bot will not or cannot take its seats.
pub(crate) struct FailedStart {
    pub(crate) why: Unusable,
    /// Whether it ran out of time, and was not held up from outside.
    pub(crate) is_too_slow: bool,
}

/// Fails, with the bot's fault and last words, unless it takes its seat in one of two more tries.
pub(crate) fn require_start(context: &MatchContext, bot: &Bot) -> Result<()> {
    start_again(context, bot)?.map_or(Ok(()), |it| Err(Error::Input(it.why.reason).at(&bot.label)))
}

/// `None` if the bot takes all its seats.
pub(crate) fn try_starting(context: &MatchContext, bot: &Bot) -> Result<Option<FailedStart>> {
    match readiness(context, std::slice::from_ref(bot))?.pop() {
        Some(Readiness::Refuses(reason) | Readiness::OneSided(reason, ..)) => {
            let reason = format!("it refuses the game: {reason}");
            Ok(Some(FailedStart { why: reason.into(), is_too_slow: false }))
        }
        Some(Readiness::Fails) => start_again(context, bot),
        _ => Ok(None),
    }
}

/// `None` if it takes its seat in one of two tries.
pub(crate) fn start_again(context: &MatchContext, bot: &Bot) -> Result<Option<FailedStart>> {
    let runtimes = Runtimes::new(context);
    let (mut rng, mut failure) = (Rng::new(1), None::<(Seat, Fault)>);
    for seat in bot.seats(context.game.info()).cycle().take(2) {
        match runtimes.sit(bot, &Job::outside_play(rng.seed(), context.game.as_ref()), seat, true) {
            Ok(_) => return Ok(None),
            Err(stop) => failure = Some((seat, stop.into_fault()?)),
        }
    }
    let Some((seat, fault)) = failure else { return Ok(None) };
    let report = runtimes.take_reports().swap_remove(seat.index());
    let output = report.output;
    // Node and Java print more after the line that names the error.
    let lines = || output.lines().filter(|line| !line.trim().is_empty());
    let line = lines().rfind(|line| line.contains("Error:")).or_else(|| lines().next_back());
    // A bot that said why it gave up has printed the same.
    let line = line.filter(|line| !fault.detail.contains(line.trim()));
    let last_words = line.map(|line| {
        format!(
            ", after printing: {}",
            String::from_iter(line.trim().chars().take(QUOTED_CHARACTERS))
        )
    });
    let reason = format!("it never started ({fault}){}", last_words.unwrap_or_default());
    Ok(Some(FailedStart {
        why: Unusable { reason, output },
        is_too_slow: fault.kind == FaultKind::Timeout && report.cause == Cause::Bot,
    }))
}
