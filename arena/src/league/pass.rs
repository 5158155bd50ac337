//! Plays what a plan lacks, with one worker for each thread.

use arena_games::Game;
use arena_games::referee::{SeatVerdict, Verdict};
use arena_results::{BotId, FaultRecord, MatchId, MatchRecord, SeatRecord, Trace};

use super::desk::{Desk, Returns};
use super::discipline::Position;
use super::plan::Fixture;
use crate::error::Result;
use crate::worker::{Job, Limits, Runner, Venue};
use crate::{recording, seeds};

/// Enough trivial matches to fill a worker's time slice.
const LARGEST_BATCH: usize = 4096;

/// These matches are recorded in any league, so that a report has some to show and runs no bot.
const ALWAYS_RECORDED_BEFORE: Position = Position { cycle: 1, index: 1000 };

/// Of those, the nth is kept only if it has at most an nth of this many decisions.
const MOST_RECORDED_DECISIONS: u64 = 2_000_000;

/// What stays the same from one disqualification to the next.
pub(super) struct Pass<'a> {
    pub(super) game: &'a dyn Game,
    pub(super) venue: Venue,
    pub(super) limits: Limits,
    pub(super) seed: u64,
    pub(super) records_all: bool,
    /// Both by position in the roster.
    pub(super) labels: Vec<&'a str>,
    pub(super) ids: &'a [BotId],
}

impl Pass<'_> {
    /// One thread's share. Batches grow while they fit a time slice, and shrink when they do not.
    pub(super) fn work(&self, desk: &Desk<'_>) {
        let mut runner = Runner::new(self.game, self.venue.clone(), self.limits);
        let mut size = 1;
        while let Some(batch) = desk.take(size) {
            let returns = self.play(&mut runner, batch);
            let played = returns.as_ref().map_or(1, |returns| returns.played.len());
            size = (played + played / 2 + usize::from(played == size)).min(LARGEST_BATCH);
            desk.hand_in(returns);
        }
    }

    fn play(&self, runner: &mut Runner<'_>, mut batch: Vec<Fixture>) -> Result<Returns> {
        let outcome = runner.play(batch.iter().map(|fixture| self.job(fixture)).collect())?;
        let played: Vec<_> =
            batch.drain(outcome.first..outcome.first + outcome.verdicts.len()).collect();
        let mut traces = Vec::new();
        let records = played.iter().zip(outcome.verdicts);
        let records =
            records.map(|(fixture, verdict)| self.record(fixture, verdict, &mut traces)).collect();
        if let Some(last) = played.last() {
            keep_output(last.id, outcome.output, &mut traces);
        }
        Ok(Returns { played, records, traces, unplayed: batch })
    }

    fn job(&self, fixture: &Fixture) -> Job {
        let labels: Vec<_> = fixture.lineup.iter().map(|&bot| self.labels[bot]).collect();
        let (deal, own) = seeds::for_match(self.seed, fixture.id.cycle, &labels);
        let is_recorded = self.records_all || fixture.position < ALWAYS_RECORDED_BEFORE;
        Job { deal, seats: fixture.lineup.iter().copied().zip(own).collect(), is_recorded }
    }

    fn record(&self, fixture: &Fixture, verdict: Verdict, traces: &mut Vec<Trace>) -> MatchRecord {
        let Verdict { length, decisions, digest, seats } = verdict;
        let is_short =
            decisions <= MOST_RECORDED_DECISIONS / (u64::from(fixture.position.index) + 1);
        let seats = (0..).zip(&fixture.lineup).zip(seats).map(|((index, &bot), seat)| {
            let SeatVerdict { payoff, place, buy_ins, repairs, fault, track, .. } = seat;
            if let Some(track) = track.filter(|_| self.records_all || is_short) {
                let track = Some(recording::encode(&track));
                traces.push(Trace { id: fixture.id, seat: index, track, output: None });
            }
            let fault = fault.map(|fault| FaultRecord {
                kind: fault.kind.name().to_owned(),
                detail: fault.detail,
            });
            SeatRecord { bot: self.ids[bot], payoff, place, buy_ins, repairs, fault }
        });
        MatchRecord {
            id: fixture.id,
            counted: true,
            length,
            decisions,
            digest,
            seats: seats.collect(),
        }
    }
}

fn keep_output(id: MatchId, by_seat: Vec<String>, traces: &mut Vec<Trace>) {
    for (seat, printed) in (0..).zip(by_seat).filter(|(_, printed)| !printed.is_empty()) {
        match traces.iter_mut().rfind(|trace| (trace.id, trace.seat) == (id, seat)) {
            Some(trace) => trace.output = Some(printed),
            None => traces.push(Trace { id, seat, track: None, output: Some(printed) }),
        }
    }
}
