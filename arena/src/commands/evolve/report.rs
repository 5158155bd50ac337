//! What `arena evolve` prints.

use arena_engine::{Champions, Progress, Strength};
use arena_results::render::{self, Column, Format, Grid};
use serde_json::{Value, json};

pub(super) struct EvolutionReport<'a> {
    pub(super) progress: &'a Progress,
    /// Generation 0, then the fixed opponents.
    pub(super) baselines: Vec<&'a str>,
    pub(super) champions: Champions,
}

pub(super) fn figure(strength: Strength) -> String {
    format!("{:+.3} ({:.0}%)", strength.payoff, 100.0 * strength.won)
}

impl EvolutionReport<'_> {
    pub(super) fn render(&self, format: Format) -> String {
        let titled = |title, grid: Grid| render::paragraph(title, format) + &grid.render(format);
        match format {
            Format::Json => render::json(&self.json()),
            Format::Csv => self.history(|strength| strength.payoff.to_string()).render(format),
            Format::Table | Format::Markdown | Format::Latex => {
                let history =
                    titled("The elite's mean payoff (and games won) against", self.history(figure));
                let balance = self
                    .balance()
                    .map(|grid| titled("Balance: games won by each row's champion", grid));
                [history].into_iter().chain(balance).collect::<Vec<_>>().join("\n")
            }
        }
    }

    fn roles(&self) -> impl Iterator<Item = &str> {
        self.progress.species.iter().map(|species| species.role.as_str())
    }

    fn history(&self, cell: impl Fn(Strength) -> String) -> Grid {
        let columns = [Column::figures("Cycle")]
            .into_iter()
            .chain(self.baselines.iter().copied().map(Column::figures));
        let rows = self.progress.strengths.iter().enumerate().map(|(cycle, strengths)| {
            [cycle.to_string()].into_iter().chain(strengths.iter().copied().map(&cell)).collect()
        });
        Grid { columns: columns.collect(), rows: rows.collect() }
    }

    /// Where the roles fall in two camps, only the first has rows and only the second columns.
    fn balance(&self) -> Option<Grid> {
        let (first, roles): (_, Vec<_>) = (self.champions.balance.first()?, self.roles().collect());
        let (met, unmet): (Vec<_>, Vec<_>) =
            (0..roles.len()).partition(|&other| first[other].is_some());
        let all: Vec<_> = (0..roles.len()).collect();
        let (rows, columns) = if unmet.len() > 1 { (&unmet, &met) } else { (&all, &all) };
        let row = |&own: &usize| {
            let won = |&other: &usize| {
                self.champions.balance[own][other]
                    .map_or("-".to_owned(), |each| format!("{:.0}%", 100.0 * each.won))
            };
            [roles[own].to_owned()].into_iter().chain(columns.iter().map(won)).collect()
        };
        let headings = columns.iter().map(|&other| Column::figures(roles[other]));
        let columns = [Column::text("")].into_iter().chain(headings).collect();
        (!met.is_empty()).then(|| Grid { columns, rows: rows.iter().map(row).collect() })
    }

    fn json(&self) -> Value {
        let strengths = self.progress.strengths.iter().enumerate().flat_map(|(cycle, strengths)| {
            self.baselines.iter().zip(strengths).map(move |(against, Strength { payoff, won })| {
                json!({ "cycle": cycle, "against": against, "payoff": payoff, "won": won })
            })
        });
        let champions = self
            .roles()
            .zip(&self.champions.params)
            .map(|(role, params)| json!({ "role": role, "params": params }));
        let balance = self.roles().zip(&self.champions.balance).flat_map(|(role, row)| {
            self.roles().zip(row).filter_map(move |(against, strength)| {
                let Strength { payoff, won } = (*strength)?;
                Some(json!({ "role": role, "against": against, "payoff": payoff, "won": won }))
            })
        });
        json!({
            "seed": self.progress.seed,
            "cycles": self.progress.cycles(),
            "strengths": strengths.collect::<Value>(),
            "champions": champions.collect::<Value>(),
            "balance": balance.collect::<Value>(),
        })
    }
}
