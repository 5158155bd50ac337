//! Plays recorded matches back, without their bots, and watches them.

use std::ops::ControlFlow;
use std::sync::Mutex;

use arena_games::referee::{self, Verdict};
use arena_games::{Game, Journal, Measure, Seat};
use arena_results::report::{Extras, LeagueReport, Replay, RunningTotals};
use arena_results::{MatchRecord, Store};

use super::film::Film;
use super::watched::{Sight, Watch, WatchedGame};
use crate::error::{Error, Result};
use crate::game::GameChoice;
use crate::{recording, seeds};

/// Over all the charted matches: a line for each seat, and the decisions played back. The first
/// match is charted whatever its length.
const MOST_LINES: usize = 600;
const MOST_DECISIONS: u64 = 10_000_000;
const MOST_POINTS: u32 = 120;

/// A game must be `Sync`, and so must what watches it, though one thread does all the work.
const ONE_THREAD: &str = "no other thread can have panicked";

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
    let game = game.build(seats)?;
    // A game that is ranked by places pays once, for the whole match.
    extras.pays_by_round = game.info().measure != Measure::Places;
    let projector = Projector { store, report, game: game.as_ref() };
    let mut decisions = 0_u64;
    let pairings = report.pairings().into_iter().filter(|played| played.length > 1);
    for played in pairings.take(MOST_LINES / seats) {
        extras.courses.push(projector.course(played, extras.pays_by_round)?);
        decisions = decisions.saturating_add(played.decisions);
        if decisions >= MOST_DECISIONS {
            break;
        }
    }
    for (reason, played) in highlights {
        extras.replays.push(projector.replay(played, reason)?);
    }
    Ok(())
}

struct Projector<'a> {
    store: &'a Store,
    report: &'a LeagueReport,
    game: &'a dyn Game,
}

impl Projector<'_> {
    fn course<'a>(
        &self,
        played: &'a MatchRecord,
        pays_by_round: bool,
    ) -> Result<RunningTotals<'a>> {
        let stride = played.length.div_ceil(MOST_POINTS);
        let totals = Mutex::new(Vec::<(u32, Vec<f64>)>::new());
        let watch = |sight: Sight<'_>| {
            if let Sight::RoundOver(state) = sight {
                let (round, mut totals) = (state.length(), totals.lock().expect(ONE_THREAD));
                let is_charted = round == 1 || round % stride == 0 || round == played.length;
                if is_charted && totals.last().is_none_or(|&(last, _)| last < round) {
                    let rounds = if pays_by_round { f64::from(round) } else { 1.0 };
                    let total = |seat| state.outcome(seat).payoff * rounds;
                    totals.push((round, Seat::all(played.seats.len()).map(total).collect()));
                }
            }
            ControlFlow::Continue(())
        };
        confirm(played, &self.play(played, &watch, &mut Journal::silent())?)?;
        Ok(RunningTotals { played, totals: totals.into_inner().expect(ONE_THREAD) })
    }

    fn replay<'a>(&self, played: &'a MatchRecord, reason: &'static str) -> Result<Replay<'a>> {
        let name = |bot| self.report.name(bot).to_owned();
        let names: Vec<_> = played.seats.iter().map(|seat| name(seat.bot)).collect();
        let film = Mutex::new(Film::default());
        let watch = |sight: Sight<'_>| match sight {
            Sight::Turn(seat, view) => film
                .lock()
                .expect(ONE_THREAD)
                .shoot(seat, || self.game.draw(seat, view, &names).ok()),
            Sight::RoundOver(_) => film.lock().expect(ONE_THREAD).roll_on(),
        };
        let mut listen =
            |audience, text: String| film.lock().expect(ONE_THREAD).hear(audience, &text);
        let verdict = self.play(played, &watch, &mut Journal::new(&names, &mut listen))?;
        let (frames, is_cut) = film.into_inner().expect(ONE_THREAD).finish();
        if !is_cut {
            confirm(played, &verdict)?;
        }
        Ok(Replay { played, reason, frames, is_cut })
    }

    fn play(
        &self,
        played: &MatchRecord,
        watch: &Watch<'_>,
        journal: &mut Journal<'_>,
    ) -> Result<Verdict> {
        let stand_ins = recording::stand_ins(self.store, played)?
            .filter(|stand_ins| stand_ins.len() == self.game.info().seats())
            .ok_or_else(|| Error::input(format!("match {} lacks a seat's record", played.id)))?;
        let labels: Vec<_> = played.seats.iter().map(|seat| self.report.label(seat.bot)).collect();
        let (deal, _) = seeds::for_match(self.report.league.seed, played.id.cycle, &labels);
        Ok(referee::play(&WatchedGame { game: self.game, watch }, deal, stand_ins, journal))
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
