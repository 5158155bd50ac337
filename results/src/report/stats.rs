//! What a league's standings leave out, gathered as its matches go by.

use std::collections::BTreeMap;
use std::sync::Arc;

use arena_scoring::{Score, SeatResult, Tally};

use super::shortlist::{Listed, Shortlists, Viewing};
use crate::{BotId, BotRecord, BotStatus, League, MatchRecord};

/// The recorded matches from which highlights are picked: a whole cycle of 200 bots.
const MOST_RECORDED: usize = 40_000;
const MOST_CHECKPOINTS: usize = 100;
/// Ranking takes time for every pair of bots, so a large league gets fewer checkpoints.
const MOST_PAIRS_RANKED: usize = 1_000_000;

/// The size does not grow with the matches, apart from the lists of each tie's.
#[derive(Clone)]
pub(super) struct MatchStats {
    /// The active bots first.
    bots: Vec<BotStats>,
    positions: BTreeMap<BotId, usize>,
    active: usize,
    /// The first recorded matches that count.
    pub(super) recorded: Vec<Arc<MatchRecord>>,
    /// The most seats in a match.
    pub(super) seats: usize,
    score: Score,
    buy_in: Option<f64>,
    cycles_per_round: Option<u32>,
    /// As one sample, since intervals are not wanted and would take time and memory.
    tally: Tally,
    /// The first cycle and every `stride`th, each with the scores had the league ended there.
    checkpoints: Vec<(u32, Vec<Option<f64>>)>,
    stride: u32,
    cycle: u32,
    table: Vec<SeatResult>,
}

#[derive(Clone, Default)]
pub(super) struct BotStats {
    /// How often it took each place.
    pub(super) places: Vec<u64>,
    /// `None` if no page is made for each bot.
    pub(super) matches: Option<Shortlists>,
}

impl MatchStats {
    pub(super) fn new(
        league: &League,
        roster: &[(BotId, BotRecord, BotStatus)],
        score: Score,
        lists_matches: bool,
    ) -> Self {
        let (active, out): (Vec<_>, Vec<_>) =
            roster.iter().partition(|bot| bot.2 == BotStatus::Active);
        let matches = lists_matches.then(|| Shortlists::new(roster.len(), league.ladder.is_some()));
        Self {
            bots: vec![BotStats { matches, ..BotStats::default() }; roster.len()],
            positions: active.iter().chain(&out).map(|bot| bot.0).zip(0..).collect(),
            active: active.len(),
            recorded: Vec::new(),
            seats: 0,
            score,
            buy_in: league.buy_in,
            cycles_per_round: league.cycles_per_round(),
            tally: Tally::new(active.len(), score, league.buy_in),
            checkpoints: Vec::new(),
            stride: 1,
            cycle: 0,
            table: Vec::new(),
        }
    }

    pub(super) fn of(&self, bot: BotId) -> &BotStats {
        &self.bots[self.positions[&bot]]
    }

    pub(super) fn has_disqualified(&self) -> bool {
        self.active < self.bots.len()
    }

    /// Takes the matches in the order of their ids, and ignores those that do not count.
    pub(super) fn add(&mut self, played: &MatchRecord, viewing: Viewing, is_of_whole_cycle: bool) {
        if !played.counted
            || !self.seat(played)
            || self.table.iter().any(|it| it.bot >= self.active)
        {
            return;
        }
        if is_of_whole_cycle {
            if played.id.cycle > self.cycle {
                self.end_cycle();
            }
            self.cycle = played.id.cycle;
            self.tally.add(1, played.digest, &self.table);
        }
        self.seats = self.seats.max(self.table.len());
        for (seat, result) in played.seats.iter().zip(&self.table) {
            let places = &mut self.bots[result.bot].places;
            places.resize(self.seats, 0);
            if seat.payoff.is_some() {
                places[usize::from(seat.place).clamp(1, self.seats) - 1] += 1;
            }
        }
        let mut shared = None;
        if viewing == Viewing::FromRecord && self.recorded.len() < MOST_RECORDED {
            self.recorded.push(shared.insert(Arc::new(played.clone())).clone());
        }
        self.list(played, viewing, 0, &mut shared);
    }

    /// Takes any match, for the disqualified bots in it. It counts for nobody else.
    pub(super) fn add_disqualified(&mut self, played: &MatchRecord, viewing: Viewing) {
        if self.seat(played) {
            self.list(played, viewing, self.active, &mut None);
        }
    }

    /// Fills the table, and returns whether all at it are on the roster.
    fn seat(&mut self, played: &MatchRecord) -> bool {
        self.table.clear();
        let results =
            played.seats.iter().map(|seat| Some(seat.result(*self.positions.get(&seat.bot)?)));
        self.table.extend(results.flatten());
        self.table.len() == played.seats.len()
    }

    /// Notes the match for the bots from the position `first` on.
    fn list(
        &mut self,
        played: &MatchRecord,
        viewing: Viewing,
        first: usize,
        shared: &mut Option<Arc<MatchRecord>>,
    ) {
        let round = self
            .cycles_per_round
            .filter(|_| played.counted)
            .map(|each| played.id.cycle.div_ceil(each));
        let seats = played.seats.iter().zip(&self.table).enumerate();
        for (index, (seat, result)) in seats.filter(|(_, (_, result))| result.bot >= first) {
            let Some(lists) = &mut self.bots[result.bot].matches else { continue };
            let worst =
                crate::worst::worst_seat(played, &self.table, seat.bot, self.score, self.buy_in);
            // In self-play the match is listed once.
            if let Some((merit, _, worth)) = worst.filter(|worst| worst.1 == index) {
                lists.add((played, round), index, worth, (merit, viewing), &mut || Listed {
                    played: shared.get_or_insert_with(|| Arc::new(played.clone())).clone(),
                    seat: index,
                    worth,
                    viewing,
                    merit,
                });
            }
        }
    }

    /// When the checkpoints grow too many, every other one is dropped.
    fn end_cycle(&mut self) {
        let is_due = |cycle: u32, stride| cycle == 1 || cycle.is_multiple_of(stride);
        if self.cycle == 0 || !is_due(self.cycle, self.stride) {
            return;
        }
        self.checkpoints.push((self.cycle, self.scores()));
        let affordable = MOST_PAIRS_RANKED / self.active.pow(2).max(1);
        if self.checkpoints.len() > affordable.clamp(2, MOST_CHECKPOINTS) {
            self.stride *= 2;
            self.checkpoints.retain(|&(cycle, _)| is_due(cycle, self.stride));
        }
    }

    fn scores(&self) -> Vec<Option<f64>> {
        let mut scores = vec![None; self.active];
        for standing in self.tally.clone().finish().standings {
            scores[standing.bot] = standing.score;
        }
        scores
    }

    /// Some of the cycles, up to the last, each with the scores of `bots` had the league ended
    /// there. Empty unless there are two.
    pub(super) fn history(&self, bots: &[BotId]) -> Vec<(u32, Vec<Option<f64>>)> {
        let last = (self.cycle > 1).then(|| (self.cycle, self.scores()));
        let pick = |(cycle, scores): &(u32, Vec<Option<f64>>)| {
            (*cycle, bots.iter().map(|bot| *scores.get(self.positions[bot])?).collect())
        };
        self.checkpoints.iter().chain(&last).map(pick).collect()
    }
}
