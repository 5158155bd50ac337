//! Follows the agent quantal response equilibrium to its limit, which is a sequential equilibrium
//! (McKelvey and Palfrey 1998; Turocy 2005 and 2010).
//!
//! A *point* has the logarithm of each action's probability, and then the precision λ. On the path,
//! each set's probabilities add up to 1 and are in proportion to `exp(λ · value)`. It starts from even
//! play at λ = 0, and is followed by its length, since λ may turn back.

use arena_games::tree::sequences::Policy;
use arena_games::tree::{Node, NodeId, Tree};
use nalgebra::{DMatrix, DVector};

use super::Assessment;
use super::scale::payoff_bounds;

/// Each step solves a dense system with a row for each action.
pub const MOST_ACTIONS: usize = 600;

/// Each step also goes from every node up to the root.
pub const MOST_NODES: usize = 100_000;

/// With payoffs that span 1. Beyond it, rounding would drown the differences between values.
const LAST_PRECISION: f64 = 1e9;

/// What is left of a smaller probability at that precision is on its way to 0.
const VANISHING: f64 = 1e-7;

const MOST_STEPS: u64 = 5000;
const MOST_CORRECTIONS: usize = 12;

/// Where the path has led.
pub struct Limit {
    /// The strategy.
    pub policy: Policy,
    /// The logarithms of the last point, which give the beliefs off the path of play.
    pub logs: Vec<f64>,
    /// The steps that were tried.
    pub steps: u64,
}

/// Whether `tree` is within the limits of size.
pub fn fits(tree: &Tree) -> bool {
    tree.sets().last().map_or(0, |set| set.slots().end) <= MOST_ACTIONS
        && tree.nodes().len() <= MOST_NODES
}

/// The game must have perfect recall. If the path is lost, this is its last point, so check it.
pub fn solve(tree: &Tree) -> Limit {
    let (mut policy, path) = (Policy::uniform(tree), Path::new(tree));
    let size = policy.len();
    let mut point =
        DVector::from_iterator(size + 1, policy.iter().map(|share| share.ln()).chain([0.0]));
    let onwards = DVector::from_fn(size + 1, |row, _| f64::from(row == size));
    let mut tangent = path.step(&point, &onwards, 0.0).map_or(onwards, |step| step.tangent);
    let (mut length, mut steps) = (0.05, 0);
    while point[size] < LAST_PRECISION && steps < MOST_STEPS && length > 1e-9 * (1.0 + point.norm())
    {
        steps += 1;
        match path.step(&point, &tangent, length) {
            Some(step) => {
                (point, tangent) = (step.point, step.tangent);
                length =
                    (length * if step.was_easy { 2.0 } else { 1.1 }).min(point.norm() / 2.0 + 1.0);
            }
            None => length /= 2.0,
        }
    }
    let logs = point.as_slice()[..size].to_vec();
    let weights =
        Vec::from_iter(logs.iter().map(|log| if log.exp() < VANISHING { 0.0 } else { log.exp() }));
    tree.sets().iter().for_each(|set| policy.follow(set.slots(), &weights));
    Limit { policy, logs, steps }
}

struct Path<'a> {
    tree: &'a Tree,
    /// What makes the payoffs span 1.
    scale: f64,
    /// For each node but the root: its parent, and which move leads from there.
    origins: Vec<Option<(NodeId, usize)>>,
}

struct Step {
    point: DVector<f64>,
    tangent: DVector<f64>,
    was_easy: bool,
}

impl<'a> Path<'a> {
    fn new(tree: &'a Tree) -> Self {
        let mut origins = vec![None; tree.nodes().len()];
        for node in tree.nodes() {
            let children = tree.children(node).iter().enumerate();
            children.for_each(|(action, child)| origins[child.index()] = Some((node, action)));
        }
        let bounds = payoff_bounds(tree);
        let span = bounds.best - bounds.worst;
        Self { tree, scale: if span > 0.0 { 1.0 / span } else { 1.0 }, origins }
    }

