//! Who takes part, and how they prove who they are.

use rusqlite::Row;
use serde::Serialize;
use unicode_normalization::UnicodeNormalization;

use super::{Denial, Registry, Result, tokens};
use crate::render::printable;

/// The most teams in a contest.
pub const MOST_TEAMS: usize = 1000;

/// What the label of every staff bot ends in, and no team's name.
pub const STAFF: &str = "(staff)";

const LONGEST_NAME: usize = 60;

/// A team of a contest.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Team {
    /// No other team ever has it.
    pub id: i64,
    /// It is the label of its bot too.
    pub name: String,
}

/// Whom a token stands for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum User {
    /// They run the contest.
    Organiser,
    /// One of its members.
    Team(Team),
}

/// A new token. It is not stored, so it can be told only now.
#[derive(Clone, Debug, Serialize)]
pub struct Invitation {
    /// The team's name.
    pub team: String,
    /// Its secret.
    pub token: String,
    /// Where it signs in. The token follows a `#`, which browsers send to no server and so to no log.
    pub link: String,
}

impl Invitation {
    /// `address` is that of the contest's front page, and ends in `/`.
    fn new(team: &str, address: &str) -> Result<Self> {
        let token = tokens::new_token()?;
        Ok(Self { team: team.to_owned(), link: format!("{address}sign-in#{token}"), token })
    }
}

/// A team, as its organiser sees it.
#[derive(Clone, Debug, Serialize)]
pub struct TeamLine {
    /// Its name.
    pub team: String,
    /// Whether it can sign in.
    pub has_token: bool,
    /// How many versions it has sent.
    pub versions: u32,
    /// Which of those plays.
    pub playing: Option<u32>,
}

/// The form in which names are compared, so that no two look alike by letter case or blanks alone.
pub(super) fn key(name: &str) -> String {
    Vec::from_iter(String::from_iter(name.nfkc()).to_lowercase().split_whitespace()).join(" ")
}

fn check_name(typed: &str) -> Result<String> {
    let name = String::from_iter(typed.trim().nfc());
    if !(1..=LONGEST_NAME).contains(&name.chars().count())
        || printable(&name) != name
        || name.starts_with('/')
    {
        let shown = printable(&String::from_iter(name.chars().take(LONGEST_NAME)));
        let rule = format!(
            "expected 1 to {LONGEST_NAME} printable characters, the first of them no slash"
        );
        return Err(Denial::Invalid.because(format!("`{shown}` cannot be a team's name: {rule}")));
    }
    Ok(name)
}

pub(super) fn read_team(row: &Row<'_>) -> rusqlite::Result<Team> {
    Ok(Team { id: row.get("team")?, name: row.get("name")? })
}

impl Registry {
    /// Whom `token` stands for now.
    pub fn user(&self, token: &str) -> Result<Option<User>> {
        let hash = tokens::hash(token);
        if self.number("SELECT count(*) FROM contest WHERE organiser = ?", [&hash])? > 0 {
            return Ok(Some(User::Organiser));
        }
        Ok(self
            .rows("SELECT id AS team, name FROM teams WHERE token = ?", [&hash], read_team)?
            .pop()
            .map(User::Team))
    }

    /// The team that `typed` means, in any letter case.
    pub fn find_team(&self, typed: &str) -> Result<Option<Team>> {
        let query = "SELECT id AS team, name FROM teams WHERE key = ? AND NOT is_removed";
        Ok(self.rows(query, [key(typed)], read_team)?.pop())
    }

    fn team(&self, typed: &str) -> Result<Team> {
        let unknown =
            || Denial::Unknown.because(format!("there is no team `{}`", printable(typed)));
        self.find_team(typed)?.ok_or_else(unknown)
    }

    /// In the order of their names.
    pub fn teams(&self) -> Result<Vec<TeamLine>> {
        let query = "SELECT teams.name, token IS NOT NULL, (SELECT count(*) FROM submissions WHERE team = teams.id),
                     version FROM teams LEFT JOIN playing ON team = teams.id WHERE NOT is_removed ORDER BY key";
        self.rows(query, [], |row| {
            let (team, has_token, versions, playing) = row.try_into()?;
            Ok(TeamLine { team, has_token, versions, playing })
        })
    }

