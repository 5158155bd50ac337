//! Named variants of a bot.

/// A bot that is another one with other parameters. See [`Bot::presets`](crate::Bot::presets).
#[derive(Clone, Debug)]
pub struct Preset {
    pub(crate) name: String,
    pub(crate) about: String,
    pub(crate) aliases: Vec<String>,
    pub(crate) games: Option<Vec<String>>,
    pub(crate) defaults: Vec<(String, String)>,
    pub(crate) fixed: Vec<(String, String)>,
}

impl Preset {
    /// A variant with its own name and line of help.
    pub fn new(name: impl Into<String>, about: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            about: about.into(),
            aliases: Vec::new(),
            games: None,
            defaults: Vec::new(),
            fixed: Vec::new(),
        }
    }

    /// Adds a name that the variant also answers to.
    pub fn alias(mut self, alias: impl Into<String>) -> Self {
        self.aliases.push(alias.into());
        self
    }

    /// Limits the variant to these games.
    pub fn games(mut self, games: &[&str]) -> Self {
        self.games = Some(games.iter().map(|&game| game.to_owned()).collect());
        self
    }

    /// Changes a parameter's default. Users can still set it.
    pub fn with(mut self, param: &str, value: impl ToString) -> Self {
        self.defaults.push((arena_games::text::normalise(param), value.to_string()));
        self
    }

    /// Sets a parameter for good, and hides it from users.
    pub fn fix(mut self, param: &str, value: impl ToString) -> Self {
        self.fixed.push((arena_games::text::normalise(param), value.to_string()));
        self
    }
}
