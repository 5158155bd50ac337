//! What each bot is allowed.

use std::fmt;
use std::str::FromStr;
use std::time::Duration;

use arena_results::League;
use arena_wasm::Allowance;
use bytesize::ByteSize;
use jiff::fmt::friendly::{SpanParser, SpanPrinter};
use serde::{Deserialize, Serialize};

/// What each bot is allowed.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Limits {
    /// For each call.
    pub move_time: Duration,
    /// For all its calls in one match.
    pub match_time: Duration,
    /// For loading it and setting it up.
    pub startup_time: Duration,
    /// In bytes.
    pub memory: u64,
    /// Who is confined.
    pub sandbox: Sandbox,
    /// Whether the user vouches for the bots that they name, so that those need no clean process.
    pub trust: bool,
    /// A bank of time for each match.
    pub clock: Option<Clock>,
    /// For each call to a module, in place of what the move time stands for.
    pub fuel: Option<u64>,
    /// Whether bots in C, C++ and Rust are built as modules.
    pub wasm: bool,
}

/// Whose code is confined. The shipped libraries never are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Sandbox {
    /// `--no-sandbox`
    Nobody,
    /// The default.
    Entries,
    /// `--sandbox`
    Everybody,
    /// The game too, as for a command that only reads a league, which may be a stranger's.
    AllCode,
}

impl Limits {
    /// For the code that a command runs only to read `league`. Whoever wrote its file chose that code, so all of
    /// it is confined, unless the user `waives` that. It then runs as it did in the league.
    pub fn for_reading(league: &League, waives: bool) -> Self {
        let own = Self::from(league);
        Self { sandbox: if waives { own.sandbox } else { Sandbox::AllCode }, ..own }
    }

    /// What a bot that cannot read a clock may plan to spend on every move.
    pub(crate) fn planned_move_time(self) -> Duration {
        const EXPECTED_MOVES: u32 = 40;
        self.move_time.min(
            self.clock.map_or(Duration::MAX, |clock| clock.increment + clock.bank / EXPECTED_MOVES),
        )
    }

    /// As a library's bot is told them.
    pub(crate) fn for_a_bot(self) -> arena_sdk::Limits {
        let mut told = arena_sdk::Limits::default();
        (told.move_time, told.match_time, told.memory) =
            (self.move_time, self.match_time, self.memory);
        (told.bank, told.increment) =
            (self.clock.map(|it| it.bank), self.clock.map_or(Duration::ZERO, |it| it.increment));
        told
    }

    /// As a module is held to them, in a game whose steps take `step`.
    pub(crate) fn for_a_module(self, step: Duration) -> Allowance {
        Allowance::new(self.for_a_bot(), self.fuel, self.startup_time, step)
    }

    /// What the process of a module is held to. Its own limits are fuel and the size of its memory, so these
    /// are far above them, and catch only what those do not count.
    pub(crate) fn backstop(self) -> Self {
        let far = |time: Duration| time.saturating_mul(20).saturating_add(Duration::from_secs(5));
        let call = self.fuel.map_or(self.move_time, arena_wasm::time_of);
        let bank = |clock: Clock| clock.bank + clock.increment * 1000;
        Self {
            move_time: far(self.clock.map_or(call, |clock| call.min(bank(clock)))),
            match_time: far(self.match_time),
            startup_time: far(self.startup_time),
            // Its snapshot may be as large as its memory.
            memory: self.memory.saturating_mul(3).saturating_add(1 << 30),
            clock: None,
            ..self
        }
    }

    /// For a bot that is being debugged.
    pub const LIFTED: Self = {
        let week = Duration::from_secs(7 * 24 * 60 * 60);
        Self {
            move_time: week,
            match_time: week,
            startup_time: week,
            memory: u64::MAX,
            sandbox: Sandbox::Nobody,
            trust: false,
            clock: None,
            fuel: None,
            wasm: false,
        }
    };
}

impl From<&League> for Limits {
    fn from(league: &League) -> Self {
        let &League { move_time, match_time, startup_time, memory, fuel, wasm, .. } = league;
        Self {
            move_time,
            match_time,
            startup_time,
            memory,
            sandbox: match (league.sandbox, league.no_sandbox) {
                (true, _) => Sandbox::Everybody,
                (_, true) => Sandbox::Nobody,
                _ => Sandbox::Entries,
            },
            trust: false,
            clock: league.clock.map(|[bank, increment]| Clock { bank, increment }),
            fuel,
            wasm,
        }
    }
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            move_time: Duration::from_secs(1),
            match_time: Duration::from_secs(600),
            startup_time: Duration::from_secs(10),
            memory: 1 << 30,
            sandbox: Sandbox::Entries,
            trust: false,
            clock: None,
            fuel: None,
            wasm: false,
        }
    }
}

