//! Fictitious play, WoLF and the maximin strategy.

#![forbid(unsafe_code)]

mod fictitious;
mod maximin;
mod wolf;

arena_sdk::export_bots!(fictitious::FictitiousPlay, wolf::Wolf, maximin::Maximin);
