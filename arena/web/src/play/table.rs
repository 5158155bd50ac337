//! Seats a person with copies of one bot, and has their match played.

use std::time::Duration;

use arena_core::Seat;
use arena_engine::{
    BotSources, Cancel, Engine, Entrant, Error, GameChoice, GameFinder, HUMAN, KnownBots,
    LeagueLuck, Limits, Luck, Result, RosterBuilder, SingleMatch, fresh_seed, number_repeats,
};
use arena_results::report::{LeagueReport, Redactor, has_public_messages};
use arena_results::{BotRecord, League};

use super::ending::{Ending, SeatResult};
use super::person::{Person, Witness};
use super::session::Line;

/// A bot has its league's limits, up to these.
const MOST_MOVE_TIME: Duration = Duration::from_secs(10);
const MOST_MATCH_TIME: Duration = Duration::from_secs(600);
const MOST_MEMORY: u64 = 1 << 30;

#[derive(Clone)]
pub(super) enum Opponent {
    Stored(BotRecord),
    /// As it was typed.
    Guest(String),
}

pub(super) struct Table {
    league: League,
    opponent: Opponent,
    redactor: Redactor,
    /// The person's.
    pub(super) seat: Seat,
    pub(super) names: Vec<String>,
}

impl Table {
    pub(super) fn new(
        report: &LeagueReport,
        opponent: Opponent,
        name: &str,
        seat: usize,
        seats: usize,
    ) -> Self {
        let mut names = vec![name.to_owned(); seats];
        names[seat] = HUMAN.to_owned();
        number_repeats(names.iter_mut());
        let (league, redactor) = (report.league.clone(), report.redactor.clone());
        Self { league, opponent, redactor, seat: Seat::new(seat), names }
    }

    /// Fails unless `typed` names one bot that plays the league's game.
    pub(super) fn try_guest(league: &League, typed: &str) -> Result<()> {
        let engine = Engine::new(Cancel::default(), |_| {});
        prepare(&engine, league, &Opponent::Guest(typed.to_owned())).map(drop)
    }

    /// The deal is a fresh one, whose seed nobody is told. The match goes on only while the person is in it.
    pub(super) fn play(&self, engine: &Engine, line: &Line) -> Result<Vec<SeatResult>, Ending> {
        let (game, entrant, _known) = prepare(engine, &self.league, &self.opponent)?;
        let occupant = |(seat, name): (Seat, &String)| {
            (name.clone(), (seat != self.seat).then(|| entrant.clone()))
        };
        let seats = Vec::from_iter(Seat::all(self.names.len()).zip(&self.names).map(occupant));
        let single = SingleMatch::new(engine, &game, &seats, limits(&self.league), false);
        let single = single.map_err(|error| {
            if matches!(error, Error::Input(_)) { Ending::WrongSide } else { error.into() }
        })?;
        let person = |seat| Ok(Box::new(Person { game: single.game(), seat, line }) as _);
        let is_public = has_public_messages(entrant.record());
        let mut witness = Witness::new(self.seat, &self.names, &self.redactor, is_public, line);
        match single.play(
            Luck::OfLeague(LeagueLuck::by_label(fresh_seed()?), 1),
            person,
            &mut witness,
            None,
        ) {
            Ok((verdict, _)) => Ok(SeatResult::all_of(&verdict)),
            Err(error) => witness.results_if_out().ok_or(error.into()),
        }
    }
}

fn limits(league: &League) -> Limits {
    let own = Limits::from(league);
    Limits {
        move_time: own.move_time.min(MOST_MOVE_TIME),
        match_time: own.match_time.min(MOST_MATCH_TIME),
        memory: own.memory.min(MOST_MEMORY),
        ..own
    }
}

fn prepare(
    engine: &Engine,
    league: &League,
    opponent: &Opponent,
) -> Result<(GameChoice, Entrant, KnownBots)> {
    let game = GameFinder::new(engine, &[], limits(league)).reopen(league)?;
    let mut known = KnownBots::load(engine, &BotSources::default(), limits(league))?;
    let entrant = match opponent {
        Opponent::Stored(record) => Entrant::stored(record, &mut known)?,
        Opponent::Guest(typed) => {
            let named = RosterBuilder::new(&mut known, &game)?.named(&[typed.as_str().into()])?;
            let [only] =
                named.try_into().map_err(|_| Error::input(format!("`{typed}` must be one bot")))?;
            only
        }
    };
    Ok((game, entrant, known))
}
