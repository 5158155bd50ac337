//! A hand as a scene.

use std::num::NonZeroU8;

use arena_core::Seat;
use arena_core::scene::Scene;

use super::money::Money;
use super::play::Hand;
use super::{BySeat, Chips, Event, narrate, pots};
use crate::poker_table::{self, Place};

/// What has just happened.
#[derive(Clone, Copy)]
pub(super) enum News<'a> {
    Cards,
    Action(Event),
    /// The hand is over, and has left these stacks.
    Ending(&'a BySeat<Chips>),
}

/// `net` has what each seat had won before this hand, in a cash game. `finishes` has the places of
/// those who are out.
pub(super) fn of(
    hand: &Hand,
    news: News<'_>,
    net: Option<&BySeat<i64>>,
    finishes: Vec<Option<NonZeroU8>>,
    viewer: Option<Seat>,
    names: &[String],
) -> Scene {
    let betting = &hand.betting;
    let ending = if let News::Ending(stacks) = news { Some(stacks) } else { None };
    let gain = |seat: usize| {
        ending.map_or(0.0, |stacks| stacks[seat] as f64 - hand.starting_stacks[seat] as f64)
    };
    let places = names.iter().enumerate().map(|(seat, name)| {
        let (stake, is_dealt) = (betting.stakes[seat], betting.dealt_in.contains(seat));
        let has_folded = !betting.unfolded.contains(seat);
        let is_shown = ending.is_some() && betting.is_contested() && !has_folded;
        let is_seen = is_shown || viewer.is_none_or(|viewer| viewer.index() == seat);
        let cards = hand.holes[seat].iter().filter(|_| is_dealt);
        let note = match ending.map_or(stake.stack, |stacks| stacks[seat]) {
            0 if is_dealt && ending.is_none() => "all-in".to_owned(),
            0 => "out".to_owned(),
            stack => stack.to_string(),
        };
        let deed = match news {
            News::Action(event) if event.seat.index() == seat => {
                Some(narrate::deed(event, betting, Money::WHOLE))
            }
            _ => poker_table::winnings(gain(seat)),
        };
        let cards = cards.map(|card| is_seen.then(|| card.to_string())).collect();
        let bet = if ending.is_some() { 0.0 } else { betting.stakes[seat].bet as f64 };
        Place { name, note, cards, has_folded, bet, has_button: seat == betting.button, deed }
    });
    let places: Vec<_> = places.collect();
    let returned = ending.and_then(|_| pots::uncalled(betting)).map_or(0, |(_, chips)| chips);
    let pot = (betting.pot - returned) as f64 - places.iter().map(|place| place.bet).sum::<f64>();
    let board = hand.board_so_far().iter().map(ToString::to_string).collect();
    let before =
        |seat: usize| net.map_or(hand.starting_stacks[seat] as f64, |net| net[seat] as f64);
    let has_fallen = |seat: usize| {
        net.is_none() && betting.dealt_in.contains(seat) && ending.is_some_and(|it| it[seat] == 0)
    };
    let fallen = (0..names.len()).find(|&seat| has_fallen(seat));
    Scene {
        shapes: poker_table::shapes(places, board, pot),
        scores: (0..names.len()).map(|seat| before(seat) + gain(seat)).collect(),
        round: format!("Hand {}", hand.number),
        moment: fallen
            .map(|seat| format!("{} loses all its chips", names[seat]))
            .unwrap_or_default(),
        places: finishes,
    }
}
