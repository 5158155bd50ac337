//! The transcript of one seat in a stored match, with which a program's author can repeat that match.

use std::cell::{Cell, RefCell};

use arena_core::referee::{Player, Stop};
use arena_core::tape::Playback;
use arena_core::{Action, Briefing, Journal, Legal, Seat, Word};
use arena_results::{BotId, League, MatchId, Store};

use crate::bots::{Bot, MatchStart, Transcribed};
use crate::context::{MatchContext, Overheard};
use crate::engine::Engine;
use crate::error::{Error, Result};
use crate::games::{GameChoice, GameFinder};
use crate::job::{Job, Seating};
use crate::limits::Limits;
use crate::play::Runtimes;
use crate::recording::{self, Recording};
use crate::roster::{BotSources, Entrant, KnownBots};
use crate::seeds::LeagueLuck;

/// The lines that one seat was sent, as `docs/reference/protocol.md` describes a transcript.
pub struct StoredTranscript {
    /// Its file's contents.
    pub text: String,
    /// Whether the seat's program has asked its questions again. A library asks none, an unrepeatable bot
    /// is never run again, and the bot or the game may be gone.
    pub has_answers: bool,
}

/// That of `seat` in the recorded match `id`, or `None` if it has over `largest` bytes. Every match with
/// a fault is recorded.
///
/// All seats do as the record says, so the lines lead to the stored ending. No other bot is run. The
/// seat's own program follows the match under `limits`, since only it can ask its questions again.
pub fn stored_transcript(
    engine: &Engine,
    store: &Store,
    id: MatchId,
    seat: Seat,
    limits: Limits,
    largest: usize,
) -> Result<Option<StoredTranscript>> {
    let refusal = |reason: String| Error::Input(reason).at(store.path().display());
    let played = store.find_match(id)?.ok_or_else(|| refusal(format!("there is no match {id}")))?;
    let own = played.seats.get(seat.index());
    let own = own.ok_or_else(|| refusal(format!("match {id} has no seat {}", seat.index())))?.bot;
    let recording = Recording::read(store, &played)?;
    let recording = recording.ok_or_else(|| refusal(format!("match {id} was not recorded")))?;
    let (league, labels) = (store.settings()?, recording::labels(store, &played)?);

    let (game, is_live) = game_of(engine, &league, &recording, limits)?;
    let mut known = KnownBots::load(engine, &BotSources::default(), limits)?;
    let bot = unless_gone(Entrant::stored(&store.bot(own)?, &mut known))?.map(|it| it.bot());
    let overheard = Overheard::default();
    overheard.listen_to(Some(seat));
    let context = MatchContext::new(engine, &game, labels.len(), limits)?;
    let context = MatchContext { overheard: Some(overheard), ..context };
    if context.game.info().seats() != labels.len() {
        return Err(refusal(format!("match {id} lacks a seat's record")));
    }
    let may_run = is_live && !is_unrepeatable(store, own)?;
    let follower = bot.as_ref().filter(|bot| may_run && bot.code.is_program());

    let (text, has_followed) = (RefCell::new(String::new()), Cell::new(false));
    let is_too_long = || text.borrow().len() > largest;
    let write = &|line: &str| {
        text.borrow_mut().extend([line, "\n"]);
        if is_too_long() { Err(Error::Cancelled) } else { Ok(()) }
    };
    let (game, runtimes) = (context.game.as_ref(), Runtimes::new(&context));
    let job = Job::between((LeagueLuck::of(&league), id.cycle), &labels);
    let mut stand_ins = Vec::from_iter(recording.stand_ins.into_iter().map(Some));
    let sit = |seating: Seating| -> Result<Box<dyn Player + '_>, Stop> {
        let record = stand_ins[seating.seat.index()].take().expect("a seat is taken once");
        if seating.seat != seat {
            return Ok(Box::new(record?));
        }
        let of_nobody = || MatchStart::new(&context, &job, seat, &labels[seat.index()]);
        let start =
            bot.as_ref().map_or_else(of_nobody, |bot: &Bot| bot.start(&context, &job, seat));
        Ok(Box::new(Transcribed::sit(&start, game, write, || {
            let program = match follower.map(|bot| runtimes.sit(bot, &job, seat, true)) {
                Some(Ok(program)) => Some(program as Box<dyn Player + '_>),
                Some(Err(Stop::Abort(abort))) => unless_gone(Err(abort.into()))?,
                Some(Err(Stop::Fault(_))) | None => None,
            };
            has_followed.set(program.is_some() || follower.is_some() && record.is_err());
            Ok(Followed { record: record?, program, may_be_briefed: !may_run })
        })?))
    };
    let outcome = job.play(game, &mut Journal::silent(), sit);
    if is_too_long() {
        return Ok(None);
    }
    Recording::confirm(&played, &outcome?.verdict)?;
    Ok(Some(StoredTranscript { text: text.take(), has_answers: has_followed.get() }))
}

/// The league's game, and whether that has its rules and not only the match's tape.
fn game_of(
    engine: &Engine,
    league: &League,
    recording: &Recording,
    limits: Limits,
) -> Result<(GameChoice, bool)> {
    let then = GameChoice::stored(league)?;
    let now = unless_gone(GameFinder::new(engine, &[], limits).reopen(league))?;
    let live = now.filter(|now| !now.has_changed_since(&then)).map(|now| (now, true));
    let taped = || recording.taped(&then).map(|taped| (taped, false));
    live.or_else(taped).ok_or_else(|| {
        Error::input("the game has changed or is gone, and its side of the match was not recorded")
    })
}

/// `None` if the code can no longer be found or started.
fn unless_gone<T>(opened: Result<T>) -> Result<Option<T>> {
    match opened {
        Err(Error::Input(_) | Error::Game(_)) => Ok(None),
        opened => opened.map(Some),
    }
}

fn is_unrepeatable(store: &Store, bot: BotId) -> Result<bool> {
    Ok(store.thinking()?.get(&bot).is_some_and(|thinking| thinking.is_unrepeatable))
}

/// Does as its record says, while a program is told the same until that has a fault.
struct Followed<'a> {
    record: Playback,
    program: Option<Box<dyn Player + 'a>>,
    /// If its program is not run, nobody can say whether it needs briefings.
    may_be_briefed: bool,
}

impl Followed<'_> {
    fn tell(&mut self, call: impl FnOnce(&mut dyn Player) -> Result<(), Stop>) -> Result<(), Stop> {
        if let Some(Err(stop)) = self.program.as_mut().map(|program| call(program.as_mut())) {
            self.program = None;
            stop.into_fault()?;
        }
        Ok(())
    }
}

impl Player for Followed<'_> {
    fn act(&mut self, view: &[Word], legal: Legal<'_>) -> Result<Action, Stop> {
        self.tell(|program| program.act(view, legal).map(drop))?;
        self.record.act(view, legal)
    }

    fn observe(&mut self, view: &[Word]) -> Result<(), Stop> {
        self.tell(|program| program.observe(view))?;
        self.record.observe(view)
    }

    fn is_briefed(&self) -> bool {
        self.program.as_ref().map_or(self.may_be_briefed, |program| program.is_briefed())
    }

    fn brief(&mut self, briefing: &Briefing) -> Result<(), Stop> {
        self.tell(|program| program.brief(briefing))
    }

    fn paid(&mut self, payoff: f64) {
        self.program.iter_mut().for_each(|program| program.paid(payoff));
    }

    fn finish(&mut self) -> Result<(), Stop> {
        self.tell(|program| program.finish())?;
        self.record.finish()
    }
}
