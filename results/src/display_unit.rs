//! A further unit in which a game has its payoffs shown, such as poker's thousandths of a big blind.

use serde::{Deserialize, Serialize, Serializer};

/// The unit.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DisplayUnit {
    /// It heads a column, and is a key in JSON.
    pub name: String,
    /// How many of it a payoff of 1 is.
    pub per_payoff: f64,
}

impl DisplayUnit {
    /// `payoff` in this unit.
    pub fn show(&self, payoff: f64) -> Displayed {
        Displayed { unit: self.name.clone(), figure: payoff * self.per_payoff }
    }
}

impl From<(&str, f64)> for DisplayUnit {
    fn from((name, per_payoff): (&str, f64)) -> Self {
        Self { name: name.to_owned(), per_payoff }
    }
}

/// A payoff in such a unit. In JSON it is one field, named after the unit.
#[derive(Clone, Debug, PartialEq)]
pub struct Displayed {
    /// The unit's name.
    pub unit: String,
    /// How many of it.
    pub figure: f64,
}

impl Serialize for Displayed {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map([(&self.unit, self.figure)])
    }
}
