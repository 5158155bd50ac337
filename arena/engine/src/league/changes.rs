//! Finds out whether a stored league's bots and game are still what played it.
//!
//! Hashes settle what they can. Since a program may read anything, a few recorded matches are then played
//! again.

use std::collections::HashMap;
use std::num::NonZero;
use std::time::{Duration, Instant};

use arena_core::tape::Track;
use arena_core::{Journal, Rng, Seat};
use arena_results::{BotId, BotRecord, League, MatchRecord, Store, ThinkingRecord};
use rayon::prelude::*;

use crate::bots::Bot;
use crate::context::MatchContext;
use crate::engine::Engine;
use crate::error::{Error, Result};
use crate::event::Task;
use crate::games::GameChoice;
use crate::job::Job;
use crate::limits::Limits;
use crate::play::{Pool, Runtimes};
use crate::recording::{self, Recording};
use crate::roster::Entrant;

/// The recorded matches that a sample is spread over. Where no hash can be compared, all are played.
const POPULATION: u32 = 64;
const SAMPLE: usize = 4;

/// After this time, no further match of a sample is begun.
const PATIENCE: Duration = Duration::from_secs(1);

/// A match that goes otherwise is played up to so many times more, with pauses that together pass a second,
/// since a bot may take its seed from the time of day.
const CONFIRMATIONS: u32 = 10;
const PAUSE: Duration = Duration::from_millis(110);

/// The matches with no fault among the first that are recorded: a sample, or `all`.
fn recorded(store: &Store, bot: Option<BotId>, all: bool) -> Result<Vec<MatchRecord>> {
    let found = store.with_tracks(bot, POPULATION)?.into_iter().map(|id| store.find_match(id));
    let found = found.collect::<Result<Vec<_>, _>>()?.into_iter().flatten();
    let sound =
        Vec::from_iter(found.filter(|played| played.seats.iter().all(|it| it.fault.is_none())));
    let step = if all { 1 } else { sound.len().div_ceil(SAMPLE).max(1) };
    Ok(sound.into_iter().step_by(step).collect())
}

fn labels(store: &Store, played: &MatchRecord) -> Result<Vec<String>> {
    played.seats.iter().map(|seat| Ok(store.bot(seat.bot)?.label)).collect()
}

/// Fails if `game` has changed since the `stored` league of it was played.
pub(super) fn require_same_game(
    engine: &Engine,
    game: &GameChoice,
    store: &Store,
    stored: &League,
) -> Result<()> {
    let (earlier, started) = (GameChoice::described(stored), Instant::now());
    if earlier.name != game.name {
        return Ok(());
    }
    let (mut has_changed, is_unsure) = (game.has_changed_since(&earlier), game.may_be(&earlier));
    let is_comparable = !has_changed && game.is_the_users() && game.values == earlier.values;
    for played in if is_comparable { recorded(store, None, is_unsure)? } else { Vec::new() } {
        let Some(recording) = Recording::read(store, &played)? else { continue };
        let (context, labels) = (
            MatchContext::new(engine, game, played.seats.len(), stored.into())?,
            labels(store, &played)?,
        );
        let labels = Vec::from_iter(labels.iter().map(String::as_str));
        let verdict =
            recording.play(context.game.as_ref(), stored.seed, &labels, &mut Journal::silent())?;
        has_changed = Recording::confirm(&played, &verdict).is_err();
        if has_changed || !is_unsure && started.elapsed() > PATIENCE {
            break;
        }
    }
    if !has_changed {
        return Ok(());
    }
    Err(Error::input(format!(
        "the game {} has changed since this league was played, and the results of two versions are never \
         mixed. Undo the change, or start a league with another --out",
        game.name
    )))
}

