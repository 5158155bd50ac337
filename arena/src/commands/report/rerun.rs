//! The command and the settings that play a stored league again, on another machine.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use arena_engine::{BotFile, GameChoice, LeagueSpec, Limits, is_submission, settings_of_play};
use arena_games::params::Spec;
use arena_games::text;
use arena_portable::command_line;
use arena_results::render::shell_word;
use arena_results::report::{LeagueReport, Redactor, Setting};
use arena_results::{BotRecord, League, Origin};

/// The game's settings and then the league's, whether or not they are the defaults.
pub(super) fn settings(report: &LeagueReport, game: &GameChoice, shows_seed: bool) -> Vec<Setting> {
    let league = &report.league;
    let mut all = settings_of_play(game, league.into());
    all.extend(flags(report, shows_seed).map(|(flag, value)| (flag.to_owned(), value)));
    all.insert("--gauntlet".to_owned(), text::join(&Vec::from_iter(&league.candidates)));
    in_order(all, &report.redactor)
}

/// Settings that have a value: those named in words, then the game's, then the flags.
pub(super) fn in_order(all: BTreeMap<String, String>, redactor: &Redactor) -> Vec<Setting> {
    let mut all: Vec<_> = all.into_iter().filter(|(_, value)| !value.is_empty()).collect();
    all.sort_by_key(|(name, _)| (!name.contains(' '), name.starts_with("--")));
    let setting = |(name, value): (String, String)| Setting {
        name: redactor.text(name.trim_start_matches("the ")),
        value: redactor.text(&value),
    };
    all.into_iter().map(setting).collect()
}

fn flags(report: &LeagueReport, shows_seed: bool) -> impl Iterator<Item = (&'static str, String)> {
    let league = League { score: report.score(), ..report.league.clone() };
    LeagueSpec::flags_of(&league)
        .into_iter()
        .filter(move |&(flag, _)| shows_seed || flag != "--seed")
}

/// The arguments, quoted for a shell. Every file is taken to be in the current folder, unless
/// another has its name.
pub(super) fn command(report: &LeagueReport, game: &GameChoice, shows_seed: bool) -> Vec<String> {
    let LeagueReport { league, bots, redactor, .. } = report;
    let usual = settings_of_play(game, Limits::default());
    let mut limits = settings_of_play(game, league.into());
    limits.retain(|name, value| usual.get(name) != Some(value));
    let flags =
        flags(report, shows_seed).map(|(flag, value)| (flag.to_owned(), value)).chain(limits);
    let candidates =
        league.candidates.iter().map(|label| ("--gauntlet".to_owned(), redactor.cut(label)));
    let flags = flags.chain(candidates).map(|(flag, value)| match value.as_str() {
        "true" if flag != "--gauntlet" => flag,
        _ if value.starts_with('-') => format!("{flag}={}", shell_word(&value)),
        _ => format!("{flag} {}", shell_word(&value)),
    });
    let start = ["arena league".to_owned(), shell_word(&redactor.cut(&league.title))];
    let programs = programs(bots, redactor);
    start.into_iter().chain(entries(league, bots, redactor)).chain(programs).chain(flags).collect()
}

/// An argument for each bot, or for each set of copies of one.
fn entries(league: &League, bots: &[BotRecord], redactor: &Redactor) -> Vec<String> {
    let mut left: BTreeMap<&str, &BotRecord> = bots.iter().map(|bot| (&*bot.label, bot)).collect();
    // A seeded league has none of these, since it gets its entries from the earlier one.
    left.retain(|_, bot| !matches!(bot.origin, Origin::Entry { .. }));
    let flag = |flag: &str, path: &String| {
        format!("{flag} {}", shell_word(&format!("./{}", redactor.path(path))))
    };
    let mut entries = Vec::from_iter(league.entries.iter().map(|path| flag("--entries", path)));
    entries.extend(league.provided.iter().map(|path| flag("--provide", path)));
    while let Some((label, bot)) = left.pop_first() {
        let mut copies = 1;
        while let next = format!("{label}#{}", copies + 1)
            && left.get(&*next).is_some_and(|copy| copy.identity == bot.identity)
        {
            left.remove(&*next);
            copies += 1;
        }
        entries.push(entry(bot, copies, redactor));
    }
    entries
}

fn entry(bot: &BotRecord, copies: usize, redactor: &Redactor) -> String {
    let is_one_bot = |path| bot.origin.is_program() || BotFile::is_one(path) || is_submission(path);
    match &bot.origin {
        Origin::Shipped | Origin::Command { .. } => {
            shell_word(&spec(bot, &bot.name, copies, redactor).to_string())
        }
        Origin::File(path) | Origin::Entry { path, .. } if is_one_bot(Path::new(path)) => {
            let stem = Path::new(path).file_stem().unwrap_or_default().to_string_lossy();
            let name = format!("./{}", redactor.path(path));
            shell_word(&Spec { name, ..spec(bot, &stem, copies, redactor) }.to_string())
        }
        Origin::File(path) | Origin::Entry { path, .. } => {
            let spec = spec(bot, &bot.name, copies, redactor);
            shell_word(&format!("./{}@{spec}", redactor.path(path)))
        }
    }
}

/// The flags that make the programs known. Those that only their folders tell apart go there first.
fn programs(bots: &[BotRecord], redactor: &Redactor) -> BTreeSet<String> {
    let all = Vec::from_iter(bots.iter().filter_map(|bot| Some((bot, command_of(bot, redactor)?))));
    let flag = |(bot, (line, folder)): &(&BotRecord, (String, &Path))| {
        let alike = || all.iter().filter(|(_, other)| other.0 == *line).map(|(_, other)| other.1);
        let common = folder.ancestors().find(|above| alike().all(|other| other.starts_with(above)));
        let own = common.and_then(|common| folder.strip_prefix(common).ok()).and_then(Path::to_str);
        let place = own.filter(|own| !own.is_empty()).and_then(|own| command_line::join([own]));
        let start = place.map(|place| format!("env -C {place} ")).unwrap_or_default();
        format!("--exec {}", shell_word(&format!("{}={start}{line}", redactor.cut(&bot.name))))
    };
    all.iter().map(flag).collect()
}

/// The command line of `bot` and the folder in which it ran, if it is a program.
fn command_of<'a>(bot: &'a BotRecord, redactor: &Redactor) -> Option<(String, &'a Path)> {
    let Origin::Command { line, folder } = &bot.origin else { return None };
    let words = command_line::split(line)?;
    let mut public: Vec<_> = words.iter().map(|word| redactor.argument(word, folder)).collect();
    // A program in a folder named `bin` is taken to be on the PATH.
    let home = Path::new(words.first()?).parent();
    if home.is_some_and(|home| home.is_absolute() && !home.ends_with("bin")) {
        public[0].insert_str(0, "./");
    }
    let line = command_line::join(public)?;
    Some((line, Path::new(folder)))
}

/// What enters `bot`, which is known as `name`, under its label.
fn spec(bot: &BotRecord, name: &str, copies: usize, redactor: &Redactor) -> Spec {
    let label = redactor.cut(&bot.label);
    let params = bot.params.iter().map(|(key, value)| (key.clone(), redactor.path(value)));
    let mut spec = Spec { name: redactor.cut(name), settings: params.collect() };
    if label.contains(',') {
        // `name=` cannot give such a label, so it is the text that was typed.
        spec = Spec::parse(&label).unwrap_or(spec);
    } else if label != spec.to_string() {
        spec.settings.push(("name".to_owned(), label));
    }
    spec.settings.extend((copies > 1).then(|| ("copies".to_owned(), copies.to_string())));
    spec
}
