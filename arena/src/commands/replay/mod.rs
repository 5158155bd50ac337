//! `arena replay`

mod hands;

use std::path::PathBuf;

use arena_games::Seat;
use arena_games::referee::{Fault, Verdict};
use arena_games::tape::Playback;
use arena_results::render::Format;
use arena_results::{BotRecord, League, MatchId, MatchRecord, Store};
use clap::Args;

use super::table::{self, Occasion, Table, WatchArgs};
use crate::cli::FormatArgs;
use crate::error::{Error, Result};
use crate::game::GameChoice;
use crate::league::terms;
use crate::roster::{Entrant, Known};
use crate::worker::Limits;
use crate::{input, output, recording};

/// Show a stored match move by move, or check poker hand histories
#[derive(Debug, Args)]
#[command(after_help = "\
Examples:
  arena replay contest.db 3.12
  gdb --args arena replay contest.db 3.12 --debug
  arena replay poker.db 1.1 --history hands.phhs
  arena replay hands.phhs --format json")]
pub(crate) struct ReplayArgs {
    /// A league database, or hand histories (.phh or .phhs)
    pub(crate) file: PathBuf,

    /// A match as CYCLE.NUMBER [default: the first], or a hand [default: all]
    #[arg(value_name = "MATCH")]
    pub(crate) which: Option<String>,

    /// Have the bots play it again, although its actions are stored
    #[arg(long)]
    again: bool,

    #[command(flatten)]
    watch: WatchArgs,

    #[command(flatten)]
    pub(crate) output: FormatArgs,
}

pub(super) fn run(args: &ReplayArgs) -> Result<()> {
    if ["phh", "phhs"].iter().any(|extension| input::has_extension(&args.file, extension)) {
        return hands::run(args);
    }
    let store = super::show::open(&args.file)?;
    if args.output.format != Format::Table {
        return Err(Error::input(
            "a stored match is shown as text; --format is for hand histories",
        ));
    }
    let in_file = |error: Error| error.at(args.file.display());
    let stored = find(&store, args.which.as_deref()).map_err(in_file)?;
    show(&store, &stored, args)
}

/// The counted match with the id `which`, or else the first.
fn find(store: &Store, which: Option<&str>) -> Result<MatchRecord> {
    let wanted = which.map(str::parse::<MatchId>).transpose().map_err(Error::Input)?;
    let mut cycles = wanted.map_or(1..=store.last_cycle()?, |id| id.cycle..=id.cycle);
    let mut found = None;
    while let Some(cycle) = cycles.next().filter(|_| found.is_none()) {
        store.each_match(cycle..=cycle, |played| {
            if found.is_none() && wanted.map_or(played.counted, |id| id == played.id) {
                found = Some(played.clone());
            }
        })?;
    }
    found.ok_or_else(|| Error::input(format!("there is no match {}", which.unwrap_or("yet"))))
}

fn show(store: &Store, stored: &MatchRecord, args: &ReplayArgs) -> Result<()> {
    let league = store.settings()?;
    let bots: Vec<_> =
        stored.seats.iter().map(|seat| store.bot(seat.bot)).collect::<Result<_, _>>()?;
    let needs_bots = args.again || args.watch.debug || args.watch.transcript.is_some();
    let stand_ins = recording::stand_ins(store, stored)?.filter(|_| !needs_bots);
    let with_bots = || seat_again(&bots, &league, args.watch.debug);
    let (mut table, changed) = match stand_ins {
        None => with_bots()?,
        Some(stand_ins) if league.record => (seat_stand_ins(&bots, stand_ins), Vec::new()),
        // Any league has the actions of its first few matches.
        Some(stand_ins) => with_bots().unwrap_or_else(|error| {
            output::warn(format_args!("{error}; showing the stored actions"));
            (seat_stand_ins(&bots, stand_ins), Vec::new())
        }),
    };
    table.of_interest = stored.seats.iter().position(|seat| seat.fault.is_some()).map(Seat::new);
    let watched = table.play(&Occasion {
        game: &GameChoice::stored(&league)?,
        limits: terms::limits(&league),
        seed: league.seed,
        cycle: stored.id.cycle,
        watch: &args.watch,
        decisions: None,
    })?;
    for trace in store.traces(stored.id..=stored.id)?.iter().filter(|_| !args.watch.debug) {
        if let (Some(bot), Some(printed)) = (bots.get(usize::from(trace.seat)), &trace.output) {
            table::print_output(&bot.label, printed)?;
        }
    }
    if is_same(&watched.verdict, stored) {
        return Ok(());
    }
    let reason = match &changed[..] {
        [] if args.watch.debug => "no limit held, or a bot is not deterministic".to_owned(),
        [] => "a bot is not deterministic".to_owned(),
        changed => format!("{} has changed", changed.join(" and ")),
    };
    Err(Error::Failure(format!("match {} went differently this time: {reason}", stored.id)))
}

fn seat_stand_ins(bots: &[BotRecord], stand_ins: Vec<Result<Playback, Fault>>) -> Table {
    let mut table = Table::default();
    for (bot, stand_in) in bots.iter().zip(stand_ins) {
        table.seat_stand_in(bot.label.clone(), stand_in);
    }
    table
}

/// A table of the bots as they are now, and the labels of those that have changed.
fn seat_again(
    bots: &[BotRecord],
    league: &League,
    is_debugged: bool,
) -> Result<(Table, Vec<String>)> {
    if league.sandbox && is_debugged {
        output::warn("--debug runs these bots outside the league's sandbox");
    }
    let limits = if is_debugged { Limits::LIFTED } else { terms::limits(league) };
    let mut known = Known::load(&Default::default(), limits)?;
    let (mut table, mut changed) = (Table::default(), Vec::new());
    for record in bots {
        let entrant = Entrant::stored(record, &mut known)?;
        if !entrant.record.is_same_build(record) {
            output::warn(format_args!("{} has changed since this match", record.label));
            changed.push(record.label.clone());
        }
        table.seat_bot(entrant);
    }
    Ok((table, changed))
}

fn is_same(verdict: &Verdict, stored: &MatchRecord) -> bool {
    let mut seats = verdict.seats.iter().zip(&stored.seats);
    (verdict.digest, verdict.decisions) == (stored.digest, stored.decisions)
        && seats.all(|(now, then)| now.fault.is_some() == then.fault.is_some())
}
