//! Reads what `arena evolve` left in a bot file.

use std::path::Path;

use arena_engine::{BotFile, Error, Progress, Result};
use arena_games::text;
use arena_results::report::{Baseline, EvolutionChart, Redactor};
use toml::Value;

use super::rerun;

pub(super) fn read(path: &Path, title: Option<String>) -> Result<EvolutionChart> {
    let file = BotFile::read(path)?;
    let describe = |progress: Option<Progress>| {
        let progress = progress.ok_or_else(|| Error::input("it holds no evolution"))?;
        describe(&file, progress, title).map_err(Error::Input)
    };
    Progress::of(&file).and_then(describe).map_err(|error| error.at(path.display()))
}

fn describe(
    file: &BotFile,
    progress: Progress,
    title: Option<String>,
) -> Result<EvolutionChart, String> {
    let Progress { seed, mut settings, strengths, species } = progress;
    let redactor = Redactor::default();
    let genes = settings.remove("the list of genes").unwrap_or_default();
    let setting = |name: &str| settings.get(name).map_or("", String::as_str);
    let names: Vec<_> =
        ["generation 0"].into_iter().chain(labels(setting("the list of opponents"))).collect();
    if strengths.is_empty() || strengths.iter().any(|cycle| cycle.len() != names.len()) {
        return Err("its strengths do not fit its opponents".to_owned());
    }
    let baseline = |(index, name): (usize, &str)| Baseline {
        name: redactor.text(name),
        payoffs: strengths.iter().map(|cycle| cycle[index].payoff).collect(),
        won: strengths.iter().map(|cycle| cycle[index].won).collect(),
    };
    let baselines = names.into_iter().enumerate().map(baseline).collect();
    let title =
        title.unwrap_or_else(|| redactor.text(&format!("{} in {}", file.bot, setting("the game"))));

    let value = |role: &str, gene: &str| match file
        .roles
        .get(role)
        .and_then(|own| own.get(gene))
        .or(file.params.get(gene))
    {
        Some(&Value::Float(value)) => text::number(value),
        Some(Value::Integer(value)) => value.to_string(),
        _ => "–".to_owned(),
    };
    let values = |gene| species.iter().map(|species| value(&species.role, gene)).collect();
    settings.insert("--seed".to_owned(), seed.to_string());
    settings.insert("--cycles".to_owned(), (strengths.len() - 1).to_string());
    Ok(EvolutionChart {
        title,
        baselines,
        roles: species.iter().map(|species| redactor.text(&species.role)).collect(),
        genes: genes.split_whitespace().map(|gene| (redactor.text(gene), values(gene))).collect(),
        settings: rerun::in_order(settings, &redactor),
    })
}

/// The labels in `label (hash), label (hash)`. A label may itself hold commas and brackets.
fn labels(list: &str) -> Vec<&str> {
    const HASH_DIGITS: usize = 12;
    let (mut labels, mut start) = (Vec::new(), 0);
    for (end, opening) in list.match_indices(" (") {
        let Some((hash, rest)) = list[end + opening.len()..].split_at_checked(HASH_DIGITS) else {
            continue;
        };
        let rest = rest.strip_prefix("), ").or((rest == ")").then_some(""));
        if let Some(rest) = rest.filter(|_| hash.bytes().all(|digit| digit.is_ascii_hexdigit())) {
            labels.extend(list.get(start..end));
            start = list.len() - rest.len();
        }
    }
    labels
}
