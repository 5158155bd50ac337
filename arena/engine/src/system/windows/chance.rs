//! The generators of the C libraries, from which a bot may draw in place of its own.

use std::ffi::{c_int, c_uint};
use std::mem::ManuallyDrop;
use std::sync::LazyLock;

use libloading::Library;

struct Generator {
    seed: extern "C" fn(c_uint),
    draw: extern "C" fn() -> c_int,
}

/// Windows has two C libraries, and a bot need not use the arena's.
static GENERATORS: LazyLock<Vec<Generator>> = LazyLock::new(|| {
    // SAFETY: these are the system's own libraries, with C's signatures, and they are never unloaded.
    let find = |name: &str| unsafe {
        let library = ManuallyDrop::new(Library::new(name).ok()?);
        Some(Generator { seed: *library.get("srand").ok()?, draw: *library.get("rand").ok()? })
    };
    ["ucrtbase.dll", "msvcrt.dll"].into_iter().filter_map(find).collect()
});

pub(crate) fn seed(seed: u64) {
    GENERATORS.iter().for_each(|it| (it.seed)(seed as c_uint >> 2));
}

pub(crate) fn has_moved(since: u64) -> bool {
    let peek = || (Vec::from_iter(GENERATORS.iter().map(|it| (it.draw)())), seed(since)).0;
    peek() != peek()
}
