//! Small poker games for two, written out as trees.
//!
//! A set's name is the seat's card and the betting: `p` checks or folds, `b` bets or calls a bet,
//! and `r` raises or calls a raise. Saved policies hold these names, so they never change.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use arena_core::{Audience, Seat};

use super::secrecy::Secrecy;
use super::{ChanceMove, InfoSet, NodeKind, Outline};

/// Each seat antes 1 and gets one card. A public card comes before a second round.
pub(super) struct Poker {
    /// The deck, from low to high.
    pub(super) cards: &'static [&'static str],
    /// How many cards there are of each rank.
    suits: usize,
    /// The size of a bet or raise in each round.
    pub(super) stakes: &'static [f64],
    /// The most bets and raises in a round.
    pub(super) cap: usize,
}

pub(super) const KUHN: Poker = Poker { cards: &["1", "2", "3"], suits: 1, stakes: &[1.0], cap: 1 };
pub(super) const KUHN_RAISE: Poker = Poker { cap: 2, ..KUHN };
pub(super) const LEDUC: Poker =
    Poker { cards: &["Jh", "Js", "Qh", "Qs", "Kh", "Ks"], suits: 2, stakes: &[2.0, 4.0], cap: 2 };

/// The letter of an action that leaves a seat having matched this many bets in the round.
const LETTERS: [char; 3] = ['p', 'b', 'r'];

#[derive(Clone)]
struct Hand {
    /// The first seat's, the second seat's, then the public card.
    cards: Vec<usize>,
    /// The letters of each round so far.
    rounds: Vec<String>,
    /// The bets and raises of this round.
    bets: usize,
    staked: [f64; 2],
}

/// What a seat knows, in the order in which sets are listed: the seat, the rounds' lengths,
/// the betting (checks before bets), the public card and its own card.
type Knowledge = (Seat, (usize, Vec<usize>), Reverse<Vec<String>>, Option<usize>, usize);

struct Dealer<'a> {
    poker: &'a Poker,
    outline: Outline,
    secrecy: Secrecy,
    sets: BTreeMap<Knowledge, usize>,
}

impl Poker {
    pub(super) const ANTE: f64 = 1.0;

    pub(super) fn unfold(&self, title: &str) -> (Outline, Secrecy) {
        let players = ["first", "second"].map(String::from).into();
        let mut dealer = Dealer {
            poker: self,
            outline: Outline { title: title.to_owned(), players, ..Outline::default() },
            secrecy: Secrecy { draws: Vec::new(), has_open_actions: true, shown: Vec::new() },
            sets: BTreeMap::new(),
        };
        dealer.deal(&Hand {
            cards: Vec::new(),
            rounds: Vec::new(),
            bets: 0,
            staked: [Self::ANTE; 2],
        });
        dealer.outline.reorder_sets(dealer.sets.into_values());
        (dealer.outline, dealer.secrecy)
    }

    /// `2pb` in a game of one round, and `Kh:pbb/Js:b` in a game of two.
    fn set_name(&self, hand: &Hand, seat: usize) -> String {
        let seen = [seat, 2].into_iter().zip(&hand.rounds).map(|(card, betting)| {
            let colon = if self.stakes.len() > 1 && !betting.is_empty() { ":" } else { "" };
            format!("{}{colon}{betting}", self.cards[hand.cards[card]])
        });
        seen.collect::<Vec<_>>().join("/")
    }
}

impl Dealer<'_> {
    fn deal(&mut self, hand: &Hand) {
        let deck = self.poker.cards;
        let left: Vec<_> = (0..deck.len()).filter(|card| !hand.cards.contains(card)).collect();
        self.outline.nodes.push(NodeKind::Chance(self.outline.draws.len()));
        self.outline.draws.push(ChanceMove {
            names: left.iter().map(|&card| deck[card].to_owned()).collect(),
            probabilities: vec![1.0 / left.len() as f64; left.len()],
        });
        let holder = Seat::all(2).nth(hand.cards.len());
        self.secrecy.draws.push(Some(holder.map_or(Audience::All, Audience::Only)));
        for card in left {
            let mut next = Hand { bets: 0, ..hand.clone() };
            next.cards.push(card);
            if next.cards.len() == 1 {
                self.deal(&next);
            } else {
                next.rounds.push(String::new());
                self.bet(&next);
            }
        }
    }

    fn bet(&mut self, hand: &Hand) {
        let round = hand.rounds.len() - 1;
        let turn = hand.rounds[round].len();
        let (me, them) = (turn % 2, 1 - turn % 2);
        let may_raise = hand.bets < self.poker.cap;
        self.decide(
            hand,
            me,
            match (hand.bets, may_raise) {
                (0, _) => &["check", "bet"],
                (_, true) => &["fold", "call", "raise"],
                (_, false) => &["fold", "call"],
            },
        );
        let matching = |bets: usize, extra: f64| {
            let mut next = Hand { bets, ..hand.clone() };
            next.rounds[round].push(LETTERS[bets]);
            next.staked[me] = hand.staked[them] + extra;
            next
        };
        if hand.bets > 0 {
            self.end(if me == 0 { -hand.staked[0] } else { hand.staked[1] }, false);
        }
        let level = matching(hand.bets, 0.0);
        if turn == 0 {
            self.bet(&level);
        } else if hand.rounds.len() < self.poker.stakes.len() {
            self.deal(&level);
        } else {
            self.show_down(&level);
        }
        if may_raise {
            self.bet(&matching(hand.bets + 1, self.poker.stakes[round]));
        }
    }

    fn decide(&mut self, hand: &Hand, me: usize, actions: &[&str]) {
        let Hand { cards, rounds, .. } = hand;
        let seat = Seat::new(me);
        let lengths = (rounds.len(), rounds.iter().map(String::len).collect());
        let knowledge = (seat, lengths, Reverse(rounds.clone()), cards.get(2).copied(), cards[me]);
        let set = *self.sets.entry(knowledge).or_insert_with(|| {
            let actions = actions.iter().map(|&action| action.to_owned()).collect();
            self.outline.sets.push(InfoSet::new(seat, self.poker.set_name(hand, me), actions));
            self.outline.sets.len() - 1
        });
        self.outline.nodes.push(NodeKind::Decision(set));
    }

    /// A pair with the public card wins, or else the higher rank.
    fn show_down(&mut self, hand: &Hand) {
        let rank = |position: usize| hand.cards.get(position).map(|card| card / self.poker.suits);
        let [first, second] = [0, 1].map(|seat| (rank(seat) == rank(2), rank(seat)));
        self.end(f64::from(first.cmp(&second) as i8) * hand.staked[0], true);
    }

    fn end(&mut self, first_wins: f64, is_shown: bool) {
        self.outline.push_leaf(&[first_wins, 0.0 - first_wins]);
        self.secrecy.shown.push(is_shown);
    }
}
