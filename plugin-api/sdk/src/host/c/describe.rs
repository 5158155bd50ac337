//! Reads and checks what a C library says of itself.

use std::mem::{MaybeUninit, offset_of};

use arena_abi::c::{self, Param};
use arena_games::params::{Kind, ParamSpec};
use arena_games::text;

use crate::manifest::{BotInfo, Manifest};

/// The most bots in a library, and the most parameters of a bot.
const MOST_ITEMS: usize = 10_000;

/// A library's descriptions, checked and copied.
pub(crate) struct CLibrary(pub(super) Vec<CBot>);

pub(super) struct CBot {
    pub(super) info: BotInfo,
    pub(super) calls: c::Bot,
    pub(super) act: c::Act,
}

impl CLibrary {
    /// # Safety
    /// `root` must be null or keep the contract of `arena_c_library`, in whichever version it names.
    pub(crate) unsafe fn read(root: *const c::Library) -> Result<Self, String> {
        // SAFETY: every version begins with its number.
        match unsafe { root.cast::<u32>().as_ref() } {
            None => return Err(format!("its `{}` returned NULL", c::SYMBOL)),
            Some(&c::VERSION) => {}
            Some(other) => {
                let ours = c::VERSION;
                return Err(format!(
                    "it was built for version {other} of the C interface, and this arena has {ours}; rebuild it"
                ));
            }
        }
        // SAFETY: in this version the size comes second.
        check_size::<c::Library>("arena_library", unsafe { (*root).size })?;
        // SAFETY: it is as large as ours, and lasts as long as the process.
        let root = unsafe { &*root };
        // Its fields after `act` are optional.
        check_least_size::<c::Bot>("arena_bot", root.bot_size, offset_of!(c::Bot, observe))?;
        check_size::<Param>("arena_param", root.param_size)?;
        // SAFETY: the contract covers all that the root points to, and the sizes are checked.
        unsafe {
            let bots = items("bots", root.bots, root.bot_count, root.bot_size)?;
            bots.map(|bot| CBot::read(bot, root)).collect::<Result<_, _>>().map(Self)
        }
    }

    pub(crate) fn has_enter(&self, name: &str) -> bool {
        self.0.iter().any(|bot| bot.info.name == name && bot.calls.enter.is_some())
    }

    pub(crate) fn manifest(&self) -> Result<String, String> {
        let manifest = Manifest { bots: self.0.iter().map(|bot| bot.info.clone()).collect() };
        serde_json::to_string(&manifest).map_err(|error| error.to_string())
    }
}

impl CBot {
    /// # Safety
    /// The pointers in both must keep the header's contract, and `root`'s sizes be checked.
    unsafe fn read(calls: c::Bot, root: &c::Library) -> Result<Self, String> {
        let texts = [calls.name, calls.about, calls.games, root.version];
        // SAFETY: the caller's promise.
        let [name, about, games, version] = texts.map(|text| unsafe { text.read() });
        let name = name.ok_or("one of its bots has no `name`")?;
        let at_bot = |reason: &str| format!("bot `{}`: {reason}", text::excerpt(&name));
        let act = calls.act.ok_or_else(|| at_bot("it has no `act`"))?;
        let games = Some(words(games)).filter(|games| !games.is_empty());
        let games = games.ok_or_else(|| at_bot("it has no `games`"))?;
        // SAFETY: the caller's promise.
        let params = unsafe {
            items("params", calls.params, calls.param_count, root.param_size)
                .and_then(|params| params.map(|param| read_param(&param)).collect())
        };
        let params = params.map_err(|reason| at_bot(&reason))?;
        let (about, version) = (about.unwrap_or_default(), version.unwrap_or_default());
        let info = BotInfo {
            name,
            aliases: Vec::new(),
            version,
            about,
            games,
            params,
            clocked: calls.flags & c::Bot::CLOCKED != 0,
            repeatable: calls.flags & c::Bot::UNREPEATABLE == 0,
        };
        Ok(Self { info, calls, act })
    }
}

