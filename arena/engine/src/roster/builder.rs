//! Turns each way of naming bots into entrants for one game.

use std::cell::Cell;
use std::path::Path;
use std::sync::Arc;

use arena_core::params::{ParamSpec, Spec};
use arena_core::{Info, text};
use arena_results::Origin;
use arena_sdk::manifest::BotInfo;

use super::bot_file::BotFile;
use super::entrant::{Entrant, MOST_ENTRANTS, number_labels};
use super::known::{self, KnownBot, KnownBots, unknown_bot};
use super::labels::position_of_label;
use crate::bots::{BuiltCopy, is_submission, label_of};
use crate::error::{Error, Result};
use crate::games::GameChoice;
use crate::input::InputText;
use crate::worker::SLOW_BOTS;

/// The name that stands for the person at the terminal.
pub const HUMAN: &str = "human";

/// Finds bots for one game.
pub struct RosterBuilder<'a> {
    pub(crate) known: &'a mut KnownBots,
    game: &'a GameChoice,
    info: Info,
    roles: Vec<String>,
    /// Whether a required parameter may be left out if it is a gene.
    pub(crate) genes_are_optional: bool,
    /// Whether a bot was turned away because this is not one of its games.
    pub(crate) met_wrong_game: Cell<bool>,
}

impl<'a> RosterBuilder<'a> {
    /// One that looks among `known`, and in any library that is named.
    pub fn new(known: &'a mut KnownBots, game: &'a GameChoice) -> Result<Self> {
        let built = game.build(2)?;
        let roles = built.roles().into_iter().map(|role| role.name).collect();
        let (genes_are_optional, met_wrong_game) = Default::default();
        Ok(Self {
            known,
            game,
            info: built.info().clone(),
            roles,
            genes_are_optional,
            met_wrong_game,
        })
    }

    /// Every bot of the known libraries that plays the game, needs no parameters, and is not a slow one of ours.
    pub(crate) fn everyone(&self) -> Result<Vec<Entrant>> {
        let is_slow = |bot: &KnownBot| bot.code.is_ours() && SLOW_BOTS.contains(&&*bot.info().name);
        let bots = self.known.all().iter().filter(|bot| !bot.is_always_entered && !is_slow(bot));
        self.all_that_play(&Vec::from_iter(bots.cloned()), "", &InputText::default())
    }

    /// The bots that take part without being named, less those among `entrants`.
    pub fn unnamed(&self, entrants: &[Entrant]) -> Result<Vec<Entrant>> {
        let is_entered =
            |bot: &KnownBot| entrants.iter().any(|own| Arc::ptr_eq(&own.known.code, &bot.code));
        let others =
            self.known.all().iter().filter(|bot| bot.is_always_entered && !is_entered(bot));
        others
            .map(|bot| Entrant::new(bot, bot.info().name.clone(), Vec::new(), Path::new("")))
            .collect()
    }

    /// The entrants of each `name[:settings]`, `PATH[:settings]` or `PATH@name[:settings]`.
    pub fn named(&mut self, bots: &[InputText]) -> Result<Vec<Entrant>> {
        let mut entrants = Vec::new();
        for typed in bots {
            entrants.extend(typed.locate(self.one(typed))?);
            if entrants.len() > MOST_ENTRANTS {
                return Err(Error::input(format!(
                    "a league can have at most {MOST_ENTRANTS} bots"
                )));
            }
        }
        Ok(entrants)
    }

    /// The entrant of `typed`, which must be only one.
    pub(crate) fn only(&mut self, typed: &InputText) -> Result<Entrant> {
        let [entrant] =
            self.named(std::slice::from_ref(typed))?.try_into().map_err(|all: Vec<_>| {
                let (typed, count) = (&typed.text, all.len());
                Error::input(format!(
                    "`{typed}` is {count} bots, not one; pick a library's with PATH@BOT"
                ))
            })?;
        Ok(entrant)
    }

    /// The label of the entrant that `typed` means. If it means a bot that is not there, that joins.
    pub(crate) fn find_or_add(
        &mut self,
        typed: &str,
        entrants: &mut Vec<Entrant>,
    ) -> Result<String> {
        let labels: Vec<_> = entrants.iter().map(Entrant::label).collect();
        let index = match position_of_label(typed, &labels) {
            Ok(index) => Some(index),
            Err(unknown) => {
                let typed = InputText::from(typed);
                if self.known.find(typed.head())?.is_none() && typed.split_file().is_none() {
                    return Err(typed.missing_file().unwrap_or(unknown));
                }
                let Ok([bot]) = <[Entrant; 1]>::try_from(self.one(&typed)?) else {
                    return Err(Error::input("that is several bots; pick one with PATH@BOT"));
                };
                let is_it = |own: &Entrant| own.record.identity == bot.record.identity;
                let index = entrants.iter().position(is_it);
                entrants.extend(index.is_none().then_some(bot));
                number_labels(entrants);
                index
            }
        };
        let index = index.unwrap_or(entrants.len() - 1);
        entrants[index].is_optional = false;
        Ok(entrants[index].label().to_owned())
    }

