//! The flags that several commands have.

use std::path::PathBuf;

use arena_engine::flags::Switch;
pub(crate) use arena_engine::flags::{jobs, number, one_of, seed};
use arena_engine::{
    BotSources, BuildOptions, Clock, Engine, Error, FuelLimit, GameFinder, InputText, Limits,
    LimitsSpec, MemoryLimit, PluginFolder, Result, TimeLimit,
};
use arena_results::render::Format;
use arena_results::render::printable;
use arena_scoring::Score;
use arena_web::Presentation;
use clap::{Args, ValueHint};

/// Names further folders of libraries, separated by colons.
const FOLDERS_VARIABLE: &str = "ARENA_PLUGINS";

#[derive(Debug, Default, Args)]
pub(crate) struct LimitArgs {
    /// Time for one move, such as 500ms [default: 1s]
    #[arg(long, value_name = "TIME")]
    move_time: Option<TimeLimit>,

    /// Time for all of a bot's moves in one match [default: 10m]
    #[arg(long, value_name = "TIME")]
    match_time: Option<TimeLimit>,

    /// A bank of time for each match and what each move adds, such as 10s+100ms. --move-time and --match-time then have no default
    #[arg(long, value_name = "BANK+INCREMENT")]
    clock: Option<Clock>,

    /// Work for each call to a WebAssembly bot, such as 50M [default: 2G for each second of move time]
    #[arg(long, value_name = "N")]
    fuel: Option<FuelLimit>,

    /// Time for loading or constructing a bot [default: 10s]
    #[arg(long, value_name = "TIME")]
    startup_time: Option<TimeLimit>,

    /// Memory for each bot, such as 256MiB [default: 1GiB]
    #[arg(long, value_name = "SIZE")]
    memory: Option<MemoryLimit>,

    /// Confine every bot of yours, as entries are
    #[arg(long, switch())]
    sandbox: Option<bool>,

    /// Run entries too with all your rights
    #[arg(long, switch(), conflicts_with = "sandbox")]
    no_sandbox: Option<bool>,

    /// Build the folders and zips that are in C, C++ or Rust as WebAssembly modules
    #[arg(long, switch())]
    wasm: Option<bool>,

    /// Reuse your bots' processes, if they keep nothing between matches. The arena checks a sample of matches
    #[arg(long, switch())]
    trust: Option<bool>,
}

impl LimitArgs {
    /// These, and `others` for the rest.
    pub(crate) fn or(&self, others: LimitsSpec) -> LimitsSpec {
        LimitsSpec {
            move_time: self.move_time.or(others.move_time),
            match_time: self.match_time.or(others.match_time),
            startup_time: self.startup_time.or(others.startup_time),
            memory: self.memory.or(others.memory),
            sandbox: self.sandbox.or(others.sandbox.filter(|_| self.no_sandbox != Some(true))),
            no_sandbox: self
                .no_sandbox
                .or(others.no_sandbox.filter(|_| self.sandbox != Some(true))),
            trust: self.trust.or(others.trust),
            clock: self.clock.or(others.clock),
            fuel: self.fuel.or(others.fuel),
            wasm: self.wasm.or(others.wasm),
        }
    }

    /// Fails if a file has both keys. `place` is that of the later one.
    pub(crate) fn require_consistent(&self, place: &str) -> Result<()> {
        match [self.sandbox, self.no_sandbox] == [Some(true); 2] {
            true => Err(Error::input("`sandbox` and `no-sandbox` cannot both hold").at(place)),
            false => Ok(()),
        }
    }

    pub(crate) fn or_usual(&self) -> Limits {
        self.or(LimitsSpec::default()).or(Limits::default())
    }
}

#[derive(Debug, Default, Args)]
pub(crate) struct PluginArgs {
    /// Add the games in a folder, and the bots of its libraries and modules, as ARENA_PLUGINS does
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    pub(crate) plugins: Vec<PathBuf>,

