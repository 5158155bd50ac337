//! The format's versions, and the migrations between them.

use std::collections::HashSet;

use rusqlite::Connection;

use super::error::Problem;

/// "ARNA", which marks a SQLite file as a league.
pub(super) const APPLICATION_ID: i32 = 0x4152_4E41;

/// Each leads to the next version, from a blank file. One that was released never changes. Only a
/// writer migrates, so the code that reads must accept every version.
const MIGRATIONS: [&str; 3] = [
    include_str!("migrations/1.sql"),
    include_str!("migrations/2.sql"),
    include_str!("migrations/3.sql"),
];

/// The version of the file's format, or 0 if it is blank. Any file that is not ours is an error.
pub(super) fn version(db: &Connection) -> Result<usize, Problem> {
    let marks = "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema)
                 FROM pragma_application_id, pragma_user_version";
    match db.query_row(marks, [], |row| <(i32, i32, i64)>::try_from(row))? {
        (0, 0, 0) => Ok(0),
        (APPLICATION_ID, version @ ..=0, _) => Err(Problem::UnknownFormat(version)),
        (APPLICATION_ID, version, _) if version as usize > MIGRATIONS.len() => {
            Err(Problem::Newer(version))
        }
        (APPLICATION_ID, version, _) => Ok(version as usize),
        _ => Err(Problem::NotALeague),
    }
}

/// What a league of any version keeps for good: its game and seed, and every label that it has had. A later
/// state of the same league has all of these.
pub(super) fn constants(db: &Connection) -> rusqlite::Result<HashSet<String>> {
    let query = "SELECT title || ' ' || seed FROM league UNION SELECT label FROM bots";
    db.prepare(query)?.query_map([], |row| row.get(0))?.collect()
}

/// Brings the file to the latest version. Call it within a transaction, so that a kill leaves the
/// file wholly in the old version or wholly in the new.
pub(super) fn migrate(db: &Connection) -> Result<(), Problem> {
    for (reached, migration) in (1..).zip(MIGRATIONS).skip(version(db)?) {
        db.execute_batch(migration)?;
        db.pragma_update(None, "application_id", APPLICATION_ID)?;
        db.pragma_update(None, "user_version", reached)?;
    }
    Ok(())
}
