//! One bot with its parameters, of whatever kind.

use std::sync::Arc;

use arena_core::{Info, Role, Seat};

use super::code::BotCode;
use super::process::ProcessRuntime;
use super::runtime::{MatchStart, Runtime};
use crate::context::MatchContext;
use crate::job::Job;
use crate::limits::Limits;
use crate::worker::{BotSettings, LibraryBot};

/// All that is needed to seat a bot.
#[derive(Clone)]
pub(crate) struct Bot {
    pub(crate) code: Arc<BotCode>,
    pub(crate) settings: Arc<BotSettings>,
    /// What notices call it.
    pub(crate) label: Arc<str>,
    /// As in its manifest.
    pub(crate) games: Arc<[String]>,
    /// Whether its manifest says so. A program says so as it starts.
    pub(crate) is_unrepeatable: bool,
    /// If it is remote, what it asks for its moves.
    pub(crate) service: Option<Arc<str>>,
}

impl Bot {
    /// If it `is_clean`, nothing of one match reaches the next.
    pub(crate) fn runtime(&self, context: &MatchContext, is_clean: bool) -> Box<dyn Runtime> {
        let mut context = context.clone();
        context.supervision.limits = self.own_limits(&context, context.limits());
        Box::new(ProcessRuntime::new(self.code.clone(), &context, is_clean))
    }

    /// What holds for it, where other bots have the `usual` ones.
    fn own_limits(&self, context: &MatchContext, usual: Limits) -> Limits {
        let account = context.account.as_ref().filter(|_| self.service.is_some());
        account.map_or(usual, |account| account.lift(usual))
    }

    /// What it is told as it takes `seat` in `job`.
    pub(crate) fn start<'a>(
        &'a self,
        context: &'a MatchContext,
        job: &Job,
        seat: Seat,
    ) -> MatchStart<'a> {
        let (settings, library) = (Some(&*self.settings), self.code.library());
        let limits = self.own_limits(context, context.config.limits);
        MatchStart { settings, library, limits, ..MatchStart::new(context, job, seat, &self.label) }
    }

    /// Whether a runtime that was made for `other` can seat it.
    pub(crate) fn fits_runtime_of(&self, other: &Self, is_clean: bool) -> bool {
        let takes_any_settings = self.code.is_shipped() || is_clean && self.code.is_program();
        self.code.is_ours() && other.code.is_ours()
            || Arc::ptr_eq(&self.code, &other.code)
                && self.service.is_some() == other.service.is_some()
                && (Arc::ptr_eq(&self.settings, &other.settings)
                    || takes_any_settings
                        && self.settings.bulky_files().eq(other.settings.bulky_files())
                    || self.settings == other.settings)
    }

    /// Whether it is spared its clean start on the user's word.
    pub(crate) fn is_trusted(&self, limits: Limits) -> bool {
        limits.trust && self.code.may_be_trusted() && self.service.is_none()
    }

    /// Whether each of its matches needs a clean process.
    pub(crate) fn is_clean(&self, limits: Limits) -> bool {
        !self.code.starts_clean() && !self.is_trusted(limits)
    }

    /// Whether it may play in a worker with others. There, single moves are not timed.
    pub(crate) fn may_share(&self, limits: Limits) -> bool {
        let is_timed = limits.clock.is_some() && !self.code.is_module() || self.is_unrepeatable;
        !is_timed && !self.is_clean(limits) && self.code.in_worker().is_some()
    }

    /// How a process makes it beside other bots, if one can.
    pub(crate) fn in_worker(&self) -> Option<LibraryBot> {
        Some(LibraryBot {
            code: self.code.in_worker()?.clone(),
            settings: BotSettings::clone(&self.settings),
        })
    }

    pub(crate) fn plays_role(&self, game: &Info, role: &Role) -> bool {
        self.seats(game).any(|seat| role.seat.is_none_or(|own| own == seat))
    }

    pub(crate) fn plays_in(&self, game: &Info, seat: Seat) -> bool {
        self.games.iter().any(|name| game.admits(name, seat))
    }

    /// Those that it can take.
    pub(crate) fn seats(&self, game: &Info) -> impl Iterator<Item = Seat> + Clone {
        Seat::all(game.seats()).filter(move |&seat| self.plays_in(game, seat))
    }
}
