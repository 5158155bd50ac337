//! What a league database holds.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use arena_scoring::{Pairing, Score, SeatResult};
use serde::{Deserialize, Serialize};

use crate::FaultLimit;

/// A league's settings, and the facts about its game that ranking needs.
#[derive(Clone, Debug, PartialEq)]
pub struct League {
    /// The game's name.
    pub game: String,
    /// All the game's settings: a file's contents, or else text.
    pub settings: BTreeMap<String, Vec<u8>>,
    /// The version of the game's rules. Results under different versions are never mixed.
    pub rules_version: u32,
    /// If it is an outside game, what the engine knows of it and where its code is, as JSON.
    pub outside_game: Option<String>,
    /// What scheduling needs to know of the game. Release 0.1 did not store it.
    pub facts: Option<GameFacts>,
    /// The game as the user named it, for captions.
    pub title: String,
    /// What payoffs are averaged over.
    pub unit: String,
    /// The name of each seat, if the seats are different sides.
    pub sides: Vec<String>,
    /// The buy-in for Dr. Neau's formula, if the game has one.
    pub buy_in: Option<f64>,
    /// The big blind of a cash game that has only one.
    pub big_blind: Option<f64>,
    /// Whether its matches have each seat's luck, which [`Score::Adjusted`] needs.
    pub weighs_luck: bool,
    /// Whether the payoffs of a match always add up to the same total.
    pub zero_sum: bool,
    /// The source of all chance. It is below 2^63.
    pub seed: u64,
    /// Whether a match's deal and seeds follow from its cycle and the seats alone, and not from who plays.
    pub common_luck: bool,
    /// Whether each bot also meets itself.
    pub self_play: bool,
    /// The time allowed for one call to a bot.
    pub move_time: Duration,
    /// The time allowed for all the calls to a bot in one match.
    pub match_time: Duration,
    /// Each bot's bank of time for a match, and what each move adds to it.
    pub clock: Option<[Duration; 2]>,
    /// The fuel for each call to a module, if it does not follow from the move time.
    pub fuel: Option<u64>,
    /// Whether bots in C, C++ and Rust are built as modules.
    pub wasm: bool,
    /// The time allowed for loading or constructing a bot.
    pub startup_time: Duration,
    /// The bytes of memory allowed to each bot.
    pub memory: u64,
    /// Whether all of the user's bots are confined, and not only the entries.
    pub sandbox: bool,
    /// Whether not even the entries are.
    pub no_sandbox: bool,
    /// The faults that a bot may have and stay in.
    pub max_faults: FaultLimit,
    /// By label, the faults that disqualified each bot. Release 0.1 did not store them.
    pub final_faults: BTreeMap<String, u64>,
    /// Whether a cycle's duels are played so that all bots advance together. The order decides who
    /// is disqualified first, so a league of release 0.1 keeps that of its ids.
    pub interleaved: bool,
    /// If it is played in rounds and not all against all, how those are paired.
    pub pairing: Option<Pairing>,
    /// The rounds of a Swiss league, if they were given.
    pub rounds: Option<u32>,
    /// With a pairing, the earlier league that gave the seeds.
    pub seeding: Option<Seeding>,
    /// How the league is ranked unless the user says otherwise.
    pub score: Score,
    /// If it is a gauntlet, the labels of the bots that meet the others and not each other.
    pub candidates: BTreeSet<String>,
    /// The part of the schedule that this file is to hold, if not all.
    pub shard: Option<Shard>,
    /// Whether the actions of every match are stored, and not only those of the first few.
    pub record: bool,
    /// Whether what the bots print is stored for the first few matches, and not only after a fault.
    pub keep_output: bool,
    /// The folders and archives of a contest's entries, as absolute paths.
    pub entries: BTreeSet<String>,
    /// The files and folders that each of those entries is given.
    pub provided: Vec<String>,
    /// Those of their entries that cannot play as they are.
    pub rejected: Vec<Rejection>,
    /// Set if it is a contest's ladder, which has no schedule. Each of its cycles is one meeting.
    pub ladder: Option<LadderState>,
    /// The cycles scheduled: in all, or with a pairing in each tie. In a ladder, those that can gain no match.
    pub cycles: u32,
    /// The matches scheduled in each.
    pub cycle_size: u32,
}

