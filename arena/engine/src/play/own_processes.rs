//! Bots in processes of their own, so that whatever goes wrong in a process is its bot's doing or
//! comes from outside.

use std::cell::RefCell;
use std::collections::HashSet;
use std::sync::Arc;
use std::time::{Duration, Instant};

use arena_core::referee::Stop;
use arena_core::{Journal, Rng, Seat, Seed};
use arena_sdk::host::NoStart;

use super::context::MatchContext;
use super::idle::{Idle, Owner, Room};
use super::remote_player::{Conduct, Home, RemotePlayer};
use crate::bots::{Bot, Connection, Isolation};
use crate::error::Result;
use crate::job::{Job, JobResult, Seating};

/// Whose process goes on to its next match.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Reuse {
    Nobody,
    /// Those whose isolation is [`Isolation::OwnProcess`], and the templates of confined bots.
    AsIsolated,
    Everybody,
}

pub(crate) struct OwnProcesses {
    context: MatchContext,
    bots: Arc<[Bot]>,
    reuse: Reuse,
    /// How long threads that outlast a match are watched.
    pub(super) grace: Duration,
    /// Whether matches are forked and calls deferred. A fault must then be confirmed without.
    pub(super) takes_shortcuts: bool,
    idle: RefCell<Idle>,
    /// The bots whose templates or forks have failed.
    unforked: RefCell<HashSet<usize>>,
    /// The bots that have had a fault which a shortcut may have caused. They are given no more.
    excused: RefCell<HashSet<usize>>,
    /// By seat.
    conduct: RefCell<[Conduct; Seat::MAX]>,
}

impl OwnProcesses {
    pub(crate) fn new(context: &MatchContext, bots: Arc<[Bot]>, reuse: Reuse) -> Self {
        let (grace, takes_shortcuts, idle, unforked, excused, conduct) = Default::default();
        Self {
            context: context.clone(),
            bots,
            reuse,
            grace,
            takes_shortcuts,
            idle,
            unforked,
            excused,
            conduct,
        }
    }

    pub(super) fn with_room(mut self, room: Room) -> Self {
        self.idle.get_mut().room = room;
        self
    }

    /// How many idle processes there is room for, if that has been too few.
    pub(super) fn capacity(&self) -> Option<usize> {
        self.idle.borrow().capacity
    }

    pub(super) fn replace_bots(&mut self, bots: Arc<[Bot]>) {
        let is_kept = |bot: usize| bots.get(bot) == Some(&self.bots[bot]);
        self.idle.get_mut().retain(|owner| !matches!(*owner, Owner::Bot(bot) if !is_kept(bot)));
        self.unforked.get_mut().retain(|&bot| is_kept(bot));
        self.excused.get_mut().retain(|&bot| is_kept(bot));
        self.bots = bots;
    }

    /// Makes the bots of `job` start afresh.
    pub(super) fn cool(&mut self, job: &Job) {
        let seated = Vec::from_iter(job.seats.iter().map(|seat| self.owner(seat.0)));
        self.idle.get_mut().retain(|owner| !seated.contains(owner));
    }

    /// Referees a match, and tells what was seen of each seat.
    pub(crate) fn play(&self, job: &Job) -> Result<(JobResult, Vec<Conduct>)> {
        let sit = |seating| self.sit(seating, job.deal);
        let outcome = job.play(self.context.game.as_ref(), &mut Journal::silent(), sit)?;
        Ok((outcome, self.take_conduct()))
    }

