//! `arena play`

use std::path::PathBuf;

use arena_engine::{
    Engine, Error, HUMAN, InputText, KnownBots, LeagueLuck, Limits, Luck, RemoteSpec, Repeat,
    Result, RosterBuilder, SavedMatch, SingleMatch, check_label, fresh_seed, number_repeats,
};
use arena_games::params::Spec;
use arena_games::text;
use clap::{Args, value_parser};

use super::watch::{self, Occupant, Seats, Showing, WatchArgs};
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

    /// Play the saved match from a page of feedback again, with one BOT in its author's seat
    #[arg(long, value_name = "FILE", conflicts_with_all = ["seed", "cycle"])]
    repeat: Option<PathBuf>,

    #[command(flatten)]
    watch: WatchArgs,

    /// Add each of the person's decisions, with its view, to a JSON Lines file
    #[arg(long, value_name = "FILE")]
    decisions: Option<PathBuf>,

    #[command(flatten)]
    remote: RemoteSpec,

    #[command(flatten)]
    limits: LimitArgs,

    #[command(flatten)]
    folders: PluginArgs,

    #[command(flatten)]
    output: FormatArgs,
}

pub(crate) fn run(engine: &Engine, args: &PlayArgs) -> Result<()> {
    let saved = args.repeat.as_deref().map(SavedMatch::read).transpose()?;
    let its_limits = saved.as_ref().map(SavedMatch::limits).unwrap_or_default();
    let limits = args.limits.or(its_limits).or(Limits::default());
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
    if let Some(saved) = &saved {
        seats = among_stand_ins(saved, &game.name, seats).map_err(|error| error.at("--repeat"))?;
    }
    number_repeats(seats.iter_mut().map(|(label, _)| label));
    let vetted = SingleMatch::vet(engine, &game, entrants, seats.len(), limits)?;
    let bots = seats
        .iter_mut()
        .filter_map(|(_, it)| if let Occupant::Bot(bot) = it { Some(bot) } else { None });
    bots.zip(vetted).for_each(|(bot, vetted)| **bot = vetted);
    let labels = Vec::from_iter(seats.iter().map(|(label, _)| label.clone()));
    let seed = args.seed.map_or_else(fresh_seed, Ok)?;
    let showing = Showing {
        game: &game,
        limits,
        luck: saved
            .as_ref()
            .map_or(Luck::OfLeague(LeagueLuck::by_label(seed), args.cycle), Luck::Saved),
        watch: &args.watch,
        decisions: args.decisions.as_deref(),
        remote: Some(&args.remote),
        faulty: None,
        recorded: None,
        is_json: watch::is_json(args.output.format())?,
    };
    let (verdict, output) = showing.play(engine, seats).map_err(|error| {
        if saved.is_some() { error } else { error.repeated_by(Repeat::WithSeed(seed)) }
    })?;
    let mut faulty = verdict.faults().filter(|_| !showing.is_json).map(|(seat, _)| seat.index());
    faulty.try_for_each(|seat| watch::print_output(&labels[seat], &output[seat]))
}

/// The seats of `saved`, with the one player of `own` in its author's.
fn among_stand_ins(saved: &SavedMatch, game: &str, mut own: Seats) -> Result<Seats> {
    if saved.game() != game {
        return Err(Error::input(format!("it is a match of {}, not of {game}", saved.game())));
    }
    if own.len() != 1 {
        return Err(Error::input("name only your own bot; the others move as they did"));
    }
    let seats = saved.stand_ins().map(|stand_in| match stand_in {
        Some(it) => {
            ("recorded".to_owned(), Occupant::StandIn { was_program: false, record: Ok(it) })
        }
        None => own.remove(0),
    });
    Ok(seats.collect())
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
