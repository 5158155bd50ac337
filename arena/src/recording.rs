//! Stored matches that can be played back without their bots.

use arena_games::referee::{Fault, FaultKind};
use arena_games::tape::{Playback, Track};
use arena_results::{MatchRecord, Store};

use crate::error::{Error, Result};

/// A track as a league database holds it.
pub(crate) fn encode(track: &Track) -> Vec<u8> {
    postcard::to_stdvec(track).expect("a track is plain numbers")
}

/// A stand-in for each seat of `played`, if it was recorded. The match's deal is that of
/// [`crate::seeds::for_match`].
pub(crate) fn stand_ins(
    store: &Store,
    played: &MatchRecord,
) -> Result<Option<Vec<Result<Playback, Fault>>>> {
    let tracks = store.traces(played.id..=played.id)?.into_iter().filter_map(|trace| trace.track);
    let stand_ins = tracks.zip(&played.seats).map(|(track, seat)| {
        let fault = seat.fault.as_ref().map(|fault| {
            Fault::new(FaultKind::from_name(&fault.kind).unwrap_or(FaultKind::Crash), &fault.detail)
        });
        postcard::from_bytes(&track).map(|track| Playback::sit(track, fault))
    });
    let stand_ins: Vec<_> = stand_ins.collect::<Result<_, _>>().map_err(|_| {
        Error::input(format!("the record of match {} is damaged", played.id))
            .at(store.path().display())
    })?;
    Ok((stand_ins.len() == played.seats.len()).then_some(stand_ins))
}