/// Those of the [`Limits`] that the user has chosen.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
#[expect(missing_docs, reason = "the fields are those of `Limits`")]
pub struct LimitsSpec {
    pub move_time: Option<TimeLimit>,
    pub match_time: Option<TimeLimit>,
    pub startup_time: Option<TimeLimit>,
    pub memory: Option<MemoryLimit>,
    /// Either of these two, if it is false, undoes only itself.
    pub sandbox: Option<bool>,
    pub no_sandbox: Option<bool>,
    pub trust: Option<bool>,
    pub clock: Option<Clock>,
    pub fuel: Option<FuelLimit>,
    pub wasm: Option<bool>,
}

impl LimitsSpec {
    /// These, and `fallback` for the rest. A new clock takes the place of its times for a move and a match.
    pub fn or(self, mut fallback: Limits) -> Limits {
        if self.clock.is_some() && fallback.clock.is_none() {
            (fallback.move_time, fallback.match_time) = (TimeLimit::LONGEST, TimeLimit::LONGEST);
        }
        let time = |chosen: Option<TimeLimit>, usual| chosen.map_or(usual, |limit| limit.0);
        Limits {
            move_time: time(self.move_time, fallback.move_time),
            match_time: time(self.match_time, fallback.match_time),
            startup_time: time(self.startup_time, fallback.startup_time),
            memory: self.memory.map_or(fallback.memory, |limit| limit.0),
            sandbox: match (self.sandbox, self.no_sandbox, fallback.sandbox) {
                (Some(true), ..) => Sandbox::Everybody,
                (_, Some(true), _) => Sandbox::Nobody,
                (Some(false), _, Sandbox::Everybody) | (_, Some(false), Sandbox::Nobody) => {
                    Sandbox::Entries
                }
                (.., usual) => usual,
            },
            trust: self.trust.unwrap_or(fallback.trust),
            clock: self.clock.or(fallback.clock),
            fuel: self.fuel.map(|limit| limit.0).or(fallback.fuel),
            wasm: self.wasm.unwrap_or(fallback.wasm),
        }
    }

    /// The same, with nothing said of who is confined.
    pub fn without_sandbox(self) -> Self {
        Self { sandbox: None, no_sandbox: None, ..self }
    }

    /// The flag of each that is chosen and can change a result, with its value as it can be typed.
    pub fn by_flag(self) -> impl Iterator<Item = (&'static str, String)> {
        let time = |chosen: Option<TimeLimit>| chosen.map(|it| it.to_string());
        let switch = |chosen: Option<bool>| chosen.filter(|&on| on).map(|on| on.to_string());
        let flags = [
            ("--move-time", time(self.move_time)),
            ("--match-time", time(self.match_time)),
            ("--startup-time", time(self.startup_time)),
            ("--memory", self.memory.map(|it| it.to_string())),
            ("--clock", self.clock.map(|it| it.to_string())),
            ("--fuel", self.fuel.map(|it| it.to_string())),
            ("--wasm", switch(self.wasm)),
            ("--sandbox", switch(self.sandbox)),
            ("--no-sandbox", switch(self.no_sandbox)),
        ];
        flags.into_iter().filter_map(|(flag, value)| Some((flag, value?)))
    }
}

impl From<Limits> for LimitsSpec {
    fn from(limits: Limits) -> Self {
        Self {
            move_time: Some(TimeLimit(limits.move_time)),
            match_time: Some(TimeLimit(limits.match_time)),
            startup_time: Some(TimeLimit(limits.startup_time)),
            memory: Some(MemoryLimit(limits.memory)),
            sandbox: matches!(limits.sandbox, Sandbox::Everybody | Sandbox::AllCode)
                .then_some(true),
            no_sandbox: (limits.sandbox == Sandbox::Nobody).then_some(true),
            trust: Some(limits.trust),
            clock: limits.clock,
            fuel: limits.fuel.map(FuelLimit),
            wasm: Some(limits.wasm),
        }
    }
}

/// A time such as `500ms`. Bot files store it as it is displayed, and compare the text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TimeLimit(pub(crate) Duration);

impl TimeLimit {
    const LONGEST: Duration = Duration::from_secs(24 * 60 * 60);
}

impl FromStr for TimeLimit {
    type Err = &'static str;

