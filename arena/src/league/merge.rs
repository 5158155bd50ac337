//! Joins the files of one league into another.

use std::collections::hash_map::Entry;
use std::collections::{BTreeMap, HashMap};
use std::ops::RangeInclusive;

use arena_games::text;
use arena_results::{
    BotId, BotRecord, BotStatus, League, MatchId, MatchRecord, Shard, Store, Trace,
};

use super::plan::Plan;
use super::{Review, terms};
use crate::error::{Error, Result};
use crate::game::GameChoice;
use crate::interrupt;

/// About as many matches as are held in memory at once.
const BLOCK: u32 = 50_000;

/// A file whose matches are to be copied.
pub(crate) struct Source {
    pub(crate) store: Store,
    pub(crate) league: League,
    /// In the order of their labels.
    roster: Vec<(BotId, BotRecord, BotStatus)>,
}

/// What came of a merge.
#[derive(Default)]
pub(crate) struct Merged {
    pub(crate) added: u64,
    pub(crate) repeats: u64,
    /// The repeats that had gone otherwise.
    pub(crate) conflicts: u64,
    /// The matches that are still to be played, by the shard that was to play them, if one was.
    pub(crate) missing: BTreeMap<Option<Shard>, u64>,
    /// The labels of the bots that have no exploitability, although others have.
    pub(crate) unprobed: Vec<String>,
}

impl Source {
    pub(crate) fn new(store: Store) -> Result<Self> {
        let league = store.settings()?;
        Ok(Self { roster: store.roster()?, league, store })
    }

    /// Fails unless this is the same league as `model`, between the same builds of the same bots.
    pub(crate) fn require_same(&self, model: &Self) -> Result<()> {
        let settings = |source: &Self| -> Result<_> {
            let league = League { shard: None, ..source.league.clone() };
            let mut settings = terms::fixed(&league, &GameChoice::stored(&league)?);
            settings.insert("--gauntlet".to_owned(), league.gauntlet.unwrap_or_default());
            Ok(settings)
        };
        let mut differences = terms::differences(&settings(self)?, &settings(model)?);
        let builds = |source: &Self| -> BTreeMap<_, _> {
            source
                .roster
                .iter()
                .map(|(_, bot, _)| (bot.label.clone(), bot.identity.clone()))
                .collect()
        };
        let (own, wanted) = (builds(self), builds(model));
        let mut note = |what: &str, labels: Vec<&String>| {
            differences
                .extend((!labels.is_empty()).then(|| format!("{what} {}", text::join(&labels))));
        };
        note("it lacks", wanted.keys().filter(|&label| !own.contains_key(label)).collect());
        note("it also has", own.keys().filter(|&label| !wanted.contains_key(label)).collect());
        let is_rebuilt = |label: &&String| wanted.get(*label).is_some_and(|id| *id != own[*label]);
        note(
            "it has another build or other parameters of",
            own.keys().filter(is_rebuilt).collect(),
        );
        if differences.is_empty() {
            return Ok(());
        }
        let model = model.store.path().display();
        let reason = format!("it is not the league of {model}: {}", differences.join("; "));
        Err(Error::Input(reason).at(self.store.path().display()))
    }

    /// Its matches of `cycles` between the bots of its roster, as `ids` name those, with their traces.
    fn read(
        &self,
        cycles: &RangeInclusive<u32>,
        ids: &[BotId],
    ) -> Result<Vec<(MatchRecord, Vec<Trace>)>> {
        let renamed: HashMap<_, _> = self.roster.iter().map(|(id, ..)| *id).zip(ids).collect();
        let id = |cycle: &u32, number| MatchId { cycle: *cycle, number };
        let mut traces = BTreeMap::<_, Vec<_>>::new();
        for trace in self.store.traces(id(cycles.start(), 0)..=id(cycles.end(), u32::MAX))? {
            traces.entry(trace.id).or_default().push(trace);
        }
        let mut matches = Vec::new();
        self.store.each_match(cycles.clone(), |played| {
            if played.seats.iter().all(|seat| renamed.contains_key(&seat.bot)) {
                let mut played = played.clone();
                played.seats.iter_mut().for_each(|seat| seat.bot = *renamed[&seat.bot]);
                let traces = traces.remove(&played.id).unwrap_or_default();
                matches.push((played, traces));
            }
        })?;
        Ok(matches)
    }
}

