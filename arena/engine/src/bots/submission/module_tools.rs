//! Finds the compilers that make WebAssembly modules, or says what to install.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::{LazyLock, Once};

use arena_portable::command_line;

use crate::code_files::python;
use crate::error::Result;
use crate::files;
use crate::system::Grant;

/// As much as a library has.
const STACK: usize = 8 << 20;

/// The first has `println!` and the clocks.
const RUST_TARGETS: [&str; 2] = ["wasm32-wasip1", "wasm32-unknown-unknown"];

fn output_of(command: &mut Command) -> Option<String> {
    let output = command.current_dir("/").stdin(Stdio::null()).output().ok();
    String::from_utf8(output.filter(|it| it.status.success())?.stdout).ok()
}

/// The first of Rust's targets that is installed.
pub(super) fn rust_target() -> Result<&'static str, String> {
    static FOUND: LazyLock<Option<&str>> = LazyLock::new(|| {
        RUST_TARGETS.into_iter().find(|target| {
            let libraries = output_of(Command::new("rustc").args([
                "--print",
                "target-libdir",
                "--target",
                target,
            ]));
            libraries.is_some_and(|folder| Path::new(folder.trim()).is_dir())
        })
    });
    FOUND.ok_or_else(|| {
        format!(
            "a module in Rust needs Rust's target for it; install that with `rustup target add {}`",
            RUST_TARGETS[0]
        )
    })
}

pub(super) fn cargo_command(target: &str) -> String {
    format!(
        "cargo rustc --lib --release --quiet --target {target} --target-dir target -- -C link-arg=-zstack-size={STACK}"
    )
}

/// Zig, as a compiler of C or of C++. It brings the C library for WASI, and builds that at its first use.
#[derive(Clone)]
pub(super) struct Zig {
    program: PathBuf,
    library: PathBuf,
    is_cpp: bool,
}

impl Zig {
    pub(super) fn find(is_cpp: bool) -> Result<Self, String> {
        static FOUND: LazyLock<Option<[PathBuf; 2]>> = LazyLock::new(|| {
            let of_python = || {
                output_of(Command::new(python::interpreter().ok()?).args(["-m", "ziglang", "env"]))
            };
            let facts = output_of(Command::new("zig").arg("env")).or_else(of_python)?;
            // They are JSON or Zig's own notation, by its version.
            let fact = |name| {
                let line = facts.lines().find(|line| line.contains(name))?;
                Some(Path::new("/").join(line.rsplit('"').nth(1)?.replace(r"\\", r"\")))
            };
            Some([fact("zig_exe")?, fact("lib_dir")?])
        });
        let [program, library] = FOUND.clone().ok_or(
            "a module in C or C++ needs Zig's compiler; install that with `pip install ziglang`, or put `zig` on the path",
        )?;
        Ok(Self { program, library, is_cpp })
    }

    fn arguments(&self) -> String {
        // WASI has no exceptions, and only an imitation of `clock`. Zig would leave out `assert`.
        let compiler = if self.is_cpp { "c++ -fno-exceptions" } else { "cc" };
        format!(
            "{compiler} -target wasm32-wasi -mexec-model=reactor -O2 -UNDEBUG -D_WASI_EMULATED_PROCESS_CLOCKS \
             -lwasi-emulated-process-clocks -Wl,-z,stack-size={STACK}"
        )
    }

    /// The start of a shell command.
    pub(super) fn command(&self) -> String {
        format!("{} {}", quoted(&self.program), self.arguments())
    }

    /// What a confined build must run first. Each gets its own copy of a cache that has the libraries built,
    /// since building them takes a minute and no entry may write where another reads.
    pub(super) fn confine(&self, grants: &mut Vec<Grant>) -> Result<String> {
        static FILLED: [Once; 2] = [const { Once::new() }; 2];
        let language = if self.is_cpp { "c++" } else { "c" };
        let cache = files::cache_folder(&format!("zig-{language}"))?;
        // If it fails, each build does the same work itself.
        FILLED[usize::from(self.is_cpp)].call_once(|| _ = self.fill(&cache, language));
        grants.extend([&self.program, &self.library, &cache].map(|it| Grant::Read(it.clone())));
        Ok(format!(
            "export ZIG_GLOBAL_CACHE_DIR=\"$TMPDIR/zig\"; cp -R {} \"$TMPDIR/zig\"\n",
            quoted(&cache)
        ))
    }

    fn fill(&self, cache: &Path, language: &str) -> std::io::Result<()> {
        let scratch = tempfile::tempdir()?;
        std::fs::write(scratch.path().join("empty"), "int nothing;")?;
        let mut command = Command::new(&self.program);
        command.args(self.arguments().split(' ')).args([
            "-o",
            "empty.wasm",
            "-x",
            language,
            "empty",
        ]);
        command.env("ZIG_GLOBAL_CACHE_DIR", cache).env("ZIG_LOCAL_CACHE_DIR", scratch.path());
        command.current_dir(&scratch).output().map(drop)
    }
}

fn quoted(path: &Path) -> String {
    command_line::join([path.to_string_lossy()]).unwrap_or_default()
}
