//! From a specification to a league's settings, roster and database.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use arena_results::render::count;
use arena_results::{BotId, BotRecord, BotStatus, GameFacts, League, Origin, Seeding, Store};

use super::changes;
use super::entries::{EntryFolders, admit, tell_rejections};
use super::fixtures::{Fixtures, headcount};
use super::review;
use super::seeding::Field;
use super::settings;
use super::spec::LeagueSpec;
use crate::bots::Provided;
use crate::context::MatchContext;
use crate::engine::Engine;
use crate::error::{Error, Result};
use crate::event::Notice;
use crate::games::{GameChoice, GameFinder};
use crate::limits::Limits;
use crate::roster::{self, Entrant, Entry, IfItFails, KnownBots, RosterBuilder};
use crate::{check, files};

/// A league whose input has all been checked.
pub(super) struct Prepared {
    pub(super) league: League,
    pub(super) game: GameChoice,
    pub(super) facts: GameFacts,
    /// In the order of their labels, so that the order in which they were named does not matter.
    pub(super) roster: Vec<Entrant>,
}

/// Also claims the league's database, if that exists. No file is created or changed.
pub(super) fn prepare(engine: &Engine, spec: &LeagueSpec) -> Result<(Prepared, Option<Store>)> {
    let field = Field::read(engine, spec)?;
    let spec = &field.as_ref().map_or_else(|| spec.clone(), |field| field.under_its_limits(spec));
    let earlier = spec.out.as_deref().filter(|_| spec.game.is_none());
    let earlier =
        earlier.map(|path| Ok::<_, Error>((path, Store::open(path)?.settings()?))).transpose()?;
    let limits =
        spec.limits.or(earlier.as_ref().map_or_else(Limits::default, |(_, league)| league.into()));
    let finder = GameFinder::new(engine, &spec.sources.plugins, limits);
    let mut game = match (&spec.game, &earlier) {
        (Some(typed), _) => finder.find(typed)?,
        (None, Some((path, league))) => {
            finder.reopen(league).map_err(|error| error.at(path.display()))?
        }
        (None, None) => return Err(Error::input("the league has no game")),
    };
    let existing = claim_existing(engine, spec)?;
    check::require_conformance(engine, &game, limits)?;
    existing.iter().try_for_each(|store| go_on_with(engine, &mut game, store))?;

    let seeding = field.as_ref().map(Field::seeding);
    let mut league = settle(spec, &game, seeding, existing.as_ref())?;
    let mut roster =
        enter_bots(engine, spec, &game, &mut league, existing.as_ref(), field.as_ref())
            .inspect_err(|_| tell_rejections(engine, &league))?;
    let facts = fit_to_play(engine, &game, &league, &mut roster)
        .inspect_err(|_| tell_rejections(engine, &league))?;
    spec.remote.require_known(roster.iter().map(Entrant::label))?;
    let out = spec.out.as_deref().unwrap_or(Path::new(LeagueSpec::FOLDER));
    let secrets = [spec.file.as_deref(), spec.seeding.as_deref(), Some(out)];
    for secret in secrets.into_iter().flatten() {
        roster::require_hidden(secret, &roster)?;
    }
    Ok((Prepared { league, game, facts, roster }, existing))
}

/// The same for `bots` and `entries` that have been tried in `game` already, which take the place of those
/// that `spec` names.
pub(super) fn prepare_among(
    engine: &Engine,
    spec: &LeagueSpec,
    game: &GameChoice,
    (bots, entries): (&[Entrant], &[Entry]),
) -> Result<(Prepared, Option<Store>)> {
    let (mut game, existing) = (game.clone(), claim_existing(engine, spec)?);
    existing.iter().try_for_each(|store| go_on_with(engine, &mut game, store))?;
    let mut league = settle(spec, &game, None, existing.as_ref())?;
    EntryFolders::settle(engine, spec, &mut league, false)?;
    league.candidates = spec.gauntlet.iter().cloned().collect();
    let mut roster = [bots, &admit(entries, bots, &mut league)].concat();
    roster.sort_by(|a, b| a.label().cmp(b.label()));
    let facts = fit_to_play(engine, &game, &league, &mut roster)?;
    Ok((Prepared { league, game, facts, roster }, existing))
}

