//! What was found. Its fields are the JSON that `docs/reference/solvers.md` describes.

use arena_algorithms::solving::{Assessment, Policy, pure};
use arena_games::Seat;
use arena_games::tree::{InfoSet, NodeId, Tree};
use arena_results::render::count;
use serde::{Serialize, Serializer};

#[derive(Default, Serialize)]
pub(super) struct Report<'a> {
    pub(super) game: String,
    pub(super) players: Vec<String>,
    pub(super) method: String,
    pub(super) iterations: Option<u64>,
    pub(super) value: Vec<f64>,
    /// Only in a constant-sum game for two.
    pub(super) exploitability: Option<f64>,
    pub(super) nash_conv: Option<f64>,
    /// Whether `strategy` was checked to be an equilibrium, within the tolerance.
    pub(super) equilibrium: bool,
    /// Whether it is also best at every set under the beliefs there. `None` where that was not checked.
    pub(super) sequential: Option<bool>,
    pub(super) notes: Vec<String>,
    pub(super) information_sets: usize,
    pub(super) strategy: Vec<Row<'a>>,
    pub(super) maximin: Option<Vec<Maximin<'a>>>,
    pub(super) pure_equilibria: Option<Vec<Pure>>,
    pub(super) mixed_equilibria: Option<Vec<Mixed<'a>>>,
}

/// Actions and a figure for each, such as its probability, in the game's order.
#[derive(Clone)]
pub(super) struct Mixture<'a>(pub(super) Vec<(&'a str, f64)>);

impl<'a> Mixture<'a> {
    pub(super) fn at(set: &'a InfoSet, shares: &[f64]) -> Self {
        Self(set.actions().iter().map(String::as_str).zip(shares.iter().copied()).collect())
    }
}

impl Serialize for Mixture<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(action, share)| (action, share)))
    }
}

/// What is played at one information set.
#[derive(Serialize)]
pub(super) struct Row<'a> {
    pub(super) player: &'a str,
    pub(super) set: &'a str,
    pub(super) history: History<'a>,
    pub(super) actions: Mixture<'a>,
    /// Whether play ever gets there.
    pub(super) reached: bool,
    /// What the best action would gain there.
    pub(super) regret: f64,
    #[serde(flatten)]
    pub(super) outlook: Option<Box<Outlook<'a>>>,
}

/// The moves before a set. They are put into words only if they are shown, since a tree may have a million.
pub(super) struct History<'a>(&'a Tree, &'a InfoSet);

impl History<'_> {
    pub(super) fn words(&self) -> String {
        self.0.history(self.1)
    }
}

impl Serialize for History<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.words())
    }
}

/// How things look from one information set.
#[derive(Serialize)]
pub(super) struct Outlook<'a> {
    /// The chance of getting there.
    pub(super) reach: f64,
    pub(super) beliefs: Vec<Belief>,
    /// What each action is worth.
    pub(super) values: Mixture<'a>,
}

#[derive(Serialize)]
pub(super) struct Belief {
    /// The moves to one node of the set.
    pub(super) history: String,
    pub(super) probability: f64,
}

/// What to say of each set.
#[derive(Clone, Copy, Default)]
pub(super) struct Detail {
    pub(super) has_outlook: bool,
    /// An action with a smaller probability counts as never played.
    pub(super) least_share: f64,
}

/// What a player can make sure of.
#[derive(Serialize)]
pub(super) struct Maximin<'a> {
    pub(super) pure_value: f64,
    pub(super) value: f64,
    pub(super) strategy: Mixture<'a>,
}

#[derive(Serialize)]
pub(super) struct Pure {
    /// For each player, its action at each of its sets.
    pub(super) actions: Vec<Vec<String>>,
    pub(super) payoffs: Vec<f64>,
}

#[derive(Serialize)]
pub(super) struct Mixed<'a> {
    pub(super) strategies: [Mixture<'a>; 2],
    pub(super) payoffs: [f64; 2],
}

impl<'a> Report<'a> {
    pub(super) fn new(game: &str, tree: &Tree) -> Self {
        Self {
            game: game.to_owned(),
            players: tree.players().into(),
            information_sets: tree.sets().len(),
            ..Self::default()
        }
    }

    pub(super) fn note(&mut self, note: impl Into<String>) {
        self.notes.push(note.into());
    }

    pub(super) fn add_strategy(
        &mut self,
        tree: &'a Tree,
        policy: &Policy,
        assessment: &Assessment<'_>,
        detail: Detail,
    ) {
        let [reaches, in_earnest] =
            [0.0, detail.least_share].map(|least| assessment.reaches(least));
        let outlook = |set: &'a InfoSet| {
            let belief =
                |(&node, probability)| Belief { history: history(tree, node), probability };
            Outlook {
                reach: reaches[set.index()],
                beliefs: set.nodes().iter().zip(assessment.beliefs(set)).map(belief).collect(),
                values: Mixture::at(set, &assessment.action_values(set)),
            }
        };
        self.strategy.extend(tree.sets().iter().map(|set| Row {
            player: &tree.players()[set.seat().index()],
            set: set.name(),
            history: History(tree, set),
            actions: Mixture::at(set, &policy[set.slots()]),
            reached: in_earnest[set.index()] > 0.0,
            regret: assessment.regret(set),
            outlook: detail.has_outlook.then(|| Box::new(outlook(set))),
        }));
    }

    /// Adds them unless the game has too many pure strategies to try.
    pub(super) fn add_pure_equilibria(&mut self, tree: &Tree) {
        let Some(pure::Equilibria { count: total, listed }) = pure::equilibria(tree) else {
            return;
        };
        if total > listed.len() {
            let [total, listed] = [total, listed.len()].map(|n| count(n as u64, "is", "are"));
            self.note(format!("Of the pure equilibria, {total} found and {listed} kept."));
        }
        let describe = |pure::Equilibrium { choices, payoffs }| {
            let own = |seat| {
                let sets = tree.sets().iter().zip(&choices).filter(|(set, _)| set.seat() == seat);
                sets.map(|(set, choice)| set.actions()[choice.index()].clone()).collect()
            };
            Pure { actions: Seat::all(tree.players().len()).map(own).collect(), payoffs }
        };
        self.pure_equilibria = Some(listed.into_iter().map(describe).collect());
    }
}

/// The last moves before `node`.
fn history(tree: &Tree, node: NodeId) -> String {
    const MOST_MOVES: usize = 24;
    let steps = std::iter::successors(tree.parent(node), |&(parent, _)| tree.parent(parent));
    let mut moves = Vec::from_iter(steps.map(|(_, name)| name).take(MOST_MOVES + 1));
    moves.iter_mut().skip(MOST_MOVES).for_each(|name| *name = "…");
    moves.reverse();
    moves.join(", ")
}
