//! What a check finds.

use std::time::Duration;

use arena_core::referee::Fault;
use arena_wasm::FuelUse;

/// How one bot did in one game.
#[derive(Debug)]
pub struct Finding {
    /// Its label.
    pub bot: String,
    /// The game with its settings, as it would be typed.
    pub game: String,
    /// What it used.
    pub costs: Costs,
    /// Whether it passed.
    pub result: CheckResult,
    /// Whether it says that it thinks by the clock.
    pub is_clocked: bool,
    /// Whether it says that, or that it is unrepeatable otherwise, so that its matches were not compared.
    pub is_unrepeatable: bool,
    /// The end of what it printed in a match without a fault.
    pub printed: String,
}

/// The first thing that was wrong with a bot.
#[derive(Debug)]
pub enum CheckResult {
    /// Nothing was.
    Passed,
    /// It would not play, for this reason.
    Refused(String),
    /// It forfeited a match.
    Fault {
        /// Why.
        fault: Fault,
        /// The end of what it printed.
        output: String,
        /// The match's cycle, and each seat's bot as it would be typed. `None` if it took earlier
        /// matches to bring the fault about.
        replay: Option<(u32, Vec<String>)>,
    },
    /// It played the same match otherwise in another process.
    NotDeterministic,
    /// Under `--trust`, it played otherwise after other matches, or beside a copy, in the same process.
    KeepsState,
}

/// Times are by the clock, and include the way to the bot's process and back.
#[derive(Clone, Copy, Debug, Default)]
pub struct Costs {
    /// Those that were played.
    pub matches: u64,
    /// The bot's own.
    pub moves: u64,
    /// For all of them.
    pub thinking: Duration,
    /// For the one that took longest.
    pub slowest_move: Duration,
    /// What they have used, if it is a module.
    pub fuel: FuelUse,
    /// The longest that it took to take a seat.
    pub startup: Duration,
    /// Its peak, in bytes.
    pub memory: u64,
    /// The actions that the rules had to repair.
    pub repairs: u64,
}

impl Costs {
    /// Those of both together.
    pub fn with(self, other: &Self) -> Self {
        Self {
            matches: self.matches + other.matches,
            moves: self.moves + other.moves,
            thinking: self.thinking + other.thinking,
            slowest_move: self.slowest_move.max(other.slowest_move),
            fuel: self.fuel.with(other.fuel),
            startup: self.startup.max(other.startup),
            memory: self.memory.max(other.memory),
            repairs: self.repairs + other.repairs,
        }
    }

    /// The time that a move takes on average.
    pub fn mean_move(&self) -> Duration {
        self.thinking.div_f64(self.moves.max(1) as f64)
    }
}
