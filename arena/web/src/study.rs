//! What a league's page tells of how its matches went: "Payoff over rounds" and "How they play".
//!
//! It comes from the recorded matches alone, so no bot and no outside game is run.

use std::collections::HashMap;

use arena_core::Measure;
use arena_engine::{Engine, Error, Rerun, Result, Selection, styles};
use arena_results::report::{Extras, LeagueReport, RunningTotals};
use arena_results::{MatchId, Styles};

use crate::league_file::LeagueFile;
use crate::playback::{LeagueGame, Playback};

/// Over all the charted matches: a line for each seat, and the decisions played back. The first
/// match is charted whatever its length.
const MOST_LINES: usize = 600;
const MOST_CHARTED: u64 = 10_000_000;
/// The lines on a page that is sent again every few seconds.
const MOST_LINES_LIVE: usize = 60;
/// The decisions from which a page has its counters.
const MOST_COUNTED: u64 = 2_000_000;

/// Some of a match's rounds, each with every seat's total after it.
type Course = Vec<(u32, Vec<f64>)>;

#[derive(Default)]
pub(crate) struct Study {
    /// By the match and its digest.
    courses: HashMap<(MatchId, u64), Course>,
    pays_by_round: bool,
    styles: Option<Styles>,
    /// Why some courses are missing.
    pub(crate) failure: Option<Error>,
}

impl Study {
    /// `report` is of the league in `file`. Fewer matches are charted while that `is_live`.
    pub(crate) fn of(
        engine: &Engine,
        file: &LeagueFile,
        report: &LeagueReport,
        is_live: bool,
    ) -> Self {
        let recorded = Selection {
            only_recorded: true,
            most_decisions: Some(MOST_COUNTED),
            ..Selection::default()
        };
        // Whatever is wrong with the records is told by `show --stats`.
        let styles = file.read(|store| styles(&mut Rerun::new(engine, store, None)?, &recorded));
        let mut study = Self { styles: styles.ok(), ..Self::default() };
        let lines = if is_live { MOST_LINES_LIVE } else { MOST_LINES };
        study.failure = study.chart(file, report, lines).err();
        study
    }

    fn chart(&mut self, file: &LeagueFile, report: &LeagueReport, lines: usize) -> Result<()> {
        let mut pairings = report.pairings();
        pairings.retain(|played| played.length > 1);
        if pairings.is_empty() {
            return Ok(());
        }
        let game = LeagueGame::of(report)?;
        // A game that is ranked by places pays once, for the whole match.
        self.pays_by_round = game.built.info().measure != Measure::Places;
        let mut decisions = 0_u64;
        for played in pairings.into_iter().take(lines / report.seats()) {
            let lacking = || Error::input(format!("match {} lacks a seat's record", played.id));
            let playback = file.read(|store| Playback::read(store, report, played))?;
            let course = playback.ok_or_else(lacking)?.totals(&game, self.pays_by_round)?;
            self.courses.insert((played.id, played.digest), course);
            decisions = decisions.saturating_add(played.decisions);
            if decisions >= MOST_CHARTED {
                break;
            }
        }
        Ok(())
    }

    /// Adds it to the page of `report`, which may be of a later moment.
    pub(crate) fn add_to<'a>(&self, report: &'a LeagueReport, extras: &mut Extras<'a>) {
        let courses = report.pairings().into_iter().filter_map(|played| {
            let totals = self.courses.get(&(played.id, played.digest))?.clone();
            Some(RunningTotals { played, totals })
        });
        extras.courses = courses.collect();
        extras.pays_by_round = self.pays_by_round;
        extras.styles = self.styles.clone();
        if let Some(styles) = &mut extras.styles {
            styles.sort(report.bots.iter().map(|bot| &bot.label));
        }
    }
}
