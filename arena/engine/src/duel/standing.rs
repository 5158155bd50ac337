//! A duel's evidence, in the units that users read.

use arena_results::{DisplayUnit, Displayed};
use arena_scoring::{Conclusion, Method, Score};
use serde::Serialize;

use super::pairing::{BOT, RIVAL};
use super::tally::DuelTally;

/// What is fixed before a duel's first match.
#[derive(Clone, Debug, Serialize)]
pub struct DuelTerms {
    /// The game's name.
    pub game: String,
    /// The label of the bot that the verdict is about.
    pub bot: String,
    /// That of the bot that it is compared with.
    pub rival: String,
    /// Those of their common opponents, if they do not play each other.
    pub against: Vec<String>,
    /// What is compared.
    pub score: Score,
    /// How the interval is found.
    pub method: Method,
    /// In percent.
    pub confidence: f64,
    /// The largest difference that counts as equal.
    pub margin: f64,
    /// The source of all chance.
    pub seed: u64,
    /// The game as it was named.
    #[serde(skip)]
    pub title: String,
    /// What payoffs are averaged over.
    #[serde(skip)]
    pub unit: &'static str,
    /// Whether what one bot gains, the other loses.
    #[serde(skip)]
    pub zero_sum: bool,
    /// The game's own, if payoffs are compared.
    #[serde(skip)]
    pub display_unit: Option<DisplayUnit>,
}

/// How a duel stands.
#[derive(Debug, Serialize)]
pub struct DuelStanding<'a> {
    /// What was asked.
    #[serde(flatten)]
    pub terms: &'a DuelTerms,
    /// What can be said of the bot.
    pub verdict: Conclusion,
    /// If that is undecided, whether the bot has done better or worse so far.
    pub leans: Option<Conclusion>,
    /// Whether the method can fall short of the confidence.
    pub approximate: bool,
    /// Its lead. `None` before the first cycle.
    pub difference: Option<f64>,
    /// The same in the game's unit of display, if it has one.
    #[serde(flatten)]
    pub displayed: Option<Displayed>,
    /// The least that the lead can be. `None` where a rating has no limit.
    pub low: Option<f64>,
    /// The most.
    pub high: Option<f64>,
    /// Whether every cycle was the same.
    pub exact: bool,
    /// Those that count.
    pub cycles: u64,
    /// Those of these cycles.
    pub matches: u64,
    /// The bot's forfeits.
    pub faults: u64,
    /// The rival's.
    pub rival_faults: u64,
    /// The label of the bot whose faults ended the duel.
    pub disqualified: Option<&'a str>,
}

/// The lead in points per game of a bot that is `elo` stronger.
pub(super) fn lead_at(elo: f64) -> f64 {
    libm::tanh(elo * std::f64::consts::LN_10 / 800.0)
}

fn elo_at(lead: f64) -> f64 {
    libm::atanh(lead) * 800.0 / std::f64::consts::LN_10
}

impl<'a> DuelStanding<'a> {
    pub(super) fn of(terms: &'a DuelTerms, tally: &DuelTally) -> Self {
        let evidence = &tally.evidence;
        let (verdict, interval) = (tally.conclusion(), evidence.interval());
        // Taking out the luck can move the mean beyond what the payoffs allow.
        let mean = evidence.mean().max(interval.low).min(interval.high);
        let [difference, low, high] = match terms.score {
            Score::Elo => {
                // Half a draw keeps a clean sweep finite, as in a league.
                let tempered = mean * tally.matches as f64 / (tally.matches as f64 + 0.5);
                let middle = if mean.abs() < 1.0 { mean } else { tempered };
                [middle, interval.low.min(middle), interval.high.max(middle)].map(elo_at)
            }
            _ => [mean, interval.low, interval.high],
        }
        .map(|figure| Some(figure).filter(|figure| figure.is_finite() && tally.matches > 0));
        let labels = [&terms.bot, &terms.rival].into_iter().chain(&terms.against);
        Self {
            terms,
            verdict,
            leans: evidence.leaning().filter(|_| verdict == Conclusion::Undecided),
            approximate: terms.method == Method::Mixture,
            difference,
            displayed: terms.display_unit.as_ref().zip(difference).map(|(unit, it)| unit.show(it)),
            low,
            high,
            exact: evidence.has_repeated(),
            cycles: evidence.samples(),
            matches: tally.matches,
            faults: tally.faults[BOT].faults,
            rival_faults: tally.faults[RIVAL].faults,
            disqualified: tally.disqualified().and_then(|bot| labels.map(String::as_str).nth(bot)),
        }
    }
}
