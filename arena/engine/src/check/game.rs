//! The conformance suite for outside games. It plays random matches, and plays them again in other ways.

use std::collections::HashSet;
use std::time::{Duration, Instant};

use arena_core::game_code::{Change, Detail, Status};
use arena_core::look_ahead::Slot;
use arena_core::referee::Stop;
use arena_core::{Action, Positions, Rng, Seat, SharedPositions, text};
use arena_games::generic::ViewText;

use crate::context::MatchContext;
use crate::engine::Engine;
use crate::error::{Error, GameError, Result};
use crate::event::Task;
use crate::games::GameChoice;
use crate::limits::Limits;

/// After this time, no further match is begun. The later checks take a few times as long.
const PATIENCE: Duration = Duration::from_secs(2);

/// The same before a game is played on, and the most matches that are tried then.
const QUICK_PATIENCE: Duration = Duration::from_millis(100);
const QUICK_MATCHES: u32 = 100;

/// The steps of a match at which copies are tried.
const MOST_TRIED_STEPS: usize = 60;

/// What a game must do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GameCheck {
    /// Random matches end within its steps and payoffs, with an action for every seat to act, and
    /// with views, drawings and scenes.
    Ends,
    /// The same seeds and actions give the same match, in any process and whoever looks.
    Repeats,
    /// It is zero-sum if it says so, hides nothing if it says so, and offers no action twice.
    KeepsItsFacts,
    /// A copy plays as its original does, and leaves that as it was.
    Copies,
}

/// What came of one check.
#[derive(Clone, Debug)]
pub struct GameFinding {
    /// Which it was.
    pub check: GameCheck,
    /// The matches that it had.
    pub matches: usize,
    /// What is wrong, if anything is.
    pub failure: Option<String>,
    /// The end of what the game printed, if it failed.
    pub output: String,
}

/// Plays up to `matches` of an outside game, at its smallest table and its largest. It stops at the
/// first check that fails, since the later ones rest on it.
pub fn check_game(
    engine: &Engine,
    game: &GameChoice,
    matches: u32,
    seed: u64,
    limits: Limits,
) -> Result<Vec<GameFinding>> {
    examine(engine, game, (matches, PATIENCE), seed, limits)
}

/// Fails if `game` is the user's and does not pass a quick check, since its slips would pass for bots' play.
pub(crate) fn require_conformance(
    engine: &Engine,
    game: &GameChoice,
    limits: Limits,
) -> Result<()> {
    let findings = game
        .path()
        .is_some()
        .then(|| examine(engine, game, (QUICK_MATCHES, QUICK_PATIENCE), 0, limits));
    match findings.transpose()?.and_then(|mut findings| findings.pop()) {
        Some(GameFinding { failure: Some(what), output, .. }) => Err(Error::Game(
            GameError { what, output, repeat: Default::default(), first_seed: None }.into(),
        )),
        _ => Ok(()),
    }
}

fn examine(
    engine: &Engine,
    game: &GameChoice,
    (matches, patience): (u32, Duration),
    seed: u64,
    limits: Limits,
) -> Result<Vec<GameFinding>> {
    use GameCheck::{Copies, Ends, KeepsItsFacts, Repeats};
    let facts =
        game.declared().ok_or_else(|| Error::input("only an outside game can be checked"))?;
    let mut tables = Vec::new();
    for seats in HashSet::<usize>::from(facts.seats) {
        let positions = || {
            Ok::<_, Error>(
                MatchContext::new(engine, game, seats, limits)?
                    .game
                    .positions()
                    .expect("it is an outside game"),
            )
        };
        tables.push(Table {
            seats,
            patience,
            own: positions()?,
            fresh: positions()?,
            matches: Vec::new(),
        });
    }
    tables.sort_by_key(|table| table.seats);
    let checks = [Ends, Repeats, Copies, KeepsItsFacts].into_iter();
    let checks =
        Vec::from_iter(checks.filter(|&check| check != Copies || facts.perfect_information));
    let (task, mut findings) =
        (engine.start_task(Task::Checks, 0, checks.len() as u64), Vec::new());
    for check in checks {
        let mut rng = Rng::new(seed);
        let found = tables.iter_mut().try_for_each(|table| match check {
            Ends => table.play(matches, &mut rng),
            Repeats => table.repeat(),
            Copies => table.copy(&mut rng),
            KeepsItsFacts => table.keep_facts(facts.zero_sum, facts.perfect_information, &mut rng),
        });
        let (failure, output) = match found.map_err(Flaw::explain) {
            Ok(()) => (None, String::new()),
            Err(explained) => explained.map(|(what, output)| (Some(what), output))?,
        };
        let (matches, has_failed) =
            (tables.iter().map(|it| it.matches.len()).sum(), failure.is_some());
        findings.push(GameFinding { check, matches, failure, output });
        task.advance(1);
        if has_failed {
            break;
        }
    }
    Ok(findings)
}

