//! What a league says beyond its means. Every list of bots is in the order of the standings.

use arena_scoring::{
    Meetings, Moran, MoranRun, Mutation, Obstacle, Population, Ranking, Replicator,
};
use serde::Serialize;

/// An analysis that can be asked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Topic {
    /// Bots that beat each other in a circle.
    Cycles,
    /// Nash averaging.
    Nash,
    /// Replicator dynamics.
    Replicator,
    /// Fixation in a Moran process.
    Moran,
}

impl Topic {
    /// Every topic.
    pub const ALL: [Self; 4] = [Self::Cycles, Self::Nash, Self::Replicator, Self::Moran];

    /// The word that users type.
    pub fn name(self) -> &'static str {
        match self {
            Self::Cycles => "cycles",
            Self::Nash => "nash",
            Self::Replicator => "replicator",
            Self::Moran => "moran",
        }
    }
}

/// What is wanted beside the standings.
#[derive(Clone, Debug, Default)]
pub struct SummaryOptions {
    /// Whether to leave the pairs empty. With many bots they take most of the memory.
    pub omits_pairs: bool,
    /// Whether the lines get thinking times, which differ from run to run.
    pub times: bool,
    /// The analyses.
    pub topics: Vec<Topic>,
    /// For [`Topic::Moran`].
    pub population: Population,
    /// To simulate that too. The league's seed is added to its own.
    pub mutation: Option<Mutation>,
}

/// Each topic that was asked for is either here or in `missing`.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Analysis {
    /// For [`Topic::Cycles`].
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cycles: Option<WinCycles>,
    /// For [`Topic::Nash`]. It is ordered by its own scores.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub nash: Option<Vec<NashLine>>,
    /// For [`Topic::Replicator`].
    #[serde(skip_serializing_if = "Option::is_none")]
    pub replicator: Option<Dynamics>,
    /// For [`Topic::Moran`].
    #[serde(skip_serializing_if = "Option::is_none")]
    pub moran: Option<Takeovers>,
    /// The topics that this league cannot answer.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub missing: Vec<Missing>,
}

/// A topic that a league cannot answer.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Missing {
    /// Which.
    pub topic: Topic,
    /// What it needs, as a sentence that follows its name. It may hold labels.
    pub reason: String,
}

/// Cycles that together name every bot that is in one.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct WinCycles {
    /// Whether only wins beyond luck were counted, which needs two samples.
    pub tested: bool,
    /// The cycles.
    pub found: Vec<CycleLine>,
}

/// Each bot beats the next, and the last beats the first.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct CycleLine {
    /// Their labels.
    pub bots: Vec<String>,
    /// How much more each scores than the next when they meet.
    pub leads: Vec<f64>,
}

/// A bot's Nash average.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct NashLine {
    /// Equal scores share a rank.
    pub rank: usize,
    /// Its label.
    pub bot: String,
    /// What it scores against the equilibrium mix, above an even result.
    pub score: f64,
    /// Its weight in the mix.
    pub weight: f64,
    /// How often it has any weight when the cycles are resampled, if they were.
    pub support: Option<f64>,
}

/// The course of a population under replicator dynamics, from equal shares.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Dynamics {
    /// Rising from 0, and closer together at first.
    pub times: Vec<f64>,
    /// One for each bot.
    pub bots: Vec<Trajectory>,
}

/// One bot's part in [`Dynamics`].
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Trajectory {
    /// Its label.
    pub bot: String,
    /// Its share at the end.
    pub share: f64,
    /// Its mean share over the whole time.
    pub mean: f64,
    /// Its share at each of the times.
    pub shares: Vec<f64>,
}

/// Who takes over from whom in a Moran process.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Takeovers {
    /// The number of individuals.
    pub population: u32,
    /// The strength of selection.
    pub selection: f64,
    /// The course of a simulation with mutation, if one was asked for. Its times are generations.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub simulated: Option<Dynamics>,
    /// The chance that a child mutates in that.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mutation: Option<f64>,
    /// One for each bot.
    pub bots: Vec<MoranLine>,
}

/// One bot's part in [`Takeovers`].
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct MoranLine {
    /// Its label.
    pub bot: String,
    /// The share of the time for which it holds the population.
    pub share: f64,
    /// The bots from which its mutant takes over more often than by drift alone.
    pub invades: usize,
    /// The bots that so take over from it.
    pub invaded_by: usize,
    /// The chance that its mutant takes over from each of the bots.
    pub fixation: Vec<f64>,
}

