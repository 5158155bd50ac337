//! Confines this process and all that it starts, for good: Landlock decides which files it may
//! read, and seccomp which system calls it may make.

use std::io;
use std::path::{Path, PathBuf};

use landlock::{
    ABI, Access, AccessFs, CompatLevel, Compatible, Ruleset, RulesetAttr, RulesetCreated,
    RulesetCreatedAttr, RulesetError, path_beneath_rules,
};
use nix::sys::resource::{Resource, getrlimit, setrlimit};

use super::syscalls;
use crate::system::confinement::{Confinement, Grant};

/// Used as far as the kernel has it. Only the first version is required, which came with Linux 5.13.
/// That cannot forbid truncating a file, so `syscalls.rs` does.
const LANDLOCK: ABI = ABI::V3;

/// Pipes hold memory that counts for no process, so their number is limited too.
const MOST_DESCRIPTORS: u64 = 1024;

/// Programs, libraries and what they read as they start. None of it differs between matches.
const SYSTEM: &str = "/bin /sbin /lib /lib32 /lib64 /nix/store /usr/bin /usr/sbin /usr/lib \
    /usr/lib32 /usr/lib64 /usr/libexec /usr/share /usr/local/bin /usr/local/lib /usr/local/share \
    /dev/random /dev/urandom /dev/zero /proc/cpuinfo /proc/meminfo \
    /sys/devices/system/cpu /etc/ssl/openssl.cnf";

/// How the names of the readable parts of `/etc` begin.
const SYSTEM_SETTINGS: [&str; 6] = ["ld.so", "localtime", "java", "mono", "perl", "python"];

/// Fails, with what is missing, unless [`confine`] can work here.
pub(crate) fn can_confine() -> io::Result<()> {
    ruleset().map(drop)
}

fn ruleset() -> io::Result<RulesetCreated> {
    let strict = Ruleset::default().set_compatibility(CompatLevel::HardRequirement);
    let rules = strict.handle_access(AccessFs::from_all(ABI::V1)).map_err(|_| {
        io::Error::other("it needs Landlock, in Linux 5.13 or later, and this kernel has none")
    })?;
    let lenient = rules.set_compatibility(CompatLevel::BestEffort);
    lenient.handle_access(AccessFs::from_all(LANDLOCK)).and_then(Ruleset::create).map_err(failed)
}

fn failed(error: RulesetError) -> io::Error {
    io::Error::other(format!("Landlock failed: {error}"))
}

/// Fails unless the kernel enforces all of it. There must be no other thread.
pub(crate) fn confine(confinement: &Confinement) -> io::Result<()> {
    let limits = [
        (Resource::RLIMIT_NOFILE, MOST_DESCRIPTORS),
        (Resource::RLIMIT_FSIZE, confinement.largest_file),
    ];
    for (resource, most) in limits {
        let most = most.min(getrlimit(resource)?.1);
        setrlimit(resource, most, most)?;
    }
    restrict_files(ruleset()?, confinement).map_err(failed)?;
    let may_write = confinement.grants.iter().any(|grant| matches!(grant, Grant::Write(_)));
    syscalls::restrict(confinement, may_write)
        .map_err(|error| io::Error::other(format!("it needs seccomp: {error}")))
}

/// The files and folders that can be read in `confinement`.
pub(crate) fn readable_when_confined(confinement: &Confinement) -> Vec<PathBuf> {
    let settings = Path::new("/etc").read_dir().into_iter().flatten().flatten();
    let settings = settings.filter(|entry| {
        let name = entry.file_name();
        SYSTEM_SETTINGS.iter().any(|start| name.to_string_lossy().starts_with(start))
    });
    let search_path = std::env::var_os("LD_LIBRARY_PATH").unwrap_or_default();
    let libraries = std::env::split_paths(&search_path).filter(|path| path.is_absolute());
    let granted = confinement.grants.iter().filter_map(|grant| match grant {
        Grant::Read(path) | Grant::Write(path) => Some(path.clone()),
        Grant::List(_) => None,
    });
    // A template's would be open to its forks, which could mark its pages by reading them.
    let itself = (!confinement.is_template).then_some("/proc/self");
    let system = SYSTEM.split_whitespace().chain(itself).map(PathBuf::from);
    system.chain(settings.map(|entry| entry.path())).chain(libraries).chain(granted).collect()
}

/// Landlock also stops a process from inspecting any that is not confined with it.
fn restrict_files(rules: RulesetCreated, confinement: &Confinement) -> Result<(), RulesetError> {
    let readable = readable_when_confined(confinement);
    let listable = confinement.grants.iter().filter_map(|grant| match grant {
        Grant::List(folder) => Some(folder),
        _ => None,
    });
    let writable = confinement.grants.iter().filter_map(|grant| match grant {
        Grant::Write(folder) => Some(folder),
        _ => None,
    });
    let devices = AccessFs::MakeChar | AccessFs::MakeBlock | AccessFs::MakeSock;
    let discard = AccessFs::ReadFile | AccessFs::WriteFile | AccessFs::Truncate;
    rules
        .add_rules(path_beneath_rules(readable, AccessFs::from_read(LANDLOCK)))?
        .add_rules(path_beneath_rules(listable, AccessFs::ReadDir))?
        .add_rules(path_beneath_rules(writable, AccessFs::from_all(LANDLOCK) & !devices))?
        .add_rules(path_beneath_rules(["/dev/null"], discard))?
        .restrict_self()
        .map(drop)
}
