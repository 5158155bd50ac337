//! Runs a game's library in this process. Its context and states never move, and are reached only
//! through raw pointers, since it may keep their addresses.

use std::cell::UnsafeCell;
use std::ffi::c_void;
use std::ops::Range;
use std::{mem, ptr, slice};

use arena_abi::c::{self, Text};
use arena_abi::game::{self, Context, SPECTATOR};
use arena_games::game_code::{Change, Detail, GameCode, GameFailure, Status};
use arena_games::generic::ViewText;
use arena_games::look_ahead::Slot;
use arena_games::params::Values;
use arena_games::referee::Abort;
use arena_games::{Action, Part, Rng, Seat, Seed, Word, tensors};
use serde_json::json;

use super::arguments::Texts;
use super::game_library::{Calls, GameLibrary};

/// The context, and what its callbacks add to.
#[repr(C)]
struct Outer {
    context: Context,
    actions: Vec<Action>,
    text: Vec<u8>,
    /// The parts that have been begun: where each begins in `actions`, and its name's place in `part_names`.
    parts: Vec<(usize, Range<usize>)>,
    part_names: Vec<u8>,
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

unsafe extern "C" fn begin_part(game: *mut Context, name: *const u8, length: usize) {
    // SAFETY: every context begins an `Outer`, and the name has so many bytes.
    unsafe {
        let (outer, names) = (game.cast::<Outer>(), &mut (*game.cast::<Outer>()).part_names);
        let start = names.len();
        if length > 0 {
            names.extend(slice::from_raw_parts(name, length));
        }
        (*outer).parts.push(((*outer).actions.len(), start..names.len()));
    }
}

/// How a state's `play` takes its actions.
#[derive(Clone, Copy)]
enum Layout {
    /// It has a bit for each seat to act.
    BySeat(u32),
    ByPart,
}

#[derive(Clone, Copy)]
#[repr(C, align(16))]
struct Chunk([u8; game::STATE_ALIGNMENT]);

struct StateMemory {
    chunks: Vec<Chunk>,
    is_filled: bool,
    layout: Layout,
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
            begin_part,
            action_count: 0,
        };
        let (actions, text, parts, part_names) = Default::default();
        let outer = Box::new(UnsafeCell::new(Outer { context, actions, text, parts, part_names }));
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
            self.states.push(StateMemory { chunks, is_filled: false, layout: Layout::ByPart });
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
    fn describe(&mut self, slot: Slot, status: &mut Status) -> Result<(), Abort> {
        let (game, state, seats) = (self.context(), self.state(slot), self.outer().context.seats);
        // SAFETY: the state is filled.
        let mut acting = unsafe { (self.calls.to_act)(game, state) };
        self.check()?;
        if acting >> seats != 0 {
            let (seat, last) = (acting.ilog2(), seats - 1);
            return Err(GameFailure::abort(format!(
                "it says that seat {seat} is to act, but the seats are 0 to {last}"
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
        let mut layout = Layout::BySeat(acting);
        while acting != 0 {
            let seat = Seat::new(acting.trailing_zeros() as usize);
            acting &= acting - 1;
            self.list(state, seat)?;
            let Outer { actions, parts, .. } = self.outer();
            if let [_, later @ ..] = &parts[..] {
                layout = Layout::ByPart;
                status.turns.extend(later.iter().map(|part| (seat, part.0)));
            }
            status.turns.push((seat, actions.len()));
        }
        mem::swap(&mut status.actions, &mut self.outer().actions);
        self.states[slot.index()].layout = layout;
        self.check()
    }

    /// Adds the legal actions of `seat`, which is to act, and notes their parts.
    #[inline]
    fn list(&mut self, state: *const c_void, seat: Seat) -> Result<(), Abort> {
        let Outer { actions, parts, part_names, .. } = self.outer();
        let start = actions.len();
        parts.clear();
        part_names.clear();
        // SAFETY: the state is filled, and the seat is to act.
        unsafe { (self.calls.legal)(self.context(), state, seat.index()) };
        match self.outer().parts.first() {
            Some(first) if first.0 > start => {
                Err(GameFailure::abort("it offers an action before the first part of a move"))
            }
            _ => Ok(()),
        }
    }

    #[inline]
    fn play(&mut self, slot: Slot, by_turn: &[Action]) -> Result<(), Abort> {
        let mut by_seat = [Action(0); Seat::MAX];
        let actions = match self.states[slot.index()].layout {
            Layout::ByPart => by_turn,
            Layout::BySeat(mut acting) => {
                for &action in by_turn {
                    by_seat[acting.trailing_zeros() as usize % Seat::MAX] = action;
                    acting &= acting.wrapping_sub(1);
                }
                &by_seat[..self.outer().context.seats]
            }
        };
        self.outer().context.action_count = actions.len();
        let state = self.state(slot);
        // SAFETY: the state is filled, the actions are legal, and each is transparently a word.
        unsafe { (self.calls.play)(self.context(), state, actions.as_ptr().cast()) };
        self.check()
    }

    /// It stops where a seat has no action, which the caller finds in the status.
    fn play_out(
        &mut self,
        slot: Slot,
        most: u32,
        seed: u64,
        status: &mut Status,
    ) -> Result<(), Abort> {
        if let Some(play_out) = self.calls.optional.play_out {
            let state = self.state(slot);
            // SAFETY: the state is filled.
            status.steps = unsafe { play_out(self.context(), state, most, seed) }.min(most);
            return self.check().and_then(|()| self.describe(slot, status));
        }
        let (mut rng, mut actions) = (Rng::new(seed), Vec::new());
        self.describe(slot, status)?;
        while status.steps < most && status.can_go_on() {
            actions.clear();
            actions.extend(status.legal().map(|(_, legal)| *rng.pick(legal)));
            self.play(slot, &actions)?;
            self.describe(slot, status)?;
            status.steps += 1;
        }
        Ok(())
    }

    /// Fills in the legal actions of `seat`, if it is to act, with their names and parts.
    fn name_actions(
        &mut self,
        state: *const c_void,
        seat: Seat,
        text: &mut ViewText,
    ) -> Result<(), Abort> {
        // SAFETY: the state is filled.
        if unsafe { (self.calls.to_act)(self.context(), state) } >> seat.index() & 1 == 0 {
            return self.check();
        }
        self.outer().actions.clear();
        self.list(state, seat).and_then(|()| self.check())?;
        text.actions = self.outer().actions.clone();
        for &action in &text.actions {
            text.names.push(match self.calls.optional.name_action {
                Some(name) => {
                    // SAFETY: the state is filled, and the action is legal.
                    self.printed(|it| unsafe { name(it, state, seat.index(), action.0) })?
                }
                None => action.0.to_string(),
            });
        }
        let Outer { parts, part_names, .. } = self.outer();
        for (start, name) in parts.iter().rev().cloned() {
            let start = start.min(text.actions.len());
            text.parts.push(Part {
                name: String::from_utf8_lossy(&part_names[name]).into_owned(),
                actions: text.actions.split_off(start),
                names: text.names.split_off(start),
            });
        }
        text.parts.reverse();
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
        match change {
            &Change::PlayOut { most, .. } => self.play_out(slot, most, !seed, status)?,
            Change::Play(actions, _) => {
                self.play(slot, actions).and_then(|()| self.describe(slot, status))?
            }
            _ => self.describe(slot, status)?,
        }
        status.had_chance = self.outer().context.rng != chance;
        Ok(())
    }

    fn copy(&mut self, into: Slot, from: Slot) -> Result<(), Abort> {
        let layout = self.states[from.index()].layout;
        let (from, Calls { state_size, optional, .. }) = (self.state(from), self.calls);
        // SAFETY: `from` is filled, and `into` is other memory of the same size.
        self.refill(into, |game, into| unsafe {
            match optional.copy {
                Some(copy) => copy(game, into, from),
                None => ptr::copy_nonoverlapping(from.cast::<u8>(), into.cast(), state_size),
            }
        })?;
        self.states[into.index()].layout = layout;
        Ok(())
    }

    fn view(&mut self, slot: Slot, seat: Option<Seat>, detail: Detail) -> Result<Vec<Word>, Abort> {
        let (state, calls, mut text) = (self.state(slot), self.calls, ViewText::default());
        if let Some(seat) = seat {
            self.name_actions(state, seat, &mut text)?;
        }
        if let Some(seat) = seat.filter(|_| detail >= Detail::Data) {
            // SAFETY: the state is filled, and the seat is one of the match.
            text.json =
                Some(self.printed(|game| unsafe { (calls.view)(game, state, seat.index()) })?);
        }
        let viewer = seat.map_or(SPECTATOR, Seat::index);
        let pictures =
            [(calls.optional.draw, &mut text.drawing), (calls.optional.scene, &mut text.scene)];
        for (call, picture) in pictures {
            let Some(call) = call.filter(|_| detail >= Detail::Drawing) else { continue };
            // SAFETY: as above.
            *picture = Some(self.printed(|game| unsafe { call(game, state, viewer) })?);
        }
        text.encode()
    }

    fn layout(&mut self) -> Result<Option<tensors::Layout>, Abort> {
        let calls = self.calls.optional;
        let Some(layout) = calls.layout.filter(|_| calls.tensor.is_some()) else { return Ok(None) };
        // SAFETY: the game is configured.
        let json = self.printed(|game| unsafe { layout(game) })?;
        (!json.is_empty()).then(|| tensors::Layout::parse(&json)).transpose()
    }

    fn tensor(
        &mut self,
        slot: Slot,
        seat: Seat,
        legal: &[Action],
        values: &mut [f32],
        indices: &mut Vec<usize>,
    ) -> Result<(), Abort> {
        let (game, state, calls) = (self.context(), self.state(slot), self.calls.optional);
        let tensor = calls.tensor.ok_or_else(|| Abort::new("this game has no tensors"))?;
        // SAFETY: the state is filled, the seat is one of the match, and `values` have the layout's size.
        unsafe { tensor(game, state, seat.index(), values.as_mut_ptr(), values.len()) };
        indices.extend(legal.iter().map(|action| match calls.index {
            // SAFETY: as above, and the action is legal.
            Some(index) => unsafe { index(game, state, seat.index(), action.0) },
            None => action.0 as usize,
        }));
        self.check()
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
