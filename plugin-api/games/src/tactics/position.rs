//! The state of a fight, and how an order changes it.

use arena_core::{Action, Seat, Word};
use serde::Serialize;

use super::{Ability, Cell, Effect, Mode, Tactics};

/// One of the two.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[non_exhaustive]
pub struct Fighter {
    /// A position in [`Tactics::characters`].
    pub character: usize,
    /// Where it stands.
    pub cell: Cell,
    /// At 0 it has lost.
    pub hp: u32,
    /// Its action points: what is left of this turn, or what its next will have.
    pub ap: u32,
}

/// An ability and its target. Passing aims at the actor's own cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
pub struct Order {
    /// A position among the character's abilities.
    pub ability: u8,
    /// Where it is aimed.
    pub target: Cell,
}

impl Order {
    #[inline]
    pub(super) fn decode(action: Action) -> Option<Self> {
        let [x, y, ability, 0, 0, 0, 0, 0] = action.0.to_le_bytes() else { return None };
        Some(Self { ability, target: Cell { x, y } })
    }
}

impl From<Order> for Action {
    #[inline]
    fn from(Order { ability, target }: Order) -> Self {
        Self(Word::from(ability) << 16 | Word::from(target.y) << 8 | Word::from(target.x))
    }
}

/// All that there is to know of a fight.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[non_exhaustive]
pub struct Position {
    /// By seat.
    pub fighters: [Fighter; 2],
    /// Who is acting.
    pub turn: Seat,
    /// Who opens each round.
    pub first_mover: Seat,
    /// From 1. It passes [`Tactics::rounds`] when time is up.
    pub round: u32,
    /// The raider's points.
    pub points: u32,
}

impl Position {
    /// The fighter whose turn it is.
    #[inline]
    pub fn actor(&self) -> Fighter {
        self.fighters[self.turn.index()]
    }

    /// The other one.
    #[inline]
    pub fn enemy(&self) -> Fighter {
        self.fighters[1 - self.turn.index()]
    }
}

impl Tactics {
    /// `characters` and `cells` are by seat.
    pub(super) fn opening(
        &self,
        characters: [usize; 2],
        cells: [Cell; 2],
        first_mover: Seat,
    ) -> Position {
        let fighters = [0, 1].map(|seat| {
            let character = characters[seat];
            Fighter {
                character,
                cell: cells[seat],
                hp: self.characters[character].hp,
                ap: self.action_points,
            }
        });
        Position { fighters, turn: first_mover, first_mover, round: 1, points: 0 }
    }

    /// The ability that the actor uses in `order`.
    #[inline]
    pub fn ability(&self, position: &Position, order: Order) -> &Ability {
        &self.characters[position.actor().character].abilities[usize::from(order.ability)]
    }

    /// The actor's legal orders: by ability, then row, then column.
    #[inline]
    pub fn orders(&self, position: &Position) -> impl Iterator<Item = Order> + use<'_> {
        let (actor, enemy) = (position.actor(), position.enemy());
        let abilities = self.characters[actor.character].abilities.iter().zip(0..);
        abilities.filter(move |(each, _)| each.cost <= actor.ap).flat_map(move |(each, ability)| {
            let targets = each.targets(&self.board, actor.cell).iter();
            let free =
                targets.filter(move |&&target| each.effect != Effect::Move || target != enemy.cell);
            free.map(move |&target| Order { ability, target })
        })
    }

    /// Whether `attacker`, with the points that it has, could aim an attack at `cell`.
    #[inline]
    pub fn can_attack(&self, attacker: Fighter, cell: Cell) -> bool {
        self.characters[attacker.character].abilities.iter().any(|ability| {
            matches!(ability.effect, Effect::Attack { .. })
                && ability.cost <= attacker.ap
                && ability.reaches(&self.board, attacker.cell, cell)
        })
    }

    /// The position right after a legal order, before anything that the end of a turn brings.
    #[inline]
    pub fn strike(&self, position: &Position, order: Order) -> Position {
        let (mut actor, mut enemy, ability) =
            (position.actor(), position.enemy(), self.ability(position, order));
        actor.ap -= ability.cost;
        match ability.effect {
            Effect::Pass => actor.ap = 0,
            Effect::Move => actor.cell = order.target,
            Effect::Heal(hp) => actor.hp = self.characters[actor.character].hp.min(actor.hp + hp),
            Effect::Attack { area, .. } if enemy.cell.distance(order.target) > area => {}
            Effect::Attack { damage, push, slow, .. } => {
                enemy.hp = enemy.hp.saturating_sub(damage);
                enemy.ap = enemy.ap.min(self.action_points.saturating_sub(slow));
                enemy.cell = self.shoved(enemy.cell, actor.cell, push);
            }
        }
        let fighters = if position.turn.index() == 0 { [actor, enemy] } else { [enemy, actor] };
        Position { fighters, ..*position }
    }

    /// The position after a legal order, with the turn ended if its points are spent.
    #[inline]
    pub fn after(&self, position: &Position, order: Order) -> Position {
        let mut next = self.strike(position, order);
        if next.actor().ap > 0 || next.enemy().hp == 0 {
            return next;
        }
        let (seat, round) = (next.turn.index(), next.round);
        let actor = &mut next.fighters[seat];
        let from_centre = actor.cell.distance(self.board.centre());
        actor.ap = self.action_points;
        if self.safe_radius(round).is_some_and(|radius| from_centre > radius) {
            actor.hp = actor.hp.saturating_sub(self.storm_damage);
        }
        next.points +=
            u32::from(self.mode == Mode::Raid && seat == 0 && from_centre <= self.raid_radius);
        if self.result(&next).is_none() {
            next.turn = Seat::new(1 - seat);
            next.round += u32::from(next.turn == next.first_mover);
        }
        next
    }

    /// What each seat is paid, once the fight is over: 1, -1, or 0 for a draw.
    #[inline]
    pub fn result(&self, position: &Position) -> Option<[f64; 2]> {
        let is_raid = self.mode == Mode::Raid;
        match position.fighters.map(|fighter| fighter.hp) {
            [0, _] => Some([-1.0, 1.0]),
            [_, 0] => Some([1.0, -1.0]),
            _ if is_raid && position.points >= self.raid_points => Some([1.0, -1.0]),
            _ if position.round <= self.rounds => None,
            _ => Some(if is_raid { [-1.0, 1.0] } else { [0.0, 0.0] }),
        }
    }

    /// Moves `cell` along the axis on which it is further from `actor`, until something stops it.
    fn shoved(&self, mut cell: Cell, actor: Cell, push: i32) -> Cell {
        let [dx, dy] = actor.offset_to(cell);
        let away = if dx.abs() >= dy.abs() { [dx, 0] } else { [0, dy] };
        let way = away.map(|part| (part.signum() * push.signum()) as i8);
        for _ in 0..push.abs() {
            let Some(next) = self.board.beside(cell, way).filter(|&next| next != actor) else {
                break;
            };
            cell = next;
        }
        cell
    }
}
