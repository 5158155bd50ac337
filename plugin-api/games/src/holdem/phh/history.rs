//! The fields of one hand, and the table that they set.

use arena_core::text;
use serde::Deserialize;

use crate::holdem::betting::{Betting, Forced};
use crate::holdem::{BySeat, Chips, MOST_SEATS};

/// The largest amount in a history. Every whole number up to it is exact as a float.
const LARGEST_AMOUNT: f64 = 1e13;

/// One hand as a file has it. Other fields are ignored.
#[derive(Clone, Debug, Deserialize)]
#[expect(missing_docs, reason = "the format defines these")]
pub struct History {
    variant: Option<String>,
    #[serde(default)]
    ante_trimming_status: bool,
    antes: Option<Vec<f64>>,
    blinds_or_straddles: Option<Vec<f64>>,
    min_bet: Option<f64>,
    starting_stacks: Option<Vec<f64>>,
    pub(super) actions: Option<Vec<String>>,
    players: Option<Vec<String>>,
    pub finishing_stacks: Option<Vec<f64>>,
}

impl History {
    /// The betting after the forced bets, and the starting stacks.
    pub(super) fn set_table(&self) -> Result<(Betting, Vec<Chips>), String> {
        let variant = required("variant", &self.variant)?;
        if !variant.trim().eq_ignore_ascii_case("NT") {
            let variant = text::excerpt(variant);
            return Err(format!(
                "the variant is `{variant}`; only no-limit hold'em (`NT`) is known"
            ));
        }
        let stacks = amounts("starting_stacks", &self.starting_stacks)?;
        let seats = stacks.len();
        if !(2..=MOST_SEATS).contains(&seats) || stacks.contains(&0) {
            return Err(format!(
                "`starting_stacks` needs 2 to {MOST_SEATS} players, all with chips"
            ));
        }
        let by_seat = |key, list| {
            let mut list = amounts(key, list)?;
            if list.len() != seats {
                return Err(format!("`{key}` has {} entries for {seats} players", list.len()));
            }
            if seats == 2 {
                list.reverse();
            }
            Ok::<BySeat<Chips>, _>(std::array::from_fn(|seat| list.get(seat).copied().unwrap_or(0)))
        };
        let blinds = by_seat("blinds_or_straddles", &self.blinds_or_straddles)?;
        // The betting starts after the last of the largest blinds or straddles.
        let by_size = |&seat: &usize| {
            (blinds[seat], if seats == 2 && blinds[0] > 0 { 1 - seat } else { seat })
        };
        let min_bet = chips(*required("min_bet", &self.min_bet)?);
        let forced = Forced {
            antes: by_seat("antes", &self.antes)?,
            antes_are_dead: !self.ante_trimming_status,
            blinds,
            big_blind: (0..seats).max_by_key(by_size).unwrap_or(0),
            min_bet: min_bet.map_err(|why| format!("`min_bet`: {why}"))?.max(1),
        };
        Ok((Betting::new(&stacks, seats - 1, &forced), stacks))
    }

    /// The players' names, with `p1`, `p2` and so on for any that the file leaves out.
    pub(super) fn names(&self, seats: usize) -> Vec<String> {
        let given =
            |seat: usize| self.players.as_ref()?.get(seat).filter(|name| !name.is_empty()).cloned();
        (0..seats).map(|seat| given(seat).unwrap_or_else(|| format!("p{}", seat + 1))).collect()
    }
}

pub(super) fn required<'a, T>(key: &str, value: &'a Option<T>) -> Result<&'a T, String> {
    value.as_ref().ok_or_else(|| format!("`{key}` is missing"))
}

fn amounts(key: &str, list: &Option<Vec<f64>>) -> Result<Vec<Chips>, String> {
    let read = |&amount| chips(amount).map_err(|why| format!("`{key}`: {why}"));
    required(key, list)?.iter().map(read).collect()
}

pub(super) fn chips(amount: f64) -> Result<Chips, String> {
    if amount == f64::INFINITY {
        Err("an unknown amount (`inf`) cannot be checked".to_owned())
    } else if amount.fract() == 0.0 && (0.0..=LARGEST_AMOUNT).contains(&amount) {
        Ok(amount as Chips)
    } else {
        Err(format!("{amount} is not a whole number of chips from 0 to {LARGEST_AMOUNT}"))
    }
}
