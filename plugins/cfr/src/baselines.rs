//! Players that follow a fixed rule or table.

use std::rc::Rc;

use arena_algorithms::solving::{Policy, policy_file};
use arena_sdk::tree::{Choice, Tree, View};
use arena_sdk::{Bot, File, Refusal, Rng, Setup};

use crate::sample::{draw, shares};

const POKER: &[&str] = &["kuhn", "kuhn-raise", "leduc"];

/// The first of `actions` that the seat may play.
fn prefer(view: &View, actions: &[&str]) -> Choice {
    actions.iter().find_map(|action| view.set().find(action)).unwrap_or_default()
}

pub(crate) struct AlwaysBet;

impl Bot for AlwaysBet {
    const NAME: &str = "always-bet";
    const ABOUT: &str = "Bets or raises whenever it may, and otherwise calls.";
    const GAMES: &[&str] = POKER;
    type Game = Tree;
    type Params = ();

    fn new(_: &Setup<Self>) -> Result<Self, Refusal> {
        Ok(Self)
    }

    fn act(&mut self, view: &View, _: &mut Rng) -> Choice {
        prefer(view, &["bet", "raise", "call"])
    }

    fn probabilities(&mut self, view: &View) -> Vec<(Choice, f64)> {
        vec![(self.act(view, &mut Rng::new(0)), 1.0)]
    }
}

pub(crate) struct AlwaysCall;

impl Bot for AlwaysCall {
    const NAME: &str = "always-call";
    const ABOUT: &str = "Always checks or calls.";
    const GAMES: &[&str] = POKER;
    type Game = Tree;
    type Params = ();

    fn new(_: &Setup<Self>) -> Result<Self, Refusal> {
        Ok(Self)
    }

    fn act(&mut self, view: &View, _: &mut Rng) -> Choice {
        prefer(view, &["check", "call"])
    }

    fn probabilities(&mut self, view: &View) -> Vec<(Choice, f64)> {
        vec![(self.act(view, &mut Rng::new(0)), 1.0)]
    }
}

arena_sdk::params! {
    pub(crate) struct TableParams {
        /// The probability of each action at each information set, as `arena solve --save` writes.
        file: File;
    }
}

pub(crate) struct SavedPolicy(Rc<Policy>);

impl Bot for SavedPolicy {
    const NAME: &str = "policy";
    const ABOUT: &str = "Plays by a table of probabilities.";
    type Game = Tree;
    type Params = TableParams;

    fn new(setup: &Setup<Self>) -> Result<Self, Refusal> {
        let read = || policy_file::read(setup.rules, &setup.params.file.text());
        setup.cached(read).map(Self).map_err(|why| Refusal::of("file", why))
    }

    fn act(&mut self, view: &View, rng: &mut Rng) -> Choice {
        draw(&self.0, view, rng)
    }

    fn probabilities(&mut self, view: &View) -> Vec<(Choice, f64)> {
        shares(&self.0, view)
    }
}

pub(crate) struct ThesisTables(Rc<Policy>);

impl Bot for ThesisTables {
    const NAME: &str = "thesis-tables";
    const ABOUT: &str = "Plays Tables 1 and 2 of the thesis that introduced kuhn-raise.";
    const GAMES: &[&str] = &["kuhn-raise"];
    type Game = Tree;
    type Params = ();

    fn new(setup: &Setup<Self>) -> Result<Self, Refusal> {
        let tables = include_str!("../thesis-tables.toml");
        setup.cached(|| policy_file::read(setup.rules, tables)).map(Self)
    }

    fn act(&mut self, view: &View, rng: &mut Rng) -> Choice {
        draw(&self.0, view, rng)
    }

    fn probabilities(&mut self, view: &View) -> Vec<(Choice, f64)> {
        shares(&self.0, view)
    }
}
