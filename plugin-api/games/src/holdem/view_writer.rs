//! Keeps the words of a view. One copy serves all seats: the private fields are rewritten for each.

use std::ops::Range;

use arena_core::Word;
use arena_core::words::list_field;

use super::betting::Betting;
use super::encoding::{field, player};
use super::options::Options;
use super::{Blinds, Cards, Chips, Deed, Event, MOST_SEATS, Status};

/// The fields and the players of the largest table.
type Head = [Word; field::COUNT + MOST_SEATS * player::SIZE];

#[derive(Clone)]
pub(super) struct ViewWriter {
    /// Never shorter than a [`Head`], so that one check of its length serves many writes.
    words: Vec<Word>,
    /// Where the events are. The view ends with them.
    events: Range<usize>,
}

impl ViewWriter {
    pub(super) fn new(seats: usize) -> Self {
        let end = field::COUNT + seats * player::SIZE;
        let mut words = vec![0; size_of::<Head>() / size_of::<Word>()];
        words[field::PLAYER_SIZE] = player::SIZE as Word;
        words[field::PLAYERS] = list_field(field::COUNT, seats * player::SIZE);
        Self { words, events: end..end }
    }

    /// Makes the view that of the seat with `hole`. `options` are all zero if it is not to act.
    #[inline]
    pub(super) fn turn_to(&mut self, hole: Cards, options: Options) {
        let head = self.head();
        head[field::HOLE] = hole.to_word();
        head[field::CALL] = options.call;
        head[field::RAISE[0]] = options.raise[0];
        head[field::RAISE[1]] = options.raise[1];
    }

    #[inline]
    pub(super) fn view(&self) -> &[Word] {
        &self.words[..self.events.end]
    }

    pub(super) fn events(&self) -> impl Iterator<Item = Event> {
        self.words[self.events.clone()].iter().copied().map(Event::from_word)
    }

    /// `buy_ins` has an entry for each seat.
    #[inline]
    pub(super) fn begin_hand(
        &mut self,
        hand: u32,
        blinds: Blinds,
        betting: &Betting,
        buy_ins: &[u32],
    ) {
        let start = self.events.start;
        self.events.end = start;
        let head = self.head();
        head[field::HAND] = hand.into();
        head[field::BUTTON] = betting.button as Word;
        head[field::SMALL_BLIND] = blinds.small;
        head[field::BIG_BLIND] = blinds.big;
        head[field::ANTE] = blinds.ante;
        head[field::IS_OVER] = 0;
        head[field::EVENTS] = list_field(start, 0);
        for (seat, &buy_ins) in (0..MOST_SEATS).zip(buy_ins) {
            let record = record(head, seat);
            (record[player::SHOWN], record[player::WON]) = (0, 0);
            record[player::BUY_INS] = buy_ins.into();
            copy_stake(record, betting, seat);
        }
        self.begin_street(betting, Cards::default());
    }

    #[inline]
    pub(super) fn begin_street(&mut self, betting: &Betting, board: Cards) {
        let head = self.head();
        head[field::STREET] = betting.street as Word;
        head[field::BOARD] = board.to_word();
        (head[field::POT], head[field::STEP]) = (betting.pot, betting.step);
    }

    #[inline]
    pub(super) fn clear_bets(&mut self, seats: usize) {
        let head = self.head();
        (0..MOST_SEATS).take(seats).for_each(|seat| record(head, seat)[player::BET] = 0);
    }

    #[inline(always)]
    pub(super) fn add(&mut self, event: Event, betting: &Betting) {
        match self.words.get_mut(self.events.end) {
            Some(word) => *word = event.to_word(),
            None => self.words.push(event.to_word()),
        }
        self.events.end += 1;
        let (head, seat) = (self.head(), event.seat.index());
        head[field::EVENTS] += 1;
        record(head, seat)[player::count(event.street, event.deed)] += 1;
        if event.deed != Deed::Check {
            (head[field::POT], head[field::STEP]) = (betting.pot, betting.step);
            copy_stake(record(head, seat), betting, seat);
        }
    }

    #[inline]
    pub(super) fn show(&mut self, seat: usize, hole: Cards) {
        record(self.head(), seat)[player::SHOWN] = hole.to_word();
    }

    #[inline]
    pub(super) fn award(&mut self, seat: usize, chips: Chips) {
        let record = record(self.head(), seat);
        record[player::WON] += chips;
        record[player::STACK] += chips;
    }

    #[inline]
    pub(super) fn end_hand(&mut self) {
        self.head()[field::IS_OVER] = 1;
    }

    #[inline]
    fn head(&mut self) -> &mut Head {
        self.words.first_chunk_mut().expect("the words only grow")
    }
}

#[inline]
fn record(head: &mut Head, seat: usize) -> &mut [Word; player::SIZE] {
    &mut head[field::COUNT..].as_chunks_mut().0[seat]
}

#[inline]
fn copy_stake(record: &mut [Word; player::SIZE], betting: &Betting, seat: usize) {
    let stake = betting.stakes[seat];
    let status = match (betting.unfolded.contains(seat), betting.dealt_in.contains(seat)) {
        (true, _) if stake.stack > 0 => Status::Active,
        (true, _) => Status::AllIn,
        (false, true) => Status::Folded,
        (false, false) => Status::Out,
    };
    record[player::STATUS] = status as Word;
    record[player::STACK] = stake.stack;
    record[player::BET] = stake.bet;
    record[player::WAGER] = stake.wager;
}
