//! Measures how exploitable each bot is, in games that can tell.

use std::sync::{Mutex, PoisonError};

use arena_results::Store;

use super::pass::Pass;
use crate::error::Result;

use crate::{output, seeds, worker};

/// Probes those of `bots` that have no stored figure. A bot that fails under the probe gets none;
/// only its matches can give it faults.
pub(super) fn probe_missing(
    pass: &Pass<'_>,
    bots: &[usize],
    store: &mut Store,
    pool: &rayon::ThreadPool,
) -> Result<()> {
    let known = store.exploitabilities()?;
    let waiting = bots.iter().copied().filter(|&bot| !known.contains_key(&pass.ids[bot]));
    let bar = output::progress_bar(0, waiting.clone().count() as u64, "bots probed");
    let shared = Mutex::new((waiting, store));
    let lock = || shared.lock().unwrap_or_else(PoisonError::into_inner);
    let next = || lock().0.next();
    let work = |_: rayon::BroadcastContext<'_>| {
        while let Some(bot) = next() {
            let label = pass.labels[bot];
            let seed = seeds::for_purpose(pass.seed, "probe", label);
            match worker::probe(&pass.venue, pass.game, pass.limits, bot, seed)? {
                Ok(Some(figure)) => lock().1.set_exploitability(pass.ids[bot], figure)?,
                // Programs are asked less, so what is too large for them may not be for the next bot.
                Ok(None) if pass.venue.bots[bot].is_program() => {}
                Ok(None) => break,
                Err(fault) => {
                    bar.suspend(|| output::warn(format_args!("{label} cannot be probed: {fault}")))
                }
            }
            bar.inc(1);
        }
        Ok(())
    };
    pool.broadcast(work).into_iter().collect()
}
