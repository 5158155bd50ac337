//! What is the same for every match of a run.

use std::sync::Arc;

use arena_core::Game;

use crate::engine::Engine;
use crate::error::Result;
use crate::games::{self, GameChoice};
use crate::limits::Limits;
use crate::worker::{Supervision, WorkerConfig};

#[derive(Clone)]
pub(crate) struct MatchContext {
    pub(crate) game: Arc<dyn Game>,
    pub(crate) config: Arc<WorkerConfig>,
    pub(crate) supervision: Supervision,
}

impl MatchContext {
    /// Builds `game` for `headcount` bots.
    pub(crate) fn new(
        engine: &Engine,
        game: &GameChoice,
        headcount: usize,
        limits: Limits,
    ) -> Result<Self> {
        Self::watched_by(
            Supervision { engine: engine.clone(), limits, echoes: false },
            game,
            headcount,
            limits,
        )
    }

    /// The same, where processes are held to other limits than those that the match is played for.
    pub(crate) fn watched_by(
        supervision: Supervision,
        game: &GameChoice,
        headcount: usize,
        limits: Limits,
    ) -> Result<Self> {
        let code = games::supervised(game, headcount, &supervision);
        Ok(Self {
            game: game.build_with(headcount, limits, code)?,
            config: Arc::new(WorkerConfig {
                game: game.clone(),
                headcount,
                limits,
                step_time: games::nominal_step(game),
            }),
            supervision,
        })
    }

    pub(crate) fn engine(&self) -> &Engine {
        &self.supervision.engine
    }

    pub(crate) fn limits(&self) -> Limits {
        self.supervision.limits
    }
}
