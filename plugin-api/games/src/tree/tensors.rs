//! A tree game for learners. `docs/reference/tensors.md` has the layouts.

use std::collections::HashMap;

use arena_core::referee::Abort;
use arena_core::tensors::{IndexedAction, Layout, Sight, Tensors};
use arena_core::{Family, Legal};

use super::play::TreeGame;
use super::poker::Poker;
use super::{Choice, InfoSet, Node, Tree};

const VERSION: u32 = 1;

/// A file's observation has a number for each information set.
const MOST_SETS: usize = 1 << 16;

const POKER_ACTIONS: [&str; 3] = ["fold", "call", "raise"];

/// The observation and the indices of the actions at every set. The seat comes first in each observation.
pub(super) struct SetTensors {
    layout: Layout,
    /// By set, the places of its ones after the seat's.
    marks: Vec<Vec<usize>>,
    /// By slot.
    indices: Vec<usize>,
}

impl SetTensors {
    /// Actions of one name have one index.
    fn of_file(tree: &Tree) -> Self {
        let (mut names, mut places) = (Vec::new(), HashMap::new());
        let index = |name: &String| {
            *places.entry(name.clone()).or_insert_with(|| {
                names.push(name.clone());
                names.len() - 1
            })
        };
        let indices = tree.sets().iter().flat_map(InfoSet::actions).map(index).collect();
        let layout = Layout::flat(VERSION, tree.players().len() + tree.sets().len(), names);
        Self { layout, marks: (0..tree.sets().len()).map(|set| vec![set]).collect(), indices }
    }

    fn of_poker(tree: &Tree, poker: &Poker) -> Self {
        let (deck, rounds) = (poker.cards.len(), poker.stakes.len());
        // A check, every bet and raise, and then a fold or a call, which ends the round.
        let round_size = 2 * (poker.cap + 2);
        let marks = |set: &InfoSet| {
            let (mut marks, mut dealt, mut turn) = (Vec::new(), 0, 0);
            for (node, name) in Vec::from_iter(tree.upwards(set.nodes()[0])).into_iter().rev() {
                if let Node::Chance(_) = tree.node(node) {
                    let card = poker.cards.iter().position(|&card| card == name);
                    marks.extend(match dealt {
                        0 | 1 => card.filter(|_| dealt == set.seat().index()),
                        _ => card.map(|card| deck + card),
                    });
                    (dealt, turn) = (dealt + 1, 0);
                } else {
                    marks.push(
                        deck * rounds + (dealt - 2) * round_size + 2 * turn + poker_index(name) - 1,
                    );
                    turn += 1;
                }
            }
            marks
        };
        let size = 2 + rounds * (deck + round_size);
        Self {
            layout: Layout::flat(VERSION, size, POKER_ACTIONS.map(String::from).into()),
            marks: tree.sets().iter().map(marks).collect(),
            indices: tree
                .sets()
                .iter()
                .flat_map(InfoSet::actions)
                .map(|it| poker_index(it))
                .collect(),
        }
    }
}

fn poker_index(action: &str) -> usize {
    match action {
        "fold" => 0,
        "check" | "call" => 1,
        _ => 2,
    }
}

impl TreeGame {
    fn set_tensors(&self) -> &SetTensors {
        self.tensors.get_or_init(|| match self.poker {
            Some(poker) => SetTensors::of_poker(&self.tree, poker),
            None => SetTensors::of_file(&self.tree),
        })
    }
}

impl Tensors for TreeGame {
    fn layout(&self) -> Result<Result<Layout, String>, Abort> {
        Ok(match self.tree.sets().len() {
            1..=MOST_SETS => Ok(self.set_tensors().layout.clone()),
            sets => Err(format!(
                "it has {sets} information sets, and an observation can tell apart 1 to {MOST_SETS}; write it \
                 as a game of your own, with a `tensor`"
            )),
        })
    }

    fn encode(
        &self,
        _: &Layout,
        Sight { seat, view, .. }: Sight<'_>,
        values: &mut [f32],
        legal: &mut Vec<IndexedAction>,
    ) -> Result<(), Abort> {
        let (seats, rest) = values.split_at_mut(self.tree.players().len());
        seats[seat.index()] = 1.0;
        if let Some(set) = self.tree.view(&mut (), seat, view, Legal::NONE)?.set {
            let SetTensors { marks, indices, .. } = self.set_tensors();
            marks[set.index()].iter().for_each(|&place| rest[place] = 1.0);
            let own = indices[set.slots()].iter().enumerate();
            legal
                .extend(own.map(|(place, &index)| IndexedAction::whole(index, Choice::new(place))));
        }
        Ok(())
    }

    fn planned_length(&self) -> u32 {
        self.tree.hands
    }
}
