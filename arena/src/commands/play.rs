//! `arena play`

use arena_games::params::Spec;
use arena_games::text;

use super::table::{Occasion, Table};
use crate::cli::{DEFAULT_LIMITS, PlayArgs};
use crate::error::{Error, Result};
use crate::game::GameChoice;
use crate::input::Typed;
use crate::roster::{self, HUMAN, Known, Recruiter};
use crate::seeds;

pub(super) fn run(args: &PlayArgs) -> Result<()> {
    let game = GameChoice::parse(&Typed::argument(&args.game))?;
    let limits = args.limits.or(DEFAULT_LIMITS);
    let mut recruiter = Recruiter::new(Known::load(&args.folders, limits)?, &game)?;
    let (mut table, mut has_person) = (Table::default(), false);
    for typed in args.bots.iter().map(|bot| Typed::argument(bot)) {
        if text::normalise(typed.head()) == HUMAN {
            table.seat_person(person(&typed.text).map_err(|error| error.at(HUMAN))?);
            has_person = true;
        } else {
            recruiter.these(&[typed])?.into_iter().for_each(|entrant| table.seat_bot(entrant));
        }
    }
    if args.decisions.is_some() && !has_person {
        return Err(Error::input("--decisions saves a person's moves, but `human` has no seat"));
    }
    roster::number_repeats(&mut table.names);
    let occasion = Occasion {
        game: &game,
        limits,
        seed: args.seed.map_or_else(seeds::fresh, Ok)?,
        cycle: args.cycle,
        history: args.history.as_deref(),
        decisions: args.decisions.as_deref(),
    };
    table.play(&occasion).map(drop)
}

/// The label of `human[:name=...]`.
fn person(typed: &str) -> Result<String> {
    let mut spec = Spec::parse(typed)?;
    let name = spec.take("name").unwrap_or_else(|| HUMAN.to_owned());
    match spec.settings.first() {
        Some((key, _)) => Err(Error::input(text::unknown("parameter", key, &["name"]))),
        None => roster::check_label(name),
    }
}
