//! The structs of `include/arena.h`, which holds their contracts.

#![expect(missing_docs, reason = "the header documents every field")]

use std::ffi::{CStr, c_char, c_void};

/// The function that a library exports, an [`EntryPoint`].
pub const SYMBOL: &str = "arena_c_library";

pub const VERSION: u32 = 1;

pub type EntryPoint = unsafe extern "C" fn() -> *const Library;

/// `arena_words`, `arena_legal` or `arena_bytes`.
#[repr(C)]
pub struct Slice<T> {
    pub at: *const T,
    pub count: usize,
}

impl<T> From<&[T]> for Slice<T> {
    #[inline]
    fn from(items: &[T]) -> Self {
        Self { at: items.as_ptr(), count: items.len() }
    }
}

#[repr(C)]
pub struct Param {
    pub name: Text,
    pub about: Text,
    pub r#type: u32,
    pub flags: u32,
    pub default_value: Text,
    pub min: f64,
    pub max: f64,
    pub options: Text,
}

impl Param {
    pub const INTEGER: u32 = 1;
    pub const REAL: u32 = 2;
    pub const FLAG: u32 = 3;
    pub const CHOICE: u32 = 4;
    pub const TEXT: u32 = 5;
    pub const FILE: u32 = 6;
    pub const SECRET: u32 = 7;

    pub const OPTIONAL: u32 = 1;
    pub const NO_GENE: u32 = 2;
}

#[repr(C)]
pub struct Argument {
    pub name: Text,
    pub text: Text,
    pub length: usize,
    pub integer: i64,
    pub real: f64,
}

#[repr(C)]
pub struct Entrant {
    pub size: usize,
    pub bot: Text,
    pub family: Text,
    pub rules: Slice<u64>,
    pub arguments: *const Argument,
    pub argument_count: usize,
    pub shared: *mut c_void,
    pub limits: Limits,
}

#[repr(C)]
pub struct Limits {
    pub move_time: f64,
    pub match_time: f64,
    pub bank: f64,
    pub increment: f64,
    pub memory: u64,
}

#[repr(C)]
pub struct Player {
    pub size: usize,
    pub entrant: *const Entrant,
    pub seat: usize,
    pub rng: [u64; 4],
    pub state: *mut c_void,
    pub failure: Text,
    pub host: *const Host,
    pub context: *mut c_void,
    pub time_left: f64,
}

#[repr(C)]
pub struct Outlook {
    pub over: bool,
    pub had_chance: bool,
    pub seat: usize,
    pub actions: Slice<u64>,
}

#[repr(C)]
pub struct Host {
    pub size: usize,
    pub copy: unsafe extern "C" fn(*mut c_void, u32) -> u32,
    pub restore: unsafe extern "C" fn(*mut c_void, u32, u32),
    pub release: unsafe extern "C" fn(*mut c_void, u32),
    pub outlook: unsafe extern "C" fn(*mut c_void, u32) -> Outlook,
    pub payoff: unsafe extern "C" fn(*mut c_void, u32, usize) -> f64,
    pub play: unsafe extern "C" fn(*mut c_void, u32, u64, u64),
    pub play_out: unsafe extern "C" fn(*mut c_void, u32, u32, u64) -> u32,
    pub view: unsafe extern "C" fn(*mut c_void, u32, usize) -> Slice<u64>,
    pub hand_value: unsafe extern "C" fn(*const u8, usize, *mut u32) -> bool,
    pub equity: unsafe extern "C" fn(*const u8, usize, usize, u32, u64, *mut [f64; 3]) -> bool,
}

impl Host {
    /// The extension that hands a player the table and its context, before its first decision. Both
    /// outlive the player. The answer is one byte, which is 1 if the bot reads an outside game's views.
    pub const EXTENSION: &str = "host/1";

    /// The extension's input: the two addresses, in this machine's byte order.
    pub fn write_input(table: &'static Self, context: *mut c_void) -> Vec<u8> {
        let addresses =
            [std::ptr::from_ref(table).expose_provenance(), context.expose_provenance()];
        addresses.map(usize::to_ne_bytes).concat()
    }

    pub fn read_input(input: &[u8]) -> Option<(*const Self, *mut c_void)> {
        let [table, context] = input.as_chunks().0.first_chunk()?.map(usize::from_ne_bytes);
        Some((
            std::ptr::with_exposed_provenance(table),
            std::ptr::with_exposed_provenance_mut(context),
        ))
    }
}

pub type Act = unsafe extern "C" fn(*mut Player, Slice<u64>, Slice<[u64; 2]>) -> u64;
pub type Extension = unsafe extern "C" fn(*mut Player, Text, Slice<u8>, *mut Slice<u8>) -> bool;

#[repr(C)]
pub struct Bot {
    pub name: Text,
    pub about: Text,
    pub games: Text,
    pub params: *const Param,
    pub param_count: usize,
    pub state_size: usize,
    pub enter: Option<unsafe extern "C" fn(*mut Entrant) -> Text>,
    pub start: Option<unsafe extern "C" fn(*mut Player) -> Text>,
    pub act: Option<Act>,
    pub observe: Option<unsafe extern "C" fn(*mut Player, Slice<u64>)>,
    pub finish: Option<unsafe extern "C" fn(*mut Player)>,
    pub leave: Option<unsafe extern "C" fn(*mut Entrant)>,
    pub extension: Option<Extension>,
    pub flags: u64,
}

impl Bot {
    pub const CLOCKED: u64 = 1;
    pub const UNREPEATABLE: u64 = 2;
}

#[repr(C)]
pub struct Library {
    pub abi_version: u32,
    pub size: u32,
    pub bot_size: u32,
    pub param_size: u32,
    pub version: Text,
    pub bots: *const Bot,
    pub bot_count: usize,
}

/// A `const char *`, which may be null.
#[repr(transparent)]
#[derive(Clone, Copy)]
pub struct Text(pub *const c_char);

impl Text {
    pub const NULL: Self = Self(std::ptr::null());

    /// Copies the text.
    ///
    /// # Safety
    /// The pointer must be null, or lead to bytes that end with a zero.
    #[inline]
    pub unsafe fn read(self) -> Option<String> {
        // SAFETY: the caller's promise.
        (!self.0.is_null()).then(|| unsafe { CStr::from_ptr(self.0) }.to_string_lossy().into())
    }
}
