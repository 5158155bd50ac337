//! Readies a league with remote bots to be paid for.

use std::sync::Arc;

use arena_results::{League, Store};

use super::estimate;
use super::prepare::Prepared;
use super::spec::LeagueSpec;
use crate::engine::Engine;
use crate::error::{Error, Result};
use crate::remote::{Account, Forecast, RemoteSpec};
use crate::roster::Entrant;

/// The account of a league that has a remote bot, and what all its cycles would take. It fails unless the
/// league has a budget. `store` has its earlier runs.
pub(super) fn open_account(
    engine: &Engine,
    spec: &LeagueSpec,
    prepared: &Prepared,
    store: Option<&Store>,
) -> Result<Option<(Arc<Account>, Forecast)>> {
    let Prepared { league, roster, .. } = prepared;
    if !roster.iter().any(Entrant::is_remote) {
        return Ok(None);
    } else if league.budget.is_none() && spec.duration.is_some() {
        return Err(Error::input(
            "with a remote bot, --for needs a cap such as --budget calls=5000",
        ));
    }
    let sampled =
        estimate::sample(engine, &LeagueSpec { duration: None, ..spec.clone() }, prepared)?;
    let forecast = sampled.forecast.unwrap_or_default();
    if league.budget.is_none() {
        return Err(Error::NeedsBudget(forecast.into()));
    }
    let account = resume_account(&spec.remote, league, store, roster)?;
    account.expect(&forecast, sampled.paid_matches);
    Ok(Some((account.into(), forecast)))
}

/// One that has what the league in `store` has spent, less the amounts of the free bots among `roster`.
pub(crate) fn resume_account(
    spec: &RemoteSpec,
    league: &League,
    store: Option<&Store>,
    roster: &[Entrant],
) -> Result<Account> {
    let store = store.filter(|store| store.league().is_ok_and(|it| it.is_some()));
    let mut spent = store.map(Store::amounts).transpose()?.unwrap_or_default();
    roster.iter().filter(|bot| !bot.is_remote()).for_each(|bot| _ = spent.remove(bot.label()));
    Ok(Account::of_league(spec, league, spent))
}
