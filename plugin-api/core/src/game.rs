//! What a game provides to the host: its rules, its notation, its tensors, and any optional abilities.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::player::{Abort, Player, Stop};
use crate::tensors::Tensors;
use crate::{
    Action, Counters, Info, Malformed, Notation, Rng, Seat, Seed, SharedPositions, State, Word,
};

/// A game with its settings. Whatever has the four parts is one.
pub trait Game: Rules + Notation + Tensors + Abilities + Send + Sync {}

impl<G: Rules + Notation + Tensors + Abilities + Send + Sync> Game for G {}

/// All that the referee needs of a game.
pub trait Rules {
    /// What the host needs to know.
    fn info(&self) -> &Info;

    /// The game that these are the rules of.
    fn game(&self) -> &dyn Game;

    /// The settings, in the family's encoding.
    fn rules(&self) -> &[Word];

    /// Begins a match. All its chance follows from `deal`, and as far as possible not from the
    /// play, so that different seat orders meet the same luck.
    fn start(&self, deal: Seed) -> Box<dyn State + '_>;
}

/// What only some games can do. Every method has a default for those that cannot.
pub trait Abilities: Rules {
    /// The parts that a bot may be given, which `arena evolve` breeds apart. By default these are the
    /// sides, or else one part with no name.
    fn roles(&self) -> Vec<Role> {
        let sides = &self.info().sides;
        if sides.is_empty() {
            return vec![Role { name: String::new(), seat: None }];
        }
        Seat::all(sides.len())
            .zip(sides)
            .map(|(seat, name)| Role { name: name.clone(), seat: Some(seat) })
            .collect()
    }

    /// The name of the role that `seat` has on `deal`.
    fn role(&self, _deal: Seed, seat: Seat) -> String {
        self.info().sides.get(seat.index()).cloned().unwrap_or_default()
    }

    /// The extension of the standard file in which the game can record a match, if it has one.
    fn record_format(&self) -> Option<&'static str> {
        None
    }

    /// One [`Record`](crate::JournalEvent::Record) of the match `id`, as the `number`th part of a file of many matches.
    fn record_among_others(&self, part: &str, _number: u64, _id: &str) -> String {
        part.to_owned()
    }

    /// Adds to a seat's `counters` for a round, hand or game whose end it has been shown as `view`.
    /// `earlier` is the end of the one before. Only a caller who wants the counters pays for them.
    fn count(
        &self,
        _seat: Seat,
        _earlier: Option<&[Word]>,
        _view: &[Word],
        _counters: &mut Counters,
    ) -> Result<(), Malformed> {
        Ok(())
    }

    /// The positions of this thread's matches, if the game's own code keeps them.
    fn positions(&self) -> Option<SharedPositions> {
        None
    }

    /// Answers a program's question of the kind `ask`, or says why it makes no sense. `None` if the
    /// game does not know that kind.
    fn answer(
        &self,
        _ask: &str,
        _question: &Map<String, Value>,
        _rng: &mut Rng,
    ) -> Option<Result<Value, String>> {
        None
    }

    /// Estimates what a best response would win against a bot, by questioning players that `sit`
    /// makes of it, at most `most_questions` times. `None` if the game has no way to tell.
    fn exploitability(
        &self,
        _seed: Seed,
        _most_questions: u32,
        _sit: &mut Sit<'_>,
    ) -> Result<Option<f64>, Stop> {
        Ok(None)
    }

    /// The same, exactly, by the [probabilities](Player::probabilities) that the bot reports. `None` if it
    /// reports none, or the game has no way to tell.
    fn exact_exploitability(&self, _seed: Seed, _sit: &mut Sit<'_>) -> Result<Option<f64>, Stop> {
        Ok(None)
    }

    /// The same for a bot that cannot be questioned, from `decisions` that it has made: each a view and its
    /// action. `None` if the game has no way to tell.
    fn observed_exploitability(
        &self,
        _decisions: &[(Seat, Vec<Word>, Action)],
    ) -> Option<ObservedExploitability> {
        None
    }

    /// The setting that counts a match's hands, if each is dealt afresh and is a whole game.
    fn hands_setting(&self) -> Option<&'static str> {
        None
    }

    /// Draws the present position for `seat`, whose latest view is `view`. `None` if [`Notation::draw`] leaves
    /// nothing to the commentary, and so does that.
    fn render(
        &self,
        _seat: Seat,
        _view: &[Word],
        _names: &[String],
    ) -> Option<Result<String, Abort>> {
        None
    }

    /// Plays so many `units` in each of its styles of local best response, against a bot that
    /// reports its [probabilities](Player::probabilities). Empty if the game has no such response.
    fn local_responses(
        &self,
        _seed: Seed,
        _units: u32,
        _sit: &mut Sit<'_>,
    ) -> Result<Vec<LocalResponse>, Stop> {
        Ok(Vec::new())
    }

    /// The same rules, whose slower matches also give each seat's [luck](crate::SeatOutcome::luck).
    /// `None` if the game cannot weigh that kind.
    fn weighing_luck(&self, _: Weighing) -> Option<Variant<'_>> {
        None
    }
}

/// Which luck is weighed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Weighing {
    /// What the game deals.
    Deal,
    /// That, and the chance in the choices of [candid](Player::is_candid) players.
    DealAndChoices,
}

/// A game whose matches are run in another way.
pub struct Variant<'a> {
    /// The game.
    pub game: &'a dyn Game,
    /// In place of its [`Rules::start`].
    pub start: Box<dyn Fn(Seed) -> Box<dyn State + 'a> + 'a>,
}

impl Rules for Variant<'_> {
    fn info(&self) -> &Info {
        self.game.info()
    }

    fn game(&self) -> &dyn Game {
        self.game
    }

    fn rules(&self) -> &[Word] {
        self.game.rules()
    }

    fn start(&self, deal: Seed) -> Box<dyn State + '_> {
        (self.start)(deal)
    }
}

/// What one style of local best response has won from a bot.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LocalResponse {
    /// A few words on how it plays.
    pub style: String,
    /// Its mean per unit.
    pub payoff: f64,
}

/// What a best response would win against the frequencies with which a bot has played.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct ObservedExploitability {
    /// A response to half of the decisions wins this against the other half, so it errs low.
    pub low: f64,
    /// A response to all of them also gains from their noise, so it errs high.
    pub high: f64,
    /// The information sets that the bot's observed play can reach.
    pub sets: usize,
    /// Those of them that it was never seen at. It is taken to choose evenly there.
    pub unseen: usize,
}

/// A part that a bot may be given, such as a side or a character.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Role {
    /// What it is called.
    pub name: String,
    /// The one seat that can have it, if not any.
    pub seat: Option<Seat>,
}

/// Makes a fresh player of one bot, for a seat and with a seed.
pub type Sit<'a> = dyn FnMut(Seat, Seed) -> Result<Box<dyn Player + 'a>, Stop> + 'a;
