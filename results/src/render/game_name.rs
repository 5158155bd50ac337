//! What tables and pages call a game.

/// A game as it was `typed`, but an outside game by the name that it gives itself and not by its file.
pub fn game_caption(typed: &str, own_name: Option<&str>) -> String {
    let (file, settings) = typed.split_at(arena_portable::paths::split_settings(typed).0.len());
    format!("{}{settings}", own_name.unwrap_or(file))
}
