//! The process of an outside game. Whatever goes wrong in it is the game's failure.

use std::sync::Arc;
use std::time::Duration;

use arena_core::game_code::{GameFailure, GameProcess};
use arena_core::referee::{Abort, FaultKind, Stop};
use serde::de::DeserializeOwned;

use super::remote::{Channel, GameAnswer, GameCall};
use crate::code_files::WatchedFiles;
use crate::error::Error;
use crate::limits::{Limits, MemoryLimit, TimeLimit};
use crate::system::Confinement;
use crate::worker::{Launch, Lines, Phase, Process, Purpose, Reply, Request, Supervision};

/// A game may use this much although its bots may not.
const LEAST_MEMORY: u64 = 256 << 20;

const LONGEST_LINE_MIB: usize = 16;

/// How a game is watched whose bots are under `supervision`.
pub(super) fn supervision_of_game(supervision: &Supervision) -> Supervision {
    let Limits { startup_time, memory, .. } = supervision.limits;
    let limits = Limits {
        move_time: startup_time,
        startup_time,
        memory: memory.max(LEAST_MEMORY),
        ..Limits::LIFTED
    };
    Supervision { limits, ..supervision.clone() }
}

pub(super) struct OwnProcess {
    /// A library's worker is asked through its process alone.
    pub(super) lines: Lines,
    limits: Limits,
    is_confined: bool,
}

impl OwnProcess {
    /// What a program says that it has read is noted in `files`.
    pub(super) fn start(
        supervision: &Supervision,
        purpose: Purpose,
        confinement: Option<Confinement>,
        files: Option<Arc<WatchedFiles>>,
    ) -> Result<Self, Abort> {
        let failure_mark = if let Purpose::Exec(exec) = &purpose {
            exec.failure_mark.clone()
        } else {
            String::new()
        };
        let is_confined = confinement.is_some();
        let mut process =
            Process::start(supervision, &Launch { confinement, ..purpose.into() }, &[])?;
        process.sample_often();
        process.never_keep_thread();
        let lines = Lines { process, failure_mark, longest_mib: LONGEST_LINE_MIB, files };
        Ok(Self { lines, limits: supervision.limits, is_confined })
    }

    /// Sends a program one line, and returns its answer.
    pub(super) fn say<T: DeserializeOwned>(
        &mut self,
        line: &str,
        phase: Phase,
    ) -> Result<T, Abort> {
        self.lines.say(line, phase).map_err(|stop| self.explain(stop))
    }

    /// Sends a library's worker a request.
    pub(super) fn ask(&mut self, request: &Request<'_>, phase: Phase) -> Result<Reply, Abort> {
        match self.lines.process.ask(request, phase) {
            Ok(Reply::GameFailed(error)) => Err(self.failure(error.what)),
            Ok(Reply::Broken(reason)) => Err(Error::Input(reason).into()),
            Ok(reply) => Ok(reply),
            Err(stop) => Err(self.explain(stop)),
        }
    }

    /// The game's failure, with the end of what it has printed.
    pub(super) fn failure(&mut self, mut what: String) -> Abort {
        what += if self.is_confined {
            " (it ran in the sandbox, which --no-sandbox lifts)"
        } else {
            ""
        };
        Abort::new(GameFailure { what, output: self.lines.process.take_printed() })
    }

    fn explain(&mut self, stop: Stop) -> Abort {
        let Limits { startup_time, memory, .. } = self.limits;
        match stop {
            Stop::Abort(abort) => abort,
            Stop::Fault(fault) => self.failure(match fault.kind {
                FaultKind::Timeout => {
                    format!("it gave no answer in {} (--startup-time)", TimeLimit(startup_time))
                }
                FaultKind::Memory if fault.detail.contains(&MemoryLimit(memory).to_string()) => {
                    format!("{} of memory (--memory)", fault.detail)
                }
                _ => fault.detail,
            }),
        }
    }
}

impl GameProcess for OwnProcess {
    fn take_time(&mut self) -> Duration {
        self.lines.process.meter.take_charged()
    }

    fn has_room(&mut self) -> bool {
        self.lines.process.meter.memory() <= self.limits.memory / 2
    }
}

impl Channel for OwnProcess {
    fn call(&mut self, call: GameCall) -> Result<GameAnswer, Abort> {
        match self.ask(&Request::Game(call), Phase::Move)? {
            Reply::Game(answer) => Ok(answer),
            _ => Err(self.failure("it corrupted its process".to_owned())),
        }
    }

    fn process(&mut self) -> Option<&mut dyn GameProcess> {
        Some(self)
    }
}
