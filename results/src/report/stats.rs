//! One pass over a league's matches, for what its standings leave out.

use std::collections::{BTreeMap, HashMap};

use arena_scoring::{SeatResult, Tally};

use super::chart::MOST_LINES;
use crate::{BotId, Error, League, MatchRecord, Store, Summary};

/// The recorded matches that are considered: a whole cycle of 200 bots.
const MOST_RECORDED: u32 = 40_000;
const MOST_CHECKPOINTS: usize = 100;
/// Ranking takes time for every pair of bots, so a large league gets fewer checkpoints.
const MOST_PAIRS_RANKED: usize = 1_000_000;

/// Bots are known by their rows in the standings. The size does not grow with the matches.
#[derive(Default)]
pub(super) struct MatchStats {
    /// Some of the cycles, each with the leading bots' scores had the league ended there.
    pub(super) history: Vec<(u32, Vec<Option<f64>>)>,
    /// For each bot, how often it took each place.
    pub(super) places: Vec<Vec<u64>>,
    /// For each bot, how often it had each kind of fault.
    pub(super) faults: Vec<BTreeMap<String, u64>>,
    pub(super) recorded: Vec<MatchRecord>,
    /// The most seats in a match.
    pub(super) seats: usize,
}

impl MatchStats {
    /// Covers just the matches behind `summary`, even if more have been stored since.
    pub(super) fn read(
        store: &Store,
        league: &League,
        summary: &Summary,
        rows: &HashMap<BotId, usize>,
    ) -> Result<Self, Error> {
        let bots = summary.standings.iter().filter(|line| !line.disqualified).count();
        let checkpoints = checkpoints(summary.whole_cycles, bots);
        let recorded = store.recorded(MOST_RECORDED)?;
        let mut stats = Self {
            places: vec![Vec::new(); bots],
            faults: vec![BTreeMap::new(); bots],
            ..Self::default()
        };
        let mut tally = Tally::new(bots, summary.score, league.buy_in);
        let (mut table, mut seen) = (Vec::new(), 0);
        store.each_match(1..=u32::MAX, |played| {
            table.clear();
            table.extend(played.seats.iter().filter_map(|seat| {
                rows.get(&seat.bot).filter(|&&row| row < bots).map(|&row| seat.result(row))
            }));
            if !played.counted || table.len() < played.seats.len() || seen == summary.matches {
                return;
            }
            seen += 1;
            stats.count(played, &table);
            if recorded.binary_search(&played.id).is_ok() {
                stats.recorded.push(played.clone());
            }
            let Some(&cycle) = checkpoints.get(stats.history.len()) else { return };
            // As one sample, since intervals are not wanted and would take time and memory.
            tally.add(1, played.digest, &table);
            if seen == u64::from(cycle) * u64::from(league.cycle_size) {
                stats.history.push((cycle, scores(&tally, bots)));
            }
        })?;
        Ok(stats)
    }

    fn count(&mut self, played: &MatchRecord, table: &[SeatResult]) {
        self.seats = self.seats.max(table.len());
        for (seat, result) in played.seats.iter().zip(table) {
            let places = &mut self.places[result.bot];
            places.resize(self.seats, 0);
            if seat.payoff.is_some() {
                places[usize::from(seat.place).clamp(1, self.seats) - 1] += 1;
            }
            if let Some(fault) = &seat.fault {
                *self.faults[result.bot].entry(fault.kind.clone()).or_default() += 1;
            }
        }
    }
}

/// Evenly spread cycles from the first to the last, or none if there are not two.
fn checkpoints(cycles: u32, bots: usize) -> Vec<u32> {
    if cycles < 2 {
        return Vec::new();
    }
    let affordable = (MOST_PAIRS_RANKED / bots.pow(2).max(1)).clamp(2, MOST_CHECKPOINTS);
    let stride = cycles.div_ceil(affordable as u32);
    let between = (stride.max(2)..cycles).step_by(stride as usize);
    [1].into_iter().chain(between).chain([cycles]).collect()
}

fn scores(tally: &Tally, bots: usize) -> Vec<Option<f64>> {
    let mut scores = vec![None; bots];
    for standing in tally.clone().finish().standings {
        scores[standing.bot] = standing.score;
    }
    scores.truncate(MOST_LINES);
    scores
}
