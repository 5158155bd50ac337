//! What a seat sees of a hold'em match.

use std::ops::RangeInclusive;

use arena_core::words::Reader;
use arena_core::{Family, Legal, Malformed, Seat, Word};
use serde::Serialize;

use super::encoding::{field, player};
use super::options::Options;
use super::{Blinds, Cards, Chips, Deed, Holdem, Play, Street};

/// Where a player stands in the hand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Status {
    /// It has left the tournament.
    Out,
    /// It has folded.
    Folded,
    /// It is in the hand, with chips to bet.
    Active,
    /// It is in the hand, with none.
    AllIn,
}

/// One action of the hand. Forced bets are none.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Event {
    /// Who acted.
    pub seat: Seat,
    /// When.
    pub street: Street,
    /// What it did.
    pub deed: Deed,
    /// The chips that it added.
    pub chips: Chips,
}

/// What the whole table knows of one player.
#[derive(Clone, Copy, Debug)]
pub struct Player<'a> {
    seat: Seat,
    words: &'a [Word],
}

impl Player<'_> {
    /// Where it sits. Seats are numbered clockwise.
    #[inline]
    pub fn seat(&self) -> Seat {
        self.seat
    }

    /// Where it stands in this hand.
    #[inline]
    pub fn status(&self) -> Status {
        match self.words[player::STATUS] {
            1 => Status::Folded,
            2 => Status::Active,
            3 => Status::AllIn,
            _ => Status::Out,
        }
    }

    /// Whether it can still win this hand.
    #[inline]
    pub fn is_in_hand(&self) -> bool {
        matches!(self.status(), Status::Active | Status::AllIn)
    }

    /// The chips in front of it. Once the hand is over, that includes what it won.
    #[inline]
    pub fn stack(&self) -> Chips {
        self.words[player::STACK]
    }

    /// What it has put in on this street, blinds included.
    #[inline]
    pub fn bet(&self) -> Chips {
        self.words[player::BET]
    }

    /// What it has put in during this hand, antes included.
    #[inline]
    pub fn wager(&self) -> Chips {
        self.words[player::WAGER]
    }

    /// Its hole cards, once it has shown them down.
    pub fn shown(&self) -> Option<Cards> {
        Some(Cards::from_word(self.words[player::SHOWN])).filter(|cards| !cards.is_empty())
    }

    /// What it took from the middle once the hand was over, its own chips included.
    pub fn won(&self) -> Chips {
        self.words[player::WON]
    }

    /// The starting stacks that it has bought: 1, and its rebuys and add-on.
    pub fn buy_ins(&self) -> u64 {
        self.words[player::BUY_INS]
    }

    /// How often it has done `deed` on `street` in this match.
    #[inline]
    pub fn count(&self, street: Street, deed: Deed) -> u64 {
        self.words[player::count(street, deed)]
    }
}

/// The table, from one seat.
#[derive(Clone, Copy, Debug)]
pub struct View<'a> {
    seat: Seat,
    seats: usize,
    fields: &'a [Word; field::COUNT],
    players: &'a [Word],
    events: &'a [Word],
}

impl<'a> View<'a> {
    /// The number of this hand, from 1.
    pub fn hand(&self) -> u32 {
        self.fields[field::HAND] as u32
    }

    /// Whether the hand has been paid out, as it has in `observe`.
    pub fn is_over(&self) -> bool {
        self.fields[field::IS_OVER] != 0
    }

    /// The current street.
    #[inline]
    pub fn street(&self) -> Street {
        Street::ALL[self.fields[field::STREET] as usize % Street::ALL.len()]
    }

    /// The forced bets of this hand.
    #[inline]
    pub fn blinds(&self) -> Blinds {
        let [small, big, ante] = [field::SMALL_BLIND, field::BIG_BLIND, field::ANTE];
        Blinds { small: self.fields[small], big: self.fields[big], ante: self.fields[ante] }
    }

    /// Who has the button.
    #[inline]
    pub fn button(&self) -> Seat {
        Seat::new(self.fields[field::BUTTON] as usize % self.seats)
    }

    /// This seat's two cards.
    #[inline]
    pub fn hole(&self) -> Cards {
        Cards::from_word(self.fields[field::HOLE])
    }

