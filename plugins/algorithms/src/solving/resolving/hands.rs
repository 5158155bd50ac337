//! The hands that a player may hold, and what each wins from a range, in linear time.

use super::lanes::Lanes;

/// One more than the number of any card.
const CARDS: usize = 64;

/// The same for both players. Two hands that share a card never meet.
pub struct Hands {
    cards: Vec<[u8; 2]>,
    /// One for each card that may come, or a single one if none will.
    pub(super) rankings: Vec<Ranking>,
    /// How many of those two hands that meet are both in.
    pub(super) deals: f32,
}

/// The hands that are possible on one whole board, from the worst.
pub(super) struct Ranking {
    pub(super) order: Vec<Ranked>,
    /// The size of each run of equal hands.
    ties: Vec<u16>,
}

#[derive(Clone, Copy)]
pub(super) struct Ranked {
    pub(super) hand: u16,
    cards: [u8; 2],
}

impl Ranking {
    /// The runs of equal hands, from the worst.
    #[inline(always)]
    pub(super) fn runs(&self) -> impl Iterator<Item = &[Ranked]> {
        let mut rest = &self.order[..];
        self.ties.iter().map_while(move |&size| rest.split_off(..usize::from(size)))
    }
}

/// A range's weight in all, and on each card.
struct Tally {
    total: Lanes,
    by_card: [Lanes; CARDS],
}

impl Tally {
    const EMPTY: Self = Self { total: Lanes::ZERO, by_card: [Lanes::ZERO; _] };

    #[inline(always)]
    fn add(&mut self, cards: [u8; 2], weight: Lanes) {
        self.total += weight;
        self.by_card[usize::from(cards[0]) % CARDS] += weight;
        self.by_card[usize::from(cards[1]) % CARDS] += weight;
    }

    /// The weight of the hands with neither card, less that of the one with both.
    #[inline(always)]
    fn without(&self, [a, b]: [u8; 2]) -> Lanes {
        self.total - self.by_card[usize::from(a) % CARDS] - self.by_card[usize::from(b) % CARDS]
    }
}

impl Hands {
    /// Each hand is two `cards`, numbered below 64. For each way in which the board may end, `boards` has the value
    /// of every hand that is then possible, with its position. Two hands that meet are in `deals` of those together.
    pub fn new<V: Ord + Copy>(
        cards: Vec<[u8; 2]>,
        boards: impl Iterator<Item = Vec<(V, usize)>>,
        deals: usize,
    ) -> Self {
        let rank = |mut values: Vec<(V, usize)>| {
            // Among equals, neighbours then seldom share a card, and need not wait for each other's sums.
            values.sort_unstable_by_key(|&(value, hand)| {
                (value, cards[hand][0].abs_diff(cards[hand][1]), hand)
            });
            let ranked = |&(_, hand): &(V, usize)| Ranked { hand: hand as u16, cards: cards[hand] };
            let ties = values.chunk_by(|a, b| a.0 == b.0).map(|run| run.len() as u16);
            Ranking { order: values.iter().map(ranked).collect(), ties: ties.collect() }
        };
        Self { rankings: boards.map(rank).collect(), cards, deals: deals as f32 }
    }

    pub(super) fn len(&self) -> usize {
        self.cards.len()
    }

    /// For each hand, the weight of those in `range` that it can meet.
    #[inline(always)]
    pub(super) fn meet(&self, range: &[Lanes], met: &mut [Lanes]) {
        let mut all = Tally::EMPTY;
        for (&cards, &weight) in self.cards.iter().zip(range) {
            all.add(cards, weight);
        }
        for ((&cards, &weight), met) in self.cards.iter().zip(range).zip(met) {
            *met = all.without(cards) + weight;
        }
    }

    /// For each hand, the weight in `range` that it beats less the weight that beats it, as a mean over the boards.
    /// It goes up through the hands once for each board (Johanson and others, 2011).
    #[inline(always)]
    pub(super) fn lead(&self, range: &[Lanes], leads: &mut [Lanes], scratch: &mut [Lanes]) {
        leads.fill(Lanes::ZERO);
        for ranking in &self.rankings {
            let mut passed = Tally::EMPTY;
            for run in ranking.runs() {
                for (own, worse) in run.iter().zip(&mut *scratch) {
                    *worse = passed.without(own.cards);
                }
                for (own, worse) in run.iter().zip(&mut *scratch) {
                    let weight = range[usize::from(own.hand)];
                    passed.add(own.cards, weight);
                    *worse += weight;
                }
                for (own, &worse) in run.iter().zip(&*scratch) {
                    leads[usize::from(own.hand)] += worse + passed.without(own.cards);
                }
            }
        }
        // So far a worse hand has counted twice, and an equal one once.
        self.meet(range, scratch);
        let share = Lanes::all(1.0 / self.deals);
        for (lead, &met) in leads.iter_mut().zip(&*scratch) {
            *lead = *lead * share - met;
        }
    }
}
