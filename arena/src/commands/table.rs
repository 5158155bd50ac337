//! One match, refereed here and told as it happens. `play` and `replay` both seat such a table.

use std::cell::OnceCell;
use std::path::Path;

use arena_games::referee::{self, Player, Verdict};
use arena_games::{Audience, Info, Journal, Seat, text};
use arena_results::render::{Column, Format, Grid};

use super::human::Human;
use crate::error::{Error, Result};
use crate::game::GameChoice;
use crate::output::{self, OutFile};
use crate::roster::{self, Entrant};
use crate::seeds;
use crate::worker::{Limits, Remote};

/// Who sits where.
#[derive(Default)]
pub(super) struct Table {
    pub(super) names: Vec<String>,
    /// For each seat, a position in `bots`, or `None` for a person.
    seats: Vec<Option<usize>>,
    bots: Vec<Entrant>,
}

/// The match to play, and the files to write about it.
pub(super) struct Occasion<'a> {
    pub(super) game: &'a GameChoice,
    pub(super) limits: Limits,
    pub(super) seed: u64,
    pub(super) cycle: u32,
    /// For the game's own record of the match.
    pub(super) history: Option<&'a Path>,
    /// For the people's decisions.
    pub(super) decisions: Option<&'a Path>,
}

impl Table {
    pub(super) fn seat_bot(&mut self, entrant: Entrant) {
        self.names.push(entrant.label().to_owned());
        self.seats.push(Some(self.bots.len()));
        self.bots.push(entrant);
    }

    pub(super) fn seat_person(&mut self, name: String) {
        self.names.push(name);
        self.seats.push(None);
    }

    /// Plays the match, and prints it and its result.
    pub(super) fn play(&self, occasion: &Occasion<'_>) -> Result<Verdict> {
        let (Self { names, seats, bots }, &Occasion { limits, seed, .. }) = (self, occasion);
        let game = occasion.game.build(seats.len())?;
        let game = game.as_ref();
        self.check(occasion, game.info())?;
        if occasion.history.is_some() && game.record_format().is_none() {
            return Err(Error::input(format!(
                "{} has no format for --history",
                occasion.game.name
            )));
        }
        let history = occasion.history.map(OutFile::create).transpose()?;
        let decisions = occasion.decisions.map(OutFile::append).transpose()?;
        output::note(format_args!("{}: {}; seed {seed}", occasion.game.title, text::join(names)));

        let labels: Vec<_> = names.iter().map(String::as_str).collect();
        let (deal, own) = seeds::for_match(seed, occasion.cycle, &labels);
        let (venue, stop) = (roster::venue(occasion.game, seats.len(), bots), OnceCell::new());
        let people = || Seat::all(seats.len()).filter(|seat| seats[seat.index()].is_none());
        let mut listen = |audience: Audience, line: String| {
            let told = match (audience, &history) {
                _ if stop.get().is_some() => Ok(()),
                (Audience::Record, file) => file.iter().try_for_each(|file| file.write_line(&line)),
                // With nobody at the table we watch as spectators, and hear everything.
                _ if people().all(|seat| audience.includes(seat)) => output::print_lines(&line),
                _ => Ok(()),
            };
            told.map_err(|error| Remote::abandon(&stop, error)).ok();
        };
        let players = Seat::all(seats.len()).map(|seat| -> Result<Box<dyn Player>, _> {
            Ok(match seats[seat.index()] {
                Some(bot) => {
                    let place = (seat, game.role(deal, seat));
                    Box::new(Remote::sit(&venue, limits, (bot, own[seat.index()]), place, &stop)?)
                }
                None => Box::new(Human { game, seat, names, log: decisions.as_ref(), stop: &stop }),
            })
        });
        let verdict = referee::play(game, deal, players, &mut Journal::new(names, &mut listen));
        stop.into_inner().map_or(Ok(()), Err)?;
        output::print(&format!("\n{}", self.result(&verdict, game.info())))?;
        Ok(verdict)
    }

    fn check(&self, occasion: &Occasion<'_>, game: &Info) -> Result<()> {
        let Self { names, seats, bots } = self;
        if seats.len() != game.seats() {
            let (name, needed, names) = (&occasion.game.name, game.seats(), text::join(names));
            return Err(Error::input(format!(
                "{name} has {needed} seats, which does not fit {names}"
            )));
        }
        for (seat, bot) in Seat::all(seats.len()).zip(seats) {
            if bot.is_some_and(|bot| !bots[bot].source.plays_in(game, seat)) {
                let (name, sides) = (&names[seat.index()], text::join(&game.sides));
                return Err(Error::input(format!(
                    "{name} does not play that side; the seats are {sides}"
                )));
            }
        }
        if roster::vet(bots.clone(), occasion.game, seats.len(), occasion.limits)?.len()
            < bots.len()
        {
            return Err(Error::input("a seat is left empty"));
        }
        Ok(())
    }

    fn result(&self, verdict: &Verdict, game: &Info) -> String {
        let mut seats: Vec<_> = verdict.seats.iter().zip(&self.names).collect();
        seats.sort_by_key(|(seat, _)| seat.place);
        let rows = seats.into_iter().map(|(seat, name)| {
            let payoff = seat.payoff.map_or_else(|| "-".to_owned(), text::number);
            let note = match (&seat.fault, seat.repairs) {
                (Some(fault), _) => format!(" ({})", fault.kind.name()),
                (None, 0) => String::new(),
                (None, repairs) => format!(" ({repairs} repaired)"),
            };
            vec![seat.place.to_string(), format!("{name}{note}"), payoff]
        });
        let payoff = Column::figures(format!("Payoff per {}", game.unit));
        let columns = vec![Column::figures("#"), Column::text("Player"), payoff];
        Grid { columns, rows: rows.collect() }.render(Format::Table)
    }
}
