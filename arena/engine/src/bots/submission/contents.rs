//! The files of a submission, which a stranger has packed. A copy of them holds only plain files, and
//! nothing from outside.

use std::collections::{BTreeMap, HashSet};
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};

use arena_core::text;
use arena_portable::{RealPath, paths};
use unicode_normalization::UnicodeNormalization;
use walkdir::WalkDir;

use super::archive::{self, Member, Source};

const MOST_MIB: u64 = 512;
const MOST_FILES: usize = 50_000;
const DEEPEST: usize = 64;

/// What systems, editors and version control leave behind.
const LITTER: [&str; 8] =
    [".git", ".hg", ".svn", "__MACOSX", "__pycache__", ".DS_Store", "Thumbs.db", "desktop.ini"];

/// By their paths within it, each with whether it may be run.
#[derive(Default)]
pub(super) struct Contents(BTreeMap<PathBuf, (Source, bool)>);

/// The bytes that a submission may still take.
pub(super) struct Room(u64);

impl Room {
    pub(super) fn new() -> Self {
        Self(MOST_MIB << 20)
    }
}

/// The files of a folder or an archive, or else the one file.
pub(super) fn members(path: &Path) -> io::Result<Vec<Member>> {
    if path.is_dir() {
        of_folder(&path.real_path()?)
    } else if archive::stem(path).is_some() {
        archive::members(path, MOST_MIB)
    } else {
        Ok(vec![lone(path)])
    }
}

/// Copies a folder less its litter and what was built in it.
pub(crate) fn copy_own_files(from: &Path, to: &Path) -> io::Result<()> {
    Contents::at(from)?.copy_to(to, &mut Room::new())
}

/// The file at `path`, whatever it holds.
pub(super) fn lone(path: &Path) -> Member {
    let name = path.file_name().unwrap_or_default().into();
    Member { name, source: Source::File(path.into()), is_runnable: false }
}

fn of_folder(root: &Path) -> io::Result<Vec<Member>> {
    let is_wanted = |entry: &walkdir::DirEntry| {
        let is_beside = |name| entry.path().with_file_name(name).exists();
        let is_built = entry.path().join("pyvenv.cfg").exists()
            || entry.file_name() == "target" && is_beside("Cargo.toml");
        entry.depth() == 0 || !(is_built || is_litter(entry.file_name().as_ref()))
    };
    let mut members = Vec::new();
    for entry in WalkDir::new(root).into_iter().filter_entry(is_wanted) {
        let entry = entry.map_err(|why| {
            why.into_io_error().unwrap_or_else(|| io::Error::other("it cannot be read"))
        })?;
        let source = match entry.file_type() {
            kind if kind.is_symlink() => Source::Link(entry.path().read_link()?),
            kind if kind.is_file() => Source::File(entry.path().into()),
            _ => continue,
        };
        let name = entry.path().strip_prefix(root).unwrap_or(entry.path()).into();
        let is_runnable = arena_portable::is_marked_runnable(&entry.metadata()?);
        members.push(Member { name, source, is_runnable });
        if members.len() > MOST_FILES {
            return Err(too_many());
        }
    }
    Ok(members)
}

impl Contents {
    /// Errors name paths within the submission only, since its author will read them.
    pub(super) fn new(members: Vec<Member>) -> io::Result<Self> {
        let mut files = BTreeMap::new();
        for Member { name, source, is_runnable } in members {
            let outside = || {
                let name = text::excerpt(&name.to_string_lossy());
                io::Error::other(format!("its `{name}` would lie outside it"))
            };
            files.insert(within(Path::new(""), &name).ok_or_else(outside)?, (source, is_runnable));
        }
        let made = build_products(files.keys());
        files.retain(|name, _| !is_litter(name) && !name.ancestors().any(|it| made.contains(it)));
        if files.len() > MOST_FILES || files.keys().any(|it| it.components().count() > DEEPEST) {
            return Err(too_many());
        }
        if !cfg!(target_os = "linux") {
            require_portable(files.keys(), cfg!(windows))?;
        }
        // A link stands for the file that it leads to. One to a folder or another link is left out.
        let mut plain = BTreeMap::new();
        for (name, mut file) in &files {
            if let Source::Link(target) = &file.0 {
                let target = within(name.parent().unwrap_or(name), target).ok_or_else(|| {
                    io::Error::other(format!(
                        "its `{}` is a link that leads out of it",
                        name.display()
                    ))
                })?;
                file = files.get(&target).unwrap_or(file);
            }
            if !matches!(file.0, Source::Link(_)) {
                plain.insert(name.clone(), file.clone());
            }
        }
        Ok(Self(plain))
    }

    pub(super) fn at(path: &Path) -> io::Result<Self> {
        Self::new(members(path)?)
    }

    pub(super) fn names(&self) -> impl Iterator<Item = &Path> {
        self.0.keys().map(PathBuf::as_path)
    }

    /// Only the files whose names are wanted.
    pub(super) fn filter(&self, is_wanted: impl Fn(&Path) -> bool) -> Self {
        let files = self.0.iter().filter(|(name, _)| is_wanted(name));
        Self(files.map(|(name, file)| (name.clone(), file.clone())).collect())
    }

