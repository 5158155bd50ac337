//! What the user allows the remote bots.

use std::collections::BTreeMap;
use std::num::NonZero;

use arena_core::text;
use arena_results::{Amounts, Budget, Price};
use clap::Args;

use crate::error::{Error, Result};
use crate::flags;
use crate::limits::TimeLimit;

/// What the user allows the bots that ask a service. None of it changes a match.
#[derive(Clone, Debug, Default, PartialEq, Args)]
pub struct RemoteSpec {
    /// The most that remote bots may spend over all runs, as in calls=5000, tokens=2M or money=20
    #[arg(long, value_name = "CAPS")]
    pub budget: Option<Budget>,

    /// Money for a million of each amount, as in input_tokens=3,output_tokens=15 (repeatable)
    #[arg(long, value_name = "[BOT:]PRICES")]
    pub price: Vec<Price>,

    /// Matches that wait for one service at once [default: 8]
    #[arg(long, value_name = "N", value_parser = flags::jobs())]
    pub concurrency: Option<NonZero<u16>>,

    /// Stop if a remote bot's move, or an outage of its service, lasts this long [default: 10m]
    #[arg(long, value_name = "TIME")]
    pub patience: Option<TimeLimit>,
}

impl RemoteSpec {
    /// Its prices, and the `stored` ones that they do not replace. Where it has a new price for a bot, a stored rate for an
    /// amount that nobody has `spent` is taken to be the slip that is being mended.
    pub(crate) fn prices_over(
        &self,
        mut stored: Vec<Price>,
        spent: &BTreeMap<String, Amounts>,
    ) -> Vec<Price> {
        for Price { bot, rates } in &mut stored {
            for new in self.price.iter().filter(|new| new.bot == *bot) {
                let is_spent = |name: &str| spent.values().any(|own| own.contains_key(name));
                rates.retain(|name, _| !new.rates.contains_key(name) && is_spent(name));
            }
        }
        stored.retain(|old| !old.rates.is_empty());
        [stored, self.price.clone()].concat()
    }

    /// Fails if one of its prices is for none of these `labels`.
    pub(crate) fn require_known<'a>(&self, labels: impl Iterator<Item = &'a str>) -> Result<()> {
        let labels = Vec::from_iter(labels);
        let mut named = self.price.iter().filter_map(|price| price.bot.as_deref());
        let unknown = named.find(|bot| !labels.contains(bot));
        unknown.map_or(Ok(()), |bot| {
            Err(Error::input(text::unknown("bot", bot, &labels)).at("--price"))
        })
    }

    /// The cap of a duel or a single match that is given none.
    pub(crate) fn usual_budget() -> Budget {
        Budget::of_calls(10_000.0)
    }
}
