use arena_sdk::game::Json;
use arena_sdk::generic::{Generic, View};
use arena_sdk::{Action, Bot, Refusal, Rng, Setup};

/// Judges an action by what this seat can see, which is JSON of the game's own design.
fn worth(seen: &Json, action: &str) -> f64 {
    // What you know of the game goes here, as in `seen["dice"][0].as_u64()`. For now, it likes an
    // action that the view mentions.
    f64::from(seen.to_string().contains(action))
}

struct MyBot;

impl Bot for MyBot {
    const NAME: &str = "{{name}}";
    const ABOUT: &str = "Takes the action that looks best in its view.";
    const GAMES: &[&str] = &["{{game}}"];
    type Game = Generic;
    type Params = ();

    fn new(_: &Setup<Self>) -> Result<Self, Refusal> {
        Ok(Self)
    }

    fn act(&mut self, view: &View, rng: &mut Rng) -> Action {
        let seen: Json = view.json().parse().expect("a view is JSON");
        let judge = |action| (worth(&seen, &view.name_of(action).unwrap_or_default()), action);
        let mut judged = Vec::from_iter(view.legal().iter().map(judge));
        // So that chance decides between equals.
        rng.shuffle(&mut judged);
        judged.into_iter().max_by(|a, b| a.0.total_cmp(&b.0)).expect("some action is legal").1
    }
}

arena_sdk::export_bots!(MyBot);
