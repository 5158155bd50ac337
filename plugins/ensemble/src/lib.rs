//! A learner that chooses among many predictors.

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

pub(crate) fn ps(name: &str, default: &str) -> String {
    std::env::var(name).unwrap_or(default.into())
}
pub(crate) fn pl(name: &str, default: &str) -> Vec<Vec<f32>> {
    ps(name, default)
        .split_whitespace()
        .map(|x| x.split(',').map(|y| y.parse().unwrap()).collect())
        .collect()
}
pub(crate) fn p(name: &str, default: f32) -> f32 {
    std::env::var(name).map_or(default, |x| x.parse().unwrap())
}
