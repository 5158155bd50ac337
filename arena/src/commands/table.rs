//! One match, refereed here and told as it happens. `play` and `replay` both seat such a table.

use std::path::PathBuf;

use arena_games::referee::{self, Abort, Fault, Player, Stop, Verdict};
use arena_games::tape::Playback;
use arena_games::{Game, Info, Journal, JournalEvent, Seat, text};
use arena_results::render::{Column, Format, Grid};
use clap::Args;

use super::human::Human;
use crate::error::{Error, Result};
use crate::game::GameChoice;
use crate::output::{self, OutFile};
use crate::roster::{self, Entrant};
use crate::seeds;
use crate::worker::{self, Booths, Limits, Reuse};

/// What `play` and `replay` can do beside showing the match.
#[derive(Debug, Args)]
pub(crate) struct WatchArgs {
    /// Write the match to a new file, as PHH (.phhs) for holdem
    #[arg(long, value_name = "FILE")]
    pub(crate) history: Option<PathBuf>,

    /// Run libraries in this process, for gdb, and show what bots print. No limit or sandbox holds
    #[arg(long)]
    pub(crate) debug: bool,

    /// Write the lines that an --exec program is sent to a new file, to feed them to it again
    #[arg(long, value_name = "FILE")]
    pub(crate) transcript: Option<PathBuf>,
}

/// Who sits where.
#[derive(Default)]
pub(super) struct Table {
    pub(super) names: Vec<String>,
    seats: Vec<Occupant>,
    bots: Vec<Entrant>,
    /// Whose transcript is wanted, if it is a program.
    pub(super) of_interest: Option<Seat>,
}

enum Occupant {
    /// A position in the table's bots.
    Bot(usize),
    Person,
    StandIn(Result<Playback, Fault>),
}

/// The match to play, and the files to write about it.
pub(super) struct Occasion<'a> {
    pub(super) game: &'a GameChoice,
    pub(super) limits: Limits,
    pub(super) seed: u64,
    pub(super) cycle: u32,
    pub(super) watch: &'a WatchArgs,
    /// For the people's decisions.
    pub(super) decisions: Option<&'a std::path::Path>,
}

/// How the match went.
pub(super) struct Watched {
    pub(super) verdict: Verdict,
    /// By seat, the end of what its bot printed.
    pub(super) output: Vec<String>,
}

impl Table {
    pub(super) fn seat_bot(&mut self, entrant: Entrant) {
        self.names.push(entrant.label().to_owned());
        self.seats.push(Occupant::Bot(self.bots.len()));
        self.bots.push(entrant);
    }

    pub(super) fn seat_person(&mut self, name: String) {
        self.names.push(name);
        self.seats.push(Occupant::Person);
    }

    pub(super) fn seat_stand_in(&mut self, name: String, stand_in: Result<Playback, Fault>) {
        self.names.push(name);
        self.seats.push(Occupant::StandIn(stand_in));
    }

    pub(super) fn bots(&self) -> &[Entrant] {
        &self.bots
    }

