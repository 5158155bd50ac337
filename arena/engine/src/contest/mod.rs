//! Runs a contest: tests what teams upload, plays the ladder and the challenges, and then the final.
//!
//! All that it is to do comes from the contest's [`Registry`](arena_results::contest::Registry), and all that
//! it has done is there or in a league. So it can be killed at any moment, and go on from the folder alone.

mod backup;
mod chart;
mod field;
mod final_league;
mod kit;
mod ladder;
mod meeting;
mod prepare;
mod run;
mod seating;
mod shared;
mod spec;
mod tester;
mod version;

pub use backup::back_up;
pub use kit::Kit;
pub use prepare::Contest;
pub use run::ContestRun;
pub use shared::News;
pub use spec::{ContestSpec, FinalSpec};
