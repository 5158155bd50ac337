//! The arena's side of `arena_host`: the functions that a bot in a library may call.

#![expect(unsafe_code, reason = "this is the boundary with a bot")]

use std::cell::UnsafeCell;
use std::ffi::c_void;
use std::sync::MutexGuard;
use std::{ptr, slice};

use arena_abi::c::{Host, Outlook, Slice};
use arena_games::game_code::Change;
use arena_games::holdem::{self, Card, Cards, HandValue};
use arena_games::look_ahead::Slot;
use arena_games::referee::Stop;
use arena_games::{Action, Positions, Rng, Seat, SharedPositions, Word};

use super::explorer::Explorer;

pub(super) static HOST: Host = Host {
    size: size_of::<Host>(),
    copy,
    restore,
    release,
    outlook,
    payoff,
    play,
    play_out,
    view,
    hand_value,
    equity,
};

/// What the table's `context` points to. It stays at one address, and must outlive its player.
pub(super) struct Context(Box<UnsafeCell<Inner>>);

struct Inner {
    /// Held from a decision's first call to its end. It is dropped before what it locks.
    guard: Option<MutexGuard<'static, Positions>>,
    positions: SharedPositions,
    /// Whether the present position must be read from the view, as in a built-in game.
    loads_view: bool,
    /// The view of the decision that is being made, if one is.
    deciding: Option<*const [Word]>,
    explorer: Explorer,
    /// The first call that went wrong. Every position looks over after it, so that a search ends.
    stop: Option<Stop>,
    shown: Vec<Word>,
}

impl Context {
    pub(super) fn new(positions: SharedPositions, seat: Seat, loads_view: bool) -> Self {
        let (guard, deciding, stop, shown) = Default::default();
        let explorer = Explorer::new(seat);
        let inner = Inner { guard, positions, loads_view, deciding, explorer, stop, shown };
        Self(Box::new(UnsafeCell::new(inner)))
    }

    /// The input of [`Host::EXTENSION`].
    pub(super) fn input(&self) -> Vec<u8> {
        Host::write_input(&HOST, self.0.get().cast())
    }

    /// Lets the bot look ahead during `act`. A failure in that goes before whatever `act` gives.
    #[inline]
    pub(super) fn during<T>(&mut self, view: &[Word], act: impl FnOnce() -> T) -> Result<T, Stop> {
        let inner = self.0.get();
        // SAFETY: the bot's calls, which also reach it, come only within `act`.
        unsafe {
            (*inner).deciding = Some(view);
            let answer = act();
            ((*inner).deciding, (*inner).guard) = (None, None);
            (*inner).stop.take().map_or(Ok(answer), Err)
        }
    }
}

/// Makes a call of the bot's. `None` if it comes outside a decision, or fails, or follows one that has.
///
/// # Safety
/// `context` must be null or that of a live [`Context`], with no other call running.
#[inline]
unsafe fn with<T>(
    context: *mut c_void,
    call: impl FnOnce(&mut Explorer, &mut Positions) -> Result<T, Stop>,
) -> Option<T> {
    // SAFETY: the caller's promise.
    let inner = unsafe { context.cast::<Inner>().as_mut() }.filter(|inner| inner.stop.is_none())?;
    let view = inner.deciding?;
    let positions = inner.guard.get_or_insert_with(|| {
        // SAFETY: the guard is dropped before the positions, which do not move.
        let mut positions = unsafe { &*ptr::from_ref(&inner.positions) }.lock();
        positions.begin_decision();
        // SAFETY: the view lasts as long as the decision.
        let view = unsafe { &*view };
        match inner.loads_view {
            true => positions.follow(Change::Load(inner.explorer.seat, view.to_vec())),
            false => inner.explorer.resume(view),
        }
        positions
    });
    call(&mut inner.explorer, positions).map_err(|stop| inner.stop = Some(stop)).ok()
}

unsafe extern "C" fn copy(context: *mut c_void, from: u32) -> u32 {
    // SAFETY: the header's contract.
    unsafe { with(context, |it, positions| it.copy(positions, Slot(from))) }
        .map_or(u32::MAX, |slot| slot.0)
}

unsafe extern "C" fn restore(context: *mut c_void, into: u32, from: u32) {
    // SAFETY: the header's contract.
    unsafe { with(context, |it, positions| it.restore(positions, Slot(into), Slot(from))) };
}