/// # Safety
/// Its pointers must keep the header's contract.
pub(super) unsafe fn read_param(param: &Param) -> Result<ParamSpec, String> {
    let texts = [param.name, param.about, param.default_value, param.options];
    // SAFETY: the caller's promise.
    let [name, about, default, options] = texts.map(|text| unsafe { text.read() });
    let name = name.ok_or("one of its parameters has no `name`")?;
    let at_param = |reason| format!("the parameter `{}` {reason}", text::excerpt(&name));
    if param.min > param.max || param.min.is_nan() || param.max.is_nan() {
        return Err(at_param("needs a `min` that is at most its `max`"));
    }
    let [min, max] = match [param.min, param.max] {
        [0.0, 0.0] => [f64::MIN, f64::MAX],
        range => range.map(|end| end.clamp(f64::MIN, f64::MAX)),
    };
    let kind = match (param.r#type, words(options)) {
        (Param::INTEGER, _) => Kind::Integer { min: min.ceil() as i64, max: max.floor() as i64 },
        (Param::REAL, _) => Kind::Real { min, max },
        (Param::FLAG, _) => Kind::Flag,
        (Param::CHOICE, options) if options.is_empty() => return Err(at_param("has no `options`")),
        (Param::CHOICE, options) => Kind::Choice { options },
        (Param::TEXT, _) => Kind::Text,
        (Param::SECRET, _) => Kind::Secret,
        (Param::FILE, _) => Kind::File,
        _ => return Err(at_param("has no known `type`")),
    };
    Ok(ParamSpec {
        name,
        about: about.unwrap_or_default(),
        kind,
        default,
        optional: param.flags & Param::OPTIONAL != 0,
        evolve: (param.flags & Param::NO_GENE != 0).then_some([0.0; 2]),
    })
}

/// A larger struct is from a later header, whose additions are optional.
pub(super) fn check_size<T>(name: &str, size: u32) -> Result<(), String> {
    check_least_size::<T>(name, size, size_of::<T>())
}

pub(super) fn check_least_size<T>(name: &str, size: u32, least: usize) -> Result<(), String> {
    let (size, ours) = (size as usize, size_of::<T>());
    if size < least || !size.is_multiple_of(align_of::<T>()) {
        return Err(format!("its `{name}` has {size} bytes, but that of arena.h has {ours}"));
    }
    Ok(())
}

/// Copies of a library's structs. Fields that its header did not have are zero, as unused ones are.
///
/// # Safety
/// Unless it is null, `first` must begin `count` items of `stride` bytes. Zeros must be a valid `T`.
pub(super) unsafe fn items<T>(
    name: &str,
    first: *const T,
    count: usize,
    stride: u32,
) -> Result<impl Iterator<Item = T>, String> {
    if count > MOST_ITEMS {
        return Err(format!("it has more than {MOST_ITEMS} `{name}`"));
    }
    if first.is_null() && count > 0 {
        return Err(format!("it counts {count} `{name}`, but they are NULL"));
    }
    if !first.is_null() && count == 0 {
        return Err(format!("it has `{name}`, but their count is 0"));
    }
    let copy = move |index| {
        let (mut item, stride) = (MaybeUninit::<T>::zeroed(), stride as usize);
        // SAFETY: the caller's promise, and no more is copied than either struct has.
        unsafe {
            let source = first.cast::<u8>().add(index * stride);
            source.copy_to_nonoverlapping(item.as_mut_ptr().cast(), stride.min(size_of::<T>()));
            item.assume_init()
        }
    };
    Ok((0..count).map(copy))
}

fn words(text: Option<String>) -> Vec<String> {
    let text = text.unwrap_or_default();
    text.split([' ', ',']).filter(|word| !word.is_empty()).map(String::from).collect()
}
