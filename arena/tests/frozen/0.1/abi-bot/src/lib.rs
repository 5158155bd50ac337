//! Two bots that use nothing but the frozen interface, as a library built for 0.1 would.

use abi_stable::sabi_trait::TD_Opaque;
use abi_stable::std_types::{RErr, ROk, RResult, RSlice, RStr, RString, RVec};
use arena_abi::{
    Entry, Export, Factory, FactoryBox, Failure, LibHeader, Player, PlayerBox, Plugin, Reply,
    Status,
};

const MANIFEST: &str = r#"{"bots": [
    {"name": "old-any", "aliases": [], "version": "0.1.0", "about": "Plays the last action.",
     "games": ["any"], "params": []},
    {"name": "old-copycat", "aliases": ["occ"], "version": "0.1.0", "about": "Copies.",
     "games": ["ipd"], "params": [
        {"name": "first", "about": "", "type": "integer", "min": 0, "max": 1, "default": "0",
         "optional": false, "evolve": [0.0, 0.0]},
        {"name": "a", "type": "real", "min": 0.0, "max": 1.0, "default": "0.5"},
        {"name": "b", "type": "flag", "default": "true"},
        {"name": "c", "type": "choice", "options": ["x", "y"], "default": "y"},
        {"name": "d", "type": "text", "default": null, "optional": true},
        {"name": "e", "type": "file", "default": null, "optional": true}]}]}"#;

#[derive(Clone, Copy)]
enum Bot {
    Any,
    Copycat { first: u64 },
}

impl Factory for Bot {
    fn create(&mut self, _: u32, _: &[u64; 4]) -> RResult<PlayerBox, Failure> {
        ROk(PlayerBox::from_value(*self, TD_Opaque))
    }
}

impl Player for Bot {
    fn act(&mut self, view: RSlice<'_, u64>, legal: RSlice<'_, [u64; 2]>) -> Reply {
        let action = match *self {
            Self::Any => legal[legal.len() - 1][1],
            Self::Copycat { first } if view[0] == 0 => first,
            Self::Copycat { .. } => view[2],
        };
        Reply { status: Status::OK, action }
    }

    fn observe(&mut self, _: RSlice<'_, u64>) -> Status {
        Status::OK
    }

    fn finish(&mut self) -> Status {
        Status::OK
    }

    fn explain(&self) -> RString {
        RString::new()
    }

    fn extension(&mut self, _: RStr<'_>, _: RSlice<'_, u8>) -> RResult<RVec<u8>, Failure> {
        RErr(Failure { status: Status::UNSUPPORTED, message: RString::new() })
    }
}

extern "C" fn manifest() -> RResult<RString, Failure> {
    ROk(MANIFEST.into())
}

extern "C" fn enter(entry: &Entry<'_>) -> RResult<FactoryBox, Failure> {
    let first = entry.arguments.iter().find(|argument| argument.name == "first");
    let bot = match (entry.bot.as_str(), entry.family.as_str(), first) {
        ("old-any", ..) => Bot::Any,
        (_, "matrix", Some(first)) => Bot::Copycat { first: (first.value[0] - b'0').into() },
        _ => return RErr(Failure { status: Status::REFUSED, message: "not my game".into() }),
    };
    ROk(FactoryBox::from_value(bot, TD_Opaque))
}

struct Root;

impl Export for Root {
    const PLUGIN: Plugin = Plugin { manifest, enter };
}

#[unsafe(export_name = "arena_plugin_v1_abi_bot_0_1")]
static HEADER: LibHeader = arena_abi::header::<Root>();
