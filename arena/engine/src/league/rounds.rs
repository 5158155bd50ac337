//! Follows a Swiss league or a knockout through its database, to the first match that is missing.
//!
//! Each round follows from the matches before it, so every run goes through them all. A stored draw
//! stands until the field or an earlier result changes. A round has its own cycles, with room for
//! the extra ones, so that a rematch is played on new deals.

use std::collections::HashMap;
use std::ops::RangeInclusive;

use arena_results::{BotId, BotRecord, BotStatus, League, Store, TieRecord};
use arena_scoring::{Pairing, Round, Tie, TieScore};

use super::fault_count::{FaultCount, Offender};
use super::fixtures::Fixtures;
use super::plan::Plan;
use super::review;
use super::source::Stage;
use crate::engine::Engine;
use crate::error::Result;
use crate::seeds;

/// What the stored matches lead to.
pub(super) enum Next {
    Play(Box<Stage>),
    /// The last round is over, or else this bot must go.
    End(Option<Offender>),
}

pub(super) struct Rounds<'a> {
    league: &'a League,
    pairing: Pairing,
    /// By position in the roster.
    ids: Vec<BotId>,
    /// The active bots' positions in the roster, best seed first.
    field: Vec<usize>,
    /// The rounds that are over, and their records.
    over: Vec<Round>,
    records: Vec<TieRecord>,
    /// The ties that were stored when this run began.
    earlier: Vec<TieRecord>,
    /// The round that is being played, if it has been drawn.
    current: Vec<OpenTie>,
    /// The cycles that are being added to its ties.
    extra: u32,
    /// Of the stages that are whole: their faults, their matches and their last cycle.
    faults: FaultCount,
    stored: u64,
    last_cycle: u32,
}

#[derive(Clone)]
struct OpenTie {
    tie: Tie,
    score: TieScore,
    cycles: u32,
    is_over: bool,
}

impl<'a> Rounds<'a> {
    /// Stores the settings and the roster, and [advances](Self::advance) for the first time.
    pub(super) fn start(
        engine: &Engine,
        store: &Store,
        league: &'a League,
        pairing: Pairing,
        roster: &[&BotRecord],
        removes_forfeits: bool,
    ) -> Result<(Self, Next)> {
        let field = by_seed(league, roster);
        let rounds = pairing.rounds(field.len(), league.rounds);
        let allowance =
            league.max_faults.allowance(2 * u64::from(rounds) * u64::from(league.cycles));
        store.transaction(|| {
            let ids = review::enrol(store, league, roster)?;
            if removes_forfeits {
                store.remove_forfeits(u32::MAX)?;
            }
            let faults = FaultCount::new(vec![allowance; roster.len()]);
            let (over, records, current, extra, stored, last_cycle) = Default::default();
            let mut rounds = Self {
                league,
                pairing,
                ids,
                field,
                over,
                records,
                earlier: store.ties()?,
                current,
                extra,
                faults,
                stored,
                last_cycle,
            };
            rounds.advance(engine, store).map(|next| (rounds, next))
        })
    }

    /// By position in the roster.
    pub(super) fn ids(&self) -> &[BotId] {
        &self.ids
    }

    /// Goes as far as the stored matches allow, stores the ties, and makes exactly the matches of
    /// those count. Call it within a transaction.
    pub(super) fn advance(&mut self, engine: &Engine, store: &Store) -> Result<Next> {
        let (bots, league) = (self.field.len(), self.league);
        let (next, last_counted) = loop {
            if self.over.len() == self.pairing.rounds(bots, league.rounds) as usize {
                break (Next::End(None), self.last_cycle);
            }
            if self.current.is_empty() {
                self.draw();
            }
            let cycles =
                cycles_of_stage(league, self.pairing, self.over.len() as u32 + 1, self.extra);
            store.discount(self.last_cycle + 1..=cycles.start() - 1)?;
            let (mut ties, mut faults) = (self.current.clone(), self.faults.clone());
            let mut open = Vec::from_iter(ties.iter_mut().filter(|tie| !tie.is_over));
            let pair = |tie: Tie| Some([tie.bot, tie.opponent?].map(|seed| self.field[seed]));
            let pairs = Vec::from_iter(open.iter().filter_map(|open| pair(open.tie)));
            let fixtures = Fixtures::of_pairs(&pairs, self.ids.len());
            let plan = Plan::new(fixtures.clone(), cycles.clone(), &self.ids);
            let stored = plan.reconcile(engine, store, |at, lineup, played| {
                faults.note_in_order(at, lineup, played);
                let number = at.index as usize / 2;
                let end = |seat: usize| usize::from(lineup[seat] != pairs[number][0]);
                let table = [0, 1].map(|seat| played.seats[seat].result(end(seat)));
                open[number].score.add(&table, league.score, league.buy_in);
            })?;
            let last = *cycles.end();
            if stored < u64::from(fixtures.breadth()) * u64::from(last + 1 - cycles.start()) {
                let (faults, stored) = (self.faults.clone(), self.stored + stored);
                let scheduled = league.matches_in_rounds(bots, &self.all_records());
                let stage = Stage { fixtures, cycles, faults, stored, scheduled };
                break (Next::Play(Box::new(stage)), last);
            }
            if let Some(offender) = faults.offender() {
                break (Next::End(Some(offender)), last);
            }
            (self.current, self.faults, self.last_cycle) = (ties, faults, last);
            self.stored += stored;
            self.decide();
        };
        store.discount(last_counted + 1..=u32::MAX)?;
        store.set_ties(&self.all_records())?;
        Ok(next)
    }

