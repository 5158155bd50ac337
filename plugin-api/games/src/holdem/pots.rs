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

/// Shows `pay` each award. A seat without a value loses to any that has one. A pot is split in
/// multiples of `coin`, as every wager must be.
#[inline]
pub(super) fn divide(
    betting: &Betting,
    values: &BySeat<Option<HandValue>>,
    coin: Chips,
    mut pay: impl FnMut(Award),
) {
    let mut pot = 0;
    if let Some((seat, chips)) = uncalled(betting) {
        pay(Award { seat, chips, pot: None });
    }
    each_pot(betting, |size, contenders| {
        let winners = winners(contenders, values);
        let (coins, ways) = (size / coin, winners.len() as Chips);
        for (seat, order) in winners.clockwise_after(betting.button).zip(0..) {
            let chips = coin * (coins / ways + Chips::from(order < coins % ways));
            pay(Award { seat, chips, pot: Some(pot) });
        }
        pot += 1;
    });
}

/// Those of `contenders` who have the best value.
#[inline]
pub(super) fn winners(contenders: Seats, values: &BySeat<Option<HandValue>>) -> Seats {
    let (mut best, mut winners) = (0, Seats::default());
    for seat in contenders.iter() {
        let value = values[seat].map_or(0, |value| value.order() + 1);
        // Written so that it needs no branch, which chance would decide.
        let rivals = if value > best { Seats::default() } else { winners };
        winners = if value >= best { rivals.with(seat) } else { rivals };
        best = best.max(value);
    }
    winners
}

/// A seat's wager without its dead ante.
#[inline]
fn live(betting: &Betting, seat: usize) -> Chips {
    betting.stakes[seat].wager - betting.stakes[seat].dead
}

/// The seat whose bet nobody matched, and the excess.
#[inline]
pub(super) fn uncalled(betting: &Betting) -> Option<(usize, Chips)> {
    let mut seats = betting.dealt_in.iter();
    let [largest, matched] = two_largest(seats.clone().map(|seat| live(betting, seat)));
    let is_over = |&seat: &usize| live(betting, seat) == largest;
    Some(((largest > matched).then(|| seats.find(is_over))??, largest - matched))
}

/// Shows `visit` the size and the contenders of the main pot, and then of each side pot.
#[inline]
pub(super) fn each_pot(betting: &Betting, mut visit: impl FnMut(Chips, Seats)) {
    let Betting { stakes, dealt_in, unfolded, .. } = betting;
    let [largest, matched] = two_largest(dealt_in.iter().map(|seat| live(betting, seat)));
    let paid = |seat| live(betting, seat).min(matched);
    let (mut contenders, mut given) = (*unfolded, 0);
    loop {
        let (mut least, mut most) = (Chips::MAX, 0);
        for seat in contenders.iter() {
            (least, most) = (least.min(paid(seat)), most.max(paid(seat)));
        }
        // The last pot also takes what folded players paid beyond it.
        if least >= most {
            return visit(betting.pot - (largest - matched) - given, contenders);
        }
        let so_far = dealt_in.iter().map(|seat| paid(seat).min(least) + stakes[seat].dead).sum();
        visit(so_far - given, contenders);
        (contenders, given) =
            (contenders.iter().filter(|&seat| paid(seat) > least).collect(), so_far);
    }
}
