//! `arena build`

use std::path::{Path, PathBuf};

use arena_engine::{BuildOptions, Built, Engine, Result, TimeLimit};
use arena_games::text;
use arena_results::render::printable;
use clap::ValueHint;

use crate::output::{self, quoted};

/// Build a bot in C, C++ or Rust into a library, or into a WebAssembly module
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  arena build mine
  arena build mine --wasm --out mine.wasm")]
pub(crate) struct BuildArgs {
    /// The bot's folder or zip
    #[arg(value_hint = ValueHint::DirPath)]
    folder: PathBuf,

    /// Make a module, which runs on every system
    #[arg(long)]
    wasm: bool,

    /// The file to write [default: libFOLDER.so or FOLDER.wasm, here]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,

    /// Time for the build [default: 5m]
    #[arg(long, value_name = "TIME")]
    build_time: Option<TimeLimit>,
}

pub(crate) fn run(engine: &Engine, args: &BuildArgs) -> Result<()> {
    let options = BuildOptions { time: args.build_time, ..BuildOptions::default() };
    match arena_engine::build(engine, &args.folder, args.wasm, args.out.as_deref(), options)? {
        Built::File(path, bots) => {
            let names = text::join(&Vec::from_iter(bots.iter().map(|bot| &bot.name)));
            let path = quoted(&Path::new(".").join(path.strip_prefix(".").unwrap_or(&path)));
            output::print_lines(&format!(
                "Built {path}, which has {}. Next:\n\n  arena check {path}",
                printable(&names)
            ))
        }
        Built::Failed(error, printed) => {
            output::quotation(&printed).inspect(|text| output::note_lines(text));
            Err(error)
        }
    }
}
