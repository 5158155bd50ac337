//! Which matches can be watched: those that are stored whole, and those that the host can play again.

use std::collections::{BTreeSet, HashMap};
use std::ops::RangeInclusive;
use std::sync::Arc;

use super::shortlist::{Listed, Viewing, Worst};
use crate::worst::worst_seat;
use crate::{BotId, BotRecord, BotStatus, Error, League, MatchId, MatchRecord, Store};

/// A shard's worst matches are taped so that they outlast this many disqualifications in a merge.
const SPARE_OPPONENTS: usize = 3;

/// The code that the host may run for a page.
#[derive(Clone, Copy, Debug)]
pub struct OwnCode {
    /// Whether the league's game is such code.
    pub has_game: fn(&League) -> bool,
    /// Whether a bot is.
    pub has_bot: fn(&BotRecord) -> bool,
}

impl OwnCode {
    /// Only what is stored whole can be watched.
    pub(super) const NONE: Self = Self { has_game: |_| false, has_bot: |_| false };
}

/// The [`OwnCode`] of one league.
#[derive(Clone)]
pub(super) struct Watchable {
    has_game: bool,
    bots: BTreeSet<BotId>,
}

impl Watchable {
    pub(super) fn read(store: &Store, league: &League, own: OwnCode) -> Result<Self, Error> {
        let roster = store.roster()?.into_iter().map(|(id, bot, _)| (id, bot));
        let bots = roster.chain(store.withdrawn()?).filter(|(_, bot)| (own.has_bot)(bot));
        Ok(Self { has_game: (own.has_game)(league), bots: bots.map(|(id, _)| id).collect() })
    }

    /// Tells of any match among `ids`.
    pub(super) fn among<'a>(
        &'a self,
        store: &Store,
        ids: RangeInclusive<MatchId>,
    ) -> Result<impl Fn(&MatchRecord) -> Viewing + use<'a>, Error> {
        let (whole, tracked) = (store.recorded(ids.clone(), u32::MAX)?, store.tracked(ids)?);
        Ok(move |played: &MatchRecord| {
            let is_own = || played.seats.iter().all(|seat| self.bots.contains(&seat.bot));
            let has_moves = || tracked.contains(&played.id) || !played.has_fault() && is_own();
            match whole.binary_search(&played.id) {
                Ok(_) => Viewing::FromRecord,
                Err(_) if self.has_game && has_moves() => Viewing::PlayedAgain,
                Err(_) => Viewing::Never,
            }
        })
    }
}

/// The matches that are not stored whole, and that some bot's page would list as its worst. In a shard,
/// also those that a disqualification in the merged league could bring onto such a list.
pub fn worst_without_tapes(store: &Store) -> Result<Vec<MatchRecord>, Error> {
    let (league, roster) = (store.settings()?, store.roster()?);
    let statuses: HashMap<_, _> = roster.iter().map(|(id, _, status)| (*id, *status)).collect();
    let watchable = Watchable::read(store, &league, OwnCode::NONE)?;
    let viewing = watchable.among(store, MatchId::all_of(1..=u32::MAX))?;
    let (mut lists, mut table) = (HashMap::<_, Worst>::new(), Vec::new());
    store.each_match(1..=u32::MAX, |played| {
        if !played.seats.iter().all(|seat| statuses.contains_key(&seat.bot)) {
            return;
        }
        table.clear();
        table.extend(played.seats.iter().map(|seat| seat.result(0)));
        let (viewing, mut shared) = (viewing(played), None);
        for (index, own) in played.seats.iter().enumerate() {
            let worst = worst_seat(played, &table, own.bot, league.score, league.buy_in);
            let is_listed = played.counted || statuses[&own.bot] == BotStatus::Disqualified;
            let Some((merit, seat, worth)) = worst.filter(|it| it.1 == index && is_listed) else {
                continue;
            };
            let is_split = league.shard.is_some() && played.seats.len() == 2;
            let opponent = is_split.then(|| played.seats[1 - seat].bot);
            let mut make = || {
                let played = shared.get_or_insert_with(|| Arc::new(played.clone())).clone();
                Listed { played, seat, worth, viewing, merit }
            };
            let list = lists.entry((own.bot, opponent)).or_default();
            list.offer(own.fault.is_some(), (merit, viewing), &mut make);
        }
    })?;
    let mut by_bot = HashMap::<_, Vec<_>>::new();
    lists.iter().for_each(|((bot, _), list)| by_bot.entry(bot).or_default().push(list));
    let worst = by_bot.values().flat_map(|lists| Worst::of_all(lists, 1 + SPARE_OPPONENTS));
    let mut lacking = Vec::from_iter(worst.filter(|it| !it.is_watchable()).map(|it| &*it.played));
    lacking.sort_by_key(|played| played.id);
    lacking.dedup_by_key(|played| played.id);
    Ok(lacking.into_iter().cloned().collect())
}
