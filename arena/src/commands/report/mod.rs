//! `arena report`

mod evolution;
mod film;
mod playback;
mod rerun;

use std::path::PathBuf;

use arena_engine::{BotFile, Error, GameChoice, Result, files};
use arena_results::Store;
use arena_results::render::printable;
use arena_results::report::{Extras, LeagueReport, require_replaceable};
use arena_scoring::Score;
use clap::{Args, ValueHint};

use super::show;
use crate::args::one_of;
use crate::{interrupt, output};

/// Write a league or an evolution as one HTML page
#[derive(Debug, Args)]
#[command(after_help = "\
Examples:
  arena report
  arena report contest.db --title 'Winter Cup' --out site/index.html
  arena report duellist.toml")]
pub(crate) struct ReportArgs {
    /// A league database, or a file from `evolve` [default: the newest in leagues/]
    #[arg(value_hint = ValueHint::FilePath)]
    file: Option<PathBuf>,

    /// The page; it replaces only an earlier report [default: FILE, ending in .html]
    #[arg(long, short, value_name = "PAGE", value_hint = ValueHint::FilePath)]
    out: Option<PathBuf>,

    /// The page's heading [default: the game]
    #[arg(long, value_name = "TEXT")]
    title: Option<String>,

    /// What to rank a league by [default: its own score]
    #[arg(long, ignore_case = true, value_parser = one_of(&Score::ALL, Score::name))]
    score: Option<Score>,

    /// Print a league's seed, from which every deal follows [default: unless it is sandboxed]
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true)]
    #[arg(default_missing_value = "true", hide_possible_values = true, ignore_case = true)]
    show_seed: Option<bool>,
}

pub(crate) fn run(args: &ReportArgs) -> Result<()> {
    let file = args.file.clone().map_or_else(show::newest, Ok)?;
    file.metadata().map_err(|why| Error::input(why).at(file.display()))?;
    let out = args.out.clone().unwrap_or_else(|| file.with_extension("html"));
    require_replaceable(&out).map_err(|why| Error::input(why).at(out.display()))?;
    let title = args.title.as_deref().filter(|title| !title.trim().is_empty()).map(printable);
    let page = match (BotFile::is_one(&file), args.score) {
        (true, Some(_)) => return Err(Error::input("--score is for leagues, not evolutions")),
        (true, None) if args.show_seed.is_some() => {
            return Err(Error::input("--show-seed is for leagues, not evolutions"));
        }
        (true, None) => evolution::read(&file, title)?.page(),
        (false, _) => league_page(&show::open(&file)?, args, title)?,
    };
    files::make_room(&out)?;
    interrupt::deferred(|| files::replace(&out, &page))?;
    output::note(format_args!("Wrote {}", output::quoted(&out)));
    Ok(())
}

fn league_page(store: &Store, args: &ReportArgs, title: Option<String>) -> Result<String> {
    let report = LeagueReport::read(store, args.score)?;
    let shows_seed = args.show_seed.unwrap_or(!report.league.sandbox);
    let game = GameChoice::described(&report.league);
    let mut extras = Extras {
        title,
        about: game.about(),
        command: rerun::command(&report, &game, shows_seed),
        settings: rerun::settings(&report, &game, shows_seed),
        hides_seed: !shows_seed,
        ..Extras::default()
    };
    let playable = GameChoice::stored(&report.league);
    if let Err(error) =
        playable.and_then(|game| playback::add_matches(store, &report, &game, &mut extras))
    {
        output::warn(format_args!("leaving out recorded matches: {error}"));
    }
    if let Some(lack) = report.lack() {
        output::note(format_args!("note: the section on population dynamics {lack}"));
    }
    Ok(report.page(&extras))
}
