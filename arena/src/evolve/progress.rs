//! What an evolution has come to. It is saved in the bot file after every cycle.

use std::collections::BTreeMap;

use arena_games::Seat;
use arena_games::referee::Verdict;
use serde::{Deserialize, Serialize};

use super::genes::Chromosome;

#[derive(Clone, Debug, Deserialize, Serialize)]
pub(crate) struct Progress {
    pub(crate) seed: u64,
    /// Everything else that decides the result, to refuse going on under other terms.
    pub(crate) settings: BTreeMap<String, String>,
    /// After each cycle, from 0: the elite against generation 0, then against each fixed opponent.
    pub(crate) strengths: Vec<Vec<Strength>>,
    pub(crate) species: Vec<Species>,
}

#[derive(Clone, Debug, Deserialize, Serialize)]
pub(crate) struct Species {
    pub(crate) role: String,
    /// The elite of generation 0.
    pub(crate) founders: Vec<Chromosome>,
    /// The elite first.
    pub(crate) population: Vec<Chromosome>,
}

/// The mean of some games.
#[derive(Clone, Copy, Debug, Default, Deserialize, Serialize)]
pub(crate) struct Strength {
    pub(crate) payoff: f64,
    /// The share finished first alone.
    pub(crate) won: f64,
}

impl Strength {
    pub(super) fn of(games: &[(Verdict, Seat)]) -> Self {
        let mean = |values: Vec<f64>| values.iter().sum::<f64>() / values.len().max(1) as f64;
        let has_won = |(verdict, seat): &(Verdict, Seat)| {
            let firsts = verdict.seats.iter().filter(|each| each.place == 1).count();
            f64::from(firsts == 1 && verdict.seats[seat.index()].place == 1)
        };
        Self {
            payoff: mean(
                games
                    .iter()
                    .filter_map(|(verdict, seat)| verdict.seats[seat.index()].payoff)
                    .collect(),
            ),
            won: mean(games.iter().map(has_won).collect()),
        }
    }
}

impl Progress {
    pub(crate) fn cycles(&self) -> u32 {
        self.strengths.len().saturating_sub(1) as u32
    }

    /// Whether the last `patience` cycles have all been no stronger than the best before them.
    pub(crate) fn has_levelled_off(&self, patience: u32) -> bool {
        let total =
            |cycle: &Vec<Strength>| cycle.iter().map(|strength| strength.payoff).sum::<f64>();
        let best = |cycles: &[Vec<Strength>]| cycles.iter().map(total).reduce(f64::max);
        let (earlier, latest) =
            self.strengths.split_at(self.strengths.len().saturating_sub(patience as usize));
        best(latest) <= best(earlier)
    }
}
