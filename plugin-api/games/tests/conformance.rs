//! What every game in the catalog must do. A new game is covered as soon as it is listed.

#[path = "conformance/briefings.rs"]
mod briefings;

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};

use arena_games::catalog;
use arena_games::referee::Abort;
use arena_games::scene::{Scene, Shape};
use arena_games::tensors::{IndexedAction, Layout, Sight};
use arena_games::{
    Action, Applied, Game, Journal, JournalEvent, Legal, Observer, PERFECT_INFORMATION, Rng, Seat,
    State, Step, Word,
};

const MOST_STEPS: usize = 5_000_000;

/// Each listed game, and each line of the files in `variants/`: a number of bots, then a game.
fn every_game() -> impl Iterator<Item = (String, Box<dyn Game>)> {
    let mut specs: Vec<_> =
        catalog::games().map(|game| (format!("{}:{}", game.name, game.example), 2)).collect();
    for file in std::fs::read_dir("tests/variants").unwrap() {
        let lines = std::fs::read_to_string(file.unwrap().path()).unwrap();
        let variants = lines.lines().map(|line| line.split_once(' ').unwrap());
        specs.extend(variants.map(|(bots, spec)| (spec.to_owned(), bots.parse().unwrap())));
    }
    for game in catalog::games() {
        let edge_cases = game.edge_cases.iter();
        specs.extend(
            edge_cases.map(|(bots, settings)| (format!("{}:{settings}", game.name), *bots)),
        );
    }
    specs.into_iter().map(|(spec, bots)| {
        let game = catalog::build(&spec, bots).unwrap_or_else(|why| panic!("{spec}: {why}"));
        (spec, game)
    })
}

/// What a seat was shown at one step. `legal` is empty where it only observes.
struct Shown<'a> {
    /// Counted from 0.
    step: usize,
    seat: Seat,
    view: &'a [Word],
    legal: Legal<'a>,
    /// A hash of all the commentary that the seat has heard.
    heard: u64,
    /// The latest scene for the seat, if scenes are kept.
    scene: &'a Scene,
    /// A hash of everything that has happened, in secret or not.
    happened: u64,
}

fn names(game: &dyn Game) -> Vec<String> {
    (0..game.info().seats()).map(|seat| format!("seat{seat}")).collect()
}

/// By seat, what it has heard, and its latest scene.
struct Witnesses<'a>(&'a RefCell<Vec<(DefaultHasher, Scene)>>, bool);

impl Observer for Witnesses<'_> {
    fn hear(&mut self, event: JournalEvent) -> Result<(), Abort> {
        for (seat, (heard, _)) in Seat::all(Seat::MAX).zip(self.0.borrow_mut().iter_mut()) {
            event.shown_to(&[seat]).inspect(|text| text.hash(heard));
        }
        Ok(())
    }

    fn see(&mut self, scene: &dyn Fn(Option<Seat>) -> Scene) -> Result<(), Abort> {
        let mut witnesses = self.0.borrow_mut();
        let seats = Seat::all(if self.1 { witnesses.len() } else { 0 });
        seats.for_each(|seat| witnesses[seat.index()].1 = scene(Some(seat)));
        Ok(())
    }
}

/// Plays at random for at most `steps`, and returns the state if the match ended.
fn play_at_random(
    game: &dyn Game,
    seed: u64,
    steps: usize,
    visit: impl FnMut(Shown<'_>),
) -> Option<Box<dyn State + '_>> {
    watch_at_random(game, seed, steps, false, visit)
}

