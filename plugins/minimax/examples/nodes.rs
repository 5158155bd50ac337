//! Plays games at depth 7 with the utility named in the argument, and prints the nodes visited.
//! `bench/onca.py` times it.

use arena_minimax::{Searcher, Utility};
use arena_sdk::Rng;
use arena_sdk::onca::Position;

const NODES: u64 = 100_000_000;
const PLIES: usize = 25;
const DEPTH: u32 = 7;

fn main() {
    let name = std::env::args().nth(1);
    let all = [Utility::Captures, Utility::Contact, Utility::Pack, Utility::Mobility];
    let utility = all.into_iter().find(|utility| Some(utility.to_string()) == name);
    let mut searcher = Searcher::new(utility.expect("the name of a utility"));
    let mut rng = Rng::new(1);
    while searcher.nodes() < NODES {
        let mut position = Position::START;
        for _ in 0..PLIES {
            if position.winner().is_none() {
                position = position.after(searcher.choose(position, DEPTH, &mut rng));
            }
        }
    }
    println!("{}", searcher.nodes());
}
