//! Plays stored matches back: from their records, or else after their bots have played them again.

use std::collections::{HashMap, HashSet};
use std::num::NonZero;
use std::sync::Arc;

use arena_core::referee::Verdict;
use arena_core::{Game, Journal};
use arena_results::{BotId, BotRecord, League, MatchId, MatchRecord, Store};

use crate::bots::Bot;
use crate::context::MatchContext;
use crate::engine::Engine;
use crate::error::{Error, Result};
use crate::event::{Notice, Task};
use crate::games::{GameChoice, GameFinder};
use crate::job::Job;
use crate::limits::Limits;
use crate::play::Pool;
use crate::recording::Recording;
use crate::roster::{BotSources, Entrant, KnownBots};
use crate::seeds::LeagueLuck;

/// What is held at once: so many matches, or fewer if they have so many decisions.
const MOST_MATCHES: usize = 4096;
const MOST_DECISIONS: u64 = 1_000_000;

/// Which of a league's matches are wanted.
#[derive(Clone, Debug, Default)]
pub struct Selection {
    /// If there are any, these alone, whether or not they count. Otherwise all that count.
    pub matches: Vec<MatchId>,
    /// If there are any, only matches in which one of them plays.
    pub bots: Vec<BotId>,
    /// Whether to leave out those whose actions are not recorded. An outside game may still be run.
    pub runs_no_bot: bool,
    /// Whether to leave out also those whose outside game is not recorded, so that no code is run. A record
    /// that is cut short is then an error, since leaving it out would favour short matches.
    pub only_recorded: bool,
    /// It ends with the match in which there have been so many decisions.
    pub most_decisions: Option<u64>,
}

/// A match that is ready to be played back.
pub struct Studied<'a> {
    /// As it is stored.
    pub played: &'a MatchRecord,
    /// By seat.
    pub labels: &'a [String],
    real_labels: &'a [String],
    /// The game, built for those seats.
    pub game: &'a dyn Game,
    recording: Recording,
    luck: LeagueLuck,
}

impl Studied<'_> {
    /// Fails if the match does not go as it was stored.
    pub fn play(self, journal: &mut Journal<'_>) -> Result<()> {
        let labels = Vec::from_iter(self.real_labels.iter().map(String::as_str));
        Recording::confirm(
            self.played,
            &self.recording.play(self.game, self.luck, &labels, journal)?,
        )
    }
}

/// A stored league, whose matches are gone through in the order of their ids.
pub struct Rerun<'a> {
    engine: &'a Engine,
    store: &'a Store,
    league: League,
    limits: Limits,
    jobs: Option<NonZero<u16>>,
    records: HashMap<BotId, BotRecord>,
    /// Each of these is made when it is first needed.
    stored_game: Option<std::sync::Arc<dyn Game>>,
    live: Option<MatchContext>,
    players: Option<Players>,
}

/// The bots that have had to play again.
struct Players {
    known: KnownBots,
    ids: Vec<BotId>,
    bots: Arc<[Bot]>,
    pool: Pool,
}

impl<'a> Rerun<'a> {
    /// `jobs` is the number of matches that bots play at once.
    pub fn new(engine: &'a Engine, store: &'a Store, jobs: Option<NonZero<u16>>) -> Result<Self> {
        let (records, stored_game, live, players) = Default::default();
        let league = store.settings()?;
        Ok(Self {
            engine,
            store,
            limits: Limits::for_reading(&league, false),
            league,
            jobs,
            records,
            stored_game,
            live,
            players,
        })
    }

    /// If the user `waives` the sandbox, the league's code runs as it did in the league.
    pub fn waiving_sandbox(self, waives: bool) -> Self {
        Self { limits: Limits::for_reading(&self.league, waives), ..self }
    }

