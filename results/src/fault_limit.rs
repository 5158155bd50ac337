//! How many faults a bot may have and stay in.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

const MILLION: u32 = 1_000_000;
const ONE_PERCENT: f64 = MILLION as f64 / 100.0;

/// The value of `--max-faults`. It is written `10` or `5%`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "Written", into = "Written")]
pub enum FaultLimit {
    /// So many, however long the league is.
    Count(u32),
    /// So many in each million of the matches that the whole league schedules for the bot.
    PerMillion(u32),
}

impl FaultLimit {
    /// The faults allowed to a bot that is to play `matches`.
    pub fn allowance(self, matches: u64) -> u64 {
        match self {
            Self::Count(count) => count.into(),
            Self::PerMillion(rate) => {
                (u128::from(matches) * u128::from(rate) / u128::from(MILLION)) as u64
            }
        }
    }

    /// Whether the allowance depends on the matches.
    pub fn is_rate(self) -> bool {
        matches!(self, Self::PerMillion(_))
    }
}

impl fmt::Display for FaultLimit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Count(count) => write!(f, "{count}"),
            Self::PerMillion(rate) => write!(f, "{}%", f64::from(rate) / ONE_PERCENT),
        }
    }
}

impl FromStr for FaultLimit {
    type Err = &'static str;

    fn from_str(typed: &str) -> Result<Self, Self::Err> {
        let is_in_range = |percent: &f64| *percent == 0.0 || (0.0001..=100.0).contains(percent);
        let limit = match typed.trim().strip_suffix('%') {
            Some(percent) => (percent.trim().parse().ok().filter(is_in_range))
                .map(|percent| Self::PerMillion((percent * ONE_PERCENT).round() as u32)),
            None => typed.trim().parse().ok().map(Self::Count),
        };
        limit.ok_or("expected a whole number such as 10, or a rate from 0.0001% to 100%")
    }
}

#[derive(Serialize, Deserialize)]
#[serde(untagged)]
enum Written {
    Number(u32),
    Text(String),
}

impl TryFrom<Written> for FaultLimit {
    type Error = &'static str;

    fn try_from(written: Written) -> Result<Self, Self::Error> {
        match written {
            Written::Number(count) => Ok(Self::Count(count)),
            Written::Text(text) => text.parse(),
        }
    }
}

impl From<FaultLimit> for Written {
    fn from(limit: FaultLimit) -> Self {
        match limit {
            FaultLimit::Count(count) => Self::Number(count),
            rate => Self::Text(rate.to_string()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rate_is_exact_and_rounds_down() {
        let allowed =
            |typed: &str, matches| typed.parse::<FaultLimit>().unwrap().allowance(matches);
        assert_eq!([19, 20, 39].map(|matches| allowed("5%", matches)), [0, 1, 1]);
        assert_eq!([allowed("0.57%", 10_000), allowed("7", 10_000)], [57, 7]);
        assert_eq!("0.57%".parse::<FaultLimit>().unwrap().to_string(), "0.57%");
        for typed in ["0.05", "101%", "-1%", "nan%", "%", "0.00001%"] {
            assert!(typed.parse::<FaultLimit>().is_err(), "{typed}");
        }
    }
}
