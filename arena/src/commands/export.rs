//! `arena export`

use std::io::{self, BufWriter, Write};
use std::num::NonZero;
use std::path::PathBuf;

use arena_engine::{
    DecisionWatcher, Engine, Error, GameChoice, Rerun, Result, Selection, Studied,
    position_of_label,
};
use arena_games::{Journal, JournalEvent};
use arena_results::render::{count, spreadsheet_text};
use arena_results::{MatchId, Store, Summary};
use clap::{Args, ValueEnum, ValueHint};

use super::decision_line::{DecisionLine, Seated};
use super::show;
use crate::{args, output};

/// Print every decision of a stored league, or its hands of poker
#[derive(Debug, Args)]
#[command(after_help = "\
Examples:
  arena export contest.db > decisions.jsonl
  arena export contest.db --bot tft --format csv
  arena export contest.db --match 1.2
  arena export poker.db --format phh > hands.phhs")]
pub(crate) struct ExportArgs {
    /// A league database [default: the newest in leagues/]
    #[arg(value_hint = ValueHint::FilePath)]
    file: Option<PathBuf>,

    /// Only this bot's decisions, or the hands of its matches (repeatable)
    #[arg(long = "bot", value_name = "BOT")]
    bots: Vec<String>,

    /// Only this match, as CYCLE.NUMBER (repeatable)
    #[arg(long = "match", value_name = "MATCH")]
    matches: Vec<MatchId>,

    /// Only the recorded matches, so that no bot is run [default: the bots play the others again]
    #[arg(long)]
    recorded: bool,

    /// Confine the game and the bots only as the league did [default: confine all]
    #[arg(long)]
    no_sandbox: bool,

    /// How to print them
    #[arg(long, ignore_case = true, value_enum, default_value_t = Layout::Jsonl)]
    format: Layout,

    /// Matches played again at once [default: the cores]
    #[arg(long, short, value_name = "N", value_parser = args::jobs())]
    jobs: Option<NonZero<u16>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
enum Layout {
    #[value(alias = "json")]
    Jsonl,
    Csv,
    #[value(alias = "phhs")]
    Phh,
}

pub(crate) fn run(engine: &Engine, args: &ExportArgs) -> Result<()> {
    let store = show::open(&args.file.clone().map_or_else(show::newest, Ok)?)?;
    let (league, roster) = (store.settings()?, store.roster()?);
    let labels = Vec::from_iter(roster.iter().map(|(_, bot, _)| &bot.label));
    let id = |typed: &String| {
        Ok(roster[position_of_label(typed, &labels).map_err(|why| why.at("--bot"))?].0)
    };
    let selection = Selection {
        matches: args.matches.clone(),
        bots: args.bots.iter().map(id).collect::<Result<_>>()?,
        runs_no_bot: args.recorded,
        ..Selection::default()
    };
    if args.format == Layout::Phh
        && GameChoice::stored(&league)?.build(2)?.record_format().is_none()
    {
        return Err(Error::input(format!(
            "{} has no hand histories; use jsonl or csv",
            league.game
        )));
    }
    let (mut out, mut parts) = (BufWriter::with_capacity(1 << 16, io::stdout()), 0);
    let mut table = csv::Writer::from_writer(io::stdout());
    let mut write_row = |cells: &[String]| {
        table.write_record(cells).map_err(|error| match error.into_kind() {
            csv::ErrorKind::Io(error) => error,
            other => io::Error::other(format!("{other:?}")),
        })
    };
    if args.format == Layout::Csv {
        write_row(&DecisionLine::COLUMNS.map(String::from)).map_err(output::unwritten)?;
    }
    let left_out = Rerun::new(engine, &store, args.jobs)?.waiving_sandbox(args.no_sandbox).each(
        &selection,
        |studied| match args.format {
            Layout::Phh => write_hands(studied, &mut parts, &mut out),
            Layout::Csv => {
                each_line(studied, &selection, |line| write_row(&line.cells(spreadsheet_text)))
            }
            Layout::Jsonl => each_line(studied, &selection, |line| {
                serde_json::to_writer(&mut out, &line)?;
                writeln!(out)
            }),
        },
    )?;
    out.flush().and_then(|()| table.flush()).map_err(output::unwritten)?;
    if args.matches.is_empty() { tell_gaps(&store, left_out, args.recorded) } else { Ok(()) }
}

/// Says what the league has, or is to have, beyond what was printed.
fn tell_gaps(store: &Store, left_out: u64, is_asked: bool) -> Result<()> {
    if left_out > 0 {
        let (matches, why) = match is_asked {
            true => (["match", "matches"], "without --recorded, the bots play those again"),
            false => (
                ["forfeited match", "forfeited matches"],
                "playing those again might not repeat the fault",
            ),
        };
        let matches = count(left_out, matches[0], matches[1]);
        output::warn(format_args!("left out {matches} with no record; {why}"));
    }
    let Summary { shard, complete, stored, scheduled, .. } = Summary::read_standings(store, None)?;
    if let Some(shard) = shard {
        output::warn(format_args!("this is shard {shard} alone"));
    }
    if !complete {
        output::warn(format_args!(
            "the league is unfinished, with {stored} of {scheduled} matches"
        ));
    }
    Ok(())
}

fn each_line(
    studied: Studied<'_>,
    selection: &Selection,
    mut write: impl FnMut(DecisionLine<'_>) -> io::Result<()>,
) -> Result<()> {
    let (played, labels, id) = (studied.played, studied.labels, studied.played.id.to_string());
    let is_wanted =
        |seat: usize| selection.bots.is_empty() || selection.bots.contains(&played.seats[seat].bot);
    let mut watcher = DecisionWatcher::new(studied.game, is_wanted, |decision| {
        let (own, bot) = (&played.seats[decision.seat.index()], &labels[decision.seat.index()]);
        let line = DecisionLine::new(
            Some(&id),
            Seated { bot, outcome: own.payoff, place: own.place },
            &decision,
        );
        Ok(write(line).map_err(output::unwritten)?)
    });
    studied.play(&mut Journal::without_text(&mut watcher))
}

/// Hands are numbered on through all the matches.
fn write_hands(studied: Studied<'_>, parts: &mut u64, out: &mut impl Write) -> Result<()> {
    let (game, labels, id) = (studied.game, studied.labels, studied.played.id.to_string());
    let mut listen = |event: JournalEvent| {
        let JournalEvent::Record(part) = event else { return Ok(()) };
        *parts += 1;
        Ok(writeln!(out, "{}", game.record_among_others(&part, *parts, &id))
            .map_err(output::unwritten)?)
    };
    studied.play(&mut Journal::new(labels, &mut listen))
}