    /// Enter a program that speaks JSON Lines, as in 'mine=python3 bot.py'
    #[arg(long, value_name = "NAME=COMMAND")]
    pub(crate) exec: Vec<InputText>,

    /// Time for building a bot that is a folder or a zip [default: 5m]
    #[arg(long, value_name = "TIME")]
    build_time: Option<TimeLimit>,
}

impl PluginArgs {
    /// Those of the environment, and then these.
    pub(crate) fn sources(&self) -> BotSources {
        let variable = std::env::var_os(FOLDERS_VARIABLE).unwrap_or_default();
        // An empty entry must not come to mean the current folder.
        let listed = std::env::split_paths(&variable).filter(|path| !path.as_os_str().is_empty());
        let listed = listed.map(|path| PluginFolder { path, place: Some(FOLDERS_VARIABLE.into()) });
        let own = self.plugins.iter().map(|path| PluginFolder { path: path.clone(), place: None });
        let builds = BuildOptions { time: self.build_time, ..BuildOptions::default() };
        BotSources { plugins: listed.chain(own).collect(), exec: self.exec.clone(), builds }
    }

    /// What finds a game, whose bots will be under `limits`.
    pub(crate) fn games(&self, engine: &Engine, limits: Limits) -> GameFinder {
        GameFinder::new(engine, &self.sources().plugins, limits)
    }
}

#[derive(Clone, Copy, Debug, Default, Args)]
pub(crate) struct FormatArgs {
    /// How to print the results [default: table]
    #[arg(long, ignore_case = true, value_parser = one_of(&Format::ALL, Format::name))]
    pub(crate) format: Option<Format>,
}

impl FormatArgs {
    pub(crate) fn format(self) -> Format {
        self.format.unwrap_or(Format::Table)
    }
}

/// What clap says is wrong, without its advice on usage.
pub(crate) fn reason(error: &clap::Error) -> String {
    let text = error.to_string();
    let reason = text.split("\n\nUsage:").next().unwrap_or_default().split("\n\nFor more").next();
    reason.unwrap_or_default().trim_start_matches("error: ").trim_end().to_owned()
}

/// How a league's pages look, in a report and on a server.
#[derive(Debug, Args)]
pub(crate) struct PresentationArgs {
    /// The heading [default: the game]
    #[arg(long, value_name = "TEXT")]
    title: Option<String>,

    /// What to rank a league by [default: its own score]
    #[arg(long, ignore_case = true, value_parser = one_of(&Score::ALL, Score::name))]
    score: Option<Score>,

    /// Give a league's seed, from which every deal follows [default: unless it has entries or --sandbox]
    #[arg(long, switch())]
    show_seed: Option<bool>,

    /// Give students' names and ids [default: an alias for each]
    #[arg(long, switch())]
    show_names: Option<bool>,
}

impl PresentationArgs {
    pub(crate) fn chosen(&self) -> Presentation {
        let title = self.title.as_deref().filter(|title| !title.trim().is_empty()).map(printable);
        Presentation {
            title,
            score: self.score,
            shows_seed: self.show_seed,
            shows_names: self.show_names == Some(true),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_no_sandbox_frees_the_entries_and_each_flag_undoes_itself() {
        use arena_engine::Sandbox::{Entries, Everybody, Nobody};
        for (sandbox, no_sandbox, earlier, wanted) in [
            (None, Some(true), Everybody, Nobody),
            (Some(true), None, Nobody, Everybody),
            (Some(false), None, Entries, Entries),
            (Some(false), None, Everybody, Entries),
            (None, Some(false), Nobody, Entries),
            (None, Some(false), Everybody, Everybody),
        ] {
            let flags = LimitArgs { sandbox, no_sandbox, ..LimitArgs::default() };
            let earlier = Limits { sandbox: earlier, ..Limits::default() };
            // As a file says it, and as a league has stored it.
            assert_eq!(flags.or(earlier.into()).or(Limits::default()).sandbox, wanted);
            assert_eq!(flags.or(LimitsSpec::default()).or(earlier).sandbox, wanted);
        }
    }
}
