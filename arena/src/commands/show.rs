//! `arena show`

use std::path::{Path, PathBuf};

use arena_engine::flags::Switch;
use arena_engine::{
    Engine, Error, LeagueSpec, Rerun, Result, Selection, files, position_of_label, styles,
};
use arena_results::analysis::{SummaryOptions, Topic};
use arena_results::render::{self, Format};
use arena_results::{Store, Summary, WorstMatches};
use arena_scoring::{Mutation, Population, Score};
use clap::{Args, value_parser};

use super::epilogue;
use crate::args::{FormatArgs, number, one_of};
use crate::output;

/// Print the standings of a stored league
#[derive(Debug, Args)]
#[command(after_help = "\
Examples:
  arena show
  arena show contest.db --score neau
  arena show contest.db --crosstable --format csv
  arena show contest.db --analysis cycles,nash
  arena show contest.db --matches tft")]
pub(crate) struct ShowArgs {
    /// A league database [default: the newest in leagues/]
    pub(crate) file: Option<PathBuf>,

    /// List this bot's matches instead, worst first
    #[arg(long, value_name = "BOT", conflicts_with_all = ["crosstable", "times", "stats", "analysis", "population", "selection", "mutation", "generations"])]
    matches: Option<String>,

    /// The most matches to list [default: 20]
    #[arg(long, value_name = "N", requires = "matches", value_parser = value_parser!(u32).range(1..=100_000))]
    limit: Option<u32>,

    /// Confine the game and the bots only as the league did [default: confine all]
    #[arg(long, requires = "stats")]
    no_sandbox: bool,

    #[command(flatten)]
    pub(crate) view: ViewArgs,
}

#[derive(Clone, Debug, Default, Args)]
pub(crate) struct ViewArgs {
    /// What to rank by [default: by game]
    #[arg(long, ignore_case = true, value_parser = one_of(&Score::ALL, Score::name))]
    pub(crate) score: Option<Score>,

    /// Also print each bot's score against each other; as CSV, only that
    #[arg(long, switch())]
    pub(crate) crosstable: Option<bool>,

    /// Also print each bot's mean and longest time for a move, and a module's fuel
    #[arg(long, switch())]
    pub(super) times: Option<bool>,

    /// Also print how each bot plays, by the game's counters. The bots play unrecorded matches again for this
    #[arg(long, switch())]
    pub(super) stats: Option<bool>,

    /// Whether the league's code may run with the rights that it had there.
    #[arg(skip)]
    pub(super) is_own_league: bool,

    /// Also look beyond the mean, in any of these ways
    #[arg(long, value_name = "LIST", value_delimiter = ',', ignore_case = true)]
    #[arg(value_parser = one_of(&Topic::ALL, Topic::name))]
    pub(super) analysis: Vec<Topic>,

    /// The individuals in the Moran process; turns on --analysis moran [default: 100]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(2..=1_000_000))]
    pub(super) population: Option<u32>,

    /// The strength of selection in the Moran process; turns on --analysis moran [default: 0.1]
    #[arg(long, value_name = "X", value_parser = number(0.0))]
    pub(super) selection: Option<f64>,

    /// Simulate the moran analysis too, with this chance that a child mutates
    #[arg(long, value_name = "RATE", value_parser = share)]
    pub(super) mutation: Option<f64>,

    /// The generations to simulate with mutation, whose rate is then 0.01 unless you give one [default: 10000]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    pub(super) generations: Option<u32>,

    #[command(flatten)]
    pub(crate) output: FormatArgs,
}

fn share(typed: &str) -> Result<f64, String> {
    typed
        .parse()
        .ok()
        .filter(|it| (0.0..=1.0).contains(it))
        .ok_or_else(|| "expected a number from 0 to 1".to_owned())
}

impl ViewArgs {
    pub(super) fn has_more_than_standings(&self) -> bool {
        [self.crosstable, self.times, self.stats].contains(&Some(true))
            || !self.options().topics.is_empty()
    }

    pub(super) fn options(&self) -> SummaryOptions {
        let mut topics = self.analysis.clone();
        let mutation = (self.mutation.is_some() || self.generations.is_some()).then(|| Mutation {
            rate: self.mutation.unwrap_or(0.01),
            generations: self.generations.unwrap_or(10_000),
            seed: 0,
        });
        let is_implied =
            self.population.is_some() || self.selection.is_some() || mutation.is_some();
        topics.extend(is_implied.then_some(Topic::Moran));
        let usual = Population::default();
        let population = Population {
            size: self.population.unwrap_or(usual.size),
            selection: self.selection.unwrap_or(usual.selection),
        };
        let omits_pairs = self.output.format() != Format::Json && self.crosstable != Some(true);
        SummaryOptions {
            omits_pairs,
            times: self.times == Some(true),
            topics,
            population,
            mutation,
        }
    }
}

