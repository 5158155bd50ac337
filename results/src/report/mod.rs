//! A league or an evolution as one self-contained HTML page.
//!
//! [`Findings`] reads a league and picks the recorded matches worth showing. The host, which knows
//! the game, plays those back into [`Exhibits`]. The templates escape all text, and the page's
//! scripts only ever insert it as text.

mod analyses;
mod chart;
mod crosstable;
mod discretion;
mod evolution;
mod exhibits;
mod figures;
mod findings;
mod league;
mod page;
mod selection;
mod standings;
mod survey;

pub use discretion::Discretion;
pub use evolution::{Evolution, Yardstick};
pub use exhibits::{Course, Exhibits, Frame, Replay, Setting};
pub use findings::Findings;
pub use page::SIGNATURE;