fn watch_at_random(
    game: &dyn Game,
    seed: u64,
    steps: usize,
    keeps_scenes: bool,
    mut visit: impl FnMut(Shown<'_>),
) -> Option<Box<dyn State + '_>> {
    let names = names(game);
    let witnessed = RefCell::new(vec![Default::default(); names.len()]);
    let mut witnesses = Witnesses(&witnessed, keeps_scenes);
    let mut journal = Journal::new(&names, &mut witnesses);
    let mut rng = Rng::new(seed);
    let mut state = game.start(rng.seed());
    state.begin(&mut journal);
    let mut actions = DefaultHasher::new();
    for step in 0..steps {
        let (seat, view, legal) = match state.next(&mut journal) {
            Step::Act { seat, view, legal } => (seat, view, legal),
            Step::Observe { seat, view } => (seat, view, Legal::new(&[])),
            Step::Over => return Some(state),
        };
        let mut happened = actions.clone();
        witnessed.borrow().iter().for_each(|(heard, _)| heard.finish().hash(&mut happened));
        {
            let (heard, scene) = &witnessed.borrow()[seat.index()];
            let (heard, happened) = (heard.finish(), happened.finish());
            visit(Shown { step, seat, view, legal, heard, scene, happened });
        }
        if !legal.as_words().is_empty() {
            let action = legal.random(&mut rng);
            action.hash(&mut actions);
            assert_eq!(state.apply(action, &mut journal), Ok(Applied::Exactly));
        }
    }
    None
}

#[test]
fn random_play_ends_within_the_declared_bounds() {
    for (spec, game) in every_game() {
        let info = game.info();
        let mut totals = Vec::new();
        for seed in 0..10 {
            let mut observed_last = vec![false; info.seats()];
            let note = |shown: Shown<'_>| {
                observed_last[shown.seat.index()] = shown.legal.as_words().is_empty();
            };
            let state = play_at_random(game.as_ref(), seed, MOST_STEPS, note).expect(&spec);
            assert!(observed_last.iter().all(|&told| told), "{spec}: a seat never saw the end");
            assert!(state.length() > 0, "{spec}");
            let payoffs = Seat::all(info.seats()).map(|seat| state.outcome(seat).payoff);
            for (payoff, bounds) in payoffs.clone().zip(&info.bounds) {
                assert!((bounds.worst..=bounds.best).contains(&payoff), "{spec}: {payoff}");
            }
            totals.push(payoffs.sum::<f64>());
        }
        if info.zero_sum {
            assert!(totals.iter().all(|total| (total - totals[0]).abs() < 1e-6), "{spec}");
        }
    }
}

#[test]
fn actions_round_trip_and_views_can_be_drawn() {
    for (spec, game) in every_game() {
        let names = names(game.as_ref());
        for seed in 0..10 {
            play_at_random(game.as_ref(), seed, 300, |Shown { seat, view, legal, .. }| {
                assert!(!game.draw(seat, view, &names).expect(&spec).is_empty());
                assert!(game.view_as_json(seat, view).expect(&spec).is_object());
                for &[first, last] in legal.as_words() {
                    for action in [first, first.midpoint(last), last].map(Action) {
                        let text = game.format_action(seat, view, action);
                        for typed in [text.clone(), format!(" {} ", text.to_uppercase())] {
                            let read = game.parse_action(seat, view, legal, &typed);
                            assert_eq!(read, Ok(action), "{spec}: `{typed}`");
                        }
                    }
                    assert!(game.parse_action(seat, view, legal, "?no such action").is_err());
                }
            });
        }
    }
}

#[test]
fn commentary_and_drawings_fit_a_terminal() {
    for (spec, game) in every_game() {
        let assert_fits = |text: &str| {
            assert!(text.lines().all(|line| line.chars().count() <= 80), "{spec}:\n{text}");
        };
        let names = Vec::from_iter(names(game.as_ref()).iter().map(|name| name.repeat(5)));
        let mut listen = |event: JournalEvent| {
            assert_fits(event.shown_to(&[]).unwrap_or_default());
            Ok(())
        };
        let (mut journal, mut rng) = (Journal::new(&names, &mut listen), Rng::new(1));
        let mut state = game.start(rng.seed());
        state.begin(&mut journal);
        for _ in 0..2000 {
            if let Step::Act { seat, view, legal } = state.next(&mut journal) {
                assert_fits(&game.draw(seat, view, &names).unwrap());
                let action = legal.random(&mut rng);
                state.apply(action, &mut journal).unwrap();
            }
        }
    }
}

