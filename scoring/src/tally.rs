//! Adds up a league.

use std::collections::BTreeMap;

use crate::elo::Ratings;
use crate::estimate::Estimate;
use crate::mean::Mean;
use crate::ranking::{self, Means, Scale};
use crate::seat::mean_of_seats;
use crate::side::SideTotals;
use crate::{Against, Interval, Ladder, Meetings, Ranking, Score, SeatResult, Standing};

/// Running totals. Their size is bounded by the number of bots, whatever the number of matches.
#[derive(Clone, Debug)]
pub struct Tally {
    score: Score,
    buy_in: Option<f64>,
    cycle: Option<u32>,
    estimates: Vec<Estimate>,
    wins: Vec<u64>,
    /// For each bot, whether it forfeited all the matches in its score. `None` before the first.
    forfeited_all: Vec<Option<bool>>,
    /// In a gauntlet, each candidate's results by opponent.
    candidates: Option<BTreeMap<usize, BTreeMap<usize, Mean>>>,
    /// By bot and seat.
    sides: Vec<Vec<SideTotals>>,
    meetings: Meetings,
    /// The least and the most that a match was worth.
    range: Interval,
    ladder: Option<Ladder>,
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
            forfeited_all: vec![None; bots],
            candidates: None,
            sides: vec![Vec::new(); bots],
            meetings: Meetings::new(bots),
            range: Interval { low: f64::INFINITY, high: f64::NEG_INFINITY },
            ladder: None,
        }
    }

    /// Also keeps the results of each of the first `count` seats apart.
    pub fn with_sides(mut self, count: usize) -> Self {
        self.sides.fill(vec![SideTotals::default(); count]);
        self.meetings.side_count = count;
        self
    }

    /// Makes it a gauntlet: only `candidates` are ranked, and the other bots are their panel.
    pub fn with_candidates(mut self, candidates: impl IntoIterator<Item = usize>) -> Self {
        self.candidates = Some(candidates.into_iter().map(|bot| (bot, BTreeMap::new())).collect());
        self
    }

    /// Makes it a [`Ladder`], each of whose cycles is one meeting.
    pub fn with_ladder(mut self) -> Self {
        self.ladder = Some(Ladder::new(self.estimates.len(), self.score, self.buy_in));
        self
    }

    /// Adds one match, whose actions have the checksum `digest`. All the matches of a cycle must
    /// come together.
    pub fn add(&mut self, cycle: u32, digest: u64, table: &[SeatResult]) {
        if self.cycle != Some(cycle) {
            match &mut self.ladder {
                Some(ladder) => ladder.end_meeting(),
                None => self.end_cycle(),
            }
            self.cycle = Some(cycle);
        }
        self.ladder.iter_mut().for_each(|ladder| ladder.add(table));
        let (score, buy_in) = (self.score, self.buy_in);
        let worth = |seat| score.of(seat, table, buy_in);
        let is_self_play = matches!(table, [first, second] if first.bot == second.bot);
        for (index, seat) in table.iter().enumerate() {
            let Some(worth) = worth(seat) else { continue };
            self.range.low = self.range.low.min(worth);
            self.range.high = self.range.high.max(worth);
            *self.forfeited_all[seat.bot].get_or_insert(true) &= seat.has_forfeited;
            if let Some(against) = self.candidates.as_mut().and_then(|all| all.get_mut(&seat.bot)) {
                let opponents = table.iter().filter(|other| other.bot != seat.bot);
                opponents.for_each(|other| against.entry(other.bot).or_default().add(worth));
            }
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
        self.ladder.iter_mut().for_each(Ladder::end_meeting);
        let of_ladder = self.ladder.as_ref().map(Ladder::scale);
        let scale: &dyn Scale = match (&of_ladder, self.score) {
            (Some(scale), _) => scale.as_ref(),
            (_, Score::Elo) => &Ratings::fit(&self.meetings, &self.estimates),
            _ => &Means { estimates: &self.estimates, range: self.range, folds },
        };
        let against = |bot| {
            let results = self.candidates.iter().filter_map(|all| all.get(&bot)).flatten();
            let result = |(&opponent, mean): (&usize, &Mean)| {
                Some(Against { opponent, score: mean.value()?, matches: mean.count() })
            };
            results.filter_map(result).collect()
        };
        let standing = |(bot, estimate): (usize, &Estimate)| Standing {
            bot,
            matches: estimate.folds.overall().count(),
            wins: self.wins[bot],
            forfeited_all: self.forfeited_all[bot] == Some(true),
            against: against(bot),
            sides: self.sides[bot].iter().map(SideTotals::result).collect(),
            ..scale.figures(bot)
        };
        let is_ranked = |line: &Standing| {
            self.candidates.as_ref().is_none_or(|all| all.contains_key(&line.bot))
        };
        let (mut ranked, panel): (Vec<_>, _) =
            self.estimates.iter().enumerate().map(standing).partition(is_ranked);
        self.ladder.iter().for_each(|ladder| ladder.mark_provisional(&mut ranked));
        Ranking { standings: ranking::in_order(ranked, scale), panel, meetings: self.meetings }
    }
}
