//! The few of a bot's matches that its page lists, however many it has played.

use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::sync::Arc;

use crate::worst::Merit;
use crate::{BotId, MatchRecord};

/// Among a bot's worst matches.
const MOST_FORFEITED: usize = 3;
const MOST_PLAYED_OUT: usize = 10;
/// Over all opponents, unless that leaves fewer than two for each.
const MOST_AGAINST: usize = 400;
/// A larger league has no crosstable to lead to them.
const MOST_OPPONENTS: usize = 300;
/// The same for a ladder, whose lists are copied every few seconds for as long as it is open.
const MOST_OPPONENTS_ON_LADDER: usize = 50;
const MOST_IN_TIE: usize = 2000;

/// How a match can be watched, the easiest way first.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) enum Viewing {
    FromRecord,
    PlayedAgain,
    Never,
}

/// A match from one bot's side.
#[derive(Clone)]
pub(super) struct Listed {
    pub(super) played: Arc<MatchRecord>,
    pub(super) seat: usize,
    /// `None` if the opponent's fault left it out.
    pub(super) worth: Option<f64>,
    pub(super) viewing: Viewing,
    pub(super) merit: Merit,
}

/// The merit of a seat, and how its match can be watched.
type Rank = (Merit, Viewing);

#[derive(Clone, Default)]
pub(super) struct Shortlist {
    /// In order. Of equal matches, the earlier comes first.
    pub(super) kept: Vec<Listed>,
    /// All that were offered.
    pub(super) total: u64,
    /// The sum of their worths, and how many had one.
    worths: (f64, u64),
}

/// A bot's worst matches: a few forfeits, which so cannot crowd out the rest, and then those that it
/// played out. Of equals, those that are easiest to watch come first.
#[derive(Clone, Default)]
pub(super) struct Worst {
    forfeited: Shortlist,
    played_out: Shortlist,
}

#[derive(Clone)]
pub(super) struct Shortlists {
    pub(super) worst: Worst,
    pub(super) worst_watchable: Worst,
    /// By opponent: the recorded ones first, which a site is most likely to have, and worst first.
    pub(super) against: BTreeMap<BotId, Shortlist>,
    /// In a league in rounds, those of its tie in each round, as they were scheduled.
    pub(super) ties: BTreeMap<u32, Shortlist>,
    most_against: usize,
}

impl Listed {
    pub(super) fn is_watchable(&self) -> bool {
        self.viewing != Viewing::Never
    }
}

impl Shortlist {
    pub(super) fn mean_worth(&self) -> Option<f64> {
        (self.worths.1 > 0).then(|| self.worths.0 / self.worths.1 as f64)
    }

    /// Keeps the `most` that are least by `key`.
    fn offer<K: PartialOrd>(
        &mut self,
        most: usize,
        (merit, viewing): Rank,
        key: impl Fn(Merit, Viewing) -> K,
        make: &mut dyn FnMut() -> Listed,
    ) {
        self.total += 1;
        let own = key(merit, viewing);
        let precedes = |old: &Listed| key(old.merit, old.viewing) <= own;
        if self.kept.len() < most || !self.kept.last().is_some_and(precedes) {
            self.kept.insert(self.kept.partition_point(precedes), make());
            self.kept.truncate(most);
        }
    }
}

impl Worst {
    pub(super) fn offer(&mut self, is_forfeit: bool, rank: Rank, make: &mut dyn FnMut() -> Listed) {
        let (list, most) = match is_forfeit {
            true => (&mut self.forfeited, MOST_FORFEITED),
            false => (&mut self.played_out, MOST_PLAYED_OUT),
        };
        list.offer(most, rank, |merit, viewing| (merit, viewing), make);
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = &Listed> {
        self.forfeited.kept.iter().chain(&self.played_out.kept)
    }

    /// The worst of several `lists`, and at most `times` as many as one holds.
    pub(super) fn of_all<'a>(lists: &[&'a Self], times: usize) -> Vec<&'a Listed> {
        let least = |part: fn(&Self) -> &Shortlist, most: usize| {
            let mut all = Vec::from_iter(lists.iter().flat_map(|&list| &part(list).kept));
            let key = |it: &Listed| (it.merit, it.viewing, it.played.id);
            all.sort_by(|a, b| key(a).partial_cmp(&key(b)).unwrap_or(Ordering::Equal));
            all.into_iter().take(most * times)
        };
        let forfeited = least(|it| &it.forfeited, MOST_FORFEITED);
        forfeited.chain(least(|it| &it.played_out, MOST_PLAYED_OUT)).collect()
    }
}

impl Shortlists {
    pub(super) fn new(bots: usize, is_ladder: bool) -> Self {
        let most_bots = if is_ladder { MOST_OPPONENTS_ON_LADDER } else { MOST_OPPONENTS };
        let (worst, worst_watchable, against, ties) = Default::default();
        let most_against =
            if bots > most_bots { 0 } else { (MOST_AGAINST / bots.max(1)).clamp(2, 50) };
        Self { worst, worst_watchable, against, ties, most_against }
    }

    /// `round` is that of the match's tie, if it is in one.
    pub(super) fn add(
        &mut self,
        (played, round): (&MatchRecord, Option<u32>),
        seat: usize,
        worth: Option<f64>,
        rank: Rank,
        make: &mut dyn FnMut() -> Listed,
    ) {
        let is_forfeit = played.seats[seat].fault.is_some();
        self.worst.offer(is_forfeit, rank, make);
        if rank.1 != Viewing::Never {
            self.worst_watchable.offer(is_forfeit, rank, make);
        }
        if let Some(round) = round {
            self.ties.entry(round).or_default().offer(MOST_IN_TIE, rank, |_, _| (), make);
        }
        let others = played.seats.iter().enumerate().filter(|other| other.0 != seat);
        for (_, other) in others.filter(|_| self.most_against > 0) {
            let list = self.against.entry(other.bot).or_default();
            list.worths =
                (list.worths.0 + worth.unwrap_or(0.0), list.worths.1 + u64::from(worth.is_some()));
            list.offer(self.most_against, rank, |merit, viewing| (viewing, merit), make);
        }
    }
}
