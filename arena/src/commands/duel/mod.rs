//! `arena duel`

mod args;
mod report;

use std::process::ExitCode;

use arena_engine::{Duel, DuelTerms, Engine, Error, Repeat, Result};
use arena_results::Store;
use arena_results::render::{self, count, headline};
use arena_scoring::{Conclusion, Method};
pub(crate) use args::DuelArgs;
use report::DuelReport;

use crate::{interrupt, output, progress};

pub(crate) fn run(engine: &Engine, args: &DuelArgs) -> Result<ExitCode> {
    let mut duel = Duel::prepare(engine, &args.spec())?;
    introduce(args, duel.standing().terms);
    if let Some((forecast, budget)) = duel.forecast() {
        let (calls, budget) = (render::amount(forecast.calls().round()), budget.in_words());
        output::note(format_args!(
            "A cycle takes about {calls} calls, and the budget is {budget}."
        ));
    }
    let file = duel.store().map(|store| store.path().to_owned());
    file.iter().for_each(|file| output::note(format_args!("Storing in {}", file.display())));
    let line = progress::start_spinner();
    line.set_message(DuelReport(duel.standing()).progress());
    let ended = interrupt::deferred(|| {
        duel.play(|standing| {
            if !line.is_hidden() {
                line.set_message(DuelReport(standing).progress());
            }
        })
    });
    progress::clear();

    for (label, tally) in duel.faults() {
        if let Some((cycle, fault)) = &tally.first {
            let faults = count(tally.faults, "fault", "faults");
            output::warn(format_args!("{label} has {faults}, the first in cycle {cycle}: {fault}"));
        }
    }
    let hint =
        file.map(|file| format!("give the same command with --out {}", output::quoted(&file)));
    let ended = match (ended, hint) {
        (Err(spent @ Error::OverBudget(_)), Some(hint)) => {
            output::note(format_args!(
                "Stopped, since {spent}. To go on, {hint} and a larger --budget"
            ));
            Ok(())
        }
        (Err(Error::Failure(reason)), Some(hint)) => {
            Err(Error::Failure(format!("{reason}. What was stored is safe. To go on, {hint}")))
        }
        (Err(Error::Cancelled), Some(hint)) => {
            output::note(format_args!("To go on, {hint}"));
            Err(Error::Cancelled)
        }
        (ended, _) => ended,
    };
    let print = || {
        let report = DuelReport(duel.standing());
        output::print(&report.render(
            &duel.costs()?,
            duel.store().map(Store::path),
            args.output.format(),
        ))
    };
    match ended.map(|()| print()) {
        // With nobody to read the verdict, the exit status must still tell it.
        Ok(Ok(()) | Err(Error::Left)) => Ok(status(duel.standing().verdict, &args.accept).into()),
        Err(Error::Cancelled) => print().or(Ok(())).and(Err(Error::Cancelled)),
        Ok(Err(error)) | Err(error) => {
            Err(error.repeated_by(Repeat::WithSeed(duel.standing().terms.seed)))
        }
    }
}

fn introduce(args: &DuelArgs, terms: &DuelTerms) {
    let DuelTerms { bot, rival, title, seed, .. } = terms;
    let cycles = count(args.cycles.into(), "cycle", "cycles");
    output::note(headline(title, &format!(": up to {cycles}, seed {seed}")));
    if rival.starts_with(&format!("{bot}#")) && args.bot != args.rival {
        output::note(format_args!(
            "{bot} is {}, and {rival} is {}",
            args.bot.text, args.rival.text
        ));
    }
    if terms.score.takes_out_luck() && terms.method == Method::Betting {
        output::note(
            "note: with the luck taken out, only --method mixture reaches a verdict sooner",
        );
    }
    if !terms.zero_sum && terms.against.is_empty() {
        output::note(
            "note: this game is not zero-sum, so outscoring a rival is not doing well; see --against",
        );
    }
}

fn status(conclusion: Conclusion, accepted: &[Conclusion]) -> u8 {
    match conclusion {
        _ if accepted.contains(&conclusion) => 0,
        Conclusion::Worse => 3,
        Conclusion::Equal => 4,
        Conclusion::Undecided => 5,
        Conclusion::Better => 6,
    }
}