#[test]
fn an_illegal_action_changes_nothing() {
    for (spec, game) in every_game() {
        let mut state = game.start(Rng::new(1).seed());
        let waiting = |state: &mut dyn State| loop {
            match state.next(&mut Journal::silent()) {
                Step::Act { seat, view, legal } => {
                    break (seat, view.to_vec(), legal.as_words().to_vec());
                }
                Step::Observe { .. } => {}
                Step::Over => panic!("{spec}: nobody acts"),
            }
        };
        let before = waiting(state.as_mut());
        assert!(state.apply(Action(Word::MAX), &mut Journal::silent()).is_err(), "{spec}");
        assert_eq!(waiting(state.as_mut()), before, "{spec}");
    }
}

#[test]
fn the_deal_and_the_actions_decide_everything() {
    for (spec, game) in every_game() {
        let views = |seed| {
            let mut hasher = DefaultHasher::new();
            play_at_random(game.as_ref(), seed, 2000, |shown| shown.view.hash(&mut hasher));
            hasher.finish()
        };
        assert_eq!(views(1), views(1), "{spec}");
        assert!((2..20).any(|seed| views(seed) != views(1)), "{spec}");
    }
}

/// Looks for two matches in which a seat has heard the same but is shown something different.
/// Returns how many times it had heard the same although different things had happened.
fn search_for_leak<T: Clone + PartialEq>(
    game: &dyn Game,
    in_scenes: bool,
    show: impl Fn(&Shown<'_>) -> T,
) -> Result<u32, u64> {
    let mut first_seen = HashMap::new();
    let mut secrets_kept = 0;
    for seed in 0..if in_scenes { 300 } else { 2000 } {
        let mut turns = vec![0; game.info().seats()];
        let mut leaks = false;
        watch_at_random(game, seed, 24, in_scenes, |shown| {
            turns[shown.seat.index()] += 1;
            let knowledge = (shown.seat, turns[shown.seat.index()], shown.heard);
            let words = (show(&shown), shown.legal.as_words().to_vec());
            let (earlier, happened) =
                first_seen.entry(knowledge).or_insert((words.clone(), shown.happened));
            leaks |= *earlier != words;
            secrets_kept += u32::from(*happened != shown.happened);
        });
        if leaks {
            return Err(seed);
        }
    }
    Ok(secrets_kept)
}

#[test]
fn views_hold_only_what_the_seat_was_told() {
    for (spec, game) in every_game() {
        let secrets_kept = search_for_leak(game.as_ref(), false, |shown| shown.view.to_vec())
            .unwrap_or_else(|seed| panic!("{spec} leaks at seed {seed}"));
        let is_open = game.info().answers_to(PERFECT_INFORMATION);
        assert!(is_open || secrets_kept > 0, "{spec}: the search met no secret");
    }
}

/// Encodes each view of one match after another, as an environment does.
struct Encoder<'a> {
    game: &'a dyn Game,
    layout: Layout,
    /// By seat.
    memories: RefCell<Vec<Vec<Word>>>,
}

impl<'a> Encoder<'a> {
    fn new(game: &'a dyn Game) -> Self {
        Self { game, layout: game.layout().unwrap().unwrap(), memories: RefCell::default() }
    }

    fn encode(
        &self,
        &Shown { seat, view, step, .. }: &Shown<'_>,
    ) -> (Vec<f32>, Vec<IndexedAction>) {
        let mut memories = self.memories.borrow_mut();
        if step == 0 {
            *memories = vec![Vec::new(); self.game.info().seats()];
        }
        self.game.remember(view, &mut memories[seat.index()]);
        let (mut values, mut legal) = (vec![0.0; self.layout.size()], Vec::new());
        let sight = Sight { seat, view, memory: &memories[seat.index()] };
        self.game.encode(&self.layout, sight, &mut values, &mut legal).unwrap();
        (values, legal)
    }
}

#[test]
fn tensors_hold_only_what_the_seat_was_told() {
    for (spec, game) in every_game() {
        let encoder = Encoder::new(game.as_ref());
        let searched = search_for_leak(game.as_ref(), false, |shown| encoder.encode(shown));
        searched.unwrap_or_else(|seed| panic!("{spec} leaks at seed {seed}"));
    }
}

