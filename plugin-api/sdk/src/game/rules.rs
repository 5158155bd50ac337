//! The trait that a game implements.

use std::ops::RangeInclusive;

use serde_json::{Value as Json, json};

use super::facts::Facts;
use crate::{Action, Params, Refusal, Rng, Seat};

/// One position of a game. The arena makes one for each match, and clones it for bots that look ahead.
///
/// A panic in any method stops the league, and no bot is blamed.
pub trait Game: Clone + 'static {
    /// Letters, digits, `-`, `_`, `.` and `+`.
    const NAME: &'static str;

    /// One line for `arena list`. Any further lines tell the rules to people and language models.
    const ABOUT: &'static str;

    /// A struct from [`params!`](crate::params!), or `()`.
    type Settings: Params;

    /// What the arena must know of the game, and will hold it to.
    ///
    /// # Errors
    /// If the settings do not suit each other. The reason is shown to the user.
    fn facts(settings: &Self::Settings) -> Result<Facts, Refusal>;

    /// Sets up a match. Take all chance from the `rng` of this call and of [`Game::play`]. Keep no
    /// generator in the position, or a clone would show a bot the real dice.
    fn new(setup: &Setup<'_, Self>, rng: &mut Rng) -> Self;

    /// One seat, several for simultaneous moves, or none once the game is over.
    fn to_act(&self) -> Seats;

    /// Adds the legal actions of a seat that is to act, the most passive first. `actions` comes empty.
    fn legal(&self, seat: Seat, actions: &mut Vec<Action>);

    /// Takes a step. `actions` is by seat, and holds a legal action for each that was to act. But if any
    /// seat's move has [parts](Game::part), it has one for each part, in the order of the seats and then of
    /// [`Game::legal`]. A whole move counts as one part there.
    fn play(&mut self, actions: &[Action], rng: &mut Rng);

    /// What `seat` may know. A program gets exactly this as its view.
    fn view(&self, seat: Seat) -> Json;

    /// What `seat` is paid, once the game is over.
    fn result(&self, seat: Seat) -> f64;

    /// The name of a legal action, for people and programs.
    fn name(&self, _seat: Seat, action: Action) -> String {
        action.0.to_string()
    }

    /// The part of the move to which a legal action belongs, such as the number of a unit. A seat then
    /// chooses one action for each part, and [`Game::legal`] must list those of one part together. With
    /// `None` the move is whole.
    fn part(&self, _seat: Seat, _action: Action) -> Option<usize> {
        None
    }

    /// The name of a part, for people and programs.
    fn part_name(&self, _seat: Seat, part: usize) -> String {
        part.to_string()
    }

    /// Draws what `seat` may know. With `None` it is for spectators, who may see everything.
    fn draw(&self, _seat: Option<Seat>) -> Option<String> {
        None
    }

    /// The same as shapes, for the browser, which otherwise shows the drawing. The manual's page on
    /// scenes gives the JSON.
    fn scene(&self, _seat: Option<Seat>) -> Option<Json> {
        None
    }

    /// For learners: the shape of an observation, and the list of all actions.
    fn layout(_setup: &Setup<'_, Self>) -> Option<Layout> {
        None
    }

    /// Writes what `seat` may know into `values`, which come as zeros. The last index of the layout's shape
    /// changes fastest.
    fn tensor(&self, _seat: Seat, _values: &mut [f32]) {}

    /// The place of a legal action in the layout's list.
    fn action_index(&self, _seat: Seat, action: Action) -> usize {
        action.0 as usize
    }
}

/// What is the same for all of a game's observations.
#[derive(Clone, Debug)]
#[must_use]
pub struct Layout(pub(super) Json);

impl Layout {
    /// An array of this `shape`, and `actions` with these names.
    pub fn new(shape: &[usize], actions: impl IntoIterator<Item = impl ToString>) -> Self {
        let names = Vec::from_iter(actions.into_iter().map(|name| name.to_string()));
        Self(json!({ "shape": shape, "actions": names }))
    }

    /// Every number of an observation is within `range`.
    pub fn within(mut self, range: RangeInclusive<f32>) -> Self {
        self.0["range"] = json!([range.start(), range.end()]);
        self
    }
}

/// What a game is told at the start of a match.
#[non_exhaustive]
pub struct Setup<'a, G: Game> {
    /// Its settings.
    pub settings: &'a G::Settings,
    /// The number of seats.
    pub seats: usize,
}

/// A set of seats. Make it from one [`Seat`], or collect it from several.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Seats(pub(super) u32);

impl Seats {
    /// No seat.
    pub const NONE: Self = Self(0);
}

impl From<Seat> for Seats {
    #[inline]
    fn from(seat: Seat) -> Self {
        Self(1 << seat.index())
    }
}

impl FromIterator<Seat> for Seats {
    fn from_iter<I: IntoIterator<Item = Seat>>(seats: I) -> Self {
        Self(seats.into_iter().fold(0, |all, seat| all | Self::from(seat).0))
    }
}
