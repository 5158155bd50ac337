//! `arena play`

use arena_games::params::Spec;
use arena_games::text;

use super::table::{self, Occasion, Table, Watched};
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
    recruiter.other_programs(table.bots())?.into_iter().for_each(|entrant| table.seat_bot(entrant));
    if args.decisions.is_some() && !has_person {
        return Err(Error::input("--decisions saves a person's moves, but `human` has no seat"));
    }
    roster::number_repeats(&mut table.names);
    let occasion = Occasion {
        game: &game,
        limits,
        seed: args.seed.map_or_else(seeds::fresh, Ok)?,
        cycle: args.cycle,
        watch: &args.watch,
        decisions: args.decisions.as_deref(),
    };
    let (bots, names) = (table.bots().to_vec(), table.names.clone());
    if roster::vet(bots, &game, names.len(), limits)?.len() < table.bots().len() {
        return Err(Error::input("a seat is left empty"));
    }
    let Watched { verdict, output } = table.play(&occasion)?;
    let mut seats = verdict.seats.iter().zip(names).zip(output);
    seats.try_for_each(|((seat, name), printed)| {
        seat.fault.as_ref().map_or(Ok(()), |_| table::print_output(&name, &printed))
    })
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
