//! The system calls that a confined bot may make.
//!
//! Whatever is not listed fails with ENOSYS, as on an older kernel, which makes the C library fall
//! back on a call that is listed. Left out on purpose: sockets, keys, System V objects and files
//! in memory, which reach others or outlast a match; changes to a file's mode, times and
//! attributes, which Landlock does not govern; and leaving the process group.
//!
//! Two bots could talk through a lock or a futex on a file that both can read. But SQLite reads no database
//! without locks, so locking succeeds and does nothing. So does waking a futex that is not private.
//! musl's threads wake each other that way as they start and end, so their kind of wait on one ends at once,
//! as any wait may, and they look again.
//!
//! A process may write where Landlock lets it. Its changes to modes and times are feigned in the same way.
//!
//! A template and its forks have one filter, which cannot tell a signal to the fork itself from one to the
//! template. So any signal ends its sender, and that bot then gets a new process for each match.

use std::collections::BTreeMap;

use nix::libc::{self, c_int, c_long};
use seccompiler::SeccompCmpOp::{self, Eq, MaskedEq};
use seccompiler::{
    BackendError, BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCondition, SeccompFilter,
    SeccompRule,
};

use crate::system::confinement::Confinement;

#[rustfmt::skip]
const HARMLESS: &[c_long] = {
    use libc::*;
    &[
        // Files, as far as Landlock allows.
        SYS_read, SYS_readv, SYS_pread64, SYS_preadv, SYS_write, SYS_writev, SYS_lseek,
        SYS_close, SYS_close_range, SYS_dup, SYS_dup3, SYS_pipe2, SYS_fstat, SYS_newfstatat,
        SYS_statx, SYS_statfs, SYS_fstatfs, SYS_faccessat, SYS_faccessat2, SYS_readlinkat,
        SYS_getdents64, SYS_getcwd, SYS_chdir, SYS_fchdir, SYS_umask,
        // Memory.
        SYS_brk, SYS_munmap, SYS_mremap, SYS_mprotect, SYS_madvise, SYS_membarrier,
        // Threads, signal handlers and waiting.
        SYS_futex, SYS_set_robust_list, SYS_set_tid_address, SYS_rseq, SYS_sched_yield,
        SYS_sched_getaffinity, SYS_sched_getparam, SYS_sched_getscheduler, SYS_getcpu, SYS_exit,
        SYS_exit_group, SYS_wait4, SYS_waitid, SYS_rt_sigaction, SYS_rt_sigprocmask,
        SYS_rt_sigreturn, SYS_rt_sigsuspend, SYS_rt_sigtimedwait, SYS_sigaltstack,
        SYS_restart_syscall, SYS_ppoll, SYS_pselect6, SYS_epoll_create1, SYS_epoll_ctl,
        SYS_epoll_pwait, SYS_eventfd2, SYS_timerfd_create, SYS_timerfd_settime,
        // A pair of sockets that is connected already, as event loops use.
        SYS_sendto, SYS_recvfrom, SYS_getsockname, SYS_getsockopt, SYS_shutdown,
        // Clocks, chance and facts about itself.
        SYS_clock_gettime, SYS_clock_getres, SYS_clock_nanosleep, SYS_nanosleep, SYS_gettimeofday,
        SYS_setitimer, SYS_times, SYS_getrusage, SYS_getrandom, SYS_uname, SYS_sysinfo, SYS_getpid,
        SYS_gettid, SYS_getppid, SYS_getuid, SYS_geteuid, SYS_getgid, SYS_getegid, SYS_getresuid,
        SYS_getresgid, SYS_getgroups,
    ]
};

/// Older forms of the same, which newer processors never had.
#[cfg(target_arch = "x86_64")]
#[rustfmt::skip]
const OLDER: &[c_long] = {
    use libc::*;
    &[
        SYS_stat, SYS_lstat, SYS_access, SYS_readlink, SYS_getdents, SYS_dup2, SYS_pipe,
        SYS_poll, SYS_select, SYS_epoll_create, SYS_epoll_wait, SYS_arch_prctl, SYS_time, SYS_alarm,
        SYS_pause, SYS_getpgrp, SYS_getrlimit,
    ]
};
#[cfg(not(target_arch = "x86_64"))]
const OLDER: &[c_long] = &[];

