//! What the betting after the last card adds to a hand's value, for a subgame that ends before that card.
//!
//! With real hands it would take ten times as long. So each card that may come has a small game of its own, with one bet
//! and one raise, between buckets of hands of like strength. It is learnt together with the subgame. The showdown is
//! still counted with real hands: only the difference that the bets make comes from here.

use super::hands::{Hands, Ranked, Ranking};
use super::lanes::{LANES, Lanes};
use super::learner::{Learner, Pass, Shape, Work};
use crate::solving::betting_tree::{BettingTree, NEARLY_ALL, NodeId};

/// The share of both ranges that lies below each bucket but the first. The best hands are told apart most finely.
const QUANTILES: [f32; 15] =
    [0.12, 0.24, 0.36, 0.47, 0.57, 0.66, 0.74, 0.81, 0.86, 0.9, 0.93, 0.955, 0.975, 0.988, 0.996];

const BUCKETS: usize = QUANTILES.len() + 1;

/// The bet and the raise, as shares of the pot.
const SIZES: [f32; 2] = [0.75, 1.0];

pub(super) struct LastRound {
    shape: Shape,
    /// Each is a node, the raises that are at stake there, and the player who has folded, if one has.
    endings: Vec<(usize, usize, Option<u8>)>,
    /// For each ranking, the size of each bucket.
    sizes: Vec<[usize; BUCKETS]>,
    work: Work,
}

/// The small games that follow eight endings of the subgame.
pub(super) struct Continuations {
    /// What each player has staked after no raise, one and two.
    stakes: [Lanes; 3],
    /// What a value in a small game counts for. It is 0 where no chips are left.
    weight: Lanes,
    /// By ranking.
    learners: Vec<Learner>,
}

impl LastRound {
    /// The buckets are cut to suit the `weights` of the hands.
    pub(super) fn new(hands: &Hands, weights: &[f32]) -> Self {
        let (mut tree, mut endings) = (BettingTree::new([1; _]), Vec::new());
        let root = tree.reserve(1).start;
        grow(&mut tree, &mut endings, root, 1, 0);
        let shape = Shape::of(&tree);
        let sizes = hands.rankings.iter().map(|ranking| cut(ranking, weights)).collect();
        Self { work: Work::new(&shape, BUCKETS * LANES), shape, endings, sizes }
    }

    /// For endings at which each player has so much `staked` of its `stack`. `None` if all are all-in.
    pub(super) fn after(&self, hands: &Hands, staked: Lanes, stack: f32) -> Option<Continuations> {
        let raise = |Lanes(staked), size: f32| {
            Lanes(staked.map(|it: f32| match 2.0 * it * size {
                by if by <= NEARLY_ALL * (stack - it) => it + by,
                _ => stack,
            }))
        };
        let bet = raise(staked, SIZES[0]);
        // Buckets meet whatever their cards, and real hands only if they share none.
        let possible = hands.rankings[0].order.len() as f32;
        let cards = (0.25 + 2.0 * possible).sqrt() + 0.5;
        let meetings = (cards - 2.0) * (cards - 3.0) / 2.0 / possible / hands.deals;
        let weight = Lanes(staked.0.map(|it| if it > 0.0 && it < stack { meetings } else { 0.0 }));
        let learners = self.sizes.iter().map(|_| Learner::new(&self.shape, BUCKETS * LANES));
        let stakes = [staked, bet, raise(bet, SIZES[1])];
        (weight.0 != [0.0; LANES]).then(|| Continuations {
            stakes,
            weight,
            learners: learners.collect(),
        })
    }

    /// Adds to the `player`'s `values` against the opponent's `range`.
    #[inline(always)]
    pub(super) fn add(
        &mut self,
        hands: &Hands,
        games: &mut Continuations,
        (player, pass): (u8, Pass),
        range: &[Lanes],
        values: &mut [Lanes],
    ) {
        let Self { shape, endings, sizes, work } = self;
        for ((ranking, sizes), learner) in hands.rankings.iter().zip(sizes).zip(&mut games.learners)
        {
            let mut order = ranking.order.iter().map(|it| usize::from(it.hand));
            for (bucket, &size) in work.reach[0].as_chunks_mut().0.iter_mut().zip(&*sizes) {
                let mut total = Lanes::ZERO;
                order.by_ref().take(size).for_each(|hand| total += range[hand]);
                *bucket = total.0;
            }
            learner.spread(shape, 1 - player, pass, work);
            for &(node, raises, folder) in &*endings {
                let reach = &work.reach[shape.source(1 - player, node)];
                let (stake, (leads, total)) = (games.stakes[raises], leads(reach));
                let sign = Lanes::all(if folder == Some(player) { -1.0 } else { 1.0 });
                for (value, lead) in work.values[node].as_chunks_mut().0.iter_mut().zip(leads) {
                    *value = (stake * if folder.is_some() { sign * total } else { lead }).0;
                }
            }
            learner.gather(shape, player, pass, work);
            let mut order = ranking.order.iter().map(|it| usize::from(it.hand));
            let played = work.values[0].as_chunks().0.iter().zip(leads(&work.reach[0]).0);
            for ((&value, lead), &size) in played.zip(&*sizes) {
                let gain = (Lanes(value) - games.stakes[0] * lead) * games.weight;
                order.by_ref().take(size).for_each(|hand| values[hand] += gain);
            }
        }
    }
}

/// For each bucket, the weight in `reach` that it beats less the weight that beats it. Also the whole weight.
#[inline(always)]
fn leads(reach: &[f32]) -> ([Lanes; BUCKETS], Lanes) {
    let (mut leads, mut below) = ([Lanes::ZERO; BUCKETS], Lanes::ZERO);
    for (lead, &weight) in leads.iter_mut().zip(reach.as_chunks().0) {
        *lead = below + below + Lanes(weight);
        below += Lanes(weight);
    }
    leads.iter_mut().for_each(|lead| *lead = *lead - below);
    (leads, below)
}

/// The sizes of the buckets. Equal hands stay together.
fn cut(ranking: &Ranking, weights: &[f32]) -> [usize; BUCKETS] {
    let weigh = |run: &[Ranked]| run.iter().map(|it| weights[usize::from(it.hand)]).sum::<f32>();
    let (total, mut below, mut sizes) = (weigh(&ranking.order), 0.0, [0; BUCKETS]);
    for run in ranking.runs() {
        let middle = below + weigh(run) / 2.0;
        sizes[QUANTILES.partition_point(|share| share * total < middle)] += run.len();
        below += weigh(run);
    }
    sizes
}

/// The player without the button, which is 1, acts first.
fn grow(
    tree: &mut BettingTree,
    endings: &mut Vec<(usize, usize, Option<u8>)>,
    node: NodeId,
    player: u8,
    raises: usize,
) {
    let actions = 1 + usize::from(raises > 0) + usize::from(raises < SIZES.len());
    let mut children = tree.branch(node, player, 0, actions);
    let mut next = || children.next().expect("the actions are counted");
    if raises > 0 {
        endings.push((next() as usize, raises - 1, Some(player)));
    }
    match (next(), raises, player) {
        (check, 0, 1) => grow(tree, endings, check, 0, 0),
        (call, ..) => endings.push((call as usize, raises, None)),
    }
    if raises < SIZES.len() {
        grow(tree, endings, next(), 1 - player, raises + 1);
    }
}
