//! Finds out whether a stored league's bots and game are still what played it.
//!
//! Hashes settle what they can. Since a program may read anything, a few recorded matches are then played
//! again: all of them, if it then reads a file that has been edited.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::num::NonZero;
use std::path::Path;
use std::time::{Duration, Instant};

use arena_core::referee::Fault;
use arena_core::tape::Track;
use arena_core::{Journal, Rng, Seat};
use arena_results::{
    BotId, BotRecord, FileHashes, League, MatchRecord, Origin, Store, ThinkingRecord,
};
use rayon::prelude::*;

use super::returning::no_longer_plays;
use crate::bots::Bot;
use crate::code_files::Edits;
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
use crate::seeds::LeagueLuck;

/// The recorded matches that a sample is spread over. Where no hash can be compared, all are played.
const POPULATION: u32 = 64;
const SAMPLE: usize = 4;

/// After this time, no further match of a sample is begun.
const PATIENCE: Duration = Duration::from_secs(1);

/// A match that goes otherwise is played up to so many times more, with pauses that together pass a second,
/// since a bot may take its seed from the time of day.
const CONFIRMATIONS: u32 = 10;
const PAUSE: Duration = Duration::from_millis(110);

/// How many of the recorded matches are played again.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Extent {
    Sample,
    Population,
    All,
}

impl Extent {
    fn at_first(is_unsure: bool) -> Self {
        if is_unsure { Self::Population } else { Self::Sample }
    }

    fn is_over(self, started: Instant) -> bool {
        self == Self::Sample && started.elapsed() > PATIENCE
    }
}

/// Recorded matches with no fault.
fn recorded(store: &Store, bot: Option<BotId>, extent: Extent) -> Result<Vec<MatchRecord>> {
    let most = if extent == Extent::All { u32::MAX } else { POPULATION };
    let found = store.with_tracks(bot, most)?.into_iter().map(|id| store.find_match(id));
    let found = found.collect::<Result<Vec<_>, _>>()?.into_iter().flatten();
    let sound = Vec::from_iter(found.filter(|played| !played.has_fault()));
    let step = if extent == Extent::Sample { sound.len().div_ceil(SAMPLE).max(1) } else { 1 };
    Ok(sound.into_iter().step_by(step).collect())
}

