//! Adds up what one run's remote bots spend, and holds them to its budget.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::{Duration, Instant};

use arena_core::text;
use arena_results::{Amounts, Budget, CALLS, Cost, League, Price, add_amounts};

use super::forecast::Forecast;
use super::outages::{Outages, Tries, Unavailable};
use super::spec::RemoteSpec;
use crate::error::{Error, Result};
use crate::limits::Limits;
use crate::sync::lock;

const USUAL_CONCURRENCY: usize = 8;
const USUAL_PATIENCE: Duration = Duration::from_secs(600);

/// Shares of a budget are sums of fractions, and may miss 1 by this much.
const ROUNDING: f64 = 1e-9;

/// By label.
type Totals = BTreeMap<String, Amounts>;

pub(crate) struct Account {
    budget: Option<Budget>,
    prices: Vec<Price>,
    /// The matches that may wait for one service at once.
    pub(crate) concurrency: usize,
    pub(super) patience: Duration,
    /// Whether the bots only say what their moves would take, and move at random.
    pub(super) is_rehearsal: bool,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    /// In this run and earlier ones.
    spent: Totals,
    /// In a rehearsal, the most that the moves could have taken.
    most: Totals,
    /// The moves that are being asked for.
    pending: u32,
    /// The bots among those whose cost is not known yet.
    on_trial: HashSet<String>,
    /// The bots that have had a paid answer in this run.
    answered: HashSet<String>,
    /// As shares of the budget: the dearest move, all this run's moves, and a match by the forecast. Of earlier runs,
    /// only the mean call of each bot is known.
    dearest: f64,
    in_run: f64,
    expected: f64,
    matches_begun: u32,
    services: HashMap<String, Outages>,
}

/// The room in the budget for one move, while that is asked for.
pub(super) struct Reservation<'a>(&'a Account, Option<String>);

impl Drop for Reservation<'_> {
    fn drop(&mut self) {
        let mut state = self.0.lock();
        state.pending -= 1;
        self.1.iter().for_each(|label| _ = state.on_trial.remove(label));
    }
}

impl Account {
    /// For a duel or a match. Either ends by itself, so it needs no cap of the user's.
    pub(crate) fn new(spec: &RemoteSpec) -> Self {
        Self {
            budget: Some(spec.budget.clone().unwrap_or_else(RemoteSpec::usual_budget)),
            prices: spec.price.clone(),
            concurrency: spec.concurrency.map_or(USUAL_CONCURRENCY, |it| it.get().into()),
            patience: spec.patience.map_or(USUAL_PATIENCE, |it| it.0),
            is_rehearsal: false,
            state: Mutex::default(),
        }
    }

    /// One under the budget and the prices of `league`, whose earlier runs have `spent` so much.
    pub(crate) fn of_league(spec: &RemoteSpec, league: &League, spent: Totals) -> Self {
        // Shards cannot see each other's spending.
        let shards = league.shard.map_or(1, |shard| shard.count as usize);
        let (budget, prices) =
            (league.budget.as_ref().map(|it| it.divided(shards)), league.prices.clone());
        let account = Self { budget, prices, ..Self::new(spec) };
        let each_call = |cost: &Cost| {
            Some(account.share(std::slice::from_ref(cost)) / cost.figure(CALLS)?.max(1.0))
        };
        let dearest = account.priced(&spent).iter().filter_map(each_call).fold(0.0, f64::max);
        Self { state: Mutex::new(State { spent, dearest, ..State::default() }), ..account }
    }

    /// One on the same terms in which nothing is paid.
    pub(crate) fn rehearsal(&self) -> Arc<Self> {
        let (budget, prices, state) = (self.budget.clone(), self.prices.clone(), Mutex::default());
        Arc::new(Self { budget, prices, concurrency: 1, is_rehearsal: true, state, ..*self })
    }

    /// What it has counted, so many `times` over. It is `None` if no remote bot has moved.
    pub(crate) fn forecast(&self, times: f64) -> Option<Forecast> {
        let State { spent, most, .. } = &*self.lock();
        (!spent.is_empty())
            .then(|| Forecast { likely: self.priced(spent), most: self.priced(most) }.times(times))
    }

    /// Takes note of the `forecast` for so many paid `matches`.
    pub(crate) fn expect(&self, forecast: &Forecast, matches: f64) {
        self.lock().expected = self.share(&forecast.likely) / matches.max(1.0);
    }

    pub(crate) fn costs(&self) -> Vec<Cost> {
        self.priced(&self.lock().spent)
    }

    /// What a remote bot is held to. Time is no part of its skill, so all that is left is the user's patience.
    pub(crate) fn lift(&self, limits: Limits) -> Limits {
        Limits {
            move_time: self.patience,
            match_time: Limits::LIFTED.match_time,
            clock: None,
            ..limits
        }
    }

    /// Whether a paid match may begin beside so many that are `running`. The budget must last for them all,
    /// since half a match ranks nobody.
    pub(crate) fn admit_match(&self, running: usize) -> bool {
        let mut state = self.lock();
        let each = state.expected.max(state.in_run / f64::from(state.matches_begun.max(1)));
        let is_admitted = running == 0 || self.fits(&state, (running + 1) as f64 * each);
        state.matches_begun += u32::from(is_admitted);
        is_admitted
    }

