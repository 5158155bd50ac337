//! A league's cycles.

use std::collections::HashSet;
use std::sync::Arc;

use arena_core::{Rng, Seat, Seed};

use super::draw::Draw;

/// A list that takes no allocation for a duel.
pub(crate) type BySeat<T> = smallvec::SmallVec<[T; 2]>;

/// The bots of one match, in seat order.
pub(crate) type Lineup = BySeat<usize>;

/// With more than two seats, every possible table plays in every cycle up to this many tables.
/// Past it, tables are drawn.
const MOST_TABLES: usize = 40;

/// A league's cycles. Each is a set of tables, once in every rotation of their seats.
#[derive(Clone, Debug)]
pub(crate) struct Schedule {
    tables: Tables,
    /// The seats that each bot does not play.
    barred: Arc<HashSet<(usize, Seat)>>,
    rng: Rng,
}

#[derive(Clone, Debug)]
enum Tables {
    /// Two thousand bots make two million, so they are small and shared.
    Pairs(Arc<[[u32; 2]]>),
    Fixed(Vec<Vec<usize>>),
    Drawn(Draw),
}

impl Tables {
    fn of_pairs(pairs: impl Iterator<Item = [usize; 2]>) -> Self {
        Self::Pairs(pairs.map(|pair| pair.map(|bot| bot as u32)).collect())
    }
}

impl Schedule {
    /// Self-play applies to two seats only. So does `plays`, which says whether a bot takes a seat:
    /// at larger tables every bot must take them all.
    pub(crate) fn new(
        bots: &[usize],
        seats: usize,
        self_play: bool,
        plays: impl Fn(usize, Seat) -> bool,
        seed: Seed,
    ) -> Self {
        let mut barred = HashSet::new();
        let tables = if seats == 2 {
            let places = bots.iter().flat_map(|&bot| Seat::all(2).map(move |seat| (bot, seat)));
            barred.extend(places.filter(|&(bot, seat)| !plays(bot, seat)));
            let later =
                |(first, &bot): (usize, &usize)| bots[first + 1..].iter().map(move |&it| [bot, it]);
            let alone = bots.iter().filter(|_| self_play).map(|&bot| [bot; 2]);
            Tables::of_pairs(bots.iter().enumerate().flat_map(later).chain(alone))
        } else if subset_count(bots.len(), seats) <= MOST_TABLES.max(bots.len()) as f64 {
            Tables::Fixed(subsets(bots, seats))
        } else {
            Tables::Drawn(Draw::new(bots, seats))
        };
        Self { tables, barred: barred.into(), rng: Rng::from_seed(seed) }
    }

    /// Just these pairs, each in both seat orders.
    pub(crate) fn of_pairs(pairs: &[[usize; 2]]) -> Self {
        let tables = Tables::of_pairs(pairs.iter().copied());
        Self { tables, barred: Arc::default(), rng: Rng::new(0) }
    }

    /// The number of matches in each cycle.
    pub(crate) fn cycle_size(&self) -> u32 {
        self.clone().next_cycle().count() as u32
    }

    /// Whether every cycle is the same, as it is with two seats.
    pub(crate) fn repeats(&self) -> bool {
        match &self.tables {
            Tables::Pairs(_) => true,
            Tables::Fixed(all) => all.is_empty(),
            Tables::Drawn(_) => false,
        }
    }

