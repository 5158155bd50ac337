//! League files and rubrics: TOML with a key for any flag of their command.
//!
//! No key is named here. Each is read by its flag's own parser.

use std::any::TypeId;
use std::collections::{BTreeMap, HashSet};
use std::convert::Infallible;
use std::path::{Path, PathBuf};

use arena_engine::{Error, InputText, Result, files};
use arena_games::text;
use clap::builder::Str;
use clap::parser::ValueSource;
use clap::{Arg, ArgAction, ArgMatches, Args, Command, FromArgMatches};
use toml::{Spanned, Value};

use crate::args;

const LARGEST_FILE_MIB: u64 = 1;

/// The format's number, which a file may state as `version`. One that does not is of the first.
const VERSION: i64 = 1;

/// One key of a file, with its value.
pub(crate) struct Setting {
    /// As flags are written.
    pub(crate) key: String,
    pub(crate) value: Value,
    /// Where it is written, for errors.
    pub(crate) place: String,
    /// The folder from which its paths start.
    base: PathBuf,
}

/// The settings of a `kind` of file, such as "league file".
pub(crate) fn read(path: &Path, kind: &str) -> Result<Vec<Setting>> {
    let source = text::decode_toml(&files::read(path, LARGEST_FILE_MIB)?)
        .map_err(|why| Error::Input(why).at(path.display()))?;
    let place = |line: usize| format!("{}:{line}", path.display());
    let table: BTreeMap<Spanned<String>, Value> = toml::from_str(&source).map_err(|error| {
        Error::Input(text::toml_reason(&source, &error)).at(place(text::line_of(&source, &error)))
    })?;
    let placed = table.into_iter().map(|(key, value)| {
        (place(text::line_at(&source, key.span().start)), key.into_inner(), value)
    });
    let mut settings = settings(placed, path.parent().unwrap_or(Path::new("")))?;
    // Before any other key, since a newer file may have some that are unknown here.
    for Setting { value, place, .. } in settings.extract_if(.., |it| it.key == "version") {
        check_version(&value, kind).map_err(|error| error.at(place))?;
    }
    Ok(settings)
}

/// Each of `placed` is a place, a key and a value.
fn settings(
    placed: impl Iterator<Item = (String, String, Value)>,
    base: &Path,
) -> Result<Vec<Setting>> {
    let (mut settings, mut seen) = (Vec::new(), HashSet::new());
    for (place, key, value) in placed {
        let key = text::normalise(&key);
        if !seen.insert(key.clone()) {
            return Err(Error::input(format!("`{key}` is given twice")).at(place));
        }
        settings.push(Setting { key, value, place, base: base.into() });
    }
    Ok(settings)
}

fn check_version(value: &Value, kind: &str) -> Result<()> {
    match InputText::of_value(value)?.parse().ok() {
        Some(1..=VERSION) => Ok(()),
        Some(newer @ 1..) => Err(Error::input(format!(
            "it is a {kind} of version {newer}, and this arena reads up to {VERSION}; update the arena"
        ))),
        _ => Err(Error::input(format!("`version` is the number of the format, such as {VERSION}"))),
    }
}

impl Setting {
    /// The flags of `T` as this line sees them. Positional arguments are flags too, paths start from the
    /// file's folder, and what is looked up later remembers its place.
    fn command<T: Args>(&self) -> Command {
        let adapt = |arg: Arg| {
            let (id, base) = (Str::from(arg.get_id().clone()), self.base.clone());
            let arg =
                if arg.is_positional() { arg.long(id).required(false).num_args(1) } else { arg };
            let (kind, place) = (arg.get_value_parser().type_id(), Some(self.place.clone()));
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
        let bare = Command::new("arena").no_binary_name(true).disable_help_flag(true);
        T::augment_args(bare).mut_args(adapt)
    }

    /// Gives it to `flags`. `help` is the command that lists those.
    pub(crate) fn set<T: Args>(&self, flags: &mut T, help: &str) -> Result<()> {
        let (key, command) = (self.key.as_str(), self.command::<T>());
        let set = || {
            let Some(flag) = command.get_arguments().find(|arg| arg.get_long() == Some(key)) else {
                let keys = Vec::from_iter(command.get_arguments().filter_map(Arg::get_long));
                return Err(Error::input(text::unknown_to(help, "key", key, &keys)));
            };
            let items = match &self.value {
                Value::Array(items) if matches!(flag.get_action(), ArgAction::Append) => items,
                single => std::slice::from_ref(single),
            };
            let argument = |item| match InputText::of_value(item) {
                Ok(text) if text.is_empty() => {
                    Err(Error::input(format!("`{key}` has an empty value")))
                }
                Ok(text) => Ok(format!("--{key}={text}")),
                Err(error) => Err(error.at(format!("`{key}`"))),
            };
            let arguments = items.iter().map(argument).collect::<Result<Vec<_>>>()?;
            let given = command.try_get_matches_from(arguments);
            update(
                flags,
                given.map_err(|error| Error::input(args::reason(&error).replace("\n  ", " ")))?,
            )
        };
        set().map_err(|error| error.at(&self.place))
    }

    /// What its table stands for, or each of its tables. Each comes with its place.
    pub(crate) fn tables<T: Args + Default>(self) -> Result<Vec<(T, String)>> {
        let Self { key, value, place, base } = self;
        let file = place.rsplit_once(':').map_or(&*place, |(file, _)| file);
        let tables = match value {
            Value::Array(all) => Vec::from_iter(
                all.into_iter()
                    .zip(1..)
                    .map(|(it, number)| (it, format!("{file}: {key} {number}"))),
            ),
            single => vec![(single, format!("{file}: [{key}]"))],
        };
        let read = |(table, own): (Value, String)| {
            let Value::Table(table) = table else {
                return Err(Error::input(format!("`{key}` must be a table")).at(&place));
            };
            let (mut flags, placed) =
                (T::default(), table.into_iter().map(|(key, value)| (own.clone(), key, value)));
            settings(placed, &base)?
                .iter()
                .try_for_each(|setting| setting.set(&mut flags, "the manual"))?;
            Ok((flags, own))
        };
        tables.into_iter().map(read).collect()
    }
}

/// Gives `flags` those that were `given`, in the place of its own.
pub(crate) fn update(flags: &mut impl FromArgMatches, mut given: ArgMatches) -> Result<()> {
    for id in Vec::from_iter(given.ids().cloned()) {
        if given.value_source(id.as_str()) == Some(ValueSource::DefaultValue) {
            given.try_clear_id(id.as_str()).ok();
        }
    }
    flags
        .update_from_arg_matches_mut(&mut given)
        .map_err(|error| Error::input(args::reason(&error)))
}

/// Flags on the command line, which remember which of them were given, so that they can be laid over a file's.
#[derive(Debug)]
pub(crate) struct Given<T> {
    pub(crate) flags: T,
    pub(crate) given: ArgMatches,
}

impl<T: Args> Args for Given<T> {
    fn augment_args(command: Command) -> Command {
        T::augment_args(command)
    }

    fn augment_args_for_update(command: Command) -> Command {
        T::augment_args_for_update(command)
    }
}

impl<T: FromArgMatches> FromArgMatches for Given<T> {
    fn from_arg_matches(given: &ArgMatches) -> Result<Self, clap::Error> {
        Ok(Self { flags: T::from_arg_matches(given)?, given: given.clone() })
    }

    fn update_from_arg_matches(&mut self, given: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(given).map(|newer| *self = newer)
    }
}
