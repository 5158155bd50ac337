//! One episode after another, each a match under the referee.

use std::cell::RefCell;
use std::rc::Rc;

use arena_core::referee::{Player, Referee, Stop, Verdict};
use arena_core::tensors::Layout;
use arena_core::{Game, Journal, ParkedMatch, Rng, Seat};
use serde::Serialize;

use super::learner::{Guest, Learner, Waiting};
use super::opponents::Opponents;
use super::record::{Order, Record};
use crate::error::{Error, Result};
use crate::job::{Job, Seating};
use crate::play::Runtimes;
use crate::schedule::BySeat;
use crate::seeds;
use crate::worker::LoadedHere;

/// A fault at a table. It ends the episode.
#[derive(Clone, Debug, Serialize)]
pub struct TableFault {
    /// Counted from 0.
    pub table: usize,
    /// Whose it is, likewise.
    pub seat: usize,
    /// Its kind and its detail.
    pub fault: String,
    /// The end of what the bot printed.
    pub output: String,
}

/// What the tables of one thread have in common.
pub(super) struct Hall<'a> {
    pub(super) game: &'a dyn Game,
    pub(super) layout: &'a Layout,
    pub(super) runtimes: &'a Runtimes,
    pub(super) shipped: LoadedHere<'a>,
    /// They are none if every seat is a learner's.
    pub(super) opponents: std::sync::Arc<Opponents>,
    /// Those of this step.
    pub(super) faults: Vec<TableFault>,
}

enum Stage<'a> {
    Playing(Referee<'a, Box<dyn Player + 'a>>),
    Finished,
    /// The learner at this place has chosen an action that is not legal.
    Forfeited(usize),
    /// An opponent has had a fault, or no episode has begun.
    Abandoned,
}

pub(super) struct Table<'a> {
    number: usize,
    learners: Vec<Rc<RefCell<Learner>>>,
    stage: Stage<'a>,
    seed: u64,
    /// Those that it has begun with that seed.
    episodes: u64,
    pub(super) parked: ParkedMatch,
}

impl<'a> Table<'a> {
    pub(super) fn new(number: usize, learners: usize) -> Self {
        let learners = (0..learners).map(|_| Rc::new(Learner::new().into())).collect();
        Self {
            number,
            learners,
            stage: Stage::Abandoned,
            seed: 0,
            episodes: 0,
            parked: ParkedMatch::default(),
        }
    }

    /// Carries out the order in `record`, and writes there what has come of it. A reset pays nothing and ends
    /// nothing, so what happens before a learner's first turn is told at the next step.
    pub(super) fn step(&mut self, hall: &mut Hall<'a>, record: &mut Record<'_>) -> Result<()> {
        let order = record.order();
        if order == Order::Seed {
            (self.seed, self.episodes) = (record.seed[0], 0);
        }
        if order == Order::Play {
            self.take_actions(hall, record)
        } else {
            self.begin(hall, record)
        }?;
        let actions = hall.layout.actions.len();
        for (place, mask) in record.mask.chunks_exact_mut(actions).enumerate() {
            let learner = &mut *self.learners[place].borrow_mut();
            mask.fill(0);
            learner.offered().for_each(|it| mask[it.index] = 1);
            // No mask is empty, since a learner could not draw from it.
            mask[0] |= u8::from(!learner.is_to_act());
            record.is_to_act[place] = learner.is_to_act().into();
            let (is_terminated, is_truncated) = match self.stage {
                _ if order != Order::Play => (false, false),
                Stage::Playing(_) => (false, false),
                Stage::Finished => (true, false),
                Stage::Forfeited(offender) => (offender == place, offender != place),
                Stage::Abandoned => (false, true),
            };
            (record.is_terminated[place], record.is_truncated[place]) =
                (is_terminated.into(), is_truncated.into());
            let due = if order == Order::Play { learner.total } else { 0.0 };
            record.reward[place] = due - std::mem::replace(&mut learner.rewarded, due);
        }
        Ok(())
    }

    /// What the learner at this `place` sees, as text.
    pub(super) fn render(&self, hall: &Hall<'a>, place: usize) -> Result<String> {
        let (game, learner) = (hall.game, self.learners[place].borrow());
        let names = Vec::from_iter((0..game.info().seats()).map(|seat| format!("player_{seat}")));
        if learner.view.is_empty() {
            return Ok(String::new());
        }
        let plain = || Ok(game.draw(learner.seat, &learner.view, &names)?);
        Ok(game.render(learner.seat, &learner.view, &names).unwrap_or_else(plain)?)
    }

