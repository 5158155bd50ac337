//! The league database, and the tables and exports made from it.
//!
//! A [`Store`] is one SQLite file. [`Summary::read`] ranks what it holds, and [`render`] prints
//! that. Nothing here knows a game or a bot.

pub mod merge;
mod records;
pub mod render;
pub mod report;
mod store;
mod summary;
mod worst;

pub use records::{
    BotId, BotRecord, BotStatus, FaultEntry, FaultRecord, GameFacts, League, MatchId, MatchRecord,
    Origin, SeatRecord, Shard, Trace,
};
pub use store::{Error, FileLock, Problem, Store};
pub use summary::{
    AgainstLine, FaultNote, GauntletRole, Line, PairLine, SideLine, Summary, analysis,
};
pub use worst::{MatchLine, WorstMatches};
