//! Pays out a hand: the uncalled bet, then the main pot and each side pot.

use super::betting::{Betting, two_largest};
use super::{BySeat, Chips, HandValue, Seats};

/// One movement of chips from the middle to a player.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Award {
    pub(super) seat: usize,
    pub(super) chips: Chips,
    /// 0 is the main pot. `None` is the return of a bet that nobody matched.
    pub(super) pot: Option<usize>,
}

/// Shows `pay` each award. A seat without a value loses to any that has one.
#[inline]
pub(super) fn divide(
    betting: &Betting,
    values: &BySeat<Option<HandValue>>,
    mut pay: impl FnMut(Award),
) {
    let Betting { stakes, dealt_in, unfolded, button, .. } = betting;
    let live = |seat: usize| stakes[seat].wager - stakes[seat].dead;
    let [largest, matched] = two_largest(dealt_in.iter().map(live));
    if largest > matched
        && let Some(seat) = dealt_in.iter().find(|&seat| live(seat) == largest)
    {
        pay(Award { seat, chips: largest - matched, pot: None });
    }

    let paid = |seat| live(seat).min(matched);
    let (mut contenders, mut given) = (*unfolded, 0);
    for pot in 0.. {
        let (mut least, mut most, mut best) = (Chips::MAX, 0, None);
        for seat in contenders.iter() {
            (least, most) = (least.min(paid(seat)), most.max(paid(seat)));
            best = best.max(values[seat]);
        }
        // This pot and those before it. The last also takes what folded players paid beyond it.
        let is_last = least >= most;
        let so_far = match is_last {
            true => betting.pot - (largest - matched),
            false => dealt_in.iter().map(|seat| paid(seat).min(least) + stakes[seat].dead).sum(),
        };
        let winners: Seats = contenders.iter().filter(|&seat| values[seat] == best).collect();
        let (size, ways) = (so_far - given, winners.len() as Chips);
        for (seat, order) in winners.clockwise_after(*button).zip(0..) {
            let chips = size / ways + Chips::from(order < size % ways);
            pay(Award { seat, chips, pot: Some(pot) });
        }
        if is_last {
            return;
        }
        (contenders, given) =
            (contenders.iter().filter(|&seat| paid(seat) > least).collect(), so_far);
    }
}
