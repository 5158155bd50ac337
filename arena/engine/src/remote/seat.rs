//! Gets one remote bot's moves in one match: from those that are kept, or else from its service.

use std::time::{Duration, Instant};

use arena_core::referee::{Fault, FaultKind, Stop};
use arena_core::{Action, Game, Legal, Note, Rng, Seat, Word};
use arena_results::{Amounts, CALLS, KeptMove, add_amounts};

use super::account::{Account, Reservation};
use super::outages::{Tries, Unavailable};
use super::paid_match::{PaidMatch, Payment};
use crate::bots::{Bot, Runtime};
use crate::context::MatchContext;
use crate::engine::Engine;
use crate::error::{Error, Result};
use crate::event::Notice;
use crate::limits::TimeLimit;

/// How often a move that waits looks whether it may go on.
const POLL: Duration = Duration::from_millis(10);

/// A move with all its parts, or why it was illegal. Stored leagues hold it in postcard's encoding.
type Answer = Result<Vec<Action>, String>;

pub(crate) struct RemoteSeat<'a> {
    engine: &'a Engine,
    game: &'a dyn Game,
    account: &'a Account,
    paid: &'a PaidMatch<'a>,
    bot: Bot,
    seat: Seat,
    /// Of all that the seat has seen and done.
    history: blake3::Hasher,
    /// For its moves in a rehearsal.
    rng: Rng,
}

impl<'a> RemoteSeat<'a> {
    /// `None` unless `bot` is remote, and the run pays for such.
    pub(crate) fn new(
        (context, paid): (&'a MatchContext, &'a PaidMatch<'a>),
        bot: &Bot,
        seat: Seat,
        rng: Rng,
    ) -> Option<Self> {
        let account = context.account.as_deref().filter(|_| bot.service.is_some())?;
        let (engine, game, history) = (context.engine(), &*context.game, blake3::Hasher::new());
        Some(Self { engine, game, account, paid, bot: bot.clone(), seat, history, rng })
    }

    pub(crate) fn see(&mut self, view: &[Word]) {
        for word in [view.len() as Word].iter().chain(view) {
            self.history.update(&word.to_le_bytes());
        }
    }

    /// `note` becomes what the bot has told about the move.
    pub(crate) fn act(
        &mut self,
        runtime: &mut dyn Runtime,
        (view, legal): (&[Word], Legal<'_>),
        note: &mut Note,
    ) -> Result<Action, Stop> {
        if self.game.asked_part(view).is_some_and(|part| part.index > 0) {
            return runtime.act(view, legal);
        }
        self.see(view);
        let situation = u64::from_le_bytes(self.history.finalize().as_bytes().as_chunks().0[0]);
        let illegal = |why| Fault::new(FaultKind::Illegal, why);
        let kept = self.paid.find(self.seat, situation);
        let kept = kept.and_then(|it| Some((postcard::from_bytes::<Answer>(&it.answer).ok()?, it)));
        let actions = match kept {
            Some((answer, kept)) => {
                (note.text, note.amounts) = (kept.note, kept.amounts);
                let actions = answer.map_err(illegal)?;
                runtime.recall(view, legal, &actions, &note.text).map(|()| actions)?
            }
            None if self.account.is_rehearsal => self.rehearse(runtime, view, legal)?,
            None => self.buy(runtime, (view, legal), situation, note)?.map_err(illegal)?,
        };
        self.see(&Vec::from_iter(actions.iter().map(|action| action.0)));
        Ok(actions.first().copied().unwrap_or(legal.first()))
    }

    fn rehearse(
        &mut self,
        runtime: &mut dyn Runtime,
        view: &[Word],
        legal: Legal<'_>,
    ) -> Result<Vec<Action>, Stop> {
        let told = runtime.estimate(view, legal)?;
        let [likely, most] = told.clone().unwrap_or_default().map(with_calls);
        self.account.spend(&self.bot.label, &likely, &most);
        told.iter().try_for_each(|_| self.account.require_covered(&self.bot.label))?;
        let mut choices = Vec::from_iter(self.game.parts(view).into_iter().map(|it| it.actions));
        choices.extend(choices.is_empty().then(|| self.game.menu(legal)));
        let actions = Vec::from_iter(choices.iter().map(|it| it[self.rng.below(it.len())]));
        runtime.recall(view, legal, &actions, "").map(|()| actions)
    }

    /// Asks until the service answers, and has each answer stored before anything else is done.
    fn buy(
        &mut self,
        runtime: &mut dyn Runtime,
        (view, legal): (&[Word], Legal<'_>),
        situation: u64,
        note: &mut Note,
    ) -> Result<Answer, Stop> {
        let (label, service) = (&*self.bot.label, self.bot.service.as_deref().unwrap_or_default());
        let give_up = |why| Error::Failure(format!("`{label}` cannot go on with {service}: {why}"));
        let (mut tries, mut not_before) = (Tries::default(), Instant::now());
        loop {
            let reservation = self.await_turn(service, not_before)?;
            let acted = runtime.act(view, legal);
            let Note { text, mut amounts, .. } = runtime.take_note().unwrap_or_default();
            let answer: Result<Answer, Stop> = match acted {
                Ok(action) => Ok(Ok([action].into_iter().chain(runtime.later_parts()).collect())),
                Err(Stop::Fault(Fault { kind: FaultKind::Illegal, detail })) => Ok(Err(detail)),
                Err(stop) => Err(stop),
            };
            if !matches!(answer, Err(Stop::Abort(_))) {
                amounts = with_calls(amounts);
            }
            note.text = text;
            add_amounts(&mut note.amounts, &amounts);
            self.account.spend(label, &amounts, &Amounts::new());
            drop(reservation);
            let (is_paid, bought) = (amounts.get(CALLS) > Some(&0.0), answer.as_ref().ok());
            let bought = bought.map(|answer| self.kept(situation, answer, note));
            self.paid.pay(Payment { seat: self.seat, amounts, bought })?;
            let failure = match answer {
                Ok(answer) if is_paid => {
                    self.account.note_answer(service, label);
                    return Ok(self.account.require_covered(label).map(|()| answer)?);
                }
                Err(Stop::Fault(Fault { kind: FaultKind::Timeout, .. })) => {
                    let patience = TimeLimit(self.account.patience);
                    return Err(
                        give_up(format!("a move has taken the --patience of {patience}")).into()
                    );
                }
                Err(Stop::Abort(abort)) => abort.downcast::<Unavailable>()?,
                other => return other,
            };
            let wait = self.account.note_failure(service, &failure, tries).map_err(give_up)?;
            tries.add(Instant::now());
            not_before = Instant::now() + wait;
            self.engine
                .notify(Notice::Waiting { service: service.to_owned(), reason: failure.reason });
        }
    }

    fn await_turn(&self, service: &str, not_before: Instant) -> Result<Reservation<'a>> {
        loop {
            self.paid.require_needed()?;
            if Instant::now() >= not_before
                && let Some(reservation) = self.account.reserve(service, &self.bot.label)?
            {
                return Ok(reservation);
            }
            self.engine.pause(POLL)?;
        }
    }

    fn kept(&self, situation: u64, answer: &Answer, note: &Note) -> KeptMove {
        KeptMove {
            seat: self.seat.index() as u8,
            situation,
            answer: postcard::to_stdvec(answer).expect("it is plain numbers or text"),
            note: note.text.clone(),
            amounts: note.amounts.clone(),
        }
    }
}

/// A bot that does not count its calls is taken to make one for each move.
fn with_calls(mut amounts: Amounts) -> Amounts {
    amounts.entry(CALLS.to_owned()).or_insert(1.0);
    amounts
}
