//! The files in a zip or a tar, which a stranger has packed.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use flate2::bufread::MultiGzDecoder;
use zip::ZipArchive;

use crate::files;
use crate::sync::lock;

const ENDINGS: [&str; 4] = [".zip", ".tar", ".tar.gz", ".tgz"];

/// Where a file's bytes are.
#[derive(Clone)]
pub(super) enum Source {
    File(PathBuf),
    /// At this position in a zip.
    Zip(Arc<Mutex<ZipArchive<BufReader<File>>>>, usize),
    /// In a tar that has been copied, uncompressed, to a temporary file.
    Tar(Arc<Mutex<File>>, Range<u64>),
    Text(Arc<str>),
    /// It is a link with this target.
    Link(PathBuf),
}

/// A file or a link, under a name that has not been checked.
#[derive(Clone)]
pub(super) struct Member {
    pub(super) name: PathBuf,
    pub(super) source: Source,
    pub(super) is_runnable: bool,
}

impl Source {
    /// Has `take` read them. A link has none.
    pub(super) fn read<T>(
        &self,
        take: impl FnOnce(&mut dyn Read) -> io::Result<T>,
    ) -> io::Result<T> {
        match self {
            Self::File(path) => take(&mut files::open(path)?.0),
            Self::Zip(zip, index) => take(&mut lock(zip).by_index(*index).map_err(damaged("zip"))?),
            Self::Tar(tar, range) => {
                let mut tar = lock(tar);
                tar.seek(SeekFrom::Start(range.start))?;
                take(&mut (&*tar).take(range.end - range.start))
            }
            Self::Text(text) => take(&mut text.as_bytes()),
            Self::Link(_) => take(&mut io::empty()),
        }
    }
}

/// If `path` is named as an archive is, its name without that ending.
pub(super) fn stem(path: &Path) -> Option<String> {
    let name = path.file_name()?.to_string_lossy();
    let ending = ENDINGS.iter().find(|ending| name.to_ascii_lowercase().ends_with(*ending))?;
    Some(name[..name.len() - ending.len()].to_owned())
}

/// All but its folders. A tar is refused past `most_mib`; a zip is not unpacked yet.
pub(super) fn members(path: &Path, most_mib: u64) -> io::Result<Vec<Member>> {
    let file = BufReader::new(files::open(path)?.0);
    if files::has_extension(path, "zip") { of_zip(file) } else { of_tar(file, most_mib) }
}

fn of_zip(file: BufReader<File>) -> io::Result<Vec<Member>> {
    const LONGEST_LINK: u64 = 4096;
    let shared = Arc::new(Mutex::new(ZipArchive::new(file).map_err(damaged("zip"))?));
    let (mut zip, mut members) = (lock(&shared), Vec::new());
    for index in 0..zip.len() {
        let member = zip.by_index(index).map_err(damaged("zip"))?;
        // Some programs on Windows separate with backslashes.
        let name = member.name().map_err(damaged("zip"))?.replace('\\', "/");
        let is_runnable = member.unix_mode().is_some_and(|mode| mode & 0o100 != 0);
        let source = match member.is_symlink() {
            true => Source::Link(io::read_to_string(member.take(LONGEST_LINK))?.into()),
            false if name.ends_with('/') => continue,
            false => Source::Zip(shared.clone(), index),
        };
        members.push(Member { name: name.into(), source, is_runnable });
    }
    Ok(members)
}

fn of_tar(mut file: BufReader<File>, most_mib: u64) -> io::Result<Vec<Member>> {
    // Browsers unpack a download and keep its name, and people leave out `z`.
    let is_compressed = file.fill_buf()?.starts_with(b"\x1F\x8B");
    let bytes: Box<dyn Read> =
        if is_compressed { Box::new(MultiGzDecoder::new(file)) } else { Box::new(file) };
    let mut copy = tempfile::tempfile()?;
    let length = io::copy(&mut bytes.take((most_mib << 20) + 1), &mut copy)?;
    if length > most_mib << 20 {
        return Err(too_large(most_mib));
    }
    copy.rewind()?;
    let (shared, mut members) = (Arc::new(Mutex::new(copy.try_clone()?)), Vec::new());
    for entry in tar::Archive::new(copy).entries_with_seek().map_err(damaged("tar"))? {
        let entry = entry.map_err(damaged("tar"))?;
        let (name, kind, start) =
            (entry.path()?.into_owned(), entry.header().entry_type(), entry.raw_file_position());
        let target = || Ok::<_, io::Error>(entry.link_name()?.unwrap_or_default().into_owned());
        let source = if kind.is_symlink() {
            Source::Link(target()?)
        } else if kind.is_hard_link() {
            // Its target starts from the top.
            let above = name.components().filter(|it| *it != std::path::Component::CurDir).skip(1);
            Source::Link(PathBuf::from_iter(above.map(|_| "..")).join(target()?))
        } else if !kind.is_file() {
            continue;
        } else if start.saturating_add(entry.size()) > length {
            return Err(damaged("tar")("it is cut short"));
        } else {
            Source::Tar(shared.clone(), start..start + entry.size())
        };
        let is_runnable = entry.header().mode().is_ok_and(|mode| mode & 0o100 != 0);
        members.push(Member { name, source, is_runnable });
    }
    Ok(members)
}

pub(super) fn too_large(most_mib: u64) -> io::Error {
    io::Error::other(format!("it is larger than the limit of {most_mib} MiB, unpacked"))
}

fn damaged<E: std::fmt::Display>(kind: &str) -> impl Fn(E) -> io::Error {
    move |why| {
        io::Error::other(format!(
            "this {kind} cannot be read ({})",
            arena_core::text::excerpt(&why.to_string())
        ))
    }
}
