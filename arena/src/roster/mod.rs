//! From what the user typed to the bots that take part.

mod bot_file;
mod entrant;
mod known;
mod labels;
mod recruiter;

pub(crate) use bot_file::BotFile;
pub(crate) use entrant::Entrant;
pub(crate) use known::{Known, KnownBot};
pub(crate) use labels::{check_label, find_label, number_repeats, position_of_label};
pub(crate) use recruiter::Recruiter;

use crate::error::{Error, Result};
use crate::game::GameChoice;
use crate::output;
use crate::worker::{self, Limits, Venue};

/// The bot that is the person at the terminal.
pub(crate) const HUMAN: &str = "human";

pub(crate) fn venue(game: &GameChoice, entrants: usize, bots: &[Entrant]) -> Venue {
    let bots = bots.iter().map(|entrant| entrant.source.clone()).collect();
    Venue { game: game.clone(), entrants, bots, question: None }
}

/// Has each bot look at the game, built for `headcount`. One that refuses it is an error if it was
/// named, and is otherwise left out.
pub(crate) fn vet(
    entrants: Vec<Entrant>,
    game: &GameChoice,
    headcount: usize,
    limits: Limits,
) -> Result<Vec<Entrant>> {
    let built = game.build(headcount)?;
    let refusals = worker::refusals(&venue(game, headcount, &entrants), built.as_ref(), limits)?;
    let mut willing = Vec::new();
    for (entrant, refusal) in entrants.into_iter().zip(refusals) {
        match refusal {
            None => willing.push(entrant),
            Some(reason) if entrant.is_optional => {
                output::note(format_args!("note: {} sits out: {reason}", entrant.label()));
            }
            Some(reason) => return Err(Error::Input(reason).at(&entrant.record.name)),
        }
    }
    Ok(willing)
}
