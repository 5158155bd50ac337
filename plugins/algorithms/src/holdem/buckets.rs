//! The abstraction of the cards. A bucket knows nothing of earlier streets.

use std::sync::LazyLock;

use arena_games::Rng;
use arena_games::holdem::{Card, HandValue};
use rayon::prelude::*;

use super::clustering::{centres, nearest};
use super::features::{self, Point};
use super::suits::{Boards, HOLES, hole_index, holes, unseen};
use crate::solving::mccfr::Deal;

static FLOPS: LazyLock<Boards> = LazyLock::new(Boards::of_size::<3>);
static TURNS: LazyLock<Boards> = LazyLock::new(Boards::of_size::<4>);

/// The centres are found from about this many random hands.
const SAMPLE: usize = 100_000;

/// Puts hands in buckets.
pub struct Buckets {
    /// A table over [`FLOPS`], since working one out takes too long for a move.
    pub(super) flop: Vec<u8>,
    pub(super) turn: Vec<Point>,
    pub(super) river: Vec<Point>,
}

impl Buckets {
    pub(super) fn flop_table_size() -> usize {
        FLOPS.len() * HOLES
    }

    /// The bucket of `hole` on a `board` of 0, 3, 4 or 5 other cards.
    pub fn of(&self, hole: [Card; 2], board: &[Card]) -> u8 {
        match board.len() {
            0 => hole[0].class_with(hole[1]) as u8,
            3 => self.flop[FLOPS.row(board).entry(hole)],
            4 => nearest(&self.turn, &features::at_turn(hole, board)),
            _ => nearest(&self.river, &features::at_river(hole, board)),
        }
    }

    /// The bucket of every hand on `board`, by [`hole_index`].
    pub fn of_all(&self, board: &[Card]) -> [u8; HOLES] {
        match board.len() {
            4 => return assign(&self.turn, board, features::all_at_turn(board)),
            5 => return assign(&self.river, board, features::all_at_river(board)),
            _ => {}
        }
        let mut buckets = [0; HOLES];
        holes(board).for_each(|hole| buckets[hole_index(hole)] = self.of(hole, board));
        buckets
    }
}

/// `points` are those of the [`holes`] of `board`.
fn assign(centres: &[Point], board: &[Card], points: Vec<Point>) -> [u8; HOLES] {
    let mut buckets = [0; HOLES];
    for (hole, point) in holes(board).zip(points) {
        buckets[hole_index(hole)] = nearest(centres, &point);
    }
    buckets
}

/// Deals for training, for which the turn has a table too.
pub(super) struct Dealer {
    pub(super) buckets: Buckets,
    turn_table: Vec<u8>,
}

impl Dealer {
    /// The calls that [`Dealer::new`] makes to its `advance`.
    pub(super) const STEPS: u64 = 16_432 + 1755;

    /// What its tables take.
    pub(super) const BYTES: usize = Self::STEPS as usize * HOLES;

    /// Finds so many buckets for the flop, the turn and the river.
    pub(super) fn new(counts: [u8; 3], rng: &mut Rng, advance: &(dyn Fn() + Sync)) -> Self {
        let rivers = (0..SAMPLE).map(|_| draw::<7>(rng));
        let rivers = rivers.map(|[a, b, board @ ..]| features::at_river([a, b], &board));
        let river = centres(&Vec::from_iter(rivers), counts[2], rng);
        let (turn, turn_table) =
            tabulate::<4>(&TURNS, counts[1], features::all_at_turn, rng, advance);

        // A flop is described by the buckets to which the turn may take it.
        let worths = Vec::from_iter(turn.iter().map(features::mean));
        let all_at_flop = |board: &[Card]| {
            let turns = unseen(board).map(|card| (card, TURNS.row(&[board, &[card]].concat())));
            let turns = Vec::from_iter(turns);
            let point = |hole: [Card; 2]| {
                let possible = turns.iter().filter(|(card, _)| !hole.contains(card));
                let later = possible.map(|(_, row)| usize::from(turn_table[row.entry(hole)]));
                features::quantiles(&mut Vec::from_iter(later.map(|bucket| worths[bucket])))
            };
            holes(board).map(point).collect()
        };
        let (_, flop) = tabulate::<3>(&FLOPS, counts[0], all_at_flop, rng, advance);
        Self { buckets: Buckets { flop, turn, river }, turn_table }
    }

    pub(super) fn deal(&self, rng: &mut Rng) -> Deal {
        let [a, b, c, d, board @ ..] = draw::<9>(rng);
        let (holes, turn) = ([[a, b], [c, d]], TURNS.row(&board[..4]));
        let buckets = holes.map(|hole| {
            let [preflop, flop, river] =
                [0, 3, 5].map(|size| self.buckets.of(hole, &board[..size]));
            [preflop, flop, self.turn_table[turn.entry(hole)], river]
        });
        let [first, second] = holes.map(|hole| HandValue::of(&hole, &board));
        Deal { buckets, lead: f32::from(first.cmp(&second) as i8) }
    }
}

/// Clusters the hands on random boards, and returns the centres and a table over all `boards`.
fn tabulate<const SIZE: usize>(
    boards: &Boards,
    count: u8,
    points: impl Fn(&[Card]) -> Vec<Point> + Sync,
    rng: &mut Rng,
    advance: &(dyn Fn() + Sync),
) -> (Vec<Point>, Vec<u8>) {
    // Hands on one board are much alike, so only some are taken from each.
    const STRIDE: usize = 7;
    let sampled = Vec::from_iter((0..SAMPLE * STRIDE / HOLES).map(|_| draw::<SIZE>(rng)));
    let sample =
        sampled.par_iter().flat_map_iter(|board| points(board).into_iter().step_by(STRIDE));
    let centres = centres(&sample.collect::<Vec<_>>(), count, rng);
    let mut table = vec![0; boards.len() * HOLES];
    table.par_chunks_mut(HOLES).enumerate().for_each(|(index, row)| {
        let board = boards.board(index);
        row.copy_from_slice(&assign(&centres, &board, points(&board)));
        advance();
    });
    (centres, table)
}

/// Different cards, at random.
fn draw<const COUNT: usize>(rng: &mut Rng) -> [Card; COUNT] {
    static DECK: LazyLock<Vec<Card>> = LazyLock::new(|| Card::all().collect());
    let mut drawn = 0_u64;
    std::array::from_fn(|_| {
        loop {
            let card = *rng.pick(&DECK);
            if drawn >> card.index() & 1 == 0 {
                drawn |= 1 << card.index();
                return card;
            }
        }
    })
}
