//! Keeps what an outside game says in a match. A built-in game has no tape, so these do nothing in it.

use arena_core::{Game, GameTape};

/// Before the players are seated.
pub(crate) fn begin(game: &dyn Game, is_wanted: bool) {
    game.positions().iter().for_each(|it| it.lock().tape = is_wanted.then(GameTape::default));
}

/// While they are, if a tape turns out to be needed.
pub(crate) fn require(game: &dyn Game) {
    game.positions().iter().for_each(|it| _ = it.lock().tape.get_or_insert_default());
}

pub(crate) fn end(game: &dyn Game) -> Option<Box<GameTape>> {
    game.positions()?.lock().tape.take().map(Box::new)
}
