//! The betting of one hand, by the Poker TDA's rules (2024). It knows nothing of cards.

use super::options::Options;
use super::{BySeat, Chips, Deed, Play, Seats, Street};

/// What is posted before the cards are dealt. A player who cannot cover it posts what is left.
#[derive(Clone, Debug, Default)]
pub(super) struct Forced {
    pub(super) antes: BySeat<Chips>,
    /// Whether the antes all go to the main pot, whoever could pay how much, as a big-blind ante
    /// does. Otherwise they are cut into side pots like any other chips.
    pub(super) antes_are_dead: bool,
    pub(super) blinds: BySeat<Chips>,
    /// The seat after which the betting starts.
    pub(super) big_blind: usize,
    pub(super) min_bet: Chips,
}

/// One seat's chips.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Stake {
    pub(super) stack: Chips,
    /// Put in on this street.
    pub(super) bet: Chips,
    /// Put in during this hand.
    pub(super) wager: Chips,
    /// The part of the wager that is a dead ante.
    pub(super) dead: Chips,
    /// The level after its latest action on this street.
    acted_at: Chips,
}

#[derive(Clone, Debug)]
pub(super) struct Betting {
    pub(super) stakes: BySeat<Stake>,
    pub(super) button: usize,
    pub(super) street: Street,
    pub(super) dealt_in: Seats,
    pub(super) unfolded: Seats,
    /// The total to match on this street.
    pub(super) level: Chips,
    /// The smallest full raise.
    pub(super) step: Chips,
    pub(super) pot: Chips,
    min_bet: Chips,
    /// The unfolded seats that are not all-in.
    able: Seats,
    acted: Seats,
    /// The able seats that have not acted since the last raise. No other can get a turn.
    waiting: Seats,
    /// The seat after which the next turn is looked for.
    latest: usize,
    /// The two largest values of `stack + bet` among the unfolded.
    deepest: [Chips; 2],
}

impl Betting {
    /// Seats with no chips sit out.
    pub(super) fn new(stacks: &[Chips], button: usize, forced: &Forced) -> Self {
        let nobody = Seats::default();
        let mut betting = Self {
            stakes: BySeat::default(),
            button,
            street: Street::Preflop,
            dealt_in: nobody,
            unfolded: nobody,
            level: 0,
            step: 0,
            pot: 0,
            min_bet: 0,
            able: nobody,
            acted: nobody,
            waiting: nobody,
            latest: 0,
            deepest: [0; 2],
        };
        betting.begin_hand(stacks, button, forced);
        betting
    }

    /// Starts again, at a table of the same size.
    #[inline]
    pub(super) fn begin_hand(&mut self, stacks: &[Chips], button: usize, forced: &Forced) {
        let (mut dealt_in, mut able, mut pot) = (Seats::default(), Seats::default(), 0);
        let mut deepest = [0; 2];
        for (seat, (stake, &all)) in self.stakes.iter_mut().zip(stacks).enumerate() {
            let ante = forced.antes[seat].min(all);
            let bet = forced.blinds[seat].min(all - ante);
            let (wager, dead) = (ante + bet, if forced.antes_are_dead { ante } else { 0 });
            *stake = Stake { stack: all - wager, bet, wager, dead, acted_at: 0 };
            pot += wager;
            deepest = with_amount(deepest, all - ante);
            dealt_in = if all > 0 { dealt_in.with(seat) } else { dealt_in };
            able = if all > wager { able.with(seat) } else { able };
        }
        (self.button, self.street, self.pot, self.deepest) =
            (button, Street::Preflop, pot, deepest);
        (self.dealt_in, self.unfolded, self.able) = (dealt_in, dealt_in, able);
        (self.acted, self.waiting, self.latest) = (Seats::default(), able, forced.big_blind);
        // A short big blind does not lower the price of a call.
        self.level = forced.blinds[forced.big_blind];
        (self.step, self.min_bet) = (forced.min_bet, forced.min_bet);
    }

    /// Whose turn it is. `None` once the street is over.
    #[inline(always)]
    pub(super) fn to_act(&self) -> Option<usize> {
        let mut waiting = self.waiting.clockwise_after(self.latest);
        if self.has_room() {
            return waiting.next();
        }
        waiting.find(|&seat| {
            let reach = self.reach(seat);
            self.level.min(reach) > self.stakes[seat].bet
                || (!self.acted.contains(seat) && reach > self.level)
        })
    }

    #[inline(always)]
    pub(super) fn options(&self, seat: usize) -> Options {
        let Stake { stack, bet, acted_at, .. } = self.stakes[seat];
        let (to_match, is_answerable) = match self.has_room() {
            true => (self.level, true),
            false if self.able.has_several() => (self.level, self.reach(seat) > self.level),
            false => (self.level.min(self.reach(seat)), self.reach(seat) > self.level),
        };
        // Short all-ins reopen the betting only once they add up to a full raise.
        let is_open = !self.acted.contains(seat) || self.level - acted_at >= self.step;
        let all = stack + bet;
        let may_raise = is_open && all > self.level && is_answerable;
        let raise = if may_raise { [all.min(self.level + self.step), all] } else { [0; 2] };
        Options { stack, bet, call: stack.min(to_match - bet), raise }
    }

