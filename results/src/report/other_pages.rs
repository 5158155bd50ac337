//! The pages that only a server has: where a person plays, its list of leagues, and its refusals.

use askama::Template;

use super::address::Links;
use super::page::render;
use super::{LeagueReport, Site};

#[derive(Template)]
#[template(path = "play.html")]
struct PlayPage<'a> {
    links: Option<Links<'a>>,
    title: &'a str,
    offer: &'a PlayOffer,
}

/// What a person may choose before a game.
pub struct PlayOffer {
    /// What the game is, in a line.
    pub about: String,
    /// The opponents' names.
    pub bots: Vec<String>,
    /// What each seat is called.
    pub seats: Vec<String>,
}

impl PlayOffer {
    /// The page on which it is played.
    pub fn page(&self, title: &str, site: &Site) -> String {
        render(&PlayPage { links: Some(Links { site, root: "" }), title, offer: self })
    }
}

#[derive(Template)]
#[template(path = "signpost.html")]
struct SignpostPage<'a> {
    links: Option<Links<'a>>,
    signpost: &'a Signpost<'a>,
}

/// A page that only says something, and leads elsewhere.
pub struct Signpost<'a> {
    /// Its heading.
    pub title: &'a str,
    /// What it says.
    pub text: &'a str,
    /// The words of each link, a note on it, and its address.
    pub ways: &'a [(String, String, String)],
    /// The way from the page to the server's root, which is empty or ends in `/`.
    pub root: &'a str,
    /// Whether it keeps itself up to date.
    pub is_live: bool,
}

impl Signpost<'_> {
    /// The page.
    pub fn page(&self) -> String {
        let site = &Site::Files(Default::default());
        render(&SignpostPage { links: Some(Links { site, root: "" }), signpost: self })
    }
}

impl LeagueReport {
    /// Whether the league has no more to play.
    pub fn is_finished(&self) -> bool {
        self.summary.complete
    }
}
