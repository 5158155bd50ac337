//! Shows one match as it happens, for `play` and `replay`.

use std::path::{Path, PathBuf};

use arena_engine::{
    Decision, DecisionWatcher, Engine, Entrant, Error, GameChoice, Limits, Luck, RemoteSpec,
    Result, SingleMatch, Transcript, position_of_label, stored_transcript,
};
use arena_games::referee::{Abort, Fault, Player, Stop, Verdict};
use arena_games::tape::Playback;
use arena_games::{Info, JournalEvent, Observer, Seat, text};
use arena_results::render::{self, Column, Format, Grid};
use arena_results::{MatchId, Store};
use clap::Args;
use serde::Serialize;
use serde_json::{Value, json};

use super::blunders::Marker;
use super::decision_line::{DecisionLine, Seated};
use super::human::Human;
use crate::output::{self, OutFile};

const LARGEST_TRANSCRIPT: usize = 1 << 30;

/// What `play` and `replay` can do beside showing the match.
#[derive(Debug, Args)]
pub(crate) struct WatchArgs {
    /// Write the match to a new file, as PHH (.phhs) for holdem
    #[arg(long, value_name = "FILE")]
    pub(crate) history: Option<PathBuf>,

    /// In onca, mark each move that changes who wins, by a table from `arena solve onca`
    #[arg(long, value_name = "FILE")]
    table: Option<PathBuf>,

    /// Run libraries in this process, for gdb, and show what bots print. No limit or sandbox holds
    #[arg(long)]
    pub(crate) debug: bool,

    /// Write the lines that a program is sent to a new file, to feed them to it again
    #[arg(long, value_name = "FILE")]
    pub(crate) transcript: Option<PathBuf>,

    /// Whose transcript to write [default: a program that had a fault, or else the first]
    #[arg(long, value_name = "BOT", requires = "transcript")]
    bot: Option<String>,
}

/// Each with its label.
pub(super) type Seats = Vec<(String, Occupant)>;

/// Who sits in a seat.
pub(super) enum Occupant {
    Bot(Box<Entrant>),
    Person,
    /// It does what a bot did, which is known to have been a program or not.
    StandIn {
        was_program: bool,
        record: Result<Playback, Fault>,
    },
}

impl Occupant {
    pub(super) fn labelled(entrant: &Entrant) -> (String, Self) {
        (entrant.label().to_owned(), Self::Bot(entrant.clone().into()))
    }

    fn is_program(&self) -> bool {
        match self {
            Self::Bot(entrant) => entrant.record().origin.is_program(),
            Self::StandIn { was_program, .. } => *was_program,
            Self::Person => false,
        }
    }
}

/// The match to play, and the files to write about it.
pub(super) struct Showing<'a> {
    pub(super) game: &'a GameChoice,
    pub(super) limits: Limits,
    pub(super) luck: Luck<'a>,
    pub(super) watch: &'a WatchArgs,
    /// For the people's decisions.
    pub(super) decisions: Option<&'a Path>,
    /// Without this, no remote bot may move.
    pub(super) remote: Option<&'a RemoteSpec>,
    /// A seat that had a fault when the match was stored.
    pub(super) faulty: Option<usize>,
    /// Where the match is stored, if its seats only do as that record says.
    pub(super) recorded: Option<(&'a Store, MatchId)>,
    /// Whether to print the match as data.
    pub(super) is_json: bool,
}

