//! What a confined program may read: what its interpreter needs, the files and folders that its
//! command names, and the modules beside its script.

use std::path::{Path, PathBuf};

use arena_portable::RealPath;
use arena_results::Store;

use super::command::{CommandLine, interpreter_line, locate, unversioned};
use super::folders::own_files;
use super::python;
use crate::files;
use crate::system::Grant;

/// The parts of an installation that running its programs needs.
const INSTALLED: &str = "bin lib lib32 lib64 libexec share conf release ssl";

/// It marks a virtual environment, and names the installation behind it.
const VENV_SETTINGS: &str = "pyvenv.cfg";

pub(super) fn of_command(command: &CommandLine) -> Vec<Grant> {
    let named = command.named();
    let arguments = named.iter().filter(|&path| *path != command.executable);
    let first =
        || arguments.clone().find(|it| it.is_file() && it.extension().is_some())?.real_path().ok();
    let script = command.script().filter(|script| script.extension().is_some()).or_else(first);
    let folder = script.as_deref().and_then(Path::parent);
    let modules = folder.into_iter().flat_map(entries).filter(|path| {
        path.symlink_metadata().is_ok_and(|file| file.is_file())
            && path.extension() == script.as_deref().and_then(Path::extension)
    });
    let programs = command.interpreters().into_iter().chain([command.executable.clone()]);
    let needs = programs.flat_map(|program| needs_of(&program, &command.folder));
    let readable =
        needs.chain(user_packages()).chain(modules).chain(named.clone()).map(Grant::Read);
    readable.chain(folder.map(|folder| Grant::List(folder.into()))).collect()
}

/// A Python file also gets the files of its folder, other than leagues and what may hold their seeds.
pub(super) fn of_python(command: &CommandLine) -> Vec<Grant> {
    const DEPTH: usize = 4;
    const MOST_FILES: usize = 2000;
    let is_public = |path: &PathBuf| !files::has_extension(path, "toml") && !Store::is_league(path);
    let beside = own_files(&command.folder, DEPTH).filter(is_public).take(MOST_FILES);
    of_command(command).into_iter().chain(beside.map(Grant::Read)).collect()
}

/// For a command that a stranger wrote, and that runs in a workspace. No path that it names
/// is believed, so it gets only the programs that it calls by name.
pub(super) fn of_submission(command: &CommandLine) -> Vec<Grant> {
    let line = interpreter_line(&command.executable).unwrap_or_default();
    let names = line
        .split_whitespace()
        .chain([command.words[0].as_str()])
        .filter(|name| !name.contains('/'));
    let python = python::interpreter().unwrap_or_default();
    let needs = names.chain([python.as_str()]).flat_map(needs_of_installed);
    needs.chain(user_packages()).map(Grant::Read).collect()
}

/// What running the program of this name needs, if it is installed.
pub(crate) fn needs_of_installed(name: &str) -> Vec<PathBuf> {
    let here = std::env::current_dir().unwrap_or_default();
    locate(name, Path::new("/")).map(|program| needs_of(&program, &here)).unwrap_or_default()
}

/// Where a link to a program lies says nothing of what it needs, except in a virtual environment.
fn needs_of(program: &Path, working_folder: &Path) -> Vec<PathBuf> {
    let real = program.real_path().unwrap_or_else(|_| program.to_owned());
    let mut folders = Vec::from_iter(real.parent().map(PathBuf::from));
    let mut needs = vec![real.clone()];
    if let Some(bin) = program.parent()
        && let Ok(settings) = std::fs::read_to_string(bin.with_file_name(VENV_SETTINGS))
    {
        let home = settings.lines().find_map(|line| line.strip_prefix("home")?.split_once('='));
        folders.extend(home.map(|(_, home)| home.trim().into()).into_iter().chain([bin.into()]));
        needs.push(bin.with_file_name(VENV_SETTINGS));
    }
    let private = [Some(working_folder.to_owned()), std::env::home_dir()];
    let private = Vec::from_iter(private.iter().flatten().filter_map(|it| it.real_path().ok()));
    for folder in folders.iter().filter_map(|folder| folder.real_path().ok()) {
        let Some(prefix) = folder.parent() else { continue };
        // Such a prefix holds much besides the program's own installation.
        let is_mixed =
            prefix.ends_with(".local") || private.iter().any(|it| it.starts_with(prefix));
        if folder.ends_with("bin") && is_mixed {
            let name = unversioned(&real);
            let is_its_own = |path: &PathBuf| unversioned(path).trim_start_matches("lib") == name;
            needs.extend(entries(&prefix.join("lib")).filter(is_its_own));
        } else if folder.ends_with("bin") {
            needs.extend(INSTALLED.split(' ').map(|part| prefix.join(part)));
        } else if folder.ends_with("shims") && !is_mixed {
            // A version manager, such as pyenv, runs scripts from all over its folder.
            needs.push(prefix.to_owned());
        }
    }
    needs
}

/// Where `pip install --user` puts them.
fn user_packages() -> impl Iterator<Item = PathBuf> {
    let usual = || Some(std::env::home_dir()?.join(".local"));
    let base = std::env::var_os("PYTHONUSERBASE").map(PathBuf::from).or_else(usual);
    let versions = base.into_iter().flat_map(|base| entries(&base.join("lib")));
    versions.map(|version| version.join("site-packages"))
}

fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path())
}
