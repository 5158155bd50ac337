//! A hand as a scene: a poker table if it is played with cards, or else its path down the tree.

use arena_core::scene::{Paint, Scene, Shape};
use arena_core::text::number;
use arena_core::{Audience, Seat};

use super::poker::Poker;
use super::secrecy::Secrecy;
use super::{Node, NodeId, NodeKind, Tree};
use crate::poker_table::{self, Place};

/// The latest moves of a path that are drawn.
const MOST_DRAWN: usize = 8;

/// One move of the hand so far.
struct Step<'a> {
    /// `None` for chance.
    mover: Option<usize>,
    /// `None` if the viewer has not heard it.
    name: Option<&'a str>,
}

/// A hand that has reached `node`.
pub(super) struct HandSoFar<'a> {
    pub(super) tree: &'a Tree,
    pub(super) secrecy: &'a Secrecy,
    pub(super) poker: Option<&'a Poker>,
    pub(super) node: NodeId,
    pub(super) number: u32,
    pub(super) totals: &'a [f64],
}

impl HandSoFar<'_> {
    pub(super) fn scene(&self, viewer: Option<Seat>, names: &[String]) -> Scene {
        let payoffs =
            if let Node::Leaf(payoffs) = self.tree.node(self.node) { payoffs } else { &[] };
        let shapes = match self.poker {
            Some(poker) => table(poker, &self.steps(viewer), payoffs, names),
            None => self.path(viewer, payoffs, names),
        };
        let (scores, round) =
            (self.totals[..names.len()].to_vec(), format!("Hand {}", self.number));
        Scene { shapes, scores, round, ..Scene::default() }
    }

    /// Where actions are secret, so is their number, so a seat is shown only those that it has heard.
    fn steps(&self, viewer: Option<Seat>) -> Vec<Step<'_>> {
        let Self { tree, secrecy, node, .. } = *self;
        let is_shown = matches!(tree.kind(node), NodeKind::Leaf(leaf) if secrecy.shown[leaf]);
        let step = |(parent, name)| {
            let audience = secrecy.audience(tree, parent).unwrap_or(Audience::Spectators);
            let is_heard = is_shown || viewer.is_none_or(|seat| audience.includes(seat));
            let mover = match tree.node(parent) {
                Node::Decision(set) => Some(set.seat().index()),
                _ => None,
            };
            (is_heard || secrecy.has_open_actions)
                .then_some(Step { mover, name: is_heard.then_some(name) })
        };
        let mut steps: Vec<_> = tree.upwards(node).filter_map(step).collect();
        steps.reverse();
        steps
    }

    fn path(&self, viewer: Option<Seat>, payoffs: &[f64], names: &[String]) -> Vec<Shape> {
        let steps = self.steps(viewer);
        let drawn = &steps[steps.len().saturating_sub(MOST_DRAWN)..];
        let mut shapes = vec![Shape::label([3.5, -1.0], 8.0, self.tree.title())];
        let mut y = 0.0;
        for (index, Step { mover, name }) in drawn.iter().enumerate() {
            let who = mover.map_or("chance", |seat| &names[seat]);
            shapes
                .extend((index > 0).then(|| Shape::Arrow { path: vec![[0.0, y - 0.9], [0.0, y]] }));
            shapes.extend([
                Shape::piece([0.0, y], 0.7, mover.map_or(Paint::Grey, Paint::of), ""),
                Shape::panel([4.0, y], [7.0, 0.8], 0.15, Paint::Plain),
                Shape::label([4.0, y], 6.8, format!("{who}: {}", name.unwrap_or("?"))),
            ]);
            y += 1.2;
        }
        shapes
            .extend((y > 0.0).then_some(Shape::Highlight { at: [4.0, y - 1.2], size: [7.0, 0.8] }));
        if let Node::Decision(set) = self.tree.node(self.node)
            && viewer.is_none_or(|seat| seat == set.seat())
        {
            let seat = set.seat().index();
            shapes.push(Shape::piece([0.0, y], 0.7, Paint::of(seat), "?"));
            shapes.push(Shape::label(
                [4.0, y],
                6.8,
                format!("{} chooses at {}", names[seat], set.name()),
            ));
            shapes.push(Shape::note(
                [4.0, y + 0.5],
                6.8,
                set.actions()[..set.actions().len().min(MOST_DRAWN)].join(" or "),
            ));
        }
        for (name, &paid) in names.iter().zip(payoffs) {
            shapes.push(Shape::label([3.5, y], 8.0, format!("{name} gets {}", number(paid))));
            y += 0.5;
        }
        shapes
    }
}

/// Chance deals each seat a card, and then the public ones.
fn table(poker: &Poker, steps: &[Step<'_>], payoffs: &[f64], names: &[String]) -> Vec<Shape> {
    let (mut cards, mut bets, mut pot, mut folded) =
        (Vec::new(), [0.0; 2], 2.0 * Poker::ANTE, None);
    for step in steps {
        let Some(seat) = step.mover else {
            cards.push(step.name.map(str::to_owned));
            pot += std::mem::take(&mut bets).iter().sum::<f64>();
            continue;
        };
        match step.name {
            Some("fold") => folded = Some(seat),
            Some("bet" | "raise") => bets[seat] = bets[1 - seat] + poker.stakes[cards.len() - 2],
            _ => bets[seat] = bets[1 - seat],
        }
    }
    // At the end, the pot is what is won, and a bet that was not called has gone back.
    if !payoffs.is_empty() {
        pot += 2.0 * bets[0].min(bets[1]);
        bets = [0.0; 2];
    }
    let places = names.iter().enumerate().map(|(seat, name)| {
        let latest = steps.last().filter(|step| step.mover == Some(seat));
        let won = payoffs.get(seat).copied().and_then(poker_table::winnings);
        Place {
            name,
            note: String::new(),
            cards: cards.get(seat).cloned().into_iter().collect(),
            has_folded: folded == Some(seat),
            bet: bets[seat],
            has_button: false,
            deed: won.or_else(|| Some(format!("{}s", latest?.name?))),
        }
    });
    poker_table::shapes(places.collect(), cards.iter().skip(2).flatten().cloned().collect(), pot)
}
