//! What is made sure of before the entrants play.

use std::path::Path;
use std::sync::Arc;

use arena_core::PERFECT_INFORMATION;
use arena_portable::RealPath;

use super::entrant::{Entrant, bots_of};
use crate::bots::Bot;
use crate::context::MatchContext;
use crate::error::{Error, Result};
use crate::event::Notice;
use crate::play::{self, Readiness};
use crate::system::Confinement;
use crate::{games, system};

/// What becomes of a bot that fails to take its seat.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum IfItFails {
    /// It has its faults, which the results show.
    LetItPlay,
    /// It is an error, since its forfeits would pass for another bot's strength.
    Refuse,
}

/// Has each bot look at the game. One that refuses it is an error if it was named, and is otherwise
/// left out. A remote bot is an error.
pub(crate) fn vet(
    context: &MatchContext,
    entrants: Vec<Entrant>,
    if_it_fails: IfItFails,
) -> Result<Vec<Entrant>> {
    let willing = vet_for_pay(context, entrants, if_it_fails)?;
    let remote = willing.iter().find(|it| it.is_remote()).map(|it| play::unpaid(it.label()));
    remote.map_or(Ok(willing), Err)
}

/// The same for work that has an account. It finds out which bots are remote.
pub(crate) fn vet_for_pay(
    context: &MatchContext,
    entrants: Vec<Entrant>,
    if_it_fails: IfItFails,
) -> Result<Vec<Entrant>> {
    let (engine, mut willing) = (context.engine(), Vec::<Entrant>::new());
    let readiness = play::readiness(context, &bots_of(&entrants))?;
    for (mut entrant, readiness) in entrants.into_iter().zip(readiness) {
        match readiness {
            Readiness::Refuses(reason) if entrant.is_optional => {
                engine.notify(Notice::SitsOut { bot: entrant.label().to_owned(), reason });
                continue;
            }
            Readiness::Refuses(reason) => return Err(Error::Input(reason).at(&entrant.record.name)),
            Readiness::OneSided(reason, games, service) => {
                engine.notify(Notice::OneSided { bot: entrant.label().to_owned(), reason });
                (entrant.record.games, entrant.service) = (games, service.map(Arc::from));
            }
            Readiness::Ready(service) => entrant.service = service.map(Arc::from),
            Readiness::Fails if if_it_fails == IfItFails::Refuse => {
                play::require_start(context, &entrant.bot())?;
            }
            Readiness::Fails => {}
        }
        let searches = entrant.info().games.iter().any(|game| game == PERFECT_INFORMATION);
        if let Some(step) = games::slow_step(&context.config.game).filter(|_| searches) {
            engine.notify(Notice::SlowGame { step });
        }
        willing.push(entrant);
    }
    Ok(willing)
}

/// Refuses a `secret` file that an entrant could read although it is confined. The file need not
/// exist yet.
pub(crate) fn require_hidden(secret: &Path, entrants: &[Entrant]) -> Result<()> {
    let mut bots = bots_of(entrants).to_vec();
    bots.retain(|bot| bot.code.is_confined());
    bots.dedup_by(|a, b| Arc::ptr_eq(&a.code, &b.code));
    let check = |bot: &Bot| {
        require_unreadable(secret, &bot.code.confinement(), &format!("`{}`", bot.settings.name))
    };
    bots.iter().try_for_each(check)
}

/// The same for what any confined process may read.
pub(crate) fn require_out_of_reach(secret: &Path) -> Result<()> {
    require_unreadable(secret, &Confinement::default(), "every bot")
}

fn require_unreadable(secret: &Path, confinement: &Confinement, reader: &str) -> Result<()> {
    let absolute = std::path::absolute(secret).unwrap_or_default();
    let Some(real) = absolute.ancestors().find_map(|part| part.real_path().ok()) else {
        return Ok(());
    };
    let mut readable = system::readable_when_confined(confinement).into_iter();
    let root = readable.find(|it| it.real_path().is_ok_and(|it| real.starts_with(it)));
    root.map_or(Ok(()), |root| {
        let reason = format!(
            "the sandbox cannot hide this path, since {reader} may read {}; move it elsewhere",
            root.display()
        );
        Err(Error::Input(reason).at(secret.display()))
    })
}