    /// Plays the match, and prints it and its result.
    pub(super) fn play(self, occasion: &Occasion<'_>) -> Result<Watched> {
        let &Occasion { seed, watch, .. } = occasion;
        let limits = if watch.debug { Limits::LIFTED } else { occasion.limits };
        let game = occasion.game.build(self.seats.len())?;
        let game = game.as_ref();
        self.check(occasion, game)?;
        let venue = roster::venue(occasion.game, self.seats.len(), &self.bots);
        let mut booths = Booths::new(game, venue, limits, Reuse::Nobody);
        booths.echoes = watch.debug;
        if let Some(path) = &watch.transcript {
            booths.transcript = Some((self.program_of_interest()?, OutFile::create(path)?));
        }
        let history = watch.history.as_deref().map(OutFile::create).transpose()?;
        let decisions = occasion.decisions.map(OutFile::append).transpose()?;
        let Self { names, seats, bots, .. } = self;
        output::note(format_args!("{}: {}; seed {seed}", occasion.game.title, text::join(&names)));

        let labels: Vec<_> = names.iter().map(String::as_str).collect();
        let (deal, own) = seeds::for_match(seed, occasion.cycle, &labels);
        let is_person = |seat: &Seat| matches!(seats[seat.index()], Occupant::Person);
        let people: Vec<_> = Seat::all(seats.len()).filter(is_person).collect();
        let mut listen = |event: JournalEvent| {
            let told = match &event {
                JournalEvent::Record(part) => history.iter().try_for_each(|it| it.write_line(part)),
                // With nobody at the table we watch as spectators, and hear everything.
                _ => event.shown_to(&people).map_or(Ok(()), output::print_lines),
            };
            told.map_err(Abort::new)
        };
        let sit = |(seat, occupant): (Seat, _)| -> Result<Box<dyn Player>, Stop> {
            let seed = own[seat.index()];
            Ok(match occupant {
                Occupant::Bot(bot) if watch.debug && !bots[bot].is_program() => {
                    Box::new(worker::sit_here(&bots[bot].source, game, seed, seat, deal)?)
                }
                Occupant::Bot(bot) => Box::new(booths.sit((bot, seed), seat, deal)??),
                Occupant::Person => {
                    Box::new(Human { game, seat, names: &names, log: decisions.as_ref() })
                }
                Occupant::StandIn(stand_in) => Box::new(stand_in?),
            })
        };
        let players = Seat::all(seats.len()).zip(seats).map(sit);
        let verdict = referee::play(game, deal, players, &mut Journal::new(&names, &mut listen))?;
        output::print(&format!("\n{}", result(&verdict, &names, game.info())))?;
        let output = booths.take_conduct().into_iter().map(|seat| seat.output).collect();
        Ok(Watched { verdict, output })
    }

    fn check(&self, occasion: &Occasion<'_>, game: &dyn Game) -> Result<()> {
        let (Self { names, seats, bots, .. }, name) = (self, &occasion.game.name);
        if occasion.watch.history.is_some() && game.record_format().is_none() {
            return Err(Error::input(format!("{name} has no format for --history")));
        }
        let game = game.info();
        if seats.len() != game.seats() {
            let (needed, names) = (game.seats(), text::join(names));
            return Err(Error::input(format!(
                "{name} has {needed} seats, which does not fit {names}"
            )));
        }
        for (seat, occupant) in Seat::all(seats.len()).zip(seats) {
            if matches!(*occupant, Occupant::Bot(bot) if !bots[bot].source.plays_in(game, seat)) {
                let (name, sides) = (&names[seat.index()], text::join(&game.sides));
                return Err(Error::input(format!(
                    "{name} does not play that side; the seats are {sides}"
                )));
            }
        }
        Ok(())
    }

    fn program_of_interest(&self) -> Result<Seat> {
        let is_program = |seat: &Seat| matches!(self.seats[seat.index()], Occupant::Bot(bot) if self.bots[bot].is_program());
        let found =
            self.of_interest.into_iter().chain(Seat::all(self.seats.len())).find(is_program);
        found.ok_or_else(|| Error::input("--transcript is for a program, and none has a seat"))
    }
}

/// Shows what a bot printed in a match with a fault.
pub(super) fn print_output(name: &str, printed: &str) -> Result<()> {
    if printed.trim().is_empty() {
        return Ok(());
    }
    let quoted = printed
        .trim_matches('\n')
        .lines()
        .map(|line| format!("\n| {}", line.replace('\t', "    ")));
    output::print_lines(&format!("\nThe last that {name} printed:{}", String::from_iter(quoted)))
}

fn result(verdict: &Verdict, names: &[String], game: &Info) -> String {
    let mut seats: Vec<_> = verdict.seats.iter().zip(names).collect();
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
