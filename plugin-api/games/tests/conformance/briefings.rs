//! What a briefed seat is told in words, through the referee.

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};

use arena_games::referee::{self, Abort, Player, Stop};
use arena_games::{
    Action, Briefing, Game, Journal, Legal, PERFECT_INFORMATION, Rng, Seat, Word, catalog,
};

use super::every_game;

/// Plays at random, and gives up the match after some moves.
struct Listener<'a> {
    rng: Rng,
    /// Of its seat, its views and its own actions.
    known: DefaultHasher,
    moves_left: usize,
    latest: Briefing,
    told: &'a RefCell<Vec<(u64, Briefing)>>,
}

impl Player for Listener<'_> {
    fn is_briefed(&self) -> bool {
        true
    }

    fn brief(&mut self, briefing: &Briefing) -> Result<(), Stop> {
        self.latest = briefing.clone();
        Ok(())
    }

    fn act(&mut self, view: &[Word], legal: Legal<'_>) -> Result<Action, Stop> {
        self.moves_left = self.moves_left.checked_sub(1).ok_or_else(|| Abort::new("enough"))?;
        (view, legal.as_words()).hash(&mut self.known);
        self.told.borrow_mut().push((self.known.finish(), std::mem::take(&mut self.latest)));
        let action = legal.random(&mut self.rng);
        action.hash(&mut self.known);
        Ok(action)
    }

    fn observe(&mut self, view: &[Word]) -> Result<(), Stop> {
        view.hash(&mut self.known);
        Ok(())
    }

    fn finish(&mut self) -> Result<(), Stop> {
        Ok(())
    }
}

/// Each briefing of a match's first `moves`, with a hash of what its seat then knew.
fn briefings(game: &dyn Game, seed: u64, moves: usize) -> Vec<(u64, Briefing)> {
    let (mut rng, told) = (Rng::new(seed), RefCell::default());
    let players = Vec::from_iter(Seat::all(game.info().seats()).map(|seat| {
        let (mut known, rng) = (DefaultHasher::new(), Rng::from_seed(rng.seed()));
        seat.index().hash(&mut known);
        Ok(Listener { rng, known, moves_left: moves, latest: Briefing::default(), told: &told })
    }));
    referee::play(game, rng.seed(), players, &mut Journal::silent()).ok();
    told.into_inner()
}

#[test]
fn a_briefing_follows_from_what_its_seat_has_seen_and_done() {
    let mut compared = 0;
    for (spec, game) in every_game().filter(|it| !it.1.info().answers_to(PERFECT_INFORMATION)) {
        let mut by_knowledge = HashMap::new();
        for (known, briefing) in (0..150).flat_map(|seed| briefings(&*game, seed, 3)) {
            if let Some(earlier) = by_knowledge.insert(known, briefing.clone()) {
                assert_eq!(earlier, briefing, "{spec}");
                compared += 1;
            }
        }
    }
    assert!(compared > 1000);
}

#[test]
fn a_briefing_has_every_part_and_fits_a_prompt_in_a_long_match() {
    for listing in catalog::games() {
        let game = catalog::build(&format!("{}:{}", listing.name, listing.example), 2).unwrap();
        let all = briefings(&*game, 1, 200);
        assert!(!all.is_empty());
        for (_, briefing) in all {
            let Briefing { rules, position, actions, .. } = &briefing;
            assert!(rules.len() > 100 && !position.is_empty() && !actions.is_empty(), "{briefing}");
            assert!(briefing.to_string().len() < 10_000, "{}", listing.name);
        }
    }
}

/// OpenSpiel counts as many information states. Any more texts would tell a card, and any fewer hide one.
#[test]
fn there_is_one_briefing_for_each_information_set_of_leduc() {
    let game = catalog::build("leduc:hands=1", 2).unwrap();
    let all = (0..100_000).flat_map(|seed| briefings(&*game, seed, 9)).map(|it| it.1);
    assert_eq!(HashSet::<_>::from_iter(all).len(), 936);
}

#[test]
fn in_a_hand_of_holdem_no_seat_is_told_anothers_cards() {
    let game = catalog::build("holdem:mode=cash,hands=1", 4).unwrap();
    for seed in 0..200 {
        let all = Vec::from_iter(briefings(&*game, seed, 50).into_iter().map(|it| it.1));
        let hole = |it: &Briefing| it.position.split_once("You hold ").unwrap().1[..5].to_owned();
        for (own, other) in all.iter().flat_map(|own| all.iter().map(move |other| (own, other))) {
            let (text, cards) = (format!("{} {}", own.history, own.position), hole(other));
            let is_told = |card| text.split(|it: char| !it.is_alphanumeric()).any(|it| it == card);
            assert_eq!(cards.split(' ').any(is_told), hole(own) == cards, "{own}");
        }
    }
}