unsafe extern "C" fn release(context: *mut c_void, slot: u32) {
    let release = |_: &mut Explorer, positions: &mut Positions| {
        positions.release(Slot(slot));
        Ok(())
    };
    // SAFETY: the header's contract.
    unsafe { with(context, release) };
}

unsafe extern "C" fn outlook(context: *mut c_void, slot: u32) -> Outlook {
    let over =
        |had_chance| Outlook { over: true, had_chance, seat: 0, actions: Slice::from(&[][..]) };
    let look = |explorer: &mut Explorer, positions: &mut Positions| {
        let (next, had_chance) = explorer.next(positions, Slot(slot))?;
        Ok(next.map_or(over(had_chance), |next| Outlook {
            over: false,
            had_chance,
            seat: next.seat.index(),
            // An `Action` is transparently a word.
            actions: Slice { at: next.legal.as_ptr().cast(), count: next.legal.len() },
        }))
    };
    // SAFETY: the header's contract.
    unsafe { with(context, look) }.unwrap_or(over(false))
}

unsafe extern "C" fn payoff(context: *mut c_void, slot: u32, seat: usize) -> f64 {
    // SAFETY: the header's contract.
    let paid =
        unsafe { with(context, |_, it| Ok(it.status(Slot(slot))?.payoffs.get(seat).copied())) };
    paid.flatten().unwrap_or(0.0)
}

unsafe extern "C" fn play(context: *mut c_void, slot: u32, action: u64, seed: u64) {
    // SAFETY: the header's contract.
    unsafe { with(context, |it, positions| it.play(positions, Slot(slot), Action(action), seed)) };
}

unsafe extern "C" fn play_out(context: *mut c_void, slot: u32, most: u32, seed: u64) -> u32 {
    // SAFETY: the header's contract.
    unsafe { with(context, |it, positions| it.play_out(positions, Slot(slot), most, seed)) }
        .unwrap_or(0)
}

unsafe extern "C" fn view(context: *mut c_void, slot: u32, seat: usize) -> Slice<Word> {
    // SAFETY: the header's contract, and a call that succeeds has a context.
    unsafe {
        let Some(words) = with(context, |it, positions| it.view(positions, Slot(slot), seat))
        else {
            return Slice::from(&[][..]);
        };
        let shown = &mut (*context.cast::<Inner>()).shown;
        *shown = words;
        shown.as_slice().into()
    }
}

/// `None` unless they are one to seven different cards.
fn cards(bytes: &[u8]) -> Option<Cards> {
    (1..=7).contains(&bytes.len()).then_some(())?;
    bytes.iter().try_fold(Cards::default(), |cards, &byte| {
        Card::all()
            .nth(byte.into())
            .filter(|card| !cards.contains(card))
            .map(|card| cards.with(card))
    })
}

/// The table's `hand_value`.
pub fn value_of(hand: &[u8]) -> Option<u32> {
    cards(hand).map(|cards| HandValue::of(&cards, &[]).number())
}

/// The table's `equity`.
pub fn equity_of(hand: &[u8], opponents: usize, samples: u32, seed: u64) -> Option<[f64; 3]> {
    let cards = cards(hand)?;
    let (hole, board) = cards.split_at_checked(2)?;
    let found = holdem::equity(hole, board, opponents, samples, &mut Rng::new(seed));
    Some([found.win, found.tie, found.share])
}

/// # Safety
/// Unless `count` is 0, `first` must begin so many bytes.
unsafe fn hand<'a>(first: *const u8, count: usize) -> &'a [u8] {
    // SAFETY: the caller's promise.
    if count == 0 { &[] } else { unsafe { slice::from_raw_parts(first, count) } }
}

unsafe extern "C" fn hand_value(first: *const u8, count: usize, value: *mut u32) -> bool {
    // SAFETY: the header's contract.
    unsafe { value_of(hand(first, count)).map(|found| *value = found).is_some() }
}

unsafe extern "C" fn equity(
    first: *const u8,
    count: usize,
    opponents: usize,
    samples: u32,
    seed: u64,
    chances: *mut [f64; 3],
) -> bool {
    // SAFETY: the header's contract.
    unsafe {
        equity_of(hand(first, count), opponents, samples, seed)
            .map(|found| *chances = found)
            .is_some()
    }
}
