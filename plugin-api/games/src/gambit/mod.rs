//! Reads Gambit's two file formats: `.efg` for trees and `.nfg` for strategic forms.

mod common;
mod efg;
mod nfg;
mod settings;
mod tokens;

pub(crate) use settings::{EFG, NFG};
