//! Decides when a match is played again. A fault counts the first time, unless its cause is not the bot.

use std::time::Duration;

use arena_core::Seat;
use arena_core::referee::FaultKind;

use super::runtimes::{Attempt, Runtimes, depends_on_load};
use crate::bots::{Bot, Cause};
use crate::error::{Error, Result};
use crate::job::Job;
use crate::remote::PaidMatch;

/// How long a signal that was sent to every process of a job may take to reach ours.
const SIGNAL_DELAY: Duration = Duration::from_millis(50);

/// The waits before each further try of a match that seems to have been ended from outside. If the
/// last try too ends at the very same point, the bot does it itself.
const WAITS: [Duration; 3] = [SIGNAL_DELAY, Duration::from_millis(150), Duration::from_millis(450)];

/// After so many tries that end at different points, nothing can be played on this machine.
const MOST_TRIES: usize = 12;

/// Plays the recorded `job` until it has only faults that count. Also returns whether `--trust` held in it.
pub(crate) fn play_until_it_counts(
    runtimes: &Runtimes,
    bots: &[Bot],
    job: &Job,
    mut is_trusting: bool,
    paid: Option<&PaidMatch<'_>>,
) -> Result<(Attempt, bool)> {
    let (engine, bot_in) = (runtimes.context.engine(), |seat| &bots[job.bot_in(seat)]);
    let mut doubted = Vec::<(Attempt, Seat)>::new();
    loop {
        let attempt = runtimes.play(bots, job, is_trusting, paid)?;
        // A confined bot must gain nothing by ending itself when it is behind.
        let is_cheat = |(earlier, seat): &(Attempt, Seat)| {
            let [then, now] =
                [earlier, &attempt].map(|it| it.0.verdict.seats[seat.index()].track.as_ref());
            let has_strayed = then.zip(now).is_some_and(|(then, now)| !then.agrees_with(now));
            has_strayed
                && bot_in(*seat).code.is_confined()
                && earlier.1[seat.index()].cause == Cause::Outside
        };
        if let Some(index) = doubted.iter().position(is_cheat) {
            return Ok((doubted.swap_remove(index).0, is_trusting));
        }
        let doubt = attempt.0.verdict.faults().find_map(|(seat, _)| {
            let is_alike = |(earlier, _): &&(Attempt, Seat)| {
                last_step(earlier, seat) == last_step(&attempt, seat)
            };
            let report = &attempt.1[seat.index()];
            let wait = match report.cause {
                Cause::Outside => *WAITS.get(doubted.iter().rev().take_while(is_alike).count())?,
                Cause::Reuse if !report.is_unrepeatable => Duration::ZERO,
                Cause::Runtime => Duration::ZERO,
                Cause::Bot | Cause::Reuse => return None,
            };
            Some((seat, wait))
        });
        match doubt {
            Some((seat, wait)) if doubted.len() < MOST_TRIES => {
                engine.pause(wait)?;
                is_trusting &= attempt.1[seat.index()].cause != Cause::Reuse;
                doubted.push((attempt, seat));
                continue;
            }
            // A confined bot must have no way to stop the league.
            Some((seat, _)) if !bot_in(seat).code.is_confined() => {
                let reason =
                    "a signal keeps ending the bot, sent from outside or by the bot itself";
                return Err(Error::failure(
                    &format!("finish a match of `{}`", bot_in(seat).label),
                    reason,
                ));
            }
            // A program that catches an interrupt exits as if by itself.
            _ if attempt.0.verdict.faults().any(|(_, fault)| fault.kind == FaultKind::Crash) => {
                engine.pause(SIGNAL_DELAY)?;
            }
            _ => {}
        }
        for (earlier, seat) in doubted.iter().filter(|_| !attempt.0.verdict.has_fault()) {
            let is_by_state = earlier.1[seat.index()].cause == Cause::Reuse
                && last_step(earlier, *seat).0.is_some_and(|(kind, _)| !depends_on_load(kind));
            if is_by_state && bot_in(*seat).is_trusted(runtimes.context.limits()) {
                return Err(Error::BrokenTrust(format!("`{}`", bot_in(*seat).label)));
            }
        }
        return Ok((attempt, is_trusting));
    }
}

/// The seat's fault, and how many of its moves came before it. A time-out's detail is left out,
/// since the time used differs from one try to the next.
fn last_step((outcome, reports): &Attempt, seat: Seat) -> (Option<(FaultKind, &str)>, u64) {
    let fault = outcome.verdict.seats[seat.index()].fault.as_ref();
    let fault =
        fault.map(|it| (it.kind, if it.kind == FaultKind::Timeout { "" } else { &*it.detail }));
    (fault, reports[seat.index()].thinking.moves)
}
