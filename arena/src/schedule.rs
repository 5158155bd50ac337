//! Who meets whom in each cycle. Bots are known here only by their position in the roster.

/// The bots of one match, in seat order.
pub(crate) type Lineup = Vec<usize>;

/// A league's cycles. Each is every table once in every rotation of its seats.
#[derive(Clone, Debug)]
pub(crate) struct Schedule {
    tables: Vec<Lineup>,
}

impl Schedule {
    /// Self-play applies to two-player games only.
    pub(crate) fn new(bots: &[usize], seats: usize, self_play: bool) -> Self {
        let mut tables = subsets(bots, seats);
        if self_play && seats == 2 {
            tables.extend(bots.iter().map(|&bot| vec![bot; 2]));
        }
        Self { tables }
    }

    /// The number of matches in each cycle.
    pub(crate) fn cycle_size(&self) -> u32 {
        self.tables.iter().map(|table| rotation_count(table) as u32).sum()
    }

    /// The matches of the next cycle, in order.
    pub(crate) fn next_cycle(&mut self) -> Vec<Lineup> {
        let rotations = |table: &'_ Lineup| {
            let rotated = |shift| [&table[shift..], &table[..shift]].concat();
            (0..rotation_count(table)).map(rotated).collect::<Vec<_>>()
        };
        self.tables.iter().flat_map(rotations).collect()
    }
}

fn rotation_count(table: &[usize]) -> usize {
    if table.iter().all(|&bot| bot == table[0]) { 1 } else { table.len() }
}

/// Every choice of `size` of the bots, in lexicographic order.
fn subsets(bots: &[usize], size: usize) -> Vec<Lineup> {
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

    #[test]
    fn a_cycle_is_every_pairing_in_both_orders() {
        let mut schedule = Schedule::new(&[0, 2, 5], 2, true);
        let expected = [[0, 2], [2, 0], [0, 5], [5, 0], [2, 5], [5, 2], [0, 0], [2, 2], [5, 5]];
        assert_eq!(schedule.next_cycle(), expected);
        assert_eq!(schedule.cycle_size(), 9);
    }

    #[test]
    fn a_full_table_rotates() {
        let expected = [[0, 1, 2], [1, 2, 0], [2, 0, 1]];
        assert_eq!(Schedule::new(&[0, 1, 2], 3, false).next_cycle(), expected);
        assert_eq!(Schedule::new(&[0, 1], 3, false).cycle_size(), 0);
    }
}
