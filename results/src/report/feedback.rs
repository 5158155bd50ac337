//! The page of one student's grade. It is made from leagues in which no other student has played.

use askama::Template;
use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::Value;

use super::LeagueReport;
use super::address::Links;
use super::page::render;
use crate::grades::{Status, StudentGrade, points};
use crate::{FaultEntry, MatchId, MatchRecord};

/// What the matches of one check add to a student's page.
#[derive(Default)]
pub struct CheckFeedback {
    /// From [`LeagueReport::lost_match`].
    pub lost: Option<Value>,
    /// The first match that their bot forfeited.
    pub forfeit: Option<Forfeit>,
}

/// A fault as its author is told it.
pub struct Forfeit {
    id: MatchId,
    kind: String,
    /// Such as "after its move 3".
    moment: String,
    detail: String,
    output: String,
    /// How to have it again.
    pub repeat: Option<Repeat>,
}

/// What runs a forfeited match again on its author's machine.
pub struct Repeat {
    /// The name of the file that the commands read.
    pub file: String,
    /// Its contents.
    pub contents: String,
    /// For a shell.
    pub commands: Vec<String>,
}

impl Repeat {
    fn address(&self) -> String {
        format!("data:application/octet-stream;base64,{}", BASE64_STANDARD.encode(&self.contents))
    }
}

impl std::fmt::Display for Forfeit {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Self { id, kind, moment, detail, output, .. } = self;
        write!(
            f,
            "Your bot forfeited match {id} {moment}. The fault is `{kind}`: {detail}\n{output}"
        )
    }
}

impl LeagueReport {
    /// What a page needs to show `played` with its `film`, under the number of its `check`.
    pub fn lost_match(&self, check: usize, played: &MatchRecord, film: &str) -> Value {
        let mut data = self.viewer_data(played, film);
        data["id"] = format!("{}-{}", check + 1, played.id).into();
        data
    }

    /// The `fault` of the match `played`, without the folders of this machine.
    pub fn forfeit(&self, played: &MatchRecord, fault: &FaultEntry) -> Forfeit {
        let public = self.public_match(played).seats.swap_remove(fault.seat.into()).fault;
        Forfeit {
            id: played.id,
            kind: fault.fault.kind.clone(),
            moment: public.map(|it| it.detail).unwrap_or_default(),
            detail: self.redactor.text(&fault.fault.detail),
            output: self.redactor.cut(fault.output.as_deref().unwrap_or_default()),
            repeat: None,
        }
    }
}

#[derive(Template)]
#[template(path = "feedback.html")]
struct Page<'a> {
    links: Option<Links<'a>>,
    title: &'a str,
    possible: f64,
    own: &'a StudentGrade,
    checks: &'a [CheckFeedback],
    in_league: Option<&'a Forfeit>,
}

impl Page<'_> {
    /// Each after the name of its check.
    fn lost(&self) -> (Vec<&str>, Vec<&Value>) {
        let checks = self.own.checks.iter().zip(self.checks);
        checks.filter_map(|(check, more)| Some((check.name.as_str(), more.lost.as_ref()?))).unzip()
    }

    fn forfeits(&self) -> Vec<(&str, &Forfeit)> {
        let checks = self.own.checks.iter().zip(self.checks);
        checks
            .filter_map(|(check, more)| Some((check.name.as_str(), more.forfeit.as_ref()?)))
            .chain(self.in_league.map(|forfeit| ("the league", forfeit)))
            .collect()
    }

    fn points(&self, earned: &f64, possible: &f64) -> String {
        format!("{} of {}", points(*earned), points(*possible))
    }
}

impl StudentGrade {
    /// The student's page for the assignment `title`, which has so many `possible` points.
    pub fn page(
        &self,
        title: &str,
        possible: f64,
        checks: &[CheckFeedback],
        in_league: Option<&Forfeit>,
    ) -> String {
        render(&Page { links: None, title, possible, own: self, checks, in_league })
    }
}
