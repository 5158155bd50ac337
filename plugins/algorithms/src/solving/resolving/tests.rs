//! The re-solver where the exact solver can judge it: in Leduc poker, and on hold'em boards with few hands.

use std::collections::HashMap;
use std::fmt::Write;
use std::ops::Range;

use arena_games::holdem::{Card, Cards, HandValue};
use arena_games::params::Spec;
use arena_games::tree::Tree;
use arena_games::{Family, Rng, catalog};

use super::*;
use crate::holdem::{AbstractGame, Position, hands_on, holes};
use crate::solving::betting_tree::Node;
use crate::solving::cfr::{self, Goal, Method};
use crate::solving::leduc::{self, Leduc};
use crate::solving::{Evaluation, Policy, SequenceForm};

const DECK: [&str; 6] = ["Jh", "Js", "Qh", "Qs", "Kh", "Ks"];

/// How the first round can end, and what each has then staked.
const FIRST_ROUNDS: [(&str, f32); 5] =
    [("pp", 1.0), ("bb", 3.0), ("pbb", 3.0), ("brr", 5.0), ("pbrr", 5.0)];

fn exact(tree: &Tree, iterations: u64) -> Policy {
    let form = SequenceForm::new(tree);
    let mut solver = cfr::Solver::new(tree, &form, Method::Plus);
    solver.run(Goal { iterations, tolerance: None }, |_, _| {});
    solver.average()
}

fn evaluate(tree: &Tree, policy: &Policy) -> Evaluation {
    Evaluation::of(&SequenceForm::new(tree), policy)
}

/// One player's second round, after one first round and one public card.
struct SecondRound<'a> {
    slots: &'a HashMap<&'a str, Range<usize>>,
    first: &'a str,
    public: usize,
    player: u8,
    iterations: u32,
}

impl SecondRound<'_> {
    fn cards(&self) -> impl Iterator<Item = usize> {
        (0..DECK.len()).filter(|&card| card != self.public)
    }

    /// A hand has one card, so its second is one that no other hand has.
    fn hands(&self) -> Hands {
        let value = |card: usize| (card / 2 == self.public / 2, card / 2);
        let cards = self.cards().map(|card| [card as u8, 10 + card as u8]).collect();
        Hands::new(cards, [self.cards().map(value).zip(0..).collect()].into_iter(), 1)
    }

    fn slots(&self, card: usize, history: &str) -> Range<usize> {
        let rounds = history.split('/').zip([card, self.public]);
        let names = rounds
            .map(|(bets, card)| format!("{}:{bets}", DECK[card]).trim_end_matches(':').to_owned());
        self.slots[Vec::from_iter(names).join("/").as_str()].clone()
    }

    fn range(&self, policy: &Policy, player: u8) -> Vec<f32> {
        let share = |card, turn: usize| {
            let (before, letter) = (&self.first[..turn], &self.first[turn..=turn]);
            let action = usize::from(before.ends_with(['b', 'r']))
                + usize::from(letter != "p" && !before.ends_with(letter));
            policy[self.slots(card, before)][action] as f32
        };
        let turns = (usize::from(player)..self.first.len()).step_by(2);
        self.cards().map(|card| turns.clone().map(|turn| share(card, turn)).product()).collect()
    }

    fn start(&self, game: &Leduc, policy: &Policy) -> Vec<Vec<f32>> {
        let mut start = vec![Vec::new(); game.tree.nodes.len()];
        for (history, &node) in &game.turns {
            let turn = game.tree.turn(node).filter(|turn| turn.player == self.player);
            for (action, child) in
                turn.into_iter().flat_map(|turn| turn.children.clone()).enumerate()
            {
                start[child as usize] = self
                    .cards()
                    .map(|card| policy[self.slots(card, history)][action] as f32)
                    .collect();
            }
        }
        start
    }

    /// Writes the player's strategy from `history` on. As in hold'em, each bet of the opponent's is answered anew.
    fn adopt(
        &self,
        hands: &Hands,
        (game, solution): (&Leduc, &Solution),
        history: &str,
        policy: &mut Policy,
    ) {
        let node = game.turns[history];
        let turn = game.tree.turn(node).unwrap();
        for (hand, card) in self.cards().enumerate().filter(|_| turn.player == self.player) {
            policy[self.slots(card, history)]
                .copy_from_slice(&solution.mixture(turn.children.clone(), hand));
        }
        for (next, &child) in game.turns.iter().filter(|it| turn.children.contains(it.1)) {
            if turn.player == self.player || next.ends_with('p') {
                self.adopt(hands, (game, solution), next, policy);
                continue;
            }
            let rest = Leduc::after(next, game.stakes[&child]);
            let subgame = Subgame { tree: &rest.tree, hands, stack: 13.0, player: self.player };
            self.adopt(
                hands,
                (&rest, &subgame.answer(solution, node, Some(child), self.iterations)),
                next,
                policy,
            );
        }
    }
}

