//! `arena play`

use std::cell::OnceCell;

use arena_games::params::Spec;
use arena_games::referee::{self, Player, Verdict};
use arena_games::{Audience, Info, Journal, Seat, text};
use arena_results::render::{Column, Format, Grid, count};

use super::human::Human;
use crate::cli::{DEFAULT_LIMITS, PlayArgs};
use crate::error::{Error, Result};
use crate::game::GameChoice;
use crate::input::Typed;
use crate::roster::{self, Entrant, HUMAN, Known, Recruiter};
use crate::worker::Remote;
use crate::{output, seeds};

/// Who sits where.
#[derive(Default)]
struct Table {
    names: Vec<String>,
    /// For each seat, a position in `bots`, or `None` for a person.
    seats: Vec<Option<usize>>,
    bots: Vec<Entrant>,
}

pub(super) fn run(args: &PlayArgs) -> Result<()> {
    let choice = GameChoice::parse(&Typed::argument(&args.game))?;
    let limits = args.limits.or(DEFAULT_LIMITS);
    let known = Known::load(&args.folders.plugins, limits.startup_time)?;
    let Table { names, seats, bots } = Table::seat(&args.bots, Recruiter::new(known, &choice)?)?;
    let game = choice.build(seats.len())?;
    let game = game.as_ref();
    if seats.len() != game.info().seats() {
        let (name, needed, names) = (&choice.name, game.info().seats(), text::join(&names));
        let given = count(seats.len() as u64, "is", "are");
        return Err(Error::input(format!(
            "{name} has {needed} seats, and {given} entered: {names}"
        )));
    }
    for (seat, bot) in Seat::all(seats.len()).zip(&seats) {
        if bot.is_some_and(|bot| !bots[bot].source.plays_in(game.info(), seat)) {
            let (name, sides) = (&names[seat.index()], text::join(&game.info().sides));
            return Err(Error::input(format!(
                "{name} does not play that side; the seats are {sides}"
            )));
        }
    }
    let venue = roster::venue(&choice, seats.len(), &bots);
    if roster::vet(bots.clone(), &choice, seats.len(), limits)?.len() < bots.len() {
        return Err(Error::input("a seat is left empty"));
    }

    let seed = args.seed.map_or_else(seeds::fresh, Ok)?;
    output::note(format_args!("{}: {}; seed {seed}", choice.title, text::join(&names)));
    let labels: Vec<_> = names.iter().map(String::as_str).collect();
    let (deal, own) = seeds::for_match(seed, args.cycle, &labels);

    let stop = OnceCell::new();
    let people: Vec<_> =
        Seat::all(seats.len()).filter(|seat| seats[seat.index()].is_none()).collect();
    // With nobody at the table we watch as spectators, and hear everything.
    let mut listen = |audience: Audience, line: String| {
        if stop.get().is_none()
            && people.iter().all(|&seat| audience.includes(seat))
            && let Err(error) = output::print_lines(&line)
        {
            Remote::abandon(&stop, error);
        }
    };
    let players = Seat::all(seats.len()).map(|seat| -> Result<Box<dyn Player>, _> {
        Ok(match seats[seat.index()] {
            Some(bot) => {
                Box::new(Remote::sit(&venue, limits, (bot, own[seat.index()]), seat, &stop)?)
            }
            None => Box::new(Human { game, seat, names: &names, stop: &stop }),
        })
    });
    let verdict = referee::play(game, deal, players, &mut Journal::new(&names, &mut listen));
    match stop.into_inner() {
        Some(error) => Err(error),
        None => output::print(&format!("\n{}", result(&verdict, &names, game.info()))),
    }
}

impl Table {
    fn seat(bots: &[String], mut recruiter: Recruiter<'_>) -> Result<Self> {
        let mut table = Self::default();
        for typed in bots.iter().map(|bot| Typed::argument(bot)) {
            if text::normalise(typed.head()) == HUMAN {
                table.names.push(person(&typed.text).map_err(|error| error.at(HUMAN))?);
                table.seats.push(None);
                continue;
            }
            for entrant in recruiter.these(&[typed])? {
                table.names.push(entrant.label().to_owned());
                table.seats.push(Some(table.bots.len()));
                table.bots.push(entrant);
            }
        }
        roster::number_repeats(&mut table.names);
        Ok(table)
    }
}

/// The label of `human[:name=...]`.
fn person(typed: &str) -> Result<String> {
    let mut spec = Spec::parse(typed)?;
    let name = spec.take("name").unwrap_or_else(|| HUMAN.to_owned());
    match spec.settings.first() {
        Some((key, _)) => Err(Error::input(text::unknown("parameter", key, &["name"]))),
        None => roster::check_label(name),
    }
}

fn result(verdict: &Verdict, names: &[String], info: &Info) -> String {
    let mut seats: Vec<_> = verdict.seats.iter().zip(names).collect();
    seats.sort_by_key(|(seat, _)| seat.place);
    let rows = seats.into_iter().map(|(seat, name)| {
        let payoff = seat.payoff.map_or_else(|| "-".to_owned(), text::number);
        let forfeit = seat.fault.as_ref().map(|fault| format!(" ({})", fault.kind.name()));
        vec![seat.place.to_string(), format!("{name}{}", forfeit.unwrap_or_default()), payoff]
    });
    let payoff = Column::figures(format!("Payoff per {}", info.unit));
    let columns = vec![Column::figures("#"), Column::text("Player"), payoff];
    Grid { columns, rows: rows.collect() }.render(Format::Table)
}
