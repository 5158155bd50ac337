//! A tree game's rules in words, and a seat's place in a hand of poker.

use arena_core::Seat;
use arena_core::text::{self, number};

use super::play::TreeGame;
use super::poker::Poker;
use super::{InfoSet, Node, NodeId, Tree};

/// The bytes of a tree that is written out. A longer one does not fit a prompt.
const LONGEST_TREE: usize = 6000;

pub(super) fn rules(game: &TreeGame, seat: Seat) -> String {
    let tree = &game.tree;
    let hand = game.poker.map_or_else(|| any_tree(tree, seat), poker);
    format!(
        "{hand}\nYou are `{}` in every hand. The number of hands is {}, and your aim is to be paid as much as \
         you can in all.",
        tree.players()[seat.index()],
        tree.hands()
    )
}

fn poker(poker: &Poker) -> String {
    let stakes = Vec::from_iter(poker.stakes.iter().copied().map(number));
    let raises = if poker.cap > 1 { "fold, call or raise once" } else { "fold or call" };
    let (rounds, showdown) = match &stakes[..] {
        [first, second] => (
            format!(
                "There is a round of betting, then one shared card is dealt face up, and there is a second \
                 round. A bet or a raise is {first} in the first round and {second} in the second."
            ),
            "a card of the shared card's rank wins, and otherwise the higher rank; equal ranks split the pot",
        ),
        _ => (
            format!("There is one round of betting. A bet or a raise is {}.", stakes[0]),
            "the higher card wins",
        ),
    };
    format!(
        "This is poker for two. The deck has only these cards, from low to high: {}. Each player puts {} into the \
         pot and gets one private card. {rounds}\n\
         The player `first` begins each round. With no bet so far you may check or bet, and facing a bet you may \
         {raises}. A round ends with a call or two checks. Whoever folds loses what they have put in. If nobody \
         folds, {showdown}.",
        text::join(poker.cards),
        number(Poker::ANTE)
    )
}

fn any_tree(tree: &Tree, seat: Seat) -> String {
    let opening =
        format!("The game is \"{}\", between {}.", tree.title(), text::join(tree.players()));
    let (mut lines, mut length) = (Vec::new(), 0);
    for node in tree.nodes() {
        lines.push(line(tree, node));
        length += lines[lines.len() - 1].len();
        if length > LONGEST_TREE {
            let bounds = tree.bounds[seat.index()];
            let [worst, best] = [bounds.worst, bounds.best].map(number);
            return format!(
                "{opening} A hand pays you from {worst} to {best}. Its tree is too large to tell."
            );
        }
    }
    format!(
        "{opening} Each hand goes down this tree, where a line has a move and what follows it. A player cannot \
         tell apart two places with the same name. Payoffs are in the order of the players.\n{}",
        lines.join("\n")
    )
}

fn line(tree: &Tree, node: NodeId) -> String {
    let follows = match tree.node(node) {
        Node::Chance(chances) => {
            let chances = Vec::from_iter(chances.iter().copied().map(number));
            format!("chance picks, with the probabilities {}", text::join(&chances))
        }
        Node::Decision(set) => {
            format!("{} chooses at `{}`", tree.players()[set.seat().index()], set.name())
        }
        Node::Leaf(payoffs) => {
            format!("pays {}", text::join(&Vec::from_iter(payoffs.iter().copied().map(number))))
        }
    };
    let name = tree.parent(node).map(|(_, name)| format!("{name}: ")).unwrap_or_default();
    format!("{}{name}{follows}", "  ".repeat(tree.upwards(node).count()))
}

/// What the seat that chooses at `set` holds and has seen. The set's nodes differ only in the other's card.
pub(super) fn poker_hand(tree: &Tree, poker: &Poker, set: &InfoSet) -> String {
    let (own, mut moves) = (set.seat().index(), Vec::from_iter(tree.upwards(set.nodes()[0])));
    moves.reverse();
    let (mut told, mut staked, mut round) = (Vec::new(), [Poker::ANTE; 2], 0);
    for &(node, name) in &moves[2..] {
        let Node::Decision(at) = tree.node(node) else {
            told.push(format!("the shared card is {name}"));
            round += 1;
            continue;
        };
        let mover = at.seat().index();
        let extra = if matches!(name, "bet" | "raise") { poker.stakes[round] } else { 0.0 };
        staked[mover] = staked[1 - mover] + extra;
        told.push(format!("{} {name}", if mover == own { "you" } else { "they" }));
    }
    let so_far =
        if told.is_empty() { String::new() } else { format!(" So far: {}.", told.join(", ")) };
    let [mine, theirs] = [staked[own], staked[1 - own]].map(number);
    format!(
        "You hold {}.{so_far}\nYou have put in {mine}, and they have put in {theirs}.",
        moves[own].1
    )
}
