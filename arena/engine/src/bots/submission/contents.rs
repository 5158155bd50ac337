//! The files of a submission, which a stranger has packed. A copy of them holds only plain files, and
//! nothing from outside.

use std::collections::{BTreeMap, HashSet};
use std::fs::{self, File};
use std::io::{self, BufReader, Read};
use std::os::unix::fs::PermissionsExt;
use std::path::{Component, Path, PathBuf};

use arena_core::text;
use walkdir::WalkDir;
use zip::ZipArchive;

use crate::files;

const MOST_MIB: u64 = 512;
const MOST_FILES: usize = 50_000;
const DEEPEST: usize = 64;

/// What systems, editors and version control leave behind.
const LITTER: [&str; 8] =
    [".git", ".hg", ".svn", "__MACOSX", "__pycache__", ".DS_Store", "Thumbs.db", "desktop.ini"];

/// Whether it is a folder or a zip.
pub fn is_submission(path: &Path) -> bool {
    path.is_dir() || files::has_extension(path, "zip")
}

#[derive(Clone)]
enum Source {
    File(PathBuf),
    /// A position in the zip.
    Member(usize),
    /// To this path within the submission.
    Link(PathBuf),
}

pub(super) struct Contents {
    /// By their paths within it, each with whether it may be run.
    files: BTreeMap<PathBuf, (Source, bool)>,
    zip: Option<ZipArchive<BufReader<File>>>,
}

impl Contents {
    /// Errors name paths within the submission only, since its author will read them.
    pub(super) fn list(path: &Path) -> io::Result<Self> {
        let mut contents = Self { files: BTreeMap::new(), zip: None };
        if path.is_dir() {
            contents.list_folder(&path.canonicalize()?)?;
        } else if !path.metadata()?.is_file() {
            return Err(io::Error::other("this is a device or pipe, not a file"));
        } else if is_submission(path) {
            contents.list_zip(path)?;
        } else {
            contents.add(
                path.file_name().unwrap_or_default().as_ref(),
                Source::File(path.into()),
                false,
            )?;
        }
        // A link stands for the file that it leads to. One to a folder or another link is left out.
        let plain = contents.files.clone();
        contents.files.retain(|_, file| {
            if let Source::Link(target) = &file.0 {
                *file = plain.get(target).unwrap_or(file).clone();
            }
            !matches!(file.0, Source::Link(_))
        });
        Ok(contents)
    }

    fn list_folder(&mut self, root: &Path) -> io::Result<()> {
        let is_wanted = |entry: &walkdir::DirEntry| {
            let is_beside = |name| entry.path().with_file_name(name).exists();
            let is_built = entry.path().join("pyvenv.cfg").exists()
                || entry.file_name() == "target" && is_beside("Cargo.toml");
            entry.depth() == 0 || !(is_built || is_litter(entry.file_name().as_ref()))
        };
        for entry in WalkDir::new(root).into_iter().filter_entry(is_wanted) {
            let entry = entry.map_err(|why| {
                why.into_io_error().unwrap_or_else(|| io::Error::other("it cannot be read"))
            })?;
            let name = entry.path().strip_prefix(root).unwrap_or(entry.path());
            if entry.file_type().is_symlink() {
                self.add_link(name, &entry.path().read_link()?)?;
            } else if entry.file_type().is_file() {
                self.add(
                    name,
                    Source::File(entry.path().into()),
                    entry.metadata()?.permissions().mode() & 0o100 != 0,
                )?;
            }
        }
        Ok(())
    }

    fn list_zip(&mut self, path: &Path) -> io::Result<()> {
        const LONGEST_LINK: u64 = 4096;
        let mut zip = ZipArchive::new(BufReader::new(File::open(path)?)).map_err(damaged)?;
        let mut links = Vec::new();
        for index in 0..zip.len() {
            let member = zip.by_index(index).map_err(damaged)?;
            // Some programs on Windows separate with backslashes.
            let written = member.name().map_err(damaged)?.replace('\\', "/");
            let name = within(Path::new(""), Path::new(&written));
            let name = name.ok_or_else(|| {
                io::Error::other(format!("its `{}` would lie outside it", text::excerpt(&written)))
            })?;
            if member.is_symlink() {
                links.push((name, io::read_to_string(member.take(LONGEST_LINK))?));
            } else if !written.ends_with('/') && !is_litter(&name) {
                self.add(
                    &name,
                    Source::Member(index),
                    member.unix_mode().is_some_and(|mode| mode & 0o100 != 0),
                )?;
            }
        }
        self.zip = Some(zip);
        let made = self.drop_build_products();
        links.retain(|(name, _)| {
            !is_litter(name) && !name.ancestors().any(|above| made.contains(above))
        });
        links.iter().try_for_each(|(name, target)| self.add_link(name, Path::new(target)))
    }

