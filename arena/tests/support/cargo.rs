//! Builds crates that stand outside the workspace.

use std::path::{Path, PathBuf};
use std::process::Command;

/// Where all of them are built, so that their dependencies are built once.
pub(crate) fn target() -> PathBuf {
    let target = Path::new(env!("CARGO_TARGET_TMPDIR")).join("outside");
    std::fs::create_dir_all(&target).unwrap();
    target
}

/// Makes the release builds that `command` starts quick, by not optimising them.
pub(crate) fn hurry(command: &mut Command) -> &mut Command {
    command.env("CARGO_PROFILE_RELEASE_OPT_LEVEL", "0")
}

/// Builds the crate in `folder`, and returns the path of its library.
#[track_caller]
pub(crate) fn build(folder: &Path, library: &str) -> PathBuf {
    let mut build = Command::new(env!("CARGO"));
    build.current_dir(folder).args(["build", "--quiet", "--release", "--target-dir"]).arg(target());
    assert!(hurry(&mut build).status().unwrap().success(), "{}", folder.display());
    target().join("release").join(library)
}
