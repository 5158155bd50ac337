//! Opens a library or a module of bots, and starts workers for them.

use std::path::Path;

use arena_sdk::manifest::Manifest;

use super::connection::LibraryConnection;
use super::module;
use crate::bots::launcher::Launcher;
use crate::bots::runtime::MatchStart;
use crate::code_files::{Binary, LibraryFile, is_module_name};
use crate::error::{Error, Result};
use crate::games::GameSource;
use crate::limits::Limits;
use crate::system::{Confinement, Grant};
use crate::worker::{BotSettings, Code, Loader, Phase, Purpose, Reply, Request, WorkerConfig};

pub(in crate::bots) struct Library {
    pub(in crate::bots) code: Code,
    /// `None` if it is linked in.
    pub(in crate::bots) file: Option<LibraryFile>,
}

impl Library {
    /// Its manifest is ours, so it is read in place.
    pub(in crate::bots) fn shipped(code: Code) -> Result<(Self, Manifest)> {
        let manifest = Loader::default()
            .load(&code)
            .and_then(|it| Manifest::parse(&it.manifest(Limits::default())?));
        let manifest =
            manifest.map_err(|reason| Error::failure("read a shipped plugin", reason))?;
        Ok((Self { code, file: None }, manifest))
    }

    /// Checks the file without running it, then has a worker load it and list its bots.
    pub(in crate::bots) fn open(path: &Path, launcher: &mut Launcher) -> Result<(Self, Manifest)> {
        let file = if is_module_name(path) {
            *launcher = Launcher::of_module(&launcher.supervision);
            module::open(path, &launcher.supervision)?
        } else {
            LibraryFile::open(path, Binary::plugin_symbol)?
        };
        let library = Self { code: file.code.clone(), file: Some(file) };
        let purpose = Purpose::Library { bot: library.code.clone(), game: None };
        let mut worker = launcher.start(purpose, || library.confinement(), &[])?;
        let listed =
            match worker.ask(&Request::Describe(launcher.supervision.limits), Phase::StartUp) {
                Ok(Reply::Manifest(json)) => Manifest::parse(&json),
                Ok(Reply::Broken(reason)) => Err(reason),
                other => {
                    let fault = other.err().unwrap_or_else(|| worker.confused()).into_fault()?;
                    Err(format!("loading it failed: {}", fault.detail))
                }
            };
        Ok((library, listed.map_err(|reason| Error::input(reason).at(path.display()))?))
    }

    pub(in crate::bots) fn confinement(&self) -> Confinement {
        let grants = self.file.iter().flat_map(|file| file.grants.clone()).collect();
        Confinement { grants, ..Confinement::default() }
    }

    pub(in crate::bots) fn connect(
        &self,
        launcher: &mut Launcher,
        start: &MatchStart<'_>,
        confinement: impl FnOnce() -> Confinement,
    ) -> Result<LibraryConnection> {
        let config = start.context.config.as_ref();
        config.game.verify()?;
        let (game, of_game) = config.game.for_a_bot();
        let library = match game.source() {
            Some(GameSource::Library(code)) => Some(code.clone()),
            _ => None,
        };
        let confinement = || {
            let mut own = confinement();
            let large_files = start.settings.into_iter().flat_map(BotSettings::large_files);
            own.grants.extend(of_game.into_iter().chain(large_files.map(Grant::Read)));
            own
        };
        let has_game_library = library.is_some();
        let purpose = Purpose::Library { bot: self.code.clone(), game: library };
        let open = Request::Open(Box::new(WorkerConfig { game, ..*config }));
        let process = launcher.start(purpose, confinement, &[open])?;
        Ok(LibraryConnection::new(process, launcher.is_confined, has_game_library))
    }
}
