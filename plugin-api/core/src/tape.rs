//! Records what the players of a match do, and plays that back without them.

use std::cell::RefCell;

use crate::referee::{self, Abort, Fault, FaultKind, Player, Probabilities, Stop, Verdict};
pub use crate::verdict::Track;
use crate::{Action, Briefing, Journal, Legal, Note, Rules, Seed, Word};

/// Stands in a track for an illegal move that gave no action, so that the track ends with any illegal
/// move. It is never played back, since the fault comes first.
const REFUSED: Action = Action(Word::MAX);

/// As [`referee::play_and_ask`], and each seat's verdict has its track.
pub fn record<P: Player, T: Default>(
    game: &dyn Rules,
    deal: Seed,
    players: impl IntoIterator<Item = Result<P, Stop>>,
    journal: &mut Journal<'_>,
    mut ask: impl FnMut(&mut P) -> Result<T, Stop>,
) -> Result<(Verdict, Vec<T>), Abort> {
    let tracks = vec![RefCell::<Track>::default(); game.info().seats()];
    let players = players.into_iter().zip(&tracks).map(|(player, track)| {
        track.borrow_mut().views = player.is_ok().then_some(0);
        player.map(|player| Recorded { player, track })
    });
    let (mut verdict, answers) =
        referee::play_and_ask(game, deal, players, journal, |it| ask(&mut it.player))?;
    for (seat, track) in verdict.seats.iter_mut().zip(tracks) {
        seat.track = Some(track.into_inner());
    }
    Ok((verdict, answers))
}

struct Recorded<'a, P> {
    player: P,
    track: &'a RefCell<Track>,
}

impl<P> Recorded<'_, P> {
    #[inline]
    fn add(&self, action: Option<Action>) {
        let mut track = self.track.borrow_mut();
        track.views = track.views.map(|views| views + 1);
        track.actions.extend(action);
    }
}

impl<P: Player> Player for Recorded<'_, P> {
    fn act(&mut self, view: &[Word], legal: Legal<'_>) -> Result<Action, Stop> {
        let note_refused = |stop: &Stop| {
            if matches!(stop, Stop::Fault(fault) if fault.kind == FaultKind::Illegal) {
                self.track.borrow_mut().actions.push(REFUSED);
            }
        };
        let chosen = self.player.act(view, legal);
        chosen.inspect(|&action| self.add(Some(action))).inspect_err(note_refused)
    }

    fn observe(&mut self, view: &[Word]) -> Result<(), Stop> {
        // A track counts every view, also those that its player is spared.
        if self.player.observes() {
            self.player.observe(view)?;
        }
        self.add(None);
        Ok(())
    }

    fn reads_views(&self) -> bool {
        self.player.reads_views()
    }

    fn is_briefed(&self) -> bool {
        self.player.is_briefed()
    }

    fn brief(&mut self, briefing: &Briefing) -> Result<(), Stop> {
        self.player.brief(briefing)
    }

    fn note(&self) -> Option<&Note> {
        self.player.note()
    }

    fn paid(&mut self, payoff: f64) {
        self.player.paid(payoff);
    }

    fn finish(&mut self) -> Result<(), Stop> {
        self.player.finish()
    }

    fn is_candid(&self) -> bool {
        self.player.is_candid()
    }

    fn probabilities(
        &mut self,
        views: &[&[Word]],
        legal: Legal<'_>,
    ) -> Result<Option<Vec<Probabilities>>, Stop> {
        self.player.probabilities(views, legal)
    }
}

/// Does what a track says, and fails where its seat did. Past the end of a track with no fault, it
/// takes the most passive action.
pub struct Playback {
    views: u64,
    actions: std::vec::IntoIter<Action>,
    fault: Option<Fault>,
    notes: Vec<Note>,
    /// How often it has been asked to act.
    asked: u64,
}

impl Playback {
    /// Takes the place of the seat that left `track` and had `fault`.
    pub fn sit(track: Track, fault: Option<Fault>) -> Result<Self, Fault> {
        match track.views {
            Some(views) => Ok(Self { views, fault, ..Self::of_moves(track) }),
            None => Err(fault.unwrap_or_else(|| Fault::new(FaultKind::Crash, "it has no record"))),
        }
    }

    /// Makes the moves of `track`, and has no fault of its own.
    pub fn of_moves(track: Track) -> Self {
        let actions = track.actions.into_iter();
        Self { views: 0, actions, fault: None, notes: Vec::new(), asked: 0 }
    }

    /// The same, which also tells these `notes`. They are in order.
    pub fn with_notes(self, notes: Vec<Note>) -> Self {
        Self { notes, ..self }
    }
}

impl Player for Playback {
    fn act(&mut self, view: &[Word], legal: Legal<'_>) -> Result<Action, Stop> {
        self.asked += 1;
        self.observe(view)?;
        Ok(self.actions.next().unwrap_or(legal.first()))
    }

    fn reads_views(&self) -> bool {
        false
    }

    fn note(&self) -> Option<&Note> {
        Note::find(&self.notes, self.asked.checked_sub(1)?)
    }

    fn observe(&mut self, _: &[Word]) -> Result<(), Stop> {
        match self.views.checked_sub(1) {
            Some(left) => self.views = left,
            None => self.finish()?,
        }
        Ok(())
    }

    fn finish(&mut self) -> Result<(), Stop> {
        self.fault.take().map_or(Ok(()), |fault| Err(fault.into()))
    }
}
