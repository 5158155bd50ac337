//! Holds a game's code to what it has declared.

use crate::player::Abort;
use crate::status::{GameFailure, Status};
use crate::{Bounds, text};

const MOST_ACTIONS: usize = 1_000_000;
const MOST_PARTS: usize = 10_000;

/// What a game has declared, and is held to in every position.
#[derive(Clone, Copy, Debug, serde::Serialize, serde::Deserialize)]
pub struct Promises {
    /// The seats of a match.
    pub seats: usize,
    /// What any seat can be paid.
    pub bounds: Bounds,
    /// The steps within which every match ends.
    pub most_steps: u32,
}

impl Promises {
    /// Fails if `status`, after so many `steps`, breaks the promises, if there are any.
    #[inline]
    pub(crate) fn hold(promises: Option<Self>, status: &Status, steps: u32) -> Result<(), Abort> {
        promises.map_or(Ok(()), |it| it.check(status, steps).map_err(GameFailure::abort))
    }

    #[inline]
    fn check(&self, status: &Status, steps: u32) -> Result<(), String> {
        match status.turns[..] {
            [(seat, 1..MOST_ACTIONS)]
                if seat.index() < self.seats
                    && steps < self.most_steps
                    && !status.actions.is_empty() =>
            {
                Ok(())
            }
            _ => self.check_unusual(status, steps),
        }
    }

    fn check_unusual(&self, status: &Status, steps: u32) -> Result<(), String> {
        let Self { seats, bounds: Bounds { worst, best }, most_steps } = *self;
        let (mut seen, mut latest, mut parts, mut actions) = (0_u32, None, 0, 0);
        for (seat, legal) in status.legal() {
            let (index, is_new) = (seat.index(), latest.replace(seat) != Some(seat));
            (parts, actions) =
                if is_new { (1, legal.len()) } else { (parts + 1, actions + legal.len()) };
            return Err(if index >= seats {
                format!("it says that seat {index} is to act, but the seats are 0 to {}", seats - 1)
            } else if is_new && seen >> index & 1 == 1 {
                format!("it says twice in one step that seat {index} is to act")
            } else if legal.is_empty() && status.turns_of(seat).len() > 1 {
                format!("it offers seat {index} no action for part {parts} of its move")
            } else if legal.is_empty() {
                format!("it says that seat {index} is to act, but offers it no action")
            } else if actions >= MOST_ACTIONS {
                format!("it offers {MOST_ACTIONS} actions or more; give such a move in parts")
            } else if parts > MOST_PARTS {
                format!("it gives a move more than {MOST_PARTS} parts")
            } else {
                seen |= 1 << index;
                continue;
            });
        }
        if !status.is_over() {
            let endless = || format!("it has not ended after {most_steps} steps (`most_steps`)");
            return if steps < most_steps { Ok(()) } else { Err(endless()) };
        }
        if status.payoffs.len() != seats {
            return Err(format!(
                "its result has {} payoffs for {seats} seats",
                status.payoffs.len()
            ));
        }
        // Sums of fractions may miss a bound by a rounding error.
        let slack = (best - worst) * 1e-9;
        match status.payoffs.iter().position(|it| !(worst - slack..=best + slack).contains(it)) {
            None => Ok(()),
            Some(seat) => {
                let [paid, worst, best] = [status.payoffs[seat], worst, best].map(text::number);
                Err(format!(
                    "it pays {paid} to seat {seat}, outside its `payoffs` of {worst} to {best}"
                ))
            }
        }
    }
}
