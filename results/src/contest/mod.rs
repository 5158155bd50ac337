//! A contest's folder, and its [`Registry`] of teams, submissions and challenges.
//!
//! The site, the command line and the process that plays share nothing but the registry. Its matches are in
//! ordinary leagues beside it.

mod challenges;
mod error;
mod folder;
mod orders;
mod registry;
mod submissions;
mod team_list;
mod teams;
mod tokens;

pub use challenges::{Challenge, ChallengeState};
pub use error::{Denial, Error};
pub use folder::Folder;
pub use orders::{Order, Outcome};
pub use registry::{Phase, Registry, Status};
pub use submissions::{Submission, SubmissionState, Upload, check_file_name};
pub use team_list::team_names;
pub use teams::{Invitation, MOST_TEAMS, STAFF, Team, TeamLine, User};

type Result<T> = std::result::Result<T, Error>;
