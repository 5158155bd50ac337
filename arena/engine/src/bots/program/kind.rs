//! A program as a kind of bot.

use std::path::Path;

use arena_core::{AnyGame, Family};
use arena_results::Origin;
use arena_sdk::manifest::{BotInfo, Manifest};

use super::command::CommandLine;
use super::connection::ProgramConnection;
use super::own_files::OwnFiles;
use super::{grants, json_lines};
use crate::bots::kind::{BotKind, Connection, Fingerprint, Isolation};
use crate::engine::Engine;
use crate::error::Result;
use crate::event::Notice;
use crate::seeds;
use crate::system::Confinement;
use crate::worker::{BotSettings, Exec, Launch, Process, Purpose, Supervision, WorkerConfig};

/// A command, as a library of one bot.
pub(crate) struct Program {
    /// As it was given.
    line: String,
    command: CommandLine,
    manifest: Manifest,
    files: OwnFiles,
}

impl Program {
    /// The bot `name`, which runs `line` in `folder`. It is taken to play any game, until it
    /// refuses one.
    pub(crate) fn find(engine: &Engine, name: &str, line: &str, folder: &Path) -> Result<Self> {
        let command = CommandLine::find(line, folder)?;
        let mut files = OwnFiles::of(&command)?;
        if let Some(reason) = files.gap.take() {
            engine.notify(Notice::NotWatched { bot: name.to_owned(), reason });
        }
        let bot = BotInfo {
            name: name.to_owned(),
            aliases: Vec::new(),
            version: String::new(),
            about: line.to_owned(),
            games: vec![AnyGame::NAME.to_owned()],
            params: Vec::new(),
        };
        Ok(Self { line: line.to_owned(), command, manifest: Manifest { bots: vec![bot] }, files })
    }
}

impl BotKind for Program {
    fn manifest(&self) -> &Manifest {
        &self.manifest
    }

    fn origin(&self) -> Origin {
        let folder = self.command.folder.to_string_lossy().into_owned();
        Origin::Command { line: self.line.clone(), folder }
    }

    fn fingerprint(&self) -> Option<Fingerprint> {
        Some(self.files.fingerprint)
    }

    fn verify(&self) -> Result<()> {
        self.files.watched.verify()
    }

    /// Programs are slow to start.
    fn isolation(&self) -> Isolation {
        Isolation::OwnProcess
    }

    fn confinement(&self) -> Confinement {
        Confinement { grants: grants::grants(&self.command), may_start_programs: true }
    }

    fn launch(
        &self,
        supervision: &Supervision,
        _: &WorkerConfig,
        _: &BotSettings,
    ) -> Result<Box<dyn Connection>> {
        let CommandLine { folder, executable, words } = &self.command;
        let version = json_lines::VERSION.to_string();
        // Python would otherwise hold back answers, and order its sets differently in each run.
        let environment =
            [("ARENA_PROTOCOL", &*version), ("PYTHONUNBUFFERED", "1"), ("PYTHONHASHSEED", "0")];
        let failure_mark = format!("{} ", seeds::fresh_seed()?);
        let exec = Exec {
            executable: executable.clone(),
            arguments: words[1..].to_vec(),
            folder: folder.clone(),
            environment: environment.map(|(name, value)| (name.into(), value.into())).into(),
            failure_mark: failure_mark.clone(),
        };
        let confinement = supervision.limits.sandbox.then(|| self.confinement());
        let launch = Launch { purpose: Purpose::Exec(exec), confinement };
        let process = Process::start(supervision, &launch, &[])?;
        Ok(Box::new(ProgramConnection::new(process, &self.manifest.bots[0].name, failure_mark)))
    }
}
