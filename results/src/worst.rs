//! One bot's matches, worst first.

use std::cmp::Ordering;
use std::collections::HashMap;

use arena_scoring::{Score, SeatResult};
use serde::Serialize;

use crate::{BotId, BotStatus, Error, MatchId, MatchRecord, Store};

/// The matches in which a bot did worst.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct WorstMatches {
    /// The bot's label.
    pub bot: String,
    /// What the matches are measured by.
    pub score: Score,
    /// All its matches, listed or not.
    pub total: u64,
    /// Forfeits first, then by rising score. Those that do not count for it come last.
    pub matches: Vec<MatchLine>,
}

/// A match from one bot's side.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct MatchLine {
    /// What `replay` knows it by.
    pub id: MatchId,
    /// What it was worth. `None` if the opponent's fault left it out.
    pub score: Option<f64>,
    /// One more than the number of seats that did better.
    pub place: u8,
    /// From 0. In self-play, the seat that did worse.
    pub seat: usize,
    /// The seat's name, in games whose sides differ.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub side: Option<String>,
    /// The other seats' labels, in order.
    pub opponents: Vec<String>,
    /// The kind of its fault, if it forfeited.
    pub fault: Option<String>,
}

/// How well a seat did. It sorts worst first: by whether it finished, its worth, and its payoff.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(crate) struct Merit(bool, f64, f64);

impl WorstMatches {
    /// The `limit` worst matches of `bot`, by `score` or else the league's own. A disqualified
    /// bot's matches count for nothing, but are listed too.
    pub fn read(
        store: &Store,
        bot: BotId,
        score: Option<Score>,
        limit: usize,
    ) -> Result<Self, Error> {
        store.snapshot(|| {
            let league = store.settings()?;
            let (score, roster) = (score.unwrap_or(league.score), store.roster()?);
            league.require_luck_for(score).map_err(|problem| store.error(problem))?;
            let labels: HashMap<_, _> =
                roster.iter().map(|(id, own, _)| (*id, &*own.label)).collect();
            let label = |bot| labels.get(&bot).copied().unwrap_or("(withdrawn)").to_owned();
            let is_out = |(id, _, status): &_| *id == bot && *status == BotStatus::Disqualified;
            let is_disqualified = roster.iter().any(is_out);

            let (mut kept, mut table, mut total) = (Vec::new(), Vec::new(), 0);
            let trim = |kept: &mut Vec<(Merit, MatchLine)>| {
                // Stable, so equal matches stay in the order of their ids.
                kept.sort_by(|(a, _), (b, _)| a.partial_cmp(b).unwrap_or(Ordering::Equal));
                kept.truncate(limit);
            };
            store.each_match(1..=u32::MAX, |played| {
                table.clear();
                table.extend(played.seats.iter().map(|seat| seat.result(0)));
                let worst = worst_seat(played, &table, bot, score, league.buy_in);
                let Some((merit, seat, worth)) =
                    worst.filter(|_| played.counted || is_disqualified)
                else {
                    return;
                };
                total += 1;
                let others = played.seats.iter().enumerate().filter(|(index, _)| *index != seat);
                let line = MatchLine {
                    id: played.id,
                    score: worth,
                    place: played.seats[seat].place,
                    seat,
                    side: league.sides.get(seat).cloned(),
                    opponents: others.map(|(_, other)| label(other.bot)).collect(),
                    fault: played.seats[seat].fault.as_ref().map(|fault| fault.kind.clone()),
                };
                kept.push((merit, line));
                if kept.len() / 2 > limit {
                    trim(&mut kept);
                }
            })?;
            trim(&mut kept);
            let matches = kept.into_iter().map(|(_, line)| line).collect();
            Ok(Self { bot: label(bot), score, total, matches })
        })
    }
}

/// The seat in which `bot` did worst, if it has one, between its merit and its worth.
pub(crate) fn worst_seat(
    played: &MatchRecord,
    table: &[SeatResult],
    bot: BotId,
    score: Score,
    buy_in: Option<f64>,
) -> Option<(Merit, usize, Option<f64>)> {
    let own = played.seats.iter().enumerate().filter(|(_, seat)| seat.bot == bot);
    let judged = own.map(|(index, seat)| {
        let worth = score.of(&table[index], table, buy_in);
        let [first, second] = [worth, seat.payoff].map(|value| value.unwrap_or(f64::INFINITY));
        (Merit(seat.fault.is_none(), first, second), index, worth)
    });
    judged.reduce(|worst, next| if next.0 < worst.0 { next } else { worst })
}
