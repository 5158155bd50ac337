//! `arena faults`

use std::path::PathBuf;

use arena_engine::{Result, position_of_label};
use arena_results::FaultEntry;
use arena_results::render::{self, Column, Format, Grid};
use clap::Args;
use serde_json::json;

use super::{epilogue, show};
use crate::args::FormatArgs;
use crate::output;

/// List a league's faults, each with the command that replays it
#[derive(Debug, Args)]
#[command(after_help = "\
Examples:
  arena faults
  arena faults contest.db --bot mine --format json")]
pub(crate) struct FaultsArgs {
    /// A league database [default: the newest in leagues/]
    file: Option<PathBuf>,

    /// Only those of the bot with this label
    #[arg(long, value_name = "BOT")]
    bot: Option<String>,

    /// The most to list
    #[arg(long, value_name = "N", default_value_t = 1000)]
    limit: u32,

    #[command(flatten)]
    output: FormatArgs,
}

pub(crate) fn run(args: &FaultsArgs) -> Result<()> {
    let path = args.file.clone().map_or_else(show::newest, Ok)?;
    let store = show::open(&path)?;
    let labels: Vec<_> = store.roster()?.into_iter().map(|(_, bot, _)| bot.label).collect();
    let bot =
        args.bot.as_deref().map(|typed| position_of_label(typed, &labels).map(|it| &*labels[it]));
    let mut faults = store.faults(bot.transpose()?, u64::from(args.limit) + 1)?;
    let has_more = faults.len() > args.limit as usize;
    faults.truncate(args.limit as usize);

    let replay = |entry: &FaultEntry| epilogue::replay_command(&path, entry.id);
    match args.output.format() {
        Format::Table if faults.is_empty() && !has_more => output::print("No faults.\n"),
        Format::Table => faults.iter().try_for_each(|entry| {
            let FaultEntry { bot, fault, .. } = entry;
            let line = format!("{bot}: {}", fault.to_string().replace('\n', " "));
            output::print_lines(&format!(
                "{}\n  {}",
                output::wrap(&render::printable(&line)),
                replay(entry)
            ))
        }),
        Format::Json => {
            let faults = faults.iter().map(|entry| {
                let FaultEntry { id, seat, bot, fault, output } = entry;
                json!({
                    "match": id, "seat": seat, "bot": bot, "kind": fault.kind,
                    "detail": fault.detail, "output": output, "replay": replay(entry),
                })
            });
            output::print(&render::json(&json!({ "faults": Vec::from_iter(faults) })))
        }
        format => {
            let columns = ["match", "bot", "kind", "detail", "replay"].map(Column::text).into();
            let rows = faults.iter().map(|entry| {
                let FaultEntry { id, bot, fault, .. } = entry.clone();
                vec![id.to_string(), bot, fault.kind, fault.detail, replay(entry)]
            });
            output::print(&Grid { columns, rows: rows.collect() }.render(format))
        }
    }?;
    if has_more {
        output::note("There are more; raise --limit.");
    }
    Ok(())
}
