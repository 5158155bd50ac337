//! Takes one match from its deal to its verdict, whatever the players do.

use serde::{Deserialize, Serialize};

use crate::tape::Track;
use crate::{
    Action, Applied, Assessment, Audience, Game, Info, Journal, Legal, Seat, Seed, State, Step,
    Word,
};

/// The ways in which a bot can fail.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum FaultKind {
    /// It panicked, or said that it cannot go on.
    Panic,
    /// Its process ended.
    Crash,
    /// It took too long.
    Timeout,
    /// It used too much memory.
    Memory,
    /// What it wrote was no answer.
    Protocol,
    /// It chose an action that the rules forbid.
    Illegal,
}

impl FaultKind {
    /// The kind with this [`name`](Self::name).
    pub fn from_name(name: &str) -> Option<Self> {
        [Self::Panic, Self::Crash, Self::Timeout, Self::Memory, Self::Protocol, Self::Illegal]
            .into_iter()
            .find(|kind| kind.name() == name)
    }

    /// The word used in tables and stored results.
    pub fn name(self) -> &'static str {
        match self {
            Self::Panic => "panic",
            Self::Crash => "crash",
            Self::Timeout => "timeout",
            Self::Memory => "memory",
            Self::Protocol => "protocol",
            Self::Illegal => "illegal",
        }
    }
}

/// A failure that costs a bot the match.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[error("{}: {detail}", kind.name())]
pub struct Fault {
    /// What kind of failure it was.
    pub kind: FaultKind,
    /// The panic message, signal or limit.
    pub detail: String,
}

impl Fault {
    /// A fault whose detail is cut to a length that is safe to store and show.
    pub fn new(kind: FaultKind, detail: impl Into<String>) -> Self {
        const LONGEST_DETAIL: usize = 1000;
        let mut detail = detail.into();
        detail.truncate(detail.floor_char_boundary(LONGEST_DETAIL));
        Self { kind, detail }
    }
}

/// Whoever sits in a seat: a bot in this process or another, or a person.
pub trait Player {
    /// Chooses an action.
    fn act(&mut self, view: &[Word], legal: Legal<'_>) -> Result<Action, Fault>;
    /// Sees how a round, hand or game ended.
    fn observe(&mut self, view: &[Word]) -> Result<(), Fault>;
    /// Gives its opinion of the match's actions, if it has one and that is wanted.
    fn assessments(&mut self) -> Result<Vec<Assessment>, Fault> {
        Ok(Vec::new())
    }
    /// Leaves the table. Called once, also after a fault.
    fn finish(&mut self) -> Result<(), Fault>;
}

impl<P: Player + ?Sized> Player for Box<P> {
    fn act(&mut self, view: &[Word], legal: Legal<'_>) -> Result<Action, Fault> {
        (**self).act(view, legal)
    }

    fn observe(&mut self, view: &[Word]) -> Result<(), Fault> {
        (**self).observe(view)
    }

    fn assessments(&mut self) -> Result<Vec<Assessment>, Fault> {
        (**self).assessments()
    }

    fn finish(&mut self) -> Result<(), Fault> {
        (**self).finish()
    }
}

/// How a match ended.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Verdict {
    /// The rounds, hands or games played.
    pub length: u32,
    /// The actions that the players chose.
    pub decisions: u64,
    /// A checksum of those actions, in order.
    pub digest: u64,
    /// One entry per seat.
    pub seats: Vec<SeatVerdict>,
}

impl Verdict {
    /// The seats that forfeited, and why.
    pub fn faults(&self) -> impl Iterator<Item = (Seat, &Fault)> {
        let seats = Seat::all(self.seats.len()).zip(&self.seats);
        seats.filter_map(|(seat, own)| Some((seat, own.fault.as_ref()?)))
    }

    /// Whether any seat forfeited.
    pub fn has_fault(&self) -> bool {
        self.faults().next().is_some()
    }
}

/// How a match ended for one seat.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SeatVerdict {
    /// The mean payoff per unit. `None` if the opponent's fault left nothing fair to count.
    pub payoff: Option<f64>,
    /// One more than the number of seats that did better.
    pub place: u8,
    /// Buy-ins paid.
    pub buy_ins: u32,
    /// Actions that the rules had to repair.
    pub repairs: u32,
    /// The seat's first fault.
    pub fault: Option<Fault>,
    /// See [`Player::assessments`].
    pub assessments: Vec<Assessment>,
    /// What the seat did, if the match was [recorded](crate::tape::record).
    pub track: Option<Track>,
}

