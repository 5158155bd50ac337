//! Adds up a league.

use std::collections::BTreeMap;

use crate::estimate::Estimate;
use crate::mean::Mean;
use crate::side::SideTotals;
use crate::{Interval, Score, SideResult};

/// The buy-in of a game that has none.
const DEFAULT_BUY_IN: f64 = 1000.0;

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

    pub(crate) fn has_won(&self, table: &[Self]) -> bool {
        self.payoff.is_some() && self.place == 1 && self.tied(table) == 1
    }
}

/// One line of a ranking.
#[derive(Clone, Debug, PartialEq)]
pub struct Standing {
    /// The bot's index.
    pub bot: usize,
    /// One more than the number of bots with a better score.
    pub rank: usize,
    /// The mean over its matches, if it has any.
    pub score: Option<f64>,
    /// The uncertainty of the score, given two cycles or more.
    pub interval: Option<Interval>,
    /// The matches in the score.
    pub matches: u64,
    /// The matches that it finished first alone, self-play aside.
    pub wins: u64,
    /// By seat, if [`Tally::with_sides`] asked for that.
    pub sides: Vec<SideResult>,
}

/// One bot's result against one opponent in two-player matches.
#[derive(Clone, Debug, PartialEq)]
pub struct Pair {
    /// Whose result it is.
    pub bot: usize,
    /// Against whom.
    pub opponent: usize,
    /// The mean over those matches, if any counted.
    pub score: Option<f64>,
    /// The matches in the score.
    pub matches: u64,
    /// By the seat of `bot`, if [`Tally::with_sides`] asked for that.
    pub sides: Vec<SideResult>,
}

/// A league's outcome.
#[derive(Clone, Debug, PartialEq)]
pub struct Ranking {
    /// Best first. Equal scores keep the order of the indices, and bots without one come last.
    pub standings: Vec<Standing>,
    /// In the order of the indices.
    pub pairs: Vec<Pair>,
}

/// Running totals. Their size depends on the number of bots, not of matches.
#[derive(Clone, Debug)]
pub struct Tally {
    score: Score,
    buy_in: f64,
    cycle: u32,
    estimates: Vec<Estimate>,
    wins: Vec<u64>,
    pairs: BTreeMap<(usize, usize), Mean>,
    side_count: usize,
    /// By bot and opponent, where `None` stands for all opponents.
    sides: BTreeMap<(usize, Option<usize>), Vec<SideTotals>>,
}

impl Tally {
    /// An empty tally for `bots` bots.
    pub fn new(bots: usize, score: Score, buy_in: Option<f64>) -> Self {
        Self {
            score,
            buy_in: buy_in.unwrap_or(DEFAULT_BUY_IN),
            cycle: 0,
            estimates: vec![Estimate::default(); bots],
            wins: vec![0; bots],
            pairs: BTreeMap::new(),
            side_count: 0,
            sides: BTreeMap::new(),
        }
    }

    /// Also keeps the results of each of the first `count` seats apart.
    pub fn with_sides(self, count: usize) -> Self {
        Self { side_count: count, ..self }
    }

    /// Adds one match. All the matches of a cycle must come together.
    pub fn add(&mut self, cycle: u32, table: &[SeatResult]) {
        if cycle != self.cycle {
            self.estimates.iter_mut().for_each(Estimate::end_cycle);
            self.cycle = cycle;
        }
        let (score, buy_in) = (self.score, self.buy_in);
        let worth = |seat| score.of(seat, table, buy_in);
        let opponent = |index: usize| (table.len() == 2).then(|| table[1 - index].bot);
        for (index, seat) in table.iter().enumerate().take(self.side_count) {
            let Some(worth) = worth(seat) else { continue };
            for against in [None].into_iter().chain(opponent(index).map(Some)) {
                let blank = || vec![SideTotals::default(); self.side_count];
                self.sides.entry((seat.bot, against)).or_insert_with(blank)[index]
                    .add(worth, seat, table);
            }
        }
        if let [first, second] = table
            && first.bot == second.bot
        {
            let both = [worth(first), worth(second)].into_iter().flatten();
            return self.credit(first.bot, Some(first.bot), both.reduce(f64::midpoint));
        }
        for (index, seat) in table.iter().enumerate() {
            self.credit(seat.bot, opponent(index), worth(seat));
            self.wins[seat.bot] += u64::from(seat.has_won(table));
        }
    }

    fn credit(&mut self, bot: usize, opponent: Option<usize>, worth: Option<f64>) {
        let pair = opponent.map(|opponent| self.pairs.entry((bot, opponent)).or_default());
        let Some(worth) = worth else { return };
        self.estimates[bot].add(worth);
        if let Some(pair) = pair {
            pair.add(worth);
        }
    }

    /// Ranks the bots.
    pub fn finish(mut self) -> Ranking {
        self.estimates.iter_mut().for_each(Estimate::end_cycle);
        let blank = vec![SideTotals::default(); self.side_count];
        let sides =
            |key| self.sides.get(&key).unwrap_or(&blank).iter().map(SideTotals::result).collect();
        let standing = |(bot, estimate): (usize, &Estimate)| Standing {
            bot,
            rank: 0,
            score: estimate.mean().value(),
            interval: estimate.interval(),
            matches: estimate.mean().count(),
            wins: self.wins[bot],
            sides: sides((bot, None)),
        };
        let mut standings: Vec<_> = self.estimates.iter().enumerate().map(standing).collect();
        // Scores that differ only by rounding in the payoffs are a tie.
        let merit = |line: &Standing| line.score.map(|score| (score * 1e12).round() as i128);
        standings.sort_by_key(|line| std::cmp::Reverse(merit(line)));
        let mut ahead = 0;
        for tied in standings.chunk_by_mut(|a, b| merit(a) == merit(b)) {
            tied.iter_mut().for_each(|line| line.rank = ahead + 1);
            ahead += tied.len();
        }
        let pair = |((bot, opponent), mean): (_, Mean)| Pair {
            bot,
            opponent,
            score: mean.value(),
            matches: mean.count(),
            sides: sides((bot, Some(opponent))),
        };
        Ranking { standings, pairs: self.pairs.into_iter().map(pair).collect() }
    }
}
