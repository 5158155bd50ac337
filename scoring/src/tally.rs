//! Adds up a league.

use crate::elo::Ratings;
use crate::estimate::Estimate;
use crate::ranking::{self, Means, Scale};
use crate::side::SideTotals;
use crate::{Interval, Meetings, Ranking, Score, Standing};

/// How a match ended for one seat.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SeatResult {
    /// The bot, as an index below the number given to [`Tally::new`].
    pub bot: usize,
    /// The mean payoff per unit. `None` leaves the match out of this bot's figures.
    pub payoff: Option<f64>,
    /// One more than the number of seats that did better.
    pub place: u8,
    /// Buy-ins paid, at least 1.
    pub buy_ins: u32,
}

impl SeatResult {
    /// How many seats share this one's place, itself included.
    pub(crate) fn tied(&self, table: &[Self]) -> usize {
        table.iter().filter(|other| other.place == self.place).count()
    }

    /// ½ for finishing ahead of `other`, 0 for level and -½ for behind.
    pub(crate) fn edge_over(&self, other: &Self) -> f64 {
        f64::from(other.place.cmp(&self.place) as i8) / 2.0
    }

    pub(crate) fn has_won(&self, table: &[Self]) -> bool {
        self.payoff.is_some() && self.place == 1 && self.tied(table) == 1
    }
}

/// Running totals. Their size is bounded by the number of bots, whatever the number of matches.
#[derive(Clone, Debug)]
pub struct Tally {
    score: Score,
    buy_in: Option<f64>,
    cycle: Option<u32>,
    estimates: Vec<Estimate>,
    wins: Vec<u64>,
    /// By bot and seat.
    sides: Vec<Vec<SideTotals>>,
    meetings: Meetings,
    /// The least and the most that a match was worth.
    range: Interval,
}

impl Tally {
    /// An empty tally for `bots` bots.
    pub fn new(bots: usize, score: Score, buy_in: Option<f64>) -> Self {
        Self {
            score,
            buy_in,
            cycle: None,
            estimates: vec![Estimate::default(); bots],
            wins: vec![0; bots],
            sides: vec![Vec::new(); bots],
            meetings: Meetings::new(bots),
            range: Interval { low: f64::INFINITY, high: f64::NEG_INFINITY },
        }
    }

    /// Also keeps the results of each of the first `count` seats apart.
    pub fn with_sides(mut self, count: usize) -> Self {
        self.sides.fill(vec![SideTotals::default(); count]);
        self.meetings.side_count = count;
        self
    }

    /// Adds one match, whose actions have the checksum `digest`. All the matches of a cycle must
    /// come together.
    pub fn add(&mut self, cycle: u32, digest: u64, table: &[SeatResult]) {
        if self.cycle != Some(cycle) {
            self.end_cycle();
            self.cycle = Some(cycle);
        }
        let (score, buy_in) = (self.score, self.buy_in);
        let worth = |seat| score.of(seat, table, buy_in);
        let is_self_play = matches!(table, [first, second] if first.bot == second.bot);
        for (index, seat) in table.iter().enumerate() {
            let Some(worth) = worth(seat) else { continue };
            self.range.low = self.range.low.min(worth);
            self.range.high = self.range.high.max(worth);
            if let Some(side) = self.sides[seat.bot].get_mut(index) {
                side.add(worth, seat, table);
            }
            if !is_self_play {
                // The weights of the seats add up to 0. So when every seat order plays a deal in
                // the same way, and its luck cancels, that counts as no change in play.
                let weight = (2 * index as u64 + 1).wrapping_sub(table.len() as u64);
                self.estimates[seat.bot].add(worth, digest.wrapping_mul(weight));
                self.wins[seat.bot] += u64::from(seat.has_won(table));
            }
        }
        match table {
            [first, second] => {
                let worths = [worth(first), worth(second)];
                self.meetings.add_duel(digest, table, worths);
                if is_self_play && let Some(both) = mean_of_seats(worths) {
                    self.estimates[first.bot].add(both, digest);
                }
            }
            _ if score == Score::Elo => self.meetings.add_table(table),
            _ => {}
        }
    }

    fn end_cycle(&mut self) {
        if self.cycle.take().is_some() {
            let fold = self.meetings.fold();
            self.estimates.iter_mut().for_each(|estimate| estimate.end_cycle(fold));
            self.meetings.end_cycle();
        }
    }

    /// Ranks the bots.
    pub fn finish(mut self) -> Ranking {
        self.end_cycle();
        self.meetings.close();
        let folds = self.meetings.folds;
        let scale: &dyn Scale = match self.score {
            Score::Elo => &Ratings::fit(&self.meetings, &self.estimates),
            _ => &Means { estimates: &self.estimates, range: self.range, folds },
        };
        let standing = |(bot, estimate): (usize, &Estimate)| Standing {
            bot,
            matches: estimate.folds.overall().count(),
            wins: self.wins[bot],
            sides: self.sides[bot].iter().map(SideTotals::result).collect(),
            ..scale.figures(bot)
        };
        let standings = self.estimates.iter().enumerate().map(standing).collect();
        Ranking { standings: ranking::in_order(standings, scale), meetings: self.meetings }
    }
}

/// What a match against itself is worth to a bot.
pub(crate) fn mean_of_seats(worths: [Option<f64>; 2]) -> Option<f64> {
    worths.into_iter().flatten().reduce(f64::midpoint)
}
