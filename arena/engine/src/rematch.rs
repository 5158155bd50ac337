//! Gets any stored match ready to be watched, and runs nothing but the arena's own code for that.

use std::num::NonZero;

use arena_core::Note;
use arena_results::report::OwnCode;
use arena_results::{BotRecord, League, MatchRecord, Origin, Store};

use crate::context::MatchContext;
use crate::engine::{Cancel, Engine};
use crate::error::{Error, Result};
use crate::games::{GameChoice, GameFinder};
use crate::job::Job;
use crate::limits::{Limits, Sandbox};
use crate::play::{self, Pool};
use crate::recording::{self, Recording};
use crate::roster::{BotSources, Entrant, KnownBots};
use crate::seeds::LeagueLuck;

/// All that a league holds of one match. The shipped bots and games play the rest again.
pub struct Rematch {
    league: League,
    played: MatchRecord,
    /// By seat.
    bots: Vec<BotRecord>,
    stored: Option<Recording>,
    /// By seat, those that a page may show.
    notes: Vec<Vec<Note>>,
}

impl Rematch {
    /// What it may run.
    pub const OWN_CODE: OwnCode =
        OwnCode { has_game: play::has_own_game, has_bot: play::is_own_bot };

    /// `None` if `played` lacks a part that only others' code could give.
    pub fn read(store: &Store, played: &MatchRecord) -> Result<Option<Self>> {
        let (league, stored) = (store.settings()?, Recording::read(store, played)?);
        let bots = played.seats.iter().map(|seat| store.bot(seat.bot));
        let bots = bots.collect::<Result<Vec<_>, _>>()?;
        let is_whole = stored.is_some() && !store.recorded(played.id..=played.id, 1)?.is_empty();
        let has_moves =
            stored.is_some() || !played.has_fault() && bots.iter().all(play::is_own_bot);
        let is_possible = is_whole || has_moves && play::has_own_game(&league);
        // The pages of a league with entries are read by the bots' opponents.
        let is_private = league.entries.is_empty()
            && bots.iter().all(|bot| !matches!(bot.origin, Origin::Entry { .. }));
        let traces = is_private.then(|| store.traces(played.id..=played.id)).transpose()?;
        let notes = recording::notes_among(&traces.unwrap_or_default());
        Ok(is_possible.then(|| Self { league, played: played.clone(), bots, stored, notes }))
    }

    /// What every seat did. If `game`, which is the league's, is an outside one, also the same with
    /// this match's tape in place of its code. It may take as long as the match did.
    pub fn play(self, game: &GameChoice) -> Result<(Recording, Option<GameChoice>)> {
        let Self { league, played, bots, mut stored, notes } = self;
        let taped = stored.as_ref().and_then(|stored| stored.taped(game));
        if let Some(whole) = stored.take_if(|_| taped.is_some() || league.outside_game.is_none()) {
            return Ok((whole.with_notes(notes), taped));
        }
        let engine = Engine::new(Cancel::default(), |_| {});
        // The shipped libraries are never confined, so this needs no sandbox.
        let limits = Limits { sandbox: Sandbox::Entries, ..Limits::from(&league) };
        let live = GameFinder::new(&engine, &[], limits).reopen(&league)?;
        let context = MatchContext::new(&engine, &live, bots.len(), limits)?;
        if context.game.info().seats() != bots.len() {
            return Err(Error::input(format!("match {} lacks a seat's record", played.id)));
        }
        let labels = Vec::from_iter(bots.iter().map(|bot| bot.real_label().to_owned()));
        let (recording, tape) = match stored {
            Some(stored) => play::tape_of(
                context.game.as_ref(),
                (LeagueLuck::of(&league), &played),
                &labels,
                stored,
            )?,
            None => {
                let mut known = KnownBots::load(&engine, &BotSources::default(), limits)?;
                let bots = bots.iter().map(|bot| Ok(Entrant::stored(bot, &mut known)?.bot()));
                let bots = bots.collect::<Result<_>>()?;
                let cycle = played.id.cycle;
                let job = Job::between((LeagueLuck::of(&league), cycle), &labels);
                let jobs = [Job { is_recorded: true, is_taped: true, ..job }];
                let pool = Pool::new(&context, Some(NonZero::<u16>::MIN))?;
                let again = pool.play_all(&bots, &jobs, |_| {})?.swap_remove(0).outcome;
                Recording::confirm(&played, &again.verdict)?;
                (Recording::of(cycle, again.verdict), again.tape.map(|tape| *tape))
            }
        };
        Ok((recording.with_notes(notes), tape.map(|tape| game.taped(tape))))
    }
}
