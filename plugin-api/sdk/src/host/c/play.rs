//! The entrants and players of a C bot. The structs that it sees lie in cells on the heap, since it
//! may keep their addresses and write to them.

use std::alloc::{self, Layout};
use std::cell::UnsafeCell;
use std::ptr::{self, NonNull};
use std::rc::Rc;

use abi_stable::sabi_trait::TD_Opaque;
use abi_stable::std_types::{RErr, ROk, RResult, RSlice, RStr, RString, RVec};
use arena_abi::c::{self, Text};
use arena_abi::{Argument, Entry, Factory, FactoryBox, Failure, Player, PlayerBox, Reply, Status};
use arena_games::Word;
use arena_games::params::Kind;

use super::{Bot, failure};

pub(super) fn enter(bot: &'static Bot, entry: &Entry<'_>) -> Result<FactoryBox, Failure> {
    let mut texts = Texts::default();
    let rules = entry.rules.to_vec();
    let arguments = Vec::from_iter(entry.arguments.iter().map(|it| argument(bot, it, &mut texts)));
    let raw = Box::new(UnsafeCell::new(c::Entrant {
        size: size_of::<c::Entrant>(),
        bot: bot.calls.name,
        family: texts.keep(entry.family.as_bytes()),
        rules: rules.as_slice().into(),
        arguments: arguments.as_ptr(),
        argument_count: arguments.len(),
        shared: ptr::null_mut(),
    }));
    let mut entrant = Entrant { bot, raw, is_in: false, _pointees: (rules, arguments, texts) };
    // SAFETY: the entrant and all that it points to are alive, and the answer is null or text.
    let refusal = bot.calls.enter.and_then(|enter| unsafe { enter(entrant.raw.get()).read() });
    if let Some(reason) = refusal {
        return Err(failure(Status::REFUSED, reason));
    }
    entrant.is_in = true;
    Ok(FactoryBox::from_value(Shared(Rc::new(entrant)), TD_Opaque))
}

/// Numbers are read here, because C's `strtod` depends on the locale.
fn argument(bot: &Bot, given: &Argument<'_>, texts: &mut Texts) -> c::Argument {
    let param = bot.info.params.iter().find(|param| param.name == given.name.as_str());
    let text = str::from_utf8(&given.value).unwrap_or_default();
    let (integer, real) = match param.map(|param| &param.kind) {
        Some(Kind::Integer { .. }) => (text.parse().ok(), text.parse().ok()),
        Some(Kind::Real { .. }) => (None, text.parse().ok()),
        Some(Kind::Flag) => (text.parse::<bool>().ok().map(i64::from), None),
        Some(Kind::Choice { options }) => {
            (options.iter().position(|option| option == text).map(|index| index as i64), None)
        }
        Some(Kind::Text | Kind::File) | None => (None, None),
    };
    c::Argument {
        name: texts.keep(given.name.as_bytes()),
        text: texts.keep(&given.value),
        length: given.value.len(),
        integer: integer.unwrap_or_default(),
        real: real.unwrap_or_default(),
    }
}

/// Copies of text that end with a zero byte.
#[derive(Default)]
struct Texts(Vec<Vec<u8>>);

impl Texts {
    fn keep(&mut self, bytes: &[u8]) -> Text {
        let copy = [bytes, &[0]].concat();
        let text = Text(copy.as_ptr().cast());
        self.0.push(copy);
        text
    }
}

struct Entrant {
    bot: &'static Bot,
    raw: Box<UnsafeCell<c::Entrant>>,
    /// Whether `leave` is due.
    is_in: bool,
    _pointees: (Vec<Word>, Vec<c::Argument>, Texts),
}

impl Drop for Entrant {
    fn drop(&mut self) {
        if let Some(leave) = self.bot.calls.leave.filter(|_| self.is_in) {
            // SAFETY: each player holds the entrant, so none is left.
            unsafe { leave(self.raw.get()) }
        }
    }
}

struct Shared(Rc<Entrant>);

