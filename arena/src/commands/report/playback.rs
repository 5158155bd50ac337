//! Plays recorded matches back, without their bots, and watches them.

use arena_engine::{Error, GameChoice, Recording, Result};
use arena_games::referee::{Abort, Verdict};
use arena_games::{Game, Journal, Measure, Observer, Seat};
use arena_results::report::{Extras, LeagueReport, Replay, RunningTotals};
use arena_results::{MatchRecord, Store};

use super::film::Film;

/// Over all the charted matches: a line for each seat, and the decisions played back. The first
/// match is charted whatever its length.
const MOST_LINES: usize = 600;
const MOST_DECISIONS: u64 = 10_000_000;
const MOST_POINTS: u32 = 120;

/// Adds the courses and the replays.
pub(super) fn add_matches<'a>(
    store: &Store,
    report: &'a LeagueReport,
    game: &GameChoice,
    extras: &mut Extras<'a>,
) -> Result<()> {
    let highlights = report.highlights();
    let Some(seats) = highlights.first().map(|(_, played)| played.seats.len()) else {
        return Ok(());
    };
    let (choice, game) = (game, game.build(seats)?);
    // A game that is ranked by places pays once, for the whole match.
    extras.pays_by_round = game.info().measure != Measure::Places;
    let replayer = Replayer { store, report, choice, game: game.as_ref() };
    let mut decisions = 0_u64;
    let pairings = report.pairings().into_iter().filter(|played| played.length > 1);
    for played in pairings.take(MOST_LINES / seats) {
        extras.courses.push(replayer.course(played, extras.pays_by_round)?);
        decisions = decisions.saturating_add(played.decisions);
        if decisions >= MOST_DECISIONS {
            break;
        }
    }
    for (reason, played) in highlights {
        extras.replays.push(replayer.replay(played, reason)?);
    }
    Ok(())
}

struct Replayer<'a> {
    store: &'a Store,
    report: &'a LeagueReport,
    choice: &'a GameChoice,
    game: &'a dyn Game,
}

impl Replayer<'_> {
    fn course<'a>(
        &self,
        played: &'a MatchRecord,
        pays_by_round: bool,
    ) -> Result<RunningTotals<'a>> {
        let mut chart = Chart { played, pays_by_round, totals: Vec::new() };
        self.play(played, &mut Journal::without_text(&mut chart))??;
        Ok(RunningTotals { played, totals: chart.totals })
    }

    fn replay<'a>(&self, played: &'a MatchRecord, reason: &'static str) -> Result<Replay<'a>> {
        let name = |bot| self.report.name(bot).to_owned();
        let names: Vec<_> = played.seats.iter().map(|seat| name(seat.bot)).collect();
        let mut film = Film::new(self.game, &names);
        let is_cut = self.play(played, &mut Journal::new(&names, &mut film))?.is_err();
        Ok(Replay { played, reason, frames: film.finish(), is_cut })
    }

    /// The inner error is that of the journal's observer, or the end of an outside game's tape.
    fn play(&self, played: &MatchRecord, journal: &mut Journal<'_>) -> Result<Result<(), Abort>> {
        let recording = Recording::read(self.store, played)?
            .filter(|recording| recording.stand_ins.len() == self.game.info().seats())
            .ok_or_else(|| Error::input(format!("match {} lacks a seat's record", played.id)))?;
        let labels: Vec<_> = played.seats.iter().map(|seat| self.report.label(seat.bot)).collect();
        let taped =
            recording.taped(self.choice).map(|game| game.build(labels.len())).transpose()?;
        match recording.play(
            taped.as_deref().unwrap_or(self.game),
            self.report.league.seed,
            &labels,
            journal,
        ) {
            Ok(verdict) => confirm(played, &verdict).map(Ok),
            Err(abort) => Ok(Err(abort)),
        }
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

/// A report must not show a match that went otherwise, as it would if the rules had changed.
fn confirm(played: &MatchRecord, verdict: &Verdict) -> Result<()> {
    let payoffs = verdict.seats.iter().map(|seat| seat.payoff);
    if verdict.digest == played.digest && payoffs.eq(played.seats.iter().map(|seat| seat.payoff)) {
        return Ok(());
    }
    Err(Error::input(format!("match {} does not play back as it was stored", played.id)))
}
