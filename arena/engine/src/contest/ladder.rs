//! Gives the pool the challenges and the ladder's meetings, for as long as the contest is open.

use std::collections::{BTreeMap, HashMap, VecDeque};
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use arena_results::contest::{Challenge, Phase, Registry};
use arena_results::{BotId, League, PastScores, Store};
use arena_scoring::{Matchmaker, Score};
use jiff::Timestamp;

use super::field::Field;
use super::meeting::{KeptOutputs, Meeting};
use super::shared::Shared;
use crate::bots::Bot;
use crate::context::MatchContext;
use crate::error::{Error, Result};
use crate::league::Timing;
use crate::play::{self, JobSource, Played, Pool};
use crate::system;

/// How soon a change to the registry is noticed.
const POLL: Duration = Duration::from_millis(50);

/// The rest between two meetings once every version has had enough, which doubles with every so many that they
/// have beyond that. A quiet contest then needs little power and disk, however long it lasts.
const FIRST_REST: Duration = Duration::from_secs(1);
const LONGEST_REST: Duration = Duration::from_secs(60);
const MEETINGS_TO_DOUBLE: u64 = 250;

/// Between two moments of the chart, unless fitting would then take more than a twentieth of the time.
const CHART_STEP: Duration = Duration::from_secs(3);

/// After the deadline, the last versions get at most so long to find their seeding for the final.
const MOST_SETTLING: Duration = Duration::from_secs(600);

/// In seconds. Bots that take no longer for a match all count as equally quick.
const QUICK: f64 = 0.1;

/// A bot is slow beside another if it takes so many times as long.
const SLOW: f64 = 10.0;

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
    let (pool, settings, now) =
        (Pool::new(&context, contest.spec.jobs)?, league.clone(), Instant::now());
    let mut source = Tables {
        shared,
        registry,
        matchmaker: field.matchmaker(&league, store)?,
        store,
        league,
        field,
        threads: pool.threads(),
        seats: context.game.info().seats(),
        last_cycle,
        seated: BTreeMap::new(),
        continuing: VecDeque::new(),
        challenges: Vec::new(),
        costs: HashMap::new(),
        outputs: KeptOutputs::default(),
        timing: Timing::default(),
        revision: None,
        phase: Phase::Paused,
        closing_since: None,
        is_closed: false,
        is_outgrown: false,
        next_poll: now,
        next_rested: now,
        next_chart: Some(now),
        chart_step: CHART_STEP,
    };
    let is_own = play::has_own_game(&settings);
    pool.run(&Arc::default(), &mut source, |meeting| meeting.job(&settings, is_own))?;
    source.next_chart = Some(now);
    source.chart()?;
    Ok(source.is_closed.then(|| source.field.submissions.clone()))
}

struct Tables<'a> {
    shared: &'a Shared<'a>,
    registry: Registry,
    store: &'a mut Store,
    league: League,
    field: Arc<Field>,
    matchmaker: Matchmaker,
    threads: usize,
    /// Those of the pool's game.
    seats: usize,
    last_cycle: u32,
    /// By cycle, the meetings that have begun.
    seated: BTreeMap<u32, Seated>,
    /// Those that are between two of their matches.
    continuing: VecDeque<Meeting>,
    challenges: Vec<Challenge>,
    /// By label, the seconds that a bot has lately taken for a match.
    costs: HashMap<Arc<str>, f64>,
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
    next_rested: Instant,
    /// `None` if no score has changed since the last moment of the chart.
    next_chart: Option<Instant>,
    chart_step: Duration,
}

