//! Counterfactual regret minimisation, on flat arrays.
//!
//! Play starts uniform, and an iteration updates the seats one after the other. The average policy
//! approaches an equilibrium in constant-sum games for two with perfect recall.
//!
//! In Leduc poker a difference in the last bit grows to several per cent within 1000 iterations.
//! Regrets are summed node by node in pre-order, as in OpenSpiel, which keeps the two comparable.

use std::ops::Range;

use arena_games::tree::{InfoSet, Node, NodeId, Tree};
use arena_games::{Bounds, Seat};

use super::scale::{payoff_bounds, rounding};
use super::{Evaluation, Policy, SequenceForm};

arena_games::choice! {
    /// How old regrets and old policies are weighted.
    pub enum Method {
        /// All alike (Zinkevich and others, 2007).
        Plain = "cfr",
        /// Regrets never fall below 0, and iteration t has weight t (Tammelin, 2014).
        Plus = "cfr+",
        /// Discounted with α = 1.5, β = 0 and γ = 2 (Brown and Sandholm, 2019).
        Discounted = "dcfr",
    }
}

/// When to stop: at whichever comes first.
#[derive(Clone, Copy, Debug)]
pub struct Goal {
    /// The most iterations.
    pub iterations: u64,
    /// The NashConv that is good enough, if any is.
    pub tolerance: Option<f64>,
}

/// The NashConv at which the value is good to 1e-4, or that share of a span of payoffs below 1.
/// It is never less than rounding can leave behind.
pub fn default_tolerance(tree: &Tree) -> f64 {
    let Bounds { worst, best } = payoff_bounds(tree);
    let span = if best > worst { best - worst } else { 1.0 };
    (1e-4 * span.min(1.0)).max(10.0 * rounding(tree))
}

/// The iterations that take about `steps` steps, each of a nanosecond or so. Counting steps, not
/// time, gives the same policy on every machine.
pub fn iterations_within(tree: &Tree, steps: u64) -> u64 {
    let each = tree.players().len() * (100 + 5 * tree.nodes().len());
    (steps / each as u64).max(1)
}

/// A node that has children. Values are laid out so that those of siblings lie side by side.
struct Fork {
    node: NodeId,
    /// Where its own value goes.
    place: u32,
    first_child: u32,
    width: u32,
    /// Where the probabilities of its moves start, in [`Solver::odds`].
    first_odds: u32,
}

impl Fork {
    #[inline]
    fn children(&self) -> Range<usize> {
        self.first_child as usize..self.first_child as usize + self.width as usize
    }

    #[inline]
    fn odds(&self) -> Range<usize> {
        self.first_odds as usize..self.first_odds as usize + self.width as usize
    }
}

/// What the solver keeps for one seat.
struct Side {
    /// The slots of each of its sets.
    sets: Vec<Range<usize>>,
    /// The positions of its nodes among the forks.
    forks: Vec<usize>,
    /// What it expects at each node. Those of the leaves never change.
    values: Vec<f64>,
}

/// A solver at work.
pub struct Solver<'a> {
    form: &'a SequenceForm,
    method: Method,
    /// In pre-order.
    forks: Vec<Fork>,
    sides: Vec<Side>,
    regrets: Vec<f64>,
    /// The policies so far, weighted by iteration and by how often each set was reached.
    sums: Vec<f64>,
    current: Policy,
    /// A copy of `current`, and after it the probabilities of chance.
    odds: Vec<f64>,
    /// Those of `current`.
    plans: Vec<Vec<f64>>,
    iterations: u64,
}

impl<'a> Solver<'a> {
    /// Starts from uniform play. `form` must be that of `tree`.
    pub fn new(tree: &Tree, form: &'a SequenceForm, method: Method) -> Self {
        let side = |seat| Side {
            sets: tree.sets().iter().filter(|set| set.seat() == seat).map(InfoSet::slots).collect(),
            forks: Vec::new(),
            values: vec![0.0; tree.nodes().len()],
        };
        let current = Policy::uniform(tree);
        let mut solver = Self {
            form,
            method,
            forks: Vec::new(),
            sides: Seat::all(form.seats.len()).map(side).collect(),
            regrets: vec![0.0; current.len()],
            sums: vec![0.0; current.len()],
            odds: current.to_vec(),
            plans: form.plans(&current),
            current,
            iterations: 0,
        };
        solver.lay_out(tree);
        solver
    }