    /// The usual case: whoever is to act has an opponent who could raise.
    #[inline]
    fn has_room(&self) -> bool {
        self.deepest[1] > self.level
    }

    /// Makes a play that `options` allow, and returns what it was and the chips that it added.
    #[inline(always)]
    pub(super) fn play(&mut self, seat: usize, options: Options, play: Play) -> (Deed, Chips) {
        let (deed, chips) = match play {
            Play::Fold => {
                self.unfolded = self.unfolded.without(seat);
                self.able = self.able.without(seat);
                self.find_deepest();
                (Deed::Fold, 0)
            }
            Play::Call => (if options.call == 0 { Deed::Check } else { Deed::Call }, options.call),
            Play::RaiseTo(total) => {
                let deed = if self.level == 0 { Deed::Bet } else { Deed::Raise };
                self.step = self.step.max(total - self.level);
                self.level = total;
                self.waiting = self.able;
                (deed, total - options.bet)
            }
        };
        if chips > 0 {
            self.pay(seat, chips);
        }
        self.waiting = self.waiting.without(seat);
        self.stakes[seat].acted_at = self.level;
        self.acted = self.acted.with(seat);
        self.latest = seat;
        (deed, chips)
    }

    /// Whether nobody has bet on this street, and two seats could. Then [`Self::check`] applies.
    #[inline]
    pub(super) fn is_unopened(&self) -> bool {
        self.level == 0 && self.has_room()
    }

    /// What [`Self::play`], [`Self::to_act`] and [`Self::options`] come to on an unopened street.
    #[inline(always)]
    pub(super) fn check(&mut self, seat: usize) -> Option<(usize, Options)> {
        (self.waiting, self.acted) = (self.waiting.without(seat), self.acted.with(seat));
        (self.stakes[seat].acted_at, self.latest) = (0, seat);
        let next = self.waiting.clockwise_after(seat).next()?;
        let stack = self.stakes[next].stack;
        Some((next, Options { stack, bet: 0, call: 0, raise: [stack.min(self.step), stack] }))
    }

    /// Whether more than one player is left in the hand.
    #[inline]
    pub(super) fn is_contested(&self) -> bool {
        self.unfolded.has_several()
    }

    /// Whether two players still have chips to bet against each other.
    pub(super) fn can_go_on(&self) -> bool {
        self.able.has_several()
    }

    /// Whether all the opponents of `seat` are all-in, while it is not.
    pub(super) fn is_last_with_chips(&self, seat: usize) -> bool {
        self.is_contested() && self.able.contains(seat) && !self.can_go_on()
    }

    /// Whether nobody will have another turn in this hand.
    pub(super) fn is_over(&self) -> bool {
        !self.is_contested()
            || self.to_act().is_none() && (self.next_street().is_none() || !self.can_go_on())
    }

    /// The street that follows this one, unless the hand ends with it.
    #[inline]
    pub(super) fn next_street(&self) -> Option<Street> {
        self.street.next().filter(|_| self.is_contested())
    }

    #[inline]
    pub(super) fn begin_street(&mut self, street: Street) {
        if self.has_bets() {
            self.stakes.iter_mut().for_each(|stake| stake.bet = 0);
            self.find_deepest();
        }
        (self.street, self.level, self.step) = (street, 0, self.min_bet);
        (self.acted, self.waiting, self.latest) = (Seats::default(), self.able, self.button);
    }

    /// False if this street has had no blind or bet.
    #[inline]
    pub(super) fn has_bets(&self) -> bool {
        self.level > 0
    }

    #[inline]
    fn pay(&mut self, seat: usize, chips: Chips) {
        let stake = &mut self.stakes[seat];
        stake.stack -= chips;
        stake.bet += chips;
        stake.wager += chips;
        self.pot += chips;
        if stake.stack == 0 {
            self.able = self.able.without(seat);
            self.waiting = self.waiting.without(seat);
        }
    }

    /// The most that any opponent of an unfolded `seat` could have in on this street.
    #[inline]
    fn reach(&self, seat: usize) -> Chips {
        let own = self.stakes[seat].stack + self.stakes[seat].bet;
        self.deepest[usize::from(own == self.deepest[0])]
    }

    #[inline]
    fn find_deepest(&mut self) {
        let depths =
            self.unfolded.iter().map(|seat| self.stakes[seat].stack + self.stakes[seat].bet);
        self.deepest = two_largest(depths);
    }
}

/// The largest first, and 0 for each that is missing.
#[inline]
pub(super) fn two_largest(amounts: impl Iterator<Item = Chips>) -> [Chips; 2] {
    amounts.fold([0; 2], with_amount)
}

#[inline]
fn with_amount([first, second]: [Chips; 2], amount: Chips) -> [Chips; 2] {
    [first.max(amount), second.max(first.min(amount))]
}