/// Adds to `out` what it lacks of `sources`, which must all be of one league, and disqualifies as
/// the whole league would. Of two records of one match, the first counts.
pub(crate) fn merge(out: &Store, sources: &[Source]) -> Result<Merged> {
    let [model, ..] = sources else { return Ok(Merged::default()) };
    let stored = out.league()?;
    let leagues = || sources.iter().map(|source| &source.league).chain(&stored);
    let mut league = League {
        shard: None,
        cycles: leagues().map(|league| league.cycles).max().unwrap_or(1),
        cycle_size: leagues().map(|league| league.cycle_size).max().unwrap_or(1),
        ..model.league.clone()
    };
    let roster: Vec<_> = model.roster.iter().map(|(_, record, _)| record).collect();
    let mut statuses = vec![BotStatus::Active; roster.len()];
    let ids = out.transaction(|| {
        out.set_league(&league)?;
        out.set_roster(roster.iter().copied().zip(statuses.iter().copied()))
    })?;

    let mut merged = Merged::default();
    let step = (BLOCK / league.cycle_size.max(1)).max(1);
    let last =
        sources.iter().try_fold(0, |last, own| own.store.last_cycle().map(|own| own.max(last)))?;
    for first in (1..=last).step_by(step as usize) {
        interrupt::check()?;
        merged.copy(out, sources, &(first..=first.saturating_add(step - 1)), &ids)?;
    }
    for source in sources.iter().rev() {
        let figures = source.store.exploitabilities()?;
        for ((own, ..), &id) in source.roster.iter().zip(&ids) {
            figures.get(own).map(|&figure| out.set_exploitability(id, figure)).transpose()?;
        }
    }

    let game = GameChoice::stored(&league)?;
    let seats = game.build(roster.len())?.info().seats();
    let review = loop {
        let review = Review::new(out, &mut league, &game, &roster, &statuses)?;
        let Some(offender) = review.discipline.offender() else { break review };
        statuses[offender] = BotStatus::Disqualified;
    };
    let probed = out.exploitabilities()?;
    let is_unprobed =
        |&bot: &usize| statuses[bot] == BotStatus::Active && !probed.contains_key(&ids[bot]);
    let unprobed = (0..roster.len()).filter(is_unprobed).filter(|_| !probed.is_empty());
    merged.unprobed = unprobed.map(|bot| roster[bot].label.clone()).collect();
    if review.stored < review.scheduled {
        let is_redrawn = seats > 2 && statuses.contains(&BotStatus::Disqualified);
        let shards = sources.iter().find_map(|source| source.league.shard).filter(|_| !is_redrawn);
        let mut plan = Plan::new(review.fixtures.clone(), league.cycles, &review.ids);
        while let Some(missing) = plan.next_missing(out)? {
            interrupt::check()?;
            for fixture in missing {
                let owner = shards.map(|any| review.fixtures.owner(fixture.position, any.count));
                *merged.missing.entry(owner).or_default() += 1;
            }
        }
    }
    Ok(merged)
}

impl Merged {
    fn copy(
        &mut self,
        out: &Store,
        sources: &[Source],
        cycles: &RangeInclusive<u32>,
        ids: &[BotId],
    ) -> Result<()> {
        let meeting = |played: &MatchRecord| -> (u32, Vec<BotId>) {
            (played.id.cycle, played.seats.iter().map(|seat| seat.bot).collect())
        };
        // Every id that is in use, with its match if that is new.
        let (mut digests, mut taken) = (HashMap::new(), BTreeMap::new());
        out.each_match(cycles.clone(), |played| {
            digests.insert(meeting(played), played.digest);
            taken.insert(played.id, None);
        })?;
        for source in sources {
            for (mut played, mut traces) in source.read(cycles, ids)? {
                match digests.entry(meeting(&played)) {
                    Entry::Occupied(known) => {
                        self.repeats += 1;
                        self.conflicts += u64::from(*known.get() != played.digest);
                        continue;
                    }
                    Entry::Vacant(slot) => slot.insert(played.digest),
                };
                if taken.contains_key(&played.id) {
                    let end = MatchId { number: u32::MAX, ..played.id };
                    let last = taken.range(..=end).next_back().map_or(0, |(id, _)| id.number);
                    played.id.number = last.saturating_add(1);
                    traces.iter_mut().for_each(|trace| trace.id = played.id);
                }
                taken.insert(played.id, Some((played, traces)));
            }
        }
        let (matches, traces): (Vec<_>, Vec<_>) = taken.into_values().flatten().unzip();
        self.added += matches.len() as u64;
        Ok(out.add_matches(&matches, &traces.concat())?)
    }
}
