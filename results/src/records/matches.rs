//! The matches of a league.

use arena_scoring::SeatResult;

use super::BotId;
use crate::Amounts;

/// Names a match within a database. It is written `cycle.number`, both from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct MatchId {
    /// The cycle.
    pub cycle: u32,
    /// Tells apart the matches of a cycle.
    pub number: u32,
}

impl MatchId {
    /// Every id that a match of `cycles` can have.
    pub fn all_of(cycles: std::ops::RangeInclusive<u32>) -> std::ops::RangeInclusive<Self> {
        Self { cycle: *cycles.start(), number: 0 }..=Self { cycle: *cycles.end(), number: u32::MAX }
    }
}

impl std::fmt::Display for MatchId {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}.{}", self.cycle, self.number)
    }
}

serde_plain::derive_serialize_from_display!(MatchId);

impl std::str::FromStr for MatchId {
    type Err = String;

    fn from_str(typed: &str) -> Result<Self, String> {
        let parse = || {
            let (cycle, number) = typed.trim().split_once('.')?;
            Some(Self { cycle: cycle.parse().ok()?, number: number.parse().ok()? })
        };
        parse().ok_or_else(|| format!("`{typed}` is not a match; write CYCLE.NUMBER, as in 1.1"))
    }
}

/// A finished match.
#[derive(Clone, Debug, PartialEq)]
pub struct MatchRecord {
    /// Which match it is.
    pub id: MatchId,
    /// Whether it belongs to the present schedule. If not, it is kept in case it does again.
    pub counted: bool,
    /// The rounds, hands or games played.
    pub length: u32,
    /// The actions that the bots chose.
    pub decisions: u64,
    /// A checksum of those actions.
    pub digest: u64,
    /// In seat order.
    pub seats: Vec<SeatRecord>,
}

/// One seat of a finished match.
#[derive(Clone, Debug, PartialEq)]
pub struct SeatRecord {
    /// Who sat there.
    pub bot: BotId,
    /// The mean payoff per unit. `None` leaves the match out of this bot's figures.
    pub payoff: Option<f64>,
    /// The part of that which chance gave, if the league weighs luck and the match was played out.
    pub luck: Option<f64>,
    /// One more than the number of seats that did better.
    pub place: u8,
    /// Buy-ins paid.
    pub buy_ins: u32,
    /// Actions that the rules had to repair.
    pub repairs: u32,
    /// Why it forfeited.
    pub fault: Option<FaultRecord>,
}

impl SeatRecord {
    /// How it ended, for the bot that scoring knows as `bot`.
    pub fn result(&self, bot: usize) -> SeatResult {
        let &Self { payoff, place, buy_ins, .. } = self;
        let luck = self.luck.unwrap_or(0.0);
        SeatResult { bot, payoff, luck, place, buy_ins, has_forfeited: self.fault.is_some() }
    }
}

/// A failure that cost a bot a match.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FaultRecord {
    /// One word, such as `panic`.
    pub kind: String,
    /// The panic message, signal or limit. The bot may have written it.
    pub detail: String,
}

impl std::fmt::Display for FaultRecord {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}: {}", self.kind, self.detail)
    }
}

/// A fault, with where and whose it was.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FaultEntry {
    /// In which match.
    pub id: MatchId,
    /// In which seat, from 0.
    pub seat: u8,
    /// The bot's label.
    pub bot: String,
    /// What happened.
    pub fault: FaultRecord,
    /// The end of what the bot printed.
    pub output: Option<String>,
}

/// What is kept of one seat beside its result. Most seats have none of it.
#[derive(Clone, Debug, PartialEq)]
pub struct Trace {
    /// Which match it is of.
    pub id: MatchId,
    /// Which seat, from 0.
    pub seat: u8,
    /// The seat's actions, in the host's encoding, if the match was recorded.
    pub track: Option<Vec<u8>>,
    /// The end of what its bot printed, if the match had a fault.
    pub output: Option<String>,
    /// With the first seat's track, what an outside game said in the match, in the host's encoding.
    pub tape: Option<Vec<u8>>,
    /// Whether the match was played under `--trust`, where other matches may have changed it.
    pub is_trusted: bool,
    /// What its bot told about its moves, in their order.
    pub notes: Vec<NoteRecord>,
    /// Whether its moves were [kept](KeptMove) as they came, so that their amounts are counted already.
    /// That is never so in one that is read.
    pub was_kept: bool,
}

/// What a bot told about one move.
#[derive(Clone, Debug, PartialEq)]
pub struct NoteRecord {
    /// How often its seat had been asked for an action before.
    pub step: u64,
    /// The bot wrote it. It may be empty.
    pub text: String,
    /// What the move took.
    pub amounts: Amounts,
}

/// A move that was paid for, in a match that is not yet stored.
#[derive(Clone, Debug, PartialEq)]
pub struct KeptMove {
    /// Whose it is, from 0.
    pub seat: u8,
    /// A hash of all that the seat had seen and done.
    pub situation: u64,
    /// Its actions or its fault, in the host's encoding.
    pub answer: Vec<u8>,
    /// The text that came with it.
    pub note: String,
    /// What it took.
    pub amounts: Amounts,
}
