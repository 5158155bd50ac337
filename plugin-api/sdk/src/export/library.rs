//! The boundary of a library: the traits of `arena-abi`.

use std::marker::PhantomData;
use std::rc::Rc;

use abi_stable::sabi_trait::TD_Opaque;
use abi_stable::std_types::{RErr, ROk, RResult, RSlice, RStr, RString, RVec};
pub(super) use arena_abi::FactoryBox as AnyFactory;
use arena_abi::c::Host;
use arena_abi::{Entry, Export, Factory, Failure, Player, PlayerBox, Plugin, Reply, Status};
pub use arena_abi::{LibHeader, header};
use arena_games::Seed;

use super::host_table::ArenaHost;
use super::player::{BotFactory, BotPlayer, Terms};
use super::{Bots, Exported, enter_bot, list_bots};
use crate::{Bot, Clock, Family, Limits, Refusal, habits, panics};

/// Exports `$bots`, which implements [`Bots`].
#[doc(hidden)]
#[macro_export]
macro_rules! __export {
    ($bots:ty) => {
        /// The bots of this library, as the arena loads them.
        #[unsafe(export_name = concat!("arena_plugin_v1_", env!("CARGO_CRATE_NAME")))]
        pub static ARENA_PLUGIN: $crate::private::LibHeader =
            $crate::private::header::<$crate::private::Root<$bots>>();
    };
}

/// The ABI's root for the library `L`.
pub struct Root<L>(PhantomData<L>);

impl<L: Bots> Export for Root<L> {
    const PLUGIN: Plugin = Plugin { manifest: manifest::<L>, enter: enter::<L> };
}

extern "C" fn manifest<L: Bots>() -> RResult<RString, Failure> {
    guarded(|| list_bots(L::bots(), L::VERSION).map(RString::from))
}

extern "C" fn enter<L: Bots>(entry: &Entry<'_>) -> RResult<AnyFactory, Failure> {
    enter_among(L::bots, entry)
}

fn enter_among(bots: fn() -> Vec<Exported>, entry: &Entry<'_>) -> RResult<AnyFactory, Failure> {
    guarded(|| {
        let given = entry.arguments.iter().map(|given| (given.name.into(), given.value.to_vec()));
        let limits = entry.arguments.iter().find(|it| it.name == Limits::ARGUMENT);
        let limits = Limits::from_argument(limits.map(|it| it.value.as_slice()));
        let terms = Terms { family: &entry.family, rules: &entry.rules, limits };
        enter_bot(bots(), &entry.bot, given.collect(), terms)
    })
}

/// Runs author's code that may refuse or panic.
fn guarded<T>(call: impl FnOnce() -> Result<T, Refusal>) -> RResult<T, Failure> {
    panics::note_locations();
    let failure = |status, message: String| Failure { status, message: message.into() };
    panics::contain(call)
        .map_err(|panic| failure(Status::FAILED, panic))
        .and_then(|made| made.map_err(|refusal| failure(Status::REFUSED, refusal.to_string())))
        .into()
}

pub(super) fn erase<B: Bot>(factory: BotFactory<B>) -> AnyFactory {
    AnyFactory::from_value(factory, TD_Opaque)
}

impl<B: Bot> Factory for BotFactory<B> {
    fn create(&mut self, seat: u32, seed: &[u64; 4]) -> RResult<PlayerBox, Failure> {
        guarded(|| Ok(PlayerBox::from_value(self.player(seat, Seed(*seed))?, TD_Opaque)))
    }
}

impl<B: Bot> Player for BotPlayer<B> {
    #[inline(always)]
    fn act(&mut self, view: RSlice<'_, u64>, legal: RSlice<'_, [u64; 2]>) -> Reply {
        match self.choose(&view, &legal) {
            Some(action) => Reply { status: Status::OK, action: action.0 },
            None => Reply { status: Status::FAILED, action: 0 },
        }
    }

    fn observe(&mut self, view: RSlice<'_, u64>) -> Status {
        self.show_ending(&view).map_or(Status::FAILED, |()| Status::OK)
    }

    fn finish(&mut self) -> Status {
        self.drop_bot().map_or(Status::FAILED, |()| Status::OK)
    }

    fn explain(&self) -> RString {
        self.failure.as_str().into()
    }

    fn extension(&mut self, id: RStr<'_>, input: RSlice<'_, u8>) -> RResult<RVec<u8>, Failure> {
        #[expect(unsafe_code, reason = "the input holds addresses")]
        // SAFETY: it is the input of that extension.
        let host = (id == Host::EXTENSION).then(|| unsafe { ArenaHost::read(&input) });
        if let Some(host) = host.flatten() {
            self.attach(Rc::new(host));
            return ROk(vec![B::Game::READS_DATA.into()].into());
        }
        if id == habits::EXTENSION {
            return ROk(self.habits.write().into());
        }
        if id == Clock::EXTENSION {
            Clock::read(&input).into_iter().for_each(|left| self.set_clock(left));
            return ROk(RVec::new());
        }
        let (status, message) = match self.answer(&id, &input) {
            Some(Some(answer)) => return ROk(answer.into()),
            Some(None) => (Status::UNSUPPORTED, format!("no `{id}` here").into()),
            None => (Status::FAILED, self.explain()),
        };
        RErr(Failure { status, message })
    }
}
