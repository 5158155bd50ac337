//! Has bots take their seats once before any match, to learn whether they will and can.

use arena_core::referee::{Fault, FaultKind, Player, Stop};
use arena_core::{AnyGame, Family, Rng, Seat};

use super::context::MatchContext;
use super::own_processes::{OwnProcesses, Reuse};
use super::shared_worker::SharedWorker;
use crate::bots::{Bot, Isolation, Unusable};
use crate::error::{Error, Result};
use crate::event::Notice;
use crate::job::Seating;

/// How much of what a bot printed an error quotes.
const QUOTED_CHARACTERS: usize = 300;

pub(crate) enum Readiness {
    Ready,
    /// It gave this reason.
    Refuses(String),
    /// It refuses some of the game's sides, for this reason, and plays those that these names admit.
    OneSided(String, Vec<String>),
    /// It had a fault, which it may or may not have in a match.
    Fails,
}

/// Tries each bot in each of its seats.
pub(crate) fn readiness(context: &MatchContext, bots: &[Bot]) -> Result<Vec<Readiness>> {
    let (game, seed) = (context.game.as_ref(), Rng::new(0).seed());
    let mut shared = SharedWorker::new(context, bots.into());
    let apart = OwnProcesses::new(context, bots.into(), Reuse::Everybody);
    let try_bot = |(index, bot): (usize, &Bot)| {
        let (mut refusal, mut sides) = (None, Vec::new());
        for seat in bot.seats(game.info()) {
            let seating = Seating { bot: index, seat, seed };
            let tried = match context.isolation(bot) {
                Isolation::Shared => shared.offer_seat(seating, game.role(seed, seat)),
                _ => apart.offer_seat(seating, seed).and_then(|offered| match offered {
                    Ok(mut player) => player.finish().map(Ok),
                    Err(reason) => Ok(Err(reason)),
                }),
            };
            match tried {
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
            None => Readiness::Ready,
            Some(reason) if sides.is_empty() => Readiness::Refuses(reason),
            Some(reason) => Readiness::OneSided(reason, sides),
        })
    };
    bots.iter().enumerate().map(try_bot).collect()
}

/// Tells the user if `bot` is slowed down for the others' sake.
pub(crate) fn note_isolation(context: &MatchContext, bot: &Bot) {
    if let Some(reason) = bot.kind.reason_for_isolation().filter(|_| !context.limits().sandbox) {
        let (bot, reason) = (bot.settings.name.clone(), reason.to_owned());
        context.engine().notify(Notice::KeptApart { bot, reason });
    }
}

/// Why a bot will not or cannot take its seats.
pub(crate) struct FailedStart {
    pub(crate) why: Unusable,
    pub(crate) is_timeout: bool,
}

/// Fails, with the bot's fault and last words, unless it takes its seat in one of two more tries.
pub(crate) fn require_start(context: &MatchContext, bot: &Bot) -> Result<()> {
    start_again(context, bot)?.map_or(Ok(()), |it| Err(Error::Input(it.why.reason).at(&bot.label)))
}

/// `None` if the bot takes all its seats.
pub(crate) fn try_starting(context: &MatchContext, bot: &Bot) -> Result<Option<FailedStart>> {
    match readiness(context, std::slice::from_ref(bot))?.pop() {
        Some(Readiness::Refuses(reason) | Readiness::OneSided(reason, _)) => {
            let reason = format!("it refuses the game: {reason}");
            Ok(Some(FailedStart { why: reason.into(), is_timeout: false }))
        }
        Some(Readiness::Fails) => start_again(context, bot),
        _ => Ok(None),
    }
}

fn start_again(context: &MatchContext, bot: &Bot) -> Result<Option<FailedStart>> {
    let apart = OwnProcesses::new(context, [bot.clone()].into(), Reuse::Nobody);
    let (mut rng, mut failure) = (Rng::new(1), None::<(Seat, Fault)>);
    for seat in bot.seats(context.game.info()).cycle().take(2) {
        match apart.sit(Seating { bot: 0, seat, seed: rng.seed() }, rng.seed()) {
            Ok(_) => return Ok(None),
            Err(stop) => failure = Some((seat, stop.into_fault()?)),
        }
    }
    let Some((seat, fault)) = failure else { return Ok(None) };
    let output = apart.take_conduct().swap_remove(seat.index()).output;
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
        is_timeout: fault.kind == FaultKind::Timeout,
    }))
}