impl League {
    /// The matches that its rounds need between `bots`, as far as the `drawn` ties tell.
    pub fn matches_in_rounds(&self, bots: usize, drawn: &[TieRecord]) -> u64 {
        let ties = self.pairing.map_or(0, |pairing| pairing.ties(bots, self.rounds));
        let extra = drawn.iter().map(|tie| u64::from(tie.cycles.saturating_sub(self.cycles)));
        2 * (ties * u64::from(self.cycles) + extra.sum::<u64>())
    }
}

/// Whether a ladder goes on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum LadderState {
    /// Its contest takes uploads.
    Open,
    /// Its contest's deadline has passed.
    Closed,
}

/// An entry that cannot be built or started, or that refuses the game.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Rejection {
    /// Its label.
    pub bot: String,
    /// In one line, which may quote its author's text.
    pub reason: String,
    /// Whether its last good version takes part in its place.
    pub earlier_version_plays: bool,
    /// Whether the label holds a student's name or id.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_student: bool,
}

/// How long a bot has taken over its moves, by the clock on the wall.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct ThinkingRecord {
    /// The moves.
    pub moves: u64,
    /// Their time together.
    pub total: Duration,
    /// That of the slowest.
    pub longest: Duration,
    /// The moves that were made on fuel.
    pub fuelled_moves: u64,
    /// Their fuel together.
    pub total_fuel: f64,
    /// That of the dearest.
    pub most_fuel: u64,
    /// Whether it has said, or shown, that it may play the same match otherwise.
    pub is_unrepeatable: bool,
}

/// The best bots of an earlier league.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Seeding {
    /// The name of its file, without folders.
    pub file: String,
    /// The bots' labels, best first.
    pub labels: Vec<String>,
}

/// The matches between two bots in one round, or a bye.
#[derive(Clone, Debug, PartialEq)]
pub struct TieRecord {
    /// From 1.
    pub round: u32,
    /// The better placed of the two.
    pub bot: BotId,
    /// `None` for a bye.
    pub opponent: Option<BotId>,
    /// Each one's mean over the matches that count for it.
    pub scores: [Option<f64>; 2],
    /// The cycles scheduled so far.
    pub cycles: u32,
    /// Whether it has its result.
    pub is_over: bool,
    /// `None` for a draw, and until it is over. A bye is won.
    pub winner: Option<BotId>,
    /// Whether it stayed level, and went to the better seed.
    pub by_seed: bool,
}

/// What a game is, and how it seats one roster. With these, nobody need build it to list matches.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct GameFacts {
    /// The family whose encoding it uses.
    pub family: String,
    /// A hash of its name and all its settings, the contents of files included.
    pub hash: String,
    /// The seats in a match when there are only two bots.
    pub fewest_seats: usize,
    /// The seats in a match with the whole roster.
    pub most_seats: usize,
    /// For each seat of a duel, the entries of [`BotRecord::games`] that let a bot take it.
    pub admitted: [BTreeSet<String>; 2],
}

impl GameFacts {
    /// The seats in a match when there are `bots` to fill them.
    pub fn seats(&self, bots: usize) -> usize {
        bots.min(self.most_seats).max(self.fewest_seats).clamp(1, u8::MAX.into())
    }

    /// Whether `bot` may take `seat` of a duel.
    pub fn admits(&self, bot: &BotRecord, seat: usize) -> bool {
        bot.games.iter().any(|name| self.admitted[seat].contains(name))
    }
}

/// One of several equal parts of a schedule. It is written `index/count`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Shard {
    /// From 1 to `count`.
    pub index: u32,
    /// The number of parts.
    pub count: u32,
}

impl std::fmt::Display for Shard {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}

impl From<Shard> for String {
    fn from(shard: Shard) -> Self {
        shard.to_string()
    }
}

impl TryFrom<String> for Shard {
    type Error = String;

    fn try_from(typed: String) -> Result<Self, String> {
        typed.parse()
    }
}

impl std::str::FromStr for Shard {
    type Err = String;

    fn from_str(typed: &str) -> Result<Self, String> {
        const MOST_SHARDS: u32 = 100_000;
        let parse = || {
            let (index, count) = typed.split_once('/')?;
            let (index, count) = (index.trim().parse().ok()?, count.trim().parse().ok()?);
            (1 <= index && index <= count && count <= MOST_SHARDS).then_some(Self { index, count })
        };
        parse().ok_or_else(|| format!("expected I/N, with I from 1 to N and N up to {MOST_SHARDS}"))
    }
}

