//! Pairs a Swiss round from the top down, with as few rematches as that round allows.
//!
//! Each bot in turn takes the opponent that it prefers, unless that would force one more rematch on
//! the rest. A maximum matching of those who have not met tells whether it would. The bye is one
//! more bot, which chooses first and from the bottom, so a second bye counts as a rematch.

use std::cmp::Reverse;

use petgraph::algo::maximum_matching;
use petgraph::graph::{NodeIndex, UnGraph};

use super::placing;
use super::tie::{Round, Tie};

pub(super) fn next_round(bots: usize, played: &[Round]) -> Round {
    let field = Field::new(bots, played);
    let mut waiting = Vec::from_iter(0..bots);
    waiting.extend((bots % 2 == 1).then_some(field.bye));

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

    pairs.sort_by_key(|&[bot, _]| bot == field.bye);
    let tie = |[bot, other]: [usize; 2]| {
        if bot == field.bye { Tie::new(other, None) } else { Tie::new(bot, Some(other)) }
    };
    pairs.into_iter().map(tie).collect()
}

struct Field {
    /// The index that stands for the bye, after all the bots.
    bye: usize,
    half_points: Vec<u32>,
    met: Vec<Vec<bool>>,
}

impl Field {
    fn new(bots: usize, played: &[Round]) -> Self {
        let points = placing::points(bots, played).into_iter();
        let half_points = points.map(|points| (2.0 * points) as u32).chain([u32::MAX]).collect();
        let mut met = vec![vec![false; bots + 1]; bots + 1];
        for tie in played.iter().flatten() {
            let opponent = tie.opponent.unwrap_or(bots);
            met[tie.bot][opponent] = true;
            met[opponent][tie.bot] = true;
        }
        Self { bye: bots, half_points, met }
    }

    /// Takes the best-placed bot out of `waiting`, and lists the others as it prefers them: those
    /// with most points first, and among them the worst seed.
    fn next_chooser(&self, waiting: &mut Vec<usize>) -> Option<(usize, Vec<usize>)> {
        let bot = waiting.iter().copied().min_by_key(|&it| (Reverse(self.half_points[it]), it))?;
        waiting.retain(|&other| other != bot);
        let mut choices = waiting.clone();
        if bot == self.bye {
            choices.sort_by_key(|&other| (self.half_points[other], Reverse(other)));
        } else {
            choices.sort_by_key(|&other| Reverse((self.half_points[other], other)));
        }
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
