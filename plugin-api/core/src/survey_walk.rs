//! Makes a survey, by playing each of its lines.

use crate::game_code::{Change, Detail, GameCode, Status};
use crate::look_ahead::Slot;
use crate::player::Abort;
use crate::survey::{Node, Survey};
use crate::{Action, Promises};

/// Makes `survey` from the position in `slot`, which `status` describes before and after.
pub fn survey_from(
    code: &mut dyn GameCode,
    slot: Slot,
    survey: &Survey,
    status: &mut Status,
) -> Result<Vec<Node>, Abort> {
    if let Some(nodes) = code.survey_afar(slot, survey, status) {
        return nodes;
    }
    let mut steps = survey.terms.steps;
    for change in &survey.line {
        status.clear();
        code.change(slot, change, status)?;
        steps = steps.saturating_add(1);
        Promises::hold(survey.terms.promises, status, steps)?;
    }
    let (nodes, step) = (vec![Node::default()], Survey::step(0, 0, Action(0)));
    let mut walk = Walk { survey, code, nodes, step };
    walk.visit(0, slot, status, &survey.terms.spare, steps)?;
    Ok(walk.nodes)
}

struct Walk<'a> {
    survey: &'a Survey,
    code: &'a mut dyn GameCode,
    nodes: Vec<Node>,
    /// It is used again for each step.
    step: Change,
}

impl Walk<'_> {
    /// Fills in the node at `index`, whose position is in `slot`, and goes on while there are `spare` slots.
    fn visit(
        &mut self,
        index: usize,
        slot: Slot,
        status: &Status,
        spare: &[Slot],
        steps: u32,
    ) -> Result<(), Abort> {
        let &Survey { seed, names_all, viewer, ref terms, .. } = self.survey;
        let first = self.nodes.len();
        let node = &mut self.nodes[index];
        node.acting = status.turns.iter().fold(0, |seats, turn| seats | 1 << turn.0.index());
        node.had_chance = status.had_chance;
        node.payoffs.clone_from(&status.payoffs);
        if viewer.is_some() {
            node.view = self.code.view(slot, viewer, Detail::Data)?;
        }
        let [(mover, _)] = status.turns[..] else { return Ok(()) };
        let has_room = first + status.actions.len() <= Survey::MOST_NODES;
        let next = spare.split_first().filter(|_| has_room);
        if names_all || index == 0 || next.is_some() {
            let names = self.code.view(slot, Some(mover), Detail::Names)?;
            node.legal = Some((status.actions.clone(), names));
        }
        let Some((&own, spare)) = next else { return Ok(()) };
        node.first = first as u32;
        let child = |it: &Action| Node { parent: index as u32, action: it.0, ..Node::default() };
        self.nodes.extend(status.actions.iter().map(child));
        let (mut after, steps) = (Status::default(), steps.saturating_add(1));
        for (child, &action) in (first..).zip(&status.actions) {
            if let Change::Play(actions, own_seed) = &mut self.step {
                (actions[0], *own_seed) = (action, Survey::seed_of(seed, child));
            }
            after.clear();
            self.code.copy(own, slot)?;
            self.code.change(own, &self.step, &mut after)?;
            Promises::hold(terms.promises, &after, steps)?;
            self.visit(child, own, &after, spare, steps)?;
        }
        Ok(())
    }
}
