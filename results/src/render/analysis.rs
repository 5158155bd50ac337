//! The analyses, as sections after the standings or as further columns of their CSV.

use super::columns::Columns;
use super::figures::percent;
use super::{Format, blank_or, decimals, paragraph, rounded};
use crate::Line;
use crate::analysis::{Analysis, CycleLine, Dynamics, NashLine, Takeovers, WinCycles};

/// A section for each analysis that was made, after a blank line.
pub(super) fn sections(analysis: &Analysis, format: Format) -> String {
    let sections = [
        analysis.cycles.as_ref().map(|answer| cycles(answer, format)),
        analysis.nash.as_ref().map(|answer| nash(answer, format)),
        analysis.replicator.as_ref().map(|answer| replicator(answer, format)),
        analysis.moran.as_ref().map(|answer| moran(answer, format)),
    ];
    sections.into_iter().flatten().map(|section| format!("\n{section}")).collect()
}

fn chain(cycle: &CycleLine) -> String {
    let round = cycle.bots.iter().chain(cycle.bots.first());
    round.map(String::as_str).collect::<Vec<_>>().join(" beats ")
}

fn cycles(cycles: &WinCycles, format: Format) -> String {
    let basis = if cycles.tested { "wins too clear to be luck" } else { "wins, which may be luck" };
    if cycles.found.is_empty() {
        return paragraph(&format!("No bots beat each other in a cycle, by {basis}."), format);
    }
    let narrowest = |cycle: &CycleLine| cycle.leads.iter().copied().reduce(f64::min);
    let decimals = decimals(cycles.found.iter().filter_map(narrowest), 4);
    let mut columns = Columns::of(&cycles.found);
    columns.text("Cycle", chain);
    columns.figures("Least lead", |cycle| rounded(narrowest(cycle), decimals));
    paragraph(&format!("Cycles of {basis}"), format) + &columns.grid.render(format)
}

fn nash(lines: &[NashLine], format: Format) -> String {
    let decimals = decimals(lines.iter().map(|line| line.score), 4);
    let mut columns = Columns::of(lines);
    columns.figures("#", |line| line.rank);
    columns.text("Bot", |line| &line.bot);
    columns.figures("Score", |line| rounded(Some(line.score), decimals));
    columns.figures("Weight", |line| percent(line.weight));
    if columns.any(|line| line.support.is_some()) {
        columns.figures("In resampled mixes", |line| blank_or(line.support.map(percent)));
    }
    paragraph("Nash averaging: scores against the mix of bots that none can beat", format)
        + &columns.grid.render(format)
}

fn replicator(dynamics: &Dynamics, format: Format) -> String {
    const EARLIER_MOMENTS: [usize; 3] = [10, 30, 100];
    let mut columns = Columns::of(&dynamics.bots);
    columns.lines.sort_by(|a, b| b.mean.total_cmp(&a.mean));
    columns.text("Bot", |line| &line.bot);
    let last = dynamics.times.len().saturating_sub(1);
    for moment in EARLIER_MOMENTS.into_iter().chain([last]) {
        let Some(&time) = dynamics.times.get(moment) else { continue };
        let heading = format!("At {}", rounded(Some(time), decimals([time].into_iter(), 2)));
        columns.figures(&heading, |line| percent(line.shares[moment]));
    }
    columns.figures("Mean", |line| percent(line.mean));
    paragraph("Replicator dynamics: shares of a population over time, from equal shares", format)
        + &columns.grid.render(format)
}

fn moran(takeovers: &Takeovers, format: Format) -> String {
    let Takeovers { population, selection, bots, simulated, mutation } = takeovers;
    let mut columns = Columns::of(bots);
    columns.lines.sort_by(|a, b| b.share.total_cmp(&a.share));
    columns.text("Bot", |line| &line.bot);
    columns.figures("Time held", |line| percent(line.share));
    if let Some(simulated) = simulated {
        let own = |line: &crate::analysis::MoranLine| {
            simulated.bots.iter().find(|own| own.bot == line.bot).map(|own| percent(own.mean))
        };
        columns.figures("Simulated", |line| blank_or(own(line)));
    }
    columns.figures("Mean fixation", |line| {
        // Against its own kind, a mutant has the chance of drift.
        let others = line.fixation.iter().sum::<f64>() - 1.0 / f64::from(*population);
        if bots.len() > 1 {
            format!("{:.2}%", 100.0 * others.max(0.0) / (bots.len() - 1) as f64)
        } else {
            "-".to_owned()
        }
    });
    columns.figures("Invades", |line| line.invades);
    columns.figures("Invaded by", |line| line.invaded_by);
    let title =
        format!("Moran process: population {population}, selection {selection}, rare mutants");
    let note = simulated.as_ref().zip(*mutation).map(|(simulated, rate)| {
        let generations = simulated.times.last().copied().unwrap_or_default();
        paragraph(&format!("Simulated: its mean share over {generations} generations, in which a child mutates with a chance of {rate}."), format)
    });
    paragraph(&title, format) + &columns.grid.render(format) + &note.unwrap_or_default()
}

/// Adds each bot's figures to the CSV of the standings.
pub(super) fn add_columns(columns: &mut Columns<'_, Line>, analysis: &Analysis) {
    if let Some(WinCycles { found, .. }) = &analysis.cycles {
        columns.text("cycle", |line| {
            blank_or(found.iter().find(|cycle| cycle.bots.contains(&line.bot)).map(chain))
        });
    }
    if let Some(nash) = &analysis.nash {
        let own = |line: &Line| nash.iter().find(|own| own.bot == line.bot);
        columns.figures("nash score", |line| blank_or(own(line).map(|own| own.score)));
        columns.figures("nash weight", |line| blank_or(own(line).map(|own| own.weight)));
        columns.figures("nash support", |line| blank_or(own(line).and_then(|own| own.support)));
    }
    if let Some(Dynamics { bots, .. }) = &analysis.replicator {
        let own = |line: &Line| bots.iter().find(|own| own.bot == line.bot);
        columns.figures("replicator share", |line| blank_or(own(line).map(|own| own.share)));
        columns.figures("replicator mean", |line| blank_or(own(line).map(|own| own.mean)));
    }
    if let Some(Takeovers { bots, .. }) = &analysis.moran {
        let own = |line: &Line| bots.iter().find(|own| own.bot == line.bot);
        columns.figures("moran share", |line| blank_or(own(line).map(|own| own.share)));
        columns.figures("invades", |line| blank_or(own(line).map(|own| own.invades)));
        columns.figures("invaded by", |line| blank_or(own(line).map(|own| own.invaded_by)));
    }
}
