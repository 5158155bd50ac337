//! Solving one round of a matrix game.

use arena_algorithms::maximin;
use arena_algorithms::solving::{
    Assessment, Evaluation, Policy, SequenceForm, bimatrix, cfr, pure,
};
use arena_engine::{Error, Result};
use arena_games::matrix::{Matrix, Side};
use arena_games::tree::Tree;
use arena_games::{Bounds, Family, Seat};
use arena_results::render::count;

use super::args::Algorithm;
use super::report::{Detail, Maximin, Mixed, Mixture, Report};
use super::solver::{Solver, Task};
use super::tree;

pub(super) const SOLVER: Solver =
    Solver { kind: "a matrix game", reads: Matrix::reads, takes: tree::SOLVER.takes, run };

fn run(task: &mut Task<'_>) -> Result<()> {
    let (matrix, args) = (task.take_rules()?, task.args);
    if args.save.is_some() || args.policy.is_some() {
        return Err(Error::input(
            "policy files are for trees; in a matrix game, the bot `biased` plays any mixture",
        ));
    }
    let players = task.sides.clone().try_into().unwrap_or(["first", "second"].map(String::from));
    let round = Tree::of_round(&matrix, players);
    let mut report = match args.algorithm(true)? {
        Algorithm::Exact => exactly(&task.title, &matrix, &round, args.beliefs)?,
        _ => tree::solve(&task.title, &round, args)?.1,
    };
    report.note("All this is for one round, without noise.");
    task.print(&report)
}

fn exactly<'a>(
    title: &str,
    matrix: &Matrix,
    round: &'a Tree,
    has_outlook: bool,
) -> Result<Report<'a>> {
    let detail = Detail { has_outlook, ..Detail::default() };
    let sides = [0, 1].map(|seat| matrix.side(Seat::new(seat)));
    let mut report = Report { method: "exact".to_owned(), ..Report::new(title, round) };
    let mut cautious = Policy::uniform(round);
    let mut guarantees = Vec::new();
    for (side, set) in sides.iter().zip(round.sets()) {
        let rows: Vec<_> = side.moves().map(|each| side.row(each)).collect();
        let failed = || Error::failure("find the maximin value", "the linear program failed");
        let maximin::Maximin { strategy, value } = maximin::solve(&rows).ok_or_else(failed)?;
        let worst = rows.iter().map(|row| Bounds::of(row.iter().copied()).worst);
        let pure_value = Bounds::of(worst).best;
        cautious[set.slots()].copy_from_slice(&strategy);
        report.value.push(value);
        guarantees.push(Maximin { pure_value, value, strategy: Mixture::at(set, &strategy) });
    }
    report.maximin = Some(guarantees);

    if matrix.is_zero_sum() {
        let evaluation = Evaluation::of(&SequenceForm::new(round), &cautious);
        report.add_strategy(round, &cautious, &Assessment::of(round, &cautious), detail);
        report.exploitability = Some(evaluation.exploitability());
        report.nash_conv = Some(evaluation.nash_conv);
        report.equilibrium = evaluation.nash_conv <= cfr::default_tolerance(round);
    } else {
        report.note("The game is general-sum, so a value is what a player can make sure of, and not an equilibrium's payoff.");
    }

    report.add_pure_equilibria(round);
    let bimatrix::Equilibria { found, largest_support } = bimatrix::mixed_equilibria(matrix);
    if has_outlook
        && !matrix.is_zero_sum()
        && let Some(policy) = one_equilibrium(round, &found)
    {
        report.add_strategy(round, &policy, &Assessment::of(round, &policy), detail);
        report.note(
            "The beliefs are those of the first mixed equilibrium, or else of the first pure one.",
        );
    }
    let describe = |mixtures: [Vec<f64>; 2]| Mixed {
        payoffs: [0, 1].map(|me| expected(sides[me], &mixtures[me], &mixtures[1 - me])),
        strategies: [0, 1].map(|me| Mixture::at(&round.sets()[me], &mixtures[me])),
    };
    report.mixed_equilibria = Some(found.into_iter().map(describe).collect());
    if let Some(most) = largest_support {
        let most = count(most as u64, "move", "moves");
        report.note(format!(
            "The game is too large to search in full: equilibria in which a player uses more than \
             {most} may be missing."
        ));
    }
    Ok(report)
}

/// The first of the `mixed` ones, or else the first pure one.
fn one_equilibrium(round: &Tree, mixed: &[[Vec<f64>; 2]]) -> Option<Policy> {
    let mut policy = Policy::uniform(round);
    if let Some(mixtures) = mixed.first() {
        for (set, mixture) in round.sets().iter().zip(mixtures) {
            policy[set.slots()].copy_from_slice(mixture);
        }
    } else {
        for (set, choice) in
            round.sets().iter().zip(&pure::equilibria(round)?.listed.first()?.choices)
        {
            let shares = &mut policy[set.slots()];
            shares.fill(0.0);
            shares[choice.index()] = 1.0;
        }
    }
    Some(policy)
}

fn expected(side: &Side, mine: &[f64], theirs: &[f64]) -> f64 {
    let against = |each| side.row(each).iter().zip(theirs).map(|(paid, q)| paid * q).sum::<f64>();
    side.moves().zip(mine).map(|(each, p)| p * against(each)).sum()
}