    /// Shows `visit` each match of `selection`. Memory does not grow with their number. Returns how many it
    /// has left out for lack of a record: as `selection` asks, or because a fault need not come again.
    pub fn each(
        &mut self,
        selection: &Selection,
        mut visit: impl FnMut(Studied<'_>) -> Result<()>,
    ) -> Result<u64> {
        let mut total = 0;
        self.batches(selection, |_, batch| {
            total += batch.len() as u64;
            Ok(())
        })?;
        let task = self.engine.start_task(Task::Matches, 0, total);
        self.batches(selection, |own, batch| {
            for (played, recording) in batch.iter().zip(own.recordings(batch)?) {
                own.engine.check()?;
                own.show(played, recording, selection, &mut visit)?;
                task.advance(1);
            }
            Ok(())
        })
    }

    fn batches(
        &mut self,
        selection: &Selection,
        mut take: impl FnMut(&mut Self, &[MatchRecord]) -> Result<()>,
    ) -> Result<u64> {
        let store = self.store;
        let is_wanted = |played: &MatchRecord| {
            selection.bots.is_empty()
                || played.seats.iter().any(|seat| selection.bots.contains(&seat.bot))
        };
        let recorded = |ids| match selection.only_recorded {
            true => store.recorded(ids, MOST_MATCHES as u32).map(HashSet::from_iter),
            false => store.tracked(ids),
        };
        let runs_no_bot = selection.runs_no_bot || selection.only_recorded;
        let (mut batch, mut held, mut all, mut left_out) = (Vec::new(), 0, 0_u64, 0);
        let mut add = |own: &mut Self, played: MatchRecord, is_recorded: bool| {
            if selection.most_decisions.is_some_and(|most| all >= most) {
                return Ok(false);
            } else if !is_wanted(&played) {
                return Ok(true);
            }
            // A fault, such as a time-out, need not come again.
            let is_forfeit = selection.matches.is_empty() && played.has_fault();
            if !is_recorded && (runs_no_bot || is_forfeit) {
                left_out += 1;
                return Ok(true);
            }
            (held, all) =
                (played.decisions.saturating_add(held), all.saturating_add(played.decisions));
            batch.push(played);
            if batch.len() == MOST_MATCHES || held >= MOST_DECISIONS {
                held = 0;
                take(own, &std::mem::take(&mut batch))?;
            }
            Ok::<_, Error>(true)
        };
        for &id in &selection.matches {
            let refusal = |reason: String| Error::Input(reason).at(store.path().display());
            let played =
                store.find_match(id)?.ok_or_else(|| refusal(format!("there is no match {id}")))?;
            if runs_no_bot && recorded(id..=id)?.is_empty() {
                return Err(refusal(format!("match {id} was not recorded")));
            }
            add(self, played, true)?;
        }
        let (mut next, end) = MatchId::all_of(1..=u32::MAX).into_inner();
        'pages: while selection.matches.is_empty() {
            if selection.only_recorded {
                let Some(&first) = store.recorded(next..=end, 1)?.first() else { break };
                next = first;
            }
            let page = store.matches_from(next, MOST_MATCHES)?;
            let Some(last) = page.last() else { break };
            let recorded = recorded(next..=last.id)?;
            next = MatchId { number: last.id.number.saturating_add(1), ..last.id };
            for played in page.into_iter().filter(|played| played.counted) {
                let is_recorded = recorded.contains(&played.id);
                if !add(self, played, is_recorded)? {
                    break 'pages;
                }
            }
        }
        take(self, &batch)?;
        Ok(left_out)
    }

    fn recordings(&mut self, batch: &[MatchRecord]) -> Result<Vec<Recording>> {
        let stored = batch.iter().map(|played| Recording::read(self.store, played));
        let stored: Vec<_> = stored.collect::<Result<_>>()?;
        let lacking = batch.iter().zip(&stored).filter(|(_, stored)| stored.is_none());
        let mut again =
            self.play_again(&Vec::from_iter(lacking.map(|(played, _)| played)))?.into_iter();
        Ok(stored.into_iter().filter_map(|stored| stored.or_else(|| again.next())).collect())
    }

