//! What teams send, and which of it plays.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use rusqlite::{Params, Row};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use tempfile::NamedTempFile;

use super::registry::read_state;
use super::teams::read_team;
use super::{Denial, Folder, Registry, Result, Team, registry};
use crate::render::printable;

const LONGEST_FILE_NAME: usize = 200;

/// One version of a team's bot.
#[derive(Clone, Debug)]
pub struct Submission {
    /// Among those of all teams.
    pub id: i64,
    /// Whose it is.
    pub team: Team,
    /// Among its team's, from 1.
    pub version: u32,
    /// Where it is.
    pub file: PathBuf,
    /// When its last byte came.
    pub received: Timestamp,
    /// The earlier version that it goes back to.
    pub restores: Option<u32>,
    /// How far it has got.
    pub state: SubmissionState,
    /// While it is queued, its place in the queue, from 1.
    pub place: Option<u32>,
    /// Whether it is the version that plays.
    pub is_playing: bool,
    /// What its test found, for its team alone.
    pub feedback: String,
}

/// How far a submission has got.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum SubmissionState {
    /// It waits for its test.
    Queued,
    /// It is being built or tested.
    Testing,
    /// It has passed, and plays unless a later one has.
    Active,
    /// It has failed.
    Rejected,
}

impl Submission {
    /// The name that its team gave its file.
    pub fn name(&self) -> String {
        self.file.file_name().unwrap_or_default().to_string_lossy().into_owned()
    }
}

/// Fails unless `name` can be that of an uploaded file.
pub fn check_file_name(name: &str) -> Result<()> {
    let is_plain =
        !name.contains(['/', '\\']) && !name.starts_with(['.', '-']) && printable(name) == name;
    // A contest's folder may be moved to any system.
    if let Some(objection) = arena_portable::paths::objection_of_windows(name).filter(|_| is_plain)
    {
        return Err(Denial::Invalid.because(format!("rename the file: {objection}")));
    }
    if is_plain && (1..=LONGEST_FILE_NAME).contains(&name.len()) {
        return Ok(());
    }
    Err(Denial::Invalid.because("give the file's name alone, as in ?name=bot.py or ?name=bot.zip"))
}

/// A file that is arriving. It is deleted unless it is [submitted](Registry::submit).
pub struct Upload {
    file: NamedTempFile,
    hash: Sha256,
    bytes: u64,
}

impl Upload {
    /// An empty one.
    pub fn begin(folder: &Folder) -> Result<Self> {
        fs::create_dir_all(folder.arriving())?;
        Ok(Self { file: NamedTempFile::new_in(folder.arriving())?, hash: Sha256::new(), bytes: 0 })
    }

    /// Adds the next part.
    pub fn add(&mut self, part: &[u8]) -> Result<()> {
        self.hash.update(part);
        self.bytes += part.len() as u64;
        Ok(self.file.write_all(part)?)
    }

    /// Returns its path from the contest's folder.
    fn keep(self, contest: &Folder, name: &str) -> io::Result<PathBuf> {
        let hash =
            String::from_iter(self.hash.finalize()[..16].iter().map(|byte| format!("{byte:02x}")));
        let own = contest.uploads().join(hash);
        self.file.as_file().sync_all()?;
        fs::create_dir_all(&own)?;
        self.file.persist(own.join(name))?;
        own.ancestors().take(3).try_for_each(arena_portable::sync_folder)?;
        Ok(own.strip_prefix(&contest.0).unwrap_or(&own).join(name))
    }
}

impl Registry {
    /// Fails unless `team` may send so many more `bytes`, with `quota` for all its versions.
    pub fn require_room(&self, team: &Team, bytes: u64, quota: u64) -> Result<()> {
        let used =
            self.number("SELECT ifnull(sum(bytes), 0) FROM submissions WHERE team = ?", [team.id])?;
        if used.cast_unsigned().saturating_add(bytes) > quota {
            let reason = "your versions and their builds have used up your team's disk; ask the organiser for more";
            return Err(Denial::OverLimit.because(reason));
        }
        Ok(())
    }

    /// Stores a whole `upload` as the file `name`, and queues it. It survives a power cut once this returns.
    pub fn submit(&self, team: &Team, name: &str, upload: Upload, quota: u64) -> Result<i64> {
        check_file_name(name)?;
        let bytes = upload.bytes;
        if bytes == 0 {
            return Err(Denial::Invalid.because("the file is empty"));
        }
        self.change(|| {
            // No final can be drawn from here on, so an upload is in time however long the disk takes.
            let received = Timestamp::now();
            self.require_open()?;
            self.require_room(team, bytes, quota)?;
            self.enqueue(team, &upload.keep(&self.folder, name)?, (bytes, received), None)
        })
    }

