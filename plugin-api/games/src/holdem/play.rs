//! A match of hold'em: hand after hand, with the button, rebuys and finishing places.

use std::num::NonZeroU8;
use std::ops::ControlFlow::Break;

use arena_core::referee::{Pause, Turns};
use arena_core::{
    Action, Applied, Audience, Illegal, Journal, JournalEvent, Legal, Rng, Seat, SeatOutcome, Seed,
    State, Step, Word,
};

use super::betting::{Betting, Forced};
use super::luck::Luck;
use super::money::Money;
use super::options::Options;
use super::pots;
use super::scene::{self, News};
use super::strength::SharedCards;
use super::view_writer::ViewWriter;
use super::{
    Blinds, BySeat, Card, Cards, Chips, Deed, Event, Holdem, Mode, Play, Seats, narrate, phh,
};

/// The hand being played, or the one that has just ended.
#[derive(Clone)]
pub(super) struct Hand {
    pub(super) number: u32,
    pub(super) blinds: Blinds,
    pub(super) forced: Forced,
    pub(super) starting_stacks: BySeat<Chips>,
    pub(super) holes: BySeat<Cards>,
    /// All five, dealt or not.
    pub(super) board: [Card; 5],
    pub(super) betting: Betting,
}

impl Hand {
    #[inline]
    pub(super) fn board_so_far(&self) -> Cards {
        Cards::of(&self.board).take(self.betting.street.board_size())
    }
}

#[derive(Clone, Copy)]
enum Phase {
    Acting(usize),
    /// The seats that have yet to see how the hand ended.
    Showing(Seats),
}

#[derive(Clone)]
pub(super) struct Match<'a> {
    rules: &'a Holdem,
    rng: Rng,
    /// In the order in which the last hand left it.
    deck: [Card; 52],
    hand: Hand,
    phase: Phase,
    options: Options,
    legal: [[Word; 2]; 3],
    writer: ViewWriter,
    /// Between hands.
    stacks: BySeat<Chips>,
    buy_ins: BySeat<u32>,
    rebuys_left: BySeat<u32>,
    /// In a cash game, the winnings so far.
    net: BySeat<i64>,
    /// For those who are out: the hand in which they fell, and their stack when it began.
    exits: BySeat<Option<(u32, Chips)>>,
    /// If it is weighed.
    luck: Option<Luck>,
}

impl<'a> Match<'a> {
    pub(super) fn new(rules: &'a Holdem, deal: Seed) -> Self {
        let mut rng = Rng::from_seed(deal);
        let stacks = std::array::from_fn(|seat| if seat < rules.seats { rules.stack } else { 0 });
        // A hand 0 that is never played, from which the button moves on.
        let hand = Hand {
            number: 0,
            blinds: rules.blinds(1),
            forced: Forced::default(),
            starting_stacks: stacks,
            holes: BySeat::default(),
            board: Default::default(),
            betting: Betting::new(&stacks, rng.below(rules.seats), &Forced::default()),
        };
        Self {
            rules,
            rng,
            deck: Card::deck(),
            hand,
            phase: Phase::Showing(Seats::default()),
            options: Options::default(),
            legal: [[0; 2], [1; 2], [0; 2]],
            writer: ViewWriter::new(rules.seats),
            stacks,
            buy_ins: [1; _],
            rebuys_left: [rules.rebuys; _],
            net: BySeat::default(),
            exits: BySeat::default(),
            luck: None,
        }
    }

    /// The same match, whose outcomes have their luck.
    pub(super) fn weighing_luck(rules: &'a Holdem, deal: Seed) -> Self {
        Self { luck: Some(Luck::new(deal)), ..Self::new(rules, deal) }
    }

    pub(super) fn hand(&self) -> &Hand {
        &self.hand
    }

    /// Who is to act and what it may do, unless the hand is over.
    pub(super) fn turn(&self) -> Option<(usize, Options)> {
        let Phase::Acting(seat) = self.phase else { return None };
        Some((seat, self.options))
    }

    /// Makes a play with no word to anyone.
    pub(super) fn take(&mut self, play: Play) {
        self.apply(play.into(), &mut Journal::silent()).expect("any play is repaired");
    }

    fn survivors(&self) -> Seats {
        (0..self.rules.seats).filter(|&seat| self.stacks[seat] > 0).collect()
    }