/// Who is charged with a meeting's thread. Such a bot gets no other until it is over.
struct Seated {
    labels: Vec<Arc<str>>,
    /// Whether it is a challenge, or has a bot that is slow beside most. Such meetings leave a thread to the others.
    is_heavy: bool,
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
        let threads =
            self.threads.saturating_sub(self.shared.testing.load(Ordering::Relaxed)).max(1);
        let has_room =
            self.seated.len() < threads && self.patience().is_some() && self.phase != Phase::Paused;
        if meeting.is_none() && has_room {
            meeting = self.next_challenge()?.or_else(|| self.next_on_ladder());
        }
        meeting.iter_mut().for_each(|meeting| meeting.started = Instant::now());
        Ok(meeting.into_iter().collect())
    }

    fn roster(meeting: &Meeting) -> Option<&Arc<[Bot]>> {
        Some(&meeting.field.bots)
    }

    fn finish(&mut self, results: Vec<(Meeting, Played)>) -> Result<()> {
        for (mut meeting, played) in results {
            self.note_costs(&meeting, &played);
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
            self.challenges = self.registry.queued_challenges()?;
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
        let is_settled = teams < self.seats || (0..teams).all(|bot| ladder.is_settled(bot));
        let has_seeding = is_settled || !self.shared.contest.spec.final_league.is_seeded();
        self.is_outgrown |= self.field.seats != self.seats;
        self.is_closed |=
            self.closing_since.is_some_and(|since| has_seeding || since.elapsed() > MOST_SETTLING);
        self.timing.store_if_due(self.store, &self.field.ids)?;
        self.chart()
    }

    fn chart(&mut self) -> Result<()> {
        let started = Instant::now();
        if self.next_chart.is_none_or(|next| started < next) {
            return Ok(());
        }
        let rounded =
            |score: f64| if self.league.score == Score::Elo { score.round() } else { score };
        let lines = self.matchmaker.ladder().standings().into_iter();
        let scores = lines
            .filter_map(|it| Some((self.field.bots[it.bot].label.to_string(), rounded(it.score?))));
        let past = PastScores { time: Timestamp::now().as_second(), scores: scores.collect() };
        if !past.scores.is_empty() {
            self.store.transaction(|| self.store.add_past_scores(&past))?;
        }
        // A site in this process reads the ladder about as often, each time on another thread.
        system::release_free_memory();
        (self.next_chart, self.chart_step) = (None, CHART_STEP.max(20 * started.elapsed()));
        Ok(())
    }

    fn cost(&self, bot: usize) -> f64 {
        self.costs.get(&self.field.bots[bot].label).map_or(QUICK, |cost| cost.max(QUICK))
    }

    /// What no bot has spent on its moves, as on starting, is shared out among them.
    fn note_costs(&mut self, meeting: &Meeting, played: &Played) {
        let thinking = || played.thinking.iter().map(|(bot, own)| (*bot, own.total.as_secs_f64()));
        let rest = meeting.started.elapsed().as_secs_f64() - thinking().map(|it| it.1).sum::<f64>();
        for (bot, seconds) in thinking() {
            let cost = self.costs.entry(meeting.field.bots[bot].label.clone()).or_default();
            *cost = (seconds + rest.max(0.0) / meeting.table.len() as f64).max(*cost / 2.0);
        }
    }

    fn is_seated(&self, label: &str) -> bool {
        self.seated.values().any(|seated| seated.labels.iter().any(|own| **own == *label))
    }

    fn has_room_for_heavy(&self) -> bool {
        self.seated.values().filter(|it| it.is_heavy).count() < (self.threads - 1).max(1)
    }

    /// The oldest whose team is free. The opponent has every other seat.
    fn next_challenge(&mut self) -> Result<Option<Meeting>> {
        let oldest = self.challenges.iter().position(|it| !self.is_seated(&it.team.name));
        let Some(oldest) = oldest.filter(|_| self.has_room_for_heavy()) else { return Ok(None) };
        let Challenge { id, team, opponent, .. } = self.challenges.remove(oldest);
        let find = |label: &str| self.field.bots.iter().position(|bot| *bot.label == *label);
        let Some((own, other)) = find(&team.name).zip(find(&opponent)) else {
            self.registry.end_challenge(id, None)?;
            return Ok(None);
        };
        self.registry.begin_challenge(id)?;
        let table = [vec![own], vec![other; self.seats - 1]].concat();
        Ok(Some(self.seat(
            table,
            Some(id),
            Seated { labels: vec![team.name.into()], is_heavy: true },
        )))
    }

    fn next_on_ladder(&mut self) -> Option<Meeting> {
        let costs = Vec::from_iter((0..self.field.teams()).map(|bot| self.cost(bot)));
        let mut in_order = costs.clone();
        in_order.sort_by(f64::total_cmp);
        let heavy = SLOW * in_order.get(costs.len().checked_sub(1)? / 2)?;
        let has_room = self.has_room_for_heavy();
        let is_free = |&bot: &usize| {
            let label = &*self.field.bots[bot].label;
            let has_challenge = has_room && self.challenges.iter().any(|it| it.team.name == label);
            !self.is_seated(label) && !has_challenge && (has_room || costs[bot] <= heavy)
        };
        let free = Vec::from_iter((0..costs.len()).filter(is_free));
        let table = self.matchmaker.next(&free, self.seats, |bot| costs[bot])?;
        if let Some(surplus) = self.matchmaker.surplus(table[0]) {
            let rest = LONGEST_REST.min(FIRST_REST * (1 << (surplus / MEETINGS_TO_DOUBLE).min(16)));
            self.next_rested = Some(Instant::now()).filter(|&now| now >= self.next_rested)? + rest;
        }
        // A quick bot is not kept from its other matches by a slow opponent.
        let slowest = table.iter().map(|&bot| costs[bot]).fold(0.0, f64::max);
        let charged = table.iter().filter(|&&bot| SLOW * costs[bot] > slowest);
        let labels = charged.map(|&bot| self.field.bots[bot].label.clone()).collect();
        Some(self.seat(table, None, Seated { labels, is_heavy: slowest > heavy }))
    }

    fn seat(&mut self, table: Vec<usize>, challenge: Option<i64>, seated: Seated) -> Meeting {
        self.last_cycle += 1;
        self.seated.insert(self.last_cycle, seated);
        Meeting::new(self.last_cycle, self.field.clone(), table, challenge)
    }

    /// A meeting counts unless it is a challenge, or one of its versions has been replaced meanwhile.
    fn end(&mut self, mut meeting: Meeting) -> Result<()> {
        self.seated.remove(&meeting.cycle);
        let result =
            |bot: BotId| self.field.position(bot).filter(|_| self.field.seats == self.seats);
        let tables = meeting.matches.iter().map(|played| {
            played
                .seats
                .iter()
                .map(|seat| Some(seat.result(result(seat.bot)?)))
                .collect::<Option<Vec<_>>>()
        });
        let tables = tables.collect::<Option<Vec<_>>>().filter(|_| meeting.challenge.is_none());
        self.league.cycles = self.seated.keys().next().map_or(self.last_cycle, |first| first - 1);
        self.store.transaction(|| {
            meeting.store(self.store, tables.is_some(), &mut self.outputs)?;
            Ok::<_, Error>(self.store.set_cycles(self.league.cycles)?)
        })?;
        if let Some(tables) = tables {
            self.matchmaker.add(&tables);
            self.next_chart.get_or_insert(Instant::now() + self.chart_step);
        }
        Ok(meeting
            .challenge
            .map_or(Ok(()), |id| self.registry.end_challenge(id, Some(meeting.cycle)))?)
    }
}
