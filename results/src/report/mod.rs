//! A league or an evolution as one self-contained HTML page.
//!
//! [`LeagueReport`] reads a league and picks the recorded matches worth showing. The host, which
//! knows the game, plays those back into [`Extras`]. The templates escape all text, and the page's
//! scripts only ever insert it as text.

mod analyses;
mod chart;
mod crosstable;
mod evolution;
mod extras;
mod figures;
mod league;
mod league_report;
mod page;
mod redactor;
mod rounds;
mod selection;
mod standings;
mod stats;

pub use evolution::{Baseline, EvolutionChart};
pub use extras::{Extras, Frame, Replay, RunningTotals, Setting};
pub use league_report::LeagueReport;
pub use page::require_replaceable;
pub use redactor::Redactor;
