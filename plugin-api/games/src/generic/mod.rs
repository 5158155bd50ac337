//! The family of all outside games: those that are plugins, in any language.
//!
//! The arena knows nothing of their rules, so a [`View`] is JSON of the game's own design, with the
//! names of the legal actions. If nothing is hidden, it also gives a [`Position`] to look ahead in.
//!
//! Where a move has parts, a bot is asked for one after another, and [`View::part`] says which.
//!
//! ```
//! # use arena_games::Action;
//! # use arena_games::generic::View;
//! fn prefer_the_centre(view: &View<'_>) -> Action {
//!     view.action_named("4").unwrap_or(view.legal().first())
//! }
//! ```

#[cfg(feature = "host")]
mod description;
#[cfg(feature = "host")]
mod game;
#[cfg(feature = "host")]
mod play;
mod position;
mod rules;
#[cfg(feature = "host")]
mod tensors;
mod view;

pub use arena_core::Part;
pub use position::Position;
pub use rules::Generic;
pub use view::View;
#[doc(hidden)]
pub use view::{ViewText, add_choice, chosen_in};
#[cfg(feature = "host")]
#[doc(hidden)]
pub use {
    description::{Description, Facts},
    game::{GameSetup, GenericGame},
};
