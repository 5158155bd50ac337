//! Leagues, duels and evolutions, their files, and the manual.

mod database;
mod decisions;
mod duel;
mod evolve;
mod gauntlet;
mod grade;
mod gradebooks;
mod league;
mod logs;
mod manual;
mod moved;
mod mutations;
mod own_files;
mod resume;
mod rounds;
mod season;
mod shards;
mod statistics;
#[path = "../support/mod.rs"]
mod support;
