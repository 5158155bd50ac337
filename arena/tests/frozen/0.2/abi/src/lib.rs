//! The binary interface between the arena and a bot library. Authors use `arena-sdk` instead.
//!
//! **Nothing here may change.** abi_stable's layout check rejects an old library after any
//! addition or renaming, so whatever must grow travels as data: the manifest is JSON, rules and
//! views are words in each game's append-only encoding, and new calls go through
//! [`Player::extension`].
//!
//! A library exports one [`LibHeader`] whose name starts with [`SYMBOL_PREFIX`]. It leads to a
//! [`Plugin`], which makes a [`Factory`] for each entrant, which makes a [`Player`] for each match.
//!
//! [`c`] is the same interface for other languages, and [`game`] that of games. Those two may gain
//! what their headers allow.
//!
//! All calls come from one thread. Borrowed arguments last for the call only. No panic may leave
//! a call: one that does ends the process.

#![expect(unsafe_code, reason = "abi_stable's macros and its header constructor need it")]
#![expect(non_local_definitions, reason = "sabi_trait expands to impls inside constants")]

use abi_stable::library::{CheckTypeLayout, RootModule, RootModuleResult};
use abi_stable::prefix_type::{PrefixRefTrait, PrefixTypeTrait};
use abi_stable::sabi_types::VersionStrings;
use abi_stable::std_types::{RBox, ROk, RResult, RSlice, RStr, RString, RVec};
use abi_stable::{StableAbi, declare_root_module_statics, package_version_strings, sabi_trait};

pub mod c;
pub mod game;

pub use abi_stable::library::LibHeader;

/// The exported header is named this, followed by the name of the plugin's crate. A name per crate
/// lets several plugins be linked into one program.
pub const SYMBOL_PREFIX: &str = "arena_plugin_v1_";

/// The root of a library.
#[repr(C)]
#[derive(StableAbi)]
#[sabi(kind(Prefix(prefix_ref = PluginRef)))]
pub struct Plugin {
    /// Lists the library's bots as JSON, without creating any.
    pub manifest: extern "C" fn() -> RResult<RString, Failure>,
    /// Readies one bot for one game. It may be called any number of times, with any entries.
    #[sabi(last_prefix_field)]
    pub enter: extern "C" fn(entry: &Entry<'_>) -> RResult<FactoryBox, Failure>,
}

impl RootModule for PluginRef {
    declare_root_module_statics! {PluginRef}
    const BASE_NAME: &'static str = "arena_plugin";
    const NAME: &'static str = "arena_plugin";
    const VERSION_STRINGS: VersionStrings = package_version_strings!();
}

/// Everything about an entrant that stays the same from match to match.
#[repr(C)]
#[derive(StableAbi)]
pub struct Entry<'a> {
    /// The bot's name in the manifest.
    pub bot: RStr<'a>,
    /// The family of games, which fixes the encoding of rules, views and actions.
    pub family: RStr<'a>,
    /// The game's settings.
    pub rules: RSlice<'a, u64>,
    /// Each parameter that was given or has a default, already checked against the manifest.
    pub arguments: RSlice<'a, Argument<'a>>,
}

/// The value of one parameter.
#[repr(C)]
#[derive(StableAbi)]
pub struct Argument<'a> {
    /// The parameter's name in the manifest.
    pub name: RStr<'a>,
    /// A file's contents, or any other value as UTF-8 text.
    pub value: RSlice<'a, u8>,
}

/// How a call ended. The host treats an unknown code as [`Status::FAILED`].
#[repr(transparent)]
#[derive(StableAbi, Clone, Copy, Debug, PartialEq, Eq)]
pub struct Status(pub u32);

impl Status {
    /// The call did its work.
    pub const OK: Self = Self(0);
    /// The bot panicked or cannot go on. It forfeits the match.
    pub const FAILED: Self = Self(1);
    /// The bot does not accept these settings or parameters. The user must change them.
    pub const REFUSED: Self = Self(2);
    /// The bot does not know this extension.
    pub const UNSUPPORTED: Self = Self(3);
}

/// A status other than [`Status::OK`], with its reason.
#[repr(C)]
#[derive(StableAbi, Debug)]
pub struct Failure {
    /// What kind of failure this is.
    pub status: Status,
    /// One sentence for the user.
    pub message: RString,
}

/// The answer to [`Player::act`].
#[repr(C)]
#[derive(StableAbi, Clone, Copy, Debug)]
pub struct Reply {
    /// Whether `action` means anything.
    pub status: Status,
    /// The chosen action.
    pub action: u64,
}

/// One entrant. It may keep what follows from its [`Entry`], and nothing learned in a match.
#[sabi_trait]
pub trait Factory {
    /// Makes the player of one match. Seats count from 0. Given the same seed and the same calls,
    /// a player should answer the same.
    fn create(&mut self, seat: u32, seed: &[u64; 4]) -> RResult<PlayerBox, Failure>;
}

/// One seat in one match. After a failure only `explain` and `finish` are called.
#[sabi_trait]
pub trait Player {
    /// Chooses an action. `legal` holds at least one inclusive range `[first, last]`.
    fn act(&mut self, view: RSlice<'_, u64>, legal: RSlice<'_, [u64; 2]>) -> Reply;
    /// Shows how a round, hand or game ended.
    fn observe(&mut self, view: RSlice<'_, u64>) -> Status;
    /// Releases the bot's state, so that a failure in doing so can be reported. Only `explain`
    /// may follow.
    fn finish(&mut self) -> Status;
    /// Gives the reason for the latest status other than [`Status::OK`].
    fn explain(&self) -> RString;
    /// An optional call named by `id`. An unknown one fails with [`Status::UNSUPPORTED`].
    fn extension(&mut self, id: RStr<'_>, input: RSlice<'_, u8>) -> RResult<RVec<u8>, Failure>;
}

/// An owned [`Factory`]. It outlives the players that it made.
pub type FactoryBox = Factory_TO<'static, RBox<()>>;

/// An owned [`Player`].
pub type PlayerBox = Player_TO<'static, RBox<()>>;

/// Names a library's root, for [`header`].
pub trait Export {
    /// The root.
    const PLUGIN: Plugin;
}

/// Builds the static that a library exports.
pub const fn header<E: Export>() -> LibHeader {
    extern "C" fn root<E: Export>() -> RootModuleResult {
        let plugin = E::PLUGIN.leak_into_prefix().to_prefix_ref();
        // SAFETY: the type is erased only until the host, having checked the layout, casts it back.
        ROk(unsafe { plugin.cast() })
    }
    // SAFETY: `root` returns a `PluginRef`, the type whose layout the header describes.
    unsafe { LibHeader::from_constructor::<PluginRef>(root::<E>, CheckTypeLayout::Yes) }
}
