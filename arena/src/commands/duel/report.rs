//! What `arena duel` prints.

use std::path::Path;

use arena_engine::{DuelStanding, DuelTerms};
use arena_results::Cost;
use arena_results::render::{self, Column, Format, Grid, blank_or, count, paragraph};
use arena_scoring::{Conclusion, Score};
use serde_json::json;

pub(super) struct DuelReport<'a>(pub(super) DuelStanding<'a>);

impl DuelReport<'_> {
    /// With the bots' `costs`, and the `file` in which it is stored.
    pub(super) fn render(&self, costs: &[Cost], file: Option<&Path>, format: Format) -> String {
        match format {
            Format::Json => {
                let mut all = json!(self.0);
                file.iter().for_each(|file| all["file"] = file.to_string_lossy().into());
                if !costs.is_empty() {
                    all["costs"] = json!(costs);
                }
                render::json(&all)
            }
            Format::Csv => self.row(costs).render(format),
            Format::Table | Format::Markdown | Format::Latex => {
                String::from_iter(self.sentences().map(|sentence| paragraph(&sentence, format)))
                    + &render::costs(render::SPENT, costs, format)
            }
        }
    }

    /// One line for a terminal, while the duel goes on.
    pub(super) fn progress(&self) -> String {
        format!(
            "{} {}: {}",
            self.gauge(),
            count(self.0.cycles, "cycle", "cycles"),
            self.figures("")
        )
    }

    /// The interval as a bar, with zero in the middle and the margin as brackets.
    fn gauge(&self) -> String {
        const HALF: i32 = 9;
        let ends = [self.0.low, self.0.high, self.0.difference].into_iter().flatten();
        let reach = ends.fold(1.5 * self.0.terms.margin, |reach, end| end.abs().max(reach));
        let cell = |value: f64| (value / reach * f64::from(HALF)).round() as i32;
        let bar = self.0.low.map_or(-HALF, cell)..=self.0.high.map_or(HALF, cell);
        let margin = cell(self.0.terms.margin);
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
        let scale = [self.0.terms.margin, self.0.difference.unwrap_or(0.0)].into_iter();
        let decimals =
            if self.0.terms.score == Score::Elo { 0 } else { render::decimals(scale, 4) };
        let sign = if value > 0.0 { "+" } else { "" };
        format!("{sign}{}", render::rounded(Some(value), decimals))
    }

    /// It starts with a space.
    fn unit(&self) -> String {
        if self.0.terms.score == Score::Elo {
            " Elo".to_owned()
        } else {
            format!(" per {}", self.0.terms.unit)
        }
    }

    fn has_no_width(&self) -> bool {
        self.0.exact && self.0.low.is_some() && self.0.low == self.0.high
    }

    /// The difference, then `unit`, then the interval.
    fn figures(&self, unit: &str) -> String {
        let Some(difference) = self.0.difference else { return "nothing yet".to_owned() };
        let range = match [self.0.low, self.0.high].map(|end| end.map(|end| self.figure(end))) {
            _ if self.has_no_width() => "exact".to_owned(),
            [Some(low), Some(high)] => format!("{low} to {high}"),
            [Some(low), None] => format!("at least {low}"),
            [None, Some(high)] => format!("at most {high}"),
            [None, None] => "no limits yet".to_owned(),
        };
        format!("{}{unit} ({range})", self.figure(difference))
    }

    fn sentences(&self) -> impl Iterator<Item = String> {
        let DuelTerms { bot, rival, against, confidence, margin, seed, title, .. } = self.0.terms;
        let finding = match self.0.verdict {
            Conclusion::Better => format!("Better: {bot} is stronger than {rival}"),
            Conclusion::Worse => format!("Worse: {bot} is weaker than {rival}"),
            Conclusion::Equal => {
                let margin = arena_games::text::number(*margin);
                format!("Equal: {bot} is within {margin}{} of {rival}", self.unit())
            }
            Conclusion::Undecided => match self.0.leans {
                Some(Conclusion::Better) => format!("Undecided: {bot} leans stronger than {rival}"),
                Some(_) => format!("Undecided: {bot} leans weaker than {rival}"),
                None => format!("Undecided: {bot} leans neither way from {rival}"),
            },
        };
        let finding = match self.0.disqualified {
            Some(offender) if self.0.verdict == Conclusion::Undecided => {
                format!("{finding}, but {offender} has too many faults")
            }
            Some(offender) => format!("{finding}, as {offender} has too many faults"),
            None if against.is_empty() => finding,
            None => format!("{finding}, against {}", arena_games::text::join(against)),
        };
        let basis = match (self.has_no_width(), self.0.approximate) {
            (true, _) => String::new(),
            (_, true) => format!(", with about {confidence}% confidence"),
            _ => format!(", with {confidence}% confidence"),
        };
        let remarks = [
            (self.0.exact, "Every cycle was the same."),
            (
                self.0.approximate,
                "This verdict is approximate: --method mixture can miss rare results.",
            ),
        ];
        let remarks = remarks.into_iter().filter(|it| it.0).map(|it| it.1.to_owned());
        let (matches, cycles) =
            (count(self.0.matches, "match", "matches"), count(self.0.cycles, "cycle", "cycles"));
        let difference = format!("Difference: {}{basis}", self.figures(&self.unit()));
        let extent = render::headline(title, &format!(", {matches} in {cycles}, seed {seed}"));
        [format!("{finding}."), difference]
            .into_iter()
            .chain(self.in_display_unit())
            .chain(remarks)
            .chain([extent])
    }

    /// Head to head the difference is twice what the bot wins, and poker players quote the latter.
    fn in_display_unit(&self) -> Option<String> {
        let DuelTerms { bot, against, display_unit, unit, .. } = self.0.terms;
        let shown = display_unit.as_ref()?;
        let (subject, share) =
            if against.is_empty() { (format!("{bot} wins"), 0.5) } else { ("That is".into(), 1.0) };
        let [middle, low, high] = [self.0.difference, self.0.low, self.0.high]
            .map(|figure| Some(format!("{:+.0}", share * shown.show(figure?).figure)));
        let range = low.zip(high).filter(|_| !self.has_no_width());
        let range = range.map(|(low, high)| format!(" ({low} to {high})")).unwrap_or_default();
        Some(format!("{subject} {} {} per {unit}{range}", middle?, shown.name))
    }

    fn row(&self, costs: &[Cost]) -> Grid {
        let cells = [
            (Column::text("bot"), self.0.terms.bot.clone()),
            (Column::text("rival"), self.0.terms.rival.clone()),
            (Column::figures("verdict"), self.0.verdict.name().to_owned()),
            (Column::figures("difference"), blank_or(self.0.difference)),
            (Column::figures("low"), blank_or(self.0.low)),
            (Column::figures("high"), blank_or(self.0.high)),
            (Column::figures("exact"), self.0.exact.to_string()),
            (Column::figures("cycles"), self.0.cycles.to_string()),
            (Column::figures("matches"), self.0.matches.to_string()),
            (Column::figures("seed"), self.0.terms.seed.to_string()),
        ];
        let shown =
            self.0.displayed.as_ref().map(|it| (Column::figures(&it.unit), it.figure.to_string()));
        let doubts = [
            (Column::figures("leans"), blank_or(self.0.leans.map(Conclusion::name))),
            (Column::figures("approximate"), self.0.approximate.to_string()),
        ];
        let DuelTerms { bot, rival, .. } = self.0.terms;
        let spent =
            [("spent", bot), ("rival spent", rival)].into_iter().flat_map(|(who, label)| {
                let cells = render::cost_cells(costs, label).into_iter();
                cells.map(move |(name, cell)| (Column::figures(format!("{who} {name}")), cell))
            });
        let (columns, row) = cells.into_iter().chain(shown).chain(doubts).chain(spent).unzip();
        Grid { columns, rows: vec![row] }
    }
}
