//! The game that the user chose.

use std::ffi::OsStr;
use std::path::Path;

use arena_core::params::{Refusal, Spec, Values};
use arena_core::{Game, Seat};
use arena_games::catalog::{self, FILE_SETTING, Listing};
use arena_results::{BotRecord, GameFacts, League};
use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::files;
use crate::input::InputText;

/// All that any process needs to build the game.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct GameChoice {
    /// Its name in the catalogue.
    pub name: String,
    pub(crate) values: Values,
    /// The game as it was named, for captions.
    pub title: String,
}

impl GameChoice {
    /// Reads `name[:key=value,...]` or `FILE[:key=value,...]`, and any files that it names.
    pub fn parse(typed: &InputText) -> Result<Self> {
        typed.locate(match (Listing::find(typed.head()), typed.split_file()) {
            (Ok(listing), _) => {
                let settings = typed.text.split_once(':').unwrap_or_default().1;
                Self::read(listing, None, settings, &typed.base).map_err(|why| why.at(listing.name))
            }
            (Err(_), Some((path, rest))) => {
                let listing = Self::file_type(&path);
                let listing = listing.ok_or_else(|| Error::input("this is not a game file"));
                let settings = rest.get(1..).unwrap_or_default();
                listing
                    .and_then(|listing| Self::read(listing, Some(&path), settings, &typed.base))
                    .map_err(|error| error.at(path.display()))
            }
            (Err(unknown), None) => Err(typed.missing_file().unwrap_or_else(|| unknown.into())),
        })
    }

    /// The game that reads files like `path`.
    pub fn file_type(path: &Path) -> Option<&'static Listing> {
        catalog::games().find(|game| game.is_file_type && files::has_extension(path, game.name))
    }

    fn read(listing: &Listing, file: Option<&Path>, settings: &str, base: &Path) -> Result<Self> {
        let file_name = file.and_then(Path::file_name).map(OsStr::to_string_lossy);
        let mut spec = Spec::with_name(file_name.as_deref().unwrap_or(listing.name), settings)?;
        let title = spec.to_string();
        if let Some(path) = file {
            spec.settings.push((FILE_SETTING.to_owned(), files::absolute(path)?));
        }
        let values = Values::resolve(&listing.params(), &spec.settings, |_, path| {
            files::read(&base.join(path), files::DATA_FILE_MIB).map_err(|why| why.to_string())
        })?;
        listing.build(&values, 2)?;
        Ok(Self { name: listing.name.to_owned(), values, title })
    }

    /// The game of a stored league, if this arena plays it by the same rules.
    pub fn stored(league: &League) -> Result<Self> {
        Listing::find(&league.game)?;
        let game = Self::described(league);
        match (league.rules_version, game.rules_version()) {
            (then, now) if then == now => Ok(game),
            (then, now) => Err(Error::input(format!(
                "it was played under version {then} of the rules, and this arena has {now}"
            ))),
        }
    }

    /// The same whatever its rules, so only to be compared or shown. Settings that were added since
    /// then take their defaults.
    pub fn described(league: &League) -> Self {
        let params = Listing::find(&league.game).map(Listing::params).into_iter().flatten();
        let defaults = params.filter_map(|param| {
            Some((param.name, param.kind.canonical(&param.default?).ok()?.into_bytes()))
        });
        let values = defaults.chain(league.settings.clone()).collect();
        Self { name: league.game.clone(), values, title: league.title.clone() }
    }

    /// It changes whenever the same actions could give another result.
    pub(crate) fn rules_version(&self) -> u32 {
        Listing::find(&self.name).map_or(0, |listing| listing.version)
    }

    /// What a league stores of the game, where `headcount` of `roster` can share a table.
    pub(crate) fn facts(&self, roster: &[&BotRecord], headcount: usize) -> Result<GameFacts> {
        let game = self.build(2)?;
        let admitted = |seat| {
            let names = roster.iter().flat_map(|bot| &bot.games);
            names.filter(|name| game.info().admits(name, Seat::new(seat))).cloned().collect()
        };
        let settings =
            postcard::to_stdvec(&(&self.name, &self.values)).expect("they are plain bytes");
        Ok(GameFacts {
            family: game.info().family.to_owned(),
            hash: blake3::hash(&settings).to_string(),
            fewest_seats: game.info().seats(),
            most_seats: self.build(headcount)?.info().seats(),
            admitted: [0, 1].map(admitted),
        })
    }

    /// What a league's file is named for: the game, or the file that holds it.
    pub(crate) fn stem(&self) -> String {
        let name = self.title.split(':').next().unwrap_or_default();
        let name = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
        name.chars().take(40).collect()
    }

    /// Builds the game for `headcount` bots.
    pub fn build(&self, headcount: usize) -> Result<Box<dyn Game>> {
        let built = Listing::find(&self.name)?.build(&self.values, headcount);
        built.map_err(|refusal: Refusal| Error::from(refusal).at(&self.name))
    }
}
