//! A match in progress, and the loop that takes it from one decision to the next.

use std::ops::ControlFlow::{self, Break, Continue};

use crate::hearing::Briefer;
use crate::player::{Fault, FaultKind, Player, Stop};
use crate::verdict::Verdict;
use crate::{Action, Journal, Legal, Seat, Word};

/// A match in progress.
pub trait State {
    /// Is told of each seat whose player does not [read views](Player::reads_views), before all else.
    fn spare_views(&mut self, _seat: Seat) {}

    /// Tells and draws the position in which the match starts. It is called once, before any step.
    fn begin(&mut self, _journal: &mut Journal<'_>) {}

    /// Advances to the next thing that involves a seat. A [`Step::Act`] comes again until
    /// [`State::apply`] has answered it.
    fn next(&mut self, journal: &mut Journal<'_>) -> Step<'_>;

    /// Plays the waiting seat's action. An illegal one changes nothing.
    fn apply(&mut self, action: Action, journal: &mut Journal<'_>) -> Result<Applied, Illegal>;

    /// Lets a match that weighs luck question the [candid](Player::is_candid) ones among its `players`, of whom those
    /// that have forfeited are `None`. The usual loop calls it before every step.
    #[inline(always)]
    fn consult(&mut self, _players: &mut [Option<&mut dyn Player>]) -> Pause {
        None
    }

    /// Called in a duel once a seat has failed, and the match goes no further. If the seats take this
    /// step at the same time and the other has not had its part yet, that part.
    fn rest_of_step(&mut self, _journal: &mut Journal<'_>) -> Option<Step<'_>> {
        None
    }

    /// Whether `seat` chooses at the same time as the one that is waiting, and is yet to be asked.
    fn is_also_to_act(&self, _seat: Seat) -> bool {
        false
    }

    /// What the rounds or hands that are over have paid `seat` in all. `None` if only the end pays.
    fn total(&self, _seat: Seat) -> Option<f64> {
        None
    }

    /// How many units have been played.
    fn length(&self) -> u32;

    /// How `seat` did, once the match is over.
    fn outcome(&self, seat: Seat) -> SeatOutcome;

    /// The referee's loop, which is here so that [`State::next`] and [`State::apply`] can be inlined in
    /// it. A game whose steps are trivial may unroll it, with [`Turns::step`].
    fn run(&mut self, turns: Turns<'_>, journal: &mut Journal<'_>) -> Pause {
        turns.take::<_, false>(self, journal)
    }
}

/// What a match needs next. Views are updated in place, so they last until the next call.
#[derive(Debug)]
pub enum Step<'a> {
    /// A seat must choose.
    Act {
        /// Who chooses.
        seat: Seat,
        /// What it may know.
        view: &'a [Word],
        /// What it may do.
        legal: Legal<'a>,
    },
    /// A seat is shown how a round, hand or game ended.
    Observe {
        /// Who is shown.
        seat: Seat,
        /// What it may know.
        view: &'a [Word],
    },
    /// The match has ended.
    Over,
}

/// How an action was taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Applied {
    /// As it was given.
    Exactly,
    /// As the nearest legal action, where the rules allow that.
    Repaired,
}

/// Why an action cannot be played.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Illegal(pub String);

/// One seat's result by the game's own rules.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SeatOutcome {
    /// The mean payoff per unit.
    pub payoff: f64,
    /// Orders the finishing places: higher is better, and equals share a place.
    pub standing: f64,
    /// Buy-ins paid, rebuys and add-ons included.
    pub buy_ins: u32,
    /// The part of the payoff that was luck, where that is [weighed](crate::Abilities::weighing_luck).
    /// Its expectation is 0 however the seats play.
    pub luck: Option<f64>,
}

impl SeatOutcome {
    /// The outcome in a game where payoffs decide the places.
    pub fn paid(payoff: f64) -> Self {
        // Rounded, so that equal totals that were summed in different orders share a place.
        Self { payoff, standing: (payoff * 1e9).round(), buy_ins: 1, luck: None }
    }
}

/// The players of a match and the count of their actions, as lent to [`State::run`].
pub struct Turns<'a> {
    briefer: Briefer<'a>,
    players: [Option<&'a mut dyn Player>; Seat::MAX],
    /// By seat, whether its player is to be shown endings.
    observers: [bool; Seat::MAX],
    verdict: &'a mut Verdict,
}

/// How [`State::run`] ends: with the match, or with the seat whose player has stopped it.
pub type Pause = Option<(Seat, Stop)>;

impl<'a> Turns<'a> {
    pub(crate) fn new<P: Player>(
        briefer: Briefer<'a>,
        seated: &'a mut [Option<P>],
        verdict: &'a mut Verdict,
    ) -> Self {
        let mut turns =
            Self { briefer, players: Default::default(), observers: Default::default(), verdict };
        for (seat, player) in seated.iter_mut().enumerate() {
            turns.observers[seat] = player.as_ref().is_some_and(Player::observes);
            turns.players[seat] = player.as_mut().map(|player| player as &mut dyn Player);
        }
        turns
    }

