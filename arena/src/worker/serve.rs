//! The inside of a worker process.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::fs::File;
use std::io::{ErrorKind, Write};
use std::time::{Duration, Instant};

use arena_games::referee::{Fault, FaultKind, Player, Stop, Verdict};
use arena_games::{Action, Game, Legal, Seat, Seed, Word};
use arena_sdk::host::{NoStart, PlayerFactory, Seated};

use super::beacon::{Beacon, Phase};
use super::inbox::{self, Inbox};
use super::protocol::{Answers, Body, BotSource, Job, Reply, Request};

use crate::library::Code;
use crate::linux::{self, keeper};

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
    let mut worker =
        Worker { beacon, own, game: None, bots: Vec::new(), seated: None, question: None };
    let (own_id, mut inbox) = (std::process::id(), Inbox::default());
    loop {
        let request = match inbox.fill(&mut requests).and_then(|()| inbox.take(u32::MAX)) {
            Ok(Some(request)) => request,
            Err(error) if error.kind() != ErrorKind::Interrupted => linux::exit_now(0),
            _ => continue,
        };
        let reply = worker.answer(request).unwrap_or_else(Reply::Broken);
        // A copy of this process that a bot forked must not answer too.
        if std::process::id() != own_id {
            linux::exit_now(0);
        }
        beacon.begin(Phase::Host);
        if inbox::frame(&reply).and_then(|frame| replies.write_all(&frame)).is_err() {
            linux::exit_now(0);
        }
    }
}

/// Seats a library's bot in this very process, where no limit holds and a debugger sees it.
pub(crate) fn sit_here(
    source: &BotSource,
    game: &dyn Game,
    seed: Seed,
    seat: Seat,
    deal: Seed,
) -> Result<Seated, Fault> {
    let (mut bot, unwatched) = (Bot::new(source.clone()), Beacon::default());
    let loaded = bot.sit(game, seat, seed, || game.role(deal, seat), &unwatched);
    Ok(loaded.map_err(|reason| Fault::new(FaultKind::Crash, reason))??.player)
}

struct Worker<'a> {
    beacon: &'a Beacon,
    own: Option<Code>,
    game: Option<Box<dyn Game>>,
    bots: Vec<Bot>,
    /// The player of the match that the supervisor referees.
    seated: Option<Watched<'a>>,
    question: Option<String>,
}

impl Worker<'_> {
    fn answer(&mut self, request: Request) -> Result<Reply, String> {
        const TOO_EARLY: &str = "a worker was asked out of turn";
        let stopped = |stop: Stop| {
            stop.into_fault().map_or_else(|abort| Reply::Broken(abort.to_string()), Reply::Fault)
        };
        let done = |result: Result<(), Stop>| result.map_or_else(stopped, |()| Reply::Done);
        Ok(match request {
            Request::Ping => Reply::Done,
            Request::Describe => {
                Reply::Manifest(self.own.as_ref().ok_or(TOO_EARLY)?.load()?.manifest()?)
            }
            Request::Open(venue) => {
                self.game = Some(venue.game.build(venue.entrants).map_err(|why| why.to_string())?);
                self.question = venue.question;
                self.answer(Request::Bots(venue.bots))?
            }
            Request::Bots(mut sources) => {
                if let (Some(own), [only]) = (&self.own, &mut sources[..]) {
                    only.body = Body::Library(own.clone());
                }
                let mut earlier = std::mem::take(&mut self.bots);
                let keep_or_make =
                    |source| match earlier.iter().position(|bot| bot.source == source) {
                        Some(index) => earlier.swap_remove(index),
                        None => Bot::new(source),
                    };
                self.bots = sources.into_iter().map(keep_or_make).collect();
                Reply::Done
            }
            Request::Play(jobs) => {
                let game = self.game.as_deref().ok_or(TOO_EARLY)?;
                let question = self.question.as_deref();
                let (verdicts, answers) = play(game, &mut self.bots, &jobs, question, self.beacon)?;
                Reply::Played { verdicts, answers, has_children: keeper::has_children() }
            }
            Request::Probe { bot, seed } => {
                let game = self.game.as_deref().ok_or(TOO_EARLY)?;
                let found = probe(game, &mut self.bots[bot], seed, self.beacon);
                found.map_or_else(stopped, Reply::Probed)
            }
            Request::Sit { bot, seat, seed, role } => {
                let game = self.game.as_deref().ok_or(TOO_EARLY)?;
                let seated = self.bots[bot].sit(game, seat, seed, || role, self.beacon)?;
                seated
                    .map(|seated| self.seated = Some(seated))
                    .map_or_else(Reply::NoStart, |()| Reply::Done)
            }
            Request::Act { view, legal } => {
                let action = self.seated.as_mut().ok_or(TOO_EARLY)?.act(&view, Legal::new(&legal));
                action.map_or_else(stopped, Reply::Acted)
            }
            Request::Observe { view } => {
                done(self.seated.as_mut().ok_or(TOO_EARLY)?.observe(&view))
            }
            Request::Ask => {
                let answer = self.seated.as_mut().ok_or(TOO_EARLY)?.ask(self.question.as_deref());
                answer.map_or_else(stopped, Reply::Answered)
            }
            Request::Leave => done(self.seated.take().ok_or(TOO_EARLY)?.finish()),
        })
    }
}

