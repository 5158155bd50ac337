//! Plays one bot through one game, three times over.
//!
//! First each match has a fresh process, which finds faults. Then each is played again in another,
//! where other actions mean that the bot is not deterministic. Then all are played in one process,
//! where other actions mean that it keeps state. So do they in a match against itself.

use std::cell::RefCell;
use std::time::{Duration, Instant};

use arena_games::referee::{self, Fault, Player, Stop, Verdict};
use arena_games::{Action, Game, Journal, Legal, Seat, Word};

use crate::error::Result;
use crate::game::GameChoice;
use crate::roster::{self, Entrant};
use crate::seeds;
use crate::worker::{self, Booths, Conduct, Job, Limits, Reuse, Runner, Venue};

/// At a larger table, the first seats and the last one stand for all.
const MOST_SEATS: usize = 3;

/// A game with its settings.
pub(super) struct Case {
    /// As it would be typed.
    pub(super) text: String,
    pub(super) game: GameChoice,
    pub(super) headcount: usize,
}

pub(super) struct Trial<'a> {
    pub(super) case: &'a Case,
    pub(super) bot: &'a Entrant,
    /// It has every other seat.
    pub(super) opponent: &'a Entrant,
    pub(super) limits: Limits,
    pub(super) seed: u64,
    pub(super) cycles: u32,
}

pub(super) struct Finding {
    pub(super) bot: String,
    pub(super) game: String,
    pub(super) costs: Costs,
    pub(super) outcome: Outcome,
}

pub(super) enum Outcome {
    Passed,
    Refused(String),
    /// `play` has the arguments that make `arena play` show the match, unless it took earlier
    /// matches to bring the fault about.
    Fault {
        fault: Fault,
        output: String,
        play: Option<Vec<String>>,
    },
    NotDeterministic,
    KeepsState,
}

/// Times are by the clock, and include the way to the bot's process and back.
#[derive(Default)]
pub(super) struct Costs {
    pub(super) matches: u64,
    pub(super) moves: u64,
    pub(super) thinking: Duration,
    pub(super) slowest_move: Duration,
    pub(super) startup: Duration,
    pub(super) memory: u64,
    pub(super) repairs: u64,
}

/// A cycle, and the bot's seat.
type Pairing = (u32, Seat);

