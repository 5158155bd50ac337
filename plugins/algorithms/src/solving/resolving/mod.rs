//! Solves the rest of a poker hand for one player, as it comes, with real cards and both ranges.
//!
//! The opponent's range is only a guess, and a strategy that trusts it can be exploited by the hands that it left out. So
//! each of the opponent's hands has a *bound*: what it could win against the strategy that is being replaced. Besides the
//! guess, the opponent may bring any hand that would now win more than its bound (Burch, Johanson and Bowling, 2014). A bet
//! that the tree lacks gets a subgame of its own, bounded by the best that the opponent had without it (Brown and Sandholm, 2017).

mod hands;
mod lanes;
mod last_round;
mod learner;
mod solver;

pub use hands::Hands;

use self::learner::{Learner, Pass, Shape, Table, Work};
use self::solver::Solver;
use super::betting_tree::{BettingTree, NodeId};

/// The share of a guess that is spread over all hands.
const DOUBT: f32 = 0.05;

/// Every hand of the player's own has this much of the greatest weight, so that it has a strategy.
const LEAST_WEIGHT: f32 = 1e-6;

/// Where the bounds depend on bets after the last card, those are learnt for one iteration in so many.
const ITERATIONS_FOR_BOUNDS: u32 = 6;

/// One round of betting, or the rest of one.
#[derive(Clone, Copy)]
pub struct Subgame<'a> {
    /// It starts at node 0. If a card is to come, a showdown stands for that card and a last round of betting.
    pub tree: &'a BettingTree,
    /// What either player may hold.
    pub hands: &'a Hands,
    /// The most that a player can stake in the whole hand.
    pub stack: f32,
    /// Whose strategy is wanted.
    pub player: u8,
}

/// The hands that the opponent may bring besides the guess, each if it wins more than its bound.
struct Guard {
    weights: Vec<f32>,
    bounds: Vec<f32>,
}

/// The player's strategy, and what is needed to go on from any node.
pub struct Solution {
    shape: Shape,
    /// By player, the ranges at the root.
    roots: [Vec<f32>; 2],
    /// By node, the range that takes the action which leads there, times `total_weight`.
    sums: Table,
    total_weight: f32,
    /// By node, what each of the opponent's hands wins from there with a best response.
    bounds: Table,
}

