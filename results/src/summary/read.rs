//! Ranks a league, in one pass over its matches.

use std::collections::{BTreeMap, HashMap};
use std::ops::RangeInclusive;

use arena_scoring::{Score, SeatResult, SideResult, Standing, Tally};

use super::analysis::{Analysis, SummaryOptions};
use super::lines::{AgainstLine, FaultNote, GauntletRole, Line, PairLine, SideLine, Summary};
use super::rounds;
use crate::{BotId, BotStatus, Error, LadderState, League, MatchId, MatchRecord, Problem, Store};

impl Summary {
    /// Ranks the league in `store` by `score`, or else by its own.
    pub fn read(store: &Store, score: Option<Score>) -> Result<Self, Error> {
        Self::read_with(store, score, &SummaryOptions::default())
    }

    /// The same without the pairs, which take most of the memory if there are many bots.
    pub fn read_standings(store: &Store, score: Option<Score>) -> Result<Self, Error> {
        let options = SummaryOptions { omits_pairs: true, ..SummaryOptions::default() };
        Self::read_with(store, score, &options)
    }

    /// As [`Summary::read`], with analyses of the same matches under the same score.
    pub fn read_with(
        store: &Store,
        score: Option<Score>,
        options: &SummaryOptions,
    ) -> Result<Self, Error> {
        store.snapshot(|| {
            let league = store.settings()?;
            let mut totals = Totals::new(store, &league, score)?;
            // Most leagues are complete, and one pass shows that too.
            if league.is_sampled() && store.last_cycle()? >= league.cycles {
                let mut whole = totals.clone();
                whole.add_up_to(store, league.cycles, |_| {})?;
                if whole.matches == league.scheduled() {
                    return Self::of(store, &league, whole, league.scheduled(), options);
                }
            }
            let (stored, whole_cycles) = totals.progress(store, &league, u32::MAX)?;
            totals.add_up_to(
                store,
                Totals::tail(&league, whole_cycles).unwrap_or(whole_cycles),
                |_| {},
            )?;
            Self::of(store, &league, totals, stored, options)
        })
    }

    /// Ranks `totals`, of a league that has `stored` matches that count.
    pub(crate) fn of(
        store: &Store,
        league: &League,
        mut totals: Totals,
        stored: u64,
        options: &SummaryOptions,
    ) -> Result<Self, Error> {
        let Totals { score, matches, decisions, whole_cycles, .. } = totals;
        let [stored, scheduled] =
            if league.ladder.is_some() { [matches; 2] } else { [stored, league.scheduled()] };
        for (id, figure) in store.exploitabilities()? {
            let position = totals.positions.get(&id).filter(|&&it| it < totals.active);
            position.into_iter().for_each(|&it| totals.lines[it].exploitability = Some(figure));
        }
        let (mut standings, pairs, analysis) = totals.finish(league, options);
        let shown =
            league.display_unit.as_ref().filter(|_| score.is_payoff() && league.pairing.is_none());
        standings.iter_mut().for_each(|line| {
            line.displayed = shown.zip(line.score).map(|(unit, score)| unit.show(score))
        });
        let League { game, seed, cycles, unit, pairing, ladder, .. } = league.clone();
        let mut summary = Self {
            pairing,
            ladder,
            rounds: None,
            planned_rounds: 0,
            game,
            score,
            seed,
            cycles,
            complete: stored == scheduled && ladder != Some(LadderState::Open),
            matches,
            stored,
            scheduled,
            decisions,
            standings,
            rejected: (!league.entries.is_empty()).then(|| league.rejected.clone()),
            costs: store.costs(&league.prices)?,
            pairs,
            analysis,
            stats: None,
            whole_cycles,
            shard: league.shard.filter(|shard| shard.count > 1),
            title: league.caption(),
            unit,
        };
        if let Some(pairing) = pairing {
            rounds::rank(&mut summary, store, league, pairing)?;
        }
        if options.times {
            summary.add_times(store)?;
        }
        Ok(summary)
    }

