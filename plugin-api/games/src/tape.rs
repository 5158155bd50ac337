//! Records what the players of a match do, and plays that back without them.

use std::cell::RefCell;

use serde::{Deserialize, Serialize};

use crate::referee::{self, Fault, FaultKind, Player, Verdict};
use crate::{Action, Assessment, Game, Journal, Legal, Seed, Word};

/// What one seat did in a match. League databases store these fields, in this order.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Track {
    /// The views that it took without failing. `None` if it never sat down.
    views: Option<u64>,
    /// The actions that it chose, an illegal last one included.
    actions: Vec<Action>,
}

/// As [`referee::play`], and each seat's verdict has its track.
pub fn record<P: Player>(
    game: &dyn Game,
    deal: Seed,
    players: impl IntoIterator<Item = Result<P, Fault>>,
    journal: &mut Journal<'_>,
) -> Verdict {
    let tracks = vec![RefCell::<Track>::default(); game.info().seats()];
    let players = players.into_iter().zip(&tracks).map(|(player, track)| {
        track.borrow_mut().views = player.is_ok().then_some(0);
        player.map(|player| Recorded { player, track })
    });
    let mut verdict = referee::play(game, deal, players, journal);
    for (seat, track) in verdict.seats.iter_mut().zip(tracks) {
        seat.track = Some(track.into_inner());
    }
    verdict
}

struct Recorded<'a, P> {
    player: P,
    track: &'a RefCell<Track>,
}

impl<P> Recorded<'_, P> {
    fn note(&self, action: Option<Action>) {
        let mut track = self.track.borrow_mut();
        track.views = track.views.map(|views| views + 1);
        track.actions.extend(action);
    }
}

impl<P: Player> Player for Recorded<'_, P> {
    fn act(&mut self, view: &[Word], legal: Legal<'_>) -> Result<Action, Fault> {
        self.player.act(view, legal).inspect(|&action| self.note(Some(action)))
    }

    fn observe(&mut self, view: &[Word]) -> Result<(), Fault> {
        self.player.observe(view).inspect(|()| self.note(None))
    }

    fn assessments(&mut self) -> Result<Vec<Assessment>, Fault> {
        self.player.assessments()
    }

    fn finish(&mut self) -> Result<(), Fault> {
        self.player.finish()
    }
}

/// Does what a track says, and fails where its seat did.
pub struct Playback {
    views: u64,
    actions: std::vec::IntoIter<Action>,
    fault: Option<Fault>,
}

impl Playback {
    /// Takes the place of the seat that left `track` and had `fault`.
    pub fn sit(track: Track, fault: Option<Fault>) -> Result<Self, Fault> {
        let Track { views, actions } = track;
        let playback = Self { views: views.unwrap_or(0), actions: actions.into_iter(), fault };
        if views.is_some() { Ok(playback) } else { Err(playback.ending()) }
    }

    fn ending(&self) -> Fault {
        self.fault.clone().unwrap_or_else(|| Fault::new(FaultKind::Crash, "its record ends here"))
    }
}

impl Player for Playback {
    fn act(&mut self, view: &[Word], _: Legal<'_>) -> Result<Action, Fault> {
        self.observe(view)?;
        self.actions.next().ok_or_else(|| self.ending())
    }

    fn observe(&mut self, _: &[Word]) -> Result<(), Fault> {
        self.views = self.views.checked_sub(1).ok_or_else(|| self.ending())?;
        Ok(())
    }

    fn finish(&mut self) -> Result<(), Fault> {
        self.fault.take().map_or(Ok(()), Err)
    }
}
