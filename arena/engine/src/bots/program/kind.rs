//! A program as a library of one bot. It is taken to play any game, until it refuses one.

use std::path::Path;
use std::sync::OnceLock;
use std::time::Duration;

use arena_core::params::{Kind, ParamSpec};
use arena_core::{AnyGame, Family, Rng, Seed};
use arena_sdk::manifest::{BotInfo, Manifest};

use super::connection::ProgramConnection;
use super::json_lines;
use crate::bots::launcher::Launcher;
use crate::code_files::{ProgramFiles, python};
use crate::error::{Error, Result};
use crate::system::Confinement;
use crate::worker::{Lines, Purpose};

const AXELROD: &str = "axelrod";
const LLM: &str = "llm";
const ACPC: &str = "acpc";

/// The shipped bots whose moves are not the arena's own.
pub(crate) const BRIDGES: [&str; 3] = [AXELROD, LLM, ACPC];

pub(in crate::bots) struct Program {
    name: String,
    /// A bridge has none if there is no Python, which matters only once it is to play.
    files: Result<ProgramFiles, String>,
    /// The time to start and the memory that it has under any limits.
    least: (Duration, u64),
    params: OnceLock<Result<Vec<ParamSpec>, String>>,
}

impl Program {
    pub(in crate::bots) fn new(name: &str, about: &str, files: ProgramFiles) -> (Self, Manifest) {
        Self::of(info(name, about), Ok(files), Default::default())
    }

    fn of(bot: BotInfo, files: Result<ProgramFiles>, least: (Duration, u64)) -> (Self, Manifest) {
        let (name, files) = (bot.name.clone(), files.map_err(|why| why.to_string()));
        (Self { name, files, least, params: OnceLock::new() }, Manifest { bots: vec![bot] })
    }

    /// The strategies of the Axelrod library as one bot, through a bridge to the user's package.
    pub(in crate::bots) fn axelrod() -> (Self, Manifest) {
        let strategy =
            param("strategy", Kind::Text, "The name of its class, such as EvolvedFSM16.");
        let about =
            "The file that botarena writes for a strategy of your own, or one with arguments.";
        let source = ParamSpec { optional: true, ..param("source", Kind::File, about) };
        let about = "A strategy of Axelrod, which you install with `pip install axelrod`.";
        let bot = BotInfo {
            version: "1".into(),
            games: vec!["ipd".into()],
            params: vec![strategy, source],
            ..info(AXELROD, about)
        };
        // What the library itself needs is no strategy's doing. Some make all the others as they start.
        let least = (Duration::from_secs(300), 2 << 30);
        Self::of(bot, ProgramFiles::of_bridge(python::Bridge::Axelrod), least)
    }

    /// Any language model behind an OpenAI-compatible service, through a bridge to the user's `openai` package.
    pub(in crate::bots) fn llm() -> (Self, Manifest) {
        let optional = |own| ParamSpec { optional: true, ..own };
        let preset = |own, default: &str| ParamSpec { default: Some(default.into()), ..own };
        let whole = |min, max| Kind::Integer { min, max };
        let temperature = Kind::Real { min: 0.0, max: 2.0 };
        let params = vec![
            param("model", Kind::Text, "Its name at the service."),
            param("url", Kind::Text, "The service's address, up to /chat/completions."),
            optional(param(
                "key-variable",
                Kind::Text,
                "The key's environment variable. Only OpenAI and this machine get OPENAI_API_KEY unasked.",
            )),
            optional(param(
                "temperature",
                temperature,
                "The temperature of sampling. By default, the service's.",
            )),
            preset(
                param("tokens", whole(1, 1_000_000), "The most that one reply may have."),
                "4096",
            ),
            preset(param("retries", whole(0, 20), "Further tries after an illegal answer."), "2"),
            optional(param("prompt", Kind::File, "Your own words for the model.")),
        ];
        let about =
            "A language model at an OpenAI-compatible service. It needs `pip install openai`.";
        let bot = BotInfo { version: "1".into(), params, repeatable: false, ..info(LLM, about) };
        let least = (Duration::from_secs(60), 1 << 30);
        Self::of(bot, ProgramFiles::of_bridge(python::Bridge::Llm), least)
    }

