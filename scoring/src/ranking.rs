//! Puts the bots in order, and says which of the gaps between them are real.

use serde::Serialize;

use crate::estimate::Estimate;
use crate::folds::{RISK, length, student_factor};
use crate::{Interval, Meetings, SideResult};

/// A league's outcome.
#[derive(Clone, Debug, PartialEq)]
pub struct Ranking {
    /// Best first. Equal scores keep the order of the indices, and bots without one follow. Last
    /// are those that forfeited every match, since that is what can leave the others with none.
    pub standings: Vec<Standing>,
    /// A gauntlet's opponents, in the order of the indices. They have neither rank nor lead.
    pub panel: Vec<Standing>,
    /// Each bot's results against each other.
    pub meetings: Meetings,
}

/// One line of a ranking.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Standing {
    /// The bot's index.
    pub bot: usize,
    /// One more than the number of bots that are ahead of it.
    pub rank: usize,
    /// The mean over its matches, or its rating, if it has any.
    pub score: Option<f64>,
    /// The 95% interval of the score, given two cycles or more.
    pub interval: Option<Interval>,
    /// Whether every cycle repeated the play and the results behind the score.
    pub is_exact: bool,
    /// On a ladder, whether the score is not yet sure enough. It is then ranked by the low end of its interval.
    pub is_provisional: bool,
    /// Set if the matches limit its rating on one side only.
    pub bound: Option<Bound>,
    /// Set, from 1, if the rated bots fall into groups that no match connects.
    pub group: Option<usize>,
    /// How it compares with the next line, if both have an interval on the same scale.
    pub lead: Option<Lead>,
    /// The matches in the score.
    pub matches: u64,
    /// The matches that it finished first alone, self-play aside.
    pub wins: u64,
    /// By seat, if [`Tally::with_sides`](crate::Tally::with_sides) asked for that.
    pub sides: Vec<SideResult>,
    /// Whether it has matches in its score, and forfeited them all.
    pub forfeited_all: bool,
    /// For a gauntlet's candidate, its result against each opponent, in the order of the indices.
    pub against: Vec<Against>,
}

impl Standing {
    /// Ratings must be of one group, and candidates must have met each opponent equally often,
    /// which an opponent's forfeits can prevent.
    fn is_comparable(&self, other: &Self) -> bool {
        let [own, others] =
            [self, other].map(|line| line.against.iter().map(|it| (it.opponent, it.matches)));
        self.group == other.group && own.eq(others)
    }
}

/// A candidate's result in the matches in which one opponent had a seat.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Against {
    /// The opponent's index.
    pub opponent: usize,
    /// The mean over those matches.
    pub score: f64,
    /// Their number.
    pub matches: u64,
}

/// What a rating is when only the prior keeps it finite.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Bound {
    /// The bot, or a set that it is in, won every match against the rest. Its strength could be
    /// any amount higher.
    Floor,
    /// It, or its set, lost every such match.
    Ceiling,
}

impl Bound {
    /// The word that exports use.
    pub fn name(self) -> &'static str {
        match self {
            Self::Floor => "floor",
            Self::Ceiling => "ceiling",
        }
    }
}

/// A bot's score less that of the next bot. All the intervals of a ranking's leads hold together
/// with 95% confidence.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Lead {
    /// The difference.
    pub by: f64,
    /// The lower end of its interval.
    pub low: f64,
    /// The upper end.
    pub high: f64,
    /// Whether the interval is above zero.
    pub separated: bool,
}

/// A way of giving scores, with their errors.
pub(crate) trait Scale {
    /// A standing with only the score and what qualifies it.
    fn figures(&self, bot: usize) -> Standing;

    /// Makes the function that says how far down and up the difference of two bots' scores could
    /// be off, wrongly with chance `risk`.
    fn margins(&self, risk: f64) -> Option<Margins<'_>>;
}

pub(crate) type Margins<'a> = Box<dyn Fn(usize, usize) -> [f64; 2] + 'a>;

/// Scores that are plain means.
pub(crate) struct Means<'a> {
    pub(crate) estimates: &'a [Estimate],
    /// The least and the most that a match was worth.
    pub(crate) range: Interval,
    pub(crate) folds: usize,
}

impl Scale for Means<'_> {
    fn figures(&self, bot: usize) -> Standing {
        let estimate = &self.estimates[bot];
        Standing {
            score: estimate.folds.overall().value(),
            interval: estimate.interval(self.range),
            is_exact: estimate.is_exact(),
            ..Standing::default()
        }
    }

    fn margins(&self, risk: f64) -> Option<Margins<'_>> {
        let factor = student_factor(self.folds, risk)?;
        Some(Box::new(move |ahead, behind| {
            let both = [&self.estimates[ahead], &self.estimates[behind]];
            let [own, other] = both.map(|estimate| estimate.folds.errors(self.folds));
            let margin = factor * length(own.zip(other).map(|(own, other)| own - other));
            let [own, other] = both.map(|estimate| estimate.unseen(self.range, risk));
            [margin + own[0] + other[1], margin + own[1] + other[0]]
        }))
    }
}

/// Scores that differ only by rounding in the payoffs are equal in this form.
pub(crate) fn comparable(score: f64) -> i128 {
    (score * 1e12).round() as i128
}

/// Sorts the standings, and fills in their ranks and leads.
pub(crate) fn in_order(mut standings: Vec<Standing>, scale: &dyn Scale) -> Vec<Standing> {
    let merit = |line: &Standing| {
        let figure = if line.is_provisional { line.interval.map(|it| it.low) } else { line.score };
        (!line.forfeited_all, line.score.is_some(), figure.map(comparable))
    };
    standings.sort_by_key(|line| std::cmp::Reverse(merit(line)));
    let mut ahead = 0;
    for tied in standings.chunk_by_mut(|a, b| merit(a) == merit(b)) {
        tied.iter_mut().for_each(|line| line.rank = ahead + 1);
        ahead += tied.len();
    }

    let claims = standings.iter().filter(|line| line.interval.is_some()).count().saturating_sub(1);
    let Some(margins) = scale.margins(RISK / claims.max(1) as f64) else { return standings };
    let lead = |own: &Standing, next: &Standing| {
        own.interval.and(next.interval).filter(|_| own.is_comparable(next))?;
        let by = if own.rank == next.rank { 0.0 } else { own.score? - next.score? };
        let [down, up] = margins(own.bot, next.bot);
        (by >= 0.0).then_some(Lead { by, low: by - down, high: by + up, separated: by > down })
    };
    for index in 1..standings.len() {
        standings[index - 1].lead = lead(&standings[index - 1], &standings[index]);
    }
    standings
}
