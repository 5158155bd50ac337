//! Plays a stored match back, without any user's code, and watches it.

use arena_core::referee::Abort;
use arena_core::{Game, Journal, Observer, PERFECT_INFORMATION, Seat};
use arena_engine::{Error, GameChoice, LeagueLuck, Recording, Rematch, Result};
use arena_results::report::LeagueReport;
use arena_results::{MatchRecord, Store};

use crate::film::Camera;

const MOST_POINTS: u32 = 120;

/// All that the league's file holds of one match.
pub(crate) struct Playback<'a> {
    report: &'a LeagueReport,
    played: &'a MatchRecord,
    rematch: Rematch,
    /// The deal follows from them.
    labels: Vec<String>,
}

impl<'a> Playback<'a> {
    /// `None` if `played` cannot be watched. Its commentary will tell only what is public of a fault.
    pub(crate) fn read(
        store: &Store,
        report: &'a LeagueReport,
        played: &'a MatchRecord,
    ) -> Result<Option<Self>> {
        let Some(rematch) = Rematch::read(store, &report.public_match(played))? else {
            return Ok(None);
        };
        let labels =
            played.seats.iter().map(|seat| Ok(store.bot(seat.bot)?.real_label().to_owned()));
        Ok(Some(Self { report, played, rematch, labels: labels.collect::<Result<_>>()? }))
    }

    /// The packed film of the match. `game` is the league's.
    pub(crate) fn film(self, game: &LeagueGame) -> Result<String> {
        let names = self.played.seats.iter().map(|seat| self.report.name(seat.bot).into_owned());
        let names = Vec::from_iter(names);
        let is_open = game.built.info().answers_to(PERFECT_INFORMATION);
        let mut camera = Camera::new(if is_open { 0 } else { names.len() });
        let is_cut = self.play(game, &mut Journal::new(&names, &mut camera))?.is_err();
        Ok(camera.finish(is_cut))
    }

    /// Some of its rounds, each with every seat's total after it.
    pub(crate) fn totals(
        self,
        game: &LeagueGame,
        pays_by_round: bool,
    ) -> Result<Vec<(u32, Vec<f64>)>> {
        let mut chart = Chart { played: self.played, pays_by_round, totals: Vec::new() };
        self.play(game, &mut Journal::without_text(&mut chart))??;
        Ok(chart.totals)
    }

    /// The inner error is that of the journal's observer, or the end of an outside game's tape.
    fn play(self, game: &LeagueGame, journal: &mut Journal<'_>) -> Result<Result<(), Abort>> {
        let Self { report, played, rematch, labels } = self;
        let (recording, taped) = rematch.play(&game.choice)?;
        let seats = labels.len();
        let own = match taped {
            Some(taped) => Some(taped.build(seats)?),
            None if game.built.info().seats() != seats => Some(game.choice.build(seats)?),
            None => None,
        };
        let game = own.as_ref().unwrap_or(&game.built).as_ref();
        if game.info().seats() != seats {
            return Err(Error::input(format!("match {} lacks a seat's record", played.id)));
        }
        let labels = Vec::from_iter(labels.iter().map(String::as_str));
        match recording.play(game, LeagueLuck::of(&report.league), &labels, journal) {
            Ok(verdict) => Recording::confirm(played, &verdict).map(Ok),
            Err(abort) => Ok(Err(abort)),
        }
    }
}

/// A league's game, as it was stored. It runs no outside code.
pub(crate) struct LeagueGame {
    choice: GameChoice,
    pub(crate) built: std::sync::Arc<dyn Game>,
}

impl LeagueGame {
    pub(crate) fn of(report: &LeagueReport) -> Result<Self> {
        let choice = GameChoice::stored(&report.league)?;
        Ok(Self { built: choice.build(report.seats())?, choice })
    }
}

/// Notes every seat's total after some of the rounds.
struct Chart<'a> {
    played: &'a MatchRecord,
    pays_by_round: bool,
    totals: Vec<(u32, Vec<f64>)>,
}

impl Observer for Chart<'_> {
    fn round_over(&mut self, round: u32, payoff: &dyn Fn(Seat) -> f64) -> Result<(), Abort> {
        let MatchRecord { length, seats, .. } = self.played;
        let is_charted =
            round == 1 || round.is_multiple_of(length.div_ceil(MOST_POINTS)) || round == *length;
        if is_charted && self.totals.last().is_none_or(|&(last, _)| last < round) {
            let rounds = if self.pays_by_round { f64::from(round) } else { 1.0 };
            let totals = Seat::all(seats.len()).map(|seat| payoff(seat) * rounds);
            self.totals.push((round, totals.collect()));
        }
        Ok(())
    }
}