/// Plays one match. `players` has one entry per seat: the player, or its failure to turn up.
///
/// A fault ends a duel. At a larger table the others play on, and the offender's seat takes the
/// most passive action from then on.
pub fn play<P: Player>(
    game: &dyn Game,
    deal: Seed,
    players: impl IntoIterator<Item = Result<P, Fault>>,
    journal: &mut Journal<'_>,
) -> Verdict {
    let seats = vec![SeatVerdict::default(); game.info().seats()];
    let verdict = Verdict { length: 0, decisions: 0, digest: 0, seats };
    let mut table = Table { players: Vec::with_capacity(verdict.seats.len()), verdict };
    for (index, player) in players.into_iter().enumerate() {
        let seat = Seat::new(index);
        let player = player.map_err(|fault| table.charge(seat, fault, journal));
        table.players.push(player.ok());
    }
    let mut state = game.start(deal);
    table.run(state.as_mut(), journal);
    for seat in Seat::all(table.players.len()) {
        let Some(mut player) = table.players[seat.index()].take() else { continue };
        let assessed = player.assessments();
        let finished = player.finish();
        match assessed.and_then(|assessments| finished.map(|()| assessments)) {
            Ok(assessments) => table.verdict.seats[seat.index()].assessments = assessments,
            Err(fault) => table.charge(seat, fault, journal),
        }
    }
    settle(table.verdict, game.info(), state.as_ref())
}

struct Table<P> {
    /// `None` once a seat has forfeited.
    players: Vec<Option<P>>,
    verdict: Verdict,
}

impl<P: Player> Table<P> {
    fn run(&mut self, state: &mut dyn State, journal: &mut Journal<'_>) {
        while !self.is_abandoned() {
            let mut turns = Turns { players: Default::default(), verdict: &mut self.verdict };
            for (lent, player) in turns.players.iter_mut().zip(&mut self.players) {
                *lent = player.as_mut().map(|player| player as &mut dyn Player);
            }
            let Some((seat, fault)) = state.run(turns, journal) else { return };
            if let Some(mut offender) = self.players[seat.index()].take() {
                // Only the first fault of a match counts.
                offender.finish().ok();
            }
            self.charge(seat, fault, journal);
        }
    }

    fn charge(&mut self, seat: Seat, fault: Fault, journal: &mut Journal<'_>) {
        journal.tell(Audience::All, |names| format!("{} forfeits ({fault})", names[seat.index()]));
        self.verdict.seats[seat.index()].fault = Some(fault);
    }

    fn is_abandoned(&self) -> bool {
        let present = self.players.iter().flatten().count();
        present == 0 || (present == 1 && self.players.len() == 2)
    }
}

/// The players of a match and the count of their actions, as lent to [`State::run`].
pub struct Turns<'a> {
    players: [Option<&'a mut dyn Player>; Seat::MAX],
    verdict: &'a mut Verdict,
}

impl Turns<'_> {
    /// Plays up to the end or the next fault, and leaves the state ready for its next step.
    #[inline]
    pub(crate) fn take<S: State + ?Sized>(
        mut self,
        state: &mut S,
        journal: &mut Journal<'_>,
    ) -> Option<(Seat, Fault)> {
        loop {
            match state.next(journal) {
                Step::Act { seat, view, legal } => {
                    let passive = legal.first();
                    let Some(player) = &mut self.players[seat.index()] else {
                        stand_in(state, passive, journal);
                        continue;
                    };
                    let fault = match player.act(view, legal) {
                        Ok(action) => match state.apply(action, journal) {
                            Ok(applied) => {
                                self.count(seat, action, applied);
                                continue;
                            }
                            Err(illegal) => Fault::new(FaultKind::Illegal, illegal.0),
                        },
                        Err(fault) => fault,
                    };
                    if self.verdict.seats.len() > 2 {
                        stand_in(state, passive, journal);
                    }
                    return Some((seat, fault));
                }
                Step::Observe { seat, view } => {
                    if let Some(player) = &mut self.players[seat.index()]
                        && let Err(fault) = player.observe(view)
                    {
                        return Some((seat, fault));
                    }
                }
                Step::Over => return None,
            }
        }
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
            (Some(outcome.payoff), outcome.buy_ins, outcome.standing)
        };
    }
    for (seat, own) in verdict.seats.iter_mut().zip(standings) {
        seat.place = 1 + standings.iter().filter(|&&other| other > own).count() as u8;
    }
    Verdict { length: state.length(), ..verdict }
}
