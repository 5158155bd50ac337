//! The choices of one turn, and the repair of a play that is none of them.

use super::{Chips, Play};

/// What the player to act may do.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Options {
    pub(super) stack: Chips,
    pub(super) bet: Chips,
    /// What calling adds. At 0 it is a check.
    pub(super) call: Chips,
    /// The least and the greatest total of a raise; both 0 if raising is not allowed.
    pub(super) raise: [Chips; 2],
}

impl Options {
    /// The legal play that comes of offering to add `chips`.
    #[inline]
    pub(super) fn amount(self, chips: Chips) -> Play {
        let total = self.bet + chips.min(self.stack);
        match self.raise {
            _ if chips < self.call => Play::Fold,
            [least, _] if least > 0 && total >= least => Play::RaiseTo(total),
            _ => Play::Call,
        }
    }

    /// The legal play that stands for `play`, which is itself if it is legal.
    #[inline]
    pub(super) fn repair(self, play: Play) -> Play {
        match play {
            Play::Call => Play::Call,
            Play::Fold => self.amount(0),
            Play::RaiseTo(total) => self.amount(total.saturating_sub(self.bet)),
        }
    }
}
