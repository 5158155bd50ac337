//! Stored matches that can be played back without their bots.

use arena_core::referee::{self, Abort, Fault, FaultKind, Verdict};
use arena_core::tape::{Playback, Track};
use arena_core::{Game, Journal};
use arena_results::{MatchRecord, Store};

use crate::error::{Error, Result};
use crate::seeds;

/// A track as a league database holds it.
pub(crate) fn encode(track: &Track) -> Vec<u8> {
    postcard::to_stdvec(track).expect("a track is plain numbers")
}

/// What every seat of a stored match did.
pub struct Recording {
    cycle: u32,
    /// For each seat, a player that does the same, or its failure to turn up.
    pub stand_ins: Vec<Result<Playback, Fault>>,
}

impl Recording {
    /// `None` if `played` was not recorded.
    pub fn read(store: &Store, played: &MatchRecord) -> Result<Option<Self>> {
        let tracks = store.traces(played.id..=played.id)?.into_iter().filter_map(|it| it.track);
        let stand_ins = tracks.zip(&played.seats).map(|(track, seat)| {
            let fault = seat.fault.as_ref().map(|fault| {
                Fault::new(
                    FaultKind::from_name(&fault.kind).unwrap_or(FaultKind::Crash),
                    &fault.detail,
                )
            });
            postcard::from_bytes(&track).map(|track| Playback::sit(track, fault))
        });
        let stand_ins: Vec<_> = stand_ins.collect::<Result<_, _>>().map_err(|_| {
            Error::input(format!("the record of match {} is damaged", played.id))
                .at(store.path().display())
        })?;
        let is_whole = stand_ins.len() == played.seats.len();
        Ok(is_whole.then_some(Self { cycle: played.id.cycle, stand_ins }))
    }

    /// Plays it back, given its league's `seed` and its seats' `labels`. It fails only if the
    /// journal's observer does.
    pub fn play(
        self,
        game: &dyn Game,
        seed: u64,
        labels: &[&str],
        journal: &mut Journal<'_>,
    ) -> Result<Verdict, Abort> {
        let (deal, _) = seeds::for_match(seed, self.cycle, labels);
        referee::play(game, deal, self.stand_ins.into_iter().map(|it| Ok(it?)), journal)
    }
}
