//! `arena new`

mod project;
mod sdk;

use std::fs;
use std::path::{Path, PathBuf};

use arena_engine::starters::{self, Starter, fill};
use arena_engine::{Engine, Error, GameChoice, HUMAN, InputText, Limits, Result, files};
use arena_games::generic::Generic;
use arena_games::{AnyGame, Family, Info, PERFECT_INFORMATION, text};
use clap::ValueHint;
pub(super) use project::Language;
use project::Project;

use crate::args::PluginArgs;
use crate::output::{self, quoted};

const DEFAULT_GAME: &str = "ipd";

/// Start a bot or a game of your own
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  arena new mine
  arena new shark --game holdem --lang python
  arena new bots/bidder --game auction.efg --lang c
  arena new crosses --kind game --lang python")]
pub(crate) struct NewArgs {
    /// The folder to create, after which the bot or game is named
    #[arg(value_hint = ValueHint::DirPath)]
    name: PathBuf,

    /// What to start
    #[arg(long, value_enum, default_value_t = Kind::Bot, ignore_case = true)]
    kind: Kind,

    /// The game that the bot plays, as for `league`, or `any` [default: ipd]
    #[arg(long)]
    game: Option<String>,

    /// The language to write it in; for a game, one of the first three
    #[arg(long, value_enum, default_value_t = Language::Rust, ignore_case = true)]
    lang: Language,
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum Kind {
    Bot,
    Game,
}

pub(crate) fn run(engine: &Engine, args: &NewArgs) -> Result<()> {
    let folder: PathBuf = args.name.components().collect();
    let name = own_name(&folder).map_err(|reason| Error::input(reason).at(folder.display()))?;
    match args.kind {
        Kind::Bot => new_bot(engine, args, &folder, name),
        Kind::Game => new_game(args, &folder, name),
    }
}

fn new_bot(engine: &Engine, args: &NewArgs, folder: &Path, name: &str) -> Result<()> {
    let wanted = args.game.as_deref().unwrap_or(DEFAULT_GAME);
    let plays_any = text::normalise(wanted) == AnyGame::NAME;
    let typed = InputText::from(if plays_any { DEFAULT_GAME } else { wanted });
    let choice = PluginArgs::default().games(engine, Limits::default()).find(&typed)?;
    let game = choice.build(2)?;
    let info = game.info();
    let starter = if plays_any { &Starter::ANY } else { Starter::of(info) };
    let listed = if plays_any { AnyGame::NAME } else { listed_game(&choice, info) };
    let project = Project::bot(args.lang, folder, name, starter);
    let files = project.files(|source| fill(source, name, listed));
    write(folder, files)?;

    let (game, bot, rivals) =
        (quoted(Path::new(&typed.text)), &project.entry, starters::rivals(info));
    // Few enough cycles for a program, whose every move is a round trip.
    let league = format!("league {game} {bot} {rivals} --cycles 3");
    print_next("bot", folder, &project, &[format!("check {bot} --game {game}"), league])
}

/// What the starter for a game says that it plays.
fn listed_game<'a>(choice: &'a GameChoice, info: &'a Info) -> &'a str {
    let is_outside = info.family == Generic::NAME;
    match () {
        // Other games of its family may hide something.
        () if Starter::of(info).searches && !is_outside && choice.name != info.family => {
            PERFECT_INFORMATION
        }
        () if info.answers_to(&choice.name) => &choice.name,
        () => info.family,
    }
}

/// The files of a new bot, the first of which is the one to edit.
pub(super) type BotFiles = Vec<(PathBuf, String)>;

/// What would be written for a bot with this `name` in each language, after that language's name.
pub(super) fn bots_in_all_languages(
    game: &GameChoice,
    name: &str,
) -> Result<Vec<(&'static str, BotFiles)>> {
    let files = |(title, language)| Ok((title, bot_files(game, name, language)?));
    Language::NAMED.into_iter().map(files).collect()
}

/// The same in one language.
pub(super) fn bot_files(game: &GameChoice, name: &str, language: Language) -> Result<BotFiles> {
    let built = game.build(2)?;
    let (starter, listed) = (Starter::of(built.info()), listed_game(game, built.info()));
    Ok(Project::bot(language, Path::new(name), name, starter).files(|it| fill(it, name, listed)))
}

fn new_game(args: &NewArgs, folder: &Path, name: &str) -> Result<()> {
    if args.game.is_some() {
        let reason = "--game names the game that a new bot plays; leave it out with --kind game";
        return Err(Error::input(reason));
    }
    let project = Project::game(args.lang, folder, name)
        .ok_or_else(|| Error::input("a new game's --lang must be rust, c or python"))?;
    write(folder, project.files(|source| fill(source, name, PERFECT_INFORMATION)))?;

    let game = &project.entry;
    let commands = [
        format!("check {game}"),
        format!("play {game} random mcts"),
        format!("league {game} random mcts"),
    ];
    print_next("game", folder, &project, &commands)
}

/// The folder's name, if it suits a bot, a game, a crate and a library alike.
fn own_name(folder: &Path) -> Result<&str, &'static str> {
    let name = folder.to_str().and(folder.file_name()).and_then(|name| name.to_str());
    let name = name.filter(|name| {
        name.len() <= 64
            && name.starts_with(|c: char| c.is_ascii_alphabetic())
            && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '-' || c == '_')
    });
    let name = name.ok_or(
        "the name must start with a letter, and have at most 64 of a-z, A-Z, 0-9, - and _",
    )?;
    let taken = [HUMAN, "arena-abi", "arena-core", "arena-games", "arena-sdk"];
    if taken.contains(&text::normalise(name).as_str()) {
        return Err("the arena keeps this name for itself");
    }
    arena_portable::paths::objection_of_windows(name)
        .filter(|_| cfg!(windows))
        .map_or(Ok(name), Err)
}

pub(super) fn write(folder: &Path, contents: Vec<(PathBuf, String)>) -> Result<()> {
    let is_new = folder.symlink_metadata().is_err();
    if !is_new && !folder.read_dir().is_ok_and(|mut entries| entries.next().is_none()) {
        return Err(Error::input("it exists already; choose another name").at(folder.display()));
    }
    let written = contents.iter().try_for_each(|(path, text)| {
        let path = folder.join(path);
        files::make_room(&path)?;
        fs::write(&path, text)
            .map_err(|why| Error::failure(&format!("write {}", path.display()), why))
    });
    // Half a project, as on a full disk, would only be in the way of the next try.
    for (path, _) in contents.iter().filter(|_| written.is_err()) {
        fs::remove_file(folder.join(path)).ok();
        for inner in path.ancestors().skip(1).filter(|it| is_new || *it != Path::new("")) {
            fs::remove_dir(folder.join(inner)).ok();
        }
    }
    written
}

/// The commands run from the current folder, in which the game's files were named.
fn print_next(what: &str, folder: &Path, project: &Project, commands: &[String]) -> Result<()> {
    let arena = output::own_command();
    let commands = commands.iter().map(|command| format!("{arena} {command}"));
    let commands = Vec::from_iter(project.build.iter().cloned().chain(commands)).join("\n  ");
    let source = quoted(&folder.join(project.source_path()));
    output::print_lines(&format!("Your {what} is in {source}. Next:\n\n  {commands}"))
}
