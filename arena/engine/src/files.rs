//! Reading and writing the user's files, with errors that name them.

mod output;

use std::fs::{self, File, TryLockError};
use std::io::{self, BufWriter, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use arena_core::text;
use arena_portable::{FileLock, RealPath};
use jiff::Timestamp;
pub use output::OutputFolder;

use crate::error::{Error, Result};

/// The largest game file or parameter file.
pub const DATA_FILE_MIB: u64 = 64;

/// Reads a regular file of at most `limit_mib` MiB.
pub fn read(path: &Path, limit_mib: u64) -> Result<Vec<u8>> {
    let read = || {
        let (file, size) = open(path)?;
        if size > limit_mib << 20 {
            return Err(io::Error::other(format!(
                "this file is larger than the limit of {limit_mib} MiB"
            )));
        }
        let mut bytes = Vec::with_capacity(size as usize);
        file.take(limit_mib << 20).read_to_end(&mut bytes)?;
        Ok(bytes)
    };
    read().map_err(|error| Error::input(error).at(path.display()))
}

/// As [`text::decode`], for the files that Notepad, Eclipse and Excel save in Windows-1252 unless told otherwise.
pub fn decode_from_windows(bytes: &[u8]) -> String {
    let unmarked =
        if str::from_utf8(bytes).is_ok() { encoding_rs::UTF_8 } else { encoding_rs::WINDOWS_1252 };
    text::decode(unmarked.decode(bytes).0.as_bytes())
}

/// The size and the beginning of a regular file, which stand for one that is too large to read.
pub(crate) fn sample(path: &Path) -> Result<Vec<u8>> {
    let read = |(file, size): (File, u64)| {
        let mut bytes = size.to_le_bytes().to_vec();
        file.take(64 << 10).read_to_end(&mut bytes).map(|_| bytes)
    };
    open(path).and_then(read).map_err(|error| Error::input(error).at(path.display()))
}

/// A regular file, and its size.
pub fn open(path: &Path) -> io::Result<(File, u64)> {
    // Checked before opening, because opening a pipe waits for a writer.
    let metadata = path.metadata()?;
    if !metadata.is_file() {
        let kind = if metadata.is_dir() { "a folder" } else { "a device or pipe" };
        return Err(io::Error::other(format!("this is {kind}, not a file")));
    }
    Ok((File::open(path)?, metadata.len()))
}

/// A path in the form in which a league stores it.
pub(crate) fn absolute(path: &Path) -> Result<String> {
    let absolute = std::path::absolute(path).map_err(Error::input);
    let text = absolute.and_then(|absolute| {
        absolute.into_os_string().into_string().map_err(|_| Error::input("the path is not UTF-8"))
    });
    text.map_err(|error| error.at(path.display()))
}

/// Whether `path` ends in `.extension`, in any letter case.
pub fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|found| found.eq_ignore_ascii_case(extension))
}

/// The BLAKE3 hash of a file's `contents`, in hexadecimal.
pub fn hash(contents: &str) -> String {
    blake3::hash(contents.as_bytes()).to_string()
}

/// The folder `name` in the arena's cache, where no confined bot can write. It is created if need be.
pub(crate) fn cache_folder(name: &str) -> Result<PathBuf> {
    const VARIABLE: &str = "ARENA_CACHE";
    let variable =
        |name| std::env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
    let usual = if cfg!(windows) { "LOCALAPPDATA" } else { "XDG_CACHE_HOME" };
    let caches = || variable(usual).or(std::env::home_dir().map(|home| home.join(".cache")));
    let cache = variable(VARIABLE).or_else(|| Some(caches()?.join("arena")));
    let missing = || Error::failure("find a folder to build bots in", format!("set {VARIABLE}"));
    let folder = cache.ok_or_else(missing)?.join(name);
    let made = fs::create_dir_all(&folder).and_then(|()| folder.real_path());
    made.map_err(|why| {
        Error::failure(&format!("create {} (see {VARIABLE})", folder.display()), why)
    })
}

/// Creates the folder in which `file` is to be.
pub fn make_room(file: &Path) -> Result<()> {
    let folder = file.parent().unwrap_or(file);
    fs::create_dir_all(folder).map_err(|error| Error::input(error).at(folder.display()))
}

/// Creates an empty file in `folder`, named for `subject` and the time (UTC).
pub(crate) fn new_file(folder: &str, subject: &str, extension: &str) -> Result<PathBuf> {
    let stem = format!("{subject}-{}", Timestamp::now().strftime("%Y%m%d-%H%M%S"));
    let mut path = Path::new(folder).join(format!("{stem}.{extension}"));
    make_room(&path)?;
    for attempt in 2.. {
        match File::create_new(&path) {
            Ok(_) => break,
            Err(error) if error.kind() == ErrorKind::AlreadyExists => {
                path.set_file_name(format!("{stem}-{attempt}.{extension}"));
            }
            Err(error) => return Err(Error::failure(&format!("create {}", path.display()), error)),
        }
    }
    Ok(path)
}

/// Replaces the file in one step, so that a reader, a kill or a full disk finds the old one whole.
pub fn replace(path: &Path, contents: &str) -> Result<()> {
    replace_with(path, |file| file.write_all(contents.as_bytes()))
}

/// As [`replace`], with what `fill` writes.
pub fn replace_with(
    path: &Path,
    fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<()> {
    write_whole(path, Durability::PowerCut, fill)
}

/// What a file that is being replaced must survive.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Durability {
    /// This is enough for files that can be made again, and spares a wait for the disk.
    Kill,
    PowerCut,
}

fn write_whole(
    path: &Path,
    durability: Durability,
    fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<()> {
    let target = path.real_path().unwrap_or_else(|_| path.to_owned());
    let write = || {
        // A device or pipe can only be written to.
        if path.exists() && !path.is_file() {
            return fill(&mut File::create(path)?);
        }
        let (draft, _lock) = claim_draft(&target)?;
        let mut file = BufWriter::new(File::create(&draft)?);
        fill(&mut file)?;
        let file = file.into_inner()?;
        if durability == Durability::PowerCut {
            file.sync_all()?;
        }
        arena_portable::rename(&draft, &target)
    };
    write().map_err(|error| Error::failure(&format!("write {}", path.display()), error))
}

/// Removes what a kill has left of an unfinished [`replace`].
pub(crate) fn discard_draft(path: &Path) {
    claim_draft(&path.real_path().unwrap_or_else(|_| path.to_owned())).ok();
}

/// A file has one draft, so the next writer takes over one that a kill has left. The lock removes it.
fn claim_draft(target: &Path) -> io::Result<(PathBuf, FileLock)> {
    let name = blake3::hash(target.file_name().unwrap_or_default().as_encoded_bytes());
    let draft = target.with_file_name(format!(".arena-{}.part", &name.to_hex()[..16]));
    loop {
        match FileLock::take(draft.clone()) {
            Ok(lock) => return Ok((draft, lock)),
            Err(TryLockError::WouldBlock) => std::thread::sleep(Duration::from_millis(5)),
            Err(TryLockError::Error(error)) => return Err(error),
        }
    }
}
