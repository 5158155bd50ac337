//! Confines this process and all that it starts, for good: Landlock decides which files it may
//! read, and seccomp which system calls it may make.

use std::io;
use std::path::{Path, PathBuf};

use landlock::{
    ABI, Access, AccessFs, CompatLevel, Compatible, Ruleset, RulesetAttr, RulesetCreatedAttr,
    RulesetError, path_beneath_rules,
};
use nix::sys::resource::{Resource, getrlimit, setrlimit};
use serde::{Deserialize, Serialize};

use super::syscalls;

/// The first that can forbid truncating a file. It came with Linux 6.2.
const LANDLOCK: ABI = ABI::V3;

/// Pipes hold memory that counts for no process, so their number is limited too.
const MOST_DESCRIPTORS: u64 = 1024;

/// Programs, libraries and what they read as they start. None of it differs between matches.
const SYSTEM: &str = "/bin /sbin /lib /lib32 /lib64 /nix/store /usr/bin /usr/sbin /usr/lib \
    /usr/lib32 /usr/lib64 /usr/libexec /usr/share /usr/local/bin /usr/local/lib /usr/local/share \
    /dev/random /dev/urandom /proc/self /proc/cpuinfo /proc/meminfo /sys/devices/system/cpu \
    /etc/ssl/openssl.cnf";

/// How the names of the readable parts of `/etc` begin.
const SYSTEM_SETTINGS: [&str; 6] = ["ld.so", "localtime", "java", "mono", "perl", "python"];

/// What is allowed beyond the system's own files.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Grant {
    /// Reading and running a file, or all that is in a folder.
    Read(PathBuf),
    /// Seeing the names in a folder and below it.
    List(PathBuf),
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Confinement {
    pub(crate) grants: Vec<Grant>,
    pub(crate) may_start_programs: bool,
}

impl Confinement {
    /// The variables that a confined process keeps.
    pub(crate) const ENVIRONMENT: [&str; 5] = ["PATH", "HOME", "LANG", "LC_ALL", "LD_LIBRARY_PATH"];

    /// Fails unless the kernel enforces all of it. There must be no other thread.
    pub(crate) fn enter(&self) -> io::Result<()> {
        let (_, hard) = getrlimit(Resource::RLIMIT_NOFILE)?;
        setrlimit(Resource::RLIMIT_NOFILE, MOST_DESCRIPTORS.min(hard), MOST_DESCRIPTORS.min(hard))?;
        self.restrict_files().map_err(|_| {
            io::Error::other("it needs Landlock, in Linux 6.2 or later, and this kernel has none")
        })?;
        syscalls::restrict(self.may_start_programs)
            .map_err(|error| io::Error::other(format!("it needs seccomp: {error}")))
    }

    /// The readable file or folder that `secret` is or lies in, if any. It need not exist yet.
    pub(crate) fn exposes(&self, secret: &Path) -> Option<PathBuf> {
        let secret = std::path::absolute(secret).ok()?;
        let real = secret.ancestors().find_map(|part| part.canonicalize().ok())?;
        self.readable().find(|root| root.canonicalize().is_ok_and(|root| real.starts_with(root)))
    }

    fn readable(&self) -> impl Iterator<Item = PathBuf> {
        let settings = Path::new("/etc").read_dir().into_iter().flatten().flatten();
        let settings = settings.filter(|entry| {
            let name = entry.file_name();
            SYSTEM_SETTINGS.iter().any(|start| name.to_string_lossy().starts_with(start))
        });
        let search_path = std::env::var_os("LD_LIBRARY_PATH").unwrap_or_default();
        let libraries: Vec<_> =
            std::env::split_paths(&search_path).filter(|path| path.is_absolute()).collect();
        let granted = self.grants.iter().filter_map(|grant| match grant {
            Grant::Read(path) => Some(path.clone()),
            Grant::List(_) => None,
        });
        let system = SYSTEM.split_whitespace().map(PathBuf::from);
        system.chain(settings.map(|entry| entry.path())).chain(libraries).chain(granted)
    }

    /// Landlock also stops a process from inspecting any that is not confined with it.
    fn restrict_files(&self) -> Result<(), RulesetError> {
        let listable = self.grants.iter().filter_map(|grant| match grant {
            Grant::List(folder) => Some(folder),
            Grant::Read(_) => None,
        });
        let discard = AccessFs::ReadFile | AccessFs::WriteFile | AccessFs::Truncate;
        Ruleset::default()
            .set_compatibility(CompatLevel::HardRequirement)
            .handle_access(AccessFs::from_all(LANDLOCK))?
            .create()?
            .add_rules(path_beneath_rules(self.readable(), AccessFs::from_read(LANDLOCK)))?
            .add_rules(path_beneath_rules(listable, AccessFs::ReadDir))?
            .add_rules(path_beneath_rules(["/dev/null"], discard))?
            .restrict_self()
            .map(drop)
    }
}
