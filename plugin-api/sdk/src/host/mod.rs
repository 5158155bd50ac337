//! The calling side of the binary interface, for the arena and for [`testing`](crate::testing).

#[cfg(feature = "c-plugins")]
mod c;
mod explorer;
mod table;

use std::cell::Cell;
use std::rc::Rc;

use abi_stable::library::LibraryError;
use arena_abi::c::Host;
use arena_abi::{Argument, Entry, FactoryBox, Failure, LibHeader, PlayerBox, PluginRef, Status};
use arena_games::params::Values;
use arena_games::referee::{Fault, FaultKind, Player, Probabilities, Stop};
use arena_games::{Action, Briefing, Legal, Seat, Seed, SharedPositions, Word};
#[cfg(feature = "c-plugins")]
pub use c::{GameLibrary, LoadedGame, numbers_of};
use serde::{Deserialize, Serialize};
pub use table::{equity_of, value_of};

pub use crate::export::host_table::ArenaHost;
use crate::habits::{self, Habits};
use crate::{briefing, probabilities};

/// Why a bot did not start.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum NoStart {
    /// It does not accept the settings or its parameters.
    Refused(String),
    /// It failed.
    Fault(Fault),
}

/// The statuses by which a player of the host's own making tells the kind of its fault.
const STATUSES: [(Status, FaultKind); 3] = [
    (Status(0x100), FaultKind::Crash),
    (Status(0x101), FaultKind::Timeout),
    (Status(0x102), FaultKind::Memory),
];

/// The status that stands for a fault of this kind.
pub fn status_of(kind: FaultKind) -> Status {
    STATUSES.iter().find(|known| known.1 == kind).map_or(Status::FAILED, |known| known.0)
}

/// Whether the extension `id` is one for the bot's own code, and not for the glue around it.
pub fn is_question(id: &str) -> bool {
    ![Host::EXTENSION, habits::EXTENSION, crate::Clock::EXTENSION].contains(&id)
}

fn fault_of(status: Status, message: impl Into<String>) -> Fault {
    let known = STATUSES.iter().find(|known| known.0 == status);
    Fault::new(known.map_or(FaultKind::Panic, |known| known.1), message)
}

impl From<Failure> for NoStart {
    fn from(failure: Failure) -> Self {
        match failure.status {
            Status::REFUSED => Self::Refused(failure.message.into()),
            status => Self::Fault(fault_of(status, failure.message)),
        }
    }
}

/// Once a league has begun, a refusal is a fault like any other.
impl From<NoStart> for Fault {
    fn from(no_start: NoStart) -> Self {
        match no_start {
            NoStart::Refused(why) => Self::new(FaultKind::Panic, format!("refused to play: {why}")),
            NoStart::Fault(fault) => fault,
        }
    }
}

impl From<NoStart> for Stop {
    fn from(no_start: NoStart) -> Self {
        Self::Fault(no_start.into())
    }
}

/// A library whose layout has been checked.
#[derive(Clone, Copy)]
pub struct Plugin(Interface);

#[derive(Clone, Copy)]
enum Interface {
    Rust(PluginRef),
    #[cfg(feature = "c-plugins")]
    C(&'static c::CLibrary),
}

impl Plugin {
    /// Checks the library's version and layout against ours.
    pub fn open(header: &'static LibHeader) -> Result<Self, String> {
        header.init_root_module().map(Interface::Rust).map(Self).map_err(|error| match error {
            LibraryError::IncompatibleVersionNumber { actual_version, .. } => {
                format!(
                    "it was built for version {actual_version} of the plugin interface; rebuild it"
                )
            }
            _ => "it was built for a different plugin interface; rebuild it".to_owned(),
        })
    }

    /// Checks the version and sizes of a library written against `arena.h`.
    ///
    /// # Safety
    /// `entry_point` must keep the header's contract, and its library must never be unloaded.
    #[cfg(feature = "c-plugins")]
    #[expect(unsafe_code, reason = "this is the boundary with C")]
    pub unsafe fn open_c(entry_point: arena_abi::c::EntryPoint) -> Result<Self, String> {
        // SAFETY: the caller's promise.
        let library = unsafe { c::CLibrary::read(entry_point()) }?;
        Ok(Self(Interface::C(Box::leak(Box::new(library)))))
    }

    /// The library's [`Manifest`](crate::manifest::Manifest), as unchecked JSON.
    pub fn manifest(self) -> Result<String, String> {
        let listed = match self.0 {
            Interface::Rust(root) => root.manifest()().into_result(),
            #[cfg(feature = "c-plugins")]
            Interface::C(library) => return library.manifest(),
        };
        listed.map(Into::into).map_err(|why| format!("listing its bots failed: {}", why.message))
    }

