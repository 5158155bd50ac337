//! One player's way into [`Positions`], in which seats that choose at once take turns.

use arena_games::game_code::{Actions, Change};
use arena_games::look_ahead::Slot;
use arena_games::referee::{Fault, FaultKind, Stop};
use arena_games::{Action, Positions, Rng, Seat, Seed};

/// What some of the seats that are to act have chosen.
#[derive(Clone, Copy)]
struct Choices {
    actions: Actions,
    /// A bit for each of them.
    seats: u32,
}

const NO_CHOICES: Choices = Choices { actions: [Action(0); _], seats: 0 };

pub(super) struct Explorer {
    /// The player's own, which chooses first.
    pub(super) seat: Seat,
    /// By slot.
    choices: Vec<Choices>,
}

/// Who chooses next in a position, and among what.
pub(super) struct NextChoice<'a> {
    pub(super) seat: Seat,
    pub(super) legal: &'a [Action],
    pub(super) is_last: bool,
}

impl Explorer {
    pub(super) fn new(seat: Seat) -> Self {
        Self { seat, choices: vec![NO_CHOICES] }
    }

    pub(super) fn copy(&mut self, positions: &mut Positions, from: Slot) -> Result<Slot, Stop> {
        let into = positions.copy(from)?;
        self.choices.resize(self.choices.len().max(into.index() + 1), NO_CHOICES);
        self.choices[into.index()] = self.choices[from.index()];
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
        self.choices[into.index()] = self.choices[from.index()];
        Ok(())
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
            return Ok((
                Some(NextChoice { seat, legal: &status.actions, is_last: true }),
                status.had_chance,
            ));
        }
        let chosen = self.choices[slot.index()].seats;
        let waiting = || status.legal().filter(|(seat, _)| chosen >> seat.index() & 1 == 0);
        let next = waiting().min_by_key(|&(seat, _)| (seat != self.seat, seat));
        let next =
            next.map(|(seat, legal)| NextChoice { seat, legal, is_last: waiting().count() == 1 });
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
        let Some(NextChoice { seat, is_last, .. }) = next else {
            let detail =
                format!("looking ahead, it played action {}, which is not legal there", action.0);
            return Err(Fault::new(FaultKind::Illegal, detail).into());
        };
        let choices = &mut self.choices[slot.index()];
        choices.actions[seat.index()] = action;
        choices.seats = if is_last { 0 } else { choices.seats | 1 << seat.index() };
        if is_last {
            positions.change(slot, &Change::Play(choices.actions, mixed(seed)))?;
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
            && self.choices[slot.index()].seats != 0
        {
            let action = *rng.pick(next.legal);
            self.play(positions, slot, action, rng.bits())?;
        }
        Ok(positions.change(slot, &Change::PlayOut { seed: rng.bits() >> 11, most })?.steps)
    }
}

/// A bot's seeds may be consecutive, and a game's must look random and have 53 bits.
#[inline]
fn mixed(seed: u64) -> u64 {
    Seed::spread(seed).0[0] >> 11
}