    fn show(
        &mut self,
        played: &MatchRecord,
        recording: Recording,
        selection: &Selection,
        visit: &mut impl FnMut(Studied<'_>) -> Result<()>,
    ) -> Result<()> {
        let ((labels, real_labels), seats) = (self.labels(played)?, played.seats.len());
        let luck = LeagueLuck::of(&self.league);
        let mut visit = |game: &dyn Game, recording| {
            visit(Studied {
                played,
                labels: &labels,
                real_labels: &real_labels,
                game,
                recording,
                luck,
            })
        };
        if self.league.outside_game.is_none() {
            if self.stored_game.as_ref().is_none_or(|game| game.info().seats() != seats) {
                self.stored_game = Some(GameChoice::stored(&self.league)?.build(seats)?);
            }
            return visit(self.stored_game.as_deref().expect("it has just been built"), recording);
        }
        match recording
            .taped(&GameChoice::stored(&self.league)?)
            .filter(|_| recording.has_whole_tape())
        {
            Some(taped) => visit(taped.build(seats)?.as_ref(), recording),
            None if selection.only_recorded => {
                Err(Error::input(format!("the record of match {} is cut short", played.id)))
            }
            None => visit(self.live(seats)?.game.as_ref(), recording),
        }
    }

    /// Those that are shown, and those from which the deal follows.
    fn labels(&mut self, played: &MatchRecord) -> Result<(Vec<String>, Vec<String>)> {
        let both = |bot: &BotRecord| (bot.label.clone(), bot.real_label().to_owned());
        played.seats.iter().map(|seat| Ok(both(self.record(seat.bot)?))).collect()
    }

    fn record(&mut self, bot: BotId) -> Result<&BotRecord> {
        if !self.records.contains_key(&bot) {
            self.records.insert(bot, self.store.bot(bot)?);
        }
        Ok(&self.records[&bot])
    }

    /// The game with its code.
    fn live(&mut self, seats: usize) -> Result<MatchContext> {
        if let Some(live) = self.live.as_ref().filter(|live| live.game.info().seats() == seats) {
            return Ok(live.clone());
        }
        let limits = self.limits;
        let game = GameFinder::new(self.engine, &[], limits).reopen(&self.league)?;
        if game.has_changed_since(&GameChoice::stored(&self.league)?) {
            return Err(cannot_repeat("the game has changed since this league was played"));
        }
        self.players = None;
        Ok(self.live.insert(MatchContext::new(self.engine, &game, seats, limits)?).clone())
    }

    fn play_again(&mut self, matches: &[&MatchRecord]) -> Result<Vec<Recording>> {
        let mut recordings = Vec::new();
        for alike in matches.chunk_by(|a, b| a.seats.len() == b.seats.len()) {
            self.engine.notify(Notice::PlayingAgain);
            let context = self.live(alike[0].seats.len())?;
            let mut players = match self.players.take() {
                Some(players) => players,
                None => Players {
                    known: KnownBots::load(self.engine, &BotSources::default(), context.limits())?,
                    ids: Vec::new(),
                    bots: Arc::default(),
                    pool: Pool::new(&context, self.jobs)?,
                },
            };
            let jobs: Vec<_> =
                alike.iter().map(|played| self.job(played, &mut players)).collect::<Result<_>>()?;
            for (played, again) in
                alike.iter().zip(players.pool.play_all(&players.bots, &jobs, |_| {})?)
            {
                recordings.push(recording_of(played, again.outcome.verdict)?);
            }
            self.players = Some(players);
        }
        Ok(recordings)
    }

    fn job(&mut self, played: &MatchRecord, players: &mut Players) -> Result<Job> {
        let mut positions = Vec::new();
        for seat in &played.seats {
            let known = players.ids.iter().position(|&id| id == seat.bot);
            positions.push(known.unwrap_or(players.ids.len()));
            if known.is_none() {
                let store = self.store;
                let record = self.record(seat.bot)?;
                let entrant = Entrant::stored(record, &mut players.known)?;
                if !entrant.is_as_stored(store, seat.bot)? {
                    return Err(cannot_repeat(&format!(
                        "{} has changed since match {}",
                        record.label, played.id
                    )));
                }
                players.ids.push(seat.bot);
                players.bots = players.bots.iter().cloned().chain([entrant.bot()]).collect();
            }
        }
        let (_, labels) = self.labels(played)?;
        Ok(Job {
            is_recorded: true,
            ..Job::in_league((LeagueLuck::of(&self.league), played.id.cycle), positions, &labels)
        })
    }
}

fn recording_of(played: &MatchRecord, verdict: Verdict) -> Result<Recording> {
    let differs = |_| {
        cannot_repeat(&format!(
            "match {} went differently this time, so a bot is not deterministic, or needs --no-sandbox",
            played.id
        ))
    };
    Recording::confirm(played, &verdict).map_err(differs)?;
    Ok(Recording::of(played.id.cycle, verdict))
}

fn cannot_repeat(why: &str) -> Error {
    Error::input(format!(
        "{why}. With --record, a league stores enough to do this without its bots, and without its game \
         unless the views of a match pass 4 MiB"
    ))
}
