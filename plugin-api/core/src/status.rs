//! How a position of a game's code changes, and what the code says of it.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::player::Abort;
use crate::{Action, Rng, Seat, Word};

/// An action for each of the [turns](Status::turns) of a position, in their order.
pub type Actions = Vec<Action>;

/// A way in which a position changes. A seed is the only source of that change's chance.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Change {
    /// A match begins.
    Start(u64),
    /// It becomes the position in which a seat has this view.
    Load(Seat, Vec<Word>),
    /// The seats that are to act do so.
    Play(Actions, u64),
    /// Uniformly random actions are played.
    PlayOut {
        /// It also decides the actions.
        seed: u64,
        /// The steps after which to stop, if the game is not over by then.
        most: u32,
    },
}

/// Who is to act in a position and what they may do, or else how the game has ended.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Status {
    /// Each choice that is to be made: its seat, and where its share of `actions` ends. A whole move
    /// is one turn. A move in parts has one for each part, and those follow one another.
    pub turns: Vec<(Seat, usize)>,
    /// The legal actions of those turns, one turn after another.
    pub actions: Vec<Action>,
    /// By seat, once no seat is to act.
    pub payoffs: Vec<f64>,
    /// Whether the change that led here used its seed for chance.
    pub had_chance: bool,
    /// The steps of that change, if it was a [`Change::PlayOut`].
    pub steps: u32,
}

impl Status {
    /// Whether the game has ended.
    #[inline]
    pub fn is_over(&self) -> bool {
        self.turns.is_empty()
    }

    /// The seat and the legal actions of each turn.
    #[inline]
    pub fn legal(&self) -> impl Iterator<Item = (Seat, &[Action])> {
        self.turns.iter().scan(0, |start, &(seat, end)| {
            Some((seat, self.actions.get(std::mem::replace(start, end)..end).unwrap_or_default()))
        })
    }

    /// The same of the turn at `index`.
    #[inline]
    pub fn turn(&self, index: usize) -> Option<(Seat, &[Action])> {
        let &(seat, end) = self.turns.get(index)?;
        let start = index.checked_sub(1).map_or(0, |before| self.turns[before].1);
        Some((seat, self.actions.get(start..end).unwrap_or_default()))
    }

    /// The places of the turns of `seat`, which are none unless it is to act.
    #[inline]
    pub fn turns_of(&self, seat: Seat) -> Range<usize> {
        let start = self.turns.iter().take_while(|turn| turn.0 != seat).count();
        start..start + self.turns[start..].iter().take_while(|turn| turn.0 == seat).count()
    }

    /// The seats to act, each once.
    pub fn seats(&self) -> impl Iterator<Item = Seat> {
        self.turns.chunk_by(|a, b| a.0 == b.0).map(|turns| turns[0].0)
    }

    /// A uniformly random action for each turn, of which each must have one.
    #[inline]
    pub fn random_actions(&self, rng: &mut Rng) -> Actions {
        self.legal().map(|(_, legal)| *rng.pick(legal)).collect()
    }

    /// Whether some seat is to act, and each turn has an action.
    #[inline]
    pub fn can_go_on(&self) -> bool {
        !self.is_over() && self.legal().all(|(_, legal)| !legal.is_empty())
    }

    /// Gives `seat` a turn, with the actions that were added since the last.
    #[inline]
    pub fn end_turn(&mut self, seat: Seat) {
        self.turns.push((seat, self.actions.len()));
    }

    /// Empties it, and keeps its memory.
    #[inline]
    pub fn clear(&mut self) {
        self.turns.clear();
        self.actions.clear();
        self.payoffs.clear();
        (self.had_chance, self.steps) = (false, 0);
    }

    /// Becomes a copy of `other`, and keeps its memory.
    #[inline]
    pub fn assign(&mut self, other: &Self) {
        self.turns.clone_from(&other.turns);
        self.actions.clone_from(&other.actions);
        self.payoffs.clone_from(&other.payoffs);
        (self.had_chance, self.steps) = (other.had_chance, other.steps);
    }
}

/// What a game has done wrong. No bot is to blame, and no match with one has a result.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[error("{what}")]
pub struct GameFailure {
    /// In a sentence.
    pub what: String,
    /// The end of what it printed, such as a traceback.
    pub output: String,
}

impl GameFailure {
    /// The abort for a game that has printed nothing that we know of.
    pub fn abort(what: impl Into<String>) -> Abort {
        Abort::new(Self { what: what.into(), output: String::new() })
    }
}
