//! What an organiser can do to a contest. The command line and the organiser's page both go through this.

use serde::Serialize;

use super::{Invitation, Registry, Result};

/// One change to a contest, which holds at once if that is running.
#[derive(Clone, Debug)]
pub enum Order {
    /// Adds teams with these names, none of which may be one already.
    Invite(Vec<String>),
    /// Adds those of a list that are not teams yet.
    InviteMissing(Vec<String>),
    /// Gives a team a new token.
    Reissue(String),
    /// Takes away a team's token.
    Revoke(String),
    /// Takes a team out.
    Remove(String),
    /// Stops all uploads and matches, or lets them go on.
    Pause(bool),
    /// Moves the deadline to a date and a time, a length of time from now, `now` or `none`.
    Deadline(String),
    /// Makes a new join code, or leaves none.
    JoinCode(bool),
}

/// The secrets that an order has made. They are not stored, so they can be told only now.
#[derive(Debug, Default, Serialize)]
pub struct Outcome {
    /// The new tokens.
    pub invitations: Vec<Invitation>,
    /// The new join code.
    pub join_code: Option<String>,
}

impl Registry {
    /// `url` is that of the front page, if the organiser has given one.
    pub fn obey(&self, order: &Order, url: Option<&str>) -> Result<Outcome> {
        let (address, mut outcome) = (&self.address(url)?, Outcome::default());
        match order {
            Order::Invite(names) => outcome.invitations = self.invite(names, address)?,
            Order::InviteMissing(names) => {
                let is_missing = |name: &&String| !matches!(self.find_team(name), Ok(Some(_)));
                outcome.invitations = self
                    .invite(&Vec::from_iter(names.iter().filter(is_missing).cloned()), address)?;
            }
            Order::Reissue(name) => outcome.invitations.push(self.reissue(name, address)?),
            Order::Revoke(name) => self.revoke(name)?,
            Order::Remove(name) => self.remove(name)?,
            Order::Pause(is_paused) => self.set_paused(*is_paused)?,
            Order::Deadline(typed) => self.set_deadline(typed)?,
            Order::JoinCode(is_wanted) => outcome.join_code = self.set_join_code(*is_wanted)?,
        }
        Ok(outcome)
    }

    /// That of the front page: the organiser's `url`, or else where it was last served.
    pub fn address(&self, url: Option<&str>) -> Result<String> {
        Ok(url.map_or(self.status()?.address, str::to_owned))
    }
}
