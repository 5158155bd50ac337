//! Follows the agent quantal response equilibrium to its limit, which is a sequential equilibrium
//! (McKelvey and Palfrey 1998; Turocy 2005 and 2010).
//!
//! A *point* has the logarithm of each action's probability, and then the precision λ. On the path,
//! each set's probabilities add up to 1 and are in proportion to `exp(λ · value)`. It starts from even
//! play at λ = 0, and is followed by its length, since λ may turn back.

use arena_games::tree::sequences::{Policy, SequenceForm};
use arena_games::tree::{InfoSet, Node, NodeId, Tree};
use nalgebra::{DMatrix, DVector};

use super::scale::{medians, ranges};
use super::{Assessment, Evaluation};

/// Each step solves a dense system with a row for each action.
pub const MOST_ACTIONS: usize = 600;

/// Each step also goes from every node up to the root.
pub const MOST_NODES: usize = 100_000;

/// With payoffs that span 1. From here on, a point may be the answer.
const FIRST_PRECISION: f64 = 1e6;

/// The path is followed beyond it only until the tolerance is met, since
/// rounding begins to drown the differences between values.
const USUAL_PRECISION: f64 = 1e9;

/// No digit of a value is left to tell actions apart.
const LAST_PRECISION: f64 = 1e18;

/// A probability below this, divided by the precision, is on its way to 0.
const VANISHING: f64 = 100.0;

/// A seat whose payoffs have a range smaller than another's by more than this has them scaled up.
/// That changes no equilibrium, and keeps the digits that the seat needs.
const MOST_UNEVEN: f64 = 1000.0;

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

/// The game must have perfect recall. If the path is lost before it is within `tolerance` of a
/// sequential equilibrium, this is the nearest that it came, so check it.
pub fn solve(tree: &Tree, form: &SequenceForm, tolerance: f64) -> Limit {
    let (policy, path) = (Policy::uniform(tree), Path::new(tree));
    let size = policy.len();
    let mut point =
        DVector::from_iterator(size + 1, policy.iter().map(|&share| libm::log(share)).chain([0.0]));
    let onwards = DVector::from_fn(size + 1, |row, _| f64::from(row == size));
    let mut tangent = path.step(&point, &onwards, 0.0).map_or(onwards, |step| step.tangent);
    let (mut length, mut steps) = (0.05, 0);
    let mut nearest: Option<([f64; 2], Limit)> = None;
    while point[size] < LAST_PRECISION
        && steps < MOST_STEPS
        && length * relative(&tangent, &point).norm() > 1e-9
    {
        steps += 1;
        let Some(step) = path.step(&point, &tangent, length) else {
            length /= 2.0;
            continue;
        };
        (point, tangent) = (step.point, step.tangent);
        length = (length * if step.was_easy { 2.0 } else { 1.1 }).min(point.norm() / 2.0 + 1.0);
        if point[size] >= FIRST_PRECISION {
            let limit = Limit::at(tree, &point, steps);
            let flaws = limit.flaws(tree, form).map(|flaw| flaw.max(tolerance));
            nearest = nearest.filter(|(least, _)| *least < flaws).or(Some((flaws, limit)));
        }
        let is_near = nearest.as_ref().is_some_and(|(flaws, _)| *flaws == [tolerance; 2]);
        if is_near && point[size] >= USUAL_PRECISION {
            break;
        }
    }
    nearest.map_or_else(|| Limit::at(tree, &point, steps), |(_, limit)| Limit { steps, ..limit })
}

impl Limit {
    fn at(tree: &Tree, point: &DVector<f64>, steps: u64) -> Self {
        let (logs, precision, mut shares) = split(point);
        let least = VANISHING / precision.max(USUAL_PRECISION);
        shares.iter_mut().filter(|share| **share < least).for_each(|share| *share = 0.0);
        let mut policy = Policy::uniform(tree);
        tree.sets().iter().for_each(|set| policy.follow(set.slots(), &shares));
        Self { policy, logs: logs.to_vec(), steps }
    }

    /// Its NashConv, and the most that another action gains at any set.
    fn flaws(&self, tree: &Tree, form: &SequenceForm) -> [f64; 2] {
        let assessment = Assessment::believing(tree, &self.policy, &self.logs);
        let regret = tree.sets().iter().map(|set| assessment.sure_regret(set)).fold(0.0, f64::max);
        [Evaluation::of(form, &self.policy).nash_conv, regret]
    }
}

