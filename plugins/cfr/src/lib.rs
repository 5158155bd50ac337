//! CFR, an exploiter and baselines for game trees.

#![forbid(unsafe_code)]

mod baselines;
mod equilibrium;
mod exploiter;
mod model;
mod sample;

arena_sdk::export_bots!(
    equilibrium::Cfr,
    exploiter::Exploiter,
    baselines::AlwaysBet,
    baselines::AlwaysCall,
    baselines::SavedPolicy,
    baselines::ThesisTables,
);