#[test]
fn tensors_keep_to_their_layout_and_list_legal_actions() {
    for (spec, game) in every_game() {
        let encoder = Encoder::new(game.as_ref());
        let Layout { range: [least, most], actions, .. } = &encoder.layout;
        for seed in 0..10 {
            play_at_random(game.as_ref(), seed, 500, |shown| {
                let (values, listed) = encoder.encode(&shown);
                assert!(values.iter().all(|it| (least..=most).contains(&it)), "{spec}: {values:?}");
                if shown.legal.as_words().is_empty() {
                    return;
                }
                let indices = HashSet::<_>::from_iter(listed.iter().map(|it| it.index));
                let played = HashSet::<_>::from_iter(listed.iter().map(|it| it.action));
                assert_eq!([indices.len(), played.len()], [listed.len(); 2], "{spec}");
                assert!(indices.iter().all(|&index| index < actions.len()), "{spec}");
                assert!(played.iter().all(|&action| shown.legal.contains(action)), "{spec}");
                // Hold'em leaves out most raises, and Onça some chains of several jumps.
                let is_kept = |action: &Action| match game.info().family {
                    "holdem" => action.0 < 2,
                    "onca" => action.0 < 1 << 16,
                    _ => true,
                };
                assert!(
                    shown.legal.iter().take(5000).filter(is_kept).all(|it| played.contains(&it)),
                    "{spec}"
                );
            });
        }
    }
}

/// The counts of information sets are OpenSpiel's.
#[test]
fn a_poker_tensor_tells_every_information_set_apart() {
    for (spec, sets) in [("kuhn", 12), ("leduc", 936)] {
        let (game, mut seen) = (catalog::build(spec, 2).unwrap(), HashSet::new());
        let encoder = Encoder::new(game.as_ref());
        for seed in 0..100 {
            play_at_random(game.as_ref(), seed, MOST_STEPS, |shown| {
                let (values, listed) = encoder.encode(&shown);
                seen.extend(
                    (!listed.is_empty())
                        .then(|| Vec::from_iter(values.iter().map(|it| it.to_bits()))),
                );
            });
        }
        assert_eq!(seen.len(), sets, "{spec}");
    }
}

#[test]
fn scenes_hold_only_what_the_seat_was_told() {
    for (spec, game) in every_game() {
        let searched = search_for_leak(game.as_ref(), true, |shown| shown.scene.clone());
        searched.unwrap_or_else(|seed| panic!("{spec} leaks at seed {seed}"));
    }
}

/// The search above seldom meets the same cards twice in so large a deck.
#[test]
fn a_seat_sees_no_card_of_holdem_that_is_not_in_its_view() {
    let game = catalog::build("holdem:seats=4", 4).unwrap();
    let mut most_faces = 0;
    watch_at_random(game.as_ref(), 1, 2000, true, |Shown { seat, view, scene, .. }| {
        let known = game.view_as_json(seat, view).unwrap().to_string();
        let faces = Vec::from_iter(scene.shapes.iter().filter_map(|shape| match shape {
            Shape::Card { face, .. } => face.as_ref(),
            _ => None,
        }));
        assert!(faces.iter().all(|face| known.contains(*face)), "{faces:?} in {known}");
        most_faces = most_faces.max(faces.len());
    });
    assert!(most_faces >= 9, "there was no showdown");
}

#[test]
fn every_turn_has_a_scene_within_the_limits_of_outside_games() {
    for (spec, game) in every_game() {
        watch_at_random(game.as_ref(), 1, 100, true, |Shown { scene, .. }| {
            assert!(!scene.shapes.is_empty(), "{spec}");
            let json = serde_json::to_string(scene).unwrap();
            assert_eq!(Scene::parse(&json).as_ref(), Ok(scene), "{spec}");
        });
    }
}

#[test]
fn the_search_finds_a_planted_leak() {
    let game = catalog::build("rps", 2).unwrap();
    let leaky = |shown: &Shown<'_>| [shown.view, &[shown.happened]].concat();
    assert!(search_for_leak(game.as_ref(), false, leaky).is_err());
}
