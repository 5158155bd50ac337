//! How the values of flags are written, for a specification that declares its own.

use std::num::NonZero;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Arg, ArgAction, value_parser};

use crate::seeds::LARGEST_SEED;

const MOST_JOBS: u16 = 1024;

/// For `#[arg(long, switch())]`.
pub trait Switch {
    /// A flag that is on when it stands alone. `--flag=false` undoes what is stored or in a file.
    fn switch(self) -> Self;
}

impl Switch for Arg {
    fn switch(self) -> Self {
        self.action(ArgAction::Set)
            .value_parser(one_of(&[true, false], |is_on| if is_on { "true" } else { "false" }))
            .value_name("BOOL")
            .num_args(0..=1)
            .require_equals(true)
            .default_missing_value("true")
            .ignore_case(true)
            .hide_possible_values(true)
            .hide_default_value(true)
    }
}

/// Parses one of `values` by its name.
pub fn one_of<T: Copy + Send + Sync>(
    values: &'static [T],
    name: fn(T) -> &'static str,
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(values.iter().map(|&value| name(value))).try_map(move |typed| {
        values
            .iter()
            .copied()
            .find(|&value| name(value).eq_ignore_ascii_case(&typed))
            .ok_or("unknown")
    })
}

/// Parses a number from `least` to 10^12.
pub fn number(least: f64) -> impl Fn(&str) -> Result<f64, String> + Clone {
    move |typed| {
        let number = typed.trim().parse().ok().filter(|number| (least..=1e12).contains(number));
        number.ok_or_else(|| format!("expected a number from {least} to 1e12"))
    }
}

/// Parses the value of `--jobs`.
pub fn jobs() -> impl TypedValueParser<Value = NonZero<u16>> {
    value_parser!(u16).range(1..=MOST_JOBS.into()).try_map(NonZero::try_from)
}

/// Parses the value of `--seed`.
pub fn seed() -> impl TypedValueParser<Value = u64> {
    value_parser!(u64).range(..=LARGEST_SEED)
}
