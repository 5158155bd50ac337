//! Finds the bot in the private copy of a submission, however its author has packed it.

use std::collections::HashSet;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use arena_core::text;
use walkdir::{DirEntry, WalkDir};

use super::archive;
use super::contents::{Contents, Room};
use super::hand_in::UNREADABLE;
use super::language::{Language, MANIFEST, has_usual_name, is_named};
use super::provided::Provided;
use super::sources::{entries, read};
use crate::code_files::python;
use crate::files;
use crate::starters::Skeletons;

/// How often an archive within one submission may be opened.
const MOST_ARCHIVES: usize = 16;
/// The files that a message names.
const MOST_NAMED: usize = 5;

/// Folders whose code is never the bot.
const SIDE_FOLDERS: [&str; 5] = ["node_modules", "site-packages", "test", "tests", "sdk"];

/// How surely a file is the bot, the surest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Claim {
    /// It has a usual name, and is at most one folder down.
    Named,
    Compiled,
    /// It hands a bot to the arena, or has a usual name further down.
    Runs,
    /// It seems to be a whole program.
    MayRun,
    /// It is a source, and no more is known.
    Source,
    /// It is as `arena new` or the staff wrote it.
    Starter,
}

/// The file that is the bot, or a `bot.toml`.
#[derive(Clone)]
pub(super) struct MainFile {
    pub(super) path: PathBuf,
    claim: Claim,
    /// The folders above it, less those that hold nothing else.
    depth: usize,
}

impl MainFile {
    pub(super) fn is_starter(&self) -> bool {
        self.claim == Claim::Starter
    }

    pub(super) fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(&self.path)
    }

    /// The least is the bot.
    fn order(&self) -> impl Ord + use<> {
        (self.claim, self.depth, !is_named(&self.path, MANIFEST), !has_usual_name(&self.path))
    }
}

/// Unpacks the archives in `root` that the bot may be in, and adds what is `provided`. An error that is no
/// shortage is for the author.
pub(super) fn arrange(root: &Path, room: &mut Room, provided: &Provided) -> io::Result<MainFile> {
    let mut archives = MOST_ARCHIVES;
    while candidates(root, provided, true).iter().all(|it| it.claim >= Claim::Source)
        && unpack(root, room, &mut archives)?
    {}
    provided.add_to(find(root, provided, true)?.folder())?;
    find(root, provided, true)
}

/// The bot in or below `folder`. A `bot.toml` counts only if it `takes_manifests`.
pub(super) fn find(
    folder: &Path,
    provided: &Provided,
    takes_manifests: bool,
) -> io::Result<MainFile> {
    let mut all = candidates(folder, provided, takes_manifests);
    all.sort_by_key(|it| (it.order(), it.path.as_os_str().len()));
    let Some(best) = all.first().cloned() else { return Err(io::Error::other(lack(folder))) };
    // A second copy of it is no second bot.
    let is_rival = |other: &MainFile| {
        other.order() == best.order()
            && !best.is_starter()
            && fs::read(&other.path).ok() != fs::read(&best.path).ok()
    };
    all.retain(|other| other.path == best.path || is_rival(other));
    if all.len() == 1 {
        return Ok(best);
    }
    let names = names(folder, all.iter().map(|it| it.path.as_path()));
    Err(io::Error::other(format!(
        "it has {names}, so it is unclear which is the bot; leave one, or give `run` in a {MANIFEST}"
    )))
}

fn candidates(folder: &Path, provided: &Provided, takes_manifests: bool) -> Vec<MainFile> {
    // Packing a folder that holds the folder is common.
    let mut top = folder.to_owned();
    while let [only] = &entries(&top)[..]
        && only.is_dir()
    {
        top.clone_from(only);
    }
    let candidate = |entry: DirEntry| {
        let (depth, path) = (entry.depth() - 1, entry.into_path());
        let claim = match is_named(&path, MANIFEST) {
            true => {
                takes_manifests.then_some(if depth <= 1 { Claim::Named } else { Claim::Runs })?
            }
            false => claim(&path, depth, provided)?,
        };
        Some(MainFile { path, claim, depth })
    };
    let mut all = Vec::from_iter(own_files(&top).filter_map(candidate));
    let starters = all.iter().filter(|it| it.is_starter()).map(|it| read(&it.path));
    let (staffs, ours): (Vec<_>, Vec<_>) = starters.partition(|it| provided.skeletons.has(it));
    let words = HashSet::<&str>::from_iter(
        staffs.iter().flat_map(|it| it.split(|c: char| !c.is_alphanumeric() && c != '_')),
    );
    all.retain(|it| match it.claim {
        // It may have been built from the starter.
        Claim::Compiled => ours.is_empty(),
        // The staff's file may be meant to run the student's.
        Claim::Source => {
            !it.path.file_stem().and_then(|it| it.to_str()).is_some_and(|it| words.contains(it))
        }
        _ => true,
    });
    all
}