    fn draw(&mut self) {
        let open = |tie: Tie| {
            let is_bye = tie.opponent.is_none();
            let cycles = if is_bye { 0 } else { self.league.cycles };
            OpenTie { tie, score: TieScore::default(), cycles, is_over: is_bye }
        };
        let round = self
            .stored_draw()
            .unwrap_or_else(|| self.pairing.next_round(self.field.len(), &self.over));
        (self.current, self.extra) = (round.into_iter().map(open).collect(), 0);
    }

    /// The next round as it was stored, if it seats the whole field and followed these results.
    fn stored_draw(&self) -> Option<Round> {
        let result = |tie: &TieRecord| (tie.round, tie.bot, tie.opponent, tie.is_over, tie.winner);
        let (before, rest) = self.earlier.split_at_checked(self.records.len())?;
        before.iter().map(result).eq(self.records.iter().map(result)).then_some(())?;
        let ids = self.field.iter().map(|&bot| self.ids[bot]);
        let mut unseated: HashMap<BotId, usize> = ids.zip(0..).collect();
        let mut round = Round::new();
        for tie in rest.iter().take_while(|tie| tie.round as usize == self.over.len() + 1) {
            let bot = unseated.remove(&tie.bot)?;
            let opponent = tie.opponent.map_or(Some(None), |id| unseated.remove(&id).map(Some))?;
            round.push(Tie::new(bot, opponent));
        }
        unseated.is_empty().then_some(round)
    }

    /// Ends each open tie or gives it another cycle, and ends the round once none is open.
    fn decide(&mut self) {
        let may_go_on = self.extra < self.pairing.extra_cycles();
        for open in self.current.iter_mut().filter(|open| !open.is_over) {
            let Tie { bot, opponent, .. } = open.tie;
            open.tie.winner = match open.score.leader() {
                Some(leader) => [Some(bot), opponent][leader],
                None if may_go_on => {
                    open.cycles += 1;
                    continue;
                }
                None => (self.pairing == Pairing::Knockout).then_some(bot),
            };
            open.is_over = true;
        }
        self.extra += 1;
        if self.current.iter().all(|open| open.is_over) {
            self.records = self.all_records();
            self.over.push(self.current.drain(..).map(|open| open.tie).collect());
        }
    }

    fn all_records(&self) -> Vec<TieRecord> {
        let id = |seed: usize| self.ids[self.field[seed]];
        let record = |&OpenTie { tie, score, cycles, is_over }: &OpenTie| TieRecord {
            round: self.over.len() as u32 + 1,
            bot: id(tie.bot),
            opponent: tie.opponent.map(id),
            scores: score.means(),
            cycles,
            is_over,
            winner: tie.winner.map(id),
            by_seed: tie.opponent.and(tie.winner).is_some() && score.leader().is_none(),
        };
        self.records.iter().cloned().chain(self.current.iter().map(record)).collect()
    }
}

/// The active bots: those of the seeding in its order, and then the others by lot.
fn by_seed(league: &League, roster: &[&BotRecord]) -> Vec<usize> {
    let statuses = review::statuses(league, roster);
    let mut field =
        Vec::from_iter((0..roster.len()).filter(|&it| statuses[it] == BotStatus::Active));
    field.sort_by_cached_key(|&bot| {
        let (label, mut seeded) =
            (&roster[bot].label, league.seeding.iter().flat_map(|it| &it.labels));
        let lot = seeds::for_purpose(league.seed, "lot", label).0;
        (seeded.position(|other| other == label).unwrap_or(usize::MAX), lot)
    });
    field
}

/// The cycles with which `round` begins, or with `extra` the one that is so many after those.
fn cycles_of_stage(
    league: &League,
    pairing: Pairing,
    round: u32,
    extra: u32,
) -> RangeInclusive<u32> {
    let before = round.saturating_sub(1).saturating_mul(league.cycles + pairing.extra_cycles());
    let last = before.saturating_add(league.cycles).saturating_add(extra);
    if extra == 0 { before.saturating_add(1)..=last } else { last..=last }
}

/// The fixtures and the cycles that the stored `ties` are waiting for. `ids` are the roster's.
pub(super) fn open_stage(
    league: &League,
    pairing: Pairing,
    ties: &[TieRecord],
    ids: &[BotId],
) -> (Fixtures, RangeInclusive<u32>) {
    let mut open = ties.iter().filter(|tie| !tie.is_over);
    let position = |bot| ids.iter().position(|&id| id == bot);
    let pair = |tie: &TieRecord| Some([position(tie.bot)?, position(tie.opponent?)?]);
    let fixtures = Fixtures::of_pairs(&Vec::from_iter(open.clone().filter_map(pair)), ids.len());
    let (round, cycles) = open.next().map_or((1, 0), |tie| (tie.round, tie.cycles));
    (fixtures, cycles_of_stage(league, pairing, round, cycles.saturating_sub(league.cycles)))
}
