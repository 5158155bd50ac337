//! Estimates how much a bot can be exploited, by asking it what it would do.
//!
//! Each fresh player is led through the first hand of a match, along a line that chance and an
//! opponent could bring about, and its answers are counted. The counts are kept in two halves. A
//! best response to one half is scored against the other, so that it gains nothing from the noise
//! that it was fitted to: the estimate errs low, by what the response failed to find.

use super::sequences::{SequenceForm, Sequences, expectation};
use super::{Tree, play, view};
use crate::referee::{Fault, FaultKind, Player};
use crate::{Legal, Rng, Seat, Seed, Sit, Word};

/// A bot whose answers never vary in this many sweeps is taken to be deterministic.
const SWEEPS_WITHOUT_VARIETY: usize = 256;
/// With fewer sweeps than this, the answers of a bot that varies them say too little.
const FEWEST_SWEEPS: usize = 32;

/// The mean over both seats of what a best response gains over the game's value. `None` unless the
/// game is constant-sum for two and `probes` decisions are enough to cover it.
pub(super) fn exploitability(
    tree: &Tree,
    probes: u32,
    seed: Seed,
    sit: &mut Sit<'_>,
) -> Result<Option<f64>, Fault> {
    let Some(sum) = tree.constant_sum().filter(|_| tree.players().len() == 2 && probes > 0) else {
        return Ok(None);
    };
    let form = SequenceForm::new(tree);
    let mut rng = Rng::from_seed(seed);
    let mut won = 0.0;
    for (seat, responder) in [(0, 1), (1, 0)].map(|(a, b)| (Seat::new(a), Seat::new(b))) {
        let mut interview = Interview::new(tree, &form.seats[seat.index()], probes / 2);
        if !interview.conduct(&mut || sit(seat, rng.seed()))? {
            return Ok(None);
        }
        let [first, second] = [0, 1].map(|half| {
            let mut plans = vec![Vec::new(); 2];
            plans[seat.index()] = interview.plan(half);
            form.earnings(responder, &plans)
        });
        let own = &form.seats[responder.index()];
        won += (respond(own, &first, &second) + respond(own, &second, &first)) / 2.0;
    }
    Ok(Some(((won - sum) / 2.0).max(0.0)))
}

/// What the best response to the `studied` earnings wins under the `tested` ones.
fn respond(own: &Sequences, studied: &[f64], tested: &[f64]) -> f64 {
    let (_, actions) = own.best_response(studied.to_vec());
    let mut plan = vec![0.0; own.count];
    plan[0] = 1.0;
    for (point, action) in own.points.iter().zip(actions) {
        plan[point.sequences().start + action] = plan[point.parent];
    }
    expectation(&plan, tested)
}

/// The questioning of a bot in one seat.
struct Interview<'a> {
    tree: &'a Tree,
    own: &'a Sequences,
    /// For each sequence, the points that can follow it. With each is the number of players that it
    /// takes to cover that point, those listed before it, and all that follows them.
    branches: Vec<Vec<(usize, usize)>>,
    /// How often each sequence was played, in each half.
    counts: [Vec<usize>; 2],
    questions_left: u32,
}

impl<'a> Interview<'a> {
    fn new(tree: &'a Tree, own: &'a Sequences, questions_left: u32) -> Self {
        let mut branches = vec![Vec::new(); own.count];
        for (index, point) in own.points.iter().enumerate().rev() {
            let widest = point.sequences().map(|next| breadth(&branches[next])).fold(1, usize::max);
            let before = breadth(&branches[point.parent]);
            branches[point.parent].push((index, before + widest));
        }
        Self { tree, own, branches, counts: [0, 1].map(|_| vec![0; own.count]), questions_left }
    }

    /// Questions players in sweeps, each of which covers all that a deterministic bot can meet.
    /// Returns whether the answers are enough to go by.
    fn conduct<P: Player>(
        &mut self,
        sit: &mut impl FnMut() -> Result<P, Fault>,
    ) -> Result<bool, Fault> {
        for sweeps in 0.. {
            if sweeps == SWEEPS_WITHOUT_VARIETY && self.is_unanimous() {
                break;
            }
            for _ in 0..breadth(&self.branches[0]) {
                let mut player = sit()?;
                let asked = self.lead(&mut player, sweeps % 2);
                let finished = player.finish();
                if !asked.and_then(|is_whole| finished.map(|()| is_whole))? {
                    return Ok(sweeps >= if self.is_unanimous() { 2 } else { FEWEST_SWEEPS });
                }
            }
        }
        Ok(true)
    }

    /// Takes one player through a hand. Returns false if the questions ran out.
    fn lead(&mut self, player: &mut impl Player, half: usize) -> Result<bool, Fault> {
        let counts = &mut self.counts[half];
        let mut sequence = 0;
        loop {
            let (branches, visits) = (&self.branches[sequence], counts[sequence]);
            counts[sequence] += 1;
            let Some(turn) = visits.checked_rem(breadth(branches)) else { return Ok(true) };
            let Some(left) = self.questions_left.checked_sub(1) else { return Ok(false) };
            self.questions_left = left;

            let (point, _) = branches[branches.partition_point(|&(_, covered)| covered <= turn)];
            let point = &self.own.points[point];
            let set = &self.tree.sets()[point.set];
            let legal = [[0, set.actions().len() as Word - 1]];
            let action = player.act(&view::choosing(set, 0, 0.0), Legal::new(&legal))?;
            let action =
                play::check(set, action).map_err(|why| Fault::new(FaultKind::Illegal, why.0));
            sequence = point.sequences().start + action?;
        }
    }

    fn is_unanimous(&self) -> bool {
        let was_played = |&sequence: &usize| self.counts.iter().any(|half| half[sequence] > 0);
        self.own.points.iter().all(|point| point.sequences().filter(was_played).count() <= 1)
    }

    /// How likely the bot is to follow each sequence, by one half of its answers. They are kept by
    /// point, since nothing makes a bot forget where the sets say that it does.
    fn plan(&self, half: usize) -> Vec<f64> {
        let mut plan = vec![1.0; self.own.count];
        for point in &self.own.points {
            let answers = &self.counts[half][point.sequences()];
            let asked: usize = answers.iter().sum();
            for (next, &count) in point.sequences().zip(answers) {
                let (count, among) = if asked == 0 { (1, answers.len()) } else { (count, asked) };
                plan[next] = plan[point.parent] * count as f64 / among as f64;
            }
        }
        plan
    }
}

/// How many players it takes to cover all of `branches`.
fn breadth(branches: &[(usize, usize)]) -> usize {
    branches.last().map_or(0, |&(_, covered)| covered)
}
