//! Takes in a contest's entries. Whatever is wrong with one is its own rejection.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use arena_results::{BotRecord, Origin, Privacy};
use rayon::prelude::*;

use super::builder::RosterBuilder;
use super::entrant::{Entrant, MOST_ENTRANTS};
use super::labels::check_label;
use crate::bots::{BuildOptions, BuiltCopy, HandIn, Unusable, label_of};
use crate::context::MatchContext;
use crate::engine::Engine;
use crate::error::{Error, Result};
use crate::event::{Notice, Task};
use crate::files;
use crate::limits::Limits;
use crate::play::{self, FailedStart, Pool};
use crate::worker::Supervision;

/// One entry, and what has become of it.
pub(crate) struct Entry {
    pub(crate) hand_in: HandIn,
    /// Whether its label is a student's.
    pub(crate) is_student: bool,
    /// What plays under its label. If it is rejected, that is its last good version, if any.
    pub(crate) entrant: Option<Entrant>,
    pub(crate) rejection: Option<Unusable>,
    /// Of that entrant.
    pub(crate) copy: Option<BuiltCopy>,
}

/// Builds each of `entries` that has no copy yet, and tries it. `earlier` are the bots that the league has taken
/// before, which need no trial if they have not changed.
pub(crate) fn take_in(
    builder: &mut RosterBuilder<'_>,
    pool: &Pool,
    mut entries: Vec<Entry>,
    earlier: &[BotRecord],
) -> Result<Vec<Entry>> {
    let (context, options) = (&pool.context, builder.known.build_options);
    let (provided, supervision) = (&builder.known.provided, &context.supervision.of_entries());
    let task = context.engine().start_task(Task::Builds, 0, entries.len() as u64);
    pool.install(|| {
        entries
            .par_iter_mut()
            .with_max_len(1)
            .filter(|entry| entry.rejection.is_none() && entry.copy.is_none())
            .try_for_each(|entry| {
                context.engine().check()?;
                match BuiltCopy::of(&entry.hand_in, provided, options, supervision)? {
                    Ok(copy) => entry.copy = Some(copy),
                    Err(unusable) => entry.rejection = Some(unusable),
                }
                task.advance(1);
                Ok::<_, Error>(())
            })
    })?;
    drop(task);

    let task = context.engine().start_task(Task::Entries, 0, entries.len() as u64);
    entries.iter_mut().try_for_each(|entry| entry.enter(builder))?;
    let is_known = |new: &Entrant| earlier.iter().any(|old| old.has_same_code(&new.record));
    pool.install(|| {
        entries.par_iter_mut().with_max_len(1).try_for_each(|entry| {
            if entry.entrant.as_ref().is_some_and(|new| !is_known(new)) {
                entry.try_starting(context, options)?;
            }
            task.advance(1);
            Ok::<_, Error>(())
        })
    })?;
    for entry in entries.iter_mut().filter(|entry| entry.entrant.is_none()) {
        entry.fall_back(builder, supervision, earlier)?;
    }
    let students = earlier.iter().filter(|bot| bot.privacy != Privacy::Open);
    let students = HashSet::<_>::from_iter(students.map(|bot| &bot.label));
    for Entry { hand_in, is_student, entrant, .. } in &mut entries {
        *is_student |= students.contains(&hand_in.label);
        entrant
            .iter_mut()
            .filter(|_| *is_student)
            .for_each(|it| it.record.privacy = Privacy::Student);
    }
    Ok(entries)
}

impl From<HandIn> for Entry {
    fn from(hand_in: HandIn) -> Self {
        let reason = match check_label(hand_in.label.clone()) {
            Err(why) => Some(format!("its name cannot be a label: {why}")),
            Ok(_) => hand_in.path.to_str().is_none().then(|| "its name is not UTF-8".to_owned()),
        };
        let (is_student, rejection) = (hand_in.student.is_some(), reason.map(Unusable::from));
        Self { hand_in, is_student, entrant: None, rejection, copy: None }
    }
}

impl Entry {
    fn enter(&mut self, builder: &mut RosterBuilder<'_>) -> Result<()> {
        let Some(copy) = &self.copy else { return Ok(()) };
        let origin =
            Origin::Entry { path: files::absolute(&self.hand_in.path)?, contents: copy.contents() };
        match builder.submitted(copy, origin, self.hand_in.label.clone()) {
            Ok(entrant) => self.entrant = Some(entrant),
            Err(Error::Input(reason)) => self.reject(reason.into()),
            Err(other) => return Err(other),
        }
        Ok(())
    }

