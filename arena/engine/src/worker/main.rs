//! The first moments of a worker process: it learns what it is to be, and is confined.

use std::fs::File;
use std::io::{self, Write};
use std::path::PathBuf;
use std::process::{Command, Stdio};

use super::beacon::BeaconMemory;
use super::code::Code;
use super::inbox::{self, Inbox};
use super::launch::{ARGUMENT, Exec, Launch, Launched, MAILBOX, Purpose};
use super::link::Link;
use super::serve;
use crate::system::{self, Mailbox, SharedFile, keeper};

/// Turns this process into a worker if an engine has started it as one, and otherwise returns.
///
/// Workers are copies of the program that uses the engine, so its `main` must call this first.
pub fn run_if_worker() {
    let arguments: Vec<_> = std::env::args_os().collect();
    if let [_, first, arena] = &arguments[..]
        && first == ARGUMENT
    {
        if let Err(error) = keeper::become_worker(&arena.to_string_lossy()).and_then(launch) {
            writeln!(io::stderr(), "error: this is not a worker of an arena: {error}").ok();
        }
        keeper::exit_now(2)
    }
}

fn launch([mut requests, mut replies]: [File; 2]) -> io::Result<()> {
    // Nothing follows this message until it is answered, so no more than it is read.
    let mut inbox = Inbox::default();
    let (Launch { purpose, confinement, .. }, [beacon, mailbox]): (_, [Option<PathBuf>; 2]) = loop {
        inbox.fill(&mut requests)?;
        if let Some(launch) = inbox.take(u32::MAX)? {
            break launch;
        }
    };
    let explain = |why| io::Error::other(format!("the sandbox cannot be enforced here: {why}"));
    let confine = || confinement.iter().try_for_each(system::confine).map_err(explain);
    let (mut own, mut game) = match purpose {
        Purpose::Shared => (None, None),
        Purpose::Library { bot, game } => (Some(bot), game),
        Purpose::Game(code) => (None, Some(code)),
        Purpose::Exec(exec) => {
            let (input, output) = match exec.is_spoken_to {
                true => (Stdio::from(requests), Stdio::from(replies.try_clone()?)),
                false => (Stdio::null(), io::stderr().into()),
            };
            let mailbox = mailbox.as_deref().map(Mailbox::bequeath).transpose();
            let mailbox = report(&mut replies, mailbox.and_then(|it| confine().map(|()| it)))?;
            let Exec { executable, arguments, folder, environment, failure_mark, .. } = exec;
            let mut command = Command::new(executable);
            command.args(arguments).current_dir(folder).envs(environment);
            command.envs(mailbox.map(|descriptor| (MAILBOX, descriptor.to_string())));
            let error = keeper::become_program(command.stdin(input).stdout(output));
            return writeln!(replies, "{failure_mark}{error}");
        }
    };
    keeper::redirect_standard_streams()?;
    let mut prepare = || {
        let copies = own.iter_mut().chain(&mut game).filter_map(|it| bring_along(it).transpose());
        let copies = copies.collect::<Result<_, _>>()?;
        let mailbox = mailbox.as_deref().map(Mailbox::open).transpose()?;
        confine()?;
        Ok((copies, mailbox, BeaconMemory::open(beacon.as_deref())?))
    };
    let (copies, mailbox, memory) = report(&mut replies, prepare())?;
    serve::serve(
        Link { requests, replies, mailbox },
        Box::leak(Box::new(memory)).beacon(),
        own,
        game,
        copies,
    )
}

/// Opens the copy of a library here, since a confined process cannot reach the arena's.
fn bring_along(code: &mut Code) -> io::Result<Option<SharedFile>> {
    let Code::File { path, is_copy: true, .. } = code else { return Ok(None) };
    let file = SharedFile::open(path)?;
    *path = file.path();
    Ok(Some(file))
}

fn report<T>(replies: &mut impl Write, ready: io::Result<T>) -> io::Result<T> {
    let answer: Launched = ready.as_ref().map(|_| std::process::id()).map_err(ToString::to_string);
    replies.write_all(&inbox::frame(&answer)?)?;
    replies.flush()?;
    ready
}
