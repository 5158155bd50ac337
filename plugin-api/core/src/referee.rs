//! Takes one match from its deal to its verdict, whatever the players do.

use crate::hearing::{Briefer, Hearing};
pub use crate::player::{Abort, Fault, FaultKind, Player, Probabilities, Stop};
pub use crate::state::{Pause, Turns};
pub use crate::verdict::{SeatVerdict, Verdict};
use crate::{
    Action, Audience, Briefing, Game, Info, Journal, JournalEvent, Rules, Seat, Seed, State, Step,
};

/// Plays one match. `players` has one entry per seat: the player, or its failure to turn up.
///
/// A fault ends a duel, once both seats have had a step that they take at the same time. At a larger table the others play on, and the offender's seat takes the
/// most passive action from then on.
///
/// # Errors
/// If a player, the game or the journal's observer aborts. The players are then dropped with no further call.
pub fn play<P: Player>(
    game: &dyn Rules,
    deal: Seed,
    players: impl IntoIterator<Item = Result<P, Stop>>,
    journal: &mut Journal<'_>,
) -> Result<Verdict, Abort> {
    play_and_ask(game, deal, players, journal, |_| Ok(())).map(|(verdict, _)| verdict)
}

/// As [`play`], and once the match is over, `ask` questions each player before it leaves. Returns
/// the answers by seat, with the default for a seat that forfeited. Failing to answer is a fault.
pub fn play_and_ask<P: Player, T: Default>(
    game: &dyn Rules,
    deal: Seed,
    players: impl IntoIterator<Item = Result<P, Stop>>,
    journal: &mut Journal<'_>,
    ask: impl FnMut(&mut P) -> Result<T, Stop>,
) -> Result<(Verdict, Vec<T>), Abort> {
    let mut referee = Referee::begin(game, deal, players, journal)?;
    referee.run(journal)?;
    referee.end(journal, ask)
}

/// A match and its players, for a caller who takes it on a step at a time.
pub struct Referee<'a, P> {
    game: &'a dyn Game,
    state: Box<dyn State + 'a>,
    seating: Seating<P>,
    hearing: Option<Box<Hearing>>,
}

impl<'a, P: Player> Referee<'a, P> {
    /// Seats the `players`, and deals.
    pub fn begin(
        game: &'a dyn Rules,
        deal: Seed,
        players: impl IntoIterator<Item = Result<P, Stop>>,
        journal: &mut Journal<'_>,
    ) -> Result<Self, Abort> {
        let seats = vec![SeatVerdict::default(); game.info().seats()];
        let verdict = Verdict { length: 0, decisions: 0, digest: 0, seats };
        let mut seating = Seating { players: Vec::with_capacity(verdict.seats.len()), verdict };
        for (index, player) in players.into_iter().enumerate() {
            match player {
                Ok(player) => seating.players.push(Some(player)),
                Err(stop) => {
                    seating.players.push(None);
                    seating.charge(Seat::new(index), stop, journal)?;
                }
            }
        }
        let are_briefed = seating.players.iter().map(|it| it.as_ref().is_some_and(P::is_briefed));
        let (mut state, mut hearing) = (game.start(deal), Hearing::among(are_briefed));
        for (seat, player) in Seat::all(seating.players.len()).zip(&seating.players) {
            if !player.as_ref().is_some_and(P::reads_views) {
                state.spare_views(seat);
            }
        }
        journal.heard_by(&mut hearing, |journal| state.begin(journal));
        Ok(Self { game: game.game(), state, seating, hearing })
    }

    /// Plays to the end. If a player aborts in `act`, a further call asks it again.
    pub fn run(&mut self, journal: &mut Journal<'_>) -> Result<(), Abort> {
        let Self { game, state, seating, hearing } = self;
        let briefer: Briefer<'_> =
            &|names, seat, view, legal| Briefing::new(*game, names, seat, view, legal);
        journal.heard_by(hearing, |journal| seating.run(briefer, state.as_mut(), journal))?;
        journal.check()
    }

    /// The match as it stands.
    pub fn state(&self) -> &dyn State {
        self.state.as_ref()
    }

    /// The faults so far. It has no payoffs or places yet.
    pub fn verdict(&self) -> &Verdict {
        &self.seating.verdict
    }

    /// Follows a `run` that has reached the end. See [`play_and_ask`].
    pub fn end<T: Default>(
        self,
        journal: &mut Journal<'_>,
        mut ask: impl FnMut(&mut P) -> Result<T, Stop>,
    ) -> Result<(Verdict, Vec<T>), Abort> {
        let Self { game, state, mut seating, .. } = self;
        let (is_whole, mut answers) =
            (!seating.is_abandoned(), Vec::from_iter(seating.players.iter().map(|_| T::default())));
        for (seat, answer) in Seat::all(answers.len()).zip(&mut answers) {
            let Some(player) = &mut seating.players[seat.index()] else { continue };
            if is_whole {
                player.paid(state.outcome(seat).payoff);
            }
            let given = ask(player).and_then(|given| seating.dismiss(seat).map(|()| given));
            match given {
                Ok(given) => *answer = given,
                Err(stop) => seating.charge(seat, stop, journal)?,
            }
        }
        journal.check()?;
        Ok((settle(seating.verdict, game.info(), state.as_ref()), answers))
    }
}

