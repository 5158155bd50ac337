//! Tells which of some files are opened, by any process.

use std::collections::HashMap;
use std::path::PathBuf;

use nix::sys::inotify::{AddWatchFlags as Closed, InitFlags, Inotify};

/// Runs `work`, and returns those of `files` that were opened meanwhile, and never for writing.
pub(crate) fn read_during(files: &[PathBuf], work: impl FnOnce()) -> Vec<PathBuf> {
    let watcher = Inotify::init(InitFlags::IN_NONBLOCK | InitFlags::IN_CLOEXEC).ok();
    let watch = |file| Some((watcher.as_ref()?.add_watch(file, Closed::IN_CLOSE).ok()?, file));
    let mut seen: HashMap<_, _> =
        files.iter().filter_map(watch).map(|(id, file)| (id, (file, Closed::empty()))).collect();
    work();
    for event in std::iter::from_fn(|| watcher.as_ref()?.read_events().ok()).flatten() {
        seen.entry(event.wd).and_modify(|(_, how)| *how |= event.mask);
    }
    seen.into_values()
        .filter(|it| it.1 == Closed::IN_CLOSE_NOWRITE)
        .map(|it| it.0.clone())
        .collect()
}
