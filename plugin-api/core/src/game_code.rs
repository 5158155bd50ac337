//! The code of a game that keeps its own positions: an outside game, or a built-in one in which a
//! bot looks ahead. It may be in this process or another, and is never trusted.

use serde::{Deserialize, Serialize};

use crate::look_ahead::Slot;
use crate::player::Abort;
pub use crate::status::{Actions, Change, GameFailure, Status};
use crate::survey::{Node, Survey};
use crate::tensors::Layout;
use crate::{Action, Seat, Word};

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
    fn view(&mut self, slot: Slot, seat: Option<Seat>, detail: Detail) -> Result<Vec<Word>, Abort>;

    /// The same of the present position, for the referee and not for a bot that looks ahead.
    fn show(&mut self, seat: Option<Seat>, detail: Detail) -> Result<Vec<Word>, Abort> {
        self.view(Slot::PRESENT, seat, detail)
    }

    /// That of its tensors, if it has any.
    fn layout(&mut self) -> Result<Option<Layout>, Abort> {
        Ok(None)
    }

    /// Writes the observation of `seat` into `values`, which come as zeros and have the layout's size. It
    /// adds to `indices` that of each of the seat's `legal` actions.
    fn tensor(
        &mut self,
        _slot: Slot,
        _seat: Seat,
        _legal: &[Action],
        _values: &mut [f32],
        _indices: &mut Vec<usize>,
    ) -> Result<(), Abort> {
        Err(Abort::new("this game has no tensors"))
    }

    /// Has [`survey`](crate::survey_from) done in the code's own process. `None` if that is this one.
    fn survey_afar(
        &mut self,
        _: Slot,
        _: &Survey,
        _: &mut Status,
    ) -> Option<Result<Vec<Node>, Abort>> {
        None
    }

    /// JSON with which a bot can run the game in its own process, if the game gives any.
    fn lend(&mut self, _what: Loan) -> Result<Option<String>, Abort> {
        Ok(None)
    }

    /// Its process, if it has one of its own.
    fn process(&mut self) -> Option<&mut dyn GameProcess> {
        None
    }
}

/// What a game may lend to a bot.
#[derive(Clone, Copy, Debug)]
pub enum Loan {
    /// Its code and its settings.
    Rules,
    /// A copy of this position, whose chance follows from this seed.
    Snapshot(Slot, u64),
}

/// What is known of a game's process from outside.
pub trait GameProcess {
    /// What it has spent computing or asleep in its calls since this was last asked. Waiting for a
    /// processor does not count.
    fn take_time(&mut self) -> std::time::Duration;

    /// Whether it is far enough from its limit of memory to keep more positions.
    fn has_room(&mut self) -> bool;
}

/// How much of a view is wanted. Each has all that the one before has, and may cost a call more.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Detail {
    /// The names of the legal actions.
    Names,
    /// What a bot reads.
    Data,
    /// A drawing and a scene, for a person.
    Drawing,
}
