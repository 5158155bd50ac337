//! Mixed equilibria of matrix games, as pairs of vertices of the two best-response polytopes.
//!
//! Unlike a search over supports of equal size, this also finds the extreme equilibria of
//! degenerate games, of which all others are mixtures.

use std::collections::HashSet;

use arena_games::matrix::{Matrix, Move, Side};
use arena_games::{Bounds, Seat};
use itertools::Itertools;

use super::lemke_howson::{self, Payoffs};

/// The most systems of equations solved for a seat. An 11 by 11 game has 705,431.
const MOST_SYSTEMS: f64 = 1e6;
/// Differences below this share of the payoffs' span count as ties.
const TOLERANCE: f64 = 1e-10;

/// The extreme equilibria that are not pure.
#[derive(Clone, Debug)]
pub struct Equilibria {
    /// Each seat's probabilities, in each equilibrium.
    pub found: Vec<[Vec<f64>; 2]>,
    /// If the game is too large to search in full, the most moves that a seat was let mix. If that
    /// gave nothing, `found` holds one equilibrium found by pivoting, should that succeed.
    pub largest_support: Option<usize>,
}

/// Some of one seat's moves.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Moves([u64; Move::MAX.div_ceil(64)]);

impl Moves {
    fn which(included: impl Iterator<Item = bool>) -> Self {
        let mut moves = Self::default();
        included.positions(|is_in| is_in).for_each(|at| moves.0[at / 64] |= 1 << (at % 64));
        moves
    }

    fn lie_within(self, others: Self) -> bool {
        self.0.iter().zip(others.0).all(|(mine, theirs)| mine & !theirs == 0)
    }
}

/// A mixed strategy at a corner of its polytope.
struct Vertex {
    strategy: Vec<f64>,
    played: Moves,
    /// The opponent's best replies.
    replies: Moves,
}

/// Finds the extreme equilibria in which at least one seat plays at random.
pub fn mixed_equilibria(matrix: &Matrix) -> Equilibria {
    let sides = [0, 1].map(|seat| matrix.side(Seat::new(seat)));
    let [rows, columns] = sides.map(Side::move_count);
    let (mut support, mut systems, mut total) = (0, 1.0, 0.0);
    while support < rows.min(columns) {
        systems *= ((rows - support) * (columns - support)) as f64
            / num_traits::pow((support + 1) as f64, 2);
        total += systems;
        if total > MOST_SYSTEMS {
            break;
        }
        support += 1;
    }
    let payoffs = sides.map(scaled);
    let [firsts, seconds] = [1, 0].map(|opponent| vertices(&payoffs[opponent], support));
    let is_mixed = |mixtures: &[Vec<f64>; 2]| !mixtures.iter().all(|own| own.contains(&1.0));
    let mut found = (firsts.iter().cartesian_product(&seconds))
        .filter(|(a, b)| a.played.lie_within(b.replies) && b.played.lie_within(a.replies))
        .map(|(a, b)| [a.strategy.clone(), b.strategy.clone()])
        .filter(is_mixed)
        .collect_vec();
    let largest_support = (support < rows.min(columns)).then_some(support);
    if found.is_empty() && largest_support.is_some() {
        found.extend(lemke_howson::equilibria(&payoffs).find(is_mixed));
    }
    Equilibria { found, largest_support }
}

fn scaled(side: &Side) -> Payoffs {
    let Bounds { worst, best } = Bounds::of(side.moves().flat_map(|each| side.row(each)).copied());
    let scale = |payoff: &f64| 1.0 + (payoff - worst) / (best - worst).max(f64::MIN_POSITIVE);
    side.moves().map(|each| side.row(each).iter().map(scale).collect()).collect()
}

/// The vertices of `{x >= 0 : no row of the opponent's payoffs gives more than 1 against x}`, as
/// probabilities. Each makes as many replies pay exactly 1 as it plays moves.
fn vertices(payoffs: &Payoffs, largest_support: usize) -> Vec<Vertex> {
    let own_moves = payoffs[0].len();
    let (mut vertices, mut seen, mut system) = (Vec::new(), HashSet::new(), Vec::new());
    for size in 1..=largest_support {
        let replies = payoffs.iter().combinations(size).collect_vec();
        for support in (0..own_moves).combinations(size) {
            for tight in &replies {
                let equation =
                    |row| support.iter().map(move |&at| Vec::as_slice(row)[at]).chain([1.0]);
                system.clear();
                system.extend(tight.iter().copied().flat_map(equation));
                // A solution with a zero in it was met with a smaller support.
                let weights = eliminate(&mut system, size);
                let Some(weights) = weights.filter(|all| all.iter().all(|&x| x > TOLERANCE)) else {
                    continue;
                };
                let paid = |row: &Vec<f64>| -> f64 {
                    support.iter().zip(&weights).map(|(&at, weight)| row[at] * weight).sum()
                };
                if payoffs.iter().any(|row| paid(row) > 1.0 + TOLERANCE) {
                    continue;
                }
                let played = Moves::which((0..own_moves).map(|at| support.contains(&at)));
                let replies = Moves::which(payoffs.iter().map(|row| paid(row) > 1.0 - TOLERANCE));
                if seen.insert((played, replies)) {
                    let (mut strategy, total) = (vec![0.0; own_moves], weights.iter().sum::<f64>());
                    support.iter().zip(&weights).for_each(|(&at, x)| strategy[at] = x / total);
                    vertices.push(Vertex { strategy, played, replies });
                }
            }
        }
    }
    vertices
}

/// Solves `size` equations, each a row of coefficients and then its right side, by Gauss-Jordan
/// elimination. `None` unless they have exactly one solution.
fn eliminate(system: &mut [f64], size: usize) -> Option<Vec<f64>> {
    let at = |row: usize, column: usize| row * (size + 1) + column;
    for column in 0..size {
        let magnitude = |row| system[at(row, column)].abs();
        let pivot = (column..size).max_by(|&a, &b| magnitude(a).total_cmp(&magnitude(b)))?;
        if magnitude(pivot) < TOLERANCE {
            return None;
        }
        (column..=size).for_each(|each| system.swap(at(column, each), at(pivot, each)));
        for row in (0..size).filter(|&row| row != column) {
            let factor = system[at(row, column)] / system[at(column, column)];
            for each in column..=size {
                system[at(row, each)] -= factor * system[at(column, each)];
            }
        }
    }
    Some((0..size).map(|row| system[at(row, size)] / system[at(row, row)]).collect())
}
