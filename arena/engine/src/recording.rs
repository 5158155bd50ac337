//! Stored matches that can be played back without their bots.

use arena_core::referee::{self, Abort, Fault, FaultKind, Verdict};
use arena_core::tape::{Playback, Track};
use arena_core::{Game, GameTape, Journal, Note};
use arena_results::{MatchRecord, NoteRecord, Store, Trace};

use crate::error::{Error, Result};
use crate::games::GameChoice;
use crate::seeds::LeagueLuck;

/// A track as a league database holds it.
pub(crate) fn encode(track: &Track) -> Vec<u8> {
    postcard::to_stdvec(track).expect("a track is plain numbers")
}

/// A game's tape as a league database holds it. Drawings of one match are much alike, so it is deflated.
pub(crate) fn encode_tape(tape: &GameTape) -> Vec<u8> {
    miniz_oxide::deflate::compress_to_vec(
        &postcard::to_stdvec(tape).expect("a tape is plain numbers"),
        1,
    )
}

fn decode_tape(bytes: &[u8]) -> Option<GameTape> {
    const LARGEST: usize = 256 << 20;
    postcard::from_bytes(&miniz_oxide::inflate::decompress_to_vec_with_limit(bytes, LARGEST).ok()?)
        .ok()
}

fn damaged(store: &Store, played: &MatchRecord) -> Error {
    Error::input(format!("the record of match {} is damaged", played.id)).at(store.path().display())
}

/// By seat.
pub(crate) fn labels(store: &Store, played: &MatchRecord) -> Result<Vec<String>> {
    played.seats.iter().map(|seat| Ok(store.bot(seat.bot)?.label)).collect()
}

/// By seat. `None` if `played` was not recorded.
pub(crate) fn tracks(store: &Store, played: &MatchRecord) -> Result<Option<Vec<Track>>> {
    tracks_among(&store.traces(played.id..=played.id)?, store, played)
}

fn tracks_among(
    traces: &[Trace],
    store: &Store,
    played: &MatchRecord,
) -> Result<Option<Vec<Track>>> {
    let tracks = traces.iter().filter_map(|trace| trace.track.as_deref());
    let tracks =
        tracks.map(|track| postcard::from_bytes(track).map_err(|_| damaged(store, played)));
    Ok(Some(tracks.collect::<Result<Vec<_>>>()?)
        .filter(|tracks| tracks.len() == played.seats.len()))
}

/// By seat, from the `traces` of a recorded match.
pub(crate) fn notes_among(traces: &[Trace]) -> Vec<Vec<Note>> {
    let read = |NoteRecord { step, text, amounts }| Note { step, text, amounts };
    traces.iter().map(|trace| trace.notes.iter().cloned().map(read).collect()).collect()
}

/// What every seat of a stored match did.
pub struct Recording {
    cycle: u32,
    /// What an outside game said.
    tape: Option<GameTape>,
    /// For each seat, a player that does the same, or its failure to turn up.
    pub stand_ins: Vec<Result<Playback, Fault>>,
}

impl Recording {
    /// `None` if `played` was not recorded.
    pub fn read(store: &Store, played: &MatchRecord) -> Result<Option<Self>> {
        let traces = store.traces(played.id..=played.id)?;
        let Some(tracks) = tracks_among(&traces, store, played)? else { return Ok(None) };
        let notes = notes_among(&traces);
        let tape = traces
            .into_iter()
            .find_map(|trace| trace.tape)
            .map(|bytes| decode_tape(&bytes).ok_or_else(|| damaged(store, played)))
            .transpose()?;
        let stand_ins = tracks.into_iter().zip(&played.seats).map(|(track, seat)| {
            let fault = seat.fault.as_ref().map(|fault| {
                Fault::new(
                    FaultKind::from_name(&fault.kind).unwrap_or(FaultKind::Crash),
                    &fault.detail,
                )
            });
            Playback::sit(track, fault)
        });
        Ok(Some(
            Self { cycle: played.id.cycle, tape, stand_ins: stand_ins.collect() }.with_notes(notes),
        ))
    }

    /// The same with these `notes` by seat, and no others.
    pub(crate) fn with_notes(self, notes: Vec<Vec<Note>>) -> Self {
        let seats =
            self.stand_ins.into_iter().zip(notes.into_iter().chain(std::iter::repeat(Vec::new())));
        Self { stand_ins: seats.map(|(it, notes)| Ok(it?.with_notes(notes))).collect(), ..self }
    }

    /// The record of a match of `cycle` that has just been played, and recorded.
    pub(crate) fn of(cycle: u32, verdict: Verdict) -> Self {
        let seats = verdict.seats.into_iter();
        let stand_ins = seats.map(|seat| Playback::sit(seat.track.unwrap_or_default(), seat.fault));
        Self { cycle, tape: None, stand_ins: stand_ins.collect() }
    }

    /// Fails if a match went otherwise than it was stored, as it would if the rules had changed.
    pub fn confirm(played: &MatchRecord, verdict: &Verdict) -> Result<()> {
        let payoffs = verdict.seats.iter().map(|seat| seat.payoff);
        if verdict.digest == played.digest
            && payoffs.eq(played.seats.iter().map(|seat| seat.payoff))
        {
            return Ok(());
        }
        Err(Error::input(format!("match {} does not play back as it was stored", played.id)))
    }

    /// Whether an outside game's side of it is stored to its end.
    pub fn has_whole_tape(&self) -> bool {
        self.tape.as_ref().is_some_and(|tape| !tape.is_cut())
    }

    /// If `game` is an outside one, the same with this match's tape in place of its code.
    pub fn taped(&self, game: &GameChoice) -> Option<GameChoice> {
        self.tape.clone().map(|tape| game.taped(tape))
    }

    /// Plays it back, given its league's `luck` and its seats' `labels`. It fails only if the
    /// journal's observer does, or a tape ends before its match.
    pub fn play(
        self,
        game: &dyn Game,
        luck: LeagueLuck,
        labels: &[&str],
        journal: &mut Journal<'_>,
    ) -> Result<Verdict, Abort> {
        let (deal, _) = luck.for_match(self.cycle, labels);
        referee::play(game, deal, self.stand_ins.into_iter().map(|it| Ok(it?)), journal)
    }
}
