//! Bradley-Terry ratings, fitted to all the matches at once.
//!
//! A bot of strength `a` is expected to take `1 / (1 + exp(b - a))` of the points from one of
//! strength `b`. Errors come from how whole cycles pull on the fit (the sandwich estimator), so
//! they allow for draws, for shared openings and for results that the model cannot explain.

use petgraph::algo::kosaraju_scc;
use petgraph::graph::DiGraph;
use petgraph::unionfind::UnionFind;

use crate::estimate::Estimate;
use crate::folds::{RISK, length, student_factor};
use crate::linear::{self, Matrix, add_scaled, dot, largest_size, solve_sparse};
use crate::ranking::{Margins, Scale};
use crate::{Bound, Interval, Meetings, Standing};

pub(crate) const ELO_PER_UNIT: f64 = 400.0 / std::f64::consts::LN_10;

/// The prior: each bot is credited with this much of a draw against a bot of strength 0.
pub(crate) const PRIOR_DRAWS: f64 = 0.5;

/// Added to the variance of each bot's points, for results too rare to have been seen. Without it,
/// nothing but wins would look certain. It is the variance of one even game.
pub(crate) const UNSEEN_VARIANCE: f64 = 0.25;

/// The same for a bot that came out level with every opponent in every cycle. Either figure puts
/// the interval of such a record near that of Clopper and Pearson.
const UNSEEN_VARIANCE_IF_LEVEL: f64 = 1.5;

pub(crate) struct Ratings {
    standings: Vec<Standing>,
    folds: usize,
    /// For each bot, what each fold adds to the error of its rating.
    sampled: Matrix,
    /// For each bot, what each bot's unseen results could add.
    unseen: Matrix,
}

/// All the games between two bots.
pub(crate) struct Link {
    pub(crate) bots: [usize; 2],
    pub(crate) games: f64,
    /// The first bot's share of the points.
    pub(crate) share: f64,
}

impl Ratings {
    pub(crate) fn fit(meetings: &Meetings, estimates: &[Estimate]) -> Self {
        let links = meetings.contests().map(|meeting| {
            let edge = meeting.edge.overall();
            let share = 0.5 + edge.value().unwrap_or(0.0);
            Link { bots: meeting.bots, games: edge.count() as f64, share }
        });
        let links: Vec<_> = links.collect();
        let strengths = likeliest(meetings.bots, &links);
        let groups = groups(meetings.bots, &links);

        let mut ratings = Self {
            standings: vec![Standing::default(); meetings.bots],
            folds: meetings.folds,
            sampled: Matrix::new(),
            unseen: Matrix::new(),
        };
        let bounds = bounds(meetings.bots, &links);
        for (number, group) in (1..).zip(&groups) {
            let middle = group.iter().map(|&bot| strengths[bot]).sum::<f64>() / group.len() as f64;
            let is_exact = group.iter().all(|&bot| estimates[bot].is_exact());
            for &bot in group {
                ratings.standings[bot] = Standing {
                    score: Some(rating(strengths[bot] - middle)),
                    is_exact,
                    bound: bounds[bot],
                    group: (groups.len() > 1).then_some(number),
                    ..Standing::default()
                };
            }
        }
        if let Some(margin) = margin(meetings.folds, RISK) {
            ratings.find_errors(meetings, &links, &strengths, &groups);
            for (bot, standing) in ratings.standings.iter_mut().enumerate() {
                let [sampled, unseen] =
                    [&ratings.sampled, &ratings.unseen].map(|all| length(all[bot].iter().copied()));
                let around = |score| Interval::around(score, margin(sampled, unseen));
                standing.interval = standing.score.map(around);
            }
        }
        ratings
    }

