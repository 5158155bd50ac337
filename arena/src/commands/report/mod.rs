//! `arena report`

mod evolution;
mod rerun;

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use arena_engine::{BotFile, Engine, Error, GameChoice, Rematch, Result, files, position_of_label};
use arena_results::render::count;
use arena_results::report::{Extras, LeagueReader, LeagueReport, Purpose};
use arena_results::{BotRecord, MatchId, MatchRecord, Store};
use arena_web::Presentation;
use clap::{Args, ValueHint, value_parser};

use super::show;
use crate::args::PresentationArgs;
use crate::{interrupt, output, progress};

/// Of a bot that `--match` names.
const WORST_SHOWN: usize = 3;

/// Write a league or an evolution as one HTML page, or a league as a site
#[derive(Debug, Args)]
#[command(after_help = "\
Examples:
  arena report
  arena report contest.db --title 'Winter Cup' --out site/index.html
  arena report contest.db --match 1.2 --match tft
  arena report contest.db --site public
  arena report duellist.toml")]
pub(crate) struct ReportArgs {
    /// A league database, or a file from `evolve` [default: the newest in leagues/]
    #[arg(value_hint = ValueHint::FilePath)]
    file: Option<PathBuf>,

    /// The page; it replaces only an earlier report [default: FILE, ending in .html]
    #[arg(long, short, value_name = "PAGE", value_hint = ValueHint::FilePath)]
    out: Option<PathBuf>,

    /// Show this match, or this bot's 3 worst (repeatable) [default: 6 highlights]
    #[arg(long = "match", value_name = "MATCH|BOT")]
    matches: Vec<String>,

    /// Write a page for every bot and recorded match into this folder, for any web host
    #[arg(long, value_name = "FOLDER", value_hint = ValueHint::DirPath)]
    #[arg(conflicts_with_all = ["out", "matches"])]
    site: Option<PathBuf>,

    /// The most matches on a site; each bot's worst come first
    #[arg(long, value_name = "N", default_value_t = 2000, requires = "site")]
    #[arg(value_parser = value_parser!(u32).range(..=1_000_000))]
    max_matches: u32,

    #[command(flatten)]
    presentation: PresentationArgs,
}

pub(crate) fn run(engine: &Engine, args: &ReportArgs) -> Result<()> {
    let file = args.file.clone().map_or_else(show::newest, Ok)?;
    file.metadata().map_err(|why| Error::input(why).at(file.display()))?;
    let (how, is_evolution) = (args.presentation.chosen(), BotFile::is_one(&file));
    let for_leagues = [
        ("--score", how.score.is_some()),
        ("--show-seed", how.shows_seed.is_some()),
        ("--show-names", how.shows_names),
        ("--match", !args.matches.is_empty()),
        ("--site", args.site.is_some()),
    ];
    if let Some((flag, _)) = for_leagues.iter().find(|(_, is_given)| is_evolution && *is_given) {
        return Err(Error::input(format!("{flag} is for leagues, not evolutions")));
    }
    if let Some(folder) = &args.site {
        return site(&file, folder, &how, args.max_matches);
    }
    let out = args.out.clone().unwrap_or_else(|| file.with_extension("html"));
    let (folder, name) = files::OutputFolder::claim_file(&out)?;
    let page = match is_evolution {
        true => evolution::read(&file, how.title)?.page(),
        false if how.shows_names => league_page(engine, &show::open(&file)?, &how, &args.matches)?,
        false => league_page(engine, &show::open(&file)?.hiding_students()?, &how, &args.matches)?,
    };
    interrupt::deferred(|| folder.write(&name, &page))?;
    output::note(format_args!("Wrote {}", output::quoted(&out)));
    Ok(())
}

fn site(file: &Path, folder: &Path, how: &Presentation, most: u32) -> Result<()> {
    if folder.exists() && !folder.is_dir() {
        return Err(Error::input("this is not a folder").at(folder.display()));
    }
    show::warn_if_played_elsewhere(file);
    let bar = OnceLock::new();
    let advance = |pages| bar.get_or_init(|| progress::start_bar(0, pages as u64, "pages")).inc(1);
    let written = arena_web::write_site(file, folder, how, most, &advance);
    progress::clear();
    let written = written?;
    written
        .failure
        .iter()
        .for_each(|why| output::warn(format_args!("not every match can be shown: {why}")));
    let (first, matches) =
        (folder.join("index.html"), count(written.matches as u64, "match", "matches"));
    output::note(format_args!("Wrote {}, with {matches} to watch", output::quoted(&first)));
    if written.is_capped {
        output::note("note: more matches are recorded; to include them, raise --max-matches");
    }
    Ok(())
}

fn league_page(
    engine: &Engine,
    store: &Store,
    how: &Presentation,
    wanted: &[String],
) -> Result<String> {
    let purpose = if wanted.is_empty() { Purpose::Page } else { Purpose::Site };
    let report =
        LeagueReader::new(how.score, purpose).playing_again(Rematch::OWN_CODE).read(store)?;
    let chosen = choose(store, &report, wanted).map_err(|error| error.at("--match"))?;
    let shows_seed = how.shows_seed_of(&report);
    let game = GameChoice::described(&report.league);
    let mut extras = Extras {
        title: how.title.clone(),
        about: game.about(),
        command: rerun::command(&report, &game, shows_seed),
        settings: rerun::settings(&report, &game, shows_seed),
        hides_seed: !shows_seed,
        ..Extras::default()
    };
    match arena_web::add_matches(engine, store, &report, &chosen, &mut extras) {
        Err(error) if chosen.is_empty() => {
            output::warn(format_args!("leaving out recorded matches: {error}"))
        }
        outcome => outcome?,
    }
    if let Some(lack) = report.lack() {
        output::note(format_args!("note: the section on population dynamics {lack}"));
    }
    Ok(report.page(&extras, None))
}

/// The matches that `--match` names, each once.
fn choose(store: &Store, report: &LeagueReport, wanted: &[String]) -> Result<Vec<MatchRecord>> {
    const HOW: &str = "a league records all its matches with --record";
    let labels = Vec::from_iter(report.bots.iter().map(BotRecord::real_label));
    let mut chosen: Vec<MatchRecord> = Vec::new();
    for typed in wanted {
        let ids = match typed.parse::<MatchId>() {
            Ok(id) => vec![id],
            Err(_) => report
                .worst_recorded(position_of_label(typed, &labels)?)
                .take(WORST_SHOWN)
                .collect(),
        };
        if ids.is_empty() {
            return Err(Error::input(format!("no match of {typed} was recorded; {HOW}")));
        }
        for id in ids {
            let played = store
                .find_match(id)?
                .ok_or_else(|| Error::input(format!("there is no match {id}")))?;
            if !report.is_watchable(store, &played)? {
                return Err(Error::input(format!("match {id} was not recorded; {HOW}")));
            }
            if chosen.iter().all(|earlier| earlier.id != id) {
                chosen.push(played);
            }
        }
    }
    Ok(chosen)
}
