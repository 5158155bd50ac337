//! What a league is asked to be.

use std::num::NonZero;
use std::path::PathBuf;

use arena_results::{FaultLimit, League, Shard};
use arena_scoring::{Pairing, Score};
use serde::{Deserialize, Serialize};

use crate::input::InputText;
use crate::limits::{Limits, LimitsSpec, TimeLimit};
use crate::roster::BotSources;

/// What a league is asked to be. What is left out is as stored in `out`, or else has its default.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct LeagueSpec {
    /// `None` goes on with the league in `out`, whose bots then take part without being named.
    pub game: Option<InputText>,
    /// With none, every known bot that plays the game takes part.
    pub bots: Vec<InputText>,
    /// Folders of a contest's entries, each of which takes part. No shipped bot then does unless named.
    pub entries: Vec<PathBuf>,
    /// Further bots to know.
    pub sources: BotSources,
    /// The times that each pairing is played in each seat order.
    pub cycles: Option<u32>,
    /// How long to add cycles for. Any `cycles` are then the most.
    #[serde(rename = "for")]
    pub duration: Option<TimeLimit>,
    /// How rounds are paired, if it is not to be all against all.
    pub pairing: Option<Pairing>,
    /// The rounds of a Swiss league.
    pub rounds: Option<u32>,
    /// A finished league whose bots take part, seeded by their places there.
    pub seeding: Option<PathBuf>,
    /// How many of those to take.
    pub top: Option<u32>,
    /// The source of all chance.
    pub seed: Option<u64>,
    /// The matches that are played at once. It never changes a result.
    pub jobs: Option<NonZero<u16>>,
    /// Whether each bot also meets itself.
    pub self_play: Option<bool>,
    /// The candidates of a gauntlet: labels, or further bots.
    pub gauntlet: Vec<String>,
    /// The part of the schedule to play.
    pub shard: Option<Shard>,
    /// Whether the actions of every match are stored.
    pub record: Option<bool>,
    /// Whether what the bots print is stored for the first few matches.
    pub keep_output: Option<bool>,
    /// The database. By default it is a new one in [`Self::FOLDER`].
    pub out: Option<PathBuf>,
    /// The faults that a bot may have and stay in.
    pub max_faults: Option<FaultLimit>,
    /// Whether stored forfeits are played again.
    pub retry_faults: bool,
    /// What each bot is allowed.
    pub limits: LimitsSpec,
    /// What the league is ranked by, unless a reader says otherwise.
    pub score: Option<Score>,
    /// The file that this was read from. It may hold the seed, so no confined bot may read it.
    pub file: Option<PathBuf>,
}

impl LeagueSpec {
    /// Where leagues go unless told otherwise.
    pub const FOLDER: &str = "leagues";

    /// The most that `cycles` can be.
    pub const MOST_CYCLES: u32 = 1_000_000_000;

    /// The most that `rounds` can be.
    pub const MOST_ROUNDS: u32 = 100;

    /// Those of `league`. Trust changes no result, so it is not stored, and is given for each run.
    pub(super) fn limits_in(&self, league: &League) -> Limits {
        Limits { trust: self.limits.trust == Some(true), ..league.into() }
    }
}
