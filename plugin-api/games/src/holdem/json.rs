//! A view as programs get it, written without building a tree of values first.

use serde::{Serialize, Serializer};

use super::{Blinds, Cards, Chips, Deed, Player, Status, Street, View};
use arena_core::Seat;

impl Serialize for View<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        of(self, &[]).serialize(serializer)
    }
}

/// It leaves out those of its large fields that are `unwanted`. The players' counts are most of it.
pub(super) fn of<'a>(view: &View<'a>, unwanted: &[String]) -> impl Serialize + use<'a> {
    let [with_players, with_counts, with_events] =
        ["players", "counts", "events"].map(|field| !unwanted.iter().any(|name| name == field));
    let player = move |player: Player<'a>| PlayerJson {
        status: player.status(),
        stack: player.stack(),
        bet: player.bet(),
        wager: player.wager(),
        shown: player.shown(),
        won: player.won(),
        buy_ins: player.buy_ins(),
        counts: with_counts.then_some(Counts(player)),
    };
    ViewJson {
        hand: view.hand(),
        over: view.is_over(),
        street: view.street(),
        blinds: view.blinds(),
        button: view.button(),
        hole: view.hole(),
        board: view.board(),
        pot: view.pot(),
        call: view.call(),
        step: view.step(),
        raise: view.raise_range().map(|range| Raise { min: *range.start(), max: *range.end() }),
        players: with_players.then(|| List(view.players().map(player))),
        events: with_events.then(|| List(view.events())),
    }
}

#[derive(Serialize)]
struct ViewJson<P, E> {
    hand: u32,
    over: bool,
    street: Street,
    blinds: Blinds,
    button: Seat,
    hole: Cards,
    board: Cards,
    pot: Chips,
    call: Chips,
    step: Chips,
    raise: Option<Raise>,
    #[serde(skip_serializing_if = "Option::is_none")]
    players: Option<P>,
    #[serde(skip_serializing_if = "Option::is_none")]
    events: Option<E>,
}

#[derive(Serialize)]
struct Raise {
    min: Chips,
    max: Chips,
}

#[derive(Serialize)]
struct PlayerJson<'a> {
    status: Status,
    stack: Chips,
    bet: Chips,
    wager: Chips,
    shown: Option<Cards>,
    won: Chips,
    buy_ins: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    counts: Option<Counts<'a>>,
}

/// By street, and then by deed.
struct Counts<'a>(Player<'a>);

impl Serialize for Counts<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(Street::ALL.map(|street| (street, StreetCounts(self.0, street))))
    }
}

struct StreetCounts<'a>(Player<'a>, Street);

impl Serialize for StreetCounts<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(Deed::ALL.map(|deed| (deed, self.0.count(self.1, deed))))
    }
}

struct List<I>(I);

impl<I: Iterator<Item: Serialize> + Clone> Serialize for List<I> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.clone())
    }
}
