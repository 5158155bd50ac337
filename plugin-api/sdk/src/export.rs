//! The library's side of the binary interface: wraps a [`Bot`] in the ABI's traits.

use std::any::TypeId;
use std::cell::{OnceCell, RefCell};
use std::marker::PhantomData;
use std::rc::Rc;

use abi_stable::sabi_trait::TD_Opaque;
use abi_stable::std_types::{RErr, ROk, RResult, RSlice, RStr, RString, RVec};
use arena_abi::c::Host;
use arena_abi::{
    Entry, Export, Factory, FactoryBox, Failure, Player, PlayerBox, Plugin, Reply, Status,
};
use arena_games::look_ahead::LookAhead;
use arena_games::params::Values;
use arena_games::{Malformed, Seed, Word};

use crate::bot::{Cache, LATEST_TO_IGNORE};
use crate::habits::{self, Habits};
use crate::look_ahead::ArenaHost;
use crate::manifest::{BotInfo, Manifest};
use crate::{
    Assessment, Bot, Clock, Family, Legal, Limits, Params, Preset, Refusal, Rng, Seat, Setup,
    panics, probabilities,
};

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
    enter: fn(&Entry<'_>, &Values) -> Result<FactoryBox, Refusal>,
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
        Self { info, fixed, enter: BotFactory::<B>::enter }
    }
}

/// The ABI's root for the library `L`.
pub struct Root<L>(PhantomData<L>);

impl<L: Bots> Export for Root<L> {
    const PLUGIN: Plugin = Plugin { manifest: manifest::<L>, enter: enter::<L> };
}

extern "C" fn manifest<L: Bots>() -> RResult<RString, Failure> {
    list_bots(L::bots, L::VERSION)
}

extern "C" fn enter<L: Bots>(entry: &Entry<'_>) -> RResult<FactoryBox, Failure> {
    enter_bot(L::bots, entry)
}

// These two are not generic, so that a bot's crate need not compile them.
fn list_bots(bots: fn() -> Vec<Exported>, version: &str) -> RResult<RString, Failure> {
    guarded(|| {
        let versioned = |bot: Exported| BotInfo { version: version.to_owned(), ..bot.info };
        let manifest = Manifest { bots: bots().into_iter().map(versioned).collect() };
        serde_json::to_string(&manifest).map(RString::from).map_err(Refusal::new)
    })
}

fn enter_bot(bots: fn() -> Vec<Exported>, entry: &Entry<'_>) -> RResult<FactoryBox, Failure> {
    guarded(|| {
        let bot = bots().into_iter().find(|bot| bot.info.name == entry.bot.as_str());
        let bot = bot.ok_or_else(|| Refusal::new(format!("no bot is named `{}`", entry.bot)))?;
        let given = entry.arguments.iter().map(|given| (given.name.into(), given.value.to_vec()));
        let fixed = bot.fixed.into_iter().map(|(name, value)| (name, value.into_bytes()));
        (bot.enter)(entry, &given.chain(fixed).collect())
    })
}

