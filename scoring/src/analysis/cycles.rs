//! Bots that beat each other in a circle.

use std::collections::VecDeque;

use super::payoffs::Obstacle;
use crate::Meetings;
use crate::folds::{RISK, length, student_factor};
use crate::meetings::Meeting;

/// Each bot beats the next, and the last beats the first.
#[derive(Clone, Debug, PartialEq)]
pub struct WinCycle {
    /// The bots.
    pub bots: Vec<usize>,
    /// How much more each scores than the next when they meet.
    pub leads: Vec<f64>,
}

/// For each bot, those that it beats and by how much, the widest win first.
type Victims = Vec<Vec<(usize, f64)>>;

impl Meetings {
    /// Whether there are samples enough for [`Meetings::cycles`] to tell wins from luck. If not,
    /// it takes every lead as a win.
    pub fn can_test(&self) -> bool {
        self.folds > 1
    }

    /// A shortest cycle through each bot of `order` that is in one and has not been named yet.
    /// All the wins in them hold together with 95% confidence.
    pub fn cycles(&self, order: &[usize]) -> Result<Vec<WinCycle>, Obstacle> {
        if !self.are_duels {
            return Err(Obstacle::NoDuels);
        }
        let victims = self.victims();
        let (mut cycles, mut is_named) = (Vec::new(), vec![false; self.bots]);
        for &bot in order {
            if !is_named[bot]
                && let Some(cycle) = shortest_cycle(&victims, bot)
            {
                cycle.bots.iter().for_each(|&bot| is_named[bot] = true);
                cycles.push(cycle);
            }
        }
        Ok(cycles)
    }

    fn victims(&self) -> Victims {
        const ROUNDING: f64 = 1e-12;
        let risk = RISK / self.contests().count().max(1) as f64;
        let factor = student_factor(self.folds, risk);
        let is_real = |meeting: &Meeting, edge: f64| {
            match (factor, length(meeting.edge.errors(self.folds))) {
                (None, _) => true,
                // With no spread to go by, the play must repeat or the run be too long for luck.
                (_, ..ROUNDING) => {
                    meeting.repeats(self.samples)
                        || num_traits::pow(0.5, (self.folds).saturating_sub(1)) <= risk
                }
                (Some(factor), error) => edge.abs() > factor * error,
            }
        };
        let mut victims = vec![Vec::new(); self.bots];
        for meeting in self.contests() {
            let ([one, other], edge) =
                (meeting.bots, meeting.edge.overall().value().unwrap_or(0.0));
            if edge.abs() > ROUNDING && is_real(meeting, edge) {
                let (winner, loser) = if edge > 0.0 { (one, other) } else { (other, one) };
                victims[winner].push((loser, 2.0 * edge.abs()));
            }
        }
        victims.iter_mut().for_each(|beaten| beaten.sort_by(|a, b| b.1.total_cmp(&a.1)));
        victims
    }
}

/// A breadth-first search from `start` back to it.
fn shortest_cycle(victims: &Victims, start: usize) -> Option<WinCycle> {
    let mut beaten_by: Vec<Option<(usize, f64)>> = vec![None; victims.len()];
    let mut queue = VecDeque::from([start]);
    while beaten_by[start].is_none() {
        let winner = queue.pop_front()?;
        for &(loser, lead) in &victims[winner] {
            if beaten_by[loser].is_none() {
                beaten_by[loser] = Some((winner, lead));
                queue.push_back(loser);
            }
        }
    }
    let earlier = |&(bot, _): &(usize, f64)| beaten_by[bot].filter(|_| bot != start);
    let backwards: Vec<_> = std::iter::successors(beaten_by[start], earlier).collect();
    let (bots, leads) = backwards.into_iter().rev().unzip();
    Some(WinCycle { bots, leads })
}
