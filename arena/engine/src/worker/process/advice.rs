//! Tells the author of a program that ends without a word what it lacks.

use crate::worker::Exec;

/// In the terms of its language, where that has a helper.
pub(super) fn for_silence(exec: &Exec) -> &'static str {
    let is_game = exec.environment.iter().any(|(name, _)| name == "ARENA_GAME_PROTOCOL");
    let program = exec.executable.file_stem().unwrap_or_default().to_string_lossy();
    let is_python = exec.is_launched || program.starts_with("python");
    match (is_game, &*program) {
        (true, _) if is_python => {
            "define a class on arena_game.Game, and call arena_game.run(YourGame)"
        }
        (false, _) if is_python => {
            "define a class on arena_bot.Bot with act(self, view, legal), and call \
             arena_bot.run(YourBot)"
        }
        (false, "node" | "nodejs") => {
            "define a class on the Bot of arena_bot.js with act(view, legal), and call its \
             run(YourBot)"
        }
        (false, "java") => "extend ArenaBot, and call ArenaBot.run(Bot::new) in main",
        _ => "it must read lines of JSON from stdin, and answer each on stdout",
    }
}
