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
    let mut paid = stakes.map(|stake| stake.wager - stake.dead);
    let [largest, matched] = two_largest(dealt_in.iter().map(|seat| paid[seat]));
    if largest > matched
        && let Some(seat) = dealt_in.iter().find(|&seat| paid[seat] == largest)
    {
        paid[seat] = matched;
        pay(Award { seat, chips: largest - matched, pot: None });
    }

    let mut dead: Chips = dealt_in.iter().map(|seat| stakes[seat].dead).sum();
    let (mut contenders, mut floor) = (*unfolded, 0);
    for pot in 0.. {
        let Some(least) = contenders.iter().map(|seat| paid[seat]).min() else { return };
        let deeper: Seats = contenders.iter().filter(|&seat| paid[seat] > least).collect();
        // The last pot also takes whatever folded players paid beyond it.
        let ceiling = if deeper.is_empty() { Chips::MAX } else { least };
        let slices = dealt_in.iter().map(|seat| paid[seat].min(ceiling).saturating_sub(floor));
        let size = slices.sum::<Chips>() + std::mem::take(&mut dead);

        let best = contenders.iter().map(|seat| values[seat]).max();
        let winners: Seats = contenders.iter().filter(|&seat| Some(values[seat]) == best).collect();
        let ways = winners.len() as Chips;
        for (seat, order) in winners.clockwise_after(*button).zip(0..) {
            let chips = size / ways + Chips::from(order < size % ways);
            pay(Award { seat, chips, pot: Some(pot) });
        }
        (contenders, floor) = (deeper, least);
    }
}
