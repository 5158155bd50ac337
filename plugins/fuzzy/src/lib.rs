//! The fuzzy hold'em player of Reis (2017): four Mamdani systems, kept as `.fis` files.

#![forbid(unsafe_code)]

mod inference;
mod inputs;
mod params;
mod player;

arena_sdk::export_bots!(player::Fuzzy);