enum Flaw {
    Found(String),
    Stopped(Stop),
}

impl<S: Into<Stop>> From<S> for Flaw {
    fn from(stop: S) -> Self {
        Self::Stopped(stop.into())
    }
}

impl Flaw {
    /// What is wrong, and what the game printed.
    fn explain(self) -> Result<(String, String)> {
        match self {
            Self::Found(what) => Ok((what, String::new())),
            Self::Stopped(Stop::Fault(_)) => Ok((
                "an action that was legal became illegal when the match was played again".into(),
                String::new(),
            )),
            Self::Stopped(Stop::Abort(abort)) => match Error::from(abort) {
                Error::Game(error) => Ok((error.what, error.output)),
                other => Err(other),
            },
        }
    }
}

fn require(holds: bool, flaw: impl FnOnce() -> String) -> Result<(), Flaw> {
    if holds { Ok(()) } else { Err(Flaw::Found(flaw())) }
}

/// All that bots can learn of a position.
#[derive(PartialEq)]
struct Sight {
    status: Status,
    /// The hash of each seat's view.
    views: Vec<blake3::Hash>,
}

/// A step of a match, and where it led.
struct Step {
    change: Change,
    sight: Sight,
}

struct Table {
    seats: usize,
    patience: Duration,
    own: SharedPositions,
    /// In a process that has played no match yet.
    fresh: SharedPositions,
    matches: Vec<Vec<Step>>,
}

impl Table {
    fn sight(&self, positions: &mut Positions, slot: Slot) -> Result<Sight, Flaw> {
        let status = Status { had_chance: false, steps: 0, ..positions.status(slot)?.clone() };
        let view = |seat| {
            let json = ViewText::decode(&positions.view(slot, seat, Detail::Data)?).json;
            Ok(blake3::hash(json.unwrap_or_default().as_bytes()))
        };
        Ok(Sight { status, views: (0..self.seats).map(view).collect::<Result<_, Stop>>()? })
    }

    fn play(&mut self, matches: u32, rng: &mut Rng) -> Result<(), Flaw> {
        let (own, started) = (self.own.clone(), Instant::now());
        let positions = &mut *own.lock();
        for _ in (0..matches).take_while(|&number| number < 2 || started.elapsed() < self.patience)
        {
            let (mut steps, mut change) = (Vec::new(), Some(Change::Start(rng.bits() >> 11)));
            while let Some(made) = change {
                let status = positions.advance(&made)?.clone();
                // A long match would be all drawing.
                if steps.len() < MOST_TRIED_STEPS || status.is_over() {
                    for seat in Seat::all(self.seats).map(Some).chain([None]) {
                        positions.show(seat, Detail::Drawing)?;
                    }
                }
                change = random_step(&status, rng);
                steps.push(Step { change: made, sight: self.sight(positions, Slot::PRESENT)? });
            }
            self.matches.push(steps);
        }
        Ok(())
    }

    fn repeat(&self) -> Result<(), Flaw> {
        const HINT: &str = "Take all chance from the generator that the arena gives, keep nothing from one \
                            match to the next, and change nothing while giving a view or the legal actions";
        // Only the end is looked at, so a view that changes the position shows too.
        for (positions, steps) in
            self.matches.iter().rev().flat_map(|it| [(&self.fresh, it), (&self.own, it)])
        {
            let positions = &mut *positions.lock();
            for (number, Step { change, sight }) in steps.iter().enumerate() {
                let Status { turns, actions, payoffs, .. } = positions.advance(change)?;
                let is_same = (turns, actions, payoffs)
                    == (&sight.status.turns, &sight.status.actions, &sight.status.payoffs)
                    && (!turns.is_empty() || self.sight(positions, Slot::PRESENT)? == *sight);
                require(is_same, || {
                    format!(
                        "with the same seeds and actions, a match went differently at step {number}. {HINT}"
                    )
                })?;
            }
        }
        Ok(())
    }