    /// Plays up to the end or the next stop, and leaves the state ready for its next step.
    #[inline]
    pub(crate) fn take<S: State + ?Sized, const IS_OBSERVED: bool>(
        mut self,
        state: &mut S,
        journal: &mut Journal<'_>,
    ) -> Pause {
        loop {
            if let Some(stop) = state.consult(&mut self.players) {
                return Some(stop);
            }
            if let Break(pause) = self.step::<S, IS_OBSERVED>(state, journal) {
                return pause;
            }
        }
    }

    /// Takes the state's next step. Only if `IS_OBSERVED` is the journal's observer shown it, so that
    /// other matches pay nothing.
    #[inline(always)]
    pub fn step<S: State + ?Sized, const IS_OBSERVED: bool>(
        &mut self,
        state: &mut S,
        journal: &mut Journal<'_>,
    ) -> ControlFlow<Pause> {
        let stopped = |seat, stop: Stop| Break(Some((seat, stop)));
        match state.next(journal) {
            Step::Act { seat, view, legal } => {
                if IS_OBSERVED && let Err(abort) = journal.show(|to| to.turn(seat, view, legal)) {
                    return stopped(seat, abort.into());
                }
                let passive = legal.first();
                let Some(player) = &mut self.players[seat.index()] else {
                    stand_in(state, passive, journal);
                    return Continue(());
                };
                let chosen = if IS_OBSERVED {
                    journal.ask(self.briefer, (seat, *player), view, legal)
                } else {
                    player.act(view, legal)
                };
                let stop = match chosen {
                    Ok(action) => match state.apply(action, journal) {
                        Ok(applied) => {
                            self.count(seat, action, applied);
                            if IS_OBSERVED
                                && let Err(abort) = journal.show(|to| to.acted(seat, action))
                            {
                                return stopped(seat, abort.into());
                            }
                            return Continue(());
                        }
                        Err(illegal) => Fault::new(FaultKind::Illegal, illegal.0).into(),
                    },
                    Err(stop) => stop,
                };
                if self.verdict.seats.len() > 2 && matches!(stop, Stop::Fault(_)) {
                    stand_in(state, passive, journal);
                }
                stopped(seat, stop)
            }
            Step::Observe { seat, view } => {
                if self.observers[seat.index()]
                    && let Some(player) = &mut self.players[seat.index()]
                    && let Err(stop) = player.observe(view)
                {
                    return stopped(seat, stop);
                }
                if IS_OBSERVED && let Err(abort) = journal.show(|to| to.shown(seat, view)) {
                    return stopped(seat, abort.into());
                }
                let payoff = |seat| state.outcome(seat).payoff;
                if IS_OBSERVED
                    && let Err(abort) = journal.show(|to| to.round_over(state.length(), &payoff))
                {
                    return stopped(seat, abort.into());
                }
                Continue(())
            }
            Step::Over => Break(None),
        }
    }

    /// Whether any player is to be shown endings.
    #[inline]
    pub fn has_observer(&self) -> bool {
        self.observers != [false; _]
    }

    #[inline]
    fn count(&mut self, seat: Seat, action: Action, applied: Applied) {
        // A multiplicative hash: it catches a bot that plays differently, not one that forges.
        const MIXER: u64 = 0x9E37_79B9_7F4A_7C15;
        let verdict = &mut *self.verdict;
        verdict.decisions += 1;
        verdict.digest = (verdict.digest.rotate_left(23) ^ !action.0).wrapping_mul(MIXER);
        if applied == Applied::Repaired {
            verdict.seats[seat.index()].repairs += 1;
        }
    }
}

/// Acts for a seat that has forfeited.
#[cold]
#[inline(never)]
fn stand_in<S: State + ?Sized>(state: &mut S, passive: Action, journal: &mut Journal<'_>) {
    state.apply(passive, journal).expect("a game accepts what it offers");
}
