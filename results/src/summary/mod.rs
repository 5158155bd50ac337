//! A stored league, ranked.

pub mod analysis;
mod count;

use analysis::{Analysis, Questions};
use arena_scoring::{Bound, Lead, Score};
use count::Count;
use serde::Serialize;

use crate::{Error, FaultRecord, League, MatchId, Problem, Shard, Store};

/// What `league` and `show` print. The JSON has no times or paths, so equal leagues print alike.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Summary {
    /// The game's name.
    pub game: String,
    /// How the bots are ranked.
    pub score: Score,
    /// The league's seed.
    pub seed: u64,
    /// The cycles scheduled.
    pub cycles: u32,
    /// Whether every scheduled match is stored.
    pub complete: bool,
    /// The matches behind the standings. In an unfinished league these are its leading whole
    /// cycles, or all that there is in a shard or if not even the first is whole.
    pub matches: u64,
    /// The matches of the schedule that are stored.
    pub stored: u64,
    /// The matches of the whole schedule.
    pub scheduled: u64,
    /// The actions chosen in `matches`.
    pub decisions: u64,
    /// Best first, with the disqualified last.
    pub standings: Vec<Line>,
    /// Both directions of each two-player pairing, and self-play.
    pub pairs: Vec<PairLine>,
    /// What [`Summary::read_with`] was asked for.
    #[serde(skip_serializing_if = "Analysis::is_empty")]
    pub analysis: Analysis,
    /// The game as the user named it.
    #[serde(skip)]
    pub title: String,
    /// The whole cycles behind the standings. Without any, bots have met different opponents.
    #[serde(skip)]
    pub whole_cycles: u32,
    /// The label of the bot whose matches alone are scheduled.
    #[serde(skip)]
    pub gauntlet: Option<String>,
    /// The part of the schedule that the file is to hold, if not all.
    #[serde(skip)]
    pub shard: Option<Shard>,
    /// What payoffs are averaged over.
    #[serde(skip)]
    pub unit: String,
}

/// One bot's line in the standings.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Line {
    /// Equal scores share a rank.
    pub rank: usize,
    /// The bot's label.
    pub bot: String,
    /// `None` if no match counts for it.
    pub score: Option<f64>,
    /// The lower end of the 95% interval, which needs two whole cycles.
    pub low: Option<f64>,
    /// The upper end.
    pub high: Option<f64>,
    /// Whether every cycle repeated the play and the results behind its score.
    pub exact: bool,
    /// How it compares with the next line, if both have an interval on the same scale.
    pub lead: Option<Lead>,
    /// Set if it won or lost everything, so that its rating is limited on one side only.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bound: Option<Bound>,
    /// Set, from 1, if the rated bots fall into groups that no match connects.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub group: Option<usize>,
    /// The matches in its score.
    pub matches: u64,
    /// Those that it finished first alone.
    pub wins: u64,
    /// Those that it forfeited. For a disqualified bot, the limit plus one.
    pub faults: u64,
    /// Its actions that the rules had to repair.
    pub repairs: u64,
    /// Whether it had too many faults.
    pub disqualified: bool,
    /// What a best response would win against it, in games that can tell.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub exploitability: Option<f64>,
    /// Its results on each side, in games whose sides differ.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub sides: Vec<SideLine>,
    /// The first of its faults.
    #[serde(skip)]
    pub first_fault: Option<FaultNote>,
}

/// A fault and the match in which it happened.
#[derive(Clone, Debug, PartialEq)]
pub struct FaultNote {
    /// Where.
    pub id: MatchId,
    /// What.
    pub fault: FaultRecord,
}

/// One bot's result against one opponent.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct PairLine {
    /// Whose result it is.
    pub bot: String,
    /// Against whom.
    pub opponent: String,
    /// `None` if none of their matches counts for `bot`. Under Elo, its share of the points.
    pub score: Option<f64>,
    /// The matches in the score.
    pub matches: u64,
    /// The result on each side, in games whose sides differ.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub sides: Vec<SideLine>,
}

/// A bot's results on one side.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct SideLine {
    /// The side's name.
    pub side: String,
    /// `None` if it has no match on this side.
    pub score: Option<f64>,
    /// The matches in the score.
    pub matches: u64,
    /// Those that it finished first alone.
    pub wins: u64,
    /// Those in which another seat did better.
    pub losses: u64,
}

impl Summary {
    /// Ranks the league in `store` by `score`, or else by its own.
    pub fn read(store: &Store, score: Option<Score>) -> Result<Self, Error> {
        Self::read_with(store, score, &Questions::default())
    }

    /// The same, with analyses of the same matches under the same score.
    pub fn read_with(
        store: &Store,
        score: Option<Score>,
        questions: &Questions,
    ) -> Result<Self, Error> {
        store.snapshot(|| {
            let league = store.league()?.ok_or_else(|| store.error(Problem::NotALeague))?;
            let score = score.unwrap_or(league.score);
            let scheduled = u64::from(league.cycle_size) * u64::from(league.cycles);
            let shard = league.shard.filter(|shard| shard.count > 1);
            let pass = |whole_cycles| Count::read(store, &league, score, whole_cycles);
            // Most leagues are complete, and one pass shows that too.
            let may_be_complete = shard.is_none() && store.last_cycle()? >= league.cycles;
            let complete = may_be_complete.then(|| pass(league.cycles)).transpose()?;
            let (stored, count) = match complete.filter(|count| count.matches == scheduled) {
                Some(count) => (scheduled, count),
                None => {
                    let (stored, whole_cycles) = store.progress(league.cycle_size)?;
                    (stored, pass(if shard.is_some() { 0 } else { whole_cycles })?)
                }
            };
            let Count { matches, decisions, whole_cycles, .. } = count;
            let (standings, pairs, analysis) = count.finish(&league, questions);
            let League { game, seed, cycles, title, unit, gauntlet, .. } = league;
            Ok(Self {
                game,
                score,
                seed,
                cycles,
                complete: stored == scheduled,
                matches,
                stored,
                scheduled,
                decisions,
                standings,
                pairs,
                analysis,
                whole_cycles,
                gauntlet,
                shard,
                title,
                unit,
            })
        })
    }
}
