//! A survey tries every action from a position, some steps deep, in one call. A bot in another process then
//! searches that far with no further round trip.

use serde::{Deserialize, Serialize};

use crate::look_ahead::Slot;
use crate::status::Change;
use crate::{Action, Promises, Seat, Seed, Word};

/// What is to be tried, and what is wanted of each position. Only a position with one turn is played on.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Survey {
    /// The steps that lead to its first position. They must be legal.
    pub line: Vec<Change>,
    /// How many steps it goes on from there.
    pub depth: usize,
    /// The chance of all those steps follows from it.
    pub seed: u64,
    /// Whether the actions are to be named also where it goes no further.
    pub names_all: bool,
    /// The seat whose view of each position is wanted.
    pub viewer: Option<Seat>,
    /// [`Positions`](crate::Positions) fills this in.
    pub terms: Terms,
}

/// What a survey may use, and holds the game to.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Terms {
    /// One for each step of its depth.
    pub(crate) spare: Vec<Slot>,
    pub(crate) promises: Option<Promises>,
    /// Those before its line.
    pub(crate) steps: u32,
}

/// A position that a survey has reached. The first of a list is the one that it began from.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Node {
    /// The place in the list of the position before.
    pub parent: u32,
    /// What was played there.
    pub action: Word,
    /// The place of the first that follows it, with the others behind in the order of its actions, or 0.
    pub first: u32,
    /// A bit for each seat to act.
    pub acting: u32,
    /// Whether the step that led here had chance in it.
    pub had_chance: bool,
    /// By seat, once the game is over.
    pub payoffs: Vec<f64>,
    /// The actions of its one turn, and the mover's view with their names, if those are wanted.
    pub legal: Option<(Vec<Action>, Vec<Word>)>,
    /// The viewer's.
    pub view: Vec<Word>,
}

impl Survey {
    /// The greatest depth.
    pub const DEEPEST: usize = 8;

    /// A position is not played on if that would make more nodes than this.
    pub const MOST_NODES: usize = 2048;

    /// The step that leads to `node`, by `action`, in a survey with `seed`.
    pub fn step(seed: u64, node: usize, action: Action) -> Change {
        Change::Play(vec![action], Self::seed_of(seed, node))
    }

    #[inline]
    pub(crate) fn seed_of(seed: u64, node: usize) -> u64 {
        Seed::spread(seed.wrapping_add(node as u64)).0[0] >> 11
    }
}
