//! Which of the recorded matches a report shows.

use std::collections::BTreeMap;

use super::LeagueReport;
use crate::MatchRecord;

const MOST_HIGHLIGHTS: usize = 6;
const ENOUGH_PAIRINGS: usize = 12;

impl LeagueReport {
    /// Recorded matches without a fault: the first of each set of bots, the best-ranked sets first.
    /// Where the sets are few, further matches follow.
    pub fn pairings(&self) -> Vec<&MatchRecord> {
        let (mut firsts, mut repeats) = (BTreeMap::new(), Vec::new());
        for played in self.recorded().filter(|played| !played.has_fault()) {
            let mut lineup: Vec<_> = played.seats.iter().map(|seat| self.rows[&seat.bot]).collect();
            lineup.sort_unstable();
            let is_self_play = lineup.first() == lineup.last();
            let order = (is_self_play, lineup.iter().sum::<usize>(), lineup);
            if firsts.entry(order).or_insert(played).id != played.id {
                repeats.push(played);
            }
        }
        repeats.truncate(ENOUGH_PAIRINGS.saturating_sub(firsts.len()));
        firsts.into_values().chain(repeats).collect()
    }

    /// A few recorded matches worth stepping through, each with the reason.
    pub fn highlights(&self) -> Vec<(&'static str, &MatchRecord)> {
        let pairings = self.pairings();
        let clean = || self.recorded().filter(|played| !played.has_fault());
        let leaders_payoff = |played: &MatchRecord| {
            played.seats.iter().find(|seat| self.rows[&seat.bot] == 0).and_then(|seat| seat.payoff)
        };
        let mut of_leader: Vec<_> =
            clean().filter_map(|played| Some((leaders_payoff(played)?, played))).collect();
        of_leader.sort_by(|a, b| a.0.total_cmp(&b.0));
        let varies = of_leader.first().map(|worst| worst.0) < of_leader.last().map(|best| best.0);
        let extreme = |end: Option<&(f64, _)>| end.filter(|_| varies).map(|&(_, played)| played);
        let notable = [
            ("Best-ranked bots", pairings.first().copied().filter(|_| !self.summary.is_gauntlet())),
            ("Leader's best", extreme(of_leader.last())),
            ("Leader's worst", extreme(of_leader.first())),
            ("Biggest upset", self.upset(clean())),
            ("First forfeit", self.recorded().find(|played| played.has_fault())),
        ];
        let notable = notable.into_iter().filter_map(|(reason, played)| Some((reason, played?)));
        let others = pairings.iter().copied().map(|played| ("", played));
        let mut picked: Vec<(_, &MatchRecord)> = Vec::new();
        for (reason, played) in notable.chain(others) {
            if picked.len() < MOST_HIGHLIGHTS && picked.iter().all(|(_, old)| old.id != played.id) {
                picked.push((reason, played));
            }
        }
        picked
    }

    fn recorded(&self) -> impl Iterator<Item = &MatchRecord> {
        self.stats.recorded.iter().map(AsRef::as_ref)
    }

    /// The match won alone by the bot that ranks furthest below another at its table.
    fn upset<'a>(&self, matches: impl Iterator<Item = &'a MatchRecord>) -> Option<&'a MatchRecord> {
        let gap = |played: &MatchRecord| {
            let rank = |bot| self.summary.standings[self.rows[bot]].rank;
            let mut winners = played.seats.iter().filter(|seat| seat.place == 1);
            let winner = winners.next().filter(|_| winners.next().is_none())?;
            let favourite = played.seats.iter().filter_map(|seat| rank(&seat.bot)).min()?;
            Some(rank(&winner.bot)? - favourite).filter(|&gap| gap > 0)
        };
        let upsets = matches.filter_map(|played| Some((gap(played)?, played)));
        upsets.max_by_key(|&(gap, _)| gap).map(|(_, played)| played)
    }
}
