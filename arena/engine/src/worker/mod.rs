//! Worker processes, which run all outside code, of bots and of games, so that the main process never does.
//!
//! `process`, `lines` and `meter` are the supervisor's side, `main`, `serve`, `loaded` and `game` the worker's, and
//! the rest is what passes between them. Nothing here knows the kinds of bot, or who is to blame.

mod beacon;
mod code;
mod game;
mod inbox;
mod launch;
mod line_of_play;
mod lines;
mod link;
mod loaded;
mod main;
mod meter;
mod process;
mod protocol;
mod question_clock;
mod serve;
mod shipped;

pub(crate) use beacon::Phase;
pub(crate) use code::{Code, Loader, load_game};
pub(crate) use launch::{Exec, Launch, Purpose};
pub(crate) use line_of_play::changes_of;
pub(crate) use lines::{Lines, words};
pub(crate) use loaded::LoadedHere;
pub use main::run_if_worker;
pub(crate) use process::{Process, Supervision};
pub(crate) use protocol::{BotSettings, LibraryBot, Probe, Probed, Reply, Request, WorkerConfig};
pub(crate) use question_clock::QuestionClock;
pub(crate) use shipped::{GAMES as SHIPPED_GAMES, SLOW_BOTS};
