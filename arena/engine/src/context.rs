//! What is the same for every match of a run.

use std::sync::{Arc, Mutex, MutexGuard};

use arena_core::{Game, MatchSwitch, Seat};
use serde_json::{Map, Value};

use crate::engine::Engine;
use crate::error::Result;
use crate::games::{self, GameChoice};
use crate::limits::Limits;
use crate::remote::Account;
use crate::sync::lock;
use crate::worker::{Supervision, WorkerConfig};

#[derive(Clone)]
pub(crate) struct MatchContext {
    pub(crate) game: Arc<dyn Game>,
    pub(crate) config: Arc<WorkerConfig>,
    pub(crate) supervision: Supervision,
    /// For a match of which a transcript is written.
    pub(crate) overheard: Option<Overheard>,
    /// Only with one can a remote bot play.
    pub(crate) account: Option<Arc<Account>>,
}

/// The answers to the questions of the program in one seat, on their way into its transcript.
#[derive(Clone, Default)]
pub(crate) struct Overheard(Arc<Mutex<(Option<Seat>, Vec<String>)>>);

impl Overheard {
    fn lock(&self) -> MutexGuard<'_, (Option<Seat>, Vec<String>)> {
        lock(&self.0)
    }

    pub(crate) fn listen_to(&self, seat: Option<Seat>) {
        *self.lock() = (seat, Vec::new());
    }

    pub(crate) fn is_of(&self, seat: Seat) -> bool {
        self.lock().0 == Some(seat)
    }

    /// Each gets its question as `asked`, so that a helper can tell if a bot asks otherwise next time.
    pub(crate) fn add(&self, question: &Map<String, Value>, answer: &str) {
        let mut asked = question.clone();
        asked.shift_remove("forget");
        let fields = answer.strip_prefix('{').unwrap_or(answer);
        self.lock().1.push(format!(r#"{{"asked":{},{fields}"#, Value::Object(asked)));
    }

    pub(crate) fn take(&self) -> Vec<String> {
        std::mem::take(&mut self.lock().1)
    }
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
            overheard: None,
            account: None,
        })
    }

    /// The same, in which `account` pays for remote bots.
    pub(crate) fn paid_by(&self, account: &Arc<Account>) -> Self {
        Self { account: Some(account.clone()), ..self.clone() }
    }

    /// The same with a game of its own, whose code holds all the matches of `switch`.
    pub(crate) fn switched_by(&self, switch: &MatchSwitch) -> Result<Self> {
        let WorkerConfig { game, headcount, limits, .. } = &*self.config;
        let code = switch.control(games::supervised(game, *headcount, &self.supervision));
        Ok(Self { game: game.build_with(*headcount, *limits, code)?, ..self.clone() })
    }

    pub(crate) fn engine(&self) -> &Engine {
        &self.supervision.engine
    }

    pub(crate) fn limits(&self) -> Limits {
        self.supervision.limits
    }
}
