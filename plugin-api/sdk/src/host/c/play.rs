//! The entrants and players of a C bot. The structs that it sees never move, and are reached only
//! through raw pointers, since it may keep their addresses and write to them.

use std::alloc::{self, Layout};
use std::cell::UnsafeCell;
use std::ptr;
use std::rc::Rc;

use abi_stable::sabi_trait::TD_Opaque;
use abi_stable::std_types::{RErr, ROk, RResult, RSlice, RStr, RString, RVec};
use arena_abi::c::{self, Text};
use arena_abi::{Entry, Factory, FactoryBox, Failure, Player, PlayerBox, Reply, Status};
use arena_games::Word;

use super::arguments::Texts;
use super::describe::{CBot, CLibrary};
use crate::habits::{self, Habits};
use crate::host::table::HOST;
use crate::{Clock, Limits};

pub(crate) fn enter(library: &'static CLibrary, entry: &Entry<'_>) -> Result<FactoryBox, Failure> {
    let bot = library.0.iter().find(|bot| bot.info.name == entry.bot.as_str());
    let bot =
        bot.ok_or_else(|| failure(Status::REFUSED, format!("no bot is named `{}`", entry.bot)))?;
    let mut texts = Texts::default();
    let rules = entry.rules.to_vec();
    let (limits, given): (Vec<_>, Vec<_>) =
        entry.arguments.iter().partition(|it| it.name == Limits::ARGUMENT);
    let (limits, given) =
        (Limits::from_argument(limits.first().map(|it| it.value.as_slice())), given.into_iter());
    let arguments =
        Vec::from_iter(given.map(|it| texts.argument(&bot.info.params, &it.name, &it.value)));
    let raw = Box::new(UnsafeCell::new(c::Entrant {
        size: size_of::<c::Entrant>(),
        bot: bot.calls.name,
        family: texts.keep(entry.family.as_bytes()),
        rules: rules.as_slice().into(),
        arguments: arguments.as_ptr(),
        argument_count: arguments.len(),
        shared: ptr::null_mut(),
        limits: c::Limits {
            move_time: limits.move_time.as_secs_f64(),
            match_time: limits.match_time.as_secs_f64(),
            bank: limits.bank.unwrap_or_default().as_secs_f64(),
            increment: limits.increment.as_secs_f64(),
            memory: limits.memory,
        },
    }));
    let mut entrant =
        EnteredBot { bot, raw, limits, is_in: false, _pointees: (rules, arguments, texts) };
    // SAFETY: the entrant and all that it points to are alive, and the answer is null or text.
    let refusal = bot.calls.enter.and_then(|enter| unsafe { enter(entrant.raw.get()).read() });
    if let Some(reason) = refusal {
        return Err(failure(Status::REFUSED, reason));
    }
    entrant.is_in = true;
    Ok(FactoryBox::from_value(CFactory(Rc::new(entrant)), TD_Opaque))
}

struct EnteredBot {
    bot: &'static CBot,
    raw: Box<UnsafeCell<c::Entrant>>,
    limits: Limits,
    /// Whether `leave` is due.
    is_in: bool,
    _pointees: (Vec<Word>, Vec<c::Argument>, Texts),
}

impl Drop for EnteredBot {
    fn drop(&mut self) {
        if let Some(leave) = self.bot.calls.leave.filter(|_| self.is_in) {
            // SAFETY: each player holds the entrant, so none is left.
            unsafe { leave(self.raw.get()) }
        }
    }
}

/// That of `max_align_t`.
const ALIGNMENT: usize = 16;

/// A player's memory holds its struct and then its state.
const STATE_OFFSET: usize = size_of::<c::Player>().next_multiple_of(ALIGNMENT);

/// Zeroed memory that never moves.
struct Memory(*mut u8, Layout);

impl Memory {
    /// `None` if there is no room.
    fn for_state(size: usize) -> Option<Self> {
        let layout = Layout::from_size_align(size.checked_add(STATE_OFFSET)?, ALIGNMENT).ok()?;
        // SAFETY: the size is not zero.
        let start = unsafe { alloc::alloc_zeroed(layout) };
        (!start.is_null()).then(|| Self(start, layout))
    }
}

impl Drop for Memory {
    fn drop(&mut self) {
        // SAFETY: it was allocated with this layout, and its player has finished.
        unsafe { alloc::dealloc(self.0, self.1) }
    }
}

struct CFactory(Rc<EnteredBot>);

