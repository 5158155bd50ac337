//! What a process and all that it has started are using, as `/proc` tells it.

use std::collections::HashMap;
use std::fs;
use std::path::Path;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use nix::time::{clock_getcpuclockid, clock_gettime};
use nix::unistd::Pid;

/// The processes below one keeper.
pub(crate) struct Family {
    keeper: Pid,
    /// Each with the processor time that it had used when last asked. The keeper's child is first.
    members: Vec<(Pid, Duration)>,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Footprint {
    /// The sum of the most bytes that each process has had resident, and of what it has in swap.
    pub(crate) memory: u64,
    pub(crate) threads: u64,
}

impl Family {
    pub(crate) fn new(keeper: u32, child: u32) -> Self {
        let [keeper, child] = [keeper, child].map(|id| Pid::from_raw(id.cast_signed()));
        Self { keeper, members: vec![(child, Duration::ZERO)] }
    }

    /// Finds the members again, in a list of the machine's processes that is at most `max_age` old.
    pub(crate) fn refresh(&mut self, max_age: Duration) {
        let known: HashMap<_, _> = self.members.drain(1..).collect();
        let child = self.members[0].0;
        let others = descendants(self.keeper, max_age).into_iter().filter(|&pid| pid != child);
        self.members.extend(others.map(|pid| (pid, known.get(&pid).copied().unwrap_or_default())));
    }

    /// The processor time that all their threads have used since the last call.
    pub(crate) fn take_cpu_time(&mut self) -> Duration {
        let take = |(pid, before): &mut (Pid, Duration)| {
            let now = Duration::from(clock_getcpuclockid(*pid).and_then(clock_gettime).ok()?);
            Some(now.saturating_sub(std::mem::replace(before, now)))
        };
        self.members.iter_mut().filter_map(take).sum()
    }

    /// Whether no thread is running, waiting for a processor or waiting for the disk.
    pub(crate) fn is_asleep(&self) -> bool {
        let tasks = |&(pid, _): &(Pid, Duration)| fs::read_dir(format!("/proc/{pid}/task")).ok();
        let threads = self.members.iter().filter_map(tasks).flatten().flatten();
        // A thread stopped by a debugger (`t`) is not the bot's doing.
        !threads
            .filter_map(|thread| state_and_parent(&thread.path()))
            .any(|(state, _)| matches!(state, 'R' | 'D' | 't'))
    }

    pub(crate) fn footprint(&self) -> Footprint {
        let mut total = Footprint::default();
        for (pid, _) in &self.members {
            let status = fs::read(format!("/proc/{pid}/status")).unwrap_or_default();
            let status = String::from_utf8_lossy(&status);
            let field = |name| {
                let line = status.lines().find_map(|line| line.strip_prefix(name))?;
                line.split_whitespace().next()?.parse::<u64>().ok()
            };
            let [resident, swapped, threads] =
                ["VmHWM:", "VmSwap:", "Threads:"].map(|name| field(name).unwrap_or(0));
            total.memory += (resident + swapped) << 10;
            total.threads += threads;
        }
        total
    }
}

/// Listing the machine's processes takes milliseconds, so all threads share the latest list.
pub(super) fn descendants(root: Pid, max_age: Duration) -> Vec<Pid> {
    type Children = HashMap<Pid, Vec<Pid>>;
    static LATEST: Mutex<Option<(Instant, Children)>> = Mutex::new(None);
    let list = || {
        let mut children = Children::new();
        for entry in fs::read_dir("/proc").into_iter().flatten().flatten() {
            if let Some(pid) = entry.file_name().to_str().and_then(|name| name.parse().ok())
                && let Some((_, parent)) = state_and_parent(&entry.path())
            {
                children.entry(parent).or_default().push(Pid::from_raw(pid));
            }
        }
        (Instant::now(), children)
    };
    let mut latest = LATEST.lock().unwrap_or_else(PoisonError::into_inner);
    latest.take_if(|(listed, _)| listed.elapsed() >= max_age);
    let (_, children) = latest.get_or_insert_with(list);
    let (mut found, mut next) = (vec![root], 0);
    while let Some(parent) = found.get(next) {
        // An id that was used again while the list was made could close a loop.
        found.extend(children.get(parent).into_iter().flatten().filter(|&&pid| pid != root));
        next += 1;
    }
    found.split_off(1)
}

fn state_and_parent(task: &Path) -> Option<(char, Pid)> {
    // They follow the task's name, which is in brackets and may hold anything.
    let stat = fs::read(task.join("stat")).ok()?;
    let after_name = str::from_utf8(stat.rsplit(|&byte| byte == b')').next()?).ok()?;
    let mut fields = after_name.split_whitespace();
    Some((fields.next()?.chars().next()?, Pid::from_raw(fields.next()?.parse().ok()?)))
}
