//! How much of a fault a page may tell.

use super::LeagueReport;
use super::faults::FaultList;
use crate::{BotId, BotRecord, FaultRecord, MatchId, MatchRecord, Origin};

/// The kind of fault that lies in an action itself, which its track then ends with.
const ILLEGAL: &str = "illegal";

/// A fault as anybody may read it. Pages and films take their faults from this alone.
pub(super) struct PublicFault(FaultRecord);

impl std::fmt::Display for PublicFault {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.0.fmt(f)
    }
}

/// Whether anybody may read the messages of this bot's faults. One can quote its source, and that of an
/// entry is its author's.
pub fn has_public_messages(bot: &BotRecord) -> bool {
    !matches!(bot.origin, Origin::Entry { .. })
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

    /// A message that is not public gives way to the move. So does that of a bot too new to be known here.
    pub(super) fn public_fault(
        &self,
        bot: BotId,
        place: (MatchId, u8),
        fault: &FaultRecord,
    ) -> PublicFault {
        let is_open = self.record(bot).is_some_and(has_public_messages);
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