    fn copy(&self, rng: &mut Rng) -> Result<(), Flaw> {
        let (positions, started) = (&mut *self.own.lock(), Instant::now());
        for steps in self.matches.iter().take_while(|_| started.elapsed() < 2 * self.patience) {
            for (number, pair) in steps.windows(2).take(MOST_TRIED_STEPS).enumerate() {
                let [Step { change, sight }, next] = pair else { continue };
                let has_changed =
                    || format!("playing on in a copy of step {number} changed the original");
                require(positions.advance(change)?.actions == sight.status.actions, has_changed)?;
                positions.begin_decision();
                let slot = positions.copy(Slot::PRESENT)?;
                // A game may give a copy other dice, even from the same seed.
                let had_chance = positions.change(slot, &next.change)?.had_chance;
                let is_faithful = had_chance || self.sight(positions, slot)? == next.sight;
                require(is_faithful, || {
                    format!("a copy of step {number} plays differently from the original")
                })?;
                positions.change(slot, &Change::PlayOut { seed: rng.bits() >> 11, most: 20 })?;
                require(self.sight(positions, Slot::PRESENT)? == *sight, has_changed)?;
            }
        }
        Ok(())
    }

    fn keep_facts(&self, is_zero_sum: bool, is_open: bool, rng: &mut Rng) -> Result<(), Flaw> {
        let statuses = || self.matches.iter().flatten().map(|step| &step.sight.status);
        for (seat, legal) in statuses().flat_map(Status::legal) {
            let are_different = HashSet::<&Action>::from_iter(legal).len() == legal.len();
            require(are_different, || {
                format!("it offers seat {} the same action twice", seat.index())
            })?;
        }
        let mut totals = statuses()
            .filter(|it| it.is_over() && is_zero_sum)
            .map(|it| it.payoffs.iter().sum::<f64>());
        if let Some(first) = totals.next()
            && let Some(other) =
                totals.find(|total| (total - first).abs() > 1e-6 * first.abs().max(1.0))
        {
            let [first, other] = [first, other].map(text::number);
            return Err(Flaw::Found(format!(
                "it declares `zero_sum`, but its payoffs add up to {first} in one match and {other} in another"
            )));
        }
        let started = Instant::now();
        for steps in self
            .matches
            .iter()
            .filter(|_| is_open)
            .take_while(|_| started.elapsed() < 2 * self.patience)
        {
            for number in [0, rng.below(steps.len().min(MOST_TRIED_STEPS))] {
                self.hides_nothing(steps, number, rng)?;
            }
        }
        Ok(())
    }

    /// Plays a match twice, with other chance at one step. If a seat cannot tell the two apart there,
    /// then copies of them must go on alike.
    fn hides_nothing(&self, steps: &[Step], number: usize, rng: &mut Rng) -> Result<(), Flaw> {
        let mut lines = [self.own.lock(), self.fresh.lock()];
        let other = match steps[number].change {
            Change::Play(ref actions, _) => Change::Play(actions.clone(), rng.bits() >> 11),
            _ => Change::Start(rng.bits() >> 11),
        };
        for (positions, last) in lines.iter_mut().zip([&steps[number].change, &other]) {
            for change in steps[..number].iter().map(|step| &step.change).chain([last]) {
                positions.advance(change)?;
            }
            positions.begin_decision();
        }
        let slots = [lines[0].copy(Slot::PRESENT)?, lines[1].copy(Slot::PRESENT)?];
        for ahead in 0..MOST_TRIED_STEPS {
            let [one, other] =
                [self.sight(&mut lines[0], slots[0])?, self.sight(&mut lines[1], slots[1])?];
            let is_plain = one.status != other.status
                || one.views.iter().zip(&other.views).all(|(a, b)| a != b);
            if ahead == 0 && is_plain {
                break;
            }
            require(one == other, || {
                format!(
                    "it declares `perfect_information`, but step {number} draws something that a seat's view does \
                 not show, and a copy would. Show it to all, or draw it only when it is revealed"
                )
            })?;
            let Some(change) = random_step(&one.status, rng) else { break };
            for (positions, slot) in lines.iter_mut().zip(slots) {
                positions.change(slot, &change)?;
            }
        }
        Ok(())
    }
}

fn random_step(status: &Status, rng: &mut Rng) -> Option<Change> {
    (!status.is_over()).then(|| Change::Play(status.random_actions(rng), rng.bits() >> 11))
}
