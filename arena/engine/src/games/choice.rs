//! A game with its settings, as data that any process can build the game from.

use std::path::Path;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use arena_core::params::{Refusal, Values};
use arena_core::referee::Abort;
use arena_core::{Game, GameTape, OpenCode, Promises, Seat, text};
use arena_games::catalog::{self, Listing};
use arena_games::generic::{Facts, GameSetup, GenericGame};
use arena_results::{BotRecord, FileHashes, GameFacts, League};
use serde::{Deserialize, Serialize};

use super::outside::{GameFiles, GameRecord, GameSource, OutsideGame};
use crate::code_files::WatchedFiles;
use crate::error::{Error, Result};
use crate::limits::Limits;
use crate::system::Grant;
use crate::worker::Code;

/// The length of a league of an outside game that declares none.
const USUAL_CYCLES: u32 = 10;

/// The steps that a search may take fill this share of a move, which leaves room for slower ones.
const SEARCH_SHARE: f64 = 1.0 / 3.0;

/// All that any process needs to build the game. A [`GameFinder`](crate::GameFinder) makes it.
#[derive(Clone, Serialize, Deserialize)]
pub struct GameChoice {
    /// Its name in the catalogue, or what an outside game calls itself.
    pub name: String,
    pub(crate) values: Values,
    /// The game as it was named, for captions.
    pub title: String,
    pub(super) outside: Option<OutsideGame>,
    /// A game that is read from a file, once this process has built it.
    #[serde(skip)]
    pub(super) built: Arc<OnceLock<Arc<dyn Game>>>,
}

impl std::fmt::Debug for GameChoice {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.title)
    }
}

/// A text file that a league has stored. In versions 1 and 2 of the format, one that is not Unicode is Latin-1.
pub(super) fn as_unicode(stored: &[u8]) -> Vec<u8> {
    let is_readable =
        str::from_utf8(stored).is_ok() || text::require_readable(&text::decode(stored)).is_ok();
    if is_readable {
        stored.to_vec()
    } else {
        String::from_iter(stored.iter().copied().map(char::from)).into()
    }
}

impl GameChoice {
    /// The game of a stored league, if this arena has it by the same rules. An outside game comes
    /// without its code.
    pub fn stored(league: &League) -> Result<Self> {
        let game = Self::described(league);
        match (&league.outside_game, &game.outside) {
            (Some(_), Some(_)) => return Ok(game),
            (Some(_), None) => return Err(Error::input("the description of its game is damaged")),
            (None, _) => Listing::find(&league.game)?,
        };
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
        let record =
            league.outside_game.as_deref().and_then(|json| serde_json::from_str(json).ok());
        let outside = record.map(|record| OutsideGame {
            record,
            source: None,
            revealed: Values::default(),
            confinement: None,
            files: None,
            tape: None,
        });
        let mut game = Self {
            name: league.game.clone(),
            values: Values::default(),
            title: league.title.clone(),
            outside,
            built: Arc::default(),
        };
        let params = game.listing().map(Listing::params).unwrap_or_default();
        let is_built_in = game.outside.is_none();
        let stored = league.settings.iter().map(|(name, value)| {
            (name.clone(), if is_built_in { as_unicode(value) } else { value.clone() })
        });
        game.values = Values::defaults(&params).with(stored);
        game
    }

