//! A fight in words and pictures. An order is written as its ability and target: `shot 4,7`.

use arena_core::{Audience, Journal, JournalEvent, Seat, text};
use serde_json::{Value, json};

use super::{Ability, Cell, Effect, Mode, Order, Position, Tactics, Terrain};

pub(super) const MARKS: [char; 2] = ['A', 'B'];
const STORM: char = '~';

pub(super) fn write(rules: &Tactics, position: &Position, order: Order) -> String {
    let ability = rules.ability(position, order);
    if has_target(ability) {
        format!("{} {}", ability.name, order.target)
    } else {
        ability.name.clone()
    }
}

fn has_target(ability: &Ability) -> bool {
    *ability.range.end() > 0
}

/// Each ability that can be used, once.
fn usable<'a>(rules: &'a Tactics, position: &Position) -> Vec<(u8, &'a Ability)> {
    let mut usable: Vec<_> = rules
        .orders(position)
        .map(|order| (order.ability, rules.ability(position, order)))
        .collect();
    usable.dedup_by_key(|(index, _)| *index);
    usable
}

pub(super) fn offer(rules: &Tactics, position: &Position) -> Vec<String> {
    let usage = |(_, ability): (_, &Ability)| {
        format!("{}{}", ability.name, if has_target(ability) { " X,Y" } else { "" })
    };
    usable(rules, position).into_iter().map(usage).collect()
}

/// An attack without a target is aimed at the enemy.
pub(super) fn parse(rules: &Tactics, position: &Position, typed: &str) -> Result<Order, String> {
    let usable = usable(rules, position);
    let names: Vec<_> = usable.iter().map(|(_, ability)| &ability.name).collect();
    let aimed = || {
        let (rest, y) = typed.trim().rsplit_once([',', ' '])?;
        let (name, x) = rest.trim_end_matches([',', ' ']).rsplit_once(' ')?;
        Some((name, Some(Cell { x: x.parse().ok()?, y: y.parse().ok()? })))
    };
    let (name, target) = aimed().unwrap_or((typed, None));
    let (index, ability) = usable[text::complete(name, &names)?];
    let default = if has_target(ability) { position.enemy().cell } else { position.actor().cell };
    let order = Order { ability: index, target: target.unwrap_or(default) };
    let orders: Vec<_> = rules.orders(position).filter(|legal| legal.ability == index).collect();
    orders.contains(&order).then_some(order).ok_or_else(|| {
        let targets: Vec<_> = orders.iter().map(|legal| legal.target.to_string()).collect();
        format!("{} can aim at {}", ability.name, targets.join(" "))
    })
}

/// The board, with the state of the fight beside it.
pub(super) fn picture(rules: &Tactics, position: &Position, names: &[String]) -> String {
    let (board, round) = (&rules.board, position.round.min(rules.rounds));
    let symbol =
        |cell: Cell| match position.fighters.iter().position(|fighter| fighter.cell == cell) {
            Some(seat) => MARKS[seat],
            None if board.is_floor(cell)
                && rules
                    .safe_radius(round)
                    .is_some_and(|radius| cell.distance(board.centre()) > radius) =>
            {
                STORM
            }
            None => board.terrain(cell).map_or(' ', Terrain::symbol),
        };
    let mut notes = vec![format!("Round {round} of {}", rules.rounds)];
    for (seat, fighter) in Seat::all(2).zip(position.fighters) {
        let (index, full) = (seat.index(), rules.characters[fighter.character].hp);
        notes.push(format!("{}: {:.24}", MARKS[index], names[index]));
        notes.push(format!("   {}, {}/{full} HP", rules.role(seat, fighter.character), fighter.hp));
    }
    notes.extend(
        (rules.mode == Mode::Raid)
            .then(|| format!("Raid: {} of {}", position.points, rules.raid_points)),
    );

    let columns = 0..board.width() as u8;
    let mut lines =
        vec![format!("  {}", columns.clone().map(|x| format!("{x:>3}")).collect::<String>())];
    for y in 0..board.height().max(notes.len()) {
        let cells: String =
            columns.clone().map(|x| format!("{:>3}", symbol(Cell { x, y: y as u8 }))).collect();
        let label = if y < board.height() { y.to_string() } else { String::new() };
        let note = notes.get(y).map_or("", String::as_str);
        lines.push(format!("{label:>2}{cells}   {note}").trim_end().to_owned());
    }
    lines.join("\n")
}

