//! Picks a system for the street and the table, and turns its output into a play.

use std::rc::Rc;
use std::sync::LazyLock;

use arena_sdk::holdem::{Chips, Holdem, Play, Street, View};
use arena_sdk::{Bot, File, Refusal, Rng, Setup};

use crate::inference::System;
use crate::inputs;

/// In the order of [`Params::files`].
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

arena_sdk::params! {
    pub(crate) struct Params {
        /// The share of bets and raises from which a table is aggressive.
        aggression: f64 = 0.22, in 0.0..=1.0;
        /// The size of a raise before the flop, as a share of the pot.
        preflop_raise: f64 = 0.5, in 0.0..=10.0;
        /// The same after the flop.
        postflop_raise: f64 = 1.0, in 0.0..=10.0;
        /// How many times that a larger raise is.
        larger: f64 = 3.0, in 1.0..=10.0;
        /// Your own .fis system for before the flop at a calm table.
        preflop_calm: Option<File>;
        /// The same at an aggressive table.
        preflop_aggressive: Option<File>;
        /// Your own .fis system for after the flop at a calm table.
        postflop_calm: Option<File>;
        /// The same at an aggressive table.
        postflop_aggressive: Option<File>;
    }
}

impl Params {
    /// Each system's parameter and file, and the number of its inputs.
    fn files(&self) -> [(&str, &Option<File>, usize); 4] {
        [
            ("preflop-calm", &self.preflop_calm, inputs::PREFLOP_COUNT),
            ("preflop-aggressive", &self.preflop_aggressive, inputs::PREFLOP_COUNT),
            ("postflop-calm", &self.postflop_calm, inputs::POSTFLOP_COUNT),
            ("postflop-aggressive", &self.postflop_aggressive, inputs::POSTFLOP_COUNT),
        ]
    }
}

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
            let files = setup.params.files().into_iter().zip(SHIPPED);
            let systems = files.map(|((name, file, inputs), shipped)| {
                let source = file.as_ref().map_or_else(|| shipped.to_owned(), File::text);
                read(&source, inputs).map_err(|reason| Refusal::of(name, reason))
            });
            let systems = systems.collect::<Result<_, _>>()?;
            Ok(Knowledge { params: setup.params.clone(), systems })
        };
        setup.cached(learn).map(Self)
    }

    fn act(&mut self, view: &View, _: &mut Rng) -> Play {
        let Knowledge { params, systems } = &*self.0;
        let mood = usize::from(inputs::aggression(view) >= params.aggression);
        let (advice, size) = if view.street() == Street::Preflop {
            (advise(&systems[mood], &inputs::preflop(view)), params.preflop_raise)
        } else {
            (advise(&systems[2 + mood], &inputs::postflop(view)), params.postflop_raise)
        };
        let raise = |share: f64| {
            let by = (share * (view.pot() + view.call()) as f64) as Chips;
            view.amount(view.call() + by.max(view.step()))
        };
        match advice {
            Advice::CheckOrFold => view.amount(0),
            Advice::CheckOrCall => Play::Call,
            Advice::Raise => raise(size),
            Advice::LargerRaise => raise(size * params.larger),
            Advice::AllIn => view.amount(view.me().stack()),
        }
    }
}

fn read(source: &str, inputs: usize) -> Result<System, String> {
    let system = System::parse(source)?;
    let found = [system.input_count(), system.output_term_count()];
    if found != [inputs, ADVICE.len()] {
        let [has_inputs, has_terms] = found;
        let terms = ADVICE.len();
        return Err(format!(
            "it needs {inputs} inputs and {terms} output terms, but has {has_inputs} and {has_terms}"
        ));
    }
    Ok(system)
}

fn advise(system: &System, inputs: &[f64]) -> Advice {
    system.evaluate(inputs).map_or(Advice::CheckOrFold, |crisp| ADVICE[system.nearest_term(crisp)])
}
