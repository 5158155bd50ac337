//! A position as a scene: the board, with the captured dogs beside its triangle.

use arena_core::scene::{At, Paint, Scene, Shape};

use super::{Move, Point, Points, Position, Side};

/// Between neighbouring points, so that the lines show between the pieces.
const SPACING: f32 = 1.25;

pub(super) fn of(position: Position, last: Option<Move>) -> Scene {
    let lines = Points::ALL.iter().flat_map(|point| {
        let later = point.neighbours().iter().filter(move |other| *other > point);
        later.map(move |other| [point.to_string(), other.to_string()])
    });
    let points = Points::ALL.iter().map(|point| (point.to_string(), at(point)));
    let mut shapes = vec![
        Shape::panel([2.0 * SPACING, 3.0 * SPACING], [6.4, 8.9], 0.3, Paint::Wood),
        Shape::Graph { points: points.collect(), lines: lines.collect() },
    ];
    for (line, letter) in (0_u8..).zip("abcde".chars()) {
        shapes.push(Shape::note([f32::from(line) * SPACING, -0.95], 0.5, letter));
    }
    shapes.extend(
        (0..7_u8).map(|line| {
            Shape::note([-0.95, f32::from(line) * SPACING], 0.5, (line + 1).to_string())
        }),
    );
    let dog = |at, size| Shape::piece(at, size, Paint::Seat(Side::Dogs.seat()), "");
    let (captured, needed) = (position.captured(), Position::CAPTURES_TO_WIN);
    shapes.push(Shape::note([6.5, 0.3], 1.5, "Captured"));
    for slot in 0..needed {
        let at = [6.5, 1.0 + 0.8 * slot as f32];
        shapes.push(if slot < captured {
            dog(at, 0.8)
        } else {
            Shape::piece(at, 0.8, Paint::Plain, "")
        });
    }
    shapes.push(Shape::piece(at(position.jaguar()), 1.15, Paint::Seat(Side::Jaguar.seat()), "J"));
    shapes.extend(position.dogs().iter().map(|point| dog(at(point), 0.9)));
    let taken = last.map_or(Points::NONE, Move::captures);
    shapes.extend(taken.iter().map(|point| Shape::piece(at(point), 0.6, Paint::Red, "×")));
    shapes.extend(last.map(|last| Shape::Arrow { path: last.path().map(at).collect() }));
    let moment =
        if taken.is_empty() { String::new() } else { format!("{captured} of {needed} captured") };
    Scene { shapes, scores: progress(position).to_vec(), moment, ..Scene::default() }
}

/// By seat, how far each side has come, in percent: the jaguar by its captures, and the dogs by the
/// empty points that it could not walk to.
fn progress(position: Position) -> [f64; 2] {
    let (empty, mut reached) = (position.empty(), Points::from(position.jaguar()));
    while let further = reached.neighbours() & empty & !reached
        && !further.is_empty()
    {
        reached = reached | further;
    }
    let mut shares = [0.0; 2];
    shares[Side::Jaguar.seat().index()] =
        position.captured() as f64 / Position::CAPTURES_TO_WIN as f64;
    shares[Side::Dogs.seat().index()] = (empty & !reached).len() as f64 / empty.len() as f64;
    shares.map(|share| (100.0 * share).round())
}

fn at(point: Point) -> At {
    [point.file(), point.rank()].map(|line| line as f32 * SPACING)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_sides_are_scored_by_captures_and_by_what_is_walled_off() {
        let scores = |text: &str| {
            let scores = progress(text.parse().unwrap());
            [Side::Jaguar, Side::Dogs].map(|side| scores[side.seat().index()])
        };
        assert_eq!(scores("ddddddddddddjdd................ j"), [0.0, 0.0]);
        // Three dogs are gone. The rest fill the second and third ranks, so of 19 empty points the
        // jaguar can walk to only the 4 of its own rank.
        assert_eq!(scores("j....dddddddddd...............d j"), [60.0, 79.0]);
    }
}
