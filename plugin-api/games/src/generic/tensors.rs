//! An outside game for learners. Its own code encodes the present position, and is checked here.

use std::collections::HashSet;

use arena_core::game_code::GameFailure;
use arena_core::referee::Abort;
use arena_core::tensors::{IndexedAction, Layout, Sight, Tensors};

use super::game::GenericGame;

const HOW_TO_ADD: &str = "it has no tensors. In Python, give its class a list `all_actions` of every \
    action's name, and a method `tensor(self, seat)` that returns a list or array of numbers. In Rust or C, \
    give it `layout` and `tensor`. docs/reference/tensors.md has examples";

impl Tensors for GenericGame {
    fn layout(&self) -> Result<Result<Layout, String>, Abort> {
        Ok(self.own_positions().lock().layout()?.ok_or_else(|| HOW_TO_ADD.to_owned()))
    }

    fn encode(
        &self,
        layout: &Layout,
        Sight { seat, .. }: Sight<'_>,
        values: &mut [f32],
        legal: &mut Vec<IndexedAction>,
    ) -> Result<(), Abort> {
        self.own_positions().lock().tensor(seat, values, legal)?;
        check(layout, values, legal).map_err(GameFailure::abort)
    }
}

fn check(layout: &Layout, values: &[f32], legal: &[IndexedAction]) -> Result<(), String> {
    let ([least, most], count) = (layout.range, layout.actions.len());
    let is_within = |value: f32| (least <= value) & (value <= most);
    // With no early exit, this loop is vectorised.
    if !values.iter().fold(true, |all, &value| all & is_within(value)) {
        let place = values.iter().position(|&value| !is_within(value)).unwrap_or(0);
        return Err(format!("its tensor has {} at {place}, outside its range", values[place]));
    }
    if let Some(stray) = legal.iter().find(|it| it.index >= count) {
        return Err(format!(
            "it gives an action the index {}, but lists only {count} actions",
            stray.index
        ));
    }
    if legal.is_sorted_by(|a, b| a.index < b.index) {
        return Ok(());
    }
    let mut taken = HashSet::new();
    legal
        .iter()
        .find(|it| !taken.insert(it.index))
        .map_or(Ok(()), |it| Err(format!("it gives two legal actions the index {}", it.index)))
}
