//! The parts of a league's page that only the host can make, since they need the game.

use crate::MatchRecord;

/// What the host adds to the [`LeagueReport`](super::LeagueReport). None of it may hold a folder.
#[derive(Default)]
pub struct Extras<'a> {
    /// The page's heading, if it is not to be the game's name.
    pub title: Option<String>,
    /// What the game is, in a line.
    pub about: &'a str,
    /// For some of the [pairings](super::LeagueReport::pairings).
    pub courses: Vec<RunningTotals<'a>>,
    /// Whether payoffs are means over the rounds of a match, rather than totals.
    pub pays_by_round: bool,
    /// For the [highlights](super::LeagueReport::highlights), or for chosen matches.
    pub replays: Vec<Replay>,
    /// How the bots play, in the recorded matches.
    pub styles: Option<crate::Styles>,
    /// The words of the command that plays the league again, quoted for a shell. Each item stays
    /// on one line.
    pub command: Vec<String>,
    /// Whether the command and the settings leave out the seed.
    pub hides_seed: bool,
    /// All that decides how a match goes.
    pub settings: Vec<Setting>,
}

/// One setting of a game, league or evolution.
pub struct Setting {
    /// As it is typed.
    pub name: String,
    /// As it is typed, or else described.
    pub value: String,
}

/// How the payoffs of a match came about.
pub struct RunningTotals<'a> {
    /// The match.
    pub played: &'a MatchRecord,
    /// Some of its rounds, in order, each with every seat's total after it.
    pub totals: Vec<(u32, Vec<f64>)>,
}

/// A match to step through.
pub struct Replay {
    /// The match.
    pub played: MatchRecord,
    /// Why it was picked.
    pub reason: &'static str,
    /// Packed as `film.js` reads it.
    pub film: String,
}
