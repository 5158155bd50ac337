//! The page of an evolution.

use askama::Template;

use super::Setting;
use super::address::Links;
use super::chart::{Chart, Curve};
use super::figures::{Compact, Precision};
use crate::render::count;

#[derive(Template)]
#[template(path = "evolution.html")]
struct Page<'a> {
    links: Option<Links<'a>>,
    evolution: &'a EvolutionChart,
}

/// What `arena evolve` came to. None of it may hold a folder.
pub struct EvolutionChart {
    /// The page's heading.
    pub title: String,
    /// Generation 0, then the fixed opponents.
    pub baselines: Vec<Baseline>,
    /// The name of each species. A lone one may have none.
    pub roles: Vec<String>,
    /// Each gene's name, with its value in each species.
    pub genes: Vec<(String, Vec<String>)>,
    /// All that decides the result.
    pub settings: Vec<Setting>,
}

/// An opponent, and how the elite did against it after each cycle from 0.
pub struct Baseline {
    /// The opponent.
    pub name: String,
    /// The elite's mean payoff.
    pub payoffs: Vec<f64>,
    /// The share of games that it won.
    pub won: Vec<f64>,
}

impl EvolutionChart {
    /// The whole HTML page.
    pub fn page(&self) -> String {
        super::page::render(&Page { links: None, evolution: self })
    }

    fn cycles(&self) -> u32 {
        self.baselines.first().map_or(0, |first| first.payoffs.len().saturating_sub(1) as u32)
    }

    fn extent(&self) -> String {
        let cycles = count(self.cycles().into(), "cycle", "cycles");
        let genes = count(self.genes.len() as u64, "gene", "genes");
        format!("{genes} in {} species, over {cycles}", self.roles.len())
    }

    fn charts(&self) -> [Chart; 2] {
        let chart = |y_label: &str, is_share, values: fn(&Baseline) -> &[f64]| {
            let curve = |(row, baseline): (usize, &Baseline)| Curve {
                name: format!("against {}", baseline.name),
                row,
                y: values(baseline).iter().map(|&value| Some(Compact(value))).collect(),
            };
            Chart {
                x_label: "Cycle".to_owned(),
                y_label: y_label.to_owned(),
                is_share,
                is_logarithmic: false,
                is_time: false,
                x: (0..=self.cycles()).map(|cycle| Compact(cycle.into())).collect(),
                lines: self.baselines.iter().enumerate().map(curve).collect(),
            }
        };
        [
            chart("Mean payoff", false, |each| &each.payoffs),
            chart("Games won", true, |each| &each.won),
        ]
    }
}

impl Baseline {
    /// The payoff at first and at last, then the share of games won at first and at last.
    fn gains(&self) -> [String; 4] {
        let precision = Precision::of(self.payoffs.iter().copied(), 4);
        let payoff = |value: Option<&f64>| precision.write(value.copied());
        let share = |won: Option<&f64>| Precision(0).write(won.map(|won| 100.0 * won)) + "%";
        let Self { payoffs, won, .. } = self;
        [payoff(payoffs.first()), payoff(payoffs.last()), share(won.first()), share(won.last())]
    }
}
