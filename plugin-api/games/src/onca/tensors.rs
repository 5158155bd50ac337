//! Jogo da Onça for learners. `docs/reference/tensors.md` has the layout.

use std::sync::LazyLock;

use arena_core::referee::Abort;
use arena_core::tensors::{IndexedAction, Layout, Row, Sight, Tensors};
use arena_core::{Family, Legal};

use super::play::OncaGame;
use super::{Point, Points, Position, Side};

const VERSION: u32 = 1;

/// Each step from a point to a neighbour, in order. The jumps come after them.
static STEPS: LazyLock<Vec<[Point; 2]>> = LazyLock::new(|| {
    let from = |start: Point| start.neighbours().iter().map(move |end| [start, end]);
    Points::ALL.iter().flat_map(from).collect()
});

impl Tensors for OncaGame {
    fn layout(&self) -> Result<Result<Layout, String>, Abort> {
        let steps = STEPS.iter().map(|[start, end]| format!("{start}-{end}"));
        let jumps = (1..=Position::CAPTURES_TO_WIN)
            .flat_map(|dogs| Points::ALL.iter().map(move |end| format!("take {dogs} to {end}")));
        Ok(Ok(Layout::flat(VERSION, 2 * Point::COUNT + 5, steps.chain(jumps).collect())))
    }

    fn encode(
        &self,
        _: &Layout,
        Sight { seat, view, .. }: Sight<'_>,
        values: &mut [f32],
        legal: &mut Vec<IndexedAction>,
    ) -> Result<(), Abort> {
        let memory = &mut ();
        let view = self.onca.view(memory, seat, view, Legal::NONE)?;
        let (position, mut row) = (view.position(), Row(values));
        row.mark(Point::COUNT, position.dogs().iter().map(Point::index));
        row.mark(Point::COUNT, [position.jaguar().index()]);
        row.put([Side::of(seat), position.turn()].map(|side| f32::from(side == Side::Jaguar)));
        let repeats = |most: u32| view.occurrences(position) as f32 / most as f32;
        row.put([
            position.captured() as f32 / Position::CAPTURES_TO_WIN as f32,
            view.ply() as f32 / self.onca.ply_limit as f32,
            self.onca.drawing_occurrence.map_or(0.0, repeats),
        ]);
        for each in position.moves() {
            let key = [each.start(), each.end()].map(Point::index);
            let index = match each.captures().len() {
                0 => STEPS.partition_point(|step| step.map(Point::index) < key),
                dogs => STEPS.len() + (dogs - 1) * Point::COUNT + key[1],
            };
            // Of chains that take as many dogs and end alike, the first stands for all.
            if index < STEPS.len() || legal.iter().all(|other| other.index != index) {
                legal.push(IndexedAction::whole(index, each));
            }
        }
        Ok(())
    }
}
