//! What both formats have: a header, payoffs and labels.

use std::collections::{HashMap, HashSet};

use arena_core::Seat;
use arena_core::params::Refusal;

use super::tokens::{Token, Tokens};
use crate::matrix::check_payoff;

/// Reads `FORMAT VERSION R "title" { "player" ... }`, and returns the title and the players.
pub(super) fn header(
    tokens: &mut Tokens<'_>,
    format: &str,
    version: &str,
) -> Result<(String, Vec<String>), Refusal> {
    tokens.keyword(&[format], &format!("`{format}`, which begins this kind of file"))?;
    tokens.keyword(&[version], &format!("the format's version, {version}"))?;
    tokens.keyword(&["R", "D"], "`R`")?;
    let title = tokens.label("the game's title")?;
    let place = tokens.place();
    let players =
        tokens.list("players", Seat::MAX, |tokens| tokens.readable_label("a player's name"))?;
    if players.is_empty() {
        return Err(tokens.error_at(place, "a game needs a player"));
    }
    Ok((title, distinct(players.into_iter().zip(1..))))
}

/// Reads a payoff for each of `players`, and the `}` after them.
pub(super) fn payoffs(tokens: &mut Tokens<'_>, players: usize) -> Result<Vec<f64>, Refusal> {
    let payoffs = (1..=players).map(|player| payoff(tokens, player)).collect::<Result<_, _>>()?;
    tokens.expect(Token::Close, format_args!("`}}` after the payoff of player {players}"))?;
    Ok(payoffs)
}

pub(super) fn payoff(tokens: &mut Tokens<'_>, player: usize) -> Result<f64, Refusal> {
    let place = tokens.place();
    let payoff = tokens.number(format_args!("the payoff of player {player}"))?.value;
    check_payoff(payoff).map_err(|reason| tokens.error_at(place, reason))
}

/// Makes names of labels, which may be empty or repeated. An empty one becomes its number, and a
/// repeat gets `#` and its number. Saved policies hold these names, so this never changes.
pub(super) fn distinct(labels: impl IntoIterator<Item = (String, u64)>) -> Vec<String> {
    let labels: Vec<_> = labels.into_iter().collect();
    // Each label, and whether a name has used it.
    let mut given: HashMap<&str, bool> =
        labels.iter().map(|(label, _)| (&**label, false)).collect();
    let mut made = HashSet::new();
    let name = |(label, number): &(String, u64)| {
        let is_used = given.get_mut(label.as_str()).filter(|_| !label.is_empty());
        if is_used.is_some_and(|is_used| !std::mem::replace(is_used, true)) {
            return label.clone();
        }
        let mut name = if label.is_empty() { number.to_string() } else { label.clone() };
        while given.contains_key(name.as_str()) || !made.insert(name.clone()) {
            name = format!("{name}#{number}");
        }
        name
    };
    labels.iter().map(name).collect()
}
