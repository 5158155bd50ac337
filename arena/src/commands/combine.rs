//! `arena combine`

use std::path::PathBuf;

use arena_engine::{Error, Result};
use arena_results::render::{self, count};
use arena_results::{Combined, Summary};
use arena_scoring::PlacePoints;
use clap::{Args, ValueHint};

use super::show;
use crate::args::{FormatArgs, number, one_of};
use crate::output;

/// Make one ranking from several leagues, of any games
#[derive(Debug, Args)]
#[command(after_help = "\
Examples:
  arena combine autumn.db winter.db
  arena combine season.db final.db --weights 2,1 --format csv")]
pub(crate) struct CombineArgs {
    /// The leagues; a bot is known in each by its label
    #[arg(value_name = "FILE", required = true, value_hint = ValueHint::FilePath)]
    files: Vec<PathBuf>,

    /// What each league's points are multiplied by, in order [default: 1 each]
    #[arg(long, value_name = "LIST", value_delimiter = ',', value_parser = number(0.0))]
    weights: Vec<f64>,

    /// What a place is worth: Dr. Neau's points, or the share of the others beaten
    #[arg(long, ignore_case = true, default_value = "neau")]
    #[arg(value_parser = one_of(&PlacePoints::ALL, PlacePoints::name))]
    score: PlacePoints,

    #[command(flatten)]
    output: FormatArgs,
}

pub(crate) fn run(args: &CombineArgs) -> Result<()> {
    if !args.weights.is_empty() && args.weights.len() != args.files.len() {
        let weights = count(args.weights.len() as u64, "weight", "weights");
        let files = count(args.files.len() as u64, "file", "files");
        return Err(Error::input(format!(
            "--weights has {weights} for {files}; give one for each"
        )));
    }
    let mut leagues = Vec::new();
    for (index, path) in args.files.iter().enumerate() {
        let summary = Summary::read_standings(&show::open(path)?, None)?;
        if let Some(shard) = summary.shard {
            let reason = format!("this is shard {shard}; join the shards with `arena merge` first");
            return Err(Error::Input(reason).at(path.display()));
        }
        let weight = args.weights.get(index).copied().unwrap_or(1.0);
        leagues.push((path.display().to_string(), weight, summary));
    }
    let combined = Combined::of(&leagues, args.score);
    output::print(&render::combined(&combined, args.output.format()))?;
    for league in &combined.leagues {
        if !league.complete {
            output::warn(format_args!("{} is unfinished, so its places may change", league.name));
        } else if !league.is_comparable {
            output::warn(format_args!("not all the scores in {} can be compared", league.name));
        }
    }
    Ok(())
}
