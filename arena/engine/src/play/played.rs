//! A match that has been played, and how a league stores it.

use arena_core::Note;
use arena_core::referee::SeatVerdict;
use arena_results::{BotId, FaultRecord, MatchId, MatchRecord, NoteRecord, SeatRecord, Trace};

use crate::job::JobResult;
use crate::recording;
use crate::thinking::Thinking;

/// A match that counts.
#[derive(Debug)]
pub(crate) struct Played {
    pub(crate) outcome: JobResult,
    /// If there was a fault or the job keeps that, the end of what each seat printed.
    pub(crate) output: Vec<String>,
    /// Of some bots, in this match and perhaps in others of its batch.
    pub(crate) thinking: Vec<(usize, Thinking)>,
    /// Its bots that say that they may play it otherwise. If there are any, it was recorded.
    pub(crate) unrepeatable: Vec<usize>,
    /// Whether a bot's clean start was left out on the user's word. If so, it was recorded.
    pub(crate) is_trusted: bool,
    /// If any bot has a process of its own: each seat's notes, and whether its bot is remote.
    pub(crate) notes: Vec<(Vec<Note>, bool)>,
}

impl Played {
    /// As the match `id` between `bots`. What it has beside its result is added to `traces`: the output and notes, the
    /// actions if it `keeps_tracks`, and with those any encoded `tape`.
    pub(crate) fn into_record(
        self,
        id: MatchId,
        bots: impl Iterator<Item = BotId>,
        (keeps_tracks, mut tape): (bool, Option<Vec<u8>>),
        traces: &mut Vec<Trace>,
    ) -> MatchRecord {
        let (verdict, mut output, is_trusted) =
            (self.outcome.verdict, self.output.into_iter(), self.is_trusted);
        let mut notes = self.notes.into_iter();
        let seats = (0..).zip(bots).zip(verdict.seats).map(|((index, bot), seat)| {
            let SeatVerdict { payoff, luck, place, buy_ins, repairs, fault, track } = seat;
            let track = track.filter(|_| keeps_tracks).as_ref().map(recording::encode);
            let output = output.next().filter(|printed| !printed.is_empty());
            let (notes, was_kept) = notes.next().unwrap_or_default();
            if track.is_some() || output.is_some() || !notes.is_empty() {
                let tape = tape.take().filter(|_| track.is_some());
                let stored = |Note { step, text, amounts }| NoteRecord { step, text, amounts };
                let notes = notes.into_iter().map(stored).collect();
                traces.push(Trace {
                    id,
                    seat: index,
                    track,
                    output,
                    tape,
                    is_trusted,
                    notes,
                    was_kept,
                });
            }
            let fault =
                fault.map(|it| FaultRecord { kind: it.kind.name().to_owned(), detail: it.detail });
            SeatRecord { bot, payoff, luck, place, buy_ins, repairs, fault }
        });
        let (length, decisions, digest) = (verdict.length, verdict.decisions, verdict.digest);
        MatchRecord { id, counted: true, length, decisions, digest, seats: seats.collect() }
    }
}
