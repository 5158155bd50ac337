//! From what the user wrote to the bots that take part.

mod bot_file;
mod builder;
mod entrant;
mod entries;
mod known;
mod labels;
mod vet;

pub use bot_file::BotFile;
pub use builder::{HUMAN, RosterBuilder};
pub use entrant::Entrant;
pub(crate) use entrant::{bots_of, number_labels};
pub(crate) use entries::{Entry, list as list_entries, take_in};
pub use known::{BotSources, KnownBot, KnownBots};
pub use labels::{check_label, number_repeats, position_of_label};
pub(crate) use vet::{IfItFails, require_hidden, require_out_of_reach, vet, vet_for_pay};
