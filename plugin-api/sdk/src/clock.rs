//! What a bot is allowed, and how much of its time is left.

use std::cell::Cell;
use std::rc::Rc;
use std::time::Duration;

use serde::{Deserialize, Serialize};

/// What a bot is allowed. It is the same in every match of a league, so a bot that plans by it can
/// still be repeated.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Limits {
    /// For each call.
    pub move_time: Duration,
    /// For all its calls in one match.
    pub match_time: Duration,
    /// Under `--clock`, what its bank starts with.
    pub bank: Option<Duration>,
    /// What each move adds to that.
    pub increment: Duration,
    /// In bytes.
    pub memory: u64,
}

/// The arena's defaults, which also hold for an arena that does not tell.
impl Default for Limits {
    fn default() -> Self {
        let (move_time, match_time) = (Duration::from_secs(1), Duration::from_secs(600));
        Self { move_time, match_time, bank: None, increment: Duration::ZERO, memory: 1 << 30 }
    }
}

#[doc(hidden)]
impl Limits {
    /// The argument that holds them as JSON. No parameter can have this name.
    pub const ARGUMENT: &str = "arena:limits";

    pub fn first_move_time(self) -> Duration {
        self.move_time.min(self.bank.unwrap_or(self.match_time))
    }

    pub fn to_argument(self) -> (String, Vec<u8>) {
        (Self::ARGUMENT.to_owned(), serde_json::to_vec(&self).unwrap_or_default())
    }

    pub fn from_argument(value: Option<&[u8]>) -> Self {
        value.and_then(|json| serde_json::from_slice(json).ok()).unwrap_or_default()
    }
}

/// The fuel that is left for the present call, or `None` outside a WebAssembly module.
///
/// It is the same on every machine, so a bot that searches until it runs low can still be repeated.
pub fn fuel_left() -> Option<u64> {
    #[cfg(target_family = "wasm")]
    return Some(crate::imports::fuel_left());
    #[cfg(not(target_family = "wasm"))]
    None
}

/// A bot's time in one match. Get it from [`Setup::clock`](crate::Setup::clock), and keep it.
///
/// A bot whose play depends on it must set [`Bot::CLOCKED`](crate::Bot::CLOCKED).
#[derive(Clone, Debug)]
pub struct Clock(pub(crate) Rc<Cell<Duration>>);

impl Clock {
    /// The extension that tells what is left before a move under `--clock`, as a little-endian 64-bit
    /// count of nanoseconds.
    #[doc(hidden)]
    pub const EXTENSION: &str = "clock/1";

    /// The most that the present move may take, as it began: what is in the bank, or else the move time.
    pub fn left(&self) -> Duration {
        self.0.get()
    }

    pub(crate) fn read(input: &[u8]) -> Option<Duration> {
        input.first_chunk().map(|&bytes| Duration::from_nanos(u64::from_le_bytes(bytes)))
    }
}
