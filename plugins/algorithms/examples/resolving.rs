//! Measures the re-solver on one river and one turn, where both players may hold any hand.

use std::time::Instant;

use arena_algorithms::holdem::{AbstractGame, Position, hands_on, holes};
use arena_algorithms::solving::resolving::Subgame;
use arena_games::holdem::Cards;

fn main() {
    let position = Position { player: 1, wagers: [5.0; 2], step: 1.0, is_answer: false };
    let (sizes, largest_size) = AbstractGame::SEARCHED;
    let game = AbstractGame::of_street(position, 100.0, sizes, largest_size);
    for (board, iterations) in [("Ks9h5h2cQd", 5000), ("Ks9h5h2c", 1000)] {
        let cards: Cards = board.parse().expect("they are cards");
        let (hands, range) = (hands_on(&cards), vec![1.0; holes(&cards).count()]);
        let started = Instant::now();
        Subgame { tree: &game.tree, hands: &hands, stack: 100.0, player: 0 }
            .equilibrium(&range, &range, iterations);
        let (nodes, rate) =
            (game.tree.nodes.len(), f64::from(iterations) / started.elapsed().as_secs_f64());
        println!("{board}: {} hands, {nodes} nodes, {rate:.0} iterations a second", range.len());
    }
}
