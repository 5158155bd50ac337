//! The pages of a league at one moment, which a server sends and a site holds as files.

use std::sync::{Arc, OnceLock};

use arena_engine::{Cancel, Engine, GameChoice, Result};
use arena_results::report::{
    Address, Extras, LeagueReport, MatchList, SCRIPTS, STYLES, Showing, Site,
};
use arena_results::{MatchId, MatchRecord, Origin};
use arena_scoring::Score;

pub(crate) use crate::league_file::LeagueFile;
use crate::playback::{LeagueGame, Playback};
use crate::study::Study;

/// How the organiser wants a league shown.
#[derive(Clone, Debug, Default)]
pub struct Presentation {
    /// The pages' heading, if it is not to be the game's name.
    pub title: Option<String>,
    /// What to rank by, if not the league's own score.
    pub score: Option<Score>,
    /// Whether to give the seed, from which every deal follows.
    pub shows_seed: Option<bool>,
    /// Whether to give students' labels, and not their aliases.
    pub shows_names: bool,
}

impl Presentation {
    /// Unless the organiser has chosen, the seed of a league of strangers' bots is a secret.
    pub fn shows_seed_of(&self, report: &LeagueReport) -> bool {
        let has_entries = report.bots.iter().any(|bot| matches!(bot.origin, Origin::Entry { .. }));
        self.shows_seed
            .unwrap_or(!report.league.sandbox && !has_entries && report.league.ladder.is_none())
    }
}

pub(crate) struct Pages {
    pub(crate) file: Arc<LeagueFile>,
    pub(crate) report: LeagueReport,
    pub(crate) site: Site,
    pub(crate) title: String,
    /// Built for the first film. The error is fit for a page.
    game: OnceLock<Result<LeagueGame, String>>,
}

impl Pages {
    pub(crate) fn new(
        file: Arc<LeagueFile>,
        report: LeagueReport,
        site: Site,
        how: &Presentation,
    ) -> Self {
        let title = how.title.clone().unwrap_or_else(|| report.league.game.clone());
        Self { file, report, site, title, game: OnceLock::new() }
    }

    /// `None` if there is nothing at `address`, or it is a match's or a game's.
    pub(crate) fn at(&self, address: &Address) -> Result<Option<String>> {
        let Self { report, site, title, .. } = self;
        Ok(match address {
            Address::League => Some(self.of_league(&self.study(false))),
            Address::Bot(slug) => report.bot_page(slug, title, site),
            Address::Matches(first) => Some(self.list(*first, "")?.page(title)),
            Address::Search(first, words) => Some(self.list(*first, words)?.page(title)),
            Address::Script => Some(SCRIPTS.to_owned()),
            Address::Style => Some(STYLES.to_owned()),
            Address::Match(_) | Address::Play => None,
        })
    }

    pub(crate) fn study(&self, is_live: bool) -> Study {
        Study::of(&Engine::new(Cancel::default(), drop), &self.file, &self.report, is_live)
    }

    pub(crate) fn of_league(&self, study: &Study) -> String {
        let game = GameChoice::described(&self.report.league);
        let title = Some(self.title.clone());
        let mut extras = Extras { title, about: game.about(), ..Extras::default() };
        study.add_to(&self.report, &mut extras);
        self.report.page(&extras, Some(&self.site))
    }

    pub(crate) fn find(&self, id: MatchId) -> Result<Option<MatchRecord>> {
        self.file.read(|store| Ok(store.find_match(id)?))
    }

    pub(crate) fn of_match(&self, played: &MatchRecord, showing: &Showing) -> String {
        self.report.match_page(played, showing, &self.title, &self.site)
    }

    pub(crate) fn list(&self, first: Option<MatchId>, search: &str) -> Result<MatchList<'_>> {
        self.file.read(|store| Ok(self.report.match_list(store, &self.site, first, search)?))
    }

    pub(crate) fn showing(&self, played: &MatchRecord) -> Result<Showing> {
        let report = &self.report;
        let Some(playback) = self.file.read(|store| Playback::read(store, report, played))? else {
            return Ok(Showing::NotRecorded);
        };
        let public = |error: arena_engine::Error| report.redactor.text(&error.to_string());
        let film = match self.game.get_or_init(|| LeagueGame::of(report).map_err(public)) {
            Ok(game) => playback.film(game).map_err(public),
            Err(reason) => Err(reason.clone()),
        };
        Ok(film.map_or_else(Showing::Failed, Showing::Film))
    }
}
