//! `arena replay`

mod hands;

use std::path::PathBuf;

use arena_results::render::Format;
use arena_results::{MatchId, MatchRecord, Store};
use clap::Args;

use super::table::{Occasion, Table};
use crate::cli::FormatArgs;
use crate::error::{Error, Result};
use crate::game::GameChoice;
use crate::league::terms;
use crate::roster::{Entrant, Known};
use crate::{input, output};

/// Show a stored match move by move, or check poker hand histories
#[derive(Debug, Args)]
#[command(after_help = "\
Examples:
  arena replay contest.db 3.12
  arena replay poker.db 1.1 --history hands.phhs
  arena replay hands.phhs --format json")]
pub(crate) struct ReplayArgs {
    /// A league database, or hand histories (.phh or .phhs)
    pub(crate) file: PathBuf,

    /// A match as CYCLE.NUMBER [default: the first], or a hand [default: all]
    #[arg(value_name = "MATCH")]
    pub(crate) which: Option<String>,

    /// Write the match to a new file, as PHH (.phhs) for holdem
    #[arg(long, value_name = "FILE")]
    pub(crate) history: Option<PathBuf>,

    #[command(flatten)]
    pub(crate) output: FormatArgs,
}

pub(super) fn run(args: &ReplayArgs) -> Result<()> {
    if ["phh", "phhs"].iter().any(|extension| input::has_extension(&args.file, extension)) {
        return hands::run(args);
    }
    let store = Store::open(&args.file)?;
    if args.output.format != Format::Table {
        return Err(Error::input(
            "a stored match is shown as text; --format is for hand histories",
        ));
    }
    let in_file = |error: Error| error.at(args.file.display());
    let stored = find(&store, args.which.as_deref()).map_err(in_file)?;
    play_again(&store, &stored, args)
}

/// The counted match with the id `which`, or else the first.
fn find(store: &Store, which: Option<&str>) -> Result<MatchRecord> {
    let wanted = which.map(str::parse::<MatchId>).transpose().map_err(Error::Input)?;
    let cycle = wanted.map_or(1, |id| id.cycle);
    let mut found = None;
    store.each_match(cycle..=cycle, |played| {
        if found.is_none() && wanted.map_or(played.counted, |id| id == played.id) {
            found = Some(played.clone());
        }
    })?;
    found.ok_or_else(|| Error::input(format!("there is no match {}", which.unwrap_or("yet"))))
}

/// Only a digest of a match's actions is stored, so its bots are asked again.
fn play_again(store: &Store, stored: &MatchRecord, args: &ReplayArgs) -> Result<()> {
    let league = store.league()?.ok_or_else(|| Error::input("it is empty"))?;
    let (roster, mut known) =
        (store.roster()?, Known::load(&Default::default(), terms::limits(&league))?);
    let mut table = Table::default();
    for seat in &stored.seats {
        let Some((_, record, _)) = roster.iter().find(|(id, ..)| *id == seat.bot) else {
            return Err(Error::input(format!("a bot of match {} has left the league", stored.id)));
        };
        let entrant = Entrant::stored(record, &mut known)?;
        if entrant.record.identity != record.identity {
            output::warn(format_args!("{} has changed since this match", record.label));
        }
        table.seat_bot(entrant);
    }
    let verdict = table.play(&Occasion {
        game: &GameChoice::stored(&league)?,
        limits: terms::limits(&league),
        seed: league.seed,
        cycle: stored.id.cycle,
        history: args.history.as_deref(),
        decisions: None,
    })?;
    if (verdict.digest, verdict.decisions) != (stored.digest, stored.decisions) {
        return Err(Error::Failure(format!(
            "match {} went differently this time: a bot has changed, or is not deterministic",
            stored.id
        )));
    }
    Ok(())
}
