//! Runs leagues, duels, evolutions and checks between bots. It prints nothing and has no globals.
//!
//! Each kind of work takes a specification and an [`Engine`], which holds the way to [`Cancel`] it
//! and the receiver of its [`Event`]s. Bots run in worker processes, which are copies of the calling
//! program; see [`run_if_worker`]. `docs/internals/architecture.md` is the map.
//!
//! ```no_run
#![doc = include_str!("../examples/league.rs")]
//! ```

mod bots;
mod check;
mod code_files;
mod contest;
mod context;
mod duel;
mod engine;
mod env;
mod error;
mod event;
mod evolve;
mod exploit;
pub mod files;
pub mod flags;
mod games;
mod grade;
mod input;
mod job;
mod league;
mod limits;
mod menu;
mod play;
mod recording;
mod rematch;
mod remote;
mod roster;
mod saved_match;
mod schedule;
mod secret_settings;
mod seeds;
mod single_match;
pub mod starters;
mod study;
mod sweep;
mod sync;
mod system;
mod thinking;
mod transcript;
mod worker;

pub use arena_wasm::FuelUse;
pub use bots::{BuildOptions, Built, build, is_submission};
pub use check::{
    CheckResult, CheckSpec, Costs, EntryCheck, Finding, GameCheck, GameFinding, check,
    check_entries, check_game,
};
pub use contest::{Contest, ContestRun, ContestSpec, FinalSpec, Kit, News, back_up};
pub use duel::{Duel, DuelSpec, DuelStanding, DuelTerms, FaultTally};
pub use engine::{Cancel, Engine};
pub use env::{EnvSpec, Environment, OpponentsSpec, TableFault};
pub use error::{Error, GameError, Repeat, Result};
pub use event::{Event, Notice, Task};
pub use evolve::{
    Champions, Evolution, EvolutionSpec, EvolutionStep, Fitness, Progress, Recipe, Species,
    Strength,
};
pub use exploit::{ExploitSpec, Exploitation, ObservedPlay, Response, exploit};
pub use games::{GameChoice, GameFinder, ListedGame};
pub use grade::{CheckRule, GradeSpec, Grading, LeagueRule, STUDENT, repeat_forfeit};
pub use input::{InputText, PluginFolder};
pub use league::{
    Estimate, LeagueRun, LeagueSpec, Merged, estimate, merge, scheduled_match, settings_of_play,
};
pub use limits::{Clock, FuelLimit, Limits, LimitsSpec, MemoryLimit, Sandbox, TimeLimit};
pub use recording::Recording;
pub use rematch::Rematch;
pub use remote::{Forecast, RemoteSpec};
pub use roster::{
    BotFile, BotSources, Entrant, HUMAN, KnownBot, KnownBots, RosterBuilder, check_label,
    number_repeats, position_of_label,
};
pub use saved_match::SavedMatch;
pub use seeds::{LeagueLuck, fresh_seed};
pub use single_match::{Luck, SingleMatch, Transcript};
pub use study::{Decision, DecisionWatcher, Rerun, Selection, Studied, exploit_observed, styles};
pub use sweep::{Axis, Point, Sweep};
pub use system::{free_disk, free_memory};
pub use transcript::{StoredTranscript, stored_transcript};
pub use worker::run_if_worker;
