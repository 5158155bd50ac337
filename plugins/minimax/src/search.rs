//! Alpha-beta search to a fixed depth. It knows nothing of repetition or the ply limit.

use arena_sdk::Rng;
use arena_sdk::onca::{Move, Position, Side};

use crate::utility::{Utility, WIN};

/// Searches with one utility function, which it takes both sides to follow.
#[derive(Debug)]
pub struct Searcher {
    utility: Utility,
    nodes: u64,
    choices: Vec<Move>,
}

impl Searcher {
    /// A searcher that has visited nothing.
    pub fn new(utility: Utility) -> Self {
        Self { utility, nodes: 0, choices: Vec::new() }
    }

    /// The positions visited so far, leaves included.
    pub fn nodes(&self) -> u64 {
        self.nodes
    }

    /// The minimax value of `position` at `depth` plies, for the side to move.
    pub fn value(&mut self, position: Position, depth: u32) -> i32 {
        self.visit(position, depth, -WIN, WIN)
    }

    /// One of the best moves at `depth` plies, each as likely as the others.
    ///
    /// # Panics
    /// If the game is over, or `depth` is 0.
    pub fn choose(&mut self, position: Position, depth: u32, rng: &mut Rng) -> Move {
        let rest = depth.checked_sub(1).expect("the move itself is a ply");
        self.choices.clear();
        self.choices.extend(position.moves());
        // The first best move of a random order is a uniform choice, and ties need no exact value.
        rng.shuffle(&mut self.choices);
        let (mut best, mut alpha) = (self.choices[0], -WIN);
        for index in 0..self.choices.len() {
            let choice = self.choices[index];
            let value = -self.visit(position.after(choice), rest, -WIN, -alpha);
            if value > alpha {
                (best, alpha) = (choice, value);
            }
            if alpha == WIN {
                break;
            }
        }
        best
    }

    /// The value for the side to move if it lies between `alpha` and `beta`, or else a bound on it
    /// that does not. Inlined, so that a leaf costs no call.
    #[inline(always)]
    fn visit(&mut self, position: Position, depth: u32, alpha: i32, beta: i32) -> i32 {
        self.nodes += 1;
        let for_dogs = match position.winner() {
            Some(Side::Dogs) => WIN,
            Some(Side::Jaguar) => -WIN,
            None if depth == 0 => self.utility.for_dogs(position),
            None => return self.expand(position, depth - 1, alpha, beta),
        };
        if position.turn() == Side::Dogs { for_dogs } else { -for_dogs }
    }

    fn expand(&mut self, position: Position, rest: u32, mut alpha: i32, beta: i32) -> i32 {
        let mut refutes = |each| {
            alpha = alpha.max(-self.visit(position.after(each), rest, -beta, -alpha));
            alpha >= beta
        };
        // Captures first, since they refute most.
        if position.jumps().any(&mut refutes) || position.steps().any(refutes) {
            beta
        } else {
            alpha
        }
    }
}
