//! What processes are using, as `/proc` tells it.

use std::fs::{self, File};
use std::io::Read;
use std::path::Path;
use std::time::Duration;

use nix::time::{clock_getcpuclockid, clock_gettime};
use nix::unistd::Pid;

use crate::system::usage::{Activity, Footprint};

pub(super) fn processes_with_parents() -> impl Iterator<Item = (Pid, Pid)> {
    fs::read_dir("/proc").into_iter().flatten().flatten().filter_map(|entry| {
        let pid = Pid::from_raw(entry.file_name().to_str()?.parse().ok()?);
        Some((pid, state_and_parent(&entry.path())?.1))
    })
}

/// Of all its threads.
pub(super) fn cpu_time(pid: Pid) -> Option<Duration> {
    clock_getcpuclockid(pid).and_then(clock_gettime).ok().map(Duration::from)
}

pub(super) fn activity(pid: Pid) -> Activity {
    let threads = fs::read_dir(format!("/proc/{pid}/task")).into_iter().flatten().flatten();
    let activities = threads.map(|thread| match state_and_parent(&thread.path()) {
        // A thread stopped by a debugger (`t`) is not the bot's doing.
        Some(('R' | 'D' | 't', _)) => Activity::Busy,
        Some(('T', _)) => Activity::Stopped,
        _ => Activity::Asleep,
    });
    activities.fold(Activity::Asleep, Ord::max)
}

/// Memory is the most that each has had resident, and what it has in swap. The kernel keeps that
/// peak, so a brief excess is found later too.
pub(super) fn footprint(pids: impl Iterator<Item = Pid>) -> Footprint {
    let (mut memory, mut mapped, mut threads) = (0, 0, 0);
    for pid in pids {
        let status = read(format!("/proc/{pid}/status").as_ref()).unwrap_or_default();
        // The first line has the process's name, which may hold anything.
        let fields = status.splitn(2, |&byte| byte == b'\n').last().unwrap_or_default();
        let status = str::from_utf8(fields).unwrap_or_default();
        let field = |name| {
            let line = status.lines().find_map(|line| line.strip_prefix(name));
            line.and_then(|line| line.split_whitespace().next()?.parse::<u64>().ok()).unwrap_or(0)
        };
        memory += (field("VmHWM:") + field("VmSwap:")) << 10;
        mapped += field("RssFile:") << 10;
        threads += field("Threads:");
    }
    Footprint { memory, mapped, threads: Some(threads) }
}

/// `fs::read` takes such a file for an empty one, and so reads it a few bytes at a time.
fn read(path: &Path) -> Option<Vec<u8>> {
    let mut bytes = Vec::with_capacity(4096);
    File::open(path).ok()?.take(u64::MAX).read_to_end(&mut bytes).ok().map(|_| bytes)
}

fn state_and_parent(task: &Path) -> Option<(char, Pid)> {
    // They follow the task's name, which is in brackets and may hold anything.
    let stat = read(&task.join("stat"))?;
    let after_name = str::from_utf8(stat.rsplit(|&byte| byte == b')').next()?).ok()?;
    let mut fields = after_name.split_whitespace();
    Some((fields.next()?.chars().next()?, Pid::from_raw(fields.next()?.parse().ok()?)))
}

/// The bytes of memory that can be had without swapping, and within a container's limit.
pub fn free_memory() -> Option<u64> {
    let info = fs::read_to_string("/proc/meminfo").ok()?;
    let line = info.lines().find_map(|line| line.strip_prefix("MemAvailable:"))?;
    let available = line.split_whitespace().next()?.parse::<u64>().ok()? << 10;
    let limit = fs::read_to_string("/sys/fs/cgroup/memory.max").ok();
    Some(available.min(limit.and_then(|it| it.trim().parse().ok()).unwrap_or(u64::MAX)))
}
