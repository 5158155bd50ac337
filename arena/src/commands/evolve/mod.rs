//! `arena evolve`

mod args;
mod report;

use arena_engine::{Champions, Engine, Evolution, EvolutionStep, Repeat, Result};
use arena_games::text;
use arena_results::render::count;
pub(crate) use args::EvolveArgs;
use report::EvolutionReport;

use crate::{interrupt, output, progress};

pub(crate) fn run(engine: &Engine, args: &EvolveArgs) -> Result<()> {
    let mut evolution = Evolution::prepare(engine, &args.spec())?;
    let ((title, bot, genes), progress) = (evolution.subject(), evolution.progress());
    let genes = count(genes as u64, "gene", "genes");
    let (species, seed) = (progress.species.len(), progress.seed);
    output::note(format_args!(
        "{title}: evolving {genes} of {bot} in {species} species, seed {seed}"
    ));

    let outcome = interrupt::deferred(|| evolve(&mut evolution));
    progress::clear();
    if let Some((games, first)) = evolution.faults() {
        let games = count(*games, "game", "games");
        output::warn(format_args!("individuals had faults in {games}; the first: {first}"));
    }
    evolution.saved().into_iter().for_each(crate::messages::send_file);
    if let Some(path) = evolution.saved().map(output::quoted) {
        output::note(match &outcome {
            Ok(_) => format!("Wrote {path}, which `arena league` takes as a bot."),
            Err(_) => format!("To resume, give the same command with --out {path}"),
        });
    }
    let (progress, baselines) = (evolution.progress(), evolution.baselines());
    let champions = outcome.map_err(|error| error.repeated_by(Repeat::WithSeed(seed)))?;
    let report = EvolutionReport { progress, baselines, champions };
    output::print(&report.render(args.output.format()))
}

fn evolve(evolution: &mut Evolution) -> Result<Champions> {
    loop {
        match evolution.advance()? {
            EvolutionStep::Evolved => {
                let progress = evolution.progress();
                let latest = progress.strengths.last().into_iter().flatten();
                let figures = (latest.zip(evolution.baselines()))
                    .map(|(&each, name)| format!("{} against {name}", report::figure(each)));
                let figures = text::join(&Vec::from_iter(figures));
                output::note(format_args!("Cycle {}: {figures}", progress.cycles()));
            }
            EvolutionStep::LevelledOff(cycles) => {
                let cycles = count(cycles.into(), "cycle", "cycles");
                break output::note(format_args!("Stopping: no gain in {cycles}."));
            }
            EvolutionStep::Complete => break,
        }
    }
    output::note("Choosing the champions.");
    evolution.finish()
}
