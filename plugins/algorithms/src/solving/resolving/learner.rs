//! CFR on a betting tree, for all hands at once. The caller values the endings.
//!
//! It is DCFR+ (Xu and others, 2024): regrets are discounted and never negative, and the average weighs
//! iteration `t` by `t` to the fourth.

use std::ops::{Index, IndexMut, Range};

use crate::solving::betting_tree::{BettingTree, Node, NodeId};

/// A number for each hand at each node.
pub(super) struct Table {
    hands: usize,
    cells: Vec<f32>,
}

impl Table {
    pub(super) fn new(shape: &Shape, hands: usize) -> Self {
        Self { hands, cells: vec![0.0; shape.sources[0].len() * hands] }
    }

    /// The row of `node`, and all those after it.
    #[inline(always)]
    fn split(&mut self, node: usize, later: usize) -> (&mut [f32], &mut [f32]) {
        let (before, after) = self.cells.split_at_mut(later * self.hands);
        (&mut before[node * self.hands..][..self.hands], after)
    }
}

impl Index<usize> for Table {
    type Output = [f32];

    #[inline(always)]
    fn index(&self, node: usize) -> &[f32] {
        &self.cells[node * self.hands..][..self.hands]
    }
}

impl IndexMut<usize> for Table {
    #[inline(always)]
    fn index_mut(&mut self, node: usize) -> &mut [f32] {
        &mut self.cells[node * self.hands..][..self.hands]
    }
}

/// Who acts where in a tree whose root is node 0.
pub(super) struct Shape {
    /// Each is a node, its player and its children. Parents come first.
    turns: Vec<(usize, u8, Range<usize>)>,
    /// By player and node: the node that the player's latest action led to, or else the root.
    sources: [Vec<usize>; 2],
}

impl Shape {
    pub(super) fn of(tree: &BettingTree) -> Self {
        let (mut turns, mut sources) = (Vec::new(), [0, 1].map(|_| vec![0; tree.nodes.len()]));
        for (node, kind) in tree.nodes.iter().enumerate() {
            let Node::Turn(turn) = kind else { continue };
            let Range::<NodeId> { start, end } = turn.children;
            let (own, children) = (usize::from(turn.player), start as usize..end as usize);
            for child in children.clone() {
                (sources[own][child], sources[1 - own][child]) = (child, sources[1 - own][node]);
            }
            turns.push((node, turn.player, children));
        }
        Self { turns, sources }
    }

    /// The row that has the range with which `player` comes to `node`.
    #[inline(always)]
    pub(super) fn source(&self, player: u8, node: usize) -> usize {
        self.sources[usize::from(player)][node]
    }
}

/// What one pass over the tree does.
#[derive(Clone, Copy)]
pub(super) enum Pass {
    /// The present strategies meet, and one player learns.
    Learn { weight: f32, discount: f32 },
    /// One player makes a best response to the other's average strategy.
    Respond,
}

impl Pass {
    /// `iteration` counts from 1.
    pub(super) fn learn(iteration: u32) -> Self {
        let (t, before) = (iteration as f32, (iteration - 1) as f32);
        let power = before * before.sqrt();
        Self::Learn { weight: (t * t) * (t * t), discount: power / (power + 1.0) }
    }

    /// What it counts for in the average.
    pub(super) fn weight(self) -> f32 {
        if let Self::Learn { weight, .. } = self { weight } else { 0.0 }
    }
}

/// The room that a pass works in.
pub(super) struct Work {
    /// The opponent's range, in the rows that are its [sources](Shape::source).
    pub(super) reach: Table,
    /// The player's counterfactual values.
    pub(super) values: Table,
    /// An action's probability is its weight times the first, plus the second.
    shares: [Vec<f32>; 2],
}

impl Work {
    pub(super) fn new(shape: &Shape, hands: usize) -> Self {
        let [reach, values] = [0, 1].map(|_| Table::new(shape, hands));
        Self { reach, values, shares: [0, 1].map(|_| vec![0.0; hands]) }
    }
}

