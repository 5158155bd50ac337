//! What a module imports from the arena. `docs/reference/module-interface.md` has the contract.

#![expect(unsafe_code, reason = "this is the boundary with the arena")]

// SAFETY: the signatures are the interface's, and those that are `safe` write to no memory.
#[link(wasm_import_module = "arena_v1")]
unsafe extern "C" {
    pub(crate) safe fn answer(at: *const u8, length: usize);
    pub(crate) safe fn refuse(at: *const u8, length: usize);
    #[link_name = "fail"]
    safe fn fail_with(at: *const u8, length: usize) -> !;
    pub(crate) safe fn drew_chance(has_drawn: u32);
    pub(crate) safe fn fuel_left() -> u64;
    pub(crate) safe fn copy(from: u32) -> u32;
    pub(crate) safe fn restore(into: u32, from: u32);
    pub(crate) safe fn release(position: u32);
    pub(crate) safe fn payoff(position: u32, seat: usize) -> f64;
    pub(crate) safe fn play(position: u32, action: u64, seed: u64);
    pub(crate) safe fn play_out(position: u32, most: u32, seed: u64) -> u32;
    pub(crate) fn outlook(position: u32, at: *mut u64, room: usize) -> u64;
    pub(crate) fn view(position: u32, seat: usize, at: *mut u64, room: usize) -> usize;
}

/// Appends what `ask` gives, which is `usually` no more than so many words.
///
/// # Safety
/// A `T` must be a word. `ask` must return their count, and write them all if there is room.
#[inline]
pub(crate) unsafe fn append<T>(
    list: &mut Vec<T>,
    usually: usize,
    mut ask: impl FnMut(*mut u64, usize) -> usize,
) {
    let mut count = usually;
    loop {
        list.reserve(count);
        let room = list.spare_capacity_mut();
        count = ask(room.as_mut_ptr().cast(), room.len());
        if count <= room.len() {
            // SAFETY: the caller's promise.
            return unsafe { list.set_len(list.len() + count) };
        }
    }
}

/// Gives up the match.
pub(crate) fn fail(reason: &str) -> ! {
    fail_with(reason.as_ptr(), reason.len())
}
