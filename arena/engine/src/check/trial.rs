//! Plays one bot through one game, three times over.
//!
//! First each match has a fresh process, which finds faults. Then each is played again in another,
//! where other actions mean that the bot is not deterministic. Then all are played in one process,
//! where other actions mean that it keeps state. So do they in a match against itself. A bot that
//! thinks by the clock is only checked for faults.

use arena_core::referee::{Player, Stop, Verdict};
use arena_core::{Journal, Seat};

use super::finding::{CheckResult, Costs, Finding};
use crate::error::Result;
use crate::event::Notice;
use crate::job::{Job, Seating};
use crate::play::{self, Conduct, MatchContext, OwnProcesses, Readiness, Reuse, SharedWorker};
use crate::roster::{self, Entrant};
use crate::thinking::Thinking;
use crate::{seeds, worker};

/// At a larger table, the first seats and the last one stand for all.
const MOST_SEATS: usize = 3;

pub(super) struct Trial<'a> {
    pub(super) context: &'a MatchContext,
    pub(super) candidate: &'a Entrant,
    /// It has every other seat, and runs in this process.
    pub(super) opponent: &'a Entrant,
    pub(super) seed: u64,
    pub(super) cycles: u32,
}

/// A cycle, and the candidate's seat.
type CycleAndSeat = (u32, Seat);

impl Trial<'_> {
    /// `game` is as it would be typed.
    pub(super) fn run(&self, game: String) -> Result<Finding> {
        let (bot, (costs, is_clocked, printed)) =
            (self.candidate.label().to_owned(), Default::default());
        let mut finding =
            Finding { bot, game, costs, result: CheckResult::Passed, is_clocked, printed };
        finding.result = self.examine(&mut finding)?;
        Ok(finding)
    }

    /// Notes in `seen` all but the result.
    fn examine(&self, seen: &mut Finding) -> Result<CheckResult> {
        let (context, mut bots) = (self.context, [self.candidate.bot()]);
        match play::readiness(context, &bots)?.pop() {
            Some(Readiness::Refuses(reason)) => return Ok(CheckResult::Refused(reason)),
            Some(Readiness::OneSided(_, games)) => bots[0].games = games.into(),
            _ => {}
        }
        play::note_isolation(context, &bots[0]);
        let (own, seats) = (bots[0].seats(context.game.info()), context.game.info().seats());
        let is_typical = |seat: &Seat| seat.index() + 1 < MOST_SEATS || seat.index() + 1 == seats;
        let in_cycle = |cycle| own.clone().filter(is_typical).map(move |seat| (cycle, seat));
        let matches: Vec<CycleAndSeat> = (1..=self.cycles).flat_map(in_cycle).collect();

        let fresh = OwnProcesses::new(context, bots.clone().into(), Reuse::Nobody);
        let kept = OwnProcesses::new(context, bots.clone().into(), Reuse::Everybody);
        let in_order = || matches.iter().enumerate();
        let first = in_order().map(|each| (each, &fresh, CheckResult::Passed));
        let again = in_order().map(|each| (each, &fresh, CheckResult::NotDeterministic));
        // The first match comes once more, so that it too is played after all the others.
        let together = in_order().chain(in_order().take(1));
        let together = together.map(|each| (each, &kept, CheckResult::KeepsState));
        let mut digests = Vec::new();
        for ((index, &(cycle, seat)), processes, if_different) in first.chain(again).chain(together)
        {
            let (mut verdict, conduct) = self.play(processes, (cycle, seat))?;
            let Conduct { output, memory, thinking, startup, is_clocked, .. } = conduct;
            let Thinking { moves, total: thinking, longest: slowest_move } = thinking;
            let own = verdict.seats.swap_remove(seat.index());
            let (startup, repairs) = (startup.unwrap_or_default(), own.repairs.into());
            seen.is_clocked |= is_clocked;
            seen.costs = seen.costs.with(&Costs {
                matches: 1,
                moves,
                thinking,
                slowest_move,
                startup,
                memory,
                repairs,
            });
            if let Some(fault) = own.fault {
                let bots = || self.lineup(seat).map(Entrant::as_typed).collect();
                let replay = std::ptr::eq(processes, &fresh).then(|| (cycle, bots()));
                return Ok(CheckResult::Fault { fault, output, replay });
            }
            if seen.printed.is_empty() {
                seen.printed = output;
            }
            match digests.get(index) {
                None => digests.push(verdict.digest),
                Some(&digest) if digest != verdict.digest && !seen.is_clocked => {
                    return Ok(if_different);
                }
                Some(_) => {}
            }
        }
        let can_share = bots[0].in_worker().is_some()
            && !context.limits().sandbox
            && context.limits().clock.is_none()
            && !seen.is_clocked;
        let is_stateful = can_share && own.count() == seats && self.disturbs_its_copies(&fresh)?;
        Ok(if is_stateful { CheckResult::KeepsState } else { CheckResult::Passed })
    }

    /// Whether a match against itself goes otherwise in one process than apart.
    fn disturbs_its_copies(&self, apart: &OwnProcesses) -> Result<bool> {
        let (bot, seats) = (self.candidate.bot(), self.context.game.info().seats());
        let (deal, own) = seeds::for_match(self.seed, 1, &vec![self.candidate.label(); seats]);
        let job = Job::new(deal, vec![0; seats], own);
        let alone = apart.play(&job)?.0.verdict;
        let together = SharedWorker::new(self.context, [bot.clone()].into()).play(&[job])?;
        let is_news = !alone.has_fault() && bot.kind.reason_for_isolation().is_none();
        if let Some(trouble) = together.trouble.filter(|trouble| is_news && trouble.seat.is_some())
        {
            let (bot, fault) = (bot.label.to_string(), trouble.fault);
            self.context.engine().notify(Notice::FailedOnlyInSharedWorker { bot, fault });
        }
        Ok(!alone.has_fault()
            && together.outcomes.iter().any(|it| it.verdict.digest != alone.digest))
    }

    fn play(
        &self,
        processes: &OwnProcesses,
        (cycle, own): CycleAndSeat,
    ) -> Result<(Verdict, Conduct)> {
        let mut labels = Vec::from_iter(self.lineup(own).map(|bot| bot.label().to_owned()));
        roster::number_repeats(&mut labels);
        let labels = Vec::from_iter(labels.iter().map(String::as_str));
        let ((deal, seeds), game) =
            (seeds::for_match(self.seed, cycle, &labels), &*self.context.game);
        let sit = |seating: Seating| -> Result<Box<dyn Player>, Stop> {
            Ok(match self.opponent.bot().in_worker().filter(|_| seating.seat != own) {
                Some(opponent) => Box::new(worker::sit_here(
                    opponent,
                    game,
                    seating,
                    deal,
                    self.context.limits(),
                )?),
                None => Box::new(processes.sit(seating, deal)?),
            })
        };
        let job = Job::new(deal, vec![0; labels.len()], seeds);
        let verdict = job.play(game, &mut Journal::silent(), sit)?.verdict;
        Ok((verdict, processes.take_conduct().swap_remove(own.index())))
    }

    /// Who sits in each seat when the candidate has `own`.
    fn lineup(&self, own: Seat) -> impl Iterator<Item = &Entrant> {
        let seats = Seat::all(self.context.game.info().seats());
        seats.map(move |seat| if seat == own { self.candidate } else { self.opponent })
    }
}
