//! Alpha-beta, one level deeper each time, until its steps run out. It takes every other seat to
//! play against this one, and rolls any dice once for each action that it tries.

use arena_sdk::simulation::{Simulation, Turn};
use arena_sdk::{Action, Rng, Seat};

/// The best action for `me`, who is to act. Counting `steps`, and not time, lets a match be repeated.
pub fn best_action<P: Simulation>(
    position: &P,
    me: Seat,
    steps: u32,
    evaluate: fn(&P, Seat) -> f64,
    rng: &mut Rng,
) -> Action {
    let mut actions = Vec::new();
    position.actions(&mut actions);
    // So that chance decides between equals.
    rng.shuffle(&mut actions);
    let steps = position.step_budget().map_or(steps, |safe| safe.min(steps));
    let mut search = Search { me, evaluate, rng, steps, cut_short: actions.len() > 1 };
    let mut depth = 0;
    while search.cut_short {
        search.cut_short = false;
        let mut alpha = f64::NEG_INFINITY;
        for index in 0..actions.len() {
            match search.value_after(position, actions[index], depth, alpha, f64::INFINITY) {
                None => return actions[0],
                // The best so far goes first, so that half a level is still of use.
                Some(value) if value > alpha => {
                    alpha = value;
                    actions.swap(0, index);
                }
                Some(_) => {}
            }
        }
        depth += 1;
    }
    actions[0]
}

struct Search<'a, P> {
    me: Seat,
    evaluate: fn(&P, Seat) -> f64,
    rng: &'a mut Rng,
    /// Those left.
    steps: u32,
    /// Whether a deeper search would see more.
    cut_short: bool,
}

impl<P: Simulation> Search<'_, P> {
    /// What `action` leads to, looking `depth` more actions ahead. `None` once the steps run out.
    fn value_after(
        &mut self,
        from: &P,
        action: Action,
        depth: u32,
        mut alpha: f64,
        mut beta: f64,
    ) -> Option<f64> {
        // A copy counts as three.
        self.spend(4)?;
        let (mut position, mut actions) = (from.clone(), Vec::new());
        position.play(action);
        let is_mine = loop {
            position.actions(&mut actions);
            match position.turn() {
                Turn::Over => return Some(position.payoff(self.me)),
                Turn::Seat(seat) => break seat == self.me,
                Turn::Chance => {
                    self.spend(4)?;
                    let weights = Vec::from_iter(actions.iter().map(|&each| position.weight(each)));
                    position.play(actions[self.rng.weighted(&weights)]);
                }
            }
        };
        // A long list takes time to make.
        self.spend(actions.len() as u32 / 10)?;
        if depth == 0 {
            self.cut_short = true;
            return Some((self.evaluate)(&position, self.me));
        }
        for action in actions {
            let value = self.value_after(&position, action, depth - 1, alpha, beta)?;
            if is_mine {
                alpha = alpha.max(value);
            } else {
                beta = beta.min(value);
            }
            if alpha >= beta {
                break;
            }
        }
        Some(if is_mine { alpha } else { beta })
    }

    fn spend(&mut self, steps: u32) -> Option<()> {
        self.steps = self.steps.checked_sub(steps)?;
        Some(())
    }
}