    fn from_str(typed: &str) -> Result<Self, Self::Err> {
        let allowed = Duration::from_millis(1)..=Self::LONGEST;
        let time = SpanParser::new().parse_unsigned_duration(typed.trim().to_lowercase()).ok();
        (time.filter(|time| allowed.contains(time)).map(Self))
            .ok_or("expected a time with its unit, from 1ms to 24h")
    }
}

impl fmt::Display for TimeLimit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&SpanPrinter::new().unsigned_duration_to_string(&self.0))
    }
}

/// A bank of time and what each move adds to it, such as `10s+100ms`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Clock {
    pub(crate) bank: Duration,
    pub(crate) increment: Duration,
}

impl FromStr for Clock {
    type Err = &'static str;

    fn from_str(typed: &str) -> Result<Self, Self::Err> {
        let (bank, increment) = typed.split_once('+').unwrap_or((typed, "0"));
        let is_zero = increment.trim().trim_end_matches(char::is_alphabetic).trim() == "0";
        let increment = if is_zero { Ok(TimeLimit(Duration::ZERO)) } else { increment.parse() };
        match (bank.parse(), increment) {
            (Ok(TimeLimit(bank)), Ok(TimeLimit(increment))) => Ok(Self { bank, increment }),
            _ => {
                Err("expected a bank above 0 and an increment, with their units, such as 10s+100ms")
            }
        }
    }
}

impl fmt::Display for Clock {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}+{}", TimeLimit(self.bank), TimeLimit(self.increment))
    }
}

/// A size such as `256MiB`. It is displayed exactly.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MemoryLimit(pub(crate) u64);

impl MemoryLimit {
    /// Its size.
    pub fn bytes(self) -> u64 {
        self.0
    }
}

impl FromStr for MemoryLimit {
    type Err = &'static str;

    fn from_str(typed: &str) -> Result<Self, Self::Err> {
        let bytes = typed.trim().parse::<ByteSize>().ok().map(|size| size.as_u64());
        (bytes.filter(|bytes| (16_000_000..=1 << 44).contains(bytes)).map(Self))
            .ok_or("expected a size with its unit, from 16MiB to 16TiB")
    }
}

impl fmt::Display for MemoryLimit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let units = [("TiB", 1 << 40), ("GiB", 1 << 30), ("MiB", 1 << 20), ("MB", 1_000_000)];
        let unit = units.into_iter().find(|&(_, unit)| self.0.is_multiple_of(unit));
        let (name, unit) = unit.unwrap_or(("B", 1));
        write!(f, "{}{name}", self.0 / unit)
    }
}

/// An amount of fuel, such as `50000000`, `5e7` or `50M`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FuelLimit(u64);

impl FromStr for FuelLimit {
    type Err = &'static str;

    fn from_str(typed: &str) -> Result<Self, Self::Err> {
        let digits = typed.to_lowercase().replace([' ', '_'], "");
        let number = digits.replace('k', "e3").replace('m', "e6").replace('g', "e9").parse::<f64>();
        let whole = number.ok().filter(|it| (1.0..=1e15).contains(it) && it.fract() == 0.0);
        whole.map(|it| Self(it as u64)).ok_or("expected a whole number from 1 to 1e15, such as 50M")
    }
}

impl fmt::Display for FuelLimit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

serde_plain::derive_serialize_from_display!(TimeLimit);
serde_plain::derive_deserialize_from_fromstr!(TimeLimit, "a string");
serde_plain::derive_serialize_from_display!(Clock);
serde_plain::derive_deserialize_from_fromstr!(Clock, "a string");
serde_plain::derive_serialize_from_display!(MemoryLimit);
serde_plain::derive_deserialize_from_fromstr!(MemoryLimit, "a string");
serde_plain::derive_serialize_from_display!(FuelLimit);
serde_plain::derive_deserialize_from_fromstr!(FuelLimit, "a string");

#[cfg(test)]
mod tests {
    use super::*;

    /// Stored files hold the text on the right, so it must never change.
    #[test]
    fn a_time_is_stored_in_one_form_however_it_is_typed() {
        for (typed, stored) in [
            ("1000ms", "1s"),
            ("10 MIN", "10m"),
            (" 0.05s ", "50ms"),
            ("90s", "1m 30s"),
            ("1.5ms", "1ms 500µs"),
            ("24 hours", "24h"),
        ] {
            assert_eq!(typed.parse::<TimeLimit>().map(|it| it.to_string()).as_deref(), Ok(stored));
            assert_eq!(stored.parse::<TimeLimit>(), typed.parse());
        }
        for typed in ["", "5", "0s", "-1s", "1s ago", "25h", "99999999999999999999h"] {
            assert!(typed.parse::<TimeLimit>().is_err(), "{typed}");
        }
    }
}
