//! What a supervisor and its worker say to each other. Both are the same program.

use std::borrow::Cow;
use std::path::PathBuf;
use std::time::Duration;

use arena_core::game_code::Change;
use arena_core::params::{Kind, Values};
use arena_core::referee::{Fault, Probabilities};
use arena_core::{Action, Briefing, LocalResponse, Seed, Word};
use arena_wasm::FuelUse;
use serde::{Deserialize, Serialize};

use super::code::Code;
use crate::error::GameError;
use crate::games::{GameAnswer, GameCall, GameChoice};
use crate::job::{Job, JobResult, Seating};
use crate::limits::Limits;
use crate::thinking::Thinking;

/// Which bot of a library is meant, and its parameters.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct BotSettings {
    pub(crate) name: String,
    pub(crate) values: Values,
    /// What takes the place of `values` in some roles.
    pub(crate) by_role: Vec<(String, Values)>,
    /// Each parameter's. A worker does not need them.
    #[serde(skip)]
    pub(crate) kinds: Vec<(String, Kind)>,
}

/// A file of so many bytes is sent to a program once, and not for each match.
const BULKY: usize = 1 << 16;

impl BotSettings {
    /// The name and the contents of each file among `values` that is dear to send.
    pub(crate) fn bulky_files(&self) -> impl Iterator<Item = (&str, &[u8])> {
        let is_file = |name: &str| self.kinds.iter().any(|it| it.0 == name && it.1 == Kind::File);
        self.values.iter().filter(move |(name, value)| value.len() >= BULKY && is_file(name))
    }

    /// The files that the bot reads in place, in any role.
    pub(crate) fn large_files(&self) -> impl Iterator<Item = PathBuf> {
        let all = self.by_role.iter().map(|(_, values)| values).chain([&self.values]);
        let is_large =
            |name: &str| self.kinds.iter().any(|it| it.0 == name && it.1 == Kind::LargeFile);
        let large = all.flat_map(Values::iter).filter(move |(name, _)| is_large(name));
        large.filter_map(|(_, path)| Some(str::from_utf8(path).ok()?.into()))
    }
}

/// How a worker makes one bot.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct LibraryBot {
    pub(crate) code: Code,
    pub(crate) settings: BotSettings,
}

/// How a worker builds the game.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct WorkerConfig {
    pub(crate) game: GameChoice,
    /// The number of bots that it is built for.
    pub(crate) headcount: usize,
    /// The bots', from which the game's own follow.
    pub(crate) limits: Limits,
    /// What sets the price of a module's step ahead.
    pub(crate) step_time: Duration,
}

/// A measurement of one bot, for which the game makes players of its own.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) enum Probe {
    Exploitability(Seed),
    ExactExploitability(Seed),
    /// For so many units.
    LocalResponses(Seed, u32),
}

/// What a [`Probe`] has found. The game may have neither.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Probed {
    pub(crate) exploitability: Option<f64>,
    pub(crate) responses: Vec<LocalResponse>,
}

/// Each request gets one reply.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) enum Request<'a> {
    /// Of the library that the worker was launched for, under these limits. Answered by [`Reply::Manifest`].
    Describe(Limits),
    /// A module's file. Answered by its machine code as a [`Reply::Answer`], or a refusal.
    Compile(Cow<'a, [u8]>),
    /// Of the game that the worker was launched for. Answered by [`Reply::Manifest`].
    DescribeGame,
    /// Readies that for so many seats. Answered by its facts as a [`Reply::Manifest`], or a refusal.
    ConfigureGame(Values, usize),
    /// Answered by [`Reply::Game`].
    Game(GameCall),
    /// Must come before any of the requests below.
    Open(Box<WorkerConfig>),
    /// Replaces the list of bots, which has gaps for those that the worker never plays.
    Bots(Vec<Option<LibraryBot>>),
    /// Answered by [`Reply::Played`].
    Play(Cow<'a, [Job]>),
    /// Of the bot at this position. Answered by [`Reply::Probed`].
    Probe(usize, Probe),
    /// Loads the first bot's code and readies it for the game, with this seed for its chance.
    SetUp(Seed),
    /// Has a template make a player and drop it, which fills the bot's cache.
    Rehearse(Seating, String),
    /// Answered by the fork. The worker reads on once that has ended.
    Fork,
    /// Seats one bot, in a role, in a match that the supervisor referees.
    Sit(Seating, String),
    /// Comes before each [`Request::Act`] of a bot that is briefed.
    Brief(Cow<'a, Briefing>),
    Act {
        view: Cow<'a, [Word]>,
        legal: Cow<'a, [[Word; 2]]>,
        /// What has happened to an outside game's position since the bot last acted.
        news: Vec<Change>,
        /// What is in its bank, under a clock.
        time_left: Option<Duration>,
    },
    /// The answer to [`Reply::Asks`], after which the bot goes on with its move.
    Answered(GameAnswer),
    /// Answered by [`Reply::Observed`].
    Observe { view: Cow<'a, [Word]> },
    /// Answered by [`Reply::Probabilities`].
    Probabilities { views: Vec<Cow<'a, [Word]>>, legal: Cow<'a, [[Word; 2]]> },
    /// Answered by [`Reply::Answer`].
    Question(String),
    /// Answered by [`Reply::Left`].
    Leave,
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) enum Reply {
    /// The last words of a worker whose bot was looking ahead. Another reply may follow.
    Line(Vec<Word>),
    Done,
    Manifest(String),
    Played {
        /// Of the first jobs, at least one. A worker stops at a fault, or when its time slice is over.
        outcomes: Vec<JobResult>,
        /// Whether a bot has left processes behind, which end only with the worker.
        has_children: bool,
        /// By position in the list of bots.
        thinking: Vec<(usize, Thinking)>,
    },
    Probed(Probed),
    Seated {
        /// Whether an outside game must be asked for its views.
        reads_views: bool,
        /// Whether the bot has left something in its cache.
        has_cached: bool,
        /// Whether its set-up may have drawn chance.
        drew_chance: bool,
        is_briefed: bool,
    },
    /// Whether it is to be shown further endings.
    Observed(bool),
    Acted(Action),
    Probabilities(Option<Vec<Probabilities>>),
    Left(FuelUse),
    /// The bot is looking ahead.
    Asks(GameCall),
    Game(GameAnswer),
    GameFailed(Box<GameError>),
    Answer(Vec<u8>),
    /// Why the bot will not take its seat.
    Refused(String),
    Fault(Fault),
    /// A library cannot be loaded, or the request makes no sense. That is an error, never a result.
    Broken(String),
}