    fn lay_out(&mut self, tree: &Tree) {
        let (mut places, mut first_child) = (vec![0; tree.nodes().len()], 1);
        for node in tree.nodes() {
            let (place, children) = (places[node.index()], tree.children(node));
            let first_odds = match tree.node(node) {
                Node::Leaf(payoffs) => {
                    for (side, &payoff) in self.sides.iter_mut().zip(payoffs) {
                        side.values[place as usize] = payoff;
                    }
                    continue;
                }
                Node::Decision(set) => {
                    self.sides[set.seat().index()].forks.push(self.forks.len());
                    set.slots().start as u32
                }
                Node::Chance(odds) => {
                    self.odds.extend(odds);
                    (self.odds.len() - odds.len()) as u32
                }
            };
            children.iter().zip(first_child..).for_each(|(child, at)| places[child.index()] = at);
            let width = children.len() as u32;
            self.forks.push(Fork { node, place, first_child, width, first_odds });
            first_child += width;
        }
    }

    /// How many iterations have been run.
    pub fn iterations(&self) -> u64 {
        self.iterations
    }

    /// Iterates until `goal`. Now and then, `report` is given the iterations done and a guess at
    /// how many there will be.
    pub fn run(&mut self, goal: Goal, mut report: impl FnMut(u64, u64)) {
        while self.iterations < goal.iterations {
            let batch = (self.iterations / 50).clamp(10, 10_000);
            for _ in 0..batch.min(goal.iterations - self.iterations) {
                self.iterate();
            }
            let mut expected = goal.iterations;
            if let Some(tolerance) = goal.tolerance {
                let gap = Evaluation::of(self.form, &self.average()).nash_conv;
                if gap <= tolerance {
                    return;
                }
                // The gap tends to shrink in proportion to the iterations.
                expected = expected.min((self.iterations as f64 * gap / tolerance) as u64);
            }
            report(self.iterations, expected);
        }
    }

    /// The average policy, which is the one that converges.
    pub fn average(&self) -> Policy {
        let mut policy = self.current.clone();
        let sets = self.sides.iter().flat_map(|side| &side.sets);
        sets.for_each(|slots| policy.follow(slots.clone(), &self.sums));
        policy
    }

    fn iterate(&mut self) {
        self.iterations += 1;
        let t = self.iterations as f64;
        // The weight of this iteration's policy, and what is kept of gains and of losses.
        let (weight, kept) = match self.method {
            Method::Plain => (1.0, [1.0, 1.0]),
            Method::Plus => (t, [1.0, 0.0]),
            Method::Discounted => (t * t, [t * t.sqrt() / (t * t.sqrt() + 1.0), 0.5]),
        };
        for seat in Seat::all(self.sides.len()) {
            self.add_regrets(seat);
            self.add_to_average(seat, weight);
            self.match_regrets(seat, kept);
        }
    }

    fn add_regrets(&mut self, seat: Seat) {
        let Side { forks, values, .. } = &mut self.sides[seat.index()];
        for fork in self.forks.iter().rev() {
            let moves = self.odds[fork.odds()].iter().zip(&values[fork.children()]);
            values[fork.place as usize] = moves.map(|(share, value)| share * value).sum();
        }
        for fork in forks.iter().map(|&position| &self.forks[position]) {
            let reach = self.form.others_reach(seat, &self.plans, fork.node);
            let value = values[fork.place as usize];
            for (regret, option) in
                self.regrets[fork.odds()].iter_mut().zip(&values[fork.children()])
            {
                *regret += reach * (option - value);
            }
        }
    }

    fn add_to_average(&mut self, seat: Seat, weight: f64) {
        let plan = &self.plans[seat.index()];
        for point in &self.form.seats[seat.index()].points {
            for (sum, reach) in self.sums[point.slots()].iter_mut().zip(&plan[point.sequences()]) {
                *sum += weight * reach;
            }
        }
    }

    fn match_regrets(&mut self, seat: Seat, [gains, losses]: [f64; 2]) {
        // Halving alone would end among the subnormal numbers, where arithmetic is very slow.
        const NEGLIGIBLE: f64 = 1e-100;
        for slots in &self.sides[seat.index()].sets {
            for regret in &mut self.regrets[slots.clone()] {
                let left = *regret * if *regret > 0.0 { gains } else { losses };
                *regret = if left.abs() < NEGLIGIBLE { 0.0 } else { left };
            }
            self.current.follow(slots.clone(), &self.regrets);
        }
        self.odds[..self.current.len()].copy_from_slice(&self.current);
        self.form.seats[seat.index()].realise(&self.current, &mut self.plans[seat.index()]);
    }
}
