//! Reads a library file without loading it. Loading a truncated one would raise SIGBUS.

use arena_abi::{SYMBOL_PREFIX, c};
use object::{Architecture, Object, ObjectKind, ObjectSegment, ObjectSymbol};

const THIS_PROCESSOR: Option<Architecture> = if cfg!(target_arch = "x86_64") {
    Some(Architecture::X86_64)
} else if cfg!(target_arch = "aarch64") {
    Some(Architecture::Aarch64)
} else {
    None
};

/// The name of the library's header or C entry point, or why the file is no plugin of ours.
pub(super) fn plugin_symbol(bytes: &[u8]) -> Result<String, String> {
    const DAMAGED: &str = "this library is truncated or damaged; build it again";
    match bytes {
        [] => return Err("this file is empty".to_owned()),
        [0x7F, b'E', b'L', b'F', ..] => {}
        [b'M', b'Z', ..] => return Err("this was built for Windows, not Linux".to_owned()),
        [0xCF, 0xFA, 0xED, 0xFE, ..] | [0xCA, 0xFE, 0xBA, 0xBE, 0, 0, 0, 1..=4, ..] => {
            return Err("this was built for macOS, not Linux".to_owned());
        }
        _ => return Err("this is not a shared library (.so)".to_owned()),
    }
    let file = object::File::parse(bytes).map_err(|_| DAMAGED)?;
    if let Some(ours) = THIS_PROCESSOR.filter(|&ours| ours != file.architecture()) {
        return Err(format!("this was built for {:?}, not {ours:?}", file.architecture()));
    }
    if file.kind() != ObjectKind::Dynamic {
        return Err("this is not a shared library (.so)".to_owned());
    }
    if file.segments().any(|segment| segment.data().is_err()) {
        return Err(DAMAGED.to_owned());
    }
    let defined = file.dynamic_symbols().filter(ObjectSymbol::is_definition);
    let any_version = SYMBOL_PREFIX.trim_end_matches("1_");
    let headers: Vec<&str> = defined
        .filter_map(|symbol| symbol.name().ok())
        .filter(|name| name.starts_with(any_version) || *name == c::SYMBOL)
        .collect();
    match headers[..] {
        [name] if name.starts_with(SYMBOL_PREFIX) || name == c::SYMBOL => Ok(name.to_owned()),
        [name] => Err(format!("this was built for another version of the arena (it has {name})")),
        [] => {
            Err("this library has no bots; does it use `export_bots!` or `ARENA_EXPORT`?"
                .to_owned())
        }
        _ => Err(format!(
            "this library holds several plugins ({}); a plugin must not depend on another",
            headers.join(", ")
        )),
    }
}
