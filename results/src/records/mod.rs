//! What a league database holds.

mod bots;
mod league;
mod matches;

pub use bots::{BotId, BotRecord, BotStatus, FileHashes, Origin, Privacy, files_conflict};
pub use league::{
    GameFacts, LadderState, League, Rejection, Seeding, Shard, ThinkingRecord, TieRecord,
};
pub use matches::{
    FaultEntry, FaultRecord, KeptMove, MatchId, MatchRecord, NoteRecord, SeatRecord, Trace,
};
