//! A ladder's scores, and which of them are provisional.

use super::fit::Fit;
use super::means::MeansOverOpponents;
use super::totals::Ladder;
use crate::ranking::Scale;
use crate::{Score, Standing};

/// A score is provisional until it rests on so many meetings, and never once it rests on the second number.
const FEWEST_IF_SURE: u64 = 10;
const MOST_IF_PROVISIONAL: u64 = 200;

/// Between those, it is sure if half its interval is at most this part of the gap from the first bot
/// to the last, or at most so many Elo points.
const SURE_SHARE: f64 = 0.05;
const SURE_ELO: f64 = 50.0;

impl Ladder {
    /// Whether `bot` has had so many that its score is not provisional, however wide its interval is.
    pub fn is_settled(&self, bot: usize) -> bool {
        self.meetings[bot] >= MOST_IF_PROVISIONAL
    }

    /// Each bot's score and interval, in the order of the indices.
    pub fn standings(&self) -> Vec<Standing> {
        let scale = self.scale();
        let standing = |bot| Standing { bot, ..scale.figures(bot) };
        let mut standings = Vec::from_iter((0..self.pairs.len()).map(standing));
        self.mark_provisional(&mut standings);
        standings
    }

    pub(crate) fn scale(&self) -> Box<dyn Scale> {
        match self.score {
            Score::Elo => Box::new(Fit::of(self)),
            _ => Box::new(MeansOverOpponents::of(self)),
        }
    }

    pub(crate) fn mark_provisional(&self, standings: &mut [Standing]) {
        let scores = || standings.iter().filter_map(|line| line.score);
        let gap = scores().fold(f64::MIN, f64::max) - scores().fold(f64::MAX, f64::min);
        let sure = (SURE_SHARE * gap).max(if self.score == Score::Elo { SURE_ELO } else { 0.0 });
        for line in standings {
            let is_narrow = line.interval.is_some_and(|it| it.high - it.low <= 2.0 * sure);
            let is_sure = is_narrow && self.meetings[line.bot] >= FEWEST_IF_SURE;
            line.is_provisional = !is_sure && !self.is_settled(line.bot);
        }
    }
}
