//! The strategies of the Axelrod library as one shipped bot, through a bridge to the user's package.

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use arena_core::params::{Kind, ParamSpec};
use arena_results::Origin;
use arena_sdk::manifest::{BotInfo, Manifest};

use super::connection::ProgramConnection;
use crate::bots::kind::{BotKind, Connection, Isolation};
use crate::code_files::python::Bridge;
use crate::code_files::{Fingerprint, ProgramFiles};
use crate::error::{Error, Result};
use crate::limits::Limits;
use crate::system::Confinement;
use crate::worker::{BotSettings, Supervision, WorkerConfig};

/// What the library itself needs is no strategy's doing. Some strategies make all the others as they start.
const STARTUP_TIME: Duration = Duration::from_secs(300);
const MEMORY: u64 = 2 << 30;

pub(crate) struct Axelrod {
    manifest: Manifest,
    /// Found when it is first needed, since Python need not be there.
    files: OnceLock<Result<ProgramFiles, String>>,
}

impl Axelrod {
    pub(crate) fn new() -> Self {
        let strategy = ParamSpec {
            name: "strategy".into(),
            about: "The name of its class, such as EvolvedFSM16.".into(),
            kind: Kind::Text,
            default: None,
            optional: false,
            evolve: None,
        };
        let bot = BotInfo {
            name: "axelrod".into(),
            aliases: Vec::new(),
            version: "1".into(),
            about: "A strategy of Axelrod, which you install with `pip install axelrod`.".into(),
            games: vec!["ipd".into()],
            params: vec![strategy],
            clocked: false,
            takes_limits: false,
        };
        Self { manifest: Manifest { bots: vec![bot] }, files: OnceLock::new() }
    }

    fn files(&self) -> Result<&ProgramFiles> {
        let find = || ProgramFiles::of_bridge(Bridge::Axelrod).map_err(|why| why.to_string());
        self.files.get_or_init(find).as_ref().map_err(|why| Error::input(why).at("axelrod"))
    }
}

impl BotKind for Axelrod {
    fn manifest(&self) -> &Manifest {
        &self.manifest
    }

    fn origin(&self) -> Origin {
        Origin::Shipped
    }

    fn fingerprint(&self) -> Option<Fingerprint> {
        None
    }

    fn verify(&self) -> Result<()> {
        self.files().map(drop)
    }

    fn isolation(&self) -> Isolation {
        Isolation::OwnProcess
    }

    fn shares_processes(&self) -> bool {
        true
    }

    fn confinement(&self) -> Confinement {
        let grants = self.files().map(ProgramFiles::grants).unwrap_or_default();
        Confinement { grants, may_start_programs: true, is_template: false }
    }

    fn launch(
        &self,
        supervision: &Supervision,
        _: &WorkerConfig,
        _: &BotSettings,
    ) -> Result<Box<dyn Connection>> {
        let own = supervision.limits;
        let limits = Limits {
            startup_time: own.startup_time.max(STARTUP_TIME),
            memory: own.memory.max(MEMORY),
            ..own
        };
        let (supervision, bot) =
            (Supervision { limits, ..supervision.clone() }, &self.manifest.bots[0]);
        let connection = ProgramConnection::launch(
            &supervision,
            self.files()?,
            self.confinement(),
            &bot.name,
            Arc::default(),
        )?;
        Ok(Box::new(connection))
    }
}
