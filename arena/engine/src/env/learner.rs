//! A seat whose actions come from outside.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::rc::Rc;

use arena_core::referee::{Abort, Player, Stop};
use arena_core::tensors::{IndexedAction, Layout, Sight};
use arena_core::{Action, Game, Legal, Seat, Word};

/// Why the referee stops: a learner is to act, and has no action yet.
#[derive(Debug, thiserror::Error)]
#[error("a learner is to act")]
pub(super) struct Waiting;

/// One learner at one table, in one episode after another.
pub(super) struct Learner {
    pub(super) seat: Seat,
    /// Its latest. It is empty until it has had one.
    pub(super) view: Vec<Word>,
    memory: Vec<Word>,
    /// Whether the referee has stopped for it.
    pub(super) is_awaited: bool,
    /// Those of the move that it is choosing. They are none unless it is to act.
    legal: Vec<IndexedAction>,
    /// An action for each part of that move so far.
    chosen: VecDeque<Action>,
    /// What the match has paid it, and how much of that it has been given as rewards.
    pub(super) total: f64,
    pub(super) rewarded: f64,
}

impl Learner {
    pub(super) fn new() -> Self {
        let (view, memory, is_awaited, legal, chosen, total, rewarded) = Default::default();
        Self { seat: Seat::new(0), view, memory, is_awaited, legal, chosen, total, rewarded }
    }

    pub(super) fn sit(&mut self, seat: Seat) {
        self.view.clear();
        self.memory.clear();
        self.chosen.clear();
        self.stop_asking();
        (self.seat, self.total, self.rewarded) = (seat, 0.0, 0.0);
    }

    pub(super) fn stop_asking(&mut self) {
        self.is_awaited = false;
        self.legal.clear();
    }

    /// Writes its observation, and finds its legal actions.
    pub(super) fn encode(
        &mut self,
        game: &dyn Game,
        layout: &Layout,
        values: &mut [f32],
    ) -> Result<(), Abort> {
        values.fill(0.0);
        self.legal.clear();
        let sight = Sight { seat: self.seat, view: &self.view, memory: &self.memory };
        game.encode(layout, sight, values, &mut self.legal)
    }

    /// The actions among which it must choose now.
    pub(super) fn offered(&self) -> impl Iterator<Item = &IndexedAction> {
        self.legal.iter().filter(|it| it.part == self.chosen.len())
    }

    pub(super) fn is_to_act(&self) -> bool {
        self.legal.last().is_some_and(|last| last.part >= self.chosen.len())
    }

    /// Returns whether the action at `index` is legal.
    pub(super) fn choose(&mut self, index: usize) -> bool {
        let found = self.offered().find(|it| it.index == index).map(|it| it.action);
        self.chosen.extend(found);
        found.is_some()
    }

    fn see(&mut self, game: &dyn Game, view: &[Word]) {
        view.clone_into(&mut self.view);
        game.remember(view, &mut self.memory);
    }
}

/// A learner as the referee meets it.
pub(super) struct Guest<'a> {
    pub(super) learner: Rc<RefCell<Learner>>,
    pub(super) game: &'a dyn Game,
}

impl Player for Guest<'_> {
    fn act(&mut self, view: &[Word], _: Legal<'_>) -> Result<Action, Stop> {
        let mut learner = self.learner.borrow_mut();
        learner.chosen.pop_front().ok_or_else(|| {
            learner.see(self.game, view);
            learner.is_awaited = true;
            Abort::new(Waiting).into()
        })
    }

    fn observe(&mut self, view: &[Word]) -> Result<(), Stop> {
        self.learner.borrow_mut().see(self.game, view);
        Ok(())
    }

    fn reads_views(&self) -> bool {
        false
    }

    fn finish(&mut self) -> Result<(), Stop> {
        Ok(())
    }
}