impl Subgame<'_> {
    /// Improves on a strategy for a whole round. By node, `start` has how likely each of the player's hands is to take the
    /// action which leads there. `own` is the player's range, and `guess` the opponent's.
    pub fn improve(
        self,
        start: &[Vec<f32>],
        own: &[f32],
        guess: &[f32],
        iterations: u32,
    ) -> Solution {
        let (own, guess, opponent) = (floored(own), doubted(guess), 1 - self.player);
        let mut solver = self.solver(&own, &guess);
        for (node, shares) in start.iter().enumerate().filter(|it| !it.1.is_empty()) {
            solver.learner.regrets[node].copy_from_slice(shares);
        }
        let has_card_to_come = self.hands.rankings.len() > 1;
        let first = if has_card_to_come { iterations.div_ceil(ITERATIONS_FOR_BOUNDS) } else { 1 };
        for pass in (1..=first).map(Pass::learn) {
            solver.pass(self.player, pass, &guess, true);
            solver.pass(opponent, pass, &own, false);
        }
        let bounds = solver.pass(opponent, Pass::Respond, &own, false).to_vec();
        let weights = vec![1.0 / own.len() as f32; own.len()];
        let guess = guess.iter().map(|weight| trust(iterations) * weight).collect();
        self.solve(own, guess, Some(Guard { weights, bounds }), iterations)
    }

    /// Answers a bet that the opponent has made at `node` of an `earlier` solution. This subgame starts after that bet.
    /// `alike` is the child of that node that is most like it.
    pub fn answer(
        self,
        earlier: &Solution,
        node: NodeId,
        alike: Option<NodeId>,
        iterations: u32,
    ) -> Solution {
        let (opponent, trust) = (1 - self.player, trust(iterations));
        let before = earlier.range(opponent, node);
        let (weights, total) =
            (doubted(&before), before.iter().sum::<f32>().max(f32::MIN_POSITIVE));
        let mut guess = Vec::from_iter(weights.iter().map(|weight| trust * DOUBT * weight));
        for (guess, weight) in
            guess.iter_mut().zip(alike.into_iter().flat_map(|it| earlier.range(opponent, it)))
        {
            *guess += trust * weight / total;
        }
        let weights = weights.iter().map(|it| it + 1.0 / weights.len() as f32).collect();
        let guard = Guard { weights, bounds: earlier.bounds[node as usize].to_vec() };
        self.solve(floored(&earlier.range(self.player, node)), guess, Some(guard), iterations)
    }

    /// An equilibrium for these very ranges. It has no guard, so it is only for checks and measurements.
    pub fn equilibrium(self, own: &[f32], theirs: &[f32], iterations: u32) -> Solution {
        self.solve(floored(own), theirs.to_vec(), None, iterations)
    }

    fn solver(&self, own: &[f32], guess: &[f32]) -> Solver<'_> {
        let weights = doubted(own).into_iter().zip(doubted(guess)).map(|(a, b)| a + b);
        Solver::new(*self, &Vec::from_iter(weights))
    }

    fn solve(
        self,
        own: Vec<f32>,
        guess: Vec<f32>,
        guard: Option<Guard>,
        iterations: u32,
    ) -> Solution {
        const STAYS_OUT: usize = 1;
        const ENTERS: usize = 2;
        let (player, opponent, count) = (self.player, 1 - self.player, own.len());
        let Guard { weights, bounds } =
            guard.unwrap_or_else(|| Guard { weights: vec![0.0; count], bounds: vec![0.0; count] });
        let mut door = BettingTree::new([1; _]);
        let root = door.reserve(1).start;
        door.branch(root, opponent, 0, 2);
        let door = Shape::of(&door);
        let (mut chooser, mut choice) = (Learner::new(&door, count), Work::new(&door, count));
        choice.reach[0].copy_from_slice(&weights);
        choice.values[STAYS_OUT].copy_from_slice(&bounds);

        let (mut solver, mut total_weight) = (self.solver(&own, &guess), 0.0);
        let with_guess = |entered: &[f32], total: f32| {
            Vec::from_iter(
                entered.iter().zip(&guess).map(|(entered, guess)| entered / total + guess),
            )
        };
        for pass in (1..=iterations).map(Pass::learn) {
            choice.values[ENTERS].copy_from_slice(solver.pass(opponent, pass, &own, false));
            chooser.gather(&door, opponent, pass, &mut choice);
            chooser.spread(&door, opponent, pass, &mut choice);
            solver.pass(player, pass, &with_guess(&choice.reach[ENTERS], 1.0), false);
            total_weight += pass.weight();
        }
        solver.pass(opponent, Pass::Respond, &own, false);
        let mut roots = [own, with_guess(&chooser.sums[ENTERS], total_weight)];
        roots.rotate_left(player.into());
        let Solver { shape, learner, work, .. } = solver;
        Solution { shape, roots, sums: learner.sums, total_weight, bounds: work.values }
    }
}

impl Solution {
    /// The weight with which each hand of `player` comes to `node`.
    pub fn range(&self, player: u8, node: NodeId) -> Vec<f32> {
        match self.shape.source(player, node as usize) {
            0 => self.roots[usize::from(player)].clone(),
            source => self.sums[source].iter().map(|sum| sum / self.total_weight).collect(),
        }
    }

    /// How likely `hand` is to take each of the `actions` of one turn.
    pub fn mixture(&self, actions: std::ops::Range<NodeId>, hand: usize) -> Vec<f64> {
        let sums = Vec::from_iter(actions.map(|node| f64::from(self.sums[node as usize][hand])));
        match sums.iter().sum() {
            0.0 => vec![1.0 / sums.len() as f64; sums.len()],
            total => sums.iter().map(|sum| sum / total).collect(),
        }
    }
}

/// `range` with a total of 1, of which a little is spread evenly.
fn doubted(range: &[f32]) -> Vec<f32> {
    let total = range.iter().sum::<f32>().max(f32::MIN_POSITIVE);
    range
        .iter()
        .map(|weight| (1.0 - DOUBT) * (weight / total) + DOUBT / range.len() as f32)
        .collect()
}

/// The weight of a guess, where the hands that choose for themselves have 1 or 2. The less it is, the less the solution may
/// concede beyond the bounds for a gain against the guess, and the more iterations it needs.
fn trust(iterations: u32) -> f32 {
    10.0 / iterations as f32
}

fn floored(range: &[f32]) -> Vec<f32> {
    let least = LEAST_WEIGHT * range.iter().copied().fold(0.0, f32::max);
    range.iter().map(|weight| weight.max(least)).collect()
}

#[cfg(test)]
mod tests;
