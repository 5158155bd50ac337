//! A ladder: bots meet whom they are told to, as often as they are told to, and there is no end.
//!
//! A *meeting* is one deal, played with each bot in each seat. Meetings are the samples. Each figure is
//! built from the means of pairs, so that it does not depend on who happened to meet most often.

mod fit;
mod matchmaker;
mod means;

pub use matchmaker::Matchmaker;

use crate::ranking::Scale;
use crate::{Score, SeatResult, Standing};

/// A score is provisional until it rests on so many meetings, and never once it rests on the second number.
const FEWEST_IF_SURE: u64 = 10;
const MOST_IF_PROVISIONAL: u64 = 200;

/// Between those, it is sure if half its interval is at most this part of the gap from the first bot
/// to the last, or at most so many Elo points.
const SURE_SHARE: f64 = 0.05;
const SURE_ELO: f64 = 50.0;

/// The totals of a ladder. Their size depends on the number of bots alone.
#[derive(Clone, Debug)]
pub struct Ladder {
    score: Score,
    buy_in: Option<f64>,
    /// By bot, then opponent.
    pairs: Vec<Vec<Results>>,
    /// By bot.
    meetings: Vec<u64>,
    seats: usize,
    /// The seats of each match of the meeting that is being added.
    open: Vec<SeatResult>,
}

/// What one bot has scored in its meetings with another.
#[derive(Clone, Copy, Debug, Default)]
struct Results {
    meetings: u32,
    /// Those that have a score for it, which the opponent's forfeits can prevent.
    count: u32,
    sum: f64,
    squares: f64,
}

impl Results {
    fn mean(self) -> f64 {
        self.sum / f64::from(self.count)
    }

    /// The sum of the squared distances of its scores from `middle`.
    fn scatter_around(self, middle: f64) -> f64 {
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
                    results.squares += (sum / count).powi(2);
                }
            }
        }
        self.open.clear();
    }

    /// The meetings that `bot` has had.
    pub fn meetings(&self, bot: usize) -> u64 {
        self.meetings[bot]
    }

    /// Whether `bot` has had so many that its score is not provisional, however wide its interval is.
    pub fn is_settled(&self, bot: usize) -> bool {
        self.meetings[bot] >= MOST_IF_PROVISIONAL
    }

    /// Each bot's score and interval, in the order of the indices.
    pub fn standings(&self) -> Vec<Standing> {
        let scale = self.scale();
        let standing = |bot| Standing { bot, ..scale.figures(bot) };
        let mut standings = Vec::from_iter((0..self.pairs.len()).map(standing));
        self.mark_provisional(&mut standings);
        standings
    }

    pub(crate) fn scale(&self) -> Box<dyn Scale> {
        match self.score {
            Score::Elo => Box::new(fit::Fit::of(self)),
            _ => Box::new(means::MeansOverOpponents::of(self)),
        }
    }

    pub(crate) fn mark_provisional(&self, standings: &mut [Standing]) {
        let scores = || standings.iter().filter_map(|line| line.score);
        let gap = scores().fold(f64::MIN, f64::max) - scores().fold(f64::MAX, f64::min);
        let sure = (SURE_SHARE * gap).max(if self.score == Score::Elo { SURE_ELO } else { 0.0 });
        for line in standings {
            let is_narrow = line.interval.is_some_and(|it| it.high - it.low <= 2.0 * sure);
            let is_sure = is_narrow && self.meetings[line.bot] >= FEWEST_IF_SURE;
            line.is_provisional = !is_sure && !self.is_settled(line.bot);
        }
    }
}
