//! The matches that teams ask for, which count for nothing.

use rusqlite::Params;
use serde::{Deserialize, Serialize};

use super::registry::read_state;
use super::teams::{key, read_team};
use super::{Denial, Registry, Result, STAFF, Team};
use crate::render::printable;

/// Of one team, at once.
const MOST_WAITING: i64 = 3;

/// One that has been begun so often, and never ended, has failed.
const MOST_TRIES: u32 = 3;

/// One team's wish to meet another bot.
#[derive(Clone, Debug)]
pub struct Challenge {
    /// Among those of all teams.
    pub id: i64,
    /// Who asked.
    pub team: Team,
    /// The name of a team or a staff bot.
    pub opponent: String,
    /// How far it has got.
    pub state: ChallengeState,
    /// Once it has been played, its cycle in the ladder.
    pub cycle: Option<u32>,
}

/// How far a challenge has got.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ChallengeState {
    /// It waits for a table.
    Queued,
    /// It has one.
    Playing,
    /// Its matches can be watched.
    Played,
    /// It will not be played, as when the opponent has left.
    Failed,
}

impl Registry {
    /// Queues a challenge of `team` to the team or the one of the `staff` that `typed` names.
    pub fn challenge(&self, team: &Team, typed: &str, staff: &[String]) -> Result<i64> {
        self.change(|| {
            self.require_open()?;
            let teams = self.rows("SELECT name FROM playing", [], |row| row.get::<_, String>(0))?;
            if !teams.contains(&team.name) {
                return Err(Denial::Conflict.because("your team has no version that plays yet"));
            }
            let others = || teams.iter().chain(staff).filter(|&name| *name != team.name);
            let find = |typed: &str| others().find(|name| key(name) == key(typed));
            let opponent =
                find(typed).or_else(|| find(&format!("{typed} {STAFF}"))).ok_or_else(|| {
                    Denial::Unknown.because(format!(
                        "no other team or staff bot plays as `{}`",
                        printable(typed)
                    ))
                })?;
            let waiting =
                "SELECT count(*) FROM challenges WHERE team = ? AND state IN ('queued', 'playing')";
            if self.number(waiting, [team.id])? >= MOST_WAITING {
                return Err(Denial::OverLimit
                    .because(format!("{MOST_WAITING} of your challenges are waiting already")));
            }
            self.execute(
                "INSERT INTO challenges (team, opponent) VALUES (?, ?)",
                (team.id, opponent),
            )?;
            Ok(self.db.last_insert_rowid())
        })
    }

    /// The last `limit` of `team`, the latest first.
    pub fn challenges(&self, team: &Team, limit: u32) -> Result<Vec<Challenge>> {
        self.challenges_where("team = ? ORDER BY own.id DESC LIMIT ?", (team.id, limit))
    }

    /// The one with this `id`. Another team's is as unknown as one that is not there.
    pub fn find_challenge(&self, team: &Team, id: i64) -> Result<Challenge> {
        let found = self.challenges_where("team = ? AND own.id = ?", [team.id, id])?.pop();
        found.ok_or_else(|| Denial::Unknown.because("there is no such challenge"))
    }

    /// The oldest first.
    pub fn queued_challenges(&self) -> Result<Vec<Challenge>> {
        self.challenges_where("state = 'queued' ORDER BY own.id", [])
    }

    /// Takes one from the queue.
    pub fn begin_challenge(&self, id: i64) -> Result<()> {
        self.execute(
            "UPDATE challenges SET state = 'playing', tries = tries + 1 WHERE id = ?",
            [id],
        )
    }

    /// Notes the `cycle` in which it was played, or else that it has failed.
    pub fn end_challenge(&self, id: i64, cycle: Option<u32>) -> Result<()> {
        let update = "UPDATE challenges SET state = iif(?1 IS NULL, 'failed', 'played'), cycle = ?1 WHERE id = ?2";
        self.execute(update, (cycle, id))
    }

    /// Puts those back into the queue that were cut short, and forgets any after the ladder's `last_cycle`.
    pub fn requeue_challenges(&self, last_cycle: u32) -> Result<()> {
        self.execute("DELETE FROM challenges WHERE cycle > ?", [last_cycle])?;
        let update = "UPDATE challenges SET state = iif(tries < ?, 'queued', 'failed') WHERE state = 'playing'";
        self.execute(update, [MOST_TRIES])
    }

    fn challenges_where(&self, condition: &str, values: impl Params) -> Result<Vec<Challenge>> {
        let query = format!(
            "SELECT own.*, name FROM challenges AS own JOIN teams ON teams.id = team WHERE {condition}"
        );
        self.rows(&query, values, |row| {
            let (id, opponent, state, cycle) =
                (row.get("id")?, row.get("opponent")?, read_state(row)?, row.get("cycle")?);
            Ok(Challenge { id, team: read_team(row)?, opponent, state, cycle })
        })
    }
}
