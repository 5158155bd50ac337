//! The chain of solutions that leads to a turn. Each depends only on what both players can see.

use std::rc::Rc;

use arena_algorithms::holdem::{
    AbstractGame, Bet, HOLES, Position, Strategy, hands_on, hole_index, holes,
};
use arena_algorithms::solving::betting_tree::{NodeId, Turn};
use arena_algorithms::solving::resolving::{Hands, Solution, Subgame};
use arena_sdk::holdem::{Card, Street, View};

use super::blueprint;
use crate::history::{History, Step};

/// For each raise in turn, its sizes as shares of the pot: in a whole street, and in the answer to a bet.
const SIZES: &[&[f32]] = AbstractGame::SEARCHED.0;
const SIZES_IN_ANSWER: &[&[f32]] = &[&[0.8], &[0.8]];

/// All-in is in a tree only where it is at most so many pots. An opponent's is answered whatever its size.
const LARGEST_SIZE: f32 = AbstractGame::SEARCHED.1;

/// The hands that are possible on one board.
pub(super) struct OnBoard {
    board: Vec<Card>,
    hands: Hands,
    /// By [`hole_index`], where each stands among them.
    pub(super) positions: [u16; HOLES],
}

impl OnBoard {
    fn new(board: &[Card]) -> Self {
        let mut positions = [0; HOLES];
        holes(board).zip(0..).for_each(|(hole, position)| positions[hole_index(hole)] = position);
        Self { board: board.to_vec(), hands: hands_on(board), positions }
    }
}

/// A street, or the rest of one after a bet of the opponent's.
pub(super) struct Solved {
    /// Those that lead to its root.
    steps: Vec<Step>,
    pub(super) cards: Rc<OnBoard>,
    pub(super) game: AbstractGame,
    pub(super) solution: Solution,
}

/// A node of a solution.
type Place = (Rc<Solved>, NodeId);

/// Those of the present hand.
pub(super) struct Solutions {
    iterations: u32,
    /// The hand's number and depth.
    hand: (u32, f64),
    known: Vec<Rc<Solved>>,
}

/// The hand, as far as it has come.
struct Hand<'a> {
    strategy: &'a Strategy,
    history: &'a History,
    player: u8,
    /// In the history's unit.
    big_blind: f32,
    iterations: u32,
}

impl Solutions {
    pub(super) fn new(iterations: u32) -> Self {
        Self { iterations, hand: (0, 0.0), known: Vec::new() }
    }

    /// The seat's turn in `view`, which is on the turn or the river. `None` if its own earlier plays are in no tree.
    pub(super) fn at(&mut self, strategy: &Strategy, view: &View) -> Option<(Rc<Solved>, Turn)> {
        let (history, cards) = (&History::of(view), view.board());
        if std::mem::replace(&mut self.hand, (view.hand(), history.depth)) != self.hand {
            self.known.clear();
        }
        let player = u8::from(view.me().seat() != view.button());
        let big_blind = (view.blinds().big as f64 / history.unit) as f32;
        let hand = Hand { strategy, history, player, big_blind, iterations: self.iterations };
        let (steps, mut earlier) = (&history.steps, None);
        for (street, size) in [(Street::Turn, 4), (Street::River, 5)] {
            let Some(board) = cards.get(..size) else { break };
            let first = steps.partition_point(|step| step.street < street);
            let opened =
                self.find(&steps[..first], board, || hand.open(first, board, earlier.as_ref()));
            let mut place = (opened, 0);
            for (step, taken) in
                steps[first..].iter().zip(first + 1..).take_while(|it| it.0.street == street)
            {
                let (solved, node) = &place;
                let bet = step.raise.map_or(Bet::Call, |raise| Bet::Raise(raise.size as f32));
                let child = solved.game.nearest(solved.game.tree.turn(*node)?, bet);
                place = match step.is_own || bet == Bet::Call {
                    true => (solved.clone(), child),
                    false => {
                        (self.find(&steps[..taken], board, || hand.answer(taken, &place, child)), 0)
                    }
                };
            }
            earlier = Some(place);
        }
        let (solved, node) = earlier?;
        let turn = solved.game.tree.turn(node).filter(|turn| turn.player == player)?.clone();
        Some((solved, turn))
    }

    fn find(
        &mut self,
        steps: &[Step],
        board: &[Card],
        solve: impl FnOnce() -> Solved,
    ) -> Rc<Solved> {
        let known = self.known.iter().find(|it| it.steps == steps && it.cards.board == board);
        known.cloned().unwrap_or_else(|| self.known.push_mut(Rc::new(solve())).clone())
    }
}

impl Hand<'_> {
    /// The street of `board`, which begins after so many `steps`. `earlier` is where the turn ended.
    fn open(&self, steps: usize, board: &[Card], earlier: Option<&Place>) -> Solved {
        let Self { strategy, history, player, .. } = *self;
        let (wagers, steps) = ([history.level(steps) as f32; 2], &history.steps[..steps]);
        let position = Position { player: 1, wagers, step: self.big_blind, is_answer: false };
        let game = AbstractGame::of_street(position, history.depth as f32, SIZES, LARGEST_SIZE);
        let ranges = match earlier {
            None => blueprint::ranges(strategy, history.depth, steps, board),
            Some((solved, node)) => [0, 1].map(|player| {
                let range = solved.solution.range(player, *node);
                holes(board)
                    .map(|hole| range[usize::from(solved.cards.positions[hole_index(hole)])])
                    .collect()
            }),
        };
        let [own, guess] = [player, 1 - player].map(|player| &ranges[usize::from(player)]);
        let start = blueprint::strategy_in(strategy, (history.depth, steps, board), &game, player);
        let cards = Rc::new(OnBoard::new(board));
        let solution =
            self.subgame(&game, &cards).improve(&start, own, guess, self.iterations(&cards));
        Solved { steps: steps.to_vec(), cards, game, solution }
    }

    /// The rest of the street after so many `steps`. The last is a bet that the opponent has made at an earlier solution's
    /// `node`, where the action that leads to `nearest` is most like it.
    fn answer(&self, steps: usize, (earlier, node): &Place, nearest: NodeId) -> Solved {
        let Self { history, player, .. } = *self;
        let [before, level] = [steps - 1, steps].map(|steps| history.level(steps) as f32);
        let wagers = if player == 0 { [before, level] } else { [level, before] };
        let position =
            Position { player, wagers, step: self.big_blind.max(level - before), is_answer: true };
        let game =
            AbstractGame::of_street(position, history.depth as f32, SIZES_IN_ANSWER, LARGEST_SIZE);
        let (alike, cards) =
            ((earlier.game.bet(nearest) != Bet::Call).then_some(nearest), earlier.cards.clone());
        let solution = self.subgame(&game, &cards).answer(
            &earlier.solution,
            *node,
            alike,
            self.iterations(&cards),
        );
        Solved { steps: history.steps[..steps].to_vec(), cards, game, solution }
    }

    fn subgame<'a>(&self, game: &'a AbstractGame, cards: &'a OnBoard) -> Subgame<'a> {
        let stack = self.history.depth as f32;
        Subgame { tree: &game.tree, hands: &cards.hands, stack, player: self.player }
    }

    fn iterations(&self, cards: &OnBoard) -> u32 {
        if cards.board.len() == 5 { 3 * self.iterations } else { self.iterations }
    }
}
