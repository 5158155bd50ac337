//! Tapes an outside game's side of stored matches, with stand-ins in place of their bots.

use std::sync::Mutex;

use arena_core::referee::Player;
use arena_core::{Game, GameTape, Journal};
use arena_results::report::worst_without_tapes;
use arena_results::{MatchRecord, Store};

use super::pool::Pool;
use crate::context::MatchContext;
use crate::error::{Error, Result};
use crate::job::{Job, Seating};
use crate::recording::{self, Recording};
use crate::seeds::LeagueLuck;
use crate::sync::lock;

/// What `game` says in the match `played` of the league with `luck`, whose seats have these `labels`.
pub(crate) fn tape_of(
    game: &dyn Game,
    (luck, played): (LeagueLuck, &MatchRecord),
    labels: &[String],
    recording: Recording,
) -> Result<(Recording, Option<GameTape>)> {
    let job = Job::between((luck, played.id.cycle), labels);
    let job = Job { is_recorded: true, is_taped: true, ..job };
    let mut stand_ins = Vec::from_iter(recording.stand_ins.into_iter().map(Some));
    let sit = |Seating { seat, .. }| {
        let stand_in = stand_ins[seat.index()].take().expect("a seat is taken once");
        Ok(Box::new(stand_in?) as Box<dyn Player>)
    };
    let again = job.play(game, &mut Journal::silent(), sit)?;
    Recording::confirm(played, &again.verdict)?;
    Ok((Recording::of(played.id.cycle, again.verdict), again.tape.map(|tape| *tape)))
}

/// Tapes each bot's worst matches, since no page may run the league's game.
pub(crate) fn tape_worst(pool: &Pool, luck: LeagueLuck, store: &mut Store) -> Result<()> {
    let (engine, config) = (pool.context.engine(), &pool.context.config);
    let shared = Mutex::new((worst_without_tapes(store)?, store));
    let next = || {
        let (waiting, store) = &mut *lock(&shared);
        let Some(played) = waiting.pop() else { return Ok(None) };
        let labels = recording::labels(store, &played)?;
        Ok::<_, Error>(Some((Recording::read(store, &played)?, played, labels)))
    };
    pool.on_each_thread(|| {
        let mut own: Option<MatchContext> = None;
        while let Some((recording, played, labels)) = next()? {
            engine.check()?;
            let Some(recording) = recording else { continue };
            // A disqualified bot has sat at larger tables than the present ones.
            let context = match own.take().filter(|it| it.game.info().seats() == labels.len()) {
                Some(context) => context,
                None => MatchContext::new(engine, &config.game, labels.len(), config.limits)?,
            };
            match tape_of(context.game.as_ref(), (luck, &played), &labels, recording) {
                Ok((_, Some(tape))) => {
                    let tape = recording::encode_tape(&tape);
                    let store = &lock(&shared).1;
                    store.transaction(|| store.add_tape(played.id, &tape))?;
                }
                // Its result stands, and the pages say that it cannot be watched.
                Ok((_, None)) | Err(Error::Game(_) | Error::Input(_)) => {}
                Err(error) => return Err(error),
            }
            own = Some(context);
        }
        Ok(())
    })
}
