//! The surveys that a program has had made in one move, and how they are written for it.

use std::collections::HashMap;
use std::fmt::Write;

use arena_core::game_code::Change;
use arena_core::look_ahead::Slot;
use arena_core::survey::{Node, Survey};
use arena_core::{Action, Game, Seat};
use serde::Serialize;

use crate::menu::Menu;

/// While a program holds surveys of so many nodes, which take 64 MiB here, new ones go no step deep.
const MOST_NODES: usize = 1 << 22;

/// The arena holds only the first position of a survey. It finds any other again by the way there.
#[derive(Default)]
pub(super) struct Surveys {
    /// By slot: the seed, and each node's parent and action.
    ways: Vec<(u64, Vec<(u32, Action)>)>,
    nodes: usize,
}

impl Surveys {
    pub(super) fn is_full(&self) -> bool {
        self.nodes >= MOST_NODES
    }

    pub(super) fn keep(&mut self, slot: Slot, seed: u64, nodes: &[Node]) {
        self.ways.resize_with(self.ways.len().max(slot.index() + 1), Default::default);
        self.ways[slot.index()] =
            (seed, nodes.iter().map(|it| (it.parent, Action(it.action))).collect());
        self.nodes += nodes.len();
    }

    pub(super) fn forget(&mut self, slot: Slot) {
        self.nodes -= self.ways.get_mut(slot.index()).map_or(0, |it| std::mem::take(it).1.len());
    }

    /// The steps from the position in `slot` to a `node` of its survey. `None` if there is no such node.
    pub(super) fn line_to(&self, slot: Slot, mut node: usize) -> Option<Vec<Change>> {
        let mut line = Vec::new();
        while node > 0 {
            let (seed, ways) = self.ways.get(slot.index())?;
            let &(parent, action) = ways.get(node).filter(|way| (way.0 as usize) < node)?;
            line.push(Survey::step(*seed, node, action));
            node = parent as usize;
        }
        line.reverse();
        Some(line)
    }
}

fn json(value: &(impl Serialize + ?Sized)) -> String {
    serde_json::to_string(value).expect("it is plain data")
}

/// The fields of a status, as JSON without its braces.
pub(super) fn status_fields(to_act: &[Seat], legal: Option<&[Menu]>, payoffs: &[f64]) -> String {
    match legal {
        _ if to_act.is_empty() => format!(r#""result":{}"#, json(payoffs)),
        Some(legal) => format!(r#""to_act":{},"legal":{}"#, json(to_act), json(legal)),
        None => format!(r#""to_act":{}"#, json(to_act)),
    }
}

/// The answer to `survey`. `own` is the status of its first position, if `nodes` cannot tell all of that.
/// Nodes mostly have one of a few statuses, so each of those is written once.
pub(super) fn as_json(
    game: &dyn Game,
    slot: Slot,
    mut own: Option<String>,
    nodes: &[Node],
    viewer: Option<Seat>,
) -> String {
    let (mut places, mut statuses, mut kinds) = (HashMap::new(), String::new(), Vec::new());
    let mut previous: Option<(&Node, usize)> = None;
    for node in nodes {
        let is_alike = |other: &Node| {
            (other.acting, other.had_chance, &other.payoffs, &other.legal)
                == (node.acting, node.had_chance, &node.payoffs, &node.legal)
        };
        // The first may be unlike its node.
        let known = previous.filter(|(other, _)| kinds.len() > 1 && is_alike(other));
        let place = known.map(|(_, place)| place).unwrap_or_else(|| {
            let status = own.take().unwrap_or_else(|| status_of(game, node));
            let (chance, next) =
                (if node.had_chance { r#","chance":true"# } else { "" }, places.len());
            *places.entry(status + chance).or_insert_with_key(|status| {
                statuses.extend([if next == 0 { "{" } else { ",{" }, status, "}"]);
                next
            })
        });
        previous = Some((node, place));
        kinds.push(place);
    }
    let (kinds, first) = (json(&kinds), json(&Vec::from_iter(nodes.iter().map(|node| node.first))));
    let mut answer = format!(
        r#"{{"position":{},"statuses":[{statuses}],"nodes":{kinds},"first":{first}"#,
        slot.0
    );
    if let Some(seat) = viewer {
        let views =
            Vec::from_iter(nodes.iter().map(|it| game.view_as_line(seat, &it.view, &[]).ok()));
        write!(answer, r#","views":{}"#, json(&views)).expect("a string takes all");
    }
    answer + "}"
}

fn status_of(game: &dyn Game, node: &Node) -> String {
    let acting = |seat: &Seat| node.acting >> seat.index() & 1 == 1;
    let to_act = Vec::from_iter(Seat::all(game.info().seats()).filter(acting));
    let legal = node.legal.as_ref().zip(to_act.first());
    let menu = legal.map(|((actions, view), &seat)| [Menu::of(game, seat, view, actions.clone())]);
    status_fields(&to_act, menu.as_ref().map(|only| &only[..]), &node.payoffs)
}
