//! Players of `tactics`: the evaluation agent of Pegorin, Menechelli and Silva, and a baseline.

#![forbid(unsafe_code)]

mod agent;
mod chaser;
mod choose;
mod chromosome;
mod indicators;

arena_sdk::export_bots!(agent::Agent, chaser::Chaser);