    fn listing(&self) -> Option<&'static Listing> {
        Listing::find(&self.name).ok().filter(|_| self.outside.is_none())
    }

    pub(super) fn record(&self) -> Option<&GameRecord> {
        self.outside.as_ref().map(|outside| &outside.record)
    }

    /// What it is, in a line.
    pub fn about(&self) -> &str {
        let built_in = || self.listing().map_or("", |listing| listing.about);
        self.record()
            .map_or_else(built_in, |record| record.about.lines().next().unwrap_or_default())
    }

    /// Whether it is an outside game whose code, or a file that it reads, is not as it was for `earlier`.
    pub fn has_changed_since(&self, earlier: &Self) -> bool {
        let files = self.files().zip(earlier.files_read());
        self.code_hash() != earlier.code_hash() && !self.may_be(earlier)
            || files.is_some_and(|(own, then)| !own.agree_with(then))
    }

    /// Whether only its matches can tell if it is the same program as `earlier`, whose hash is of another kind.
    pub(crate) fn may_be(&self, earlier: &Self) -> bool {
        let is_program = matches!(self.source(), Some(GameSource::Program { .. }));
        is_program
            && earlier
                .record()
                .is_some_and(|it| it.files.is_none() && Some(&*it.hash) != self.code_hash())
    }

    /// Those that were stored with an outside game.
    pub(crate) fn files_read(&self) -> Option<&FileHashes> {
        self.record()?.files.as_ref()
    }

    /// Those that an outside game runs from and has read, in the process that found it.
    pub(crate) fn files(&self) -> Option<&Arc<WatchedFiles>> {
        self.outside.as_ref()?.files.as_ref()?.watched()
    }

    /// The file or folder that holds its code, if the user named one.
    pub(crate) fn path(&self) -> Option<&Path> {
        self.record()?.path.as_deref().map(Path::new)
    }

    pub(crate) fn code_hash(&self) -> Option<&str> {
        self.record().map(|record| record.hash.as_str())
    }

    /// What an outside game declares.
    pub(crate) fn declared(&self) -> Option<&Facts> {
        self.record().map(|record| &record.facts)
    }

    /// What was measured of an outside game for bots that search.
    pub(crate) fn pace(&self) -> Option<(Duration, bool)> {
        self.record().map(|record| (record.pace.step, record.pace.has_chance))
    }

    /// Takes over the pace that was measured when `earlier` was found.
    pub(crate) fn keep_pace_of(&mut self, earlier: &Self) {
        if let (Some(own), Some(earlier)) = (&mut self.outside, earlier.record()) {
            own.record.pace = earlier.pace;
        }
    }

    /// For [`League::outside_game`].
    pub(crate) fn outside_as_json(&self) -> Option<String> {
        let files = Some(self.files().map(|files| files.hashes()).unwrap_or_default());
        self.record()
            .map(|record| serde_json::json!(GameRecord { files, ..record.clone() }).to_string())
    }

    pub(crate) fn source(&self) -> Option<&GameSource> {
        self.outside.as_ref()?.source.as_ref()
    }

    /// Whether its code must have a confined process to itself.
    pub(crate) fn is_confined(&self) -> bool {
        self.outside.as_ref().is_some_and(|outside| outside.confinement.is_some())
    }

    /// The settings as its code gets them.
    pub(crate) fn revealed_values(&self) -> Values {
        let revealed = self.outside.iter().flat_map(|outside| outside.revealed.iter());
        self.values.with(revealed.map(|(name, value)| (name.to_owned(), value.to_vec())))
    }

    /// Has it load its library from where this process has that.
    pub(crate) fn load_from(&mut self, code: &Code) {
        self.outside.iter_mut().for_each(|it| it.source = Some(GameSource::Library(code.clone())));
    }

    /// Fails if an outside game's files are no longer what was described.
    pub(crate) fn verify(&self) -> Result<()> {
        self.files().map_or(Ok(()), |files| files.verify_code())
    }

    /// The game as a bot's own process may have it, and what that must be able to read. It gets an
    /// outside game's code only to look ahead in, and only if that is a library which is not confined.
    pub(crate) fn for_a_bot(&self) -> (Self, Vec<Grant>) {
        let (mut game, mut grants) = (self.clone(), Vec::new());
        if let Some(outside) = &mut game.outside {
            outside.revealed = Values::default();
            let is_open = outside.record.facts.perfect_information && outside.confinement.is_none();
            outside
                .source
                .take_if(|source| !is_open || matches!(source, GameSource::Program { .. }));
            match (&outside.source, outside.files.as_deref()) {
                (None, _) => game.values = Values::default(),
                (_, Some(GameFiles::Library(file))) => grants.clone_from(&file.grants),
                _ => {}
            }
        }
        (game, grants)
    }

    /// The same game, which does what `tape` says instead of running its code.
    pub(crate) fn taped(&self, tape: GameTape) -> Self {
        let mut game = self.clone();
        game.outside.iter_mut().for_each(|it| (it.source, it.tape) = (None, Some(tape.clone())));
        game
    }

    /// It changes whenever the same actions could give another result. An outside game has a hash instead.
    pub(crate) fn rules_version(&self) -> u32 {
        self.listing().map_or(0, |listing| listing.version)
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

    pub(crate) fn promises(&self, headcount: usize) -> Option<Promises> {
        self.declared().map(|facts| facts.promises(headcount))
    }

    /// Builds the game for `headcount` bots. It runs no outside code, so an outside game that is built
    /// this way has its facts and notation, and plays only from a tape.
    pub fn build(&self, headcount: usize) -> Result<Arc<dyn Game>> {
        self.build_with(headcount, Limits::default(), self.without_code())
    }

    pub(super) fn without_code(&self) -> OpenCode {
        let tape = self.outside.as_ref().and_then(|outside| outside.tape.clone());
        let missing = || Abort::from(Error::input("the game's side of the match was not recorded"));
        Arc::new(move || tape.clone().map(GameTape::play_back).ok_or_else(missing))
    }

    /// Builds it for bots under `limits`. An outside game calls `open` when it needs its code.
    pub(crate) fn build_with(
        &self,
        headcount: usize,
        limits: Limits,
        open: OpenCode,
    ) -> Result<Arc<dyn Game>> {
        let Some(GameRecord { about, facts, settings, pace, .. }) = self.record() else {
            let built = self.build_listed(Listing::find(&self.name)?, headcount);
            return built.map_err(|refusal| Error::from(refusal).at(&self.name));
        };
        let setup = GameSetup {
            name: &self.name,
            about,
            is_name_free: !catalog::is_reserved(&self.name),
            facts,
            settings: &serde_json::from_str(settings).unwrap_or_default(),
            headcount,
            cycles: USUAL_CYCLES,
            has_chance: pace.has_chance,
            step_budget: (limits.planned_move_time().div_duration_f64(pace.step) * SEARCH_SHARE)
                as u32,
        };
        Ok(Arc::new(GenericGame::new(setup, open)))
    }

    /// A file may take seconds to read, and has the same seats for any `headcount`.
    pub(super) fn build_listed(
        &self,
        listing: &Listing,
        headcount: usize,
    ) -> Result<Arc<dyn Game>, Refusal> {
        if let Some(game) = self.built.get() {
            return Ok(game.clone());
        }
        let game = listing.build(&self.values, headcount)?.into();
        Ok(if listing.is_file_type { self.built.get_or_init(|| game).clone() } else { game })
    }
}
