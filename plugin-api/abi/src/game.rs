//! The structs of `include/arena_game.h`, which holds their contracts. Games in Rust use them too.

#![expect(missing_docs, reason = "the header documents every field")]

use std::ffi::c_void;

use crate::c::{Argument, Param, Text};

/// The function that a library exports, an [`EntryPoint`], is named this and then anything.
pub const SYMBOL_PREFIX: &str = "arena_game_v1_";

pub const SPECTATOR: usize = usize::MAX;

/// What every state is aligned to.
pub const STATE_ALIGNMENT: usize = 16;

pub type EntryPoint = unsafe extern "C" fn() -> *const Library;

#[repr(C)]
pub struct Facts {
    pub size: usize,
    pub seats: usize,
    pub most_seats: usize,
    pub least_payoff: f64,
    pub most_payoff: f64,
    pub zero_sum: bool,
    pub perfect_information: bool,
    pub elo: bool,
    pub sides: Text,
    pub cycles: u32,
    pub most_steps: u32,
    pub step_time: f64,
}

#[repr(C)]
pub struct Context {
    pub size: usize,
    pub arguments: *const Argument,
    pub argument_count: usize,
    pub seats: usize,
    pub shared: *mut c_void,
    pub rng: [u64; 4],
    pub failure: Text,
    pub offer: unsafe extern "C" fn(*mut Context, *const u64, usize),
    pub write: unsafe extern "C" fn(*mut Context, *const u8, usize),
    pub begin_part: unsafe extern "C" fn(*mut Context, *const u8, usize),
    pub action_count: usize,
}

/// `legal`, `view`, `draw` or `scene`.
pub type ForSeat = unsafe extern "C" fn(*mut Context, *const c_void, usize);

#[repr(C)]
pub struct Game {
    pub name: Text,
    pub about: Text,
    pub settings: *const Param,
    pub setting_count: usize,
    pub state_size: usize,
    pub configure: Option<unsafe extern "C" fn(*mut Context, *mut Facts) -> Text>,
    pub start: Option<unsafe extern "C" fn(*mut Context, *mut c_void)>,
    pub to_act: Option<unsafe extern "C" fn(*mut Context, *const c_void) -> u32>,
    pub legal: Option<ForSeat>,
    pub play: Option<unsafe extern "C" fn(*mut Context, *mut c_void, *const u64)>,
    pub view: Option<ForSeat>,
    pub result: Option<unsafe extern "C" fn(*mut Context, *const c_void, usize) -> f64>,
    pub name_action: Option<unsafe extern "C" fn(*mut Context, *const c_void, usize, u64)>,
    pub draw: Option<ForSeat>,
    pub copy: Option<unsafe extern "C" fn(*mut Context, *mut c_void, *const c_void)>,
    pub release: Option<unsafe extern "C" fn(*mut Context, *mut c_void)>,
    pub play_out: Option<unsafe extern "C" fn(*mut Context, *mut c_void, u32, u64) -> u32>,
    pub leave: Option<unsafe extern "C" fn(*mut Context)>,
    pub scene: Option<ForSeat>,
    pub layout: Option<unsafe extern "C" fn(*mut Context)>,
    pub tensor: Option<unsafe extern "C" fn(*mut Context, *const c_void, usize, *mut f32, usize)>,
    pub index: Option<unsafe extern "C" fn(*mut Context, *const c_void, usize, u64) -> usize>,
}

#[repr(C)]
pub struct Library {
    pub size: u32,
    pub game_size: u32,
    pub param_size: u32,
    pub game: *const Game,
}
