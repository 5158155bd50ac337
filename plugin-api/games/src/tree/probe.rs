//! Finds how much a bot can be exploited: exactly if it reports its probabilities, and otherwise by an estimate.
//!
//! For that, each fresh player is led through the first hand of a match, along a line that chance and an
//! opponent could bring about, and its answers are counted. The counts are kept in two halves. A
//! best response to one half is scored against the other, so that it gains nothing from the noise
//! that it was fitted to: the estimate errs low, by what the response failed to find.

use arena_core::referee::{Fault, FaultKind, Player, Stop};
use arena_core::{
    Action, Briefing, Family, Legal, ObservedExploitability, Rng, Seat, Seed, Sit, Word,
};

use super::play::TreeGame;
use super::sequences::{Policy, SequenceForm, Sequences, expectation};
use super::{InfoSet, Tree, play, view};

/// A bot whose answers never vary in this many sweeps is taken to be deterministic.
const SWEEPS_WITHOUT_VARIETY: usize = 256;
/// With fewer sweeps than this, the answers say too little.
const FEWEST_SWEEPS: usize = 32;

/// The mean over both seats of what a best response gains over the game's value. `None` unless the
/// game is constant-sum for two and `probes` decisions are enough to cover it, whatever the bot.
pub(super) fn exploitability(
    game: &TreeGame,
    probes: u32,
    seed: Seed,
    sit: &mut Sit<'_>,
) -> Result<Option<f64>, Stop> {
    let tree = &game.tree;
    let Some(sum) = sum_for_two(tree) else { return Ok(None) };
    let form = SequenceForm::new(tree);
    let interviews = form.seats.iter().map(|own| Interview::new(game, own, probes as usize / 2));
    let Some(interviews) = interviews.collect::<Option<Vec<_>>>() else { return Ok(None) };
    let mut rng = Rng::from_seed(seed);
    let mut won = 0.0;
    for (seat, mut interview) in Seat::all(2).zip(interviews) {
        interview.conduct(&mut || sit(seat, rng.seed()))?;
        won += won_across(&form, seat, &interview.counts);
    }
    Ok(Some(gain(won, sum)))
}

/// The same from the `decisions` of matches, which go to the two halves in turn at each set.
pub(super) fn observed_exploitability(
    tree: &Tree,
    decisions: &[(Seat, Vec<Word>, Action)],
) -> Option<ObservedExploitability> {
    let (sum, form) = (sum_for_two(tree)?, SequenceForm::new(tree));
    let mut by_slot = [0, 1].map(|_| vec![0; tree.sets().last().map_or(0, |it| it.slots().end)]);
    let mut visits = vec![0; tree.sets().len()];
    for (seat, words, action) in decisions {
        let memory = &mut ();
        let set = tree.view(memory, *seat, words, Legal::NONE).ok()?.set?;
        by_slot[visits[set.index()] % 2][set.slots().start + play::check(set, *action).ok()?] += 1;
        visits[set.index()] += 1;
    }
    let (mut low, mut high, mut sets, mut unseen) = (0.0, 0.0, 0, 0);
    for (seat, own) in Seat::all(2).zip(&form.seats) {
        let halves = by_slot.each_ref().map(|half| {
            let mut counts = vec![0; own.count];
            for point in &own.points {
                counts[point.sequences()].copy_from_slice(&half[tree.sets()[point.set].slots()]);
            }
            counts
        });
        let whole =
            Vec::from_iter(halves[0].iter().zip(&halves[1]).map(|(one, other)| one + other));
        let reached = plan(own, &whole);
        for point in own.points.iter().filter(|point| reached[point.parent] > 0.0) {
            (sets, unseen) = (sets + 1, unseen + usize::from(visits[point.set] == 0));
        }
        low += won_across(&form, seat, &halves);
        high += won_across(&form, seat, &[whole.clone(), whole]);
    }
    Some(ObservedExploitability { low: gain(low, sum), high: gain(high, sum), sets, unseen })
}

/// What the payoffs add up to, if the game is constant-sum for two.
fn sum_for_two(tree: &Tree) -> Option<f64> {
    tree.constant_sum().filter(|_| tree.players().len() == 2)
}

/// The mean gain of two responses, one in each seat, that have `won` so much together.
fn gain(won: f64, sum: f64) -> f64 {
    ((won - sum) / 2.0).max(0.0)
}

/// What the response to either half of the bot's `counts` in `seat` wins against the other, on average.
fn won_across(form: &SequenceForm, seat: Seat, counts: &[Vec<usize>; 2]) -> f64 {
    let responder = Seat::new(1 - seat.index());
    let [first, second] = counts.each_ref().map(|half| {
        let mut plans = vec![Vec::new(); 2];
        plans[seat.index()] = plan(&form.seats[seat.index()], half);
        form.earnings(responder, &plans)
    });
    let own = &form.seats[responder.index()];
    (respond(own, &first, &second) + respond(own, &second, &first)) / 2.0
}

/// How likely a bot is to follow each sequence, by the `counts` of its answers. They are kept by
/// point, since nothing makes a bot forget where the sets say that it does.
fn plan(own: &Sequences, counts: &[usize]) -> Vec<f64> {
    let mut plan = vec![1.0; own.count];
    for point in &own.points {
        let answers = &counts[point.sequences()];
        let asked: usize = answers.iter().sum();
        for (next, &count) in point.sequences().zip(answers) {
            let (count, among) = if asked == 0 { (1, answers.len()) } else { (count, asked) };
            plan[next] = plan[point.parent] * count as f64 / among as f64;
        }
    }
    plan
}

