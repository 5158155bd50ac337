//! `arena play`

use std::path::PathBuf;

use arena_engine::{
    Engine, Error, HUMAN, InputText, KnownBots, Repeat, Result, RosterBuilder, SingleMatch,
    check_label, fresh_seed, number_repeats,
};
use arena_games::params::Spec;
use arena_games::text;
use clap::{Args, value_parser};

use super::watch::{self, Occupant, Showing, WatchArgs};
use crate::args::{self, FormatArgs, LimitArgs, PluginArgs};

/// Play one match and show it move by move
#[derive(Debug, Args)]
#[command(after_help = "\
Examples:
  arena play ipd:rounds=10 tft prober
  arena play rps:rounds=5 human biased
  arena play holdem human smart fuzzy --decisions mine.jsonl")]
pub(crate) struct PlayArgs {
    #[arg(help = "NAME[:key=value,...], or a game's file or folder")]
    game: String,

    /// A bot for each seat, written as for `league`; `human` is you
    #[arg(value_name = "BOT", required_unless_present = "exec")]
    bots: Vec<InputText>,

    /// The source of all chance [default: random]
    #[arg(long, value_name = "N", value_parser = args::seed())]
    seed: Option<u64>,

    /// Meet the luck of this cycle of a league with the same seed
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u32).range(1..))]
    cycle: u32,

    #[command(flatten)]
    watch: WatchArgs,

    /// Add each of the person's decisions, with its view, to a JSON Lines file
    #[arg(long, value_name = "FILE")]
    decisions: Option<PathBuf>,

    #[command(flatten)]
    limits: LimitArgs,

    #[command(flatten)]
    folders: PluginArgs,

    #[command(flatten)]
    output: FormatArgs,
}

pub(crate) fn run(engine: &Engine, args: &PlayArgs) -> Result<()> {
    let limits = args.limits.or_usual();
    let game = args.folders.games(engine, limits).find(&args.game.as_str().into())?;
    let mut known = KnownBots::load(engine, &args.folders.sources(), limits)?;
    let mut builder = RosterBuilder::new(&mut known, &game)?;
    let (mut seats, mut entrants) = (Vec::new(), Vec::new());
    for typed in &args.bots {
        if text::normalise(typed.head()) == HUMAN {
            seats.push((person(&typed.text).map_err(|error| error.at(HUMAN))?, Occupant::Person));
        } else {
            let named = builder.named(std::slice::from_ref(typed))?;
            seats.extend(named.iter().map(Occupant::labelled));
            entrants.extend(named);
        }
    }
    let unnamed = builder.unnamed(&entrants)?;
    seats.extend(unnamed.iter().map(Occupant::labelled));
    entrants.extend(unnamed);
    if args.decisions.is_some() && seats.len() == entrants.len() {
        return Err(Error::input("--decisions saves a person's moves, but `human` has no seat"));
    }
    number_repeats(seats.iter_mut().map(|(label, _)| label));
    SingleMatch::require_willing(engine, &game, &entrants, seats.len(), limits)?;
    let labels = Vec::from_iter(seats.iter().map(|(label, _)| label.clone()));
    let showing = Showing {
        game: &game,
        limits,
        seed: args.seed.map_or_else(fresh_seed, Ok)?,
        cycle: args.cycle,
        watch: &args.watch,
        decisions: args.decisions.as_deref(),
        faulty: None,
        recorded: None,
        is_json: watch::is_json(args.output.format())?,
    };
    let (verdict, output) = showing
        .play(engine, seats)
        .map_err(|error| error.repeated_by(Repeat::WithSeed(showing.seed)))?;
    let mut faulty = verdict.faults().filter(|_| !showing.is_json).map(|(seat, _)| seat.index());
    faulty.try_for_each(|seat| watch::print_output(&labels[seat], &output[seat]))
}

/// The label of `human[:name=...]`.
fn person(typed: &str) -> Result<String> {
    let mut spec = Spec::parse(typed)?;
    let name = spec.take("name").unwrap_or_else(|| HUMAN.to_owned());
    match spec.settings.first() {
        Some((key, _)) => Err(Error::input(text::unknown("parameter", key, &["name"]))),
        None => check_label(name),
    }
}
