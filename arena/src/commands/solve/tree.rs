//! Solving a game tree, and saying how far the answer can be trusted.

use std::path::Path;

use arena_algorithms::solving::cfr::{self, Goal, Method, Solver};
use arena_algorithms::solving::{Evaluation, Policy, SequenceForm, backward, policy_file};
use arena_engine::{Error, Result, files};
use arena_games::text;
use arena_games::tree::Tree;

use super::args::SolveArgs;
use super::render::figure;
use super::report::Report;
use crate::progress;

/// The most work that CFR does unasked where it must converge: about half a minute.
const STEPS_IF_PROMISED: u64 = 40_000_000_000;
/// The same where it may never converge: a second or two.
const STEPS_OTHERWISE: u64 = 2_000_000_000;

struct TreeSolver<'a> {
    tree: &'a Tree,
    form: SequenceForm,
    tolerance: f64,
    report: Report,
}

pub(super) fn solve(title: &str, tree: &Tree, args: &SolveArgs) -> Result<(Policy, Report)> {
    let tolerance = args.tolerance.unwrap_or_else(|| cfr::default_tolerance(tree));
    let mut solving = TreeSolver {
        tree,
        form: SequenceForm::new(tree),
        tolerance,
        report: Report::new(title, tree),
    };
    let policy = match (&args.policy, args.variant(tree.has_perfect_information())?) {
        (Some(path), _) => solving.load(path)?,
        (None, Some(method)) => solving.minimise_regret(method, args),
        (None, None) => solving.induce(),
    };
    solving.assess(&policy);
    Ok((policy, solving.report))
}

impl TreeSolver<'_> {
    fn load(&mut self, path: &Path) -> Result<Policy> {
        self.report.method = "policy".to_owned();
        let text = text::decode(&files::read(path, files::DATA_FILE_MIB)?);
        policy_file::read(self.tree, &text).map_err(|why| Error::from(why).at(path.display()))
    }

    fn induce(&mut self) -> Policy {
        let solution = backward::solve(self.tree).expect("the tree has perfect information");
        self.report.method = "exact".to_owned();
        self.report.note(if solution.has_ties {
            "The strategy is subgame perfect, by backward induction. Where actions tie it takes \
             the first, so there are other subgame-perfect equilibria."
        } else {
            "The strategy is the only subgame-perfect equilibrium, by backward induction."
        });
        self.report.add_pure_equilibria(self.tree);
        solution.policy
    }

    fn minimise_regret(&mut self, method: Method, args: &SolveArgs) -> Policy {
        let obstacles = self.obstacles();
        let steps = if obstacles.is_empty() { STEPS_IF_PROMISED } else { STEPS_OTHERWISE };
        let goal = Goal {
            iterations: args.iterations.unwrap_or_else(|| cfr::iterations_within(self.tree, steps)),
            tolerance: args.tolerance.or(args.iterations.is_none().then_some(self.tolerance)),
        };
        let mut solver = Solver::new(self.tree, &self.form, method);
        let bar = progress::start_bar(0, goal.iterations, "iterations");
        solver.run(goal, |done, expected| {
            bar.set_length(expected);
            bar.set_position(done);
        });
        bar.finish_and_clear();

        self.report.method = method.to_string();
        self.report.iterations = Some(solver.iterations());
        if !obstacles.is_empty() {
            let obstacles = obstacles.join(" and ");
            self.report.note(format!("CFR promises nothing in a game with {obstacles}."));
            if self.form.has_perfect_recall {
                self.report.add_pure_equilibria(self.tree);
            }
        }
        solver.average()
    }

    /// What voids the promise that CFR converges to an equilibrium.
    fn obstacles(&self) -> Vec<&'static str> {
        let players = self.tree.players().len();
        [
            (players > 2, "more than two players"),
            (players > 1 && self.tree.constant_sum().is_none(), "general-sum payoffs"),
            (!self.form.has_perfect_recall, "imperfect recall"),
        ]
        .into_iter()
        .filter_map(|(applies, obstacle)| applies.then_some(obstacle))
        .collect()
    }

    fn assess(&mut self, policy: &Policy) {
        let Self { tree, form, tolerance, report } = self;
        let evaluation = Evaluation::of(form, policy);
        let is_duel = tree.players().len() == 2 && tree.constant_sum().is_some();
        report.add_strategy(tree, policy);
        report.exploitability = is_duel.then(|| evaluation.exploitability());
        report.nash_conv = Some(evaluation.nash_conv);
        report.equilibrium = evaluation.nash_conv <= *tolerance;
        report.value = evaluation.values;

        let limit = figure(*tolerance);
        let gain = format!("best responses gain {} in all", figure(evaluation.nash_conv));
        report.note(match (report.equilibrium, form.has_perfect_recall) {
            (true, _) => format!("Checked by best responses: an equilibrium to within {limit}."),
            (false, true) => format!("This is not an equilibrium to within {limit}: {gain}."),
            (false, false) => format!(
                "This is not known to be an equilibrium: {gain}. They never forget, so that is an \
                 upper bound on what the game's own players could gain."
            ),
        });
    }
}
