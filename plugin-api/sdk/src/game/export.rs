//! The library's side of `arena_game.h`: wraps a [`Game`] in its functions.
//!
//! Each of those may rely on the header's contract: `game` is the context that `configure` was given,
//! and a `state` was filled by `start` or `copy`.

#![expect(unsafe_code, reason = "this is the boundary with the arena")]

use std::ffi::{CString, c_void};
use std::{ptr, slice};

use arena_abi::c::{Param, Text};
pub use arena_abi::game::Library;
use arena_abi::game::{self as abi, Context, SPECTATOR, STATE_ALIGNMENT};
use arena_games::params::{Kind, ParamSpec, Values};

use super::rules::{Game, Seats, Setup};
use crate::{Action, Params, Refusal, Rng, Seat, Seed, panics};

/// What the entry point returns. The arena asks once, so it is leaked.
pub fn library<G: Game>() -> *const Library {
    const { assert!(align_of::<G>() <= STATE_ALIGNMENT, "box the fields that need more alignment") };
    panics::note_locations();
    let settings = Vec::from_iter(G::Settings::specs().into_iter().map(setting)).leak();
    let game = abi::Game {
        name: leak(G::NAME),
        about: leak(G::ABOUT),
        settings: if settings.is_empty() { ptr::null() } else { settings.as_ptr() },
        setting_count: settings.len(),
        state_size: size_of::<G>(),
        configure: Some(configure::<G>),
        start: Some(start::<G>),
        to_act: Some(to_act::<G>),
        legal: Some(legal::<G>),
        play: Some(play::<G>),
        view: Some(view::<G>),
        result: Some(result::<G>),
        name_action: Some(name_action::<G>),
        draw: Some(draw::<G>),
        copy: Some(copy::<G>),
        release: std::mem::needs_drop::<G>().then_some(release::<G>),
        play_out: Some(play_out::<G>),
        leave: Some(leave::<G>),
        scene: Some(scene::<G>),
        layout: Some(layout::<G>),
        tensor: Some(tensor::<G>),
        index: Some(index::<G>),
    };
    Box::into_raw(Box::new(Library {
        size: size_of::<Library>() as u32,
        game_size: size_of::<abi::Game>() as u32,
        param_size: size_of::<Param>() as u32,
        game: Box::into_raw(Box::new(game)),
    }))
}

/// For text that is made once, or as the game fails.
fn leak(text: &str) -> Text {
    Text(CString::new(text.replace('\0', " ")).unwrap_or_default().into_raw())
}

fn setting(spec: ParamSpec) -> Param {
    let (r#type, [min, max], options) = match spec.kind {
        Kind::Integer { min, max } => (Param::INTEGER, [min as f64, max as f64], Vec::new()),
        Kind::Real { min, max } => (Param::REAL, [min, max], Vec::new()),
        Kind::Flag => (Param::FLAG, [0.0; 2], Vec::new()),
        Kind::Choice { options } => (Param::CHOICE, [0.0; 2], options),
        Kind::Text | Kind::LargeFile => (Param::TEXT, [0.0; 2], Vec::new()),
        Kind::Secret => (Param::SECRET, [0.0; 2], Vec::new()),
        Kind::File => (Param::FILE, [0.0; 2], Vec::new()),
    };
    Param {
        name: leak(&spec.name),
        about: leak(&spec.about),
        r#type,
        flags: if spec.optional { Param::OPTIONAL } else { 0 },
        default_value: spec.default.as_deref().map_or(Text::NULL, leak),
        min,
        max,
        options: leak(&options.join(" ")),
    }
}

/// What `Context::shared` points to.
struct Shared<G: Game> {
    settings: G::Settings,
    actions: Vec<Action>,
}

/// Runs the author's code, and turns a panic into the context's failure.
///
/// # Safety
/// `game` must be a live context.
#[inline]
unsafe fn guarded<T>(game: *mut Context, failed: T, call: impl FnOnce() -> T) -> T {
    panics::contain(call).unwrap_or_else(|panic| {
        // SAFETY: the caller's promise.
        unsafe { (*game).failure = leak(&format!("it panicked: {panic}")) };
        failed
    })
}

/// Lends the context's generator, and leaves that changed if it was drawn from.
///
/// # Safety
/// `game` must be a live context.
#[inline]
unsafe fn with_chance(game: *mut Context, call: impl FnOnce(&mut Rng)) {
    // SAFETY: the caller's promise.
    unsafe {
        let given = Rng::from_seed(Seed((*game).rng));
        let mut rng = given.clone();
        guarded(game, (), || call(&mut rng));
        if rng != given {
            (*game).rng = rng.seed().0;
        }
    }
}

