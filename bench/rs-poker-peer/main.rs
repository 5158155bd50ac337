//! Plays the given number of six-seat hands between calling agents in rs_poker's arena.

use std::error::Error;

use rs_poker::arena::agent::CallingAgent;
use rs_poker::arena::{Agent, GameStateBuilder, HoldemSimulationBuilder};

const SEATS: usize = 6;

fn main() -> Result<(), Box<dyn Error>> {
    let hands: u32 = std::env::args().nth(1).ok_or("give the number of hands")?.parse()?;
    let runtime = tokio::runtime::Builder::new_current_thread().enable_time().build()?;
    runtime.block_on(async {
        for _ in 0..hands {
            let agents = (0..SEATS).map(|_| Box::<CallingAgent>::default() as Box<dyn Agent>);
            let table = GameStateBuilder::new().num_players_with_stack(SEATS, 1000.0);
            let mut hand = HoldemSimulationBuilder::default()
                .game_state(table.blinds(10.0, 5.0).build()?)
                .agents(agents.collect())
                .build()?;
            hand.run().await;
        }
        Ok(())
    })
}
