//! The calling side of the binary interface, for the arena and for [`testing`](crate::testing).

mod c;

use abi_stable::library::LibraryError;
use arena_abi::{Argument, Entry, FactoryBox, Failure, LibHeader, PlayerBox, PluginRef, Status};
use arena_games::params::Values;
use arena_games::referee::{Fault, FaultKind, Player};
use arena_games::{Action, Assessment, Legal, Seat, Seed, Word};
use serde::{Deserialize, Serialize};

use crate::extensions;

/// Why a bot did not start.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum NoStart {
    /// It does not accept the settings or its parameters.
    Refused(String),
    /// It failed.
    Fault(Fault),
}

impl From<Failure> for NoStart {
    fn from(failure: Failure) -> Self {
        match failure.status {
            Status::REFUSED => Self::Refused(failure.message.into()),
            _ => Self::Fault(Fault::new(FaultKind::Panic, failure.message)),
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

/// A library whose layout has been checked.
#[derive(Clone, Copy)]
pub struct Plugin(Root);

#[derive(Clone, Copy)]
enum Root {
    Rust(PluginRef),
    C(&'static c::Library),
}

impl Plugin {
    /// Checks the library's version and layout against ours.
    pub fn open(header: &'static LibHeader) -> Result<Self, String> {
        header.init_root_module().map(Root::Rust).map(Self).map_err(|error| match error {
            LibraryError::IncompatibleVersionNumber { actual_version, .. } => {
                format!("it was built for version {actual_version} of the plugin interface")
            }
            _ => "it was built for a different plugin interface".to_owned(),
        })
    }

    /// Checks the version and sizes of a library written against `arena.h`.
    ///
    /// # Safety
    /// `entry_point` must keep the header's contract, and its library must never be unloaded.
    #[expect(unsafe_code, reason = "this is the boundary with C")]
    pub unsafe fn open_c(entry_point: arena_abi::c::EntryPoint) -> Result<Self, String> {
        // SAFETY: the caller's promise.
        let library = unsafe { c::Library::read(entry_point()) }?;
        Ok(Self(Root::C(Box::leak(Box::new(library)))))
    }

    /// The library's [`Manifest`](crate::manifest::Manifest), as unchecked JSON.
    pub fn manifest(self) -> Result<String, String> {
        let listed = match self.0 {
            Root::Rust(root) => root.manifest()().into_result(),
            Root::C(library) => return library.manifest(),
        };
        listed.map(Into::into).map_err(|why| format!("listing its bots failed: {}", why.message))
    }

    /// Readies `bot` for a game.
    pub fn enter(
        self,
        bot: &str,
        values: &Values,
        family: &str,
        rules: &[Word],
    ) -> Result<Entrant, NoStart> {
        let argument =
            |(name, value)| Argument { name: From::from(name), value: From::from(value) };
        let arguments: Vec<Argument<'_>> = values.iter().map(argument).collect();
        let entry = Entry {
            bot: bot.into(),
            family: family.into(),
            rules: rules.into(),
            arguments: arguments.as_slice().into(),
        };
        Ok(Entrant(match self.0 {
            Root::Rust(root) => root.enter()(&entry).into_result()?,
            Root::C(library) => library.enter(&entry)?,
        }))
    }
}

/// A bot that is ready to play matches.
pub struct Entrant(FactoryBox);

impl Entrant {
    /// Makes the player of one match.
    pub fn create(&mut self, seat: Seat, seed: Seed) -> Result<Seated, NoStart> {
        Ok(Seated(self.0.create(seat.index() as u32, &seed.0).into_result()?))
    }
}

/// A bot in a match, in this process.
pub struct Seated(PlayerBox);

impl Seated {
    #[inline]
    fn check(&self, status: Status) -> Result<(), Fault> {
        if status == Status::OK { Ok(()) } else { Err(self.fault()) }
    }

    #[cold]
    fn fault(&self) -> Fault {
        Fault::new(FaultKind::Panic, self.0.explain())
    }
}

impl Player for Seated {
    #[inline]
    fn act(&mut self, view: &[Word], legal: Legal<'_>) -> Result<Action, Fault> {
        let reply = self.0.act(view.into(), legal.as_words().into());
        self.check(reply.status).map(|()| Action(reply.action))
    }

    #[inline]
    fn observe(&mut self, view: &[Word]) -> Result<(), Fault> {
        let status = self.0.observe(view.into());
        self.check(status)
    }

    fn assessments(&mut self) -> Result<Vec<Assessment>, Fault> {
        match self.0.extension(extensions::ASSESSMENTS.into(), (&[][..]).into()).into_result() {
            Ok(bytes) => Ok(extensions::decode(&bytes)),
            Err(failure) if failure.status == Status::UNSUPPORTED => Ok(Vec::new()),
            Err(failure) => Err(Fault::new(FaultKind::Panic, failure.message)),
        }
    }

    fn finish(&mut self) -> Result<(), Fault> {
        let status = self.0.finish();
        self.check(status)
    }
}
