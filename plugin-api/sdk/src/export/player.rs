//! Makes and calls a [`Bot`], whatever boundary it is behind.

use std::any::TypeId;
use std::cell::{OnceCell, RefCell};
use std::rc::Rc;
use std::time::Duration;

use arena_games::look_ahead::LookAhead;
use arena_games::params::Values;
use arena_games::{Malformed, Seed, Word};

use crate::bot::{Cache, LATEST_TO_IGNORE};
use crate::habits::Habits;
use crate::{
    Action, Assessment, Bot, Clock, Family, Legal, Limits, Params, Refusal, Rng, Seat, Setup,
    briefing, panics, probabilities,
};

/// What an entrant plays under.
pub(super) struct Terms<'a> {
    pub(super) family: &'a str,
    pub(super) rules: &'a [Word],
    pub(super) limits: Limits,
}

/// Decodes rules, unless they are the ones that were decoded last. An evolution enters thousands of
/// bots in one game.
fn shared_rules<F: Family>(family: &str, words: &[Word]) -> Result<Rc<F>, Malformed> {
    thread_local! { static LATEST: RefCell<(String, Vec<Word>, Cache)> = RefCell::default(); }
    LATEST.with_borrow_mut(|latest| {
        if (latest.0.as_str(), latest.1.as_slice()) != (family, words) {
            *latest = (family.to_owned(), words.to_vec(), Cache::default());
        }
        latest.2.get_or_make(|| F::decode(family, words))
    })
}

pub(super) struct BotFactory<B: Bot> {
    rules: Rc<B::Game>,
    params: B::Params,
    limits: Limits,
    cache: Cache,
}

/// The host drops a factory between matches, where a panic would be nobody's fault.
impl<B: Bot> Drop for BotFactory<B> {
    fn drop(&mut self) {
        let cache = std::mem::take(&mut self.cache);
        panics::contain(|| drop(cache)).ok();
    }
}

impl<B: Bot> BotFactory<B> {
    pub(super) fn new(
        Terms { family, rules, limits }: Terms<'_>,
        values: &Values,
    ) -> Result<Self, Refusal> {
        if !B::Game::reads(family) {
            let written_for = B::Game::NAME;
            return Err(Refusal::new(format!("it is written for {written_for}, not {family}")));
        }
        let rules = shared_rules(family, rules).map_err(Refusal::new)?;
        Ok(Self { rules, limits, params: B::Params::read(values)?, cache: Cache::default() })
    }

    pub(super) fn player(&self, seat: u32, seed: Seed) -> Result<BotPlayer<B>, Refusal> {
        let (Self { rules, params, limits, cache }, clock) = (self, OnceCell::new());
        let seat = Seat::new(seat as usize);
        let setup = Setup { rules: &**rules, params, seat, limits: *limits, clock: &clock, cache };
        Ok(BotPlayer {
            bot: Some(B::new(&setup)?),
            clock: clock.into_inner(),
            habits: Habits { caches: !cache.is_empty(), ignores_endings: false },
            rules: rules.clone(),
            memory: Default::default(),
            seat,
            rng: Rng::from_seed(seed),
            failure: String::new(),
        })
    }
}

/// A call that returns `None` has failed, and `failure` says why.
pub(super) struct BotPlayer<B: Bot> {
    /// `None` once the match is finished.
    bot: Option<B>,
    rules: Rc<B::Game>,
    memory: <B::Game as Family>::Memory,
    seat: Seat,
    rng: Rng,
    /// If the bot has asked for it.
    clock: Option<Clock>,
    pub(super) habits: Habits,
    pub(super) failure: String,
}

impl<B: Bot> BotPlayer<B> {
    #[inline]
    pub(super) fn choose(&mut self, view: &[Word], legal: &[[Word; 2]]) -> Option<Action> {
        self.show(view, legal, |bot, view, rng| bot.act(view, rng).into())
    }

    #[inline]
    pub(super) fn show_ending(&mut self, view: &[Word]) -> Option<()> {
        let shown = self.show(view, &[], B::observe);
        self.habits.ignores_endings = LATEST_TO_IGNORE.get() == Some(TypeId::of::<B>());
        shown
    }

    pub(super) fn drop_bot(&mut self) -> Option<()> {
        let bot = self.bot.take();
        panics::contain(|| drop(bot)).map_err(|panic| self.failure = panic).ok()
    }

    pub(super) fn attach(&mut self, arena: Rc<dyn LookAhead>) {
        // The bot's own generator is left as it was.
        B::Game::attach(&mut self.memory, &arena, self.rng.clone().bits());
    }

    pub(super) fn set_clock(&self, left: Duration) {
        self.clock.iter().for_each(|clock| clock.0.set(left));
    }

    /// The inner `None` means that `id` is no question to a bot.
    pub(super) fn answer(&mut self, id: &str, input: &[u8]) -> Option<Option<Vec<u8>>> {
        let answer = match id {
            probabilities::EXTENSION => probabilities::answer(input, |view, legal| {
                self.show(view, legal.as_words(), |bot, view, _| {
                    let all = bot.probabilities(view).into_iter();
                    all.map(|(action, share)| (action.into(), share)).collect()
                })
            }),
            Assessment::EXTENSION => {
                let all = panics::contain(|| self.bot.as_ref().map(B::assessments));
                let all = all.map_err(|panic| self.failure = panic).ok()?;
                Some(Assessment::encode(all.unwrap_or_default()))
            }
            briefing::EXTENSION if B::BRIEFED => {
                let bot = self.bot.as_mut().filter(|_| !input.is_empty());
                let told = panics::contain(|| bot.map(|bot| bot.brief(briefing::read(input))));
                told.map_err(|panic| self.failure = panic).ok().map(|_| briefing::WANTED.into())
            }
            _ => return Some(None),
        };
        answer.map(Some)
    }

    #[inline]
    fn show<T>(
        &mut self,
        words: &[Word],
        legal: &[[Word; 2]],
        call: impl FnOnce(&mut B, &<B::Game as Family>::View<'_>, &mut Rng) -> T,
    ) -> Option<T> {
        let answer = panics::contain(|| {
            let view = self.rules.view(&mut self.memory, self.seat, words, Legal::new(legal));
            view.map(|view| self.bot.as_mut().map(|bot| call(bot, &view, &mut self.rng)))
        });
        self.failure = match answer {
            Ok(Ok(answer)) => return answer,
            Ok(Err(malformed)) => malformed.to_string(),
            Err(panic) => panic,
        };
        None
    }
}

/// A match that is abandoned is never finished.
impl<B: Bot> Drop for BotPlayer<B> {
    fn drop(&mut self) {
        self.drop_bot();
    }
}
