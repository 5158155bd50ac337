//! Remembers buckets, since one on the turn takes a good part of a move's time.

use arena_algorithms::holdem::{Buckets, HOLES, hole_index};
use arena_sdk::holdem::{Card, Street, View};

#[derive(Default)]
pub(crate) struct KnownBuckets([Option<OnBoard>; Street::ALL.len()]);

struct OnBoard {
    board: Vec<Card>,
    hole: [Card; 2],
    bucket: u8,
    /// Worked out once a second hand is asked about, as by someone who goes through all of them.
    all: Option<Box<[u8; HOLES]>>,
}

impl KnownBuckets {
    /// The seat's bucket on each street so far.
    pub(crate) fn of(&mut self, buckets: &Buckets, view: &View) -> [u8; Street::ALL.len()] {
        let (hole, cards) = ([view.hole()[0], view.hole()[1]], view.board());
        let mut found = [0; _];
        for ((size, known), found) in [0, 3, 4, 5].into_iter().zip(&mut self.0).zip(&mut found) {
            let Some(board) = cards.get(..size) else { break };
            known.take_if(|known| known.board != board);
            let known = known.get_or_insert_with(|| OnBoard {
                board: board.to_vec(),
                hole,
                bucket: buckets.of(hole, board),
                all: None,
            });
            *found = match known.hole == hole {
                true => known.bucket,
                false => {
                    known.all.get_or_insert_with(|| buckets.of_all(board).into())[hole_index(hole)]
                }
            };
        }
        found
    }
}