impl Showing<'_> {
    /// Plays the match between labelled `seats`, and prints it and its result. Returns that, and the
    /// end of what each seat printed.
    pub(super) fn play(&self, engine: &Engine, seats: Seats) -> Result<(Verdict, Vec<String>)> {
        let &Self { game, limits, luck, watch, .. } = self;
        let entrant = |(label, occupant): &(String, Occupant)| match occupant {
            Occupant::Bot(entrant) => (label.clone(), Some(Entrant::clone(entrant))),
            _ => (label.clone(), None),
        };
        let entrants = Vec::from_iter(seats.iter().map(entrant));
        let (names, mut occupants): (Vec<_>, Vec<_>) = seats.into_iter().unzip();
        let single = SingleMatch::new(engine, game, &entrants, limits, watch.debug)?;
        let single = self.remote.into_iter().try_fold(single, SingleMatch::paid_for)?;
        if watch.history.is_some() && single.game().record_format().is_none() {
            return Err(Error::input(format!("{} has no format for --history", game.name)));
        }
        let transcribed = watch.transcript.as_ref().map(|_| self.transcribed(&names, &occupants));
        let transcribed = transcribed.transpose()?;
        let transcript = watch.transcript.as_deref().map(OutFile::create).transpose()?;
        let history = watch.history.as_deref().map(OutFile::create).transpose()?;
        let decisions = self.decisions.map(OutFile::append).transpose()?;
        let seed = self.seed().map(|seed| format!("; seed {seed}")).unwrap_or_default();
        output::note(format_args!("{}: {}{seed}", game.caption(), text::join(&names)));

        let is_person = |seat: &Seat| matches!(occupants[seat.index()], Occupant::Person);
        let people: Vec<_> = Seat::all(names.len()).filter(is_person).collect();
        if self.is_json && (!people.is_empty() || history.is_some() || watch.table.is_some()) {
            return Err(Error::input("--format json cannot go with `human`, --history or --table"));
        }
        let mut decisions_made = Vec::new();
        let mut watcher = DecisionWatcher::new(
            single.game(),
            |_| true,
            |decision| {
                decisions_made.push(decision);
                Ok(())
            },
        );
        let mut listen = |event: JournalEvent| {
            let told = match &event {
                JournalEvent::Record(part) => history.iter().try_for_each(|it| it.write_line(part)),
                // With nobody at the table we watch as spectators, and hear everything.
                _ => event.shown_to(&people).map_or(Ok(()), output::print_lines),
            };
            told.map_err(Abort::from)
        };
        let guest = |seat: Seat| -> Result<Box<dyn Player>, Stop> {
            Ok(match std::mem::replace(&mut occupants[seat.index()], Occupant::Person) {
                Occupant::StandIn { record, .. } => Box::new(record?),
                _ => Box::new(Human {
                    choice: game,
                    game: single.game(),
                    seat,
                    names: &names,
                    log: decisions.as_ref(),
                }),
            })
        };
        let write = &|line: &str| transcript.iter().try_for_each(|file| file.write_line(line));
        if let Some((seat, (store, id))) = transcribed.zip(self.recorded) {
            let stored = stored_transcript(engine, store, id, seat, limits, LARGEST_TRANSCRIPT)?;
            let stored =
                stored.ok_or_else(|| Error::input("the transcript would have over 1 GiB"))?;
            if !stored.has_answers {
                output::note(format_args!(
                    "{} was not run again, so the transcript has no answers to that bot's questions.",
                    names[seat.index()]
                ));
            }
            stored.text.lines().try_for_each(write)?;
        }
        let live = transcribed.filter(|_| self.recorded.is_none());
        let transcribed = live.map(|seat| Transcript { seat, write });
        let observer: &mut dyn Observer = match &watch.table {
            Some(table) => &mut Marker::new(table, single.game(), &mut listen)?,
            None if self.is_json => &mut watcher,
            None => &mut listen,
        };
        let played = single.play(luck, guest, observer, transcribed);
        let spent = render::costs(render::SPENT, &single.costs(), Format::Table);
        let (verdict, output) = played.inspect_err(|_| spent.lines().for_each(output::note))?;
        output::print(&match self.is_json {
            true => self.as_json(&verdict, &names, &decisions_made),
            false => format!("\n{}{spent}", result(&verdict, &names, single.game().info())),
        })?;
        Ok((verdict, output))
    }

    fn seed(&self) -> Option<u64> {
        if let Luck::OfLeague(luck, _) = self.luck { Some(luck.seed) } else { None }
    }

    fn as_json(&self, verdict: &Verdict, names: &[String], decisions: &[Decision]) -> String {
        #[derive(Serialize)]
        struct Match<'a> {
            game: &'a str,
            seed: Option<u64>,
            seats: Vec<Value>,
            decisions: Vec<DecisionLine<'a>>,
        }
        let seats = verdict.seats.iter().zip(names).map(|(seat, bot)| {
            let fault = seat.fault.as_ref().map(Fault::to_string);
            json!({ "bot": bot, "payoff": seat.payoff, "place": seat.place, "fault": fault })
        });
        let decisions = decisions.iter().map(|decision| {
            let (own, bot) = (&verdict.seats[decision.seat.index()], &names[decision.seat.index()]);
            DecisionLine::new(None, Seated { bot, outcome: own.payoff, place: own.place }, decision)
        });
        render::json(&Match {
            game: &self.game.name,
            seed: self.seed(),
            seats: seats.collect(),
            decisions: decisions.collect(),
        })
    }

    /// The seat whose transcript is wanted. It says which, if there is a choice that was not made.
    fn transcribed(&self, labels: &[String], occupants: &[Occupant]) -> Result<Seat> {
        let chosen = self.watch.bot.as_deref().map(|typed| position_of_label(typed, labels));
        let chosen = chosen.transpose().map_err(|error| error.at("--bot"))?;
        let fits = |&seat: &usize| match chosen {
            Some(chosen) => labels[seat] == labels[chosen],
            None => occupants[seat].is_program(),
        };
        let none =
            || Error::input("no program has a seat; name the bot of --transcript with --bot");
        // A folder or a zip may be a program too.
        let is_bot = |&seat: &usize| matches!(occupants[seat], Occupant::Bot(_));
        let repeated = (0..labels.len()).find(is_bot).filter(|_| self.seed().is_none());
        let unknown = self.faulty.or(repeated).filter(|_| chosen.is_none());
        let seat = self.faulty.into_iter().chain(0..labels.len()).find(fits).or(unknown);
        let seat = seat.ok_or_else(none)?;
        if (0..labels.len()).filter(fits).any(|other| labels[other] != labels[seat]) {
            output::note(format_args!(
                "The transcript is that of {}; choose with --bot.",
                labels[seat]
            ));
        }
        Ok(Seat::new(seat))
    }
}

/// Whether a match is to be printed as data.
pub(super) fn is_json(format: Format) -> Result<bool> {
    match format {
        Format::Table | Format::Json => Ok(format == Format::Json),
        _ => Err(Error::input("a match is shown as text, or with --format json")),
    }
}

/// Shows what a bot printed in a match with a fault.
pub(super) fn print_output(name: &str, printed: &str) -> Result<()> {
    let Some(quoted) = output::quotation(printed) else { return Ok(()) };
    output::print_lines(&format!("\nThe last that {name} printed:\n{quoted}"))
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
