//! Pairs a Swiss round from the top down, with as few rematches as that round allows.
//!
//! The bye goes to the lowest of those who have had the fewest. Then each bot in turn takes the
//! opponent that it prefers. Neither choice may force one more rematch on the rest, and a maximum
//! matching of those who have not met tells whether it would.

use std::cmp::Reverse;

use petgraph::algo::maximum_matching;
use petgraph::graph::{NodeIndex, UnGraph};

use super::placing;
use super::tie::{Round, Tie};

pub(super) fn next_round(bots: usize, played: &[Round]) -> Round {
    let field = Field::new(bots, played);
    let mut waiting = Vec::from_iter(0..bots);
    let bye = (bots % 2 == 1).then(|| field.bye(&placing::byes(bots, played)));
    waiting.retain(|&bot| Some(bot) != bye);

    // Choosing without looking ahead is quick, and can go wrong only from some pair on.
    let mut pairs = Vec::new();
    while let Some((bot, choices)) = field.next_chooser(&mut waiting)
        && let Some(&opponent) =
            choices.iter().find(|&&other| !field.met[bot][other]).or(choices.first())
    {
        waiting.retain(|&other| other != opponent);
        pairs.push([bot, opponent]);
    }
    let mut undone = 1;
    while !pairs.is_empty()
        && (pairs.iter().any(|&[bot, other]| field.met[bot][other])
            || field.rematches(&waiting) > 0)
    {
        waiting.extend(pairs.drain(pairs.len().saturating_sub(undone)..).flatten());
        undone *= 2;
    }

    let mut spare = field.rematches(&waiting);
    while let Some((bot, choices)) = field.next_chooser(&mut waiting) {
        let cost = |other: usize| usize::from(field.met[bot][other]);
        let is_affordable = |&other: &usize| {
            let rest = || Vec::from_iter(waiting.iter().copied().filter(|&it| it != other));
            cost(other) <= spare && cost(other) + field.rematches(&rest()) == spare
        };
        let opponent = choices.into_iter().find(is_affordable).expect("a best matching has one");
        spare -= cost(opponent);
        waiting.retain(|&other| other != opponent);
        pairs.push([bot, opponent]);
    }

    let ties = pairs.into_iter().map(|[bot, other]| Tie::new(bot, Some(other)));
    ties.chain(bye.map(|bot| Tie::new(bot, None))).collect()
}

struct Field {
    half_points: Vec<u32>,
    /// Whether a tie between two bots would be a rematch.
    met: Vec<Vec<bool>>,
}

impl Field {
    fn new(bots: usize, played: &[Round]) -> Self {
        let points = placing::points(bots, played).into_iter();
        let half_points = points.map(|points| (2.0 * points) as u32).collect();
        let mut meetings = vec![vec![0_u16; bots]; bots];
        for (bot, opponent, _) in played.iter().flatten().flat_map(Tie::outcomes) {
            opponent.into_iter().for_each(|opponent| meetings[bot][opponent] += 1);
        }
        // Each time that there have been rounds enough for all to meet, all may meet once more.
        let round_robins = played.len() / (bots.next_multiple_of(2).max(2) - 1);
        let met = |counts: Vec<u16>| {
            counts.into_iter().map(|it| usize::from(it) > round_robins).collect()
        };
        Self { half_points, met: meetings.into_iter().map(met).collect() }
    }

    /// Who sits out, of an odd number of bots that have had these `byes`.
    fn bye(&self, byes: &[usize]) -> usize {
        let everyone = || 0..byes.len();
        let fewest = byes.iter().min();
        let mut due = Vec::from_iter(everyone().filter(|&bot| Some(&byes[bot]) == fewest));
        due.sort_by_key(|&bot| (self.half_points[bot], Reverse(bot)));
        let (mut chosen, mut least) = (due[0], usize::MAX);
        for bot in due {
            let rematches = self.rematches(&Vec::from_iter(everyone().filter(|&it| it != bot)));
            if rematches < least {
                (chosen, least) = (bot, rematches);
            }
            if least == 0 {
                break;
            }
        }
        chosen
    }

    /// Takes the best-placed bot out of `waiting`, and lists the others as it prefers them: those
    /// with most points first, and among them the worst seed.
    fn next_chooser(&self, waiting: &mut Vec<usize>) -> Option<(usize, Vec<usize>)> {
        let bot = waiting.iter().copied().min_by_key(|&it| (Reverse(self.half_points[it]), it))?;
        waiting.retain(|&other| other != bot);
        let mut choices = waiting.clone();
        choices.sort_by_key(|&other| Reverse((self.half_points[other], other)));
        Some((bot, choices))
    }

    /// The fewest rematches with which `bots`, an even number, can all be paired.
    fn rematches(&self, bots: &[usize]) -> usize {
        // By Dirac's theorem none is needed while each has yet to meet half of them.
        let strangers = |bot: usize| bots.iter().filter(|&&it| !self.met[bot][it]).count() - 1;
        if bots.iter().all(|&bot| 2 * strangers(bot) >= bots.len()) {
            return 0;
        }
        let mut graph = UnGraph::<(), ()>::default();
        for (index, &bot) in bots.iter().enumerate() {
            let node = graph.add_node(());
            for earlier in (0..index).filter(|&earlier| !self.met[bot][bots[earlier]]) {
                graph.add_edge(node, NodeIndex::new(earlier), ());
            }
        }
        bots.len() / 2 - maximum_matching(&graph).len()
    }
}
