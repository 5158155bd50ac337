//! Ranks a league that is played in rounds, by its ties.

use std::collections::HashMap;

use arena_scoring::{Pairing, Round, Tie, TieScore};

use super::lines::{Line, RoundLine, Summary, TieLine};
use crate::{BotId, BotStatus, Error, League, Problem, Store, TieRecord};

impl League {
    /// If it is played in rounds, the cycles that each takes up, with room for the extra ones.
    pub(crate) fn cycles_per_round(&self) -> Option<u32> {
        Some(self.cycles.saturating_add(self.pairing?.extra_cycles()).max(1))
    }
}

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
    let lines = rounds().map(|round| Ok(round_line(&so_far(store, league, round)?, label)));
    summary.rounds = Some(lines.collect::<Result<_, Error>>()?);
    summary.planned_rounds = pairing.rounds(bots, league.rounds);
    summary.scheduled = league.matches_in_rounds(bots, &ties);
    summary.complete = over.len() == summary.planned_rounds as usize;
    Ok(())
}

/// The ties of a `round`, each with its number of stored matches. A league stores its ties only between
/// the stages of a round, so an open one is brought up to date from its matches.
fn so_far(
    store: &Store,
    league: &League,
    round: &[TieRecord],
) -> Result<Vec<(TieRecord, u64)>, Error> {
    let mut ties = Vec::from_iter(round.iter().map(|tie| (tie.clone(), 2 * u64::from(tie.cycles))));
    let open = round.iter().filter(|tie| !tie.is_over);
    let mut scores: HashMap<_, _> = open.map(|tie| (tie.bot, (TieScore::default(), 0))).collect();
    let Some(each) = league.cycles_per_round().filter(|_| !scores.is_empty()) else {
        return Ok(ties);
    };
    let last = round[0].round.saturating_mul(each);
    store.each_match(last.saturating_sub(each - 1)..=last, |played| {
        let first = played.seats.iter().map(|seat| seat.bot).find(|bot| scores.contains_key(bot));
        let Some((score, count)) =
            first.filter(|_| played.counted).and_then(|it| scores.get_mut(&it))
        else {
            return;
        };
        let table =
            played.seats.iter().map(|seat| seat.result(usize::from(Some(seat.bot) != first)));
        score.add(&Vec::from_iter(table), league.score, league.buy_in);
        *count += 1;
    })?;
    for (tie, played) in &mut ties {
        let Some(&(score, count)) = scores.get(&tie.bot) else { continue };
        // A level tie gets another cycle while its round has room for one.
        tie.is_over = count == *played && (score.leader().is_some() || tie.cycles >= each);
        if tie.is_over {
            tie.by_seed = score.leader().is_none() && league.pairing == Some(Pairing::Knockout);
            let winner = score.leader().or(tie.by_seed.then_some(0));
            tie.winner = winner.and_then(|end| [Some(tie.bot), tie.opponent][end]);
        }
        (tie.scores, *played) = (score.means(), count);
    }
    Ok(ties)
}

fn round_line(ties: &[(TieRecord, u64)], label: impl Fn(BotId) -> String + Copy) -> RoundLine {
    let line = |(tie, played): &(TieRecord, u64)| TieLine {
        played: *played,
        bot: label(tie.bot),
        opponent: tie.opponent.map(label),
        scores: tie.scores,
        cycles: tie.cycles,
        over: tie.is_over,
        winner: tie.winner.map(label),
        by_seed: tie.by_seed,
    };
    let round = ties.iter().map(|(tie, _)| tie);
    let pairs = round.clone().filter_map(|tie| Some([tie.bot, tie.opponent?].map(label)));
    let byes = round.filter(|tie| tie.opponent.is_none()).map(|tie| label(tie.bot));
    RoundLine {
        round: ties[0].0.round,
        pairs: pairs.collect(),
        byes: byes.collect(),
        ties: ties.iter().map(line).collect(),
    }
}
