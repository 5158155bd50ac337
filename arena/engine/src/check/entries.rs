//! Checks each of a contest's entries on its own, for feedback to its author.

use std::path::PathBuf;

use rayon::prelude::*;

use super::cases::CheckSpec;
use super::finding::{CheckResult, Finding};
use super::trial::Trial;
use crate::bots::Provided;
use crate::context::MatchContext;
use crate::engine::Engine;
use crate::error::{Error, Result};
use crate::event::Task;
use crate::games::GameFinder;
use crate::play::Pool;
use crate::roster::{self, Entrant, Entry, KnownBots, RosterBuilder};

/// All that was found of one entry. It says nothing of the others, and names no place on this machine.
#[derive(Debug)]
pub struct EntryCheck {
    /// Its label.
    pub bot: String,
    /// Unless it is rejected, the file that ran, and whether that is an untouched starter.
    pub main_file: Option<(String, bool)>,
    /// Why a league would reject it, and the end of what its build or the bot printed.
    pub rejection: Option<(String, String)>,
    /// For each game, unless it is rejected.
    pub findings: Vec<Finding>,
}

/// Takes in `folders` as a league of the first game of `spec` would, and checks each entry in every game.
/// Each is given the `provided` files.
pub fn check_entries(
    engine: &Engine,
    folders: &[PathBuf],
    provided: &[PathBuf],
    spec: &CheckSpec,
) -> Result<Vec<EntryCheck>> {
    let finder = GameFinder::new(engine, &spec.sources.plugins, spec.limits);
    let find = |text: &String| {
        MatchContext::new(engine, &finder.find(&text.as_str().into())?, 2, spec.limits)
    };
    let contexts = spec.games.iter().map(find).collect::<Result<Vec<_>>>()?;
    let first =
        contexts.first().ok_or_else(|| Error::input("--entries needs the contest's --game"))?;
    let (mut known, pool) =
        (KnownBots::load(engine, &spec.sources, spec.limits)?, Pool::new(first, None)?);
    known.provided = Provided::read(provided)?;
    let opponent = &Entrant::random(&known)?;
    let entries = roster::take_in(
        &mut RosterBuilder::new(&mut known, &first.config.game)?,
        &pool,
        roster::list_entries(engine, folders)?,
        &[],
    )?;

    let task = engine.start_task(Task::Checks, 0, entries.len() as u64);
    let check = |Entry { hand_in, entrant, rejection, copy, .. }: Entry| {
        let mut findings = Vec::new();
        for (context, (candidate, copy)) in
            contexts.iter().flat_map(|it| Some((it, entrant.as_ref().zip(copy.as_ref())?)))
        {
            let trial =
                Trial { context, candidate, opponent, seed: spec.seed, cycles: spec.cycles };
            let mut finding = trial.run(context.config.game.title.clone())?;
            finding.printed = copy.hide_place(&finding.printed);
            if let CheckResult::Fault { fault, output, .. } = &mut finding.result {
                (fault.detail, *output) = (copy.hide_place(&fault.detail), copy.hide_place(output));
            }
            findings.push(finding);
        }
        task.advance(1);
        Ok(EntryCheck {
            bot: hand_in.label,
            main_file: copy.as_ref().map(|it| it.main_file()),
            rejection: rejection.map(|it| (it.reason, it.output)),
            findings,
        })
    };
    pool.install(|| entries.into_par_iter().with_max_len(1).map(check).collect())
}
