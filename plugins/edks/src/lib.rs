//! EDKS, the kernel-density learner of Goulart (2017).

#![forbid(unsafe_code)]

mod bot;
mod memory;
mod params;
mod planner;

arena_sdk::export_bots!(bot::Edks);