/// Each row is about the action that leads to its node.
pub(super) struct Learner {
    pub(super) regrets: Table,
    /// The weighted sum of the ranges that have taken it.
    pub(super) sums: Table,
}

impl Learner {
    pub(super) fn new(shape: &Shape, hands: usize) -> Self {
        Self { regrets: Table::new(shape, hands), sums: Table::new(shape, hands) }
    }

    /// Takes the `opponent`'s range from the root to every ending.
    #[inline(always)]
    pub(super) fn spread(&mut self, shape: &Shape, opponent: u8, pass: Pass, work: &mut Work) {
        for (node, _, children) in shape.turns.iter().filter(|turn| turn.1 == opponent) {
            let weights = if let Pass::Respond = pass { &self.sums } else { &self.regrets };
            let [scale, even] = match_regrets(weights, children, &mut work.shares);
            for child in children.clone() {
                let (from, to) = work.reach.split(shape.source(opponent, *node), child);
                let (count, weights) = (from.len(), &weights[child]);
                let (to, weights) = (&mut to[..count], &weights[..count]);
                let (scale, even) = (&scale[..count], &even[..count]);
                for hand in 0..count {
                    to[hand] = from[hand] * (weights[hand] * scale[hand] + even[hand]);
                }
            }
            let Pass::Learn { weight, .. } = pass else { continue };
            for child in children.clone() {
                for (sum, reach) in self.sums[child].iter_mut().zip(&work.reach[child]) {
                    *sum += weight * reach;
                }
            }
        }
    }

    /// Takes the `player`'s values from every ending to the root.
    #[inline(always)]
    pub(super) fn gather(&mut self, shape: &Shape, player: u8, pass: Pass, work: &mut Work) {
        for (node, actor, children) in shape.turns.iter().rev() {
            let (own, later) = work.values.split(*node, children.start);
            let count = own.len();
            let later = children.clone().zip(later.chunks_exact(count));
            match pass {
                _ if *actor != player => {
                    own.fill(0.0);
                    for (_, values) in later {
                        own.iter_mut().zip(values).for_each(|(own, value)| *own += value);
                    }
                }
                Pass::Respond => {
                    own.fill(f32::MIN);
                    for (_, values) in later {
                        own.iter_mut().zip(values).for_each(|(own, &it)| *own = larger(*own, it));
                    }
                }
                Pass::Learn { discount, .. } => {
                    let [scale, even] = match_regrets(&self.regrets, children, &mut work.shares);
                    let (scale, even) = (&scale[..count], &even[..count]);
                    own.fill(0.0);
                    for (child, values) in later.clone() {
                        let (regrets, values) = (&self.regrets[child][..count], &values[..count]);
                        for hand in 0..count {
                            own[hand] += (regrets[hand] * scale[hand] + even[hand]) * values[hand];
                        }
                    }
                    for (child, values) in later {
                        for ((regret, value), mean) in
                            self.regrets[child].iter_mut().zip(values).zip(&*own)
                        {
                            *regret = larger(*regret * discount + (value - mean), 0.0);
                        }
                    }
                }
            }
        }
    }
}

/// One instruction, where `f32::max` needs three.
#[inline(always)]
fn larger(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}

/// Fills [`Work::shares`]: actions in proportion to their `weights`, or all alike if none has any.
#[inline(always)]
fn match_regrets<'a>(
    weights: &Table,
    children: &Range<usize>,
    [scale, even]: &'a mut [Vec<f32>; 2],
) -> [&'a [f32]; 2] {
    scale.fill(0.0);
    for child in children.clone() {
        scale.iter_mut().zip(&weights[child]).for_each(|(total, weight)| *total += weight);
    }
    let alike = 1.0 / children.len() as f32;
    for (scale, even) in scale.iter_mut().zip(even.iter_mut()) {
        let (is_any, inverse) = (*scale > f32::MIN_POSITIVE, 1.0 / *scale);
        (*scale, *even) = if is_any { (inverse, 0.0) } else { (0.0, alike) };
    }
    [scale, even]
}