/// The exploitability of `start` with its second round solved again, where the opponent is taken to play `guessed`.
fn resolved(
    tree: &Tree,
    start: &Policy,
    guessed: &Policy,
    iterations: u32,
    is_guarded: bool,
) -> f64 {
    let (slots, mut policy) =
        (&tree.sets().iter().map(|set| (set.name(), set.slots())).collect(), start.clone());
    for ((first, staked), public, player) in itertools::iproduct!(FIRST_ROUNDS, 0..DECK.len(), 0..2)
    {
        let (round, history) =
            (SecondRound { slots, first, public, player, iterations }, format!("{first}/"));
        let (game, hands) = (Leduc::after(&history, [staked; 2]), round.hands());
        let (own, guess) = (round.range(start, player), round.range(guessed, 1 - player));
        let subgame = Subgame { tree: &game.tree, hands: &hands, stack: 13.0, player };
        let solution = match is_guarded {
            true => subgame.improve(&round.start(&game, start), &own, &guess, iterations),
            false => subgame.equilibrium(&own, &guess, iterations),
        };
        round.adopt(&hands, (&game, &solution), &history, &mut policy);
    }
    evaluate(tree, &policy).exploitability()
}

fn random_policy(tree: &Tree, seed: u64) -> Policy {
    let (mut policy, mut rng) = (Policy::uniform(tree), Rng::new(seed));
    let weights = Vec::from_iter(policy.iter().map(|_| rng.unit() * rng.unit() * rng.unit()));
    tree.sets().iter().for_each(|set| policy.follow(set.slots(), &weights));
    policy
}

#[test]
fn leduc_is_never_more_exploitable_than_it_started() {
    let tree = leduc::tree();
    let (wrong, trained) =
        (random_policy(&tree, 2), [3, 10, 30, 100, 300].map(|it| exact(&tree, it)));
    for start in [Policy::uniform(&tree), random_policy(&tree, 1)].iter().chain(&trained) {
        let before = evaluate(&tree, start).exploitability();
        // `cfr-search` gives a river 180. A start that is nearly exact needs a solution as exact.
        let iterations = if before > 0.01 { 180 } else { 1000 };
        let after = [start, &wrong].map(|guess| resolved(&tree, start, guess, iterations, true));
        println!("{before:.4} becomes {after:.4?} in {iterations} iterations");
        assert!(after.iter().all(|&after| after <= before), "{before} has become {after:?}");
    }
    let unguarded = resolved(&tree, &trained[3], &wrong, 180, false);
    assert!(unguarded > 10.0 * evaluate(&tree, &trained[3]).exploitability(), "{unguarded}");
}

