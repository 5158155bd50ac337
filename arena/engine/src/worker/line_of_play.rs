//! Keeps the line of play on which a bot last called a game's library in its own process. If that process
//! fails, the game is given the same line alone, and so shows whether the failure was its own.

use std::io::Write;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use arena_core::game_code::{Change, Detail, GameCode, Status};
use arena_core::look_ahead::Slot;
use arena_core::referee::Abort;
use arena_core::{Action, Seat, Word};

use super::link::Link;
use crate::system;

/// A step is this word or a play-out's limit, then its seed, the number of its actions, and those.
const PLAY: Word = Word::MAX;

/// Where a signal handler can read the line. A longer one is cut.
static LATEST: [AtomicU64; 1 << 16] = [const { AtomicU64::new(0) }; _];
static LENGTH: AtomicUsize = AtomicUsize::new(0);
static LINK: OnceLock<Arc<Link>> = OnceLock::new();

pub(super) struct Traced {
    code: Box<dyn GameCode>,
    /// By slot, the steps from the present position.
    lines: Vec<Vec<Word>>,
    /// The slot whose line [`LATEST`] begins.
    shown: Option<Slot>,
}

impl Traced {
    pub(super) fn new(code: Box<dyn GameCode>) -> Self {
        Self { code, lines: vec![Vec::new()], shown: None }
    }

    fn show_line(&mut self, slot: Slot) {
        let line = &self.lines[slot.index()];
        let known = if self.shown.replace(slot) == Some(slot) { LENGTH.load(Relaxed) } else { 0 };
        LATEST.iter().zip(line).skip(known).for_each(|(shown, &word)| shown.store(word, Relaxed));
        LENGTH.store(line.len().min(LATEST.len()), Relaxed);
    }
}

impl GameCode for Traced {
    fn change(&mut self, slot: Slot, change: &Change, status: &mut Status) -> Result<(), Abort> {
        let line = &mut self.lines[slot.index()];
        match *change {
            _ if slot == Slot::PRESENT => {}
            Change::Play(ref actions, seed) => {
                line.extend([PLAY, seed, actions.len() as Word]);
                line.extend(actions.iter().map(|action| action.0));
            }
            Change::PlayOut { seed, most } => line.extend([most.into(), seed, 0]),
            Change::Start(_) | Change::Load(..) => {}
        }
        self.show_line(slot);
        self.code.change(slot, change, status)
    }

    fn copy(&mut self, into: Slot, from: Slot) -> Result<(), Abort> {
        self.lines.resize_with(self.lines.len().max(into.index() + 1), Vec::new);
        if let Ok([target, source]) = self.lines.get_disjoint_mut([into.index(), from.index()]) {
            target.clone_from(source);
        }
        self.shown = None;
        self.show_line(into);
        self.code.copy(into, from)
    }

    fn view(&mut self, slot: Slot, seat: Option<Seat>, detail: Detail) -> Result<Vec<Word>, Abort> {
        self.show_line(slot);
        self.code.view(slot, seat, detail)
    }
}

/// Has the supervisor get the line as a [`Reply::Line`](super::Reply::Line) when this process ends.
/// It must come before a module is loaded, whose handlers pass on only the signals that are not its traps.
pub(super) fn tell_at_the_end(link: &Arc<Link>) {
    LINK.get_or_init(|| link.clone());
    system::leave_last_words(tell);
}

/// Sends the line. It allocates nothing, since the heap may be spoilt.
pub(super) fn tell() {
    let Some(mut replies) = LINK.get().map(|link| link.pipe()) else { return };
    // As `Reply::Line` is encoded, which is the first variant.
    let reply = (0_u8, &LATEST[..LENGTH.load(Relaxed)]);
    let length = postcard::serialize_with_flavor(&reply, postcard::ser_flavors::Size::default());
    if length.is_ok_and(|length: usize| replies.write_all(&(length as u32).to_le_bytes()).is_ok()) {
        postcard::to_io(&reply, replies).ok();
    }
}

/// The whole steps of a `line`.
pub(crate) fn changes_of(line: &[Word]) -> impl Iterator<Item = Change> {
    let mut rest = &line[..line.len().min(LATEST.len())];
    std::iter::from_fn(move || {
        let (&[kind, seed, count], after) = rest.split_first_chunk()?;
        let actions;
        (actions, rest) = after.split_at_checked(count.try_into().ok()?)?;
        Some(match kind {
            PLAY => Change::Play(actions.iter().copied().map(Action).collect(), seed),
            most => Change::PlayOut { seed, most: most as u32 },
        })
    })
}
