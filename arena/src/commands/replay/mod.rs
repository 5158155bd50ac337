//! `arena replay`

mod hands;

use std::path::PathBuf;

use arena_engine::{
    BotSources, Engine, Entrant, Error, GameChoice, GameFinder, KnownBots, LeagueLuck, Limits,
    Luck, Recording, Result, files, scheduled_match,
};
use arena_games::referee::Verdict;
use arena_results::render::Format;
use arena_results::{BotId, League, MatchId, MatchRecord, Origin, Store};
use clap::Args;

use super::watch::{self, Occupant, Seats, Showing, WatchArgs};
use crate::args::FormatArgs;
use crate::output;

/// Show a stored match move by move, or check poker hand histories
#[derive(Debug, Args)]
#[command(after_help = "\
Examples:
  arena replay contest.db 3.12
  gdb --args arena replay contest.db 3.12 --debug
  arena replay poker.db 1.1 --history hands.phhs
  arena replay hands.phhs --format json")]
pub(crate) struct ReplayArgs {
    /// A league database, or hand histories (.phh or .phhs)
    pub(crate) file: PathBuf,

    /// A match as CYCLE.NUMBER [default: the first], or a hand [default: all]
    #[arg(value_name = "MATCH")]
    pub(crate) which: Option<String>,

    /// Have the bots play it again, although its actions are stored
    #[arg(long)]
    again: bool,

    /// Confine the game and the bots only as the league did [default: confine all]
    #[arg(long)]
    no_sandbox: bool,

    /// Name each hand that cannot be read, and go on with the rest
    #[arg(long)]
    keep_going: bool,

    #[command(flatten)]
    watch: WatchArgs,

    #[command(flatten)]
    pub(crate) output: FormatArgs,
}

impl ReplayArgs {
    fn limits(&self, league: &League) -> Limits {
        Limits::for_reading(league, self.no_sandbox || self.watch.debug)
    }
}

pub(crate) fn run(engine: &Engine, args: &ReplayArgs) -> Result<()> {
    if ["phh", "phhs"].iter().any(|extension| files::has_extension(&args.file, extension)) {
        if args.watch.history.is_some() {
            return Err(Error::input(
                "--history is for a stored match; this file is a history already",
            ));
        }
        return hands::run(
            &args.file,
            args.which.as_deref(),
            args.keep_going,
            args.output.format(),
        );
    }
    if args.keep_going {
        return Err(Error::input("--keep-going is for hand histories (.phh or .phhs)"));
    }
    let store = super::show::open(&args.file)?;
    watch::is_json(args.output.format())?;
    let in_file = |error: Error| error.at(args.file.display());
    let which = args.which.as_deref();
    let wanted =
        which.map(str::parse::<MatchId>).transpose().map_err(Error::Input).map_err(in_file)?;
    if let Some(stored) = find(&store, wanted)? {
        return show(engine, &store, &stored, args);
    }
    // A match in which an outside game failed is never stored.
    let unplayed =
        wanted.filter(|_| store.settings().is_ok_and(|league| league.outside_game.is_some()));
    match (unplayed, unplayed.map(|id| scheduled_match(&store, id)).transpose()?.flatten()) {
        (Some(id), Some(bots)) => show_unplayed(engine, &store, id, &bots, args),
        _ => Err(in_file(Error::input(format!("there is no match {}", which.unwrap_or("yet"))))),
    }
}

/// The match with the id `wanted`, or else the first that counts.
fn find(store: &Store, wanted: Option<MatchId>) -> Result<Option<MatchRecord>> {
    if let Some(id) = wanted {
        return Ok(store.find_match(id)?);
    }
    let (mut cycles, mut found) = (1..=store.last_cycle()?, None);
    while let Some(cycle) = cycles.next().filter(|_| found.is_none()) {
        store.each_match(cycle..=cycle, |played| {
            if found.is_none() && played.counted {
                found = Some(played.clone());
            }
        })?;
    }
    Ok(found)
}

fn show_unplayed(
    engine: &Engine,
    store: &Store,
    id: MatchId,
    bots: &[BotId],
    args: &ReplayArgs,
) -> Result<()> {
    output::note(format_args!(
        "note: the league has no result for match {id}, and gets none from this"
    ));
    let league = &store.settings()?;
    let (game, _) = game_again(engine, league, None, args)?;
    let (seats, _) = seat_again(engine, store, bots, args)?;
    showing(&game, league, id, args).play(engine, seats).map(drop)
}

fn showing<'a>(
    game: &'a GameChoice,
    league: &League,
    id: MatchId,
    args: &'a ReplayArgs,
) -> Showing<'a> {
    Showing {
        game,
        limits: args.limits(league),
        luck: Luck::OfLeague(LeagueLuck::of(league), id.cycle),
        watch: &args.watch,
        decisions: None,
        remote: None,
        faulty: None,
        recorded: None,
        is_json: args.output.format() == Format::Json,
    }
}

