//! What a program may ask about cards, as `docs/reference/protocol.md` describes it.

use arena_core::Rng;
use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::{Cards, Equity, HandValue, MOST_SEATS, equity};

const MOST_SAMPLES: u32 = 1_000_000;

#[derive(Deserialize)]
struct HandQuestion {
    cards: Vec<String>,
}

#[derive(Deserialize)]
struct EquityQuestion {
    hole: [String; 2],
    board: Vec<String>,
    opponents: usize,
    samples: u32,
}

pub(super) fn answer(
    ask: &str,
    question: &Map<String, Value>,
    rng: &mut Rng,
) -> Option<Result<Value, String>> {
    let malformed = |error: serde_json::Error| error.to_string();
    Some(match ask {
        "hand_value" => HandQuestion::deserialize(question).map_err(malformed).and_then(judge),
        "equity" => EquityQuestion::deserialize(question)
            .map_err(malformed)
            .and_then(|it| estimate(it, rng)),
        _ => return None,
    })
}

fn cards(names: &[String]) -> Result<Cards, String> {
    names.concat().parse().map_err(|why: arena_core::params::Refusal| why.to_string())
}

fn judge(question: HandQuestion) -> Result<Value, String> {
    let value = HandValue::of(&cards(&question.cards)?, &[]);
    Ok(json!({ "value": value.number(), "category": value.category().to_string() }))
}

fn estimate(question: EquityQuestion, rng: &mut Rng) -> Result<Value, String> {
    let EquityQuestion { hole, board, opponents, samples } = question;
    let all = cards(&[&hole[..], &board].concat())?;
    let (hole, board) = all.split_at_checked(2).ok_or("`hole` must be two cards")?;
    if !(1..MOST_SEATS).contains(&opponents) || !(1..=MOST_SAMPLES).contains(&samples) {
        let most = MOST_SEATS - 1;
        return Err(format!("expected 1 to {most} `opponents` and 1 to {MOST_SAMPLES} `samples`"));
    }
    let Equity { win, tie, share } = equity(hole, board, opponents, samples, rng);
    Ok(json!({ "win": win, "tie": tie, "share": share }))
}
