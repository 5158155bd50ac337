//! The passes over a subgame, with its endings valued for real hands.

use super::Subgame;
use super::hands::Hands;
use super::lanes::{LANES, Lanes};
use super::last_round::{Continuations, LastRound};
use super::learner::{Learner, Pass, Shape, Work};
use crate::solving::betting_tree::Node;

pub(super) struct Solver<'a> {
    hands: &'a Hands,
    pub(super) shape: Shape,
    pub(super) learner: Learner,
    pub(super) work: Work,
    endings: Vec<Endings>,
    /// If a card is still to come.
    last_round: Option<LastRound>,
    /// The ranges at some endings, their values, and room to work those out.
    by_hand: [Vec<Lanes>; 3],
}

/// Up to eight of one kind.
struct Endings {
    nodes: Vec<usize>,
    is_showdown: bool,
    /// What the better hand wins, or the first player at a fold.
    amounts: Lanes,
    continuations: Option<Continuations>,
}

impl<'a> Solver<'a> {
    /// `weights` tells which hands matter most.
    pub(super) fn new(Subgame { tree, hands, stack, .. }: Subgame<'a>, weights: &[f32]) -> Self {
        let last_round = (hands.rankings.len() > 1).then(|| LastRound::new(hands, weights));
        let (mut folds, mut showdowns) = (Vec::new(), Vec::new());
        for (node, kind) in tree.nodes.iter().enumerate() {
            match *kind {
                Node::Fold(payoff) => folds.push((node, payoff)),
                Node::Showdown(stake) => showdowns.push((node, stake)),
                Node::Turn(_) => {}
            }
        }
        // All-ins come together, since no bets follow them.
        showdowns.sort_by(|a, b| a.1.total_cmp(&b.1));
        let mut endings = Vec::new();
        for (all, is_showdown) in [(folds, false), (showdowns, true)] {
            endings.extend(all.chunks(LANES).map(|some| {
                let amounts =
                    Lanes(std::array::from_fn(|lane| some.get(lane).map_or(0.0, |it| it.1)));
                let later = last_round.as_ref().filter(|_| is_showdown);
                let continuations = later.and_then(|it| it.after(hands, amounts, stack));
                let nodes = some.iter().map(|it| it.0).collect();
                Endings { nodes, is_showdown, amounts, continuations }
            }));
        }
        let (shape, count) = (Shape::of(tree), hands.len());
        let (learner, work) = (Learner::new(&shape, count), Work::new(&shape, count));
        let by_hand = [0, 1, 2].map(|_| vec![Lanes::ZERO; count]);
        Self { hands, shape, learner, work, endings, last_round, by_hand }
    }

    /// Works out the `player`'s values against an opponent who starts with `range`, and returns those at the root.
    /// A player who `is_fixed` learns only the bets after the last card, and gets no values.
    pub(super) fn pass(&mut self, player: u8, pass: Pass, range: &[f32], is_fixed: bool) -> &[f32] {
        self.work.reach[0].copy_from_slice(range);
        pass_with_widest_vectors(self, player, pass, is_fixed);
        &self.work.values[0]
    }
}

/// No step fuses two operations or changes their order, so every processor gives the same bits.
#[multiversion::multiversion(targets("x86_64+avx2"))]
fn pass_with_widest_vectors(solver: &mut Solver<'_>, player: u8, pass: Pass, is_fixed: bool) {
    make_pass(solver, player, pass, is_fixed);
}

#[inline(always)]
fn make_pass(solver: &mut Solver<'_>, player: u8, pass: Pass, is_fixed: bool) {
    let Solver { hands, shape, learner, work, endings, last_round, by_hand } = solver;
    let [range, values, scratch] = by_hand;
    learner.spread(shape, 1 - player, pass, work);
    for Endings { nodes, is_showdown, amounts, continuations } in endings {
        let source = |lane| shape.source(1 - player, *nodes.get(lane).unwrap_or(&nodes[0]));
        let rows: [&[f32]; LANES] =
            std::array::from_fn(|lane| &work.reach[source(lane)][..range.len()]);
        for (hand, weights) in range.iter_mut().enumerate() {
            for (weight, row) in weights.0.iter_mut().zip(&rows) {
                *weight = row[hand];
            }
        }
        let sign = if *is_showdown || player == 0 { 1.0 } else { -1.0 };
        if *is_showdown {
            hands.lead(range, values, scratch)
        } else {
            hands.meet(range, values)
        }
        let amounts = *amounts * Lanes::all(sign);
        values.iter_mut().for_each(|value| *value = *value * amounts);
        if let Some((last_round, games)) = last_round.as_mut().zip(continuations.as_mut()) {
            last_round.add(hands, games, (player, pass), range, values);
        }
        for (lane, &node) in nodes.iter().enumerate() {
            for (value, lanes) in work.values[node].iter_mut().zip(&*values) {
                *value = lanes.0[lane % LANES];
            }
        }
    }
    if !is_fixed {
        learner.gather(shape, player, pass, work);
    }
}

#[cfg(test)]
mod tests {
    use arena_games::holdem::Cards;

    use super::*;
    use crate::holdem::{AbstractGame, Position, hands_on};

    #[test]
    fn the_narrowest_vectors_give_the_same_bits() {
        let position = Position { player: 1, wagers: [5.0; 2], step: 1.0, is_answer: false };
        let game = AbstractGame::of_street(position, 40.0, &[&[0.75], &[0.8]], 3.0);
        let hands = &hands_on(&"Ks9h5h2c".parse::<Cards>().unwrap());
        let range = Vec::from_iter((0..hands.len()).map(|hand| 1.0 / (3 + hand % 7) as f32));
        let [widest, narrowest] = [pass_with_widest_vectors, make_pass].map(|pass| {
            let mut solver =
                Solver::new(Subgame { tree: &game.tree, hands, stack: 40.0, player: 0 }, &range);
            for (iteration, player) in itertools::iproduct!(1..=5, 0..2) {
                solver.work.reach[0].copy_from_slice(&range);
                pass(&mut solver, player, Pass::learn(iteration), false);
            }
            solver.work.values[0].to_vec()
        });
        assert!(widest == narrowest && widest.iter().any(|&value| value > 0.0));
    }
}
