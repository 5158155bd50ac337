//! Mamdani inference with one output.

mod arrange;
mod fis;
mod shape;
mod system;
#[cfg(test)]
mod tests;

pub(crate) use system::System;