struct Seating<P> {
    /// `None` once a seat has forfeited or left.
    players: Vec<Option<P>>,
    verdict: Verdict,
}

impl<P: Player> Seating<P> {
    fn run(
        &mut self,
        briefer: Briefer<'_>,
        state: &mut dyn State,
        journal: &mut Journal<'_>,
    ) -> Result<(), Abort> {
        while !self.is_abandoned() {
            let turns = Turns::new(briefer, &mut self.players, &mut self.verdict);
            let stopped = if journal.is_observed() {
                turns.take::<_, true>(state, journal)
            } else {
                state.run(turns, journal)
            };
            let Some((seat, stop)) = stopped else { break };
            let is_forfeited_duel = self.players.len() == 2 && matches!(stop, Stop::Fault(_));
            let second = is_forfeited_duel
                .then(|| self.finish_step(briefer, seat, state, journal))
                .flatten();
            for (seat, stop) in [(seat, stop)].into_iter().chain(second) {
                self.charge(seat, stop, journal)?;
            }
        }
        Ok(())
    }

    /// Gives the opponent of the seat that has `failed` its part of a simultaneous step, so that it does not
    /// matter who is asked first. Returns its failure, if it has one. Its action is not played.
    #[cold]
    fn finish_step(
        &mut self,
        briefer: Briefer<'_>,
        failed: Seat,
        state: &mut dyn State,
        journal: &mut Journal<'_>,
    ) -> Pause {
        let other = Seat::new(1 - failed.index());
        let player = self.players[other.index()].as_mut()?;
        let stop = match state.rest_of_step(journal)? {
            Step::Act { seat, view, legal } if seat == other => {
                match journal.ask(briefer, (seat, player), view, legal) {
                    Ok(action) if legal.contains(action) => return None,
                    Ok(Action(action)) => {
                        let detail = format!("played action {action}, which is not legal there");
                        Fault::new(FaultKind::Illegal, detail).into()
                    }
                    Err(stop) => stop,
                }
            }
            Step::Observe { seat, view } if seat == other => player.observe(view).err()?,
            _ => return None,
        };
        Some((other, stop))
    }

    /// Makes `seat` forfeit, unless `stop` is an abort.
    fn charge(&mut self, seat: Seat, stop: Stop, journal: &mut Journal<'_>) -> Result<(), Abort> {
        let fault = stop.into_fault()?;
        // Only the first fault of a match counts.
        self.dismiss(seat).err().map(Stop::into_fault).transpose()?;
        // The bot's message is not wrapped, so that it can be searched for.
        journal.emit(|names| {
            let text = format!("{} forfeits ({fault})", names[seat.index()]);
            JournalEvent::Commentary(Audience::All, text)
        });
        self.verdict.seats[seat.index()].fault = Some(fault);
        journal.show(|to| to.forfeited(seat))
    }

    fn dismiss(&mut self, seat: Seat) -> Result<(), Stop> {
        self.players[seat.index()].take().map_or(Ok(()), |mut player| player.finish())
    }

    fn is_abandoned(&self) -> bool {
        let present = self.players.iter().flatten().count();
        present == 0 || (present == 1 && self.players.len() == 2)
    }
}

/// Fills in payoffs and places. Offenders come last, with the worst payoff.
fn settle(mut verdict: Verdict, info: &Info, state: &dyn State) -> Verdict {
    let is_forfeited_duel =
        verdict.seats.len() == 2 && verdict.seats.iter().any(|seat| seat.fault.is_some());
    let mut standings = [f64::NEG_INFINITY; Seat::MAX];
    for (index, (seat, bounds)) in verdict.seats.iter_mut().zip(&info.bounds).enumerate() {
        (seat.payoff, seat.buy_ins, standings[index]) = if seat.fault.is_some() {
            (Some(bounds.worst), 1, f64::NEG_INFINITY)
        } else if is_forfeited_duel {
            (info.zero_sum.then_some(bounds.best), 1, 0.0)
        } else {
            let outcome = state.outcome(Seat::new(index));
            seat.luck = outcome.luck;
            (Some(outcome.payoff), outcome.buy_ins, outcome.standing)
        };
    }
    for (seat, own) in verdict.seats.iter_mut().zip(standings) {
        seat.place = 1 + standings.iter().filter(|&&other| other > own).count() as u8;
    }
    Verdict { length: state.length(), ..verdict }
}
