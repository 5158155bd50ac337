//! Takes in a contest's folder of entries. Whatever is wrong with one is its own rejection.

use std::path::{Path, PathBuf};

use arena_results::{BotRecord, Origin};
use rayon::prelude::*;

use super::builder::RosterBuilder;
use super::entrant::{Entrant, MOST_ENTRANTS};
use super::labels::{check_label, label_of};
use crate::bots::{BuildOptions, BuiltCopy, Unusable, is_submission};
use crate::code_files::{is_library_name, python};
use crate::context::MatchContext;
use crate::error::{Error, Result};
use crate::event::{Notice, Task};
use crate::files;
use crate::limits::Limits;
use crate::play::{self, FailedStart, Pool};
use crate::worker::Supervision;

/// One entry, and what has become of it.
pub(crate) struct Entry {
    pub(crate) label: String,
    pub(crate) path: PathBuf,
    /// What plays under its label. If it is rejected, that is its last good version, if any.
    pub(crate) entrant: Option<Entrant>,
    pub(crate) rejection: Option<Unusable>,
    /// Of that entrant.
    pub(crate) copy: Option<BuiltCopy>,
}

/// Builds and tries every entry in `folders`, in the order of their labels. `earlier` are the bots that
/// the league has taken before, which need no trial if they have not changed.
pub(crate) fn take_in(
    builder: &mut RosterBuilder<'_>,
    pool: &Pool,
    folders: &[PathBuf],
    earlier: &[BotRecord],
) -> Result<Vec<Entry>> {
    let (context, options) = (&pool.context, builder.known.build_options);
    let (mut entries, supervision) = (list(context, folders)?, &context.supervision.of_entries());
    let task = context.engine().start_task(Task::Builds, 0, entries.len() as u64);
    pool.install(|| {
        entries
            .par_iter_mut()
            .with_max_len(1)
            .filter(|entry| entry.rejection.is_none())
            .try_for_each(|entry| {
                context.engine().check()?;
                match BuiltCopy::of(&entry.path, options, supervision)? {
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
    Ok(entries)
}

impl Entry {
    fn enter(&mut self, builder: &mut RosterBuilder<'_>) -> Result<()> {
        let Some(copy) = &self.copy else { return Ok(()) };
        let origin =
            Origin::Entry { path: files::absolute(&self.path)?, contents: copy.contents() };
        match builder.submitted(copy, origin, self.label.clone()) {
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

    /// The earlier version is found by its file's name, since its label may have been numbered.
    fn fall_back(
        &mut self,
        builder: &mut RosterBuilder<'_>,
        supervision: &Supervision,
        earlier: &[BotRecord],
    ) -> Result<()> {
        for BotRecord { origin, .. } in earlier {
            if let Origin::Entry { path, contents } = origin
                && label_of(Path::new(path)) == self.label
                && let Some(copy) = BuiltCopy::kept(contents, supervision)?
                && let Ok(entrant) = builder.submitted(&copy, origin.clone(), self.label.clone())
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

fn list(context: &MatchContext, folders: &[PathBuf]) -> Result<Vec<Entry>> {
    let (mut paths, mut others) = (Vec::new(), Vec::new());
    for folder in folders {
        let listed = folder.read_dir().and_then(Iterator::collect::<Result<Vec<_>, _>>);
        for entry in listed.map_err(|why| Error::input(why).at(folder.display()))? {
            let (path, name) = (entry.path(), entry.file_name().to_string_lossy().into_owned());
            if name.starts_with('.')
                || ["__MACOSX", "__pycache__"].contains(&name.as_str())
                || python::is_helper(&path)
            {
                continue;
            }
            if is_submission(&path) || python::is_python(&path) || is_library_name(&path) {
                paths.push((label_of(&path), path));
            } else {
                others.push(name);
            }
        }
    }
    if !others.is_empty() {
        others.sort();
        context.engine().notify(Notice::NoEntries { files: others });
    }
    if !(1..=MOST_ENTRANTS).contains(&paths.len()) {
        let reason = format!(
            "expected 1 to {MOST_ENTRANTS} folders, zips, .py files, libraries and modules, and found {}",
            paths.len()
        );
        return Err(Error::Input(reason).at("--entries"));
    }
    paths.sort();
    let entry = |namesakes: &[(String, PathBuf)]| {
        let (label, path) = namesakes[0].clone();
        let names = Vec::from_iter(
            namesakes.iter().map(|it| it.1.file_name().unwrap_or_default().to_string_lossy()),
        );
        let reason = match check_label(label.clone()) {
            Err(why) => Some(format!("its name cannot be a label: {why}")),
            Ok(_) if path.to_str().is_none() => Some("its name is not UTF-8".to_owned()),
            Ok(_) if names.len() > 1 => {
                Some(format!("it is there more than once, as {}; leave one", names.join(" and ")))
            }
            Ok(_) => None,
        };
        Entry { label, path, entrant: None, rejection: reason.map(Unusable::from), copy: None }
    };
    Ok(paths.chunk_by(|a, b| a.0 == b.0).map(entry).collect())
}
