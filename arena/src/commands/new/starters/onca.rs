use arena_sdk::onca::{Move, Onca, Position, Side, View};
use arena_sdk::{Bot, Refusal, Rng, Setup};

struct MyBot {
    side: Side,
}

impl Bot for MyBot {
    const NAME: &str = "{{name}}";
    const ABOUT: &str = "Takes what it can as the jaguar, and offers little as the dogs.";
    type Game = Onca;
    type Params = ();

    fn new(setup: &Setup<Self>) -> Result<Self, Refusal> {
        Ok(Self { side: Side::of(setup.seat) })
    }

    fn act(&mut self, view: &View, rng: &mut Rng) -> Move {
        let position = view.position();
        let mut moves: Vec<Move> = position.moves().collect();
        // So that chance decides between equals.
        rng.shuffle(&mut moves);
        let best = match self.side {
            Side::Jaguar => moves.into_iter().max_by_key(|each| each.captures().len()),
            Side::Dogs => moves.into_iter().min_by_key(|&each| danger(position.after(each))),
        };
        best.expect("the side to move has a move")
    }
}

/// The most dogs that the jaguar can capture, and then how many moves it has.
fn danger(position: Position) -> (Option<usize>, usize) {
    (position.jumps().map(|jump| jump.captures().len()).max(), position.moves().count())
}

arena_sdk::export_bots!(MyBot);
