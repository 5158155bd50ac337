//! A built submission as a kind of bot: a library or a program, which is known by its contents.

use std::path::PathBuf;

use arena_core::params::ParamSpec;
use arena_core::referee::Stop;
use arena_results::Origin;
use arena_sdk::manifest::Manifest;

use super::cache::BuiltCopy;
use super::recipe::ProductCode;
use crate::bots::kind::{BotKind, Connection, Isolation, MatchStart};
use crate::bots::library::{Library, SharedSymbols};
use crate::bots::program::Program;
use crate::code_files::{Fingerprint, ProgramFiles};
use crate::error::{Error, Result};
use crate::system::Confinement;
use crate::worker::{BotSettings, Code, Supervision, WorkerConfig};

/// The share of a bot's memory that Java may take for its heap. The rest is for Java itself.
const HEAP_PERCENT: u32 = 60;

pub(crate) struct Submission {
    inner: Box<dyn BotKind>,
    origin: Origin,
    contents: blake3::Hash,
    /// Where it runs.
    pub(crate) folder: PathBuf,
    /// Which of its bots is meant, if it says, and that one's parameters.
    pub(crate) bot: Option<String>,
    pub(crate) params: Vec<(String, String)>,
}

impl Submission {
    /// A program is given `name`. Errors are for its author, and name no place on this machine.
    pub(crate) fn open(
        copy: &BuiltCopy,
        name: &str,
        origin: Origin,
        supervision: &Supervision,
        shared: &mut SharedSymbols,
    ) -> Result<Self> {
        let (root, product) = (&copy.root, copy.product.clone());
        let folder = root.join(&product.folder);
        let program = |files: Result<ProgramFiles>| {
            Ok(Box::new(Program::new(
                supervision,
                name,
                "A program that was handed in.",
                origin.clone(),
                files?.within(root),
            )) as Box<dyn BotKind>)
        };
        let inner = match &product.code {
            ProductCode::Library(file) => Library::open(&folder.join(file), supervision, shared)
                .map(|it| Box::new(it.running_in(root, &folder)) as _),
            ProductCode::Python(script) => program(Program::python_files(&folder.join(script))),
            ProductCode::Command(line) => program(ProgramFiles::of_copy(line, &folder)),
            ProductCode::Java(class) => {
                // Java would size its heap by the machine's memory, and write a file of statistics.
                let memory = supervision.limits.memory.min(1 << 40);
                let options = format!(
                    "-XX:MaxRAM={memory} -XX:MaxRAMPercentage={HEAP_PERCENT} -XX:+UseSerialGC -XX:-UsePerfData"
                );
                program(ProgramFiles::of_copy(
                    &format!("java {options} -Dfile.encoding=UTF-8 -cp . {class}"),
                    &folder,
                ))
            }
        };
        let inner = inner.map_err(|error| match error {
            Error::Input(reason) => Error::Input(copy.hide_place(&reason)),
            other => other,
        })?;
        Ok(Self {
            inner,
            origin,
            contents: copy.contents,
            folder,
            bot: product.bot,
            params: product.params,
        })
    }
}

impl BotKind for Submission {
    fn manifest(&self) -> &Manifest {
        self.inner.manifest()
    }

    fn ask_params(&self) -> Result<Option<Vec<ParamSpec>>> {
        self.inner.ask_params()
    }

    fn origin(&self) -> Origin {
        self.origin.clone()
    }

    /// Not of what was built, so that it is the same on every machine.
    fn fingerprint(&self) -> Option<Fingerprint> {
        Some(Fingerprint { named: self.contents, others: None })
    }

    /// A bot that is not confined may change its copy, as it may any file.
    fn verify(&self) -> Result<()> {
        let missing = |why| Error::failure(&format!("go on with {}", self.folder.display()), why);
        self.folder.metadata().map(drop).map_err(missing)
    }

    fn isolation(&self) -> Isolation {
        self.inner.isolation()
    }

    fn reason_for_isolation(&self) -> Option<&str> {
        self.inner.reason_for_isolation()
    }

    fn confinement(&self) -> Confinement {
        self.inner.confinement()
    }

    fn code(&self) -> Option<&Code> {
        self.inner.code()
    }

    fn launch(
        &self,
        supervision: &Supervision,
        config: &WorkerConfig,
        settings: &BotSettings,
    ) -> Result<Box<dyn Connection>> {
        self.inner.launch(supervision, config, settings)
    }

    fn launch_template(
        &self,
        supervision: &Supervision,
        config: &WorkerConfig,
        settings: &BotSettings,
        rehearsal: MatchStart<'_>,
    ) -> Result<Option<Box<dyn Connection>>, Stop> {
        self.inner.launch_template(supervision, config, settings, rehearsal)
    }
}
