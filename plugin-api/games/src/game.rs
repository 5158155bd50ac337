//! What every game provides to the host.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use crate::referee::{Fault, Player, Turns};
use crate::{AnyGame, Family, Journal, Malformed, Rng, Seed, Word};

/// The name under which a bot lists every game in which nothing is hidden from the seat to act.
pub const PERFECT_INFORMATION: &str = "perfect-information";

/// A place at the table, counted from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Seat(u8);

impl Seat {
    /// The most seats that a game may have.
    pub const MAX: usize = 16;

    /// The seat at `index`, which must be below [`Seat::MAX`].
    #[inline]
    pub const fn new(index: usize) -> Self {
        debug_assert!(index < Self::MAX);
        Self(index as u8)
    }

    /// The seat's position, for indexing.
    #[inline]
    pub const fn index(self) -> usize {
        self.0 as usize
    }

    /// The seats of a table of `count`, in order.
    pub fn all(count: usize) -> impl DoubleEndedIterator<Item = Self> + Clone {
        (0..count).map(Self::new)
    }
}

/// An action in its game's encoding.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Action(pub Word);

/// The legal actions, as inclusive ranges. A range is one kind of action, such as every size of
/// raise. The first action is the most passive: it is played for a seat that has forfeited.
#[derive(Clone, Copy, Debug)]
pub struct Legal<'a>(&'a [[Word; 2]]);

impl<'a> Legal<'a> {
    /// Wraps `[first, last]` pairs.
    #[inline]
    pub const fn new(ranges: &'a [[Word; 2]]) -> Self {
        Self(ranges)
    }

    /// The `[first, last]` pairs.
    #[inline]
    pub const fn as_words(self) -> &'a [[Word; 2]] {
        self.0
    }

    /// Every legal action. In no-limit poker that is one for each possible amount.
    pub fn iter(self) -> impl Iterator<Item = Action> + 'a {
        self.ranges().flatten().map(Action)
    }

    /// Whether `action` is legal.
    pub fn contains(self, action: Action) -> bool {
        self.ranges().any(|range| range.contains(&action.0))
    }

    /// The most passive action.
    ///
    /// # Panics
    /// If nobody is to act, so that nothing is legal.
    #[inline]
    pub fn first(self) -> Action {
        Action(self.0[0][0])
    }

    /// Draws a range, then an action in it, both uniformly.
    ///
    /// # Panics
    /// If nobody is to act, so that nothing is legal.
    #[inline]
    pub fn random(self, rng: &mut Rng) -> Action {
        let [first, last] = if let [only] = self.0 { *only } else { *rng.pick(self.0) };
        Action(first + rng.below((last - first) as usize + 1) as Word)
    }

    fn ranges(self) -> impl Iterator<Item = RangeInclusive<Word>> + 'a {
        self.0.iter().map(|&[first, last]| first..=last)
    }
}

/// The least and the most that a seat can be paid per unit of play.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    /// What a forfeit pays.
    pub worst: f64,
    /// What the opponent's forfeit pays in a zero-sum duel.
    pub best: f64,
}

impl Bounds {
    /// The narrowest bounds that hold all of `payoffs`.
    pub fn of(payoffs: impl IntoIterator<Item = f64>) -> Self {
        let empty = Self { worst: f64::INFINITY, best: f64::NEG_INFINITY };
        payoffs.into_iter().fold(empty, |bounds, payoff| Self {
            worst: bounds.worst.min(payoff),
            best: bounds.best.max(payoff),
        })
    }
}

/// What a game is naturally ranked by.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Measure {
    /// How much is won.
    Payoff,
    /// Who outlasts whom.
    Places,
    /// Whether a game is won, drawn or lost.
    Outcomes,
}

/// The facts that let the host run a game without knowing it.
#[derive(Clone, Debug)]
pub struct Info {
    /// The [`Family`] whose encoding the game uses.
    pub family: &'static str,
    /// Further names under which a bot may list the game, such as its own.
    pub tags: Vec<&'static str>,
    /// One entry per seat.
    pub bounds: Vec<Bounds>,
    /// The name of each seat, where the seats are different sides and results are shown for each.
    /// A bot that plays one side only lists it as `family/side`. Empty where the seats are alike.
    pub sides: Vec<String>,
    /// Whether the payoffs always add up to the same total.
    pub zero_sum: bool,
    /// What payoffs are averaged over: "round", "hand" or "game".
    pub unit: &'static str,
    /// What ranks the bots unless the user says otherwise.
    pub measure: Measure,
    /// The buy-in for Dr. Neau's formula, if the game has one.
    pub buy_in: Option<f64>,
    /// The default number of cycles in a league.
    pub cycles: u32,
}

impl Info {
    /// The number of seats.
    pub fn seats(&self) -> usize {
        self.bounds.len()
    }

    /// Whether a bot that lists `name` among its games plays this one, in every seat.
    pub fn answers_to(&self, name: &str) -> bool {
        name == AnyGame::NAME || name == self.family || self.tags.contains(&name)
    }

    /// Whether a bot that lists `name` among its games may take `seat`.
    pub fn admits(&self, name: &str, seat: Seat) -> bool {
        let Some((game, side)) = name.split_once('/') else { return self.answers_to(name) };
        self.answers_to(game) && self.sides.get(seat.index()).is_some_and(|own| own == side)
    }
}

/// Fixed rules. Drawing and notation work from a seat's view alone, so they cannot leak.
pub trait Game: Send + Sync {
    /// What the host needs to know.
    fn info(&self) -> &Info;

    /// The settings, in the family's encoding.
    fn rules(&self) -> &[Word];

    /// Begins a match. All its chance follows from `deal`, and as far as possible not from the
    /// play, so that different seat orders meet the same luck.
    fn start(&self, deal: Seed) -> Box<dyn State + '_>;

