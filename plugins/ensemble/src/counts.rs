//! Tables that count which moves followed each short context.

use arena_sdk::matrix::Round;

use crate::panel::Forecasts;

pub(crate) const DEEPEST: usize = 6;

/// What moves are measured from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Origin {
    Fixed,
    TheirLast,
    MyLast,
}

#[derive(Clone, Copy)]
pub(crate) struct Design {
    pub(crate) depths: [usize; 2],
    pub(crate) origin: Origin,
    pub(crate) period: usize,
    pub(crate) decay: f32,
    pub(crate) hard: f32,
}

struct Table {
    design: Design,
    their_contexts: usize,
    counts: Vec<f32>,
    row: usize,
}

pub(crate) struct Counts {
    moves: [usize; 2],
    tables: Vec<Table>,
    shifts: [[usize; 2]; 3],
    prior: f32,
}

impl Counts {
    pub(crate) fn new(designs: &[Design], moves: [usize; 2]) -> Self {
        let table = |&design: &Design| {
            let [theirs, mine] = [0, 1].map(|side| moves[side].pow(design.depths[side] as u32));
            let rows = theirs * mine * design.period;
            (rows <= 8192).then(|| Table {
                design,
                their_contexts: theirs,
                counts: vec![0.0; rows * (moves[0] + moves[1])],
                row: 0,
            })
        };
        Self {
            moves,
            tables: designs.iter().filter_map(table).collect(),
            shifts: [[0; 2]; 3],
            prior: crate::p("PRIOR", 1.0),
        }
    }

    pub(crate) fn len(&self) -> usize {
        self.tables.len()
    }

    pub(crate) fn advance(&mut self, history: &[Round], out: &mut [Forecasts; 2]) {
        match self.moves {
            [3, 3] => self.advance_with([3, 3], history, out),
            moves => self.advance_with(moves, history, out),
        }
    }

    #[inline(always)]
    fn advance_with(&mut self, moves: [usize; 2], history: &[Round], out: &mut [Forecasts; 2]) {
        let pair = |round: &Round| [round.theirs.index(), round.mine.index()];
        let last = pair(&history[history.len() - 1]);
        let back = |it: usize, shift: usize, count: usize| {
            if it >= shift { it - shift } else { it + count - shift }
        };
        let old = self.shifts;
        self.shifts = [0, last[0], last[1]].map(|origin| moves.map(|count| origin % count));
        let mut codes = [[[0; DEEPEST + 1]; 2]; 3];
        for (codes, shifts) in codes.iter_mut().zip(self.shifts) {
            for (age, round) in history.iter().rev().take(DEEPEST).enumerate() {
                for side in 0..2 {
                    codes[side][age + 1] = codes[side][age] * moves[side]
                        + back(pair(round)[side], shifts[side], moves[side]);
                }
            }
        }
        let width = moves[0] + moves[1];
        for (column, table) in self.tables.iter_mut().enumerate() {
            let Design { depths, origin, period, decay, hard } = table.design;
            let origin = origin as usize;
            if history.len() > depths[0].max(depths[1]) {
                let row = &mut table.counts[table.row * width..][..width];
                row.iter_mut().for_each(|count| *count = *count * decay + 1e-12);
                row[back(last[0], old[origin][0], moves[0])] += 1.0;
                row[moves[0] + back(last[1], old[origin][1], moves[1])] += 1.0;
            }
            table.row =
                codes[origin][1][depths[1]] * table.their_contexts + codes[origin][0][depths[0]];
            if period > 1 {
                table.row = table.row * period + history.len() % period;
            }
            let row = &table.counts[table.row * width..][..width];
            let scale = 1.0 / (row[..moves[0]].iter().sum::<f32>() + self.prior);
            for side in 0..2 {
                let counts = &row[side * moves[0]..][..moves[side]];
                let top = counts.iter().copied().fold(1e-6, crate::lanes::higher);
                let hard = hard as usize >> side & 1 == 1;
                for predicted in 0..moves[side] {
                    let count = counts[back(predicted, self.shifts[origin][side], moves[side])];
                    out[side].set(
                        column,
                        predicted,
                        if hard { 0.7 * f32::from(count >= top) } else { count * scale },
                    );
                }
            }
        }
    }
}
