//! Runs a game's library in this process. Its context and states never move, and are reached only
//! through raw pointers, since it may keep their addresses.

use std::cell::UnsafeCell;
use std::ffi::c_void;
use std::{mem, ptr, slice};

use arena_abi::c::{self, Text};
use arena_abi::game::{self, Context, SPECTATOR};
use arena_games::game_code::{Actions, Change, GameCode, GameFailure, Parts, Status};
use arena_games::generic::ViewText;
use arena_games::look_ahead::Slot;
use arena_games::params::Values;
use arena_games::referee::Abort;
use arena_games::{Action, Rng, Seat, Seed, Word};
use serde_json::json;

use super::arguments::Texts;
use super::game_library::{Calls, GameLibrary};

/// The context, and what its callbacks add to.
#[repr(C)]
struct Outer {
    context: Context,
    actions: Vec<Action>,
    text: Vec<u8>,
}

unsafe extern "C" fn offer(game: *mut Context, actions: *const u64, count: usize) {
    if count > 0 {
        // SAFETY: every context begins an `Outer`, and an `Action` is transparently a word.
        unsafe {
            (*game.cast::<Outer>())
                .actions
                .extend(slice::from_raw_parts(actions.cast::<Action>(), count))
        }
    }
}

unsafe extern "C" fn write(game: *mut Context, text: *const u8, length: usize) {
    if length > 0 {
        // SAFETY: every context begins an `Outer`.
        unsafe { (*game.cast::<Outer>()).text.extend(slice::from_raw_parts(text, length)) }
    }
}

#[derive(Clone, Copy)]
#[repr(C, align(16))]
struct Chunk([u8; game::STATE_ALIGNMENT]);

struct StateMemory {
    chunks: Vec<Chunk>,
    is_filled: bool,
}

/// A game with its settings.
pub struct LoadedGame {
    calls: Calls,
    outer: Box<UnsafeCell<Outer>>,
    /// By slot.
    states: Vec<StateMemory>,
    /// Whether `leave` is due.
    is_configured: bool,
    _pointees: (Vec<c::Argument>, Texts),
}

// SAFETY: one thread makes all its calls. Only a shipped game, which has no state outside its
// context, is ever dropped by another.
unsafe impl Send for LoadedGame {}

impl GameLibrary {
    /// Returns the game and what a program would answer to `configure`, or else why it refuses.
    pub fn configure(
        &self,
        values: &Values,
    ) -> Result<Result<(LoadedGame, String), String>, Abort> {
        let mut texts = Texts::default();
        let arguments =
            values.iter().map(|(name, value)| texts.argument(&self.settings, name, value));
        let arguments = Vec::from_iter(arguments);
        let context = Context {
            size: size_of::<Context>(),
            arguments: arguments.as_ptr(),
            argument_count: arguments.len(),
            seats: 0,
            shared: ptr::null_mut(),
            rng: [0; 4],
            failure: Text::NULL,
            offer,
            write,
        };
        let outer =
            Box::new(UnsafeCell::new(Outer { context, actions: Vec::new(), text: Vec::new() }));
        let (calls, _pointees) = (self.calls, (arguments, texts));
        let mut game =
            LoadedGame { calls, outer, states: Vec::new(), is_configured: false, _pointees };
        // SAFETY: zero is a value of every field, and what the game answers is null or text.
        let (refusal, sides, facts) = unsafe {
            let mut facts = game::Facts { size: size_of::<game::Facts>(), ..mem::zeroed() };
            ((calls.configure)(game.context(), &mut facts).read(), facts.sides.read(), facts)
        };
        game.check()?;
        if let Some(reason) = refusal {
            return Ok(Err(reason));
        }
        game.is_configured = true;
        let unless_zero = |count: u32| (count > 0).then_some(count);
        let payoffs = [facts.least_payoff, facts.most_payoff];
        let facts = json!({
            "seats": [facts.seats, facts.most_seats.max(facts.seats)],
            "payoffs": (payoffs != [0.0; 2]).then_some(payoffs),
            "zero_sum": facts.zero_sum, "perfect_information": facts.perfect_information,
            "sides": Vec::from_iter(sides.iter().flat_map(|sides| sides.split_whitespace())),
            "score": facts.elo.then_some("elo"),
            "cycles": unless_zero(facts.cycles), "most_steps": unless_zero(facts.most_steps),
            "step_time": (facts.step_time != 0.0).then_some(facts.step_time),
        });
        Ok(Ok((game, facts.to_string())))
    }
}

