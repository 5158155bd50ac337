//! Starts an outside game's code, in this process or in one of its own.

use std::sync::Arc;

use arena_core::OpenCode;
use arena_core::game_code::{GameCode, GameFailure};
use arena_core::params::Values;
use arena_core::referee::Abort;

use super::choice::GameChoice;
use super::outside::GameSource;
use super::process::{OwnProcess, supervision_of_game};
use super::program::ProgramGame;
use super::remote::RemoteCode;
use crate::worker::{Code, Phase, Purpose, Request, Supervision, load_game};

/// For a process that must survive the game: only a shipped library runs in it.
pub(crate) fn supervised(
    game: &GameChoice,
    headcount: usize,
    supervision: &Supervision,
) -> OpenCode {
    watched_as(game, headcount, supervision_of_game(supervision))
}

/// The same, under limits that are the game's own.
pub(super) fn watched_as(
    game: &GameChoice,
    headcount: usize,
    supervision: Supervision,
) -> OpenCode {
    let (Some(source), Some(promises)) = (game.source().cloned(), game.promises(headcount)) else {
        return game.without_code();
    };
    let (game, seats, values) = (game.clone(), promises.seats, game.revealed_values());
    let confinement = game.outside.as_ref().and_then(|outside| outside.confinement.clone());
    Arc::new(move || {
        game.verify()?;
        match &source {
            GameSource::Library(code @ Code::Shipped(_)) => in_this_process(code, &values, seats),
            GameSource::Library(code) => {
                let mut process = OwnProcess::start(
                    &supervision,
                    Purpose::Game(code.clone()),
                    confinement.clone(),
                    None,
                )?;
                process.ask(&Request::ConfigureGame(values.clone(), seats), Phase::StartUp)?;
                Ok(RemoteCode::over(process))
            }
            GameSource::Program { exec, settings } => {
                let (mut program, _) = ProgramGame::start(
                    &supervision,
                    exec,
                    confinement.clone(),
                    game.files().cloned(),
                )?;
                program.configure(settings)?;
                Ok(program.with_seats(seats))
            }
        }
    })
}

/// Loads a library's game here, where nothing contains it.
pub(crate) fn in_this_process(
    code: &Code,
    values: &Values,
    seats: usize,
) -> Result<Box<dyn GameCode>, Abort> {
    let configured = load_game(code).map_err(GameFailure::abort)?.configure(values)?;
    let refused =
        |reason| GameFailure::abort(format!("it refuses settings that it took before: {reason}"));
    Ok(configured.map_err(refused)?.0.with_seats(seats))
}
