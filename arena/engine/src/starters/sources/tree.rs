use arena_sdk::tree::{Choice, Tree, View};
use arena_sdk::{Bot, Refusal, Rng, Setup};

arena_sdk::params! {
    struct Params {
        /// Chance of trying a random action.
        curiosity: f64 = 0.1, in 0.0..=1.0;
    }
}

struct MyBot {
    curiosity: f64,
    /// What each action of each information set has paid lately.
    values: Vec<Vec<f64>>,
    /// The sets and actions of this hand.
    taken: Vec<(usize, usize)>,
}

impl Bot for MyBot {
    const NAME: &str = "{{name}}";
    const ABOUT: &str = "Learns during a match which actions pay.";
    const GAMES: &[&str] = &["{{game}}"];
    type Game = Tree;
    type Params = Params;

    fn new(setup: &Setup<Self>) -> Result<Self, Refusal> {
        let values = setup.rules.sets().iter().map(|set| vec![0.0; set.actions().len()]).collect();
        Ok(Self { curiosity: setup.params.curiosity, values, taken: Vec::new() })
    }

    fn act(&mut self, view: &View, rng: &mut Rng) -> Choice {
        let values = &self.values[view.set().index()];
        let best = (0..values.len()).max_by(|&a, &b| values[a].total_cmp(&values[b]));
        let action = match best {
            Some(best) if !rng.chance(self.curiosity) => best,
            _ => rng.below(values.len()),
        };
        self.taken.push((view.set().index(), action));
        Choice::new(action)
    }

    fn observe(&mut self, view: &View, _: &mut Rng) {
        let Some(payoff) = view.payoff() else { return };
        for (set, action) in self.taken.drain(..) {
            let value = &mut self.values[set][action];
            *value += 0.1 * (payoff - *value);
        }
    }
}

arena_sdk::export_bots!(MyBot);
