//! Shares the threads among challenges and the ladder's meetings, so that no team's slow bot starves another.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;
use std::time::{Duration, Instant};

use arena_results::contest::{Challenge, Registry};
use arena_scoring::Matchmaker;

use super::field::Field;
use super::meeting::Meeting;
use crate::error::Result;
use crate::play::Played;

/// The rest between two meetings once every version has had enough, which doubles with every so many that they
/// have beyond that. A quiet contest then needs little power and disk, however long it lasts.
const FIRST_REST: Duration = Duration::from_secs(1);
const LONGEST_REST: Duration = Duration::from_secs(60);
const MEETINGS_TO_DOUBLE: u64 = 250;

/// In seconds. Bots that take no longer for a match all count as equally quick.
const QUICK: f64 = 0.1;

/// A bot is slow beside another if it takes so many times as long.
const SLOW: f64 = 10.0;

pub(super) struct Seating {
    threads: usize,
    /// Those of the pool's game.
    pub(super) seats: usize,
    /// Those that wait, the oldest first.
    pub(super) challenges: Vec<Challenge>,
    last_cycle: u32,
    /// By cycle, the meetings that have begun.
    seated: BTreeMap<u32, Seated>,
    /// By label, the seconds that a bot has lately taken for a match.
    costs: HashMap<Arc<str>, f64>,
    next_rested: Instant,
}

/// Who is charged with a meeting's thread. Such a bot gets no other until it is over.
struct Seated {
    labels: Vec<Arc<str>>,
    /// Whether it is a challenge, or has a bot that is slow beside most. Such meetings leave a thread to the others.
    is_heavy: bool,
}

impl Seating {
    /// Its meetings get the cycles after `last_cycle`.
    pub(super) fn new(threads: usize, seats: usize, last_cycle: u32) -> Self {
        let (challenges, seated, costs) = Default::default();
        Self { threads, seats, challenges, last_cycle, seated, costs, next_rested: Instant::now() }
    }

    /// Whether another meeting can begin, while so many threads are `taken` by other work.
    pub(super) fn has_room(&self, taken: usize) -> bool {
        self.seated.len() < self.threads.saturating_sub(taken).max(1)
    }

    /// Frees the thread of `meeting`, and returns how many of the first cycles are over.
    pub(super) fn end(&mut self, meeting: &Meeting) -> u32 {
        self.seated.remove(&meeting.cycle);
        self.seated.keys().next().map_or(self.last_cycle, |first| first - 1)
    }

    fn cost(&self, label: &str) -> f64 {
        self.costs.get(label).map_or(QUICK, |cost| cost.max(QUICK))
    }

    /// What no bot has spent on its moves, as on starting, is shared out among them.
    pub(super) fn note_costs(&mut self, meeting: &Meeting, played: &Played) {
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
    pub(super) fn next_challenge(
        &mut self,
        field: &Arc<Field>,
        registry: &Registry,
    ) -> Result<Option<Meeting>> {
        let oldest = self.challenges.iter().position(|it| !self.is_seated(&it.team.name));
        let Some(oldest) = oldest.filter(|_| self.has_room_for_heavy()) else { return Ok(None) };
        let Challenge { id, team, opponent, .. } = self.challenges.remove(oldest);
        let find = |label: &str| field.bots.iter().position(|bot| *bot.label == *label);
        let Some((own, other)) = find(&team.name).zip(find(&opponent)) else {
            registry.end_challenge(id, None)?;
            return Ok(None);
        };
        registry.begin_challenge(id)?;
        let table = [vec![own], vec![other; self.seats - 1]].concat();
        Ok(Some(self.seat(
            field,
            table,
            Some(id),
            Seated { labels: vec![team.name.into()], is_heavy: true },
        )))
    }

    pub(super) fn next_on_ladder(
        &mut self,
        field: &Arc<Field>,
        matchmaker: &mut Matchmaker,
    ) -> Option<Meeting> {
        let costs = Vec::from_iter((0..field.teams()).map(|bot| self.cost(&field.bots[bot].label)));
        let mut in_order = costs.clone();
        in_order.sort_by(f64::total_cmp);
        let heavy = SLOW * in_order.get(costs.len().checked_sub(1)? / 2)?;
        let has_room = self.has_room_for_heavy();
        let is_free = |&bot: &usize| {
            let label = &*field.bots[bot].label;
            let has_challenge = has_room && self.challenges.iter().any(|it| it.team.name == label);
            !self.is_seated(label) && !has_challenge && (has_room || costs[bot] <= heavy)
        };
        let free = Vec::from_iter((0..costs.len()).filter(is_free));
        let table = matchmaker.next(&free, self.seats, |bot| costs[bot])?;
        if let Some(surplus) = matchmaker.surplus(table[0]) {
            let rest = LONGEST_REST.min(FIRST_REST * (1 << (surplus / MEETINGS_TO_DOUBLE).min(16)));
            self.next_rested = Some(Instant::now()).filter(|&now| now >= self.next_rested)? + rest;
        }
        // A quick bot is not kept from its other matches by a slow opponent.
        let slowest = table.iter().map(|&bot| costs[bot]).fold(0.0, f64::max);
        let charged = table.iter().filter(|&&bot| SLOW * costs[bot] > slowest);
        let labels = charged.map(|&bot| field.bots[bot].label.clone()).collect();
        Some(self.seat(field, table, None, Seated { labels, is_heavy: slowest > heavy }))
    }

    fn seat(
        &mut self,
        field: &Arc<Field>,
        table: Vec<usize>,
        challenge: Option<i64>,
        seated: Seated,
    ) -> Meeting {
        self.last_cycle += 1;
        self.seated.insert(self.last_cycle, seated);
        Meeting::new(self.last_cycle, field.clone(), table, challenge)
    }
}
