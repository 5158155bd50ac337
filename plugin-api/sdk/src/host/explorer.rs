//! One player's way into [`Positions`], in which the turns of a step are taken one after another: those
//! of seats that choose at once, and those of the parts of a move.

use arena_games::game_code::{Actions, Change, Detail};
use arena_games::look_ahead::Slot;
use arena_games::referee::{Fault, FaultKind, Stop};
use arena_games::{Action, Positions, Rng, Seat, Seed, Word, generic};

pub(super) struct Explorer {
    /// The player's own, which chooses first.
    pub(super) seat: Seat,
    /// By slot, what has been chosen for the next step: for the player's own turns, and then for the others.
    choices: Vec<Actions>,
}

/// Who chooses next in a position, and among what.
pub(super) struct NextChoice<'a> {
    pub(super) seat: Seat,
    pub(super) legal: &'a [Action],
    /// Its place among the turns of the step.
    turn: usize,
    is_last: bool,
}

impl Explorer {
    pub(super) fn new(seat: Seat) -> Self {
        Self { seat, choices: vec![Actions::new()] }
    }

    /// Has the present position hold the parts of its move that the player has chosen, by an outside game's `view`.
    pub(super) fn resume(&mut self, view: &[Word]) {
        self.choices[0].clear();
        self.choices[0].extend(generic::chosen_in(view));
    }

    pub(super) fn copy(&mut self, positions: &mut Positions, from: Slot) -> Result<Slot, Stop> {
        let into = positions.copy(from)?;
        self.choices.resize_with(self.choices.len().max(into.index() + 1), Actions::new);
        self.copy_choices(into, from);
        Ok(into)
    }

    pub(super) fn restore(
        &mut self,
        positions: &mut Positions,
        into: Slot,
        from: Slot,
    ) -> Result<(), Stop> {
        positions.status(into)?;
        positions.copy_into(into, from)?;
        self.copy_choices(into, from);
        Ok(())
    }

    #[inline]
    fn copy_choices(&mut self, into: Slot, from: Slot) {
        if let Ok([target, source]) = self.choices.get_disjoint_mut([into.index(), from.index()]) {
            target.clone_from(source);
        }
    }

    /// `None` once the game is over. It also tells whether chance led there.
    #[inline]
    pub(super) fn next<'a>(
        &self,
        positions: &'a mut Positions,
        slot: Slot,
    ) -> Result<(Option<NextChoice<'a>>, bool), Stop> {
        let status = positions.status(slot)?;
        if let [(seat, _)] = status.turns[..] {
            let only = NextChoice { seat, legal: &status.actions, turn: 0, is_last: true };
            return Ok((Some(only), status.had_chance));
        }
        let (chosen, own) = (self.choices[slot.index()].len(), status.turns_of(self.seat));
        let turn = match chosen.checked_sub(own.len()) {
            None => own.start + chosen,
            Some(of_others) if of_others < own.start => of_others,
            Some(_) => chosen,
        };
        let is_last = chosen + 1 == status.turns.len();
        let next = status.turn(turn).map(|(seat, legal)| NextChoice { seat, legal, turn, is_last });
        Ok((next, status.had_chance && chosen == 0))
    }

    #[inline]
    pub(super) fn play(
        &mut self,
        positions: &mut Positions,
        slot: Slot,
        action: Action,
        seed: u64,
    ) -> Result<(), Stop> {
        Positions::require_copy(slot)?;
        let next = self.next(positions, slot)?.0;
        // The last choice is checked with the whole step.
        let next = next.filter(|next| next.is_last || next.legal.contains(&action));
        let Some(NextChoice { is_last, .. }) = next else {
            let detail =
                format!("looking ahead, it played action {}, which is not legal there", action.0);
            return Err(Fault::new(FaultKind::Illegal, detail).into());
        };
        let choices = &mut self.choices[slot.index()];
        choices.push(action);
        if !is_last {
            return Ok(());
        }
        if choices.len() > 1 {
            let own = positions.status(slot)?.turns_of(self.seat);
            choices[..own.end].rotate_left(own.len());
        }
        let step = Change::Play(std::mem::take(choices), mixed(seed));
        positions.change(slot, &step)?;
        if let Change::Play(mut spent, _) = step {
            spent.clear();
            *choices = spent;
        }
        Ok(())
    }

    /// Returns the steps taken.
    pub(super) fn play_out(
        &mut self,
        positions: &mut Positions,
        slot: Slot,
        most: u32,
        seed: u64,
    ) -> Result<u32, Stop> {
        let mut rng = Rng::from_seed(Seed::spread(seed));
        while let (Some(next), _) = self.next(positions, slot)?
            && !self.choices[slot.index()].is_empty()
        {
            let action = *rng.pick(next.legal);
            self.play(positions, slot, action, rng.bits())?;
        }
        Ok(positions.change(slot, &Change::PlayOut { seed: rng.bits() >> 11, most })?.steps)
    }

    /// That of the seat to choose asks for the part that is next.
    pub(super) fn view(
        &self,
        positions: &mut Positions,
        slot: Slot,
        seat: usize,
    ) -> Result<Vec<Word>, Stop> {
        let mut words = positions.view(slot, seat, Detail::Data)?;
        let next = self.next(positions, slot)?.0.filter(|next| next.seat.index() == seat);
        if let Some(NextChoice { seat, turn, .. }) = next {
            let earlier = turn - positions.status(slot)?.turns_of(seat).start;
            let choices = &self.choices[slot.index()];
            for &action in &choices[choices.len().saturating_sub(earlier)..] {
                generic::add_choice(&mut words, action);
            }
        }
        Ok(words)
    }
}

/// A bot's seeds may be consecutive, and a game's must look random and have 53 bits.
#[inline]
fn mixed(seed: u64) -> u64 {
    Seed::spread(seed).0[0] >> 11
}
