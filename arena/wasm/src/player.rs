//! An instance as the player of one match.

use std::cell::Cell;
use std::rc::Rc;

use abi_stable::std_types::{RErr, ROk, RResult, RSlice, RStr, RString, RVec};
use arena_abi::{Failure, Player, Reply, Status, c};
use arena_games::referee::Fault;
use arena_sdk::host::{ArenaHost, is_question, status_of};
use arena_sdk::module::IGNORES_OUTSIDE_VIEWS;

use crate::fuel::{FuelUse, Purse};
use crate::guest::Guest;

pub(crate) struct ModulePlayer {
    guest: Guest,
    /// Those of its start.
    flags: u32,
    used: Rc<Cell<FuelUse>>,
    /// After one, the instance is never called again.
    fault: Option<Fault>,
}

pub(crate) fn failure(fault: &Fault) -> Failure {
    Failure { status: status_of(fault.kind), message: fault.detail.as_str().into() }
}

impl ModulePlayer {
    pub(crate) fn new(guest: Guest, flags: u32, used: Rc<Cell<FuelUse>>) -> Self {
        Self { guest, flags, used, fault: None }
    }

    #[cold]
    fn fail(&mut self, fault: Fault) -> Status {
        status_of(self.fault.insert(fault).kind)
    }
}

impl Player for ModulePlayer {
    fn act(&mut self, view: RSlice<'_, u64>, legal: RSlice<'_, [u64; 2]>) -> Reply {
        let (action, total) = self.guest.act(&view, &legal);
        self.used.update(|used| used.with(FuelUse { moves: 1, total, most: total }));
        match action {
            Ok(action) => Reply { status: Status::OK, action },
            Err(fault) => Reply { status: self.fail(fault), action: 0 },
        }
    }

    /// Each match learns anew whether the bot observes, so that all make the same calls.
    fn observe(&mut self, view: RSlice<'_, u64>) -> Status {
        self.guest.observe(&view).map_or_else(|fault| self.fail(fault), |()| Status::OK)
    }

    fn finish(&mut self) -> Status {
        if self.fault.is_some() {
            return Status::OK;
        }
        self.guest.finish(Purse::Play).map_or_else(|fault| self.fail(fault), |()| Status::OK)
    }

    fn explain(&self) -> RString {
        self.fault.as_ref().map(|fault| fault.detail.as_str()).unwrap_or_default().into()
    }

    fn extension(&mut self, id: RStr<'_>, input: RSlice<'_, u8>) -> RResult<RVec<u8>, Failure> {
        if id == c::Host::EXTENSION {
            #[expect(unsafe_code, reason = "the input holds addresses")]
            // SAFETY: it is the input of that extension.
            let table = unsafe { ArenaHost::read(&input) };
            self.guest.host().positions = table.filter(ArenaHost::has_positions);
            return ROk(vec![(self.flags & IGNORES_OUTSIDE_VIEWS == 0).into()].into());
        }
        let answer = if is_question(&id) { self.guest.extension(&id, &input) } else { Ok(None) };
        match answer {
            Ok(Some(answer)) => ROk(answer.into()),
            Ok(None) => RErr(Failure { status: Status::UNSUPPORTED, message: RString::new() }),
            Err(fault) => RErr(failure(self.fault.insert(fault))),
        }
    }
}
