//! The faults of a league's bots, and how much of each a page may tell.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::ops::RangeInclusive;

use super::LeagueReport;
use super::figures::grouped;
use crate::{BotId, Error, FaultRecord, MatchId, MatchRecord, Origin, Store};

const MOST_KEPT: usize = 20;
/// The kind of fault that lies in an action itself, which its track then ends with.
const ILLEGAL: &str = "illegal";

/// A fault as anybody may read it. Pages and films take their faults from this alone.
pub(super) struct PublicFault(FaultRecord);

impl std::fmt::Display for PublicFault {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}: {}", self.0.kind, self.0.detail)
    }
}

/// Some faults of one bot.
#[derive(Clone, Default)]
pub(super) struct FaultList {
    /// How often it had each kind.
    pub(super) kinds: BTreeMap<String, u64>,
    /// The earliest, each with its match and seat.
    first: Vec<(MatchId, u8, FaultRecord)>,
}

#[derive(Clone, Default)]
pub(super) struct Faults {
    /// By bot, and by whether the standings count them.
    lists: BTreeMap<(BotId, bool), FaultList>,
    /// By match and seat, the actions that the offender chose.
    moves: HashMap<(MatchId, u8), u64>,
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

impl LeagueReport {
    /// The faults of the bot in `row` that the standings count, or else those that they do not.
    pub(super) fn faults_of(&self, row: usize, counted: bool) -> Option<&FaultList> {
        self.faults.lists.get(&(self.ids[row], counted))
    }

    /// The earliest of those.
    pub(super) fn first_faults(
        &self,
        row: usize,
        counted: bool,
    ) -> impl Iterator<Item = (MatchId, PublicFault)> {
        let first = self.faults_of(row, counted).into_iter().flat_map(|list| &list.first);
        first.map(move |(id, seat, fault)| {
            (*id, self.public_fault(self.ids[row], (*id, *seat), fault))
        })
    }

    /// `played`, with no more of its faults than a page may tell.
    pub fn public_match(&self, played: &MatchRecord) -> MatchRecord {
        let mut public = played.clone();
        for (index, seat) in (0..).zip(&mut public.seats) {
            let tell = |fault| self.public_fault(seat.bot, (played.id, index), &fault).0;
            seat.fault = seat.fault.take().map(tell);
        }
        public
    }

    /// A fault's message can quote its bot's source, so that of an entry gives way to the move. So does
    /// that of a bot that is too new to be known here.
    pub(super) fn public_fault(
        &self,
        bot: BotId,
        place: (MatchId, u8),
        fault: &FaultRecord,
    ) -> PublicFault {
        let is_open = self.record(bot).is_some_and(|it| !matches!(it.origin, Origin::Entry { .. }));
        let detail = match self.faults.moves.get(&place) {
            _ if is_open => self.redactor.text(&fault.detail),
            None => "its message is private".to_owned(),
            Some(&moves) if fault.kind == ILLEGAL => format!("at its move {}", moves.max(1)),
            Some(0) => "before its first move".to_owned(),
            Some(moves) => format!("after its move {moves}"),
        };
        PublicFault(FaultRecord { kind: self.redactor.text(&fault.kind), detail })
    }
}