    /// The board so far.
    #[inline]
    pub fn board(&self) -> Cards {
        Cards::from_word(self.fields[field::BOARD])
    }

    /// Everything put in during this hand, this street's bets included.
    #[inline]
    pub fn pot(&self) -> Chips {
        self.fields[field::POT]
    }

    /// What calling would add. At 0 it is a check.
    #[inline]
    pub fn call(&self) -> Chips {
        self.fields[field::CALL]
    }

    /// The smallest full raise, over and above a call.
    #[inline]
    pub fn step(&self) -> Chips {
        self.fields[field::STEP]
    }

    /// The totals allowed in [`Play::RaiseTo`], if raising is.
    #[inline]
    pub fn raise_range(&self) -> Option<RangeInclusive<Chips>> {
        let [least, most] = field::RAISE.map(|field| self.fields[field]);
        (least > 0).then_some(least..=most)
    }

    /// The legal play that comes of offering to add `chips`. Less than a call is a fold, and less
    /// than a full raise is a check or call. The whole stack or more is all-in.
    #[inline]
    pub fn amount(&self, chips: Chips) -> Play {
        let (me, raise) = (self.me(), field::RAISE.map(|field| self.fields[field]));
        Options { stack: me.stack(), bet: me.bet(), call: self.call(), raise }.amount(chips)
    }

    /// The legal play nearest to a bet or raise by `share` of the pot, counted once the call is made.
    /// At 0 it is the least raise.
    #[inline]
    pub fn raise_by(&self, share: f64) -> Play {
        let by = (share * (self.pot() + self.call()) as f64).round() as Chips;
        self.amount(self.call().saturating_add(by.max(self.step())))
    }

    /// This seat.
    #[inline]
    pub fn me(&self) -> Player<'a> {
        self.player(self.seat)
    }

    /// The player in `seat`.
    ///
    /// # Panics
    /// If the table has no such seat.
    #[inline]
    pub fn player(&self, seat: Seat) -> Player<'a> {
        let start = seat.index() * self.fields[field::PLAYER_SIZE] as usize;
        Player { seat, words: &self.players[start..][..player::SIZE] }
    }

    /// Every seat, in order.
    #[inline]
    pub fn players(&self) -> impl Iterator<Item = Player<'a>> + Clone + use<'a> {
        let view = *self;
        Seat::all(self.seats).map(move |seat| view.player(seat))
    }

    /// The others who can still win this hand.
    #[inline]
    pub fn opponents(&self) -> impl Iterator<Item = Player<'a>> + Clone + use<'a> {
        let me = self.seat;
        self.players().filter(move |player| player.seat != me && player.is_in_hand())
    }

    /// How many of those dealt in sit between the button and `seat`: 0 acts first after the flop,
    /// and the button has the highest position.
    pub fn position(&self, seat: Seat) -> usize {
        let distance =
            |seat: Seat| (seat.index() + self.seats - 1 - self.button().index()) % self.seats;
        let dealt_in = self.players().filter(|player| player.status() != Status::Out);
        dealt_in.filter(|player| distance(player.seat) < distance(seat)).count()
    }

    /// The actions of this hand so far, the oldest first.
    #[inline]
    pub fn events(&self) -> impl DoubleEndedIterator<Item = Event> + Clone + use<'a> {
        self.events.iter().copied().map(Event::from_word)
    }
}

impl Family for Holdem {
    const NAME: &'static str = "holdem";
    type View<'a> = View<'a>;
    type Action = Play;
    type Memory = ();

    fn decode(_: &str, rules: &[Word]) -> Result<Self, Malformed> {
        Self::from_words(rules)
    }

    #[inline]
    fn view<'a>(
        &'a self,
        (): &'a mut (),
        seat: Seat,
        words: &'a [Word],
        _: Legal<'a>,
    ) -> Result<View<'a>, Malformed> {
        let reader = Reader::view(words);
        let fields = words.first_chunk().ok_or(Malformed::VIEW)?;
        let (players, events) = (reader.list(field::PLAYERS)?, reader.list(field::EVENTS)?);
        let size = reader.get(field::PLAYER_SIZE)? as usize;
        reader
            .require(size >= player::SIZE && Some(players.len()) == size.checked_mul(self.seats))?;
        Ok(View { seat, seats: self.seats, fields, players, events })
    }
}
