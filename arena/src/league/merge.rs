//! Joins the files of one league into another.

use std::collections::BTreeMap;

use arena_games::text;
use arena_results::merge::{self, Copied, Source};
use arena_results::{BotStatus, League, Shard, Store};

use super::plan::Plan;
use super::{Review, headcount, terms};
use crate::error::{Error, Result};
use crate::game::GameChoice;
use crate::interrupt;

/// What came of a merge.
pub(crate) struct Merged {
    pub(crate) copied: Copied,
    /// The matches that are still to be played, by the shard that was to play them, if one was.
    pub(crate) missing: BTreeMap<Option<Shard>, u64>,
    /// Whether a disqualification has seated the bots otherwise than the shards did.
    pub(crate) is_redrawn: bool,
    /// The labels of the bots that have no exploitability, although others have.
    pub(crate) unprobed: Vec<String>,
}

/// Fails unless `source` is the same league as `model`, between the same builds of the same bots.
pub(crate) fn require_same(source: &Source, model: &Source) -> Result<()> {
    let settings = |Source { league, .. }: &Source| {
        let mut settings = terms::fixed(league, &GameChoice::described(league));
        settings.remove("--shard");
        settings.insert("--gauntlet".to_owned(), text::join(&Vec::from_iter(&league.candidates)));
        settings
    };
    let mut differences = terms::differences(&settings(source), &settings(model));
    differences.extend(source.roster_differences(model));
    if differences.is_empty() {
        return Ok(());
    }
    let (model, differences) = (model.path.display(), differences.join("; "));
    let reason = format!("it is not the league of {model}: {differences}");
    Err(Error::Input(reason).at(source.path.display()))
}

/// Adds to `out` what it lacks of `sources`, which must all be of the league of the first, and
/// disqualifies as the whole league would.
pub(crate) fn merge(out: &Store, sources: &[Source]) -> Result<Merged> {
    let stored = out.league()?;
    let leagues = || sources.iter().map(|source| &source.league).chain(&stored);
    let mut league = League {
        shard: None,
        cycles: leagues().map(|league| league.cycles).max().unwrap_or(1),
        cycle_size: leagues().map(|league| league.cycle_size).max().unwrap_or(1),
        ..sources[0].league.clone()
    };
    let roster: Vec<_> = sources[0].bots.iter().collect();
    let mut statuses = vec![BotStatus::Active; roster.len()];
    let everyone = headcount(&league, &roster, &statuses);
    let facts = match leagues().find_map(|league| league.facts.clone()) {
        Some(facts) => facts,
        None => GameChoice::stored(&league)?.facts(&roster, everyone)?,
    };
    let ids = out.transaction(|| {
        out.set_league(&league)?;
        out.set_roster(roster.iter().copied().zip(statuses.iter().copied()))
    })?;
    let copied = merge::copy(sources, out, &ids, interrupt::check)?;

    let review = loop {
        let review = Review::new(out, &mut league, &facts, &roster, &statuses, false)?;
        let Some(offender) = review.discipline.offender() else { break review };
        statuses[offender] = BotStatus::Disqualified;
    };
    let probed = out.exploitabilities()?;
    let is_unprobed =
        |&bot: &usize| statuses[bot] == BotStatus::Active && !probed.contains_key(&ids[bot]);
    let unprobed = (0..roster.len()).filter(is_unprobed).filter(|_| !probed.is_empty());
    let unprobed = unprobed.map(|bot| roster[bot].label.clone()).collect();

    let shard = leagues().find_map(|league| league.shard);
    let is_redrawn =
        shard.is_some() && facts.seats(everyone) > 2 && statuses.contains(&BotStatus::Disqualified);
    let mut missing = BTreeMap::from([(None, review.scheduled - review.stored)]);
    if let Some(Shard { count, .. }) = shard.filter(|_| !is_redrawn && missing[&None] > 0) {
        let mut left = review.fixtures.shares(league.cycles, count)?;
        let plan = Plan::new(review.fixtures.clone(), league.cycles, &ids);
        let found = |position, _: &_, _: &_| left[review.fixtures.owner(position, count)] -= 1;
        out.transaction(|| plan.reconcile(out, found))?;
        missing = (1..).map(|index| Some(Shard { index, count })).zip(left).collect();
    }
    missing.retain(|_, matches| *matches > 0);
    Ok(Merged { copied, missing, is_redrawn, unprobed })
}
