//! The positions of a [`GameCode`]: the real one, and the copies in which a bot looks ahead.
//!
//! Everything passes through here, in both directions, and is checked. What a game says against its
//! [`Promises`] is a [`GameFailure`]; what a bot asks that makes no sense is its fault.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use crate::game_code::{Change, Detail, GameCode, GameFailure, Loan, Status};
use crate::game_tape::GameTape;
use crate::look_ahead::Slot;
use crate::player::{Abort, Fault, FaultKind, Stop};
use crate::survey::{Node, Survey, Terms};
use crate::tensors::{IndexedAction, Layout};
use crate::{Promises, Seat, Word, survey_from};

const MOST_COPIES: u32 = 65_535;

/// If so few copies fill a game's memory, that is not the bot's doing.
const FEW_COPIES: usize = 1024;

/// Starts a game's code. It is called when the code is first needed, and again after a failure.
pub type OpenCode = Arc<dyn Fn() -> Result<Box<dyn GameCode>, Abort> + Send + Sync>;

#[derive(Default)]
struct Held {
    status: Status,
    /// Since the match began.
    steps: u32,
    /// The decision in which a copy was made, or 0 once it is released.
    decision: u64,
}

/// One thread's positions of one game, for one match after another.
pub struct Positions {
    open: OpenCode,
    code: Option<Box<dyn GameCode>>,
    /// `None` if the code is our own, or another process checks it.
    promises: Option<Promises>,
    /// By slot.
    held: Vec<Held>,
    decision: u64,
    /// The slots that this decision has used, and those of them that are free again.
    used: u32,
    free: Vec<Slot>,
    /// What has happened to the present position, and the code has not been told.
    backlog: Vec<Change>,
    /// All that has happened to it in this match, if that is being kept.
    pub history: Option<Vec<Change>>,
    /// The present position after each step, and the views that were taken of it, if those are.
    pub tape: Option<GameTape>,
    /// Spare memory for [`Positions::tensor`].
    indices: Vec<usize>,
}

/// What [`Positions`] know of a match, while they serve another on the same [code](crate::MatchSwitch).
#[derive(Default)]
pub struct ParkedMatch {
    present: Held,
    history: Option<Vec<Change>>,
}

/// What the referee and the players of a match share.
#[derive(Clone)]
pub struct SharedPositions(Arc<Mutex<Positions>>);

impl SharedPositions {
    /// Positions whose code has not been started.
    pub fn new(open: OpenCode, promises: Option<Promises>) -> Self {
        let (code, used, free, backlog, history, tape, indices) = Default::default();
        let (held, decision) = (vec![Held::default()], 1);
        Self(Arc::new(Mutex::new(Positions {
            open,
            code,
            promises,
            held,
            decision,
            used,
            free,
            backlog,
            history,
            tape,
            indices,
        })))
    }

    /// Only one thread uses them, so this never waits.
    #[inline]
    pub fn lock(&self) -> MutexGuard<'_, Positions> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// For the referee.
impl Positions {
    /// Changes the present position.
    pub fn advance(&mut self, change: &Change) -> Result<&Status, Abort> {
        if let Some(history) = &mut self.history {
            append(history, change.clone());
        }
        self.apply(Slot::PRESENT, change)?;
        let status = &self.held[0].status;
        self.tape.iter_mut().for_each(|tape| tape.add_step(status));
        Ok(status)
    }

    /// The status that the last [`advance`](Self::advance) gave.
    #[inline]
    pub fn present(&self) -> &Status {
        &self.held[0].status
    }

    /// What `seat`, or else a spectator, sees of the present position.
    pub fn show(&mut self, seat: Option<Seat>, detail: Detail) -> Result<Vec<Word>, Abort> {
        let words = self.call(|code, _| code.show(seat, detail))?;
        self.tape.iter_mut().for_each(|tape| tape.add_view(seat, &words));
        Ok(words)
    }

    /// See [`GameCode::layout`].
    pub fn layout(&mut self) -> Result<Option<Layout>, Abort> {
        self.call(|code, _| code.layout())
    }

