//! The characters, the board and the objective.

use std::ops::RangeInclusive;
use std::sync::OnceLock;

use arena_core::Seat;

use super::{Board, Cell};

arena_core::choice! {
    /// How a fight is won, apart from bringing the other to 0 HP.
    pub enum Mode {
        /// A storm closes in on both.
        Duel = "duel",
        /// The first seat must hold the centre, and the second prevent it.
        Raid = "raid",
    }
}

/// What an ability does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Effect {
    /// Ends the turn.
    Pass,
    /// Goes to the target, over anything.
    Move,
    /// Restores this many of the actor's HP.
    Heal(u32),
    /// Hits the enemy if it is within `area` of the target.
    #[non_exhaustive]
    Attack {
        /// The HP taken.
        damage: u32,
        /// How far from the target it reaches.
        area: u32,
        /// Cells by which the enemy is pushed away, or if negative pulled in.
        push: i32,
        /// Points that the enemy's next turn lacks. It does not stack.
        slow: u32,
        /// Whether the actor must see the target.
        needs_sight: bool,
    },
}

/// Something that a character can do.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Ability {
    /// What it is called.
    pub name: String,
    /// In action points.
    pub cost: u32,
    /// How far its target may be.
    pub range: RangeInclusive<u32>,
    /// What it does.
    pub effect: Effect,
    /// From each cell, worked out when first needed.
    targets: Vec<OnceLock<Vec<Cell>>>,
}

impl Ability {
    pub(super) fn new(
        name: String,
        cost: u32,
        range: RangeInclusive<u32>,
        effect: Effect,
        board: &Board,
    ) -> Self {
        Self { name, cost, range, effect, targets: vec![OnceLock::new(); board.terrain.len()] }
    }

    /// Whether range and sight allow aiming at the floor cell `to`.
    #[inline]
    pub(super) fn reaches(&self, board: &Board, from: Cell, to: Cell) -> bool {
        let needs_sight = matches!(self.effect, Effect::Attack { needs_sight: true, .. });
        self.range.contains(&from.distance(to)) && (!needs_sight || board.sees(from, to))
    }

    /// The cells that it reaches, row by row.
    #[inline]
    pub(super) fn targets(&self, board: &Board, from: Cell) -> &[Cell] {
        let find = || board.floor().filter(|&to| self.reaches(board, from, to)).collect();
        self.targets[board.index(from)].get_or_init(find)
    }
}

/// A kind of fighter.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Character {
    /// What it is called.
    pub name: String,
    /// Its full hit points.
    pub hp: u32,
    /// Pass, step, and then its own.
    pub abilities: Vec<Ability>,
}

/// The rules of a fight.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Tactics {
    /// Duel or raid.
    pub mode: Mode,
    /// The map.
    pub board: Board,
    /// Those that a fighter may be.
    pub characters: Vec<Character>,
    /// The points of a full turn.
    pub action_points: u32,
    /// After this many, a duel is drawn and a raid has failed.
    pub rounds: u32,
    /// The round in which a duel's storm starts.
    pub storm_from: u32,
    /// The round in which it leaves only the centre.
    pub storm_closes: u32,
    /// The HP that it takes from one who ends a turn in it.
    pub storm_damage: u32,
    /// The turns that a raider must end near the centre.
    pub raid_points: u32,
    /// How near.
    pub raid_radius: u32,
}

impl Tactics {
    pub(super) const SIDES: [&str; 2] = ["raider", "guard"];

    /// The name of a character in a seat, as a species in `arena evolve`: `Knight` in a duel, and
    /// `raider Knight` or `guard Knight` in a raid.
    pub fn role(&self, seat: Seat, character: usize) -> String {
        let name = &self.characters[character].name;
        match self.mode {
            Mode::Duel => name.clone(),
            Mode::Raid => format!("{} {name}", Self::SIDES[seat.index()]),
        }
    }

    /// How far from the centre it is safe to end a turn in `round`, if there is a storm.
    #[inline]
    pub fn safe_radius(&self, round: u32) -> Option<u32> {
        (self.mode == Mode::Duel && round >= self.storm_from)
            .then(|| self.storm_closes.saturating_sub(round))
    }
}
