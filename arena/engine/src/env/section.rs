//! The tables of one thread. Their matches share one instance of the game's code, and the bots' processes.

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use arena_core::tensors::Layout;
use arena_core::{MatchSwitch, SharedPositions};

use super::opponents::Opponents;
use super::record::{Dimensions, Order};
use super::table::{Hall, Table, TableFault};
use crate::context::MatchContext;
use crate::engine::Engine;
use crate::error::{Error, Result};
use crate::play::Runtimes;
use crate::system::SharedMemory;
use crate::worker::LoadedHere;

/// What every section is made from.
#[derive(Clone, Copy)]
pub(super) struct Plan<'a> {
    pub(super) context: &'a MatchContext,
    pub(super) layout: &'a Layout,
    pub(super) dimensions: Dimensions,
    /// The file of the records.
    pub(super) records: &'a Path,
    pub(super) threads: usize,
}

/// What every section is asked to do at once.
#[derive(Clone)]
pub(super) enum Task {
    Step,
    /// They hold from each table's next episode.
    Meet(Arc<Opponents>),
    /// A table, and the place of one of its learners.
    Render(usize, usize),
}

/// What has come of a task.
#[derive(Default)]
pub(super) struct Done {
    pub(super) faults: Vec<TableFault>,
    pub(super) drawing: String,
}

pub(super) struct Section<'a> {
    engine: &'a Engine,
    hall: Hall<'a>,
    numbers: Range<usize>,
    tables: Vec<Table<'a>>,
    dimensions: Dimensions,
    memory: SharedMemory,
    /// Those of an outside game.
    positions: Option<SharedPositions>,
    switch: MatchSwitch,
}

impl Plan<'_> {
    /// Lends `work` the section with these tables. It must stay on this thread.
    pub(super) fn with_section<T>(
        self,
        numbers: Range<usize>,
        work: impl FnOnce(&mut Section<'_>) -> Result<T>,
    ) -> Result<T> {
        let Self { layout, dimensions, .. } = self;
        let switch = MatchSwitch::new(numbers.len() as u32);
        let context = self.context.switched_by(&switch)?;
        let (game, runtimes) = (context.game.as_ref(), &Runtimes::among(&context, self.threads));
        let bytes = numbers.start * dimensions.stride()..numbers.end * dimensions.stride();
        let shipped = LoadedHere::new(game, &context.config);
        work(&mut Section {
            engine: context.engine(),
            hall: Hall {
                game,
                layout,
                runtimes,
                shipped,
                opponents: Arc::default(),
                faults: Vec::new(),
            },
            tables: numbers.clone().map(|number| Table::new(number, dimensions.learners)).collect(),
            numbers,
            dimensions,
            memory: SharedMemory::open(self.records, bytes)
                .map_err(|why| Error::failure("share memory", why))?,
            positions: game.positions(),
            switch,
        })
    }
}

impl<'a> Section<'a> {
    pub(super) fn perform(&mut self, task: Task) -> Result<Done> {
        let Self { ref mut hall, ref mut tables, dimensions, ref positions, ref switch, .. } =
            *self;
        let mut done = Done::default();
        let at = |place: usize,
                  table: &mut Table<'a>,
                  work: &mut dyn FnMut(&mut Table<'a>) -> Result<()>| {
            let Some(positions) = positions else { return work(table) };
            switch.turn_to(place as u32);
            positions.lock().swap(&mut table.parked);
            let outcome = work(table);
            positions.lock().swap(&mut table.parked);
            outcome
        };
        match task {
            Task::Step => {
                let records = self.memory.bytes().chunks_exact_mut(dimensions.stride());
                for (place, (table, bytes)) in tables.iter_mut().zip(records).enumerate() {
                    let record = &mut dimensions.record(bytes);
                    if record.order() != Order::Wait {
                        self.engine.check()?;
                        at(place, table, &mut |table| table.step(hall, record))?;
                    }
                }
                done.faults = std::mem::take(&mut hall.faults);
            }
            Task::Meet(opponents) => {
                let bots = Vec::from_iter(opponents.all.iter().map(|it| it.bot.clone()));
                hall.runtimes.keep_for(&bots);
                hall.shipped
                    .keep(|settings| bots.iter().any(|bot| Arc::ptr_eq(&bot.settings, settings)));
                hall.opponents = opponents;
            }
            Task::Render(number, learner) if self.numbers.contains(&number) => {
                let place = number - self.numbers.start;
                at(place, &mut tables[place], &mut |table| {
                    table.render(hall, learner).map(|it| done.drawing = it)
                })?;
            }
            Task::Render(..) => {}
        }
        Ok(done)
    }
}
