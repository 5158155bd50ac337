//! The payoffs and settings of a matrix game, and their encoding.

use arena_core::params::Refusal;
use arena_core::words::{Reader, Writer};
use arena_core::{Bounds, Malformed, Seat, Word, text};

use super::Move;

/// Positions in the encoded rules.
mod field {
    pub(super) const VERSION: usize = 0;
    pub(super) const ROUNDS: usize = 1;
    pub(super) const RANDOM_LENGTH: usize = 2;
    pub(super) const NOISE: usize = 3;
    pub(super) const NAMES: [usize; 2] = [4, 5];
    pub(super) const PAYOFFS: [usize; 2] = [6, 7];
    pub(super) const COUNT: usize = 8;
}

const VERSION: Word = 1;
const LARGEST_PAYOFF: f64 = 1e9;

pub(crate) fn check_payoff(payoff: f64) -> Result<f64, String> {
    if payoff.abs() <= LARGEST_PAYOFF {
        Ok(payoff)
    } else {
        Err(format!("payoffs must lie within ±{LARGEST_PAYOFF}"))
    }
}

/// The rules of a repeated matrix game.
#[derive(Clone, Debug, PartialEq)]
pub struct Matrix {
    pub(super) sides: [Side; 2],
    pub(super) repetition: Repetition,
}

/// How a one-round game becomes a match.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Repetition {
    pub(crate) rounds: u32,
    pub(crate) random_length: bool,
    pub(crate) noise: f64,
}

/// One seat's moves and payoffs.
#[derive(Clone, Debug, PartialEq)]
pub struct Side {
    names: Vec<String>,
    their_count: usize,
    /// A row for each of this seat's moves.
    payoffs: Vec<f64>,
}

impl Side {
    /// How many moves this seat has.
    #[inline]
    pub fn move_count(&self) -> usize {
        self.names.len()
    }

    /// How many moves the opponent has.
    #[inline]
    pub fn their_move_count(&self) -> usize {
        self.their_count
    }

    /// This seat's moves, in order.
    #[inline]
    pub fn moves(&self) -> impl Iterator<Item = Move> + Clone + use<> {
        (0..self.move_count()).map(Move::new)
    }

    /// What this seat is paid for a round.
    #[inline]
    pub fn payoff(&self, mine: Move, theirs: Move) -> f64 {
        self.payoffs[mine.index() * self.their_count + theirs.index()]
    }

    /// What `mine` pays against each of the opponent's moves.
    #[inline]
    pub fn row(&self, mine: Move) -> &[f64] {
        &self.payoffs[mine.index() * self.their_count..][..self.their_count]
    }

    /// The name of one of this seat's moves.
    pub fn name(&self, mine: Move) -> &str {
        &self.names[mine.index()]
    }

    /// Reads a move from its name, from a beginning that fits only one, or from its index.
    pub fn parse(&self, typed: &str) -> Result<Move, Refusal> {
        let index = typed.trim().parse().ok().filter(|&index| index < self.move_count());
        text::complete(typed, &self.names)
            .or_else(|reason| index.ok_or(Refusal::new(reason)))
            .map(Move::new)
    }

    pub(super) fn bounds(&self) -> Bounds {
        Bounds::of(self.payoffs.iter().copied())
    }
}

impl Matrix {
    /// Each seat's `payoffs` has a row for each of that seat's own moves.
    pub(crate) fn new(
        names: [Vec<String>; 2],
        payoffs: [Vec<f64>; 2],
        repetition: Repetition,
    ) -> Result<Self, String> {
        let [rows, columns] = [names[0].len(), names[1].len()];
        if rows.min(columns) == 0 || rows.max(columns) > Move::MAX {
            return Err(format!("each seat needs from 1 to {} moves", Move::MAX));
        }
        if let Some(wrong) = payoffs.iter().find(|payoffs| payoffs.len() != rows * columns) {
            let (needed, given) = (rows * columns, wrong.len());
            return Err(format!("{rows} by {columns} moves need {needed} payoffs, not {given}"));
        }
        payoffs.iter().flatten().try_for_each(|&payoff| check_payoff(payoff).map(drop))?;
        let ([row_names, column_names], [row_payoffs, column_payoffs]) = (names, payoffs);
        let sides = [
            Side { names: row_names, their_count: columns, payoffs: row_payoffs },
            Side { names: column_names, their_count: rows, payoffs: column_payoffs },
        ];
        Ok(Self { sides, repetition })
    }

    /// The moves and payoffs of `seat`.
    #[inline]
    pub fn side(&self, seat: Seat) -> &Side {
        &self.sides[seat.index()]
    }

    /// The moves and payoffs of the opponent of `seat`.
    #[inline]
    pub fn other_side(&self, seat: Seat) -> &Side {
        &self.sides[1 - seat.index()]
    }

    /// The length of a match, or its mean if the length is random.
    pub fn rounds(&self) -> u32 {
        self.repetition.rounds
    }

    /// Whether every round is the last with probability `1 / rounds`.
    pub fn has_random_length(&self) -> bool {
        self.repetition.random_length
    }

    /// The chance that a move comes out as a different one.
    pub fn noise(&self) -> f64 {
        self.repetition.noise
    }

    /// Whether the two payoffs add up to the same total in every cell.
    pub fn is_zero_sum(&self) -> bool {
        let [rows, columns] = &self.sides;
        let totals = Bounds::of(rows.moves().flat_map(|row| {
            columns
                .moves()
                .map(move |column| rows.payoff(row, column) + columns.payoff(column, row))
        }));
        totals.best - totals.worst <= 1e-9
    }

    pub(super) fn encode(&self) -> Vec<Word> {
        let mut writer = Writer::with_fields(field::COUNT);
        writer.set(field::VERSION, VERSION);
        writer.set(field::ROUNDS, self.rounds());
        writer.set(field::RANDOM_LENGTH, self.has_random_length());
        writer.set(field::NOISE, self.noise().to_bits());
        for (seat, side) in self.sides.iter().enumerate() {
            writer.strings(field::NAMES[seat], side.names.iter());
            writer.list(field::PAYOFFS[seat], side.payoffs.iter().map(|payoff| payoff.to_bits()));
        }
        writer.finish()
    }

    pub(super) fn from_words(words: &[Word]) -> Result<Self, Malformed> {
        let reader = Reader::rules(words, VERSION)?;
        let names = |seat: usize| reader.strings(field::NAMES[seat]);
        let payoffs = |seat: usize| {
            Ok(reader.list(field::PAYOFFS[seat])?.iter().copied().map(f64::from_bits).collect())
        };
        let repetition = Repetition {
            rounds: reader.narrow(field::ROUNDS)?,
            random_length: reader.get(field::RANDOM_LENGTH)? != 0,
            noise: reader.real(field::NOISE)?,
        };
        Self::new([names(0)?, names(1)?], [payoffs(0)?, payoffs(1)?], repetition)
            .map_err(|_| Malformed::RULES)
    }
}