/// The database of a duel between `roster`, with its settings and the bots' ids. A stored one must be between
/// the same bots, since a duel has no way to play a changed bot's matches again beside the old ones.
pub(crate) fn claim_for_duel(
    engine: &Engine,
    spec: &LeagueSpec,
    game: &GameChoice,
    mut roster: Vec<Entrant>,
) -> Result<(Store, League, Vec<BotId>)> {
    let (mut game, existing) = (game.clone(), claim_existing(engine, spec)?);
    existing.iter().try_for_each(|store| go_on_with(engine, &mut game, store))?;
    let mut league = settle(spec, &game, None, existing.as_ref())?;
    let store = existing.map_or_else(|| claim_new(engine, spec, &game), Ok)?;
    changes::settle_builds((engine, &game, spec.jobs), &store, &mut roster)?;
    let is_league = store.league()?.is_some_and(|stored| !stored.is_duel);
    let stored = store.league()?.map(|_| store.roster()).transpose()?.unwrap_or_default();
    let is_entered = |old: &BotRecord| {
        roster.iter().any(|new| new.label() == old.label && new.record.is_same_build(old))
    };
    let other = stored.iter().find(|(_, old, _)| !is_entered(old)).map(|(_, old, _)| &old.label);
    let reason = match other {
        Some(label) => Some(format!("its bot `{label}` has changed, or is not in this duel")),
        None if stored.is_empty() => None,
        None if is_league => {
            Some("this file holds a league, which a duel would cut short".to_owned())
        }
        None => (stored.len() != roster.len() || league.common_luck != spec.common_luck)
            .then(|| "this file holds a different duel".to_owned()),
    };
    if let Some(reason) = reason {
        return Err(Error::input(format!("{reason}. Use another --out")).at(store.path().display()));
    }
    (league.is_duel, league.candidates) = (true, spec.gauntlet.iter().cloned().collect());
    let records = Vec::from_iter(roster.iter().map(Entrant::record));
    let ids = store.transaction(|| review::enrol(&store, &league, &records))?;
    Ok((store, league, ids))
}

fn claim_new(engine: &Engine, spec: &LeagueSpec, game: &GameChoice) -> Result<Store> {
    let path = match &spec.out {
        Some(path) => files::make_room(path).map(|()| path.clone())?,
        None => files::new_file(LeagueSpec::FOLDER, &game.stem(), "db")?,
    };
    claim(engine, &path)
}

fn claim_existing(engine: &Engine, spec: &LeagueSpec) -> Result<Option<Store>> {
    spec.out.as_deref().filter(|path| path.exists()).map(|path| claim(engine, path)).transpose()
}

/// Fails unless `game` is that of the league in `store`, and gives it the pace that it had there.
fn go_on_with(engine: &Engine, game: &mut GameChoice, store: &Store) -> Result<()> {
    let Some(stored) = store.league()? else { return Ok(()) };
    changes::require_same_game(engine, game, store, &stored)
        .map_err(|why| why.at(store.path().display()))?;
    game.keep_pace_of(&GameChoice::described(&stored));
    Ok(())
}

/// The database of a prepared league, which is created unless it is `existing`.
pub(super) fn claim_store(
    engine: &Engine,
    spec: &LeagueSpec,
    prepared: &mut Prepared,
    existing: Option<Store>,
) -> Result<Store> {
    let Prepared { league, game, roster, .. } = prepared;
    let store = match existing {
        Some(store) => store,
        None => {
            let store = claim_new(engine, spec, game)?;
            // If another arena was quicker, its settings hold as usual.
            if store.league()?.is_some() {
                let settled = settle(spec, game, league.seeding.take(), Some(&store))?;
                let League { candidates, entries, provided, rejected, .. } = league.clone();
                *league = League { candidates, entries, provided, rejected, ..settled };
            }
            store
        }
    };
    changes::settle_builds((engine, game, spec.jobs), &store, roster)?;
    note_changes(engine, &store, league, roster)?;
    Ok(store)
}

/// Opens a league to write it.
pub(super) fn claim(engine: &Engine, path: &Path) -> Result<Store> {
    // This comes before the claim, which a running contest would refuse with less to say.
    if let Ok(Some(store)) = Store::open_if_any(path)
        && store.settings().is_ok_and(|league| league.ladder.is_some())
    {
        return Err(Error::input(
            "this is a contest's ladder, which only `arena contest run` plays",
        )
        .at(path.display()));
    }
    let store = Store::claim(path)?;
    if let Some(path) = store.stray_log() {
        engine.notify(Notice::StrayLog { path: path.to_owned() });
    }
    Ok(store)
}

