//! Runs the built arena in a folder of its own, as a user would.

#![allow(dead_code, reason = "each test program uses a part")]

pub(crate) mod archives;
pub(crate) mod c;
pub(crate) mod cargo;
pub(crate) mod html;
pub(crate) mod misdeeds;
pub(crate) mod mutants;
pub(crate) mod python;
pub(crate) mod server;
pub(crate) mod service;
pub(crate) mod wasm;

use std::ffi::OsString;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::sync::LazyLock;

use serde_json::Value;

const PROGRAM: &str = env!("CARGO_BIN_EXE_arena");

/// The `PATH`, with the real Python first. A version manager's stand-in takes longer to start than most
/// tests take to run.
pub(crate) static SEARCH_PATH: LazyLock<OsString> = LazyLock::new(|| {
    let asked = Command::new("python3").args(["-c", "import sys; print(sys.executable)"]).output();
    let python = PathBuf::from(Ran::from(asked.unwrap()).stdout.trim_end());
    let inherited = std::env::var_os("PATH").unwrap();
    let folders =
        python.parent().map(PathBuf::from).into_iter().chain(std::env::split_paths(&inherited));
    std::env::join_paths(folders).unwrap()
});

pub(crate) fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

/// A file that cargo built beside the arena, such as `examples/librogue.so`.
pub(crate) fn built(name: &str) -> PathBuf {
    let path = Path::new(PROGRAM).with_file_name(name);
    assert!(path.exists(), "{} is missing; `cargo test` builds it", path.display());
    path
}

/// The line of `bot` in a league's JSON.
pub(crate) fn line<'a>(league: &'a Value, bot: &str) -> &'a Value {
    let mut lines = league["standings"].as_array().unwrap().iter();
    lines.find(|line| line["bot"] == bot).unwrap_or_else(|| panic!("no {bot} in {league:#}"))
}

/// The result of `bot` against `opponent` in a league's JSON.
pub(crate) fn pair<'a>(league: &'a Value, bot: &str, opponent: &str) -> &'a Value {
    let mut pairs = league["pairs"].as_array().unwrap().iter();
    pairs.find(|pair| pair["bot"] == bot && pair["opponent"] == opponent).unwrap()
}

#[derive(Debug)]
pub(crate) struct Ran {
    pub(crate) status: Option<i32>,
    pub(crate) stdout: String,
    pub(crate) stderr: String,
}

impl From<Output> for Ran {
    fn from(output: Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self {
            status: output.status.code(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }
}

/// An empty folder, removed on drop. Arguments are written as in a shell.
pub(crate) struct Folder(tempfile::TempDir);

impl Folder {
    pub(crate) fn new() -> Self {
        Self(tempfile::Builder::new().prefix("arena onça ").tempdir().unwrap())
    }

    /// A folder in which `examples` leads to the repository's.
    pub(crate) fn with_examples() -> Self {
        let folder = Self::new();
        std::os::unix::fs::symlink(repository().join("examples"), folder.path("examples")).unwrap();
        folder
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub(crate) fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), contents).unwrap();
    }

    pub(crate) fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.path(name)).unwrap()
    }

    pub(crate) fn copy(&self, from: &Path, name: &str) {
        self.write(name, std::fs::read(from).unwrap());
    }

    pub(crate) fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(PROGRAM);
        command.args(shlex::split(arguments).unwrap()).current_dir(self.0.path());
        command
            .env("ARENA_CACHE", self.path(".cache"))
            .env("PATH", &*SEARCH_PATH)
            .env_remove("ARENA_PLUGINS")
            .stdin(Stdio::null());
        command.stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub(crate) fn run(&self, arguments: &str) -> Ran {
        self.command(arguments).output().unwrap().into()
    }

    /// Runs a command that reads `typed` from its standard input.
    pub(crate) fn type_into(&self, arguments: &str, typed: &str) -> Ran {
        let mut child = self.command(arguments).stdin(Stdio::piped()).spawn().unwrap();
        child.stdin.take().unwrap().write_all(typed.as_bytes()).unwrap();
        child.wait_with_output().unwrap().into()
    }

    /// Runs a command that must succeed.
    #[track_caller]
    pub(crate) fn ok(&self, arguments: &str) -> Ran {
        let ran = self.run(arguments);
        assert_eq!(ran.status, Some(0), "arena {arguments}: {}", ran.stderr);
        ran
    }

    #[track_caller]
    pub(crate) fn json(&self, arguments: &str) -> Value {
        serde_json::from_str(&self.ok(&format!("{arguments} --format json")).stdout).unwrap()
    }

    /// Checks that a command is refused as bad input, with `reason` in its message.
    #[track_caller]
    pub(crate) fn refuses(&self, arguments: &str, reason: &str) {
        let ran = self.run(arguments);
        assert!(ran.status == Some(2) && ran.stderr.contains(reason), "arena {arguments}: {ran:?}");
    }
}

impl Folder {
    /// A folder that holds the library of misbehaving bots as `rogue.so`.
    pub(crate) fn with_rogue() -> Self {
        let folder = Self::new();
        folder.copy(&built("examples/librogue.so"), "rogue.so");
        folder
    }
}
