//! The inside of a worker process, which answers one request after another.

use std::fs::File;
use std::io::{ErrorKind, Write};
use std::sync::Arc;
use std::time::{Duration, Instant};

use arena_core::game_code::GameCode;
use arena_core::referee::{Abort, Fault, FaultKind, Player, Stop};
use arena_core::{Game, Journal, Legal, Seat, Sit};
use arena_sdk::host::NoStart;

use super::beacon::{Beacon, Phase};
use super::code::{Code, Loader, load_game};
use super::game;
use super::inbox::{self, Inbox};
use super::loaded::{self, LoadedBot, Watched};
use super::protocol::{LibraryBot, Reply, Request, WorkerConfig};
use crate::error::Error;
use crate::games::GameSource;
use crate::job::{Job, Questioned, Seating};
use crate::limits::Limits;
use crate::system::{self, SharedFile, keeper};

/// How long a worker plays before it reports. It bounds what a kill loses, and how long other
/// workers wait for the rest of a slow batch.
const TIME_SLICE: Duration = Duration::from_millis(25);

/// Answers requests until the supervisor goes away. `pipes` are those of the requests and the replies.
/// `own` and `own_game` are the libraries that it was launched for, which it loads from `copies`.
pub(super) fn serve(
    pipes: [File; 2],
    beacon: &'static Beacon,
    own: Option<Code>,
    own_game: Option<Code>,
    copies: Vec<SharedFile>,
) -> ! {
    let (pipes, (loader, game, has_game_program, code, bots, seated)) =
        (Arc::new(pipes), Default::default());
    let mut worker = Worker {
        beacon,
        pipes: pipes.clone(),
        own,
        own_game,
        copies,
        loader,
        game,
        has_game_program,
        limits: Limits::default(),
        code,
        bots,
        seated,
    };
    let (mut own_id, mut inbox, [mut requests, mut replies]) =
        (std::process::id(), Inbox::default(), pipes.each_ref());
    let mut unsent = Vec::new();
    loop {
        let request = match inbox.take(u32::MAX) {
            Ok(Some(request)) => request,
            Ok(None) => match inbox.fill(&mut requests) {
                Err(error) if error.kind() != ErrorKind::Interrupted => keeper::exit_now(0),
                _ => continue,
            },
            Err(_) => keeper::exit_now(0),
        };
        if matches!(request, Request::Fork) {
            match keeper::fork_and_wait() {
                Ok(true) => own_id = std::process::id(),
                Ok(false) => continue,
                Err(_) => keeper::exit_now(0),
            }
        }
        let reply = worker.answer(request).unwrap_or_else(|stop| {
            match stop.into_fault().map_err(Error::from) {
                Ok(fault) => Reply::Fault(fault),
                Err(Error::Game(error)) => Reply::GameFailed(error),
                Err(other) => Reply::Broken(other.to_string()),
            }
        });
        beacon.begin(Phase::Host, Seat::new(0));
        unsent.extend(inbox::frame(&reply).unwrap_or_else(|_| keeper::exit_now(0)));
        // A receipt goes with the next reply, if that request is here already.
        if matches!(reply, Reply::Done) && !inbox.waiting().is_empty() {
            continue;
        }
        // A copy of this process that a bot forked must not answer too.
        if std::process::id() != own_id || replies.write_all(&unsent).is_err() {
            keeper::exit_now(0);
        }
        unsent.clear();
    }
}

struct Worker {
    beacon: &'static Beacon,
    pipes: Arc<[File; 2]>,
    own: Option<Code>,
    own_game: Option<Code>,
    copies: Vec<SharedFile>,
    loader: Loader,
    game: Option<Arc<dyn Game>>,
    /// Whether that runs as a child of this process.
    has_game_program: bool,
    limits: Limits,
    /// That of `own_game`, if it is all that this worker runs.
    code: Option<Box<dyn GameCode>>,
    bots: Vec<Option<LoadedBot>>,
    /// The player of the match that the supervisor referees.
    seated: Option<Watched<'static>>,
}

