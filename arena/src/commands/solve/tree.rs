//! Solving a game tree, and saying how far the answer can be trusted.

use std::path::Path;

use arena_algorithms::solving::cfr::{self, Goal, Method};
use arena_algorithms::solving::{
    Assessment, Evaluation, Policy, SequenceForm, backward, logit, policy_file,
};
use arena_engine::{Error, Result, files};
use arena_games::tree::Tree;
use arena_games::{Family, text};

use super::args::{Algorithm, Flag, SolveArgs};
use super::destination::check_destination;
use super::render::figure;
use super::report::{Detail, Report};
use super::solver::{Solver, Task};
use crate::{output, progress};

pub(super) const SOLVER: Solver = Solver {
    kind: "a game tree",
    reads: Tree::reads,
    takes: &[Flag::Method, Flag::Iterations, Flag::Tolerance, Flag::Policy, Flag::Beliefs],
    run,
};

/// The most work that CFR does unasked where it must converge: about half a minute.
const STEPS_IF_PROMISED: u64 = 40_000_000_000;
/// The same where it may never converge: a second or two.
const STEPS_OTHERWISE: u64 = 2_000_000_000;

/// The average of CFR keeps about this much of the actions that it has given up.
const LEFT_BY_CFR: f64 = 5e-4;

struct TreeSolver<'a> {
    tree: &'a Tree,
    form: SequenceForm,
    tolerance: f64,
    report: Report<'a>,
}

fn run(task: &mut Task<'_>) -> Result<()> {
    let (tree, save) = (task.take_rules()?, task.args.save.as_deref());
    save.map(|path| check_destination(path, policy_file::HEADING, "a saved policy")).transpose()?;
    let (policy, report) = solve(&task.title, &tree, task.args)?;
    if let Some(path) = save {
        files::replace(path, &policy_file::write(&tree, &policy))?;
        output::note(format_args!("Saved the policy as {}", output::quoted(path)));
    }
    task.print(&report)
}

pub(super) fn solve<'a>(
    title: &str,
    tree: &'a Tree,
    args: &SolveArgs,
) -> Result<(Policy, Report<'a>)> {
    let tolerance = args.tolerance.unwrap_or_else(|| cfr::default_tolerance(tree));
    let mut solving = TreeSolver {
        tree,
        form: SequenceForm::new(tree),
        tolerance,
        report: Report::new(title, tree),
    };
    let algorithm = args.algorithm(tree.has_perfect_information())?;
    let mut answer = match (&args.policy, algorithm) {
        (Some(path), _) => Answer::plain(solving.load(path)?),
        (None, Algorithm::Cfr(method)) => Answer {
            least_share: LEFT_BY_CFR,
            ..Answer::plain(solving.minimise_regret(method, args))
        },
        (None, Algorithm::Exact) => Answer::plain(solving.induce()),
        (None, Algorithm::Logit) => solving.follow_logit()?,
    };
    let is_free_to_choose =
        args.method.is_none() && args.policy.is_none() && args.iterations.is_none();
    if is_free_to_choose
        && solving.logit_obstacle().is_none()
        && !solving.is_equilibrium(&answer.policy)
    {
        solving.report.notes =
            vec!["CFR ended without an equilibrium, so the logit method took over.".to_owned()];
        answer = solving.follow_logit()?;
    }
    solving.assess(&answer, args.beliefs);
    Ok((answer.policy, solving.report))
}

struct Answer {
    policy: Policy,
    /// Those of a nearby policy, if the method has its own beliefs.
    logs: Option<Vec<f64>>,
    /// An action with a smaller probability counts as never played.
    least_share: f64,
}

impl Answer {
    fn plain(policy: Policy) -> Self {
        Self { policy, logs: None, least_share: 0.0 }
    }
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
        let mut solver = cfr::Solver::new(self.tree, &self.form, method);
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

    fn logit_obstacle(&self) -> Option<String> {
        let [actions, nodes] = [logit::MOST_ACTIONS, logit::MOST_NODES];
        match (self.form.has_perfect_recall, logit::fits(self.tree)) {
            (false, _) => Some("needs a game of perfect recall".to_owned()),
            (_, false) => {
                Some(format!("takes games of up to {actions} actions in all, and {nodes} nodes"))
            }
            _ => None,
        }
    }

    fn follow_logit(&mut self) -> Result<Answer> {
        if let Some(obstacle) = self.logit_obstacle() {
            return Err(Error::input(format!("--method logit {obstacle}")));
        }
        let logit::Limit { policy, logs, steps } =
            logit::solve(self.tree, &self.form, self.tolerance);
        (self.report.method, self.report.iterations) = ("logit".to_owned(), Some(steps));
        Ok(Answer { logs: Some(logs), ..Answer::plain(policy) })
    }

    fn is_equilibrium(&self, policy: &Policy) -> bool {
        Evaluation::of(&self.form, policy).nash_conv <= self.tolerance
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

    fn assess(&mut self, Answer { policy, logs, least_share }: &Answer, has_outlook: bool) {
        let Self { tree, form, tolerance, report } = self;
        let evaluation = Evaluation::of(form, policy);
        let is_duel = tree.players().len() == 2 && tree.constant_sum().is_some();
        let assessment = match logs {
            Some(logs) => Assessment::believing(tree, policy, logs),
            None => Assessment::of(tree, policy),
        };
        report.add_strategy(
            tree,
            policy,
            &assessment,
            Detail { has_outlook, least_share: *least_share },
        );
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
        if self.form.has_perfect_recall {
            self.check_each_set(&assessment);
        }
    }

    /// With perfect recall, no deviation pays if none at a single set does.
    fn check_each_set(&mut self, assessment: &Assessment<'_>) {
        let can_offer_logit = self.report.method != "logit" && self.logit_obstacle().is_none();
        let report = &mut self.report;
        let flawed =
            self.tree.sets().iter().filter(|set| assessment.sure_regret(set) > self.tolerance);
        let worst =
            flawed.map(|set| (set, assessment.regret(set))).max_by(|a, b| a.1.total_cmp(&b.1));
        report.sequential = Some(report.equilibrium && worst.is_none());
        let note = match worst {
            _ if !report.equilibrium => return,
            None => {
                "It is sequential: at every set, what is played is best under the beliefs there."
                    .to_owned()
            }
            Some((set, regret)) => format!(
                "It is not shown to be sequential: at `{}`, {} would gain {} by another action.{}",
                set.name(),
                self.tree.players()[set.seat().index()],
                figure(regret),
                if can_offer_logit { " Try --method logit." } else { "" }
            ),
        };
        report.note(note);
    }
}
