//! The few of a bot's matches that its page lists, however many it has played.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::worst::Merit;
use crate::{BotId, MatchRecord};

const MOST_WORST: usize = 10;
/// Over all opponents, unless that leaves fewer than two for each.
const MOST_AGAINST: usize = 400;
/// A larger league has no crosstable to lead to them.
const MOST_OPPONENTS: usize = 300;

/// A match from one bot's side.
#[derive(Clone)]
pub(super) struct Listed {
    pub(super) played: Arc<MatchRecord>,
    pub(super) seat: usize,
    /// `None` if the opponent's fault left it out.
    pub(super) worth: Option<f64>,
    pub(super) is_recorded: bool,
    pub(super) merit: Merit,
}

#[derive(Clone, Default)]
pub(super) struct Shortlist {
    /// In order. Of equal matches, the earlier comes first.
    pub(super) kept: Vec<Listed>,
    /// All that were offered.
    pub(super) total: u64,
    /// The sum of their worths, and how many had one.
    worths: (f64, u64),
}

#[derive(Clone)]
pub(super) struct Shortlists {
    /// Worst first, and of equals those that can be watched.
    pub(super) worst: Shortlist,
    pub(super) worst_recorded: Shortlist,
    /// By opponent: the recorded ones first, and worst first.
    pub(super) against: BTreeMap<BotId, Shortlist>,
    most_against: usize,
}

impl Shortlist {
    pub(super) fn mean_worth(&self) -> Option<f64> {
        (self.worths.1 > 0).then(|| self.worths.0 / self.worths.1 as f64)
    }

    /// Keeps the `most` that are least by `key`.
    fn offer<K: PartialOrd>(
        &mut self,
        most: usize,
        (merit, is_recorded): (Merit, bool),
        key: impl Fn(Merit, bool) -> K,
        make: &mut dyn FnMut() -> Listed,
    ) {
        self.total += 1;
        let own = key(merit, is_recorded);
        let precedes = |old: &Listed| key(old.merit, old.is_recorded) <= own;
        if self.kept.len() < most || !self.kept.last().is_some_and(precedes) {
            self.kept.insert(self.kept.partition_point(precedes), make());
            self.kept.truncate(most);
        }
    }
}

impl Shortlists {
    pub(super) fn new(bots: usize) -> Self {
        let (worst, worst_recorded, against) = Default::default();
        let most_against =
            if bots > MOST_OPPONENTS { 0 } else { (MOST_AGAINST / bots.max(1)).clamp(2, 50) };
        Self { worst, worst_recorded, against, most_against }
    }

    /// `rank` is the merit of `seat`, and whether the match is recorded.
    pub(super) fn add(
        &mut self,
        played: &MatchRecord,
        seat: usize,
        worth: Option<f64>,
        rank: (Merit, bool),
        make: &mut dyn FnMut() -> Listed,
    ) {
        self.worst.offer(MOST_WORST, rank, |merit, is_recorded| (merit, !is_recorded), make);
        if rank.1 {
            self.worst_recorded.offer(MOST_WORST, rank, |merit, _| merit, make);
        }
        let others = played.seats.iter().enumerate().filter(|other| other.0 != seat);
        for (_, other) in others.filter(|_| self.most_against > 0) {
            let list = self.against.entry(other.bot).or_default();
            list.worths =
                (list.worths.0 + worth.unwrap_or(0.0), list.worths.1 + u64::from(worth.is_some()));
            list.offer(self.most_against, rank, |merit, is_recorded| (!is_recorded, merit), make);
        }
    }
}