/// Tells an order, and the board if it ended a turn.
#[cold]
pub(super) fn narrate(rules: &Tactics, before: &Position, order: Order, journal: &mut Journal<'_>) {
    journal.tell(Audience::All, |names| story(rules, before, order, names));
    let after = rules.after(before, order);
    let result = rules.result(&after);
    if result.is_some() || after.turn != before.turn {
        journal.tell(Audience::All, |_| String::new());
        journal.emit(|names| JournalEvent::Drawing(Audience::All, picture(rules, &after, names)));
    }
    if let Some([first, _]) = result {
        journal.tell(Audience::All, |names| match first {
            0.0 => "A draw.".to_owned(),
            _ => format!("{} wins.", names[usize::from(first < 0.0)]),
        });
    }
}

/// One order and what came of it.
fn story(rules: &Tactics, before: &Position, order: Order, names: &[String]) -> String {
    let (struck, after, seat) =
        (rules.strike(before, order), rules.after(before, order), before.turn.index());
    let mut line = format!("{} ({}): {}", names[seat], MARKS[seat], write(rules, before, order));
    let (enemy, was) = (struck.enemy(), before.enemy());
    let stormed = struck.actor().hp - after.fighters[seat].hp;
    for (happened, what) in [
        (enemy.hp < was.hp, format!("hits for {}", was.hp - enemy.hp)),
        (enemy.cell != was.cell, format!("moves the enemy to {}", enemy.cell)),
        (enemy.ap < was.ap, "slows the enemy".to_owned()),
        (struck.actor().hp > before.actor().hp, format!("heals to {}", struck.actor().hp)),
        (stormed > 0, format!("loses {stormed} to the storm")),
        (after.points > before.points, "scores".to_owned()),
    ] {
        line.extend(happened.then(|| format!(", {what}")));
    }
    line
}

/// What a person needs at the prompt, below the board.
pub(super) fn briefing(rules: &Tactics, position: &Position, seat: Seat) -> String {
    let (me, enemy) = (position.fighters[seat.index()], position.fighters[1 - seat.index()]);
    let mut lines = vec![format!(
        "You are {} at {} with {} HP and {} points. The enemy is at {} with {} HP.",
        MARKS[seat.index()],
        me.cell,
        me.hp,
        me.ap,
        enemy.cell,
        enemy.hp
    )];
    // The whole list once a turn is enough.
    let abilities =
        rules.characters[me.character].abilities.iter().filter(|_| me.ap == rules.action_points);
    lines.extend(abilities.filter_map(ability).map(|it| format!("  {it}")));
    lines.join("\n")
}

/// What an ability costs and does. Passing needs no words.
pub(super) fn ability(Ability { name, cost, range, effect, .. }: &Ability) -> Option<String> {
    let does = match *effect {
        Effect::Pass => return None,
        Effect::Move => "move".to_owned(),
        Effect::Heal(hp) => format!("heal {hp}"),
        Effect::Attack { damage, area, push, slow, needs_sight } => {
            let facts = [
                ("damage", damage as i32),
                ("area", area as i32),
                ("push", push),
                ("pull", -push),
                ("slow", slow as i32),
            ];
            let facts = facts.iter().filter(|(_, amount)| *amount > 0);
            let facts = facts.map(|(what, amount)| format!("{what} {amount}"));
            let sight = (!needs_sight).then(|| "needs no sight".to_owned());
            text::join(&Vec::from_iter(facts.chain(sight)))
        }
    };
    Some(format!("{name}: cost {cost}, range {}-{}, {does}", range.start(), range.end()))
}

pub(super) fn rules_as_json(rules: &Tactics) -> Value {
    let ability = |Ability { name, cost, range, effect, .. }: &Ability| {
        let effect = match *effect {
            Effect::Pass => json!({ "kind": "pass" }),
            Effect::Move => json!({ "kind": "move" }),
            Effect::Heal(hp) => json!({ "kind": "heal", "hp": hp }),
            Effect::Attack { damage, area, push, slow, needs_sight } => json!({
                "kind": "attack", "damage": damage, "area": area, "push": push, "slow": slow,
                "needs_sight": needs_sight,
            }),
        };
        json!({ "name": name, "cost": cost, "range": [range.start(), range.end()], "effect": effect })
    };
    let characters = rules.characters.iter().map(|character| {
        let abilities: Value = character.abilities.iter().map(ability).collect();
        json!({ "name": character.name, "hp": character.hp, "abilities": abilities })
    });
    let rows = rules.board.terrain.chunks(rules.board.width());
    let map = rows.map(|row| row.iter().map(|terrain| terrain.symbol()).collect::<String>());
    json!({
        "mode": if rules.mode == Mode::Raid { "raid" } else { "duel" },
        "map": map.collect::<Value>(), "characters": characters.collect::<Value>(),
        "action_points": rules.action_points, "rounds": rules.rounds,
        "storm_from": rules.storm_from, "storm_closes": rules.storm_closes,
        "storm_damage": rules.storm_damage,
        "raid_points": rules.raid_points, "raid_radius": rules.raid_radius,
    })
}
