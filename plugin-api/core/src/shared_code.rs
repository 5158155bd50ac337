//! Lets one instance of a game's code hold many matches at once.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use crate::game_code::{Change, Detail, GameCode, GameProcess, Loan, Status};
use crate::look_ahead::Slot;
use crate::player::Abort;
use crate::tensors::Layout;
use crate::{Action, OpenCode, Seat, Word};

/// Says which of several matches is the present one. Clones are linked.
///
/// Each has a slot of the code's for itself. Copies last only for one decision, so all share the rest.
#[derive(Clone)]
pub struct MatchSwitch {
    present: Arc<AtomicU32>,
    matches: u32,
}

impl MatchSwitch {
    /// For so many `matches`.
    pub fn new(matches: u32) -> Self {
        Self { present: Arc::default(), matches }
    }

    /// Makes [`Slot::PRESENT`] stand for the match with this `number`, from 0.
    pub fn turn_to(&self, number: u32) {
        self.present.store(number, Ordering::Relaxed);
    }

    /// Code like that of `open`, which follows this switch.
    pub fn control(&self, open: OpenCode) -> OpenCode {
        let switch = self.clone();
        Arc::new(move || Ok(Box::new(Switched { code: open()?, switch: switch.clone() })))
    }

    fn real(&self, slot: Slot) -> Slot {
        Slot(match slot {
            Slot::PRESENT => 1 + self.present.load(Ordering::Relaxed),
            Slot(copy) => self.matches + copy,
        })
    }
}

struct Switched {
    code: Box<dyn GameCode>,
    switch: MatchSwitch,
}

impl GameCode for Switched {
    fn change(&mut self, slot: Slot, change: &Change, status: &mut Status) -> Result<(), Abort> {
        self.code.change(self.switch.real(slot), change, status)
    }

    fn copy(&mut self, into: Slot, from: Slot) -> Result<(), Abort> {
        self.code.copy(self.switch.real(into), self.switch.real(from))
    }

    fn view(&mut self, slot: Slot, seat: Option<Seat>, detail: Detail) -> Result<Vec<Word>, Abort> {
        self.code.view(self.switch.real(slot), seat, detail)
    }

    fn layout(&mut self) -> Result<Option<Layout>, Abort> {
        self.code.layout()
    }

    fn tensor(
        &mut self,
        slot: Slot,
        seat: Seat,
        legal: &[Action],
        values: &mut [f32],
        indices: &mut Vec<usize>,
    ) -> Result<(), Abort> {
        self.code.tensor(self.switch.real(slot), seat, legal, values, indices)
    }

    fn lend(&mut self, what: Loan) -> Result<Option<String>, Abort> {
        self.code.lend(match what {
            Loan::Snapshot(slot, seed) => Loan::Snapshot(self.switch.real(slot), seed),
            Loan::Rules => Loan::Rules,
        })
    }

    fn process(&mut self) -> Option<&mut dyn GameProcess> {
        self.code.process()
    }
}
