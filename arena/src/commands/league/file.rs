//! League files: TOML with a `game`, a list of `bots`, and a key for any flag of `arena league`.
//!
//! No key is named here. Each is read by its flag's own parser.

use std::any::TypeId;
use std::collections::BTreeMap;
use std::convert::Infallible;
use std::path::{Path, PathBuf};

use arena_engine::{Error, InputText, Result, files};
use arena_games::text;
use clap::builder::Str;
use clap::{Arg, ArgAction, Args, Command};
use toml::{Spanned, Value};

use super::args::Flags;
use crate::args;

const LARGEST_FILE_MIB: u64 = 1;

/// The format's number, which a file may state as `version`. One that does not is of the first.
const VERSION: i64 = 1;

/// The flags that the file stands for.
pub(super) fn read(path: &Path) -> Result<Flags> {
    let source = text::decode_toml(&files::read(path, LARGEST_FILE_MIB)?)
        .map_err(|why| Error::Input(why).at(path.display()))?;
    let place = |line: usize| format!("{}:{line}", path.display());
    let mut table: BTreeMap<Spanned<String>, Value> = toml::from_str(&source).map_err(|error| {
        Error::Input(text::toml_reason(&source, &error)).at(place(text::line_of(&source, &error)))
    })?;
    // Before any other key, since a newer file may have some that are unknown here.
    for (key, value) in table.extract_if(.., |key, _| text::normalise(key.get_ref()) == "version") {
        check_version(&value)
            .map_err(|error| error.at(place(text::line_at(&source, key.span().start))))?;
    }
    let (mut flags, mut seen) = (Flags::default(), Vec::new());
    let base = path.parent().unwrap_or(Path::new(""));
    for (key, value) in table {
        let (place, key) =
            (place(text::line_at(&source, key.span().start)), text::normalise(key.get_ref()));
        if seen.contains(&key) {
            return Err(Error::input(format!("`{key}` is given twice")).at(place));
        }
        set(&mut flags, &key, value, command(base, &place)).map_err(|error| error.at(&place))?;
        seen.push(key);
    }
    if flags.spec.game.is_none() {
        return Err(Error::input("it names no game; add `game = \"ipd\"`").at(path.display()));
    }
    flags.spec.file = Some(path.to_owned());
    Ok(flags)
}

fn check_version(value: &Value) -> Result<()> {
    match InputText::of_value(value)?.parse().ok() {
        Some(1..=VERSION) => Ok(()),
        Some(newer @ 1..) => Err(Error::input(format!(
            "it is a league file of version {newer}, and this arena reads up to {VERSION}; update the arena"
        ))),
        _ => Err(Error::input(format!("`version` is the number of the format, such as {VERSION}"))),
    }
}

/// `arena league` as a line of a file sees it. The game and the bots are flags too, paths start
/// from `base`, and what is looked up later remembers its `place`.
fn command(base: &Path, place: &str) -> Command {
    let adapt = |arg: Arg| {
        let (id, base) = (Str::from(arg.get_id().clone()), base.to_owned());
        let arg = if arg.is_positional() { arg.long(id).required(false).num_args(1) } else { arg };
        let (kind, place) = (arg.get_value_parser().type_id(), Some(place.to_owned()));
        if kind == TypeId::of::<PathBuf>() {
            arg.value_parser(move |typed: &str| Ok::<_, Infallible>(base.join(typed)))
        } else if kind == TypeId::of::<InputText>() {
            let located = InputText { text: String::new(), base, place };
            arg.value_parser(move |typed: &str| {
                Ok::<_, Infallible>(InputText { text: typed.to_owned(), ..located.clone() })
            })
        } else {
            arg
        }
    };
    let bare = Command::new("league").no_binary_name(true).disable_help_flag(true);
    Flags::augment_args(bare).mut_args(adapt)
}

fn set(flags: &mut Flags, key: &str, value: Value, command: Command) -> Result<()> {
    let Some(flag) = command.get_arguments().find(|arg| arg.get_long() == Some(key)) else {
        let keys = Vec::from_iter(command.get_arguments().filter_map(Arg::get_long));
        return Err(Error::input(text::unknown_to("arena league --help", "key", key, &keys)));
    };
    let items = match value {
        Value::Array(items) if matches!(flag.get_action(), ArgAction::Append) => items,
        single => vec![single],
    };
    let argument = |item| match InputText::of_value(item) {
        Ok(text) if text.is_empty() => Err(Error::input(format!("`{key}` has an empty value"))),
        Ok(text) => Ok(format!("--{key}={text}")),
        Err(error) => Err(error.at(format!("`{key}`"))),
    };
    let arguments = items.iter().map(argument).collect::<Result<Vec<_>>>()?;
    let given = command.try_get_matches_from(arguments);
    flags
        .update(given.map_err(|error| Error::input(args::reason(&error).replace("\n  ", " ")))?)?;
    if flags.limits.contradicts_itself() {
        return Err(Error::input("`sandbox` and `no-sandbox` cannot both hold"));
    }
    Ok(())
}
