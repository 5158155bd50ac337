//! Every seed of a league, derived from its one seed. Stored results depend on these hashes.

use std::sync::LazyLock;

use arena_core::{Seat, Seed};
use arena_results::League;
use smallvec::SmallVec;

use crate::error::{Error, Result};
use crate::schedule::BySeat;

/// The largest seed, which is the largest integer that TOML and SQLite can hold.
pub(crate) const LARGEST_SEED: u64 = i64::MAX as u64;

/// A seed for a league that was given none. With 53 bits it survives any JSON reader.
pub fn fresh_seed() -> Result<u64> {
    getrandom::u64().map(|bits| bits >> 11).map_err(|error| Error::failure("draw a seed", error))
}

/// The seed that was given, or else a fresh one.
pub(crate) fn given_or_fresh(given: Option<u64>) -> Result<u64> {
    match given {
        Some(seed) if seed > LARGEST_SEED => Err(Error::input("the seed must be below 2^63")),
        given => given.map_or_else(fresh_seed, Ok),
    }
}

/// A seed for something other than a match. `subject` tells apart those of one `purpose`.
pub(crate) fn for_purpose(league: u64, purpose: &str, subject: &str) -> Seed {
    let material = format!("{league} {purpose} {subject}");
    Seed::from(blake3::derive_key("arena purpose v1", material.as_bytes()))
}

/// So many seeds for the episode with this `number`, of an environment with this `seed`.
pub(crate) fn for_episode(seed: u64, number: u64, count: usize) -> SmallVec<[Seed; 4]> {
    static KEY: LazyLock<[u8; 32]> = LazyLock::new(|| blake3::derive_key("arena episode v1", &[]));
    let mut hasher = blake3::Hasher::new_keyed(&KEY);
    let mut all = SmallVec::<[[u8; 32]; 4]>::from_elem([0; 32], count);
    hasher
        .update([seed, number].map(u64::to_le_bytes).as_flattened())
        .finalize_xof()
        .fill(all.as_flattened_mut());
    all.into_iter().map(Seed::from).collect()
}

/// All that a league's chance follows from.
#[derive(Clone, Copy, Debug)]
pub struct LeagueLuck {
    /// The league's seed.
    pub seed: u64,
    /// Whether bots that play alike fare alike, since no seed depends on a label.
    is_common: bool,
}

impl LeagueLuck {
    /// As it usually is, with other luck for each meeting.
    pub fn by_label(seed: u64) -> Self {
        Self::new(seed, false)
    }

    pub(crate) fn new(seed: u64, is_common: bool) -> Self {
        Self { seed, is_common }
    }

    /// That of a stored league.
    pub fn of(league: &League) -> Self {
        Self { seed: league.seed, is_common: league.common_luck }
    }

    /// The deal and each seat's own seed.
    pub(crate) fn for_match(self, cycle: u32, lineup: &[&str]) -> (Seed, BySeat<Seed>) {
        let nameless = &[""; Seat::MAX][..lineup.len().min(Seat::MAX)];
        for_match(self.seed, cycle, if self.is_common { nameless } else { lineup })
    }

    /// For the chance that a bot draws as it loads. So many copies of it sit before its `seat`.
    pub(crate) fn for_setup(self, cycle: u32, seat: Seat, copies: usize, label: &str) -> Seed {
        let (number, label) = if self.is_common { (seat.index(), "") } else { (copies, label) };
        for_purpose(self.seed, "set-up", &format!("{cycle} {number} {label}"))
    }
}

/// The deal and each seat's own seed, for a match of `cycle` between the bots labelled `lineup`.
///
/// The deal does not depend on the seat order. No seed depends on who else is in the league, and
/// none can be turned into another.
fn for_match(league: u64, cycle: u32, lineup: &[&str]) -> (Seed, BySeat<Seed>) {
    static KEY: LazyLock<[u8; 32]> = LazyLock::new(|| blake3::derive_key("arena match v1", &[]));
    let mut sorted = BySeat::from_slice(lineup);
    sorted.sort_unstable();
    let mut meeting = SmallVec::<[u8; 256]>::new();
    meeting.extend(league.to_le_bytes().into_iter().chain(cycle.to_le_bytes()));
    for label in sorted {
        // Labels have no control characters, so a zero byte ends each without ambiguity.
        meeting.extend(label.bytes().chain([0]));
    }
    let hash = |bytes: &[u8]| Seed::from(*blake3::keyed_hash(&KEY, bytes).as_bytes());
    let deal = hash(&meeting);
    let common = meeting.len();
    let own = (1..).zip(lineup).map(|(seat, label)| {
        meeting.truncate(common);
        meeting.extend([0, seat].into_iter().chain(label.bytes()));
        hash(&meeting)
    });
    (deal, own.collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn seat_orders_share_the_deal_and_nothing_else() {
        let (deal, own) = for_match(1, 1, &["a", "b"]);
        let (swapped_deal, swapped_own) = for_match(1, 1, &["b", "a"]);
        assert_eq!(deal, swapped_deal);
        let mut all = [&[deal][..], &own, &swapped_own].concat();
        all.extend(
            [(2, 1, ["a", "b"]), (1, 2, ["a", "b"]), (1, 1, ["ab", ""])]
                .map(|(league, cycle, lineup)| for_match(league, cycle, &lineup).0),
        );
        let distinct: std::collections::HashSet<_> = all.iter().map(|seed| seed.0).collect();
        assert_eq!(distinct.len(), all.len());
    }
}
