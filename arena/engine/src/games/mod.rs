//! The game that the user chose: a built-in one, or an outside game in a library or a program.
//!
//! `find` reads what the user wrote, and `describe` asks an outside game about itself. The result is a
//! [`GameChoice`], which is plain data. `open` starts its code wherever a match needs that.

mod caption;
mod choice;
mod describe;
mod find;
mod offers;
mod open;
mod outside;
mod own;
mod pace;
mod process;
mod program;
mod remote;
pub(crate) mod taping;

pub use choice::GameChoice;
pub use find::{GameFinder, ListedGame};
pub(crate) use open::{in_this_process, supervised};
pub(crate) use outside::GameSource;
pub(crate) use pace::{has_cheap_steps, nominal_step, slow_step};
pub(crate) use remote::{Channel, GameAnswer, GameCall, RemoteCode};
