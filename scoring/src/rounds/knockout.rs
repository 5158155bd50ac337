//! The seeded bracket, in which the best seeds have the byes and meet each other last.

use super::tie::{Round, Tie};

pub(super) fn next_round(bots: usize, played: &[Round]) -> Round {
    let slots = match played.last() {
        Some(round) => round.iter().map(|tie| tie.winner.unwrap_or(tie.bot)).collect(),
        None => bracket(bots.next_power_of_two()),
    };
    let tie = |&[one, other]: &[usize; 2]| {
        Tie::new(one.min(other), Some(one.max(other)).filter(|&worse| worse < bots))
    };
    slots.as_chunks().0.iter().map(tie).collect()
}

/// The seeds from the top of a bracket to its bottom. `size` is a power of two.
fn bracket(size: usize) -> Vec<usize> {
    if size == 1 {
        return vec![0];
    }
    bracket(size / 2).into_iter().flat_map(|seed| [seed, size - 1 - seed]).collect()
}
