//! Reads and checks what a game's library says of itself.

use std::ffi::c_void;
use std::mem::offset_of;

use arena_abi::c::Param;
use arena_abi::c::Text;
use arena_abi::game::{self, Context, EntryPoint, Facts, ForSeat};
use arena_games::params::ParamSpec;
use serde_json::json;

use super::describe::{check_least_size, check_size, items, read_param};

/// A game in a library of any language, whose description has been checked and copied.
#[derive(Clone)]
pub struct GameLibrary {
    name: String,
    about: String,
    pub(super) settings: Vec<ParamSpec>,
    pub(super) calls: Calls,
}

/// The functions of `arena_game`, of which the required ones are known to be there.
#[derive(Clone, Copy)]
pub(super) struct Calls {
    pub(super) state_size: usize,
    pub(super) configure: unsafe extern "C" fn(*mut Context, *mut Facts) -> Text,
    pub(super) start: unsafe extern "C" fn(*mut Context, *mut c_void),
    pub(super) to_act: unsafe extern "C" fn(*mut Context, *const c_void) -> u32,
    pub(super) legal: ForSeat,
    pub(super) play: unsafe extern "C" fn(*mut Context, *mut c_void, *const u64),
    pub(super) view: ForSeat,
    pub(super) result: unsafe extern "C" fn(*mut Context, *const c_void, usize) -> f64,
    pub(super) optional: &'static game::Game,
}

const LARGEST_STATE_MIB: usize = 1024;

impl GameLibrary {
    /// # Safety
    /// `entry_point` must keep the contract of `arena_game.h`, and its library must never be unloaded.
    pub unsafe fn open(entry_point: EntryPoint) -> Result<Self, String> {
        // SAFETY: the caller's promise. Each struct is read only once its size has been checked.
        unsafe {
            let root = entry_point();
            let size = root.cast::<u32>().as_ref().ok_or("its entry point returned NULL")?;
            check_size::<game::Library>("arena_game_library", *size)?;
            check_least_size::<game::Game>(
                "arena_game",
                (*root).game_size,
                offset_of!(game::Game, layout),
            )?;
            check_size::<Param>("arena_param", (*root).param_size)?;
            let own = Some((*root).game).filter(|it| !it.is_null()).ok_or("its game is NULL")?;
            let game =
                items("games", own, 1, (*root).game_size)?.next().expect("one was asked for");
            let game: &game::Game = Box::leak(Box::new(game));
            let settings =
                items("settings", game.settings, game.setting_count, (*root).param_size)?;
            Ok(Self {
                name: required(game.name.read(), "name")?,
                about: game.about.read().unwrap_or_default(),
                settings: settings.map(|setting| read_param(&setting)).collect::<Result<_, _>>()?,
                calls: Calls::of(game)?,
            })
        }
    }

    /// What a program would answer to `describe`. It is not checked.
    pub fn description(&self) -> String {
        json!({ "name": self.name, "about": self.about, "settings": self.settings }).to_string()
    }
}

impl Calls {
    fn of(game: &'static game::Game) -> Result<Self, String> {
        if game.state_size > LARGEST_STATE_MIB << 20 {
            return Err(format!("its `state_size` is more than {LARGEST_STATE_MIB} MiB"));
        }
        if game.release.is_some() && game.copy.is_none() {
            return Err("its game has `release` but no `copy`".to_owned());
        }
        Ok(Self {
            state_size: required(
                Some(game.state_size).filter(|&size| size > 0 || game.copy.is_some()),
                "state_size",
            )?,
            configure: required(game.configure, "configure")?,
            start: required(game.start, "start")?,
            to_act: required(game.to_act, "to_act")?,
            legal: required(game.legal, "legal")?,
            play: required(game.play, "play")?,
            view: required(game.view, "view")?,
            result: required(game.result, "result")?,
            optional: game,
        })
    }
}

fn required<T>(field: Option<T>, name: &str) -> Result<T, String> {
    field.ok_or_else(|| format!("its game has no `{name}`"))
}
