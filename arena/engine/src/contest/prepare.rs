//! Checks a contest's settings, and finds its game and its staff's bots.

use std::path::PathBuf;

use arena_portable::RealPath;
use arena_results::contest::{Folder, STAFF};
use arena_results::{BotRecord, LadderState, League};

use super::spec::ContestSpec;
use crate::bots::Provided;
use crate::context::MatchContext;
use crate::engine::Engine;
use crate::error::{Error, Result};
use crate::games::{GameChoice, GameFinder};
use crate::league::{self, LeagueSpec};
use crate::limits::Limits;
use crate::roster::{self, Entrant, IfItFails, KnownBots, RosterBuilder};
use crate::{check, files};

/// A contest whose settings have all been checked.
pub struct Contest {
    /// Its path is absolute.
    pub folder: Folder,
    /// As they were given.
    pub spec: ContestSpec,
    /// The heading of its pages.
    pub title: String,
    /// What is played.
    pub game: GameChoice,
    /// What each bot is allowed.
    pub limits: Limits,
    /// Those of a ladder that begins now.
    pub(super) settings: League,
    pub(super) staff: Vec<Entrant>,
}

impl Contest {
    /// No file in `folder` is created or changed.
    pub fn prepare(engine: &Engine, folder: &Folder, spec: ContestSpec) -> Result<Self> {
        let folder = Folder(PathBuf::from(files::absolute(&folder.0)?));
        let in_file = |error: Error| error.at(folder.settings().display());
        let limits = Limits { trust: false, ..spec.limits.or(Limits::default()) };
        let typed = spec.game.as_ref().ok_or_else(|| in_file(Error::input("it names no game")))?;
        let game = GameFinder::new(engine, &spec.sources.plugins, limits).find(typed)?;
        check::require_conformance(engine, &game, limits)?;

        let (of_ladder, built) = (
            LeagueSpec { limits: spec.limits, score: spec.score, ..LeagueSpec::default() },
            game.build(2)?,
        );
        let settings = League {
            ladder: Some(LadderState::Open),
            cycles: 0,
            provided: spec
                .provide
                .iter()
                .map(|path| files::absolute(path))
                .collect::<Result<_>>()?,
            ..league::settle(&of_ladder, &game, &*built, None, None).map_err(in_file)?
        };
        league::settle(&spec.of_final(&folder, 0, 2), &game, &*built, None, None)
            .map_err(in_file)?;
        if spec.final_league.pairing.is_some() && built.info().seats() != 2 {
            return Err(in_file(Error::input("`pairing` is for games of two seats")));
        }

        let context = MatchContext::new(engine, &game, 2, limits)?;
        let mut known = KnownBots::load(engine, &spec.sources, limits)?;
        let mut builder = RosterBuilder::new(&mut known, &game)?;
        let mut staff = builder.named(&spec.staff)?;
        staff.extend(builder.unnamed(&staff)?);
        roster::number_labels(&mut staff);
        let mut staff = roster::vet(&context, staff, IfItFails::Refuse)?;
        if let Some(bot) = staff.iter().find(|bot| !takes_every_seat(&context, bot)) {
            return Err(in_file(Error::input(format!(
                "the staff's `{}` does not play every side",
                bot.label()
            ))));
        }
        staff.iter_mut().for_each(|bot| bot.record.label += &format!(" {STAFF}"));
        if context.supervision.of_entries().confines() {
            if !limits.wasm {
                let hint = "To take only modules, set `wasm = true` in contest.toml";
                context
                    .supervision
                    .require_sandbox()
                    .map_err(|why| Error::Failure(format!("{why}. {hint}")))?;
            }
            roster::require_out_of_reach(&folder.0)?;
        }
        Provided::read(&spec.provide)?;
        if let Some(path) =
            spec.provide.iter().find(|it| it.real_path().is_ok_and(|it| folder.0.starts_with(it)))
        {
            return Err(Error::input(
                "this folder holds the contest's folder, so it cannot be given to the teams",
            )
            .at(path.display()));
        }
        let name = || folder.0.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let title = spec.title.clone().unwrap_or_else(name);
        Ok(Self { folder, spec, title, game, limits, settings, staff })
    }

    /// The game as pages name it.
    pub fn caption(&self) -> String {
        self.settings.caption()
    }

    /// The staff's bots.
    pub fn staff(&self) -> impl ExactSizeIterator<Item = &BotRecord> {
        self.staff.iter().map(|bot| &bot.record)
    }
}

/// Whether a meeting can seat `bot` everywhere.
pub(super) fn takes_every_seat(context: &MatchContext, bot: &Entrant) -> bool {
    bot.bot().seats(context.game.info()).count() == context.game.info().seats()
}
