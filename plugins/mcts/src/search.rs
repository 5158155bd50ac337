//! UCT with random playouts, in which each seat maximises its own payoff. A subtree whose result
//! has become certain is solved: it is played out no more, and a solved root ends the search.

use std::ops::Range;

use arena_sdk::simulation::{Simulation, Turn};
use arena_sdk::{Action, Rng, Seat};

use crate::params::{Params, USUAL_PLAYOUTS};

/// Past this size, about 100 MB, the tree stops growing and playouts start from its leaves.
const MOST_NODES: usize = 2_000_000;

/// What a copy of the position costs, in steps.
const COPY_STEPS: u32 = 3;

/// A number from 0 to 1 for each seat: its payoff, scaled to its range.
type Rewards = [f64; Seat::MAX];

#[derive(Clone)]
struct Node {
    /// What leads here from the parent, and its weight if chance draws it.
    action: Action,
    weight: f64,
    /// Empty until the node is expanded.
    children: Range<u32>,
    visits: u32,
    /// The sum of the rewards of the seat that chooses `action`.
    total: f64,
    /// Their mean, which is read far more often than it changes.
    mean: f64,
    /// Where the rewards under best play begin in `Search::solutions`, once they are known.
    solution: Option<u32>,
}

impl Node {
    fn new(action: Action, weight: f64) -> Self {
        Self { action, weight, children: 0..0, visits: 0, total: 0.0, mean: 0.0, solution: None }
    }
}

/// The tree and its buffers, whose memory is kept from move to move.
pub(crate) struct Search {
    params: Params,
    seats: usize,
    /// The root first. Siblings lie together.
    nodes: Vec<Node>,
    solutions: Vec<f64>,
    /// The nodes above the present one, from the root, and whose turn it is at each.
    path: Vec<(usize, Turn)>,
    actions: Vec<Action>,
    weights: Vec<f64>,
    /// The steps that this move may still take, if they are counted.
    budget: Option<u32>,
}

impl Search {
    pub(crate) fn new(params: Params) -> Self {
        Self {
            params,
            seats: 0,
            nodes: Vec::new(),
            solutions: Vec::new(),
            path: Vec::new(),
            actions: Vec::new(),
            weights: Vec::new(),
            budget: None,
        }
    }

    /// The best action found for the seat to act.
    pub(crate) fn choose(&mut self, root: &impl Simulation, rng: &mut Rng) -> Action {
        let Turn::Seat(seat) = root.turn() else { panic!("no seat is to act") };
        self.seats = root.seats();
        self.solutions.clear();
        self.nodes.clear();
        self.nodes.push(Node::new(Action(0), 1.0));
        self.expand(0, root, rng);
        self.budget = root.step_budget().filter(|_| self.params.playouts == USUAL_PLAYOUTS);
        let mut game = root.clone();
        for _ in 0..self.params.playouts {
            self.spend(COPY_STEPS);
            if self.nodes[0].solution.is_some()
                || self.children(0).len() == 1
                || self.budget == Some(0)
            {
                break;
            }
            game.restore(root);
            self.iterate(&mut game, rng);
        }
        self.nodes[self.conclude(seat)].action
    }

    fn spend(&mut self, steps: u32) {
        self.budget = self.budget.map(|left| left.saturating_sub(steps));
    }

    /// The most tried of the open actions, unless a solved one is better than its mean. Among
    /// equally bad solved ones, the most tried is the one that was hardest to refute.
    fn conclude(&self, seat: Seat) -> usize {
        let worth = |child: usize| {
            let Node { total, visits, .. } = self.nodes[child];
            // An untried action counts as a little better than a certain loss.
            self.solved(child, seat).unwrap_or((total + 1e-9) / f64::from(visits.max(1)))
        };
        let tried = |child: usize| f64::from(self.nodes[child].visits);
        let open = self.children(0).filter(|&child| self.nodes[child].solution.is_none());
        let solved = self.children(0).filter(|&child| self.nodes[child].solution.is_some());
        let favourite = best(open, |child| (tried(child), worth(child)));
        best(solved.chain(favourite), |child| (worth(child), tried(child))).expect("an action")
    }

    /// Walks down the tree, plays on at random, and takes the result back up.
    fn iterate(&mut self, game: &mut impl Simulation, rng: &mut Rng) {
        self.path.clear();
        let mut node = 0;
        let mut rewards = loop {
            let turn = game.turn();
            if turn == Turn::Over && self.nodes[node].solution.is_none() {
                self.record(node, &rewards_of(game));
            }
            if let Some(solution) = self.solution(node) {
                break std::array::from_fn(|seat| solution.get(seat).copied().unwrap_or(0.0));
            }
            if self.children(node).is_empty() {
                if self.nodes[node].visits == 0 || self.nodes.len() >= MOST_NODES {
                    break self.play_out(game, rng);
                }
                self.expand(node, game, rng);
            }
            self.path.push((node, turn));
            node = match turn {
                Turn::Seat(seat) => self.select(node, seat),
                _ => self.draw(node, rng),
            };
            game.play(self.nodes[node].action);
            self.spend(1);
        };
        self.nodes[0].visits += 1;
        while let Some((parent, turn)) = self.path.pop() {
            self.fade(&mut rewards, self.params.discount);
            self.nodes[node].visits += 1;
            if let Turn::Seat(seat) = turn {
                let Node { total, mean, visits, .. } = &mut self.nodes[node];
                *total += rewards[seat.index()];
                *mean = *total / f64::from(*visits);
            }
            if self.nodes[node].solution.is_some() {
                self.solve(parent, turn);
            }
            node = parent;
        }
    }

