//! What a module may use, and what the arena's work costs it.

use std::time::Duration;

use arena_sdk::Limits;
use serde::{Deserialize, Serialize};

/// The fixed rate between fuel and time: two thousand million a second.
const FUEL_PER_NANOSECOND: u64 = 2;

/// The time that `fuel` stands for.
pub fn time_of(fuel: u64) -> Duration {
    Duration::from_nanos(fuel / FUEL_PER_NANOSECOND)
}

pub(crate) fn fuel_of(time: Duration) -> u64 {
    u64::try_from(time.as_nanos()).unwrap_or(u64::MAX).saturating_mul(FUEL_PER_NANOSECOND)
}

/// The prices of imports. They are part of the interface.
pub(crate) mod price {
    /// Of any call.
    pub(crate) const CALL: u64 = 20;
    /// For printing, beside one for each byte.
    pub(crate) const PRINT: u64 = 2000;
    /// Of each hand that is judged.
    pub(crate) const HAND: u64 = 50;
    /// These two are in steps.
    pub(crate) const COPY: u64 = 3;
    pub(crate) const VIEW: u64 = 8;
}

/// What a module may use.
#[derive(Clone, Copy, Debug)]
pub struct Allowance {
    /// As it is told them.
    pub(crate) limits: Limits,
    call: u64,
    start_up: u64,
    /// The price of a step ahead.
    pub(crate) step: u64,
}

impl Allowance {
    /// A step costs this part of its time, which is a generous one.
    const STEP_SHARE: u64 = 4;

    /// Each call has `fuel`, or else what the move time stands for. A game's step takes `step`.
    pub fn new(
        mut limits: Limits,
        fuel: Option<u64>,
        startup_time: Duration,
        step: Duration,
    ) -> Self {
        let call = fuel.unwrap_or(fuel_of(limits.move_time));
        limits.move_time = time_of(call);
        let step = (fuel_of(step) / Self::STEP_SHARE).max(1);
        Self { limits, call, start_up: fuel_of(startup_time), step }
    }

    pub(crate) fn none() -> Self {
        Self { limits: Limits::default(), call: 0, start_up: 0, step: 1 }
    }

    /// The steps ahead that leave most of a call's fuel to the bot's own code.
    pub(crate) fn step_budget(&self) -> u32 {
        (self.call / (3 * Self::STEP_SHARE).saturating_mul(self.step))
            .try_into()
            .unwrap_or(u32::MAX)
    }
}

/// The fuel that an instance has left.
pub(crate) struct Tank {
    allowance: Allowance,
    start_up: u64,
    in_match: u64,
    bank: u64,
}

/// What a call is paid from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Purse {
    StartUp,
    Play,
}

impl Tank {
    pub(crate) fn new(allowance: Allowance) -> Self {
        let Allowance { limits, start_up, .. } = allowance;
        Self {
            allowance,
            start_up,
            in_match: fuel_of(limits.match_time),
            bank: limits.bank.map_or(u64::MAX, fuel_of),
        }
    }

    /// What the next call may use.
    #[inline]
    pub(crate) fn grant(&self, purse: Purse) -> u64 {
        match purse {
            Purse::StartUp => self.start_up,
            Purse::Play => self.allowance.call.min(self.in_match).min(self.bank),
        }
    }

    /// `used` must be at most the grant.
    #[inline]
    pub(crate) fn charge(&mut self, purse: Purse, used: u64) {
        match purse {
            Purse::StartUp => self.start_up -= used,
            Purse::Play => (self.in_match, self.bank) = (self.in_match - used, self.bank - used),
        }
    }

    #[inline]
    pub(crate) fn end_move(&mut self) {
        if self.allowance.limits.bank.is_some() {
            self.bank = self.bank.saturating_add(fuel_of(self.allowance.limits.increment));
        }
    }

    /// Why the present grant is no larger.
    pub(crate) fn explain(&self, purse: Purse) -> String {
        let Allowance { limits, call, start_up, .. } = self.allowance;
        match purse {
            Purse::StartUp => format!("starting up used more than {start_up} fuel"),
            _ if self.grant(purse) == call => format!("a move used more than {call} fuel"),
            _ if self.bank <= self.in_match => "the fuel that its clock stands for ran out".into(),
            _ => format!("its moves together used more than {} fuel", fuel_of(limits.match_time)),
        }
    }
}

/// What some moves have used.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct FuelUse {
    /// How many they are.
    pub moves: u64,
    /// By all of them.
    pub total: u64,
    /// By the dearest.
    pub most: u64,
}

impl FuelUse {
    /// That of both together.
    #[inline]
    pub fn with(self, other: Self) -> Self {
        Self {
            moves: self.moves.saturating_add(other.moves),
            total: self.total.saturating_add(other.total),
            most: self.most.max(other.most),
        }
    }
}
