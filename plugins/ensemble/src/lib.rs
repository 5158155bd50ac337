//! A learner that chooses among many predictors.
//!
//! Each round, predictors forecast both players' next moves. A panel second-guesses every forecast,
//! which makes it several experts, and selectors with different horizons each boil the panel down
//! to one forecast. Those go through a second panel, and the bot plays the best reply to what comes
//! out, unless that has been losing.

#![forbid(unsafe_code)]

mod bot;
mod counts;
mod lanes;
mod matcher;
mod panel;
mod predictors;
mod selectors;
mod stakes;

arena_sdk::export_bots!(bot::Ensemble);
