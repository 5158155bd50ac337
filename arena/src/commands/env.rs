//! `arena env`, through which the Python package's environments play.
//!
//! It prints a line of JSON that describes the environment, and then answers each line of stdin with one. An
//! empty line asks for a step, and is answered by an empty line unless there were faults.

use std::io::{self, BufRead};
use std::num::NonZero;

use arena_engine::{
    Engine, EnvSpec, Environment, Error, InputText, OpponentsSpec, Result, TableFault,
};
use arena_results::render::printable;
use arena_results::secrets;
use clap::Args;
use serde::Deserialize;
use serde_json::json;

use crate::args::{self, LimitArgs, PluginArgs};
use crate::{interrupt, output};

/// Serve the Python package's environments
#[derive(Debug, Args)]
pub(crate) struct EnvArgs {
    game: InputText,

    /// The number of bots that the game is built for
    #[arg(long, value_name = "N", default_value_t = 2)]
    headcount: usize,

    /// How many matches to play at once
    #[arg(long, value_name = "N", default_value = "1")]
    tables: NonZero<usize>,

    /// Give every seat to a learner
    #[arg(long)]
    self_play: bool,

    /// The most threads [default: the number of cores]
    #[arg(short, long, value_name = "N", value_parser = args::jobs())]
    jobs: Option<NonZero<u16>>,

    #[command(flatten)]
    plugins: PluginArgs,

    #[command(flatten)]
    limits: LimitArgs,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Request {
    Meet(OpponentsSpec),
    /// A table, and one of its learners.
    Render(usize, usize),
    Close,
}

pub(crate) fn run(engine: &Engine, args: &EnvArgs) -> Result<()> {
    let &EnvArgs { headcount, tables, self_play: is_self_play, jobs, .. } = args;
    let (game, sources, limits) =
        (args.game.clone(), args.plugins.sources(), args.limits.or_usual());
    let spec = EnvSpec { game, headcount, tables, is_self_play, sources, jobs, limits };
    interrupt::deferred(|| spec.run(engine, serve))
}

fn serve(environment: &mut Environment<'_>) -> Result<()> {
    output::print(&format!("{}\n", environment.describe()))?;
    for line in io::stdin().lock().lines() {
        let line = line.map_err(|why| Error::failure("read a request", why))?;
        let request = (!line.is_empty()).then(|| serde_json::from_str(&line)).transpose();
        let answer = match request.map_err(Error::input)? {
            None => match environment.step()? {
                faults if faults.is_empty() => String::new(),
                faults => json!({ "faults": Vec::from_iter(faults.into_iter().map(harmless)) })
                    .to_string(),
            },
            Some(Request::Meet(spec)) => {
                spec.bots.iter().for_each(|(typed, _)| secrets::learn_from(typed));
                match environment.meet(&spec) {
                    Err(Error::Input(reason)) => json!({ "refusal": reason }).to_string(),
                    met => json!({ "opponents": met? }).to_string(),
                }
            }
            Some(Request::Render(table, learner)) => {
                let drawing = environment.render(table, learner)?;
                json!({ "drawing": printable_lines(&drawing) }).to_string()
            }
            Some(Request::Close) => break,
        };
        output::print(&if answer.is_empty() {
            "\n".to_owned()
        } else {
            secrets::mask(&answer) + "\n"
        })?;
    }
    Ok(())
}

/// Python prints these texts as they are.
fn harmless(own: TableFault) -> TableFault {
    TableFault { fault: printable(&own.fault), output: printable_lines(&own.output), ..own }
}

fn printable_lines(text: &str) -> String {
    Vec::from_iter(text.lines().map(printable)).join("\n")
}
