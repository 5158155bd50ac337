//! The built-in games of perfect information as [`GameCode`], so that bots in C and programs look
//! ahead in them as they do in outside games.

use std::sync::Arc;

use arena_core::game_code::{Change, Detail, GameCode, Status};
use arena_core::look_ahead::Slot;
use arena_core::referee::{Abort, Fault, FaultKind};
use arena_core::simulation::{Simulation, Turn};
use arena_core::{Family, Legal, Malformed, Rng, Seat, SharedPositions, Word};

use crate::{onca, tactics, tree};

/// Positions of a built-in `family` that has games of perfect information. Each decision must begin
/// with a [`Change::Load`] of its view, so they know only what the bot does.
pub fn simulated_positions(family: &str, rules: &[Word]) -> Option<SharedPositions> {
    let open = match family {
        onca::Onca::NAME => open::<onca::Onca>,
        tactics::Tactics::NAME => open::<tactics::Tactics>,
        tree::Tree::NAME => open::<tree::Tree>,
        _ => return None,
    };
    let rules = rules.to_vec();
    Some(SharedPositions::new(Arc::new(move || open(&rules)), None))
}

/// A family whose simulation can be turned back into a view.
trait Simulated: Family<Memory = ()> + Send {
    type Position<'a>: Simulation;

    fn position<'a>(view: Self::View<'a>) -> Self::Position<'a>;

    fn words(position: &Self::Position<'_>, seat: Seat) -> Vec<Word>;

    fn has_perfect_information(&self) -> bool {
        true
    }
}

impl Simulated for onca::Onca {
    type Position<'a> = onca::View<'a>;

    fn position<'a>(view: Self::View<'a>) -> Self::Position<'a> {
        view
    }

    fn words(position: &onca::View<'_>, _: Seat) -> Vec<Word> {
        position.to_words()
    }
}

impl Simulated for tactics::Tactics {
    type Position<'a> = tactics::View<'a>;

    fn position<'a>(view: Self::View<'a>) -> Self::Position<'a> {
        view
    }

    fn words(position: &tactics::View<'_>, _: Seat) -> Vec<Word> {
        position.to_words()
    }
}

impl Simulated for tree::Tree {
    type Position<'a> = tree::Walk<'a>;

    fn position<'a>(view: Self::View<'a>) -> Self::Position<'a> {
        view.into()
    }

    fn words(position: &tree::Walk<'_>, seat: Seat) -> Vec<Word> {
        position.to_words(seat)
    }

    fn has_perfect_information(&self) -> bool {
        self.has_perfect_information()
    }
}

fn open<F: Simulated>(rules: &[Word]) -> Result<Box<dyn GameCode>, Abort> {
    let rules = F::decode(F::NAME, rules).map_err(Abort::new)?;
    if !rules.has_perfect_information() {
        return Err(Abort::new(Fault::new(FaultKind::Protocol, arena_core::Positions::HIDDEN)));
    }
    Ok(Box::new(SimulatedCode { rules, seat: Seat::new(0), views: vec![Vec::new()] }))
}

struct SimulatedCode<F> {
    rules: F,
    /// The seat that looks ahead.
    seat: Seat,
    /// Its view of the position in each slot.
    views: Vec<Vec<Word>>,
}

impl<F: Simulated> SimulatedCode<F> {
    fn read<T>(&self, slot: Slot, then: impl FnOnce(F::Position<'_>) -> T) -> Result<T, Malformed> {
        let (words, memory) = (&self.views[slot.index()], &mut ());
        let view = self.rules.view(memory, self.seat, words, Legal::NONE)?;
        Ok(then(F::position(view)))
    }
}

impl<F: Simulated> GameCode for SimulatedCode<F> {
    fn change(&mut self, slot: Slot, change: &Change, status: &mut Status) -> Result<(), Abort> {
        if let Change::Load(seat, view) = change {
            (self.seat, self.views[slot.index()]) = (*seat, view.clone());
        }
        let words = self.read(slot, |mut position| {
            step(&mut position, change, status);
            F::words(&position, self.seat)
        });
        self.views[slot.index()] = words.map_err(Abort::new)?;
        Ok(())
    }

    fn copy(&mut self, into: Slot, from: Slot) -> Result<(), Abort> {
        self.views.resize(self.views.len().max(into.index() + 1), Vec::new());
        if let Ok([target, source]) = self.views.get_disjoint_mut([into.index(), from.index()]) {
            target.clone_from(source);
        }
        Ok(())
    }

    fn view(&mut self, slot: Slot, seat: Option<Seat>, _: Detail) -> Result<Vec<Word>, Abort> {
        let words = self.read(slot, |position| {
            let seat = seat.filter(|seat| seat.index() < position.seats());
            F::words(&position, seat.unwrap_or(self.seat))
        });
        words.map_err(Abort::new)
    }
}

/// Makes the change, and lets chance act until a seat must.
fn step(position: &mut impl Simulation, change: &Change, status: &mut Status) {
    let mut rng = match (change, position.turn()) {
        (Change::Play(actions, seed), Turn::Seat(_)) => {
            position.play(actions[0]);
            Rng::new(*seed)
        }
        (&Change::PlayOut { seed, most }, _) => {
            let mut rng = Rng::new(seed);
            status.steps = position.play_out(most, &mut status.actions, &mut rng);
            rng
        }
        _ => Rng::new(0),
    };
    while position.turn() == Turn::Chance {
        status.had_chance = true;
        position.play_out(1, &mut status.actions, &mut rng);
    }
    position.actions(&mut status.actions);
    match position.turn() {
        Turn::Seat(seat) => status.end_turn(seat),
        _ => status.payoffs.extend(Seat::all(position.seats()).map(|seat| position.payoff(seat))),
    }
}
