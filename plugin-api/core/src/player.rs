//! Who plays a match, and the ways in which that can go wrong.

use std::error::Error;

use serde::{Deserialize, Serialize};

use crate::{Action, Briefing, Legal, Note, Word};

/// Whoever sits in a seat: a bot in this process or another, or a person.
pub trait Player {
    /// Chooses an action.
    fn act(&mut self, view: &[Word], legal: Legal<'_>) -> Result<Action, Stop>;
    /// Sees how a round, hand or game ended.
    fn observe(&mut self, view: &[Word]) -> Result<(), Stop>;
    /// False if it is known to ignore that, so that the referee may spare the call.
    fn observes(&self) -> bool {
        true
    }
    /// False if it is known to choose by the legal actions alone. A game whose views are dear then spares them.
    fn reads_views(&self) -> bool {
        true
    }
    /// Whether it wants [`Player::brief`]. That makes its matches slower.
    fn is_briefed(&self) -> bool {
        false
    }
    /// Is told the match in words, just before each `act`.
    fn brief(&mut self, _briefing: &Briefing) -> Result<(), Stop> {
        Ok(())
    }
    /// What it has told about its latest `act`, also if that failed.
    fn note(&self) -> Option<&Note> {
        None
    }
    /// Is told its payoff just before `finish`, if the match was played to its end.
    fn paid(&mut self, _payoff: f64) {}
    /// Leaves the table. Called once, also after a fault, but not after an [`Abort`].
    fn finish(&mut self) -> Result<(), Stop>;
    /// Whether its [`Player::probabilities`] are sure to be true, so that a score may rest on them. Asking for them
    /// then costs it none of its time.
    fn is_candid(&self) -> bool {
        false
    }
    /// How it would choose with each of `views`, which have the same legal actions. `None` if it cannot tell.
    fn probabilities(
        &mut self,
        _views: &[&[Word]],
        _: Legal<'_>,
    ) -> Result<Option<Vec<Probabilities>>, Stop> {
        Ok(None)
    }
}

/// How likely a player is to choose each action.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Probabilities(Vec<(Action, f64)>);

impl Probabilities {
    /// Checks what a bot has reported, and takes out its rounding.
    pub fn new(mut shares: Vec<(Action, f64)>) -> Result<Self, Fault> {
        let total: f64 = shares.iter().map(|it| it.1).sum();
        if !(0.999..=1.001).contains(&total) || shares.iter().any(|it| it.1 < 0.0) {
            let reason =
                format!("its probabilities must be 0 or more and add up to 1, not {total}");
            return Err(Fault::new(FaultKind::Illegal, reason));
        }
        shares.retain(|it| it.1 > 0.0);
        shares.iter_mut().for_each(|it| it.1 /= total);
        Ok(Self(shares))
    }

    /// Each action that it may choose, with its share. One may come more than once.
    pub fn iter(&self) -> impl Iterator<Item = (Action, f64)> {
        self.0.iter().copied()
    }
}

impl<P: Player + ?Sized> Player for Box<P> {
    fn act(&mut self, view: &[Word], legal: Legal<'_>) -> Result<Action, Stop> {
        (**self).act(view, legal)
    }

    fn observe(&mut self, view: &[Word]) -> Result<(), Stop> {
        (**self).observe(view)
    }

    fn observes(&self) -> bool {
        (**self).observes()
    }

    fn reads_views(&self) -> bool {
        (**self).reads_views()
    }

    fn is_briefed(&self) -> bool {
        (**self).is_briefed()
    }

    fn brief(&mut self, briefing: &Briefing) -> Result<(), Stop> {
        (**self).brief(briefing)
    }

    fn note(&self) -> Option<&Note> {
        (**self).note()
    }

    fn paid(&mut self, payoff: f64) {
        (**self).paid(payoff);
    }

    fn finish(&mut self) -> Result<(), Stop> {
        (**self).finish()
    }

    fn is_candid(&self) -> bool {
        (**self).is_candid()
    }

    fn probabilities(
        &mut self,
        views: &[&[Word]],
        legal: Legal<'_>,
    ) -> Result<Option<Vec<Probabilities>>, Stop> {
        (**self).probabilities(views, legal)
    }
}

/// Why a player gives no answer.
#[derive(Debug, thiserror::Error)]
pub enum Stop {
    /// The bot is to blame, and forfeits.
    #[error(transparent)]
    Fault(#[from] Fault),
    /// No bot is to blame, and the match has no result.
    #[error(transparent)]
    Abort(#[from] Abort),
}

impl Stop {
    /// The fault, if it is one. With `?`, this passes an abort on.
    pub fn into_fault(self) -> Result<Fault, Abort> {
        match self {
            Self::Fault(fault) => Ok(fault),
            Self::Abort(abort) => Err(abort),
        }
    }
}

/// The host's own reason to give up a match, such as a full disk or a person who has left.
#[derive(Debug, thiserror::Error)]
#[error(transparent)]
pub struct Abort(Box<dyn Error + Send + Sync>);

impl Abort {
    /// Wraps an error or a message.
    pub fn new(reason: impl Into<Box<dyn Error + Send + Sync>>) -> Self {
        Self(reason.into())
    }

    /// Gives back the error that was wrapped, if it is an `E`.
    pub fn downcast<E: Error + 'static>(self) -> Result<E, Self> {
        self.0.downcast().map(|error| *error).map_err(Self)
    }
}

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