    /// The parts that a bot may be given, which `arena evolve` breeds apart. By default these are the
    /// sides, or else one part with no name.
    fn roles(&self) -> Vec<Role> {
        let sides = &self.info().sides;
        if sides.is_empty() {
            return vec![Role { name: String::new(), seat: None }];
        }
        Seat::all(sides.len())
            .zip(sides)
            .map(|(seat, name)| Role { name: name.clone(), seat: Some(seat) })
            .collect()
    }

    /// The name of the role that `seat` has on `deal`.
    fn role(&self, _deal: Seed, seat: Seat) -> String {
        self.info().sides.get(seat.index()).cloned().unwrap_or_default()
    }

    /// Draws what `seat` sees, for a person. `names` has one entry per seat.
    fn draw(&self, seat: Seat, view: &[Word], names: &[String]) -> Result<String, Malformed>;

    /// The rules as `seat` needs them, for programs.
    fn rules_as_json(&self, seat: Seat) -> serde_json::Value;

    /// What `seat` sees, for programs.
    fn view_as_json(&self, seat: Seat, view: &[Word]) -> Result<serde_json::Value, Malformed>;

    /// The extension of the standard file in which the game can record a match, if it has one.
    fn record_format(&self) -> Option<&'static str> {
        None
    }

    /// Writes a legal action in the game's notation.
    fn format_action(&self, seat: Seat, view: &[Word], action: Action) -> String;

    /// Lists the legal actions for a person.
    fn offer(&self, seat: Seat, view: &[Word], legal: Legal<'_>) -> Vec<String> {
        legal.iter().map(|action| self.format_action(seat, view, action)).collect()
    }

    /// Reads a legal action in any letter case. A beginning that fits only one action is enough.
    fn parse_action(
        &self,
        seat: Seat,
        view: &[Word],
        legal: Legal<'_>,
        text: &str,
    ) -> Result<Action, Illegal> {
        let names = self.offer(seat, view, legal);
        let index = crate::text::complete(text, &names).map_err(Illegal)?;
        legal.iter().nth(index).ok_or_else(|| Illegal(format!("`{text}` is not legal here")))
    }

    /// The legal actions that are listed for a program.
    fn menu(&self, legal: Legal<'_>) -> Vec<Action> {
        legal.iter().collect()
    }

    /// Reads a program's answer that is not on its menu. Unlike a person, who is asked again, a
    /// program may get an action that the rules will repair.
    fn parse_answer(
        &self,
        seat: Seat,
        view: &[Word],
        legal: Legal<'_>,
        text: &str,
    ) -> Result<Action, Illegal> {
        self.parse_action(seat, view, legal, text)
    }

    /// Estimates what a best response would win against a bot, by questioning players that `sit`
    /// makes of it, at most `most_questions` times. `None` if the game has no way to tell.
    fn exploitability(
        &self,
        _seed: Seed,
        _most_questions: u32,
        _sit: &mut Sit<'_>,
    ) -> Result<Option<f64>, Fault> {
        Ok(None)
    }
}

/// A part that a bot may be given, such as a side or a character.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Role {
    /// What it is called.
    pub name: String,
    /// The one seat that can have it, if not any.
    pub seat: Option<Seat>,
}

/// Makes a fresh player of one bot, for a seat and with a seed.
pub type Sit<'a> = dyn FnMut(Seat, Seed) -> Result<Box<dyn Player + 'a>, Fault> + 'a;

/// A match in progress.
pub trait State {
    /// Advances to the next thing that involves a seat. [`Step::Act`] must be answered by
    /// [`State::apply`] before the next call.
    fn next(&mut self, journal: &mut Journal<'_>) -> Step<'_>;

    /// Plays the waiting seat's action. An illegal one changes nothing.
    fn apply(&mut self, action: Action, journal: &mut Journal<'_>) -> Result<Applied, Illegal>;

    /// How many units have been played.
    fn length(&self) -> u32;

    /// How `seat` did, once the match is over.
    fn outcome(&self, seat: Seat) -> SeatOutcome;

    /// The referee's loop. No game overrides it: it is here to be compiled once for each, so that
    /// [`State::next`] and [`State::apply`] can be inlined in it.
    fn run(&mut self, turns: Turns<'_>, journal: &mut Journal<'_>) -> Option<(Seat, Fault)> {
        turns.take(self, journal)
    }
}

/// What a match needs next. Views are updated in place, so they last until the next call.
#[derive(Debug)]
pub enum Step<'a> {
    /// A seat must choose.
    Act {
        /// Who chooses.
        seat: Seat,
        /// What it may know.
        view: &'a [Word],
        /// What it may do.
        legal: Legal<'a>,
    },
    /// A seat is shown how a round, hand or game ended.
    Observe {
        /// Who is shown.
        seat: Seat,
        /// What it may know.
        view: &'a [Word],
    },
    /// The match has ended.
    Over,
}

/// How an action was taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Applied {
    /// As it was given.
    Exactly,
    /// As the nearest legal action, where the rules allow that.
    Repaired,
}

/// Why an action cannot be played.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Illegal(pub String);

/// One seat's result by the game's own rules.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SeatOutcome {
    /// The mean payoff per unit.
    pub payoff: f64,
    /// Orders the finishing places: higher is better, and equals share a place.
    pub standing: f64,
    /// Buy-ins paid, rebuys and add-ons included.
    pub buy_ins: u32,
}

impl SeatOutcome {
    /// The outcome in a game where payoffs decide the places.
    pub fn paid(payoff: f64) -> Self {
        // Rounded, so that equal totals that were summed in different orders share a place.
        Self { payoff, standing: (payoff * 1e9).round(), buy_ins: 1 }
    }
}
