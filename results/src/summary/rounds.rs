//! Ranks a league that is played in rounds, by its ties.

use std::collections::HashMap;

use arena_scoring::{Pairing, Round, Tie};

use super::lines::{Line, RoundLine, Summary, TieLine};
use crate::{BotId, BotStatus, Error, League, Problem, Store, TieRecord};

/// Adds the rounds to `summary`, and ranks its bots by those that are over. Bots have met different
/// opponents, chosen by their results, so no interval or lead is kept.
pub(super) fn rank(
    summary: &mut Summary,
    store: &Store,
    league: &League,
    pairing: Pairing,
) -> Result<(), Error> {
    let mut roster = store.roster()?;
    roster.retain(|(_, _, status)| *status == BotStatus::Active);
    let positions: HashMap<BotId, usize> = roster.iter().map(|(id, ..)| *id).zip(0..).collect();
    let ties = store.ties()?;
    let named = ties.iter().flat_map(|tie| [Some(tie.bot), tie.opponent, tie.winner]);
    if named.flatten().any(|bot| !positions.contains_key(&bot)) {
        return Err(store.error(Problem::Damaged("a tie has a bot that is not entered".into())));
    }
    let rounds = || ties.chunk_by(|a, b| a.round == b.round);
    let tie = |record: &TieRecord| {
        let [opponent, winner] = [record.opponent, record.winner].map(|it| Some(positions[&it?]));
        Tie { bot: positions[&record.bot], opponent, winner }
    };
    let over = rounds().take_while(|round| round.iter().all(|tie| tie.is_over));
    let over: Vec<Round> = over.map(|round| round.iter().map(tie).collect()).collect();

    let bots = roster.len();
    let mut lines: HashMap<String, Line> =
        summary.standings.drain(..bots).map(|line| (line.bot.clone(), line)).collect();
    let ranked = pairing.placings(bots, &over).into_iter().filter_map(|placing| {
        Some(Line {
            rank: Some(placing.rank),
            score: (!over.is_empty()).then_some(placing.points),
            buchholz: placing.buchholz,
            sonneborn_berger: placing.sonneborn_berger,
            low: None,
            high: None,
            exact: false,
            lead: None,
            bound: None,
            group: None,
            forfeited_all: false,
            ..lines.remove(&roster[placing.bot].1.label)?
        })
    });
    summary.standings.splice(..0, ranked);

    let label = |bot: BotId| roster[positions[&bot]].1.label.clone();
    summary.rounds = Some(rounds().map(|round| round_line(round, label)).collect());
    summary.planned_rounds = pairing.rounds(bots, league.rounds);
    summary.scheduled = league.matches_in_rounds(bots, &ties);
    summary.complete = over.len() == summary.planned_rounds as usize;
    Ok(())
}

fn round_line(round: &[TieRecord], label: impl Fn(BotId) -> String + Copy) -> RoundLine {
    let line = |tie: &TieRecord| TieLine {
        bot: label(tie.bot),
        opponent: tie.opponent.map(label),
        scores: tie.scores,
        cycles: tie.cycles,
        over: tie.is_over,
        winner: tie.winner.map(label),
        by_seed: tie.by_seed,
    };
    let pairs = round.iter().filter_map(|tie| Some([tie.bot, tie.opponent?].map(label)));
    let byes = round.iter().filter(|tie| tie.opponent.is_none()).map(|tie| label(tie.bot));
    RoundLine {
        round: round[0].round,
        pairs: pairs.collect(),
        byes: byes.collect(),
        ties: round.iter().map(line).collect(),
    }
}
