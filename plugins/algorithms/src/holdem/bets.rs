//! The abstraction of the bets. Amounts are in big blinds, and the first player has the button.

use serde::{Deserialize, Serialize};

use crate::solving::betting_tree::{
    BettingTree, MOST_ACTIONS, NEARLY_ALL, Node, NodeId, ROUNDS, Turn,
};

/// About ten times what the usual depths have together.
const MOST_NODES: usize = 4_000_000;

/// For a street's first bet or raise, its second and so on: the sizes, as shares of the pot once
/// the call is made. All-in is always allowed.
type Sizes = Vec<Vec<f32>>;

/// The game at one depth of the stacks.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Depth {
    pub(super) stack: f32,
    by_street: [Sizes; ROUNDS],
}

impl Depth {
    /// A deep game has fewer sizes, since it has room for more raises.
    pub(super) fn usual(stack: f32) -> Self {
        let preflop = vec![vec![0.5, 1.0, 2.5], vec![1.0], vec![0.7]];
        let (first, raise) = (vec![0.33, 0.75, 1.5], vec![0.8]);
        let (wide, narrow) =
            (vec![first, raise.clone(), raise.clone()], vec![vec![0.4, 1.0], raise.clone(), raise]);
        let later = if stack > 120.0 { narrow } else { wide };
        Self { stack, by_street: [preflop, later.clone(), later.clone(), later] }
    }

    fn is_sound(&self) -> bool {
        let is_sound = |sizes: &Vec<f32>| {
            sizes.len() + 3 <= MOST_ACTIONS && sizes.is_sorted() && sizes.iter().all(|&it| it > 0.0)
        };
        let is_short = |street: &Sizes| street.len() <= 10;
        (1.5..=1e6).contains(&self.stack)
            && self.by_street.iter().all(|street| is_short(street) && street.iter().all(is_sound))
    }
}

/// An action of the abstract game. A size is a share of the pot once the call is made.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Bet {
    /// Give up.
    Fold,
    /// Check or call.
    Call,
    /// Bet or raise by this size.
    Raise(f32),
    /// The same with every chip.
    AllIn(f32),
}

/// The betting at several depths.
pub struct AbstractGame {
    /// The children of a turn are in the order of [`Bet`], and raises in that of their sizes.
    pub tree: BettingTree,
    /// The action that leads to each node.
    bets: Vec<Bet>,
    /// In rising order. Each starts at the node with its index.
    pub(super) depths: Vec<Depth>,
}

/// Where the betting stands as a player is to act.
#[derive(Clone, Copy, Debug)]
pub struct Position {
    /// Who that is.
    pub player: u8,
    /// What each has staked in the hand.
    pub wagers: [f32; 2],
    /// The least raise.
    pub step: f32,
    /// Whether a check or call ends the street.
    pub is_answer: bool,
}

/// A position as the tree grows.
#[derive(Clone, Copy)]
struct Place {
    position: Position,
    round: u8,
    raises: usize,
    /// All-in is left out where it is more than so many pots.
    largest_size: f32,
}

impl AbstractGame {
    /// The `sizes` and the `largest_size` with which `cfr-search` solves a whole [street](Self::of_street).
    pub const SEARCHED: (&[&[f32]], f32) = (&[&[0.33, 0.75, 1.5], &[0.8]], 3.0);

    /// `None` if the depths make no sense, or too large a game.
    pub(super) fn new(depths: Vec<Depth>, buckets: [u8; ROUNDS]) -> Option<Self> {
        let is_rising = depths.is_sorted_by(|a, b| a.stack < b.stack);
        if depths.is_empty() || !is_rising || !depths.iter().all(Depth::is_sound) {
            return None;
        }
        let (mut tree, bets) = (BettingTree::new(buckets), vec![Bet::Call; depths.len()]);
        let roots = tree.reserve(depths.len());
        let mut game = Self { tree, bets, depths: Vec::new() };
        let position = Position { player: 0, wagers: [0.5, 1.0], step: 1.0, is_answer: false };
        let start = Place { position, round: 0, raises: 0, largest_size: f32::INFINITY };
        roots.zip(&depths).try_for_each(|(root, depth)| game.grow(root, depth, start))?;
        Some(Self { depths, ..game })
    }

