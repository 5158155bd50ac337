//! The league database, and the tables and exports made from it.
//!
//! A [`Store`] is one SQLite file. [`Summary::read`] ranks what it holds, and [`render`] prints
//! that. Nothing here knows a game or a bot.

mod combined;
pub mod contest;
mod display_unit;
mod fault_limit;
pub mod grades;
pub mod merge;
mod records;
pub mod render;
pub mod report;
pub mod secrets;
mod spending;
mod store;
mod styles;
mod summary;
mod worst;

pub use combined::{Combined, CombinedLeague, CombinedLine};
pub use display_unit::{DisplayUnit, Displayed};
pub use fault_limit::FaultLimit;
pub use records::{
    BotId, BotRecord, BotStatus, FaultEntry, FaultRecord, FileHashes, GameFacts, KeptMove,
    LadderState, League, MatchId, MatchRecord, NoteRecord, Origin, Privacy, Rejection, SeatRecord,
    Seeding, Shard, ThinkingRecord, TieRecord, Trace, files_conflict,
};
pub use spending::{Amounts, Budget, CALLS, Cost, MOST_AMOUNTS, Price, add_amounts, amount_name};
pub use store::{Error, OwnMatch, PastScores, Problem, Setback, Store, alias};
pub use styles::{StyleLine, Styles};
pub use summary::{
    AgainstLine, FaultNote, GauntletRole, Line, PairLine, RoundLine, RunningTotals, SideLine,
    Summary, TieLine, analysis,
};
pub use worst::{MatchLine, WorstMatches};
