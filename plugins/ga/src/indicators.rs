//! The twelve things that the agent notices about an order.

use arena_sdk::tactics::{Effect, Order, Position, Tactics};

pub(crate) const COUNT: usize = 12;

/// A number for each indicator.
pub(crate) type PerIndicator = [i64; COUNT];

/// Steps are kept as whole sevenths, which on the standard map is exact.
pub(crate) const SEVENTHS: i64 = 7;

/// Each indicator's step: the widest range, 100, over its own, so that all weigh alike.
pub(crate) fn steps(rules: &Tactics) -> PerIndicator {
    let board = &rules.board;
    // The longest walks on an open board. A maze has longer ones, which then just weigh more.
    let across = (board.width() + board.height() - 2) as i64;
    let to_centre = i64::from(board.centre().x) + i64::from(board.centre().y);
    let points = i64::from(rules.action_points);
    [100, 100, 1, across, 1, points, 1, to_centre, 1, 1, points, 1]
        .map(|range| 100 * SEVENTHS / range)
}

/// The indicators of `order` from its actor's side, before anything that the end of a turn brings.
#[inline]
pub(crate) fn of(rules: &Tactics, before: &Position, order: Order) -> PerIndicator {
    let (after, ability, board) =
        (rules.strike(before, order), rules.ability(before, order), &rules.board);
    let (actor, enemy) = (after.actor(), after.enemy());
    let percent = |hp: u32, character: usize| {
        if hp == 0 { 0 } else { 100 * hp / rules.characters[character].hp }
    };
    let damage = before.enemy().hp - enemy.hp;
    let apart = board.walk(enemy.cell, actor.cell);
    [
        percent(damage, enemy.character),
        percent(actor.hp - before.actor().hp, actor.character),
        (enemy.hp == 0).into(),
        apart,
        (apart < board.walk(before.enemy().cell, before.actor().cell)).into(),
        ability.cost,
        (ability.effect == Effect::Pass).into(),
        board.walk(board.centre(), actor.cell),
        rules.can_attack(actor, enemy.cell).into(),
        rules.can_attack(enemy, actor.cell).into(),
        before.enemy().ap - enemy.ap,
        (damage > 0).into(),
    ]
    .map(i64::from)
}

#[inline]
pub(crate) fn weigh(weights: &PerIndicator, indicators: &PerIndicator) -> i64 {
    weights.iter().zip(indicators).map(|(weight, indicator)| weight * indicator).sum()
}