    /// Encodes the present position for `seat`, and adds its legal actions to `legal`.
    pub fn tensor(
        &mut self,
        seat: Seat,
        values: &mut [f32],
        legal: &mut Vec<IndexedAction>,
    ) -> Result<(), Abort> {
        let mut indices = std::mem::take(&mut self.indices);
        indices.clear();
        self.call(|code, held| {
            let (status, turns) = (&held[0].status, held[0].status.turns_of(seat));
            let end = |turns: usize| turns.checked_sub(1).map_or(0, |last| status.turns[last].1);
            let own = &status.actions[end(turns.start)..end(turns.end)];
            code.tensor(Slot::PRESENT, seat, own, values, &mut indices)?;
            if indices.len() != own.len() {
                let (given, needed) = (indices.len(), own.len());
                return Err(GameFailure::abort(format!(
                    "it gives {given} indices for {needed} legal actions"
                )));
            }
            let mut indices = indices.iter();
            for (part, (_, actions)) in turns.filter_map(|turn| status.turn(turn)).enumerate() {
                legal.extend(
                    actions.iter().zip(&mut indices).map(|(&action, &index)| IndexedAction {
                        index,
                        part,
                        action,
                    }),
                );
            }
            Ok(())
        })?;
        self.indices = indices;
        Ok(())
    }

    /// Exchanges the match that they serve for the one that is `parked`. Neither is taped.
    #[inline]
    pub fn swap(&mut self, parked: &mut ParkedMatch) {
        std::mem::swap(&mut self.held[0], &mut parked.present);
        std::mem::swap(&mut self.history, &mut parked.history);
        self.tape = None;
    }

    /// Notes a change of the present position that happened elsewhere. The code hears of it only if
    /// the bot looks ahead.
    pub fn follow(&mut self, change: Change) {
        append(&mut self.backlog, change);
    }

    /// Ends the life of every copy.
    #[inline]
    pub fn begin_decision(&mut self) {
        (self.decision, self.used) = (self.decision + 1, 0);
        self.free.clear();
    }

    /// See [`GameProcess::take_time`](crate::game_code::GameProcess::take_time). It is zero for code in this process.
    pub fn take_time(&mut self) -> Duration {
        let process = self.code.as_mut().and_then(|code| code.process());
        process.map_or(Duration::ZERO, |process| process.take_time())
    }

    #[inline]
    fn apply(&mut self, slot: Slot, change: &Change) -> Result<(), Abort> {
        let promises = self.promises;
        self.call(|code, held| {
            let Held { status, steps, .. } = &mut held[slot.index()];
            status.clear();
            match (change, promises) {
                (&Change::PlayOut { seed, most }, Some(promises)) => {
                    let most = most.min(promises.most_steps.saturating_sub(*steps));
                    code.change(slot, &Change::PlayOut { seed, most }, status)?;
                }
                _ => code.change(slot, change, status)?,
            }
            *steps = match change {
                Change::Start(_) | Change::Load(..) => 0,
                Change::Play(..) => steps.saturating_add(1),
                Change::PlayOut { .. } => steps.saturating_add(status.steps),
            };
            Promises::hold(promises, status, *steps)
        })
    }

    #[inline]
    fn call<T>(
        &mut self,
        call: impl FnOnce(&mut dyn GameCode, &mut [Held]) -> Result<T, Abort>,
    ) -> Result<T, Abort> {
        let code = match &mut self.code {
            Some(code) => code,
            empty => empty.insert((self.open)()?),
        };
        call(code.as_mut(), &mut self.held).inspect_err(|_| self.code = None)
    }
}

/// For a bot, during its decision.
impl Positions {
    /// The fault of a bot that asks for positions where it may have none.
    pub const HIDDEN: &str = "it tried to look ahead in a game without perfect information";

    /// Who is to act in `slot`, or how the game has ended there.
    #[inline]
    pub fn status(&mut self, slot: Slot) -> Result<&Status, Stop> {
        if !self.backlog.is_empty() {
            self.catch_up()?;
        }
        match self.held.get(slot.index()) {
            Some(held) if slot == Slot::PRESENT || held.decision == self.decision => {
                Ok(&held.status)
            }
            _ => Err(misuse(format!("it used position {}, which it does not hold", slot.0))),
        }
    }

    #[cold]
    fn catch_up(&mut self) -> Result<(), Stop> {
        // Code may find only as it starts that the bot should not have asked.
        let refused = |abort: Abort| abort.downcast().map_or_else(Stop::Abort, Stop::Fault);
        let backlog = std::mem::take(&mut self.backlog);
        backlog.iter().try_for_each(|change| self.apply(Slot::PRESENT, change)).map_err(refused)
    }

    /// Makes a copy in a slot that is free.
    pub fn copy(&mut self, from: Slot) -> Result<Slot, Stop> {
        let into = self.free.pop().unwrap_or_else(|| {
            self.used += 1;
            Slot(self.used)
        });
        self.copy_into(into, from).map(|()| into)
    }

