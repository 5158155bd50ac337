//! Adds up a ladder's meetings, by pair.

use crate::{Score, SeatResult};

/// The totals of a ladder. Their size depends on the number of bots alone.
#[derive(Clone, Debug)]
pub struct Ladder {
    pub(super) score: Score,
    buy_in: Option<f64>,
    /// By bot, then opponent.
    pub(super) pairs: Vec<Vec<Results>>,
    /// By bot.
    pub(super) meetings: Vec<u64>,
    pub(super) seats: usize,
    /// The seats of each match of the meeting that is being added.
    open: Vec<SeatResult>,
}

/// What one bot has scored in its meetings with another.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Results {
    pub(super) meetings: u32,
    /// Those that have a score for it, which the opponent's forfeits can prevent.
    pub(super) count: u32,
    sum: f64,
    squares: f64,
}

impl Results {
    pub(super) fn mean(self) -> f64 {
        self.sum / f64::from(self.count)
    }

    /// The sum of the squared distances of its scores from `middle`.
    pub(super) fn scatter_around(self, middle: f64) -> f64 {
        (self.squares - 2.0 * middle * self.sum + f64::from(self.count) * middle * middle).max(0.0)
    }
}

impl Ladder {
    /// A ladder of `bots` bots that have not met.
    pub fn new(bots: usize, score: Score, buy_in: Option<f64>) -> Self {
        let (pairs, meetings) = (vec![vec![Results::default(); bots]; bots], vec![0; bots]);
        Self { score, buy_in, pairs, meetings, seats: 2, open: Vec::new() }
    }

    /// Adds one match of a meeting. It counts from [`Ladder::end_meeting`] on.
    pub fn add(&mut self, table: &[SeatResult]) {
        self.seats = table.len();
        self.open.extend(table);
    }

    /// Makes one sample of the matches that have been added since the last call.
    pub fn end_meeting(&mut self) {
        let Some(first) = self.open.get(..self.seats) else { return };
        for own in first {
            self.meetings[own.bot] += 1;
            for other in first.iter().filter(|other| other.bot != own.bot) {
                let worth = |table: &[SeatResult]| {
                    let seat_of = |bot| table.iter().find(|seat| seat.bot == bot);
                    match self.score {
                        Score::Elo => Some(0.5 + seat_of(own.bot)?.edge_over(seat_of(other.bot)?)),
                        score => score.of(seat_of(own.bot)?, table, self.buy_in),
                    }
                };
                let worths = self.open.chunks(self.seats).filter_map(worth);
                let (sum, count) =
                    worths.fold((0.0, 0.0), |(sum, count), it| (sum + it, count + 1.0));
                let results = &mut self.pairs[own.bot][other.bot];
                results.meetings += 1;
                if count > 0.0 {
                    results.count += 1;
                    results.sum += sum / count;
                    results.squares += num_traits::pow(sum / count, 2);
                }
            }
        }
        self.open.clear();
    }

    /// The meetings that `bot` has had.
    pub fn meetings(&self, bot: usize) -> u64 {
        self.meetings[bot]
    }
}
