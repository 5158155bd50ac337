//! The inside of a worker process, which answers one request after another.

use std::sync::Arc;
use std::time::{Duration, Instant};

use arena_core::game_code::GameCode;
use arena_core::referee::{Abort, Fault, Player, Stop};
use arena_core::{Game, Journal, Legal, Seat, Sit};
use arena_sdk::host::NoStart;

use super::beacon::{Beacon, Phase};
use super::code::{Code, Loaded, Loader, load_game};
use super::game;
use super::inbox::Inbox;
use super::line_of_play;
use super::link::Link;
use super::loaded::{LoadedBot, Watched};
use super::protocol::{LibraryBot, Probe, Probed, Reply, Request, WorkerConfig};
use crate::error::Error;
use crate::games::GameSource;
use crate::job::{Job, Questioned, Seating};
use crate::limits::Limits;
use crate::system::processor_time;
use crate::system::{SharedFile, chance, keeper};

/// How long a worker plays before it reports. It bounds what a kill loses, and how long other
/// workers wait for the rest of a slow batch.
const TIME_SLICE: Duration = Duration::from_millis(25);

const CHEAP_SET_UP: Duration = Duration::from_millis(25);

/// Answers requests until the supervisor goes away.
/// `own` and `own_game` are the libraries that it was launched for, which it loads from `copies`.
pub(super) fn serve(
    link: Link,
    beacon: &'static Beacon,
    own: Option<Code>,
    own_game: Option<Code>,
    copies: Vec<SharedFile>,
) -> ! {
    let (link, (loader, game, has_game_program, code, bots, seated)) =
        (Arc::new(link), Default::default());
    let mut worker = Worker {
        beacon,
        link: link.clone(),
        own,
        own_game,
        copies,
        loader,
        game,
        has_game_program,
        limits: Limits::default(),
        step_time: Duration::ZERO,
        code,
        bots,
        seated,
        drew_chance: false,
    };
    let (mut own_id, mut inbox) = (std::process::id(), Inbox::default());
    loop {
        let request = link.request(&mut inbox);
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
                Err(Error::Game(error)) => {
                    line_of_play::tell();
                    Reply::GameFailed(error)
                }
                Err(other) => Reply::Broken(other.to_string()),
            }
        });
        beacon.begin(Phase::Host, Seat::new(0));
        // A copy of this process that a bot forked must not answer too.
        if std::process::id() != own_id {
            keeper::exit_now(0);
        }
        link.reply(&reply);
    }
}

struct Worker {
    beacon: &'static Beacon,
    link: Arc<Link>,
    own: Option<Code>,
    own_game: Option<Code>,
    copies: Vec<SharedFile>,
    loader: Loader,
    game: Option<Arc<dyn Game>>,
    /// Whether that runs as a child of this process.
    has_game_program: bool,
    limits: Limits,
    step_time: Duration,
    /// That of `own_game`, if it is all that this worker runs.
    code: Option<Box<dyn GameCode>>,
    bots: Vec<Option<LoadedBot>>,
    /// The player of the match that the supervisor referees.
    seated: Option<Watched<'static>>,
    /// Whether the set-up of its bot may have.
    drew_chance: bool,
}