/// Fails if `game` has changed since the `stored` league of it was played.
pub(super) fn require_same_game(
    engine: &Engine,
    game: &GameChoice,
    store: &Store,
    stored: &League,
) -> Result<()> {
    let earlier = GameChoice::described(stored);
    if earlier.name != game.name {
        return Ok(());
    }
    let departs = |extent: Extent| {
        let started = Instant::now();
        for alike in recorded(store, None, extent)?.chunk_by(|a, b| a.seats.len() == b.seats.len())
        {
            let context = MatchContext::new(engine, game, alike[0].seats.len(), stored.into())?;
            for played in alike {
                let Some(recording) = Recording::read(store, played)? else { continue };
                let (labels, journal) = (recording::labels(store, played)?, &mut Journal::silent());
                let labels = Vec::from_iter(labels.iter().map(String::as_str));
                let verdict = recording.play(
                    context.game.as_ref(),
                    LeagueLuck::of(stored),
                    &labels,
                    journal,
                )?;
                let departs = Recording::confirm(played, &verdict).is_err();
                if departs || extent.is_over(started) {
                    return Ok::<_, Error>(departs);
                }
                engine.check()?;
            }
        }
        Ok(false)
    };
    let mut has_changed = game.has_changed_since(&earlier);
    if let Some(path) = game.path().filter(|_| !has_changed && game.values == earlier.values) {
        let (own, extent) =
            (game.files().map(AsRef::as_ref), Extent::at_first(game.may_be(&earlier)));
        let edits = Edits::since(store.path(), [path].into_iter());
        let (at_first, reads_edits) = edits.watch(own, earlier.files_read(), || departs(extent));
        has_changed = at_first? || reads_edits && departs(Extent::All)?;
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
    /// `None` if it played before files were noted, and before the global generators were seeded.
    files: Option<FileHashes>,
    extent: Extent,
    /// Each with the bot's seat and every seat's track.
    matches: Vec<(Job, Seat, Vec<Track>)>,
}

#[derive(PartialEq, Eq)]
enum Likeness {
    Same,
    /// With the fault that it now has, in a match that had none.
    Changed(Option<Fault>),
    Unrepeatable,
}

/// Gives each of the user's bots in `roster` the identity of the stored build that it is, or else one
/// that no stored build has. It fails if a bot now has a fault that no edit explains.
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
            let files = store.files(id)?;
            if entrant.is_as(&record, files.as_ref()) {
                let extent = Extent::at_first(is_unsure);
                let is_unrepeatable = thinking.get(&id).is_some_and(|it| it.is_unrepeatable);
                let matches = if is_unrepeatable {
                    Vec::new()
                } else {
                    sample(store, LeagueLuck::of(&league), id, extent)?
                };
                candidates.push(Candidate { id, record, is_unsure, files, extent, matches });
            }
        }
        compared.push((entrant, candidates, revisions));
    }
    if compared.is_empty() {
        return Ok(());
    }
    let context_for = |seats| MatchContext::new(engine, game, seats, Limits::from(&league));
    let places = compared.iter().filter_map(|(entrant, ..)| match &entrant.record.origin {
        Origin::File(place) | Origin::Command { folder: place, .. } => Some(Path::new(place)),
        Origin::Shipped | Origin::Entry { .. } => None,
    });
    let edits = Edits::since(store.path(), places);
    let task = engine.start_task(Task::Comparisons, 0, compared.len() as u64);
    let identify = |(entrant, candidates, _): &(&mut Entrant, Vec<Candidate>, usize)| {
        let bot = entrant.bot();
        for (index, candidate) in candidates.iter().enumerate() {
            let (own, earlier) = (bot.code.files().map(AsRef::as_ref), candidate.files.as_ref());
            let (likeness, reads_edits) =
                edits.watch(own, earlier, || compare(context_for, &bot, candidate));
            match likeness? {
                // An entry can neither stop a league nor shed its matches by failing.
                Likeness::Changed(Some(_)) if !reads_edits && bot.code.is_entry() => {
                    return Ok(Some((index, Likeness::Same, false)));
                }
                Likeness::Changed(Some(fault)) if !reads_edits => {
                    return Err(no_longer_plays(&bot, &format!("it fails ({fault})")));
                }
                Likeness::Changed(_) => {}
                likeness => return Ok(Some((index, likeness, reads_edits))),
            }
        }
        Ok(None)
    };
    let identified = compared.par_iter().with_max_len(1).map(identify).inspect(|_| task.advance(1));
    let mut found: Vec<_> =
        Pool::new(&context_for(2)?, jobs)?.install(|| identified.collect::<Result<_>>())?;
    for ((entrant, candidates, _), found) in compared.iter_mut().zip(&mut found) {
        if let Some((index, Likeness::Same, true)) = *found {
            let candidate = &mut candidates[index];
            (candidate.extent, candidate.matches) =
                (Extent::All, sample(store, LeagueLuck::of(&league), candidate.id, Extent::All)?);
            let likeness = compare(context_for, &entrant.bot(), candidate)?;
            *found = (!matches!(likeness, Likeness::Changed(_))).then_some((index, likeness, true));
        }
    }
    store.transaction(|| {
        for ((entrant, candidates, revisions), found) in compared.into_iter().zip(found) {
            let Some((index, likeness, _)) = found else {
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

fn sample(
    store: &Store,
    luck: LeagueLuck,
    bot: BotId,
    extent: Extent,
) -> Result<Vec<(Job, Seat, Vec<Track>)>> {
    let mut matches = Vec::new();
    for played in recorded(store, Some(bot), extent)? {
        let labels = recording::labels(store, &played)?;
        let job = Job::between((luck, played.id.cycle), &labels);
        let seat = played.seats.iter().position(|seat| seat.bot == bot).map(Seat::new);
        matches.extend(
            seat.zip(recording::tracks(store, &played)?).map(|(seat, tracks)| (job, seat, tracks)),
        );
    }
    Ok(matches)
}

/// If new plays of a match agree with each other and not with the record, the bot has changed.
fn compare(
    context_for: impl Fn(usize) -> Result<MatchContext>,
    bot: &Bot,
    candidate: &Candidate,
) -> Result<Likeness> {
    let (started, mut kept) = (Instant::now(), HashMap::new());
    for (job, seat, tracks) in &candidate.matches {
        let (runtimes, context) = &*match kept.entry(tracks.len()) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => {
                new.insert(context_for(tracks.len()).map(|it| (Runtimes::new(&it), it))?)
            }
        };
        let Some((track, fault)) =
            runtimes.play_alone(bot, job, *seat, tracks)?.filter(|it| it.0 != tracks[seat.index()])
        else {
            if candidate.extent.is_over(started) {
                return Ok(Likeness::Same);
            }
            continue;
        };
        // The record of a bot that draws chance is then no evidence against its hashes.
        for seed in (0..CONFIRMATIONS).filter(|_| candidate.files.is_none() && !candidate.is_unsure)
        {
            let seeds = std::iter::repeat(Rng::new(seed.into()).seed());
            let other = Job::new(job.deal, 0..tracks.len(), seeds);
            if runtimes.play_alone(bot, &other, *seat, tracks)?.is_some_and(|it| it.0 != track) {
                return Ok(Likeness::Unrepeatable);
            }
        }
        let started = Instant::now();
        for _ in (0..CONFIRMATIONS).take_while(|_| started.elapsed() < 5 * PATIENCE) {
            context.engine().pause(PAUSE)?;
            if Runtimes::new(context)
                .play_alone(bot, job, *seat, tracks)?
                .is_some_and(|it| it.0 != track)
            {
                return Ok(Likeness::Unrepeatable);
            }
        }
        return Ok(Likeness::Changed(fault));
    }
    Ok(if candidate.is_unsure && candidate.matches.is_empty() {
        Likeness::Changed(None)
    } else {
        Likeness::Same
    })
}