    fn expand(&mut self, node: usize, game: &impl Simulation, rng: &mut Rng) {
        game.actions(&mut self.actions);
        // So that the game's order of actions decides no tie.
        rng.shuffle(&mut self.actions);
        let (first, is_chance) = (self.nodes.len() as u32, game.turn() == Turn::Chance);
        let child = |&action| Node::new(action, if is_chance { game.weight(action) } else { 1.0 });
        self.nodes.extend(self.actions.iter().map(child));
        self.nodes[node].children = first..self.nodes.len() as u32;
    }

    /// The child with the highest upper confidence bound, and any untried one before that.
    fn select(&self, node: usize, seat: Seat) -> usize {
        let children = self.children(node);
        if let Some(untried) = children.clone().find(|&child| self.nodes[child].visits == 0) {
            return untried;
        }
        let log_visits = libm::log(f64::from(self.nodes[node].visits.max(1)));
        let (mut top, mut highest) = (children.start, f64::NEG_INFINITY);
        for (child, own) in children.clone().zip(&self.nodes[children]) {
            let bound =
                own.mean + self.params.exploration * (log_visits / f64::from(own.visits)).sqrt();
            // A certain loss is never worth another look.
            let is_lost = own.solution.is_some() && self.solved(child, seat) == Some(0.0);
            let is_higher = !is_lost & (bound > highest);
            (top, highest) =
                std::hint::select_unpredictable(is_higher, (child, bound), (top, highest));
        }
        top
    }

    fn draw(&mut self, node: usize, rng: &mut Rng) -> usize {
        let children = self.children(node);
        self.weights.clear();
        self.weights.extend(self.nodes[children.clone()].iter().map(|child| child.weight));
        children.start + rng.weighted(&self.weights)
    }

    fn play_out(&mut self, game: &mut impl Simulation, rng: &mut Rng) -> Rewards {
        let steps = game.play_out(self.budget.unwrap_or(u32::MAX), &mut self.actions, rng);
        self.spend(steps);
        if game.turn() != Turn::Over {
            return [0.5; Seat::MAX];
        }
        let left = (0..steps).fold(1.0, |left, _| left * self.params.discount);
        let mut rewards = rewards_of(game);
        self.fade(&mut rewards, left);
        rewards
    }

    /// Moves rewards towards the middle of their range, leaving the share `left` of their distance.
    fn fade(&self, rewards: &mut Rewards, left: f64) {
        for reward in &mut rewards[..self.seats] {
            *reward = 0.5 + (*reward - 0.5) * left;
        }
    }

    /// Solves `node` if its children allow: all are solved, or one gives the chooser its utmost.
    fn solve(&mut self, node: usize, turn: Turn) {
        let are_all_solved = self.children(node).all(|child| self.solution(child).is_some());
        let mut rewards = [0.0; Seat::MAX];
        let mut add = |child: usize, share: f64| {
            let solution = self.solution(child).unwrap_or_default();
            rewards.iter_mut().zip(solution).for_each(|(sum, reward)| *sum += share * reward);
        };
        match turn {
            Turn::Seat(seat) => match best(self.children(node), |child| self.solved(child, seat)) {
                Some(top) if are_all_solved || self.solved(top, seat) == Some(1.0) => add(top, 1.0),
                _ => return,
            },
            _ if are_all_solved => {
                let sum: f64 = self.children(node).map(|child| self.nodes[child].weight).sum();
                self.children(node).for_each(|child| add(child, self.nodes[child].weight / sum));
            }
            _ => return,
        }
        self.record(node, &rewards);
    }

    fn record(&mut self, node: usize, rewards: &Rewards) {
        self.nodes[node].solution = Some(self.solutions.len() as u32);
        self.solutions.extend(&rewards[..self.seats]);
    }

    fn children(&self, node: usize) -> Range<usize> {
        let Range { start, end } = self.nodes[node].children;
        start as usize..end as usize
    }

    fn solution(&self, node: usize) -> Option<&[f64]> {
        self.nodes[node].solution.map(|start| &self.solutions[start as usize..][..self.seats])
    }

    fn solved(&self, node: usize, seat: Seat) -> Option<f64> {
        self.solution(node).map(|rewards| rewards[seat.index()])
    }
}

/// The first of the nodes with the highest key.
fn best<K: PartialOrd>(
    nodes: impl Iterator<Item = usize>,
    key: impl Fn(usize) -> K,
) -> Option<usize> {
    let keyed = nodes.map(|node| (node, key(node)));
    keyed.reduce(|top, next| if next.1 > top.1 { next } else { top }).map(|(node, _)| node)
}

fn rewards_of(finished: &impl Simulation) -> Rewards {
    let mut rewards = [0.0; Seat::MAX];
    for seat in Seat::all(finished.seats()) {
        let (worst, best) = finished.payoff_range(seat).into_inner();
        rewards[seat.index()] =
            if best > worst { (finished.payoff(seat) - worst) / (best - worst) } else { 0.5 };
    }
    rewards
}
