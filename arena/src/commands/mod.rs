//! One module for each command, and a few that they share.

mod blunders;
pub(crate) mod build;
pub(crate) mod check;
pub(crate) mod combine;
pub(crate) mod contest;
mod decision_line;
pub(crate) mod duel;
pub(crate) mod env;
mod epilogue;
pub(crate) mod evolve;
pub(crate) mod exploit;
pub(crate) mod export;
pub(crate) mod faults;
pub(crate) mod grade;
mod human;
pub(crate) mod league;
pub(crate) mod list;
pub(crate) mod manual;
pub(crate) mod merge;
pub(crate) mod new;
pub(crate) mod perft;
pub(crate) mod play;
pub(crate) mod replay;
pub(crate) mod report;
pub(crate) mod serve;
pub(crate) mod show;
pub(crate) mod solve;
pub(crate) mod sweep;
mod watch;

pub(crate) use epilogue::replay_command;