fn settle(
    spec: &LeagueSpec,
    game: &GameChoice,
    seeding: Option<Seeding>,
    store: Option<&Store>,
) -> Result<League> {
    let stored = store.map(Store::league).transpose()?.flatten();
    let league = settings::settle(spec, game, &*game.build(2)?, seeding, stored.as_ref());
    let league = league
        .map_err(|error| store.iter().fold(error, |error, it| error.at(it.path().display())))?;
    let spent = store.filter(|_| stored.is_some()).map(Store::amounts).transpose()?;
    Ok(League {
        prices: spec.remote.prices_over(league.prices.clone(), &spent.unwrap_or_default()),
        ..league
    })
}

/// The bots and entries of `spec`, those of a seeded `field`, and those of the league in `store` if that is
/// resumed by its file. It also settles who runs the gauntlet.
fn enter_bots(
    engine: &Engine,
    spec: &LeagueSpec,
    game: &GameChoice,
    league: &mut League,
    store: Option<&Store>,
    field: Option<&Field>,
) -> Result<Vec<Entrant>> {
    let kept = store.filter(|_| spec.game.is_none());
    let folders = EntryFolders::settle(engine, spec, league, kept.is_some())?;
    let mut sources = spec.sources.clone();
    sources.builds.retries_failures |= spec.retry_faults;
    let mut known = KnownBots::load(engine, &sources, (&*league).into())?;
    known.provided = Provided::read(&Vec::from_iter(league.provided.iter().map(PathBuf::from)))?;
    let mut builder = RosterBuilder::new(&mut known, game)?;
    let takes_everyone =
        spec.bots.is_empty() && spec.entries.is_empty() && kept.is_none() && field.is_none();
    let mut entrants =
        if takes_everyone { builder.everyone()? } else { builder.named(&spec.bots)? };
    entrants.extend(builder.unnamed(&entrants)?);
    roster::number_labels(&mut entrants);
    if let Some(field) = field {
        field.enter(engine, &mut entrants, builder.known)?;
    }
    if let Some(store) = kept {
        // A bot that is named again takes the place of the stored one with its label.
        let mut stored = store.roster()?;
        stored.retain(|(_, bot, _)| entrants.iter().all(|named| named.label() != bot.label));
        stored.retain(|(_, bot, _)| !folders.cover(bot));
        for (_, record, _) in stored {
            entrants.push(Entrant::stored(&record, builder.known)?);
        }
    }
    entrants.extend(folders.take_in(
        (engine, spec, game),
        &mut builder,
        league,
        store,
        &entrants,
    )?);
    if kept.is_none() || !spec.gauntlet.is_empty() {
        let labels = spec.gauntlet.iter().map(|bot| builder.find_or_add(bot, &mut entrants));
        league.candidates = labels.collect::<Result<_>>().map_err(|why| why.at("--gauntlet"))?;
    }
    entrants.sort_by(|a, b| a.label().cmp(b.label()));
    let at_one_table = match league.pairing {
        Some(_) => 2,
        None => entrants.len() - league.candidates.len().saturating_sub(1),
    };
    let context = MatchContext::new(engine, game, at_one_table, (&*league).into())?;
    let (entries, mut others): (Vec<_>, Vec<_>) =
        entrants.into_iter().partition(|bot| folders.cover(&bot.record));
    let unrepeatable = take_unrepeatable(&mut others, store)?;
    let mut entrants = roster::vet_for_pay(&context, others, IfItFails::LetItPlay)?;
    entrants.extend(entries.into_iter().chain(unrepeatable));
    entrants.sort_by(|a, b| a.label().cmp(b.label()));
    let shipped = entrants.iter().filter(|bot| bot.record.origin == Origin::Shipped).count() as u64;
    if takes_everyone && shipped > 0 && !spec.sources.exec.is_empty() {
        engine.notify(Notice::ShippedBotsJoin { shipped });
    }
    Ok(entrants)
}

