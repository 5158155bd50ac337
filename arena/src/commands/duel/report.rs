//! A duel's evidence, in the units that users read.

use arena_results::render::{self, Column, Format, Grid, blank_or, count, paragraph};
use arena_scoring::{Conclusion, Method, Score};
use serde::Serialize;

use super::pairing::{BOT, RIVAL};
use super::trial::Trial;

/// What is fixed before the first match.
#[derive(Serialize)]
pub(super) struct Terms {
    pub(super) game: String,
    pub(super) bot: String,
    pub(super) rival: String,
    pub(super) against: Vec<String>,
    pub(super) score: Score,
    pub(super) method: Method,
    /// In percent.
    pub(super) confidence: f64,
    pub(super) margin: f64,
    pub(super) seed: u64,
    #[serde(skip)]
    pub(super) title: String,
    #[serde(skip)]
    pub(super) unit: &'static str,
}

#[derive(Serialize)]
pub(super) struct Report<'a> {
    #[serde(flatten)]
    terms: &'a Terms,
    verdict: Conclusion,
    /// `None` before the first cycle.
    difference: Option<f64>,
    /// `None` where a rating has no limit.
    low: Option<f64>,
    high: Option<f64>,
    exact: bool,
    cycles: u64,
    matches: u64,
    faults: u64,
    rival_faults: u64,
    disqualified: Option<&'a str>,
}

/// The lead in points per game of a bot that is `elo` stronger.
pub(super) fn lead_at(elo: f64) -> f64 {
    (elo * std::f64::consts::LN_10 / 800.0).tanh()
}

fn elo_at(lead: f64) -> f64 {
    lead.atanh() * 800.0 / std::f64::consts::LN_10
}

impl<'a> Report<'a> {
    pub(super) fn of(terms: &'a Terms, trial: &Trial) -> Self {
        let evidence = &trial.evidence;
        let (mean, interval) = (evidence.mean(), evidence.interval());
        let [difference, low, high] = match terms.score {
            Score::Elo => {
                // Half a draw keeps a clean sweep finite, as in a league.
                let tempered = mean * trial.matches as f64 / (trial.matches as f64 + 0.5);
                let middle = if mean.abs() < 1.0 { mean } else { tempered };
                [middle, interval.low.min(middle), interval.high.max(middle)].map(elo_at)
            }
            _ => [mean, interval.low, interval.high],
        }
        .map(|figure| Some(figure).filter(|figure| figure.is_finite() && trial.matches > 0));
        let labels = [&terms.bot, &terms.rival].into_iter().chain(&terms.against);
        Self {
            terms,
            verdict: trial.conclusion(),
            difference,
            low,
            high,
            exact: evidence.is_exact(),
            cycles: evidence.samples(),
            matches: trial.matches,
            faults: trial.conduct[BOT].faults,
            rival_faults: trial.conduct[RIVAL].faults,
            disqualified: trial.disqualified().and_then(|bot| labels.map(String::as_str).nth(bot)),
        }
    }

    pub(super) fn render(&self, format: Format) -> String {
        match format {
            Format::Json => render::json(self),
            Format::Csv => self.row().render(format),
            Format::Table | Format::Markdown => {
                self.sentences().map(|sentence| paragraph(&sentence, format)).concat()
            }
        }
    }

    /// One line for a terminal, while the duel goes on.
    pub(super) fn progress(&self) -> String {
        format!("{} {}: {}", self.gauge(), count(self.cycles, "cycle", "cycles"), self.figures(""))
    }

    /// The interval as a bar, with zero in the middle and the margin as brackets.
    fn gauge(&self) -> String {
        const HALF: i32 = 9;
        let ends = [self.low, self.high, self.difference].into_iter().flatten();
        let reach = ends.fold(1.5 * self.terms.margin, |reach, end| end.abs().max(reach));
        let cell = |value: f64| (value / reach * f64::from(HALF)).round() as i32;
        let bar = self.low.map_or(-HALF, cell)..=self.high.map_or(HALF, cell);
        let margin = cell(self.terms.margin);
        let mark = |at: i32| match at {
            0 => '|',
            _ if at == -margin => '[',
            _ if at == margin => ']',
            _ if bar.contains(&at) => '=',
            _ => '.',
        };
        (-HALF..=HALF).map(mark).collect()
    }

    fn figure(&self, value: f64) -> String {
        let scale = [self.terms.margin, self.difference.unwrap_or(0.0)].into_iter();
        let decimals = if self.terms.score == Score::Elo { 0 } else { render::decimals(scale, 4) };
        let sign = if value > 0.0 { "+" } else { "" };
        format!("{sign}{}", render::rounded(Some(value), decimals))
    }

    /// It starts with a space.
    fn unit(&self) -> String {
        if self.terms.score == Score::Elo {
            " Elo".to_owned()
        } else {
            format!(" per {}", self.terms.unit)
        }
    }

    /// The difference, then `unit`, then the interval.
    fn figures(&self, unit: &str) -> String {
        let Some(difference) = self.difference else { return "nothing yet".to_owned() };
        let range = match [self.low, self.high].map(|end| end.map(|end| self.figure(end))) {
            _ if self.exact => "exact".to_owned(),
            [Some(low), Some(high)] => format!("{low} to {high}"),
            [Some(low), None] => format!("at least {low}"),
            [None, Some(high)] => format!("at most {high}"),
            [None, None] => "no limits yet".to_owned(),
        };
        format!("{}{unit} ({range})", self.figure(difference))
    }

    fn sentences(&self) -> [String; 3] {
        let Terms { bot, rival, against, confidence, margin, seed, title, .. } = self.terms;
        let finding = match self.verdict {
            Conclusion::Better => format!("Better: {bot} is stronger than {rival}"),
            Conclusion::Worse => format!("Worse: {bot} is weaker than {rival}"),
            Conclusion::Equal => {
                let margin = arena_games::text::number(*margin);
                format!("Equal: {bot} is within {margin}{} of {rival}", self.unit())
            }
            Conclusion::Undecided => format!("Undecided: {bot} is not yet told apart from {rival}"),
        };
        let finding = match self.disqualified {
            Some(offender) => format!("{finding}, as {offender} has too many faults"),
            None if against.is_empty() => finding,
            None => format!("{finding}, against {}", arena_games::text::join(against)),
        };
        let basis = if self.exact {
            ": every cycle was the same".to_owned()
        } else {
            format!(", with {confidence}% confidence")
        };
        let (matches, cycles) =
            (count(self.matches, "match", "matches"), count(self.cycles, "cycle", "cycles"));
        [
            format!("{finding}."),
            format!("Difference: {}{basis}", self.figures(&self.unit())),
            render::headline(title, &format!(", {matches} in {cycles}, seed {seed}")),
        ]
    }

    fn row(&self) -> Grid {
        let cells = [
            (Column::text("bot"), self.terms.bot.clone()),
            (Column::text("rival"), self.terms.rival.clone()),
            (Column::figures("verdict"), self.verdict.name().to_owned()),
            (Column::figures("difference"), blank_or(self.difference)),
            (Column::figures("low"), blank_or(self.low)),
            (Column::figures("high"), blank_or(self.high)),
            (Column::figures("exact"), self.exact.to_string()),
            (Column::figures("cycles"), self.cycles.to_string()),
            (Column::figures("matches"), self.matches.to_string()),
            (Column::figures("seed"), self.terms.seed.to_string()),
        ];
        let (columns, row) = cells.into_iter().unzip();
        Grid { columns, rows: vec![row] }
    }
}
