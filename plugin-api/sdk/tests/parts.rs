//! A game in Rust gives a move in parts, across the binary interface.

use arena_games::game_code::{Change, Detail, GameCode, Status};
use arena_games::generic::{Generic, Part, ViewText};
use arena_games::look_ahead::Slot;
use arena_sdk::game::{Facts, Game, Json, Seats, Setup, json};
use arena_sdk::host::GameLibrary;
use arena_sdk::{Action, Family, Legal, Refusal, Rng, Seat};

/// In its one step, seat 0 has a whole move and seat 1 has two units. Its view is what was played.
#[derive(Clone)]
struct Orders(Vec<u64>);

impl Game for Orders {
    const NAME: &str = "orders";
    const ABOUT: &str = "";
    type Settings = ();

    fn facts(_: &()) -> Result<Facts, Refusal> {
        Ok(Facts::new(2..=2, 0.0..=1.0))
    }

    fn new(_: &Setup<Self>, _: &mut Rng) -> Self {
        Self(Vec::new())
    }

    fn to_act(&self) -> Seats {
        Seat::all(2).filter(|_| self.0.is_empty()).collect()
    }

    fn legal(&self, seat: Seat, actions: &mut Vec<Action>) {
        actions.extend([&[7][..], &[10, 11, 20]][seat.index()].iter().copied().map(Action));
    }

    fn part(&self, seat: Seat, action: Action) -> Option<usize> {
        (seat.index() == 1).then_some(action.0 as usize / 10)
    }

    fn part_name(&self, _: Seat, part: usize) -> String {
        format!("unit {part}")
    }

    fn play(&mut self, actions: &[Action], _: &mut Rng) {
        self.0.extend(actions.iter().map(|action| action.0));
    }

    fn view(&self, _: Seat) -> Json {
        json!(self.0)
    }

    fn result(&self, _: Seat) -> f64 {
        0.0
    }
}

arena_sdk::export_game!(Orders);

fn started() -> (Box<dyn GameCode>, Status) {
    #[expect(unsafe_code, reason = "this is the boundary with a game")]
    // SAFETY: the SDK has made the entry point, and it is linked in.
    let library = unsafe { GameLibrary::open(arena_game) }.unwrap();
    let mut code = library.configure(&Default::default()).unwrap().unwrap().0.with_seats(2);
    let mut status = Status::default();
    code.change(Slot::PRESENT, &Change::Start(1), &mut status).unwrap();
    (code, status)
}

fn seen(code: &mut dyn GameCode) -> Vec<u64> {
    code.view(Slot::PRESENT, Some(Seat::new(1)), Detail::Data).unwrap()
}

#[test]
fn each_part_is_a_turn_with_its_name() {
    let (mut code, status) = started();
    assert_eq!(status.turns, [(Seat::new(0), 1), (Seat::new(1), 3), (Seat::new(1), 4)]);
    let part = |name: &str, words: &[u64]| Part {
        name: name.to_owned(),
        actions: words.iter().copied().map(Action).collect(),
        names: words.iter().map(u64::to_string).collect(),
    };
    let rules = Generic::decode("generic", &[1, 2, 0, 0, 0, 0, 0, 8 << 32 | 1, 0]).unwrap();
    let (words, memory) = (seen(code.as_mut()), &mut Default::default());
    let view = rules.view(memory, Seat::new(1), &words, Legal::NONE).unwrap();
    assert_eq!(view.parts(), [part("unit 1", &[10, 11]), part("unit 2", &[20])]);
    assert_eq!(view.part().unwrap(), "unit 1");
}

#[test]
fn play_gets_an_action_for_each_part_and_so_does_a_playout() {
    let step = Change::Play([7, 11, 20].map(Action).to_vec(), 1);
    let play_out = Change::PlayOut { seed: 1, most: 9 };
    for (change, expected) in [(step, &["[7,11,20]"][..]), (play_out, &["[7,10,20]", "[7,11,20]"])]
    {
        let (mut code, _) = started();
        code.change(Slot::PRESENT, &change, &mut Status::default()).unwrap();
        let played = ViewText::decode(&seen(code.as_mut())).json.unwrap();
        assert!(expected.contains(&played.as_str()), "{played}");
    }
}
