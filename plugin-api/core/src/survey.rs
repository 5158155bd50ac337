//! Tries every action from a position, some steps deep, in one call. A bot in another process then
//! searches that far with no further round trip.

use serde::{Deserialize, Serialize};

use crate::game_code::{Change, Detail, GameCode, Status};
use crate::look_ahead::Slot;
use crate::player::Abort;
use crate::{Action, Promises, Seat, Seed, Word};

/// What is to be tried, and what is wanted of each position. Only a position with one turn is played on.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Survey {
    /// The steps that lead to its first position. They must be legal.
    pub line: Vec<Change>,
    /// How many steps it goes on from there.
    pub depth: usize,
    /// The chance of all those steps follows from it.
    pub seed: u64,
    /// Whether the actions are to be named also where it goes no further.
    pub names_all: bool,
    /// The seat whose view of each position is wanted.
    pub viewer: Option<Seat>,
    /// [`Positions`](crate::Positions) fills this in.
    pub terms: Terms,
}

/// What a survey may use, and holds the game to.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Terms {
    /// One for each step of its depth.
    pub(crate) spare: Vec<Slot>,
    pub(crate) promises: Option<Promises>,
    /// Those before its line.
    pub(crate) steps: u32,
}

/// A position that a survey has reached. The first of a list is the one that it began from.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Node {
    /// The place in the list of the position before.
    pub parent: u32,
    /// What was played there.
    pub action: Word,
    /// The place of the first that follows it, with the others behind in the order of its actions, or 0.
    pub first: u32,
    /// A bit for each seat to act.
    pub acting: u32,
    /// Whether the step that led here had chance in it.
    pub had_chance: bool,
    /// By seat, once the game is over.
    pub payoffs: Vec<f64>,
    /// The actions of its one turn, and the mover's view with their names, if those are wanted.
    pub legal: Option<(Vec<Action>, Vec<Word>)>,
    /// The viewer's.
    pub view: Vec<Word>,
}

impl Survey {
    /// The greatest depth.
    pub const DEEPEST: usize = 8;

    /// A position is not played on if that would make more nodes than this.
    pub const MOST_NODES: usize = 2048;

    /// The step that leads to `node`, by `action`, in a survey with `seed`.
    pub fn step(seed: u64, node: usize, action: Action) -> Change {
        Change::Play(vec![action], Self::seed_of(seed, node))
    }

    #[inline]
    fn seed_of(seed: u64, node: usize) -> u64 {
        Seed::spread(seed.wrapping_add(node as u64)).0[0] >> 11
    }

    /// See [`GameCode::survey`].
    pub(crate) fn make<C: GameCode + ?Sized>(
        &self,
        code: &mut C,
        slot: Slot,
        status: &mut Status,
    ) -> Result<Vec<Node>, Abort> {
        let (nodes, step) = (vec![Node::default()], Self::step(0, 0, Action(0)));
        let mut walk = Walk { survey: self, code, nodes, step };
        let mut steps = self.terms.steps;
        for change in &self.line {
            status.clear();
            walk.code.change(slot, change, status)?;
            steps = steps.saturating_add(1);
            Promises::hold(self.terms.promises, status, steps)?;
        }
        walk.visit(0, slot, status, &self.terms.spare, steps)?;
        Ok(walk.nodes)
    }
}

struct Walk<'a, C: ?Sized> {
    survey: &'a Survey,
    code: &'a mut C,
    nodes: Vec<Node>,
    /// It is used again for each step.
    step: Change,
}

impl<C: GameCode + ?Sized> Walk<'_, C> {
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
