//! Tries looking ahead in an outside game, to learn how fast that is and whether it has chance.
//!
//! A search must not depend on the clock, or no match could be repeated. So the time of a step is
//! measured once, as a bot's is, without any wait for a processor. It is rounded up so coarsely that nearly every game has the same on every machine.

use std::time::{Duration, Instant};

use arena_core::game_code::Change;
use arena_core::look_ahead::Slot;
use arena_core::referee::Stop;
use arena_core::{Positions, Rng, SharedPositions};

use super::choice::GameChoice;
use super::open;
use super::outside::{GameSource, Pace};
use super::process::supervision_of_game;
use crate::error::{Error, Result};
use crate::worker::Supervision;

/// The least that a step is taken to cost. A program's is that of its messages.
const LIBRARY_STEP: Duration = Duration::from_micros(1);
const PROGRAM_STEP: Duration = Duration::from_micros(100);

/// Each class of speed is so many times as slow as the one before.
const CLASS_RATIO: u32 = 8;

const ROUNDS: u32 = 9;
const LONGEST_TRIAL: Duration = Duration::from_millis(300);
const LONGEST_CALL: Duration = Duration::from_secs(1);

/// What a search counts for a copy, in steps.
const COPY_STEPS: u32 = 3;

pub(super) fn usual(source: &GameSource) -> Pace {
    let step = if matches!(source, GameSource::Library(_)) { LIBRARY_STEP } else { PROGRAM_STEP };
    Pace { step, has_chance: false }
}

/// What a step takes by the game's kind or by its own word. Unlike its pace, that is the same on every machine.
pub(crate) fn nominal_step(game: &GameChoice) -> Duration {
    let declared = game.declared().and_then(|facts| facts.step_time).map(Duration::from_secs_f64);
    game.source()
        .map_or(LIBRARY_STEP, |source| usual(source).step)
        .max(declared.unwrap_or_default())
}

/// What a step was found to take, if that is more than nearly every game needs.
pub(crate) fn slow_step(game: &GameChoice) -> Option<Duration> {
    let record = game.record().filter(|record| record.facts.step_time.is_none())?;
    (record.pace.step > PROGRAM_STEP).then_some(record.pace.step)
}

/// Whether its steps are so cheap beside a round trip that some may be taken in vain, as a survey takes them.
pub(crate) fn has_cheap_steps(game: &GameChoice) -> bool {
    game.pace().is_none_or(|(step, _)| step <= LIBRARY_STEP * CLASS_RATIO)
}

/// A game that fails here is left to fail in a match, which can be shown.
pub(super) fn measure(
    game: &GameChoice,
    mut pace: Pace,
    supervision: &Supervision,
) -> Result<Pace> {
    let Some(facts) = game.declared().filter(|facts| facts.perfect_information) else {
        return Ok(pace);
    };
    let mut own = supervision_of_game(supervision);
    own.limits.move_time = own.limits.move_time.min(LONGEST_CALL);
    // What a library's worker adds to each call, a search within a worker is spared.
    let message = if pace.step == LIBRARY_STEP { PROGRAM_STEP } else { Duration::ZERO };
    let positions = SharedPositions::new(open::watched_as(game, 2, own), game.promises(2));
    let mut trial = Trial {
        message,
        spent: Duration::ZERO,
        first_steps: Vec::new(),
        later_steps: Vec::new(),
        has_chance: false,
    };
    if let Err(Stop::Abort(abort)) = trial.run(&mut positions.lock())
        && let Error::Cancelled = abort.into()
    {
        return Err(Error::Cancelled);
    }
    pace.has_chance = trial.has_chance;
    if let Some(seconds) = facts.step_time {
        return Ok(Pace { step: Duration::from_secs_f64(seconds).max(pace.step), ..pace });
    }
    let seen = median(trial.first_steps).max(median(trial.later_steps));
    while pace.step < seen {
        pace.step *= CLASS_RATIO;
    }
    Ok(pace)
}

struct Trial {
    message: Duration,
    spent: Duration,
    /// What a step cost that needed a copy, and one of a playout.
    first_steps: Vec<Duration>,
    later_steps: Vec<Duration>,
    has_chance: bool,
}

impl Trial {
    fn run(&mut self, positions: &mut Positions) -> Result<(), Stop> {
        let mut rng = Rng::new(0);
        positions.advance(&Change::Start(rng.bits() >> 11))?;
        positions.take_time();
        for round in 0..ROUNDS {
            let actions = positions.present().random_actions(&mut rng);
            let slot = positions.copy(Slot::PRESENT)?;
            let (time, _) = self.time(positions, slot, &Change::Play(actions, rng.bits() >> 11))?;
            self.first_steps.push(time / COPY_STEPS);
            let play_out = Change::PlayOut { seed: rng.bits() >> 11, most: 4 << round };
            let (time, steps) = self.time(positions, slot, &play_out)?;
            self.later_steps.push(time / (steps + COPY_STEPS));
            if self.spent > LONGEST_TRIAL {
                break;
            }
        }
        Ok(())
    }

    /// Returns the time and the steps of a change.
    fn time(
        &mut self,
        positions: &mut Positions,
        slot: Slot,
        change: &Change,
    ) -> Result<(Duration, u32), Stop> {
        let started = Instant::now();
        let made = positions.change(slot, change).map(|status| (status.had_chance, status.steps));
        if made.is_err() && started.elapsed() >= LONGEST_CALL {
            self.first_steps = vec![LONGEST_CALL];
        }
        let ((had_chance, steps), time) = (made?, positions.take_time());
        self.has_chance |= had_chance;
        self.spent += time;
        Ok((time.saturating_sub(self.message), steps))
    }
}

fn median(mut times: Vec<Duration>) -> Duration {
    times.sort();
    times.get(times.len() / 2).copied().unwrap_or_default()
}
