//! Draws tables when there are too many possible ones to play them all.
//!
//! The bots stand in a random ring, and tables are cut from it, round and round, until a cut ends
//! where the first began. So all play equally often in every cycle. Bots are then exchanged between
//! tables to bring together those who have met least, which keeps the meetings of all pairs level.

use std::collections::HashSet;

use arena_core::Rng;

/// The bots that share a table.
type Table = Vec<usize>;

/// Exchanges tried for each seat of a cycle.
const TRIES: usize = 40;

#[derive(Clone, Debug)]
pub(super) struct Draw {
    bots: Vec<usize>,
    seats: usize,
    /// Tables shared so far. Here and below, a bot is its position in `bots`.
    meetings: Vec<Vec<i64>>,
}

impl Draw {
    /// There must be more bots than seats.
    pub(super) fn new(bots: &[usize], seats: usize) -> Self {
        Self { bots: bots.to_vec(), seats, meetings: vec![vec![0; bots.len()]; bots.len()] }
    }

    pub(super) fn next_cycle(&mut self, rng: &mut Rng) -> Vec<Table> {
        let mut tables = self.cut_ring(rng);
        for table in &tables {
            (0..self.seats).for_each(|seat| self.meet(table[seat], &table[..seat], 1));
        }
        let mut distinct: HashSet<Table> = tables.iter().cloned().collect();
        for _ in 0..TRIES * self.seats * tables.len() {
            let [i, j] = [(); 2].map(|()| rng.below(tables.len()));
            let [a, b] = [i, j].map(|table| *rng.pick(&tables[table]));
            if tables[j].contains(&a) || tables[i].contains(&b) {
                continue;
            }
            let without = |table: &[usize], bot| -> Table {
                table.iter().copied().filter(|&other| other != bot).collect()
            };
            let (left, right) = (without(&tables[i], a), without(&tables[j], b));
            let exchanged =
                [sorted([&left, &[b][..]].concat()), sorted([&right, &[a][..]].concat())];
            if self.cost(a, &left, &right) + self.cost(b, &right, &left) > 0
                || exchanged.iter().any(|table| distinct.contains(table))
            {
                continue;
            }
            for (bot, from, to) in [(a, &left, &right), (b, &right, &left)] {
                self.meet(bot, from, -1);
                self.meet(bot, to, 1);
            }
            for (index, table) in [i, j].into_iter().zip(exchanged) {
                distinct.remove(&tables[index]);
                distinct.insert(table.clone());
                tables[index] = table;
            }
        }
        tables.iter().map(|table| table.iter().map(|&bot| self.bots[bot]).collect()).collect()
    }

    fn cut_ring(&self, rng: &mut Rng) -> Vec<Table> {
        let count = self.bots.len();
        let mut ring: Vec<usize> = (0..count).collect();
        rng.shuffle(&mut ring);
        let following =
            |start: &usize| Some((start + self.seats) % count).filter(|&next| next != 0);
        let cut =
            |start| sorted(ring.iter().copied().cycle().skip(start).take(self.seats).collect());
        std::iter::successors(Some(0), following).map(cut).collect()
    }

    /// What moving `bot` to other company adds to the sum of the squared meetings.
    fn cost(&self, bot: usize, from: &[usize], to: &[usize]) -> i64 {
        let meetings = &self.meetings[bot];
        let gained = to.iter().filter(|other| !from.contains(other));
        let lost = from.iter().filter(|other| !to.contains(other));
        let changes = gained.map(|&other| 1 + 2 * meetings[other]);
        changes.chain(lost.map(|&other| 1 - 2 * meetings[other])).sum()
    }

    fn meet(&mut self, bot: usize, company: &[usize], times: i64) {
        for &other in company {
            self.meetings[bot][other] += times;
            self.meetings[other][bot] += times;
        }
    }
}

fn sorted(mut table: Table) -> Table {
    table.sort_unstable();
    table
}
