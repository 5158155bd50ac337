//! What is kept of a match.

use serde::{Deserialize, Serialize};

use crate::player::Fault;
use crate::{Action, Seat};

/// How a match ended.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Verdict {
    /// The rounds, hands or games played.
    pub length: u32,
    /// The actions that the players chose.
    pub decisions: u64,
    /// A checksum of those actions, in order.
    pub digest: u64,
    /// One entry per seat.
    pub seats: Vec<SeatVerdict>,
}

impl Verdict {
    /// The seats that forfeited, and why.
    pub fn faults(&self) -> impl Iterator<Item = (Seat, &Fault)> {
        let seats = Seat::all(self.seats.len()).zip(&self.seats);
        seats.filter_map(|(seat, own)| Some((seat, own.fault.as_ref()?)))
    }

    /// Whether any seat forfeited.
    pub fn has_fault(&self) -> bool {
        self.faults().next().is_some()
    }
}

/// How a match ended for one seat.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SeatVerdict {
    /// The mean payoff per unit. `None` if the opponent's fault left nothing fair to count.
    pub payoff: Option<f64>,
    /// As in its [outcome](crate::SeatOutcome::luck). A forfeit has none.
    pub luck: Option<f64>,
    /// One more than the number of seats that did better.
    pub place: u8,
    /// Buy-ins paid.
    pub buy_ins: u32,
    /// Actions that the rules had to repair.
    pub repairs: u32,
    /// The seat's first fault.
    pub fault: Option<Fault>,
    /// What the seat did, if the match was [recorded](crate::tape::record).
    pub track: Option<Track>,
}

/// What one seat did in a match. League databases store these fields, in this order.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Track {
    /// The views that it took without failing. `None` if it never sat down.
    pub(crate) views: Option<u64>,
    /// The actions that it chose, an illegal last one included.
    pub(crate) actions: Vec<Action>,
}

impl Track {
    /// Whether both chose the same actions, as far as the shorter goes.
    pub fn agrees_with(&self, other: &Self) -> bool {
        self.actions.iter().zip(&other.actions).all(|(own, other)| own == other)
    }
}