const STARTING_PROGRAMS: &[c_long] = &[
    libc::SYS_execve,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_vfork,
    // Zig's, which does without the C library.
    #[cfg(target_arch = "x86_64")]
    libc::SYS_fork,
];

/// What Landlock governs, or what needs a file that is open for writing.
#[rustfmt::skip]
const WRITING: &[c_long] = {
    use libc::*;
    &[
        SYS_mkdirat, SYS_unlinkat, SYS_renameat2, SYS_linkat, SYS_symlinkat, SYS_ftruncate,
        SYS_pwrite64, SYS_pwritev, SYS_fsync, SYS_fdatasync, SYS_msync, SYS_copy_file_range,
    ]
};
#[cfg(target_arch = "x86_64")]
#[rustfmt::skip]
const OLDER_WRITING: &[c_long] = {
    use libc::*;
    &[SYS_creat, SYS_mkdir, SYS_rmdir, SYS_unlink, SYS_rename, SYS_renameat, SYS_link, SYS_symlink]
};
#[cfg(not(target_arch = "x86_64"))]
const OLDER_WRITING: &[c_long] = &[
    // `renameat`, which glibc's `rename` calls there and the crate `libc` does not name.
    #[cfg(target_arch = "aarch64")]
    38,
];

/// Compilers, `make` and copying stop if these fail. Some could reach any of the user's files.
const FEIGNED_CHANGES: &[c_long] = &[
    libc::SYS_fchmod,
    libc::SYS_fchmodat,
    libc::SYS_utimensat,
    libc::SYS_listxattr,
    libc::SYS_llistxattr,
    libc::SYS_flistxattr,
    libc::SYS_setresuid,
    libc::SYS_setresgid,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_chmod,
];

/// The commands of `fcntl` that lock.
const LOCKING: &[c_int] = &[libc::F_SETLK, libc::F_SETLKW, libc::F_OFD_SETLK, libc::F_OFD_SETLKW];

type Rules = BTreeMap<c_long, Vec<SeccompRule>>;

/// Confines this thread and whatever it starts.
pub(super) fn restrict(
    &Confinement { may_start_programs, is_template, .. }: &Confinement,
    may_write: bool,
) -> Result<(), seccompiler::Error> {
    use SeccompAction::{Allow, Errno, KillProcess};
    if is_template {
        let signals = [libc::SYS_kill, libc::SYS_tgkill].map(|call| (call, Vec::new()));
        apply(signals.into(), KillProcess, Allow)?;
    }
    // A filter has one answer for all that it lists. The second allows what the first only feigns.
    let mut feigned = Rules::from([
        (libc::SYS_flock, Vec::new()),
        (libc::SYS_fcntl, one_of(1, LOCKING)?),
        (libc::SYS_futex, shared_futexes()?),
    ]);
    let [writing, older_writing, changes] =
        [WRITING, OLDER_WRITING, FEIGNED_CHANGES].map(|calls| if may_write { calls } else { &[] });
    feigned.extend(changes.iter().map(|&call| (call, Vec::new())));
    apply(feigned, Errno(0), Allow)?;
    let starting = if may_start_programs { STARTING_PROGRAMS } else { &[] };
    let unconditional =
        [HARMLESS, OLDER, starting, writing, older_writing, changes, &[libc::SYS_flock]]
            .into_iter()
            .flatten();
    let mut rules = conditional(may_start_programs, is_template)?;
    rules.extend(unconditional.map(|&call| (call, Vec::new())));
    if may_write {
        // Rust's standard library starts programs through such a pair, which stays connected.
        let kind = MaskedEq((!(libc::SOCK_CLOEXEC | libc::SOCK_NONBLOCK)).cast_unsigned().into());
        rules.entry(libc::SYS_socketpair).or_default().push(rule(1, kind, libc::SOCK_SEQPACKET)?);
    }
    apply(rules, Allow, Errno(libc::ENOSYS.cast_unsigned()))
}

fn apply(
    rules: Rules,
    listed: SeccompAction,
    unlisted: SeccompAction,
) -> Result<(), seccompiler::Error> {
    let filter = SeccompFilter::new(rules, unlisted, listed, std::env::consts::ARCH.try_into()?)?;
    seccompiler::apply_filter(&BpfProgram::try_from(filter)?)
}