/// The same by the probabilities that the bot reports at every set. `None` if it reports none.
pub(super) fn exact_exploitability(
    tree: &Tree,
    seed: Seed,
    sit: &mut Sit<'_>,
) -> Result<Option<f64>, Stop> {
    let Some(sum) = sum_for_two(tree) else { return Ok(None) };
    let mut policy = Policy::uniform(tree);
    for seat in Seat::all(2) {
        let mut player = sit(seat, seed)?;
        let has_told = ask_policy(tree, seat, player.as_mut(), &mut policy)?;
        player.finish()?;
        if !has_told {
            return Ok(None);
        }
    }
    let form = SequenceForm::new(tree);
    let plans = form.plans(&policy);
    let wins = |seat: Seat| form.seats[seat.index()].best_response(form.earnings(seat, &plans)).0;
    Ok(Some(gain(Seat::all(2).map(wins).sum(), sum)))
}

/// Writes into `policy` the probabilities that `player` reports for `seat`. Returns false if it reports none.
pub(super) fn ask_policy(
    tree: &Tree,
    seat: Seat,
    player: &mut dyn Player,
    policy: &mut Policy,
) -> Result<bool, Stop> {
    for set in tree.sets().iter().filter(|set| set.seat() == seat) {
        let (view, legal) = (view::choosing(set, 0, 0.0), [[0, set.actions().len() as Word - 1]]);
        let Some(reported) = player.probabilities(&[&view], Legal::new(&legal))? else {
            return Ok(false);
        };
        let shares = &mut policy[set.slots()];
        shares.fill(0.0);
        for (action, share) in reported[0].iter() {
            shares[index_of(set, action)?] += share;
        }
    }
    Ok(true)
}

/// Where a bot's `action` stands among those of `set`. One that is not there is the bot's fault.
fn index_of(set: &InfoSet, action: Action) -> Result<usize, Fault> {
    play::check(set, action).map_err(|why| Fault::new(FaultKind::Illegal, why.0))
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
    game: &'a TreeGame,
    own: &'a Sequences,
    /// For each sequence, the points that can follow it. With each is the number of players that it
    /// takes to cover that point, those listed before it, and all that follows them.
    branches: Vec<Vec<(usize, usize)>>,
    /// How often each sequence was played, in each half.
    counts: [Vec<usize>; 2],
    questions_left: usize,
    /// The most questions that one sweep can take.
    sweep_cost: usize,
}

impl<'a> Interview<'a> {
    /// `None` if so few `questions` might not be enough.
    fn new(game: &'a TreeGame, own: &'a Sequences, questions: usize) -> Option<Self> {
        let mut branches = vec![Vec::new(); own.count];
        let mut depths = vec![0; own.count];
        for (index, point) in own.points.iter().enumerate().rev() {
            let widest = point.sequences().map(|next| breadth(&branches[next])).fold(1, usize::max);
            let before = breadth(&branches[point.parent]);
            branches[point.parent].push((index, before + widest));
            let deepest = point.sequences().map(|next| depths[next] + 1).fold(0, usize::max);
            depths[point.parent] = deepest.max(depths[point.parent]);
        }
        let sweep_cost = (breadth(&branches[0]) * depths[0]).max(1);
        let counts = [0, 1].map(|_| vec![0; own.count]);
        let interview = Self { game, own, branches, counts, questions_left: questions, sweep_cost };
        (questions >= FEWEST_SWEEPS * sweep_cost).then_some(interview)
    }

    /// Questions players in sweeps, each of which covers all that a deterministic bot can meet.
    fn conduct<P: Player>(
        &mut self,
        sit: &mut impl FnMut() -> Result<P, Stop>,
    ) -> Result<(), Stop> {
        let mut sweeps = 0;
        while self.questions_left >= self.sweep_cost
            && !(sweeps == SWEEPS_WITHOUT_VARIETY && self.is_unanimous())
        {
            for _ in 0..breadth(&self.branches[0]) {
                let mut player = sit()?;
                match self.lead(&mut player, sweeps % 2) {
                    Err(Stop::Abort(abort)) => return Err(abort.into()),
                    asked => asked.and(player.finish())?,
                }
            }
            sweeps += 1;
        }
        Ok(())
    }

    /// Takes one player through a hand.
    fn lead(&mut self, player: &mut impl Player, half: usize) -> Result<(), Stop> {
        let counts = &mut self.counts[half];
        let mut sequence = 0;
        loop {
            let (branches, visits) = (&self.branches[sequence], counts[sequence]);
            counts[sequence] += 1;
            let Some(turn) = visits.checked_rem(breadth(branches)) else { return Ok(()) };
            self.questions_left -= 1;

            let (point, _) = branches[branches.partition_point(|&(_, covered)| covered <= turn)];
            let point = &self.own.points[point];
            let set = &self.game.tree.sets()[point.set];
            let (view, legal) =
                (view::choosing(set, 0, 0.0), [[0, set.actions().len() as Word - 1]]);
            let legal = Legal::new(&legal);
            if player.is_briefed() {
                let names = Briefing::names(2);
                player.brief(&Briefing::new(self.game, &names, set.seat(), &view, legal)?)?;
            }
            let action = player.act(&view, legal)?;
            sequence = point.sequences().start + index_of(set, action)?;
        }
    }

    fn is_unanimous(&self) -> bool {
        let was_played = |&sequence: &usize| self.counts.iter().any(|half| half[sequence] > 0);
        self.own.points.iter().all(|point| point.sequences().filter(was_played).count() <= 1)
    }
}

/// How many players it takes to cover all of `branches`.
fn breadth(branches: &[(usize, usize)]) -> usize {
    branches.last().map_or(0, |&(_, covered)| covered)
}