struct Path<'a> {
    tree: &'a Tree,
    /// For each seat, what its payoffs are divided by, so that they span 1 at most.
    units: Vec<f64>,
    /// For each seat, the payoff from which its values are counted.
    zeros: Vec<f64>,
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
        let ranges = ranges(tree);
        let widest = ranges.iter().copied().fold(f64::MIN_POSITIVE, f64::max);
        let unit =
            |&range: &f64| if range > 0.0 { widest.min(range * MOST_UNEVEN) } else { widest };
        Self { tree, units: ranges.iter().map(unit).collect(), zeros: medians(tree), origins }
    }

    /// Goes `length` along `tangent`, and back to the path by Newton's method at right angles to
    /// it. `None` if that goes so far that it might have found another path.
    fn step(&self, from: &DVector<f64>, tangent: &DVector<f64>, length: f64) -> Option<Step> {
        let (guess, size) = (from + length * tangent, from.len() - 1);
        // Compared with a vanishing action, the others would lose their digits to its logarithm.
        let likeliest = |set: &InfoSet| set.slots().max_by(|&a, &b| guess[a].total_cmp(&guess[b]));
        let anchors = Vec::from_iter(self.tree.sets().iter().filter_map(likeliest));
        let mut jacobian = self.jacobian(&guess, &anchors);
        let heading = relative(tangent, from);
        jacobian.set_row(size, &relative(&heading, from).transpose());
        let (factors, mut point, mut previous) = (jacobian.lu(), guess.clone(), f64::INFINITY);
        // A change counts in full for a likely action, and in proportion for a vanishing one.
        let size_of =
            |change: &DVector<f64>| change.zip_map(&guess, |it, at| it / (1.0 + at.abs())).amax();
        for corrections in 1..=MOST_CORRECTIONS {
            let change = factors.solve(&self.errors(&point, &anchors))?;
            point -= &change;
            let moved = size_of(&change);
            if moved <= (1e-9 + 1e-14 * point[size]).min(1e-2) {
                let next =
                    factors.solve(&DVector::from_fn(size + 1, |row, _| f64::from(row == size)))?;
                let (next, was_easy) = (next.normalize(), corrections <= MOST_CORRECTIONS / 2);
                let cosine = relative(&next, from).normalize().dot(&heading.normalize());
                let is_smooth = length == 0.0 || (cosine > 0.97 && point[size] > 0.0);
                return is_smooth.then_some(Step { point, tangent: next, was_easy });
            }
            (moved < 0.1_f64.min(previous / 2.0)).then_some(())?;
            previous = moved;
        }
        None
    }

    /// How far `point` is from each equation. Each set has one action among the `anchors`, whose row
    /// is the set's sum. Each other row compares an action with that one.
    fn errors(&self, point: &DVector<f64>, anchors: &[usize]) -> DVector<f64> {
        let (logs, precision, shares) = split(point);
        let assessment = Assessment::relative_to(self.tree, &shares, logs, &self.zeros);
        let mut errors = point * 0.0;
        for (set, &anchor) in self.tree.sets().iter().zip(anchors) {
            for (slot, lead) in self.leads(&assessment, set, anchor) {
                errors[slot] = logs[slot] - logs[anchor] - precision * lead;
            }
            errors[anchor] = shares[set.slots()].iter().sum::<f64>() - 1.0;
        }
        errors
    }

    /// The derivatives of the [errors](Self::errors), and a last row of zeros.
    fn jacobian(&self, point: &DVector<f64>, anchors: &[usize]) -> DMatrix<f64> {
        let (logs, precision, shares) = split(point);
        let assessment = Assessment::relative_to(self.tree, &shares, logs, &self.zeros);
        let size = logs.len();
        let (slopes, mut jacobian) =
            (self.slopes(&assessment, size), DMatrix::zeros(size + 1, size + 1));
        for (set, &anchor) in self.tree.sets().iter().zip(anchors) {
            let unit = self.units[set.seat().index()];
            for (slot, lead) in self.leads(&assessment, set, anchor) {
                for other in 0..size {
                    jacobian[(slot, other)] =
                        precision * ((slopes[(anchor, other)] - slopes[(slot, other)]) / unit);
                }
                jacobian[(slot, slot)] += 1.0;
                jacobian[(slot, anchor)] -= 1.0;
                jacobian[(slot, size)] = -lead;
            }
            set.slots().for_each(|slot| jacobian[(anchor, slot)] = shares[slot]);
        }
        jacobian
    }

    /// Each action of `set` but the `anchor`, and how much more than that it is worth.
    fn leads(
        &self,
        assessment: &Assessment<'_>,
        set: &InfoSet,
        anchor: usize,
    ) -> impl Iterator<Item = (usize, f64)> {
        let values = assessment.action_values(set);
        let (base, unit) = (values[anchor - set.slots().start], self.units[set.seat().index()]);
        let leads = values.into_iter().map(move |value| (value - base) / unit);
        set.slots().zip(leads).filter(move |&(slot, _)| slot != anchor)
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

/// A `change` at `point`, as angles are measured. A large coordinate counts in proportion to its size,
/// or else a turn at a high precision would be too sharp to follow.
fn relative(change: &DVector<f64>, point: &DVector<f64>) -> DVector<f64> {
    const LARGE: f64 = 100.0;
    change.zip_map(point, |change, at| change / (1.0 + at.abs() / LARGE))
}

/// A point's logarithms, its precision, and its probabilities.
fn split(point: &DVector<f64>) -> (&[f64], f64, Vec<f64>) {
    let (&precision, logs) = point.as_slice().split_last().expect("a point ends in its precision");
    (logs, precision, logs.iter().map(|&log| libm::exp(log)).collect())
}