/// A stored build whose code and files do not tell it from an entrant.
struct Candidate {
    id: BotId,
    record: BotRecord,
    /// Whether its identity is of another kind, so that it says nothing.
    is_unsure: bool,
    /// Whether it played before the global generators were seeded.
    is_unseeded: bool,
    /// Each with the bot's seat and every seat's track.
    matches: Vec<(Job, Seat, Vec<Track>)>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Likeness {
    Same,
    Changed,
    Unrepeatable,
}

/// Gives each of the user's bots in `roster` the identity of the stored build that it is, or else one
/// that no stored build has.
pub(super) fn settle_builds(
    (engine, game, jobs): (&Engine, &GameChoice, Option<NonZero<u16>>),
    store: &Store,
    roster: &mut [Entrant],
) -> Result<()> {
    let Some(league) = store.league()? else { return Ok(()) };
    let (mut stored, thinking) = (HashMap::<_, Vec<_>>::new(), store.thinking()?);
    for (id, record) in store.roster()?.into_iter().map(|it| (it.0, it.1)).chain(store.withdrawn()?)
    {
        stored.entry(record.label.clone()).or_default().push((id, record));
    }
    let mut compared = Vec::new();
    for entrant in roster.iter_mut().filter(|entrant| !entrant.bot().code.is_ours()) {
        let Some(builds) = stored.remove(entrant.label()) else { continue };
        let (mut candidates, mut revisions) = (Vec::new(), 0);
        for (id, record) in builds {
            let is_unsure = !record.has_same_code(&entrant.record);
            revisions += usize::from(!is_unsure);
            if entrant.is_as_stored(store, id)? {
                let is_unrepeatable = thinking.get(&id).is_some_and(|it| it.is_unrepeatable);
                let matches = if is_unrepeatable {
                    Vec::new()
                } else {
                    sample(store, league.seed, id, is_unsure)?
                };
                let is_unseeded = store.files(id)?.is_none();
                candidates.push(Candidate { id, record, is_unsure, is_unseeded, matches });
            }
        }
        compared.push((entrant, candidates, revisions));
    }
    if compared.is_empty() {
        return Ok(());
    }
    let mut contexts = HashMap::new();
    let all = compared.iter().flat_map(|it| &it.1).flat_map(|candidate| &candidate.matches);
    for seats in all.map(|it| it.2.len()).chain([2]) {
        if let std::collections::hash_map::Entry::Vacant(entry) = contexts.entry(seats) {
            entry.insert(MatchContext::new(engine, game, seats, Limits::from(&league))?);
        }
    }
    let task = engine.start_task(Task::Comparisons, 0, compared.len() as u64);
    let identify = |(entrant, candidates, _): &(&mut Entrant, Vec<Candidate>, usize)| {
        let likenesses = candidates.iter().map(|it| compare(&contexts, &entrant.bot(), it));
        let found =
            likenesses.enumerate().find(|(_, likeness)| !matches!(likeness, Ok(Likeness::Changed)));
        task.advance(1);
        found.map(|(index, likeness)| Ok((index, likeness?))).transpose()
    };
    let pool = Pool::new(&contexts[&2], jobs)?;
    let found: Vec<_> =
        pool.install(|| compared.par_iter().with_max_len(1).map(identify).collect::<Result<_>>())?;
    store.transaction(|| {
        for ((entrant, candidates, revisions), found) in compared.into_iter().zip(found) {
            let Some((index, likeness)) = found else {
                entrant.record =
                    entrant.record.with_revision((revisions > 0).then_some(revisions + 1));
                continue;
            };
            let Candidate { id, record, is_unsure, .. } = &candidates[index];
            if *is_unsure {
                store.set_identity(*id, &entrant.record.identity)?;
            } else if !record.is_same_build(&entrant.record) {
                entrant.record.identity.clone_from(&record.identity);
            }
            store.set_files(
                *id,
                &entrant.bot().code.files().map(|it| it.hashes()).unwrap_or_default(),
            )?;
            if likeness == Likeness::Unrepeatable {
                store.add_thinking(
                    *id,
                    &ThinkingRecord { is_unrepeatable: true, ..ThinkingRecord::default() },
                )?;
            }
        }
        Ok::<_, Error>(())
    })
}

fn sample(store: &Store, seed: u64, bot: BotId, all: bool) -> Result<Vec<(Job, Seat, Vec<Track>)>> {
    let mut matches = Vec::new();
    for played in recorded(store, Some(bot), all)? {
        let labels = labels(store, &played)?;
        let job = Job::in_league((seed, played.id.cycle), Job::positions_of(&labels), &labels);
        let seat = played.seats.iter().position(|seat| seat.bot == bot).map(Seat::new);
        matches.extend(
            seat.zip(recording::tracks(store, &played)?).map(|(seat, tracks)| (job, seat, tracks)),
        );
    }
    Ok(matches)
}

/// If new plays of a match agree with each other and not with the record, the bot has changed.
fn compare(
    contexts: &HashMap<usize, MatchContext>,
    bot: &Bot,
    candidate: &Candidate,
) -> Result<Likeness> {
    let (started, mut kept) = (Instant::now(), HashMap::new());
    for (job, seat, tracks) in &candidate.matches {
        let context = &contexts[&tracks.len()];
        let runtimes = kept.entry(tracks.len()).or_insert_with(|| Runtimes::new(context));
        let Some(track) =
            runtimes.play_alone(bot, job, *seat, tracks)?.filter(|it| *it != tracks[seat.index()])
        else {
            if !candidate.is_unsure && started.elapsed() > PATIENCE {
                return Ok(Likeness::Same);
            }
            continue;
        };
        // The record of a bot that draws chance is then no evidence against its hashes.
        for seed in (0..CONFIRMATIONS).filter(|_| candidate.is_unseeded && !candidate.is_unsure) {
            let seeds = std::iter::repeat(Rng::new(seed.into()).seed());
            let other = Job::new(job.deal, 0..tracks.len(), seeds);
            if runtimes.play_alone(bot, &other, *seat, tracks)?.is_some_and(|it| it != track) {
                return Ok(Likeness::Unrepeatable);
            }
        }
        let started = Instant::now();
        for _ in (0..CONFIRMATIONS).take_while(|_| started.elapsed() < 5 * PATIENCE) {
            context.engine().pause(PAUSE)?;
            if Runtimes::new(context)
                .play_alone(bot, job, *seat, tracks)?
                .is_some_and(|it| it != track)
            {
                return Ok(Likeness::Unrepeatable);
            }
        }
        return Ok(Likeness::Changed);
    }
    Ok(if candidate.is_unsure && candidate.matches.is_empty() {
        Likeness::Changed
    } else {
        Likeness::Same
    })
}
