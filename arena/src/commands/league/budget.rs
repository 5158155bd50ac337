//! What is said and asked before a league pays for moves.

use std::io::{self, IsTerminal};

use arena_engine::{Engine, Error, Forecast, LeagueRun, LeagueSpec, Result};
use arena_games::text;
use arena_results::render::{self, Format};

use crate::{messages, output};

/// Gets the league ready. If it needs a budget, a person at the terminal is offered one.
pub(super) fn prepare(engine: &Engine, spec: &LeagueSpec) -> Result<LeagueRun> {
    let forecast = match LeagueRun::prepare(engine, spec) {
        Err(Error::NeedsBudget(forecast)) => forecast,
        Ok(run) => {
            run.forecast().filter(|_| spec.duration.is_none()).into_iter().for_each(tell);
            return Ok(run);
        }
        failed => return failed,
    };
    tell(&forecast);
    if !io::stdin().is_terminal() || !io::stderr().is_terminal() || messages::is_json() {
        return Err(Error::NeedsBudget(forecast));
    }
    let (mut spec, budget, mut answer) = (spec.clone(), forecast.ample_budget(), String::new());
    output::note(format_args!("Play the league with a budget of {}? [y/N]", budget.in_words()));
    io::stdin().read_line(&mut answer).map_err(|why| Error::failure("read your answer", why))?;
    if !["y", "yes"].contains(&text::normalise(answer.trim()).as_str()) {
        return Err(Error::NeedsBudget(forecast));
    }
    spec.remote.budget = Some(budget);
    LeagueRun::prepare(engine, &spec)
}

fn tell(forecast: &Forecast) {
    output::note_lines(tables(forecast, Format::Table).trim_start());
}

pub(super) fn tables(Forecast { likely, most }: &Forecast, format: Format) -> String {
    let most = if most == likely { &[][..] } else { most };
    render::costs("What each remote bot is likely to spend in the whole league", likely, format)
        + &render::costs("If every move took the most that its bot allows", most, format)
}
