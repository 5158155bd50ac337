//! What an evolution has come to. It is saved in the bot file after every cycle.

use std::collections::BTreeMap;

use arena_core::Seat;
use serde::{Deserialize, Serialize};

use super::genes::Chromosome;
use crate::error::{Error, Result};
use crate::job::JobResult;
use crate::roster::BotFile;

/// What an evolution has come to.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Progress {
    /// The source of all chance.
    pub seed: u64,
    /// Everything else that decides the result, to refuse going on under other terms.
    pub settings: BTreeMap<String, String>,
    /// After each cycle, from 0: the elite against generation 0, then against each fixed opponent.
    pub strengths: Vec<Vec<Strength>>,
    /// One for each role that the bot plays.
    pub species: Vec<Species>,
}

/// The individuals that are bred for one role.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Species {
    /// Its name, which is empty if the game has no roles.
    pub role: String,
    /// The elite of generation 0.
    pub(crate) founders: Vec<Chromosome>,
    /// The elite first.
    pub(crate) population: Vec<Chromosome>,
}

/// The mean of some games.
#[derive(Clone, Copy, Debug, Default, Deserialize, Serialize)]
pub struct Strength {
    /// Per unit of the game.
    pub payoff: f64,
    /// The share finished first alone.
    pub won: f64,
}

impl Strength {
    pub(super) fn of(games: &[(JobResult, Seat)]) -> Self {
        let mean = |values: Vec<f64>| values.iter().sum::<f64>() / values.len().max(1) as f64;
        let has_won = |(JobResult { verdict, .. }, seat): &(JobResult, Seat)| {
            let firsts = verdict.seats.iter().filter(|each| each.place == 1).count();
            f64::from(firsts == 1 && verdict.seats[seat.index()].place == 1)
        };
        Self {
            payoff: mean(
                games
                    .iter()
                    .filter_map(|(outcome, seat)| outcome.verdict.seats[seat.index()].payoff)
                    .collect(),
            ),
            won: mean(games.iter().map(has_won).collect()),
        }
    }
}

impl Progress {
    /// The evolution that `file` holds, if any.
    pub fn of(file: &BotFile) -> Result<Option<Self>> {
        let read = file.evolution.clone().map(toml::Value::try_into).transpose();
        read.map_err(|error: toml::de::Error| Error::input(error.message()))
    }

    /// Those that are complete.
    pub fn cycles(&self) -> u32 {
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
