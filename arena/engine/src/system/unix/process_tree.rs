//! What a process and all that it has started are using.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use nix::unistd::Pid;

use super::proc;
use crate::sync::lock;
use crate::system::usage::{Activity, Footprint, Gauge};

/// The machine's processes. Listing them takes milliseconds, so clones share the latest list.
#[derive(Clone, Default)]
pub(crate) struct ProcessList(Arc<Mutex<Option<(Instant, Children)>>>);

type Children = HashMap<Pid, Vec<Pid>>;

impl ProcessList {
    /// Those below `root`, in a list that is at most `max_age` old.
    pub(super) fn descendants(&self, root: Pid, max_age: Duration) -> Vec<Pid> {
        let list = || {
            let mut children = Children::new();
            for (pid, parent) in proc::processes_with_parents() {
                children.entry(parent).or_default().push(pid);
            }
            (Instant::now(), children)
        };
        let mut latest = lock(&self.0);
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
}

/// What the processes of one keeper are found by.
pub(crate) type Family = u32;

/// The processes below one keeper.
pub(crate) struct ProcessTree {
    list: ProcessList,
    keeper: Pid,
    /// It is below the keeper too, and is not counted.
    template: Option<Pid>,
    /// Each with the processor time that it had used when last asked. The keeper's child is first.
    members: Vec<(Pid, Duration)>,
}

impl ProcessTree {
    pub(crate) fn new(list: &ProcessList, &keeper: &Family, child: u32) -> Self {
        let [keeper, child] = [keeper, child].map(|id| Pid::from_raw(id.cast_signed()));
        let members = vec![(child, Duration::ZERO)];
        Self { list: list.clone(), keeper, template: None, members }
    }

    /// For a child that was forked from `template`.
    pub(crate) fn without(self, template: u32) -> Self {
        Self { template: Some(Pid::from_raw(template.cast_signed())), ..self }
    }
}

impl Gauge for ProcessTree {
    fn refresh(&mut self, max_age: Duration) {
        let known: HashMap<_, _> = self.members.drain(1..).collect();
        let child = self.members[0].0;
        let below = self.list.descendants(self.keeper, max_age);
        let others = below.into_iter().filter(|&pid| pid != child && Some(pid) != self.template);
        self.members.extend(others.map(|pid| (pid, known.get(&pid).copied().unwrap_or_default())));
    }

    fn take_cpu_time(&mut self) -> Duration {
        let take = |(pid, before): &mut (Pid, Duration)| {
            let now = proc::cpu_time(*pid)?;
            Some(now.saturating_sub(std::mem::replace(before, now)))
        };
        self.members.iter_mut().filter_map(take).sum()
    }

    fn activity(&self) -> Activity {
        self.members.iter().map(|&(pid, _)| proc::activity(pid)).fold(Activity::Asleep, Ord::max)
    }

    fn footprint(&mut self) -> Footprint {
        proc::footprint(self.members.iter().map(|own| own.0))
    }
}
