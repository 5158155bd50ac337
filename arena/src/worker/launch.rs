//! The first moments of a worker process: it learns what it is to be, and is confined.

use std::fs::File;
use std::io::{self, Write};
use std::os::unix::process::CommandExt;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::beacon::Marks;
use super::inbox::{self, Inbox};
use super::{Body, json_lines, serve};
use crate::library::Code;
use crate::linux::{self, Confinement, keeper};

/// The first message to a worker.
#[derive(Debug, Serialize, Deserialize)]
pub(super) enum Launch {
    /// It plays whole matches, and marks its calls on the beacon at this path.
    Shared(PathBuf),
    /// It runs one bot, and is told each call.
    Alone { body: Body, is_confined: bool },
}

/// The answer, before any bot has run: the worker's process id, or why it cannot go on.
pub(super) type Launched = Result<u32, String>;

/// Becomes a keeper and its worker. `arena` is the id of the process that started this one.
pub(crate) fn start(arena: &str) -> ! {
    if let Err(error) = keeper::fork_worker(arena).and_then(|()| launch()) {
        crate::output::note(format_args!("error: this is not a worker of an arena: {error}"));
    }
    linux::exit_now(2)
}

fn launch() -> io::Result<()> {
    // Nothing follows this message until it is answered, so no more than it is read.
    let mut inbox = Inbox::default();
    let launch = loop {
        inbox.fill(&mut io::stdin())?;
        if let Some(launch) = inbox.take(u32::MAX)? {
            break launch;
        }
    };
    match launch {
        Launch::Shared(beacon) => {
            let (requests, mut replies) = keeper::take_standard_streams()?;
            let marks = report(&mut replies, Marks::open(&beacon))?;
            serve::serve(requests, replies, marks.beacon(), None)
        }
        Launch::Alone { body, is_confined } => {
            let confinement = is_confined.then(|| body.confinement());
            let confine = || confinement.iter().try_for_each(enter);
            match body {
                Body::Library(mut code) => {
                    let (requests, mut replies) = keeper::take_standard_streams()?;
                    let ready = bring_along(&mut code).and_then(|file| confine().map(|()| file));
                    let _kept_open = report(&mut replies, ready)?;
                    serve::serve(requests, replies, Marks::private().beacon(), Some(code))
                }
                Body::Program(program) => {
                    report(&mut io::stdout(), confine())?;
                    let error = program
                        .command()
                        .env("ARENA_PROTOCOL", json_lines::VERSION.to_string())
                        .exec();
                    let reason = format!("it cannot be started: {}", error);
                    writeln!(io::stdout(), "{}", json_lines::refusal(&reason))
                }
            }
        }
    }
}

fn enter(confinement: &Confinement) -> io::Result<()> {
    let explain = |why| io::Error::other(format!("--sandbox cannot be enforced here: {why}"));
    confinement.enter().map_err(explain)
}

/// Opens a library's snapshot here, since a confined process cannot reach the arena's.
fn bring_along(code: &mut Code) -> io::Result<Option<File>> {
    let Code::File { path, .. } = code else { return Ok(None) };
    let file = File::open(&path)?;
    *path = linux::shared_path(&file);
    Ok(Some(file))
}

fn report<T>(replies: &mut impl Write, ready: io::Result<T>) -> io::Result<T> {
    let answer: Launched = ready.as_ref().map(|_| std::process::id()).map_err(ToString::to_string);
    replies.write_all(&inbox::frame(&answer)?)?;
    replies.flush()?;
    ready
}
