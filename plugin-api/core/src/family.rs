//! The typed face of a game's words.

use std::rc::Rc;

use crate::look_ahead::LookAhead;
use crate::{Action, Legal, Malformed, Seat, Word};

/// Games that share one encoding, and so one set of bots. A value holds the decoded rules.
pub trait Family: Sized + 'static {
    /// The name under which a bot lists every game of the family.
    const NAME: &'static str;

    /// What a seat sees.
    type View<'a>;

    /// What a seat answers.
    type Action: Into<Action>;

    /// What is kept from one view to the next, so that the words need not repeat the past.
    #[doc(hidden)]
    type Memory: Default;

    /// Whether its views hold what an outside game must be asked for.
    #[doc(hidden)]
    const READS_DATA: bool = false;

    /// Keeps the way to the arena's positions, and a seed for the chance in copies of them.
    #[doc(hidden)]
    fn attach(_memory: &mut Self::Memory, _arena: &Rc<dyn LookAhead>, _seed: u64) {}

    /// Whether this type can read games of the family named `family`.
    #[doc(hidden)]
    fn reads(family: &str) -> bool {
        family == Self::NAME
    }

    /// Reads the rules of a game whose family passed [`Family::reads`].
    #[doc(hidden)]
    fn decode(family: &str, rules: &[Word]) -> Result<Self, Malformed>;

    /// Reads a view. The views of a match must pass through here in order, and only those for
    /// `observe` may be left out.
    #[doc(hidden)]
    fn view<'a>(
        &'a self,
        memory: &'a mut Self::Memory,
        seat: Seat,
        words: &'a [Word],
        legal: Legal<'a>,
    ) -> Result<Self::View<'a>, Malformed>;
}

/// Every game, present and future, seen only as its legal actions.
#[derive(Clone, Copy, Debug)]
pub struct AnyGame;

impl Family for AnyGame {
    const NAME: &'static str = "any";
    type View<'a> = Legal<'a>;
    type Action = Action;
    type Memory = ();

    fn reads(_: &str) -> bool {
        true
    }

    fn decode(_: &str, _: &[Word]) -> Result<Self, Malformed> {
        Ok(Self)
    }

    #[inline]
    fn view<'a>(
        &'a self,
        (): &'a mut (),
        _: Seat,
        _: &'a [Word],
        legal: Legal<'a>,
    ) -> Result<Legal<'a>, Malformed> {
        Ok(legal)
    }
}