    /// `None` if the move must wait: for `service` to open again, or to see what other moves take.
    pub(super) fn reserve(&self, service: &str, label: &str) -> Result<Option<Reservation<'_>>> {
        let mut state = self.lock();
        if state.on_trial.contains(label) {
            return Ok(None);
        }
        let one_call = Cost::new("", [(CALLS.to_owned(), 1.0)].into(), &[]);
        let each = state.dearest.max(self.share(&[one_call])).max(2.0 * ROUNDING);
        if !self.fits(&state, f64::from(state.pending + 1) * each) {
            let budget = self.budget.clone().filter(|_| state.pending == 0);
            return budget.map_or(Ok(None), |budget| Err(Error::OverBudget(budget)));
        }
        let closed_until = state.services.get(service).and_then(|it| it.closed_until);
        let is_open = closed_until.is_none_or(|until| until <= Instant::now());
        if !is_open {
            return Ok(None);
        }
        // Many first moves at once could spend several times the cap.
        let has_other_cap = self.budget.iter().flat_map(|it| it.0.keys()).any(|name| name != CALLS);
        let mut spent = state.spent.get(label).into_iter().flatten();
        let is_known =
            state.answered.contains(label) || spent.any(|(name, &it)| name != CALLS && it > 0.0);
        let trial = (has_other_cap && !is_known).then(|| label.to_owned());
        state.on_trial.extend(trial.clone());
        state.pending += 1;
        Ok(Some(Reservation(self, trial)))
    }

    /// Counts `amounts` for the bot with this `label`, and in a rehearsal the `most` that they could be.
    pub(super) fn spend(&self, label: &str, amounts: &Amounts, most: &Amounts) {
        let (mut state, cost) = (self.lock(), Cost::new(label, amounts.clone(), &self.prices));
        add_amounts(state.spent.entry(label.to_owned()).or_default(), amounts);
        add_amounts(state.most.entry(label.to_owned()).or_default(), most);
        let share = self.share(&[cost]);
        (state.dearest, state.in_run) = (state.dearest.max(share), state.in_run + share);
    }

    /// Fails if a slip in the budget or the prices would let this bot spend unseen.
    pub(super) fn require_covered(&self, label: &str) -> Result<()> {
        let amounts = self.lock().spent.get(label).cloned().unwrap_or_default();
        let cost = Cost::new(label, amounts, &self.prices);
        let refusal = |slip: String| {
            let names = text::join(&Vec::from_iter(cost.amounts.keys()));
            Err(Error::Input(format!("{slip}; `{label}` reports {names}")))
        };
        for Price { bot, rates } in &self.prices {
            let is_reported = |name: &&String| cost.amounts.contains_key(*name);
            let is_meant =
                bot.as_ref().map_or(rates.keys().any(|it| is_reported(&it)), |it| it == label);
            if let Some(name) = rates.keys().find(|it| is_meant && !is_reported(it)) {
                return refusal(format!("--price names `{name}`, which is not a reported amount"));
            }
        }
        match self.budget.iter().find(|budget| !budget.applies_to(&cost)) {
            Some(budget) => refusal(format!(
                "--budget {budget} has a cap that would never stop this bot. Cap only its amounts, or give it a --price"
            )),
            None => Ok(()),
        }
    }

    pub(super) fn note_answer(&self, service: &str, label: &str) {
        let mut state = self.lock();
        state.services.entry(service.to_owned()).or_default().note_answer();
        state.answered.insert(label.to_owned());
    }

    /// See [`Outages::note_failure`].
    pub(super) fn note_failure(
        &self,
        service: &str,
        failure: &Unavailable,
        tries: Tries,
    ) -> Result<Duration, String> {
        let services = &mut self.lock().services;
        let outages = services.entry(service.to_owned()).or_default();
        outages.note_failure(failure, tries, (Instant::now(), self.patience))
    }

    fn fits(&self, state: &State, more: f64) -> bool {
        self.budget.is_none() || self.share(&self.priced(&state.spent)) + more <= 1.0 + ROUNDING
    }

    fn share(&self, costs: &[Cost]) -> f64 {
        self.budget.as_ref().map_or(0.0, |budget| budget.share(costs))
    }

    fn priced(&self, totals: &Totals) -> Vec<Cost> {
        totals.iter().map(|(label, own)| Cost::new(label, own.clone(), &self.prices)).collect()
    }

    fn lock(&self) -> MutexGuard<'_, State> {
        lock(&self.state)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bot_of_unknown_cost_makes_one_move_at_a_time() {
        let budget = Some("tokens=3000".parse().unwrap());
        let account = Account::new(&RemoteSpec { budget, ..RemoteSpec::default() });
        let reserve = || account.reserve("service", "bot").unwrap();
        // A call that has failed tells nothing.
        account.spend("bot", &Amounts::new(), &Amounts::new());
        let first = reserve();
        assert!(first.is_some() && reserve().is_none());
        let amounts = [("tokens".to_owned(), 1000.0)].into();
        account.spend("bot", &amounts, &amounts);
        drop(first);
        // What is left pays for two more.
        assert_eq!([reserve(), reserve(), reserve()].map(|it| it.is_some()), [true, true, false]);
    }
}