impl Factory for Shared {
    fn create(&mut self, seat: u32, seed: &[u64; 4]) -> RResult<PlayerBox, Failure> {
        let bot = self.0.bot;
        let Some(state) = State::zeroed(bot.calls.state_size) else {
            let size = bot.calls.state_size;
            return RErr(failure(Status::FAILED, format!("no room for a state of {size} bytes")));
        };
        let raw = Box::new(UnsafeCell::new(c::Player {
            size: size_of::<c::Player>(),
            entrant: self.0.raw.get(),
            seat: seat as usize,
            rng: *seed,
            state: state.0.map_or(ptr::null_mut(), |(start, _)| start.as_ptr().cast()),
            failure: Text::NULL,
        }));
        let (reason, _held) = (String::new(), (state, self.0.clone()));
        let mut seated = Seated { bot, raw, is_playing: false, reason, _held };
        // SAFETY: the player and its entrant are alive, and the answer is null or text.
        let refusal = bot.calls.start.and_then(|start| unsafe { start(seated.raw.get()).read() });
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

/// The memory that a bot asked for, if any.
struct State(Option<(NonNull<u8>, Layout)>);

impl State {
    /// That of `max_align_t`.
    const ALIGNMENT: usize = 16;

    fn zeroed(size: usize) -> Option<Self> {
        if size == 0 {
            return Some(Self(None));
        }
        let layout = Layout::from_size_align(size, Self::ALIGNMENT).ok()?;
        // SAFETY: the size is not zero.
        NonNull::new(unsafe { alloc::alloc_zeroed(layout) })
            .map(|start| Self(Some((start, layout))))
    }
}

impl Drop for State {
    fn drop(&mut self) {
        if let Some((start, layout)) = self.0 {
            // SAFETY: it was allocated with this layout, and the bot has finished.
            unsafe { alloc::dealloc(start.as_ptr(), layout) }
        }
    }
}

struct Seated {
    bot: &'static Bot,
    raw: Box<UnsafeCell<c::Player>>,
    /// Whether `finish` is due.
    is_playing: bool,
    reason: String,
    _held: (State, Rc<Entrant>),
}

impl Seated {
    /// Takes the failure that the latest call has set, if it has.
    #[inline]
    fn status(&mut self) -> Status {
        // SAFETY: no call is running, and the field is null or text.
        let reason = unsafe { ptr::replace(&raw mut (*self.raw.get()).failure, Text::NULL).read() };
        reason.map_or(Status::OK, |reason| {
            self.reason = reason;
            Status::FAILED
        })
    }
}

impl Player for Seated {
    fn act(&mut self, view: RSlice<'_, u64>, legal: RSlice<'_, [u64; 2]>) -> Reply {
        let (view, legal) = (view.as_slice().into(), legal.as_slice().into());
        // SAFETY: the player has started, and the slices outlast the call.
        let action = unsafe { (self.bot.act)(self.raw.get(), view, legal) };
        Reply { status: self.status(), action }
    }

    fn observe(&mut self, view: RSlice<'_, u64>) -> Status {
        let Some(observe) = self.bot.calls.observe else { return Status::OK };
        // SAFETY: as in `act`.
        unsafe { observe(self.raw.get(), view.as_slice().into()) };
        self.status()
    }

    fn finish(&mut self) -> Status {
        let is_due = std::mem::take(&mut self.is_playing);
        if let Some(finish) = self.bot.calls.finish.filter(|_| is_due) {
            // SAFETY: the player has started, and this is its last call.
            unsafe { finish(self.raw.get()) };
        }
        self.status()
    }

    fn explain(&self) -> RString {
        self.reason.as_str().into()
    }

    fn extension(&mut self, id: RStr<'_>, input: RSlice<'_, u8>) -> RResult<RVec<u8>, Failure> {
        let (mut texts, mut output) = (Texts::default(), c::Slice::from(&[][..]));
        let (name, input) = (texts.keep(id.as_bytes()), input.as_slice().into());
        let is_known = self.bot.calls.extension.is_some_and(|extension| {
            // SAFETY: as in `act`.
            unsafe { extension(self.raw.get(), name, input, &mut output) }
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

impl Drop for Seated {
    fn drop(&mut self) {
        self.finish();
    }
}
