//! The tactics game for learners. `docs/reference/tensors.md` has the layout.

use arena_core::referee::Abort;
use arena_core::tensors::{IndexedAction, Layout, Row, Sight, Tensors};
use arena_core::{Family, Legal};

use super::play::TacticsGame;

const VERSION: u32 = 1;

impl Tensors for TacticsGame {
    fn layout(&self) -> Result<Result<Layout, String>, Abort> {
        let (rules, width) = (&self.rules, self.rules.board.width());
        let (cells, characters) = (rules.board.terrain.len(), &rules.characters);
        let abilities = characters.iter().map(|it| it.abilities.len()).max().unwrap_or(0);
        let name = |index: usize| {
            let (ability, cell) = (index / cells, index % cells);
            format!("ability {ability} at {},{}", cell % width, cell / width)
        };
        let size = 2 * (cells + characters.len() + 2) + 5;
        Ok(Ok(Layout::flat(VERSION, size, (0..abilities * cells).map(name).collect())))
    }

    fn encode(
        &self,
        _: &Layout,
        Sight { seat, view, .. }: Sight<'_>,
        values: &mut [f32],
        legal: &mut Vec<IndexedAction>,
    ) -> Result<(), Abort> {
        let (rules, mut row) = (&self.rules, Row(values));
        let position = *rules.view(&mut (), seat, view, Legal::NONE)?.position();
        let share = |part: u32, whole: u32| (part as f32 / whole.max(1) as f32).min(1.0);
        let cells = rules.board.terrain.len();
        for fighter in [seat.index(), 1 - seat.index()].map(|seat| position.fighters[seat]) {
            row.mark(cells, [rules.board.index(fighter.cell)]);
            row.mark(rules.characters.len(), [fighter.character]);
            let full = rules.characters[fighter.character].hp;
            row.put([share(fighter.hp, full), share(fighter.ap, rules.action_points)]);
        }
        row.put(
            [seat.index() == 0, position.turn == seat, position.first_mover == seat].map(f32::from),
        );
        row.put([share(position.round, rules.rounds), share(position.points, rules.raid_points)]);
        legal.extend(rules.orders(&position).map(|order| {
            let index = usize::from(order.ability) * cells + rules.board.index(order.target);
            IndexedAction::whole(index, order)
        }));
        Ok(())
    }
}