/// Runs author's code that may refuse or panic.
fn guarded<T>(call: impl FnOnce() -> Result<T, Refusal>) -> RResult<T, Failure> {
    panics::note_locations();
    let failure = |status, message: String| Failure { status, message: message.into() };
    panics::contain(call)
        .map_err(|panic| failure(Status::FAILED, panic))
        .and_then(|made| made.map_err(|refusal| failure(Status::REFUSED, refusal.to_string())))
        .into()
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

struct BotFactory<B: Bot> {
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
    fn enter(entry: &Entry<'_>, values: &Values) -> Result<FactoryBox, Refusal> {
        let family = entry.family.as_str();
        if !B::Game::reads(family) {
            let written_for = B::Game::NAME;
            return Err(Refusal::new(format!("it is written for {written_for}, not {family}")));
        }
        let rules = shared_rules(family, &entry.rules).map_err(Refusal::new)?;
        let limits =
            Limits::from_argument(values.iter().find(|it| it.0 == Limits::ARGUMENT).map(|it| it.1));
        let factory =
            Self { rules, limits, params: B::Params::read(values)?, cache: Cache::default() };
        Ok(FactoryBox::from_value(factory, TD_Opaque))
    }
}

impl<B: Bot> Factory for BotFactory<B> {
    fn create(&mut self, seat: u32, seed: &[u64; 4]) -> RResult<PlayerBox, Failure> {
        guarded(|| {
            let (Self { rules, params, limits, cache }, clock) = (&*self, OnceCell::new());
            let seat = Seat::new(seat as usize);
            let player = BotPlayer {
                bot: Some(B::new(&Setup {
                    rules: &**rules,
                    params,
                    seat,
                    limits: *limits,
                    clock: &clock,
                    cache,
                })?),
                clock: clock.into_inner(),
                habits: Habits { caches: !cache.is_empty(), ignores_endings: false },
                rules: rules.clone(),
                memory: Default::default(),
                seat,
                rng: Rng::from_seed(Seed(*seed)),
                failure: String::new(),
            };
            Ok(PlayerBox::from_value(player, TD_Opaque))
        })
    }
}

struct BotPlayer<B: Bot> {
    /// `None` once the match is finished.
    bot: Option<B>,
    rules: Rc<B::Game>,
    memory: <B::Game as Family>::Memory,
    seat: Seat,
    rng: Rng,
    /// If the bot has asked for it.
    clock: Option<Clock>,
    habits: Habits,
    failure: String,
}

impl<B: Bot> BotPlayer<B> {
    /// Shows the bot a view. `None` means that it failed, and `self.failure` says why.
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

/// A match that is abandoned never reaches `finish`.
impl<B: Bot> Drop for BotPlayer<B> {
    fn drop(&mut self) {
        self.finish();
    }
}

impl<B: Bot> Player for BotPlayer<B> {
    fn act(&mut self, view: RSlice<'_, u64>, legal: RSlice<'_, [u64; 2]>) -> Reply {
        match self.show(&view, &legal, |bot, view, rng| bot.act(view, rng).into()) {
            Some(action) => Reply { status: Status::OK, action: action.0 },
            None => Reply { status: Status::FAILED, action: 0 },
        }
    }

    fn observe(&mut self, view: RSlice<'_, u64>) -> Status {
        let status = self.show(&view, &[], B::observe).map_or(Status::FAILED, |()| Status::OK);
        self.habits.ignores_endings = LATEST_TO_IGNORE.get() == Some(TypeId::of::<B>());
        status
    }

    fn finish(&mut self) -> Status {
        let bot = self.bot.take();
        let Err(panic) = panics::contain(|| drop(bot)) else { return Status::OK };
        self.failure = panic;
        Status::FAILED
    }

    fn explain(&self) -> RString {
        self.failure.as_str().into()
    }

    fn extension(&mut self, id: RStr<'_>, input: RSlice<'_, u8>) -> RResult<RVec<u8>, Failure> {
        #[expect(unsafe_code, reason = "the input holds addresses")]
        // SAFETY: it is the input of that extension.
        let host = (id == Host::EXTENSION).then(|| unsafe { ArenaHost::read(&input) });
        if let Some(host) = host.flatten() {
            // The bot's own generator is left as it was.
            let (host, seed) = (Rc::new(host) as Rc<dyn LookAhead>, self.rng.clone().bits());
            B::Game::attach(&mut self.memory, &host, seed);
            return ROk(vec![B::Game::READS_DATA.into()].into());
        }
        if id == habits::EXTENSION {
            return ROk(self.habits.write().into());
        }
        if id == Clock::EXTENSION {
            self.clock.iter().zip(Clock::read(&input)).for_each(|(clock, left)| clock.0.set(left));
            return ROk(RVec::new());
        }
        if id == probabilities::EXTENSION {
            let answer = probabilities::answer(&input, |view, legal| {
                self.show(view, legal.as_words(), |bot, view, _| {
                    let all = bot.probabilities(view).into_iter();
                    all.map(|(action, share)| (action.into(), share)).collect()
                })
            });
            let failure = || Failure { status: Status::FAILED, message: self.explain() };
            return answer.map(RVec::from).ok_or_else(failure).into();
        }
        if id != Assessment::EXTENSION {
            return RErr(Failure {
                status: Status::UNSUPPORTED,
                message: format!("no `{id}` here").into(),
            });
        }
        guarded(|| {
            Ok(Assessment::encode(self.bot.as_ref().map(B::assessments).unwrap_or_default()).into())
        })
    }
}
