//! The command and the settings that play a stored league again, on another machine.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use arena_games::params::Spec;
use arena_games::text;
use arena_results::render::shell_word;
use arena_results::report::{Discretion, Findings, Setting};
use arena_results::{BotRecord, Origin};

use crate::cli::DEFAULT_LIMITS;
use crate::game::GameChoice;
use crate::league::terms;
use crate::roster::BotFile;

/// The game's settings and then the league's, whether or not they are the defaults.
pub(super) fn settings(findings: &Findings, game: &GameChoice) -> Vec<Setting> {
    let league = &findings.league;
    let mut all = terms::of_play(game, terms::limits(league));
    all.extend(flags(findings).map(|(flag, value)| (flag.to_owned(), value)));
    all.insert("--gauntlet".to_owned(), text::join(&Vec::from_iter(&league.candidates)));
    in_order(all, &findings.discretion)
}

/// Settings that have a value: those named in words, then the game's, then the flags.
pub(super) fn in_order(all: BTreeMap<String, String>, discretion: &Discretion) -> Vec<Setting> {
    let mut all: Vec<_> = all.into_iter().filter(|(_, value)| !value.is_empty()).collect();
    all.sort_by_key(|(name, _)| (!name.contains(' '), name.starts_with("--")));
    let setting = |(name, value): (String, String)| Setting {
        name: discretion.text(name.trim_start_matches("the ")),
        value: discretion.text(&value),
    };
    all.into_iter().map(setting).collect()
}

fn flags(findings: &Findings) -> impl Iterator<Item = (&'static str, String)> {
    let league = &findings.league;
    [
        ("--seed", Some(league.seed.to_string())),
        ("--cycles", Some(league.cycles.to_string())),
        ("--score", Some(findings.score().name().to_owned())),
        ("--max-faults", Some(league.max_faults.to_string())),
        ("--self-play", league.self_play.then(|| true.to_string())),
        ("--shard", league.shard.map(|shard| shard.to_string())),
    ]
    .into_iter()
    .filter_map(|(flag, value)| Some((flag, value?)))
}

/// The arguments, quoted for a shell. Every file is taken to be in the current folder, unless
/// another has its name.
pub(super) fn command(findings: &Findings, game: &GameChoice) -> Vec<String> {
    let Findings { league, bots, discretion, .. } = findings;
    let usual = terms::of_play(game, DEFAULT_LIMITS);
    let mut limits = terms::of_play(game, terms::limits(league));
    limits.retain(|name, value| usual.get(name) != Some(value));
    let flags = flags(findings).map(|(flag, value)| (flag.to_owned(), value)).chain(limits);
    let candidates =
        league.candidates.iter().map(|label| ("--gauntlet".to_owned(), discretion.cut(label)));
    let flags = flags.chain(candidates).map(|(flag, value)| match value.as_str() {
        "true" if flag != "--gauntlet" => flag,
        _ if value.starts_with('-') => format!("{flag}={}", shell_word(&value)),
        _ => format!("{flag} {}", shell_word(&value)),
    });
    let start = ["arena league".to_owned(), shell_word(&discretion.cut(&league.title))];
    let programs: BTreeSet<_> = bots.iter().filter_map(|bot| program(bot, discretion)).collect();
    start.into_iter().chain(entries(bots, discretion)).chain(programs).chain(flags).collect()
}

/// An argument for each bot, or for each set of copies of one.
fn entries(bots: &[BotRecord], discretion: &Discretion) -> Vec<String> {
    let mut left: BTreeMap<&str, &BotRecord> = bots.iter().map(|bot| (&*bot.label, bot)).collect();
    let mut entries = Vec::new();
    while let Some((label, bot)) = left.pop_first() {
        let mut copies = 1;
        while let next = format!("{label}#{}", copies + 1)
            && left.get(&*next).is_some_and(|copy| copy.identity == bot.identity)
        {
            left.remove(&*next);
            copies += 1;
        }
        entries.push(entry(bot, copies, discretion));
    }
    entries
}

fn entry(bot: &BotRecord, copies: usize, discretion: &Discretion) -> String {
    match &bot.origin {
        Origin::Shipped | Origin::Command { .. } => {
            shell_word(&spec(bot, &bot.name, copies, discretion).to_string())
        }
        Origin::File(path) if BotFile::is_one(Path::new(path)) => {
            let stem = Path::new(path).file_stem().unwrap_or_default().to_string_lossy();
            let name = format!("./{}", discretion.path(path));
            shell_word(&Spec { name, ..spec(bot, &stem, copies, discretion) }.to_string())
        }
        Origin::File(path) => {
            let spec = spec(bot, &bot.name, copies, discretion);
            shell_word(&format!("./{}@{spec}", discretion.path(path)))
        }
    }
}

/// The flag that makes `bot` known, if it is a program.
fn program(bot: &BotRecord, discretion: &Discretion) -> Option<String> {
    let Origin::Command { line, folder } = &bot.origin else { return None };
    let words = shlex::split(line)?;
    let mut public: Vec<_> = words.iter().map(|word| discretion.argument(word, folder)).collect();
    // A program in a folder named `bin` is taken to be on the PATH.
    let home = Path::new(words.first()?).parent();
    if home.is_some_and(|home| home.is_absolute() && !home.ends_with("bin")) {
        public[0].insert_str(0, "./");
    }
    let line = shlex::try_join(public.iter().map(String::as_str)).ok()?;
    Some(format!("--exec {}", shell_word(&format!("{}={line}", discretion.cut(&bot.name)))))
}

/// What enters `bot`, which is known as `name`, under its label.
fn spec(bot: &BotRecord, name: &str, copies: usize, discretion: &Discretion) -> Spec {
    let label = discretion.cut(&bot.label);
    let params = bot.params.iter().map(|(key, value)| (key.clone(), discretion.path(value)));
    let mut spec = Spec { name: discretion.cut(name), settings: params.collect() };
    if label.contains(',') {
        // `name=` cannot give such a label, so it is the text that was typed.
        spec = Spec::parse(&label).unwrap_or(spec);
    } else if label != spec.to_string() {
        spec.settings.push(("name".to_owned(), label));
    }
    spec.settings.extend((copies > 1).then(|| ("copies".to_owned(), copies.to_string())));
    spec
}
