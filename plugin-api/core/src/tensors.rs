//! A game as a learner meets it: an array of numbers for each view, and one fixed list of actions.

use serde::{Deserialize, Serialize};

use crate::player::Abort;
use crate::status::GameFailure;
use crate::{Action, Malformed, Seat, Word};

/// The most numbers in an observation, and the most actions in a list.
pub const MOST_ITEMS: usize = 1 << 20;

/// What is the same for every observation of a game with its settings, in any seat.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Layout {
    /// It rises whenever the same view could give other numbers, or an index another action.
    #[serde(default = "first_version")]
    pub version: u32,
    /// Of the array, whose last index changes fastest.
    pub shape: Vec<usize>,
    /// The least and the most that a number can be.
    #[serde(default = "any_number")]
    pub range: [f32; 2],
    /// The name of the action at each index.
    pub actions: Vec<String>,
}

fn first_version() -> u32 {
    1
}

fn any_number() -> [f32; 2] {
    [f32::MIN, f32::MAX]
}

impl Layout {
    /// A row of so many numbers from 0 to 1.
    pub fn flat(version: u32, size: usize, actions: Vec<String>) -> Self {
        Self { version, shape: vec![size], range: [0.0, 1.0], actions }
    }

    /// Reads and checks what an outside game declares.
    pub fn parse(json: &str) -> Result<Self, Abort> {
        Self::read(json)
            .map_err(|why| GameFailure::abort(format!("the layout of its tensors is wrong: {why}")))
    }

    fn read(json: &str) -> Result<Self, String> {
        let layout: Self = serde_json::from_str(json).map_err(|why| why.to_string())?;
        let sizes = [("numbers", layout.size()), ("actions", layout.actions.len())];
        match sizes.into_iter().find(|(_, count)| !(1..=MOST_ITEMS).contains(count)) {
            Some((things, count)) => Err(format!("it has {count} {things}, not 1 to {MOST_ITEMS}")),
            None if layout.range[0] < layout.range[1] => Ok(layout),
            None => Err("its `range` must be the least number and then the most".to_owned()),
        }
    }

    /// The numbers in an observation.
    pub fn size(&self) -> usize {
        self.shape.iter().fold(1, |size, &side| size.saturating_mul(side))
    }
}

/// What a seat knows when it is encoded.
#[derive(Clone, Copy)]
pub struct Sight<'a> {
    /// Whose it is.
    pub seat: Seat,
    /// The latest that it was given.
    pub view: &'a [Word],
    /// What [`Tensors::remember`] has kept of that one and those before it.
    pub memory: &'a [Word],
}

/// A legal action, and its place in the fixed list.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct IndexedAction {
    /// In [`Layout::actions`].
    pub index: usize,
    /// The part of the move that it is for, from 0. A whole move is one part.
    pub part: usize,
    /// What is played.
    pub action: Action,
}

impl IndexedAction {
    /// One of a move that is whole.
    pub fn whole(index: usize, action: impl Into<Action>) -> Self {
        Self { index, part: 0, action: action.into() }
    }
}

/// A game's observations and actions for learners. A built-in game works from a seat's views alone, so
/// it cannot leak.
pub trait Tensors {
    /// The inner error says why the game has none, and what would give it one.
    fn layout(&self) -> Result<Result<Layout, String>, Abort>;

    /// Keeps what it needs of `view` for later observations. `memory` is empty as a match begins, and
    /// only the views for `observe` may be left out.
    fn remember(&self, _view: &[Word], _memory: &mut Vec<Word>) {}

    /// Writes the observation into `values`, which come as zeros. If the seat is to act, it adds the
    /// legal actions to `legal`, by part. Otherwise what it adds there means nothing.
    fn encode(
        &self,
        layout: &Layout,
        sight: Sight<'_>,
        values: &mut [f32],
        legal: &mut Vec<IndexedAction>,
    ) -> Result<(), Abort>;

    /// The rounds or hands over which a match is meant to be averaged.
    fn planned_length(&self) -> u32 {
        1
    }
}

impl From<Malformed> for Abort {
    fn from(malformed: Malformed) -> Self {
        Self::new(malformed)
    }
}

/// Fills an observation from its start to its end.
pub struct Row<'a>(pub &'a mut [f32]);

impl<'a> Row<'a> {
    /// The next so many numbers.
    #[inline]
    pub fn take(&mut self, count: usize) -> &'a mut [f32] {
        self.0.split_off_mut(..count).expect("a game's layout has room for its observation")
    }

    /// Sets the next numbers.
    #[inline]
    pub fn put<const N: usize>(&mut self, values: [f32; N]) {
        self.take(N).copy_from_slice(&values);
    }

    /// Sets those at `places` to 1, among the next so many.
    #[inline]
    pub fn mark(&mut self, count: usize, places: impl IntoIterator<Item = usize>) {
        let values = self.take(count);
        places.into_iter().for_each(|place| values[place] = 1.0);
    }
}
