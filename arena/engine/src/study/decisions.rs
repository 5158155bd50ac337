//! A match's decisions, as a program in each seat would have been told them.

use arena_core::referee::Abort;
use arena_core::{Action, Game, Legal, Observer, Seat, Word};

/// One action of one seat.
pub struct Decision {
    /// Among all the seats' decisions of its match, from 0.
    pub step: u64,
    /// Who decided.
    pub seat: Seat,
    /// What it saw, as JSON.
    pub view: String,
    /// The actions that were listed.
    pub legal: Vec<String>,
    /// What it chose. The rules may have repaired that.
    pub action: String,
}

/// Hands each decision of the seats that are wanted to `take`. An action that forfeits is none.
pub struct DecisionWatcher<'a, F> {
    game: &'a dyn Game,
    wanted: [bool; Seat::MAX],
    take: F,
    steps: u64,
    /// Of the seat that is to act.
    view: Vec<Word>,
    menu: Vec<Action>,
}

impl<'a, F: FnMut(Decision) -> Result<(), Abort>> DecisionWatcher<'a, F> {
    /// For one match of `game`.
    pub fn new(game: &'a dyn Game, is_wanted: impl Fn(usize) -> bool, take: F) -> Self {
        let wanted = std::array::from_fn(|seat| seat < game.info().seats() && is_wanted(seat));
        Self { game, wanted, take, steps: 0, view: Vec::new(), menu: Vec::new() }
    }
}

impl<F: FnMut(Decision) -> Result<(), Abort>> Observer for DecisionWatcher<'_, F> {
    fn turn(&mut self, seat: Seat, view: &[Word], legal: Legal<'_>) -> Result<(), Abort> {
        if self.wanted[seat.index()] {
            view.clone_into(&mut self.view);
            self.menu = self.game.menu(legal);
        }
        Ok(())
    }

    fn acted(&mut self, seat: Seat, action: Action) -> Result<(), Abort> {
        let (Self { game, view, menu, .. }, step) = (&*self, self.steps);
        if self.wanted[seat.index()] {
            let legal = game.format_actions(seat, view, menu);
            let action = match menu.iter().position(|&listed| listed == action) {
                Some(index) => legal[index].clone(),
                None => game.format_action(seat, view, action),
            };
            let view = game.view_as_line(seat, view, &[]).map_err(Abort::new)?;
            (self.take)(Decision { step, seat, view, legal, action })?;
        }
        self.steps += 1;
        Ok(())
    }
}
