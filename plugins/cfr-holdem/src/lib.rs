//! A heads-up no-limit hold'em player, whose strategy comes from `arena solve holdem`.

#![forbid(unsafe_code)]

mod history;
mod known_buckets;
mod player;
mod translation;

arena_sdk::export_bots!(player::CfrHoldem);
