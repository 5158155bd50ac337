//! Games written as a tree, with chance and information sets: Kuhn and Leduc poker, and Gambit
//! files. A match is many hands, each one walk from the root to a leaf.
//!
//! A bot gets the whole [`Tree`] as its rules. Each [`View`] names the [`InfoSet`] at which it must
//! choose, or tells what it may know of how the hand ended.

#[cfg(feature = "host")]
mod aivat;
mod encoding;
#[cfg(feature = "host")]
mod explain;
#[cfg(feature = "host")]
mod play;
#[cfg(feature = "host")]
mod poker;
#[cfg(feature = "host")]
mod probe;
mod rules;
#[cfg(feature = "host")]
mod scene;
#[cfg(feature = "host")]
mod secrecy;
#[doc(hidden)]
#[cfg(feature = "host")]
pub mod sequences;
#[cfg(feature = "host")]
mod settings;
#[cfg(feature = "host")]
mod simultaneous;
#[cfg(feature = "host")]
mod tensors;
mod view;
mod walk;

pub(crate) use rules::{ChanceMove, NameLists, NodeKind, Outline};
pub use rules::{InfoSet, Node, NodeId, Tree};
pub use view::View;
pub(crate) use walk::Walk;
#[cfg(feature = "host")]
pub(crate) use {
    play::{MatchSettings, TreeGame},
    rules::MOST_NODES,
    settings::{GAMES, tree_settings},
    simultaneous::StrategicForm,
};

use arena_core::{Action, Word};

/// One of the actions of an [`InfoSet`], counted from 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Choice(usize);

impl Choice {
    /// The action at `index`. One that the set does not have is illegal when played.
    #[inline]
    pub const fn new(index: usize) -> Self {
        Self(index)
    }

    /// The action's position, for indexing.
    #[inline]
    pub const fn index(self) -> usize {
        self.0
    }
}

impl From<Choice> for Action {
    #[inline]
    fn from(choice: Choice) -> Self {
        Self(choice.0 as Word)
    }
}
