//! `arena new`

mod project;
mod sdk;
mod starter;

use std::fs;
use std::path::{Path, PathBuf};

use arena_engine::{Engine, Error, GameFinder, HUMAN, InputText, Limits, Result, files};
use arena_games::{AnyGame, Family, Info, text};
use clap::ValueHint;
use project::{Language, Project};
use starter::Starter;

use crate::output;

const DEFAULT_GAME: &str = "ipd";

/// Start a bot of your own
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  arena new mine
  arena new shark --game holdem --lang python
  arena new bots/bidder --game auction.efg --lang c")]
pub(crate) struct NewArgs {
    /// The folder to create, after which the bot is named
    #[arg(value_hint = ValueHint::DirPath)]
    name: PathBuf,

    /// The game or game file, as for `league`, or `any`
    #[arg(long, default_value = DEFAULT_GAME)]
    game: String,

    /// The language to write it in
    #[arg(long, value_enum, default_value_t = Language::Rust, ignore_case = true)]
    lang: Language,
}

pub(crate) fn run(engine: &Engine, args: &NewArgs) -> Result<()> {
    let folder: PathBuf = args.name.components().collect();
    let name = bot_name(&folder).map_err(|reason| Error::input(reason).at(folder.display()))?;
    let plays_any = text::normalise(&args.game) == AnyGame::NAME;
    let typed = InputText::from(if plays_any { DEFAULT_GAME } else { &args.game });
    let choice = GameFinder::new(engine, &[], Limits::default()).find(&typed)?;
    let game = choice.build(2)?;
    let info = game.info();
    let (starter, listed) = match () {
        () if plays_any => (&Starter::ANY, AnyGame::NAME),
        () if info.answers_to(&choice.name) => (Starter::of(info), choice.name.as_str()),
        () => (Starter::of(info), info.family),
    };
    let project = Project::new(args.lang, &folder, name, starter);
    let fill = |source: &str| source.replace("{{name}}", name).replace("{{game}}", listed);
    write(&folder, project.files(fill))?;

    let source = output::quoted(&folder.join(project.source_path));
    let commands = next_commands(&project, &output::quoted(Path::new(&typed.text)), info);
    output::print_lines(&format!("Your bot is in {source}. Next:\n\n  {}", commands.join("\n  ")))
}

/// The folder's name, if it suits a bot, a crate and a library alike.
fn bot_name(folder: &Path) -> Result<&str, &'static str> {
    let name = folder.to_str().and(folder.file_name()).and_then(|name| name.to_str());
    let name = name.filter(|name| {
        name.len() <= 64
            && name.starts_with(|c: char| c.is_ascii_alphabetic())
            && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '-' || c == '_')
    });
    let name = name.ok_or(
        "a new bot's name must start with a letter, and have at most 64 of a-z, A-Z, 0-9, - and _",
    )?;
    let taken = [HUMAN, "arena-abi", "arena-core", "arena-games", "arena-sdk"];
    if taken.contains(&text::normalise(name).as_str()) {
        return Err("the arena keeps this name for itself");
    }
    Ok(name)
}

fn write(folder: &Path, contents: Vec<(PathBuf, String)>) -> Result<()> {
    if folder.exists() && !folder.read_dir().is_ok_and(|mut entries| entries.next().is_none()) {
        return Err(Error::input("it exists already; choose another name").at(folder.display()));
    }
    let is_new = !folder.exists();
    let written = contents.into_iter().try_for_each(|(path, text)| {
        let path = folder.join(path);
        files::make_room(&path)?;
        fs::write(&path, text)
            .map_err(|why| Error::failure(&format!("write {}", path.display()), why))
    });
    // Half a project, as on a full disk, would only be in the way of the next try.
    if written.is_err() && fs::remove_dir_all(folder).is_ok() && !is_new {
        fs::create_dir(folder).ok();
    }
    written
}

/// They run from the current folder, in which the game's files were named, and call the arena as it
/// was called, since it need not be on the path.
fn next_commands(project: &Project, game: &str, info: &Info) -> Vec<String> {
    let program = std::env::args_os().next().unwrap_or_else(|| "arena".into());
    let (arena, bot) = (output::quoted(Path::new(&program)), &project.entry);
    let rivals = starter::rivals(info);
    let check = format!("{arena} check {bot} --game {game}");
    // Few enough cycles for a program, whose every move is a round trip.
    let league = format!("{arena} league {game} {bot} {rivals} --cycles 3");
    project.build.iter().cloned().chain([check, league]).collect()
}