    fn add(&mut self, name: &Path, source: Source, is_runnable: bool) -> io::Result<()> {
        if self.files.len() == MOST_FILES || name.components().count() > DEEPEST {
            return Err(io::Error::other(format!(
                "it has more than {MOST_FILES} files, or folders {DEEPEST} deep"
            )));
        }
        self.files.insert(name.to_owned(), (source, is_runnable));
        Ok(())
    }

    fn add_link(&mut self, name: &Path, target: &Path) -> io::Result<()> {
        let Some(target) = within(name.parent().unwrap_or(name), target) else {
            return Err(io::Error::other(format!(
                "its `{}` is a link that leads out of it",
                name.display()
            )));
        };
        self.add(name, Source::Link(target), false)
    }

    /// Leaves out virtual environments and cargo's `target`, which are made for another machine.
    /// Returns those folders.
    fn drop_build_products(&mut self) -> HashSet<PathBuf> {
        let made = self.files.keys().filter_map(|name| match name.file_name()?.to_str()? {
            "pyvenv.cfg" => {
                name.parent().filter(|folder| *folder != Path::new("")).map(PathBuf::from)
            }
            "Cargo.toml" => Some(name.with_file_name("target")),
            _ => None,
        });
        let made = HashSet::from_iter(made);
        self.files.retain(|name, _| !name.ancestors().any(|above| made.contains(above)));
        made
    }

    /// Of the names and the contents alone, so that packing it again changes nothing.
    pub(super) fn hash(&mut self) -> io::Result<blake3::Hash> {
        let mut all = blake3::Hasher::new_derive_key("arena submission v1");
        self.read_each(|name, _, bytes| {
            all.update(name.as_os_str().as_encoded_bytes()).update(&[0]);
            all.update(blake3::Hasher::new().update_reader(bytes)?.finalize().as_bytes());
            Ok(())
        })?;
        Ok(all.finalize())
    }

    /// `folder` must be new.
    pub(super) fn copy_to(&mut self, folder: &Path) -> io::Result<()> {
        fs::create_dir_all(folder)?;
        self.read_each(|name, is_runnable, bytes| {
            let path = folder.join(name);
            fs::create_dir_all(path.parent().unwrap_or(folder))?;
            let mut file = File::create_new(&path)?;
            io::copy(bytes, &mut file)?;
            file.set_permissions(PermissionsExt::from_mode(if is_runnable { 0o755 } else { 0o644 }))
        })
    }

    /// Bytes are counted as they come, since a zip may lie about its sizes.
    fn read_each(
        &mut self,
        mut take: impl FnMut(&Path, bool, &mut dyn Read) -> io::Result<()>,
    ) -> io::Result<()> {
        let mut room = (MOST_MIB << 20) + 1;
        for (name, (source, is_runnable)) in &self.files {
            let bytes: io::Result<Box<dyn Read>> = match (source, &mut self.zip) {
                (Source::File(path), _) => File::open(path).map(|file| Box::new(file) as _),
                (&Source::Member(index), Some(zip)) => {
                    zip.by_index(index).map(|it| Box::new(it) as _).map_err(damaged)
                }
                _ => continue,
            };
            let at_name =
                |why: io::Error| io::Error::new(why.kind(), format!("{}: {why}", name.display()));
            let mut bytes = bytes.map_err(at_name)?.take(room);
            take(name, *is_runnable, &mut bytes).map_err(at_name)?;
            room = bytes.limit();
            if room == 0 {
                return Err(io::Error::other(format!(
                    "it is larger than the limit of {MOST_MIB} MiB, unpacked"
                )));
            }
        }
        Ok(())
    }
}

fn damaged(error: zip::result::ZipError) -> io::Error {
    io::Error::other(format!("this zip cannot be read ({error})"))
}

fn is_litter(name: &Path) -> bool {
    name.iter().any(|part| {
        LITTER.iter().any(|it| part == *it) || part.as_encoded_bytes().starts_with(b"._")
    })
}

/// Where `path` leads from the folder `base`, unless that is outside what `base` is relative to.
fn within(base: &Path, path: &Path) -> Option<PathBuf> {
    path.components().try_fold(base.to_owned(), |mut place, part| {
        match part {
            Component::Normal(name) => place.push(name),
            Component::CurDir => {}
            Component::ParentDir if place.pop() => {}
            _ => return None,
        }
        Some(place)
    })
}