impl Worker {
    fn answer(&mut self, request: Request<'_>) -> Result<Reply, Stop> {
        Ok(match request {
            Request::Ping | Request::Fork => Reply::Done,
            Request::Describe => {
                let plugin = self.loader.load(expected(self.own.as_ref())?);
                Reply::Manifest(plugin.and_then(|plugin| plugin.manifest()).map_err(Abort::new)?)
            }
            Request::DescribeGame => Reply::Manifest(
                load_game(expected(self.own_game.as_ref())?).map_err(Abort::new)?.description(),
            ),
            Request::ConfigureGame(values, seats) => {
                let library = load_game(expected(self.own_game.as_ref())?).map_err(Abort::new)?;
                library.configure(&values)?.map_or_else(Reply::Refused, |(game, facts)| {
                    self.code = Some(game.with_seats(seats));
                    Reply::Manifest(facts)
                })
            }
            Request::Game(call) => Reply::Game(call.answer(expected(self.code.as_deref_mut())?)?),
            Request::Open(config) => self.open(*config).map(|()| Reply::Done)?,
            Request::Bots(bots) => self.replace_bots(bots).map(|()| Reply::Done)?,
            Request::Play(jobs) => self.play(&jobs)?,
            Request::Probe(seed) => {
                Reply::Probed(self.probe(|game, sit| game.exploitability(seed, u32::MAX, sit))?)
            }
            Request::Respond(seed, units) => {
                Reply::Responded(self.probe(|game, sit| game.local_responses(seed, units, sit))?)
            }
            Request::Enter => {
                let (game, bot) =
                    (expected(self.game.as_deref())?, expected(self.bots[0].as_mut())?);
                bot.enter(&mut self.loader, game, None)?.map_err(Fault::from)?;
                self.own_game.as_ref().map(load_game).transpose().map_err(Abort::new)?;
                // A template may have no file open.
                self.copies.clear();
                Reply::Done
            }
            Request::HasCached => Reply::HasCached(expected(self.seated.as_mut())?.has_cached()?),
            Request::Sit(seating, role) => {
                let game = expected(self.game.as_deref())?;
                let bot = expected(self.bots[seating.bot].as_mut())?;
                match bot.sit(&mut self.loader, game, seating, || role, self.beacon)? {
                    Ok(player) => self.seated = Some(player),
                    Err(NoStart::Refused(reason)) => return Ok(Reply::Refused(reason)),
                    Err(NoStart::Fault(fault)) => return Err(fault.into()),
                }
                let reads_views =
                    game.positions().is_some_and(|it| it.lock().readers[seating.seat.index()]);
                Reply::Seated { reads_views }
            }
            Request::Answered(_) => expected(None)?,
            Request::Act { view, legal, news, time_left } => {
                time_left.into_iter().try_for_each(|left| {
                    expected(self.seated.as_mut())?.set_clock(left.min(self.limits.move_time))
                })?;
                if let Some(positions) = expected(self.game.as_deref())?.positions() {
                    news.into_iter().for_each(|change| positions.lock().follow(change));
                }
                Reply::Acted(expected(self.seated.as_mut())?.act(&view, Legal::new(&legal))?)
            }
            Request::Observe { view } => {
                expected(self.seated.as_mut())?.observe(&view).map(|()| Reply::Done)?
            }
            Request::Question(id) => Reply::Answer(expected(self.seated.as_mut())?.answer(&id)?),
            Request::Leave => expected(self.seated.take())?.finish().map(|()| Reply::Done)?,
        })
    }

    fn open(&mut self, mut config: WorkerConfig) -> Result<(), Stop> {
        self.has_game_program = matches!(config.game.source(), Some(GameSource::Program { .. }));
        self.limits = config.limits;
        self.own_game.iter().for_each(|code| config.game.load_from(code));
        let code = match self.own {
            Some(_) => game::for_one_bot(&config, &self.pipes),
            None => game::for_matches(&config, self.beacon),
        };
        self.game = Some(config.game.build_with(config.headcount, config.limits, code)?);
        Ok(())
    }

    /// Those that it has already stay loaded.
    fn replace_bots(&mut self, bots: Vec<Option<LibraryBot>>) -> Result<(), Stop> {
        let mut earlier = Vec::from_iter(self.bots.drain(..).flatten());
        let mut keep_or_make = |mut source: LibraryBot| {
            source.code = self.own.clone().unwrap_or(source.code);
            match earlier.iter().position(|bot| bot.source == source) {
                Some(index) => earlier.swap_remove(index),
                None => LoadedBot::new(source, self.limits),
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
        let bots = self.bots.iter().enumerate();
        let thinking =
            bots.filter_map(|(index, bot)| Some((index, bot.as_ref()?.stopwatch.take())));
        Ok(Reply::Played {
            thinking: thinking.filter(|(_, own)| own.moves > 0).collect(),
            outcomes,
            has_children: !self.has_game_program && keeper::has_children(),
        })
    }

    /// Gives `ask` the game, and a way to seat the first bot.
    fn probe<T>(
        &mut self,
        ask: impl FnOnce(&dyn Game, &mut Sit<'_>) -> Result<T, Stop>,
    ) -> Result<T, Stop> {
        let (game, bot) = (expected(self.game.as_deref())?, expected(self.bots[0].as_mut())?);
        ask(game, &mut |seat, seed| {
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
