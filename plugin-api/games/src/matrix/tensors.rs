//! A matrix game for learners. `docs/reference/tensors.md` has the layout.

use arena_core::referee::Abort;
use arena_core::tensors::{IndexedAction, Layout, Row, Sight, Tensors};
use arena_core::{Seat, Word};

use super::Move;
use super::play::MatrixGame;
use super::view::Latest;

const VERSION: u32 = 1;

/// The latest rounds that an observation shows one by one.
const ROUNDS_SHOWN: usize = 10;

/// The memory has the rounds played, the moves of the latest, and then how often each move was made.
/// The seat's own move comes before the opponent's.
const RECENT: usize = 1;
const COUNTS: usize = RECENT + 2 * ROUNDS_SHOWN;

impl MatrixGame {
    /// The moves of the seat that has more.
    fn width(&self) -> usize {
        self.matrix.sides[0].move_count().max(self.matrix.sides[1].move_count())
    }
}

impl Tensors for MatrixGame {
    fn layout(&self) -> Result<Result<Layout, String>, Abort> {
        let name = |index| {
            let sides = self.matrix.sides.iter().filter(|side| index < side.move_count());
            let mut names = Vec::from_iter(sides.map(|side| side.name(Move::new(index))));
            names.dedup();
            names.join("/")
        };
        let size = 2 * self.width() * (ROUNDS_SHOWN + 1) + 2;
        Ok(Ok(Layout::flat(VERSION, size, (0..self.width()).map(name).collect())))
    }

    fn remember(&self, view: &[Word], memory: &mut Vec<Word>) {
        memory.resize(COUNTS + 2 * self.width(), 0);
        if let Some(&[played, mine, theirs, ..]) = view.first_chunk::<{ Latest::WORDS }>()
            && std::mem::replace(&mut memory[0], played) < played
        {
            memory[RECENT..COUNTS].rotate_right(2);
            memory[RECENT..][..2].copy_from_slice(&[mine, theirs]);
            memory[COUNTS + mine as usize] += 1;
            memory[COUNTS + self.width() + theirs as usize] += 1;
        }
    }

    fn encode(
        &self,
        _: &Layout,
        Sight { seat, memory, .. }: Sight<'_>,
        values: &mut [f32],
        legal: &mut Vec<IndexedAction>,
    ) -> Result<(), Abort> {
        let (mut row, width, played) =
            (Row(values), self.width(), memory.first().copied().unwrap_or(0));
        for place in 0..2 * ROUNDS_SHOWN {
            row.mark(width, (place < 2 * played as usize).then(|| memory[RECENT + place] as usize));
        }
        for (share, &count) in row.take(2 * width).iter_mut().zip(memory.iter().skip(COUNTS)) {
            *share = count as f32 / played.max(1) as f32;
        }
        let is_length_known = !self.matrix.has_random_length();
        let progress =
            if is_length_known { played as f32 / self.matrix.rounds() as f32 } else { 0.0 };
        row.put([progress, f32::from(seat != Seat::new(0))]);
        legal.extend(self.matrix.side(seat).moves().map(|it| IndexedAction::whole(it.index(), it)));
        Ok(())
    }

    fn planned_length(&self) -> u32 {
        self.matrix.rounds()
    }
}
