//! The usual figures of a poker player's style. `docs/reference/decisions.md` defines them.

use arena_core::Counters;

use super::{Deed, Street, View};

/// `view` is that of a hand that has ended.
pub(super) fn count(view: &View<'_>, counters: &mut Counters) {
    let me = view.me();
    let own = || view.events().filter(|event| event.seat == me.seat());
    let early = || own().filter(|event| event.street == Street::Preflop).map(|event| event.deed);
    let is_aggressive = |deed| matches!(deed, Deed::Bet | Deed::Raise);
    let had_turn = early().next().is_some();
    counters.rate("vpip", had_turn, early().any(|deed| deed == Deed::Call || is_aggressive(deed)));
    counters.rate("preflop_raises", had_turn, early().any(is_aggressive));
    let later = own().filter(|event| event.street != Street::Preflop && event.deed != Deed::Check);
    let bets = later.clone().filter(|event| is_aggressive(event.deed)).count();
    counters.add("aggression", bets as f64, later.count() as f64);
    let saw_flop = !view.board().is_empty() && early().all(|deed| deed != Deed::Fold);
    counters.rate("showdowns", saw_flop, me.shown().is_some());
}
