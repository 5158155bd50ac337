//! Presents a library written against `arena.h` as the same manifest, factories and players that a
//! Rust plugin gives, and one written against `arena_game.h` as a game's code.

#![expect(unsafe_code, reason = "this is the boundary with C")]

mod arguments;
mod describe;
mod game_code;
mod game_library;
mod play;

pub use arguments::numbers_of;
pub(super) use describe::CLibrary;
pub use game_code::LoadedGame;
pub use game_library::GameLibrary;
pub(super) use play::enter;
