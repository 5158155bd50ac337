//! Nash equilibria in pure strategies, by trying every profile.

use arena_games::tree::{Choice, Node, NodeId, Tree};

use super::scale::rounding;

/// The most nodes visited, over all profiles.
const MOST_VISITS: usize = 40_000_000;
const MOST_LISTED: usize = 1000;

/// An equilibrium in which nobody plays at random.
#[derive(Clone, Debug, PartialEq)]
pub struct Equilibrium {
    /// The action at each set of the tree.
    pub choices: Vec<Choice>,
    /// What each seat expects.
    pub payoffs: Vec<f64>,
}

/// The pure equilibria of a game.
#[derive(Clone, Debug)]
pub struct Equilibria {
    /// How many there are.
    pub count: usize,
    /// All of them, or the first thousand.
    pub listed: Vec<Equilibrium>,
}

/// The profiles of pure strategies, numbered with the last set's action changing fastest.
struct Profiles<'a> {
    tree: &'a Tree,
    /// For each set, what its next action adds to the number.
    strides: Vec<usize>,
    count: usize,
}

/// Finds the profiles from which no seat gains by another pure strategy. With perfect recall, no
/// random one gains then either. `None` if there are too many profiles to try.
pub fn equilibria(tree: &Tree) -> Option<Equilibria> {
    let profiles = Profiles::of(tree)?;
    let (seats, rounding) = (tree.players().len(), rounding(tree));
    let payoffs = profiles.payoffs();
    let mut is_stable = vec![true; profiles.count];
    for own in tree.sets().chunk_by(|a, b| a.seat() == b.seat()) {
        let last = own.last()?;
        let paid = |profile: usize| payoffs[profile * seats + last.seat().index()];
        let stride = profiles.strides[last.index()];
        let span = stride * own.iter().map(|set| set.actions().len()).product::<usize>();
        for first in (0..profiles.count).filter(|profile| profile % span < stride) {
            let options = (first..first + span).step_by(stride);
            let most = options.clone().map(paid).fold(f64::NEG_INFINITY, f64::max);
            options.for_each(|profile| is_stable[profile] &= paid(profile) >= most - rounding);
        }
    }
    let stable = (0..profiles.count).filter(|&profile| is_stable[profile]);
    let listed = stable.clone().take(MOST_LISTED).map(|profile| Equilibrium {
        choices: (0..tree.sets().len()).map(|set| profiles.choice(profile, set)).collect(),
        payoffs: payoffs[profile * seats..][..seats].into(),
    });
    Some(Equilibria { listed: listed.collect(), count: stable.count() })
}

impl<'a> Profiles<'a> {
    fn of(tree: &'a Tree) -> Option<Self> {
        let (mut strides, mut count) = (vec![0; tree.sets().len()], 1_usize);
        for set in tree.sets().iter().rev() {
            strides[set.index()] = count;
            count = count.checked_mul(set.actions().len())?;
        }
        // The most nodes that one profile can visit below each node.
        let mut visits = vec![0; tree.nodes().len()];
        for node in tree.nodes().rev() {
            let below = tree.children(node).iter().map(|child| visits[child.index()]);
            let is_chance = matches!(tree.node(node), Node::Chance(_));
            visits[node.index()] =
                1 + if is_chance { below.sum() } else { below.fold(0, usize::max) };
        }
        let each = (visits[0] + tree.players().len()).max(tree.sets().len());
        (count.checked_mul(each)? <= MOST_VISITS).then_some(Self { tree, strides, count })
    }

    fn choice(&self, profile: usize, set: usize) -> Choice {
        Choice::new(profile / self.strides[set] % self.tree.sets()[set].actions().len())
    }

    /// For each profile, what each seat expects.
    fn payoffs(&self) -> Vec<f64> {
        let seats = self.tree.players().len();
        let mut table = vec![0.0; self.count * seats];
        let mut pending = Vec::new();
        for (profile, expected) in table.chunks_mut(seats).enumerate() {
            pending.push((NodeId::ROOT, 1.0));
            while let Some((node, reach)) = pending.pop() {
                let children = self.tree.children(node);
                match self.tree.node(node) {
                    Node::Chance(odds) => {
                        pending
                            .extend(children.iter().zip(odds).map(|(&next, p)| (next, reach * p)));
                    }
                    Node::Decision(set) => {
                        pending.push((children[self.choice(profile, set.index()).index()], reach));
                    }
                    Node::Leaf(payoffs) => {
                        expected
                            .iter_mut()
                            .zip(payoffs)
                            .for_each(|(sum, paid)| *sum += reach * paid);
                    }
                }
            }
        }
        table
    }
}
