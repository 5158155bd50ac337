//! Ranks bots by the ties that they have won.

use std::cmp::Reverse;

use super::tie::{Round, Tie};

/// Where one bot stands.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Placing {
    /// Which.
    pub bot: usize,
    /// One more than the number of bots that are ahead of it.
    pub rank: usize,
    /// 1 for each win or bye, and ½ for each draw.
    pub points: f64,
    /// A Swiss league's tie-break after fewer byes: the sum of its opponents' points. A bye counts as a
    /// win over a bot with its own points.
    pub buchholz: Option<f64>,
    /// The last: the points of those that it beat, and half of those with which it drew.
    pub sonneborn_berger: Option<f64>,
}

pub(super) fn points(bots: usize, played: &[Round]) -> Vec<f64> {
    let mut points = vec![0.0; bots];
    for (bot, _, won) in played.iter().flatten().flat_map(Tie::outcomes) {
        points[bot] += won;
    }
    points
}

pub(super) fn byes(bots: usize, played: &[Round]) -> Vec<usize> {
    let mut byes = vec![0; bots];
    played.iter().flatten().filter(|tie| tie.opponent.is_none()).for_each(|tie| byes[tie.bot] += 1);
    byes
}

pub(super) fn in_order(bots: usize, played: &[Round], breaks_ties: bool) -> Vec<Placing> {
    let (points, mut tie_breaks) = (points(bots, played), vec![[0.0; 2]; bots]);
    for (bot, opponent, won) in played.iter().flatten().flat_map(Tie::outcomes) {
        let strength = points[opponent.unwrap_or(bot)];
        tie_breaks[bot][0] += strength;
        tie_breaks[bot][1] += strength * won;
    }
    let placing = |bot: usize| {
        let [buchholz, sonneborn_berger] = tie_breaks[bot].map(|it| breaks_ties.then_some(it));
        Placing { bot, rank: 0, points: points[bot], buchholz, sonneborn_berger }
    };
    let mut placings = Vec::from_iter((0..bots).map(placing));
    // Byes differ by one at most, so no bye puts a bot above one that has won a point more by play.
    let byes = byes(bots, played);
    let merit = |it: &Placing| {
        let quarters = |points: f64| (4.0 * points) as u64;
        let fewer_byes = breaks_ties.then_some(Reverse(byes[it.bot]));
        (
            quarters(it.points),
            fewer_byes,
            [it.buchholz, it.sonneborn_berger].map(|it| it.map(quarters)),
        )
    };
    placings.sort_by_key(|placing| Reverse(merit(placing)));
    let mut ahead = 0;
    for level in placings.chunk_by_mut(|a, b| merit(a) == merit(b)) {
        level.iter_mut().for_each(|placing| placing.rank = ahead + 1);
        ahead += level.len();
    }
    placings
}
