//! Finds the libraries that a bot's library brings along, where the loader will find them.

use std::path::{Path, PathBuf};

use super::binary::{BESIDE, Binary, Target};
use crate::files;

pub(crate) const LARGEST_LIBRARY_MIB: u64 = 1024;
const MOST_DEPENDENCIES: usize = 256;

/// How a search path, or a needed library's name, says "the folder that I am in".
const OWN_FOLDER: [&str; 3] = ["$ORIGIN", "${ORIGIN}", "@loader_path"];

/// Whether it finds anything by its own place, which a copy of it would not have.
pub(crate) fn needs_its_place(path: &Path, binary: &Binary) -> bool {
    if binary.search_paths == [BESIDE] {
        return !locate(path, binary).is_empty();
    }
    let mut paths = binary.search_paths.iter().chain(&binary.needed);
    paths.any(|path| OWN_FOLDER.iter().any(|token| path.contains(token)))
}

/// Those that the library at `path` needs, directly or not, and that lie on their search paths.
/// The system's own are not among them, nor is another plugin.
pub(crate) fn bundled(path: &Path, binary: &Binary) -> Vec<(PathBuf, Binary)> {
    let (mut found, mut waiting) = (Vec::<(PathBuf, Binary)>::new(), locate(path, binary));
    while let Some(path) = waiting.pop().filter(|_| found.len() < MOST_DEPENDENCIES) {
        let is_new = found.iter().all(|(known, _)| *known != path);
        let bytes = is_new.then(|| files::read(&path, LARGEST_LIBRARY_MIB).ok()).flatten();
        let binary = bytes.and_then(|bytes| Binary::read(&bytes, Target::HERE).ok());
        if let Some(binary) = binary.filter(|binary| binary.plugin_symbol().is_err()) {
            waiting.extend(locate(&path, &binary));
            found.push((path, binary));
        }
    }
    found
}

fn locate(path: &Path, binary: &Binary) -> Vec<PathBuf> {
    let folder = path.parent().unwrap_or(path).to_string_lossy();
    let expand = |text: &str| {
        let replace = |text: String, token| text.replace(token, &folder);
        PathBuf::from(OWN_FOLDER.into_iter().chain([BESIDE]).fold(text.to_owned(), replace))
    };
    let find = |name: &String| match name.trim_start_matches("@rpath/") {
        name if name.contains('/') => Some(expand(name)).filter(|path| path.is_file()),
        name => (binary.search_paths.iter())
            .map(|folder| expand(folder).join(name))
            .find(|path| path.is_file()),
    };
    binary.needed.iter().filter(|name| !is_runtime(name)).filter_map(find).collect()
}

/// Whether a needed library is the C or C++ runtime, which every worker may have.
pub(super) fn is_runtime(name: &str) -> bool {
    const RUNTIMES: &str = "libc libm libmvec libdl libpthread librt libutil libatomic libgcc_s \
        libstdc++ libc++ libc++abi libunwind libSystem libiconv libcharset libresolv";
    let file = name.rsplit('/').next().unwrap_or(name);
    let stem = file.split('.').next().unwrap_or(file);
    stem.starts_with("ld-") || RUNTIMES.split_whitespace().any(|runtime| runtime == stem)
}