    /// Returns false if the match is over instead.
    #[inline(never)]
    fn begin_hand(&mut self, journal: &mut Journal<'_>) -> bool {
        let (number, survivors) = (self.hand.number + 1, self.survivors());
        if number > self.rules.hands || !survivors.has_several() {
            return false;
        }
        if self.rules.add_on == Some(number) {
            let (total, count) = (self.stacks.iter().sum::<Chips>(), survivors.len() as Chips);
            for seat in survivors.iter() {
                if self.stacks[seat] * count < total {
                    self.buy_in(seat, "takes the add-on", journal);
                }
            }
        }
        let (blinds, button) = (self.rules.blinds(number), self.next_button(survivors));
        let (hand, seats) = (&mut self.hand, self.rules.seats);
        (hand.number, hand.blinds, hand.starting_stacks) = (number, blinds, self.stacks);
        hand.forced = forced_bets(blinds, self.rules.big_blind_ante, survivors, button);
        hand.betting.begin_hand(&self.stacks[..seats], button, &hand.forced);

        // Empty seats are dealt to as well, so that the cards never depend on the play.
        let (deck, needed) = (&mut self.deck, 5 + 2 * seats);
        for top in 0..needed {
            let drawn = top + self.rng.below(deck.len() - top);
            deck.swap(top, drawn);
        }
        let (board, holes) = deck[..needed].split_at(5);
        hand.board.copy_from_slice(board);
        for (hole, cards) in hand.holes.iter_mut().zip(holes.as_chunks::<2>().0) {
            *hole = Cards::of(cards);
        }
        self.luck.iter_mut().for_each(|luck| luck.weigh_holes(hand));
        self.writer.begin_hand(number, blinds, &hand.betting, &self.buy_ins[..seats]);
        narrate::opening(hand, journal);
        self.draw(News::Cards, journal);
        self.advance(journal);
        true
    }

    fn next_button(&self, survivors: Seats) -> usize {
        let (previous, big_blind) = (&self.hand.betting, self.hand.forced.big_blind);
        let turns_heads_up = survivors.len() == 2 && previous.dealt_in.len() > 2;
        // Otherwise that player could post the big blind twice running.
        if turns_heads_up && survivors.contains(big_blind) {
            big_blind
        } else {
            survivors.after(previous.button)
        }
    }

    fn buy_in(&mut self, seat: usize, how: &str, journal: &mut Journal<'_>) {
        self.stacks[seat] += self.rules.stack;
        self.buy_ins[seat] += 1;
        journal.tell(Audience::All, |names| format!("{} {how}", names[seat]));
    }

    #[inline(never)]
    fn repair_and_make(
        &mut self,
        action: Action,
        journal: &mut Journal<'_>,
    ) -> Result<Applied, Illegal> {
        let (Phase::Acting(seat), Some(wanted)) = (self.phase, Play::decode(action)) else {
            return Err(Illegal(format!("{} is no action of hold'em", action.0)));
        };
        let play = self.options.repair(wanted);
        self.make(seat, play, journal);
        if play != wanted {
            journal.tell(Audience::Only(Seat::new(seat)), move |_| {
                format!("    (repaired from: {wanted})")
            });
        }
        self.advance(journal);
        Ok(if play == wanted { Applied::Exactly } else { Applied::Repaired })
    }

    /// Makes a legal play.
    #[inline(always)]
    fn make(&mut self, seat: usize, play: Play, journal: &mut Journal<'_>) {
        let betting = &mut self.hand.betting;
        let (deed, chips) = betting.play(seat, self.options, play);
        let event = Event { seat: Seat::new(seat), street: betting.street, deed, chips };
        self.writer.add(event, betting);
        journal
            .tell(Audience::All, move |names| narrate::action(event, betting, Money::WHOLE, names));
        self.draw(News::Action(event), journal);
    }

    #[inline(always)]
    fn draw(&self, news: News<'_>, journal: &mut Journal<'_>) {
        journal.draw(move |viewer, names| {
            let net = (self.rules.mode == Mode::Cash).then_some(&self.net);
            scene::of(&self.hand, news, net, self.finishes(news), viewer, names)
        });
    }

