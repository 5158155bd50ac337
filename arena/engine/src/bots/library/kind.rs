//! A library as a kind of bot.

use std::path::Path;

use arena_results::Origin;
use arena_sdk::manifest::Manifest;

use super::binary::{Binary, Target};
use super::connection::LibraryConnection;
use super::dependencies::{self, LARGEST_LIBRARY_MIB};
use super::hazards::{self, SharedSymbols};
use crate::bots::kind::{BotKind, Connection, Fingerprint, Isolation};
use crate::bots::watched_files::WatchedFiles;
use crate::error::{Error, Result};
use crate::files;
use crate::system::{Confinement, Grant, SharedFile};
use crate::worker::{
    BotSettings, Code, Launch, LibraryBot, Loader, Phase, Process, Purpose, Reply, Request,
    Supervision, WorkerConfig,
};

pub(crate) struct Library {
    code: Code,
    manifest: Manifest,
    origin: Origin,
    fingerprint: Option<Fingerprint>,
    /// Why it cannot share a worker, and what it needs instead.
    hazard: Option<(Isolation, String)>,
    /// What workers load from where it lies.
    in_place: WatchedFiles,
    confinement: Confinement,
    /// What they load otherwise, so that rebuilding the original cannot disturb a league.
    _copy: Option<SharedFile>,
}

impl Library {
    /// The libraries that are linked in. Their manifests are ours, so they are read in place.
    pub(crate) fn shipped() -> Result<Vec<Self>> {
        let open = |code| {
            let manifest = Manifest::parse(&Loader::default().load(&code)?.manifest()?)?;
            let (fingerprint, hazard, in_place, confinement, _copy) = Default::default();
            let origin = Origin::Shipped;
            Ok(Self { code, manifest, origin, fingerprint, hazard, in_place, confinement, _copy })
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
        let (bytes, absolute) = (files::read(path, LARGEST_LIBRARY_MIB)?, files::absolute(path)?);
        let unusable = |reason: String| Error::input(reason).at(path.display());
        let binary = Binary::read(&bytes, Target::HERE).map_err(unusable)?;
        let symbol = binary.plugin_symbol().map_err(unusable)?;
        // Its own folder is that of the file to which any links lead.
        let real = path.canonicalize().map_err(|why| unusable(why.to_string()))?;
        let bundled = dependencies::bundled(&real, &binary);
        let binaries = Vec::from_iter([&binary].into_iter().chain(bundled.iter().map(|it| &it.1)));

        let copy = (!dependencies::needs_its_place(&binary)).then(|| SharedFile::frozen(&bytes));
        let failed = |error| Error::failure(&format!("copy {}", path.display()), error);
        let copy = copy.transpose().map_err(failed)?;
        let (mut in_place, mut others) = (WatchedFiles::default(), blake3::Hasher::new());
        let mut confinement = Confinement::default();
        for file in bundled.iter().map(|it| &it.0).chain(copy.is_none().then_some(&real)) {
            let hash = in_place.pin(file).map_err(|why| Error::input(why).at(file.display()))?;
            others.update(hash.as_bytes());
            confinement.grants.push(Grant::Read(file.clone()));
        }
        let code = Code::File {
            path: copy.as_ref().map_or(real, SharedFile::path),
            is_copy: copy.is_some(),
            symbol,
            may_set_mode: binary.may_set_mode,
            shadows_ours: hazards::shadows_ours(&binaries),
        };
        let listed = describe(start(&code, &confinement, supervision, &[])?)?;
        let others = (!bundled.is_empty()).then(|| others.finalize());
        Ok(Self {
            manifest: listed.and_then(|json| Manifest::parse(&json)).map_err(unusable)?,
            code,
            origin: Origin::File(absolute),
            fingerprint: Some(Fingerprint { named: blake3::hash(&bytes), others }),
            hazard: hazards::hazard(path, &binaries, shared),
            in_place,
            confinement,
            _copy: copy,
        })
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
        self.fingerprint
    }

    fn verify(&self) -> Result<()> {
        self.in_place.verify()
    }

    fn isolation(&self) -> Isolation {
        self.hazard.as_ref().map_or(Isolation::Shared, |hazard| hazard.0)
    }

    fn reason_for_isolation(&self) -> Option<&str> {
        self.hazard.as_ref().map(|hazard| hazard.1.as_str())
    }

    fn confinement(&self) -> Confinement {
        self.confinement.clone()
    }

    fn code(&self) -> Option<&Code> {
        Some(&self.code)
    }

    fn launch(
        &self,
        supervision: &Supervision,
        config: &WorkerConfig,
        settings: &BotSettings,
    ) -> Result<Box<dyn Connection>> {
        let bot = LibraryBot { code: self.code.clone(), settings: settings.clone() };
        let setup = [Request::Open(config.clone()), Request::Bots(vec![Some(bot)])];
        let process = start(&self.code, &self.confinement, supervision, &setup)?;
        Ok(Box::new(LibraryConnection { process, is_confined: supervision.limits.sandbox }))
    }
}

fn start(
    code: &Code,
    confinement: &Confinement,
    supervision: &Supervision,
    setup: &[Request<'_>],
) -> Result<Process> {
    let confinement = supervision.limits.sandbox.then(|| confinement.clone());
    Process::start(
        supervision,
        &Launch { purpose: Purpose::Library(code.clone()), confinement },
        setup,
    )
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
