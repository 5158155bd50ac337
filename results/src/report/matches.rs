//! The page of a match, and its line in a list.

use askama::Template;
use serde_json::{Value, json};

use super::address::{Address, Links};
use super::figures::Precision;
use super::public_fault::PublicFault;
use super::shortlist::Listed;
use super::{LeagueReport, Site};
use crate::{MatchId, MatchRecord};

/// Whether a match can be stepped through.
pub enum Showing {
    /// Its film, packed as `film.js` reads it.
    Film(String),
    /// It was not recorded, and no page may run the code that played it.
    NotRecorded,
    /// It cannot be played back, for this reason.
    Failed(String),
}

/// One line of a list of matches.
pub(super) struct MatchRow {
    pub(super) id: MatchId,
    pub(super) href: Option<String>,
    pub(super) is_watchable: bool,
    /// Who played, or whom the bot met.
    pub(super) lineup: String,
    pub(super) outcome: String,
    pub(super) score: String,
}

impl MatchRow {
    pub(super) fn of_bot(
        report: &LeagueReport,
        links: Links<'_>,
        listed: &Listed,
        precision: Precision,
    ) -> Self {
        let (is_watchable, score) = (listed.is_watchable(), precision.write(listed.worth));
        Self { is_watchable, score, ..Self::of_seat(report, links, &listed.played, listed.seat) }
    }

    /// A match that can be watched, from the side of one `seat`.
    pub(super) fn of_seat(
        report: &LeagueReport,
        links: Links<'_>,
        played: &MatchRecord,
        seat: usize,
    ) -> Self {
        let own = &played.seats[seat];
        let others =
            || played.seats.iter().enumerate().filter(|other| other.0 != seat).map(|other| other.1);
        let mut outcome = match &own.fault {
            Some(fault) => format!("forfeited: {}", fault.kind),
            None if played.seats.len() > 2 => {
                format!("took place {} of {}", own.place, played.seats.len())
            }
            None if own.place > 1 => "lost".to_owned(),
            None if others().any(|other| other.fault.is_some()) => "won by forfeit".to_owned(),
            None if others().any(|other| other.place == 1) => "drew".to_owned(),
            None => "won".to_owned(),
        };
        outcome.insert_str(0, "it ");
        outcome.extend(report.league.sides.get(seat).map(|side| format!(", as {side}")));
        Self {
            id: played.id,
            href: links.to_match(played.id),
            is_watchable: true,
            lineup: format!(
                "against {}",
                Vec::from_iter(others().map(|other| report.name(other.bot))).join(", ")
            ),
            outcome,
            score: precision(played).write(own.payoff),
        }
    }

    /// A match from nobody's side.
    pub(super) fn of(
        report: &LeagueReport,
        links: Links<'_>,
        played: &MatchRecord,
        is_watchable: bool,
    ) -> Self {
        let winners = Vec::from_iter(played.seats.iter().filter(|seat| seat.place == 1));
        let outcome = match winners[..] {
            _ if !played.counted => "does not count".to_owned(),
            [winner] => format!("won by {}", report.name(winner.bot)),
            _ => "drawn".to_owned(),
        };
        let precision = precision(played);
        let payoffs = Vec::from_iter(played.seats.iter().map(|seat| precision.write(seat.payoff)));
        Self {
            id: played.id,
            href: links.to_match(played.id),
            is_watchable,
            lineup: report.lineup(played),
            outcome,
            score: if payoffs.len() == 2 { payoffs.join(" : ") } else { String::new() },
        }
    }
}

fn precision(played: &MatchRecord) -> Precision {
    let payoffs = || played.seats.iter().filter_map(|seat| seat.payoff);
    if payoffs().all(|payoff| payoff.fract() == 0.0) {
        Precision(0)
    } else {
        Precision::of(payoffs(), 3)
    }
}

#[derive(Template)]
#[template(path = "match.html")]
struct Page<'a> {
    links: Option<Links<'a>>,
    title: &'a str,
    report: &'a LeagueReport,
    played: &'a MatchRecord,
    showing: &'a Showing,
    /// By place.
    seats: Vec<SeatRow>,
}

struct SeatRow {
    place: u8,
    name: String,
    href: Option<String>,
    payoff: String,
    fault: Option<PublicFault>,
}

impl LeagueReport {
    /// The page of any stored match.
    pub fn match_page(
        &self,
        played: &MatchRecord,
        showing: &Showing,
        title: &str,
        site: &Site,
    ) -> String {
        let (links, precision) = (Links { site, root: "../" }, precision(played));
        let seats = played.seats.iter().enumerate().map(|(index, seat)| SeatRow {
            place: seat.place,
            name: self.seat_name(played, index),
            href: self
                .rows
                .get(&seat.bot)
                .map(|&row| links.to(Address::Bot(self.slugs[row].clone()))),
            payoff: precision.write(seat.payoff),
            fault: seat
                .fault
                .as_ref()
                .map(|fault| self.public_fault(seat.bot, (played.id, index as u8), fault)),
        });
        let mut seats: Vec<_> = seats.collect();
        seats.sort_by_key(|seat| seat.place);
        super::page::render(&Page {
            links: Some(links),
            title,
            report: self,
            played,
            showing,
            seats,
        })
    }

    /// The same as JSON, without the film.
    pub fn match_json(&self, played: &MatchRecord, is_watchable: bool) -> Value {
        let seats = played.seats.iter().map(|seat| {
            json!({
                "bot": self.name(seat.bot), "payoff": seat.payoff, "place": seat.place,
                "fault": seat.fault.as_ref().map(|fault| &fault.kind),
            })
        });
        json!({
            "id": played.id, "counted": played.counted, "recorded": is_watchable,
            "length": played.length, "decisions": played.decisions, "seats": Value::from_iter(seats),
        })
    }

    /// What `viewer.js` needs to show a match.
    pub(super) fn viewer_data(&self, played: &MatchRecord, film: &str) -> Value {
        let (seats, precision) = (&played.seats, precision(played));
        let results = seats.iter().map(|seat| {
            let payoff = precision.write(seat.payoff);
            json!({ "place": seat.place, "payoff": payoff, "has_forfeited": seat.fault.is_some() })
        });
        json!({
            "id": played.id,
            "names": Value::from_iter((0..seats.len()).map(|seat| self.seat_name(played, seat))),
            "results": Value::from_iter(results),
            "unit": self.summary.unit,
            "film": film,
        })
    }

    /// The bots of a match, in the order of their seats.
    pub(super) fn lineup(&self, played: &MatchRecord) -> String {
        let names: Vec<_> = played.seats.iter().map(|seat| self.name(seat.bot)).collect();
        names.join(if names.len() == 2 { " v " } else { ", " })
    }

    fn seat_name(&self, played: &MatchRecord, seat: usize) -> String {
        let name = self.name(played.seats[seat].bot);
        self.league
            .sides
            .get(seat)
            .map_or_else(|| name.to_string(), |side| format!("{name} ({side})"))
    }
}