/// Takes out the bots that `store` knows to be unrepeatable, which are run only to play. Under a budget they
/// may be remote, which only they can tell.
fn take_unrepeatable(entrants: &mut Vec<Entrant>, store: Option<&Store>) -> Result<Vec<Entrant>> {
    let is_free = |league: Option<League>| league.is_some_and(|it| it.budget.is_none());
    let Some(store) = store.filter(|store| store.league().is_ok_and(is_free)) else {
        return Ok(Vec::new());
    };
    let (thinking, mut known) = (store.thinking()?, store.roster()?);
    known.retain(|(id, ..)| thinking.get(id).is_some_and(|it| it.is_unrepeatable));
    let known: HashMap<_, _> = known.into_iter().map(|it| (it.1.label.clone(), it.1)).collect();
    let is_unchanged = |entrant: &mut Entrant| {
        let old = known.get(entrant.label()).filter(|old| old.has_same_code(&entrant.record));
        // Vetting may have left it one side only.
        old.map(|old| entrant.record.games.clone_from(&old.games)).is_some()
    };
    Ok(entrants.extract_if(.., is_unchanged).collect())
}

/// Leaves in `roster` those that can play `league`, and fails unless they have something to play.
fn fit_to_play(
    engine: &Engine,
    game: &GameChoice,
    league: &League,
    roster: &mut Vec<Entrant>,
) -> Result<GameFacts> {
    if league.pairing.is_some() {
        keep_fit_for_ties(engine, game, roster)?;
    }
    require_matches(game, league, roster)
}

/// A tie is fair only between two bots that take each seat in turn, so any other bot sits out.
fn keep_fit_for_ties(engine: &Engine, game: &GameChoice, roster: &mut Vec<Entrant>) -> Result<()> {
    let facts = game.facts(&Vec::from_iter(roster.iter().map(Entrant::record)), 2)?;
    if facts.most_seats != 2 {
        let (name, seats) = (&game.name, facts.most_seats);
        return Err(Error::input(format!("--pairing is for two seats, and {name} has {seats}")));
    }
    let is_one_sided = |bot: &mut Entrant| !(0..2).all(|seat| facts.admits(&bot.record, seat));
    for bot in roster.extract_if(.., is_one_sided) {
        let reason = "it plays one side only, and a tie needs both".to_owned();
        engine.notify(Notice::SitsOut { bot: bot.record.label, reason });
    }
    Ok(())
}

/// Fails unless there is something to play.
fn require_matches(game: &GameChoice, league: &League, entrants: &[Entrant]) -> Result<GameFacts> {
    let records: Vec<_> = entrants.iter().map(|entrant| &entrant.record).collect();
    let statuses = vec![BotStatus::Active; records.len()];
    let headcount = headcount(league, &records, &statuses);
    let facts = game.facts(&records, headcount)?;
    let (name, seats) = (&game.name, facts.most_seats);
    let is_short = headcount < if league.self_play { 1 } else { seats };
    let reason = if league.self_play && seats != 2 {
        "--self-play is for two seats; enter a bot with copies= instead".to_owned()
    } else if is_short && league.candidates.len() > 1 {
        let needed = count(seats as u64 - 1, "opponent", "opponents");
        format!("candidates do not meet each other, so they need at least {needed}")
    } else if is_short {
        let given = count(headcount as u64, "is", "are");
        format!("{name} needs at least {seats} bots, and {given} entered")
    } else if Fixtures::new(league, &facts, &records, &statuses).cycle_size() > 0 {
        return Ok(facts);
    } else if league.candidates.len() > 1 {
        "there is no side from which all the candidates can meet an opponent".to_owned()
    } else {
        "these bots all play the same side, so none can meet".to_owned()
    };
    Err(Error::Input(reason))
}

/// Says which stored matches will stop counting. They all stay in the file.
fn note_changes(engine: &Engine, store: &Store, league: &League, roster: &[Entrant]) -> Result<()> {
    let Some(stored) = store.league()? else { return Ok(()) };
    let (mut changed, mut withdrawn) = (Vec::new(), Vec::new());
    for (_, old, _) in store.roster()? {
        match roster.iter().find(|entrant| entrant.label() == old.label) {
            Some(new) if new.record.is_same_build(&old) => {}
            Some(_) => changed.push(old.label),
            None => withdrawn.push(old.label),
        }
    }
    if !changed.is_empty() {
        engine.notify(Notice::Changed { bots: changed });
    }
    if !withdrawn.is_empty() {
        engine.notify(Notice::Withdrawn { bots: withdrawn });
    }
    if league.cycles < stored.cycles {
        engine.notify(Notice::FewerCycles { cycles: league.cycles });
    }
    Ok(())
}
