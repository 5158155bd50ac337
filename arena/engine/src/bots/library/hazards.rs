//! Tells from a library's symbols whether it could reach the other bots of a worker.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use crate::bots::kind::Isolation;
use crate::code_files::{Binary, is_runtime};

/// What a process or thread has only one of, and the functions that change it. A bot that uses one
/// gets the results of `--sandbox` only in a fresh process. C++ names are as GCC and Clang mangle them.
const PROCESS_STATE: [(&str, &str); 9] = [
    (
        "floating-point mode",
        "fesetround fesetenv feupdateenv feholdexcept fesetmode feenableexcept fedisableexcept",
    ),
    (
        "random generator",
        "rand srand random srandom initstate setstate drand48 lrand48 mrand48 srand48 seed48 lcong48",
    ),
    ("locale", "setlocale uselocale _ZNSt6locale6globalERKS_ _ZNSt3__16locale6globalERKS0_"),
    ("environment", "setenv putenv unsetenv clearenv"),
    ("working folder and file modes", "chdir fchdir chroot umask"),
    (
        "signal handlers",
        "signal __sysv_signal sysv_signal bsd_signal sigset sigaction sigprocmask pthread_sigmask \
         _ZSt13set_terminatePFvvE _ZSt15set_new_handlerPFvvE",
    ),
    ("timers", "alarm ualarm setitimer timer_create"),
    (
        "limits and priority",
        "setrlimit setrlimit64 prlimit prlimit64 nice setpriority sched_setaffinity \
         sched_setscheduler pthread_setaffinity_np pthread_setschedparam mallopt mlockall",
    ),
    ("hidden tables", "strtok hcreate hsearch getopt __posix_getopt getopt_long getopt_long_only"),
];

/// `malloc` and its kin, and `operator new`. Whoever loads the C++ runtime first lends it theirs.
const ALLOCATORS: [&str; 6] = ["malloc", "calloc", "realloc", "free", "_Znwm", "_Znam"];

/// The [unique](Binary::unique) symbols of the libraries that share workers, and who has each.
#[derive(Default)]
pub(crate) struct SharedSymbols(HashMap<String, PathBuf>);

/// Why the library at `path` cannot share a worker, and what it needs instead. `binaries` are the
/// library and what it brings along.
pub(super) fn hazard(
    path: &Path,
    binaries: &[Binary],
    shared: &mut SharedSymbols,
) -> Option<(Isolation, String)> {
    let all = |names: fn(&Binary) -> &Vec<String>| binaries.iter().flat_map(names);
    for (state, functions) in PROCESS_STATE {
        let changes_it = |name: &&String| functions.split_whitespace().any(|it| it == *name);
        if let Some(function) = all(|it| &it.imports).find(changes_it) {
            let reason =
                format!("it calls `{function}`, and all bots of a worker share its {state}");
            return Some((Isolation::FreshProcess, reason));
        }
    }
    let unique = || all(|it| &it.unique).filter(|name| !is_standard(name));
    let reason = if let Some(name) = all(|it| &it.needed).find(|name| !is_runtime(name)) {
        format!("it needs {name}, of which a worker would load only one")
    } else if binaries.iter().any(has_allocator) {
        "it has an allocator of its own".to_owned()
    } else if let Some(other) = unique().find_map(|name| shared.0.get(name)) {
        let other = other.display();
        format!("it would share C++ statics with {other}; build with -fvisibility=hidden")
    } else {
        shared.0.extend(unique().map(|name| (name.clone(), path.to_owned())));
        return None;
    };
    Some((Isolation::OwnProcess, reason))
}

/// Whether it may seed a generator from the system as it loads. Every fork would then draw the same numbers.
pub(super) fn seeds_itself(binaries: &[Binary]) -> bool {
    binaries.iter().flat_map(|binary| &binary.imports).any(|name| name.contains("random_device"))
}

/// Whether a mangled name is one of the standard library's own tables, which are the same in every
/// build. Not all in `std` are: a bot may specialise `std::hash`, but nothing with a reserved name.
fn is_standard(name: &str) -> bool {
    const TAGS: [&str; 4] =
        ["_ZSt19piecewise_construct", "_ZSt7nullopt", "_ZSt8in_place", "_ZSt6ignore"];
    // What marks a guard, a local, a nested name or a const method comes before the outermost scope.
    let scope = name.trim_start_matches(['_', 'Z', 'G', 'V', 'N', 'K']);
    let inner =
        scope.strip_prefix("St").map(|it| it.trim_start_matches(|c: char| c.is_ascii_digit()));
    TAGS.contains(&name)
        || scope.starts_with("9__gnu_cxx")
        || inner.is_some_and(|it| it.starts_with('_'))
}

fn has_allocator(binary: &Binary) -> bool {
    binary.exports.iter().any(|name| ALLOCATORS.contains(&name.as_str()))
}