    /// The rest of one street, which ends in showdowns. For the next raise, the one after it and so on, `sizes` has
    /// shares of the pot. All-in is allowed too, where it is at most `largest_size`.
    pub fn of_street(position: Position, stack: f32, sizes: &[&[f32]], largest_size: f32) -> Self {
        let (mut tree, mut by_street) = (BettingTree::new([1; _]), <[Sizes; ROUNDS]>::default());
        let (root, round) = (tree.reserve(1).start, ROUNDS - 1);
        by_street[round] = sizes.iter().map(|sizes| sizes.to_vec()).collect();
        let (mut game, depth) =
            (Self { tree, bets: vec![Bet::Call], depths: Vec::new() }, Depth { stack, by_street });
        game.grow(root, &depth, Place { position, round: round as u8, raises: 0, largest_size })
            .expect("one street is small");
        Self { depths: vec![depth], ..game }
    }

    /// The action of `turn` that is most like `bet`. It is a call if there is none of that kind.
    pub fn nearest(&self, turn: &Turn, bet: Bet) -> NodeId {
        let distance = |child: &NodeId| match (self.bet(*child), bet) {
            (own, _) if own == bet => 0.0,
            (Bet::Raise(a) | Bet::AllIn(a), Bet::Raise(b) | Bet::AllIn(b)) => {
                (a - b).abs() / (1.0 + a + b)
            }
            (Bet::Call, _) => 1.0,
            _ => 2.0,
        };
        let nearest = turn.children.clone().min_by(|a, b| distance(a).total_cmp(&distance(b)));
        nearest.expect("a turn has actions")
    }

    /// Each game's first node and its stacks, in rising order.
    pub fn roots(&self) -> impl DoubleEndedIterator<Item = (NodeId, f32)> + Clone {
        self.depths.iter().enumerate().map(|(root, depth)| (root as NodeId, depth.stack))
    }

    /// The action that leads to `node`.
    #[inline]
    pub fn bet(&self, node: NodeId) -> Bet {
        self.bets[node as usize]
    }

    fn grow(&mut self, node: NodeId, depth: &Depth, place: Place) -> Option<()> {
        let Place { position: at, round, raises, largest_size } = place;
        let (own, level) = (usize::from(at.player), at.wagers[0].max(at.wagers[1]));
        let (pot, behind) = (2.0 * level, depth.stack - level);
        let sizes = depth.by_street[usize::from(round)].get(raises).into_iter().flatten();
        let amounts = sizes.map(|size| (size * pot).max(at.step));
        let mut bets = Vec::from_iter((at.wagers[own] < level).then_some(Bet::Fold));
        bets.push(Bet::Call);
        bets.extend(amounts.filter(|&by| by <= NEARLY_ALL * behind).map(|by| Bet::Raise(by / pot)));
        bets.extend(
            (behind > 0.0 && behind / pot <= largest_size).then_some(Bet::AllIn(behind / pot)),
        );
        bets.dedup();
        let children = self.tree.branch(node, at.player, round, bets.len());
        self.bets.extend(&bets);
        (self.bets.len() <= MOST_NODES).then_some(())?;

        let called = Position { player: 1 - at.player, wagers: [level; 2], is_answer: true, ..at };
        for (child, bet) in children.zip(bets) {
            let raised_to = |total: f32| {
                let mut wagers = called.wagers;
                wagers[own] = total;
                let position = Position { wagers, step: total - level, ..called };
                Place { position, raises: raises + 1, ..place }
            };
            let leaf = &mut self.tree.nodes[child as usize];
            match bet {
                Bet::Fold => *leaf = Node::Fold([-at.wagers[0], at.wagers[1]][own]),
                Bet::Call if !at.is_answer => {
                    self.grow(child, depth, Place { position: called, ..place })?
                }
                Bet::Call if behind == 0.0 || usize::from(round) + 1 == ROUNDS => {
                    *leaf = Node::Showdown(level);
                }
                Bet::Call => {
                    let position = Position { player: 1, step: 1.0, is_answer: false, ..called };
                    self.grow(
                        child,
                        depth,
                        Place { position, round: round + 1, raises: 0, ..place },
                    )?;
                }
                Bet::Raise(size) => self.grow(child, depth, raised_to(level + size * pot))?,
                Bet::AllIn(_) => self.grow(child, depth, raised_to(depth.stack))?,
            }
        }
        Some(())
    }
}
