//! A baseline that walks at the enemy and hits it.

use arena_sdk::tactics::{Effect, Order, Tactics, View};
use arena_sdk::{Bot, Refusal, Rng, Setup};

use crate::choose::best_order;

pub(crate) struct Chaser;

impl Bot for Chaser {
    const NAME: &str = "chaser";
    const ABOUT: &str = "Deals the most damage per point, or else walks until it could.";
    type Game = Tactics;
    type Params = ();

    fn new(_: &Setup<Self>) -> Result<Self, Refusal> {
        Ok(Self)
    }

    fn act(&mut self, view: &View, _: &mut Rng) -> Order {
        let (rules, position) = (view.rules(), view.position());
        let (mut rested, enemy) = (position.actor(), position.enemy());
        rested.ap = rules.action_points;
        let is_in_reach = rules.can_attack(rested, enemy.cell);
        let distance = |cell| i64::from(rules.board.walk(enemy.cell, cell));
        best_order(view, |order| {
            let ability = rules.ability(position, order);
            let damage = enemy.hp - rules.strike(position, order).enemy().hp;
            match ability.effect {
                _ if damage > 0 => 1000 + i64::from(12 * damage / ability.cost),
                Effect::Move if !is_in_reach && distance(order.target) < distance(rested.cell) => {
                    distance(rested.cell) - distance(order.target)
                }
                Effect::Pass => 0,
                _ => -1,
            }
        })
    }
}
