//! Which matches of the schedule a league file is to hold.

use arena_core::{Rng, Seat};
use arena_results::{BotRecord, BotStatus, GameFacts, League, Shard};

use super::fault_count::Position;
use crate::engine::Engine;
use crate::error::Result;
use crate::schedule::{Lineup, Schedule};
use crate::seeds;

/// A schedule, less the matches of disqualified bots, outside the gauntlet or of other shards.
///
/// A match keeps its position whatever is left out, so it has the same id in all such files.
#[derive(Clone)]
pub(super) struct Fixtures {
    /// In a gauntlet it has only the first candidate, whose seat each candidate takes in turn. So
    /// all meet the same opponents, from the same seats.
    schedule: Schedule,
    candidates: Vec<usize>,
    /// The positions in one cycle.
    breadth: u32,
    /// By position in the roster.
    is_active: Vec<bool>,
    /// If duels are interleaved, each bot's place among the active ones. Leaving out the others
    /// gives the order of the league without them.
    places: Option<Vec<u32>>,
    shard: Option<Shard>,
    /// The cycle that was listed last.
    cycle: u32,
}

impl Fixtures {
    pub(super) fn new(
        league: &League,
        game: &GameFacts,
        roster: &[&BotRecord],
        statuses: &[BotStatus],
    ) -> Self {
        let is_active: Vec<_> =
            statuses.iter().map(|&status| status == BotStatus::Active).collect();
        let seats = game.seats(headcount(league, roster, statuses));
        // Larger tables are drawn again without a disqualified bot, but not in a shard: the others
        // may not have seen it go.
        let is_redrawn = seats > 2 && league.shard.is_none();
        let (candidates, mut bots): (Vec<_>, Vec<_>) = (0..roster.len())
            .filter(|&bot| is_active[bot] || !is_redrawn)
            .partition(|&bot| league.candidates.contains(&roster[bot].label));
        match candidates.first() {
            Some(&first) => bots.insert(bots.partition_point(|&bot| bot < first), first),
            None if !league.candidates.is_empty() => bots.clear(),
            None => {}
        }
        let plays = |bot: usize, seat: Seat| {
            let takers = if candidates.first() == Some(&bot) { &candidates[..] } else { &[bot] };
            takers.iter().all(|&bot| game.admits(roster[bot], seat.index()))
        };
        let seed = seeds::for_purpose(league.seed, "tables", "");
        let schedule = Schedule::new(&bots, seats, league.self_play, plays, seed);
        let breadth = schedule.cycle_size() * candidates.len().max(1) as u32;
        let places = is_active.iter().scan(0, |next, &is_active| {
            Some(std::mem::replace(next, *next + u32::from(is_active)))
        });
        let places = (league.interleaved && seats == 2).then(|| places.collect());
        Self { schedule, candidates, breadth, is_active, places, shard: league.shard, cycle: 0 }
    }

    /// The duels of `pairs`, in a roster of `bots`. Those of pair `n` have the indices `2n` and
    /// `2n + 1`.
    pub(super) fn of_pairs(pairs: &[[usize; 2]], bots: usize) -> Self {
        Self {
            schedule: Schedule::of_pairs(pairs),
            candidates: Vec::new(),
            breadth: 2 * pairs.len() as u32,
            is_active: vec![true; bots],
            places: None,
            shard: None,
            cycle: 0,
        }
    }

    /// The faults that each bot may have. A rate is of its matches in all cycles and all shards.
    pub(super) fn allowances(&self, engine: &Engine, league: &League) -> Result<Vec<u64>> {
        let mut matches = vec![0; self.is_active.len()];
        if league.max_faults.is_rate() {
            // Only what is left out of drawn tables can differ from one cycle to the next.
            let is_even = self.schedule.repeats() || self.cycle_size() == self.breadth;
            let (listed, times) = if is_even { (1, league.cycles) } else { (league.cycles, 1) };
            let mut whole = Self { shard: None, ..self.clone() };
            for cycle in 1..=listed {
                engine.check()?;
                let seats = whole.list(cycle).flat_map(|(_, lineup)| lineup);
                seats.for_each(|bot| matches[bot] += u64::from(times));
            }
        }
        Ok(matches.into_iter().map(|own| league.max_faults.allowance(own)).collect())
    }

    /// The number of matches in each cycle, over all shards.
    pub(super) fn cycle_size(&self) -> u32 {
        if self.candidates.is_empty() && !self.is_active.contains(&false) {
            return self.breadth;
        }
        Self { shard: None, ..self.clone() }.list(1).count() as u32
    }

