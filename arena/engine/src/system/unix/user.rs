//! The user's name and quotas, and what this process has used.

use std::path::Path;
use std::time::Duration;

use nix::sys::resource::{Resource, getrlimit, setrlimit};
use nix::sys::statvfs::statvfs;
use nix::time::ClockId;
use nix::unistd::{SysconfVar, User, getuid, sysconf};

/// The login name, or the number of a user who has none.
pub(crate) fn user_name() -> String {
    let user = User::from_uid(getuid()).ok().flatten();
    user.map_or_else(|| getuid().to_string(), |user| user.name)
}

/// What this thread has used.
pub(crate) fn processor_time() -> Duration {
    ClockId::CLOCK_THREAD_CPUTIME_ID.now().map_or(Duration::ZERO, Duration::from)
}

/// Each library and worker holds descriptors, so the usual limit of 256 or 1024 can be too few.
pub(crate) fn allow_many_files() {
    /// The most that macOS accepts where its hard limit is infinite.
    const OPEN_MAX: u64 = 10_240;
    if let Ok((soft, hard)) = getrlimit(Resource::RLIMIT_NOFILE) {
        let raise = |soft| setrlimit(Resource::RLIMIT_NOFILE, soft, hard);
        raise(hard).or_else(|_| raise(OPEN_MAX.max(soft))).ok();
    }
}

/// The files that this process may have open.
pub(crate) fn most_descriptors() -> u64 {
    getrlimit(Resource::RLIMIT_NOFILE).map_or(u64::MAX, |(soft, _)| soft)
}

/// The threads and processes that this user may have, within a container's limit.
pub(crate) fn most_tasks() -> u64 {
    let of_user = sysconf(SysconfVar::CHILD_MAX).ok().flatten().and_then(|it| it.try_into().ok());
    let of_container = std::fs::read_to_string("/sys/fs/cgroup/pids.max").ok();
    let of_container = of_container.and_then(|it| it.trim().parse().ok());
    of_user.into_iter().chain(of_container).min().unwrap_or(u64::MAX)
}

/// The bytes that this user may still write on the disk of `path`.
pub fn free_disk(path: &Path) -> Option<u64> {
    let disk = statvfs(path).ok()?;
    Some(disk.blocks_available() as u64 * disk.fragment_size() as u64)
}