/// The league's game as it is now. If that is not as it was, a `recording`'s tape takes its place.
fn game_again(
    engine: &Engine,
    league: &League,
    recording: Option<&Recording>,
    args: &ReplayArgs,
) -> Result<(GameChoice, Fate)> {
    let then = GameChoice::stored(league)?;
    // With a whole tape, no code need run.
    let whole = recording.filter(|recording| !args.no_sandbox && recording.has_whole_tape());
    if let Some(taped) = whole.and_then(|recording| recording.taped(&then)) {
        return Ok((taped, Fate::Taped));
    }
    let now = GameFinder::new(engine, &[], args.limits(league)).reopen(league);
    let trouble = match &now {
        Ok(now) if now.has_changed_since(&then) => {
            "the game has changed since this league was played".to_owned()
        }
        Err(error @ (Error::Input(_) | Error::Game(_))) => error.to_string(),
        _ => return Ok((now?, Fate::Same)),
    };
    if let Some(taped) = recording.and_then(|recording| recording.taped(&then)) {
        output::warn(format_args!("{trouble}; showing what was stored"));
        return Ok((taped, Fate::Taped));
    }
    let now = now?;
    output::warn(trouble);
    Ok((now, Fate::Changed))
}

/// What has become of a league's game.
#[derive(PartialEq, Eq)]
enum Fate {
    Same,
    Changed,
    /// Only its tape of this match is left, which no bot can play with.
    Taped,
}

fn show(engine: &Engine, store: &Store, stored: &MatchRecord, args: &ReplayArgs) -> Result<()> {
    let league = store.settings()?;
    let bots: Vec<_> =
        stored.seats.iter().map(|seat| store.bot(seat.bot)).collect::<Result<_, _>>()?;
    let recording = Recording::read(store, stored)?.filter(|_| !args.again && !args.watch.debug);
    let has_run_others_code =
        recording.is_none() && bots.iter().any(|bot| bot.origin != Origin::Shipped);
    let (game, fate) = game_again(engine, &league, recording.as_ref(), args)?;
    let recorded = recording.is_some().then_some((store, stored.id));
    let (seats, mut changed) = match recording {
        None => {
            seat_again(engine, store, &Vec::from_iter(stored.seats.iter().map(|it| it.bot)), args)?
        }
        Some(recording) => {
            let seats = bots.iter().zip(recording.stand_ins);
            let seats = seats.map(|(bot, record)| {
                let was_program = bot.origin.is_program();
                (bot.label.clone(), Occupant::StandIn { was_program, record })
            });
            (seats.collect(), Vec::new())
        }
    };
    changed.extend((fate == Fate::Changed).then(|| "the game".to_owned()));
    let faulty = stored.seats.iter().position(|seat| seat.fault.is_some());
    let (verdict, _) = Showing { faulty, recorded, ..showing(&game, &league, stored.id, args) }
        .play(engine, seats)?;
    for trace in store
        .traces(stored.id..=stored.id)?
        .iter()
        .filter(|_| !args.watch.debug && args.output.format() == Format::Table)
    {
        if let (Some(bot), Some(printed)) = (bots.get(usize::from(trace.seat)), &trace.output) {
            watch::print_output(&bot.label, printed)?;
        }
    }
    if is_same(&verdict, stored) {
        return Ok(());
    }
    let reason = match &changed[..] {
        [] if args.watch.debug => {
            "--debug lifts all limits, or a bot is not deterministic".to_owned()
        }
        [] if !args.no_sandbox && has_run_others_code => {
            "a bot is not deterministic, or needs --no-sandbox".to_owned()
        }
        [] if league.outside_game.is_some() => "a bot or the game is not deterministic".to_owned(),
        [] => "a bot is not deterministic".to_owned(),
        changed => format!("{} has changed", changed.join(" and ")),
    };
    Err(Error::Failure(format!("match {} went differently this time: {reason}", stored.id)))
}

/// The bots as they are now, and the labels of those that have changed.
fn seat_again(
    engine: &Engine,
    store: &Store,
    bots: &[BotId],
    args: &ReplayArgs,
) -> Result<(Seats, Vec<String>)> {
    let (league, is_debugged) = (&store.settings()?, args.watch.debug);
    let records: Vec<_> = bots.iter().map(|&bot| store.bot(bot)).collect::<Result<_, _>>()?;
    let has_entry = records.iter().any(|bot| matches!(bot.origin, Origin::Entry { .. }));
    if is_debugged && (league.sandbox || has_entry && !league.no_sandbox) {
        output::warn("--debug runs these bots outside the league's sandbox");
    }
    let limits = if is_debugged { Limits::LIFTED } else { args.limits(league) };
    let mut known = KnownBots::load(engine, &BotSources::default(), limits)?;
    let (mut seats, mut changed) = (Vec::new(), Vec::new());
    for (&id, record) in bots.iter().zip(&records) {
        let entrant = Entrant::stored(record, &mut known)?;
        if !entrant.is_as_stored(store, id)? {
            output::warn(format_args!("{} has changed since this match", record.label));
            changed.push(record.label.clone());
        }
        seats.push(Occupant::labelled(&entrant));
    }
    Ok((seats, changed))
}

fn is_same(verdict: &Verdict, stored: &MatchRecord) -> bool {
    let mut seats = verdict.seats.iter().zip(&stored.seats);
    (verdict.digest, verdict.decisions) == (stored.digest, stored.decisions)
        && seats.all(|(now, then)| now.fault.is_some() == then.fault.is_some())
}
