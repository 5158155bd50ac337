//! What a match tells as it goes, and who watches it.

use crate::hearing::{Briefer, Hearing};
use crate::player::{Abort, Player, Stop};
use crate::scene::Scene;
use crate::{Action, Legal, Note, Seat, Word, text};

/// Who may hear a line of commentary. Spectators also hear all that any seat does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Audience {
    /// Every seat.
    All,
    /// One seat alone.
    Only(Seat),
    /// No seat.
    Spectators,
}

impl Audience {
    /// Whether `seat` may hear the line.
    pub fn includes(self, seat: Seat) -> bool {
        self == Self::All || self == Self::Only(seat)
    }
}

/// Something that a game tells.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum JournalEvent {
    /// Lines of words. An empty one is only there for spacing.
    Commentary(Audience, String),
    /// The position in characters, for a watcher who gets no scenes.
    Drawing(Audience, String),
    /// A part of the match's file in [`record_format`](crate::Abilities::record_format).
    Record(String),
}

impl JournalEvent {
    /// The text to show on a screen that all of `seats` can see. With none, it is for spectators.
    pub fn shown_to(&self, seats: &[Seat]) -> Option<&str> {
        match self {
            Self::Commentary(audience, text) | Self::Drawing(audience, text) => {
                seats.iter().all(|&seat| audience.includes(seat)).then_some(text)
            }
            Self::Record(_) => None,
        }
    }
}

/// Watches a match. An error from any method aborts it. A closure is an observer that only hears.
pub trait Observer {
    /// The game has told something.
    fn hear(&mut self, _event: JournalEvent) -> Result<(), Abort> {
        Ok(())
    }

    /// The position has changed. `scene` draws it for a seat, or with `None` for spectators.
    fn see(&mut self, _scene: &dyn Fn(Option<Seat>) -> Scene) -> Result<(), Abort> {
        Ok(())
    }

    /// `seat` is about to act on `view`.
    fn turn(&mut self, _seat: Seat, _view: &[Word], _legal: Legal<'_>) -> Result<(), Abort> {
        Ok(())
    }

    /// The player of `seat` has told this about the move that it is making.
    fn noted(&mut self, _seat: Seat, _note: &Note) -> Result<(), Abort> {
        Ok(())
    }

    /// The player of `seat` has answered that with `action`, which has been played.
    fn acted(&mut self, _seat: Seat, _action: Action) -> Result<(), Abort> {
        Ok(())
    }

    /// `seat` has forfeited, which has just been told.
    fn forfeited(&mut self, _seat: Seat) -> Result<(), Abort> {
        Ok(())
    }

    /// `seat` has been shown `view`, the end of a round, hand or game.
    fn shown(&mut self, _seat: Seat, _view: &[Word]) -> Result<(), Abort> {
        Ok(())
    }

    /// A seat has been shown the end of a round, hand or game, so this comes once for each.
    /// `payoff` gives any seat's mean over the `length` units that have been played.
    fn round_over(&mut self, _length: u32, _payoff: &dyn Fn(Seat) -> f64) -> Result<(), Abort> {
        Ok(())
    }
}

impl<F: FnMut(JournalEvent) -> Result<(), Abort>> Observer for F {
    fn hear(&mut self, event: JournalEvent) -> Result<(), Abort> {
        self(event)
    }
}

/// Where a game tells what happens. A seat's view may hold only what follows from the events that
/// it is shown; the conformance suite checks that.
pub struct Journal<'a> {
    /// `None` if no text is to be built for the observer.
    names: Option<&'a [String]>,
    observer: Option<&'a mut dyn Observer>,
    /// The referee lends it while the match goes on, if any player is briefed.
    hearing: Option<Box<Hearing>>,
    is_silent: bool,
    /// Telling cannot fail, so the observer's error waits here for the referee.
    abort: Option<Abort>,
}

impl<'a> Journal<'a> {
    /// A journal with no observer, which costs nothing.
    pub fn silent() -> Self {
        Self { names: None, observer: None, hearing: None, is_silent: true, abort: None }
    }