/// # Safety
/// `game` must be a live context, and `state` a live `G`.
unsafe fn write<G>(game: *mut Context, state: *const c_void, text: impl FnOnce(&G) -> String) {
    // SAFETY: the caller's promise.
    unsafe {
        let text = guarded(game, String::new(), || text(&*state.cast()));
        ((*game).write)(game, text.as_ptr(), text.len());
    }
}

unsafe extern "C" fn configure<G: Game>(game: *mut Context, out: *mut abi::Facts) -> Text {
    // SAFETY: the header's contract, by which the arguments have their texts and `out` is ours to fill.
    unsafe {
        if (*game).size < size_of::<Context>() {
            return leak("it needs a newer arena");
        }
        let arguments = slice::from_raw_parts((*game).arguments, (*game).argument_count).iter();
        let values = Values::from_iter(arguments.map(|given| {
            let value = slice::from_raw_parts(given.text.0.cast::<u8>(), given.length);
            (given.name.read().unwrap_or_default(), value.to_vec())
        }));
        let read = || G::Settings::read(&values).and_then(|it| Ok((G::facts(&it)?, it)));
        let (facts, settings) = match guarded(game, Err(Refusal::new("it panicked")), read) {
            Ok(both) => both,
            Err(refusal) => return leak(&refusal.to_string()),
        };
        *out = abi::Facts {
            size: (*out).size,
            seats: *facts.seats.start(),
            most_seats: *facts.seats.end(),
            least_payoff: *facts.payoffs.start(),
            most_payoff: *facts.payoffs.end(),
            zero_sum: facts.zero_sum,
            perfect_information: facts.perfect_information,
            elo: facts.elo,
            sides: leak(&facts.sides),
            cycles: facts.cycles,
            most_steps: facts.most_steps,
            step_time: facts.step_time.as_secs_f64(),
        };
        (*game).shared =
            Box::into_raw(Box::new(Shared::<G> { settings, actions: Vec::new() })).cast();
        Text::NULL
    }
}

unsafe extern "C" fn start<G: Game>(game: *mut Context, state: *mut c_void) {
    // SAFETY: the header's contract, by which `state` has the size and alignment of a `G`.
    unsafe {
        let settings = &(*(*game).shared.cast::<Shared<G>>()).settings;
        let setup = Setup { settings, seats: (*game).seats };
        with_chance(game, |rng| state.cast::<G>().write(G::new(&setup, rng)));
    }
}

unsafe extern "C" fn to_act<G: Game>(game: *mut Context, state: *const c_void) -> u32 {
    // SAFETY: the header's contract.
    unsafe { guarded(game, 0, || (*state.cast::<G>()).to_act().0) }
}

unsafe extern "C" fn legal<G: Game>(game: *mut Context, state: *const c_void, seat: usize) {
    // SAFETY: the header's contract. An `Action` is transparently a word.
    unsafe {
        let actions = &mut (*(*game).shared.cast::<Shared<G>>()).actions;
        actions.clear();
        let (position, seat) = (&*state.cast::<G>(), Seat::new(seat));
        let offer =
            |actions: &[Action]| ((*game).offer)(game, actions.as_ptr().cast(), actions.len());
        guarded(game, (), || {
            position.legal(seat, actions);
            if !has_parts(position, seat, actions) {
                return offer(actions);
            }
            for actions in parts_of(position, seat, actions) {
                let part = position.part(seat, actions[0]);
                let name =
                    position.part_name(seat, part.expect("each action of this move needs a part"));
                ((*game).begin_part)(game, name.as_ptr(), name.len());
                offer(actions);
            }
        });
    }
}

#[inline]
fn has_parts<G: Game>(position: &G, seat: Seat, legal: &[Action]) -> bool {
    legal.first().is_some_and(|&first| position.part(seat, first).is_some())
}

fn parts_of<'a, G: Game>(
    position: &G,
    seat: Seat,
    legal: &'a [Action],
) -> impl Iterator<Item = &'a [Action]> {
    legal.chunk_by(move |&a, &b| position.part(seat, a) == position.part(seat, b))
}

unsafe extern "C" fn play<G: Game>(game: *mut Context, state: *mut c_void, actions: *const u64) {
    // SAFETY: the header's contract, by which there are so many words. An `Action` is transparently one.
    unsafe {
        let actions = slice::from_raw_parts(actions.cast(), (*game).action_count);
        with_chance(game, |rng| (*state.cast::<G>()).play(actions, rng));
    }
}

