//! The agent: it plays the order with the largest H = V - D, and looks no further.

use arena_sdk::tactics::{Effect, Order, Tactics, View};
use arena_sdk::{Assessment, Bot, Refusal, Rng, Seat, Setup};

use crate::choose::best_order;
use crate::chromosome::Genes;
use crate::indicators::{self, COUNT, PerIndicator, SEVENTHS, weigh};

pub(crate) struct Agent {
    genes: Genes,
    seat: Seat,
    /// Known once the first view shows the character.
    weights: Option<Weights>,
    assessments: Vec<Assessment>,
}

#[derive(Clone, Copy)]
struct Weights {
    advantage: PerIndicator,
    disadvantage: PerIndicator,
}

impl Agent {
    fn weights(&mut self, view: &View) -> Weights {
        *self.weights.get_or_insert_with(|| {
            let (rules, character) =
                (view.rules(), view.position().fighters[self.seat.index()].character);
            let (genes, steps) = (
                self.genes.chromosome(&rules.role(self.seat, character)),
                indicators::steps(rules),
            );
            let half =
                |start: usize| std::array::from_fn(|index| genes[start + index] * steps[index]);
            Weights { advantage: half(0), disadvantage: half(COUNT) }
        })
    }
}

impl Bot for Agent {
    const NAME: &str = "ga";
    const ABOUT: &str =
        "Weighs twelve indicators of each action. Its genes default to evolved ones.";
    type Game = Tactics;
    type Params = Genes;

    fn new(setup: &Setup<Self>) -> Result<Self, Refusal> {
        Ok(Self {
            genes: setup.params.clone(),
            seat: setup.seat,
            weights: None,
            assessments: Vec::new(),
        })
    }

    fn act(&mut self, view: &View, _: &mut Rng) -> Order {
        let Weights { advantage, disadvantage } = self.weights(view);
        let net = std::array::from_fn(|index| advantage[index] - disadvantage[index]);
        let (rules, position) = (view.rules(), view.position());
        let mut missed_with = None;
        best_order(view, |order| {
            // All the misses of one attack come to the same, so only the first can be the best.
            if let Effect::Attack { area, .. } = rules.ability(position, order).effect
                && position.enemy().cell.distance(order.target) > area
                && missed_with.replace(order.ability) == Some(order.ability)
            {
                return i64::MIN;
            }
            weigh(&net, &indicators::of(rules, position, order))
        })
    }

    fn observe(&mut self, view: &View, _: &mut Rng) {
        let weights = self.weights(view);
        let assess = |(position, order)| {
            let indicators = indicators::of(view.rules(), &position, order);
            let worth = |weights| weigh(weights, &indicators) as f64 / SEVENTHS as f64;
            let (advantage, disadvantage) =
                (worth(&weights.advantage), worth(&weights.disadvantage));
            Assessment { is_own: position.turn == self.seat, advantage, disadvantage }
        };
        self.assessments = view.history().map(assess).collect();
    }

    fn assessments(&self) -> Vec<Assessment> {
        self.assessments.clone()
    }
}
