//! Snares: captures that can be forced some moves from now. The dogs keep out of them. The jaguar
//! wins nothing from careful dogs by force, so it gives them the most ways to walk into one.

use arena_sdk::Rng;
use arena_sdk::onca::{Move, Position};

use crate::order::is_threatened;

/// A search that asks only whether a capture can be forced, at a fraction of the main search's cost
/// for each node. Its answers are `None` once its nodes are spent.
#[derive(Default)]
pub(crate) struct Prover {
    nodes_left: u32,
    replies: Vec<Move>,
}

impl Prover {
    /// How likely the jaguar's step to `next` is to win a dog, from 0 to 1, as far as `nodes` can tell. A
    /// capture that is forced within `moves` further moves is all but certain, the sooner the more.
    pub(crate) fn promise(&mut self, next: Position, moves: u32, nodes: u32, rng: &mut Rng) -> f64 {
        self.nodes_left = nodes;
        match (1..=moves).find(|&moves| self.can_hold(next, moves) == Some(false)) {
            Some(moves) => 1.0 - 0.03 * f64::from(moves),
            // Always less than a forced capture.
            None => 0.75 * self.share(next, moves, rng),
        }
    }

    /// Whether the dogs' step to `next` is seen to lose a dog within `moves` of the jaguar's moves.
    pub(crate) fn is_snared(&mut self, next: Position, moves: u32, nodes: u32) -> bool {
        self.nodes_left = nodes;
        (1..=moves).any(|moves| self.can_capture(next, moves) == Some(true))
    }

    /// Of the dogs' moves that lose nothing before the jaguar's move number `moves`, the share that
    /// lose a dog on it. If the nodes run out, it is the share in a random sample.
    fn share(&mut self, position: Position, moves: u32, rng: &mut Rng) -> f64 {
        self.replies.clear();
        self.replies.extend(position.steps());
        rng.shuffle(&mut self.replies);
        let (mut plausible, mut losing) = (0_u32, 0_u32);
        while let Some(reply) = self.replies.pop() {
            let next = position.after(reply);
            if self.can_capture(next, moves - 1) == Some(false)
                && let Some(loses) = self.can_capture(next, moves)
            {
                plausible += 1;
                losing += u32::from(loses);
            }
        }
        f64::from(losing) / f64::from(plausible.max(1))
    }

    /// Whether the jaguar, to move, can force a capture within `moves` of its moves.
    fn can_capture(&mut self, position: Position, moves: u32) -> Option<bool> {
        self.nodes_left = self.nodes_left.checked_sub(1)?;
        if is_threatened(position) {
            return Some(true);
        }
        if moves > 1 {
            for step in position.steps() {
                if !self.can_hold(position.after(step), moves - 1)? {
                    return Some(true);
                }
            }
        }
        Some(false)
    }

    /// Whether the dogs, to move, can avoid a capture for `moves` of the jaguar's moves.
    fn can_hold(&mut self, position: Position, moves: u32) -> Option<bool> {
        self.nodes_left = self.nodes_left.checked_sub(1)?;
        // Dogs that are not under threat all but always have a harmless step.
        if moves == 1 && !is_threatened(position) {
            return Some(true);
        }
        for step in position.steps() {
            if !self.can_capture(position.after(step), moves)? {
                return Some(true);
            }
        }
        Some(false)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Whether the jaguar captures within `plies` whatever the dogs do, from every line of play.
    fn is_forced(position: Position, plies: u32) -> bool {
        let mut outcomes =
            position.steps().map(|step| plies > 1 && is_forced(position.after(step), plies - 1));
        if plies % 2 == 1 {
            position.jumps().next().is_some() || outcomes.any(|forced| forced)
        } else {
            outcomes.all(|forced| forced)
        }
    }

    #[test]
    fn finds_the_captures_that_a_full_search_finds() {
        let (mut prover, mut rng, mut deep) = (Prover::default(), Rng::new(1), 0);
        let mut position = Position::START;
        for _ in 0..2000 {
            let forced = [1, 2, 3].map(|moves| is_forced(position, 2 * moves - 1));
            let found = [1, 2, 3].map(|moves| prover.is_snared(position, moves, u32::MAX));
            assert_eq!(found, forced, "{position}");
            deep += u32::from(forced == [false, false, true]);
            let mut step = |from: Position| {
                from.steps().nth(rng.below(from.steps().count())).map(|step| from.after(step))
            };
            position = step(position).and_then(step).unwrap_or(Position::START);
        }
        assert!(deep > 50, "{deep}");
    }
}