    /// Makes a copy in a slot of the caller's choice.
    pub fn copy_into(&mut self, into: Slot, from: Slot) -> Result<(), Stop> {
        self.status(from)?;
        Self::require_copy(into)?;
        if into.index() >= self.held.len() {
            let process = self.code.as_mut().and_then(|code| code.process());
            let is_full = into.index() > FEW_COPIES && process.is_some_and(|it| !it.has_room());
            if into.0 > MOST_COPIES || is_full {
                let detail = format!("it held {} positions at once, which is too many", into.0);
                return Err(Fault::new(FaultKind::Memory, detail).into());
            }
            self.held.resize_with(into.index() + 1, Held::default);
        }
        let Ok([target, source]) = self.held.get_disjoint_mut([into.index(), from.index()]) else {
            return Ok(());
        };
        target.status.assign(&source.status);
        (target.steps, target.decision) = (source.steps, self.decision);
        Ok(self.call(|code, _| code.copy(into, from))?)
    }

    /// Frees a copy. Anything else is left alone.
    pub fn release(&mut self, slot: Slot) {
        let held = self.held.get_mut(slot.index()).filter(|held| held.decision == self.decision);
        if let Some(held) = held {
            held.decision = 0;
            self.free.push(slot);
        }
    }

    /// Plays on in a copy.
    #[inline]
    pub fn change(&mut self, slot: Slot, change: &Change) -> Result<&Status, Stop> {
        Self::require_copy(slot)?;
        let status = self.status(slot)?;
        let is_fair = match change {
            Change::Play(actions, _) => {
                !status.is_over()
                    && actions.len() == status.turns.len()
                    && status.legal().zip(actions).all(|((_, legal), it)| legal.contains(it))
            }
            Change::PlayOut { .. } => true,
            Change::Start(_) | Change::Load(..) => false,
        };
        if !is_fair {
            let detail = "looking ahead, it played an action that is not legal there";
            return Err(Fault::new(FaultKind::Illegal, detail).into());
        }
        self.apply(slot, change)?;
        Ok(&self.held[slot.index()].status)
    }

    /// Plays on in a copy by the line of `survey`, and makes the survey from there.
    pub fn survey(&mut self, slot: Slot, mut survey: Survey) -> Result<Vec<Node>, Stop> {
        Self::require_copy(slot)?;
        let mut status = self.status(slot)?.clone();
        let spare = (0..survey.depth.min(Survey::DEEPEST)).map(|_| self.copy(slot));
        let spare = spare.collect::<Result<_, _>>()?;
        let steps = self.held[slot.index()].steps;
        survey.terms = Terms { spare, promises: self.promises, steps };
        let nodes = self.call(|code, _| survey_from(code, slot, &survey, &mut status))?;
        survey.terms.spare.iter().for_each(|&spare| self.release(spare));
        let held = &mut self.held[slot.index()];
        (held.status, held.steps) = (status, steps.saturating_add(survey.line.len() as u32));
        Ok(nodes)
    }

    /// See [`GameCode::lend`].
    pub fn lend(&mut self, what: Loan) -> Result<Option<String>, Abort> {
        self.call(|code, _| code.lend(what))
    }

    /// Makes the other calls that a bot may have been making in `slot` when its process failed. If the
    /// game gets through those, and through the line that led there, the failure was not its own.
    pub fn exercise(&mut self, slot: Slot, seats: usize) -> Result<(), Stop> {
        self.copy(slot)?;
        (0..seats).try_for_each(|seat| self.view(slot, seat, Detail::Data).map(drop))
    }

    /// Fails if `slot` is the present position, which no bot may change.
    #[inline]
    pub fn require_copy(slot: Slot) -> Result<(), Stop> {
        let present = || misuse("it tried to change the present position; copy that first".into());
        if slot == Slot::PRESENT { Err(present()) } else { Ok(()) }
    }

    /// What the seat with the number `seat` sees in `slot`.
    pub fn view(&mut self, slot: Slot, seat: usize, detail: Detail) -> Result<Vec<Word>, Stop> {
        self.status(slot)?;
        if seat >= self.promises.map_or(Seat::MAX, |promises| promises.seats) {
            return Err(misuse(format!("it asked for the view of seat {seat}")));
        }
        Ok(self.call(|code, _| code.view(slot, Some(Seat::new(seat)), detail))?)
    }
}

/// Adds to a list of changes, and drops those that no longer matter.
fn append(changes: &mut Vec<Change>, change: Change) {
    if let Change::Start(_) | Change::Load(..) = change {
        changes.clear();
    }
    changes.push(change);
}

#[cold]
fn misuse(detail: String) -> Stop {
    Fault::new(FaultKind::Protocol, detail).into()
}
