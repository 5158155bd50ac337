//! Each game with its shipped bots and solvers, and outside games.

mod acpc;
mod aivat;
mod cfr_holdem;
mod cfr_search;
mod diplomat;
mod hand_histories;
mod holdem;
mod learners;
mod luck;
mod onca;
mod onca_table;
mod outside_games;
mod parts;
mod sequential;
#[path = "../support/mod.rs"]
mod support;
mod trees;