    fn try_starting(&mut self, context: &MatchContext, options: BuildOptions) -> Result<()> {
        let Some((entrant, copy)) = self.entrant.as_ref().zip(self.copy.as_ref()) else {
            return Ok(());
        };
        let terms = terms_of_start(context);
        let kept = copy.start_check(&terms);
        if let Some(outcome) = kept.clone().filter(|_| !options.retries_failures) {
            outcome.unwrap_or_else(|unusable| self.reject(unusable));
            return Ok(());
        }
        let (rejection, is_too_slow) = match play::try_starting(context, &entrant.bot()) {
            Ok(None) => (None, false),
            Ok(Some(FailedStart { why, is_too_slow })) => (Some(why), is_too_slow),
            Err(Error::Input(reason)) => (Some(reason.into()), false),
            Err(other) => return Err(other),
        };
        // Any other failure is quick to find again, and may be the host's, as a missing package is.
        let found =
            Some(rejection.as_ref().map_or(Ok(()), Err)).filter(|it| it.is_ok() || is_too_slow);
        if found.is_some() || kept.is_some() {
            copy.set_start_check(&terms, found)?;
        }
        rejection.into_iter().for_each(|unusable| self.reject(unusable));
        Ok(())
    }

    fn reject(&mut self, Unusable { reason, output }: Unusable) {
        let copy = self.copy.take();
        let hide = |text: String| copy.as_ref().map(|copy| copy.hide_place(&text)).unwrap_or(text);
        (self.entrant, self.rejection) =
            (None, Some(Unusable { reason: hide(reason), output: hide(output) }));
    }

    /// The earlier version's label may have been numbered.
    fn fall_back(
        &mut self,
        builder: &mut RosterBuilder<'_>,
        supervision: &Supervision,
        earlier: &[BotRecord],
    ) -> Result<()> {
        let own = &self.hand_in.label;
        for BotRecord { label, origin, .. } in earlier {
            if let Origin::Entry { path, contents } = origin
                && (label == own
                    || label.starts_with(&format!("{own}#")) && label_of(Path::new(path)) == *own)
                && let Some(copy) = BuiltCopy::kept(contents, supervision)?
                && let Ok(entrant) = builder.submitted(&copy, origin.clone(), own.clone())
            {
                (self.entrant, self.copy) = (Some(entrant), Some(copy));
            }
        }
        Ok(())
    }
}

/// All that decides whether an entry starts, beside its own files.
fn terms_of_start(context: &MatchContext) -> String {
    let (game, seats) = (&context.config.game, context.game.info().seats());
    let Limits { startup_time, memory, fuel, .. } = context.limits();
    let interpreters = ["PATH", "ARENA_PYTHON"].map(std::env::var_os);
    let host = (env!("CARGO_PKG_VERSION"), interpreters, startup_time, memory, fuel);
    let mut settings = blake3::Hasher::new();
    for (name, value) in game.values.iter() {
        settings.update(name.as_bytes()).update(blake3::hash(value).as_bytes());
    }
    format!("{:?}", (&game.name, game.code_hash(), settings.finalize(), seats, host))
}

/// The entries in some folders and archives, in the order of their labels.
pub(crate) fn list(engine: &Engine, places: &[PathBuf]) -> Result<Vec<Entry>> {
    let (mut all, mut others) = (Vec::new(), Vec::new());
    for place in places {
        let (hand_ins, names) = HandIn::all_in(place)?;
        all.extend(hand_ins);
        others.extend(names);
    }
    if !others.is_empty() {
        others.sort();
        engine.notify(Notice::NoEntries { files: others });
    }
    if !(1..=MOST_ENTRANTS).contains(&all.len()) {
        let reason = format!(
            "expected 1 to {MOST_ENTRANTS} folders, archives, sources, libraries and modules, and found {}",
            all.len()
        );
        return Err(Error::Input(reason).at("--entries"));
    }
    all.sort_by(|a, b| (&a.label, &a.path).cmp(&(&b.label, &b.path)));
    let entry = |namesakes: &[HandIn]| {
        let mut entry = Entry::from(namesakes[0].clone());
        if namesakes.len() > 1 {
            let names = Vec::from_iter(namesakes.iter().map(|it| it.name.as_str()));
            entry.reject(
                format!(
                    "it was handed in more than once, as {}; keep only one",
                    names.join(" and ")
                )
                .into(),
            );
        }
        entry
    };
    Ok(all.chunk_by(|a, b| a.label == b.label).map(entry).collect())
}
