//! A match as a scene: a strip of the latest rounds, above the table of payoffs.

use std::collections::{BTreeSet, VecDeque};

use arena_core::scene::{Paint, Scene, Shape};
use arena_core::text::number;

use super::{Matrix, Move, Side};

/// The rounds in the strip.
const WINDOW: usize = 10;
/// With more moves than this for a seat, the table of payoffs is left out.
const MOST_TABULATED: usize = 5;
const WIDTH: f32 = WINDOW as f32;
const MIDDLE: f32 = (WIDTH - 1.0) / 2.0;

/// The latest rounds' moves, by seat.
#[derive(Default)]
pub(super) struct Strip(VecDeque<[Move; 2]>);

impl Strip {
    pub(super) fn add(&mut self, moves: [Move; 2]) {
        self.0.drain(..usize::from(self.0.len() == WINDOW));
        self.0.push_back(moves);
    }

    pub(super) fn scene(
        &self,
        matrix: &Matrix,
        played: u32,
        totals: [f64; 2],
        names: &[String],
    ) -> Scene {
        let (mut shapes, tokens) = (Vec::new(), matrix.sides.each_ref().map(Tokens::of));
        for (seat, [of_name, of_moves]) in [[-1.25, 0.0], [2.25, 1.0]].into_iter().enumerate() {
            shapes.push(Shape::panel([MIDDLE, of_moves], [WIDTH, 0.94], 0.47, Paint::Plain));
            shapes.push(Shape::piece([-0.2, of_name], 0.4, Paint::of(seat), ""));
            shapes.push(Shape::label([MIDDLE, of_name], WIDTH - 1.5, &names[seat]));
        }
        table(&tokens, self.0.back().copied(), &mut shapes);
        for (x, &moves) in (0_u8..).map(f32::from).zip(&self.0) {
            for (seat, [of_move, of_pay]) in [[0.0, -0.72], [1.0, 1.72]].into_iter().enumerate() {
                let side = &matrix.sides[seat];
                shapes.push(tokens[seat].at(moves[seat], [x, of_move]));
                let paid = side.payoff(moves[seat], moves[1 - seat]);
                shapes.push(Shape::note([x, of_pay], 1.0, number(paid)));
            }
        }
        let latest = self.0.len().checked_sub(1).map(|index| [index as f32, 0.5]);
        shapes.extend(latest.map(|at| Shape::Highlight { at, size: [1.0, 2.0] }));
        let round = if played > 0 { format!("Round {played}") } else { String::new() };
        Scene { shapes, scores: totals.into(), round, ..Scene::default() }
    }
}

/// One seat's moves as pieces, each with its initial or, if those are not distinct, its number.
struct Tokens<'a> {
    side: &'a Side,
    has_initials: bool,
}

impl<'a> Tokens<'a> {
    fn of(side: &'a Side) -> Self {
        let initials = BTreeSet::from_iter(side.moves().map(|each| initial(side, each)));
        Self { side, has_initials: initials.len() == side.move_count() }
    }

    fn at(&self, played: Move, at: [f32; 2]) -> Shape {
        const PAINTS: [Paint; 6] =
            [Paint::Green, Paint::Red, Paint::Blue, Paint::Yellow, Paint::Purple, Paint::Grey];
        let text = match self.has_initials {
            true => initial(self.side, played),
            false => (played.index() + 1).to_string(),
        };
        Shape::piece(at, 1.0, PAINTS[played.index() % PAINTS.len()], text)
    }
}

fn initial(side: &Side, played: Move) -> String {
    side.name(played).chars().take(1).flat_map(char::to_uppercase).collect()
}

/// The first seat chooses the row.
fn table(tokens: &[Tokens<'_>; 2], latest: Option<[Move; 2]>, shapes: &mut Vec<Shape>) {
    const SIZE: [f32; 2] = [1.7, 0.9];
    let [rows, columns] = tokens.each_ref().map(|tokens| tokens.side);
    if rows.move_count().max(columns.move_count()) > MOST_TABULATED {
        return;
    }
    let left = MIDDLE + 0.5 - SIZE[0] * (columns.move_count() - 1) as f32 / 2.0;
    let x = |column: Move| left + SIZE[0] * column.index() as f32;
    let y = |row: Move| 4.25 + SIZE[1] * row.index() as f32;
    shapes.extend(columns.moves().map(|column| tokens[1].at(column, [x(column), 3.3])));
    for row in rows.moves() {
        shapes.push(tokens[0].at(row, [left - 1.4, y(row)]));
        for column in columns.moves() {
            let (at, paid) =
                ([x(column), y(row)], [rows.payoff(row, column), columns.payoff(column, row)]);
            shapes.push(Shape::panel(at, SIZE, 0.0, Paint::Plain));
            shapes.push(Shape::label(at, SIZE[0], paid.map(number).join(", ")));
        }
    }
    shapes.extend(
        latest.map(|[row, column]| Shape::Highlight { at: [x(column), y(row)], size: SIZE }),
    );
}
