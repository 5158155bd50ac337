//! Tells why a call to a module has ended early, and in which function.

use arena_games::referee::{Fault, FaultKind};
use wasmtime::{Error, Trap, WasmBacktrace};

use crate::host::Host;

/// The functions that a fault's message names. Its output has more.
const NAMED_FRAMES: usize = 5;

/// How the names begin of functions that are a language's or the arena's, and so of no help in a message.
const NOT_THE_BOTS: [&str; 8] =
    ["core::", "std::", "alloc::", "dlmalloc::", "arena_", "_", "abort", "rust_"];

/// Also prints the backtrace.
#[cold]
pub(crate) fn fault_of(
    error: &Error,
    out_of_fuel: impl FnOnce() -> String,
    host: &mut Host,
) -> Fault {
    let crash = |detail: &str| Fault::new(FaultKind::Crash, detail);
    let Fault { kind, mut detail } = match (error.downcast_ref::<Fault>(), error.downcast_ref()) {
        (Some(fault), _) => fault.clone(),
        (_, Some(Trap::OutOfFuel)) => Fault::new(FaultKind::Timeout, out_of_fuel()),
        (_, Some(Trap::StackOverflow)) => crash("its stack overflowed"),
        (_, Some(Trap::MemoryOutOfBounds)) => {
            crash("it used an address outside its memory, or its stack overflowed")
        }
        (_, Some(Trap::UnreachableCodeReached)) => {
            crash("it aborted, or reached code that is marked unreachable")
        }
        (_, Some(Trap::IntegerDivisionByZero)) => crash("it divided by zero"),
        _ => crash(&error.root_cause().to_string()),
    };
    let frames =
        error.downcast_ref::<WasmBacktrace>().map(WasmBacktrace::frames).unwrap_or_default();
    let names = Vec::from_iter(frames.iter().map(|frame| match frame.func_name() {
        Some(name) => format!("{:#}", rustc_demangle::demangle(name)),
        None => format!("function {}", frame.func_index()),
    }));
    let lines = String::from_iter(names.iter().map(|name| format!("  in {name}\n")));
    host.print(format!("{detail}\n{lines}").as_bytes());
    let is_own = |name: &&String| {
        !NOT_THE_BOTS.iter().any(|it| name.trim_start_matches('<').starts_with(it))
    };
    let mut own = Vec::from_iter(names.iter().filter(is_own));
    own.dedup();
    for (joint, name) in [", in"].into_iter().chain([", called by"; NAMED_FRAMES - 1]).zip(own) {
        detail += &format!("{joint} {name}");
    }
    Fault::new(kind, detail)
}
