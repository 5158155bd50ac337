//! One match, refereed in this process so that it can be watched as it goes.

use arena_core::referee::{Player, Stop, Verdict};
use arena_core::{Game, Journal, Observer, Seat, text};
use arena_results::Cost;

use crate::bots::{Bot, MatchStart, Transcribed};
use crate::context::{MatchContext, Overheard};
use crate::engine::Engine;
use crate::error::{Error, Result};
use crate::games::GameChoice;
use crate::job::{Job, Seating};
use crate::limits::Limits;
use crate::play::Runtimes;
use crate::remote::{Account, PaidMatch, RemoteSpec};
use crate::roster::{self, Entrant, IfItFails};
use crate::saved_match::SavedMatch;
use crate::seeds::LeagueLuck;
use crate::worker::Supervision;

/// Asks for the lines that a program in one seat is sent, whoever sits there. A program's include the
/// answers to its questions.
#[derive(Clone, Copy)]
pub struct Transcript<'a> {
    /// Whose they are.
    pub seat: Seat,
    /// It gets each call before the player does.
    pub write: &'a dyn Fn(&str) -> Result<()>,
}

/// Whence a match has its deal and its seeds.
#[derive(Clone, Copy)]
pub enum Luck<'a> {
    /// Those that the same labels meet in a league with this luck, in this cycle.
    OfLeague(LeagueLuck, u32),
    /// Those that it had before.
    Saved(&'a SavedMatch),
}

/// One match.
pub struct SingleMatch {
    context: MatchContext,
    labels: Vec<String>,
    /// By seat, with `None` for a guest.
    bots: Vec<Option<Bot>>,
}

impl SingleMatch {
    /// `seats` has each seat's label, and its entrant unless it is for a guest. If `is_debugged`,
    /// libraries run in this very process, programs print to its stderr, and no limit holds.
    pub fn new(
        engine: &Engine,
        game: &GameChoice,
        seats: &[(String, Option<Entrant>)],
        limits: Limits,
        is_debugged: bool,
    ) -> Result<Self> {
        let held_to = if is_debugged { Limits::LIFTED } else { limits };
        let supervision =
            Supervision { engine: engine.clone(), limits: held_to, echoes: is_debugged };
        let mut context = MatchContext::watched_by(supervision, game, seats.len(), limits)?;
        context.overheard = Some(Overheard::default());
        let labels = Vec::from_iter(seats.iter().map(|(label, _)| label.clone()));
        let labelled = |(label, entrant): &(String, Option<Entrant>)| {
            entrant.as_ref().map(|it| Bot { label: label.as_str().into(), ..it.bot() })
        };
        let bots = Vec::from_iter(seats.iter().map(labelled));
        let (info, name) = (context.game.info(), &game.name);
        if seats.len() != info.seats() {
            let (needed, labels) = (info.seats(), text::join(&labels));
            return Err(Error::input(format!(
                "{name} has {needed} seats, but the players given are {labels}"
            )));
        }
        for ((seat, label), bot) in Seat::all(seats.len()).zip(&labels).zip(&bots) {
            if bot.as_ref().is_some_and(|bot| !bot.plays_in(info, seat)) {
                let sides = text::join(&info.sides);
                return Err(Error::input(format!(
                    "{label} does not play that side; the seats are {sides}"
                )));
            }
        }
        Ok(Self { context, labels, bots })
    }

    /// Tries `entrants` in the game, when it is built for `headcount` bots. It fails if one refuses.
    pub fn vet(
        engine: &Engine,
        game: &GameChoice,
        entrants: Vec<Entrant>,
        headcount: usize,
        limits: Limits,
    ) -> Result<Vec<Entrant>> {
        let (context, count) =
            (MatchContext::new(engine, game, headcount, limits)?, entrants.len());
        let willing = roster::vet_for_pay(&context, entrants, IfItFails::LetItPlay)?;
        if willing.len() < count {
            Err(Error::input("one of the bots sits out, so its seat would be empty"))
        } else {
            Ok(willing)
        }
    }

    /// The same match, in which the remote bots that have been [vetted](Self::vet) may spend as `spec` allows.
    pub fn paid_for(self, spec: &RemoteSpec) -> Result<Self> {
        spec.require_known(self.labels.iter().map(String::as_str))?;
        Ok(Self { context: self.context.paid_by(&Account::new(spec).into()), ..self })
    }

    /// What its remote bots have spent.
    pub fn costs(&self) -> Vec<Cost> {
        self.context.account.iter().flat_map(|account| account.costs()).collect()
    }

    /// The game, built for these seats.
    pub fn game(&self) -> &dyn Game {
        self.context.game.as_ref()
    }

    /// Plays it. `guest` makes the player of each seat that has no entrant.
    /// Returns the verdict, and the end of what each seat printed.
    pub fn play<'a>(
        &'a self,
        luck: Luck<'_>,
        mut guest: impl FnMut(Seat) -> Result<Box<dyn Player + 'a>, Stop>,
        observer: &mut dyn Observer,
        transcript: Option<Transcript<'a>>,
    ) -> Result<(Verdict, Vec<String>)> {
        let (context, game, runtimes) = (&self.context, self.game(), Runtimes::new(&self.context));
        let paid = PaidMatch::default();
        let job = match luck {
            Luck::OfLeague(luck, cycle) => Job::between((luck, cycle), &self.labels),
            Luck::Saved(saved) => saved.job(),
        };
        context.overheard.iter().for_each(|it| it.listen_to(transcript.map(|it| it.seat)));
        let outcome = job.play(
            game,
            &mut Journal::new(&self.labels, observer),
            |Seating { seat, .. }| {
                let bot = self.bots[seat.index()].as_ref();
                let mut sit = || -> Result<Box<dyn Player + '_>, Stop> {
                    Ok(match bot {
                        Some(bot) => runtimes.sit_in(Some(&paid), bot, &job, seat, true)?,
                        None => guest(seat)?,
                    })
                };
                let Some(Transcript { write, .. }) = transcript.filter(|it| it.seat == seat) else {
                    return sit();
                };
                let of_guest = || MatchStart::new(context, &job, seat, &self.labels[seat.index()]);
                let start = bot.map_or_else(of_guest, |bot| bot.start(context, &job, seat));
                Ok(Box::new(Transcribed::sit(&start, game, write, sit)?))
            },
        )?;
        Ok((outcome.verdict, runtimes.take_reports().into_iter().map(|seat| seat.output).collect()))
    }
}
