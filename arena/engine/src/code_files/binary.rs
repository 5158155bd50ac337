//! Reads an ELF, Mach-O or PE library without loading it. Loading a truncated one would raise SIGBUS.

use std::env::consts::DLL_SUFFIX;
use std::path::Path;

use arena_abi::{SYMBOL_PREFIX, c, game};
use object::read::macho::{FatArch, LoadCommandVariant, MachOFatFile32};
use object::{Architecture, File, Object, ObjectKind, ObjectSection, ObjectSegment, elf};

use crate::files;

/// The search path of every library for Windows, which is its own folder.
pub(super) const BESIDE: &str = "<beside>";

const DAMAGED: &str = "this library is truncated or damaged; build it again";

/// What a library is built for.
#[derive(Clone, Copy)]
pub(crate) struct Target {
    system: &'static str,
    /// `None` if it is not one that we can name.
    processor: Option<Architecture>,
}

impl Target {
    pub(crate) const HERE: Self = Self {
        system: if cfg!(target_vendor = "apple") {
            "macOS"
        } else if cfg!(windows) {
            "Windows"
        } else {
            "Linux"
        },
        processor: if cfg!(target_arch = "x86_64") {
            Some(Architecture::X86_64)
        } else if cfg!(target_arch = "aarch64") {
            Some(Architecture::Aarch64)
        } else {
            None
        },
    };
}

/// Whether the name is that of a library for any system, or of a module.
pub(crate) fn is_library_name(path: &Path) -> bool {
    ["so", "dll", "dylib", "wasm"].iter().any(|extension| files::has_extension(path, extension))
}

pub(crate) fn is_module_name(path: &Path) -> bool {
    files::has_extension(path, "wasm")
}

/// What a library's tables say. Symbols are named as in C.
#[derive(Default)]
pub(crate) struct Binary {
    pub(crate) exports: Vec<String>,
    /// The libraries that it needs.
    pub(crate) needed: Vec<String>,
    /// Where it has the loader look for them.
    pub(crate) search_paths: Vec<String>,
    /// Whether it runs more as it loads than the one function that a C compiler adds.
    pub(crate) has_constructors: bool,
}

impl Binary {
    /// Fails with the reason why `target` could not load it.
    pub(crate) fn read(mut bytes: &[u8], target: Target) -> Result<Self, String> {
        let no_library = || format!("this is not a shared library ({DLL_SUFFIX})");
        let system = match bytes {
            [] => return Err("this file is empty".to_owned()),
            [0x7F, b'E', b'L', b'F', ..] => "Linux",
            [0, b'a', b's', b'm', ..] => {
                return Err(
                    "this is a WebAssembly module, which can only be a bot, in a .wasm file".into(),
                );
            }
            [b'M', b'Z', ..] => "Windows",
            [0xCF, 0xFA, 0xED, 0xFE, ..] | [0xCA, 0xFE, 0xBA, 0xBE, 0, 0, 0, 1..=4, ..] => "macOS",
            _ => return Err(no_library()),
        };
        if system != target.system {
            return Err(format!("this was built for {system}, not {}", target.system));
        }
        // One for several processors.
        if let Ok(universal) = MachOFatFile32::parse(bytes) {
            let parts = universal.arches();
            let ours = parts.iter().find(|part| Some(part.architecture()) == target.processor);
            bytes = ours.or(parts.first()).and_then(|part| part.data(bytes).ok()).ok_or(DAMAGED)?;
        }
        let file = File::parse(bytes).map_err(|_| DAMAGED)?;
        if let Some(ours) = target.processor.filter(|&ours| ours != file.architecture()) {
            return Err(format!("this was built for {:?}, not {ours:?}", file.architecture()));
        }
        if file.kind() != ObjectKind::Dynamic {
            return Err(no_library());
        }
        Self::of(&file).map_err(|_| DAMAGED.to_owned())
    }

