//! The boundary of a WebAssembly module, whose contract is `docs/reference/module-interface.md`.
//!
//! What every move passes through is `#[inline]`, and so is optimised with the bot's own crate.

use std::cell::{Cell, RefCell};
use std::hash::RandomState;
use std::rc::Rc;
use std::time::Duration;

use arena_games::look_ahead::{LookAhead, Outlook, Slot};
use arena_games::words::Reader;
use arena_games::{Malformed, Seed, Word};

use super::player::{BotFactory, BotPlayer, Terms};
use super::{Exported, enter_bot, list_bots};
use crate::imports::{self, fail};
use crate::module::{self, Entry};
use crate::{Action, Bot, Family, Refusal, Seat, panics};

/// Exports `$bots`, which implements [`Bots`](super::Bots).
#[doc(hidden)]
#[macro_export]
macro_rules! __export {
    ($bots:ty) => {
        const _: () = {
            use $crate::private::{self as sdk, Bots as _};

            #[unsafe(no_mangle)]
            extern "C" fn arena_v1_manifest() {
                sdk::manifest(<$bots>::bots, <$bots>::VERSION);
            }
            #[unsafe(no_mangle)]
            extern "C" fn arena_v1_buffer(words: usize) -> *mut u64 {
                sdk::buffer(words)
            }
            #[unsafe(no_mangle)]
            extern "C" fn arena_v1_enter(_words: usize) {
                sdk::enter(<$bots>::bots);
            }
            #[unsafe(no_mangle)]
            extern "C" fn arena_v1_start(seat: u32, a: u64, b: u64, c: u64, d: u64) -> u32 {
                sdk::start(seat, [a, b, c, d])
            }
            #[unsafe(no_mangle)]
            extern "C" fn arena_v1_act(words: usize, ranges: usize, nanoseconds: u64) -> u64 {
                sdk::act(words, ranges, nanoseconds)
            }
            #[unsafe(no_mangle)]
            extern "C" fn arena_v1_observe(words: usize) -> u32 {
                sdk::observe(words).into()
            }
            #[unsafe(no_mangle)]
            extern "C" fn arena_v1_extension(input: usize, id: usize) -> u32 {
                sdk::extension(input, id).into()
            }
            #[unsafe(no_mangle)]
            extern "C" fn arena_v1_finish() {
                sdk::finish();
            }
        };
    };
}

fn or_refuse<T>(made: Result<T, Refusal>) -> Option<T> {
    made.map_err(|it| it.to_string()).inspect_err(|it| imports::refuse(it.as_ptr(), it.len())).ok()
}

pub(super) type AnyFactory = Box<dyn Fn(u32, Seed) -> Result<(Box<dyn AnyPlayer>, u32), Refusal>>;

/// The factory also returns the flags of `arena_v1_start`.
pub(super) fn erase<B: Bot>(factory: BotFactory<B>) -> AnyFactory {
    Box::new(move |seat, seed| {
        let mut player = factory.player(seat, seed)?;
        player.attach(Rc::new(Arena::default()));
        let flags = u32::from(player.habits.caches) * module::HAS_CACHED
            + u32::from(!B::Game::READS_DATA) * module::IGNORES_OUTSIDE_VIEWS;
        Ok((Box::new(player), flags))
    })
}

pub(super) trait AnyPlayer {
    fn act(&mut self, view: &[Word], legal: &[[Word; 2]], time_left: Duration) -> Action;
    /// Returns whether it wants further endings.
    fn observe(&mut self, view: &[Word]) -> bool;
    fn extension(&mut self, id: &str, input: &[u8]) -> Option<Vec<u8>>;
}

impl<B: Bot> AnyPlayer for BotPlayer<B> {
    fn act(&mut self, view: &[Word], legal: &[[Word; 2]], time_left: Duration) -> Action {
        self.set_clock(time_left);
        self.choose(view, legal).unwrap_or_else(|| fail(&self.failure))
    }

    fn observe(&mut self, view: &[Word]) -> bool {
        self.show_ending(view).unwrap_or_else(|| fail(&self.failure));
        !self.habits.ignores_endings
    }

    fn extension(&mut self, id: &str, input: &[u8]) -> Option<Vec<u8>> {
        self.answer(id, input).unwrap_or_else(|| fail(&self.failure))
    }
}

/// An instance has one entrant, and one player at a time.
struct Instance {
    buffer: Vec<Word>,
    factory: Option<AnyFactory>,
    player: Option<Box<dyn AnyPlayer>>,
}

thread_local! {
    static INSTANCE: RefCell<Instance> =
        const { RefCell::new(Instance { buffer: Vec::new(), factory: None, player: None }) };
}

#[inline]
fn with_player<T>(call: impl FnOnce(&mut dyn AnyPlayer, &[Word]) -> T) -> T {
    INSTANCE.with_borrow_mut(|Instance { buffer, player, .. }| {
        call(player.as_deref_mut().expect("the match has started"), buffer)
    })
}

/// `arena_v1_manifest`
pub fn manifest(bots: fn() -> Vec<Exported>, version: &str) {
    panics::note_locations();
    let json = list_bots(bots(), version).unwrap_or_else(|why| fail(&why.to_string()));
    imports::answer(json.as_ptr(), json.len());
}

