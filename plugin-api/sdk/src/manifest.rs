//! The JSON in which a library lists its bots. Readers ignore fields that they do not know.

use std::collections::HashSet;

use arena_games::params::ParamSpec;
use arena_games::text;
#[cfg(feature = "testing")]
use arena_games::{Info, Seat};
use serde::{Deserialize, Serialize};

/// Settings of a bot that the host keeps for itself.
pub const RESERVED_PARAMS: [&str; 2] = ["name", "copies"];

/// A library's bots.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Manifest {
    pub bots: Vec<BotInfo>,
}

/// What is known of a bot without running it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct BotInfo {
    pub name: String,
    #[serde(default)]
    pub aliases: Vec<String>,
    #[serde(default)]
    pub version: String,
    #[serde(default)]
    pub about: String,
    /// Names of games, families or tags.
    pub games: Vec<String>,
    #[serde(default)]
    pub params: Vec<ParamSpec>,
    /// Whether it thinks by the clock.
    #[serde(default)]
    pub clocked: bool,
    /// Whether it plays the same match the same way, the clock aside.
    #[serde(default = "usually")]
    pub repeatable: bool,
}

fn usually() -> bool {
    true
}

impl Manifest {
    /// Reads and checks a manifest.
    pub fn parse(json: &str) -> Result<Self, String> {
        let manifest: Self = serde_json::from_str(json)
            .map_err(|error| format!("its list of bots is malformed: {error}"))?;
        let mut names = HashSet::new();
        for bot in &manifest.bots {
            for name in bot.names() {
                text::check_name(name, &mut names)?;
            }
            bot.check_params().map_err(|reason| format!("bot `{}`: {reason}", bot.name))?;
        }
        Ok(manifest)
    }

    /// Finds a bot by its name or an alias, in any letter case.
    pub fn find(&self, name: &str) -> Option<&BotInfo> {
        self.bots.iter().find(|bot| bot.answers_to(name))
    }
}

impl BotInfo {
    /// The name, then the aliases.
    pub fn names(&self) -> impl Iterator<Item = &String> {
        [&self.name].into_iter().chain(&self.aliases)
    }

    /// Whether `typed` is one of the bot's names.
    pub fn answers_to(&self, typed: &str) -> bool {
        let typed = text::normalise(typed);
        self.names().any(|name| text::normalise(name) == typed)
    }

    /// Whether the user types a path for its parameter `key`.
    pub fn takes_path(&self, key: &str) -> bool {
        self.params
            .iter()
            .any(|it| it.kind.is_path() && text::normalise(&it.name) == text::normalise(key))
    }

    /// Whether the bot plays the game, in one seat at least.
    #[cfg(feature = "testing")]
    pub fn plays(&self, game: &Info) -> bool {
        Seat::all(game.seats()).any(|seat| self.plays_in(game, seat))
    }

    /// Whether the bot plays the game in `seat`.
    #[cfg(feature = "testing")]
    pub fn plays_in(&self, game: &Info, seat: Seat) -> bool {
        self.games.iter().any(|name| game.admits(name, seat))
    }

    fn check_params(&self) -> Result<(), String> {
        let is_reserved =
            |name: &&String| RESERVED_PARAMS.contains(&text::normalise(name).as_str());
        match self.params.iter().map(|param| &param.name).find(is_reserved) {
            Some(name) => Err(format!("the arena keeps the parameter `{name}` for itself")),
            None => ParamSpec::check_all(&self.params),
        }
    }
}
