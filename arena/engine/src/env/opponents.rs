//! The bots that a learner may meet, and who sits where in an episode.

use arena_core::{Info, Rng, Seat, text};
use serde::Deserialize;

use crate::bots::Bot;
use crate::context::MatchContext;
use crate::error::{Error, Result};
use crate::job::Job;
use crate::play::Runtimes;
use crate::roster::{self, IfItFails, KnownBots, RosterBuilder};
use crate::schedule::BySeat;
use crate::system;

/// The most seats, at all tables together, for bots that each need a process. Up to the first number, their
/// memory is not looked into.
const FEW_PROCESSES: usize = 16;
const MOST_PROCESSES: usize = 1024;

/// Whom a learner is to meet.
#[derive(Clone, Debug, Deserialize)]
pub struct OpponentsSpec {
    /// Bots as `league` takes them, each with its weight.
    pub bots: Vec<(String, f64)>,
    /// Whether a bot gets a second seat at a table only when all have one.
    pub are_distinct: bool,
    /// The learner's, unless that is drawn.
    pub seat: Option<usize>,
}

#[derive(Clone)]
pub(super) struct Opponent {
    /// No other bot of the environment has had it.
    pub(super) number: usize,
    pub(super) bot: Bot,
    typed: String,
    weight: f64,
    /// By seat, whether it plays there.
    seats: BySeat<bool>,
}

#[derive(Default)]
pub(super) struct Opponents {
    pub(super) all: Vec<Opponent>,
    are_distinct: bool,
    /// Those that the learner may have.
    seats: Vec<Seat>,
    /// How many bots have been given a number.
    count: usize,
}

impl Opponents {
    /// Those that follow these, at so many `tables`. A bot that stays is not tried again.
    pub(super) fn replaced(
        &self,
        spec: &OpponentsSpec,
        known: &mut KnownBots,
        context: &MatchContext,
        tables: usize,
    ) -> Result<Self> {
        let (info, mut all, mut count) = (context.game.info(), Vec::new(), self.count);
        for (typed, weight) in &spec.bots {
            let mut own = Vec::from_iter(self.all.iter().filter(|it| it.typed == *typed).cloned());
            own.sort_by_key(|it| it.number);
            own.dedup_by_key(|it| it.number);
            if own.is_empty() {
                let entrants = RosterBuilder::new(known, &context.config.game)?
                    .named(&[typed.as_str().into()])?;
                for bot in
                    roster::vet(context, entrants, IfItFails::Refuse)?.iter().map(|it| it.bot())
                {
                    require_room(context, &bot, tables)?;
                    let seats =
                        Seat::all(info.seats()).map(|seat| bot.plays_in(info, seat)).collect();
                    own.push(Opponent {
                        number: count,
                        bot,
                        typed: typed.clone(),
                        weight: 0.0,
                        seats,
                    });
                    count += 1;
                }
            }
            let weight = weight / own.len() as f64;
            all.extend(own.into_iter().map(|it| Opponent { weight, ..it }));
        }
        let seats = open_seats(&all, info, spec.seat)?;
        Ok(Self { all, are_distinct: spec.are_distinct, seats, count })
    }

    /// By seat, a place in `all`, or `None` for the learner.
    pub(super) fn draw(&self, seats: usize, rng: &mut Rng) -> BySeat<Option<usize>> {
        let (own, mut lineup) = (*rng.pick(&self.seats), BySeat::from_elem(None, seats));
        for seat in (0..seats).filter(|&seat| seat != own.index()) {
            let weight = |place: usize| {
                Some(&self.all[place]).filter(|it| it.seats[seat]).map_or(0.0, |it| it.weight)
            };
            let seated =
                |place| lineup.iter().filter(|&&it| self.are_distinct && it == Some(place)).count();
            let willing = || (0..self.all.len()).filter(|&place| weight(place) > 0.0);
            let fewest = willing().map(seated).min();
            let weights = (0..self.all.len())
                .map(|it| if Some(seated(it)) == fewest { weight(it) } else { 0.0 });
            lineup[seat] = Some(rng.weighted(&BySeat::from_iter(weights)));
        }
        lineup
    }
}

/// The seats that the learner can have, since a bot plays each of the others.
fn open_seats(all: &[Opponent], info: &Info, fixed: Option<usize>) -> Result<Vec<Seat>> {
    let is_unmanned = |seat: &Seat| !all.iter().any(|it| it.weight > 0.0 && it.seats[seat.index()]);
    let unmanned = Vec::from_iter(Seat::all(info.seats()).filter(is_unmanned));
    let is_open = |own: &Seat| {
        fixed.is_none_or(|it| it == own.index()) && unmanned.iter().all(|it| it == own)
    };
    let open = Vec::from_iter(Seat::all(info.seats()).filter(is_open));
    if open.is_empty() {
        let name = |seat: &Seat| {
            info.sides.get(seat.index()).cloned().unwrap_or(format!("seat {}", seat.index()))
        };
        let others = unmanned.iter().filter(|seat| Some(seat.index()) != fixed);
        return Err(Error::input(format!(
            "no opponent plays {}",
            text::join(&Vec::from_iter(others.map(name)))
        )));
    }
    Ok(open)
}

/// Any bot but a shipped one has a process for each seat that it has.
fn require_room(context: &MatchContext, bot: &Bot, tables: usize) -> Result<()> {
    let (game, runtimes) = (context.game.as_ref(), Runtimes::new(context));
    let needed = tables * (game.info().seats() - 1);
    let Some(seat) =
        bot.seats(game.info()).next().filter(|_| !bot.code.is_ours() && needed > FEW_PROCESSES)
    else {
        return Ok(());
    };
    let job = Job::outside_play(Rng::new(0).seed(), game);
    runtimes.sit(bot, &job, seat, true).map(drop).or_else(|stop| stop.into_fault().map(drop))?;
    let each = runtimes.take_reports()[seat.index()].memory.max(1);
    let most = system::free_memory()
        .map_or(MOST_PROCESSES, |free| MOST_PROCESSES.min((free / each / 2) as usize));
    if needed > most {
        let reason = format!(
            "it needs a process for each of {needed} seats, and there is room for {most}; use fewer environments"
        );
        return Err(Error::Input(reason).at(&bot.label));
    }
    Ok(())
}
