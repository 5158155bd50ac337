//! The inside of a worker process, which answers one request after another.

use std::fs::File;
use std::io::{ErrorKind, Write};
use std::time::{Duration, Instant};

use arena_core::referee::{Abort, Fault, FaultKind, Player, Stop};
use arena_core::{Game, Journal, Legal, Seat, Seed};
use arena_sdk::host::NoStart;

use super::beacon::{Beacon, Phase};
use super::code::{Code, Loader};
use super::inbox::{self, Inbox};
use super::loaded::{self, LoadedBot, Watched};
use super::protocol::{LibraryBot, Reply, Request};
use crate::job::{Job, Questioned, Seating};
use crate::system::{self, keeper};

/// How long a worker plays before it reports. It bounds what a kill loses, and how long other
/// workers wait for the rest of a slow batch.
const TIME_SLICE: Duration = Duration::from_millis(25);

/// Answers requests until the supervisor goes away. `own` is the library of a bot that is alone.
pub(super) fn serve(
    mut requests: File,
    mut replies: File,
    beacon: &Beacon,
    own: Option<Code>,
) -> ! {
    let (loader, game, bots, seated) = Default::default();
    let mut worker = Worker { beacon, own, loader, game, bots, seated };
    let (own_id, mut inbox) = (std::process::id(), Inbox::default());
    loop {
        let request = match inbox.fill(&mut requests).and_then(|()| inbox.take(u32::MAX)) {
            Ok(Some(request)) => request,
            Err(error) if error.kind() != ErrorKind::Interrupted => keeper::exit_now(0),
            _ => continue,
        };
        let reply = worker.answer(request).unwrap_or_else(|stop| match stop {
            Stop::Fault(fault) => Reply::Fault(fault),
            Stop::Abort(reason) => Reply::Broken(reason.to_string()),
        });
        // A copy of this process that a bot forked must not answer too.
        if std::process::id() != own_id {
            keeper::exit_now(0);
        }
        beacon.begin(Phase::Host, Seat::new(0));
        if inbox::frame(&reply).and_then(|frame| replies.write_all(&frame)).is_err() {
            keeper::exit_now(0);
        }
    }
}

struct Worker<'a> {
    beacon: &'a Beacon,
    own: Option<Code>,
    loader: Loader,
    game: Option<Box<dyn Game>>,
    bots: Vec<Option<LoadedBot>>,
    /// The player of the match that the supervisor referees.
    seated: Option<Watched<'a>>,
}

impl Worker<'_> {
    fn answer(&mut self, request: Request<'_>) -> Result<Reply, Stop> {
        Ok(match request {
            Request::Ping => Reply::Done,
            Request::Describe => {
                let plugin = self.loader.load(expected(self.own.as_ref())?);
                Reply::Manifest(plugin.and_then(|plugin| plugin.manifest()).map_err(Abort::new)?)
            }
            Request::Open(config) => {
                self.game = Some(config.game.build(config.headcount)?);
                Reply::Done
            }
            Request::Bots(bots) => self.replace_bots(bots).map(|()| Reply::Done)?,
            Request::Play(jobs) => self.play(&jobs)?,
            Request::Probe(seed) => Reply::Probed(self.probe(seed)?),
            Request::Sit(seating, role) => {
                let game = expected(self.game.as_deref())?;
                let bot = expected(self.bots[seating.bot].as_mut())?;
                match bot.sit(&mut self.loader, game, seating, || role, self.beacon)? {
                    Ok(player) => self.seated = Some(player),
                    Err(NoStart::Refused(reason)) => return Ok(Reply::Refused(reason)),
                    Err(NoStart::Fault(fault)) => return Err(fault.into()),
                }
                Reply::Done
            }
            Request::Act { view, legal } => {
                Reply::Acted(expected(self.seated.as_mut())?.act(&view, Legal::new(&legal))?)
            }
            Request::Observe { view } => {
                expected(self.seated.as_mut())?.observe(&view).map(|()| Reply::Done)?
            }
            Request::Question(id) => Reply::Answer(expected(self.seated.as_mut())?.answer(&id)?),
            Request::Leave => expected(self.seated.take())?.finish().map(|()| Reply::Done)?,
        })
    }

    /// Those that it has already stay loaded.
    fn replace_bots(&mut self, bots: Vec<Option<LibraryBot>>) -> Result<(), Stop> {
        let mut earlier = Vec::from_iter(self.bots.drain(..).flatten());
        let mut keep_or_make = |mut source: LibraryBot| {
            source.code = self.own.clone().unwrap_or(source.code);
            match earlier.iter().position(|bot| bot.source == source) {
                Some(index) => earlier.swap_remove(index),
                None => LoadedBot::new(source),
            }
        };
        self.bots = bots.into_iter().map(|bot| bot.map(&mut keep_or_make)).collect();
        // Those that leave run their code a last time.
        drop(earlier);
        loaded::require_default_mode()
    }

    fn play(&mut self, jobs: &[Job]) -> Result<Reply, Stop> {
        let (game, started) = (expected(self.game.as_deref())?, Instant::now());
        let mut outcomes = Vec::with_capacity(jobs.len());
        for (index, job) in jobs.iter().enumerate() {
            self.beacon.set_job(index);
            outcomes.push(job.play(game, &mut Journal::silent(), |seating| {
                let bot = expected(self.bots[seating.bot].as_mut())?;
                let role = || game.role(job.deal, seating.seat);
                let player = bot.sit(&mut self.loader, game, seating, role, self.beacon)?;
                player.map_err(Fault::from)?.guard_mode(bot)
            })?);
            if outcomes[index].verdict.has_fault() || started.elapsed() >= TIME_SLICE {
                break;
            }
        }
        // One bot's leak may then have kept another from opening a file.
        if system::is_short_of_descriptors() {
            return Err(Fault::new(FaultKind::Crash, "too many files were left open").into());
        }
        Ok(Reply::Played { outcomes, has_children: keeper::has_children() })
    }

    fn probe(&mut self, seed: Seed) -> Result<Option<f64>, Stop> {
        let (game, bot) = (expected(self.game.as_deref())?, expected(self.bots[0].as_mut())?);
        game.exploitability(seed, u32::MAX, &mut |seat, seed| {
            let (seating, role) = (Seating { bot: 0, seat, seed }, || game.role(seed, seat));
            let player = bot.sit(&mut self.loader, game, seating, role, self.beacon)?;
            Ok(Box::new(player.map_err(Fault::from)?))
        })
    }
}

/// What an earlier request should have set.
fn expected<T>(value: Option<T>) -> Result<T, Abort> {
    value.ok_or_else(|| Abort::new("a worker was asked out of turn"))
}
