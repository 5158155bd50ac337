//! How often a league in rounds finds the best of 256 bots. `docs/reference/statistics.md` has the
//! method and the figures.

use arena_scoring::{Pairing, Round};

const BOTS: usize = 256;
const TRIALS: u32 = 1000;
/// The standard deviation of the bots' Elo ratings.
const SPREAD: f64 = 200.0;

fn main() {
    println!("pairing   rounds  cycles  matches  share  best first alone");
    let all = BOTS * (BOTS - 1);
    let report = |name: &str, rounds: u32, cycles: usize, matches: usize, found: f64| {
        let share = 100.0 * matches as f64 / all as f64;
        println!("{name:9} {rounds:6} {cycles:7} {matches:8} {share:5.1}% {found:16.0}%");
    };
    for (rounds, cycles) in [(8, 1), (16, 1), (8, 10), (16, 10)] {
        let found = percent_found(|ratings, rng| swiss(ratings, rounds, cycles, rng));
        report("swiss", rounds, cycles, BOTS * rounds as usize * cycles, found);
    }
    report("all", 1, 1, all, percent_found(all_against_all));
}

/// `winner` gives the bot that is first alone, if one is.
fn percent_found(winner: impl Fn(&[f64], &mut fastrand::Rng) -> Option<usize>) -> f64 {
    let is_found = |&trial: &u32| {
        let mut rng = fastrand::Rng::with_seed(trial.into());
        let ratings = Vec::from_iter((0..BOTS).map(|_| SPREAD * normal(&mut rng)));
        let best = (0..BOTS).max_by(|&a, &b| ratings[a].total_cmp(&ratings[b]));
        winner(&ratings, &mut rng) == best
    };
    100.0 * (0..TRIALS).filter(is_found).count() as f64 / f64::from(TRIALS)
}

/// By Box and Muller's method.
fn normal(rng: &mut fastrand::Rng) -> f64 {
    (-2.0 * (1.0 - rng.f64()).ln()).sqrt() * (std::f64::consts::TAU * rng.f64()).cos()
}

/// How many of `matches` a bot wins that is rated `ahead` of its opponent.
fn wins(ahead: f64, matches: usize, rng: &mut fastrand::Rng) -> usize {
    let chance = 1.0 / (1.0 + 10_f64.powf(-ahead / 400.0));
    (0..matches).filter(|_| rng.f64() < chance).count()
}

fn swiss(ratings: &[f64], rounds: u32, cycles: usize, rng: &mut fastrand::Rng) -> Option<usize> {
    let mut played: Vec<Round> = Vec::new();
    for _ in 0..rounds {
        let mut round = Pairing::Swiss.next_round(BOTS, &played);
        for tie in &mut round {
            let Some(opponent) = tie.opponent else { continue };
            let won = wins(ratings[tie.bot] - ratings[opponent], 2 * cycles, rng);
            tie.winner = (won != cycles).then_some(if won > cycles { tie.bot } else { opponent });
        }
        played.push(round);
    }
    let placings = Pairing::Swiss.placings(BOTS, &played);
    (placings[1].rank > 1).then_some(placings[0].bot)
}

fn all_against_all(ratings: &[f64], rng: &mut fastrand::Rng) -> Option<usize> {
    let mut totals = vec![0; BOTS];
    for (bot, opponent) in (0..BOTS).flat_map(|bot| (0..bot).map(move |other| (bot, other))) {
        let won = wins(ratings[bot] - ratings[opponent], 2, rng);
        totals[bot] += won;
        totals[opponent] += 2 - won;
    }
    let most = totals.iter().max();
    let mut firsts = (0..BOTS).filter(|&bot| Some(&totals[bot]) == most);
    firsts.next().filter(|_| firsts.next().is_none())
}
