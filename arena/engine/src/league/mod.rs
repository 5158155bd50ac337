//! Plays a league into its database: whatever of the schedule is not there yet.

mod budget;
mod changes;
mod entries;
mod estimate;
mod fault_count;
mod fixtures;
mod merge;
mod plan;
mod prepare;
mod returning;
mod review;
mod rounds;
mod run;
mod seeding;
mod settings;
mod source;
mod spec;
mod time_budget;
mod timing;

pub(crate) use budget::resume_account;
pub use estimate::{Estimate, estimate};
pub use merge::{Merged, merge};
pub(crate) use prepare::claim_for_duel;
pub use run::{LeagueRun, scheduled_match};
pub use settings::settings_of_play;
pub(crate) use settings::{GAME_CODE, fixed, refuse_differences, settle};
pub use spec::LeagueSpec;
pub(crate) use timing::Timing;