impl Trial<'_> {
    pub(super) fn run(&self) -> Result<Finding> {
        let costs = RefCell::default();
        let outcome = self.examine(&costs)?;
        let (bot, game) = (self.bot.label().to_owned(), self.case.text.clone());
        Ok(Finding { bot, game, costs: costs.into_inner(), outcome })
    }

    fn examine(&self, costs: &RefCell<Costs>) -> Result<Outcome> {
        let game = self.case.game.build(self.case.headcount)?;
        let (game, seats) = (game.as_ref(), game.info().seats());
        let venue = roster::venue(&self.case.game, seats, std::slice::from_ref(self.bot));
        if let Some(reason) = worker::refusals(&venue, game, self.limits)?.pop().flatten() {
            return Ok(Outcome::Refused(reason));
        }
        let own = Seat::all(seats).filter(|&seat| {
            let is_typical = seat.index() + 1 < MOST_SEATS || seat.index() + 1 == seats;
            is_typical && self.bot.source.plays_in(game.info(), seat)
        });
        let in_cycle = |cycle| own.clone().map(move |seat| (cycle, seat));
        let pairings: Vec<Pairing> = (1..=self.cycles).flat_map(in_cycle).collect();

        let fresh = Booths::new(game, venue.clone(), self.limits, Reuse::Nobody);
        let kept = Booths::new(game, venue.clone(), self.limits, Reuse::Everybody);
        let in_order = || pairings.iter().enumerate();
        let first = in_order().map(|each| (each, &fresh, Outcome::Passed));
        let again = in_order().map(|each| (each, &fresh, Outcome::NotDeterministic));
        // The first match comes once more, so that it too is played after all the others.
        let together = in_order().chain(in_order().take(1));
        let together = together.map(|each| (each, &kept, Outcome::KeepsState));
        let mut digests = Vec::new();
        for ((index, &pairing), booths, if_different) in first.chain(again).chain(together) {
            let (mut verdict, Conduct { output, memory, .. }) =
                self.play(game, booths, pairing, costs)?;
            let (own, mut costs) =
                (verdict.seats.swap_remove(pairing.1.index()), costs.borrow_mut());
            costs.matches += 1;
            costs.memory = costs.memory.max(memory);
            costs.repairs += u64::from(own.repairs);
            if let Some(fault) = own.fault {
                // Only a fault in a fresh process shows in `arena play`.
                let is_fresh = std::ptr::eq(booths, &fresh);
                let play = is_fresh.then(|| self.play_arguments(pairing, seats));
                return Ok(Outcome::Fault { fault, output, play });
            }
            match digests.get(index) {
                None => digests.push(verdict.digest),
                Some(&digest) if digest != verdict.digest => return Ok(if_different),
                Some(_) => {}
            }
        }
        let mut all_seats = Seat::all(seats);
        let can_meet_itself = all_seats.all(|seat| self.bot.source.plays_in(game.info(), seat));
        if can_meet_itself
            && !self.bot.is_program()
            && self.disturbs_its_copies(game, venue, &fresh)?
        {
            return Ok(Outcome::KeepsState);
        }
        Ok(Outcome::Passed)
    }

    /// Whether a match against itself goes otherwise in one process than apart.
    fn disturbs_its_copies(
        &self,
        game: &dyn Game,
        venue: Venue,
        apart: &Booths<'_>,
    ) -> Result<bool> {
        let (deal, own) =
            seeds::for_match(self.seed, 1, &vec![self.bot.label(); game.info().seats()]);
        let job = Job {
            deal,
            seats: own.into_iter().map(|seed| (0, seed)).collect(),
            is_recorded: false,
        };
        let (alone, _) = apart.play(&job)?;
        let together = Runner::new(game, venue, self.limits).play(vec![job])?.verdicts;
        Ok(together[0].digest != alone.digest && !alone.has_fault())
    }

    fn play(
        &self,
        game: &dyn Game,
        booths: &Booths<'_>,
        (cycle, own_seat): Pairing,
        costs: &RefCell<Costs>,
    ) -> Result<(Verdict, Conduct)> {
        let seats = Seat::all(game.info().seats());
        let sitter = |seat| if seat == own_seat { self.bot } else { self.opponent };
        let mut labels: Vec<_> =
            seats.clone().map(|seat| sitter(seat).label().to_owned()).collect();
        roster::number_repeats(&mut labels);
        let labels: Vec<_> = labels.iter().map(String::as_str).collect();
        let (deal, own) = seeds::for_match(self.seed, cycle, &labels);
        let players = seats.zip(own).map(|(seat, seed)| -> Result<Box<dyn Player>, Stop> {
            if seat != own_seat {
                return Ok(Box::new(worker::sit_here(
                    &self.opponent.source,
                    game,
                    seed,
                    seat,
                    deal,
                )?));
            }
            let started = Instant::now();
            let player = booths.sit((0, seed), seat, deal)??;
            let startup = &mut costs.borrow_mut().startup;
            *startup = started.elapsed().max(*startup);
            Ok(Box::new(Timed { player, costs }))
        });
        let verdict = referee::play(game, deal, players, &mut Journal::silent())?;
        Ok((verdict, booths.take_conduct().swap_remove(own_seat.index())))
    }

    fn play_arguments(&self, (cycle, own_seat): Pairing, seats: usize) -> Vec<String> {
        let sitter = |seat| if seat == own_seat { self.bot } else { self.opponent };
        let bots = Seat::all(seats).map(|seat| sitter(seat).as_typed());
        let cycle = ["--cycle".to_owned(), cycle.to_string()];
        [self.case.text.clone()].into_iter().chain(bots).chain(cycle).collect()
    }
}

struct Timed<'a, P> {
    player: P,
    costs: &'a RefCell<Costs>,
}

impl<P: Player> Player for Timed<'_, P> {
    fn act(&mut self, view: &[Word], legal: Legal<'_>) -> Result<Action, Stop> {
        let started = Instant::now();
        let action = self.player.act(view, legal);
        let (time, mut costs) = (started.elapsed(), self.costs.borrow_mut());
        costs.moves += 1;
        costs.thinking += time;
        costs.slowest_move = costs.slowest_move.max(time);
        action
    }

    fn observe(&mut self, view: &[Word]) -> Result<(), Stop> {
        self.player.observe(view)
    }

    fn finish(&mut self) -> Result<(), Stop> {
        self.player.finish()
    }
}