    /// Goes `length` along `tangent`, and back to the path by Newton's method at right angles to
    /// it. `None` if that goes so far that it might have found another path.
    fn step(&self, from: &DVector<f64>, tangent: &DVector<f64>, length: f64) -> Option<Step> {
        let (guess, size) = (from + length * tangent, from.len() - 1);
        let mut jacobian = self.jacobian(&guess);
        jacobian.set_row(size, &tangent.transpose());
        let (factors, mut point, mut previous) = (jacobian.lu(), guess.clone(), f64::INFINITY);
        // A change counts in full for a likely action, and in proportion for a vanishing one.
        let size_of =
            |change: &DVector<f64>| change.zip_map(&guess, |it, at| it / (1.0 + at.abs())).amax();
        for corrections in 1..=MOST_CORRECTIONS {
            let change = factors.solve(&self.errors(&point))?;
            point -= &change;
            let moved = size_of(&change);
            if moved <= 1e-9 + 1e-14 * point[size] {
                let next =
                    factors.solve(&DVector::from_fn(size + 1, |row, _| f64::from(row == size)))?;
                let (next, was_easy) = (next.normalize(), corrections <= MOST_CORRECTIONS / 2);
                let is_smooth = length == 0.0 || (next.dot(tangent) > 0.97 && point[size] > 0.0);
                return is_smooth.then_some(Step { point, tangent: next, was_easy });
            }
            (moved < 0.1_f64.min(previous / 2.0)).then_some(())?;
            previous = moved;
        }
        None
    }

    /// How far `point` is from each equation. A set's first row is its sum, and each other compares an
    /// action with the first.
    fn errors(&self, point: &DVector<f64>) -> DVector<f64> {
        let (logs, precision, shares) = split(point);
        let (assessment, mut errors) =
            (Assessment::believing(self.tree, &shares, logs), point * 0.0);
        for set in self.tree.sets() {
            let (values, first) = (assessment.action_values(set), set.slots().start);
            for (slot, value) in set.slots().zip(&values) {
                errors[slot] =
                    logs[slot] - logs[first] - precision * self.scale * (value - values[0]);
            }
            errors[first] = shares[set.slots()].iter().sum::<f64>() - 1.0;
        }
        errors
    }

    /// The derivatives of the [errors](Self::errors), and a last row of zeros.
    fn jacobian(&self, point: &DVector<f64>) -> DMatrix<f64> {
        let (logs, precision, shares) = split(point);
        let (assessment, size) = (Assessment::believing(self.tree, &shares, logs), logs.len());
        let (slopes, mut jacobian) =
            (self.slopes(&assessment, size), DMatrix::zeros(size + 1, size + 1));
        for set in self.tree.sets() {
            let (values, first) = (assessment.action_values(set), set.slots().start);
            for (slot, value) in set.slots().zip(&values).skip(1) {
                for other in 0..size {
                    jacobian[(slot, other)] =
                        precision * self.scale * (slopes[(first, other)] - slopes[(slot, other)]);
                }
                jacobian[(slot, slot)] += 1.0;
                jacobian[(slot, first)] -= 1.0;
                jacobian[(slot, size)] = self.scale * (values[0] - value);
            }
            set.slots().for_each(|slot| jacobian[(first, slot)] = shares[slot]);
        }
        jacobian
    }

    /// How the value of each action changes with the logarithm of each other: of an earlier one
    /// through the beliefs, and of a later one through the play.
    fn slopes(&self, assessment: &Assessment<'_>, size: usize) -> DMatrix<f64> {
        let (mut slopes, mut beliefs) = (DMatrix::zeros(size, size), vec![0.0; self.origins.len()]);
        for set in self.tree.sets() {
            set.nodes()
                .iter()
                .zip(assessment.beliefs(set))
                .for_each(|(node, it)| beliefs[node.index()] = it);
        }
        for set in self.tree.sets() {
            let values = assessment.action_values(set);
            for &node in set.nodes() {
                for ((slot, &child), value) in
                    set.slots().zip(self.tree.children(node)).zip(&values)
                {
                    let surprise = beliefs[node.index()]
                        * (assessment.value(child, set.seat().index()) - value);
                    let (mut chance, mut at) =
                        (assessment.odds(node)[slot - set.slots().start], node);
                    while let Some((above, action)) = self.origins[at.index()] {
                        if let Node::Decision(earlier) = self.tree.node(above) {
                            let (other, seat) =
                                (earlier.slots().start + action, earlier.seat().index());
                            slopes[(slot, other)] += surprise;
                            slopes[(other, slot)] +=
                                beliefs[above.index()] * chance * assessment.value(child, seat);
                        }
                        (chance, at) = (chance * assessment.odds(above)[action], above);
                    }
                }
            }
        }
        slopes
    }
}

/// A point's logarithms, its precision, and its probabilities.
fn split(point: &DVector<f64>) -> (&[f64], f64, Vec<f64>) {
    let (&precision, logs) = point.as_slice().split_last().expect("a point ends in its precision");
    (logs, precision, logs.iter().map(|log| log.exp()).collect())
}
