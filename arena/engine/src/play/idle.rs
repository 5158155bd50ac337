//! The runtimes that one thread keeps waiting for their next match.

use std::collections::VecDeque;

use arena_core::Seat;

use crate::bots::{Bot, Runtime};
use crate::system::{self, Footprint};

/// All threads' idle processes may take this part of the free memory, or else so many bytes.
const MEMORY_SHARE: u64 = 3;
const MEMORY_IF_UNKNOWN: u64 = 2 << 30;

/// They may take this part of the threads and processes that are allowed, and at most so many.
const TASK_SHARE: u64 = 4;
const MOST_TASKS: u64 = 4096;

/// What each takes beside its own: its pipes, its mailbox and a template's handles here, and its keeper.
const DESCRIPTORS: u64 = 6;
const KEEPER_MEMORY: u64 = 1 << 20;

/// What one thread's idle runtimes may take. By default that is nothing but the least.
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

struct IdleRuntime {
    /// The bot that it was made for.
    bot: Bot,
    is_clean: bool,
    runtime: Box<dyn Runtime>,
    memory: u64,
    tasks: u64,
}

pub(super) struct Idle {
    room: Room,
    /// The longest idle first.
    runtimes: VecDeque<IdleRuntime>,
    /// How many there was room for, once one has had to go.
    pub(super) capacity: Option<usize>,
}

impl Idle {
    pub(super) fn new(room: Room) -> Self {
        Self { room, runtimes: VecDeque::new(), capacity: None }
    }

    /// The latest that can seat `bot`.
    pub(super) fn take(&mut self, bot: &Bot, is_clean: bool) -> Option<Box<dyn Runtime>> {
        let fits = |idle: &IdleRuntime| {
            idle.is_clean == is_clean && bot.fits_runtime_of(&idle.bot, is_clean)
        };
        self.runtimes.remove(self.runtimes.iter().rposition(fits)?).map(|idle| idle.runtime)
    }

    /// Ends those that can seat none of `bots`.
    pub(super) fn keep_for(&mut self, bots: &[Bot]) {
        self.runtimes
            .retain(|idle| bots.iter().any(|bot| bot.fits_runtime_of(&idle.bot, idle.is_clean)));
    }

    /// Ends the longest idle, if there is no room for all. A table's worth is always kept.
    pub(super) fn add(
        &mut self,
        bot: &Bot,
        is_clean: bool,
        runtime: Box<dyn Runtime>,
        size: Footprint,
    ) {
        let (memory, tasks) = (size.memory + KEEPER_MEMORY, size.threads.unwrap_or(1) + 1);
        self.runtimes.push_back(IdleRuntime { bot: bot.clone(), is_clean, runtime, memory, tasks });
        while self.runtimes.len() > Seat::MAX && !self.fit() {
            self.runtimes.pop_front();
            self.capacity = Some(self.runtimes.len());
        }
    }

    fn fit(&self) -> bool {
        let (all, room) = (&self.runtimes, self.room);
        all.iter().map(|idle| idle.memory).sum::<u64>() <= room.memory
            && all.iter().map(|idle| idle.tasks).sum::<u64>() <= room.tasks
            && all.len() as u64 * DESCRIPTORS <= room.descriptors
    }
}
