//! Baseline hold'em players. They behave as OOPoker's (Vandevenne), which Reis (2017) played against.

#![forbid(unsafe_code)]

mod groups;
mod simple;
mod smart;

arena_sdk::export_bots!(
    simple::Call,
    simple::CheckFold,
    simple::BlindLimp,
    simple::Raise,
    simple::Random,
    smart::Smart,
);
