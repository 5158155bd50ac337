//! `.nfg`: a payoff for each player in each profile of strategies.

use arena_core::Seat;
use arena_core::params::Refusal;

use super::common::{distinct, header, payoff, payoffs};
use super::tokens::{Token, Tokens};
use crate::tree::{MOST_NODES, StrategicForm};

/// A player's strategies, as the file gives them.
enum Strategies {
    Counted(usize),
    Labelled(Vec<String>),
}

impl Strategies {
    fn read(tokens: &mut Tokens<'_>) -> Result<Self, Refusal> {
        if tokens.peek() == Token::Open {
            let label = |tokens: &mut Tokens<'_>| tokens.readable_label("a strategy's name");
            return tokens.list("strategies", MOST_NODES, label).map(Self::Labelled);
        }
        tokens.word("a number of strategies, or `{`", |word| word.parse().ok()).map(Self::Counted)
    }

    fn count(&self) -> usize {
        match self {
            Self::Counted(count) => *count,
            Self::Labelled(labels) => labels.len(),
        }
    }

    fn names(self) -> Vec<String> {
        match self {
            Self::Counted(count) => (1..=count).map(|number| number.to_string()).collect(),
            Self::Labelled(labels) => distinct(labels.into_iter().zip(1..)),
        }
    }
}

pub(super) fn strategic_form(text: &str) -> Result<StrategicForm, Refusal> {
    let tokens = &mut Tokens::new(text);
    let (title, players) = header(tokens, "NFG", "1")?;
    let place = tokens.place();
    let strategies = tokens.list("players' strategies", Seat::MAX, Strategies::read)?;
    let profiles =
        count_profiles(&strategies, players.len()).map_err(|why| tokens.error_at(place, why))?;
    let _comment = tokens.optional_label();
    let payoffs = if tokens.peek() == Token::Open {
        by_outcome(tokens, players.len(), profiles)?
    } else {
        let owners = (1..=players.len()).cycle().take(players.len() * profiles);
        owners.map(|player| payoff(tokens, player)).collect::<Result<_, _>>()?
    };
    tokens.expect(Token::End, format_args!("the end of the file after {profiles} profiles"))?;
    let strategies = strategies.into_iter().map(Strategies::names).collect();
    Ok(StrategicForm { title, players, strategies, payoffs })
}

fn count_profiles(strategies: &[Strategies], players: usize) -> Result<usize, String> {
    if strategies.len() != players {
        return Err(format!(
            "expected the strategies of {players} players, not {}",
            strategies.len()
        ));
    }
    let (mut profiles, mut nodes) = (1_usize, 1_usize);
    for (own, player) in strategies.iter().zip(1..) {
        if own.count() == 0 {
            return Err(format!("player {player} has no strategies"));
        }
        profiles = profiles.saturating_mul(own.count());
        nodes = nodes.saturating_add(profiles);
    }
    if nodes > MOST_NODES {
        return Err(format!("as a tree, the game has more nodes than the limit of {MOST_NODES}"));
    }
    Ok(profiles)
}

/// Reads a list of outcomes, and then which one each profile has.
fn by_outcome(
    tokens: &mut Tokens<'_>,
    players: usize,
    profiles: usize,
) -> Result<Vec<f64>, Refusal> {
    let mut outcomes = tokens.list("outcomes", MOST_NODES, |tokens| {
        tokens.expect(Token::Open, "`{` and an outcome")?;
        let _name = tokens.optional_label();
        payoffs(tokens, players)
    })?;
    let last = outcomes.len();
    outcomes.insert(0, vec![0.0; players]);
    let mut paid = Vec::new();
    for profile in 1..=profiles {
        let what = format_args!("an outcome from 0 to {last} for profile {profile} of {profiles}");
        paid.extend(tokens.word(what, |word| outcomes.get(word.parse::<usize>().ok()?))?);
    }
    Ok(paid)
}
