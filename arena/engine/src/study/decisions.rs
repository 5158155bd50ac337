//! A match's decisions, as a program in each seat would have been told them.

use arena_core::referee::Abort;
use arena_core::{Action, Game, Legal, Note, Observer, Seat, Word};
use serde_json::{Value, json};

use crate::menu::Menu;

/// One move of one seat, with all its parts.
pub struct Decision {
    /// Among all the seats' decisions of its match, from 0.
    pub step: u64,
    /// Who decided.
    pub seat: Seat,
    /// What it saw, as JSON.
    pub view: String,
    /// The names that were listed, or for a move in parts an object with those of each.
    pub legal: Value,
    /// The name that it chose, or an object with that of each part. The rules may have repaired it.
    pub action: Value,
    /// What its bot told about it.
    pub note: Option<Note>,
}

/// Hands each decision of the seats that are wanted to `take`. A move that forfeits is none.
pub struct DecisionWatcher<'a, F> {
    game: &'a dyn Game,
    wanted: [bool; Seat::MAX],
    take: F,
    steps: u64,
    /// Of the seat that is to act.
    view: Vec<Word>,
    menu: Vec<Action>,
    /// What it has chosen of its move, and how many actions that takes.
    chosen: Vec<Action>,
    needed: usize,
    note: Option<Note>,
}

impl<'a, F: FnMut(Decision) -> Result<(), Abort>> DecisionWatcher<'a, F> {
    /// For one match of `game`.
    pub fn new(game: &'a dyn Game, is_wanted: impl Fn(usize) -> bool, take: F) -> Self {
        let wanted = std::array::from_fn(|seat| seat < game.info().seats() && is_wanted(seat));
        let (steps, view, menu, chosen, needed, note) = Default::default();
        Self { game, wanted, take, steps, view, menu, chosen, needed, note }
    }
}

impl<F: FnMut(Decision) -> Result<(), Abort>> Observer for DecisionWatcher<'_, F> {
    fn turn(&mut self, seat: Seat, view: &[Word], legal: Legal<'_>) -> Result<(), Abort> {
        let part = self.game.asked_part(view);
        if part.as_ref().is_some_and(|part| part.index > 0) {
            return Ok(());
        }
        self.chosen.clear();
        self.note = None;
        self.needed = part.map_or(1, |part| part.count);
        if self.wanted[seat.index()] {
            view.clone_into(&mut self.view);
            self.menu = self.game.menu(legal);
        }
        Ok(())
    }

    fn noted(&mut self, _: Seat, note: &Note) -> Result<(), Abort> {
        self.note = Some(note.clone());
        Ok(())
    }

    fn acted(&mut self, seat: Seat, action: Action) -> Result<(), Abort> {
        self.chosen.push(action);
        if self.chosen.len() < self.needed {
            return Ok(());
        }
        let (menu, note) = (std::mem::take(&mut self.menu), self.note.take());
        let (Self { game, view, chosen, .. }, step) = (&*self, self.steps);
        if self.wanted[seat.index()] {
            let menu = Menu::of(*game, seat, view, menu);
            let action = menu.write(chosen, |action| game.format_action(seat, view, action));
            let view = game.view_as_line(seat, view, &[]).map_err(Abort::new)?;
            (self.take)(Decision { step, seat, view, legal: json!(menu), action, note })?;
        }
        self.steps += 1;
        Ok(())
    }
}
