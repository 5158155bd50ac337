//! What the trained strategy says of all hands at once.

use std::collections::HashMap;

use arena_algorithms::holdem::{AbstractGame, Bet, Strategy, hole_index, holes};
use arena_algorithms::solving::betting_tree::{NodeId, ROUNDS};
use arena_sdk::holdem::{Card, Street};

use crate::history::Step;
use crate::translation::readings;

/// By player, how likely each of the [`holes`] of `board` was to take that player's `steps`, which end with the flop.
pub(super) fn ranges(
    strategy: &Strategy,
    depth: f64,
    steps: &[Step],
    board: &[Card],
) -> [Vec<f32>; 2] {
    let mut known = HashMap::new();
    let likelihoods = holes(board).map(|hole| {
        let [preflop, flop] = [0, 3].map(|size| strategy.buckets.of(hole, &board[..size]));
        *known.entry((preflop, flop)).or_insert_with(|| {
            [0, 1].map(|player| {
                let steps =
                    steps.iter().map(|&step| Step { is_own: step.player == player, ..step });
                readings(strategy, depth, steps, [preflop, flop, 0, 0]).1 as f32
            })
        })
    });
    likelihoods.map(<(f32, f32)>::from).collect::<(Vec<_>, Vec<_>)>().into()
}

/// How the trained strategy would have `player` play `game`, which is the street of `board` after `steps`. By node, that is
/// how likely each of the [`holes`] is to take the action which leads there. Each size is read as the nearest in the other tree.
pub(super) fn strategy_in(
    strategy: &Strategy,
    (depth, steps, board): (f64, &[Step], &[Card]),
    game: &AbstractGame,
    player: u8,
) -> Vec<Vec<f32>> {
    let (trained, all) = (&strategy.game, strategy.buckets.of_all(board));
    let buckets = Vec::from_iter(holes(board).map(|hole| all[hole_index(hole)]));
    let street = if board.len() == 4 { Street::Turn } else { Street::River };
    let steps = steps.iter().map(|&step| Step { is_own: false, ..step });
    let count = game.tree.nodes.len();
    let (mut twins, mut shares) = (vec![None; count], vec![Vec::new(); count]);
    twins[0] = readings(strategy, depth, steps, [0; ROUNDS]).0.first().map(|it| it.node);
    for (node, turn) in (0..count).filter_map(|node| Some((node, game.tree.turn(node as NodeId)?)))
    {
        let twin = twins[node].and_then(|twin| trained.tree.turn(twin));
        let twin = twin.filter(|twin| (twin.player, twin.round) == (turn.player, street as u8));
        for child in turn.children.clone() {
            twins[child as usize] = twin.map(|twin| trained.nearest(twin, game.bet(child)));
        }
        if turn.player != player {
            continue;
        }
        turn.children.clone().for_each(|child| shares[child as usize] = vec![0.0; buckets.len()]);
        let Some(twin) = twin else {
            shares[game.nearest(turn, Bet::Call) as usize].fill(1.0);
            continue;
        };
        let nearest =
            Vec::from_iter(twin.children.clone().map(|it| game.nearest(turn, trained.bet(it))));
        for (hand, &bucket) in buckets.iter().enumerate() {
            for (&child, share) in nearest.iter().zip(strategy.mixture(twin, bucket)) {
                shares[child as usize][hand] += share as f32;
            }
        }
    }
    shares
}
