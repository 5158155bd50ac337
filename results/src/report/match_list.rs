//! The list of a league's matches, and the search in it.

use askama::Template;
use serde_json::{Value, json};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::address::{Address, Links};
use super::matches::MatchRow;
use super::{LeagueReport, Site};
use crate::{BotId, Error, MatchId, MatchRecord, Store};

/// The matches that a server sends at once. A site has all of its own on one page, where they can be
/// searched.
const LENGTH: usize = 200;
const MOST_WORDS: usize = 10;

/// One page's worth of a league's matches.
pub struct MatchList<'a> {
    report: &'a LeagueReport,
    site: &'a Site,
    /// Each with whether it can be watched.
    matches: Vec<(MatchRecord, bool)>,
    /// Where the list goes on.
    next: Option<MatchId>,
    search: String,
}

#[derive(Template)]
#[template(path = "matches.html")]
struct Page<'a> {
    links: Option<Links<'a>>,
    title: &'a str,
    rows: Vec<MatchRow>,
    next: Option<String>,
    /// `None` unless a server does the searching.
    search: Option<&'a str>,
}

impl LeagueReport {
    /// The matches that have pages, from `first` on. A server lists only those in which each word of
    /// `search` is part of some bot's name.
    pub fn match_list<'a>(
        &'a self,
        store: &Store,
        site: &'a Site,
        first: Option<MatchId>,
        search: &str,
    ) -> Result<MatchList<'a>, Error> {
        let first = first.unwrap_or(MatchId { cycle: 0, number: 0 });
        let (ids, next) = match site {
            Site::Files(ids) => (ids.range(first..).copied().collect(), None),
            Site::Server { .. } => {
                let mut ids = store.matches_with(&self.named(search), first, LENGTH as u32 + 1)?;
                let next = (ids.len() > LENGTH).then(|| ids.pop()).flatten();
                (ids, next)
            }
        };
        let mut matches = Vec::new();
        for played in ids.into_iter().filter_map(|id| store.find_match(id).transpose()) {
            let played = played?;
            let is_watchable = self.is_watchable(store, &played)?;
            matches.push((played, is_watchable));
        }
        Ok(MatchList { report: self, site, matches, next, search: search.to_owned() })
    }

    /// For each word of `search`, the bots that have it in their names.
    fn named(&self, search: &str) -> Vec<Vec<BotId>> {
        let bots = self.ids.iter().chain(self.withdrawn.iter().map(|bot| &bot.0));
        let names = Vec::from_iter(bots.map(|&bot| (bot, plain(&self.name(bot)))));
        let having = |word: &str| {
            names.iter().filter(|(_, name)| name.contains(word)).map(|&(bot, _)| bot).collect()
        };
        // A duel is listed as "one v other".
        let search = plain(search);
        let words = search.split_whitespace().enumerate().filter(|&(at, it)| at == 0 || it != "v");
        words.take(MOST_WORDS).map(|(_, word)| having(word)).collect()
    }
}

impl MatchList<'_> {
    /// As a page.
    pub fn page(&self, title: &str) -> String {
        let links = Links { site: self.site, root: "../" };
        let row = |(played, is_watchable): &(_, _)| {
            MatchRow::of(self.report, links, played, *is_watchable)
        };
        super::page::render(&Page {
            links: Some(links),
            title,
            rows: self.matches.iter().map(row).collect(),
            next: self.next.map(|next| links.to(Address::Search(Some(next), self.search.clone()))),
            search: links.is_live().then_some(&self.search),
        })
    }

    /// As JSON.
    pub fn json(&self) -> Value {
        let matches = self.matches.iter().map(|(played, it)| self.report.match_json(played, *it));
        let next = self.next.map(|id| format!("from-{id}"));
        json!({ "matches": Value::from_iter(matches), "next": next })
    }
}

/// `text` in small letters without accents. `page.js` does the same.
fn plain(text: &str) -> String {
    // Unicode does not take these letters apart.
    const WHOLE: [(char, &str); 9] = [
        ('ß', "ss"),
        ('æ', "ae"),
        ('œ', "oe"),
        ('ø', "o"),
        ('ł', "l"),
        ('đ', "d"),
        ('ð', "d"),
        ('ı', "i"),
        ('ς', "σ"),
    ];
    let bare = text.nfkd().filter(|&letter| !is_combining_mark(letter));
    let small = String::from_iter(bare.flat_map(char::to_lowercase));
    WHOLE.iter().fold(small, |text, (letter, plain)| text.replace(*letter, plain))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn accents_and_letter_case_do_not_matter() {
        assert_eq!(plain("Núñez Nu\u{301}n\u{303}ez"), "nunez nunez");
        assert_eq!(plain("Søren Łukasz Weiß İlkay Yıldız"), "soren lukasz weiss ilkay yildiz");
    }
}
