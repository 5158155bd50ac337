//! Adds a contest's entries to a league's roster.

use std::path::{Path, PathBuf};

use arena_results::{BotRecord, League, Origin, Rejection, Store};

use super::spec::LeagueSpec;
use crate::context::MatchContext;
use crate::engine::Engine;
use crate::error::{Error, Result};
use crate::event::Notice;
use crate::files;
use crate::games::GameChoice;
use crate::play::Pool;
use crate::roster::{self, Entrant, Entry, RosterBuilder};

/// The folders and archives whose entries a run takes in.
pub(super) struct EntryFolders(Vec<PathBuf>);

impl EntryFolders {
    /// Those of `spec`, or else if the stored roster `is_kept`, the league's. A seeded league has
    /// its entries from the earlier one, as they were.
    pub(super) fn settle(
        engine: &Engine,
        spec: &LeagueSpec,
        league: &mut League,
        is_kept: bool,
    ) -> Result<Self> {
        let is_seeded = spec.seeding.is_some() || is_kept && league.seeding.is_some();
        if !is_kept || !spec.entries.is_empty() {
            (league.entries, league.rejected) = Default::default();
        }
        if !is_kept || !spec.provide.is_empty() {
            league.provided =
                spec.provide.iter().map(|path| files::absolute(path)).collect::<Result<_>>()?;
        }
        if is_seeded && !spec.entries.is_empty() {
            engine.notify(Notice::EntriesFromSeeding);
        }
        if let Some(gone) = league.entries.iter().find(|folder| !Path::new(folder).exists()) {
            let reason = "this folder of the league's entries has gone; say where they are now with --entries";
            return Err(Error::input(reason).at(gone));
        }
        for folder in spec.entries.iter().filter(|_| !is_seeded) {
            folder.metadata().map_err(|why| Error::input(why).at(folder.display()))?;
            league.entries.insert(files::absolute(folder)?);
        }
        Ok(Self(league.entries.iter().map(PathBuf::from).collect()))
    }

    /// Whether `bot` is an entry, and entries are taken in afresh.
    pub(super) fn cover(&self, bot: &BotRecord) -> bool {
        !self.0.is_empty() && matches!(bot.origin, Origin::Entry { .. })
    }

    /// Builds and tries the entries, and then does as [`admit`].
    pub(super) fn take_in(
        &self,
        (engine, spec, game): (&Engine, &LeagueSpec, &GameChoice),
        builder: &mut RosterBuilder<'_>,
        league: &mut League,
        store: Option<&Store>,
        others: &[Entrant],
    ) -> Result<Vec<Entrant>> {
        if self.0.is_empty() {
            return Ok(Vec::new());
        }
        let entries = roster::list_entries(engine, &self.0)?;
        let at_one_table = if league.pairing.is_some() { 2 } else { others.len() + entries.len() };
        let context = MatchContext::new(engine, game, at_one_table, (&*league).into())?;
        let earlier = match store {
            Some(store) if store.league()?.is_some() => store.roster()?,
            _ => Vec::new(),
        };
        let earlier = Vec::from_iter(earlier.into_iter().map(|(_, bot, _)| bot));
        let entries =
            roster::take_in(builder, &Pool::new(&context, spec.jobs)?, entries, &earlier)?;

        Ok(admit(&entries, others, league))
    }
}

/// The entrants of the `entries` that can play. The `others` keep their labels, and `league` gets the rejections.
pub(super) fn admit(entries: &[Entry], others: &[Entrant], league: &mut League) -> Vec<Entrant> {
    let labels =
        others.iter().map(Entrant::label).chain(entries.iter().map(|it| &*it.hand_in.label));
    let mut labels = Vec::from_iter(labels.map(str::to_owned));
    roster::number_repeats(&mut labels);

    league.rejected.clear();
    let mut entrants = Vec::new();
    for (entry, bot) in entries.iter().zip(labels.split_off(others.len())) {
        if let Some(mut entrant) = entry.entrant.clone() {
            entrant.record.label.clone_from(&bot);
            entrants.push(entrant);
        }
        league.rejected.extend(entry.rejection.as_ref().map(|it| Rejection {
            bot,
            reason: it.reason.clone(),
            earlier_version_plays: entry.entrant.is_some(),
            is_student: entry.is_student,
        }));
    }
    entrants
}

/// For a league that fails before it has a table, since a rejection may be the cause.
pub(super) fn tell_rejections(engine: &Engine, league: &League) {
    for Rejection { bot, reason, .. } in league.rejected.iter().cloned() {
        engine.notify(Notice::Rejected { bot, reason });
    }
}
