//! Bots of libraries and modules, in this process.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::rc::Rc;
use std::sync::Arc;
use std::time::{Duration, Instant};

use arena_core::referee::{Abort, Fault, Player, Probabilities, Stop};
use arena_core::{Action, Briefing, Game, Legal, PERFECT_INFORMATION, Seed, Word};
use arena_sdk::host::{NoStart, PlayerFactory, Seated};

use super::beacon::{Beacon, Call, Phase};
use super::code::{Code, Loaded, Loader};
use super::protocol::{BotSettings, LibraryBot, WorkerConfig};
use crate::job::{Questioned, Seating};
use crate::limits::Limits;
use crate::system::chance;
use crate::thinking::Stopwatch;

/// Seats libraries' bots in this very process, where only fuel limits them and a debugger sees them.
pub(crate) struct LoadedHere<'a> {
    game: &'a dyn Game,
    config: &'a WorkerConfig,
    loader: Loader,
    /// Each is known by the address of its settings.
    bots: Vec<(Arc<BotSettings>, LoadedBot)>,
}

impl<'a> LoadedHere<'a> {
    pub(crate) fn new(game: &'a dyn Game, config: &'a WorkerConfig) -> Self {
        Self { game, config, loader: Loader::default(), bots: Vec::new() }
    }

    /// Seats the bot with these `settings`. If it is new here, `source` says how it is made.
    pub(crate) fn sit(
        &mut self,
        settings: &Arc<BotSettings>,
        source: impl FnOnce() -> Option<LibraryBot>,
        seating: Seating,
        deal: Seed,
    ) -> Result<Seated, Stop> {
        let Self { game, config, loader, bots } = self;
        let place = bots.iter().position(|it| Arc::ptr_eq(&it.0, settings)).unwrap_or(bots.len());
        if place == bots.len() {
            let source =
                source().ok_or_else(|| Abort::new("this bot needs a process of its own"))?;
            bots.push((settings.clone(), LoadedBot::new(source, config.limits, config.step_time)));
        }
        let (role, unwatched) = (|| game.role(deal, seating.seat), Beacon::default());
        let seated = bots[place].1.sit(loader, *game, seating, role, &unwatched)?;
        Ok(seated.map_err(Fault::from)?.player)
    }

    /// Forgets the bots whose settings are not wanted.
    pub(crate) fn keep(&mut self, is_wanted: impl Fn(&Arc<BotSettings>) -> bool) {
        self.bots.retain(|it| is_wanted(&it.0));
    }
}

/// A bot, which is loaded when it first plays.
pub(super) struct LoadedBot {
    pub(super) source: LibraryBot,
    /// By position in `by_role`, with `None` for its other roles.
    factories: BTreeMap<Option<usize>, PlayerFactory>,
    limits: Limits,
    step_time: Duration,
    pub(super) stopwatch: Rc<Stopwatch>,
}

impl LoadedBot {
    pub(super) fn new(source: LibraryBot, limits: Limits, step_time: Duration) -> Self {
        Self { source, factories: BTreeMap::new(), limits, step_time, stopwatch: Rc::default() }
    }

    /// What makes its players in `role`. It aborts if the library cannot be loaded.
    pub(super) fn enter(
        &mut self,
        loader: &mut Loader,
        game: &dyn Game,
        role: Option<String>,
    ) -> Result<Result<&mut PlayerFactory, NoStart>, Abort> {
        let LibraryBot { code, settings: BotSettings { name, values, by_role, .. } } = &self.source;
        let variant = by_role.iter().position(|(name, _)| Some(name) == role.as_ref());
        let slot = match self.factories.entry(variant) {
            Entry::Occupied(ready) => return Ok(Ok(ready.into_mut())),
            Entry::Vacant(slot) => slot,
        };
        let values = variant.map_or(values, |variant| &by_role[variant].1);
        let factory =
            match loader.load(code).map_err(|why| Abort::new(format!("`{name}`: {why}")))? {
                Loaded::Library(plugin) => {
                    let values = values.with([self.limits.for_a_bot().to_argument()].into_iter());
                    plugin.enter(name, &values, game.info().family, game.rules())
                }
                Loaded::Module(module) => {
                    let allowance = self.limits.for_a_module(self.step_time);
                    module.enter((name, values), game, allowance, self.stopwatch.fuel.clone())
                }
            };
        Ok(factory.map(|it| slot.insert(it)))
    }

