//! Reads a database's header beside SQLite.
//!
//! Closing any descriptor of a file drops all the `fcntl` locks that the process has on it, also
//! those of SQLite's connections in other threads. So the stores of one file share a descriptor,
//! and the last of them closes it.

use std::collections::BTreeMap;
use std::fs::File;
use std::io;
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use arena_portable::FileId;

type OpenFiles = BTreeMap<FileId, Arc<File>>;

fn open_files() -> MutexGuard<'static, OpenFiles> {
    static OPEN: Mutex<OpenFiles> = Mutex::new(BTreeMap::new());
    OPEN.lock().unwrap_or_else(PoisonError::into_inner)
}

/// It must outlive the connection to the file. The field is `None` only while it is dropped.
pub(super) struct DatabaseFile(Option<Arc<File>>);

impl DatabaseFile {
    pub(super) fn open(path: &Path) -> io::Result<Self> {
        let (mut open, named) = (open_files(), FileId::at(path)?);
        if let Some(file) = open.get(&named) {
            return Ok(Self(Some(file.clone())));
        }
        let file = File::open(path)?;
        Ok(Self(Some(open.entry(FileId::of(&file)?).or_insert(file.into()).clone())))
    }

    fn file(&self) -> &File {
        self.0.as_deref().expect("it is not being dropped")
    }

    pub(super) fn size(&self) -> io::Result<u64> {
        Ok(self.file().metadata()?.len())
    }

    /// `None` if the file is too short to have one.
    pub(super) fn header(&self) -> io::Result<Option<Header>> {
        Ok(read_at(self.file(), 0)?.map(|bytes| Header::of(&bytes)))
    }
}

impl Drop for DatabaseFile {
    fn drop(&mut self) {
        let mut open = open_files();
        self.0 = None;
        open.retain(|_, file| Arc::strong_count(file) > 1);
    }
}

/// What is needed of the start of page 1. See <https://sqlite.org/fileformat2.html>, section 1.3.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Header {
    /// Whether the file is in write-ahead mode.
    pub(super) has_log: bool,
    /// The schema cookie.
    pub(super) cookie: u32,
}

impl Header {
    pub(super) fn of(bytes: &[u8; 100]) -> Self {
        Self { has_log: bytes[19] == 2, cookie: word(bytes, 40) }
    }
}

/// `None` if the file ends before those bytes do.
pub(super) fn read_at<const N: usize>(file: &File, offset: u64) -> io::Result<Option<[u8; N]>> {
    let mut bytes = [0; N];
    match arena_portable::read_exact_at(file, &mut bytes, offset) {
        Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => Ok(None),
        read => read.map(|()| Some(bytes)),
    }
}

/// The big-endian number at `offset`.
pub(super) fn word(bytes: &[u8], offset: usize) -> u32 {
    u32::from_be_bytes(std::array::from_fn(|index| bytes[offset + index]))
}