    fn begin(&mut self, hall: &mut Hall<'a>, record: &mut Record<'_>) -> Result<()> {
        // Its players leave first, so that their processes can serve again.
        self.stage = Stage::Abandoned;
        let Hall { game, runtimes, ref mut shipped, ref opponents, .. } = *hall;
        let seats = game.info().seats();
        let [draw, deal, own @ ..] = &seeds::for_episode(self.seed, self.episodes, 2 + seats)[..]
        else {
            unreachable!("so many were asked for")
        };
        self.episodes += 1;
        let lineup = match self.learners.len() {
            1 if opponents.all.is_empty() => {
                return Err(Error::input("the learner has no opponents"));
            }
            1 => opponents.draw(seats, &mut Rng::from_seed(*draw)),
            _ => BySeat::from_elem(None, seats),
        };
        let job = || {
            Job::new(*deal, lineup.iter().map(|it| it.unwrap_or(usize::MAX)), own.iter().copied())
        };
        let mut learners = self.learners.iter().zip(&mut *record.seat);
        let sit = |seat: Seat| -> Result<Box<dyn Player + 'a>, Stop> {
            let opponent = lineup[seat.index()].map(|place| &opponents.all[place]);
            record.lineup[seat.index()] = opponent.map_or(-1, |it| it.number as i32);
            let Some(bot) = opponent.map(|it| &it.bot) else {
                let (learner, noted) = learners.next().expect("each empty seat has a learner");
                *noted = seat.index() as u8;
                learner.borrow_mut().sit(seat);
                return Ok(Box::new(Guest { learner: learner.clone(), game }));
            };
            if bot.code.is_ours() {
                let seating = Seating { bot: 0, seat, seed: own[seat.index()] };
                return Ok(Box::new(shipped.sit(
                    &bot.settings,
                    || bot.in_worker(),
                    seating,
                    *deal,
                )?));
            }
            Ok(runtimes.sit(bot, &job(), seat, bot.is_clean(runtimes.limits()))?)
        };
        self.stage = Stage::Playing(Referee::begin(
            game,
            *deal,
            Seat::all(seats).map(sit),
            &mut Journal::silent(),
        )?);
        record.observation.fill(0.0);
        record.place.fill(0);
        self.play_on(hall, record)
    }

    fn take_actions(&mut self, hall: &mut Hall<'a>, record: &mut Record<'_>) -> Result<()> {
        if !matches!(self.stage, Stage::Playing(_)) {
            return Ok(());
        }
        for (place, &action) in record.action.iter().enumerate() {
            let mut learner = self.learners[place].borrow_mut();
            if let Ok(index) = usize::try_from(action)
                && learner.is_to_act()
                && !learner.choose(index)
            {
                let (seat, worst) =
                    (learner.seat.index(), hall.game.info().bounds[learner.seat.index()].worst);
                learner.total = worst * f64::from(hall.game.planned_length());
                drop(learner);
                let fault = format!("illegal: it chose action {index}, which the mask forbids");
                hall.faults.push(TableFault {
                    table: self.number,
                    seat,
                    fault,
                    output: String::new(),
                });
                self.learners.iter().for_each(|it| it.borrow_mut().stop_asking());
                self.stage = Stage::Forfeited(place);
                return Ok(());
            }
        }
        if self.learners.iter().any(|it| it.borrow().is_to_act()) {
            Ok(())
        } else {
            self.play_on(hall, record)
        }
    }

    /// Up to the next turn of a learner, or the end.
    fn play_on(&mut self, hall: &mut Hall<'a>, record: &mut Record<'_>) -> Result<()> {
        let Stage::Playing(referee) = &mut self.stage else { return Ok(()) };
        self.learners.iter().for_each(|it| it.borrow_mut().stop_asking());
        let is_over = match referee
            .run(&mut Journal::silent())
            .map_err(|abort| abort.downcast::<Waiting>())
        {
            Ok(()) => true,
            Err(Ok(Waiting)) => false,
            Err(Err(other)) => return Err(other.into()),
        };
        // What the match has paid since the last step may have come of the fault, so none of it is passed on.
        let is_sound = !referee.verdict().has_fault();
        for (learner, values) in
            self.learners.iter().zip(record.observation.chunks_exact_mut(hall.layout.size()))
        {
            let (learner, state) = (&mut *learner.borrow_mut(), referee.state());
            let goes_on = is_sound && !is_over;
            let is_to_act = goes_on
                && (learner.is_awaited
                    || self.learners.len() > 1 && state.is_also_to_act(learner.seat));
            if is_to_act || !goes_on && !learner.view.is_empty() {
                learner.encode(hall.game, hall.layout, values)?;
            }
            if !is_to_act {
                learner.stop_asking();
            }
            if is_sound {
                let at_end = || is_over.then(|| state.outcome(learner.seat).payoff);
                learner.total = state.total(learner.seat).or_else(at_end).unwrap_or(0.0);
            }
        }
        if is_over || !is_sound { self.end(hall, record, is_sound) } else { Ok(()) }
    }

    fn end(&mut self, hall: &mut Hall<'a>, record: &mut Record<'_>, is_whole: bool) -> Result<()> {
        let next = if is_whole { Stage::Finished } else { Stage::Abandoned };
        let Stage::Playing(referee) = std::mem::replace(&mut self.stage, next) else {
            return Ok(());
        };
        let verdict: Verdict = match is_whole {
            true => referee.end(&mut Journal::silent(), |_| Ok(()))?.0,
            false => referee.verdict().clone(),
        };
        if !verdict.has_fault() {
            record
                .place
                .iter_mut()
                .zip(&*record.seat)
                .for_each(|(place, &seat)| *place = verdict.seats[usize::from(seat)].place);
            return Ok(());
        }
        let reports = hall.runtimes.take_reports();
        hall.faults.extend(verdict.faults().map(|(seat, fault)| TableFault {
            table: self.number,
            seat: seat.index(),
            fault: fault.to_string(),
            output: reports[seat.index()].output.clone(),
        }));
        Ok(())
    }
}
