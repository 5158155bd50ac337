//! The last three rounds, as two bits for each, with the latest lowest.

/// 0 to 3: twice our move and the opponent's, where defecting is 1.
pub(crate) type Outcome = usize;

pub(crate) const OUTCOMES: usize = 4;

/// Those of two rounds are the remainders by this.
pub(crate) const SHORT_CONTEXTS: usize = OUTCOMES * OUTCOMES;
pub(crate) const CONTEXTS: usize = SHORT_CONTEXTS * OUTCOMES;

/// A match starts as if both had always cooperated.
pub(crate) const PEACE: usize = 0;

#[inline]
pub(crate) fn after(context: usize, outcome: Outcome) -> usize {
    (context * OUTCOMES + outcome) % CONTEXTS
}
