//! A league as HTML, in one self-contained page or as a [`Site`], and an evolution as one page.
//!
//! A [`LeagueReader`] gives a [`LeagueReport`], which makes the pages and picks the recorded matches
//! worth showing. The host, which knows the game, plays those back into films. The templates escape
//! all text, and the pages' scripts only ever insert it as text.

mod address;
mod analyses;
mod bot;
mod chart;
mod contest;
mod crosstable;
mod evolution;
mod extras;
mod faults;
mod feedback;
mod figures;
mod league;
mod league_report;
mod match_list;
mod matches;
mod other_pages;
mod page;
mod public_fault;
mod reader;
mod redactor;
mod rounds;
mod selection;
mod short_names;
mod shortlist;
mod standings;
mod stats;
mod watchable;

pub use address::{Address, Around, Site, slug};
pub use contest::{ContestPages, FrontPage, TeamRecord};
pub use evolution::{Baseline, EvolutionChart};
pub use extras::{Extras, Replay, RunningTotals, Setting};
pub use feedback::{CheckFeedback, Forfeit, Repeat};
pub use league_report::LeagueReport;
pub use match_list::MatchList;
pub use matches::Showing;
pub use other_pages::{PlayOffer, Signpost};
pub use page::{POLICY, SCRIPTS, STYLES};
pub use public_fault::has_public_messages;
pub use reader::{LeagueReader, Purpose};
pub use redactor::Redactor;
pub use watchable::{OwnCode, worst_without_tapes};