fn rule(argument: u8, test: SeccompCmpOp, value: c_int) -> Result<SeccompRule, BackendError> {
    let value = value.cast_unsigned().into();
    SeccompRule::new(vec![SeccompCondition::new(argument, SeccompCmpArgLen::Dword, test, value)?])
}

fn one_of(argument: u8, values: &[c_int]) -> Result<Vec<SeccompRule>, BackendError> {
    values.iter().map(|&value| rule(argument, Eq, value)).collect()
}

/// Every operation on a futex that is not private, but for the wait of glibc's `pthread_join`, which
/// the kernel itself ends.
fn shared_futexes() -> Result<Vec<SeccompRule>, BackendError> {
    let operation = || MaskedEq((!libc::FUTEX_CLOCK_REALTIME).cast_unsigned().into());
    let others = (0..=libc::FUTEX_LOCK_PI2).filter(|&it| it != libc::FUTEX_WAIT_BITSET);
    others.map(|it| rule(1, operation(), it)).collect()
}

/// The calls that are harmless with some arguments.
fn conditional(may_start_programs: bool, is_template: bool) -> Result<Rules, BackendError> {
    use libc::*;
    let bits =
        |argument, mask: c_int, set| rule(argument, MaskedEq(mask.cast_unsigned().into()), set);

    let namespaces = CLONE_NEWCGROUP | CLONE_NEWIPC | CLONE_NEWNET | CLONE_NEWNS | CLONE_NEWPID;
    let namespaces = namespaces | CLONE_NEWUSER | CLONE_NEWUTS;
    let required = if may_start_programs && !is_template { 0 } else { CLONE_THREAD };
    let mut clones = vec![bits(0, namespaces | required, required)?];
    if is_template {
        // A plain fork, and one whose parent cannot be stopped until they share nothing.
        let mask = !(CLONE_CHILD_SETTID | CLONE_CHILD_CLEARTID);
        clones.push(bits(0, mask, SIGCHLD)?);
        if may_start_programs {
            clones.push(bits(0, mask, CLONE_VM | CLONE_VFORK | SIGCHLD)?);
        }
    }
    // Early Landlock lets a file be truncated as it is opened for reading. A file with no name would
    // hide from the count of what was written.
    let opening = |flags| {
        let unnamed = O_TMPFILE & !O_DIRECTORY;
        let for_writing = [O_WRONLY, O_RDWR].map(|mode| bits(flags, unnamed | O_ACCMODE, mode));
        let all = for_writing.into_iter().chain([bits(flags, unnamed | O_TRUNC, 0)]);
        all.collect::<Result<Vec<_>, _>>()
    };
    let own_id = [std::process::id().cast_signed()];
    let descriptor =
        [F_DUPFD, F_DUPFD_CLOEXEC, F_GETFD, F_SETFD, F_GETFL, F_SETFL, F_GETLK, F_OFD_GETLK];
    let stream =
        [TCGETS, TIOCGWINSZ, FIONBIO, FIONREAD, FIOCLEX, FIONCLEX].map(|code| code as c_int);
    Ok(Rules::from([
        (SYS_clone, clones),
        (SYS_openat, opening(2)?),
        #[cfg(target_arch = "x86_64")]
        (SYS_open, opening(1)?),
        (SYS_kill, one_of(0, &own_id)?),
        (SYS_tgkill, one_of(0, &own_id)?),
        (SYS_prlimit64, one_of(0, &[0])?),
        (SYS_prctl, one_of(0, &[PR_SET_NAME, PR_GET_NAME])?),
        (SYS_fcntl, one_of(1, &[&descriptor, LOCKING].concat())?),
        (SYS_ioctl, one_of(1, &stream)?),
        // Shared memory without a file can be hidden from the count of what is resident.
        (SYS_mmap, vec![bits(3, MAP_SHARED, 0)?, bits(3, MAP_ANONYMOUS, 0)?]),
        // Datagrams could be addressed to others.
        (SYS_socketpair, vec![bits(1, !(SOCK_CLOEXEC | SOCK_NONBLOCK), SOCK_STREAM)?]),
    ]))
}