    pub(super) fn sit<'a>(
        &mut self,
        loader: &mut Loader,
        game: &dyn Game,
        Seating { seat, seed, .. }: Seating,
        role: impl FnOnce() -> String,
        beacon: &'a Beacon,
    ) -> Result<Result<Watched<'a>, NoStart>, Abort> {
        let [starting, moving] = match self.source.code {
            Code::Module(_) => [Phase::Fuelled; 2],
            _ => [Phase::StartUp, Phase::Move],
        };
        beacon.begin(starting, seat);
        let role = (!self.source.settings.by_role.is_empty()).then(role);
        let is_users = matches!(self.source.code, Code::File { .. });
        let is_shipped = matches!(self.source.code, Code::Shipped(_));
        let created = self.enter(loader, game, role)?.and_then(|factory| {
            if is_users {
                chance::seed(seed.0[1]);
            }
            factory.create(seat, seed)
        });
        let latest = beacon.series(moving, seat);
        let stopwatch = self.stopwatch.clone();
        let watched = |player| Watched { player, beacon, latest, is_shipped, stopwatch };
        let join = |mut player: Seated| {
            if let Some(positions) = game.positions() {
                let is_open = game.info().answers_to(PERFECT_INFORMATION);
                player.join(&positions, seat, is_open).map_err(NoStart::Fault)?;
            }
            Ok(player)
        };
        Ok(created.and_then(join).map(watched))
    }
}

/// A player whose every call shows on the beacon.
pub(super) struct Watched<'a> {
    player: Seated,
    beacon: &'a Beacon,
    latest: Call,
    is_shipped: bool,
    pub(super) stopwatch: Rc<Stopwatch>,
}

impl Watched<'_> {
    /// Tells it what is in its bank, before a move.
    pub(super) fn set_clock(&mut self, left: Duration) -> Result<(), Stop> {
        self.call(|player| player.set_clock(left))
    }

    pub(super) fn has_cached(&mut self) -> Result<bool, Stop> {
        self.call(Seated::has_cached)
    }

    /// Apart from the usual path, where holding its result would cost a quarter of a trivial move.
    #[cold]
    #[inline(never)]
    fn timed_act(&mut self, view: &[Word], legal: Legal<'_>) -> Result<Action, Stop> {
        let started = Instant::now();
        let action = self.player.act(view, legal);
        self.stopwatch.count(started.elapsed());
        action
    }

    #[inline]
    fn call<T, E>(&mut self, call: impl FnOnce(&mut Seated) -> Result<T, E>) -> Result<T, Stop>
    where
        Stop: From<E>,
    {
        self.beacon.begin_next(&mut self.latest);
        Ok(call(&mut self.player)?)
    }
}

impl Player for Watched<'_> {
    #[inline]
    fn act(&mut self, view: &[Word], legal: Legal<'_>) -> Result<Action, Stop> {
        self.beacon.begin_next(&mut self.latest);
        if self.stopwatch.skips() {
            self.player.act(view, legal)
        } else {
            self.timed_act(view, legal)
        }
    }

    #[inline]
    fn observe(&mut self, view: &[Word]) -> Result<(), Stop> {
        self.call(|player| player.observe(view))
    }

    fn observes(&self) -> bool {
        self.player.observes()
    }

    fn reads_views(&self) -> bool {
        self.player.reads_views()
    }

    fn is_briefed(&self) -> bool {
        self.player.is_briefed()
    }

    fn brief(&mut self, briefing: &Briefing) -> Result<(), Stop> {
        self.call(|player| player.brief(briefing))
    }

    fn finish(&mut self) -> Result<(), Stop> {
        self.call(Seated::finish)
    }

    fn is_candid(&self) -> bool {
        self.is_shipped
    }

    fn probabilities(
        &mut self,
        views: &[&[Word]],
        legal: Legal<'_>,
    ) -> Result<Option<Vec<Probabilities>>, Stop> {
        if !self.is_shipped {
            return self.call(|player| player.probabilities(views, legal));
        }
        self.beacon.begin(Phase::Host, self.latest.seat());
        self.player.probabilities(views, legal)
    }
}

impl Questioned for Watched<'_> {
    fn answer(&mut self, question: &str) -> Result<Vec<u8>, Stop> {
        self.call(|player| player.extension(question, &[]).map(Option::unwrap_or_default))
    }
}
