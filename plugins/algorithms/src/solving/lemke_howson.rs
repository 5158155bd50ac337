//! Some equilibria of a matrix game that is too large to search, by Lemke and Howson's pivoting.
//!
//! Every move is a *label*, the first seat's moves first. In a seat's tableau the variable with one
//! of its own labels is that move's weight, and one with the opponent's is the slack of that reply.

use arena_games::Rng;

/// The most cells updated, over all paths: a second or so.
const MOST_UPDATES: usize = 3_000_000_000;
/// How far a move that is played may fall short of the best, among payoffs from 1 to 2.
const TOLERANCE: f64 = 1e-9;

/// A seat's payoffs, scaled to lie from 1 to 2, with a row for each of its own moves.
pub(super) type Payoffs = Vec<Vec<f64>>;

/// The equilibria at the ends of the short paths. Each has been checked; they may repeat.
pub(super) fn equilibria(payoffs: &[Payoffs; 2]) -> impl Iterator<Item = [Vec<f64>; 2]> {
    let [rows, columns] = [payoffs[0].len(), payoffs[1].len()];
    let labels = rows + columns;
    // Paths differ hugely in length, so it pays to give up on one early and try the next.
    let longest = 2 * labels;
    let paths = labels.min(MOST_UPDATES / (longest * labels * rows.max(columns)));
    let follow = move |dropped| {
        let mut tableaux = [Tableau::new(&payoffs[1], 0, rows), Tableau::new(&payoffs[0], rows, 0)];
        let (mut entering, mut seat) = (dropped, usize::from(dropped >= rows));
        for _ in 0..longest {
            (entering, seat) = (tableaux[seat].pivot(entering)?, 1 - seat);
            if entering == dropped {
                return Some([tableaux[0].strategy(0, rows), tableaux[1].strategy(rows, columns)]);
            }
        }
        None
    };
    (0..paths).filter_map(follow).filter(|mixtures| {
        (0..2).all(|me| is_best_reply(&payoffs[me], &mixtures[me], &mixtures[1 - me]))
    })
}

fn is_best_reply(payoffs: &Payoffs, mine: &[f64], theirs: &[f64]) -> bool {
    let against = |row: &Vec<f64>| row.iter().zip(theirs).map(|(paid, q)| paid * q).sum::<f64>();
    let earned: f64 = payoffs.iter().zip(mine).map(|(row, p)| p * against(row)).sum();
    payoffs.iter().all(|row| against(row) <= earned + TOLERANCE)
}

struct Tableau {
    /// A cell for each label, the right side, and the same slightly disturbed to break ties.
    rows: Vec<Vec<f64>>,
    /// The label of each row's basic variable.
    basis: Vec<usize>,
}

impl Tableau {
    /// The seat's own labels start at `own`, and those of the opponent's `replies` at `theirs`.
    fn new(replies: &Payoffs, own: usize, theirs: usize) -> Self {
        let mut rng = Rng::new(0);
        let basis: Vec<_> = (theirs..theirs + replies.len()).collect();
        let row = |(paid, &slack): (&Vec<f64>, &usize)| {
            let mut row = vec![0.0; paid.len() + replies.len()];
            row[own..][..paid.len()].copy_from_slice(paid);
            row[slack] = 1.0;
            row.extend([1.0, 1.0 + 1e-9 * rng.unit()]);
            row
        };
        Self { rows: replies.iter().zip(&basis).map(row).collect(), basis }
    }

    /// Brings a label into the basis, and returns the one that leaves.
    fn pivot(&mut self, entering: usize) -> Option<usize> {
        let ratio = |row: &[f64]| row[row.len() - 1] / row[entering];
        let limiting = self.rows.iter().enumerate().filter(|(_, row)| row[entering] > TOLERANCE);
        let (at, row) = limiting.min_by(|(_, a), (_, b)| ratio(a).total_cmp(&ratio(b)))?;
        let pivot: Vec<_> = row.iter().map(|cell| cell / row[entering]).collect();
        for row in &mut self.rows {
            let factor = row[entering];
            row.iter_mut().zip(&pivot).for_each(|(cell, above)| *cell -= factor * above);
        }
        self.rows[at] = pivot;
        Some(std::mem::replace(&mut self.basis[at], entering))
    }

    /// The probabilities of the `count` moves whose labels start at `own`.
    fn strategy(&self, own: usize, count: usize) -> Vec<f64> {
        let weight = |label| {
            let row = self.basis.iter().position(|&basic| basic == label).map(|at| &self.rows[at]);
            row.map(|row| row[row.len() - 2]).filter(|&weight| weight > 1e-12).unwrap_or(0.0)
        };
        let weights: Vec<_> = (own..own + count).map(weight).collect();
        let total: f64 = weights.iter().sum();
        weights.iter().map(|weight| weight / total).collect()
    }
}