/// Names one build of one bot within a database.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct BotId(pub(crate) u32);

/// A bot of a league, with what is needed to enter it again.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BotRecord {
    /// Its name in the tables.
    pub label: String,
    /// A hash of its code and parameters. Then `#` and a number, if an earlier build had the same hash
    /// and played otherwise or read other files. Then `+` and a hash of any libraries that it brings
    /// along. Compare with [`BotRecord::is_same_build`].
    pub identity: String,
    /// Where its code is.
    pub origin: Origin,
    /// Its name in that library.
    pub name: String,
    /// Its version in that library.
    pub version: String,
    /// The games and sides that it plays, as in its manifest.
    pub games: Vec<String>,
    /// The parameters that were given, with files as absolute paths.
    pub params: Vec<(String, String)>,
    /// Whether its label is a student's.
    pub privacy: Privacy,
}

/// Who may see a bot's label.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Privacy {
    /// Anybody.
    #[default]
    Open,
    /// It holds a student's name or id, so it is not for public pages.
    Student,
    /// It is a student's, and [has been replaced](crate::Store::hiding_students). This is the real one.
    Hidden(String),
}

impl BotRecord {
    /// The label from which its deals and its seeds follow.
    pub fn real_label(&self) -> &str {
        if let Privacy::Hidden(label) = &self.privacy { label } else { &self.label }
    }

    /// Whether both play alike, as far as their identities tell. Release 0.1 stored only the part
    /// before the `+`, so an identity without one matches any that begins with it.
    pub fn is_same_build(&self, other: &Self) -> bool {
        self.identity == other.identity || self.widens(other) || other.widens(self)
    }

    /// Whether they are the same build, or differ only in what follows the `#`.
    pub fn has_same_code(&self, other: &Self) -> bool {
        let (own, other) = (self.with_revision(None), other.with_revision(None));
        own.is_same_build(&other)
    }

    /// The same, with this number after the `#` of its identity, or with none.
    pub fn with_revision(&self, revision: Option<usize>) -> Self {
        let end = |marks: &[char]| self.identity.find(marks).unwrap_or(self.identity.len());
        let (hash, rest) = (&self.identity[..end(&['#', '+'])], &self.identity[end(&['+'])..]);
        let revision = revision.map(|number| format!("#{number}")).unwrap_or_default();
        Self { identity: format!("{hash}{revision}{rest}"), ..self.clone() }
    }

    /// Whether this identity is that of `other`, with a hash of further files.
    pub(crate) fn widens(&self, other: &Self) -> bool {
        self.identity.split_once('+').is_some_and(|(narrow, _)| narrow == other.identity)
    }
}

/// The hashes of the files that a bot or game has read, by their paths. A path within its own folder is
/// relative to that.
pub type FileHashes = BTreeMap<String, String>;

/// Whether a file that both have read was different.
pub fn files_conflict(one: &FileHashes, other: &FileHashes) -> bool {
    one.iter().any(|(path, hash)| other.get(path).is_some_and(|other| other != hash))
}

/// Where a bot's code is. Paths are absolute.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Origin {
    /// In the arena itself.
    Shipped,
    /// In a library or a Python file, or in what a bot file names.
    File(String),
    /// In the private copy of a contest's entry.
    Entry {
        /// What was handed in, or the export that it was part of.
        path: String,
        /// A hash of that, as it was then.
        contents: String,
    },
    /// In a program.
    Command {
        /// The command, as it was given.
        line: String,
        /// Where it runs.
        folder: String,
    },
}

impl Origin {
    /// Whether this shows that the bot speaks the text protocol. A folder or a zip may do so too.
    pub fn is_program(&self) -> bool {
        match self {
            Self::Shipped => false,
            Self::File(path) | Self::Entry { path, .. } => path.to_lowercase().ends_with(".py"),
            Self::Command { .. } => true,
        }
    }
}

/// Whether a stored bot is in the league.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BotStatus {
    /// It takes part.
    Active,
    /// It had too many faults.
    Disqualified,
    /// It was left off the roster, or another build took its place.
    Withdrawn,
}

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
#[derive(Clone, Debug, PartialEq, Eq)]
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
}
