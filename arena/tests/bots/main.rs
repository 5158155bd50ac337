//! How bots of each kind are entered, run, limited and blamed.

mod c;
mod changes;
mod check;
mod clean_matches;
mod clocks;
mod contest;
mod exec;
mod faults;
mod forfeits;
mod hand_ins;
mod host_troubles;
mod isolation;
mod lent_rules;
mod look_ahead;
mod module_builds;
mod module_faults;
mod module_fuzz;
mod modules;
mod new;
mod plugins;
mod programs;
mod replay;
mod sandbox;
mod secrets;
mod strangers;
#[path = "../support/mod.rs"]
mod support;
mod templates;
mod transcripts;
mod trust;
mod workspaces;