    /// Queues an earlier version of `team` again, as its latest.
    pub fn restore(&self, team: &Team, id: i64) -> Result<i64> {
        self.change(|| {
            let (earlier, received) = (self.submission(team, id)?, Timestamp::now());
            self.require_open()?;
            if earlier.state != SubmissionState::Active {
                return Err(Denial::Conflict
                    .because("only a version that has passed its test can play again"));
            }
            let file = earlier.file.strip_prefix(&self.folder.0).unwrap_or(&earlier.file);
            self.enqueue(team, file, (0, received), Some(earlier.version))
        })
    }

    fn enqueue(
        &self,
        team: &Team,
        file: &Path,
        (bytes, received): (u64, Timestamp),
        restores: Option<u32>,
    ) -> Result<i64> {
        let insert = "INSERT INTO submissions (team, version, file, bytes, received, restores)
                      SELECT ?1, count(*) + 1, ?2, ?3, ?4, ?5 FROM submissions WHERE team = ?1";
        let row = (
            team.id,
            file.to_string_lossy(),
            bytes.cast_signed(),
            received.as_millisecond(),
            restores,
        );
        self.execute(insert, row)?;
        Ok(self.db.last_insert_rowid())
    }

    /// The one with this `id`. Another team's is as unknown as one that is not there.
    pub fn submission(&self, team: &Team, id: i64) -> Result<Submission> {
        let found = self.submissions_where("team = ? AND own.id = ?", [team.id, id])?.pop();
        found.ok_or_else(|| Denial::Unknown.because("there is no such submission"))
    }

    /// All those of `team`, the latest first.
    pub fn submissions(&self, team: &Team) -> Result<Vec<Submission>> {
        self.submissions_where("team = ? ORDER BY own.id DESC", [team.id])
    }

    /// The version of each team that plays, in the order of their names.
    pub fn playing(&self) -> Result<Vec<Submission>> {
        self.submissions_where("own.id IN (SELECT id FROM playing) ORDER BY name", [])
    }

    /// Whether any is queued or being tested.
    pub fn has_pending(&self) -> Result<bool> {
        Ok(self.number("SELECT EXISTS (SELECT * FROM pending)", [])? > 0)
    }

    /// Takes the oldest from the queue whose team has none in a test.
    pub fn begin_test(&self) -> Result<Option<Submission>> {
        let condition = "own.id = (SELECT min(id) FROM pending WHERE state = 'queued'
                         AND team NOT IN (SELECT team FROM submissions WHERE state = 'testing'))";
        let next = self.submissions_where(condition, [])?.pop();
        let update = "UPDATE submissions SET state = 'testing' WHERE id = ?";
        next.iter().try_for_each(|it| self.execute(update, [it.id]))?;
        Ok(next)
    }

    /// Stores what a test has found, and how many `bytes` its build has taken.
    pub fn end_test(&self, id: i64, has_passed: bool, feedback: &str, bytes: u64) -> Result<()> {
        let update = "UPDATE submissions SET state = iif(?, 'active', 'rejected'), feedback = ?,
                      bytes = bytes + iif(restores IS NULL, ?, 0) WHERE id = ?";
        self.execute(update, (has_passed, feedback, bytes.cast_signed(), id))
    }

    /// Puts those back into the queue whose test was cut short.
    pub fn requeue_tests(&self) -> Result<()> {
        self.execute("UPDATE submissions SET state = 'queued' WHERE state = 'testing'", [])
    }

    fn submissions_where(&self, condition: &str, values: impl Params) -> Result<Vec<Submission>> {
        let query = format!(
            "SELECT own.*, name, EXISTS (SELECT * FROM playing WHERE team = own.team AND id = own.id) AS is_playing,
             iif(state = 'queued', (SELECT count(*) FROM pending WHERE state = 'queued' AND id <= own.id), NULL) AS place
             FROM submissions AS own JOIN teams ON teams.id = team WHERE {condition}"
        );
        self.rows(&query, values, |row: &Row<'_>| {
            Ok(Submission {
                id: row.get("id")?,
                team: read_team(row)?,
                version: row.get("version")?,
                file: self.folder.0.join(row.get::<_, String>("file")?),
                received: registry::time(row.get("received")?),
                restores: row.get("restores")?,
                state: read_state(row)?,
                place: row.get("place")?,
                is_playing: row.get("is_playing")?,
                feedback: row.get("feedback")?,
            })
        })
    }
}