    fn find_errors(
        &mut self,
        meetings: &Meetings,
        links: &[Link],
        strengths: &[f64],
        groups: &[Vec<usize>],
    ) {
        // How far each bot's rating moves when any one bot gains a point.
        let mut responses = Slope::at(strengths, links).inverse(links);
        for group in groups {
            let mut middle = vec![0.0; meetings.bots];
            for &bot in group {
                add_scaled(&mut middle, 1.0 / group.len() as f64, &responses[bot]);
            }
            for &bot in group {
                let scale = if self.standings[bot].is_exact { 0.0 } else { ELO_PER_UNIT };
                let row = responses[bot].iter_mut().zip(&middle);
                row.for_each(|(response, middle)| *response = (*response - middle) * scale);
            }
        }
        let surprises = surprises(meetings, strengths);
        let by_fold = |row: &Vec<f64>| surprises.iter().map(|fold| dot(row, fold)).collect();
        self.sampled = responses.iter().map(by_fold).collect();
        let mut unseen = vec![UNSEEN_VARIANCE_IF_LEVEL.sqrt(); meetings.bots];
        for meeting in meetings.contests() {
            if (0..meetings.folds).any(|fold| meeting.edge.get(fold).value().unwrap_or(0.0) != 0.0)
            {
                meeting.bots.into_iter().for_each(|bot| unseen[bot] = UNSEEN_VARIANCE.sqrt());
            }
        }
        for row in &mut responses {
            row.iter_mut().zip(&unseen).for_each(|(response, deviation)| *response *= deviation);
        }
        self.unseen = responses;
    }
}

impl Scale for Ratings {
    fn figures(&self, bot: usize) -> Standing {
        self.standings[bot].clone()
    }

    fn margins(&self, risk: f64) -> Option<Margins<'_>> {
        let margin = margin(self.folds, risk)?;
        Some(Box::new(move |ahead, behind| {
            let apart =
                |all: &Matrix| length(all[ahead].iter().zip(&all[behind]).map(|(a, b)| a - b));
            [margin(apart(&self.sampled), apart(&self.unseen)); 2]
        }))
    }
}

/// Half the width of an interval, from the lengths of the sampled and the unseen errors.
fn margin(folds: usize, risk: f64) -> Option<impl Fn(f64, f64) -> f64> {
    let student = student_factor(folds, risk)?;
    let normal = crate::quantiles::normal(risk);
    Some(move |sampled: f64, unseen: f64| libm::hypot(student * sampled, normal * unseen))
}

/// In Elo points, rounded to what the fit resolves, so that equal records tie. Adding 0 undoes -0.
pub(crate) fn rating(strength: f64) -> f64 {
    (strength * ELO_PER_UNIT * 1e6).round() / 1e6 + 0.0
}

pub(crate) fn expected_share(lead: f64) -> f64 {
    1.0 / (1.0 + libm::exp(-lead))
}

/// Newton's method. Shortening a step that changes a difference by up to `d` to `ln(1 + d)` is
/// enough to make a logistic likelihood rise at every step.
pub(crate) fn likeliest(bots: usize, links: &[Link]) -> Vec<f64> {
    const MOST_STEPS: usize = 200;
    const SETTLED: f64 = 1e-9;
    let mut strengths = vec![0.0; bots];
    for _ in 0..MOST_STEPS {
        let slope = Slope::at(&strengths, links);
        let times = |vector: &[f64]| slope.curvature_times(links, vector);
        let step = solve_sparse(&slope.diagonal, times, slope.gradient.clone());
        let reach = 2.0 * largest_size(&step);
        if reach < SETTLED {
            break;
        }
        add_scaled(&mut strengths, libm::log1p(reach) / reach, &step);
    }
    strengths
}

/// The gradient and the curvature of the log-likelihood.
pub(crate) struct Slope {
    gradient: Vec<f64>,
    diagonal: Vec<f64>,
    /// For each link, minus the curvature between its bots.
    couplings: Vec<f64>,
}

impl Slope {
    pub(crate) fn at(strengths: &[f64], links: &[Link]) -> Self {
        let terms = |games: f64, share: f64, lead: f64| {
            let expected = expected_share(lead);
            (games * (share - expected), games * expected * (1.0 - expected))
        };
        let (mut gradient, mut diagonal): (Vec<_>, Vec<_>) =
            strengths.iter().map(|&strength| terms(PRIOR_DRAWS, 0.5, strength)).unzip();
        let couple = |&Link { bots: [one, other], games, share }| {
            let (surprise, coupling) = terms(games, share, strengths[one] - strengths[other]);
            gradient[one] += surprise;
            gradient[other] -= surprise;
            diagonal[one] += coupling;
            diagonal[other] += coupling;
            coupling
        };
        let couplings = links.iter().map(couple).collect();
        Self { gradient, diagonal, couplings }
    }

    fn curvature_times(&self, links: &[Link], vector: &[f64]) -> Vec<f64> {
        let mut product: Vec<_> = self.diagonal.iter().zip(vector).map(|(a, b)| a * b).collect();
        for (&Link { bots: [one, other], .. }, coupling) in links.iter().zip(&self.couplings) {
            product[one] -= coupling * vector[other];
            product[other] -= coupling * vector[one];
        }
        product
    }

