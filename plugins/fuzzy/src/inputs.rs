//! The numbers that the systems reason about. Reis names them; the formulas are ours.

use std::sync::LazyLock;

use arena_sdk::Rng;
use arena_sdk::holdem::{Card, Category, Deed, HandValue, Status, Street, View, equity, strength};

/// A single raise that costs two big blinds and this share of the stack is as serious as a re-raise.
const SERIOUS_SHARE: f64 = 0.25;

/// Each starting hand's chance of beating one random hand, scaled to run from 1 to 10.
pub(crate) static HAND_CLASSES: LazyLock<[f64; Card::CLASSES]> = LazyLock::new(|| {
    // The standard error is 0.06 of a class.
    const SAMPLES: u32 = 20_000;
    // The shares of the worst hand, 32 off suit, and of the best, AA.
    const WORST: f64 = 0.323;
    const BEST: f64 = 0.852;
    let (mut classes, mut rng) = ([0.0; _], Rng::new(0));
    for hole in Card::all().flat_map(|a| Card::all().take(a.index()).map(move |b| [a, b])) {
        let class = &mut classes[hole[0].class_with(hole[1])];
        if *class == 0.0 {
            let share = equity(&hole, &[], 1, SAMPLES, &mut rng).share;
            *class = (1.0 + 9.0 * (share - WORST) / (BEST - WORST)).clamp(1.0, 10.0);
        }
    }
    classes
});

/// Hand, position, opponent and stack.
pub(crate) fn preflop(view: &View) -> [f64; 4] {
    let hole = view.hole();
    [HAND_CLASSES[hole[0].class_with(hole[1])], position(view), opposition(view), stack(view)]
}

/// Stack, strength, opponent, price and draw.
pub(crate) fn postflop(view: &View) -> [f64; 5] {
    let (hole, board) = (view.hole(), view.board());
    let beats_all = num_traits::pow(strength(&hole, &board), view.opponents().count());
    let price = view.call() as f64 / view.blinds().big as f64;
    [stack(view), beats_all, opposition(view), price, draw(&hole, &board)]
}

/// The share of bets and raises among this match's actions by those still in the hand.
pub(crate) fn aggression(view: &View) -> f64 {
    // As if one bet in six actions had been seen already, so that one action does not decide.
    let (mut bets, mut actions) = (1, 6);
    for (opponent, street) in
        view.opponents().flat_map(|player| Street::ALL.map(|street| (player, street)))
    {
        bets += opponent.count(street, Deed::Bet) + opponent.count(street, Deed::Raise);
        actions += Deed::ALL.map(|deed| opponent.count(street, deed)).iter().sum::<u64>();
    }
    bets as f64 / actions as f64
}

/// Seats before the button, with -1 for the small blind and -2 for the big.
fn position(view: &View) -> f64 {
    let players = view.players().filter(|player| player.status() != Status::Out).count();
    match (view.position(view.me().seat()), players) {
        (0, 2) | (1, 3..) => -2.0,
        (0, _) => -1.0,
        (position, _) => (players - 1 - position) as f64,
    }
}

/// The most that the others have done on this street: 0 nothing or fold, 1 check or call, 2 bet or
/// raise, 3 re-raise. A single raise moves from 2 to 3 as it gets dearer.
fn opposition(view: &View) -> f64 {
    let events = view.events().rev().take_while(|event| event.street == view.street());
    match events
        .clone()
        .filter(|event| matches!(event.deed, Deed::Bet | Deed::Raise))
        .take(2)
        .count()
    {
        0 => f64::from(events.into_iter().any(|event| event.deed != Deed::Fold)),
        1 => {
            let excess = view.call().saturating_sub(2 * view.blinds().big);
            2.0 + (excess as f64 / view.me().stack() as f64 / SERIOUS_SHARE).min(1.0)
        }
        _ => 3.0,
    }
}

/// In big blinds, and no more than any opponent can match.
fn stack(view: &View) -> f64 {
    let deepest = view.opponents().map(|player| player.stack() + player.bet()).max().unwrap_or(0);
    deepest.min(view.me().stack() + view.me().bet()) as f64 / view.blinds().big as f64
}

/// The chance of improving to a straight or better by the river, counting single outs.
fn draw(hole: &[Card], board: &[Card]) -> f64 {
    let to_come = 5 - board.len();
    if to_come == 0 {
        return 0.0;
    }
    let now = HandValue::of(hole, board).category();
    let unseen = Card::all().filter(|card| !hole.contains(card) && !board.contains(card));
    let is_out = |&card: &Card| {
        let made = HandValue::of(&[hole[0], hole[1], card], board).category();
        made >= Category::Straight && made > now && made > HandValue::of(&[card], board).category()
    };
    let (outs, cards) = (unseen.clone().filter(is_out).count() as f64, unseen.count() as f64);
    1.0 - (0..to_come).map(|dealt| 1.0 - outs / (cards - dealt as f64)).product::<f64>()
}

#[cfg(test)]
mod tests {
    use arena_sdk::holdem::Cards;

    use super::*;

    #[test]
    fn draws_have_their_textbook_odds() {
        let chance = |hole: &str, board: &str| {
            draw(&hole.parse::<Cards>().unwrap(), &board.parse::<Cards>().unwrap())
        };
        // Nine outs twice, eight outs once, and none.
        assert!((chance("AhKh", "2h7h9c") - 0.3497).abs() < 1e-4);
        assert!((chance("8c9d", "6h7sKd2c") - 8.0 / 46.0).abs() < 1e-12);
        assert_eq!(chance("Ac2d", "7h9sKd"), 0.0);
    }
}
