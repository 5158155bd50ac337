//! Joins the files of one league into another.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use arena_core::text;
use arena_portable::RealPath;
use arena_results::merge::{self, Copied, Source};
use arena_results::{BotStatus, League, Shard, Store, files_conflict};

use super::fixtures::headcount;
use super::plan::Plan;
use super::review::{self, Review};
use super::{prepare, settings};
use crate::engine::Engine;
use crate::error::{Error, Result};
use crate::event::Notice;
use crate::files;
use crate::games::GameChoice;

/// What came of a merge.
pub struct Merged {
    /// The whole league.
    pub store: Store,
    /// The shard of each file that was read.
    pub shards: Vec<Option<Shard>>,
    /// What was taken from them.
    pub copied: Copied,
    /// The matches that are still to be played, by the shard that was to play them, if one was.
    pub missing: BTreeMap<Option<Shard>, u64>,
    /// Whether a disqualification has seated the bots otherwise than the shards did.
    pub is_redrawn: bool,
    /// The labels of the bots that have no exploitability, although others have.
    pub unprobed: Vec<String>,
}

/// Joins the `files` of one league into `out`, which may hold that league already. They are not
/// changed, and nor is `out` until they have all been checked.
pub fn merge(engine: &Engine, out: &Path, files: &[PathBuf]) -> Result<Merged> {
    let (mut sources, real_out) = (Vec::new(), out.real_path().ok());
    let is_out = |path: &Path| real_out.is_some() && path.real_path().ok() == real_out;
    for path in files.iter().filter(|path| !is_out(path)) {
        engine.check()?;
        // A task that was killed as it began leaves a file with nothing in it.
        match Store::open_or_blank(path)? {
            Some(store) => sources.push(Source::new(&store)?),
            None => engine.notify(Notice::BlankShard { path: path.clone() }),
        }
    }
    if let Some(source) = sources.iter().find(|source| source.league.pairing.is_some()) {
        let reason = "a league in rounds has no shards to merge; `arena combine` adds up leagues";
        return Err(Error::input(reason).at(source.path.display()));
    }
    if let Some(source) = sources.iter().find(|source| source.league.ladder.is_some()) {
        return Err(
            Error::input("a contest's ladder has no shards to merge").at(source.path.display())
        );
    }
    sources.sort_by_key(|source| (source.league.shard, source.path.clone()));
    let [model, others @ ..] = &mut sources[..] else {
        return Err(Error::input("there is nothing to merge; name the new file, then the shards"));
    };
    for source in others {
        require_same(source, model)?;
        let [own, usual] = [&*source, model].map(|it| GameChoice::described(&it.league).pace());
        if own != usual {
            engine.notify(Notice::PacesDiffer);
        }
        model.widen(source);
    }
    files::make_room(out)?;
    let store = prepare::claim(engine, out)?;
    if let Some(league) = store.league()? {
        if let Some(shard) = league.shard {
            let reason = format!("this is shard {shard}; name the new file first, then the shards");
            return Err(Error::Input(reason).at(out.display()));
        }
        require_same(model, &Source::new(&store)?)?;
    }
    copy(engine, store, &sources)
}

/// Fails unless `source` is the same league as `model`, between the same builds of the same bots.
fn require_same(source: &Source, model: &Source) -> Result<()> {
    let settings = |Source { league, .. }: &Source| {
        let mut settings = settings::fixed(league, &GameChoice::described(league));
        settings.remove("--shard");
        settings.insert("--gauntlet".to_owned(), text::join(&Vec::from_iter(&league.candidates)));
        settings
    };
    let mut differences = settings::differences(&settings(source), &settings(model));
    let games = [source, model].map(|it| GameChoice::described(&it.league));
    if games[0]
        .files_read()
        .zip(games[1].files_read())
        .is_some_and(|(own, usual)| files_conflict(own, usual))
    {
        differences.push("a file that its game reads was different".to_owned());
    }
    differences.extend(source.roster_differences(model));
    if differences.is_empty() {
        return Ok(());
    }
    let (model, differences) = (model.path.display(), differences.join("; "));
    let reason = format!("this is not the same league as {model}: {differences}");
    Err(Error::Input(reason).at(source.path.display()))
}

/// Adds to `store` what it lacks of `sources`, which must all be of the league of the first, and
/// disqualifies as the whole league would.
fn copy(engine: &Engine, store: Store, sources: &[Source]) -> Result<Merged> {
    let (out, stored) = (&store, store.league()?);
    let leagues = || sources.iter().map(|source| &source.league).chain(&stored);
    let mut league = League {
        shard: None,
        final_faults: BTreeMap::new(),
        interleaved: leagues().all(|league| league.interleaved),
        cycles: leagues().map(|league| league.cycles).max().unwrap_or(1),
        cycle_size: leagues().map(|league| league.cycle_size).max().unwrap_or(1),
        ..sources[0].league.clone()
    };
    let roster: Vec<_> = sources[0].bots.iter().collect();
    let everyone = headcount(&league, &roster, &vec![BotStatus::Active; roster.len()]);
    let facts = match leagues().find_map(|league| league.facts.clone()) {
        Some(facts) => facts,
        None => GameChoice::stored(&league)?.facts(&roster, everyone)?,
    };
    let ids = out.transaction(|| review::enrol(out, &league, &roster))?;
    let copied = merge::copy(sources, out, &ids, || engine.check())?;

    let review = loop {
        let review = Review::new(engine, out, &mut league, &facts, &roster, false)?;
        let Some(offender) = review.offender else { break review };
        review::disqualify(&mut league, &roster, offender);
    };
    let statuses = review::statuses(&league, &roster);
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
        let mut left = review.fixtures.shares(engine, league.cycles, count)?;
        let plan = Plan::new(review.fixtures.clone(), 1..=league.cycles, &ids);
        let found = |position, _: &_, _: &_| left[review.fixtures.owner(position, count)] -= 1;
        out.transaction(|| plan.reconcile(engine, out, found))?;
        missing = (1..).map(|index| Some(Shard { index, count })).zip(left).collect();
    }
    missing.retain(|_, matches| *matches > 0);
    out.require_in_place()?;
    let shards = sources.iter().map(|source| source.league.shard).collect();
    Ok(Merged { store, shards, copied, missing, is_redrawn, unprobed })
}