    fn one(&mut self, typed: &InputText) -> Result<Vec<Entrant>> {
        if let Some(bot) = self.known.find(typed.head())? {
            return self.enter(&bot, &typed.text, typed);
        }
        if text::normalise(typed.head()) == HUMAN {
            return Err(Error::input("a person can only take part in `arena play`"));
        }
        let Some((path, rest)) = typed.split_file() else {
            return Err(typed
                .missing_file()
                .unwrap_or_else(|| unknown_bot(typed.head(), self.known.all())));
        };
        if BotFile::is_one(&path) {
            return self.bot_file(&path, rest, typed);
        }
        let bots = self.known.bots_in(&path)?;
        let entrants = match rest.strip_prefix('@') {
            None if is_submission(&path) => self.only_player(&bots).and_then(|bot| {
                let spec = Spec::with_name(&label_of(&path), rest.get(1..).unwrap_or_default())?;
                self.enter_as(bot, spec, typed)
            }),
            Some(spec) => {
                let name = arena_portable::paths::split_settings(spec).0;
                known::find(name, &bots).and_then(|bot| self.enter(bot, spec, typed))
            }
            None => self.whole_library(&bots, rest, typed),
        };
        entrants.map_err(|error| error.at(path.display()))
    }

    /// The entrant of one of a contest's entries.
    pub(super) fn submitted(
        &mut self,
        copy: &BuiltCopy,
        origin: Origin,
        label: String,
    ) -> Result<Entrant> {
        let bots = self.known.submitted(copy, &label, origin, None)?;
        Entrant::new(self.only_player(&bots)?, label, Vec::new(), Path::new(""))
    }

    /// A submission is one entrant.
    fn only_player<'b>(&self, bots: &'b [KnownBot]) -> Result<&'b KnownBot> {
        let players = Vec::from_iter(bots.iter().filter(|bot| bot.info().plays(&self.info)));
        match (&players[..], bots) {
            ([only], _) => Ok(only),
            ([], [only]) => self.require_plays(only.info()).map(|()| only),
            ([], _) => Err(self.no_player()),
            (several, _) => {
                let names = text::join(&Vec::from_iter(several.iter().map(|bot| &bot.info().name)));
                Err(Error::input(format!(
                    "it has several bots ({names}); name one as `bot` in a bot.toml"
                )))
            }
        }
    }

    fn no_player(&self) -> Error {
        self.met_wrong_game.set(true);
        Error::input(format!("none of its bots plays {}", self.game.name))
    }

    fn bot_file(&mut self, path: &Path, settings: &str, typed: &InputText) -> Result<Vec<Entrant>> {
        let name = path.file_stem().unwrap_or_default().to_string_lossy();
        let spec = Spec::with_name(&name, settings.get(1..).unwrap_or_default())?;
        let entrants = Entrant::copies(spec, |params| {
            Entrant::from_file(path, String::new(), params, &typed.base, self.known)
        })?;
        let check = |entrant: &Entrant| {
            self.require_plays(entrant.info())?;
            let roles = &entrant.bot().settings.by_role;
            match roles.first() {
                Some((role, _)) if roles.iter().all(|(role, _)| !self.roles.contains(role)) => {
                    Err(Error::input(format!(
                        "its roles, such as `{role}`, are not those of {}",
                        self.game.title
                    )))
                }
                _ => Ok(()),
            }
        };
        entrants.iter().take(1).try_for_each(check).map_err(|error| error.at(path.display()))?;
        Ok(entrants)
    }

    fn whole_library(
        &self,
        bots: &[KnownBot],
        settings: &str,
        typed: &InputText,
    ) -> Result<Vec<Entrant>> {
        let players: Vec<_> = bots.iter().filter(|bot| bot.info().plays(&self.info)).collect();
        if let ([only], _) | (_, [only]) = (&bots.iter().collect::<Vec<_>>()[..], &players[..]) {
            return self.enter(only, &format!("{}{settings}", only.info().name), typed);
        }
        match self.all_that_play(bots, settings, typed)? {
            entrants if !entrants.is_empty() => Ok(entrants),
            _ if players.is_empty() => Err(self.no_player()),
            _ => Err(Error::input("its bots need parameters; pick one with PATH@BOT:key=value")),
        }
    }

    fn all_that_play(
        &self,
        bots: &[KnownBot],
        settings: &str,
        typed: &InputText,
    ) -> Result<Vec<Entrant>> {
        let mut entrants = Vec::new();
        for bot in bots {
            let info = bot.info();
            if info.plays(&self.info) && !info.params.iter().any(ParamSpec::is_required) {
                entrants.extend(self.enter(bot, &format!("{}{settings}", info.name), typed)?);
            }
        }
        entrants.iter_mut().for_each(|entrant| entrant.is_optional = true);
        Ok(entrants)
    }

    fn enter(&self, bot: &KnownBot, spec: &str, typed: &InputText) -> Result<Vec<Entrant>> {
        self.require_plays(bot.info())?;
        let entrants =
            Spec::parse(spec).map_err(Error::from).and_then(|spec| self.enter_as(bot, spec, typed));
        entrants.map_err(|error| error.at(&bot.info().name))
    }

    fn enter_as(&self, bot: &KnownBot, spec: Spec, typed: &InputText) -> Result<Vec<Entrant>> {
        let bot = if self.genes_are_optional {
            bot.described()?.with_optional_genes()
        } else {
            bot.clone()
        };
        Entrant::copies(spec, |params| Entrant::new(&bot, String::new(), params, &typed.base))
    }

    fn require_plays(&self, bot: &BotInfo) -> Result<()> {
        if bot.plays(&self.info) {
            return Ok(());
        }
        self.met_wrong_game.set(true);
        let (name, game, games) = (&bot.name, &self.game.name, text::join(&bot.games));
        Err(Error::input(format!("`{name}` does not play {game}; it plays {games}")))
    }
}