impl LoadedGame {
    /// Readies it for matches of `seats`.
    pub fn with_seats(self, seats: usize) -> Box<dyn GameCode> {
        // SAFETY: no call is running.
        unsafe { (*self.context()).seats = seats };
        Box::new(self)
    }

    #[inline]
    fn context(&self) -> *mut Context {
        self.outer.get().cast()
    }

    /// For use between calls.
    #[inline]
    fn outer(&mut self) -> &mut Outer {
        self.outer.get_mut()
    }

    /// Takes the failure that a call has set, if one has.
    #[inline]
    fn check(&mut self) -> Result<(), Abort> {
        #[cold]
        fn failure(reason: Text) -> Abort {
            // SAFETY: the field holds text.
            GameFailure::abort(unsafe { reason.read() }.unwrap_or_default())
        }
        let reason = &mut self.outer().context.failure;
        if reason.0.is_null() { Ok(()) } else { Err(failure(mem::replace(reason, Text::NULL))) }
    }

    #[inline]
    fn state(&mut self, slot: Slot) -> *mut c_void {
        self.states[slot.index()].chunks.as_mut_ptr().cast()
    }

    /// Has `fill` make a state in the zeroed memory of `slot`.
    #[inline]
    fn refill(
        &mut self,
        slot: Slot,
        fill: impl FnOnce(*mut Context, *mut c_void),
    ) -> Result<(), Abort> {
        while self.states.len() <= slot.index() {
            let chunks = vec![Chunk([0; _]); self.calls.state_size.div_ceil(game::STATE_ALIGNMENT)];
            self.states.push(StateMemory { chunks, is_filled: false });
        }
        self.release(slot);
        self.states[slot.index()].chunks.fill(Chunk([0; _]));
        fill(self.context(), self.state(slot));
        self.check()?;
        self.states[slot.index()].is_filled = true;
        Ok(())
    }

    #[inline]
    fn release(&mut self, slot: Slot) {
        let was_filled = mem::take(&mut self.states[slot.index()].is_filled);
        if let Some(release) = self.calls.optional.release.filter(|_| was_filled) {
            // SAFETY: the state was filled, and is not used again.
            unsafe { release(self.context(), self.state(slot)) }
        }
    }

    /// Fills in who is to act and what is legal, or else the payoffs.
    #[inline]
    fn describe(&mut self, state: *const c_void, status: &mut Status) -> Result<(), Abort> {
        let (game, seats) = (self.context(), self.outer().context.seats);
        // SAFETY: the state is filled.
        let mut acting = unsafe { (self.calls.to_act)(game, state) };
        self.check()?;
        if acting >> seats != 0 {
            let (seat, last) = (acting.ilog2(), seats - 1);
            return Err(GameFailure::abort(format!(
                "it has seat {seat} act, of seats 0 to {last}"
            )));
        }
        if acting == 0 {
            // SAFETY: the state is filled, and the game is over.
            status
                .payoffs
                .extend((0..seats).map(|seat| unsafe { (self.calls.result)(game, state, seat) }));
        }
        status.turns.clear();
        self.outer().actions.clear();
        while acting != 0 {
            let seat = acting.trailing_zeros() as usize;
            acting &= acting - 1;
            // SAFETY: the state is filled, and the seat is to act.
            unsafe { (self.calls.legal)(game, state, seat) };
            status.turns.push((Seat::new(seat), self.outer().actions.len()));
        }
        mem::swap(&mut status.actions, &mut self.outer().actions);
        self.check()
    }

    #[inline]
    fn play(&mut self, state: *mut c_void, actions: &Actions) -> Result<(), Abort> {
        // SAFETY: the state is filled, the actions are legal, and each is transparently a word.
        unsafe { (self.calls.play)(self.context(), state, actions.as_ptr().cast()) };
        self.check()
    }

