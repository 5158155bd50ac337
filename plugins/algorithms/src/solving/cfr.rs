//! Counterfactual regret minimisation, on flat arrays.
//!
//! Play starts uniform, and an iteration updates the seats one after the other. The average policy
//! approaches an equilibrium in constant-sum games for two with perfect recall; elsewhere it may not.

use std::ops::Range;

use arena_games::tree::{InfoSet, Tree};
use arena_games::{Bounds, Seat};

use super::{Assessment, Policy, SequenceForm, payoff_bounds};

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

/// The NashConv at which the value is good to 1e-4, or to that share of payoffs that span less than 1.
pub fn default_tolerance(tree: &Tree) -> f64 {
    let Bounds { worst, best } = payoff_bounds(tree);
    1e-4 * if best > worst { (best - worst).min(1.0) } else { 1.0 }
}

/// The iterations that take about `steps` steps, each of a nanosecond or so. Counting steps, not
/// time, gives the same policy on every machine.
pub fn iterations_within(form: &SequenceForm, steps: u64) -> u64 {
    let seats = form.seats.len();
    let sequences: usize = form.seats.iter().map(|own| own.count).sum();
    let each = seats * (100 + form.leaves.len() * (2 * seats).saturating_sub(3)) + 12 * sequences;
    (steps / each as u64).max(1)
}

/// A solver at work.
pub struct Solver<'a> {
    form: &'a SequenceForm,
    method: Method,
    /// For each seat, the slots of each of its sets.
    sets: Vec<Vec<Range<usize>>>,
    regrets: Vec<f64>,
    /// The policies so far, weighted by iteration and by how often each set was reached.
    sums: Vec<f64>,
    current: Policy,
    /// Those of `current`.
    plans: Vec<Vec<f64>>,
    iterations: u64,
}

impl<'a> Solver<'a> {
    /// Starts from uniform play. `form` must be that of `tree`.
    pub fn new(tree: &Tree, form: &'a SequenceForm, method: Method) -> Self {
        let own =
            |seat| tree.sets().iter().filter(move |set| set.seat() == seat).map(InfoSet::slots);
        let current = Policy::uniform(tree);
        Self {
            form,
            method,
            sets: Seat::all(form.seats.len()).map(|seat| own(seat).collect()).collect(),
            regrets: vec![0.0; current.len()],
            sums: vec![0.0; current.len()],
            plans: form.plans(&current),
            current,
            iterations: 0,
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
                let gap = Assessment::of(self.form, &self.average()).nash_conv;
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
        self.sets.iter().flatten().for_each(|slots| policy.follow(slots.clone(), &self.sums));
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
        for seat in Seat::all(self.sets.len()) {
            self.accumulate(seat, weight);
            self.match_regrets(seat, kept);
        }
    }

    /// Adds this iteration to the regrets and the average of `seat`, from the last points back.
    fn accumulate(&mut self, seat: Seat, weight: f64) {
        let mut values = self.form.earnings(seat, &self.plans);
        let plan = &self.plans[seat.index()];
        for point in self.form.seats[seat.index()].points.iter().rev() {
            let (slots, sequences) = (point.slots(), point.sequences());
            let options = &values[sequences.clone()];
            let shares = &self.current[slots.clone()];
            let value: f64 = options.iter().zip(shares).map(|(option, share)| option * share).sum();
            for (regret, option) in self.regrets[slots.clone()].iter_mut().zip(options) {
                *regret += option - value;
            }
            for (sum, reach) in self.sums[slots].iter_mut().zip(&plan[sequences]) {
                *sum += weight * reach;
            }
            values[point.parent] += value;
        }
    }

    fn match_regrets(&mut self, seat: Seat, [gains, losses]: [f64; 2]) {
        // Halving alone would end among the subnormal numbers, where arithmetic is very slow.
        const NEGLIGIBLE: f64 = 1e-100;
        for slots in &self.sets[seat.index()] {
            for regret in &mut self.regrets[slots.clone()] {
                let left = *regret * if *regret > 0.0 { gains } else { losses };
                *regret = if left.abs() < NEGLIGIBLE { 0.0 } else { left };
            }
            self.current.follow(slots.clone(), &self.regrets);
        }
        self.form.seats[seat.index()].realise(&self.current, &mut self.plans[seat.index()]);
    }
}