    pub(crate) fn inverse(&self, links: &[Link]) -> Matrix {
        let row = |(bot, &own): (usize, &f64)| [vec![0.0; bot], vec![own]].concat();
        let mut lower: Matrix = self.diagonal.iter().enumerate().map(row).collect();
        for (&Link { bots: [one, other], .. }, coupling) in links.iter().zip(&self.couplings) {
            lower[other][one] = -coupling;
        }
        linear::inverse(&lower)
    }
}

/// For each fold and bot, the points that it took beyond those expected. What the prior makes of
/// that over the whole league is taken out.
fn surprises(meetings: &Meetings, strengths: &[f64]) -> Matrix {
    let mut surprises = vec![vec![0.0; meetings.bots]; meetings.folds];
    let (mut games, mut totals) = (surprises.clone(), vec![[0.0; 2]; meetings.bots]);
    for meeting in meetings.contests() {
        let [one, other] = meeting.bots;
        let expected = expected_share(strengths[one] - strengths[other]) - 0.5;
        for fold in 0..meetings.folds {
            let edge = meeting.edge.get(fold);
            let count = edge.count() as f64;
            let surprise = edge.value().map_or(0.0, |edge| count * (edge - expected));
            for (bot, surprise) in [(one, surprise), (other, -surprise)] {
                surprises[fold][bot] += surprise;
                games[fold][bot] += count;
                add_scaled(&mut totals[bot], 1.0, &[surprise, count]);
            }
        }
    }
    for (surprises, games) in surprises.iter_mut().zip(games) {
        for ((surprise, games), [total, all_games]) in surprises.iter_mut().zip(games).zip(&totals)
        {
            *surprise -= total * games / all_games.max(1.0);
        }
    }
    surprises
}

/// The sets of bots that matches connect. A bot that met no other is in none.
fn groups(bots: usize, links: &[Link]) -> Vec<Vec<usize>> {
    let mut sets = UnionFind::<usize>::new(bots);
    for &Link { bots: [one, other], .. } in links {
        sets.union(one, other);
    }
    let mut groups = vec![Vec::new(); bots];
    (0..bots).for_each(|bot| groups[sets.find(bot)].push(bot));
    groups.retain(|group| group.len() > 1);
    groups.sort();
    groups
}

/// Marks each set of bots that took every point from the others that it met, or took none. Where
/// those others are marked one by one, the set needs no mark: its bots are rated against each other.
pub(crate) fn bounds(bots: usize, links: &[Link]) -> Vec<Option<Bound>> {
    let mut scored_against = DiGraph::<(), ()>::new();
    let nodes = Vec::from_iter((0..bots).map(|_| scored_against.add_node(())));
    for &Link { bots: [one, other], share, .. } in links {
        for (scorer, conceder, share) in [(one, other, share), (other, one, 1.0 - share)] {
            if share > 0.0 {
                scored_against.add_edge(nodes[scorer], nodes[conceder], ());
            }
        }
    }
    let (sets, mut set_of) = (kosaraju_scc(&scored_against), vec![0; bots]);
    for (set, members) in sets.iter().enumerate() {
        members.iter().for_each(|bot| set_of[bot.index()] = set);
    }
    let edges = scored_against.raw_edges().iter();
    let sweeps = edges.map(|edge| [edge.source(), edge.target()].map(|bot| set_of[bot.index()]));
    let sweeps = Vec::from_iter(sweeps.filter(|[winner, loser]| winner != loser));

    let (mut has_won, mut has_lost) = (vec![false; sets.len()], vec![false; sets.len()]);
    for &[winner, loser] in &sweeps {
        (has_won[winner], has_lost[loser]) = (true, true);
    }
    let is_extreme = |set: usize| has_won[set] != has_lost[set];
    let is_alone = |set: usize| is_extreme(set) && sets[set].len() == 1;
    let mut marks = vec![None; sets.len()];
    for &[winner, loser] in &sweeps {
        for (own, other, bound) in [(winner, loser, Bound::Floor), (loser, winner, Bound::Ceiling)]
        {
            if is_alone(own) || (is_extreme(own) && !is_alone(other)) {
                marks[own] = Some(bound);
            }
        }
    }
    set_of.into_iter().map(|set| marks[set]).collect()
}
