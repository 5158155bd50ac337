//! The arena's side of one instance: all that its imports can reach.

use std::io::Write;

use arena_games::referee::{Fault, FaultKind};
use arena_games::{Rng, Seed, Word};
use arena_sdk::host::ArenaHost;
use wasmtime::{AsContextMut, Caller, Extern, Memory, ResourceLimiter, Result, Trap};

use crate::fuel::{self, Allowance};

/// The most that a module may answer at once, and the most of its set-up's output that is held.
const LONGEST_ANSWER: usize = 8 << 20;
const LONGEST_HELD: usize = 8 << 10;

pub(crate) struct Host {
    pub(crate) memory: Option<Memory>,
    pub(crate) limiter: Limiter,
    /// The price of a step ahead.
    pub(crate) step: u64,
    /// The fuel of the present call, and what the earlier ones have used.
    pub(crate) granted: u64,
    pub(crate) spent: u64,
    /// What its imports have cost since that was last taken from the fuel.
    pub(crate) debt: u64,
    pub(crate) chance: Rng,
    /// The second at which its clocks start.
    pub(crate) epoch: u64,
    pub(crate) is_playing: bool,
    pub(crate) drew_chance: bool,
    pub(crate) answer: Vec<u8>,
    pub(crate) refusal: Option<String>,
    /// What it has printed, if that is to be shown later.
    pub(crate) held: Option<Vec<u8>>,
    pub(crate) positions: Option<ArenaHost>,
}

impl Host {
    pub(crate) fn new(allowance: &Allowance, seed: Seed) -> Self {
        // Apart from the bot's own generator, which has the seed itself.
        let mut chance = Rng::new(seed.0[1]);
        Self {
            memory: None,
            limiter: Limiter(allowance.limits.memory),
            step: allowance.step,
            granted: 0,
            spent: 0,
            debt: 0,
            // From 1987 to 2021, so that it fits 32 bits.
            epoch: (1 << 29) + (chance.bits() >> 34),
            chance,
            is_playing: false,
            drew_chance: false,
            answer: Vec::new(),
            refusal: None,
            held: None,
            positions: None,
        }
    }

    /// The worker's own output is what the arena keeps of a bot's.
    pub(crate) fn print(&mut self, bytes: &[u8]) {
        match &mut self.held {
            Some(held) => {
                held.extend_from_slice(bytes);
                held.drain(..held.len().saturating_sub(LONGEST_HELD));
            }
            None => _ = std::io::stderr().write_all(bytes),
        }
    }

    pub(crate) fn add_to_answer(&mut self, bytes: &[u8]) -> Result<()> {
        if self.answer.len() + bytes.len() > LONGEST_ANSWER {
            return fault(
                FaultKind::Panic,
                format!("its answer is longer than {} MiB", LONGEST_ANSWER >> 20),
            );
        }
        self.answer.extend_from_slice(bytes);
        Ok(())
    }
}

/// Ends the call with this fault.
pub(crate) fn fault<T>(kind: FaultKind, detail: impl Into<String>) -> Result<T> {
    Err(Fault::new(kind, detail).into())
}

/// The bytes that its memory may have.
pub(crate) struct Limiter(u64);

impl ResourceLimiter for Limiter {
    fn memory_growing(&mut self, _: usize, desired: usize, _: Option<usize>) -> Result<bool> {
        if desired as u64 > self.0 {
            return fault(FaultKind::Memory, format!("it asked for more than {}MiB", self.0 >> 20));
        }
        Ok(true)
    }

    /// The pool has a fixed limit on these.
    fn table_growing(&mut self, _: usize, _: usize, _: Option<usize>) -> Result<bool> {
        Ok(true)
    }
}

/// What an import is given.
pub(crate) type Call<'a> = Caller<'a, Host>;

/// Charges the price of a call, and so much `more`. Small amounts are taken together, which is quicker.
#[inline]
pub(crate) fn charge(call: &mut Call<'_>, more: u64) -> Result<()> {
    const MOST_DEBT: u64 = 50_000;
    let debt = &mut call.data_mut().debt;
    *debt = debt.saturating_add(more).saturating_add(fuel::price::CALL);
    if *debt > MOST_DEBT { settle(call).map(drop) } else { Ok(()) }
}

/// Takes its debt from its fuel, and returns what is left.
pub(crate) fn settle(mut store: impl AsContextMut<Data = Host>) -> Result<u64> {
    let mut store = store.as_context_mut();
    let left = store.get_fuel()?.checked_sub(std::mem::take(&mut store.data_mut().debt));
    store.set_fuel(left.unwrap_or(0))?;
    Ok(left.ok_or(Trap::OutOfFuel)?)
}

#[inline]
pub(crate) fn memory<'a>(call: &'a mut Call<'_>) -> Result<(&'a mut [u8], &'a mut Host)> {
    // Its start function runs before the instance is known.
    let memory =
        call.data().memory.or_else(|| call.get_export("memory").and_then(Extern::into_memory));
    Ok(memory.ok_or(Trap::MemoryOutOfBounds)?.data_and_store_mut(call))
}

#[inline]
pub(crate) fn part(memory: &mut [u8], at: u32, length: usize) -> Result<&mut [u8]> {
    let bytes = memory.get_mut(at as usize..).and_then(|rest| rest.get_mut(..length));
    Ok(bytes.ok_or(Trap::MemoryOutOfBounds)?)
}

/// `length` bytes of its memory.
pub(crate) fn region<'a>(
    call: &'a mut Call<'_>,
    at: u32,
    length: usize,
) -> Result<(&'a mut [u8], &'a mut Host)> {
    let (memory, host) = memory(call)?;
    Ok((part(memory, at, length)?, host))
}

/// Fills `bytes` from the start.
#[inline]
pub(crate) fn write_words(bytes: &mut [u8], words: impl IntoIterator<Item = Word>) {
    bytes
        .as_chunks_mut()
        .0
        .iter_mut()
        .zip(words)
        .for_each(|(place, word)| *place = word.to_le_bytes());
}

pub(crate) fn put<const N: usize>(call: &mut Call<'_>, at: u32, bytes: [u8; N]) -> Result<()> {
    region(call, at, N).map(|(place, _)| place.copy_from_slice(&bytes))
}

pub(crate) fn get<const N: usize>(call: &mut Call<'_>, at: u32) -> Result<[u8; N]> {
    region(call, at, N).map(|(bytes, _)| std::array::from_fn(|index| bytes[index]))
}
