//! Copies a contest's folder, also while the contest runs.

use std::fs::{self, File};
use std::io;
use std::path::Path;

use arena_portable::RealPath;
use arena_results::Store;
use arena_results::contest::{Folder, Registry};
use walkdir::WalkDir;

use crate::error::{Error, Result};

/// What SQLite and the arena keep beside a database while it is open.
const COMPANIONS: [&str; 3] = ["-wal", "-shm", "-lock"];

/// Makes `copy`, which must be new, a contest with every upload that `folder` had when this began.
pub fn back_up(folder: &Folder, copy: &Path) -> Result<()> {
    let registry = Registry::open(folder)?;
    let failed = |why: io::Error| Error::failure(&format!("write {}", copy.display()), why);
    let parent =
        std::path::absolute(copy).map_err(failed)?.parent().and_then(|it| it.real_path().ok());
    if parent.zip(folder.0.real_path().ok()).is_some_and(|(parent, own)| parent.starts_with(own)) {
        return Err(
            Error::input("a backup cannot be inside the contest's folder").at(copy.display())
        );
    }
    arena_portable::create_private_folder(copy)
        .map_err(|why| Error::input(why).at(copy.display()))?;
    // The registry goes first, so that all that it names is copied, and takes its own name last.
    let (draft, whole) = (copy.join("contest.part"), Folder(copy.to_owned()));
    let write = || {
        registry.copy_to(&draft)?;
        let is_wanted = |path: &Path| {
            let is_companion =
                COMPANIONS.iter().any(|end| path.to_string_lossy().ends_with(&format!(".db{end}")));
            let is_own = path.parent() == Some(&folder.0) && is_companion;
            !is_own
                && ![folder.registry(), folder.arriving(), folder.lock()]
                    .iter()
                    .any(|it| it == path)
        };
        let walk = WalkDir::new(&folder.0).min_depth(1).follow_links(true);
        for entry in walk.into_iter().filter_entry(|entry| is_wanted(entry.path())) {
            let entry = entry.map_err(|why| failed(why.into()))?;
            let (from, to) = (
                entry.path(),
                copy.join(entry.path().strip_prefix(&folder.0).unwrap_or(entry.path())),
            );
            if entry.file_type().is_dir() {
                fs::create_dir(to).map_err(failed)?;
            } else if entry.depth() == 1 && Store::is_league(from) {
                Store::open_or_blank(from)?.iter().try_for_each(|store| store.copy_to(&to))?;
            } else {
                copy_durably(from, &to).map_err(failed)?;
            }
        }
        arena_portable::rename(&draft, &whole.registry()).map_err(failed)
    };
    write().inspect_err(|_| drop(fs::remove_dir_all(copy)))
}

fn copy_durably(from: &Path, to: &Path) -> io::Result<()> {
    let (mut original, mut copy) = (File::open(from)?, File::create(to)?);
    io::copy(&mut original, &mut copy)?;
    copy.set_permissions(original.metadata()?.permissions())?;
    copy.sync_all()
}
