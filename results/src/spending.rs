//! What the bots' moves have cost, and the most that they may.

use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;

use serde::Serialize;

use crate::render::amount;

/// Quantities by name, such as the tokens that a move took.
pub type Amounts = BTreeMap<String, f64>;

/// The amount that counts a bot's requests to its service.
pub const CALLS: &str = "calls";

/// The names that one bot's amounts may have. Any further ones are not counted.
pub const MOST_AMOUNTS: usize = 16;

/// In a cap, all the amounts whose names end so.
const TOKENS: &str = "tokens";

/// In a cap, what the priced amounts come to.
const MONEY: &str = "money";

/// A price is for so many of its amount.
const PRICED_LOT: f64 = 1e6;

/// Adds `more` to `total`.
pub fn add_amounts(total: &mut Amounts, more: &Amounts) {
    more.iter().for_each(|(name, amount)| *total.entry(name.clone()).or_default() += amount);
}

/// The form in which the name of an amount is kept. `None` if it is not a short word.
pub fn amount_name(typed: &str) -> Option<String> {
    const LONGEST: usize = 32;
    let name = typed.trim().to_ascii_lowercase().replace('-', "_");
    let is_word = name.starts_with(|it: char| it.is_ascii_alphabetic())
        && name.chars().all(|it| it.is_ascii_alphanumeric() || it == '_');
    (is_word && name.len() <= LONGEST).then_some(name)
}

/// What one bot has spent.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Cost {
    /// Its label.
    pub bot: String,
    /// Over all its moves, also those of matches that do not count.
    pub amounts: Amounts,
    /// `None` if none of them has a price.
    pub money: Option<f64>,
}

impl Cost {
    /// Of `amounts` at `prices`, where a later price goes before an earlier one and a bot's own before all.
    pub fn new(bot: &str, amounts: Amounts, prices: &[Price]) -> Self {
        let own = |price: &&Price| price.bot.as_deref() == Some(bot);
        let holding = prices.iter().filter(|it| it.bot.is_none()).chain(prices.iter().filter(own));
        let rates = BTreeMap::from_iter(holding.flat_map(|price| &price.rates));
        let parts = rates.into_iter().filter_map(|(name, rate)| Some(amounts.get(name)? * rate));
        let money = parts.reduce(|sum, part| sum + part).map(|sum| sum / PRICED_LOT);
        Self { bot: bot.to_owned(), amounts, money }
    }

    /// The figure that a cap with this `name` is on, if it has any such.
    pub fn figure(&self, name: &str) -> Option<f64> {
        let tokens = self.amounts.iter().filter(|(own, _)| own.ends_with(TOKENS)).map(|it| *it.1);
        match name {
            MONEY if self.money.is_some() => self.money,
            TOKENS if !self.amounts.contains_key(TOKENS) => tokens.reduce(|sum, part| sum + part),
            _ => self.amounts.get(name).copied(),
        }
    }
}

/// Caps on what all the remote bots spend together, by name. It is written `calls=5000,money=20`.
#[derive(Clone, Debug, PartialEq)]
pub struct Budget(pub Amounts);

impl Budget {
    /// A cap on calls alone.
    pub fn of_calls(calls: f64) -> Self {
        Self([(CALLS.to_owned(), calls)].into())
    }

    /// The largest share of a cap that `costs` take together.
    pub fn share<'a>(&self, costs: impl IntoIterator<Item = &'a Cost> + Clone) -> f64 {
        let spent = |name| costs.clone().into_iter().filter_map(|it| it.figure(name)).sum::<f64>();
        self.0.iter().map(|(name, cap)| spent(name) / cap).fold(0.0, f64::max)
    }

    /// Whether each of its caps is on a figure that `cost` has.
    pub fn applies_to(&self, cost: &Cost) -> bool {
        self.0.keys().all(|name| cost.figure(name).is_some())
    }

    /// One of so many equal `parts`.
    pub fn divided(&self, parts: usize) -> Self {
        Self(self.0.iter().map(|(name, cap)| (name.clone(), cap / parts as f64)).collect())
    }

    /// As it is said in a sentence, such as "5,000 calls".
    pub fn in_words(&self) -> String {
        let cap = |(name, &cap): (&String, _)| match name.as_str() {
            MONEY => format!("{cap} in money"),
            _ => format!("{} {}", amount(cap), name.replace('_', " ")),
        };
        Vec::from_iter(self.0.iter().map(cap)).join(" or ")
    }
}

