//! The running commentary of a match.

use crate::Seat;

/// Who may hear a line of commentary. Spectators also hear all that any seat does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Audience {
    /// Every seat.
    All,
    /// One seat alone.
    Only(Seat),
    /// No seat.
    Spectators,
    /// Nobody: the line belongs to the match's file in [`Game::record_format`](crate::Game::record_format).
    Record,
}

impl Audience {
    /// Whether `seat` may hear the line.
    pub fn includes(self, seat: Seat) -> bool {
        self == Self::All || self == Self::Only(seat)
    }
}

type Listener<'a> = &'a mut dyn FnMut(Audience, String);

/// Where a game tells what happens. A seat's view may hold only what follows from the lines that
/// it can hear; the conformance suite checks that.
pub struct Journal<'a> {
    names: &'a [String],
    listener: Option<Listener<'a>>,
}

impl<'a> Journal<'a> {
    /// A journal that nobody reads, so that no text is built.
    pub fn silent() -> Self {
        Self { names: &[], listener: None }
    }

    /// Passes each line to `listener`, calling the seats by `names`.
    pub fn new(names: &'a [String], listener: Listener<'a>) -> Self {
        Self { names, listener: Some(listener) }
    }

    /// Whether nobody listens, so that a loop over lines can be skipped.
    #[inline]
    pub(crate) fn is_silent(&self) -> bool {
        self.listener.is_none()
    }

    /// Tells the line that `write` makes from the seats' names, if anyone listens.
    #[inline]
    pub fn tell(&mut self, audience: Audience, write: impl FnOnce(&[String]) -> String) {
        #[cold]
        #[inline(never)]
        fn aloud(tell: impl FnOnce()) {
            tell();
        }
        if let Some(listener) = &mut self.listener {
            let names = self.names;
            aloud(move || listener(audience, write(names)));
        }
    }
}