    /// Whether entering `bot` runs code of its author's, as it does in C if that has an `enter`.
    #[cfg(feature = "c-plugins")]
    pub fn sets_up_on_entry(self, bot: &str) -> bool {
        match self.0 {
            Interface::C(library) => library.has_enter(bot),
            Interface::Rust(_) => false,
        }
    }

    /// Readies `bot` for a game.
    pub fn enter(
        self,
        bot: &str,
        values: &Values,
        family: &str,
        rules: &[Word],
    ) -> Result<PlayerFactory, NoStart> {
        let argument =
            |(name, value)| Argument { name: From::from(name), value: From::from(value) };
        let arguments: Vec<Argument<'_>> = values.iter().map(argument).collect();
        let entry = Entry {
            bot: bot.into(),
            family: family.into(),
            rules: rules.into(),
            arguments: arguments.as_slice().into(),
        };
        let (factory, simulated) = match self.0 {
            Interface::Rust(root) => (root.enter()(&entry).into_result()?, None),
            #[cfg(feature = "c-plugins")]
            Interface::C(library) => {
                (c::enter(library, &entry)?, arena_games::simulated_positions(family, rules))
            }
        };
        Ok(PlayerFactory::new(factory, simulated))
    }
}

/// A bot that is ready to play matches.
pub struct PlayerFactory {
    factory: FactoryBox,
    /// Where a bot in C looks ahead in a built-in game. One in Rust has those rules itself.
    simulated: Option<SharedPositions>,
    /// Whether its bot does anything in `observe`. The first player to be shown an ending tells.
    observes: Rc<Cell<Option<bool>>>,
    /// The first player tells this too.
    is_briefed: Option<bool>,
}

impl PlayerFactory {
    /// `simulated` are a built-in game's positions, if its players may want them.
    pub fn new(factory: FactoryBox, simulated: Option<SharedPositions>) -> Self {
        Self { factory, simulated, observes: Rc::default(), is_briefed: None }
    }

    /// Makes the player of one match.
    pub fn create(&mut self, seat: Seat, seed: Seed) -> Result<Seated, NoStart> {
        let player = self.factory.create(seat.index() as u32, &seed.0).into_result()?;
        let observes = self.observes.clone();
        let mut seated =
            Seated { player, context: None, observes, is_briefed: false, reads_views: true };
        if self.is_briefed.is_none() {
            let answer = seated.extension(briefing::EXTENSION, &[]).map_err(NoStart::Fault)?;
            self.is_briefed = Some(answer.is_some_and(|it| it == briefing::WANTED));
        }
        seated.is_briefed = self.is_briefed == Some(true);
        if let Some(positions) = &self.simulated {
            seated
                .attach(table::Context::new(positions.clone(), seat, true))
                .map_err(NoStart::Fault)?;
        }
        Ok(seated)
    }
}

/// A bot in a match, in this process. Only a game in which it looks ahead can make it abort.
pub struct Seated {
    player: PlayerBox,
    /// It comes second, to outlive the player.
    context: Option<table::Context>,
    observes: Rc<Cell<Option<bool>>>,
    is_briefed: bool,
    reads_views: bool,
}

impl Seated {
    /// Tells the bot of an outside game's `positions`, and learns whether it reads that game's views.
    /// It can reach the positions only if `may_look_ahead`.
    pub fn join(
        &mut self,
        positions: &SharedPositions,
        seat: Seat,
        may_look_ahead: bool,
    ) -> Result<(), Fault> {
        self.reads_views = match may_look_ahead {
            true => self.attach(table::Context::new(positions.clone(), seat, false))?,
            false => self.offer_host(&Host::write_input(&table::HOST, std::ptr::null_mut()))?,
        };
        Ok(())
    }

    fn attach(&mut self, context: table::Context) -> Result<bool, Fault> {
        let input = self.context.insert(context).input();
        self.offer_host(&input)
    }

    fn offer_host(&mut self, input: &[u8]) -> Result<bool, Fault> {
        Ok(self.extension(Host::EXTENSION, input)?.is_some_and(|answer| answer == [1]))
    }

    /// See [`Player::act`].
    #[inline(always)]
    pub fn act(&mut self, view: &[Word], legal: Legal<'_>) -> Result<Action, Stop> {
        if self.context.is_some() {
            return self.act_looking_ahead(view, legal);
        }
        let reply = self.player.act(view.into(), legal.as_words().into());
        if reply.status == Status::OK {
            Ok(Action(reply.action))
        } else {
            self.failed_to_act(reply.status)
        }
    }

