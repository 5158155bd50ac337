//! Solving Jogo da Onça.

use std::path::Path;

use arena_algorithms::onca::{LAYERS, LayerSummary, Progress, Solving, Table};
use arena_engine::{Error, MemoryLimit, Result, free_disk, free_memory};
use arena_games::Family;
use arena_games::onca::{Onca, Position};
use arena_results::render::{self, Column, Format, Grid, paragraph};
use indicatif::{HumanBytes, HumanCount};
use serde_json::json;

use super::args::{Flag, SolveArgs};
use super::destination::check_destination;
use super::solver::Solver;
use crate::{output, progress};

pub(super) const SOLVER: Solver = Solver {
    kind: "onca",
    reads: Onca::reads,
    takes: &[Flag::Dogs, Flag::Jobs, Flag::Memory],
    run: |task| solve(task.args),
};

const USUAL_FILE: &str = "onca.table";

fn solve(args: &SolveArgs) -> Result<()> {
    let path = args.save.as_deref().unwrap_or(Path::new(USUAL_FILE));
    let dogs = args.large.dogs.map_or(*LAYERS.end(), usize::from);
    check_destination(path, Table::HEADING, "a table of onca")?;
    let is_new = !path.exists();
    let mut solving = Solving::open(path).map_err(|why| Error::input(why).at(path.display()))?;
    require_room(&solving, dogs, path, args).inspect_err(|_| {
        if is_new {
            std::fs::remove_file(path).ok();
        }
    })?;
    let failed = |error| Error::failure(&format!("write {}", path.display()), error);
    for layer in solving.lacking(dogs) {
        let bar = progress::start_bar(0, 1, &format!("wins with {layer} dogs"));
        let show = |Progress { found, expected }| {
            bar.set_length(expected);
            bar.set_position(found);
        };
        args.on_threads(|| solving.solve_layer(layer, show).map_err(failed))?;
        progress::clear();
        output::note(format_args!(
            "Saved the positions with {layer} dogs in {}",
            output::quoted(path)
        ));
    }
    let table = solving.table();
    let layers = &table.summaries()[..=dogs - LAYERS.start()];
    let start = (dogs == *LAYERS.end()).then(|| table.dogs_win(Position::START));
    output::print(&report(layers, start.transpose().map_err(failed)?, args.output.format()))
}

fn require_room(solving: &Solving, dogs: usize, path: &Path, args: &SolveArgs) -> Result<()> {
    let needs = solving.needs(dogs);
    let memory = args.large.memory.map(MemoryLimit::bytes).into_iter().chain(free_memory()).min();
    let refuse = |what: &str, needed: u64, rest: String| {
        let needed = HumanBytes(needed);
        Err(Error::input(format!("solving up to {dogs} dogs needs {needed} of {what}, {rest}")))
    };
    for (what, needed, free) in
        [("memory", needs.memory, memory), ("disk", needs.disk, free_disk(path))]
    {
        if let Some(free) = free.filter(|&free| free < needed) {
            return refuse(what, needed, format!("and there is {}", HumanBytes(free)));
        }
    }
    // This finds a limit on the process itself, and touches no page.
    let reserved = Vec::<u8>::new().try_reserve_exact(needs.memory as usize);
    reserved
        .or_else(|_| refuse("memory", needs.memory, "which this process may not have".to_owned()))
}

/// `start` is whether the dogs win from the usual position, if the layers tell.
fn report(layers: &[LayerSummary], start: Option<bool>, format: Format) -> String {
    let grid = |headings: [&str; 5], write: fn(u64) -> String| {
        let row = |it: &LayerSummary| {
            [it.dogs as u64, it.placements, it.dogs_to_move, it.jaguar_to_move, it.longest.into()]
                .map(write)
                .into()
        };
        Grid {
            columns: headings.map(Column::figures).into(),
            rows: layers.iter().map(row).collect(),
        }
    };
    match format {
        Format::Json => render::json(&json!({
            "game": "onca", "method": "retrograde", "layers": layers, "dogs_win_from_start": start,
        })),
        Format::Csv => {
            let headings = ["dogs", "placements", "dogs_to_move", "jaguar_to_move", "longest"];
            grid(headings, |figure| figure.to_string()).render(format)
        }
        Format::Table | Format::Markdown | Format::Latex => {
            let headings = ["Dogs", "Placements", "Dogs to move", "Jaguar to move", "Longest"];
            let verdict = start.map(|wins| {
                let outcome = if wins { "the dogs win" } else { "the dogs cannot force a win" };
                format!("\n{}", paragraph(&format!("From the start, {outcome}."), format))
            });
            paragraph("onca: the placements that the dogs win, with no limit on plies", format)
                + &grid(headings, |figure| HumanCount(figure).to_string()).render(format)
                + &verdict.unwrap_or_default()
        }
    }
}
