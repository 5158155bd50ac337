//! What the scenes of the poker games show.

use arena_games::referee::Abort;
use arena_games::scene::{Scene, Shape};
use arena_games::{Journal, JournalEvent, Observer, Rng, Seat, SeatOutcome, Step, catalog};

/// Each scene for spectators, after what was said before it.
#[derive(Default)]
struct Film {
    frames: Vec<(String, Scene)>,
    said: String,
}

impl Observer for Film {
    fn hear(&mut self, event: JournalEvent) -> Result<(), Abort> {
        self.said.extend([event.shown_to(&[]).unwrap_or_default(), "\n"]);
        Ok(())
    }

    fn see(&mut self, scene: &dyn Fn(Option<Seat>) -> Scene) -> Result<(), Abort> {
        self.frames.push((std::mem::take(&mut self.said), scene(None)));
        Ok(())
    }
}

/// Plays the `script`, and then at random.
fn play(spec: &str, seed: u64, script: &[&str]) -> (Vec<(String, Scene)>, Vec<SeatOutcome>) {
    let game = catalog::build(spec, 2).unwrap();
    let names = Vec::from_iter((0..game.info().seats()).map(|seat| format!("seat{seat}")));
    let (mut film, mut rng, mut script) = (Film::default(), Rng::new(seed), script.iter());
    let (mut journal, mut state) = (Journal::new(&names, &mut film), game.start(rng.seed()));
    state.begin(&mut journal);
    loop {
        let action = match (state.next(&mut journal), script.as_slice().first()) {
            (Step::Act { seat, view, legal }, Some(typed)) => {
                script.next();
                game.parse_action(seat, view, legal, typed).unwrap()
            }
            (Step::Act { legal, .. }, None) => {
                let menu = game.menu(legal);
                menu[rng.below(menu.len())]
            }
            (Step::Observe { .. }, _) => continue,
            (Step::Over, _) => break,
        };
        state.apply(action, &mut journal).unwrap();
    }
    (film.frames, Seat::all(names.len()).map(|seat| state.outcome(seat)).collect())
}

/// The pot, and then the bet of each seat.
fn chips(scene: &Scene) -> Vec<f64> {
    let amount =
        |shape: &Shape| if let Shape::Chips { amount, .. } = shape { Some(*amount) } else { None };
    scene.shapes.iter().filter_map(amount).collect()
}

#[test]
fn a_hand_ends_with_the_pot_that_is_won() {
    let mut returns = 0;
    for seed in 0..20 {
        for (said, scene) in play("holdem:seats=4,hands=20", seed, &[]).0 {
            let wins = said.split(" wins ").skip(1);
            let won =
                wins.map(|rest| rest.split_whitespace().next().unwrap().parse::<f64>().unwrap());
            if let Some(won) = won.reduce(|sum, more| sum + more) {
                assert_eq!(chips(&scene), [won, 0.0, 0.0, 0.0, 0.0], "{said}");
                returns += usize::from(said.contains("takes back"));
            }
        }
    }
    assert!(returns > 20);

    // Each antes 1, and a bet is 1.
    for (answer, pot) in [("fold", 2.0), ("call", 4.0)] {
        let (frames, _) = play("kuhn:hands=1", 1, &["bet", answer]);
        assert_eq!(chips(&frames.last().unwrap().1), [pot, 0.0, 0.0]);
    }
}

#[test]
fn a_bet_does_not_hide_the_stack() {
    let (frames, _) = play("holdem:seats=2,hands=1", 1, &["raise 237"]);
    for wanted in ["raises to 237", "763"] {
        let is_it = |shape: &Shape| matches!(shape, Shape::Label { text, .. } if text == wanted);
        assert!(frames[1].1.shapes.iter().any(is_it), "{wanted}");
    }
}

#[test]
fn a_seat_has_its_final_place_from_the_end_of_its_last_hand() {
    let mut exits = 0;
    for seed in 0..20 {
        let (frames, outcomes) = play(&format!("holdem:seats=6,rebuys={}", seed % 2), seed, &[]);
        for (seat, own) in outcomes.iter().enumerate() {
            let place = 1 + outcomes.iter().filter(|other| other.standing > own.standing).count();
            // It is told just after the scene, or at the end of the match, when nothing is said.
            let told =
                frames.iter().position(|(said, _)| said.contains(&format!("seat{seat} is out")));
            let first = told.unwrap_or(frames.len() + usize::from(place == 1)) - 1;
            for (index, (_, scene)) in frames.iter().enumerate() {
                let shown =
                    scene.places.get(seat).copied().flatten().map(|it| usize::from(it.get()));
                assert_eq!(shown, (index >= first).then_some(place), "seed {seed}, frame {index}");
            }
            exits += usize::from(told.is_some());
        }
    }
    assert!(exits > 20);
    let (frames, _) = play("holdem:mode=cash,hands=20", 1, &[]);
    assert!(frames.iter().all(|(_, scene)| scene.places.is_empty()));
}
