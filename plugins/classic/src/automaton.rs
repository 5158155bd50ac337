//! Finite automata, given as a table of states.

use std::rc::Rc;

use arena_sdk::matrix::{COOPERATE, DEFECT, Matrix, Move, TWO_BY_TWO, View};
use arena_sdk::{Bot, Preset, Refusal, Rng, Setup};

arena_sdk::params! {
    pub(crate) struct Params {
        /// The states, from state 0, such as C01/D01. Each is a move, then the next state after the
        /// opponent's C and after its D. Past ten states, write the two as in C3-12.
        table: String;
    }
}

#[derive(Clone, Copy)]
struct State {
    plays: Move,
    /// By the opponent's move.
    next: [usize; 2],
}

pub(crate) struct Automaton {
    states: Rc<Vec<State>>,
    current: usize,
}

impl Bot for Automaton {
    const NAME: &str = "automaton";
    const ABOUT: &str = "Follows your own table of states.";
    const GAMES: &[&str] = &[TWO_BY_TWO];
    type Game = Matrix;
    type Params = Params;

    fn new(setup: &Setup<Self>) -> Result<Self, Refusal> {
        let parsed = || parse(&setup.params.table).map_err(|reason| Refusal::of("table", reason));
        Ok(Self { states: setup.cached(parsed)?, current: 0 })
    }

    fn act(&mut self, view: &View, _: &mut Rng) -> Move {
        if let Some(round) = view.last() {
            self.current = self.states[self.current].next[round.theirs.index()];
        }
        self.states[self.current].plays
    }

    fn presets() -> Vec<Preset> {
        let rows = include_str!("automata.txt").lines().filter(|line| !line.starts_with('#'));
        rows.map(|row| {
            let cells: Vec<&str> = row.split('|').map(str::trim).collect();
            let [id, name, table, about] = cells[..] else { panic!("bad row: {row}") };
            let (id, note) = id.strip_suffix('*').map_or((id, ""), |id| (id, " (Reconstructed.)"));
            Preset::new(name, format!("{about}{note}")).alias(id).fix("table", table)
        })
        .collect()
    }
}

fn parse(table: &str) -> Result<Vec<State>, String> {
    let tokens: Vec<&str> = table.split('/').flat_map(str::split_whitespace).collect();
    if tokens.is_empty() {
        return Err("there are no states".to_owned());
    }
    let read = |(index, token): (usize, &&str)| match parse_state(token) {
        None => Err(format!("state {index} is `{token}`, not C or D and two states, as in C01")),
        Some(state) if state.next.iter().any(|&next| next >= tokens.len()) => Err(format!(
            "state {index} (`{token}`) leads past state {}, which is the last",
            tokens.len() - 1
        )),
        Some(state) => Ok(state),
    };
    tokens.iter().enumerate().map(read).collect()
}

fn parse_state(token: &str) -> Option<State> {
    let (letter, targets) = token.split_at_checked(1)?;
    let plays = match letter {
        "C" | "c" => COOPERATE,
        "D" | "d" => DEFECT,
        _ => return None,
    };
    let digits = || targets.split_at_checked(1).filter(|_| targets.len() == 2);
    let (after_c, after_d) = targets.split_once('-').or_else(digits)?;
    Some(State { plays, next: [after_c.parse().ok()?, after_d.parse().ok()?] })
}
