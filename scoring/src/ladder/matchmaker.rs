//! Chooses a ladder's next meeting where it tells most.

use super::totals::Ladder;
use crate::elo::{self, PRIOR_DRAWS, expected_share};
use crate::{Score, SeatResult};

/// However far apart two bots are, they meet at least about this part as often as neighbours. So in the end
/// each has met all, and a bot that is good only against its neighbours is found out.
const LEAST_CLOSENESS: f64 = 0.05;

/// Closeness is raised to a power that grows by 1 with every so many meetings, up to the most. To pair by the
/// first few results would spread the ratings too far, since luck would then choose the opponents.
const MEETINGS_FOR_FOCUS: f64 = 30.0;
const MOST_FOCUS: f64 = 3.0;

/// They bring an Elo rating within about 15 points.
const ENOUGH_MEETINGS: u64 = 1000;

/// A [`Ladder`], with a running guess at each bot's strength.
pub struct Matchmaker {
    ladder: Ladder,
    /// All 0 unless the bots are rated, since then every opponent counts alike.
    strengths: Vec<f64>,
    rng: fastrand::Rng,
}

impl Matchmaker {
    /// One that goes on from `ladder`, and breaks ties by `seed`.
    pub fn new(ladder: Ladder, seed: u64) -> Self {
        let links = if ladder.score == Score::Elo { ladder.links() } else { Vec::new() };
        let strengths = elo::likeliest(ladder.pairs.len(), &links);
        Self { ladder, strengths, rng: fastrand::Rng::with_seed(seed) }
    }

    /// The results so far.
    pub fn ladder(&self) -> &Ladder {
        &self.ladder
    }

    /// Adds the matches of one meeting.
    pub fn add(&mut self, tables: &[Vec<SeatResult>]) {
        tables.iter().for_each(|table| self.ladder.add(table));
        self.ladder.end_meeting();
        if self.ladder.score == Score::Elo {
            tables.iter().take(1).flatten().for_each(|seat| self.guess_again(seat.bot));
        }
    }

    /// How many meetings `bot` has had beyond those after which more tell little. `None` before that.
    pub fn surplus(&self, bot: usize) -> Option<u64> {
        self.ladder.meetings[bot].checked_sub(ENOUGH_MEETINGS)
    }

    /// The bots for a table of `seats`, from among those that are `free`. `cost` is the time that a bot takes
    /// for a match. The first has had the least time so far, and the others are close neighbours that it has
    /// seldom met. So new versions come first, and a slow bot gets fewer matches and no more time.
    pub fn next(
        &mut self,
        free: &[usize],
        seats: usize,
        cost: impl Fn(usize) -> f64,
    ) -> Option<Vec<usize>> {
        let mut free = Some(free.to_vec()).filter(|free| free.len() >= seats)?;
        self.rng.shuffle(&mut free);
        let time = |bot: usize| {
            (self.surplus(bot).is_some(), (1e3 * cost(bot)) as u64 * self.ladder.meetings[bot])
        };
        let newest = (0..free.len()).min_by_key(|&index| time(free[index]))?;
        let bot = free.swap_remove(newest);
        let focus = MOST_FOCUS.min(self.ladder.meetings[bot] as f64 / MEETINGS_FOR_FOCUS);
        let mut others = Vec::from_iter(free.into_iter().map(|other| {
            let share = expected_share(self.strengths[bot] - self.strengths[other]);
            let closeness = libm::pow(4.0 * share * (1.0 - share), focus).max(LEAST_CLOSENESS);
            let meetings = f64::from(1 + self.ladder.pairs[bot][other].meetings);
            (closeness / meetings / (cost(other) / cost(bot)).max(1.0), other)
        }));
        others.sort_by(|one, other| other.0.total_cmp(&one.0));
        Some([bot].into_iter().chain(others.iter().map(|it| it.1)).take(seats).collect())
    }

    /// One step of Newton's method for one bot, as if the others' strengths were known.
    fn guess_again(&mut self, bot: usize) {
        let met = self.ladder.pairs[bot].iter().zip(&self.strengths).filter(|(it, _)| it.count > 0);
        let met =
            met.map(|(&results, &strength)| (self.ladder.games(results), results.mean(), strength));
        let (mut surprise, mut curvature) = (0.0, 0.0);
        for (games, share, strength) in met.chain([(PRIOR_DRAWS, 0.5, 0.0)]) {
            let expected = expected_share(self.strengths[bot] - strength);
            surprise += games * (share - expected);
            curvature += games * expected * (1.0 - expected);
        }
        self.strengths[bot] += (surprise / curvature).clamp(-1.0, 1.0);
    }
}
