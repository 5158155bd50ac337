//! Presents a library written against `arena.h` as the same manifest, factories and players that a
//! Rust plugin gives.

#![expect(unsafe_code, reason = "this is the boundary with C")]

mod describe;
mod pages;
mod play;

pub(super) use describe::CLibrary;
pub(super) use play::enter;
