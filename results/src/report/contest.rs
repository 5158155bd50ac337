//! The pages of a contest, around those of its ladder and its final.

use askama::Template;

use super::address::{Address, Around, Links};
use super::chart::Chart;
use super::matches::MatchRow;
use super::page::render;
use super::standings::Standings;
use super::{LeagueReport, Setting, Site};
use crate::contest::{
    Challenge, ChallengeState, Phase, Status, Submission, SubmissionState, Team, TeamLine,
};
use crate::{Error, OwnMatch, Setback, Store};

/// From a contest's pages to its ladder's.
const TO_LADDER: &str = "leagues/ladder/";

const MOST_LEADERS: usize = 10;
const MOST_SETBACKS: u32 = 10;

/// What all the pages of a contest say, at one moment.
pub struct ContestPages<'a> {
    /// The contest's heading.
    pub title: &'a str,
    /// How it stands.
    pub status: &'a Status,
    /// The labels of the staff's bots.
    pub staff: &'a [String],
    /// The largest upload, in bytes.
    pub upload_size: u64,
}

/// What the front page says beside that.
pub struct FrontPage<'a> {
    /// The game with its settings, and what it is in a line.
    pub game: (&'a str, &'a str),
    /// The organiser's own words.
    pub rules: &'a str,
    /// What the final is, in a sentence.
    pub final_rules: &'a str,
    /// What bots and teams are allowed.
    pub limits: &'a [Setting],
    /// Each starter's language and file.
    pub starters: &'a [(&'a str, &'a str)],
    /// The ladder.
    pub ladder: &'a LeagueReport,
    /// The final, once it has begun.
    pub final_league: Option<&'a LeagueReport>,
}

/// What the registry has of one team.
pub struct TeamRecord {
    /// Which it is.
    pub team: Team,
    /// The latest first.
    pub submissions: Vec<Submission>,
    /// Its last few, the latest first.
    pub challenges: Vec<Challenge>,
}

#[derive(Template)]
#[template(path = "contest/front.html")]
struct Front<'a> {
    links: Option<Links<'a>>,
    contest: &'a ContestPages<'a>,
    front: &'a FrontPage<'a>,
    /// The final if it has begun, and else the ladder.
    report: &'a LeagueReport,
    folder: &'a str,
    standings: Standings<'a>,
}

#[derive(Template)]
#[template(path = "contest/team.html")]
struct TeamPage<'a> {
    links: Option<Links<'a>>,
    contest: &'a ContestPages<'a>,
    record: &'a TeamRecord,
    address: &'a str,
    /// Where it stands, and its bot's public page.
    standing: Option<(String, String)>,
    history: Option<Chart>,
    opponents: Vec<&'a str>,
    challenges: Vec<(&'a Challenge, Vec<OwnRow>)>,
    faults: Vec<OwnRow>,
    losses: Vec<OwnRow>,
}

/// A match on a team's page, with its own fault and output.
struct OwnRow {
    row: MatchRow,
    private: String,
}

#[derive(Template)]
#[template(path = "contest/sign_in.html")]
struct SignIn<'a> {
    links: Option<Links<'a>>,
    contest: &'a ContestPages<'a>,
}

#[derive(Template)]
#[template(path = "contest/editor.html")]
struct Editor<'a> {
    links: Option<Links<'a>>,
    contest: &'a ContestPages<'a>,
    team: &'a str,
    source: &'a str,
}

#[derive(Template)]
#[template(path = "contest/organiser.html")]
struct Organiser<'a> {
    links: Option<Links<'a>>,
    contest: &'a ContestPages<'a>,
    teams: &'a [TeamLine],
}

impl ContestPages<'_> {
    fn links(&self) -> Links<'static> {
        const AROUND: Around = Around::Contest;
        let site = match self.staff.is_empty() {
            true => &Site::Server { has_play: false, around: AROUND },
            false => &Site::Server { has_play: true, around: AROUND },
        };
        Links { site, root: TO_LADDER }
    }

    fn is_open(&self) -> bool {
        self.status.phase == Phase::Open
    }

    /// For anybody.
    pub fn front(&self, front: &FrontPage<'_>) -> String {
        let (report, folder) =
            front.final_league.map_or((front.ladder, TO_LADDER), |it| (it, "leagues/final/"));
        let mut standings = Standings::of(report);
        standings.rows.truncate(MOST_LEADERS);
        render(&Front {
            links: Some(self.links()),
            contest: self,
            front,
            report,
            folder,
            standings,
        })
    }

    /// For anybody.
    pub fn sign_in(&self) -> String {
        render(&SignIn { links: Some(self.links()), contest: self })
    }

    /// For one `team` alone, which begins with this `source`.
    pub fn editor(&self, team: &str, source: &str) -> String {
        render(&Editor { links: Some(self.links()), contest: self, team, source })
    }

    /// For the organiser alone.
    pub fn organiser(&self, teams: &[TeamLine]) -> String {
        render(&Organiser { links: Some(self.links()), contest: self, teams })
    }

    /// For one team alone. `report` is of the ladder in `store`, and `address` is that of the front page.
    pub fn team(
        &self,
        record: &TeamRecord,
        address: &str,
        report: &LeagueReport,
        store: &Store,
    ) -> Result<String, Error> {
        let (links, name) = (self.links(), &record.team.name);
        let row = report.bots.iter().position(|bot| bot.label == *name);
        let own_rows = |matches: Vec<OwnMatch>| {
            let own_row = |OwnMatch { played, seat, output }| {
                let fault = played.seats[seat].fault.iter().map(ToString::to_string);
                let private = Vec::from_iter(fault.chain(output)).join("\n");
                OwnRow { row: MatchRow::of_seat(report, links, &played, seat), private }
            };
            Vec::from_iter(matches.into_iter().map(own_row))
        };
        let setbacks = |kind| {
            row.map_or(Ok(Vec::new()), |row| store.setbacks(report.ids[row], kind, MOST_SETBACKS))
        };
        let challenges = record.challenges.iter().map(|challenge| {
            let matches =
                challenge.cycle.map(|cycle| store.own_matches(cycle, name)).transpose()?;
            Ok((challenge, own_rows(matches.unwrap_or_default())))
        });
        let mut others =
            Vec::from_iter(report.bots.iter().map(|bot| &*bot.label).filter(|label| label != name));
        others.sort_by_key(|label| label.to_lowercase());
        Ok(render(&TeamPage {
            links: Some(links),
            contest: self,
            record,
            address,
            standing: row.map(|row| {
                (report.verdict_on(row), links.to(Address::Bot(report.slugs[row].clone())))
            }),
            history: row.and_then(|row| report.chart_over_time(&[row])),
            opponents: self.staff.iter().map(String::as_str).chain(others).collect(),
            challenges: challenges.collect::<Result<_, Error>>()?,
            faults: own_rows(setbacks(Setback::Fault)?),
            losses: own_rows(setbacks(Setback::Loss)?),
        }))
    }
}

impl TeamPage<'_> {
    /// How far it has got, in a few words and as a class of the style sheet.
    fn state(submission: &Submission) -> (String, &'static str) {
        let (words, class) = match submission.state {
            SubmissionState::Queued => {
                return (format!("number {} in the queue", submission.place.unwrap_or(1)), "plain");
            }
            SubmissionState::Testing => ("being tested", "plain"),
            SubmissionState::Active if submission.is_playing => ("playing", "good"),
            SubmissionState::Active => ("replaced", "plain"),
            SubmissionState::Rejected => ("rejected", ""),
        };
        (words.to_owned(), class)
    }
}
