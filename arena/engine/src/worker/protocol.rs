//! What a supervisor and its worker say to each other. Both are the same program.

use std::borrow::Cow;
use std::path::PathBuf;
use std::time::Duration;

use arena_core::game_code::Change;
use arena_core::params::{Kind, Values};
use arena_core::referee::Fault;
use arena_core::{Action, LocalResponse, Seed, Word};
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
    /// As in its manifest.
    pub(crate) takes_limits: bool,
}

impl BotSettings {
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
}

/// Each request gets one reply. Several may be sent before the first is answered.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) enum Request<'a> {
    Ping,
    /// Of the library that the worker was launched for. Answered by [`Reply::Manifest`].
    Describe,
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
    /// Of the first bot. Answered by [`Reply::Probed`].
    Probe(Seed),
    /// To the first bot, for so many units. Answered by [`Reply::Responded`].
    Respond(Seed, u32),
    /// Loads the one bot's code and readies it for the game, as a template does.
    Enter,
    /// Answered by the fork. The worker reads on once that has ended.
    Fork,
    /// Whether the seated bot has filled its cache. Answered by [`Reply::HasCached`].
    HasCached,
    /// Seats one bot, in a role, in a match that the supervisor referees.
    Sit(Seating, String),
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
    Observe {
        view: Cow<'a, [Word]>,
    },
    /// Answered by [`Reply::Answer`].
    Question(String),
    Leave,
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) enum Reply {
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
    /// `None` if the game cannot measure exploitability.
    Probed(Option<f64>),
    Responded(Vec<LocalResponse>),
    Seated {
        /// Whether an outside game must be asked for its views.
        reads_views: bool,
    },
    HasCached(bool),
    Acted(Action),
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