    /// Seats a bot in the match on `deal`. A refusal is now a fault like any other.
    pub(crate) fn sit(&self, seating: Seating, deal: Seed) -> Result<RemotePlayer<'_>, Stop> {
        Ok(self.offer_seat(seating, deal)?.map_err(NoStart::Refused)?)
    }

    /// The inner error is the bot's reason for refusing.
    pub(super) fn offer_seat(
        &self,
        seating: Seating,
        deal: Seed,
    ) -> Result<Result<RemotePlayer<'_>, String>, Stop> {
        let started = Instant::now();
        let seat = |connection, took_shortcut, is_fork| {
            let conduct = Conduct { took_shortcut, is_fork, ..Conduct::default() };
            RemotePlayer::sit(self, (seating, deal), connection, conduct, started)
        };
        let (bot @ Bot { kind, settings, .. }, context) = (&self.bots[seating.bot], &self.context);
        if self.reuse == Reuse::AsIsolated && context.isolation(bot) == Isolation::FreshProcess {
            match self.fork(seating)?.map(|fork| seat(fork, true, true)) {
                None | Some(Err(Stop::Fault(_)) | Ok(Err(_))) => {}
                Some(seated) => return seated,
            }
        } else if let Some(warm) = self.take_idle(seating.bot) {
            match (warm.may_exit(), seat(warm, true, false)) {
                (true, Err(Stop::Fault(_)) | Ok(Err(_))) => {}
                (_, seated) => return seated,
            }
        }
        kind.verify()?;
        seat(kind.launch(&context.supervision, &context.config, settings)?, false, false)
    }

    fn owner(&self, bot: usize) -> Owner {
        let kind = &self.bots[bot].kind;
        if kind.shares_processes() { Owner::Kind(kind.clone()) } else { Owner::Bot(bot) }
    }

    fn take_idle(&self, bot: usize) -> Option<Box<dyn Connection>> {
        self.idle.borrow_mut().take(&self.owner(bot))
    }

    fn may_take_shortcut(&self, bot: usize) -> bool {
        self.takes_shortcuts && !self.excused.borrow().contains(&bot)
    }

    /// A fork of the bot's template, if it can have one. It fails only with an abort.
    fn fork(&self, seating: Seating) -> Result<Option<Box<dyn Connection>>, Stop> {
        let (bot, context) = (&self.bots[seating.bot], &self.context);
        if !self.may_take_shortcut(seating.bot)
            || !context.limits().sandbox
            || self.unforked.borrow().contains(&seating.bot)
        {
            return Ok(None);
        }
        let launch = || {
            bot.kind.verify()?;
            // The template must never see a deal or a seed of the league's.
            let seed = Rng::new(0).seed();
            context.with_start(Seating { seed, ..seating }, seed, Some(bot), |rehearsal| {
                bot.kind.launch_template(
                    &context.supervision,
                    &context.config,
                    &bot.settings,
                    rehearsal,
                )
            })
        };
        let template = self.take_idle(seating.bot).map_or_else(launch, |idle| Ok(Some(idle)));
        match template.and_then(|it| it.map(|mut it| Ok((it.fork()?, it))).transpose()) {
            Ok(Some((true, fork))) => return Ok(Some(fork)),
            Err(Stop::Abort(abort)) => return Err(abort.into()),
            Ok(None) => {}
            _ => _ = self.unforked.borrow_mut().insert(seating.bot),
        }
        Ok(None)
    }

    /// What was seen of each seat since this was last asked. Their players must have been dropped.
    pub(crate) fn take_conduct(&self) -> Vec<Conduct> {
        self.conduct.take().into_iter().take(self.context.game.info().seats()).collect()
    }
}

impl Home for OwnProcesses {
    fn context(&self) -> &MatchContext {
        &self.context
    }

    fn bot(&self, position: usize) -> &Bot {
        &self.bots[position]
    }

    /// Under a clock, a bot must be told what its earlier calls have left it.
    fn may_defer(&self, position: usize) -> bool {
        self.may_take_shortcut(position) && self.context.limits().clock.is_none()
    }

    fn grace(&self) -> Duration {
        self.grace
    }

    fn leave(
        &self,
        Seating { bot, seat, .. }: Seating,
        conduct: Conduct,
        sound: Option<Box<dyn Connection>>,
    ) {
        let Conduct { is_fork, is_excusable, memory, .. } = conduct;
        if is_excusable {
            self.excused.borrow_mut().insert(bot);
        }
        self.conduct.borrow_mut()[seat.index()] = conduct;
        let is_wanted = match self.reuse {
            Reuse::Nobody => false,
            Reuse::AsIsolated => self.context.isolation(&self.bots[bot]) == Isolation::OwnProcess,
            Reuse::Everybody => true,
        };
        let kept = sound.and_then(|mut connection| {
            let process = connection.process();
            let size = process.meter.footprint();
            let is_kept = match is_fork {
                true => process.end_fork(),
                // One that leaks is replaced before it costs a match.
                false => is_wanted && memory <= process.meter.memory_limit() / 2,
            };
            is_kept.then_some((connection, size))
        });
        match kept {
            Some((connection, size)) => {
                self.idle.borrow_mut().add(self.owner(bot), connection, size)
            }
            None if is_fork => _ = self.unforked.borrow_mut().insert(bot),
            None => {}
        }
    }
}
