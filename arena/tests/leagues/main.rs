//! Leagues, duels and evolutions, their files, and the manual.

mod database;
mod decisions;
mod duel;
mod evolve;
mod gauntlet;
mod grade;
mod gradebooks;
mod language_models;
mod league;
mod logs;
mod manual;
mod moved;
mod mutations;
mod notes;
mod own_files;
mod remote_bots;
mod resume;
mod rounds;
mod season;
mod shards;
mod statistics;
#[path = "../support/mod.rs"]
mod support;