    /// The matches of the next cycle, in order.
    pub(crate) fn next_cycle(&mut self) -> impl Iterator<Item = Lineup> + use<> {
        let (pairs, mut larger) = match &mut self.tables {
            Tables::Pairs(pairs) => (pairs.clone(), Vec::new()),
            Tables::Fixed(tables) => (Arc::default(), tables.clone()),
            Tables::Drawn(draw) => (Arc::default(), draw.next_cycle(&mut self.rng)),
        };
        // Rotations keep each bot's neighbours, and who acts after whom matters.
        larger.iter_mut().for_each(|table| self.rng.shuffle(table));
        let pairs =
            (0..pairs.len()).map(move |at| Lineup::from_buf(pairs[at].map(|it| it as usize)));
        let rotations = |table: Lineup| {
            let is_self_play = table.iter().all(|&bot| bot == table[0]);
            (0..if is_self_play { 1 } else { table.len() }).map(move |turn| {
                let mut lineup = Lineup::from_slice(&table);
                lineup.rotate_left(turn);
                lineup
            })
        };
        let barred = self.barred.clone();
        let can_sit = move |lineup: &Lineup| {
            let mut places = lineup.iter().copied().zip(Seat::all(lineup.len()));
            barred.is_empty() || !places.any(|place| barred.contains(&place))
        };
        pairs.chain(larger.into_iter().map(Lineup::from)).flat_map(rotations).filter(can_sit)
    }
}

fn subset_count(bots: usize, size: usize) -> f64 {
    let factors = (0..size).map(|taken| bots.saturating_sub(taken) as f64 / (taken + 1) as f64);
    factors.product::<f64>().round()
}

/// Every choice of `size` of the bots, in lexicographic order.
fn subsets(bots: &[usize], size: usize) -> Vec<Vec<usize>> {
    let Some(smaller) = size.checked_sub(1) else { return vec![Vec::new()] };
    let starting_at = |first: usize| {
        let rests = subsets(&bots[first + 1..], smaller).into_iter();
        rests.map(move |rest| [&[bots[first]], &rest[..]].concat())
    };
    (0..bots.len().saturating_sub(smaller)).flat_map(starting_at).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn schedule(bots: usize, seats: usize) -> Schedule {
        Schedule::new(&Vec::from_iter(0..bots), seats, false, |_, _| true, Rng::new(1).seed())
    }

    #[test]
    fn a_cycle_is_every_pairing_in_each_order_that_both_play() {
        let plays = |bot, seat| (bot, seat) != (5, Seat::new(0));
        let mut schedule = Schedule::new(&[0, 2, 5], 2, true, plays, Rng::new(1).seed());
        assert_eq!(schedule.cycle_size(), 6);
        let lineups = Vec::from_iter(schedule.next_cycle().map(Lineup::into_vec));
        assert_eq!(lineups, [[0, 2], [2, 0], [0, 5], [2, 5], [0, 0], [2, 2]]);
    }

    #[test]
    fn too_few_bots_make_no_table() {
        assert_eq!(schedule(2, 3).cycle_size(), 0);
    }

    #[test]
    fn all_take_each_seat_equally_and_meet_evenly() {
        // The last figure is the widest gap allowed between two pairs, in tables shared.
        for (bots, seats, gap) in
            [(6, 6, 0), (7, 6, 0), (7, 3, 0), (12, 6, 4), (23, 10, 3), (40, 4, 3)]
        {
            let mut schedule = schedule(bots, seats);
            let size = schedule.cycle_size() as usize;
            let mut meetings = vec![vec![0; bots]; bots];
            for _ in 0..60 {
                let cycle = Vec::from_iter(schedule.next_cycle());
                assert_eq!(cycle.iter().collect::<HashSet<_>>().len(), size);
                for (bot, seat) in (0..bots).flat_map(|bot| (0..seats).map(move |seat| (bot, seat)))
                {
                    assert_eq!(
                        cycle.iter().filter(|lineup| lineup[seat] == bot).count() * bots,
                        size
                    );
                }
                for lineup in cycle {
                    lineup[1..].iter().for_each(|&other| meetings[lineup[0]][other] += 1);
                }
            }
            let counts = || (0..bots).flat_map(|bot| meetings[bot][..bot].iter());
            let (least, most) = (counts().min().unwrap(), counts().max().unwrap());
            assert!(most - least <= gap, "{bots} bots, {seats} seats: {least} to {most}");
        }
    }
}
