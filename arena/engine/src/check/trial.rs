//! Plays one bot through one game, twice over.
//!
//! The first round finds faults. In the second, other actions mean that the bot is not deterministic.
//! Under `--trust` all are then played in one process, where other actions mean that it keeps state. So
//! do they in a match against itself. A bot that says that it is unrepeatable is only checked for faults.

use arena_core::Seat;
use arena_core::referee::Verdict;

use super::finding::{CheckResult, Costs, Finding};
use crate::bots::{Bot, Report};
use crate::context::MatchContext;
use crate::error::Result;
use crate::job::Job;
use crate::play::{self, Readiness, Runtimes, SharedWorker};
use crate::roster::{self, Entrant};
use crate::seeds::LeagueLuck;
use crate::thinking::Thinking;

/// At a larger table, the first seats and the last one stand for all.
const MOST_SEATS: usize = 3;

pub(crate) struct Trial<'a> {
    pub(crate) context: &'a MatchContext,
    pub(crate) candidate: &'a Entrant,
    /// It has every other seat.
    pub(crate) opponent: &'a Entrant,
    pub(crate) seed: u64,
    pub(crate) cycles: u32,
}

/// A cycle, and the candidate's seat.
type CycleAndSeat = (u32, Seat);

impl Trial<'_> {
    /// `game` is as it would be typed.
    pub(crate) fn run(&self, game: String) -> Result<Finding> {
        let (bot, (costs, is_clocked, is_unrepeatable, printed)) =
            (self.candidate.label().to_owned(), Default::default());
        let mut finding = Finding {
            bot,
            game,
            costs,
            result: CheckResult::Passed,
            is_clocked,
            is_unrepeatable,
            printed,
        };
        finding.result = self.examine(&mut finding)?;
        Ok(finding)
    }

    /// Notes in `seen` all but the result.
    fn examine(&self, seen: &mut Finding) -> Result<CheckResult> {
        let (context, mut bots) = (self.context, [self.candidate.bot(), self.opponent.bot()]);
        match play::readiness(context, &bots[..1])?.pop() {
            Some(Readiness::Refuses(reason)) => return Ok(CheckResult::Refused(reason)),
            Some(Readiness::OneSided(_, games, _)) => bots[0].games = games.into(),
            _ => {}
        }
        let (own, seats) = (bots[0].seats(context.game.info()), context.game.info().seats());
        let is_typical = |seat: &Seat| seat.index() + 1 < MOST_SEATS || seat.index() + 1 == seats;
        let in_cycle = |cycle| own.clone().filter(is_typical).map(move |seat| (cycle, seat));
        let matches: Vec<CycleAndSeat> = (1..=self.cycles).flat_map(in_cycle).collect();

        let mut digests = Vec::new();
        let on_trust = bots[0].is_trusted(context.limits()).then_some(CheckResult::KeepsState);
        for if_different in
            [CheckResult::Passed, CheckResult::NotDeterministic].into_iter().chain(on_trust)
        {
            let (runtimes, is_trusting) =
                (Runtimes::new(context), matches!(if_different, CheckResult::KeepsState));
            // The first match comes once more, so that it too is played after all the others.
            let in_order = matches.iter().enumerate();
            for (index, &(cycle, seat)) in in_order.clone().chain(in_order.take(is_trusting.into()))
            {
                let (mut verdict, report) =
                    self.play(&runtimes, &bots, (cycle, seat), is_trusting)?;
                let Report {
                    output, memory, thinking, startup, is_clocked, is_unrepeatable, ..
                } = report;
                let Thinking { moves, total: thinking, longest: slowest_move, fuel } = thinking;
                let own = verdict.seats.swap_remove(seat.index());
                let costs = Costs {
                    matches: 1,
                    moves,
                    thinking,
                    slowest_move,
                    fuel,
                    startup,
                    memory,
                    repairs: own.repairs.into(),
                };
                seen.costs = seen.costs.with(&costs);
                seen.is_clocked |= is_clocked;
                seen.is_unrepeatable |= is_unrepeatable;
                if let Some(fault) = own.fault {
                    let replay = (!is_trusting)
                        .then(|| (cycle, self.lineup(seat).map(Entrant::as_typed).collect()));
                    return Ok(CheckResult::Fault { fault, output, replay });
                }
                if seen.printed.is_empty() {
                    seen.printed = output;
                }
                match digests.get(index) {
                    None => digests.push(verdict.digest),
                    Some(&digest) if digest != verdict.digest => return Ok(if_different),
                    Some(_) => {}
                }
            }
            if seen.is_unrepeatable {
                return Ok(CheckResult::Passed);
            }
        }
        let shares = bots[0].is_trusted(context.limits()) && bots[0].may_share(context.limits());
        let is_stateful = shares && own.count() == seats && self.disturbs_its_copies(&bots[..1])?;
        Ok(if is_stateful { CheckResult::KeepsState } else { CheckResult::Passed })
    }

    /// Whether a match of the one of `bots` against itself goes otherwise in one process than apart.
    fn disturbs_its_copies(&self, bots: &[Bot]) -> Result<bool> {
        let seats = self.context.game.info().seats();
        let job = Job::in_league(
            (LeagueLuck::by_label(self.seed), 1),
            vec![0; seats],
            &vec![self.candidate.label(); seats],
        );
        let alone = Runtimes::new(self.context).play(bots, &job, false, None)?.0.verdict;
        let together = SharedWorker::new(self.context, bots.into()).play(&[job])?;
        let differs = together.outcomes.iter().any(|it| it.verdict.digest != alone.digest);
        Ok(!alone.has_fault() && (differs || together.trouble.is_some_and(|it| it.must_recur)))
    }

    /// `bots` are the candidate and the opponent.
    fn play(
        &self,
        runtimes: &Runtimes,
        bots: &[Bot],
        (cycle, own): CycleAndSeat,
        is_trusting: bool,
    ) -> Result<(Verdict, Report)> {
        let mut labels = Vec::from_iter(self.lineup(own).map(|bot| bot.label().to_owned()));
        roster::number_repeats(&mut labels);
        let positions = Seat::all(labels.len()).map(|seat| usize::from(seat != own));
        let job = Job {
            is_recorded: true,
            ..Job::in_league((LeagueLuck::by_label(self.seed), cycle), positions, &labels)
        };
        // Under trust, a fault that a clean process does not have is the very thing to find.
        let (outcome, mut reports) = match is_trusting {
            true => runtimes.play(bots, &job, true, None)?,
            false => play::play_until_it_counts(runtimes, bots, &job, false, None)?.0,
        };
        Ok((outcome.verdict, reports.swap_remove(own.index())))
    }

    /// Who sits in each seat when the candidate has `own`.
    fn lineup(&self, own: Seat) -> impl Iterator<Item = &Entrant> {
        let seats = Seat::all(self.context.game.info().seats());
        seats.map(move |seat| if seat == own { self.candidate } else { self.opponent })
    }
}
