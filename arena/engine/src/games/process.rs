//! The process of an outside game. Whatever goes wrong in it is the game's failure.

use std::time::Duration;

use arena_core::game_code::{GameFailure, GameProcess};
use arena_core::referee::{Abort, FaultKind, Stop};

use super::remote::{Channel, GameAnswer, GameCall};
use crate::error::Error;
use crate::limits::{Limits, MemoryLimit, TimeLimit};
use crate::system::SameCore;
use crate::worker::{Exec, Inbox, Launch, Phase, Process, Purpose, Reply, Request, Supervision};

/// A game may use this much although its bots may not.
const LEAST_MEMORY: u64 = 256 << 20;

const LONGEST_LINE_MIB: usize = 16;

/// How a game is watched whose bots are under `supervision`. It is the organiser's, so it is not confined.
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
    process: Process,
    limits: Limits,
    /// See [`Exec`]. `None` for a library.
    failure_mark: Option<String>,
}

impl OwnProcess {
    pub(super) fn start(supervision: &Supervision, purpose: Purpose) -> Result<Self, Abort> {
        let failure_mark = match &purpose {
            Purpose::Exec(Exec { failure_mark, .. }) => Some(failure_mark.clone()),
            _ => None,
        };
        let mut process = Process::start(supervision, &Launch { purpose, confinement: None }, &[])?;
        process.sample_often();
        Ok(Self { process, limits: supervision.limits, failure_mark })
    }

    /// Sends a program one line, and returns its answer.
    pub(super) fn say(&mut self, line: &str, phase: Phase) -> Result<Vec<u8>, Abort> {
        let mark = self.failure_mark.as_deref().unwrap_or_default();
        let answer =
            self.process.exchange(format!("{line}\n").as_bytes(), phase, |inbox: &mut Inbox, _| {
                if inbox.waiting().len() > LONGEST_LINE_MIB << 20 {
                    let what =
                        format!("it wrote more than {LONGEST_LINE_MIB} MiB without an answer");
                    return Err(GameFailure::abort(what).into());
                }
                let Some((line, rest)) = inbox.line() else { return Ok(None) };
                if let Some(reason) = line.strip_prefix(mark.as_bytes()) {
                    let reason = String::from_utf8_lossy(reason);
                    return Err(Error::input(format!("it cannot be started: {reason}")).into());
                }
                // Two lines are then no JSON, and are quoted as what it wrote.
                let line = [line, rest.trim_ascii()].join(&b' ');
                inbox.discard(inbox.waiting().len());
                Ok(Some(line))
            });
        SameCore::release_thread();
        answer.map_err(|stop| self.explain(stop))
    }

    /// Sends a library's worker a request.
    pub(super) fn ask(&mut self, request: &Request<'_>, phase: Phase) -> Result<Reply, Abort> {
        let reply = self.process.ask(request, phase);
        SameCore::release_thread();
        match reply {
            Ok(Reply::GameFailed(error)) => Err(self.failure(error.what)),
            Ok(Reply::Broken(reason)) => Err(Error::Input(reason).into()),
            Ok(reply) => Ok(reply),
            Err(stop) => Err(self.explain(stop)),
        }
    }

    /// The game's failure, with the end of what it has printed.
    pub(super) fn failure(&mut self, what: String) -> Abort {
        Abort::new(GameFailure { what, output: self.process.take_printed() })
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
        self.process.meter.take_charged()
    }

    fn has_room(&mut self) -> bool {
        self.process.meter.memory() <= self.limits.memory / 2
    }

    fn exercise(&mut self, time: Duration) -> Result<(), Abort> {
        self.call(GameCall::exercise(time.min(self.limits.move_time / 2))).map(drop)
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