    /// Apart, so that other moves need not save as many registers.
    #[inline(never)]
    fn act_looking_ahead(&mut self, view: &[Word], legal: Legal<'_>) -> Result<Action, Stop> {
        let context = self.context.as_mut().expect("the caller has checked");
        let reply =
            context.during(view, || self.player.act(view.into(), legal.as_words().into()))?;
        Ok(self.check(reply.status).map(|()| Action(reply.action))?)
    }

    #[cold]
    #[inline(never)]
    fn failed_to_act(&self, status: Status) -> Result<Action, Stop> {
        Err(self.fault(status).into())
    }

    /// Tells it the most that its next move may take.
    pub fn set_clock(&mut self, left: std::time::Duration) -> Result<(), Fault> {
        let nanoseconds = u64::try_from(left.as_nanos()).unwrap_or(u64::MAX);
        self.extension(crate::Clock::EXTENSION, &nanoseconds.to_le_bytes()).map(drop)
    }

    /// See [`Player::observe`].
    #[inline]
    pub fn observe(&mut self, view: &[Word]) -> Result<(), Fault> {
        let status = self.player.observe(view.into());
        self.check(status)?;
        if self.observes.get().is_none() { self.learn_whether_it_observes() } else { Ok(()) }
    }

    #[cold]
    fn learn_whether_it_observes(&mut self) -> Result<(), Fault> {
        self.habits().map(|habits| self.observes.set(Some(!habits.ignores_endings)))
    }

    /// See [`Player::observes`].
    pub fn observes(&self) -> bool {
        self.observes.get() != Some(false)
    }

    /// Whether making it has left something for its entrant's later matches.
    pub fn has_cached(&mut self) -> Result<bool, Fault> {
        self.habits().map(|habits| habits.caches)
    }

    fn habits(&mut self) -> Result<Habits, Fault> {
        Ok(Habits::read(&self.extension(habits::EXTENSION, &[])?.unwrap_or_default()))
    }

    /// Makes the optional call `id`, which must come before `finish`. `None` if the bot lacks it.
    pub fn extension(&mut self, id: &str, input: &[u8]) -> Result<Option<Vec<u8>>, Fault> {
        match self.player.extension(id.into(), input.into()).into_result() {
            Ok(bytes) => Ok(Some(bytes.into())),
            Err(failure) if failure.status == Status::UNSUPPORTED => Ok(None),
            Err(failure) => Err(fault_of(failure.status, failure.message)),
        }
    }

    /// See [`Player::finish`].
    pub fn finish(&mut self) -> Result<(), Fault> {
        let status = self.player.finish();
        self.check(status)
    }

    #[inline]
    fn check(&self, status: Status) -> Result<(), Fault> {
        if status == Status::OK { Ok(()) } else { Err(self.fault(status)) }
    }

    #[cold]
    fn fault(&self, status: Status) -> Fault {
        fault_of(status, self.player.explain())
    }
}

impl Player for Seated {
    #[inline]
    fn act(&mut self, view: &[Word], legal: Legal<'_>) -> Result<Action, Stop> {
        Seated::act(self, view, legal)
    }

    #[inline]
    fn observe(&mut self, view: &[Word]) -> Result<(), Stop> {
        Ok(Seated::observe(self, view)?)
    }

    fn observes(&self) -> bool {
        Seated::observes(self)
    }

    fn reads_views(&self) -> bool {
        self.reads_views
    }

    fn is_briefed(&self) -> bool {
        self.is_briefed
    }

    fn brief(&mut self, briefing: &Briefing) -> Result<(), Stop> {
        Ok(self.extension(briefing::EXTENSION, &briefing::write(briefing)).map(drop)?)
    }

    fn finish(&mut self) -> Result<(), Stop> {
        Ok(Seated::finish(self)?)
    }

    fn probabilities(
        &mut self,
        views: &[&[Word]],
        legal: Legal<'_>,
    ) -> Result<Option<Vec<Probabilities>>, Stop> {
        let ask = |view: &&[Word]| {
            let answer =
                self.extension(probabilities::EXTENSION, &probabilities::write_input(view, legal))?;
            let shares = probabilities::read_answer(&answer.unwrap_or_default());
            Ok((!shares.is_empty()).then(|| Probabilities::new(shares)).transpose()?)
        };
        views.iter().map(ask).collect()
    }
}
