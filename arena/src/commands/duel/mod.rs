//! `arena duel`

mod args;
mod pairing;
mod report;
mod trial;

use arena_games::{Info, Measure};
use arena_results::render::{count, headline};
use arena_scoring::{Conclusion, Evidence, Method, Score};
pub(crate) use args::DuelArgs;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use pairing::{BOT, Pairing, RIVAL};
use report::{Report, Terms};
use trial::Trial;

use crate::error::{Error, Result};
use crate::evolve::Ring;
use crate::game::GameChoice;
use crate::input::Typed;
use crate::roster::{self, Entrant, Known, Recruiter};
use crate::worker::Limits;
use crate::{cli, interrupt, output, seeds};

/// The game is built as for a league of two.
const HEADCOUNT: usize = 2;

pub(super) fn run(args: &DuelArgs) -> Result<()> {
    let choice = GameChoice::parse(&Typed::argument(&args.game))?;
    let (game, limits) = (choice.build(HEADCOUNT)?, args.limits.or(cli::DEFAULT_LIMITS));
    let score = score(args, game.info())?;
    let roster = recruit(args, &choice, limits)?;
    let seed = args.seed.map_or_else(seeds::fresh, Ok)?;
    let pairing = Pairing::new(game.info(), &roster, score, seed)?;
    let terms = Terms {
        game: choice.name.clone(),
        bot: roster[BOT].label().to_owned(),
        rival: roster[RIVAL].label().to_owned(),
        against: roster[RIVAL + 1..].iter().map(|bot| bot.label().to_owned()).collect(),
        score,
        method: args.method.unwrap_or(match (score, game.info().measure) {
            (Score::Payoff, Measure::Payoff) => Method::Mixture,
            _ => Method::Bernstein,
        }),
        confidence: args.confidence,
        margin: args.margin.unwrap_or_else(|| usual_margin(score, game.info(), pairing.limit())),
        seed,
        title: choice.title.clone(),
        unit: game.info().unit,
    };
    introduce(args, &terms, game.info());

    let evidence = Evidence::new(terms.method, pairing.limit(), 1.0 - args.confidence / 100.0);
    let margin = if score == Score::Elo { report::lead_at(terms.margin) } else { terms.margin };
    let mut trial = Trial::new(evidence, margin, args.max_faults, roster.len());
    let (venue, threads) = (roster::venue(&choice, HEADCOUNT, &roster), cli::jobs(args.jobs));
    let ring = Ring::new(game.as_ref(), &venue, limits, threads)?;
    let line = live_line();
    let show = |trial: &Trial| line.set_message(Report::of(&terms, trial).progress());
    show(&trial);
    let ended = interrupt::deferred(|| {
        trial.play((&ring, threads), &venue.bots, &pairing, args.cycles, show)
    });
    line.finish_and_clear();

    warn_of_faults(&trial, &roster);
    let print = || output::print(&Report::of(&terms, &trial).render(args.output.format));
    match ended {
        Err(Error::Interrupted) => print().or(Ok(())).and(ended),
        Err(_) => ended,
        // With nobody to read the verdict, the exit status must still tell it.
        Ok(()) => match print() {
            Ok(()) | Err(Error::Left) => exit(trial.conclusion(), &args.accept),
            failed => failed,
        },
    }
}

fn score(args: &DuelArgs, info: &Info) -> Result<Score> {
    match (args.score, args.against.is_empty()) {
        (Some(Score::Elo), false) => Err(Error::input("--against compares payoffs, not Elo")),
        (Some(score), _) => Ok(score),
        (None, true) if info.measure != Measure::Payoff => Ok(Score::Elo),
        (None, _) => Ok(Score::Payoff),
    }
}

/// A difference that a few thousand cycles can rule out. A mean over many rounds or hands is far
/// steadier than the result of one game.
fn usual_margin(score: Score, info: &Info, limit: f64) -> f64 {
    match (score, info.measure) {
        (Score::Elo, _) => 20.0,
        (_, Measure::Payoff) => limit / 1000.0,
        _ => limit / 40.0,
    }
}

/// The bot, the rival, and any common opponents.
fn recruit(args: &DuelArgs, game: &GameChoice, limits: Limits) -> Result<Vec<Entrant>> {
    let mut recruiter = Recruiter::new(Known::load(&args.folders, limits)?, game)?;
    let mut roster = Vec::new();
    for typed in [&args.bot, &args.rival] {
        let entrants = recruiter.these(&[Typed::argument(typed)])?;
        if entrants.len() != 1 {
            let bots = count(entrants.len() as u64, "bot", "bots");
            return Err(Error::input(format!(
                "`{typed}` is {bots}, and a duel takes one; pick a library's with PATH@BOT"
            )));
        }
        roster.extend(entrants);
    }
    let against: Vec<_> = args.against.iter().map(|typed| Typed::argument(typed)).collect();
    roster.extend(recruiter.these(&against)?);
    roster::number_repeats(roster.iter_mut().map(|entrant| &mut entrant.record.label));
    let entered = roster.len();
    let willing = roster::vet(roster, game, HEADCOUNT, limits)?;
    if willing.len() < entered {
        return Err(Error::input("a duel cannot go on without any of its bots"));
    }
    Ok(willing)
}

fn introduce(args: &DuelArgs, terms: &Terms, info: &Info) {
    let cycles = count(args.cycles.into(), "cycle", "cycles");
    output::note(headline(&terms.title, &format!(": up to {cycles}, seed {}", terms.seed)));
    if terms.rival.starts_with(&format!("{}#", terms.bot)) && args.bot != args.rival {
        output::note(format_args!(
            "{} is {}, and {} is {}",
            terms.bot, args.bot, terms.rival, args.rival
        ));
    }
    if !info.zero_sum && terms.against.is_empty() {
        output::note(
            "note: this game is not zero-sum, so outscoring a rival is not doing well; see --against",
        );
    }
}

/// A line that shows only on a terminal.
fn live_line() -> ProgressBar {
    let style = ProgressStyle::with_template("{spinner} {msg}").expect("the template is valid");
    let line = ProgressBar::new_spinner().with_style(style).with_finish(ProgressFinish::AndClear);
    if !line.is_hidden() {
        line.enable_steady_tick(std::time::Duration::from_millis(200));
    }
    line
}

fn warn_of_faults(trial: &Trial, roster: &[Entrant]) {
    for (conduct, entrant) in trial.conduct.iter().zip(roster) {
        if let Some((cycle, fault)) = &conduct.first {
            let (label, faults) = (entrant.label(), count(conduct.faults, "fault", "faults"));
            output::warn(format_args!("{label} has {faults}, the first in cycle {cycle}: {fault}"));
        }
    }
}

fn exit(conclusion: Conclusion, accepted: &[Conclusion]) -> Result<()> {
    Err(Error::Status(match conclusion {
        _ if accepted.contains(&conclusion) => return Ok(()),
        Conclusion::Worse => 3,
        Conclusion::Equal => 4,
        Conclusion::Undecided => 5,
        Conclusion::Better => 6,
    }))
}
