//! Compiles and runs bots that are WebAssembly modules.
//!
//! A [`Module`] gives the same factories and players as a library does. Each player is a new instance,
//! which reaches nothing but `imports` and `wasi`, and whose every call is limited by fuel. The contract
//! is `docs/reference/module-interface.md`.

mod compile;
mod engine;
mod entrant;
mod fuel;
mod guest;
mod host;
mod imports;
mod module;
mod player;
mod snapshot;
mod trap;
mod wasi;

pub use compile::{LARGEST_MODULE_MIB, compile, examine};
pub use engine::compiler_id;
pub use fuel::{Allowance, FuelUse, time_of};
pub use module::Module;
