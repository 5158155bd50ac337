//! The code of one or more bots: a library or module, or a program.

use std::path::Path;
use std::sync::{Arc, OnceLock};

use arena_core::params::ParamSpec;
use arena_results::{Origin, secrets};
use arena_sdk::manifest::Manifest;

use super::connection::Connection;
use super::launcher::Launcher;
use super::library::Library;
use super::program::Program;
use super::runtime::MatchStart;
use crate::code_files::{Fingerprint, ProgramFiles, WatchedFiles};
use crate::error::{Error, Result};
use crate::files;
use crate::limits::Sandbox;
use crate::system::Confinement;
use crate::worker::{Code, Supervision};

pub(crate) struct BotCode {
    /// Its bots and their parameters.
    pub(crate) manifest: Manifest,
    /// Where a stored league finds it again.
    pub(crate) origin: Origin,
    /// `None` if its bots are known by their versions.
    pub(crate) fingerprint: Option<Fingerprint>,
    pub(super) launcher: Launcher,
    /// It is set once its program has offered to fork, and once forking has failed.
    pub(super) offers_forks: OnceLock<()>,
    pub(super) fails_forks: OnceLock<()>,
    kind: Kind,
}

pub(super) enum Kind {
    Library(Box<Library>),
    Program(Box<Program>),
}

impl BotCode {
    pub(super) fn new(
        (kind, manifest): (Kind, Manifest),
        origin: Origin,
        launcher: Launcher,
    ) -> Self {
        let fingerprint = match &kind {
            _ if origin == Origin::Shipped => None,
            Kind::Library(library) => library.file.as_ref().map(|file| file.fingerprint),
            Kind::Program(program) => program.files().ok().map(|files| files.fingerprint),
        };
        let (offers_forks, fails_forks) = Default::default();
        Self { manifest, origin, fingerprint, launcher, offers_forks, fails_forks, kind }
    }

    /// The libraries that are linked in, and the bridges.
    pub(crate) fn shipped(supervision: &Supervision) -> Result<Vec<Self>> {
        let shipped = |opened, is_confined| {
            let launcher = Launcher { is_confined, ..Launcher::new(supervision, None) };
            Self::new(opened, Origin::Shipped, launcher)
        };
        let libraries =
            Code::all_shipped().map(|code| Ok(shipped(library(Library::shipped(code)?), false)));
        // The bridge to a model runs no code of a bot's. But a stranger's league could aim it anywhere.
        let bridges = [
            shipped(program(Program::axelrod()), supervision.confines()),
            shipped(program(Program::acpc()), supervision.confines()),
            shipped(program(Program::llm()), supervision.limits.sandbox == Sandbox::AllCode),
        ];
        libraries.chain(bridges.map(Ok)).collect()
    }

    pub(crate) fn of_library(supervision: &Supervision, path: &Path) -> Result<Self> {
        let mut launcher = Launcher::new(supervision, None);
        let opened = library(Library::open(path, &mut launcher)?);
        Ok(Self::new(opened, Origin::File(files::absolute(path)?), launcher))
    }

    /// The bot `name`, which runs `line` in `folder`. The line has references for its secrets.
    pub(crate) fn of_command(
        supervision: &Supervision,
        name: &str,
        line: &str,
        folder: &Path,
    ) -> Result<Self> {
        let files =
            ProgramFiles::of_command(&secrets::reveal(line).map_err(Error::Input)?, folder)?;
        let origin =
            Origin::Command { line: line.into(), folder: files.folder().to_string_lossy().into() };
        Ok(Self::new(
            program(Program::new(name, line, files)),
            origin,
            Launcher::new(supervision, None),
        ))
    }

    /// The bot in a `.py` file, which is named after that.
    pub(crate) fn of_python(supervision: &Supervision, script: &Path) -> Result<Self> {
        // In a bot's name these would begin its settings.
        let name =
            script.file_stem().unwrap_or_default().to_string_lossy().replace([':', '@'], "-");
        let opened = Program::new(name.trim(), "A bot in Python.", Program::python_files(script)?);
        Ok(Self::new(
            program(opened),
            Origin::File(files::absolute(script)?),
            Launcher::new(supervision, None),
        ))
    }

    pub(super) fn is_shipped(&self) -> bool {
        self.origin == Origin::Shipped
    }

