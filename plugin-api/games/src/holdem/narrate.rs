//! The commentary on a hand.

use arena_core::{Audience, Journal, Seat};

use super::betting::Betting;
use super::money::Money;
use super::play::Hand;
use super::pots::Award;
use super::{BySeat, Cards, Chips, Deed, Event, HandValue};

#[inline]
pub(super) fn opening(hand: &Hand, journal: &mut Journal<'_>) {
    if journal.is_silent() {
        return;
    }
    let Hand { number, blinds, betting, .. } = hand;
    journal.tell(Audience::All, |names| {
        let ante = if blinds.ante > 0 { format!(", ante {}", blinds.ante) } else { String::new() };
        let heading = format!("\nHand {number}: blinds {}/{}{ante}\n", blinds.small, blinds.big);
        heading + &seating(betting, &hand.starting_stacks, Money::WHOLE, names).join("\n")
    });
    for seat in betting.dealt_in.clockwise_after(betting.button) {
        journal.tell(Audience::Only(Seat::new(seat)), |names| hole(&names[seat], hand.holes[seat]));
    }
}

#[inline]
pub(super) fn showdown(hand: &Hand, values: &BySeat<Option<HandValue>>, journal: &mut Journal<'_>) {
    if journal.is_silent() {
        return;
    }
    for seat in hand.betting.unfolded.clockwise_after(hand.betting.button) {
        let Some(value) = values[seat] else { continue };
        journal.tell(Audience::All, |names| {
            format!("  {} shows {:#}: {}", names[seat], hand.holes[seat], value.category())
        });
    }
}

/// A line for each player, after the forced bets.
pub(super) fn seating(
    betting: &Betting,
    starting_stacks: &[Chips],
    money: Money,
    names: &[String],
) -> Vec<String> {
    let line = |seat: usize| {
        let button = if seat == betting.button { " and the button" } else { "" };
        let posts = match betting.stakes[seat].wager {
            0 => String::new(),
            chips => format!(", posts {}", money.show(chips)),
        };
        format!("  {} has {}{button}{posts}", names[seat], money.show(starting_stacks[seat]))
    };
    betting.dealt_in.clockwise_after(betting.button).map(line).collect()
}

pub(super) fn hole(name: &str, cards: Cards) -> String {
    format!("  {name} is dealt {cards:#}")
}

pub(super) fn street(betting: &Betting, board: Cards, money: Money) -> String {
    format!("{:?}: {board:#} (pot {})", betting.street, money.show(betting.pot))
}

pub(super) fn action(event: Event, betting: &Betting, money: Money, names: &[String]) -> String {
    let all_in = if betting.stakes[event.seat.index()].stack == 0 { ", all-in" } else { "" };
    format!("  {} {}{all_in}", names[event.seat.index()], deed(event, betting, money))
}

pub(super) fn deed(event: Event, betting: &Betting, money: Money) -> String {
    let bet = money.show(betting.stakes[event.seat.index()].bet);
    match event.deed {
        Deed::Fold => "folds".to_owned(),
        Deed::Check => "checks".to_owned(),
        Deed::Call => format!("calls {}", money.show(event.chips)),
        Deed::Bet => format!("bets {bet}"),
        Deed::Raise => format!("raises to {bet}"),
    }
}

pub(super) fn award(Award { seat, chips, pot }: Award, money: Money, names: &[String]) -> String {
    let chips = money.show(chips);
    match pot {
        None => format!("  {} takes back {chips}", names[seat]),
        Some(0) => format!("  {} wins {chips}", names[seat]),
        Some(side) => format!("  {} wins {chips} from side pot {side}", names[seat]),
    }
}