    /// Of the names and the contents alone, so that packing it again changes nothing.
    pub(super) fn hash(&self) -> io::Result<blake3::Hash> {
        let mut all = blake3::Hasher::new_derive_key("arena submission v1");
        self.read_each(&mut Room::new(), |name, _, bytes| {
            all.update(&bytes_of(name)).update(&[0]);
            all.update(blake3::Hasher::new().update_reader(bytes)?.finalize().as_bytes());
            Ok(())
        })?;
        Ok(all.finalize())
    }

    /// `folder` must hold no link.
    pub(super) fn copy_to(&self, folder: &Path, room: &mut Room) -> io::Result<()> {
        fs::create_dir_all(folder)?;
        self.read_each(room, |name, is_runnable, bytes| {
            let path = folder.join(name);
            fs::create_dir_all(path.parent().unwrap_or(folder))?;
            io::copy(bytes, &mut File::create(&path)?)?;
            arena_portable::mark_runnable(&path, is_runnable)
        })
    }

    /// Bytes are counted as they come, since a zip may lie about its sizes.
    pub(super) fn read_each(
        &self,
        Room(room): &mut Room,
        mut take: impl FnMut(&Path, bool, &mut dyn Read) -> io::Result<()>,
    ) -> io::Result<()> {
        for (name, (source, is_runnable)) in &self.0 {
            let left = source.read(|bytes| {
                let mut bytes = bytes.take(*room + 1);
                take(name, *is_runnable, &mut bytes).map(|()| bytes.limit())
            });
            let left = left
                .map_err(|why| io::Error::new(why.kind(), format!("{}: {why}", name.display())))?;
            *room = left.checked_sub(1).ok_or_else(|| archive::too_large(MOST_MIB))?;
        }
        Ok(())
    }
}

/// With `/` between its parts, so that a hash is the same on every system.
fn bytes_of(name: &Path) -> Vec<u8> {
    Vec::from_iter(name.iter().map(|part| part.as_encoded_bytes())).join(&b'/')
}

/// Fails for names that would be one file on a disk that ignores letter case, or that Windows cannot have.
fn require_portable<'a>(
    names: impl Iterator<Item = &'a PathBuf>,
    is_windows: bool,
) -> io::Result<()> {
    let mut seen = BTreeMap::new();
    for path in names.flat_map(|name| name.ancestors()) {
        let (name, own) =
            (paths::slashed(path), path.file_name().unwrap_or_default().to_string_lossy());
        let first = seen.entry(name.to_lowercase()).or_insert_with(|| name.clone());
        let reason = match paths::objection_of_windows(&own).filter(|_| is_windows) {
            Some(objection) => objection.to_owned(),
            None if *first == name => continue,
            None => format!("this system takes it for `{}`", text::excerpt(first)),
        };
        return Err(io::Error::other(format!("rename its `{}`: {reason}", text::excerpt(&name))));
    }
    Ok(())
}

fn too_many() -> io::Error {
    io::Error::other(format!("it has more than {MOST_FILES} files, or folders {DEEPEST} deep"))
}

/// Virtual environments and cargo's `target`, which are made for another machine.
fn build_products<'a>(names: impl Iterator<Item = &'a PathBuf>) -> HashSet<PathBuf> {
    let made = names.filter_map(|name| match name.file_name()?.to_str()? {
        "pyvenv.cfg" => name.parent().filter(|folder| *folder != Path::new("")).map(PathBuf::from),
        "Cargo.toml" => Some(name.with_file_name("target")),
        _ => None,
    });
    made.collect()
}

pub(super) fn is_litter(name: &Path) -> bool {
    name.iter().any(|part| {
        LITTER.iter().any(|it| part == *it) || part.as_encoded_bytes().starts_with(b"._")
    })
}

/// Where `path` leads from the folder `base`, unless that is outside what `base` is relative to. A Mac
/// stores an accent apart from its letter, and finds the file by either form; its sources have the joined one.
fn within(base: &Path, path: &Path) -> Option<PathBuf> {
    path.components().try_fold(base.to_owned(), |mut place, part| {
        match part {
            Component::Normal(name) => {
                place.push(
                    name.to_str()
                        .map_or(name.into(), |it| PathBuf::from(String::from_iter(it.nfc()))),
                );
            }
            Component::CurDir => {}
            Component::ParentDir if place.pop() => {}
            _ => return None,
        }
        Some(place)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_that_another_system_cannot_keep_apart_are_refused() {
        let refusal = |names: [&str; 2], is_windows| {
            require_portable(names.map(PathBuf::from).iter(), is_windows)
                .err()
                .map(|it| it.to_string())
        };
        assert_eq!(refusal(["lib/a.py", "lib/aux.py"], false), None);
        assert_eq!(
            refusal(["lib/a.py", "lib/aux.py"], true).unwrap(),
            "rename its `lib/aux.py`: Windows keeps that name for a device"
        );
        assert_eq!(
            refusal(["Lib/a.py", "lib/b.py"], false).unwrap(),
            "rename its `lib`: this system takes it for `Lib`"
        );
    }
}