impl Factory for CFactory {
    fn create(&mut self, seat: u32, seed: &[u64; 4]) -> RResult<PlayerBox, Failure> {
        let bot = self.0.bot;
        let size = bot.calls.state_size;
        let Some(memory) = Memory::for_state(size) else {
            return RErr(failure(Status::FAILED, format!("no room for a state of {size} bytes")));
        };
        let (raw, state) = (memory.0, memory.0.wrapping_add(STATE_OFFSET));
        let player = c::Player {
            size: size_of::<c::Player>(),
            entrant: self.0.raw.get(),
            seat: seat as usize,
            rng: *seed,
            state: if size == 0 { ptr::null_mut() } else { state.cast() },
            failure: Text::NULL,
            host: &HOST,
            context: ptr::null_mut(),
            time_left: self.0.limits.first_move_time().as_secs_f64(),
        };
        let (raw, reason, _held) =
            (raw.cast::<c::Player>(), String::new(), (memory, self.0.clone()));
        // SAFETY: the memory is ours, and has room for it before the state.
        unsafe { raw.write(player) };
        let mut seated = CPlayer { bot, raw, is_playing: false, reason, _held };
        // SAFETY: the player and its entrant are alive, and the answer is null or text.
        let refusal = bot.calls.start.and_then(|start| unsafe { start(seated.raw).read() });
        if let Some(reason) = refusal {
            return RErr(failure(Status::REFUSED, reason));
        }
        seated.is_playing = true;
        match seated.status() {
            Status::OK => ROk(PlayerBox::from_value(seated, TD_Opaque)),
            status => RErr(failure(status, seated.reason.clone())),
        }
    }
}

struct CPlayer {
    bot: &'static CBot,
    raw: *mut c::Player,
    /// Whether `finish` is due.
    is_playing: bool,
    reason: String,
    _held: (Memory, Rc<EnteredBot>),
}

impl CPlayer {
    /// Takes the failure that the latest call has set, if it has.
    #[inline]
    fn status(&mut self) -> Status {
        // SAFETY: no call is running, and the field is null or text.
        let reason = unsafe { ptr::replace(&raw mut (*self.raw).failure, Text::NULL).read() };
        reason.map_or(Status::OK, |reason| {
            self.reason = reason;
            Status::FAILED
        })
    }
}

impl Player for CPlayer {
    fn act(&mut self, view: RSlice<'_, u64>, legal: RSlice<'_, [u64; 2]>) -> Reply {
        let (view, legal) = (view.as_slice().into(), legal.as_slice().into());
        // SAFETY: the player has started, and the slices outlast the call.
        let action = unsafe { (self.bot.act)(self.raw, view, legal) };
        Reply { status: self.status(), action }
    }

    fn observe(&mut self, view: RSlice<'_, u64>) -> Status {
        let Some(observe) = self.bot.calls.observe else { return Status::OK };
        // SAFETY: as in `act`.
        unsafe { observe(self.raw, view.as_slice().into()) };
        self.status()
    }

    fn finish(&mut self) -> Status {
        let is_due = std::mem::take(&mut self.is_playing);
        if let Some(finish) = self.bot.calls.finish.filter(|_| is_due) {
            // SAFETY: the player has started, and this is its last call.
            unsafe { finish(self.raw) };
        }
        self.status()
    }

    fn explain(&self) -> RString {
        self.reason.as_str().into()
    }

    fn extension(&mut self, id: RStr<'_>, input: RSlice<'_, u8>) -> RResult<RVec<u8>, Failure> {
        if let Some((_, context)) = c::Host::read_input(&input).filter(|_| id == c::Host::EXTENSION)
        {
            // SAFETY: no call is running.
            unsafe { (*self.raw).context = context };
            // There is no telling whether it reads views.
            return ROk(vec![1].into());
        }
        if let Some(left) = Clock::read(&input).filter(|_| id == Clock::EXTENSION) {
            // SAFETY: no call is running.
            unsafe { (*self.raw).time_left = left.as_secs_f64() };
            return ROk(RVec::new());
        }
        if id == habits::EXTENSION {
            let ignores_endings = self.bot.calls.observe.is_none();
            return ROk(Habits { ignores_endings, caches: false }.write().into());
        }
        let (mut texts, mut output) = (Texts::default(), c::Slice::from(&[][..]));
        let (name, input) = (texts.keep(id.as_bytes()), input.as_slice().into());
        let is_known = self.bot.calls.extension.is_some_and(|extension| {
            // SAFETY: as in `act`.
            unsafe { extension(self.raw, name, input, &mut output) }
        });
        match self.status() {
            Status::OK if !is_known => {
                RErr(failure(Status::UNSUPPORTED, format!("no `{id}` here")))
            }
            Status::OK if output.at.is_null() => ROk(RVec::new()),
            Status::OK => {
                // SAFETY: the output lasts until the next call.
                ROk(unsafe { std::slice::from_raw_parts(output.at, output.count) }.into())
            }
            status => RErr(failure(status, self.reason.clone())),
        }
    }
}

impl Drop for CPlayer {
    fn drop(&mut self) {
        self.finish();
    }
}

fn failure(status: Status, message: String) -> Failure {
    Failure { status, message: message.into() }
}
