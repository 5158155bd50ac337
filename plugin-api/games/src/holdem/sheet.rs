//! The words of a view. One sheet serves all seats: the private fields are rewritten for each.

use super::betting::{Betting, Options};
use super::{Blinds, Cards, Chips, Deed, Event, Status, Street};
use crate::words::list_field;
use crate::{Seat, Word};

/// Positions in a view.
pub(super) mod field {
    pub(crate) const HAND: usize = 0;
    pub(crate) const STREET: usize = 1;
    pub(crate) const BUTTON: usize = 2;
    pub(crate) const SMALL_BLIND: usize = 3;
    pub(crate) const BIG_BLIND: usize = 4;
    pub(crate) const ANTE: usize = 5;
    pub(crate) const HOLE: usize = 6;
    pub(crate) const BOARD: usize = 7;
    pub(crate) const POT: usize = 8;
    pub(crate) const STEP: usize = 9;
    pub(crate) const CALL: usize = 10;
    pub(crate) const RAISE: [usize; 2] = [11, 12];
    pub(crate) const IS_OVER: usize = 13;
    /// The words in each player's record, which later versions may lengthen.
    pub(crate) const PLAYER_SIZE: usize = 14;
    pub(crate) const PLAYERS: usize = 15;
    pub(crate) const EVENTS: usize = 16;
    pub(crate) const COUNT: usize = 17;
}

/// Positions in a player's record.
pub(super) mod player {
    pub(crate) const STATUS: usize = 0;
    pub(crate) const STACK: usize = 1;
    pub(crate) const BET: usize = 2;
    pub(crate) const WAGER: usize = 3;
    pub(crate) const SHOWN: usize = 4;
    pub(crate) const WON: usize = 5;
    pub(crate) const BUY_INS: usize = 6;
    /// One for each deed on each street.
    const COUNTS: usize = 7;
    pub(crate) const SIZE: usize = COUNTS + 20;

    #[inline]
    pub(crate) fn count(street: super::Street, deed: super::Deed) -> usize {
        COUNTS + super::Deed::ALL.len() * street as usize + deed as usize
    }
}

impl Event {
    #[inline]
    fn to_word(self) -> Word {
        let Self { seat, street, deed, chips } = self;
        chips << 16 | (seat.index() as Word) << 8 | (street as Word) << 4 | deed as Word
    }

    #[inline]
    pub(super) fn from_word(word: Word) -> Self {
        Self {
            seat: Seat::new((word >> 8) as usize & 0xF),
            street: Street::ALL[(word >> 4) as usize & 0x3],
            deed: Deed::ALL[(word as usize & 0xF).min(Deed::Raise as usize)],
            chips: word >> 16,
        }
    }
}

pub(super) struct Sheet {
    words: Vec<Word>,
    seats: usize,
}

impl Sheet {
    pub(super) fn new(seats: usize) -> Self {
        let mut sheet = Self { words: vec![0; field::COUNT + seats * player::SIZE], seats };
        sheet.words[field::PLAYER_SIZE] = player::SIZE as Word;
        sheet.words[field::PLAYERS] = list_field(field::COUNT, seats * player::SIZE);
        sheet
    }

    /// The view of the seat that holds `hole`. `options` are all zero if it is not to act.
    #[inline]
    pub(super) fn view(&mut self, hole: Cards, options: Options) -> &[Word] {
        let fields = self.fields();
        fields[field::HOLE] = hole.to_word();
        fields[field::CALL] = options.call;
        fields[field::RAISE[0]] = options.raise[0];
        fields[field::RAISE[1]] = options.raise[1];
        &self.words
    }

    pub(super) fn events(&self) -> impl Iterator<Item = Event> {
        self.words[self.events_start()..].iter().copied().map(Event::from_word)
    }

    #[inline]
    pub(super) fn begin_hand(
        &mut self,
        hand: u32,
        blinds: Blinds,
        betting: &Betting,
        buy_ins: &[u32],
    ) {
        let start = self.events_start();
        self.words.truncate(start);
        let fields = self.fields();
        fields[field::HAND] = hand.into();
        fields[field::BUTTON] = betting.button as Word;
        fields[field::SMALL_BLIND] = blinds.small;
        fields[field::BIG_BLIND] = blinds.big;
        fields[field::ANTE] = blinds.ante;
        fields[field::IS_OVER] = 0;
        fields[field::EVENTS] = list_field(start, 0);
        for (seat, &buy_ins) in buy_ins.iter().enumerate().take(self.seats) {
            let record = self.record(seat);
            (record[player::SHOWN], record[player::WON]) = (0, 0);
            record[player::BUY_INS] = buy_ins.into();
            self.copy_stake(betting, seat);
        }
        self.begin_street(betting, Cards::default());
    }

    #[inline]
    pub(super) fn begin_street(&mut self, betting: &Betting, board: Cards) {
        let fields = self.fields();
        fields[field::STREET] = betting.street as Word;
        fields[field::BOARD] = board.to_word();
        (fields[field::POT], fields[field::STEP]) = (betting.pot, betting.step);
        for seat in betting.dealt_in.iter() {
            self.record(seat)[player::BET] = betting.stakes[seat].bet;
        }
    }

    #[inline]
    pub(super) fn add(&mut self, event: Event, betting: &Betting) {
        let seat = event.seat.index();
        self.words.push(event.to_word());
        self.fields()[field::EVENTS] += 1;
        self.record(seat)[player::count(event.street, event.deed)] += 1;
        if event.deed != Deed::Check {
            let fields = self.fields();
            (fields[field::POT], fields[field::STEP]) = (betting.pot, betting.step);
            self.copy_stake(betting, seat);
        }
    }

    #[inline]
    pub(super) fn show(&mut self, seat: usize, hole: Cards) {
        self.record(seat)[player::SHOWN] = hole.to_word();
    }

    #[inline]
    pub(super) fn award(&mut self, seat: usize, chips: Chips) {
        let record = self.record(seat);
        record[player::WON] += chips;
        record[player::STACK] += chips;
    }

    #[inline]
    pub(super) fn end_hand(&mut self) {
        self.fields()[field::IS_OVER] = 1;
    }

    #[inline]
    fn copy_stake(&mut self, betting: &Betting, seat: usize) {
        let stake = betting.stakes[seat];
        let status = match (betting.dealt_in.contains(seat), betting.unfolded.contains(seat)) {
            (false, _) => Status::Out,
            (_, false) => Status::Folded,
            _ if stake.stack == 0 => Status::AllIn,
            _ => Status::Active,
        };
        let record = self.record(seat);
        record[player::STATUS] = status as Word;
        record[player::STACK] = stake.stack;
        record[player::BET] = stake.bet;
        record[player::WAGER] = stake.wager;
    }

    #[inline]
    fn events_start(&self) -> usize {
        field::COUNT + self.seats * player::SIZE
    }

    #[inline]
    fn fields(&mut self) -> &mut [Word] {
        &mut self.words[..field::COUNT]
    }

    #[inline]
    fn record(&mut self, seat: usize) -> &mut [Word] {
        &mut self.words[field::COUNT + seat * player::SIZE..][..player::SIZE]
    }
}