impl Worker {
    fn answer(&mut self, request: Request<'_>) -> Result<Reply, Stop> {
        Ok(match request {
            Request::Fork => Reply::Done,
            Request::Describe(limits) => {
                let loaded = self.loader.load(expected(self.own.as_ref())?);
                Reply::Manifest(loaded.and_then(|it| it.manifest(limits)).map_err(Abort::new)?)
            }
            Request::Compile(bytes) => {
                arena_wasm::compile(&bytes).map_or_else(Reply::Refused, Reply::Answer)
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
            Request::Bots(bots) => {
                self.replace_bots(bots);
                Reply::Done
            }
            Request::Play(jobs) => self.play(&jobs)?,
            Request::Probe(bot, probe) => Reply::Probed(self.probe(bot, probe)?),
            Request::SetUp(seed) => {
                self.own_game.as_ref().map(load_game).transpose().map_err(Abort::new)?;
                let done = self.set_up(seed.0[0], |bot, loader, game| {
                    // A refusal comes again when it is seated.
                    if let Err(NoStart::Fault(fault)) = bot.enter(loader, game, None)? {
                        return Err(fault.into());
                    }
                    let LibraryBot { code, settings } = &bot.source;
                    Ok(matches!(code, Code::File { has_constructors: true, .. })
                        || matches!(loader.load(code), Ok(Loaded::Library(it)) if it.sets_up_on_entry(&settings.name)))
                });
                // A template may have no file open.
                self.copies.clear();
                done?
            }
            Request::Rehearse(seating, role) => {
                let beacon = self.beacon;
                self.set_up(seating.seed.0[1], |bot, loader, game| {
                    let player = bot.sit(loader, game, seating, || role, beacon)?;
                    player.map_err(Fault::from)?.finish().map(|()| true)
                })?
            }
            Request::Sit(seating, role) => {
                let game = expected(self.game.as_deref())?;
                let bot = expected(self.bots[seating.bot].as_mut())?;
                bot.stopwatch.stop();
                match bot.sit(&mut self.loader, game, seating, || role, self.beacon)? {
                    Ok(player) => self.seated = Some(player),
                    Err(NoStart::Refused(reason)) => return Ok(Reply::Refused(reason)),
                    Err(NoStart::Fault(fault)) => return Err(fault.into()),
                }
                let player = expected(self.seated.as_mut())?;
                let (has_cached, is_briefed) = (player.has_cached()?, player.is_briefed());
                let reads_views = player.reads_views();
                Reply::Seated { reads_views, has_cached, drew_chance: self.drew_chance, is_briefed }
            }
            Request::Brief(briefing) => {
                expected(self.seated.as_mut())?.brief(&briefing).map(|()| Reply::Done)?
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
                let player = expected(self.seated.as_mut())?;
                player.observe(&view).map(|()| Reply::Observed(player.observes()))?
            }
            Request::Probabilities { views, legal } => {
                let (player, views) =
                    (expected(self.seated.as_mut())?, Vec::from_iter(views.iter().map(|it| &**it)));
                Reply::Probabilities(player.probabilities(&views, Legal::new(&legal))?)
            }
            Request::Question(id) => Reply::Answer(expected(self.seated.as_mut())?.answer(&id)?),
            Request::Leave => {
                let mut player = expected(self.seated.take())?;
                player.finish().map(|()| Reply::Left(player.stopwatch.fuel.take()))?
            }
        })
    }

    fn open(&mut self, mut config: WorkerConfig) -> Result<(), Stop> {
        self.has_game_program = matches!(config.game.source(), Some(GameSource::Program { .. }));
        (self.limits, self.step_time) = (config.limits, config.step_time);
        self.own_game.iter().for_each(|code| config.game.load_from(code));
        let code = match self.own {
            Some(_) => game::for_one_bot(&config, &self.link),
            None => game::for_matches(&config, self.beacon),
        };
        self.game = Some(config.game.build_with(config.headcount, config.limits, code)?);
        Ok(())
    }

    /// Those that it has already stay loaded.
    fn replace_bots(&mut self, bots: Vec<Option<LibraryBot>>) {
        let mut earlier = Vec::from_iter(self.bots.drain(..).flatten());
        let mut keep_or_make = |mut source: LibraryBot| {
            // A copy of its library has another path here.
            source.code = self
                .own
                .clone()
                .filter(|it| matches!(it, Code::File { .. }))
                .unwrap_or(source.code);
            match earlier.iter().position(|bot| bot.source == source) {
                Some(index) => earlier.swap_remove(index),
                None => LoadedBot::new(source, self.limits, self.step_time),
            }
        };
        self.bots = bots.into_iter().map(|bot| bot.map(&mut keep_or_make)).collect();
    }

    /// Does a part of the first bot's set-up. `run` tells whether that has run code of the bot's own.
    fn set_up(
        &mut self,
        seed: u64,
        run: impl FnOnce(&mut LoadedBot, &mut Loader, &dyn Game) -> Result<bool, Stop>,
    ) -> Result<Reply, Stop> {
        let (game, bot) = (expected(self.game.as_deref())?, expected(self.bots[0].as_mut())?);
        let before = processor_time();
        chance::seed(seed);
        let has_run_code = run(bot, &mut self.loader, game)?;
        // Other sources of chance cannot be seen, so any set-up that is cheap to repeat is taken to use one.
        let is_cheap = processor_time() - before < CHEAP_SET_UP;
        self.drew_chance |= chance::has_moved(seed) || has_run_code && is_cheap;
        Ok(Reply::Done)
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
                Ok(player.map_err(Fault::from)?)
            })?);
            // Such a match is played again elsewhere, and is timed there.
            if outcomes[index].verdict.has_fault() {
                break;
            }
            job.seats
                .iter()
                .flat_map(|seat| &self.bots[seat.0])
                .for_each(|bot| bot.stopwatch.end_match());
            if started.elapsed() >= TIME_SLICE {
                break;
            }
        }
        let bots = self.bots.iter().enumerate();
        let thinking =
            bots.filter_map(|(index, bot)| Some((index, bot.as_ref()?.stopwatch.take())));
        Ok(Reply::Played {
            thinking: thinking.filter(|(_, own)| own.moves > 0 || own.fuel.moves > 0).collect(),
            outcomes,
            has_children: !self.has_game_program && keeper::has_children(),
        })
    }

    fn probe(&mut self, index: usize, probe: Probe) -> Result<Probed, Stop> {
        let (game, bot) = (expected(self.game.as_deref())?, expected(self.bots[index].as_mut())?);
        let sit: &mut Sit<'_> = &mut |seat, seed| {
            let (seating, role) = (Seating { bot: index, seat, seed }, || game.role(seed, seat));
            let player = bot.sit(&mut self.loader, game, seating, role, self.beacon)?;
            Ok(Box::new(player.map_err(Fault::from)?))
        };
        let mut found = Probed::default();
        match probe {
            Probe::Exploitability(seed) => {
                found.exploitability = game.exploitability(seed, u32::MAX, sit)?
            }
            Probe::ExactExploitability(seed) => {
                found.exploitability = game.exact_exploitability(seed, sit)?
            }
            Probe::LocalResponses(seed, units) => {
                found.responses = game.local_responses(seed, units, sit)?
            }
        }
        Ok(found)
    }
}

/// What an earlier request should have set.
fn expected<T>(value: Option<T>) -> Result<T, Abort> {
    value.ok_or_else(|| Abort::new("a worker was asked out of turn"))
}
