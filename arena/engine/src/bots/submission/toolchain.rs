//! What a confined build may read beyond the system's programs, and how it finds that.

use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::code_files::needs_of_installed;
use crate::system::Grant;

const HEADERS: [&str; 2] = ["/usr/include", "/usr/local/include"];

/// Those that builds commonly call, which may be installed in a home folder.
const TOOLS: [&str; 6] = ["cc", "c++", "make", "javac", "node", "python3"];

/// What cargo reads of its home. The rest, with any credentials, stays hidden.
const CARGO_PARTS: [&str; 3] = ["registry/index", "registry/cache", "config.toml"];

#[derive(Default)]
pub(super) struct Toolchain {
    pub(super) grants: Vec<Grant>,
    pub(super) environment: Vec<(String, String)>,
}

impl Toolchain {
    /// For a build in `folder`, which may write to `scratch`.
    pub(super) fn confined(folder: &Path, scratch: &Path) -> io::Result<Self> {
        let tools = TOOLS.iter().flat_map(|tool| needs_of_installed(tool));
        let grants = HEADERS.iter().map(PathBuf::from).chain(tools).map(Grant::Read).collect();
        let mut toolchain = Self { grants, environment: Vec::new() };
        toolchain.set("HOME", scratch);
        if folder.join("Cargo.toml").exists() {
            toolchain.add_rust(&scratch.join("cargo"))?;
        }
        Ok(toolchain)
    }

    fn set(&mut self, name: &str, value: &Path) {
        self.environment.push((name.to_owned(), value.to_string_lossy().into_owned()));
    }

    /// Cargo gets a home of its own, with the crates that this machine has downloaded. It is called
    /// past rustup, which a submission could tell to use another toolchain.
    fn add_rust(&mut self, home: &Path) -> io::Result<()> {
        let Ok(asked) = Command::new("rustc").args(["--print", "sysroot"]).output() else {
            return Ok(());
        };
        let root = PathBuf::from(String::from_utf8_lossy(&asked.stdout).trim());
        let search_path = std::env::var_os("PATH").unwrap_or_default();
        let search_path = [root.join("bin")].into_iter().chain(std::env::split_paths(&search_path));
        self.set("PATH", Path::new(&std::env::join_paths(search_path).map_err(io::Error::other)?));
        self.grants
            .extend(["bin", "lib", "lib64", "libexec"].map(|part| Grant::Read(root.join(part))));

        let usual = || Some(std::env::home_dir()?.join(".cargo"));
        let real_home =
            std::env::var_os("CARGO_HOME").map(PathBuf::from).or_else(usual).unwrap_or_default();
        std::fs::create_dir_all(home.join("registry"))?;
        for part in CARGO_PARTS.iter().filter(|part| real_home.join(part).exists()) {
            arena_portable::symlink(&real_home.join(part), &home.join(part))?;
            self.grants.push(Grant::Read(real_home.join(part)));
        }
        self.set("CARGO_HOME", home);
        self.set("CARGO_NET_OFFLINE", Path::new("true"));
        Ok(())
    }
}
