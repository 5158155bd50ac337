//! What a seat sees of a fight, which is everything.

use std::ops::RangeInclusive;

use arena_core::simulation::{Simulation, Turn};
use arena_core::words::{Reader, list_field};
use arena_core::{Action, Family, Legal, Malformed, Seat, Word};

use super::{Cell, Fighter, Order, Position, Tactics};

/// A view is the present position, the opening one, and the list of the orders between them.
const POSITION_SIZE: usize = 12;
const ORDERS: usize = 2 * POSITION_SIZE;

/// The words of a view, which both seats share.
pub(super) struct ViewWriter(Vec<Word>);

impl ViewWriter {
    pub(super) fn new(opening: &Position) -> Self {
        let mut words = Vec::with_capacity(256);
        words.extend([encode(opening); 2].as_flattened());
        words.push(list_field(ORDERS + 1, 0));
        Self(words)
    }

    pub(super) fn add(&mut self, order: Order, position: &Position) {
        self.0[..POSITION_SIZE].copy_from_slice(&encode(position));
        self.0[ORDERS] += 1;
        self.0.push(Action::from(order).0);
    }

    pub(super) fn words(&self) -> &[Word] {
        &self.0
    }
}

fn encode(position: &Position) -> [Word; POSITION_SIZE] {
    let [[a, b, c, d], [e, f, g, h]] =
        position.fighters.map(|Fighter { character, cell, hp, ap }| {
            [character as Word, Word::from(cell.y) << 8 | Word::from(cell.x), hp.into(), ap.into()]
        });
    let [turn, first] = [position.turn, position.first_mover].map(|seat| seat.index() as Word);
    [turn, first, position.round.into(), position.points.into(), a, b, c, d, e, f, g, h]
}

#[inline]
fn decode(rules: &Tactics, words: &[Word]) -> Result<Position, Malformed> {
    let reader = Reader::view(words);
    let fighter = |start: usize| {
        let [x, y] = reader.narrow::<u16>(start + 1)?.to_le_bytes();
        let (character, cell) = (reader.narrow(start)?, Cell { x, y });
        reader.require(character < rules.characters.len() && rules.board.is_floor(cell))?;
        Ok(Fighter {
            character,
            cell,
            hp: reader.narrow(start + 2)?,
            ap: reader.narrow(start + 3)?,
        })
    };
    let seat = |field| reader.get(field).map(|word| Seat::new(usize::from(word != 0)));
    Ok(Position {
        fighters: [fighter(4)?, fighter(8)?],
        turn: seat(0)?,
        first_mover: seat(1)?,
        round: reader.narrow(2)?,
        points: reader.narrow(3)?,
    })
}

/// The fight so far. It is also a [`Simulation`].
#[derive(Clone, Copy, Debug)]
pub struct View<'a> {
    rules: &'a Tactics,
    position: Position,
    opening: Position,
    orders: &'a [Word],
}

impl<'a> View<'a> {
    /// The rules, which also know the legal orders and what each leads to.
    #[inline]
    pub fn rules(&self) -> &'a Tactics {
        self.rules
    }

    /// How things stand.
    #[inline]
    pub fn position(&self) -> &Position {
        &self.position
    }

    /// Every order that was really given, by either seat, with the position in which it was.
    pub fn history(&self) -> impl Iterator<Item = (Position, Order)> + use<'a> {
        let rules = self.rules;
        let orders = self.orders.iter().filter_map(|&word| Order::decode(Action(word)));
        orders.scan(self.opening, move |position, order| {
            Some((std::mem::replace(position, rules.after(position, order)), order))
        })
    }

    /// The words that are read as this view.
    pub(crate) fn to_words(self) -> Vec<Word> {
        let orders = [list_field(ORDERS + 1, self.orders.len())];
        [&encode(&self.position), &encode(&self.opening), &orders[..], self.orders].concat()
    }
}

impl Family for Tactics {
    const NAME: &'static str = "tactics";
    type View<'a> = View<'a>;
    type Action = Order;
    type Memory = ();

    fn decode(_: &str, rules: &[Word]) -> Result<Self, Malformed> {
        Self::from_words(rules)
    }

    #[inline]
    fn view<'a>(
        &'a self,
        (): &'a mut (),
        _: Seat,
        words: &'a [Word],
        _: Legal<'a>,
    ) -> Result<View<'a>, Malformed> {
        let orders = Reader::view(words).list(ORDERS)?;
        let (position, opening) = (decode(self, words)?, decode(self, &words[POSITION_SIZE..])?);
        Ok(View { rules: self, position, opening, orders })
    }
}

impl Simulation for View<'_> {
    fn seats(&self) -> usize {
        2
    }

    fn turn(&self) -> Turn {
        self.rules.result(&self.position).map_or(Turn::Seat(self.position.turn), |_| Turn::Over)
    }

    fn actions(&self, actions: &mut Vec<Action>) {
        actions.clear();
        if self.turn() != Turn::Over {
            self.rules.orders(&self.position).for_each(|order| actions.push(order.into()));
        }
    }

    fn play(&mut self, action: Action) {
        let order = Order::decode(action).expect("the action is one of those listed");
        self.position = self.rules.after(&self.position, order);
    }

    fn payoff(&self, seat: Seat) -> f64 {
        self.rules.result(&self.position).map_or(0.0, |paid| paid[seat.index()])
    }

    fn payoff_range(&self, _: Seat) -> RangeInclusive<f64> {
        -1.0..=1.0
    }
}
