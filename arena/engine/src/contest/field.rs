//! The bots that can be seated on a ladder at one time, and what they have scored.

use std::sync::Arc;

use arena_results::contest::Submission;
use arena_results::{BotId, BotStatus, League, MatchRecord, Store};
use arena_scoring::{Ladder, Matchmaker, SeatResult};

use super::shared::{News, Shared};
use super::version::{Builder, Version};
use crate::bots::{Bot, BuiltCopy};
use crate::context::MatchContext;
use crate::error::{Error, Result};
use crate::roster::Entrant;
use crate::seeds;
use crate::sync::lock;

/// Of replaced versions. Without a limit, each upload would take longer to enter than the last.
const MOST_PAST_MATCHES: u32 = 100_000;

/// The teams' present versions, and then the staff's bots. A meeting keeps the field that it began in.
pub(super) struct Field {
    pub(super) bots: Arc<[Bot]>,
    pub(super) ids: Vec<BotId>,
    /// Of the teams alone.
    pub(super) copies: Vec<Arc<BuiltCopy>>,
    /// The ids of the submissions that it was made for.
    pub(super) submissions: Vec<i64>,
    /// At each table.
    pub(super) seats: usize,
}

impl Field {
    /// Makes those that are `playing` the roster in `store`, where only their matches then count.
    pub(super) fn enter(
        shared: &Shared<'_>,
        playing: &[Submission],
        league: &mut League,
        store: &Store,
    ) -> Result<Self> {
        let mut versions = Vec::new();
        for submission in playing {
            versions.extend(load(shared, submission)?);
        }
        let (teams, staff) = (versions.iter().map(|it| &it.entrant), shared.contest.staff.iter());
        let facts = shared
            .contest
            .game
            .facts(&Vec::from_iter(teams.clone().map(Entrant::record)), versions.len().max(2))?;
        let seats = league.facts.insert(facts).most_seats;
        let ids = store.transaction(|| {
            store.set_league(league)?;
            // The second call withdraws the staff's bots, which so have ids and no rank.
            let of_staff =
                store.set_roster(staff.clone().map(|it| (it.record(), BotStatus::Active)))?;
            let of_teams =
                store.set_roster(teams.clone().map(|it| (it.record(), BotStatus::Active)))?;
            store.recount_ladder(seats)?;
            store.forget_meetings(MOST_PAST_MATCHES)?;
            Ok::<_, Error>([of_teams, of_staff].concat())
        })?;
        Ok(Self {
            bots: teams.chain(staff).map(Entrant::bot).collect(),
            ids,
            copies: versions.iter().map(|it| it.copy.clone()).collect(),
            submissions: playing.iter().map(|it| it.id).collect(),
            seats,
        })
    }

    pub(super) fn teams(&self) -> usize {
        self.copies.len()
    }

    /// What each seat has scored, if the teams' present versions had them all.
    pub(super) fn results(&self, played: &MatchRecord) -> Option<Vec<SeatResult>> {
        let position = |id: BotId| self.ids[..self.teams()].iter().position(|&own| own == id);
        played.seats.iter().map(|seat| Some(seat.result(position(seat.bot)?))).collect()
    }

    /// One that knows every match of `store` that counts.
    pub(super) fn matchmaker(&self, league: &League, store: &Store) -> Result<Matchmaker> {
        let (mut ladder, mut cycle) = (Ladder::new(self.teams(), league.score, league.buy_in), 0);
        store.each_counted(|played| {
            if std::mem::replace(&mut cycle, played.id.cycle) != cycle {
                ladder.end_meeting();
            }
            self.results(played).iter().for_each(|table| ladder.add(table));
        })?;
        ladder.end_meeting();
        Ok(Matchmaker::new(ladder, seeds::fresh_seed()?))
    }
}

/// As its test has left it, or else built again. One that no longer starts sits out.
fn load(shared: &Shared<'_>, submission: &Submission) -> Result<Option<Version>> {
    let (team, contest) = (&submission.team, shared.contest);
    if let Some((_, version)) =
        lock(&shared.versions).get(&team.id).filter(|it| it.0 == submission.id)
    {
        return Ok(version.clone());
    }
    let context = MatchContext::new(&shared.engine.silent(), &contest.game, 2, contest.limits)?;
    let built = Builder::new(contest, &context)?.build(submission)?;
    let version = built
        .map_err(|it| shared.tell(News::SitsOut { team: team.name.clone(), reason: it.reason }))
        .ok();
    lock(&shared.versions).entry(team.id).or_insert((submission.id, version.clone()));
    Ok(version)
}