    pub(crate) fn is_program(&self) -> bool {
        matches!(self.kind, Kind::Program(_))
    }

    /// Whether it is all the arena's own, which keeps nothing between matches.
    pub(crate) fn is_ours(&self) -> bool {
        self.is_shipped() && !self.is_program()
    }

    pub(super) fn is_module(&self) -> bool {
        matches!(self.library(), Some(Code::Module(_)))
    }

    /// Whether each of its matches starts clean in any process.
    pub(crate) fn starts_clean(&self) -> bool {
        self.is_ours() || self.is_module()
    }

    pub(crate) fn is_confined(&self) -> bool {
        self.launcher.is_confined
    }

    /// Whether the user does not vouch for it.
    pub(crate) fn is_stranger(&self) -> bool {
        self.is_confined() || self.is_entry()
    }

    pub(crate) fn is_entry(&self) -> bool {
        matches!(self.origin, Origin::Entry { .. })
    }

    /// Whether `--trust` covers it.
    pub(crate) fn may_be_trusted(&self) -> bool {
        !self.starts_clean() && !self.is_stranger()
    }

    /// Whether its clean matches start from a template, as far as is known.
    pub(crate) fn forks(&self) -> bool {
        let offers = if self.is_program() {
            self.offers_forks.get().is_some()
        } else {
            !self.starts_clean()
        };
        offers && self.fails_forks.get().is_none()
    }

    pub(super) fn library(&self) -> Option<&Code> {
        if let Kind::Library(library) = &self.kind { Some(&library.code) } else { None }
    }

    /// What a process loads to have it beside other bots, if one can. A submission needs its own folder,
    /// and of two libraries with one name a process would load only the first.
    pub(super) fn in_worker(&self) -> Option<&Code> {
        let is_whole = self.fingerprint.is_none_or(|it| it.others.is_none());
        self.library().filter(|_| is_whole && self.launcher.original.is_none())
    }

    /// The parameters of its one bot, if it must be run to tell them, and so its manifest has none.
    pub(crate) fn ask_params(&self) -> Result<Option<Vec<ParamSpec>>> {
        match &self.kind {
            Kind::Program(program) if !self.is_shipped() => {
                program.params(&self.launcher).map(Some)
            }
            _ => Ok(None),
        }
    }

    /// The files that it runs from and has read. A submission is known by its contents instead.
    pub(crate) fn files(&self) -> Option<&Arc<WatchedFiles>> {
        match &self.kind {
            Kind::Library(library) => library.file.as_ref().map(|file| &file.watched),
            Kind::Program(program) => program.files().ok()?.watched.as_ref(),
        }
    }

    /// Fails if what it runs from is gone, or is no longer what the fingerprint stands for.
    pub(crate) fn verify(&self) -> Result<()> {
        for root in self.launcher.original.iter().map(|original| &original.root) {
            root.metadata()
                .map_err(|why| Error::failure(&format!("go on with {}", root.display()), why))?;
        }
        self.files().map_or(Ok(()), |files| files.verify_code())
    }

    /// What it may do when it is confined, apart from using a workspace. Where a stored league is only read,
    /// it may also read the files that it read in that league.
    pub(crate) fn confinement(&self) -> Confinement {
        let mut own = match &self.kind {
            Kind::Library(library) => library.confinement(),
            Kind::Program(program) => program.confinement(),
        };
        let is_read = self.launcher.supervision.limits.sandbox == Sandbox::AllCode;
        own.grants
            .extend(self.files().filter(|_| is_read).into_iter().flat_map(|it| it.proven_grants()));
        own
    }

    pub(super) fn connect(
        &self,
        launcher: &mut Launcher,
        start: &MatchStart<'_>,
        is_template: bool,
    ) -> Result<Box<dyn Connection>> {
        self.verify()?;
        let confinement = || Confinement { is_template, ..self.confinement() };
        Ok(match &self.kind {
            Kind::Library(library) => Box::new(library.connect(launcher, start, confinement)?),
            Kind::Program(program) => {
                Box::new(program.connect(launcher, start.setup_seed, confinement)?)
            }
        })
    }
}

pub(super) fn library((library, manifest): (Library, Manifest)) -> (Kind, Manifest) {
    (Kind::Library(library.into()), manifest)
}

pub(super) fn program((program, manifest): (Program, Manifest)) -> (Kind, Manifest) {
    (Kind::Program(program.into()), manifest)
}
