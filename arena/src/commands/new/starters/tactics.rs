use arena_sdk::tactics::{Order, Tactics, View};
use arena_sdk::{Bot, Refusal, Rng, Setup};

struct MyBot;

impl Bot for MyBot {
    const NAME: &str = "{{name}}";
    const ABOUT: &str = "Hits as hard as it can, or else makes for the centre.";
    type Game = Tactics;
    type Params = ();

    fn new(_: &Setup<Self>) -> Result<Self, Refusal> {
        Ok(Self)
    }

    fn act(&mut self, view: &View, _: &mut Rng) -> Order {
        let (rules, position) = (view.rules(), view.position());
        let best = rules.orders(position).min_by_key(|&order| {
            let after = rules.strike(position, order);
            (after.enemy().hp, rules.board.walk(rules.board.centre(), after.actor().cell))
        });
        best.expect("passing is always legal")
    }
}

arena_sdk::export_bots!(MyBot);