fn claim(path: &Path, depth: usize, provided: &Provided) -> Option<Claim> {
    let (language, is_near) = (Language::of(path)?, depth <= 1);
    let source = match language {
        Language::Compiled => return is_near.then_some(Claim::Compiled),
        // A crate within another is a part of that.
        Language::Rust
            if path.ancestors().skip(2).take(depth).any(|it| it.join("Cargo.toml").exists()) =>
        {
            return None;
        }
        Language::Rust => read(&path.with_file_name("src/lib.rs")),
        _ => read(path),
    };
    let (is_usual, may_run) = (has_usual_name(path), language.may_run_a_bot(&source));
    let stem = path.file_stem()?.to_string_lossy().to_lowercase();
    let is_aside = || {
        stem.starts_with("test")
            || ["setup", "conftest", "__init__"].contains(&&*stem)
            || python::is_game(path)
    };
    Some(match () {
        () if Skeletons::ours().has(&source) => Claim::Starter,
        () if provided.skeletons.has(&source) => {
            return (is_usual || may_run).then_some(Claim::Starter);
        }
        () if is_usual && is_near => Claim::Named,
        () if is_usual || language.runs_a_bot(&source) => Claim::Runs,
        () if is_aside() => return None,
        () if may_run => Claim::MayRun,
        () => return is_near.then_some(Claim::Source),
    })
}

/// The files below `folder`, less the hidden ones and those in [`SIDE_FOLDERS`].
pub(super) fn own_files(folder: &Path) -> impl Iterator<Item = DirEntry> + use<> {
    let is_own = |entry: &DirEntry| {
        let name = entry.file_name();
        entry.depth() == 0
            || !name.as_encoded_bytes().starts_with(b".")
                && !SIDE_FOLDERS.iter().any(|it| name == *it)
    };
    let all = WalkDir::new(folder).sort_by_file_name().into_iter().filter_entry(is_own);
    all.flatten().filter(|entry| entry.file_type().is_file())
}

/// Puts the files of each archive that holds code in its place, and says if there was any. One that holds
/// only data, such as a model, is the bot's to read.
fn unpack(root: &Path, room: &mut Room, left: &mut usize) -> io::Result<bool> {
    let may_be_code = |name: &Path| {
        Language::of(name).is_some() || is_named(name, MANIFEST) || archive::stem(name).is_some()
    };
    let mut packed = Vec::new();
    for path in own_files(root).map(DirEntry::into_path).filter(|it| archive::stem(it).is_some()) {
        *left = left
            .checked_sub(1)
            .ok_or_else(|| io::Error::other("it has too many archives, and no bot outside them"))?;
        let located = |why: io::Error| {
            io::Error::new(why.kind(), format!("{}: {why}", names(root, [&*path])))
        };
        let contents = Contents::at(&path).map_err(located)?;
        if contents.names().any(may_be_code) {
            packed.push((path, contents));
        }
    }
    for (path, contents) in &packed {
        // It is open, so its files can still be read.
        fs::remove_file(path)?;
        // Each of several becomes a folder of its own name.
        let folder = if packed.len() == 1 { path.parent().unwrap_or(root) } else { path };
        contents.copy_to(folder, room)?;
    }
    Ok(!packed.is_empty())
}

fn lack(folder: &Path) -> String {
    let found = Vec::from_iter(own_files(folder).map(DirEntry::into_path));
    let is_unreadable = |path: &PathBuf| UNREADABLE.iter().any(|it| files::has_extension(path, it));
    let advice = if found.iter().any(is_unreadable) {
        ", which the arena cannot read. Hand in the sources, or a zip of them"
    } else {
        ""
    };
    let found = if found.is_empty() {
        "no file".to_owned()
    } else {
        names(folder, found.iter().map(PathBuf::as_path))
    };
    format!(
        "it holds no bot: expected a source in Python, C, C++, Java or JavaScript, a Cargo.toml, a library or a \
         {MANIFEST}, and found {found}{advice}"
    )
}

/// The first few of `paths`, as they are called from `folder`.
pub(super) fn names<'a>(folder: &Path, paths: impl IntoIterator<Item = &'a Path>) -> String {
    let mut names = Vec::from_iter(
        paths.into_iter().map(|it| it.strip_prefix(folder).unwrap_or(it).display().to_string()),
    );
    names.sort();
    let more = names.drain(names.len().min(MOST_NAMED)..).count();
    text::join(&names) + &if more == 0 { String::new() } else { format!(" and {more} more") }
}
