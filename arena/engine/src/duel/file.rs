//! A duel that is stored, as a league of its bots. It can then be resumed, shown and replayed like any other.

use arena_results::{BotId, League, MatchId, MatchRecord, Store};

use super::pairing::Pairing;
use crate::error::Result;
use crate::league::Timing;
use crate::play::Played;
use crate::recording;
use crate::schedule::BySeat;

pub(super) struct DuelFile {
    pub(super) store: Store,
    pub(super) league: League,
    /// By position in the roster.
    ids: Vec<BotId>,
    timing: Timing,
}

impl DuelFile {
    pub(super) fn new(
        (store, league, ids): (Store, League, Vec<BotId>),
        pairing: &Pairing,
    ) -> Result<Self> {
        let league = League { cycle_size: pairing.size() as u32, ..league };
        store.transaction(|| store.set_league(&league))?;
        Ok(Self { store, league, ids, timing: Timing::default() })
    }

    /// The bots of a cycle's match, by seat.
    pub(super) fn ids_in(&self, pairing: &Pairing, index: usize) -> BySeat<BotId> {
        pairing.lineup(index).iter().map(|&bot| self.ids[bot]).collect()
    }

    /// Each match of `cycle`, if it is stored.
    pub(super) fn stored(&self, pairing: &Pairing, cycle: u32) -> Result<Vec<Option<MatchRecord>>> {
        let mut matches = vec![None; pairing.size()];
        self.store.each_match(cycle..=cycle, |played| {
            let bots = BySeat::from_iter(played.seats.iter().map(|seat| seat.bot));
            if let Some(index) = (0..matches.len()).find(|&it| self.ids_in(pairing, it) == bots) {
                matches[index] = Some(played.clone());
            }
        })?;
        Ok(matches)
    }

    pub(super) fn add(
        &mut self,
        id: MatchId,
        bots: &[BotId],
        played: Played,
    ) -> Result<MatchRecord> {
        self.timing.add(&played);
        self.timing.store_if_due(&self.store, &self.ids)?;
        let (tape, mut traces) =
            (played.outcome.tape.as_deref().map(recording::encode_tape), Vec::new());
        let record = played.into_record(id, bots.iter().copied(), (true, tape), &mut traces);
        self.store.add_matches(std::slice::from_ref(&record), &traces)?;
        Ok(record)
    }

    /// Makes `matches` count, which an earlier verdict may have left out.
    pub(super) fn count(&self, matches: &[MatchRecord]) -> Result<()> {
        let mut left_out = matches.iter().filter(|played| !played.counted);
        Ok(left_out
            .try_for_each(|it| self.store.transaction(|| self.store.set_counted(it.id, true)))?)
    }

    /// Leaves it a league of so many `cycles`. Any later matches stay in the file.
    pub(super) fn close(&mut self, cycles: u32) -> Result<()> {
        let (store, cycles) = (&self.store, cycles.max(1));
        self.timing.store(store, &self.ids)?;
        store.transaction(|| {
            store.set_cycles(cycles).and_then(|()| store.discount(cycles + 1..=u32::MAX))
        })?;
        Ok(store.require_in_place()?)
    }
}
