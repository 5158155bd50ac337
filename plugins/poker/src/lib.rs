//! Hold'em opponents. The baselines behave as OOPoker's (Vandevenne), which Reis (2017) played
//! against. The sparring bots are our own.

#![forbid(unsafe_code)]

mod groups;
mod simple;
mod smart;
mod sparring;

arena_sdk::export_bots!(
    simple::Call,
    simple::CheckFold,
    simple::BlindLimp,
    simple::Raise,
    simple::Random,
    smart::Smart,
    sparring::CardBlind,
    sparring::PotOdds,
    sparring::Jammer,
);
