//! `arena perft`

use arena_engine::{Error, Result};
use arena_games::onca::{Onca, Position};
use arena_games::{Family, text};
use clap::{Args, value_parser};

use crate::output;

/// Count the move sequences of a given length, to check a move generator
#[derive(Debug, Args)]
#[command(after_help = "\
Examples:
  arena perft onca --depth 8
  arena perft onca --position 'd.d.d....dd.d...d.d..dj..ddd.d. j' --depth 3
  arena perft onca --depth 4 --divide")]
pub(crate) struct PerftArgs {
    /// The game: onca
    game: String,

    /// `d`, `j` or `.` for each of the 31 points, then `j` or `d` to move [default: the start]
    #[arg(long, value_name = "P")]
    position: Option<String>,

    /// The plies in each sequence
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(..=20))]
    #[arg(allow_negative_numbers = true)]
    depth: u32,

    /// Before the total, print each first move with its own count
    #[arg(long)]
    divide: bool,
}

pub(crate) fn run(args: &PerftArgs) -> Result<()> {
    let (name, settings) = arena_portable::paths::split_settings(&args.game);
    if !name.trim().eq_ignore_ascii_case(Onca::NAME) {
        let game = text::excerpt(name);
        return Err(Error::input(format!("perft counts the moves of onca, not of {game}")));
    }
    if !settings.is_empty() {
        let settings = text::excerpt(settings);
        return Err(Error::input(format!("perft takes --position, not settings (`{settings}`)")));
    }
    let position = args.position.as_deref().map_or(Ok(Position::START), str::parse)?;
    let total = match args.depth.checked_sub(1) {
        Some(rest) if args.divide => divide(position, rest)?,
        _ => position.perft(args.depth),
    };
    output::print(&format!("{total}\n"))
}

/// Prints the count of `rest` further plies after each move, and returns their sum.
fn divide(position: Position, rest: u32) -> Result<u64> {
    let counts = position.moves().map(|first| {
        let count = position.after(first).perft(rest);
        output::print(&format!("{first} {count}\n")).map(|()| count)
    });
    counts.sum()
}