    /// The place of each seat that is out, by the end of the hand if that is the `news`. It is empty
    /// if none is.
    fn finishes(&self, news: News<'_>) -> Vec<Option<NonZeroU8>> {
        let is_last_hand_of = |seat: usize| {
            matches!(news, News::Ending(stacks) if stacks[seat] == 0)
                && self.rules.mode == Mode::Tournament
                && self.rebuys_left[seat] == 0
        };
        let exits = Vec::from_iter((0..self.rules.seats).map(|seat| {
            self.exits[seat].or_else(|| is_last_hand_of(seat).then(|| self.exit(seat)))
        }));
        if exits.iter().all(Option::is_none) {
            return Vec::new();
        }
        let place = |own| {
            let better = exits.iter().filter(|other| other.is_none_or(|other| other > own));
            NonZeroU8::MIN.saturating_add(better.count() as u8)
        };
        exits.iter().map(|exit| exit.map(place)).collect()
    }

    /// What places a seat that falls in this hand.
    fn exit(&self, seat: usize) -> (u32, Chips) {
        (self.hand.number, self.hand.starting_stacks[seat])
    }

    /// Goes on to the next turn, or to the end of the hand.
    #[inline(always)]
    fn advance(&mut self, journal: &mut Journal<'_>) {
        let Some(seat) = self.hand.betting.to_act().or_else(|| self.deal_on(journal)) else {
            return self.end_hand(journal);
        };
        self.give_turn(seat, self.hand.betting.options(seat));
    }

    /// Most actions are checks, which need far less than [`Self::make`] does. It tells nothing.
    #[inline(always)]
    fn check(&mut self, seat: usize, journal: &mut Journal<'_>) {
        let betting = &mut self.hand.betting;
        let event =
            Event { seat: Seat::new(seat), street: betting.street, deed: Deed::Check, chips: 0 };
        let next = betting.check(seat);
        self.writer.add(event, betting);
        match next {
            Some((seat, options)) => self.give_turn(seat, options),
            None => self.advance(journal),
        }
    }

    #[inline(always)]
    fn give_turn(&mut self, seat: usize, options: Options) {
        self.writer.turn_to(self.hand.holes[seat], options);
        self.legal[2] = options.raise.map(|total| Play::FIRST_RAISE + total);
        (self.options, self.phase) = (options, Phase::Acting(seat));
    }

    /// Deals streets until someone has a turn.
    #[inline(never)]
    fn deal_on(&mut self, journal: &mut Journal<'_>) -> Option<usize> {
        loop {
            let hand = &mut self.hand;
            let street = hand.betting.next_street()?;
            self.luck.iter_mut().for_each(|luck| luck.weigh_street(hand, street));
            if hand.betting.has_bets() {
                self.writer.clear_bets(self.rules.seats);
            }
            hand.betting.begin_street(street);
            self.writer.begin_street(&hand.betting, hand.board_so_far());
            journal.tell(Audience::All, |_| {
                narrate::street(&hand.betting, hand.board_so_far(), Money::WHOLE)
            });
            self.draw(News::Cards, journal);
            if let Some(seat) = self.hand.betting.to_act() {
                return Some(seat);
            }
        }
    }

    #[inline(never)]
    fn end_hand(&mut self, journal: &mut Journal<'_>) {
        let Self { hand, writer, stacks, .. } = self;
        let mut values = BySeat::default();
        if hand.betting.is_contested() {
            let (board, shown) = (SharedCards::new(&hand.board), hand.betting.unfolded);
            for seat in shown.iter() {
                let hole = &hand.holes[seat];
                values[seat] = Some(board.value(&[hole[0], hole[1]]));
                writer.show(seat, *hole);
            }
            narrate::showdown(hand, &values, journal);
        }
        *stacks = std::array::from_fn(|seat| hand.betting.stakes[seat].stack);
        pots::divide(&hand.betting, &values, 1, |award| {
            stacks[award.seat] += award.chips;
            writer.award(award.seat, award.chips);
            journal.tell(Audience::All, move |names| narrate::award(award, Money::WHOLE, names));
        });
        writer.end_hand();
        journal
            .emit(|names| JournalEvent::Record(phh::write(hand, writer.events(), stacks, names)));

        let dealt_in = hand.betting.dealt_in;
        self.draw(News::Ending(&self.stacks), journal);
        dealt_in.iter().for_each(|seat| self.carry_over(seat, journal));
        self.phase = Phase::Showing(dealt_in);
    }

