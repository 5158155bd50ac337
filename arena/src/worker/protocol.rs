//! What a supervisor and its worker say to each other. Both are the same program.

use arena_games::params::Values;
use arena_games::referee::{self, Abort, Fault, Player, Stop, Verdict};
use arena_games::{Action, Game, Info, Journal, Role, Seat, Seed, Word, tape};
use arena_sdk::host::NoStart;

use serde::{Deserialize, Serialize};

use crate::game::GameChoice;
use crate::library::{Code, Program};
use crate::linux::Confinement;

/// What runs a bot.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Body {
    Library(Code),
    Program(Program),
}

impl Body {
    /// What it may do under `--sandbox`.
    pub(super) fn confinement(&self) -> Confinement {
        match self {
            Self::Library(_) => Confinement::default(),
            Self::Program(program) => {
                Confinement { grants: program.grants(), may_start_programs: true }
            }
        }
    }
}

/// How a worker makes one entrant.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct BotSource {
    pub(crate) body: Body,
    pub(crate) name: String,
    /// As in its manifest.
    pub(crate) games: Vec<String>,
    pub(crate) values: Values,
    /// What takes the place of `values` in some roles.
    pub(crate) by_role: Vec<(String, Values)>,
}

impl BotSource {
    pub(crate) fn is_program(&self) -> bool {
        matches!(self.body, Body::Program(_))
    }

    pub(crate) fn plays_role(&self, game: &Info, role: &Role) -> bool {
        Seat::all(game.seats())
            .any(|seat| role.seat.is_none_or(|own| own == seat) && self.plays_in(game, seat))
    }

    pub(crate) fn plays_in(&self, game: &Info, seat: Seat) -> bool {
        self.games.iter().any(|name| game.admits(name, seat))
    }
}

/// A game and the bots that may be asked to play it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Venue {
    pub(crate) game: GameChoice,
    /// What the game is built for. Disqualified bots stay in `bots` but do not count here.
    pub(crate) entrants: usize,
    pub(crate) bots: Vec<BotSource>,
    /// An extension that each library is asked for after its match.
    pub(crate) question: Option<String>,
}

impl Venue {
    /// The same game with one of the bots, which is then at position 0.
    pub(super) fn only(&self, bot: usize) -> Self {
        let (game, question) = (self.game.clone(), self.question.clone());
        Self { game, question, bots: vec![self.bots[bot].clone()], ..*self }
    }
}

/// By seat, the answers to [`Venue::question`]. One that was not given is empty.
pub(crate) type Answers = Vec<Vec<u8>>;

/// One match to play.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Job {
    pub(crate) deal: Seed,
    /// For each seat, a position in [`Venue::bots`] and that bot's seed.
    pub(crate) seats: Vec<(usize, Seed)>,
    /// Whether the verdict is to have each seat's track.
    pub(crate) is_recorded: bool,
}

impl Job {
    /// Referees the match between `players`.
    pub(crate) fn play<P: Player>(
        &self,
        game: &dyn Game,
        players: impl IntoIterator<Item = Result<P, Stop>>,
        ask: impl FnMut(&mut P) -> Result<Vec<u8>, Stop>,
    ) -> Result<(Verdict, Answers), Abort> {
        let play = if self.is_recorded { tape::record } else { referee::play_and_ask };
        play(game, self.deal, players, &mut Journal::silent(), ask)
    }
}

/// Each request gets one reply.
#[derive(Debug, Serialize, Deserialize)]
pub(super) enum Request {
    Ping,
    /// Of the library that the worker was launched for. Answered by [`Reply::Manifest`].
    Describe,
    /// Must come before any of the requests below.
    Open(Venue),
    /// Replaces the bots of the venue.
    Bots(Vec<BotSource>),
    /// Answered by [`Reply::Played`].
    Play(Vec<Job>),
    /// Answered by [`Reply::Probed`].
    Probe {
        bot: usize,
        seed: Seed,
    },
    /// Seats one bot in a match that the supervisor referees.
    Sit {
        bot: usize,
        seat: Seat,
        seed: Seed,
        role: String,
    },
    Act {
        view: Vec<Word>,
        legal: Vec<[Word; 2]>,
    },
    Observe {
        view: Vec<Word>,
    },
    /// Puts the question of the venue. Answered by [`Reply::Answered`].
    Ask,
    Leave,
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) enum Reply {
    Done,
    Manifest(String),
    Played {
        /// Of the first jobs, at least one. A worker stops at a fault, or when its time slice is over.
        verdicts: Vec<Verdict>,
        /// One for each verdict if there is a question, and else none.
        answers: Vec<Answers>,
        /// Whether a bot has left processes behind, which end only with the worker.
        has_children: bool,
    },
    /// `None` if the game cannot measure exploitability.
    Probed(Option<f64>),
    Acted(Action),
    Answered(Vec<u8>),
    NoStart(NoStart),
    Fault(Fault),
    /// A library cannot be loaded, or the request makes no sense. That is an error, never a result.
    Broken(String),
}