unsafe extern "C" fn play_out<G: Game>(
    game: *mut Context,
    state: *mut c_void,
    most: u32,
    seed: u64,
) -> u32 {
    let (mut picker, mut chosen, mut steps) =
        (Rng::from_seed(Seed::spread(seed)), [Action(0); Seat::MAX], 0);
    // SAFETY: the header's contract.
    let (position, legal, seats) = unsafe {
        (&mut *state.cast::<G>(), &mut (*(*game).shared.cast::<Shared<G>>()).actions, (*game).seats)
    };
    let play_out = |rng: &mut Rng| {
        let mut by_part = Vec::new();
        while let Seats(all @ 1..) = position.to_act()
            && all >> seats == 0
            && steps < most
        {
            let mut acting = all;
            by_part.clear();
            while acting != 0 {
                let seat = acting.trailing_zeros() as usize;
                acting &= acting - 1;
                legal.clear();
                position.legal(Seat::new(seat), legal);
                if legal.is_empty() {
                    return;
                }
                if by_part.is_empty() {
                    if !has_parts(position, Seat::new(seat), legal) {
                        chosen[seat] = *picker.pick(legal);
                        continue;
                    }
                    by_part.extend((0..seat).filter(|it| all >> it & 1 == 1).map(|it| chosen[it]));
                }
                let parts = parts_of(position, Seat::new(seat), legal);
                by_part.extend(parts.map(|part| *picker.pick(part)));
            }
            position.play(if by_part.is_empty() { &chosen[..seats] } else { &by_part }, rng);
            steps += 1;
        }
    };
    // SAFETY: the header's contract.
    unsafe { with_chance(game, play_out) };
    steps
}

unsafe extern "C" fn view<G: Game>(game: *mut Context, state: *const c_void, seat: usize) {
    // SAFETY: the header's contract.
    unsafe { write(game, state, |state: &G| state.view(Seat::new(seat)).to_string()) }
}

unsafe extern "C" fn result<G: Game>(game: *mut Context, state: *const c_void, seat: usize) -> f64 {
    // SAFETY: the header's contract.
    unsafe { guarded(game, 0.0, || (*state.cast::<G>()).result(Seat::new(seat))) }
}

unsafe extern "C" fn name_action<G: Game>(
    game: *mut Context,
    state: *const c_void,
    seat: usize,
    action: u64,
) {
    // SAFETY: the header's contract.
    unsafe { write(game, state, |state: &G| state.name(Seat::new(seat), Action(action))) }
}

unsafe extern "C" fn draw<G: Game>(game: *mut Context, state: *const c_void, seat: usize) {
    let seat = (seat != SPECTATOR).then(|| Seat::new(seat));
    // SAFETY: the header's contract.
    unsafe { write(game, state, |state: &G| state.draw(seat).unwrap_or_default()) }
}

unsafe extern "C" fn scene<G: Game>(game: *mut Context, state: *const c_void, seat: usize) {
    let seat = (seat != SPECTATOR).then(|| Seat::new(seat));
    let json = |state: &G| state.scene(seat).map(|scene| scene.to_string()).unwrap_or_default();
    // SAFETY: the header's contract.
    unsafe { write(game, state, json) }
}

unsafe extern "C" fn layout<G: Game>(game: *mut Context) {
    // SAFETY: the header's contract.
    unsafe {
        let settings = &(*(*game).shared.cast::<Shared<G>>()).settings;
        let json =
            || G::layout(&Setup { settings, seats: (*game).seats }).map(|it| it.0.to_string());
        let json = guarded(game, None, json).unwrap_or_default();
        ((*game).write)(game, json.as_ptr(), json.len());
    }
}

unsafe extern "C" fn tensor<G: Game>(
    game: *mut Context,
    state: *const c_void,
    seat: usize,
    values: *mut f32,
    count: usize,
) {
    // SAFETY: the header's contract, by which there are so many values.
    unsafe {
        let values = slice::from_raw_parts_mut(values, count);
        guarded(game, (), || (*state.cast::<G>()).tensor(Seat::new(seat), values));
    }
}

unsafe extern "C" fn index<G: Game>(
    game: *mut Context,
    state: *const c_void,
    seat: usize,
    action: u64,
) -> usize {
    // SAFETY: the header's contract.
    unsafe {
        guarded(game, 0, || (*state.cast::<G>()).action_index(Seat::new(seat), Action(action)))
    }
}

unsafe extern "C" fn copy<G: Game>(game: *mut Context, into: *mut c_void, from: *const c_void) {
    // SAFETY: the header's contract, by which `into` has room for a `G` and holds none.
    unsafe { guarded(game, (), || into.cast::<G>().write((*from.cast::<G>()).clone())) }
}

unsafe extern "C" fn release<G: Game>(game: *mut Context, state: *mut c_void) {
    // SAFETY: the header's contract, by which the state is not used again.
    unsafe { guarded(game, (), || state.cast::<G>().drop_in_place()) }
}

unsafe extern "C" fn leave<G: Game>(game: *mut Context) {
    // SAFETY: `configure` has boxed it, and this is the last call.
    unsafe { guarded(game, (), || drop(Box::from_raw((*game).shared.cast::<Shared<G>>()))) }
}
