//! What a student needs to run a forfeited match again.

use std::path::Path;

use arena_core::Seat;
use arena_results::render::shell_word;
use arena_results::report::{Redactor, Repeat};
use arena_results::{MatchRecord, Store};

use crate::bots::Language;
use crate::engine::Engine;
use crate::error::Result;
use crate::limits::Limits;
use crate::saved_match::SavedMatch;
use crate::transcript::stored_transcript;

/// In bytes. The answers to a deep search can be far more than a page should hold.
const LARGEST_TRANSCRIPT: usize = 4 << 20;

/// For the bot in `seat` of `played`, whose main file is `main`. `store` is the league of the check with
/// this `number`.
///
/// A bot with a helper gets its transcript, which needs neither the arena nor the game. Any other gets
/// the saved match, as does one whose transcript would be too long or lack its answers.
pub fn repeat_forfeit(
    engine: &Engine,
    store: &Store,
    played: &MatchRecord,
    seat: Seat,
    main: &Path,
    number: usize,
) -> Result<Option<Repeat>> {
    let (league, id, language) = (store.settings()?, played.id, Language::of(main));
    let (name, sent) = (main.file_name().unwrap_or_default(), format!("forfeit-{number}.jsonl"));
    let own = shell_word(&name.to_string_lossy());
    let debugger = match language {
        Some(Language::Python) => {
            Some(format!("PYTHONHASHSEED=0 python3 -m pdb -c continue {own}"))
        }
        Some(Language::JavaScript) => Some(format!("node inspect {own}")),
        Some(Language::Java) => Some(format!(
            "jdb {}",
            shell_word(&main.file_stem().unwrap_or_default().to_string_lossy())
        )),
        _ => None,
    };
    let reminder = "# The helper that `arena new` writes must be there too.";
    let debugger = debugger.map(|it| format!("{reminder}\nARENA_TRANSCRIPT={sent} {it}"));
    if let Some(debugger) = &debugger {
        let limits = Limits::from(&league);
        let lines = stored_transcript(engine, store, id, seat, limits, LARGEST_TRANSCRIPT)?;
        if let Some(lines) = lines.filter(|it| it.has_answers) {
            let commands = vec![debugger.clone()];
            return Ok(Some(Repeat { file: sent, contents: lines.text, commands }));
        }
    }

    let Some(saved) = SavedMatch::of(store, played, seat)? else { return Ok(None) };
    let (file, game) = (format!("forfeit-{number}.json"), Redactor::default().text(&league.title));
    let is_one_file = matches!(language, Some(Language::Python | Language::Compiled));
    let bot = if is_one_file { format!("./{own}") } else { ".".to_owned() };
    let play = format!("arena play {} {bot} --repeat {file}", shell_word(&game));
    let commands = match debugger {
        Some(debugger) => vec![format!("{play} --transcript {sent}"), debugger],
        None => vec![play.clone(), format!("gdb --args {play} --debug")],
    };
    Ok(Some(Repeat { file, contents: saved.json(), commands }))
}