pub(crate) fn run(engine: &Engine, args: &ShowArgs) -> Result<()> {
    let path = args.file.clone().map_or_else(newest, Ok)?;
    let store = open(&path)?;
    match &args.matches {
        Some(label) => print_matches(&store, label, args),
        None => {
            print(engine, &store, &ViewArgs { is_own_league: args.no_sandbox, ..args.view.clone() })
        }
    }
}

/// Opens a league to read it.
pub(super) fn open(path: &Path) -> Result<Store> {
    warn_if_played_elsewhere(path);
    Ok(Store::open(path)?)
}

pub(super) fn warn_if_played_elsewhere(path: &Path) {
    if let Some(machine) = Store::other_machine(path) {
        output::warn(format_args!(
            "{} is running on {machine}, or was killed there.",
            path.display()
        ));
        output::note(
            "  Read a running league only on its own machine; from here its results may be wrong.",
        );
    }
}

fn print_matches(store: &Store, label: &str, args: &ShowArgs) -> Result<()> {
    const USUAL_LIMIT: u32 = 20;
    let bots = store.roster()?;
    let labels: Vec<_> = bots.iter().map(|(_, bot, _)| bot.label.as_str()).collect();
    let position =
        position_of_label(label, &labels).map_err(|error| error.at(store.path().display()))?;
    let limit = args.limit.unwrap_or(USUAL_LIMIT) as usize;
    let worst = WorstMatches::read(store, bots[position].0, args.view.score, limit)?;
    output::print(&render::worst_matches(&worst, args.view.output.format()))?;
    if let Some(first) = worst.matches.first() {
        let command = epilogue::replay_command(store.path(), first.id);
        output::note(format_args!("To see one: {command}"));
    }
    Ok(())
}

pub(super) fn newest() -> Result<PathBuf> {
    const FOLDER: &str = LeagueSpec::FOLDER;
    let entries = Path::new(FOLDER).read_dir().into_iter().flatten().flatten();
    let leagues = entries.map(|entry| entry.path()).filter(|path| files::has_extension(path, "db"));
    let dated = leagues.filter_map(|path| Some((path.metadata().ok()?.modified().ok()?, path)));
    let missing = || Error::input(format!("there is no league in {FOLDER}/; name its file"));
    dated.max().map(|(_, path)| path).ok_or_else(missing)
}

/// Prints the standings, then on stderr the faults and how to finish an unfinished league. An
/// analysis that the league cannot give is an error, after all else has been printed.
pub(super) fn print(engine: &Engine, store: &Store, view: &ViewArgs) -> Result<()> {
    print_summary(engine, store, Summary::read_with(store, view.score, &view.options())?, view)
}

/// The same, for a `summary` that was made with the options of `view`.
pub(super) fn print_summary(
    engine: &Engine,
    store: &Store,
    mut summary: Summary,
    view: &ViewArgs,
) -> Result<()> {
    let count = || {
        styles(
            &mut Rerun::new(engine, store, None)?.waiving_sandbox(view.is_own_league),
            &Selection::default(),
        )
    };
    let mut counted = (view.stats == Some(true)).then(count).transpose();
    summary.stats = counted.as_mut().ok().and_then(Option::take);
    summary
        .stats
        .iter_mut()
        .for_each(|stats| stats.sort(summary.standings.iter().map(|line| &line.bot)));
    let format = view.output.format();
    let standings = || render::standings(&summary, format);
    output::print(&match (format, view.crosstable.unwrap_or(false)) {
        (Format::Json, _) | (_, false) => standings(),
        (Format::Csv, true) => render::crosstable(&summary, format),
        (_, true) => format!("{}\n{}", standings(), render::crosstable(&summary, format)),
    })?;
    epilogue::print(store, &summary)?;
    counted.map_err(|error| error.at("--stats"))?;
    let missing = summary.analysis.missing.iter();
    let reasons: Vec<_> = missing
        .map(|missing| format!("--analysis {} {}", missing.topic.name(), missing.reason))
        .collect();
    if reasons.is_empty() { Ok(()) } else { Err(Error::input(reasons.join(". "))) }
}
