//! One tie, and who has the better of it.

use std::cmp::Ordering;

use crate::mean::Mean;
use crate::ranking::comparable;
use crate::{Score, SeatResult};

/// The ties and byes of one round. In a knockout they are in the order of the bracket.
pub type Round = Vec<Tie>;

/// Two bots that meet in a round, or one that has a bye.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tie {
    /// The better placed of the two.
    pub bot: usize,
    /// `None` for a bye.
    pub opponent: Option<usize>,
    /// `None` for a draw, and until it has been played. A bye is won.
    pub winner: Option<usize>,
}

impl Tie {
    /// One that has yet to be played.
    pub fn new(bot: usize, opponent: Option<usize>) -> Self {
        Self { bot, opponent, winner: opponent.is_none().then_some(bot) }
    }

    /// Each of its bots, with its opponent and its points: 1 for a win and ½ for a draw.
    pub(super) fn outcomes(&self) -> impl Iterator<Item = (usize, Option<usize>, f64)> {
        let points = |bot| self.winner.map_or(0.5, |winner| f64::from(winner == bot));
        let other = self.opponent.map(|other| (other, Some(self.bot), points(other)));
        [(self.bot, self.opponent, points(self.bot))].into_iter().chain(other)
    }
}

/// Adds up the matches of a tie, whose bots are 0 and 1.
#[derive(Clone, Copy, Debug, Default)]
pub struct TieScore([Mean; 2]);

impl TieScore {
    /// Adds one match.
    pub fn add(&mut self, table: &[SeatResult], score: Score, buy_in: Option<f64>) {
        for seat in table {
            if let Some(worth) = score.of(seat, table, buy_in) {
                self.0[seat.bot].add(worth);
            }
        }
    }

    /// Each bot's mean, if any match counts for it.
    pub fn means(&self) -> [Option<f64>; 2] {
        self.0.map(|mean| mean.value())
    }

    /// The bot with the higher mean, or `None` if they are level. A bot has no mean only if the
    /// other forfeited every match, so it then leads.
    pub fn leader(&self) -> Option<usize> {
        let [first, second] = self.means().map(|mean| mean.map_or(i128::MAX, comparable));
        match first.cmp(&second) {
            Ordering::Greater => Some(0),
            Ordering::Equal => None,
            Ordering::Less => Some(1),
        }
    }
}