    /// It stops where a seat has no action, which the caller finds in the status.
    fn play_out(
        &mut self,
        state: *mut c_void,
        most: u32,
        seed: u64,
        status: &mut Status,
    ) -> Result<(), Abort> {
        if let Some(play_out) = self.calls.optional.play_out {
            // SAFETY: the state is filled.
            status.steps = unsafe { play_out(self.context(), state, most, seed) }.min(most);
            return self.check().and_then(|()| self.describe(state, status));
        }
        let rng = &mut Rng::new(seed);
        self.describe(state, status)?;
        while status.steps < most && status.can_go_on() {
            self.play(state, &status.random_actions(rng))?;
            self.describe(state, status)?;
            status.steps += 1;
        }
        Ok(())
    }

    /// What `call` gives to `arena_print`.
    fn printed(&mut self, call: impl FnOnce(*mut Context)) -> Result<String, Abort> {
        self.outer().text.clear();
        call(self.context());
        self.check()?;
        Ok(String::from_utf8_lossy(&self.outer().text).into_owned())
    }
}

impl GameCode for LoadedGame {
    fn change(&mut self, slot: Slot, change: &Change, status: &mut Status) -> Result<(), Abort> {
        let (&Change::Start(seed) | &Change::Play(_, seed) | &Change::PlayOut { seed, .. }) =
            change
        else {
            return Err(Abort::new("a library's game cannot be set up from a view"));
        };
        let Seed(chance) = Seed::spread(seed);
        self.outer().context.rng = chance;
        if let Change::Start(_) = change {
            let start = self.calls.start;
            // SAFETY: the memory has the state's size and alignment.
            self.refill(slot, |game, state| unsafe { start(game, state) })?;
        }
        let state = self.state(slot);
        match change {
            &Change::PlayOut { most, .. } => self.play_out(state, most, !seed, status)?,
            Change::Play(actions, _) => {
                self.play(state, actions).and_then(|()| self.describe(state, status))?
            }
            _ => self.describe(state, status)?,
        }
        status.had_chance = self.outer().context.rng != chance;
        Ok(())
    }

    fn copy(&mut self, into: Slot, from: Slot) -> Result<(), Abort> {
        let (from, Calls { state_size, optional, .. }) = (self.state(from), self.calls);
        // SAFETY: `from` is filled, and `into` is other memory of the same size.
        self.refill(into, |game, into| unsafe {
            match optional.copy {
                Some(copy) => copy(game, into, from),
                None => ptr::copy_nonoverlapping(from.cast::<u8>(), into.cast(), state_size),
            }
        })
    }

    fn view(&mut self, slot: Slot, seat: Option<Seat>, parts: Parts) -> Result<Vec<Word>, Abort> {
        let (state, calls, mut text) = (self.state(slot), self.calls, ViewText::default());
        if let Some(seat) = seat {
            let mut status = Status::default();
            self.describe(state, &mut status)?;
            text.actions = status.legal_of(seat).to_vec();
            for &action in &text.actions {
                text.names.push(match calls.optional.name_action {
                    Some(name) => {
                        // SAFETY: the state is filled, and the action is legal.
                        self.printed(|game| unsafe { name(game, state, seat.index(), action.0) })?
                    }
                    None => action.0.to_string(),
                });
            }
        }
        if let Some(seat) = seat.filter(|_| parts >= Parts::Data) {
            // SAFETY: the state is filled, and the seat is one of the match.
            text.json =
                Some(self.printed(|game| unsafe { (calls.view)(game, state, seat.index()) })?);
        }
        let viewer = seat.map_or(SPECTATOR, Seat::index);
        let pictures =
            [(calls.optional.draw, &mut text.drawing), (calls.optional.scene, &mut text.scene)];
        for (call, picture) in pictures {
            let Some(call) = call.filter(|_| parts >= Parts::Drawing) else { continue };
            // SAFETY: as above.
            *picture = Some(self.printed(|game| unsafe { call(game, state, viewer) })?);
        }
        text.encode()
    }
}

impl Drop for LoadedGame {
    fn drop(&mut self) {
        (0..self.states.len() as u32).for_each(|slot| self.release(Slot(slot)));
        if let Some(leave) = self.calls.optional.leave.filter(|_| self.is_configured) {
            // SAFETY: it was configured, and this is the last call.
            unsafe { leave(self.context()) }
        }
    }
}
