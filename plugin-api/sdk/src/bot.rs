//! The trait that a bot implements.

use std::any::{Any, TypeId};
use std::cell::{Cell, RefCell};
use std::rc::Rc;

use crate::{Assessment, Briefing, Clock, Family, Limits, Params, Preset, Refusal, Rng, Seat};

/// A player of one family of games. The arena makes a new value for each match.
///
/// A panic in any method, or in `Drop`, costs the bot that match and nothing else.
pub trait Bot: Sized + 'static {
    /// What users type: letters, digits, `-`, `_`, `.` and `+`.
    const NAME: &'static str;

    /// One line for `arena list`.
    const ABOUT: &'static str;

    /// The games that the bot plays. By default, its whole family.
    const GAMES: &'static [&'static str] = &[<Self::Game as Family>::NAME];

    /// Whether it always plays the same match the same way. If not, the arena runs it only to play, and
    /// never to compare or to measure it.
    const REPEATABLE: bool = true;

    /// Whether its play depends on the time, as when it searches until a deadline. It is then not
    /// [repeatable](Self::REPEATABLE).
    const CLOCKED: bool = false;

    /// Whether it is to get [`Bot::brief`]. That makes its matches slower.
    const BRIEFED: bool = false;

    /// The family of games, which decides the types of the view and the action.
    type Game: Family;

    /// A struct from [`params!`](crate::params!), or `()`.
    type Params: Params;

    /// Begins a match. This counts against the start-up time, not the move time.
    ///
    /// # Errors
    /// If the parameters or the game's settings do not suit the bot. The arena asks before a league
    /// starts, and shows the reason to the user.
    fn new(setup: &Setup<'_, Self>) -> Result<Self, Refusal>;

    /// Chooses an action. Take all randomness from `rng`, so that matches can be repeated.
    fn act(
        &mut self,
        view: &<Self::Game as Family>::View<'_>,
        rng: &mut Rng,
    ) -> <Self::Game as Family>::Action;

    /// Sees how each round, hand or game ended, the last one included.
    #[inline]
    fn observe(&mut self, _view: &<Self::Game as Family>::View<'_>, _rng: &mut Rng) {
        LATEST_TO_IGNORE.set(Some(TypeId::of::<Self>()));
    }

    /// Is told the match in words, just before each [`Bot::act`], if it is [briefed](Self::BRIEFED).
    ///
    /// ```
    /// # use arena_sdk::{Action, AnyGame, Bot, Briefing, Legal, Refusal, Rng, Setup};
    /// struct Grudge(bool);
    ///
    /// impl Bot for Grudge {
    ///     const BRIEFED: bool = true;
    /// #   const NAME: &str = "grudge";
    /// #   const ABOUT: &str = "";
    /// #   type Game = AnyGame;
    /// #   type Params = ();
    /// #   fn new(_: &Setup<Self>) -> Result<Self, Refusal> { Ok(Self(false)) }
    ///
    ///     fn brief(&mut self, briefing: Briefing) {
    ///         self.0 = briefing.history.contains("defect");
    ///     }
    ///
    ///     fn act(&mut self, _: &Legal, _: &mut Rng) -> Action {
    ///         Action(self.0.into())
    ///     }
    /// }
    /// # arena_sdk::export_bots!(Grudge);
    /// # let mut table = arena_sdk::testing::Table::new(&[&ARENA_PLUGIN], "ipd:rounds=9,noise=0.3", &["grudge"; 2])?;
    /// # let own = &table.transcript(1)[0];
    /// # assert_eq!([&own[0], &own[8]], ["cooperate", "defect"]);
    /// # Ok::<(), Refusal>(())
    /// ```
    fn brief(&mut self, _briefing: Briefing) {}

    /// How likely [`Bot::act`] is to choose each action on `view`. They must add up to 1.
    ///
    /// Of a user's bot, only `arena exploit` asks this. It also asks about cards that the bot does not hold and
    /// about bets that are never made, so the answer must not change how the bot plays.
    fn probabilities(
        &mut self,
        _view: &<Self::Game as Family>::View<'_>,
    ) -> Vec<(<Self::Game as Family>::Action, f64)> {
        Vec::new()
    }

    /// Its opinion of every action of the match that has just ended, the opponent's too, in order.
    /// Only the mill fitness of `arena evolve` asks for it.
    fn assessments(&self) -> Vec<Assessment> {
        Vec::new()
    }

    /// Further bots that are this one with other parameters.
    fn presets() -> Vec<Preset> {
        Vec::new()
    }
}

thread_local! {
    /// The type whose [`Bot::observe`] was last the default one. That is the only way to tell.
    pub(crate) static LATEST_TO_IGNORE: Cell<Option<TypeId>> = const { Cell::new(None) };
}

/// What a bot is told at the start of a match.
#[non_exhaustive]
pub struct Setup<'a, B: Bot> {
    /// The game's settings.
    pub rules: &'a B::Game,
    /// The bot's parameters.
    pub params: &'a B::Params,
    /// Where the bot sits.
    pub seat: Seat,
    /// What it is allowed.
    pub limits: Limits,
    pub(crate) clock: &'a std::cell::OnceCell<Clock>,
    pub(crate) cache: &'a Cache,
}

/// At most one value of each type.
#[derive(Default)]
pub(crate) struct Cache(RefCell<Vec<Rc<dyn Any>>>);

impl Cache {
    pub(crate) fn get_or_make<T: 'static, E>(
        &self,
        make: impl FnOnce() -> Result<T, E>,
    ) -> Result<Rc<T>, E> {
        let known = self.0.borrow().iter().find_map(|value| value.clone().downcast().ok());
        if let Some(value) = known {
            return Ok(value);
        }
        let value = Rc::new(make()?);
        self.0.borrow_mut().push(value.clone());
        Ok(value)
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.borrow().is_empty()
    }
}

impl<B: Bot> Setup<'_, B> {
    /// What tells the time that is left, at any move of this match.
    pub fn clock(&self) -> Clock {
        self.clock.get_or_init(|| Clock(Rc::new(self.limits.first_move_time().into()))).clone()
    }

    /// Runs `make` the first time that this process asks for a `T`, and shares the value with the
    /// entrant's later matches in every seat. It must depend on the rules and parameters alone.
    /// Each match is a fork of that process, so it sees the value and cannot change it for the next.
    pub fn cached<T: 'static>(
        &self,
        make: impl FnOnce() -> Result<T, Refusal>,
    ) -> Result<Rc<T>, Refusal> {
        self.cache.get_or_make(make)
    }
}
