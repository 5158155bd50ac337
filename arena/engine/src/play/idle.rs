//! The processes that one thread keeps waiting for their next match.

use std::collections::VecDeque;
use std::sync::Arc;

use arena_core::Seat;

use crate::bots::{BotKind, Connection};
use crate::system::{self, Footprint};

/// All threads' idle processes may take this part of the free memory, or else so many bytes.
const MEMORY_SHARE: u64 = 3;
const MEMORY_IF_UNKNOWN: u64 = 2 << 30;

/// They may take this part of the threads and processes that are allowed, and at most so many.
const TASK_SHARE: u64 = 4;
const MOST_TASKS: u64 = 4096;

/// What each takes beside its own: its pipes and a template's handles here, and its keeper.
const DESCRIPTORS: u64 = 5;
const KEEPER_MEMORY: u64 = 1 << 20;

/// What one thread's idle processes may take. By default that is nothing but the least.
#[derive(Clone, Copy, Default)]
pub(super) struct Room {
    memory: u64,
    tasks: u64,
    descriptors: u64,
}

impl Room {
    /// For each of so many `threads`.
    pub(super) fn shared_by(threads: usize) -> Self {
        let memory = system::free_memory().map_or(MEMORY_IF_UNKNOWN, |free| free / MEMORY_SHARE);
        let tasks = MOST_TASKS.min(system::most_tasks() / TASK_SHARE);
        let [memory, tasks, descriptors] =
            [memory, tasks, system::most_descriptors() / 2].map(|all| all / threads as u64);
        Self { memory, tasks, descriptors }
    }
}

/// Whose matches a process may play.
pub(super) enum Owner {
    /// By its position in the list of bots.
    Bot(usize),
    /// Any bot of a kind that [shares its processes](BotKind::shares_processes).
    Kind(Arc<dyn BotKind>),
}

impl PartialEq for Owner {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Bot(own), Self::Bot(other)) => own == other,
            (Self::Kind(own), Self::Kind(other)) => Arc::ptr_eq(own, other),
            _ => false,
        }
    }
}

struct IdleProcess {
    owner: Owner,
    connection: Box<dyn Connection>,
    memory: u64,
    tasks: u64,
}

#[derive(Default)]
pub(super) struct Idle {
    pub(super) room: Room,
    /// The longest idle first.
    processes: VecDeque<IdleProcess>,
    /// How many there was room for, once one has had to go.
    pub(super) capacity: Option<usize>,
}

impl Idle {
    /// The latest of `owner`.
    pub(super) fn take(&mut self, owner: &Owner) -> Option<Box<dyn Connection>> {
        let position = self.processes.iter().rposition(|idle| idle.owner == *owner)?;
        self.processes.remove(position).map(|idle| idle.connection)
    }

    pub(super) fn retain(&mut self, is_kept: impl Fn(&Owner) -> bool) {
        self.processes.retain(|idle| is_kept(&idle.owner));
    }

    /// Ends the longest idle, if there is no room for all. A table's worth is always kept.
    pub(super) fn add(&mut self, owner: Owner, connection: Box<dyn Connection>, size: Footprint) {
        let (memory, tasks) = (size.memory + KEEPER_MEMORY, size.threads.unwrap_or(1) + 1);
        self.processes.push_back(IdleProcess { owner, connection, memory, tasks });
        while self.processes.len() > Seat::MAX && !self.fit() {
            self.processes.pop_front();
            self.capacity = Some(self.processes.len());
        }
    }

    fn fit(&self) -> bool {
        let (all, room) = (&self.processes, self.room);
        all.iter().map(|idle| idle.memory).sum::<u64>() <= room.memory
            && all.iter().map(|idle| idle.tasks).sum::<u64>() <= room.tasks
            && all.len() as u64 * DESCRIPTORS <= room.descriptors
    }
}