/// A street as a tree for the exact solver, in which each player holds one of its `ranges`. `lead` tells who wins.
fn as_tree(
    game: &AbstractGame,
    ranges: &[Vec<usize>; 2],
    lead: impl Fn([usize; 2]) -> Option<f32>,
) -> Tree {
    fn write(text: &mut String, game: &AbstractGame, node: NodeId, held: [usize; 2], lead: f32) {
        let payoff = match &game.tree.nodes[node as usize] {
            Node::Fold(payoff) => *payoff,
            Node::Showdown(stake) => lead * stake,
            Node::Turn(turn) => {
                let (player, hand) = (turn.player + 1, held[usize::from(turn.player)]);
                let actions =
                    String::from_iter(turn.children.clone().map(|it| format!("\"{it}\" ")));
                let set = 2000 * node as usize + hand + 1;
                writeln!(text, r#"p "" {player} {set} "{node} {hand}" {{ {actions}}} 0"#).unwrap();
                return turn
                    .children
                    .clone()
                    .for_each(|child| write(text, game, child, held, lead));
            }
        };
        let outcome = text.len();
        writeln!(text, r#"t "" {outcome} "" {{ {payoff} {} }}"#, -payoff).unwrap();
    }
    let deals = itertools::iproduct!(&ranges[0], &ranges[1])
        .filter_map(|(&a, &b)| Some(([a, b], lead([a, b])?)));
    let deals = Vec::from_iter(deals);
    let odds =
        String::from_iter((0..deals.len()).map(|deal| format!("\"{deal}\" 1/{} ", deals.len())));
    let mut text = format!("EFG 2 R \"\" {{ \"a\" \"b\" }}\nc \"\" 1 \"\" {{ {odds}}} 0\n");
    deals.into_iter().for_each(|(held, lead)| write(&mut text, game, 0, held, lead));
    let spec = Spec { name: "efg".into(), settings: vec![(catalog::FILE_SETTING.into(), text)] };
    let game = catalog::build_from(&spec, 2).unwrap();
    Tree::decode(game.info().family, game.rules()).unwrap()
}

/// How the re-solver's equilibrium fares in the exact solver's eyes, and the value that the latter finds.
fn judge(board: &str, game: &AbstractGame, stack: f32, seed: u64) -> (Evaluation, f64) {
    let (board, mut rng) = (board.parse::<Cards>().unwrap(), Rng::new(seed));
    let all = Vec::from_iter(holes(&board));
    // Few ranks, so that many hands share a card or tie.
    let mut likely =
        Vec::from_iter((0..all.len()).filter(|&it| all[it].iter().all(|card| card.rank() > 7)));
    let ranges = [(); 2].map(|()| {
        rng.shuffle(&mut likely);
        likely[..9].to_vec()
    });
    let tree = as_tree(game, &ranges, |[a, b]| {
        let is_free = |card: &Card| ![&board[..], &all[a], &all[b]].concat().contains(card);
        let rivers = Vec::from_iter(Card::all().filter(is_free).map(|river| board.with(river)));
        let boards = if board.len() == 5 { vec![board] } else { rivers };
        let lead = |board: &Cards| {
            HandValue::of(&all[a], board).cmp(&HandValue::of(&all[b], board)) as i32
        };
        let meet = all[a].iter().all(|card| !all[b].contains(card));
        meet.then(|| boards.iter().map(lead).sum::<i32>() as f32 / boards.len() as f32)
    });
    let [own, theirs] =
        ranges.map(|range| Vec::from_iter((0..all.len()).map(|it| f32::from(range.contains(&it)))));
    let subgame = Subgame { tree: &game.tree, hands: &hands_on(&board), stack, player: 0 };
    let (solution, mut policy) = (subgame.equilibrium(&own, &theirs, 400), Policy::uniform(&tree));
    for set in tree.sets() {
        let (node, hand) = set.name().split_once(' ').unwrap();
        let actions = game.tree.turn(node.parse().unwrap()).unwrap().children.clone();
        policy[set.slots()].copy_from_slice(&solution.mixture(actions, hand.parse().unwrap()));
    }
    (evaluate(&tree, &policy), evaluate(&tree, &exact(&tree, 2000)).values[0])
}

#[test]
fn a_river_with_few_hands_is_solved_as_by_the_exact_solver() {
    let position = Position { player: 1, wagers: [5.0; 2], step: 1.0, is_answer: false };
    let game = AbstractGame::of_street(position, 30.0, &[&[0.33, 1.0], &[0.8]], 3.0);
    for (board, seed) in [("Ks9h5h2cQd", 1), ("AhJhTh7c7d", 2), ("2c3d4h8s9s", 3)] {
        let (found, value) = judge(board, &game, 30.0, seed);
        // Both are in a pot of 10.
        assert!(
            found.exploitability() < 0.02 && (found.values[0] - value).abs() < 0.01,
            "{found:?}, {value}"
        );
    }
}

#[test]
fn so_is_an_all_in_on_the_turn() {
    let position = Position { player: 0, wagers: [5.0, 12.0], step: 7.0, is_answer: true };
    let (found, value) =
        judge("Jh9h5c2c", &AbstractGame::of_street(position, 12.0, &[], 3.0), 12.0, 4);
    assert!(
        found.exploitability() < 1e-3 && (found.values[0] - value).abs() < 1e-3,
        "{found:?}, {value}"
    );
}

#[test]
fn the_bets_after_the_last_card_are_worth_what_they_are_with_real_hands() {
    // Nothing is bet on the turn, so its values are the mean of those of every river.
    let (board, mut checked) = ("Ks9h5h2c".parse::<Cards>().unwrap(), BettingTree::new([1; _]));
    checked.nodes.push(Node::Showdown(5.0));
    let all = Vec::from_iter(holes(&board));
    let values = |tree, board: &[Card], stack| {
        let (hands, even) = (&hands_on(board), vec![1.0; holes(board).count()]);
        Subgame { tree, hands, stack, player: 0 }.equilibrium(&even, &even, 100).bounds[0].to_vec()
    };
    let position = Position { player: 1, wagers: [5.0; 2], step: 1.0, is_answer: false };
    let (river, mut real) =
        (AbstractGame::of_street(position, 100.0, &[&[0.75], &[1.0]], 0.0), vec![0.0; all.len()]);
    for whole in Card::all().filter(|card| !board.contains(card)).map(|card| board.with(card)) {
        let possible = all.iter().zip(&mut real).filter(|(hole, _)| !hole.contains(&whole[4]));
        possible
            .zip(values(&river.tree, &whole, 100.0))
            .for_each(|((_, real), value)| *real += value / 44.0);
    }
    // In pots, for each of the 1,035 hands that one can meet.
    let error = |values: Vec<f32>| {
        values.iter().zip(&real).map(|(a, b)| (a - b).abs()).sum::<f32>()
            / (10.0 * 1035.0 * all.len() as f32)
    };
    let [with_bets, without] = [100.0, 5.0].map(|stack| error(values(&checked, &board, stack)));
    assert!(with_bets < 0.02 && without > 4.0 * with_bets, "{with_bets}, {without}");
}
