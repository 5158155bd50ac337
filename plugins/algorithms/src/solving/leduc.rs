//! Leduc poker for tests: as the arena's game, and as a betting tree.

use std::collections::HashMap;

use arena_games::tree::Tree;
use arena_games::{Family, catalog};

use super::betting_tree::{BettingTree, Node, NodeId};

pub(super) fn tree() -> Tree {
    let game = catalog::build("leduc", 2).unwrap();
    Tree::decode(game.info().family, game.rules()).unwrap()
}

/// The betting, and the turn after each history, written as in the names of Leduc's sets.
pub(super) struct Leduc {
    pub(super) tree: BettingTree,
    pub(super) turns: HashMap<String, NodeId>,
    /// By node, what each player has staked at a turn.
    pub(super) stakes: HashMap<NodeId, [f32; 2]>,
}

impl Leduc {
    /// From `history` on. A bucket is the rank held, and in the second round the public rank too.
    pub(super) fn after(history: &str, staked: [f32; 2]) -> Self {
        let (turns, stakes) = Default::default();
        let mut leduc = Self { tree: BettingTree::new([3, 9, 0, 0]), turns, stakes };
        let root = leduc.tree.reserve(1).start;
        leduc.grow(root, history, staked);
        leduc
    }

    fn grow(&mut self, node: NodeId, history: &str, staked: [f32; 2]) {
        let (round, betting) = (history.matches('/').count(), history.rsplit('/').next().unwrap());
        let bets = betting.chars().last().map_or(0, |last| "pbr".find(last).unwrap());
        let (player, level) = (betting.len() % 2, staked[0].max(staked[1]));
        self.turns.insert(history.to_owned(), node);
        self.stakes.insert(node, staked);
        let mut children = self.tree.branch(node, player as u8, round as u8, [2, 3, 2][bets]);
        if bets > 0 {
            let fold = children.next().unwrap() as usize;
            self.tree.nodes[fold] = Node::Fold([-staked[0], staked[1]][player]);
        }
        let (call, letters) = (children.next().unwrap(), ["p", "b", "r"]);
        match (betting, round) {
            ("", _) => self.grow(call, &format!("{history}p"), staked),
            (_, 0) => self.grow(call, &format!("{history}{}/", letters[bets]), [level; 2]),
            _ => self.tree.nodes[call as usize] = Node::Showdown(level),
        }
        if let Some(raise) = children.next() {
            let mut staked = [level; 2];
            staked[player] += [2.0, 4.0][round];
            self.grow(raise, &format!("{history}{}", letters[bets + 1]), staked);
        }
    }
}
