//! A league's settings, and what it notes beside its matches.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use arena_scoring::{Pairing, Score};
use serde::{Deserialize, Serialize};

use super::{BotId, BotRecord};
use crate::{Budget, FaultLimit, Price};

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
    /// A further unit in which payoffs are shown.
    pub display_unit: Option<crate::DisplayUnit>,
    /// The score for which its matches have each seat's luck, if any.
    pub luck_for: Option<Score>,
    /// Whether a duel has played it last. Only then may a verdict decide its cycles.
    pub is_duel: bool,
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
    /// The most that its remote bots may spend, in all its runs.
    pub budget: Option<Budget>,
    /// If that has stopped it, the cycles that it was to have.
    pub planned_cycles: Option<u32>,
    /// What the bots' amounts cost.
    pub prices: Vec<Price>,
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
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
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

serde_plain::derive_serialize_from_display!(Shard);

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
