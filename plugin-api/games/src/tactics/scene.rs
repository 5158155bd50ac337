//! A fight as a scene: the map, with each fighter's health above it.

use arena_core::Seat;
use arena_core::scene::{At, Paint, Scene, Shape};

use super::notation::MARKS;
use super::{Cell, Mode, Order, Position, Tactics, Terrain};

/// `last` is the order that led to `position`, with the position in which it was given.
pub(super) fn of(
    rules: &Tactics,
    position: &Position,
    last: Option<(&Position, Order)>,
    names: &[String],
) -> Scene {
    let round = position.round.min(rules.rounds);
    let mut shapes = map(rules, round);
    let (width, mut scores) = (rules.board.width() as f32, Vec::new());
    // The words grow with the map, so that they can be read when it fills a phone.
    let (half, size) = ((width / 2.0).max(4.0), (width / 10.0).max(1.0));
    let label = |at, text| Shape::Label { at, text, width: Some(half - 0.4), size };
    for (seat, fighter) in Seat::all(2).zip(position.fighters) {
        let (index, full) = (seat.index(), rules.characters[fighter.character].hp);
        let (x, paint) = ((width - 1.0) / 2.0 + half * (index as f32 - 0.5), Paint::Seat(seat));
        let (role, share) = (rules.role(seat, fighter.character), fighter.hp as f32 / full as f32);
        shapes.extend([
            label([x, -0.6 - 1.4 * size], format!("{}: {}", MARKS[index], names[index])),
            Shape::Bar { at: [x, -0.6 - 0.9 * size], width: half - 0.6, share, paint },
            label([x, -0.6 - 0.4 * size], format!("{role}, {}/{full} HP", fighter.hp)),
            Shape::piece(at(fighter.cell), 1.0, paint, MARKS[index]),
        ]);
        scores.push(f64::from(100.0 * share).ceil());
    }
    if rules.mode == Mode::Raid {
        let (below, needed) = (rules.board.height() as f32 + 0.5, rules.raid_points);
        let points = format!("Raid: {} of {needed}", position.points);
        shapes.push(label([(width - 1.0) / 2.0, below], points));
        // Health alone does not say who is ahead in a raid.
        scores.clear();
    }
    let mut moment = String::new();
    if let Some((before, order)) = last {
        let from = before.actor().cell;
        shapes.extend(
            (from != order.target).then(|| Shape::Arrow { path: vec![at(from), at(order.target)] }),
        );
        shapes.push(Shape::Highlight { at: at(order.target), size: [1.0; 2] });
        if position.points > before.points {
            moment = format!("Raid point {}", position.points);
        }
    }
    Scene { shapes, scores, round: format!("Round {round}"), moment, ..Scene::default() }
}

fn map(rules: &Tactics, round: u32) -> Vec<Shape> {
    let board = &rules.board;
    let symbol = |cell: Cell| {
        let distance = cell.distance(board.centre());
        match board.terrain(cell) {
            Some(Terrain::Wall) => '#',
            Some(Terrain::Hole) => 'o',
            _ if rules.safe_radius(round).is_some_and(|radius| distance > radius) => '~',
            _ if rules.mode == Mode::Raid && distance <= rules.raid_radius => '+',
            _ => '.',
        }
    };
    let row = |y| (0..board.width() as u8).map(|x| symbol(Cell { x, y })).collect();
    let numbers = |count: usize| (0..count).map(|number| number.to_string()).collect();
    let squares =
        [('#', Paint::Grey), ('o', Paint::Dark), ('~', Paint::Purple), ('+', Paint::Green)];
    vec![Shape::Grid {
        at: At::default(),
        rows: (0..board.height() as u8).map(row).collect(),
        pieces: Default::default(),
        squares: squares.into(),
        paint: Paint::Plain,
        column_names: numbers(board.width()),
        row_names: numbers(board.height()),
        separator: ",".to_owned(),
    }]
}

fn at(cell: Cell) -> At {
    [cell.x.into(), cell.y.into()]
}
