//! Which matches of the schedule a league file is to hold.

use arena_games::{Info, Rng};
use arena_results::{BotRecord, BotStatus, League, Shard};

use super::discipline::Position;
use crate::error::Result;
use crate::schedule::{Lineup, Schedule};
use crate::{interrupt, seeds};

/// A schedule, less the matches of disqualified bots, outside the gauntlet or of other shards.
///
/// A match keeps its position whatever is left out, so it has the same id in all such files.
#[derive(Clone)]
pub(crate) struct Fixtures {
    schedule: Schedule,
    /// The matches in one cycle of `schedule`.
    breadth: u32,
    /// By position in the roster.
    is_active: Vec<bool>,
    gauntlet: Option<usize>,
    shard: Option<Shard>,
    /// The cycle that was listed last.
    cycle: u32,
}

impl Fixtures {
    /// `game` must have been built for [`headcount`].
    pub(crate) fn new(
        league: &League,
        game: &Info,
        roster: &[&BotRecord],
        statuses: &[BotStatus],
    ) -> Self {
        let is_active: Vec<_> =
            statuses.iter().map(|&status| status == BotStatus::Active).collect();
        // Larger tables are drawn again without a disqualified bot, but not in a shard: the others
        // may not have seen it go.
        let is_redrawn = game.seats() > 2 && league.shard.is_none();
        let bots: Vec<_> = (0..roster.len()).filter(|&bot| is_active[bot] || !is_redrawn).collect();
        let plays = |bot: usize, seat| roster[bot].games.iter().any(|name| game.admits(name, seat));
        let seed = seeds::for_purpose(league.seed, "tables", "");
        let schedule = Schedule::new(&bots, game.seats(), league.self_play, plays, seed);
        let gauntlet = roster.iter().position(|bot| Some(&bot.label) == league.gauntlet.as_ref());
        let breadth = schedule.cycle_size();
        Self { schedule, breadth, is_active, gauntlet, shard: league.shard, cycle: 0 }
    }

    /// The number of matches in each cycle, over all shards.
    pub(crate) fn cycle_size(&self) -> u32 {
        if self.gauntlet.is_none() && !self.is_active.contains(&false) {
            return self.breadth;
        }
        Self { shard: None, ..self.clone() }.next_cycle().len() as u32
    }

    /// The number of matches that the file is to hold.
    pub(super) fn count(&self, cycles: u32) -> Result<u64> {
        if self.shard.is_none() {
            return Ok(u64::from(self.cycle_size()) * u64::from(cycles));
        }
        let mut fixtures = self.clone();
        (0..cycles).map(|_| interrupt::check().map(|()| fixtures.next_cycle().len() as u64)).sum()
    }

    /// Every position in a cycle has an index below this.
    pub(super) fn breadth(&self) -> u32 {
        self.breadth
    }

    pub(super) fn next_cycle(&mut self) -> Vec<(Position, Lineup)> {
        self.cycle += 1;
        let positions = (0..).map(|index| Position { cycle: self.cycle, index });
        let mut listed: Vec<_> = positions.zip(self.schedule.next_cycle()).collect();
        listed.retain(|(position, lineup)| {
            lineup.iter().all(|&bot| self.is_active[bot])
                && self.gauntlet.is_none_or(|bot| lineup.contains(&bot))
                && self.shard.is_none_or(|shard| self.owner(*position, shard.count) == shard)
        });
        listed
    }

    /// The one of `count` shards that plays a match. Each run of `count` matches is dealt round,
    /// from a start that is drawn, so that no shard gets the same slow pairing in every cycle.
    pub(super) fn owner(&self, Position { cycle, index }: Position, count: u32) -> Shard {
        let serial = u64::from(cycle - 1) * u64::from(self.breadth) + u64::from(index);
        let shards = u64::from(count);
        let start = Rng::new(serial / shards).below(count as usize) as u64;
        Shard { index: ((serial + start) % shards) as u32 + 1, count }
    }
}

/// The number of bots for which the game is built. It decides how many seats a table has.
pub(crate) fn headcount(league: &League, statuses: &[BotStatus]) -> usize {
    statuses.iter().filter(|&&status| status == BotStatus::Active || league.shard.is_some()).count()
}
