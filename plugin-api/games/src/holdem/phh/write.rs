//! Writes one hand as a section of a `.phhs` file.

use serde_json::json;

use crate::holdem::play::Hand;
use crate::holdem::{BySeat, Cards, Chips, Deed, Event, Street};

pub(in crate::holdem) fn write(
    hand: &Hand,
    events: impl Iterator<Item = Event>,
    finishing_stacks: &BySeat<Chips>,
    names: &[String],
) -> String {
    let order: Vec<usize> = hand.betting.dealt_in.clockwise_after(hand.betting.button).collect();
    let listed =
        |amounts: &BySeat<Chips>| order.iter().map(|&seat| amounts[seat]).collect::<Vec<_>>();
    let forced = |amounts| match listed(amounts)[..] {
        [big_blind, button] => vec![button, big_blind],
        ref all => all.to_vec(),
    };
    // These values are written alike in JSON and TOML.
    let fields = [
        ("variant", json!("NT")),
        ("ante_trimming_status", json!(!hand.forced.antes_are_dead)),
        ("antes", json!(forced(&hand.forced.antes))),
        ("blinds_or_straddles", json!(forced(&hand.forced.blinds))),
        ("min_bet", json!(hand.forced.min_bet)),
        ("starting_stacks", json!(listed(&hand.starting_stacks))),
        ("actions", json!(actions(hand, events, &order))),
        ("hand", json!(hand.number)),
        ("seats", order.iter().map(|seat| seat + 1).collect()),
        ("players", order.iter().map(|&seat| names[seat].as_str()).collect()),
        ("finishing_stacks", json!(listed(finishing_stacks))),
    ];
    let lines = fields.map(|(key, value)| format!("{key} = {value}\n"));
    format!("[{}]\n{}", hand.number, lines.concat())
}

fn actions(hand: &Hand, events: impl Iterator<Item = Event>, order: &[usize]) -> Vec<String> {
    let player =
        |seat| format!("p{}", 1 + order.iter().take_while(|&&other| other != seat).count());
    let board = |street: Street| {
        let earlier = Street::ALL[street as usize - 1].board_size();
        format!("d db {}", Cards::of(&hand.board[earlier..street.board_size()]))
    };
    let mut actions: Vec<_> =
        order.iter().map(|&seat| format!("d dh {} {}", player(seat), hand.holes[seat])).collect();
    let (mut street, mut bets) = (Street::Preflop, hand.forced.blinds);
    for event in events {
        if event.street != street {
            (street, bets) = (event.street, BySeat::default());
            actions.push(board(street));
        }
        let seat = event.seat.index();
        bets[seat] += event.chips;
        actions.push(match event.deed {
            Deed::Fold => format!("{} f", player(seat)),
            Deed::Check | Deed::Call => format!("{} cc", player(seat)),
            Deed::Bet | Deed::Raise => format!("{} cbr {}", player(seat), bets[seat]),
        });
    }
    // After an all-in, the hands are shown before the rest of the board is dealt.
    if hand.betting.is_contested() {
        let shown = order.iter().filter(|&&seat| hand.betting.unfolded.contains(seat));
        actions.extend(shown.map(|&seat| format!("{} sm {}", player(seat), hand.holes[seat])));
        actions.extend(Street::ALL.into_iter().filter(|&later| later > street).map(board));
    }
    actions
}
