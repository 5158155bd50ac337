//! Gives the pool the challenges and the ladder's meetings, for as long as the contest is open.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use arena_results::contest::{Phase, Registry};
use arena_results::{League, Store};
use arena_scoring::Matchmaker;

use super::chart::Chart;
use super::field::Field;
use super::meeting::{KeptOutputs, Meeting};
use super::seating::Seating;
use super::shared::Shared;
use crate::bots::Bot;
use crate::context::MatchContext;
use crate::error::{Error, Result};
use crate::league::Timing;
use crate::play::{self, JobSource, Played, Pool};

/// How soon a change to the registry is noticed.
const POLL: Duration = Duration::from_millis(50);

/// After the deadline, the last versions get at most so long to find their seeding for the final.
const MOST_SETTLING: Duration = Duration::from_secs(600);

/// Plays until the contest closes, or its tables must change their size. In the first case it returns the ids of the
/// submissions that were the last to play.
pub(super) fn play(shared: &Shared<'_>, store: &mut Store) -> Result<Option<Vec<i64>>> {
    let (contest, registry) = (shared.contest, Registry::open(&shared.contest.folder)?);
    let last_cycle = store.last_cycle()?;
    registry.requeue_challenges(last_cycle)?;
    let mut league = League { cycles: last_cycle, ..store.settings()? };
    let field = Arc::new(Field::enter(shared, &registry.playing()?, &mut league, store)?);
    let context = MatchContext::new(
        &shared.engine.silent(),
        &contest.game,
        field.teams().max(2),
        contest.limits,
    )?;
    let (pool, settings) = (Pool::new(&context, contest.spec.jobs)?, league.clone());
    let mut source = Tables {
        shared,
        registry,
        matchmaker: field.matchmaker(&league, store)?,
        store,
        league,
        field,
        seating: Seating::new(pool.threads(), context.game.info().seats(), last_cycle),
        chart: Chart::new(settings.score),
        continuing: VecDeque::new(),
        outputs: KeptOutputs::default(),
        timing: Timing::default(),
        revision: None,
        phase: Phase::Paused,
        closing_since: None,
        is_closed: false,
        is_outgrown: false,
        next_poll: Instant::now(),
    };
    let is_own = play::has_own_game(&settings);
    pool.run(&Arc::default(), &mut source, |meeting| meeting.job(&settings, is_own))?;
    source.chart.add(source.matchmaker.ladder(), &source.field, source.store)?;
    Ok(source.is_closed.then(|| source.field.submissions.clone()))
}

struct Tables<'a> {
    shared: &'a Shared<'a>,
    registry: Registry,
    store: &'a mut Store,
    league: League,
    field: Arc<Field>,
    matchmaker: Matchmaker,
    seating: Seating,
    chart: Chart,
    /// The meetings that are between two of their matches.
    continuing: VecDeque<Meeting>,
    outputs: KeptOutputs,
    timing: Timing,
    /// That of the registry, when it was last read.
    revision: Option<i64>,
    phase: Phase,
    closing_since: Option<Instant>,
    is_closed: bool,
    /// Whether the tables have needed another size.
    is_outgrown: bool,
    next_poll: Instant,
}

impl JobSource for Tables<'_> {
    type Ticket = Meeting;

    fn next(&mut self) -> Result<Vec<Meeting>> {
        self.shared.engine.check()?;
        if self.next_poll <= Instant::now() {
            self.poll()?;
            self.next_poll = Instant::now() + POLL;
        }
        let mut meeting = self.continuing.pop_front().filter(|_| self.patience().is_some());
        let has_room = self.seating.has_room(self.shared.testing.load(Ordering::Relaxed))
            && self.patience().is_some()
            && self.phase != Phase::Paused;
        if meeting.is_none() && has_room {
            meeting = self
                .seating
                .next_challenge(&self.field, &self.registry)?
                .or_else(|| self.seating.next_on_ladder(&self.field, &mut self.matchmaker));
        }
        meeting.iter_mut().for_each(|meeting| meeting.started = Instant::now());
        Ok(meeting.into_iter().collect())
    }

    fn roster(meeting: &Meeting) -> Option<&Arc<[Bot]>> {
        Some(&meeting.field.bots)
    }

    fn finish(&mut self, results: Vec<(Meeting, Played)>) -> Result<()> {
        for (mut meeting, played) in results {
            self.seating.note_costs(&meeting, &played);
            if Arc::ptr_eq(&meeting.field, &self.field) {
                self.timing.add(&played);
            }
            meeting.add(played);
            if meeting.is_over() { self.end(meeting)? } else { self.continuing.push_back(meeting) }
        }
        Ok(())
    }

    /// So that no match waits in a batch behind a slow one.
    fn size(&self) -> Option<usize> {
        Some(1)
    }

    fn patience(&self) -> Option<Duration> {
        (!self.is_closed && !self.is_outgrown).then_some(POLL)
    }
}

impl Tables<'_> {
    /// Follows the registry.
    fn poll(&mut self) -> Result<()> {
        self.phase = self.registry.status()?.phase;
        let is_due = self.phase == Phase::Closing && !self.registry.has_pending()?;
        let revision = Some(self.registry.revision()?);
        if std::mem::replace(&mut self.revision, revision) != revision {
            self.seating.challenges = self.registry.queued_challenges()?;
            let playing = self.registry.playing()?;
            if playing.iter().map(|it| &it.id).ne(&self.field.submissions) {
                self.timing.store(self.store, &self.field.ids)?;
                self.field =
                    Field::enter(self.shared, &playing, &mut self.league, self.store)?.into();
                (self.matchmaker, self.timing) =
                    (self.field.matchmaker(&self.league, self.store)?, Timing::default());
            }
        }
        self.closing_since = is_due.then(|| self.closing_since.unwrap_or_else(Instant::now));
        let (teams, ladder) = (self.field.teams(), self.matchmaker.ladder());
        let is_settled = teams < self.seating.seats || (0..teams).all(|bot| ladder.is_settled(bot));
        let has_seeding = is_settled || !self.shared.contest.spec.final_league.is_seeded();
        self.is_outgrown |= self.field.seats != self.seating.seats;
        self.is_closed |=
            self.closing_since.is_some_and(|since| has_seeding || since.elapsed() > MOST_SETTLING);
        self.timing.store_if_due(self.store, &self.field.ids)?;
        if self.chart.is_due() {
            self.chart.add(ladder, &self.field, self.store)?;
        }
        Ok(())
    }

    /// A meeting counts unless it is a challenge, or one of its versions has been replaced meanwhile.
    fn end(&mut self, mut meeting: Meeting) -> Result<()> {
        self.league.cycles = self.seating.end(&meeting);
        let may_count = meeting.challenge.is_none() && self.field.seats == self.seating.seats;
        let tables = meeting.matches.iter().map(|played| self.field.results(played));
        let tables = tables.collect::<Option<Vec<_>>>().filter(|_| may_count);
        self.store.transaction(|| {
            meeting.store(self.store, tables.is_some(), &mut self.outputs)?;
            Ok::<_, Error>(self.store.set_cycles(self.league.cycles)?)
        })?;
        if let Some(tables) = tables {
            self.matchmaker.add(&tables);
            self.chart.outdate();
        }
        Ok(meeting
            .challenge
            .map_or(Ok(()), |id| self.registry.end_challenge(id, Some(meeting.cycle)))?)
    }
}
