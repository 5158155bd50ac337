//! Which of a submission's files in C or C++ the usual build compiles, and with what command.

use std::env::consts::DLL_SUFFIX;
use std::path::{Path, PathBuf};

use arena_core::text;
use arena_portable::{command_line, paths};

use super::language::Language;
use crate::files;

/// Seeds the C library's generators before any of a program's own code runs, and has `srand` ignore
/// the time of day. It is both C and C++.
const SEEDING: &str = r#"#include <stdlib.h>
#include <time.h>
#ifdef __GLIBC__
__attribute__((weak)) void srand(unsigned seed) { if ((unsigned)time(NULL) - seed > 1) srandom(seed); }
#endif
__attribute__((constructor(101))) static void arena_seed(void) {
    const char *text = getenv("ARENA_SEED");
    if (!text) return;
    unsigned long long seed = strtoull(text, NULL, 10);
    srand((unsigned)seed);
#ifndef _WIN32
    srandom((unsigned)seed);
    srand48((long)(seed >> 21));
#endif
}
"#;

/// It is hidden, so that it is not taken for one of the author's.
const SEEDING_FILE: &str = ".arena-seeding.c";

/// The compilers of C and of C++. MinGW does not always have the usual names.
const C_COMPILERS: [&str; 2] = if cfg!(windows) { ["gcc", "g++"] } else { ["cc", "c++"] };

/// The files of a bot in C or C++.
pub(super) struct CSources {
    folder: PathBuf,
    files: Vec<PathBuf>,
    is_cpp: bool,
    /// Whether they make a library. If not, they make a program.
    pub(super) exports_bots: bool,
}

impl CSources {
    /// Those beside the file `main` and in `src`. One that another includes is left out, and so is an old
    /// version or a test, which would be a second bot or program.
    pub(super) fn of(main: &Path) -> Self {
        let (folder, is_cpp) =
            (main.parent().unwrap_or(main), Language::of(main) == Some(Language::Cpp));
        let extensions: &[_] = if is_cpp { &["cpp", "cc", "cxx", "c"] } else { &["c"] };
        let is_among =
            |path: &Path, all: &[&str]| all.iter().any(|it| files::has_extension(path, it));
        let mut files = entries(folder);
        files.extend(entries(&folder.join("src")));
        files.retain(|path| is_among(path, extensions) || is_among(path, &["h", "hpp"]));
        let all = Vec::from_iter(files.iter().map(|path| read(path))).join("\n");
        let included = all.lines().filter_map(|line| line.trim().strip_prefix("#include"));
        let included = Vec::from_iter(
            included.filter_map(|rest| Path::new(rest.split('"').nth(1)?).file_name()),
        );
        let is_whole = |path: &Path| Language::C.may_run_a_bot(&read(path));
        let main_is_whole = is_whole(main);
        files.retain(|path| {
            let is_included = included.iter().any(|&name| path.file_name() == Some(name));
            path == main
                || is_among(path, extensions) && !is_included && !(main_is_whole && is_whole(path))
        });
        let exports_bots = files.iter().any(|path| Language::C.runs_a_bot(&read(path)));
        Self { folder: folder.into(), files, is_cpp, exports_bots }
    }

    /// A program gets one more source. A library's worker does the seeding itself.
    pub(super) fn add_seeding(&self) -> std::io::Result<()> {
        if self.exports_bots {
            Ok(())
        } else {
            std::fs::write(self.folder.join(SEEDING_FILE), SEEDING)
        }
    }

    /// The shell command, and the program that it needs.
    pub(super) fn command(&self) -> (String, &'static str) {
        let language = if self.is_cpp { "c++" } else { "c" };
        let product = match self.exports_bots {
            true => format!("-shared -fPIC -fvisibility=hidden -o libbot{DLL_SUFFIX}"),
            false => format!("-o bot -x {language} {SEEDING_FILE} -x none"),
        };
        let compiler = C_COMPILERS[usize::from(self.is_cpp)];
        let arguments = self.arguments(cfg!(target_os = "macos"));
        (format!("{compiler} -O2 {product} {arguments}"), compiler)
    }

    /// What any compiler is told of them.
    pub(super) fn arguments(&self, is_clang: bool) -> String {
        let (in_c, in_cpp): (Vec<_>, Vec<_>) =
            self.files.iter().partition(|path| files::has_extension(path, "c"));
        // Clang refuses a standard of C++ if any source is in C. GCC only warns.
        let has_standard = self.is_cpp && (in_c.is_empty() || !is_clang);
        let standard = if has_standard { "-std=c++20 " } else { "" };
        let language = if in_c.is_empty() { "" } else { "-x c" };
        let [in_c, in_cpp] = [in_c, in_cpp].map(|files| shell_words(&self.folder, files));
        format!("{standard}-I. -Isrc -Iinclude {in_cpp} {language} {in_c} -lm")
    }
}

/// Each starts with `./`, so that no name is taken for an option.
pub(super) fn shell_words<'a>(
    folder: &Path,
    files: impl IntoIterator<Item = &'a PathBuf>,
) -> String {
    let word = |path: &PathBuf| {
        let own =
            format!("./{}", paths::slashed(path.strip_prefix(folder).ok()?.to_str()?.as_ref()));
        command_line::join([own])
    };
    Vec::from_iter(files.into_iter().filter_map(word)).join(" ")
}

pub(super) fn read(path: &Path) -> String {
    text::decode(&files::read(path, files::DATA_FILE_MIB).unwrap_or_default())
}

/// In the order of their names, less the hidden ones.
pub(super) fn entries(folder: &Path) -> Vec<PathBuf> {
    let entries = folder.read_dir().into_iter().flatten().flatten();
    let shown = entries.filter(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
    let mut paths = Vec::from_iter(shown.map(|entry| entry.path()));
    paths.sort();
    paths
}