    fn add_times(&mut self, store: &Store) -> Result<(), Error> {
        let ids: HashMap<_, _> =
            store.roster()?.into_iter().map(|(id, bot, _)| (bot.label, id)).collect();
        let thinking = store.thinking()?;
        for line in &mut self.standings {
            if let Some(own) = thinking.get(&ids[&line.bot]).filter(|own| own.moves > 0) {
                line.mean_move_seconds = Some(own.total.as_secs_f64() / own.moves as f64);
                line.longest_move_seconds = Some(own.longest.as_secs_f64());
                if own.fuelled_moves > 0 {
                    line.mean_move_fuel = Some(own.total_fuel / own.fuelled_moves as f64);
                    line.most_move_fuel = Some(own.most_fuel);
                }
            }
        }
        Ok(())
    }
}

impl League {
    /// What tables and pages call its game: the name, and the settings that the user gave.
    pub fn caption(&self) -> String {
        crate::render::game_caption(&self.title, self.outside_game.as_ref().map(|_| &*self.game))
    }

    /// Fails if `score` needs luck that its matches do not have.
    pub(crate) fn require_luck_for(&self, score: Score) -> Result<(), Problem> {
        if score.takes_out_luck() && self.luck_for != Some(score) {
            return Err(Problem::NoLuck(score.name()));
        }
        Ok(())
    }

    pub(super) fn scheduled(&self) -> u64 {
        u64::from(self.cycle_size) * u64::from(self.cycles)
    }

    /// Whether its cycles are samples of the same thing. A ladder's are single meetings.
    pub(super) fn is_sampled(&self) -> bool {
        self.shard.is_none_or(|shard| shard.count == 1)
            && self.pairing.is_none()
            && self.ladder.is_none()
    }
}

/// The totals of the leading whole cycles, to which later ones can be added. Without a whole cycle,
/// those of all that is stored.
#[derive(Clone)]
pub(crate) struct Totals {
    pub(crate) score: Score,
    tally: Tally,
    /// The active bots first, so that their positions are their indices in the tally.
    lines: Vec<Line>,
    active: usize,
    positions: BTreeMap<BotId, usize>,
    table: Vec<SeatResult>,
    pub(super) matches: u64,
    decisions: u64,
    pub(crate) whole_cycles: u32,
    senseless: Option<MatchId>,
}

impl Totals {
    /// Up to the cycle `last`, the number of stored matches that count, and of whole cycles.
    pub(crate) fn progress(
        &self,
        store: &Store,
        league: &League,
        last: u32,
    ) -> Result<(u64, u32), Error> {
        if league.ladder.is_some() {
            return Ok((self.matches, league.cycles.min(last)));
        }
        let (later, whole_cycles) = store.progress(self.whole_cycles, last, league.cycle_size)?;
        Ok((self.matches + later, if league.is_sampled() { whole_cycles } else { 0 }))
    }

    /// What to [add up to](Self::add_up_to), if matches after the `whole_cycles` count too. They do when no cycle is
    /// whole, and on a ladder, whose meetings end in any order and are each a sample at once.
    pub(crate) fn tail(league: &League, whole_cycles: u32) -> Option<u32> {
        if league.ladder.is_some() { Some(u32::MAX) } else { (whole_cycles == 0).then_some(0) }
    }

    /// Adds what it lacks of the first `whole_cycles`, or all that is stored if that is 0. `visit`
    /// sees the same matches, and those among them that do not count.
    pub(crate) fn add_up_to(
        &mut self,
        store: &Store,
        whole_cycles: u32,
        mut visit: impl FnMut(&MatchRecord),
    ) -> Result<(), Error> {
        let cycles = self.lacking(whole_cycles);
        self.whole_cycles = whole_cycles;
        store.each_match(cycles, |played| {
            self.add(played);
            visit(played);
        })?;
        match self.senseless {
            Some(id) => Err(store.error(Problem::Damaged(format!("match {id} makes no sense")))),
            None => Ok(()),
        }
    }

    /// The cycles that [`Totals::add_up_to`] reads.
    pub(crate) fn lacking(&self, whole_cycles: u32) -> RangeInclusive<u32> {
        self.whole_cycles.saturating_add(1)..=if whole_cycles > 0 { whole_cycles } else { u32::MAX }
    }

