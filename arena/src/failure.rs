//! What is said when a command fails.

use arena_engine::{Error, GameError, Repeat};
use arena_results::render::shell_word;
use arena_results::secrets;
use serde_json::json;

use crate::commands::replay_command;
use crate::{messages, output};

pub(crate) fn print(error: &Error) {
    let (kind, printed) = match error {
        Error::Input(_) | Error::NeedsBudget(_) => ("input", None),
        Error::Game(failure) => ("game", Some(&failure.output)),
        _ => ("failure", None),
    };
    if messages::send(
        &json!({ "type": "error", "kind": kind, "text": error.to_string(), "output": printed }),
    ) {
        return;
    }
    let Error::Game(failure) = error else { return output::note(format_args!("error: {error}")) };
    if let Some(printed) = output::quotation(&failure.output) {
        output::note("The last that the game printed:");
        output::note_lines(&printed);
    }
    output::note(format_args!("error: {error}"));
    if let Repeat::Match(file, _) = &failure.repeat {
        output::note(format_args!(
            "No bot is blamed, and the matches in {} are safe.",
            output::quoted(file)
        ));
    }
    output::note(format_args!("To repeat it: {}", command(failure)));
}

fn command(failure: &GameError) -> String {
    let arguments = Vec::from_iter(
        std::env::args_os().skip(1).map(|it| shell_word(&secrets::conceal(&it.to_string_lossy()))),
    );
    let has_seed = arguments.iter().any(|it| it == "--seed" || it.starts_with("--seed="));
    match &failure.repeat {
        Repeat::Match(file, id) => replay_command(file, *id),
        Repeat::WithSeed(seed) if !has_seed => {
            format!("arena {} --seed {seed}", arguments.join(" "))
        }
        _ => format!("arena {}", arguments.join(" ")),
    }
}
