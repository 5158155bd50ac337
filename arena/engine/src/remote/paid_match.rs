//! The moves that have been paid for in one match, so that none is asked for twice.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;

use arena_core::Seat;
use arena_results::{Amounts, BotId, KeptMove, Store};

use crate::error::{Error, Result};

/// What one answer of a remote bot has cost.
pub(crate) struct Payment {
    pub(super) seat: Seat,
    pub(super) amounts: Amounts,
    /// `None` if it gave no move.
    pub(super) bought: Option<KeptMove>,
}

impl Payment {
    /// Stores it for the match of `cycle` between `bots`.
    pub(crate) fn store(&self, store: &Store, cycle: u32, bots: &[BotId]) -> Result<()> {
        Ok(store.transaction(|| {
            self.bought.iter().try_for_each(|bought| store.keep_move(cycle, bots, bought))?;
            store.add_amounts(bots[self.seat.index()], &self.amounts)
        })?)
    }
}

/// Whoever has asked for a match.
pub(crate) trait MatchBooks {
    fn pay(&self, payment: &Payment) -> Result<()>;

    /// Whether the match is still worth paying for.
    fn is_needed(&self) -> bool;
}

/// It lasts through all the tries at its match.
#[derive(Default)]
pub(crate) struct PaidMatch<'a> {
    books: Option<&'a dyn MatchBooks>,
    /// By seat and situation.
    kept: RefCell<HashMap<(u8, u64), KeptMove>>,
    was_dropped: Cell<bool>,
}

impl<'a> PaidMatch<'a> {
    /// `kept` are those of earlier runs.
    pub(crate) fn new(books: &'a dyn MatchBooks, kept: Vec<KeptMove>) -> Self {
        let kept = HashMap::from_iter(kept.into_iter().map(|it| ((it.seat, it.situation), it)));
        Self { books: Some(books), kept: kept.into(), was_dropped: Cell::default() }
    }

    /// Whether it has failed only because it was no longer needed.
    pub(crate) fn was_dropped(&self) -> bool {
        self.was_dropped.get()
    }

    pub(super) fn require_needed(&self) -> Result<()> {
        self.was_dropped.set(self.books.is_some_and(|books| !books.is_needed()));
        if self.was_dropped() { Err(Error::Cancelled) } else { Ok(()) }
    }

    pub(super) fn find(&self, seat: Seat, situation: u64) -> Option<KeptMove> {
        self.kept.borrow().get(&(seat.index() as u8, situation)).cloned()
    }

    pub(super) fn pay(&self, payment: Payment) -> Result<()> {
        self.books.into_iter().try_for_each(|books| books.pay(&payment))?;
        self.kept.borrow_mut().extend(payment.bought.map(|it| ((it.seat, it.situation), it)));
        Ok(())
    }
}
