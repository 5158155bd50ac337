//! Equilibria of game trees and matrix games, and the files in which policies are kept.

mod assessment;
pub mod backward;
pub mod betting_tree;
pub mod bimatrix;
pub mod cfr;
mod evaluation;
#[cfg(test)]
mod leduc;
mod lemke_howson;
pub mod logit;
pub mod mccfr;
pub mod policy_file;
pub mod pure;
pub mod resolving;
mod scale;

pub use arena_games::tree::sequences::{Policy, SequenceForm};
pub use assessment::Assessment;
pub use evaluation::Evaluation;
