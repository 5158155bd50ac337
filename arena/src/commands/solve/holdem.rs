//! Training a strategy for `cfr-holdem`.

use std::fs::File;
use std::io::BufReader;
use std::path::Path;
use std::time::{Duration, Instant};

use arena_algorithms::holdem::{Plan, Prepared, Strategy, Training};
use arena_engine::{Engine, Error, MemoryLimit, Result, files};
use arena_games::holdem::Holdem;
use arena_games::{Family, text};
use arena_results::render::{self, Column, Format, Grid, count, paragraph};
use serde::Serialize;

use super::args::{Flag, SolveArgs};
use super::destination::check_destination;
use super::solver::Solver;
use crate::{interrupt, output, progress};

pub(super) const SOLVER: Solver = Solver {
    kind: "holdem",
    reads: Holdem::reads,
    takes: &[Flag::Iterations, Flag::Depths, Flag::Seed, Flag::Jobs, Flag::Memory],
    run: |task| train(task.engine, &task.take_rules()?, task.args),
};

/// Those of the shipped strategy.
const USUAL_DEALS: u64 = 30_000_000;
const USUAL_MEMORY: u64 = 1 << 30;
const CHECKPOINT_PERIOD: Duration = Duration::from_secs(120);

#[derive(Serialize)]
struct Trained {
    game: &'static str,
    method: &'static str,
    seed: u64,
    iterations: u64,
    depths: Vec<f32>,
    /// For the flop, the turn and the river.
    buckets: [u8; 3],
    information_sets: usize,
    bytes: usize,
}

fn train(engine: &Engine, rules: &Holdem, args: &SolveArgs) -> Result<()> {
    let path = destination(rules, args)?;
    let checkpoint = path.with_added_extension("checkpoint");
    check_destination(path, Strategy::HEADING, "a hold'em strategy")?;
    check_destination(&checkpoint, Training::HEADING, "a checkpoint")?;
    let (given, seed) = (&args.large.depths, args.large.seed.unwrap_or(0));
    let (main, others) = match given.split_first() {
        Some((&main, others)) => (main, others),
        None => ((rules.stack as f64 / rules.blinds(1).big as f64) as f32, &Plan::USUAL_DEPTHS[..]),
    };
    let memory = args.large.memory.map_or(USUAL_MEMORY, MemoryLimit::bytes);
    let plan = Plan::new(main, others, seed, memory).map_err(Error::input)?;
    let mut trained = Trained {
        game: "holdem",
        method: "mccfr",
        seed,
        iterations: args.iterations.unwrap_or(USUAL_DEALS),
        depths: plan.depths(),
        buckets: plan.buckets(),
        information_sets: plan.information_sets(),
        bytes: 0,
    };
    let mut training = begin(plan, &checkpoint, trained.iterations)?;
    let prepared = args.on_threads(|| {
        let bar = progress::start_bar(0, Training::BOARDS, "boards");
        let prepared = training.prepare(&|| bar.inc(1));
        progress::clear();
        interrupt::deferred(|| {
            run(engine, &mut training, &prepared, trained.iterations, &checkpoint)
        })
        .map(|()| prepared)
    })?;
    trained.iterations = training.deals();
    let bytes = training.strategy(prepared).to_bytes();
    files::replace_with(path, |file| file.write_all(&bytes))?;
    trained.bytes = bytes.len();
    let [path, checkpoint] = [path, &checkpoint].map(output::quoted);
    output::note(format_args!(
        "Saved the strategy as {path}. More --iterations go on from {checkpoint}, which may be deleted"
    ));
    output::print(&trained.render(args.output.format()))
}

fn destination<'a>(rules: &Holdem, args: &'a SolveArgs) -> Result<&'a Path> {
    if rules.seats != 2 {
        return Err(Error::input("only heads-up hold'em can be solved; set `seats=2`"));
    }
    args.save.as_deref().ok_or_else(|| Error::input("name a file for the strategy with --save"))
}

/// Goes on from `checkpoint` if it is there, and is not past the `deals` that are wanted.
fn begin(plan: Plan, checkpoint: &Path, deals: u64) -> Result<Training> {
    if !checkpoint.exists() {
        return Ok(Training::new(plan));
    }
    let resumed =
        File::open(checkpoint).and_then(|file| Training::resume(plan, BufReader::new(file)));
    let refuse = |why: String| {
        Error::Input(format!("{why}. Delete it, or use another --save")).at(checkpoint.display())
    };
    let training = resumed.map_err(|error| refuse(error.to_string()))?;
    let done = count(training.deals(), "deal", "deals");
    if training.is_past(deals) {
        return Err(refuse(format!("it has {done}, which is more than --iterations")));
    }
    output::note(format_args!("Going on from {done} in {}", output::quoted(checkpoint)));
    Ok(training)
}

/// Trains up to so many `deals`, with a checkpoint now and then, at the end and at an interruption.
fn run(
    engine: &Engine,
    training: &mut Training,
    prepared: &Prepared,
    deals: u64,
    checkpoint: &Path,
) -> Result<()> {
    let bar = progress::start_bar(training.deals(), deals, "deals");
    while training.deals() < deals {
        let started = Instant::now();
        training.train(prepared, |done| {
            bar.set_position(done);
            done < deals && started.elapsed() < CHECKPOINT_PERIOD && engine.check().is_ok()
        });
        files::replace_with(checkpoint, |file| training.write_checkpoint(file))?;
        engine.check().inspect_err(|_| {
            progress::clear();
            output::note("Stopped. The same command goes on from here");
        })?;
    }
    progress::clear();
    Ok(())
}

impl Trained {
    fn render(&self, format: Format) -> String {
        let depths = Vec::from_iter(self.depths.iter().map(f32::to_string));
        let [flop, turn, river] = self.buckets;
        match format {
            Format::Json => render::json(self),
            Format::Csv => {
                let columns =
                    ["seed", "iterations", "information_sets", "bytes"].map(Column::figures);
                let row =
                    [self.seed, self.iterations, self.information_sets as u64, self.bytes as u64];
                let rows = vec![row.map(|figure| figure.to_string()).into()];
                Grid { columns: columns.into(), rows }.render(format)
            }
            Format::Table | Format::Markdown | Format::Latex => {
                let sets =
                    count(self.information_sets as u64, "information set", "information sets");
                let sentences = [
                    format!(
                        "holdem: {} of Monte Carlo CFR, seed {}",
                        count(self.iterations, "deal", "deals"),
                        self.seed
                    ),
                    format!("Stacks of {} big blinds", text::join(&depths)),
                    format!(
                        "Buckets: {flop} on the flop, {turn} on the turn and {river} on the river"
                    ),
                    format!("{sets}, in {:.1} MB", self.bytes as f64 / 1e6),
                ];
                sentences.map(|sentence| paragraph(&sentence, format)).concat()
            }
        }
    }
}
