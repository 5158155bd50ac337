//! What a seat sees of a tree game.

use arena_core::words::Reader;
use arena_core::{Family, Legal, Malformed, Seat, Word};

use super::{Choice, InfoSet, NodeId, Tree};

/// Positions in a view.
mod field {
    pub(super) const HANDS_PLAYED: usize = 0;
    /// The set at which the seat must choose, or [`super::HAND_IS_OVER`].
    pub(super) const SET: usize = 1;
    /// The first node, in pre-order, at which the seat may be.
    pub(super) const NODE: usize = 2;
    pub(super) const TOTAL: usize = 3;
    /// What the hand paid the seat, or 0 until it is over.
    pub(super) const PAYOFF: usize = 4;
    pub(super) const COUNT: usize = 5;
}

const HAND_IS_OVER: Word = Word::MAX;

pub(super) type Words = [Word; field::COUNT];

/// The view of the seat that must choose at `set`.
#[inline]
pub(super) fn choosing(set: &InfoSet, hands_played: u32, total: f64) -> Words {
    [hands_played.into(), set.index() as Word, set.nodes()[0].0.into(), total.to_bits(), 0]
}

/// The view of a hand that ended at `first_alike`, or at a later leaf that looks the same.
#[inline]
pub(super) fn ended(first_alike: NodeId, hands_played: u32, total: f64, payoff: f64) -> Words {
    [hands_played.into(), HAND_IS_OVER, first_alike.0.into(), total.to_bits(), payoff.to_bits()]
}

/// The present hand, from one seat.
#[derive(Clone, Copy, Debug)]
pub struct View<'a> {
    tree: &'a Tree,
    pub(super) seat: Seat,
    /// `None` once the hand is over.
    pub(super) set: Option<&'a InfoSet>,
    pub(super) first_node: NodeId,
    hands_played: u32,
    total: f64,
    payoff: f64,
}

impl<'a> View<'a> {
    /// The rules.
    #[inline]
    pub fn tree(&self) -> &'a Tree {
        self.tree
    }

    /// Where this seat must choose.
    ///
    /// # Panics
    /// If the hand is over, as it is in `observe`.
    #[inline]
    pub fn set(&self) -> &'a InfoSet {
        self.set.expect("there is no information set once the hand is over")
    }

    /// The nodes at which the hand may be, for all that this seat knows: those of its information
    /// set, or leaves once the hand is over. In a game of perfect information there is exactly one.
    pub fn nodes(&self) -> &'a [NodeId] {
        self.set.map_or_else(|| self.tree.leaves_like(self.seat, self.first_node), InfoSet::nodes)
    }

    /// What the hand paid this seat, once it is over.
    pub fn payoff(&self) -> Option<f64> {
        self.set.is_none().then_some(self.payoff)
    }

    /// How many hands are over.
    pub fn hands_played(&self) -> u32 {
        self.hands_played
    }

    /// This seat's payoffs so far, summed.
    pub fn my_total(&self) -> f64 {
        self.total
    }
}

impl Family for Tree {
    const NAME: &'static str = "tree";
    type View<'a> = View<'a>;
    type Action = Choice;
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
        let set = self.sets().get(reader.get(field::SET)? as usize);
        let first_node = NodeId(reader.narrow(field::NODE)?);
        reader.require(set.is_some() || self.leaf_index(first_node).is_some())?;
        Ok(View {
            tree: self,
            seat,
            set,
            first_node,
            hands_played: reader.narrow(field::HANDS_PLAYED)?,
            total: reader.real(field::TOTAL)?,
            payoff: reader.real(field::PAYOFF)?,
        })
    }
}
