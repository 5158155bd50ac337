use arena_sdk::game::{Facts, Game, Json, Seats, Setup, json};
use arena_sdk::{Action, Refusal, Rng, Seat};

arena_sdk::params! {
    struct Settings {
        /// The length of the row.
        cells: u32 = 12, in 3..=99;
    }
}

/// One position.
#[derive(Clone)]
struct MyGame {
    row: String,
    mover: usize,
}

impl Game for MyGame {
    const NAME: &str = "{{name}}";
    const ABOUT: &str =
        "Take turns to cross out a cell. Whoever makes three crosses in a row wins.";
    type Settings = Settings;

    /// Two seats, paid from -1 to 1. With perfect information, bots may clone it and look ahead.
    fn facts(_: &Settings) -> Result<Facts, Refusal> {
        Ok(Facts::new(2..=2, -1.0..=1.0).zero_sum().perfect_information())
    }

    fn new(setup: &Setup<Self>, _: &mut Rng) -> Self {
        Self { row: ".".repeat(setup.settings.cells as usize), mover: 0 }
    }

    /// One seat, several for simultaneous moves, or none once the game is over.
    fn to_act(&self) -> Seats {
        if self.row.contains("xxx") { Seats::NONE } else { Seat::new(self.mover).into() }
    }

    /// An action is the number of a cell, from 1.
    fn legal(&self, _: Seat, actions: &mut Vec<Action>) {
        actions.extend(self.row.match_indices('.').map(|(index, _)| Action(index as u64 + 1)));
    }

    fn play(&mut self, actions: &[Action], _: &mut Rng) {
        let number = actions[self.mover].0 as usize;
        self.row.replace_range(number - 1..number, "x");
        self.mover = 1 - self.mover;
    }

    /// All that the seat may know.
    fn view(&self, _: Seat) -> Json {
        json!({ "row": self.row })
    }

    fn result(&self, seat: Seat) -> f64 {
        if seat.index() == self.mover { -1.0 } else { 1.0 }
    }

    fn draw(&self, _: Option<Seat>) -> Option<String> {
        let cells = String::from_iter(self.row.chars().map(|cell| format!("{cell:>3}")));
        let numbers = String::from_iter((1..=self.row.len()).map(|number| format!("{number:3}")));
        Some(format!("{cells}\n{numbers}"))
    }

    /// For the browser, where a click on a cell plays the action of its name.
    fn scene(&self, _: Option<Seat>) -> Option<Json> {
        let names = Vec::from_iter((1..=self.row.len()).map(|number| number.to_string()));
        Some(json!({ "shapes": [{ "shape": "grid", "rows": [self.row], "column_names": names }] }))
    }
}

arena_sdk::export_game!(MyGame);
