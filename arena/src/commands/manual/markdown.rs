//! The command reference, as a page of the manual.

use clap::{Arg, Command};

const OPENING: &str = "\
# Commands

<!-- Do not edit: `arena manual markdown` prints this page. -->

Results go to stdout, and progress and warnings to stderr. `arena COMMAND --help` adds examples.
";

/// A section for each command, one for the flags that they share, and then the `closing` ones, which
/// are titles with their text.
pub(super) fn page(mut arena: Command, closing: &[(&str, &str)]) -> String {
    arena.build();
    let commands = || commands_of(&arena).into_iter();
    let flags = commands().flat_map(arguments).filter(|argument| !argument.is_positional());
    let shared = repeated(Vec::from_iter(flags.map(item)));
    let mut page = OPENING.to_owned();
    page.extend(commands().map(|command| section(command, &shared)));
    page += &format!("\n## Shared flags\n\n{}", shared.concat());
    page.extend(closing.iter().map(|(title, text)| format!("\n## {title}\n\n{text}\n")));
    page
}

/// Those that the help shows, each followed by its own.
pub(super) fn commands_of(parent: &Command) -> Vec<&Command> {
    let shown = parent.get_subcommands().filter(|command| !command.is_hide_set());
    shown.flat_map(|command| [vec![command], commands_of(command)].concat()).collect()
}

/// The items that occur three times or more, each once.
fn repeated(items: Vec<String>) -> Vec<String> {
    let is_third =
        |index: usize| items[..index].iter().filter(|&item| *item == items[index]).count() == 2;
    (0..items.len()).filter(|&index| is_third(index)).map(|index| items[index].clone()).collect()
}

/// Those that the help shows, the positional ones first.
fn arguments(command: &Command) -> impl Iterator<Item = &Arg> {
    let flags = command.get_arguments().filter(|argument| !argument.is_positional());
    let all = command.get_positionals().chain(flags);
    all.filter(|argument| !argument.is_hide_set() && argument.get_id() != "help")
}

fn section(command: &Command, shared: &[String]) -> String {
    let about = command.get_long_about().or(command.get_about()).unwrap_or_default();
    let usage = command.clone().render_usage().to_string();
    let (common, own): (Vec<_>, Vec<_>) =
        arguments(command).partition(|argument| shared.contains(&item(argument)));
    let mut text = format!("\n## {}\n\n{about}\n\n", command.get_bin_name().unwrap_or_default());
    text += &format!("`{}`\n\n", usage.trim_start_matches("Usage: "));
    text.extend(own.into_iter().map(item));
    if !common.is_empty() {
        let names = common.into_iter().filter_map(Arg::get_long).map(|name| format!("`--{name}`"));
        text += &format!("\n[Shared flags](#shared-flags): {}\n", Vec::from_iter(names).join(", "));
    }
    let closing = command.get_after_help().unwrap_or_default().to_string();
    let notes = closing.split("Examples:").next().unwrap_or_default().trim();
    if !notes.is_empty() {
        text += &format!("\n{notes}\n");
    }
    text
}

fn item(argument: &Arg) -> String {
    let short = argument.get_short().filter(|_| argument.get_long().is_some());
    let short = short.map(|letter| format!("`-{letter}`, ")).unwrap_or_default();
    let help = argument.get_long_help().or(argument.get_help()).unwrap_or_default();
    let meaning = format!("{help}{}{}", possible_values(argument), default(argument));
    format!("- {short}`{argument}`: {}\n", meaning.replace('\n', " "))
}

fn possible_values(argument: &Arg) -> String {
    let values = argument.get_possible_values().into_iter().filter(|value| !value.is_hide_set());
    let values = Vec::from_iter(values.map(|value| match value.get_help() {
        Some(help) => format!("`{}` ({help})", value.get_name()),
        None => format!("`{}`", value.get_name()),
    }));
    if values.is_empty() || argument.is_hide_possible_values_set() {
        return String::new();
    }
    format!(" [one of: {}]", values.join(", "))
}

fn default(argument: &Arg) -> String {
    let shown = argument.get_action().takes_values() && !argument.is_hide_default_value_set();
    let values = argument.get_default_values().iter().map(|value| value.to_string_lossy());
    let values = Vec::from_iter(values);
    if !shown || values.is_empty() {
        return String::new();
    }
    format!(" [default: {}]", values.join(","))
}
