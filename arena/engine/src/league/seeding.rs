//! Takes a league's field from the standings of an earlier one.

use std::path::Path;

use arena_portable::RealPath;
use arena_results::analysis::SummaryOptions;
use arena_results::render::count;
use arena_results::{BotRecord, Seeding, Store, Summary};

use super::spec::LeagueSpec;
use crate::engine::Engine;
use crate::error::{Error, Result};
use crate::event::Notice;
use crate::limits::Limits;
use crate::roster::{Entrant, KnownBots};

/// The bots that an earlier league sends on.
pub(super) struct Field {
    file: String,
    /// Best first.
    bots: Vec<BotRecord>,
    limits: Limits,
}

impl Field {
    /// The field that `spec` asks for, if it has a seeding.
    pub(super) fn read(engine: &Engine, spec: &LeagueSpec) -> Result<Option<Self>> {
        let Some(path) = &spec.seeding else {
            return spec.top.map_or(Ok(None), |_| Err(Error::input("--top needs --seeding FILE")));
        };
        let (store, refuse) =
            (Store::open(path)?, |why: &str| Error::input(why).at(path.display()));
        if spec.out.as_ref().is_some_and(|out| out.real_path().ok() == path.real_path().ok()) {
            return Err(refuse("a league cannot seed itself; use another --out"));
        }
        let options = SummaryOptions { omits_pairs: true, ..SummaryOptions::default() };
        let summary = Summary::read_with(&store, None, &options)?;
        let ranked = summary.standings.iter().filter(|it| it.rank.is_some() && !it.disqualified);
        let ranked = Vec::from_iter(ranked);
        if !summary.complete {
            return Err(refuse(
                "only a finished league can seed another; finish or merge it first",
            ));
        }
        if ranked.iter().any(|line| line.group.is_some()) {
            return Err(refuse("its ratings cannot all be compared, so they give no seeding"));
        }
        let top = spec.top.map_or(ranked.len(), |top| top as usize);
        if top > ranked.len() {
            let bots = count(ranked.len() as u64, "bot", "bots");
            return Err(refuse(&format!("it ranks only {bots}, so it has no --top {top}")));
        }
        let (taken, left_out) = ranked.split_at(top);
        if let Some((last, next)) = taken.last().zip(left_out.first()) {
            let (taken, left_out) = (last.bot.clone(), next.bot.clone());
            if last.rank == next.rank {
                engine.notify(Notice::LevelAtTheCut { taken, left_out });
            } else if last.lead.is_some_and(|lead| !lead.separated) {
                engine.notify(Notice::OpenAtTheCut { taken, left_out });
            }
        }
        let roster = store.roster()?;
        let record =
            |label: &str| roster.iter().map(|(_, bot, _)| bot).find(|bot| bot.label == label);
        Ok(Some(Self {
            file: path.file_name().unwrap_or_default().to_string_lossy().into_owned(),
            bots: taken.iter().filter_map(|line| record(&line.bot).cloned()).collect(),
            limits: (&store.settings()?).into(),
        }))
    }

    pub(super) fn seeding(&self) -> Seeding {
        let labels = self.bots.iter().map(|bot| bot.label.clone()).collect();
        Seeding { file: self.file.clone(), labels }
    }

    /// A new league has the earlier one's limits unless it names others. So bots that were confined
    /// are never let loose by a forgotten flag.
    pub(super) fn under_its_limits(&self, spec: &LeagueSpec) -> LeagueSpec {
        let has_settings = |out: &Path| Store::open(out).is_ok();
        if spec.out.as_deref().is_some_and(has_settings) {
            return spec.clone();
        }
        LeagueSpec { limits: spec.limits.or(self.limits).into(), ..spec.clone() }
    }

    /// Adds its bots to `entrants`. One that is there already keeps its place, under the same label.
    pub(super) fn enter(
        &self,
        engine: &Engine,
        entrants: &mut Vec<Entrant>,
        known: &mut KnownBots,
    ) -> Result<()> {
        let mut changed = Vec::new();
        for record in &self.bots {
            let named = entrants.iter().position(|named| named.label() == record.label);
            let index = named.unwrap_or(entrants.len());
            if named.is_none() {
                entrants.push(Entrant::stored(record, known)?);
            }
            if !entrants[index].record.has_same_code(record) {
                changed.push(record.label.clone());
            }
        }
        if !changed.is_empty() {
            engine.notify(Notice::ChangedSinceSeeding { bots: changed });
        }
        Ok(())
    }
}
