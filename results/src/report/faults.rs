//! The faults of a league's bots, counted or not.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::ops::RangeInclusive;

use crate::render::grouped;
use crate::{BotId, Error, FaultRecord, MatchId, Store};

const MOST_KEPT: usize = 20;

/// Some faults of one bot.
#[derive(Clone, Default)]
pub(super) struct FaultList {
    /// How often it had each kind.
    pub(super) kinds: BTreeMap<String, u64>,
    /// The earliest, each with its match and seat.
    pub(super) first: Vec<(MatchId, u8, FaultRecord)>,
}

#[derive(Clone, Default)]
pub(super) struct Faults {
    /// By bot, and by whether the standings count them.
    pub(super) lists: BTreeMap<(BotId, bool), FaultList>,
    /// By match and seat, the actions that the offender chose.
    pub(super) moves: HashMap<(MatchId, u8), u64>,
    /// All the faults of these bots count.
    disqualified: BTreeSet<BotId>,
}

impl FaultList {
    pub(super) fn total(&self) -> u64 {
        self.kinds.values().sum()
    }

    /// Whether it has only the earliest.
    pub(super) fn is_cut(&self) -> bool {
        self.total() > self.first.len() as u64
    }

    /// How often it had each kind, in words.
    pub(super) fn describe(&self) -> String {
        let kinds = self.kinds.iter().map(|(kind, &count)| format!("{kind} × {}", grouped(count)));
        Vec::from_iter(kinds).join(", ")
    }
}

impl Faults {
    pub(super) fn new(disqualified: BTreeSet<BotId>) -> Self {
        Self { disqualified, ..Self::default() }
    }

    /// Adds those of `cycles`, which must come after all that it has. `are_ranked` says whether the
    /// standings rest on those cycles.
    pub(super) fn add(
        &mut self,
        store: &Store,
        cycles: RangeInclusive<u32>,
        are_ranked: bool,
    ) -> Result<(), Error> {
        store.each_fault(cycles, |stored| {
            let counts = stored.is_counted && are_ranked || self.disqualified.contains(&stored.bot);
            let (list, note) = (self.lists.entry((stored.bot, counts)).or_default(), stored.note);
            *list.kinds.entry(note.fault.kind.clone()).or_default() += 1;
            self.moves.extend(stored.moves.map(|moves| ((note.id, stored.seat), moves)));
            if list.first.len() < MOST_KEPT {
                list.first.push((note.id, stored.seat, note.fault));
            }
        })
    }
}
