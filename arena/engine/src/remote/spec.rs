//! What the user allows the remote bots.

use std::num::NonZero;

use arena_core::text;
use arena_results::{Budget, Price};
use clap::Args;
use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::flags;
use crate::limits::TimeLimit;

/// What the user allows the bots that ask a service. None of it changes a match.
#[derive(Clone, Debug, Default, PartialEq, Args, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct RemoteSpec {
    /// Stop before the remote bots have spent more in all runs, as in calls=5000, tokens=2M or money=20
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
    /// Its prices, and those that are `stored` for other bots.
    pub(crate) fn prices_over(&self, mut stored: Vec<Price>) -> Vec<Price> {
        stored.retain(|old| self.price.iter().all(|new| new.bot != old.bot));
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
