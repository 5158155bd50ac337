//! What a supervisor and its worker say to each other. Both are the same program.

use std::io::{self, Read, Write};
use std::time::Duration;

use arena_games::params::Values;
use arena_games::referee::{self, Fault, Player, Verdict};
use arena_games::{Action, Assessment, Game, Info, Journal, Role, Seat, Seed, Word, tape};
use arena_sdk::host::NoStart;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::game::GameChoice;
use crate::library::Code;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Limits {
    pub(crate) move_time: Duration,
    pub(crate) match_time: Duration,
    pub(crate) startup_time: Duration,
    /// In bytes.
    pub(crate) memory: u64,
    pub(crate) sandbox: bool,
}

/// How a worker makes one entrant.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct BotSource {
    pub(crate) code: Code,
    pub(crate) name: String,
    /// As in its manifest.
    pub(crate) games: Vec<String>,
    pub(crate) values: Values,
    /// What takes the place of `values` in some roles.
    pub(crate) by_role: Vec<(String, Values)>,
}

impl BotSource {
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
    pub(crate) wants_assessments: bool,
}

impl Venue {
    /// The same game with one of the bots, which is then at position 0.
    pub(super) fn only(&self, bot: usize) -> Self {
        Self { game: self.game.clone(), bots: vec![self.bots[bot].clone()], ..*self }
    }
}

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
        players: impl IntoIterator<Item = Result<P, Fault>>,
    ) -> Verdict {
        let play = if self.is_recorded { tape::record } else { referee::play };
        play(game, self.deal, players, &mut Journal::silent())
    }
}

/// Each request gets one reply.
#[derive(Debug, Serialize, Deserialize)]
pub(super) enum Request {
    /// Answered by [`Reply::Manifest`].
    Describe(Code),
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
    Assess,
    Leave,
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) enum Reply {
    Done,
    Manifest(String),
    /// The verdicts of the first jobs, at least one. A worker stops when its time slice is over.
    Played(Vec<Verdict>),
    /// `None` if the game cannot measure exploitability.
    Probed(Option<f64>),
    Acted(Action),
    Assessed(Vec<Assessment>),
    NoStart(NoStart),
    Fault(Fault),
    /// A library cannot be loaded, or the request makes no sense. That is an error, never a result.
    Broken(String),
}

/// A message with its length in front.
pub(super) fn frame(message: &impl Serialize) -> io::Result<Vec<u8>> {
    let mut bytes = postcard::to_extend(message, vec![0; 4]).map_err(io::Error::other)?;
    let length = u32::try_from(bytes.len() - 4).map_err(io::Error::other)?;
    bytes[..4].copy_from_slice(&length.to_le_bytes());
    Ok(bytes)
}

pub(super) fn send(channel: &mut impl Write, message: &impl Serialize) -> io::Result<()> {
    channel.write_all(&frame(message)?)
}

/// Gathers a message over as many reads as it takes. Messages alternate with their replies, so
/// there is never a second one behind it.
#[derive(Default)]
pub(super) struct Inbox {
    bytes: Vec<u8>,
    filled: usize,
}

impl Inbox {
    /// Reads once, and returns the message if it is now whole.
    pub(super) fn read<T: DeserializeOwned>(
        &mut self,
        channel: &mut impl Read,
    ) -> io::Result<Option<T>> {
        // Room is made as bytes arrive, so that a corrupt length costs no memory.
        if self.filled == self.bytes.len() {
            self.bytes.resize((2 * self.filled).max(1 << 12), 0);
        }
        match channel.read(&mut self.bytes[self.filled..])? {
            0 => return Err(io::ErrorKind::UnexpectedEof.into()),
            count => self.filled += count,
        }
        let Some((length, body)) = self.bytes[..self.filled].split_first_chunk() else {
            return Ok(None);
        };
        if body.len() < u32::from_le_bytes(*length) as usize {
            return Ok(None);
        }
        let message = postcard::from_bytes(body).map_err(io::Error::other);
        self.filled = 0;
        message.map(Some)
    }
}
