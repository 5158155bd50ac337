//! A program as a kind of bot.

use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

use arena_core::params::ParamSpec;
use arena_core::referee::Stop;
use arena_core::{AnyGame, Family};
use arena_results::Origin;
use arena_sdk::manifest::{BotInfo, Manifest};

use super::connection::ProgramConnection;
use crate::bots::kind::{BotKind, Connection, Isolation, MatchStart};
use crate::code_files::{Fingerprint, ProgramFiles, python};
use crate::error::{Error, Result};
use crate::event::Notice;
use crate::files;
use crate::system::Confinement;
use crate::worker::{BotSettings, Supervision, WorkerConfig};

/// A command or a Python file, as a library of one bot. It is taken to play any game, until it
/// refuses one.
pub(crate) struct Program {
    origin: Origin,
    manifest: Manifest,
    files: ProgramFiles,
    supervision: Supervision,
    params: OnceLock<Result<Vec<ParamSpec>, String>>,
    /// Whether any of its processes has said that it can fork.
    forks: Arc<AtomicBool>,
}

impl Program {
    /// The bot `name`, which runs `line` in `folder`.
    pub(crate) fn of_command(
        supervision: &Supervision,
        name: &str,
        line: &str,
        folder: &Path,
    ) -> Result<Self> {
        let files = ProgramFiles::of_command(line, folder)?;
        let folder = files.folder().to_string_lossy().into_owned();
        Ok(Self::new(
            supervision,
            name,
            line,
            Origin::Command { line: line.to_owned(), folder },
            files,
        ))
    }

    /// The bot in a `.py` file, which is named after that.
    pub(crate) fn of_python(supervision: &Supervision, script: &Path) -> Result<Self> {
        let files = Self::python_files(script)?;
        // In a bot's name these would begin its settings.
        let name =
            script.file_stem().unwrap_or_default().to_string_lossy().replace([':', '@'], "-");
        let origin = Origin::File(files::absolute(script)?);
        Ok(Self::new(supervision, name.trim(), "A bot in Python.", origin, files))
    }

    pub(in crate::bots) fn python_files(script: &Path) -> Result<ProgramFiles> {
        if python::is_game(script) {
            return Err(Error::input("this is a game, not a bot; the game comes first")
                .at(script.display()));
        }
        ProgramFiles::of_python(script)
    }

    pub(in crate::bots) fn new(
        supervision: &Supervision,
        name: &str,
        about: &str,
        origin: Origin,
        files: ProgramFiles,
    ) -> Self {
        if let Some(reason) = files.gap() {
            supervision
                .engine
                .notify(Notice::NotWatched { bot: name.to_owned(), reason: reason.to_owned() });
        }
        let bot = BotInfo {
            name: name.to_owned(),
            aliases: Vec::new(),
            version: String::new(),
            about: about.to_owned(),
            games: vec![AnyGame::NAME.to_owned()],
            params: Vec::new(),
            clocked: false,
            takes_limits: false,
        };
        Self {
            origin,
            manifest: Manifest { bots: vec![bot] },
            files,
            supervision: supervision.clone(),
            params: OnceLock::new(),
            forks: Arc::default(),
        }
    }

    fn connect(&self, supervision: &Supervision, is_template: bool) -> Result<ProgramConnection> {
        ProgramConnection::launch(
            supervision,
            &self.files,
            Confinement { is_template, ..self.confinement() },
            &self.manifest.bots[0].name,
            self.forks.clone(),
        )
    }
}

impl BotKind for Program {
    fn manifest(&self) -> &Manifest {
        &self.manifest
    }

    /// It is asked in a process that plays no match, so a program that does not expect that comes to no harm.
    fn ask_params(&self) -> Result<Option<Vec<ParamSpec>>> {
        if self.params.get().is_none() {
            let asked = self.connect(&self.supervision, false)?.describe()?;
            self.params.get_or_init(|| asked);
        }
        self.params.get().cloned().transpose().map_err(Error::Input)
    }

    fn origin(&self) -> Origin {
        self.origin.clone()
    }

    fn fingerprint(&self) -> Option<Fingerprint> {
        Some(self.files.fingerprint())
    }

    fn verify(&self) -> Result<()> {
        self.files.verify()
    }

    /// Programs are slow to start.
    fn isolation(&self) -> Isolation {
        Isolation::OwnProcess
    }

    fn confinement(&self) -> Confinement {
        Confinement { grants: self.files.grants(), may_start_programs: true, is_template: false }
    }

    fn launch(
        &self,
        supervision: &Supervision,
        _: &WorkerConfig,
        _: &BotSettings,
    ) -> Result<Box<dyn Connection>> {
        Ok(Box::new(self.connect(supervision, false)?))
    }

    /// Its set-up is all that it does before it reads a line.
    fn launch_template(
        &self,
        supervision: &Supervision,
        _: &WorkerConfig,
        _: &BotSettings,
        _: MatchStart<'_>,
    ) -> Result<Option<Box<dyn Connection>>, Stop> {
        if !self.forks.load(Ordering::Relaxed) {
            return Ok(None);
        }
        Ok(Some(Box::new(self.connect(supervision, true)?)))
    }
}
