//! The first message to a worker, which tells it what to be.

use std::path::PathBuf;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::code::Code;
use crate::system::{Confinement, Workspace};

/// The argument that makes the engine's program a worker.
pub(super) const ARGUMENT: &str = "--worker";

/// A variable that only Python's launcher reads.
pub(super) const MAILBOX: &str = "ARENA_MAILBOX";

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Launch {
    pub(crate) purpose: Purpose,
    /// It holds before any of a bot's code runs.
    pub(crate) confinement: Option<Confinement>,
    /// Where it runs, if not where the arena does.
    #[serde(skip)]
    pub(crate) folder: Option<PathBuf>,
    /// What it has in place of its own folder and the temporary one.
    #[serde(skip)]
    pub(crate) workspace: Option<Arc<Workspace>>,
    /// Where its temporary files go, if not to the usual folder.
    #[serde(skip)]
    pub(crate) temporary: Option<PathBuf>,
}

impl From<Purpose> for Launch {
    fn from(purpose: Purpose) -> Self {
        Self { purpose, confinement: None, folder: None, workspace: None, temporary: None }
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) enum Purpose {
    /// It plays whole matches, and marks its calls on a beacon.
    Shared,
    /// It runs one bot of a library at a time, and is told each call.
    Library {
        bot: Code,
        /// An outside game's library, in which the bot looks ahead.
        game: Option<Code>,
    },
    /// It runs the game of this library, and is told each call.
    Game(Code),
    /// It turns into another program.
    Exec(Exec),
}

impl Purpose {
    pub(super) fn has_mailbox(&self) -> bool {
        matches!(
            self,
            Self::Library { .. } | Self::Game(_) | Self::Exec(Exec { is_launched: true, .. })
        )
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Exec {
    pub(crate) executable: PathBuf,
    pub(crate) arguments: Vec<String>,
    pub(crate) folder: PathBuf,
    pub(crate) environment: Vec<(String, String)>,
    /// If the program cannot be started, the worker writes this and then the reason, as one line.
    /// No program learns it, so none can pass off its own failure as the arena's.
    pub(crate) failure_mark: String,
    /// If not, it reads nothing, and its stdout goes where its stderr does.
    pub(crate) is_spoken_to: bool,
    /// Whether it is Python under our launcher. It then prints where it is when it is asked for its last words,
    /// and gets a mailbox, whose descriptor is in [`MAILBOX`].
    pub(crate) is_launched: bool,
}

impl Exec {
    /// Has it run from `workspace`, in place of what that is a copy of.
    pub(crate) fn relocate(&mut self, workspace: &Workspace) {
        self.executable = workspace.relocate(&self.executable);
        self.folder = workspace.relocate(&self.folder);
        let [_, temporary] = workspace.folders().map(|it| it.to_string_lossy().into_owned());
        for argument in &mut self.arguments {
            *argument = workspace.relocate(argument.as_ref()).to_string_lossy().into_owned();
        }
        // Java does not read TMPDIR.
        if self.executable.file_stem().is_some_and(|it| it == "java") {
            self.arguments.insert(0, format!("-Djava.io.tmpdir={temporary}"));
        }
    }
}

/// The answer, before any bot has run: the worker's process id, or why it cannot go on.
pub(super) type Launched = Result<u32, String>;
