//! The code of a game that keeps its own positions: an outside game, or a built-in one in which a
//! bot looks ahead. It may be in this process or another, and is never trusted.

use serde::{Deserialize, Serialize};

use crate::look_ahead::Slot;
use crate::player::Abort;
use crate::{Action, Rng, Seat, Word};

/// An action for each seat. Those of seats that are not to act mean nothing.
pub type Actions = [Action; Seat::MAX];

/// Keeps positions in numbered slots, and plays on from them. [`Positions`](crate::Positions) is its
/// only caller, and passes only slots that are filled and actions that are legal.
///
/// A failure of the game itself is an [`Abort`] that wraps a [`GameFailure`].
pub trait GameCode: Send {
    /// Changes the position in `slot`, and describes the new one in `status`, which comes empty.
    fn change(&mut self, slot: Slot, change: &Change, status: &mut Status) -> Result<(), Abort>;

    /// Fills `into` with a copy of the position in `from`.
    fn copy(&mut self, into: Slot, from: Slot) -> Result<(), Abort>;

    /// What `seat`, or else a spectator, sees of a position, in the encoding of the game's family.
    fn view(&mut self, slot: Slot, seat: Option<Seat>, parts: Parts) -> Result<Vec<Word>, Abort>;

    /// The same of the present position, for the referee and not for a bot that looks ahead.
    fn show(&mut self, seat: Option<Seat>, parts: Parts) -> Result<Vec<Word>, Abort> {
        self.view(Slot::PRESENT, seat, parts)
    }

    /// Its process, if it has one of its own.
    fn process(&mut self) -> Option<&mut dyn GameProcess> {
        None
    }
}

/// What is known of a game's process from outside.
pub trait GameProcess {
    /// What it has spent computing or asleep in its calls since this was last asked. Waiting for a
    /// processor does not count.
    fn take_time(&mut self) -> std::time::Duration;

    /// Whether it is far enough from its limit of memory to keep more positions.
    fn has_room(&mut self) -> bool;
}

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
    /// Each seat to act, and where its part of `actions` ends.
    pub turns: Vec<(Seat, usize)>,
    /// The legal actions of those seats, one seat after another.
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

    /// Each seat to act, with its legal actions.
    #[inline]
    pub fn legal(&self) -> impl Iterator<Item = (Seat, &[Action])> {
        self.turns.iter().scan(0, |start, &(seat, end)| {
            Some((seat, self.actions.get(std::mem::replace(start, end)..end).unwrap_or_default()))
        })
    }

    /// The legal actions of `seat`, which are none unless it is to act.
    #[inline]
    pub fn legal_of(&self, seat: Seat) -> &[Action] {
        self.legal().find(|turn| turn.0 == seat).map_or(&[], |turn| turn.1)
    }

    /// A uniformly random action for each seat to act, of which each must have one.
    #[inline]
    pub fn random_actions(&self, rng: &mut Rng) -> Actions {
        let mut actions = [Action(0); _];
        self.legal().for_each(|(seat, legal)| actions[seat.index()] = *rng.pick(legal));
        actions
    }

    /// Whether some seat is to act, and each that is has an action.
    #[inline]
    pub fn can_go_on(&self) -> bool {
        !self.is_over() && self.legal().all(|(_, legal)| !legal.is_empty())
    }

    /// Gives `seat` the actions that were added since the last turn.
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

/// How much of a view is wanted. Each has all that the one before has, and may cost a call more.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Parts {
    /// The names of the legal actions.
    Names,
    /// What a bot reads.
    Data,
    /// A drawing and a scene, for a person.
    Drawing,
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
