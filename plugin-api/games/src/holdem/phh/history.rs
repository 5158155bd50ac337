//! The fields of one hand, and the table that they set.

use arena_core::text;
use serde::Deserialize;

use crate::holdem::betting::{Betting, Forced};
use crate::holdem::money::Money;
use crate::holdem::{BySeat, Chips, MOST_SEATS};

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
    /// What a chip must be worth for all its amounts to be whole chips.
    pub(super) fn money(&self) -> Money {
        let lists = [&self.antes, &self.blinds_or_straddles, &self.starting_stacks];
        let raises = self.actions.iter().flatten().filter_map(|action| match &words(action)[..] {
            [_, verb, total] if verb == "cbr" => total.parse().ok(),
            _ => None,
        });
        Money::fitting(
            lists.into_iter().flatten().flatten().copied().chain(self.min_bet).chain(raises),
        )
    }

    /// The betting after the forced bets, and the starting stacks.
    pub(super) fn set_table(&self, money: Money) -> Result<(Betting, Vec<Chips>), String> {
        let variant = required("variant", &self.variant)?;
        if !variant.trim().eq_ignore_ascii_case("NT") {
            let variant = text::excerpt(variant);
            return Err(format!(
                "the variant is `{variant}`; only no-limit hold'em (`NT`) is known"
            ));
        }
        let stacks = amounts("starting_stacks", &self.starting_stacks, money)?;
        let seats = stacks.len();
        if !(2..=MOST_SEATS).contains(&seats) || stacks.contains(&0) {
            return Err(format!(
                "`starting_stacks` needs 2 to {MOST_SEATS} players, all with chips"
            ));
        }
        let by_seat = |key, list| {
            let mut list = amounts(key, list, money)?;
            if list.len() != seats {
                return Err(format!("`{key}` has {} entries for {seats} players", list.len()));
            }
            if seats == 2 {
                list.reverse();
            }
            Ok::<BySeat<Chips>, _>(std::array::from_fn(|seat| list.get(seat).copied().unwrap_or(0)))
        };
        // A negative blind is posted by a newcomer. It is live, but does not move the first turn.
        let signed = |sign: f64| {
            let list = self.blinds_or_straddles.as_ref()?;
            Some(
                list.iter()
                    .map(|&blind| if sign * blind < 0.0 { 0.0 } else { blind.abs() })
                    .collect(),
            )
        };
        let (regular, negative) = (signed(1.0), signed(-1.0));
        let blinds = by_seat("blinds_or_straddles", &regular)?;
        let posts = by_seat("blinds_or_straddles", &negative)?;
        // The betting starts after the last of the largest blinds or straddles.
        let by_size = |&seat: &usize| {
            (blinds[seat], if seats == 2 && blinds[0] > 0 { 1 - seat } else { seat })
        };
        let min_bet = money.chips(*required("min_bet", &self.min_bet)?);
        let forced = Forced {
            antes: by_seat("antes", &self.antes)?,
            antes_are_dead: !self.ante_trimming_status,
            blinds: std::array::from_fn(|seat| blinds[seat] + posts[seat]),
            big_blind: (0..seats).max_by_key(by_size).unwrap_or(0),
            min_bet: min_bet.map_err(|why| format!("`min_bet`: {why}"))?.max(1),
        };
        let mut betting = Betting::new(&stacks, seats - 1, &forced);
        betting.level = forced.blinds.into_iter().max().unwrap_or(0);
        Ok((betting, stacks))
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

fn amounts(key: &str, list: &Option<Vec<f64>>, money: Money) -> Result<Vec<Chips>, String> {
    let read = |&amount| money.chips(amount).map_err(|why| format!("`{key}`: {why}"));
    required(key, list)?.iter().map(read).collect()
}

/// The words of an action, in lower case and without its comment.
pub(super) fn words(action: &str) -> Vec<String> {
    let action = action.split('#').next().unwrap_or_default();
    action.split_whitespace().map(str::to_lowercase).collect()
}