impl Analysis {
    /// Whether nothing was asked for.
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// `labels` are by the indices of `ranking`.
    pub(super) fn of(
        ranking: &Ranking,
        labels: &[&str],
        league: &crate::League,
        options: &SummaryOptions,
    ) -> Self {
        let (is_zero_sum, mutation) = (
            league.zero_sum,
            options
                .mutation
                .map(|own| Mutation { seed: own.seed.wrapping_add(league.seed), ..own }),
        );
        let order =
            ranking.standings.iter().chain(&ranking.panel).map(|standing| standing.bot).collect();
        let bots = RankedBots { meetings: &ranking.meetings, labels, order, is_zero_sum };
        let mut analysis = Self::default();
        for topic in Topic::ALL.into_iter().filter(|topic| options.topics.contains(topic)) {
            let answered = match topic {
                Topic::Cycles => bots.cycles().map(|answer| analysis.cycles = Some(answer)),
                Topic::Nash if !is_zero_sum => {
                    let reason = "needs a zero-sum game; try replicator or moran".to_owned();
                    analysis.missing.push(Missing { topic, reason });
                    continue;
                }
                Topic::Nash => bots.nash().map(|answer| analysis.nash = Some(answer)),
                Topic::Replicator => {
                    bots.dynamics().map(|answer| analysis.replicator = Some(answer))
                }
                Topic::Moran => bots
                    .takeovers(options.population, mutation)
                    .map(|answer| analysis.moran = Some(answer)),
            };
            let missing = |obstacle| Missing { topic, reason: bots.explain(obstacle) };
            analysis.missing.extend(answered.err().map(missing));
        }
        analysis
    }
}

/// The ranked bots.
struct RankedBots<'a> {
    meetings: &'a Meetings,
    labels: &'a [&'a str],
    order: Vec<usize>,
    is_zero_sum: bool,
}

impl RankedBots<'_> {
    fn each<T>(&self, line: impl Fn(usize, String) -> T) -> Vec<T> {
        self.order.iter().map(|&bot| line(bot, self.labels[bot].to_owned())).collect()
    }

    fn cycles(&self) -> Result<WinCycles, Obstacle> {
        let found = self.meetings.cycles(&self.order)?.into_iter().map(|cycle| CycleLine {
            bots: cycle.bots.iter().map(|&bot| self.labels[bot].to_owned()).collect(),
            leads: cycle.leads,
        });
        Ok(WinCycles { tested: self.meetings.can_test(), found: found.collect() })
    }

    fn nash(&self) -> Result<Vec<NashLine>, Obstacle> {
        let nash = self.meetings.nash()?;
        let ahead =
            |own: f64| nash.scores.iter().filter(|&&other| other > own * (1.0 - 1e-6)).count();
        let mut lines = self.each(|index, bot| NashLine {
            rank: 1 + ahead(nash.scores[index]),
            bot,
            score: nash.scores[index],
            weight: nash.weights[index],
            support: nash.support.as_ref().map(|support| support[index]),
        });
        lines.sort_by_key(|line| (line.rank, -(line.weight * 1e4).round() as i32));
        Ok(lines)
    }

    fn dynamics(&self) -> Result<Dynamics, Obstacle> {
        let course = Replicator::of(&self.meetings.payoffs(self.is_zero_sum)?);
        Ok(self.course(course.times, &course.shares, &course.means))
    }

    fn course(&self, times: Vec<f64>, shares: &[Vec<f64>], means: &[f64]) -> Dynamics {
        let bots = self.each(|index, bot| {
            let shares = shares[index].clone();
            let share = shares.last().copied().unwrap_or_default();
            Trajectory { bot, share, mean: means[index], shares }
        });
        Dynamics { times, bots }
    }

    fn takeovers(
        &self,
        population: Population,
        mutation: Option<Mutation>,
    ) -> Result<Takeovers, Obstacle> {
        let payoffs = self.meetings.payoffs(self.is_zero_sum)?;
        let Moran { fixation, shares } = Moran::of(&payoffs, population)?;
        let run =
            mutation.map(|mutation| MoranRun::of(&payoffs, population, mutation)).transpose()?;
        let simulated = run.map(|run| {
            self.course(
                run.generations.into_iter().map(f64::from).collect(),
                &run.shares,
                &run.means,
            )
        });
        let beats_drift = |chance: &f64| chance * f64::from(population.size) > 1.0 + 1e-9;
        let bots = self.each(|index, bot| MoranLine {
            bot,
            share: shares[index],
            invades: fixation[index].iter().copied().filter(beats_drift).count(),
            invaded_by: fixation.iter().map(|row| row[index]).filter(beats_drift).count(),
            fixation: self.order.iter().map(|&resident| fixation[index][resident]).collect(),
        });
        Ok(Takeovers {
            population: population.size,
            selection: population.selection,
            simulated,
            mutation: mutation.map(|it| it.rate),
            bots,
        })
    }

    fn explain(&self, obstacle: Obstacle) -> String {
        match obstacle {
            Obstacle::NoDuels => "needs two-player matches, and there are none".to_owned(),
            Obstacle::NoSelfPlay(bot) => format!(
                "needs each bot's result against itself, and `{}` has none; play a league with \
                 --self-play",
                self.labels[bot]
            ),
            Obstacle::NeverMet(one, other) => format!(
                "needs a result between every two bots, and `{}` has none against `{}`",
                self.labels[one], self.labels[other]
            ),
            Obstacle::TooManyContenders(most) => {
                format!("needs at most {most} bots in or near the equilibrium, and there are more")
            }
            Obstacle::PopulationTooLarge(most) => {
                format!("needs a --population of at most {most} with so many bots")
            }
            Obstacle::TooManyGenerations(most) => {
                format!("needs at most {most} --generations with so many bots and individuals")
            }
            Obstacle::SelectionTooStrong => {
                "needs a smaller --selection or --population for payoffs this far apart".to_owned()
            }
        }
    }
}