/// `arena_v1_buffer`
#[inline]
pub fn buffer(words: usize) -> *mut Word {
    INSTANCE.with_borrow_mut(|instance| {
        instance.buffer = vec![0; words];
        instance.buffer.as_mut_ptr()
    })
}

/// `arena_v1_enter`
pub fn enter(bots: fn() -> Vec<Exported>) {
    panics::note_locations();
    // The keys of hash maps are drawn once. They are no reason to repeat the set-up for each match.
    std::hint::black_box(RandomState::new());
    imports::drew_chance(0);
    let words = INSTANCE.with_borrow_mut(|instance| std::mem::take(&mut instance.buffer));
    let read = |malformed: Malformed| Refusal::new(malformed);
    let factory = Entry::read(Reader::view(&words)).map_err(read).and_then(|entry| {
        let Entry { bot, family, rules, values, limits } = entry;
        enter_bot(bots(), &bot, values, Terms { family: &family, rules, limits })
    });
    INSTANCE.with_borrow_mut(|instance| instance.factory = or_refuse(factory));
}

/// `arena_v1_start`
pub fn start(seat: u32, seed: [u64; 4]) -> u32 {
    INSTANCE.with_borrow_mut(|instance| {
        let factory = instance.factory.as_ref().expect("the bot has been entered");
        let (player, flags) = or_refuse(factory(seat, Seed(seed))).unzip();
        instance.player = player;
        flags.unwrap_or_default()
    })
}

/// `arena_v1_act`
#[inline]
pub fn act(words: usize, ranges: usize, nanoseconds: u64) -> Word {
    with_player(|player, buffer| {
        let (view, rest) = buffer.split_at(words);
        player.act(view, &rest.as_chunks().0[..ranges], Duration::from_nanos(nanoseconds)).0
    })
}

/// `arena_v1_observe`
#[inline]
pub fn observe(words: usize) -> bool {
    with_player(|player, buffer| player.observe(&buffer[..words]))
}

/// `arena_v1_extension`
#[inline]
pub fn extension(input: usize, id: usize) -> bool {
    let answer = with_player(|player, buffer| {
        let bytes = module::bytes_of(&buffer[..(input + id).div_ceil(size_of::<Word>())]);
        player.extension(&String::from_utf8_lossy(&bytes[input..][..id]), &bytes[..input])
    });
    answer.inspect(|bytes| imports::answer(bytes.as_ptr(), bytes.len())).is_some()
}

/// `arena_v1_finish`
pub fn finish() {
    drop(INSTANCE.with_borrow_mut(|instance| instance.player.take()));
}

/// A search asks for a position's actions just after its outlook, and one call gives both.
#[derive(Default)]
struct Arena {
    /// The copy whose actions these are, until any position changes.
    latest: Cell<Option<Slot>>,
    actions: RefCell<Vec<Action>>,
}

#[expect(unsafe_code, reason = "this is the boundary with the arena")]
impl LookAhead for Arena {
    #[inline]
    fn copy(&self, from: Slot) -> Slot {
        self.latest.set(None);
        Slot(imports::copy(from.0))
    }

    #[inline]
    fn restore(&self, into: Slot, from: Slot) {
        self.latest.set(None);
        imports::restore(into.0, from.0);
    }

    #[inline]
    fn release(&self, slot: Slot) {
        imports::release(slot.0);
    }

    #[inline]
    fn outlook(&self, slot: Slot) -> Outlook {
        let (mut packed, mut actions) = (0, self.actions.borrow_mut());
        actions.clear();
        // SAFETY: the interface's contract, and an `Action` is transparently a word.
        unsafe {
            imports::append(&mut actions, 0, |at, room| {
                packed = imports::outlook(slot.0, at, room);
                (packed >> 32) as usize
            });
        }
        self.latest.set(Some(slot).filter(|&slot| slot != Slot::PRESENT));
        let seat = (packed & module::IS_OVER == 0).then(|| Seat::new(usize::from(packed as u8)));
        Outlook { seat, had_chance: packed & module::HAD_CHANCE != 0 }
    }

    #[inline]
    fn actions(&self, slot: Slot, actions: &mut Vec<Action>) {
        if self.latest.get() != Some(slot) {
            self.outlook(slot);
        }
        actions.extend_from_slice(&self.actions.borrow());
    }

    #[inline]
    fn payoff(&self, slot: Slot, seat: Seat) -> f64 {
        imports::payoff(slot.0, seat.index())
    }

    #[inline]
    fn play(&self, slot: Slot, action: Action, seed: u64) {
        self.latest.set(None);
        imports::play(slot.0, action.0, seed);
    }

    #[inline]
    fn play_out(&self, slot: Slot, most: u32, seed: u64) -> u32 {
        self.latest.set(None);
        imports::play_out(slot.0, most, seed)
    }

    #[inline]
    fn view(&self, slot: Slot, seat: Seat) -> Vec<Word> {
        let mut words = Vec::new();
        // SAFETY: the interface's contract.
        unsafe {
            imports::append(&mut words, 512, |at, room| {
                imports::view(slot.0, seat.index(), at, room)
            })
        };
        words
    }
}
