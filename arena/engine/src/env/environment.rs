//! Sets up an environment, and shares its tables among threads.

use std::num::NonZero;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;

use serde_json::{Value, json};

use super::opponents::{Opponents, OpponentsSpec};
use super::record::Dimensions;
use super::section::{Done, Plan, Section, Task};
use super::table::TableFault;
use crate::context::MatchContext;
use crate::engine::Engine;
use crate::error::{Error, Result};
use crate::games::GameFinder;
use crate::input::InputText;
use crate::limits::Limits;
use crate::play::Pool;
use crate::roster::{BotSources, KnownBots};
use crate::system::SharedFile;

/// For the records of all tables together.
const MOST_GIB: usize = 2;

/// What an environment is to be.
#[derive(Clone, Debug)]
#[expect(missing_docs, reason = "the other fields are those of `DuelSpec`")]
pub struct EnvSpec {
    pub game: InputText,
    /// The number of bots that the game is built for.
    pub headcount: usize,
    /// The matches that are played at once.
    pub tables: NonZero<usize>,
    /// Whether every seat is a learner's, and not only one.
    pub is_self_play: bool,
    pub sources: BotSources,
    pub jobs: Option<NonZero<u16>>,
    pub limits: Limits,
}

/// Tables that are ready for their first reset. Only while one of its methods runs does it use their records.
pub struct Environment<'a> {
    plan: Plan<'a>,
    tables: usize,
    known: KnownBots,
    opponents: Arc<Opponents>,
    /// This thread's section, and the way to each other's.
    own: &'a mut dyn FnMut(Task) -> Result<Done>,
    others: Vec<(Sender<Task>, Receiver<Result<Done>>)>,
}

impl EnvSpec {
    /// Lends `work` the environment. All its processes have ended when this returns.
    pub fn run(
        &self,
        engine: &Engine,
        work: impl FnOnce(&mut Environment<'_>) -> Result<()>,
    ) -> Result<()> {
        let game = GameFinder::new(engine, &self.sources.plugins, self.limits).find(&self.game)?;
        let context = &MatchContext::new(engine, &game, self.headcount, self.limits)?;
        let layout = &context.game.layout()?.map_err(|why| Error::Input(why).at(&game.name))?;
        let (seats, tables) = (context.game.info().seats(), self.tables.get());
        let dimensions = Dimensions::new(seats, if self.is_self_play { seats } else { 1 }, layout);
        let most = (MOST_GIB << 30) / dimensions.stride();
        if tables > most {
            return Err(Error::input(format!(
                "at most {most} environments of this game fit in {MOST_GIB} GiB"
            )));
        }
        let records = SharedFile::writable(&vec![0; tables * dimensions.stride()]);
        let records = records.map_err(|why| Error::failure("share memory", why))?;
        let threads = Pool::threads_for(self.jobs).min(tables);
        let plan = Plan { context, layout, dimensions, records: &records.path(), threads };
        let share = |thread: usize| tables * thread / threads..tables * (thread + 1) / threads;
        let known = KnownBots::load(engine, &self.sources, self.limits)?;
        thread::scope(|scope| {
            let start = |thread| {
                let ((to_it, tasks), (results, from_it)) = (mpsc::channel(), mpsc::channel());
                scope.spawn(move || {
                    let serve = |section: &mut Section<'_>| {
                        tasks.iter().for_each(|task| _ = results.send(section.perform(task)));
                        Ok(())
                    };
                    plan.with_section(share(thread), serve)
                        .unwrap_or_else(|error| _ = results.send(Err(error)));
                });
                (to_it, from_it)
            };
            let others = (1..threads).map(start).collect();
            plan.with_section(share(0), |section| {
                let own = &mut |task| section.perform(task);
                work(&mut Environment {
                    plan,
                    tables,
                    known,
                    opponents: Arc::default(),
                    own,
                    others,
                })
            })
        })
    }
}

impl Environment<'_> {
    /// What the learner must know of the game, and how it finds and reads the records.
    pub fn describe(&self) -> Value {
        let Plan { context, layout, dimensions, records, .. } = self.plan;
        json!({
            "game": context.config.game.name, "seats": dimensions.seats, "sides": context.game.info().sides,
            "layout": layout, "file": records, "record": dimensions.describe(),
        })
    }

    /// Each table meets them from its next episode. Returns the number and the label of each. After bad
    /// input, the earlier ones stay.
    pub fn meet(&mut self, spec: &OpponentsSpec) -> Result<Vec<(usize, String)>> {
        self.opponents =
            self.opponents.replaced(spec, &mut self.known, self.plan.context, self.tables)?.into();
        self.perform(Task::Meet(self.opponents.clone()))?;
        Ok(self.opponents.all.iter().map(|it| (it.number, it.bot.label.to_string())).collect())
    }

    /// Carries out the order in each table's record.
    pub fn step(&mut self) -> Result<Vec<TableFault>> {
        Ok(self.perform(Task::Step)?.faults)
    }

    /// What one of a table's learners sees, as text.
    pub fn render(&mut self, table: usize, learner: usize) -> Result<String> {
        Ok(self
            .perform(Task::Render(table, learner.min(self.plan.dimensions.learners - 1)))?
            .drawing)
    }

    fn perform(&mut self, task: Task) -> Result<Done> {
        self.others.iter().for_each(|(tasks, _)| _ = tasks.send(task.clone()));
        let mut all = (self.own)(task)?;
        for (_, results) in &self.others {
            let done =
                results.recv().map_err(|why| Error::failure("hear from a thread", why))??;
            all.faults.extend(done.faults);
            all.drawing += &done.drawing;
        }
        Ok(all)
    }
}
