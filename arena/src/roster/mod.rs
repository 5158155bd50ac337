//! From what the user typed to the bots that take part.

mod entrant;
mod known;

use std::collections::{HashMap, HashSet};

use arena_games::params::{ParamSpec, Spec};
use arena_games::{Info, text};
use entrant::MOST_ENTRANTS;
pub(crate) use entrant::{Entrant, check_label};
pub(crate) use known::{Known, KnownBot, unknown_bot};

use crate::error::{Error, Result};
use crate::game::GameChoice;
use crate::input::Typed;
use crate::output;
use crate::worker::{self, Limits, Venue};

/// The bot that is the person at the terminal.
pub(crate) const HUMAN: &str = "human";

/// Finds bots for one game.
pub(crate) struct Recruiter<'a> {
    pub(crate) known: Known,
    game: &'a GameChoice,
    info: Info,
}

impl<'a> Recruiter<'a> {
    pub(crate) fn new(known: Known, game: &'a GameChoice) -> Result<Self> {
        Ok(Self { known, game, info: game.build(2)?.info().clone() })
    }

    /// Every known bot that plays the game and needs no parameters.
    pub(crate) fn everyone(&self) -> Result<Vec<Entrant>> {
        self.all_that_play(&self.known.bots, "", &Typed::default())
    }

    /// The entrants of each `name[:settings]`, `PATH[:settings]` or `PATH@name[:settings]`.
    pub(crate) fn these(&mut self, bots: &[Typed]) -> Result<Vec<Entrant>> {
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

    fn one(&mut self, typed: &Typed) -> Result<Vec<Entrant>> {
        if let Some(bot) = self.known.find(typed.head())? {
            return self.enter(&bot, &typed.text, typed);
        }
        if text::normalise(typed.head()) == HUMAN {
            return Err(Error::input("a person can only take part in `arena play`"));
        }
        let Some((path, rest)) = typed.split_file() else {
            return Err(typed
                .missing_file()
                .unwrap_or_else(|| unknown_bot(typed.head(), &self.known.bots)));
        };
        let bots: Vec<_> = KnownBot::all_of(&self.known.library(&path)?).collect();
        let entrants = match rest.strip_prefix('@') {
            Some(spec) => {
                let name = spec.split(':').next().unwrap_or_default();
                let bot = bots.iter().find(|bot| bot.info().answers_to(name));
                bot.ok_or_else(|| unknown_bot(name, &bots))
                    .and_then(|bot| self.enter(bot, spec, typed))
            }
            None => self.whole_library(&bots, rest, typed),
        };
        entrants.map_err(|error| error.at(path.display()))
    }

    fn whole_library(
        &self,
        bots: &[KnownBot],
        settings: &str,
        typed: &Typed,
    ) -> Result<Vec<Entrant>> {
        let players: Vec<_> = bots.iter().filter(|bot| bot.info().plays(&self.info)).collect();
        if let ([only], _) | (_, [only]) = (&bots.iter().collect::<Vec<_>>()[..], &players[..]) {
            return self.enter(only, &format!("{}{settings}", only.info().name), typed);
        }
        match self.all_that_play(bots, settings, typed)? {
            entrants if !entrants.is_empty() => Ok(entrants),
            _ if players.is_empty() => {
                Err(Error::input(format!("none of its bots plays {}", self.game.name)))
            }
            _ => Err(Error::input("its bots need parameters; pick one with PATH@BOT:key=value")),
        }
    }

    fn all_that_play(
        &self,
        bots: &[KnownBot],
        settings: &str,
        typed: &Typed,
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

    fn enter(&self, bot: &KnownBot, spec: &str, typed: &Typed) -> Result<Vec<Entrant>> {
        let info = bot.info();
        if !info.plays(&self.info) {
            let (name, game, games) = (&info.name, &self.game.name, text::join(&info.games));
            return Err(Error::input(format!("`{name}` does not play {game}; it plays {games}")));
        }
        let entrants = Spec::parse(spec)
            .map_err(Error::from)
            .and_then(|spec| Entrant::from_spec(bot, spec, &typed.base));
        entrants.map_err(|error| error.at(&info.name))
    }
}

/// Turns repeated labels into `call`, `call#2` and so on, past any that are taken.
pub(crate) fn number_repeats<'a>(labels: impl IntoIterator<Item = &'a mut String>) {
    let labels: Vec<_> = labels.into_iter().collect();
    let mut taken: HashSet<String> = labels.iter().map(|label| (*label).clone()).collect();
    let mut latest = HashMap::new();
    for label in labels {
        let number = latest.entry(label.clone()).or_insert(0);
        *number += 1;
        if *number > 1 {
            while !taken.insert(format!("{label}#{number}")) {
                *number += 1;
            }
            *label = format!("{label}#{number}");
        }
    }
}

pub(crate) fn venue(game: &GameChoice, entrants: usize, bots: &[Entrant]) -> Venue {
    let bots = bots.iter().map(|entrant| entrant.source.clone()).collect();
    Venue { game: game.clone(), entrants, bots }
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
    let refusals = worker::refusals(&venue(game, headcount, &entrants), built.info(), limits)?;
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

#[cfg(test)]
mod tests {
    #[test]
    fn repeats_get_the_next_free_number() {
        let mut labels = ["a", "b", "a", "a#2", "a"].map(String::from);
        super::number_repeats(&mut labels);
        assert_eq!(labels, ["a", "b", "a#3", "a#2", "a#4"]);
    }
}
