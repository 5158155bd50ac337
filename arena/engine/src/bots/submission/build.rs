//! Runs a submission's build, which is a stranger's code, within limits of time, memory and size.

use std::fs::{self, File};
use std::io::Read;
use std::path::Path;
use std::time::{Duration, Instant};

use arena_core::referee::{Fault, FaultKind};
use arena_core::text;
use walkdir::WalkDir;

use super::module_tools::Zig;
use super::toolchain::Toolchain;
use crate::error::{Error, Result};
use crate::limits::{Limits, TimeLimit};
use crate::system::{Confinement, Grant, shell};
use crate::worker::{Exec, Launch, Process, Purpose, Supervision};
use crate::{files, seeds};

const MOST_MEMORY: u64 = 4 << 30;
const MOST_GIB: u64 = 2;
const MOST_FILES: usize = 200_000;

/// What the line that names the cause has. A linker's own do not say "error".
const ERROR_MARKS: [&str; 3] = ["error", "undefined reference", "multiple definition"];

/// What builds a submission.
pub(super) struct BuildCommand {
    /// For the shell.
    pub(super) line: String,
    /// Whether its author wrote that. A line of ours is only words, and so is the same for every shell.
    pub(super) is_authors: bool,
    /// The compiler of a module in C or C++.
    pub(super) zig: Option<Zig>,
}

/// Where a build runs, and all that it may write to.
pub(super) struct Site<'a> {
    pub(super) folder: &'a Path,
    pub(super) copy: &'a Path,
    pub(super) scratch: &'a Path,
}

/// Why a build has failed.
pub(super) struct Failure {
    pub(super) reason: String,
    /// The end of what it printed.
    pub(super) output: String,
    /// Whether it was measured to pass one of its limits, through no doing of the host's. Any other failure
    /// may come of a full disk, a compiler that is killed or missing, or the network.
    pub(super) is_over_limit: bool,
    /// Whether it was killed or held up in a way that is more often done to a build than by it.
    pub(super) is_from_outside: bool,
}

pub(super) fn run(
    command: &BuildCommand,
    site: &Site<'_>,
    time: Duration,
    supervision: &Supervision,
) -> Result<Result<(), Failure>> {
    let is_confined = supervision.confines();
    let toolchain = is_confined.then(|| Toolchain::confined(site.folder, site.scratch)).transpose();
    let Toolchain { mut grants, environment } =
        toolchain.map_err(|why| Error::failure("prepare a build", why))?.unwrap_or_default();
    let mut line = command.line.clone();
    if let Some(zig) = command.zig.as_ref().filter(|_| is_confined) {
        line = zig.confine(&mut grants)? + &line;
    }
    grants.extend([site.copy, site.scratch].map(|folder| Grant::Write(folder.into())));
    let run = if command.is_authors { shell::command } else { shell::own_command };
    let (executable, arguments) = run(&line, site.scratch, MOST_GIB << 30)
        .map_err(|why| Error::failure("prepare a build", why))?;
    let exec = Exec {
        executable,
        arguments,
        folder: site.folder.to_owned(),
        environment,
        failure_mark: format!("{} ", seeds::fresh_seed()?),
        is_spoken_to: false,
        is_launched: false,
    };
    let confinement = is_confined.then_some(Confinement {
        grants,
        may_start_programs: true,
        is_template: false,
        largest_file: MOST_GIB << 30,
    });
    let limits = Limits { move_time: time, memory: MOST_MEMORY, ..Limits::LIFTED };
    let supervision = Supervision { limits, ..supervision.clone() };
    let temporary = Some(site.scratch.to_owned());
    let launch = Launch { confinement, temporary, ..Purpose::Exec(exec).into() };
    let mut process = Process::start(&supervision, &launch, &[])?;

    // Measuring takes at most a fifth of the time.
    let mut due = Instant::now();
    let ended = process.await_exit(|| {
        let started = Instant::now();
        if started >= due {
            require_room(site)?;
            due = Instant::now() + (4 * started.elapsed()).max(Duration::from_millis(100));
        }
        Ok(())
    });
    let Err(stop) = ended.and_then(|()| Ok(require_room(site)?)) else {
        mark_programs(site.copy);
        return Ok(Ok(()));
    };
    let (fault, output) = (stop.into_fault()?, process.take_printed());
    let is_from_outside = process.was_ended_from_outside(&fault);
    if is_from_outside {
        // The signal that ended it may be on its way to us.
        supervision.engine.pause(Duration::from_millis(100))?;
    }
    let first_error = output
        .lines()
        .find(|line| ERROR_MARKS.iter().any(|mark| line.to_lowercase().contains(mark)));
    let reason =
        match (fault.kind, first_error.or(output.lines().rfind(|line| !line.trim().is_empty()))) {
            (FaultKind::Timeout, _) => format!("its build took longer than {}", TimeLimit(time)),
            (FaultKind::Crash, Some(line)) => {
                format!("its build failed: {}", String::from_iter(line.trim().chars().take(200)))
            }
            _ => format!("its build failed: {}", fault.detail),
        };
    let is_over_limit = match fault.kind {
        // One that is not confined may have waited for the network.
        FaultKind::Timeout => is_confined && !is_from_outside,
        kind => kind == FaultKind::Memory,
    };
    Ok(Err(Failure { reason, output, is_over_limit, is_from_outside }))
}

fn require_room(site: &Site<'_>) -> Result<(), Fault> {
    let entries =
        [site.copy, site.scratch].into_iter().flat_map(WalkDir::new).flatten().take(MOST_FILES + 1);
    let sizes = entries.map(|entry| entry.metadata().map_or(0, |file| file.len()));
    let (count, bytes) =
        sizes.fold((0, 0_u64), |(count, bytes), size| (count + 1, bytes.saturating_add(size)));
    if count > MOST_FILES || bytes >= MOST_GIB << 30 {
        return Err(Fault::new(
            FaultKind::Memory,
            format!("it wrote more than {MOST_GIB} GiB or {MOST_FILES} files"),
        ));
    }
    Ok(())
}

/// Lets scripts and compiled programs be run. A zip may have lost that, a confined build cannot set it, and
/// an editor on Windows saves a script in a form that no shell reads.
pub(super) fn mark_programs(copy: &Path) {
    for entry in
        WalkDir::new(copy).into_iter().flatten().filter(|entry| entry.file_type().is_file())
    {
        let (path, mut start) = (entry.path(), Vec::new());
        File::open(path).and_then(|file| file.take(256).read_to_end(&mut start)).ok();
        let first_line = start.split_inclusive(|&byte| byte == b'\n').next().unwrap_or_default();
        let is_script = text::decode(first_line).starts_with("#!");
        let is_from_windows = first_line.ends_with(b"\r\n") || !first_line.is_ascii();
        if is_from_windows && (is_script || files::has_extension(path, "sh")) {
            fs::read(path).and_then(|bytes| fs::write(path, for_a_shell(&bytes))).ok();
        }
        if is_script || start.starts_with(b"\x7FELF") {
            arena_portable::mark_runnable(path, true).ok();
        }
    }
}

/// Without a byte order mark or carriage returns. The rest stays as it is, whatever its encoding.
fn for_a_shell(script: &[u8]) -> Vec<u8> {
    let lines =
        script.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(script).split(|&byte| byte == b'\n');
    Vec::from_iter(lines.map(|line| line.strip_suffix(b"\r").unwrap_or(line))).join(&b'\n')
}