    /// The number of matches that the file is to hold.
    pub(super) fn count(&self, engine: &Engine, cycles: u32) -> Result<u64> {
        match self.shard {
            None => Ok(u64::from(self.cycle_size()) * u64::from(cycles)),
            Some(shard) => Ok(self.shares(engine, cycles, shard.count)?[shard.index as usize - 1]),
        }
    }

    /// The number of matches that each of `shards` is to play.
    pub(super) fn shares(&self, engine: &Engine, cycles: u32, shards: u32) -> Result<Vec<u64>> {
        let mut shares = vec![0; shards as usize];
        if self.cycle_size() == self.breadth {
            let (all, run) = (u64::from(self.breadth) * u64::from(cycles), u64::from(shards));
            shares.fill(all / run);
            (all - all % run..all).for_each(|serial| shares[dealt(serial, shards)] += 1);
            return Ok(shares);
        }
        let (mut whole, mut listed) = (Self { shard: None, ..self.clone() }, Vec::new());
        for cycle in 1..=cycles {
            engine.check()?;
            if cycle == 1 || !self.schedule.repeats() {
                listed = whole.list(cycle).map(|(position, _)| position).collect();
            }
            for &position in &listed {
                shares[self.owner(Position { cycle, ..position }, shards)] += 1;
            }
        }
        Ok(shares)
    }

    /// Every position in a cycle has an index below this.
    pub(super) fn breadth(&self) -> u32 {
        self.breadth
    }

    /// The matches of `cycle`, which must come after the one that was listed last. They are in the
    /// order of their indices.
    pub(super) fn list(&mut self, cycle: u32) -> impl Iterator<Item = (Position, Lineup)> {
        if !self.schedule.repeats() {
            (self.cycle + 1..cycle).for_each(|_| drop(self.schedule.next_cycle()));
        }
        self.cycle = cycle;
        let (lineups, this) = (self.schedule.next_cycle(), &*self);
        let turns = this.is_active.iter().filter(|&&is_active| is_active).count().max(1) as u32;
        let place = move |(index, lineup): (u32, Lineup)| {
            // The circle method: only one other place makes up each sum with a bot's own. The
            // first turn has the sum 1, so that a cycle begins with its first match.
            let sum = |places: &Vec<u32>| lineup.iter().map(|&bot| places[bot]).sum::<u32>();
            let turn = this.places.as_ref().map_or(0, |places| (sum(places) + turns - 1) % turns);
            let position = Position { cycle, turn, index };
            let is_ours = |own: Shard| this.owner(position, own.count) + 1 == own.index as usize;
            let is_played = lineup.iter().all(|&bot| this.is_active[bot]);
            (is_played && this.shard.is_none_or(is_ours)).then_some((position, lineup))
        };
        let (first, count) = (this.candidates.first(), this.candidates.len().max(1) as u32);
        let for_each_candidate = move |(index, lineup): (u32, Lineup)| {
            (0..count).map(move |number| {
                let taker =
                    |bot| if Some(bot) == first { this.candidates[number as usize] } else { *bot };
                (index * count + number, lineup.iter().map(taker).collect())
            })
        };
        let is_wanted =
            move |(_, lineup): &(u32, Lineup)| first.is_none_or(|it| lineup.contains(it));
        (0..).zip(lineups).filter(is_wanted).flat_map(for_each_candidate).filter_map(place)
    }

    /// The one of `shards` that plays a match, counted from 0.
    pub(super) fn owner(&self, Position { cycle, index, .. }: Position, shards: u32) -> usize {
        dealt(u64::from(cycle - 1) * u64::from(self.breadth) + u64::from(index), shards)
    }
}

/// Each run of as many matches as `shards` is dealt round, from a start that is drawn, so that no
/// shard gets the same slow pairing in every cycle.
fn dealt(serial: u64, shards: u32) -> usize {
    let start = Rng::new(serial / u64::from(shards)).below(shards as usize) as u64;
    ((serial + start) % u64::from(shards)) as usize
}

/// The number of bots for which the game is built, which decides how many seats a table has.
/// Candidates never share a table, so they count as one, and a tie is between two.
pub(super) fn headcount(league: &League, roster: &[&BotRecord], statuses: &[BotStatus]) -> usize {
    let is_seated = |bot: &usize| statuses[*bot] == BotStatus::Active || league.shard.is_some();
    let seated = (0..roster.len()).filter(is_seated);
    let candidates = seated.clone().filter(|&bot| league.candidates.contains(&roster[bot].label));
    let count = seated.count() - candidates.skip(1).count();
    if league.pairing.is_some() { count.min(2) } else { count }
}
