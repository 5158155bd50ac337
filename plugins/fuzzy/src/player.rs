//! Picks a system for the street and the table, and turns its output into a play.

use std::rc::Rc;
use std::sync::LazyLock;

use arena_sdk::holdem::{Holdem, Play, Street, View};
use arena_sdk::{Bot, File, Refusal, Rng, Setup};

use crate::inference::System;
use crate::inputs;
use crate::params::{Input, Params};

/// In the order of [`Params::systems`].
pub(crate) const SHIPPED: [&str; 4] = [
    include_str!("../systems/preflop-calm.fis"),
    include_str!("../systems/preflop-aggressive.fis"),
    include_str!("../systems/postflop-calm.fis"),
    include_str!("../systems/postflop-aggressive.fis"),
];

/// The terms of every system's output, in order.
#[derive(Clone, Copy)]
enum Advice {
    CheckOrFold,
    CheckOrCall,
    Raise,
    LargerRaise,
    AllIn,
}

const ADVICE: [Advice; 5] =
    [Advice::CheckOrFold, Advice::CheckOrCall, Advice::Raise, Advice::LargerRaise, Advice::AllIn];

/// Their names in a system.
const TERMS: [&str; ADVICE.len()] = ["fold", "call", "raise", "larger_raise", "all_in"];

/// All that is read or worked out once.
struct Knowledge {
    params: Params,
    systems: Vec<System>,
}

pub(crate) struct Fuzzy(Rc<Knowledge>);

impl Bot for Fuzzy {
    const NAME: &str = "fuzzy";
    const ABOUT: &str = "Reasons with four fuzzy systems, chosen by street and table aggression.";
    type Game = Holdem;
    type Params = Params;

    fn new(setup: &Setup<Self>) -> Result<Self, Refusal> {
        // Worked out now, so that it is not charged to the first move.
        LazyLock::force(&inputs::HAND_CLASSES);
        let learn = || {
            let files = setup.params.systems().into_iter().zip(SHIPPED);
            let systems = files.map(|((name, file, inputs), shipped)| {
                let source = file.as_ref().map_or_else(|| shipped.to_owned(), File::text);
                read(&source, &inputs).map_err(|reason| Refusal::of(name, reason))
            });
            let systems = systems.collect::<Result<_, _>>()?;
            Ok(Knowledge { params: setup.params.clone(), systems })
        };
        setup.cached(learn).map(Self)
    }

    fn act(&mut self, view: &View, _: &mut Rng) -> Play {
        let Knowledge { params, systems } = &*self.0;
        let mood = usize::from(inputs::aggression(view) >= params.aggression);
        let (advice, size, most) = if view.street() == Street::Preflop {
            (advise(&systems[mood], &inputs::preflop(view)), params.preflop_raise, f64::INFINITY)
        } else {
            let inputs @ [_, strength, ..] = inputs::postflop(view);
            let most = params.risk * kelly_bet(view, strength);
            (advise(&systems[2 + mood], &inputs), params.postflop_raise, most)
        };
        let raise = |share: f64| view.raise_by(share.min(most / (view.pot() + view.call()) as f64));
        match advice {
            Advice::CheckOrFold => view.amount(0),
            Advice::CheckOrCall => Play::Call,
            Advice::Raise => raise(size),
            Advice::LargerRaise => raise(size * params.larger),
            Advice::AllIn => view.amount(view.me().stack()),
        }
    }
}

/// The bet that makes a stack grow fastest, if all call and it wins with `chance` (Kelly 1956).
fn kelly_bet(view: &View, chance: f64) -> f64 {
    let share = chance - (1.0 - chance) / view.opponents().count() as f64;
    share.max(0.0) * view.me().stack() as f64
}

pub(crate) fn read(source: &str, inputs: &[Input]) -> Result<System, String> {
    let mut system = System::parse(source)?;
    system.arrange(&Vec::from_iter(inputs.iter().map(|(name, _)| *name)), &TERMS)?;
    inputs.iter().enumerate().for_each(|(input, (_, shifts))| system.move_borders(input, shifts));
    Ok(system)
}

fn advise(system: &System, inputs: &[f64]) -> Advice {
    system.evaluate(inputs).map_or(Advice::CheckOrFold, |crisp| ADVICE[system.nearest_term(crisp)])
}
