//! `arena show`

use std::path::{Path, PathBuf};

use arena_games::Measure;
use arena_results::render::{self, Format};
use arena_results::{Store, Summary};
use arena_scoring::Score;
use clap::Args;

use super::epilogue;
use crate::cli::{FormatArgs, one_of};
use crate::error::{Error, Result};
use crate::{input, output};

/// Where leagues go unless `--out` is given.
pub(super) const FOLDER: &str = "leagues";

/// Print the standings of a stored league
#[derive(Debug, Args)]
#[command(after_help = "\
Examples:
  arena show
  arena show contest.db --score neau
  arena show contest.db --crosstable --format csv")]
pub(crate) struct ShowArgs {
    /// A league database [default: the newest in leagues/]
    pub(crate) file: Option<PathBuf>,

    #[command(flatten)]
    pub(crate) view: ViewArgs,
}

#[derive(Debug, Args)]
pub(crate) struct ViewArgs {
    /// What to rank by [default: by game]
    #[arg(long, ignore_case = true, value_parser = one_of(&Score::ALL, Score::name))]
    pub(crate) score: Option<Score>,

    /// Also print each bot's score against each other; as CSV, only that
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true)]
    #[arg(default_missing_value = "true", hide_possible_values = true, ignore_case = true)]
    pub(crate) crosstable: Option<bool>,

    #[command(flatten)]
    pub(crate) output: FormatArgs,
}

/// What ranks a game's bots unless the user says otherwise.
pub(crate) fn default_score(measure: Measure) -> Score {
    match measure {
        Measure::Payoff => Score::Payoff,
        Measure::Outcomes => Score::Elo,
        Measure::Places => Score::Neau,
    }
}

pub(super) fn run(args: &ShowArgs) -> Result<()> {
    let path = args.file.clone().map_or_else(newest, Ok)?;
    print(&Store::open(&path)?, &args.view)
}

pub(super) fn newest() -> Result<PathBuf> {
    let entries = Path::new(FOLDER).read_dir().into_iter().flatten().flatten();
    let leagues = entries.map(|entry| entry.path()).filter(|path| input::has_extension(path, "db"));
    let dated = leagues.filter_map(|path| Some((path.metadata().ok()?.modified().ok()?, path)));
    let missing = || Error::input(format!("there is no league in {FOLDER}/; name its file"));
    dated.max().map(|(_, path)| path).ok_or_else(missing)
}

/// Prints the standings, then on stderr the faults and how to finish an unfinished league.
pub(super) fn print(store: &Store, view: &ViewArgs) -> Result<()> {
    let summary = Summary::read(store, view.score)?;
    let format = view.output.format;
    let standings = || render::standings(&summary, format);
    output::print(&match (format, view.crosstable.unwrap_or(false)) {
        (Format::Json, _) | (_, false) => standings(),
        (Format::Csv, true) => render::crosstable(&summary, format),
        (_, true) => format!("{}\n{}", standings(), render::crosstable(&summary, format)),
    })?;
    epilogue::print(store, &summary)
}
