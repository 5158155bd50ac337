//! One pass over a league's matches.

use std::collections::HashMap;

use arena_scoring::{Score, SeatResult, SideResult, Tally};

use super::analysis::{Analysis, Questions};
use super::{FaultNote, Line, PairLine, SideLine};
use crate::{BotId, BotStatus, Error, League, MatchId, MatchRecord, Problem, SeatRecord, Store};

impl SeatRecord {
    /// How it ended, for the bot that scoring knows as `bot`.
    pub(crate) fn result(&self, bot: usize) -> SeatResult {
        SeatResult { bot, payoff: self.payoff, place: self.place, buy_ins: self.buy_ins }
    }
}

/// The totals of one pass over the matches.
pub(super) struct Count {
    tally: Tally,
    /// The active bots first, so that their positions are their indices in the tally.
    lines: Vec<Line>,
    active: usize,
    positions: HashMap<BotId, usize>,
    table: Vec<SeatResult>,
    pub(super) matches: u64,
    pub(super) decisions: u64,
    pub(super) whole_cycles: u32,
    senseless: Option<MatchId>,
}

impl Count {
    /// Counts the first `whole_cycles`, or all that is stored if that is 0.
    pub(super) fn read(
        store: &Store,
        league: &League,
        score: Score,
        whole_cycles: u32,
    ) -> Result<Self, Error> {
        let mut count = Self::new(store, league, score, whole_cycles)?;
        let last = if whole_cycles > 0 { whole_cycles } else { u32::MAX };
        store.each_match(1..=last, |played| count.add(played))?;
        match count.senseless {
            Some(id) => Err(store.error(Problem::Damaged(format!("match {id} makes no sense")))),
            None => Ok(count),
        }
    }

    fn new(store: &Store, league: &League, score: Score, whole_cycles: u32) -> Result<Self, Error> {
        let mut roster = store.roster()?;
        roster.sort_by_key(|(_, _, status)| *status != BotStatus::Active);
        let active = roster.partition_point(|(_, _, status)| *status == BotStatus::Active);
        let positions = roster.iter().map(|(id, ..)| *id).zip(0..).collect();
        let probed = store.exploitabilities()?;
        let lines = roster.into_iter().map(|(id, bot, status)| match status {
            BotStatus::Active => {
                Line { bot: bot.label, exploitability: probed.get(&id).copied(), ..Line::default() }
            }
            _ => Line {
                rank: active + 1,
                bot: bot.label,
                faults: u64::from(league.max_faults) + 1,
                disqualified: true,
                ..Line::default()
            },
        });
        Ok(Self {
            tally: Tally::new(active, score, league.buy_in).with_sides(league.sides.len()),
            lines: lines.collect(),
            active,
            positions,
            table: Vec::new(),
            matches: 0,
            decisions: 0,
            whole_cycles,
            senseless: None,
        })
    }

    /// Parts of cycles are no samples, so they are all counted as one and give no interval.
    fn add(&mut self, played: &MatchRecord) {
        self.table.clear();
        for seat in &played.seats {
            let Some(&bot) = self.positions.get(&seat.bot) else { continue };
            let line = &mut self.lines[bot];
            if let Some(fault) = seat.fault.as_ref().filter(|_| played.counted || line.disqualified)
            {
                let note = || FaultNote { id: played.id, fault: fault.clone() };
                line.first_fault.get_or_insert_with(note);
            }
            if played.counted && bot < self.active && seat.buy_ins > 0 {
                line.faults += u64::from(seat.fault.is_some());
                line.repairs += u64::from(seat.repairs);
                self.table.push(seat.result(bot));
            }
        }
        if self.table.len() == played.seats.len() {
            let sample = if self.whole_cycles > 0 { played.id.cycle } else { 1 };
            self.tally.add(sample, played.digest, &self.table);
            self.matches += 1;
            self.decisions = self.decisions.saturating_add(played.decisions);
        } else if played.counted {
            self.senseless.get_or_insert(played.id);
        }
    }

    pub(super) fn finish(
        self,
        league: &League,
        questions: &Questions,
    ) -> (Vec<Line>, Vec<PairLine>, Analysis) {
        let ranking = self.tally.finish();
        let labels: Vec<_> = self.lines.iter().map(|line| line.bot.as_str()).collect();
        let analysis = Analysis::of(&ranking, &labels, league.zero_sum, questions);
        let sides = |sides: &[SideResult]| {
            let named = league.sides.iter().cloned().zip(sides);
            named
                .map(|(side, &SideResult { score, matches, wins, losses })| SideLine {
                    side,
                    score,
                    matches,
                    wins,
                    losses,
                })
                .collect()
        };
        let ranked = ranking.standings.iter().map(|standing| Line {
            rank: standing.rank,
            score: standing.score,
            low: standing.interval.map(|interval| interval.low),
            high: standing.interval.map(|interval| interval.high),
            exact: standing.is_exact,
            lead: standing.lead,
            bound: standing.bound,
            group: standing.group,
            matches: standing.matches,
            wins: standing.wins,
            sides: sides(&standing.sides),
            ..self.lines[standing.bot].clone()
        });
        let pairs =
            ranking.meetings.pairs().take_while(|_| !questions.omits_pairs).map(|pair| PairLine {
                bot: self.lines[pair.bot].bot.clone(),
                opponent: self.lines[pair.opponent].bot.clone(),
                score: pair.score,
                matches: pair.matches,
                sides: sides(&pair.sides),
            });
        (
            ranked.chain(self.lines[self.active..].iter().cloned()).collect(),
            pairs.collect(),
            analysis,
        )
    }
}