    /// Shows `observer` everything, calling the seats by `names`.
    pub fn new(names: &'a [String], observer: &'a mut dyn Observer) -> Self {
        Self { names: Some(names), is_silent: false, ..Self::without_text(observer) }
    }

    /// Shows `observer` the turns and the ends of rounds, and builds no text.
    pub fn without_text(observer: &'a mut dyn Observer) -> Self {
        Self { observer: Some(observer), ..Self::silent() }
    }

    /// Whether no text is wanted, so that a loop over lines can be skipped.
    #[inline]
    pub fn is_silent(&self) -> bool {
        self.is_silent
    }

    /// Tells the commentary that `write` makes from the seats' names. Long lines are broken.
    #[inline]
    pub fn tell(&mut self, audience: Audience, write: impl Fn(&[String]) -> String) {
        if !self.is_silent {
            aloud(move || {
                self.hearing
                    .iter_mut()
                    .for_each(|hearing| hearing.hear(|seat| audience.includes(seat), &write));
                self.emit(|names| JournalEvent::Commentary(audience, text::fill(&write(names))));
            });
        }
    }

    /// Passes on the event that `make` makes from the seats' names, if text is wanted. No briefing has it.
    #[inline]
    pub fn emit(&mut self, make: impl FnOnce(&[String]) -> JournalEvent) {
        if let Some(names) = self.names {
            aloud(move || self.abort = self.show(|to| to.hear(make(names))).err());
        }
    }

    /// Offers the position as a scene, which `draw` makes for a viewer from the seats' names. Call it
    /// after telling what has happened. A seat's scene may hold only what that seat may know.
    #[inline]
    pub fn draw(&mut self, draw: impl Fn(Option<Seat>, &[String]) -> Scene) {
        if let Some(names) = self.names {
            aloud(move || self.abort = self.show(|to| to.see(&|viewer| draw(viewer, names))).err());
        }
    }

    /// Gives up the match. The state must then be [over](crate::Step::Over).
    pub fn abort(&mut self, reason: Abort) {
        self.abort.get_or_insert(reason);
    }

    /// Whether anybody follows the match step by step, and may read any view.
    pub fn is_observed(&self) -> bool {
        self.observer.is_some() || self.hearing.is_some()
    }

    /// Runs `work`, during which the briefed seats hear what is told.
    pub(crate) fn heard_by<T>(
        &mut self,
        hearing: &mut Option<Box<Hearing>>,
        work: impl FnOnce(&mut Self) -> T,
    ) -> T {
        (self.is_silent, self.hearing) = (self.is_silent && hearing.is_none(), hearing.take());
        let done = work(self);
        (self.is_silent, *hearing) = (self.names.is_none(), self.hearing.take());
        done
    }

    /// Has `player` act, with its briefing before and its note after.
    pub(crate) fn ask(
        &mut self,
        briefer: Briefer<'_>,
        (seat, player): (Seat, &mut dyn Player),
        view: &[Word],
        legal: Legal<'_>,
    ) -> Result<Action, Stop> {
        if let Some(briefing) =
            self.hearing.as_ref().and_then(|it| it.briefing(briefer, seat, view, legal))
        {
            player.brief(&briefing?)?;
        }
        let action = player.act(view, legal);
        if let Some(note) = player.note() {
            self.emit(|names| {
                JournalEvent::Commentary(Audience::Spectators, note.told(&names[seat.index()]))
            });
            self.show(|to| to.noted(seat, note))?;
        }
        action
    }

    /// Calls the observer, unless it has failed before.
    pub(crate) fn show(
        &mut self,
        call: impl FnOnce(&mut dyn Observer) -> Result<(), Abort>,
    ) -> Result<(), Abort> {
        self.check()?;
        self.observer.as_mut().map_or(Ok(()), |observer| call(*observer))
    }

    /// Takes the error of the game, or that which the observer had in hearing.
    pub(crate) fn check(&mut self) -> Result<(), Abort> {
        self.abort.take().map_or(Ok(()), Err)
    }
}

/// Keeps the work of telling out of a match's loop.
#[cold]
#[inline(never)]
fn aloud(tell: impl FnOnce()) {
    tell();
}
