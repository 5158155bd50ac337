//! The bot that plays what CFR finds.

use std::rc::Rc;

use arena_algorithms::solving::cfr::{self, Goal, Method, Solver};
use arena_algorithms::solving::{Policy, SequenceForm, policy_file};
use arena_sdk::tree::{Choice, Tree, View};
use arena_sdk::{Bot, File, Refusal, Rng, Setup};

use crate::sample::{draw, shares};

/// The most work that training does unasked: a second or two, well within the start-up time.
const TRAINING_STEPS: u64 = 1_000_000_000;

arena_sdk::params! {
    pub(crate) struct Training {
        /// The variant of CFR.
        method: Method = Method::Plus;
        /// How long to train. By default, until the value is good to 1e-4, or for a second or two.
        iterations: Option<u32>, in 1..=1_000_000_000, evolve false;
        /// A policy from `arena solve --save`, in place of training.
        policy: Option<File>;
    }
}

impl Training {
    pub(crate) fn policy(&self, tree: &Tree, form: &SequenceForm) -> Result<Policy, Refusal> {
        let goal = match (&self.policy, self.iterations) {
            (Some(_), Some(_)) => {
                return Err(Refusal::new("give `policy` or `iterations`, not both"));
            }
            (Some(file), None) => {
                return policy_file::read(tree, &file.text())
                    .map_err(|why| Refusal::of("policy", why));
            }
            (None, Some(iterations)) => Goal { iterations: iterations.into(), tolerance: None },
            (None, None) => Goal {
                iterations: cfr::iterations_within(tree, TRAINING_STEPS),
                tolerance: Some(cfr::default_tolerance(tree)),
            },
        };
        let mut solver = Solver::new(tree, form, self.method);
        solver.run(goal, |_, _| {});
        Ok(solver.average())
    }
}

pub(crate) struct Cfr(Rc<Policy>);

impl Bot for Cfr {
    const NAME: &str = "cfr";
    const ABOUT: &str = "Plays the policy that counterfactual regret minimisation finds.";
    type Game = Tree;
    type Params = Training;

    fn new(setup: &Setup<Self>) -> Result<Self, Refusal> {
        setup.cached(|| setup.params.policy(setup.rules, &SequenceForm::new(setup.rules))).map(Self)
    }

    fn act(&mut self, view: &View, rng: &mut Rng) -> Choice {
        draw(&self.0, view, rng)
    }

    fn probabilities(&mut self, view: &View) -> Vec<(Choice, f64)> {
        shares(&self.0, view)
    }
}
