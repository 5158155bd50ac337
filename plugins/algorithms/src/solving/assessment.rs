//! A strategy with beliefs, and what each action is then worth (Kreps and Wilson 1982).

use arena_games::tree::sequences::Policy;
use arena_games::tree::{InfoSet, Node, NodeId, Tree};

/// Every action is taken to have at least the chance e to this power. Beliefs off the path are then
/// those of equal, vanishing trembles: the nodes that need the fewest mistakes get all the weight.
const LOG_TREMBLE: f64 = -1e4;

/// A policy, with the beliefs that go with it.
pub struct Assessment<'a> {
    tree: &'a Tree,
    policy: &'a [f64],
    /// For each node, the logarithm of its chance.
    log_reaches: Vec<f64>,
    /// For each node, what each seat expects from there on.
    values: Vec<f64>,
}

impl<'a> Assessment<'a> {
    /// With the beliefs of equal trembles.
    pub fn of(tree: &'a Tree, policy: &'a Policy) -> Self {
        Self::believing(tree, policy, &Vec::from_iter(policy.iter().copied().map(log)))
    }

    /// With the beliefs that a nearby policy gives, which has these `logs` of probabilities.
    pub fn believing(tree: &'a Tree, policy: &'a [f64], logs: &[f64]) -> Self {
        Self::relative_to(tree, policy, logs, &vec![0.0; tree.players().len()])
    }

    /// The same, with each seat's values counted from its own of `zeros`.
    pub(super) fn relative_to(
        tree: &'a Tree,
        policy: &'a [f64],
        logs: &[f64],
        zeros: &[f64],
    ) -> Self {
        let (seats, nodes) = (tree.players().len(), tree.nodes().len());
        let mut own =
            Self { tree, policy, log_reaches: vec![0.0; nodes], values: vec![0.0; nodes * seats] };
        for node in tree.nodes() {
            for (action, child) in tree.children(node).iter().enumerate() {
                let step = match tree.node(node) {
                    Node::Decision(set) => logs[set.slots().start + action],
                    _ => log(own.odds(node)[action]),
                };
                own.log_reaches[child.index()] = own.log_reaches[node.index()] + step;
            }
        }
        for node in tree.nodes().rev() {
            for seat in 0..seats {
                let moves = own.odds(node).iter().zip(tree.children(node));
                own.values[node.index() * seats + seat] = match tree.node(node) {
                    Node::Leaf(payoffs) => payoffs[seat] - zeros[seat],
                    _ => moves.map(|(chance, &child)| chance * own.value(child, seat)).sum(),
                };
            }
        }
        own
    }

    /// The chance of each move from `node`.
    pub(super) fn odds(&self, node: NodeId) -> &'a [f64] {
        match self.tree.node(node) {
            Node::Chance(odds) => odds,
            Node::Decision(set) => &self.policy[set.slots()],
            Node::Leaf(_) => &[],
        }
    }

    pub(super) fn value(&self, node: NodeId, seat: usize) -> f64 {
        self.values[node.index() * self.tree.players().len() + seat]
    }

    /// For each node of `set`, its chance given that play is in the set.
    pub fn beliefs(&self, set: &InfoSet) -> Vec<f64> {
        let logs = set.nodes().iter().map(|node| self.log_reaches[node.index()]);
        let greatest = logs.clone().fold(f64::MIN, f64::max);
        let total: f64 = logs.clone().map(|log| libm::exp(log - greatest)).sum();
        logs.map(|log| libm::exp(log - greatest) / total).collect()
    }

    /// What the player expects from each action at `set`, under its beliefs there.
    pub fn action_values(&self, set: &InfoSet) -> Vec<f64> {
        let mut values = vec![0.0; set.actions().len()];
        for (&node, belief) in set.nodes().iter().zip(self.beliefs(set)) {
            for (value, &child) in values.iter_mut().zip(self.tree.children(node)) {
                *value += belief * self.value(child, set.seat().index());
            }
        }
        values
    }

    /// By how much the best action at `set` beats what is played there.
    pub fn regret(&self, set: &InfoSet) -> f64 {
        let values = self.action_values(set);
        let best = values.iter().copied().fold(f64::MIN, f64::max);
        values
            .iter()
            .zip(&self.policy[set.slots()])
            .map(|(value, share)| share * (best - value))
            .sum()
    }

    /// The [regret](Self::regret) that is left if each belief is wrong by a millionth of itself.
    /// Beliefs off the path are ratios of vanishing chances, and are known no better.
    pub fn sure_regret(&self, set: &InfoSet) -> f64 {
        let (seat, mut gains) = (set.seat().index(), vec![0.0; set.actions().len()]);
        for (&node, belief) in set.nodes().iter().zip(self.beliefs(set)) {
            for (sum, &child) in gains.iter_mut().zip(self.tree.children(node)) {
                let gain = self.value(child, seat) - self.value(node, seat);
                *sum += belief * (gain - 1e-6 * gain.abs());
            }
        }
        gains.into_iter().fold(0.0, f64::max)
    }

    /// For each set, the chance that play gets there, if actions with less than `least` are never taken.
    pub fn reaches(&self, least: f64) -> Vec<f64> {
        let mut reaches = vec![1.0; self.tree.nodes().len()];
        for node in self.tree.nodes() {
            let least = if matches!(self.tree.node(node), Node::Decision(_)) { least } else { 0.0 };
            for (&chance, child) in self.odds(node).iter().zip(self.tree.children(node)) {
                reaches[child.index()] =
                    if chance < least { 0.0 } else { reaches[node.index()] * chance };
            }
        }
        let of_set = |set: &InfoSet| set.nodes().iter().map(|node| reaches[node.index()]).sum();
        self.tree.sets().iter().map(of_set).collect()
    }
}

fn log(chance: f64) -> f64 {
    libm::log(chance).max(LOG_TREMBLE)
}
