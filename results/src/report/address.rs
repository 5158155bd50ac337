//! Where each page of a league is. A server and a folder of files have the same addresses.

use std::collections::BTreeSet;

use sha2::{Digest, Sha256};

use crate::MatchId;

/// A page, or a file that the pages share.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Address {
    /// The standings and all that goes with them.
    League,
    /// A bot, by the form of its label that suits an address.
    Bot(String),
    /// The list of matches, from the first or from this one on.
    Matches(Option<MatchId>),
    /// The same on a server, of the bots that have these words in their names.
    Search(Option<MatchId>, String),
    /// One match.
    Match(MatchId),
    /// Where a person plays.
    Play,
    /// The pages' script.
    Script,
    /// Their style sheet.
    Style,
}

impl Address {
    /// The path from the league's folder.
    pub fn path(&self) -> String {
        match self {
            Self::League => "index.html".to_owned(),
            Self::Bot(slug) => format!("bots/{slug}.html"),
            Self::Matches(None) => "matches/index.html".to_owned(),
            Self::Matches(Some(id)) => format!("matches/from-{id}.html"),
            Self::Search(first, words) => Self::Matches(*first).path() + &query(words),
            Self::Match(id) => format!("matches/{id}.html"),
            Self::Play => "play.html".to_owned(),
            Self::Script => "arena.js".to_owned(),
            Self::Style => "arena.css".to_owned(),
        }
    }

    /// The address that has this `path`. A folder stands for its `index.html`, and `.html` may be left out.
    pub fn parse(path: &str) -> Option<Self> {
        if let Some((path, query)) = path.split_once('?') {
            let search = form_urlencoded::parse(query.as_bytes()).find(|(key, _)| key == "q");
            return Some(match (Self::parse(path)?, search) {
                (Self::Matches(first), Some((_, words))) => Self::Search(first, words.into_owned()),
                (address, _) => address,
            });
        }
        let page = path.strip_suffix(".html").unwrap_or(path);
        Some(match page.split_once('/').unwrap_or(("", page)) {
            _ if page.starts_with('/') => return None,
            ("", "" | "index") => Self::League,
            ("", "play") => Self::Play,
            ("", "arena.js") => Self::Script,
            ("", "arena.css") => Self::Style,
            ("bots", slug) => Self::Bot(slug.to_owned()),
            ("matches", "" | "index") => Self::Matches(None),
            ("matches", name) => match name.strip_prefix("from-") {
                Some(id) => Self::Matches(Some(id.parse().ok()?)),
                None => Self::Match(name.parse().ok()?),
            },
            _ => return None,
        })
    }
}

/// What the address of a list of matches ends in, if it is to hold a `search`.
fn query(search: &str) -> String {
    let words = String::from_iter(form_urlencoded::byte_serialize(search.as_bytes()));
    if words.is_empty() { words } else { format!("?q={words}") }
}

/// A name that is safe in any address and file system, and that differs where `name` does.
pub fn slug(name: &str) -> String {
    const LONGEST: usize = 40;
    let is_kept = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '_';
    let lower = name.to_ascii_lowercase();
    let words: Vec<_> = lower.split(|c| !is_kept(c)).filter(|word| !word.is_empty()).collect();
    let mut slug = words.join("-");
    slug.truncate(LONGEST);
    if slug != name
        || slug.is_empty()
        || arena_portable::paths::objection_of_windows(name).is_some()
    {
        // No slug that is a name has two dashes in a row.
        slug.push_str("--");
        slug.extend(Sha256::digest(name)[..5].iter().map(|byte| format!("{byte:02x}")));
    }
    slug
}

/// Which pages there are beside the one that is being made.
#[derive(Clone, Debug)]
pub enum Site {
    /// Files, with a page for each of these matches.
    Files(BTreeSet<MatchId>),
    /// A server, with a page for every match. Its pages keep themselves up to date.
    Server {
        /// Whether a person may play.
        has_play: bool,
        /// What else it has.
        around: Around,
    },
}

/// What a server has two folders above a league.
#[derive(Clone, Copy, Debug)]
pub enum Around {
    /// The league is all that it has.
    Nothing,
    /// A list of leagues.
    Leagues,
    /// The front page of the league's contest.
    Contest,
}

/// The links from one page to the others.
#[derive(Clone, Copy)]
pub(super) struct Links<'a> {
    pub(super) site: &'a Site,
    /// From the page to the league's folder.
    pub(super) root: &'static str,
}

impl Links<'_> {
    pub(super) fn to(self, address: Address) -> String {
        format!("{}{}", self.root, address.path())
    }

    /// `None` if the match has no page.
    pub(super) fn to_match(self, id: MatchId) -> Option<String> {
        let has_page = !matches!(self.site, Site::Files(ids) if !ids.contains(&id));
        has_page.then(|| self.to(Address::Match(id)))
    }

    pub(super) fn is_live(self) -> bool {
        matches!(self.site, Site::Server { .. })
    }

    /// The entries of the menu that every page has.
    pub(super) fn menu(self) -> Vec<(&'static str, String)> {
        let mut menu = vec![
            ("Standings", self.to(Address::League)),
            ("Matches", self.to(Address::Matches(None))),
        ];
        if let Site::Server { has_play, around } = self.site {
            menu.extend(has_play.then(|| ("Play", self.to(Address::Play))));
            let top = format!("{}../../", self.root);
            match around {
                Around::Nothing => {}
                Around::Leagues => menu.push(("Leagues", top)),
                Around::Contest => {
                    menu.insert(0, ("Home", top.clone()));
                    menu.push(("Team", top + "team"));
                }
            }
        }
        menu
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn addresses_are_read_as_they_are_written() {
        let id = MatchId { cycle: 3, number: 12 };
        use Address::*;
        let bot = Bot(slug("a/../B"));
        let search = Search(Some(id), "Núñez & co?#1".to_owned());
        for address in
            [League, bot, search, Matches(None), Matches(Some(id)), Match(id), Play, Script, Style]
        {
            assert_eq!(Address::parse(&address.path()), Some(address));
        }
        for path in
            ["../index.html", "/index.html", "matches/1.html", "league.db", "matches/../play"]
        {
            assert_eq!(Address::parse(path), None, "{path}");
        }
    }

    #[test]
    fn slugs_are_plain_and_distinct_in_any_letter_case() {
        let long = ["x".repeat(300), "x".repeat(301)];
        let names = ["tft", "TFT", "a-b", "a b", "a--b", "..", "", "é", "è", &long[0], &long[1]];
        let slugs = BTreeSet::from_iter(names.map(slug));
        assert_eq!(slugs.len(), names.len());
        assert!(slugs.contains("tft") && slugs.contains("a-b"));
        let is_plain = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '-';
        assert!(slugs.iter().all(|slug| slug.len() < 60 && slug.chars().all(is_plain)));
    }
}