    /// Any client of the Annual Computer Poker Competition's protocol, through a bridge that is its dealer.
    pub(in crate::bots) fn acpc() -> (Self, Manifest) {
        let client = param(
            "client",
            Kind::LargeFile,
            "The program, which is given a host and a port to call.",
        );
        let arguments =
            param("arguments", Kind::Text, "Arguments to put before the host and the port.");
        let bot = BotInfo {
            version: "1".into(),
            games: vec!["holdem".into()],
            params: vec![client, ParamSpec { optional: true, ..arguments }],
            repeatable: false,
            ..info(ACPC, "A client of the Annual Computer Poker Competition's protocol.")
        };
        Self::of(bot, ProgramFiles::of_bridge(python::Bridge::Acpc), Default::default())
    }

    pub(in crate::bots) fn python_files(script: &Path) -> Result<ProgramFiles> {
        if python::is_game(script) {
            return Err(Error::input("this is a game, not a bot; the game comes first")
                .at(script.display()));
        }
        ProgramFiles::of_python(script)
    }

    pub(in crate::bots) fn files(&self) -> Result<&ProgramFiles> {
        self.files.as_ref().map_err(|why| Error::input(why).at(&self.name))
    }

    /// It is asked in a process that plays no match, so a program that does not expect that comes to no harm.
    pub(in crate::bots) fn params(&self, launcher: &Launcher) -> Result<Vec<ParamSpec>> {
        if self.params.get().is_none() {
            let launcher = &mut launcher.under(&launcher.supervision);
            let asked =
                self.connect(launcher, Rng::new(0).seed(), || self.confinement())?.describe()?;
            self.params.get_or_init(|| asked.map_err(|why| launcher.hide(why)));
        }
        self.params.wait().clone().map_err(Error::Input)
    }

    pub(in crate::bots) fn confinement(&self) -> Confinement {
        let grants = self.files().map(ProgramFiles::grants).unwrap_or_default();
        Confinement { grants, may_start_programs: true, ..Confinement::default() }
    }

    /// Its set-up is all that it does before it reads a line.
    pub(in crate::bots) fn connect(
        &self,
        launcher: &mut Launcher,
        setup_seed: Seed,
        confinement: impl FnOnce() -> Confinement,
    ) -> Result<ProgramConnection> {
        let (files, limits) = (self.files()?, &mut launcher.supervision.limits);
        (limits.startup_time, limits.memory) =
            (limits.startup_time.max(self.least.0), limits.memory.max(self.least.1));
        let mut exec = files.exec("ARENA_PROTOCOL", json_lines::VERSION, limits.memory)?;
        exec.environment.push(("ARENA_SEED".into(), json_lines::number(setup_seed).to_string()));
        let failure_mark = exec.failure_mark.clone();
        let process = launcher.start(Purpose::Exec(exec), confinement, &[])?;
        let lines = Lines { process, failure_mark, longest_mib: 1, files: files.watched.clone() };
        Ok(ProgramConnection::new(lines, self.name.clone()))
    }
}

/// One that is required.
fn param(name: &str, kind: Kind, about: &str) -> ParamSpec {
    let (name, about) = (name.to_owned(), about.to_owned());
    ParamSpec { name, about, kind, default: None, optional: false, evolve: None }
}

fn info(name: &str, about: &str) -> BotInfo {
    BotInfo {
        name: name.to_owned(),
        aliases: Vec::new(),
        version: String::new(),
        about: about.to_owned(),
        games: vec![AnyGame::NAME.to_owned()],
        params: Vec::new(),
        clocked: false,
        repeatable: true,
    }
}
