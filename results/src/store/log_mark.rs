//! Ties a write-ahead log to its own database.
//!
//! SQLite applies a log to whatever file has the database's name. So each of our logs begins with two
//! commits of page 1: one with the *mark* that the file has, and one with a new, random mark, which
//! the next checkpoint takes into the file. The file's mark is then always in its log, and that of
//! another league, or of an earlier state of this one, is not.
//!
//! The mark is the schema cookie, to which SQLite gives no meaning but that it changes. The format of
//! a log is in <https://sqlite.org/fileformat2.html>, section 4.

use std::collections::HashSet;
use std::fs::File;
use std::io::{self, ErrorKind};
use std::path::Path;

use rusqlite::Connection;

use super::database_file::{DatabaseFile, Header, read_at, word};

/// A cookie below this is SQLite's own count of changes to the schema.
const LEAST_MARK: u32 = 1 << 20;

/// A log that does not begin with the file's cookie may have raised it by so many changes to the schema.
const MOST_SCHEMA_CHANGES: u32 = 255;

/// Whose a log is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Owner {
    /// There is no log.
    Nobody,
    Database,
    /// The log fits the database, but has no mark. Release 0.2 and other programs write such logs.
    Unproven,
    Another,
}

/// Makes the two commits. It must follow every checkpoint, since the next write may begin a new log.
pub(super) fn write(db: &Connection) -> rusqlite::Result<()> {
    let marks = "SELECT schema_version, ? + abs(random() % (1 << 30)) FROM pragma_schema_version";
    let (old, new): (i64, i64) = db.query_row(marks, [LEAST_MARK], |row| row.try_into())?;
    [old, new].into_iter().try_for_each(|mark| db.pragma_update(None, "schema_version", mark))
}

/// Whose the file `log` is, which lies beside `database`.
pub(super) fn owner(database: &DatabaseFile, log: &Path) -> io::Result<Owner> {
    loop {
        let file = match File::open(log) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Owner::Nobody),
            opened => opened?,
        };
        let headers = || Ok::<_, io::Error>((read_at(&file, 0)?, database.header()?));
        let before = headers()?;
        let owner = match before {
            // A file leaves write-ahead mode only with all that was in its log.
            (_, None | Some(Header { has_log: false, .. })) => Owner::Another,
            (None, _) => Owner::Database,
            (Some(header), Some(Header { cookie, .. })) => {
                Log { file: &file, header }.owner(cookie, database.size()?)?
            }
        };
        // A writer may have begun a new log meanwhile.
        if headers()? == before {
            return Ok(owner);
        }
    }
}

struct Log<'a> {
    file: &'a File,
    header: [u8; 32],
}

impl Log<'_> {
    /// Given the database's `cookie` and `size`. In a marked log, the first frames settle it.
    fn owner(&self, cookie: u32, size: u64) -> io::Result<Owner> {
        const FRAME_HEADER: usize = 24;
        let page_size = u64::from(word(&self.header, 8)).max(1);
        let (mut pages, mut committed_pages, mut has_cookie) = (HashSet::new(), None, false);
        let mut offset = self.header.len() as u64;
        // A frame with other salts is left from an earlier log.
        while let Some(frame) = read_at::<{ FRAME_HEADER + 100 }>(self.file, offset)?
            && frame[8..16] == self.header[16..24]
        {
            let (page, pages_after_commit) = (word(&frame, 0), word(&frame, 4));
            if let (1, Some(first_page)) = (page, frame.last_chunk()) {
                has_cookie |=
                    Header::of(first_page).cookie.wrapping_sub(cookie) <= MOST_SCHEMA_CHANGES;
            }
            if has_cookie && cookie >= LEAST_MARK {
                return Ok(Owner::Database);
            }
            pages.insert(u64::from(page));
            committed_pages = Some(pages_after_commit).filter(|&it| it > 0).or(committed_pages);
            offset += FRAME_HEADER as u64 + page_size;
        }
        let Some(last) = committed_pages.map(u64::from) else { return Ok(Owner::Database) };
        // A league never shrinks, and each page that it has gained is in the log, but for the one that
        // SQLite keeps free for its locks.
        let (stored, lock_page) = (size / page_size, (1 << 30) / page_size + 1);
        let is_whole = (stored + 1..=last).all(|page| pages.contains(&page) || page == lock_page);
        let fits = (has_cookie || !pages.contains(&1)) && stored <= last && is_whole;
        Ok(if fits { Owner::Unproven } else { Owner::Another })
    }
}