fn play(
    game: &dyn Game,
    bots: &mut [Bot],
    jobs: &[Job],
    question: Option<&str>,
    beacon: &Beacon,
) -> Result<(Vec<Verdict>, Vec<Answers>), String> {
    let started = Instant::now();
    let mut verdicts = Vec::with_capacity(jobs.len());
    let (mut players, mut answers) = (Vec::new(), Vec::new());
    for (index, job) in jobs.iter().enumerate() {
        beacon.set_job(index);
        for (seat, &(bot, seed)) in Seat::all(job.seats.len()).zip(&job.seats) {
            let role = || game.role(job.deal, seat);
            players.push(bots[bot].sit(game, seat, seed, role, beacon)?.map_err(Stop::from));
        }
        let played = job.play(game, players.drain(..), |player| player.ask(question));
        let (verdict, given) = played.map_err(|abort| abort.to_string())?;
        verdicts.push(verdict);
        answers.extend(question.map(|_| given));
        if verdicts[index].has_fault() || started.elapsed() >= TIME_SLICE {
            break;
        }
    }
    Ok((verdicts, answers))
}

fn probe(game: &dyn Game, bot: &mut Bot, seed: Seed, beacon: &Beacon) -> Result<Option<f64>, Stop> {
    game.exploitability(seed, u32::MAX, &mut |seat, seed| {
        let loaded = bot.sit(game, seat, seed, || game.role(seed, seat), beacon);
        Ok(Box::new(loaded.map_err(|reason| Fault::new(FaultKind::Crash, reason))??))
    })
}

/// An entrant, which is loaded when it first plays.
struct Bot {
    source: BotSource,
    /// By position in the source's `by_role`, with `None` for its other roles.
    ready: BTreeMap<Option<usize>, PlayerFactory>,
}

impl Bot {
    fn new(source: BotSource) -> Self {
        Self { source, ready: BTreeMap::new() }
    }

    /// The outer error means that the library cannot be loaded.
    fn sit<'a>(
        &mut self,
        game: &dyn Game,
        seat: Seat,
        seed: Seed,
        role: impl FnOnce() -> String,
        beacon: &'a Beacon,
    ) -> Result<Result<Watched<'a>, NoStart>, String> {
        beacon.begin(Phase::StartUp);
        let BotSource { body, name, values, by_role, .. } = &self.source;
        let Body::Library(code) = body else { return Err(format!("`{name}` is no library")) };
        let role = (!by_role.is_empty()).then(role);
        let variant = by_role.iter().position(|(name, _)| Some(name) == role.as_ref());
        let entrant = match self.ready.entry(variant) {
            Entry::Occupied(ready) => ready.into_mut(),
            Entry::Vacant(slot) => {
                let values = variant.map_or(values, |variant| &by_role[variant].1);
                let plugin = code.load().map_err(|reason| format!("`{name}`: {reason}"))?;
                match plugin.enter(name, values, game.info().family, game.rules()) {
                    Ok(entrant) => slot.insert(entrant),
                    Err(no_start) => return Ok(Err(no_start)),
                }
            }
        };
        Ok(entrant.create(seat, seed).map(|player| Watched { player, beacon }))
    }
}

/// A player whose every call shows on the beacon.
struct Watched<'a> {
    player: Seated,
    beacon: &'a Beacon,
}

impl Watched<'_> {
    fn ask(&mut self, question: Option<&str>) -> Result<Vec<u8>, Stop> {
        let Some(id) = question else { return Ok(Vec::new()) };
        self.beacon.begin(Phase::Move);
        Ok(self.player.extension(id, &[])?.unwrap_or_default())
    }
}

impl Player for Watched<'_> {
    #[inline]
    fn act(&mut self, view: &[Word], legal: Legal<'_>) -> Result<Action, Stop> {
        self.beacon.begin(Phase::Move);
        Ok(self.player.act(view, legal)?)
    }

    #[inline]
    fn observe(&mut self, view: &[Word]) -> Result<(), Stop> {
        self.beacon.begin(Phase::Move);
        Ok(self.player.observe(view)?)
    }

    fn finish(&mut self) -> Result<(), Stop> {
        self.beacon.begin(Phase::Move);
        Ok(self.player.finish()?)
    }
}
