//! A position of an outside game, which the arena keeps and the game's own code plays on.

use std::ops::RangeInclusive;

use arena_core::look_ahead::{LookAhead, Slot};
use arena_core::simulation::{Simulation, Turn};
use arena_core::{Action, Rng, Seat, Word};

use super::view::{self, View, ViewText};

/// The outcomes of chance that a step is taken to have.
const SAMPLES: Word = 32;

/// A position of an outside game of perfect information. It lasts for one decision.
///
/// Seats that choose at once take turns here, the deciding one first, and each part of a move is a
/// turn. A game does not list the outcomes of its chance, so after a step with any comes a
/// [`Turn::Chance`] of 32 random samples.
pub struct Position<'a> {
    view: View<'a>,
    slot: Slot,
    turn: Turn,
    /// The actions since the present position, which with the view's seed decide the chance.
    depth: u64,
    /// In a game with chance, the position before the latest action, and that action.
    before: Option<(Slot, Action)>,
}

impl<'a> From<View<'a>> for Position<'a> {
    fn from(view: View<'a>) -> Self {
        let turn = if view.result.is_empty() { Turn::Seat(view.seat) } else { Turn::Over };
        Self { view, slot: Slot::PRESENT, turn, depth: 0, before: None }
    }
}

impl<'a> Position<'a> {
    /// What the game's `view` gives for `seat` here.
    pub fn json(&self, seat: Seat) -> String {
        ViewText::json_of(&self.arena().view(self.slot, seat)).unwrap_or_default()
    }

    /// The name of an action of the seat to act.
    pub fn name_of(&self, action: Action) -> Option<String> {
        let Turn::Seat(seat) = self.turn else { return None };
        ViewText::names_of(&self.arena().view(self.slot, seat)).name(action).cloned()
    }

    /// The name of the part that the seat to act chooses next, if its move has parts.
    pub fn part(&self) -> Option<String> {
        let Turn::Seat(seat) = self.turn else { return None };
        view::part_in(&self.arena().view(self.slot, seat))
    }

    #[inline]
    fn arena(&self) -> &'a dyn LookAhead {
        self.view.arena.expect("this arena lets bots look ahead")
    }

    /// Makes `slot` a copy of `from`, and so its own to change.
    #[inline]
    fn copy(&self, slot: Slot, from: Slot) -> Slot {
        if slot == Slot::PRESENT {
            return self.arena().copy(from);
        }
        self.arena().restore(slot, from);
        slot
    }

    #[inline]
    fn own_slot(&mut self) {
        if self.slot == Slot::PRESENT {
            self.slot = self.arena().copy(self.slot);
        }
    }

    fn keep_before(&mut self, from: Slot, action: Action) {
        let kept = self.before.map_or(Slot::PRESENT, |(slot, _)| slot);
        self.before = Some((self.copy(kept, from), action));
    }

    /// The same line of play always meets the same chance, so a search tree stays true.
    #[inline]
    fn step(&mut self, action: Action, sample: Word) -> bool {
        let seed = self.view.seed.wrapping_add(self.depth * SAMPLES + sample);
        self.arena().play(self.slot, action, seed);
        self.look()
    }

    /// Notes whose turn it is, and returns whether chance led here.
    #[inline]
    fn look(&mut self) -> bool {
        let outlook = self.arena().outlook(self.slot);
        self.turn = outlook.seat.map_or(Turn::Over, Turn::Seat);
        outlook.had_chance
    }
}

impl Clone for Position<'_> {
    fn clone(&self) -> Self {
        let mut copy = Self::from(self.view);
        copy.restore(self);
        copy
    }
}

impl Drop for Position<'_> {
    fn drop(&mut self) {
        let slots = [self.slot].into_iter().chain(self.before.map(|(slot, _)| slot));
        slots.filter(|&slot| slot != Slot::PRESENT).for_each(|slot| self.arena().release(slot));
    }
}

impl Simulation for Position<'_> {
    fn seats(&self) -> usize {
        self.view.rules.seats
    }

    #[inline]
    fn turn(&self) -> Turn {
        self.turn
    }

    #[inline]
    fn actions(&self, actions: &mut Vec<Action>) {
        actions.clear();
        match self.turn {
            Turn::Seat(_) => self.arena().actions(self.slot, actions),
            Turn::Chance => actions.extend((0..SAMPLES).map(Action)),
            Turn::Over => {}
        }
    }

    #[inline]
    fn play(&mut self, action: Action) {
        if let (Turn::Chance, Some((before, chosen))) = (self.turn, self.before) {
            self.arena().restore(self.slot, before);
            self.step(chosen, action.0 % SAMPLES);
            return;
        }
        self.own_slot();
        self.depth += 1;
        let has_chance = self.view.rules.has_chance;
        if has_chance {
            self.keep_before(self.slot, action);
        }
        if self.step(action, 0) && has_chance {
            self.turn = Turn::Chance;
        }
    }

    #[inline]
    fn payoff(&self, seat: Seat) -> f64 {
        self.view.payoff(seat).unwrap_or_else(|| self.arena().payoff(self.slot, seat))
    }

    fn payoff_range(&self, _: Seat) -> RangeInclusive<f64> {
        self.view.rules.payoff_range()
    }

    #[inline]
    fn restore(&mut self, other: &Self) {
        if (self.slot, other.slot) != (Slot::PRESENT, Slot::PRESENT) {
            self.slot = self.copy(self.slot, other.slot);
        }
        if let (Turn::Chance, Some((before, chosen))) = (other.turn, other.before) {
            self.keep_before(before, chosen);
        }
        (self.turn, self.depth) = (other.turn, other.depth);
    }

    #[inline]
    fn play_out(&mut self, most: u32, _: &mut Vec<Action>, rng: &mut Rng) -> u32 {
        if self.turn == Turn::Chance {
            self.play(Action(rng.bits()));
        }
        if self.turn == Turn::Over {
            return 0;
        }
        self.own_slot();
        let steps = self.arena().play_out(self.slot, most, rng.bits());
        self.look();
        steps
    }

    fn step_budget(&self) -> Option<u32> {
        Some(self.view.rules.step_budget)
    }
}
