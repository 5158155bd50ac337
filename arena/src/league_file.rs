//! League files: TOML with a `game`, a list of `bots`, and a key for any flag of `arena league`.
//!
//! The keys are turned into flags and read by the same parser, so the two cannot drift apart.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::Path;

use arena_games::text;
use clap::{Arg, ArgAction, Args, Command, ValueHint};
use toml::{Spanned, Value};

use crate::cli::LeagueArgs;
use crate::error::{Error, Result};
use crate::input::{self, Typed};

const LARGEST_FILE_MIB: u64 = 1;

#[derive(Default)]
pub(crate) struct LeagueFile {
    pub(crate) game: Typed,
    pub(crate) bots: Vec<Typed>,
    pub(crate) exec: Vec<Typed>,
    pub(crate) flags: Vec<OsString>,
}

impl LeagueFile {
    pub(crate) fn read(path: &Path) -> Result<Self> {
        let source = text::decode(&input::read(path, LARGEST_FILE_MIB)?);
        let place = |line: usize| format!("{}:{line}", path.display());
        let table: BTreeMap<Spanned<String>, Value> = toml::from_str(&source).map_err(|error| {
            Error::input(error.message()).at(place(text::line_of(&source, &error)))
        })?;
        let command = LeagueArgs::augment_args(Command::new("league"));
        let base = path.parent().unwrap_or(Path::new(""));
        let mut file = Self::default();
        let mut seen = Vec::new();
        for (key, value) in table {
            let origin = place(text::line_at(&source, key.span().start));
            let key = text::normalise(key.get_ref());
            let typed =
                Typed { text: String::new(), base: base.into(), origin: Some(origin.clone()) };
            if seen.contains(&key) {
                return Err(Error::input(format!("`{key}` is given twice")).at(origin));
            }
            file.add(&command, &key, value, &typed).map_err(|error| error.at(origin))?;
            seen.push(key);
        }
        if file.game.text.is_empty() {
            return Err(Error::input("it names no game; add `game = \"ipd\"`").at(path.display()));
        }
        Ok(file)
    }

    /// `blank` has the key's origin and folder.
    fn add(&mut self, command: &Command, key: &str, value: Value, blank: &Typed) -> Result<()> {
        let name = |arg: &Arg| arg.get_long().unwrap_or(arg.get_id().as_str()).to_owned();
        let Some(arg) = command.get_arguments().find(|arg| name(arg) == key) else {
            let keys: Vec<_> = command.get_arguments().map(name).collect();
            return Err(Error::input(text::unknown("key", key, &keys)));
        };
        let items = match value {
            Value::Array(items) if matches!(arg.get_action(), ArgAction::Append) => items,
            single => vec![single],
        };
        for item in items {
            let text = input::scalar(&item).map_err(|error| error.at(format!("`{key}`")))?;
            match key {
                "game" => self.game = Typed { text, ..blank.clone() },
                "bots" => self.bots.push(Typed { text, ..blank.clone() }),
                "exec" => self.exec.push(Typed { text, ..blank.clone() }),
                _ => self.flags.push(flag(command, arg, key, text, &blank.base)?),
            }
        }
        Ok(())
    }
}

/// Makes the flag for a key, and tries it alone so that an error can be put on the key's line.
fn flag(command: &Command, arg: &Arg, key: &str, text: String, base: &Path) -> Result<OsString> {
    let mut flag = OsString::from(format!("--{key}="));
    match arg.get_value_hint() {
        ValueHint::FilePath | ValueHint::DirPath => flag.push(base.join(text)),
        _ => flag.push(text),
    }
    let trial =
        command.clone().try_get_matches_from(["league".into(), "game".into(), flag.clone()]);
    trial.map(|_| flag).map_err(|error| {
        let message = error.to_string();
        let reason = message.trim_start_matches("error: ").split("\n\n").next().unwrap_or_default();
        Error::input(reason.split_whitespace().collect::<Vec<_>>().join(" "))
    })
}
