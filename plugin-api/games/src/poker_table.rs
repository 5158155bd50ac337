//! The scene of any poker game: an oval table, with the seats around it.

use std::f32::consts::TAU;

use arena_core::scene::{At, Paint, Shape};
use arena_core::text::number;

/// What lies before one seat.
pub(crate) struct Place<'a> {
    pub(crate) name: &'a str,
    /// Below the name, such as its stack.
    pub(crate) note: String,
    /// The faces that may be seen, and `None` for the others.
    pub(crate) cards: Vec<Option<String>>,
    pub(crate) has_folded: bool,
    pub(crate) bet: f64,
    pub(crate) has_button: bool,
    /// What it has just done, if anything. It is written below the note.
    pub(crate) deed: Option<String>,
}

/// The table is taller than it is wide if it is crowded, so that it can be read on a phone.
pub(crate) fn shapes(places: Vec<Place<'_>>, board: Vec<String>, pot: f64) -> Vec<Shape> {
    let seats = places.len();
    let reach = match seats {
        ..=2 => [3.4, 3.2],
        3..=6 => [4.3, 4.3],
        _ => [4.7, 6.4],
    };
    let felt = [2.0 * reach[0] + 0.6, 2.0 * reach[1] - 0.6];
    let mut shapes = vec![
        Shape::panel([0.0; 2], felt.map(|length| length + 0.4), 2.8, Paint::Wood),
        Shape::panel([0.0; 2], felt, 2.6, Paint::Felt),
        Shape::Chips { at: [0.0, 0.85], amount: pot },
    ];
    // Only what comes and goes is last, so that the other shapes keep their positions in the list.
    let mut passing =
        Vec::from_iter(row([0.0, -0.3], board.into_iter().map(Some).collect(), false));
    for (seat, place) in places.into_iter().enumerate() {
        let [across, down] = direction(seat, seats);
        let [x, y] = [across * reach[0], down * reach[1]].map(tidy);
        let name = Shape::label([x + 0.12, y + 0.55], 2.0, place.name);
        shapes.extend(row([x, y - 0.35], place.cards, place.has_folded));
        // A plate grows by a line for the deed, unless it has no note.
        let step = if place.note.is_empty() { 0.0 } else { 0.36 };
        let growth = if place.deed.is_some() { step } else { 0.0 };
        let (middle, height) = ([x, y + 0.73 + growth / 2.0], 0.92 + growth);
        shapes.extend([
            Shape::panel(middle, [2.6, height], 0.15, Paint::Plain),
            Shape::piece([x - 1.07, y + 0.55], 0.3, Paint::of(seat), ""),
            name,
            Shape::note([x, y + 0.94], 2.5, place.note),
            Shape::note([x, y + 0.94 + step], 2.5, place.deed.as_deref().unwrap_or_default()),
        ]);
        let below_plate = if down < 0.0 { step - 0.1 } else { 0.0 };
        let inwards = [across * (reach[0] - 2.2), down * (reach[1] - 1.65) + 0.1 + below_plate];
        let clear_of_board = if down.abs() < 0.3 { [inwards[0], 0.85] } else { inwards };
        shapes.push(Shape::Chips { at: clear_of_board.map(tidy), amount: place.bet });
        passing.extend(place.has_button.then(|| {
            Shape::piece(
                [x + if across > 0.1 { -1.15 } else { 1.15 }, y - 0.1],
                0.5,
                Paint::Yellow,
                "D",
            )
        }));
        passing.extend(
            place.deed.map(|_| Shape::Highlight { at: middle, size: [2.7, height + 0.08] }),
        );
    }
    shapes.extend(passing);
    shapes
}

/// From the middle to a seat on a rounded square of width 2. The first is at the bottom, and the rest
/// follow clockwise.
fn direction(seat: usize, seats: usize) -> [f32; 2] {
    let (sine, cosine) = libm::sincosf(TAU * seat as f32 / seats as f32);
    let stretch = libm::powf(num_traits::pow(sine, 4) + num_traits::pow(cosine, 4), -0.25);
    [-sine * stretch, cosine * stretch]
}

fn tidy(length: f32) -> f32 {
    (length * 16.0).round() / 16.0 + 0.0
}

fn row([x, y]: At, faces: Vec<Option<String>>, faded: bool) -> impl Iterator<Item = Shape> {
    let middle = (faces.len() as f32 - 1.0) / 2.0;
    faces.into_iter().enumerate().map(move |(index, face)| Shape::Card {
        at: [x + 0.875 * (index as f32 - middle), y],
        face,
        faded,
    })
}

/// `+30`, or nothing for a seat that gained none.
pub(crate) fn winnings(chips: f64) -> Option<String> {
    (chips > 0.0).then(|| format!("+{}", number(chips)))
}
