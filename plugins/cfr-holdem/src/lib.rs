//! Two players of heads-up no-limit hold'em. One plays a strategy from `arena solve holdem`, and the other improves on it
//! as the hand goes on.

#![forbid(unsafe_code)]

mod history;
mod known_buckets;
mod player;
mod search;
mod translation;

arena_sdk::export_bots!(player::CfrHoldem, search::CfrSearch);
