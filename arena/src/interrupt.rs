//! Ctrl-C, and SIGTERM or Ctrl-Break. They end the process at once, except while there is work to save.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};

use arena_engine::{Cancel, Error, Result};

pub(crate) const EXIT_STATUS: u8 = 130;

static EXIT_AT_ONCE: LazyLock<Arc<AtomicBool>> = LazyLock::new(|| Arc::new(true.into()));

pub(crate) fn install() -> Result<Cancel> {
    let requested = Arc::<AtomicBool>::default();
    listen(requested.clone()).map_err(|error| Error::failure("handle signals", error))?;
    Ok(requested.into())
}

#[cfg(unix)]
fn listen(requested: Arc<AtomicBool>) -> std::io::Result<()> {
    use signal_hook::consts::{SIGINT, SIGTERM, SIGXFSZ};
    use signal_hook::flag;
    for signal in [SIGINT, SIGTERM] {
        flag::register_conditional_shutdown(signal, EXIT_STATUS.into(), EXIT_AT_ONCE.clone())?;
        flag::register(signal, requested.clone())?;
    }
    // Caught, so that a file-size limit makes a write fail like a full disk does.
    flag::register(SIGXFSZ, Arc::default()).map(drop)
}

#[cfg(windows)]
fn listen(requested: Arc<AtomicBool>) -> Result<(), ctrlc::Error> {
    ctrlc::set_handler(move || match EXIT_AT_ONCE.load(Ordering::SeqCst) {
        true => std::process::exit(EXIT_STATUS.into()),
        false => requested.store(true, Ordering::SeqCst),
    })
}

/// Runs `work`, during which an interruption only cancels the engine.
pub(crate) fn deferred<T>(work: impl FnOnce() -> T) -> T {
    EXIT_AT_ONCE.store(false, Ordering::SeqCst);
    let value = work();
    EXIT_AT_ONCE.store(true, Ordering::SeqCst);
    value
}