    /// Adds all of these teams, or none. One that was removed comes back with its versions.
    /// The links lead to `address`.
    pub(super) fn invite(&self, names: &[String], address: &str) -> Result<Vec<Invitation>> {
        self.change(|| names.iter().map(|name| self.add_team(name, address)).collect())
    }

    /// Fails unless `code` lets a team [join](Self::join).
    pub fn require_join_code(&self, code: &str) -> Result<()> {
        match self
            .number("SELECT count(*) FROM contest WHERE join_code = ?", [tokens::hash(code)])?
        {
            0 => Err(Denial::Unknown.because("that is not the join code")),
            _ => Ok(()),
        }
    }

    /// Adds a team that names itself. It cannot take the place of one that was removed.
    pub fn join(&self, name: &str, address: &str) -> Result<Invitation> {
        self.change(|| {
            self.require_open()?;
            if self.number("SELECT count(*) FROM teams WHERE key = ?", [key(name)])? > 0 {
                return Err(Denial::Conflict.because("another team has that name"));
            }
            self.add_team(name, address)
        })
    }

    fn add_team(&self, typed: &str, address: &str) -> Result<Invitation> {
        let name = check_name(typed)?;
        let taken = |why: &str| Err(Denial::Conflict.because(format!("`{name}` {why}")));
        if self.find_team(&name)?.is_some() {
            return taken("is a team already; to replace its token, use `reissue`");
        } else if key(&name).ends_with(STAFF) {
            return taken("would pass for a staff bot");
        } else if self.number("SELECT count(*) FROM teams WHERE NOT is_removed", [])?
            >= MOST_TEAMS as i64
        {
            return Err(
                Denial::OverLimit.because(format!("a contest can have at most {MOST_TEAMS} teams"))
            );
        }
        let insert = "INSERT INTO teams (name, key) VALUES (?, ?) ON CONFLICT (key) DO UPDATE SET is_removed = 0";
        self.execute(insert, [&name, &key(&name)])?;
        self.reissue(&name, address)
    }

    /// Gives a team a new token, in the place of any that it has.
    pub(super) fn reissue(&self, name: &str, address: &str) -> Result<Invitation> {
        let team = self.team(name)?;
        let invitation = Invitation::new(&team.name, address)?;
        self.execute(
            "UPDATE teams SET token = ? WHERE id = ?",
            (tokens::hash(&invitation.token), team.id),
        )?;
        Ok(invitation)
    }

    /// The same for the organiser.
    pub fn reissue_to_organiser(&self, address: &str) -> Result<Invitation> {
        let invitation = Invitation::new("", address)?;
        self.execute("UPDATE contest SET organiser = ?", [tokens::hash(&invitation.token)])?;
        Ok(invitation)
    }

    /// Takes away a team's token. Its bot plays on.
    pub(super) fn revoke(&self, name: &str) -> Result<()> {
        self.execute("UPDATE teams SET token = NULL WHERE id = ?", [self.team(name)?.id])
    }

    /// Takes a team out of the contest. What it has sent stays in the folder.
    pub(super) fn remove(&self, name: &str) -> Result<()> {
        self.change(|| {
            let team = self.team(name)?;
            if self.status()?.final_seed.is_some() {
                let reason = "the final is drawn; to draw another without that team, move the deadline first";
                return Err(Denial::Conflict.because(reason));
            }
            self.execute("UPDATE teams SET token = NULL, is_removed = 1 WHERE id = ?", [team.id])
        })
    }

    /// Makes a new join code in the place of any other, or leaves none.
    pub(super) fn set_join_code(&self, is_wanted: bool) -> Result<Option<String>> {
        let code = is_wanted.then(tokens::new_join_code).transpose()?;
        self.execute("UPDATE contest SET join_code = ?", [code.as_deref().map(tokens::hash)])?;
        Ok(code)
    }
}
