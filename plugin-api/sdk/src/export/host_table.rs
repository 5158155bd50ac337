//! The bot's side of `arena_host`: the table through which it reaches the arena's positions. The arena
//! holds this side itself for a module.

#![cfg_attr(
    not(feature = "testing"),
    expect(dead_code, unreachable_pub, reason = "only a host uses it all")
)]
#![expect(unsafe_code, reason = "this is the boundary with the arena")]

use std::ffi::c_void;

use arena_abi::c::{self, Host, Slice};
use arena_games::look_ahead::{LookAhead, Outlook, Slot};
use arena_games::{Action, Seat, Word};

/// The table and its context. Both outlive the player, as the extension's contract says.
pub struct ArenaHost {
    table: &'static Host,
    context: *mut c_void,
}

impl ArenaHost {
    /// # Safety
    /// `input` must be that of the extension [`Host::EXTENSION`].
    pub unsafe fn read(input: &[u8]) -> Option<Self> {
        let (table, context) = Host::read_input(input)?;
        // SAFETY: the caller's promise.
        Some(Self { table: unsafe { table.as_ref() }?, context })
    }

    /// Whether the player can look ahead.
    pub fn has_positions(&self) -> bool {
        !self.context.is_null()
    }

    /// What happens next in `slot`, and the legal actions there.
    #[inline]
    pub fn look(&mut self, slot: Slot) -> (Outlook, &[Word]) {
        // SAFETY: the context is the table's own, and no other call can be made while the list is borrowed.
        unsafe {
            let raw = (self.table.outlook)(self.context, slot.0);
            (outlook_of(&raw), words(raw.actions))
        }
    }
}

#[inline]
fn outlook_of(raw: &c::Outlook) -> Outlook {
    Outlook { seat: (!raw.over).then(|| Seat::new(raw.seat)), had_chance: raw.had_chance }
}

/// # Safety
/// It must have come from the table, with no call since.
unsafe fn words<'a>(list: Slice<Word>) -> &'a [Word] {
    // SAFETY: the arena gives slices of its own, which are never null.
    unsafe { std::slice::from_raw_parts(list.at, list.count) }
}

/// The arena checks every number, so each call is safe with any.
impl LookAhead for ArenaHost {
    #[inline]
    fn copy(&self, from: Slot) -> Slot {
        // SAFETY: the context is the table's own.
        Slot(unsafe { (self.table.copy)(self.context, from.0) })
    }

    #[inline]
    fn restore(&self, into: Slot, from: Slot) {
        // SAFETY: as in `copy`.
        unsafe { (self.table.restore)(self.context, into.0, from.0) }
    }

    #[inline]
    fn release(&self, slot: Slot) {
        // SAFETY: as in `copy`.
        unsafe { (self.table.release)(self.context, slot.0) }
    }

    fn outlook(&self, slot: Slot) -> Outlook {
        // SAFETY: as in `copy`.
        outlook_of(&unsafe { (self.table.outlook)(self.context, slot.0) })
    }

    fn actions(&self, slot: Slot, actions: &mut Vec<Action>) {
        // SAFETY: as in `copy`, and the list is read at once.
        let legal = unsafe { words((self.table.outlook)(self.context, slot.0).actions) };
        actions.extend(legal.iter().copied().map(Action));
    }

    #[inline]
    fn payoff(&self, slot: Slot, seat: Seat) -> f64 {
        // SAFETY: as in `copy`.
        unsafe { (self.table.payoff)(self.context, slot.0, seat.index()) }
    }

    #[inline]
    fn play(&self, slot: Slot, action: Action, seed: u64) {
        // SAFETY: as in `copy`.
        unsafe { (self.table.play)(self.context, slot.0, action.0, seed) }
    }

    fn play_out(&self, slot: Slot, most: u32, seed: u64) -> u32 {
        // SAFETY: as in `copy`.
        unsafe { (self.table.play_out)(self.context, slot.0, most, seed) }
    }

    fn view(&self, slot: Slot, seat: Seat) -> Vec<Word> {
        // SAFETY: as in `actions`.
        unsafe { words((self.table.view)(self.context, slot.0, seat.index())) }.to_vec()
    }
}
