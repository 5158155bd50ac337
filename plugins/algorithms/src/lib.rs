//! What two plugins, or a plugin and the arena, share. It is no plugin itself, and no promise
//! to outside authors.

#![forbid(unsafe_code)]

pub mod holdem;
pub mod maximin;
pub mod mill;
pub mod onca;
pub mod prediction;
pub mod solving;
