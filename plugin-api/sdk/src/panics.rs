//! Stops a bot's panic before it reaches the boundary, where it would end the process. In a module no panic
//! can be stopped, so it gives up the match as it begins.

use std::any::Any;
use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

thread_local! {
    static LOCATION: Cell<Option<String>> = const { Cell::new(None) };
}

/// Makes later messages say where the panic began.
pub(crate) fn note_locations() {
    static INSTALL: Once = Once::new();
    INSTALL.call_once(|| {
        #[cfg(not(target_family = "wasm"))]
        let previous = panic::take_hook();
        #[cfg(target_family = "wasm")]
        let previous =
            |info: &panic::PanicHookInfo<'_>| crate::imports::fail(&describe(info.payload()));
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
    panic::catch_unwind(AssertUnwindSafe(call)).map_err(|payload| describe(&*payload))
}

#[cold]
fn describe(payload: &(dyn Any + Send)) -> String {
    let owned = payload.downcast_ref::<String>().map(String::as_str);
    let text = owned.or(payload.downcast_ref::<&str>().copied()).unwrap_or("no message");
    match LOCATION.take() {
        Some(location) => format!("{text} (at {location})"),
        None => text.to_owned(),
    }
}