    /// Readies a seat's stack for the next hand.
    #[inline]
    fn carry_over(&mut self, seat: usize, journal: &mut Journal<'_>) {
        if self.rules.mode == Mode::Cash {
            let stack = std::mem::replace(&mut self.stacks[seat], self.rules.stack);
            self.net[seat] += stack.cast_signed() - self.rules.stack.cast_signed();
        } else if self.stacks[seat] == 0 && self.rebuys_left[seat] > 0 {
            self.rebuys_left[seat] -= 1;
            self.buy_in(seat, "rebuys", journal);
        } else if self.stacks[seat] == 0 {
            self.exits[seat] = Some(self.exit(seat));
            journal.tell(Audience::All, move |names| format!("{} is out", names[seat]));
        }
    }
}

/// Heads-up, the button posts the small blind.
#[inline]
fn forced_bets(blinds: Blinds, big_blind_ante: bool, survivors: Seats, button: usize) -> Forced {
    let small_blind = if survivors.len() == 2 { button } else { survivors.after(button) };
    let big_blind = survivors.after(small_blind);
    let mut forced = Forced {
        antes: [if big_blind_ante { 0 } else { blinds.ante }; _],
        antes_are_dead: big_blind_ante,
        blinds: BySeat::default(),
        big_blind,
        min_bet: blinds.big,
    };
    forced.antes[big_blind] = blinds.ante;
    (forced.blinds[small_blind], forced.blinds[big_blind]) = (blinds.small, blinds.big);
    forced
}

impl State for Match<'_> {
    #[inline(always)]
    fn next(&mut self, journal: &mut Journal<'_>) -> Step<'_> {
        loop {
            match self.phase {
                Phase::Acting(seat) => {
                    let Options { call, raise, .. } = self.options;

                    let legal = &self.legal[usize::from(call == 0)..2 + usize::from(raise[0] > 0)];
                    let view = self.writer.view();
                    return Step::Act { seat: Seat::new(seat), view, legal: Legal::new(legal) };
                }
                Phase::Showing(seats) if !seats.is_empty() => {
                    let seat = seats.after(0);
                    self.phase = Phase::Showing(seats.without(seat));
                    self.writer.turn_to(self.hand.holes[seat], Options::default());
                    return Step::Observe { seat: Seat::new(seat), view: self.writer.view() };
                }
                Phase::Showing(_) => {
                    if !self.begin_hand(journal) {
                        return Step::Over;
                    }
                }
            }
        }
    }

    #[inline(always)]
    fn apply(&mut self, action: Action, journal: &mut Journal<'_>) -> Result<Applied, Illegal> {
        match self.phase {
            // The most common action by far, and one that needs no check.
            Phase::Acting(seat) if action == Play::Call.into() => {
                if self.hand.betting.is_unopened() && journal.is_silent() {
                    self.check(seat, journal);
                } else {
                    self.make(seat, Play::Call, journal);
                    self.advance(journal);
                }
                Ok(Applied::Exactly)
            }
            _ => self.repair_and_make(action, journal),
        }
    }

    fn run(&mut self, mut turns: Turns<'_>, journal: &mut Journal<'_>) -> Pause {
        loop {
            // The usual step is compiled apart from the others.
            while let Phase::Acting(_) = self.phase {
                if let Break(pause) = turns.step::<_, false>(self, journal) {
                    return pause;
                }
            }
            if !turns.has_observer() {
                self.phase = Phase::Showing(Seats::default());
            }
            if let Break(pause) = turns.step::<_, false>(self, journal) {
                return pause;
            }
        }
    }

    fn total(&self, seat: Seat) -> Option<f64> {
        Some(match self.rules.mode {
            Mode::Cash => self.net[seat.index()] as f64,
            Mode::Tournament => self.outcome(seat).payoff,
        })
    }

    fn length(&self) -> u32 {
        self.hand.number
    }

    fn outcome(&self, seat: Seat) -> SeatOutcome {
        let seat = seat.index();
        if self.rules.mode == Mode::Cash {
            let hands = f64::from(self.hand.number);
            let luck = self.luck.as_ref().map(|luck| luck.totals[seat] / hands);
            return SeatOutcome { luck, ..SeatOutcome::paid(self.net[seat] as f64 / hands) };
        }
        // Survivors place by their stacks, above all who fell.
        let merit = |seat: usize| self.exits[seat].unwrap_or((u32::MAX, self.stacks[seat]));
        let outlasted = (0..self.rules.seats).filter(|&other| merit(other) < merit(seat)).count();
        let (buy_ins, stack) = (self.buy_ins[seat], self.stacks[seat] as f64);
        let payoff = stack - f64::from(buy_ins) * self.rules.stack as f64;
        SeatOutcome { payoff, standing: outlasted as f64, buy_ins, luck: None }
    }
}
