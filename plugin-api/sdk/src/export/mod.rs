//! The bots' side of the interfaces. `player` makes and calls a [`Bot`], and the boundary presents that
//! as a library or as a WebAssembly module.

#[cfg_attr(not(target_family = "wasm"), path = "library.rs")]
#[cfg_attr(target_family = "wasm", path = "module.rs")]
pub(crate) mod boundary;
#[cfg(not(target_family = "wasm"))]
pub(crate) mod host_table;
mod player;

use arena_games::params::Values;
use player::{BotFactory, Terms};

use crate::manifest::{BotInfo, Manifest};
use crate::{Bot, Params, Preset, Refusal};

/// The bots of one crate.
pub trait Bots {
    /// The crate's version.
    const VERSION: &'static str;

    /// Every bot and preset.
    fn bots() -> Vec<Exported>;
}

/// A bot or preset with its type erased.
pub struct Exported {
    info: BotInfo,
    fixed: Vec<(String, String)>,
    enter: fn(Terms<'_>, &Values) -> Result<boundary::AnyFactory, Refusal>,
}

impl Exported {
    /// A bot and its presets.
    ///
    /// # Panics
    /// If a preset names a parameter that the bot does not have.
    pub fn all<B: Bot>() -> Vec<Self> {
        let plain = Preset::new(B::NAME, B::ABOUT);
        [plain].into_iter().chain(B::presets()).map(Self::new::<B>).collect()
    }

    fn new<B: Bot>(preset: Preset) -> Self {
        let Preset { name, about, aliases, games, defaults, fixed } = preset;
        let mut params = B::Params::specs();
        for (key, value) in defaults.iter().chain(&fixed) {
            let param = params.iter_mut().find(|param| param.name == *key);
            let param = param.unwrap_or_else(|| panic!("`{name}` has no parameter `{key}`"));
            param.default = Some(value.clone());
        }
        params.retain(|param| fixed.iter().all(|(key, _)| *key != param.name));
        let games = games.unwrap_or_else(|| B::GAMES.iter().map(|&game| game.into()).collect());
        let info = BotInfo {
            name,
            aliases,
            version: String::new(),
            about,
            games,
            params,
            clocked: B::CLOCKED,
            repeatable: B::REPEATABLE,
        };
        Self {
            info,
            fixed,
            enter: |terms, values| BotFactory::<B>::new(terms, values).map(boundary::erase),
        }
    }
}

// These two are not generic, so that a bot's crate need not compile them.
fn list_bots(bots: Vec<Exported>, version: &str) -> Result<String, Refusal> {
    let versioned = |bot: Exported| BotInfo { version: version.to_owned(), ..bot.info };
    let manifest = Manifest { bots: bots.into_iter().map(versioned).collect() };
    serde_json::to_string(&manifest).map_err(Refusal::new)
}

fn enter_bot(
    bots: Vec<Exported>,
    name: &str,
    given: Vec<(String, Vec<u8>)>,
    terms: Terms<'_>,
) -> Result<boundary::AnyFactory, Refusal> {
    let bot = bots.into_iter().find(|bot| bot.info.name == name);
    let bot = bot.ok_or_else(|| Refusal::new(format!("no bot is named `{name}`")))?;
    let fixed = bot.fixed.into_iter().map(|(name, value)| (name, value.into_bytes()));
    (bot.enter)(terms, &given.into_iter().chain(fixed).collect())
}
