//! What happened between each two bots.

use std::num::NonZeroU32;

use crate::folds::{Folds, MOST_FOLDS};
use crate::mean::Mean;
use crate::seat::mean_of_seats;
use crate::side::SideTotals;
use crate::{SeatResult, SideResult};

/// One bot's result against one opponent in two-player matches.
#[derive(Clone, Debug, PartialEq)]
pub struct Pair {
    /// Whose result it is.
    pub bot: usize,
    /// Against whom.
    pub opponent: usize,
    /// The mean over those matches, if any counted.
    pub score: Option<f64>,
    /// The matches in the score.
    pub matches: u64,
    /// By the seat of `bot`, if [`Tally::with_sides`](crate::Tally::with_sides) asked for that.
    pub sides: Vec<SideResult>,
}

/// The results of every two bots that have met.
#[derive(Clone, Debug, PartialEq)]
pub struct Meetings {
    pub(crate) bots: usize,
    pub(crate) side_count: usize,
    /// The cycles that have ended.
    pub(crate) samples: usize,
    /// How many folds they fill.
    pub(crate) folds: usize,
    /// Whether the matches have two seats.
    pub(crate) are_duels: bool,
    /// A triangle of positions in `all`, counted from 1.
    positions: Vec<Option<NonZeroU32>>,
    all: Vec<Meeting>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Meeting {
    /// The lower index first.
    pub(crate) bots: [usize; 2],
    /// Half of what the first bot scored more than the second. In a game of constant sum, that is
    /// what it scored above an even result.
    pub(crate) edge: Folds,
    scores: [Mean; 2],
    /// By bot, then seat.
    sides: Box<[SideTotals]>,
    /// The sums of the digests of the first cycle, and of all.
    first_play: u64,
    all_play: u64,
}

impl Meeting {
    /// Whether each of the `samples` cycles was played like the first.
    pub(crate) fn repeats(&self, samples: usize) -> bool {
        self.first_play.wrapping_mul(samples as u64) == self.all_play
    }
}

impl Meetings {
    pub(crate) fn new(bots: usize) -> Self {
        let positions = vec![None; cell(bots, 0)];
        Self {
            bots,
            side_count: 0,
            samples: 0,
            folds: 0,
            are_duels: false,
            positions,
            all: Vec::new(),
        }
    }

    /// The fold of the cycle that is being added.
    pub(crate) fn fold(&self) -> usize {
        self.samples % MOST_FOLDS
    }

    pub(crate) fn end_cycle(&mut self) {
        self.samples += 1;
        self.folds = self.samples.min(MOST_FOLDS);
    }

    pub(crate) fn add_duel(&mut self, digest: u64, table: &[SeatResult], worths: [Option<f64>; 2]) {
        self.are_duels = true;
        let (fold, is_first_cycle) = (self.fold(), self.samples == 0);
        let (first, second, side_count) = (table[0].bot, table[1].bot, self.side_count);
        let meeting = self.entry(first, second);
        meeting.all_play = meeting.all_play.wrapping_add(digest);
        if is_first_cycle {
            meeting.first_play = meeting.all_play;
        }
        for (index, seat) in table.iter().enumerate() {
            let Some(worth) = worths[index] else { continue };
            let end = usize::from(seat.bot != meeting.bots[0]);
            if index < side_count {
                meeting.sides[end * side_count + index].add(worth, seat, table);
            }
            if first != second {
                meeting.scores[end].add(worth);
            }
        }
        if first == second {
            mean_of_seats(worths).into_iter().for_each(|both| meeting.scores[0].add(both));
        } else if let [Some(own), Some(other)] = worths {
            meeting.edge.at(fold).add(if first < second { own - other } else { other - own } / 2.0);
        }
    }

    /// Counts a larger table as a win, draw or loss between every two of its seats.
    pub(crate) fn add_table(&mut self, table: &[SeatResult]) {
        let fold = self.fold();
        for seat in table {
            for other in table.iter().filter(|other| seat.bot < other.bot) {
                self.entry(seat.bot, other.bot).edge.at(fold).add(seat.edge_over(other));
            }
        }
    }

    fn entry(&mut self, one: usize, other: usize) -> &mut Meeting {
        let position = &mut self.positions[cell(one, other)];
        if position.is_none() {
            let sides = vec![SideTotals::default(); 2 * self.side_count].into();
            let bots = [one.min(other), one.max(other)];
            self.all.push(Meeting { bots, sides, ..Meeting::default() });
            *position = NonZeroU32::new(self.all.len() as u32);
        }
        &mut self.all[position.map_or(0, |position| position.get() as usize - 1)]
    }

    /// Puts the meetings in an order that does not depend on that of the matches.
    pub(crate) fn close(&mut self) {
        self.all.sort_unstable_by_key(|meeting| meeting.bots);
        for (position, Meeting { bots: [one, other], .. }) in (1..).zip(&self.all) {
            self.positions[cell(*one, *other)] = NonZeroU32::new(position);
        }
    }

    pub(crate) fn get(&self, one: usize, other: usize) -> Option<&Meeting> {
        self.positions[cell(one, other)].map(|position| &self.all[position.get() as usize - 1])
    }

    /// The meetings of two different bots in which a match counted for both.
    pub(crate) fn contests(&self) -> impl Iterator<Item = &Meeting> {
        self.all.iter().filter(|meeting| meeting.edge.overall().count() > 0)
    }

    /// The result of `bot` against `opponent`, if they have had a two-player match.
    pub fn pair(&self, bot: usize, opponent: usize) -> Option<Pair> {
        let meeting = self.get(bot, opponent).filter(|_| self.are_duels)?;
        let end = usize::from(bot > opponent);
        let sides = &meeting.sides[end * self.side_count..][..self.side_count];
        let (mean, sides) = (meeting.scores[end], sides.iter().map(SideTotals::result).collect());
        Some(Pair { bot, opponent, score: mean.value(), matches: mean.count(), sides })
    }

    /// Both directions of each two-player pairing, and self-play, in the order of the indices.
    pub fn pairs(&self) -> impl Iterator<Item = Pair> {
        let row = move |bot| (0..self.bots).filter_map(move |opponent| self.pair(bot, opponent));
        (0..self.bots).flat_map(row)
    }
}

fn cell(one: usize, other: usize) -> usize {
    let row = one.max(other);
    row * (row + 1) / 2 + one.min(other)
}
