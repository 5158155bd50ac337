//! Stops a bot's panic before it reaches the boundary, where it would end the process.

use std::any::Any;
use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

thread_local! {
    static LOCATION: Cell<Option<String>> = const { Cell::new(None) };
}

/// Makes later messages from [`contain`] say where the panic began.
pub(crate) fn note_locations() {
    static INSTALL: Once = Once::new();
    INSTALL.call_once(|| {
        let previous = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            // This fails only while the thread ends, when nobody is left to ask.
            LOCATION.try_with(|slot| slot.set(info.location().map(ToString::to_string))).ok();
            previous(info);
        }));
    });
}

/// Runs `call`, turning a panic into its message. What `call` touched must not be used after one.
#[inline]
pub(crate) fn contain<T>(call: impl FnOnce() -> T) -> Result<T, String> {
    panic::catch_unwind(AssertUnwindSafe(call)).map_err(describe)
}

#[cold]
fn describe(payload: Box<dyn Any + Send>) -> String {
    let owned = payload.downcast_ref::<String>().map(String::as_str);
    let text = owned.or(payload.downcast_ref::<&str>().copied()).unwrap_or("no message");
    match LOCATION.take() {
        Some(location) => format!("{text} (at {location})"),
        None => text.to_owned(),
    }
}