impl FromStr for Budget {
    type Err = &'static str;

    fn from_str(typed: &str) -> Result<Self, Self::Err> {
        let caps = read_amounts(typed).filter(|caps| caps.values().all(|&cap| cap > 0.0));
        caps.map(Self).ok_or("expected caps above 0, such as calls=5000, tokens=2M or money=20")
    }
}

impl fmt::Display for Budget {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&write_amounts(&self.0))
    }
}

/// Money for a million of some amounts. It is written `BOT:input_tokens=3,output_tokens=15`.
#[derive(Clone, Debug, PartialEq)]
pub struct Price {
    /// The label of the bot that it holds for, or `None` for all.
    pub bot: Option<String>,
    /// By the amount's name.
    pub rates: Amounts,
}

impl FromStr for Price {
    type Err = &'static str;

    fn from_str(typed: &str) -> Result<Self, Self::Err> {
        let (bot, rates) = typed.rsplit_once(':').map_or((None, typed), |it| (Some(it.0), it.1));
        let rates = read_amounts(rates).ok_or(
            "expected [BOT:]AMOUNT=PRICE,... for a million, such as input_tokens=3,output_tokens=15",
        )?;
        Ok(Self { bot: bot.map(|bot| bot.trim().to_owned()), rates })
    }
}

impl fmt::Display for Price {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.bot.iter().try_for_each(|bot| write!(f, "{bot}:"))?;
        f.write_str(&write_amounts(&self.rates))
    }
}

serde_plain::derive_serialize_from_display!(Budget);
serde_plain::derive_deserialize_from_fromstr!(Budget, "a string");
serde_plain::derive_serialize_from_display!(Price);
serde_plain::derive_deserialize_from_fromstr!(Price, "a string");

/// Reads `name=number,...`, where a number may end in `k`, `M` or `G`.
fn read_amounts(typed: &str) -> Option<Amounts> {
    let read = |item: &str| {
        let (name, number) = item.split_once('=')?;
        let digits = number.trim().to_lowercase().replace('_', "");
        let number = digits.replace('k', "e3").replace('m', "e6").replace('g', "e9").parse().ok();
        Some((amount_name(name)?, number.filter(|it| (0.0..=1e15).contains(it))?))
    };
    typed.split(',').map(read).collect()
}

fn write_amounts(amounts: &Amounts) -> String {
    Vec::from_iter(amounts.iter().map(|(name, number)| format!("{name}={number}"))).join(",")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bots_own_price_holds_and_the_nearest_cap_counts() {
        let prices = ["llm:url=a:1:output-tokens=10", "input_tokens=2, Output_Tokens=4"];
        let prices = prices.map(|it| it.parse::<Price>().unwrap());
        let spent = read_amounts("calls=5,input_tokens=1M,output_tokens=500k").unwrap();
        let costs = ["llm:url=a:1", "b"].map(|bot| Cost::new(bot, spent.clone(), &prices));
        assert_eq!(costs.each_ref().map(|it| it.money), [Some(7.0), Some(4.0)]);
        let share = |budget: &str| budget.parse::<Budget>().unwrap().share(&costs);
        assert_eq!(["money=22", "tokens=4M", "calls=100,money=11"].map(share), [0.5, 0.75, 1.0]);
        for wrong in ["", "5", "calls=0", "calls=1,000", "money=$5", "calls=nan", "a b=1"] {
            assert!(wrong.parse::<Budget>().is_err(), "{wrong}");
        }
    }
}
