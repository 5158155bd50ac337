//! A library as a kind of bot.

use std::path::{Path, PathBuf};

use arena_core::referee::Stop;
use arena_results::Origin;
use arena_sdk::manifest::Manifest;

use super::connection::LibraryConnection;
use super::hazards::{self, SharedSymbols};
use crate::bots::kind::{BotKind, Connection, Isolation, MatchStart};
use crate::code_files::{Binary, Fingerprint, LibraryFile};
use crate::error::{Error, Result};
use crate::files;
use crate::games::GameSource;
use crate::system::{Confinement, Grant};
use crate::worker::{
    BotSettings, Code, Launch, LibraryBot, Loader, Phase, Process, Purpose, Reply, Request,
    Supervision, WorkerConfig,
};

pub(crate) struct Library {
    code: Code,
    manifest: Manifest,
    origin: Origin,
    /// Why it cannot share a worker, and what it needs instead.
    hazard: Option<(Isolation, String)>,
    /// `None` if it is linked in.
    file: Option<LibraryFile>,
    /// A submission's private copy and the folder in which it runs, if it may read files there.
    home: Option<[PathBuf; 2]>,
}

impl Library {
    /// The libraries that are linked in. Their manifests are ours, so they are read in place.
    pub(crate) fn shipped() -> Result<Vec<Self>> {
        let open = |code| {
            let manifest = Manifest::parse(&Loader::default().load(&code)?.manifest()?)?;
            Ok(Self {
                code,
                manifest,
                origin: Origin::Shipped,
                hazard: None,
                file: None,
                home: None,
            })
        };
        let libraries: Result<_, String> = Code::all_shipped().map(open).collect();
        libraries.map_err(|reason| Error::failure("read a shipped plugin", reason))
    }

    /// Checks the file without running it, then has a worker load it and list its bots.
    pub(crate) fn open(
        path: &Path,
        supervision: &Supervision,
        shared: &mut SharedSymbols,
    ) -> Result<Self> {
        let file = LibraryFile::open(path, Binary::plugin_symbol)?;
        let purpose = Purpose::Library { bot: file.code.clone(), game: None, folder: None };
        let confinement = Confinement { grants: file.grants.clone(), ..Confinement::default() };
        let listed = describe(start(purpose, confinement, supervision, &[])?)?;
        let manifest = listed.and_then(|json| Manifest::parse(&json));
        Ok(Self {
            manifest: manifest.map_err(|reason| Error::input(reason).at(path.display()))?,
            code: file.code.clone(),
            origin: Origin::File(files::absolute(path)?),
            hazard: hazards::hazard(path, &file.binaries, shared),
            file: Some(file),
            home: None,
        })
    }

    /// Has it run in a `folder` of its private copy at `root`. That takes a process of its own, so it is
    /// spared if it has no way to open a file, or no other file.
    pub(in crate::bots) fn running_in(self, root: &Path, folder: &Path) -> Self {
        let mut imports =
            self.file.iter().flat_map(|file| &file.binaries).flat_map(|binary| &binary.imports);
        let opens_files = imports.any(|name| name.contains("open") || name.contains("fstream"));
        let has_others = folder != root || root.read_dir().is_ok_and(|entries| entries.count() > 1);
        Self { home: (opens_files && has_others).then(|| [root.into(), folder.into()]), ..self }
    }

    fn connect(
        &self,
        supervision: &Supervision,
        config: &WorkerConfig,
        settings: &BotSettings,
        mut confinement: Confinement,
    ) -> Result<Box<LibraryConnection>> {
        let bot = LibraryBot { code: self.code.clone(), settings: settings.clone() };
        config.game.verify()?;
        let (game, grants) = config.game.for_a_bot();
        confinement
            .grants
            .extend(grants.into_iter().chain(settings.large_files().map(Grant::Read)));
        let library = match game.source() {
            Some(GameSource::Library(code)) => Some(code.clone()),
            _ => None,
        };
        let has_game_library = library.is_some();
        let setup = [
            Request::Open(Box::new(WorkerConfig { game, ..*config })),
            Request::Bots(vec![Some(bot)]),
        ];
        let folder = self.home.as_ref().map(|[_, folder]| folder.clone());
        let purpose = Purpose::Library { bot: self.code.clone(), game: library, folder };
        Ok(Box::new(LibraryConnection {
            process: start(purpose, confinement, supervision, &setup)?,
            is_confined: supervision.limits.sandbox,
            has_game_library,
            look_ahead: None,
        }))
    }
}

impl BotKind for Library {
    fn manifest(&self) -> &Manifest {
        &self.manifest
    }

    fn origin(&self) -> Origin {
        self.origin.clone()
    }

    fn fingerprint(&self) -> Option<Fingerprint> {
        self.file.as_ref().map(|file| file.fingerprint)
    }

    fn verify(&self) -> Result<()> {
        self.file.iter().try_for_each(LibraryFile::verify)
    }

    fn isolation(&self) -> Isolation {
        let least = if self.home.is_some() { Isolation::OwnProcess } else { Isolation::Shared };
        self.hazard.as_ref().map_or(least, |hazard| hazard.0)
    }

    fn reason_for_isolation(&self) -> Option<&str> {
        self.hazard.as_ref().map(|hazard| hazard.1.as_str())
    }

    fn confinement(&self) -> Confinement {
        let home = self.home.iter().map(|[root, _]| Grant::Read(root.clone()));
        let grants = self.file.iter().flat_map(|file| file.grants.clone()).chain(home).collect();
        Confinement { grants, ..Confinement::default() }
    }

    fn code(&self) -> Option<&Code> {
        self.home.is_none().then_some(&self.code)
    }

    fn launch(
        &self,
        supervision: &Supervision,
        config: &WorkerConfig,
        settings: &BotSettings,
    ) -> Result<Box<dyn Connection>> {
        Ok(self.connect(supervision, config, settings, self.confinement())?)
    }

    fn launch_template(
        &self,
        supervision: &Supervision,
        config: &WorkerConfig,
        settings: &BotSettings,
        rehearsal: MatchStart<'_>,
    ) -> Result<Option<Box<dyn Connection>>, Stop> {
        let binaries = self.file.as_ref().map_or(&[][..], |file| &file.binaries);
        if self.isolation() == Isolation::FreshProcess || hazards::seeds_itself(binaries) {
            return Ok(None);
        }
        let confinement = Confinement { is_template: true, ..self.confinement() };
        let mut template = self.connect(supervision, config, settings, confinement)?;
        template.set_up(rehearsal)?;
        Ok(Some(template))
    }
}

fn start(
    purpose: Purpose,
    confinement: Confinement,
    supervision: &Supervision,
    setup: &[Request<'_>],
) -> Result<Process> {
    let confinement = supervision.limits.sandbox.then_some(confinement);
    Process::start(supervision, &Launch { purpose, confinement }, setup)
}

/// The manifest of the worker's library, or why it has none.
fn describe(mut worker: Process) -> Result<Result<String, String>> {
    let stop = match worker.ask(&Request::Describe, Phase::StartUp) {
        Ok(Reply::Manifest(json)) => return Ok(Ok(json)),
        Ok(Reply::Broken(reason)) => return Ok(Err(reason)),
        Ok(_) => worker.confused(),
        Err(stop) => stop,
    };
    Ok(Err(format!("loading it failed: {}", stop.into_fault()?.detail)))
}
