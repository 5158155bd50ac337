//! Checks the word of `--trust`, by playing a sample of its matches again from a clean start.

use std::collections::HashMap;
use std::sync::Arc;

use arena_core::Seat;
use arena_core::referee::Verdict;

use super::runtimes::Runtimes;
use crate::bots::{Bot, BotCode};
use crate::error::{Error, Result};
use crate::job::Job;

/// Picks the first few of a series, and then fewer and fewer.
#[derive(Default)]
pub(super) struct Thinning {
    seen: u64,
    due: u64,
}

impl Thinning {
    pub(super) fn picks_next(&mut self) -> bool {
        self.seen += 1;
        let is_due = self.seen >= self.due;
        if is_due {
            self.due = self.seen + 1 + self.seen.saturating_sub(4) / 2;
        }
        is_due
    }
}

/// By the address of a bot's code and its name, so that an evolution's individuals count as one bot.
#[derive(Default)]
pub(super) struct TrustSample(HashMap<usize, HashMap<String, Thinning>>);

impl TrustSample {
    /// Fails if a bot of a trusted match is due, and does otherwise when it starts clean.
    pub(super) fn check(
        &mut self,
        runtimes: &Runtimes,
        bots: &[Bot],
        job: &Job,
        (verdict, unrepeatable): (&Verdict, &[usize]),
    ) -> Result<()> {
        for seat in Seat::all(job.seats.len()).filter(|_| !verdict.has_fault()) {
            let (position, bot) = (job.bot_in(seat), &bots[job.bot_in(seat)]);
            if !bot.is_trusted(runtimes.context.limits()) || unrepeatable.contains(&position) {
                continue;
            }
            let of_code = self.0.entry(Arc::<BotCode>::as_ptr(&bot.code).addr()).or_default();
            if of_code.entry(bot.settings.name.clone()).or_default().picks_next() {
                let tracks = Vec::from_iter(verdict.seats.iter().filter_map(|it| it.track.clone()));
                if runtimes
                    .play_alone(bot, job, seat, &tracks)?
                    .is_some_and(|(track, _)| track != tracks[seat.index()])
                {
                    return Err(Error::BrokenTrust(format!("`{}`", bot.label)));
                }
            }
        }
        Ok(())
    }
}