    /// No match yet, to be ranked by `score` or else by the league's own.
    pub(crate) fn new(store: &Store, league: &League, score: Option<Score>) -> Result<Self, Error> {
        let score = score.unwrap_or(league.score);
        if league.pairing.is_some() && score != league.score {
            return Err(store.error(Problem::FixedScore(league.score.name())));
        }
        league.require_luck_for(score).map_err(|problem| store.error(problem))?;
        let mut roster = store.roster()?;
        roster.sort_by_key(|(_, _, status)| *status != BotStatus::Active);
        let active = roster.partition_point(|(_, _, status)| *status == BotStatus::Active);
        let positions = roster.iter().map(|(id, ..)| *id).zip(0..).collect();
        let is_gauntlet = !league.candidates.is_empty();
        let is_ranked = |label: &String| !is_gauntlet || league.candidates.contains(label);
        let ranked: Vec<_> = (0..active).filter(|&bot| is_ranked(&roster[bot].1.label)).collect();
        let lines = roster.into_iter().map(|(_, bot, status)| {
            let (is_ranked, disqualified) = (is_ranked(&bot.label), status != BotStatus::Active);
            let final_faults = league.final_faults.get(&bot.label).copied();
            let final_faults = final_faults.unwrap_or(league.max_faults.allowance(0) + 1);
            Line {
                // An active bot's rank is filled in at the end.
                rank: is_ranked.then_some(ranked.len() + 1),
                bot: bot.label,
                role: is_gauntlet.then_some(if is_ranked {
                    GauntletRole::Candidate
                } else {
                    GauntletRole::Opponent
                }),
                faults: if disqualified { final_faults } else { 0 },
                disqualified,
                ..Line::default()
            }
        });
        let lines = lines.collect();
        let tally = Tally::new(active, score, league.buy_in).with_sides(league.sides.len());
        let tally = if is_gauntlet { tally.with_candidates(ranked) } else { tally };
        Ok(Self {
            score,
            tally: if league.ladder.is_some() { tally.with_ladder() } else { tally },
            lines,
            active,
            positions,
            table: Vec::new(),
            matches: 0,
            decisions: 0,
            whole_cycles: 0,
            senseless: None,
        })
    }

    /// Parts of cycles are no samples, so they are all counted as one and give no interval.
    pub(super) fn add(&mut self, played: &MatchRecord) {
        self.table.clear();
        for seat in &played.seats {
            let Some(&bot) = self.positions.get(&seat.bot) else { continue };
            let line = &mut self.lines[bot];
            if let Some(fault) = seat.fault.as_ref().filter(|_| played.counted || line.disqualified)
            {
                line.first_fault.take_if(|first| first.id > played.id);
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

    fn finish(
        self,
        league: &League,
        options: &SummaryOptions,
    ) -> (Vec<Line>, Vec<PairLine>, Analysis) {
        let ranking = self.tally.finish();
        let labels: Vec<_> = self.lines.iter().map(|line| line.bot.as_str()).collect();
        let analysis = Analysis::of(&ranking, &labels, league, options);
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
        let against = |standing: &Standing| {
            let lines = standing.against.iter().map(|against| AgainstLine {
                opponent: labels[against.opponent].to_owned(),
                score: against.score,
                matches: against.matches,
            });
            lines.collect()
        };
        let line = |standing: &Standing| Line {
            rank: self.lines[standing.bot].rank.and(Some(standing.rank)),
            against: against(standing),
            forfeited_all: standing.forfeited_all,
            score: standing.score,
            low: standing.interval.map(|interval| interval.low),
            high: standing.interval.map(|interval| interval.high),
            exact: standing.is_exact,
            provisional: league.ladder.map(|_| standing.is_provisional),
            lead: standing.lead,
            bound: standing.bound,
            group: standing.group,
            matches: standing.matches,
            wins: standing.wins,
            sides: sides(&standing.sides),
            ..self.lines[standing.bot].clone()
        };
        let active = ranking.standings.iter().chain(&ranking.panel).map(line);
        let pairs =
            ranking.meetings.pairs().take_while(|_| !options.omits_pairs).map(|pair| PairLine {
                bot: self.lines[pair.bot].bot.clone(),
                opponent: self.lines[pair.opponent].bot.clone(),
                score: pair.score,
                matches: pair.matches,
                sides: sides(&pair.sides),
            });
        (
            active.chain(self.lines[self.active..].iter().cloned()).collect(),
            pairs.collect(),
            analysis,
        )
    }
}