    fn of(file: &File<'_>) -> object::Result<Self> {
        file.segments().try_for_each(|segment| segment.data().map(drop))?;
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        let is_mach = file.format() == object::BinaryFormat::MachO;
        let symbol =
            |name: &[u8]| text(name.strip_prefix(b"_").filter(|_| is_mach).unwrap_or(name));
        let has_constructors = file.section_by_name(".init_array").is_some_and(|it| it.size() > 8);
        let mut binary = Self { has_constructors, ..Self::default() };
        for export in file.exports()? {
            binary.exports.extend(export?.name().into_name().map(symbol));
        }
        for library in file.import_libraries()? {
            binary.needed.push(text(library?.name()));
        }
        match file {
            File::Elf64(file) => {
                let table = file.elf_dynamic_table()?;
                for entry in
                    table.iter().filter(|it| matches!(it.tag, elf::DT_RPATH | elf::DT_RUNPATH))
                {
                    binary
                        .search_paths
                        .extend(table.string(entry)?.split(|&c| c == b':').map(text));
                }
            }
            File::MachO64(file) => {
                for command in file.macho_load_commands()? {
                    let command = command?;
                    if let LoadCommandVariant::Rpath(found) = command.variant()? {
                        binary.search_paths.push(text(command.string(file.endian(), found.path)?));
                    }
                }
            }
            File::Pe64(_) => binary.search_paths.push(BESIDE.to_owned()),
            _ => {}
        }
        Ok(binary)
    }

    /// The name of its game's entry point, or why it has none.
    pub(crate) fn game_symbol(&self) -> Result<String, String> {
        let mut names = self.exports.iter().filter(|name| name.starts_with(game::SYMBOL_PREFIX));
        match (names.next(), names.next()) {
            (Some(name), None) => Ok(name.clone()),
            (Some(_), Some(_)) => {
                Err("this library holds several games; a game must not depend on another".into())
            }
            (None, _) => {
                Err("this library has no game; does it use `export_game!` or `ARENA_EXPORT_GAME`?"
                    .into())
            }
        }
    }

    /// The name of its header or C entry point, or why it is no plugin of ours.
    pub(crate) fn plugin_symbol(&self) -> Result<String, String> {
        let any_version = SYMBOL_PREFIX.trim_end_matches("1_");
        let headers: Vec<&str> = (self.exports.iter().map(String::as_str))
            .filter(|name| name.starts_with(any_version) || *name == c::SYMBOL)
            .collect();
        match headers[..] {
            [name] if name.starts_with(SYMBOL_PREFIX) || name == c::SYMBOL => Ok(name.to_owned()),
            [name] => {
                Err(format!("this was built for another version of the arena (it has {name})"))
            }
            [] if self.game_symbol().is_ok() => {
                Err("this is a game, not a bot; the game comes first".into())
            }
            [] => {
                Err("this library has no bots; does it use `export_bots!` or `ARENA_EXPORT`?"
                    .into())
            }
            _ => Err(format!(
                "this library holds several plugins ({}); a plugin must not depend on another",
                headers.join(", ")
            )),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::dependencies::is_runtime;
    use super::*;

    /// `scripts/build-for-mac` builds these, and says where in this variable.
    #[test]
    #[ignore = "it needs libraries that were built for a Mac"]
    fn a_macs_libraries_are_read() {
        let mac = Target { system: "macOS", processor: Some(Architecture::Aarch64) };
        let paths = std::env::var_os("ARENA_MAC_LIBRARIES").unwrap();
        for path in std::env::split_paths(&paths) {
            let bytes = std::fs::read(path).unwrap();
            let binary = Binary::read(&bytes, mac).unwrap();
            assert!(binary.plugin_symbol().unwrap().starts_with("arena_"));
            assert!(binary.needed.contains(&"/usr/lib/libSystem.B.dylib".to_owned()));
            assert!(binary.needed.iter().all(|name| is_runtime(name)), "{:?}", binary.needed);
            assert_eq!(Binary::read(&bytes[..bytes.len() / 2], mac).err().unwrap(), DAMAGED);
        }
    }
}
