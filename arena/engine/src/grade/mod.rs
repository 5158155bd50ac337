//! Grades a class by a rubric.
//!
//! Each student's part in each check is a league of its own, in which their bot is labelled [`STUDENT`]. Deals
//! and seeds follow from the seed and the labels, so all meet the same. No such league holds anything of
//! another student, and only as many are open as there are threads.

mod check;
mod copies;
mod course;
mod places;
mod repeat;
mod run;
mod spec;

pub use repeat::repeat_forfeit;
pub use run::Grading;
pub use spec::{CheckRule, GradeSpec, LeagueRule};

/// The label of a student's bot in the league of a check.
pub const STUDENT: &str = "student";
