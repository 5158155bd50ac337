//! People's games against bots: who may be played, and the games that are going on.

mod ending;
mod person;
mod session;
mod table;

use std::sync::{Arc, Mutex};

use arena_engine::{Error, GameChoice, Result, position_of_label};
use arena_results::BotRecord;
use arena_results::report::{LeagueReport, PlayOffer};
use hyper::StatusCode;
use serde::Deserialize;

use self::ending::{Cutoff, TIME_LIMITS};
use self::session::Session;
use self::table::{Opponent, Table};
use crate::reply::Refusal;
use crate::{Warn, lock};

/// Games that are over are kept for their last requests, up to this many.
const MOST_ENDED: usize = 16;

const SESSIONS_OF_CONTEST: usize = 16;

/// Whom people may play.
#[derive(Clone, Debug)]
pub struct PlaySpec {
    /// Labels in the league or, if one league is served, bots as `league` takes them. If there are
    /// none, every bot of the league that is not disqualified.
    pub bots: Vec<String>,
    /// The most games at once.
    pub sessions: usize,
}

/// What a person asks for.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Wish {
    bot: String,
    #[serde(default)]
    seat: usize,
}

pub(crate) struct Lobby {
    /// The league's bots that may be played, as they were typed. `None` is every one that is not disqualified.
    named: Option<Vec<String>>,
    /// Those that are not in the league, each with its name.
    guests: Vec<(String, Opponent)>,
    most_sessions: usize,
    /// The oldest first.
    sessions: Mutex<Vec<(String, Arc<Session>)>>,
    warn: Warn,
}

impl Lobby {
    /// If `only` one league is served, a bot that is not in it is tried now.
    pub(crate) fn new(spec: PlaySpec, only: Option<&LeagueReport>, warn: Warn) -> Result<Self> {
        let mut guests = Vec::new();
        for (report, typed) in
            only.iter().flat_map(|report| spec.bots.iter().map(move |it| (report, it)))
        {
            if let Err(unknown) = row_of(report, typed) {
                Table::try_guest(&report.league, typed).map_err(|error| match error {
                    Error::Input(why) => Error::input(format!(
                        "not a bot of the league ({unknown}), nor one that can be loaded ({why})"
                    ))
                    .at("--play"),
                    other => other,
                })?;
                guests.push((typed.clone(), Opponent::Guest(typed.clone())));
            }
        }
        let named = Some(spec.bots).filter(|bots| !bots.is_empty());
        Ok(Self { named, guests, most_sessions: spec.sessions, sessions: Mutex::default(), warn })
    }

    /// A contest's, in which no team's bot may be played.
    pub(crate) fn of_staff<'a>(staff: impl Iterator<Item = &'a BotRecord>, warn: Warn) -> Self {
        let guests = staff.map(|bot| (bot.label.clone(), Opponent::Stored(bot.clone()))).collect();
        let (named, sessions) = (Some(Vec::new()), Mutex::default());
        Self { named, guests, most_sessions: SESSIONS_OF_CONTEST, sessions, warn }
    }

    /// Each with its public name.
    fn opponents(&self, report: &LeagueReport) -> Vec<(String, Opponent)> {
        let rows = |named: &Vec<String>| {
            Vec::from_iter(named.iter().filter_map(|typed| row_of(report, typed).ok()))
        };
        let named = self.named.as_ref().map(rows);
        let is_allowed = |row: &usize| match &named {
            None => !report.is_disqualified(*row),
            Some(rows) => rows.contains(row),
        };
        let own = (0..report.bots.len()).filter(is_allowed);
        let own =
            own.map(|row| (report.names[row].clone(), Opponent::Stored(report.bots[row].clone())));
        let guests =
            self.guests.iter().map(|(name, bot)| (report.redactor.text(name), bot.clone()));
        own.chain(guests).collect()
    }

    pub(crate) fn offer(&self, report: &LeagueReport) -> Result<PlayOffer, Refusal> {
        let bots = Vec::from_iter(self.opponents(report).into_iter().map(|(name, _)| name));
        if bots.is_empty() {
            return Err(Refusal::new(
                StatusCode::NOT_FOUND,
                "No bot of this league may be played.",
            ));
        }
        let game = GameChoice::stored(&report.league).and_then(|game| Ok((game.build(2)?, game)));
        let (built, game) = game.map_err(|error| {
            (self.warn)(error.to_string());
            Refusal::new(
                StatusCode::SERVICE_UNAVAILABLE,
                "This league's game cannot be played here.",
            )
        })?;
        let seat = |seat: usize| match built.info().sides.get(seat) {
            Some(side) => format!("You play {side}"),
            None => format!("You have seat {seat}"),
        };
        Ok(PlayOffer {
            about: format!("{} {TIME_LIMITS}", game.about()),
            bots,
            seats: (0..built.info().seats()).map(seat).collect(),
        })
    }

    /// Returns the game's id, which is all that tells its player from others.
    pub(crate) fn start(&self, report: &LeagueReport, wish: Wish) -> Result<String, Refusal> {
        let allowed = self.opponents(report).into_iter().find(|(name, _)| *name == wish.bot);
        let (name, opponent) = allowed
            .ok_or_else(|| Refusal::new(StatusCode::FORBIDDEN, "That bot may not be played."))?;
        let seats = self.offer(report)?.seats.len();
        if wish.seat >= seats {
            return Err(Refusal::new(
                StatusCode::BAD_REQUEST,
                format!("The seats go from 0 to {}.", seats - 1),
            ));
        }
        let mut sessions = lock(&self.sessions);
        let running = sessions.iter().filter(|(_, session)| !session.has_ended()).count();
        if running >= self.most_sessions {
            let Some((_, deserted)) = sessions.iter().find(|(_, session)| session.is_deserted())
            else {
                return Err(Refusal::new(
                    StatusCode::TOO_MANY_REQUESTS,
                    "Every table is taken. Try again in a few minutes.",
                ));
            };
            deserted.stop(Cutoff::GivenAway);
        }
        if sessions.len() - running >= MOST_ENDED {
            let oldest = sessions.iter().position(|(_, session)| session.has_ended());
            oldest.map(|index| sessions.remove(index));
        }
        let table = Table::new(report, opponent, &name, wish.seat, seats);
        let started = new_id().and_then(|id| {
            Ok((
                id,
                Session::start(
                    table.names.clone(),
                    table.seat.index(),
                    move |engine, line| table.play(engine, line),
                    self.warn.clone(),
                )?,
            ))
        });
        let (id, session) = started.map_err(|error| {
            (self.warn)(error.to_string());
            Refusal::new(StatusCode::SERVICE_UNAVAILABLE, "No game can be started just now.")
        })?;
        sessions.push((id.clone(), Arc::new(session)));
        Ok(id)
    }

    pub(crate) fn session(&self, id: &str) -> Result<Arc<Session>, Refusal> {
        let sessions = lock(&self.sessions);
        let found = sessions.iter().find(|(own, _)| own == id).map(|(_, session)| session.clone());
        found.iter().for_each(|session| session.note_request());
        found.ok_or_else(|| {
            Refusal::new(StatusCode::NOT_FOUND, "That game is over, or never began.")
        })
    }
}

fn row_of(report: &LeagueReport, typed: &str) -> Result<usize> {
    position_of_label(typed, &Vec::from_iter(report.bots.iter().map(|bot| bot.real_label())))
}

fn new_id() -> Result<String> {
    let mut bytes = [0; 16];
    getrandom::fill(&mut bytes).map_err(|why| Error::failure("name a game", why))?;
    Ok(format!("{:032x}", u128::from_le_bytes(bytes)))
}
