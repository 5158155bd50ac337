//! The two streams: results on stdout, and everything else on stderr.

use std::fmt::Display;
use std::fs::File;
use std::io::{self, ErrorKind, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use arena_engine::{Error, Event, Notice, Result, Task};
use arena_games::text;
use arena_results::render::{WIDTH, printable, shell_word};
use arena_results::secrets;
use serde_json::json;

use crate::{messages, progress};

/// Of the messages that differ only in their bot, so many are written in full.
pub(crate) const MOST_IN_FULL: usize = 3;

/// The notices that have a gist, in groups that share it.
static ALIKE: Mutex<Vec<Vec<Notice>>> = Mutex::new(Vec::new());

/// Writes text that is already safe for a terminal.
pub(crate) fn print(text: &str) -> Result<()> {
    let mut stdout = io::stdout().lock();
    stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush()).map_err(unwritten)
}

/// The error for output that could not be written. A reader that has left is no failure.
pub(crate) fn unwritten(error: io::Error) -> Error {
    match error.kind() {
        ErrorKind::BrokenPipe => Error::Left,
        _ => Error::failure("write the output", error),
    }
}

/// Writes lines that may hold anybody's text.
pub(crate) fn print_lines(text: &str) -> Result<()> {
    print(&text.split('\n').map(|line| printable(line) + "\n").collect::<String>())
}

/// Writes a message to stderr, as one line unless that is a terminal. With nobody to read it, the
/// work goes on.
pub(crate) fn note(message: impl Display) {
    let text = printable(&secrets::mask(&message.to_string()));
    let text = if io::stderr().is_terminal() && !messages::is_json() { wrap(&text) } else { text };
    note_lines(&text);
}

/// Writes lines that are already safe for a terminal to stderr, as they are.
pub(crate) fn note_lines(text: &str) {
    let text = secrets::mask(text);
    if !messages::send(&json!({ "type": "note", "text": text })) {
        progress::current().suspend(|| writeln!(io::stderr(), "{text}").ok());
    }
}

/// What a bot or a game has printed, marked as such and safe for a terminal. `None` if it is blank.
pub(crate) fn quotation(printed: &str) -> Option<String> {
    let lines = printed.trim_matches('\n').lines();
    let lines =
        Vec::from_iter(lines.map(|line| format!("| {}", printable(&line.replace('\t', "    ")))));
    (!printed.trim().is_empty()).then(|| lines.join("\n"))
}

pub(crate) fn warn(message: impl Display) {
    if !messages::send(&json!({ "type": "warning", "text": printable(&message.to_string()) })) {
        note(format_args!("warning: {message}"));
    }
}

/// Breaks a long line between words, and indents the rest. A command at its end stays whole, so that
/// it can be copied.
pub(crate) fn wrap(line: &str) -> String {
    let indent = " ".repeat(2 + line.len() - line.trim_start().len());
    match line.split_once(": arena ").filter(|_| textwrap::core::display_width(line) > WIDTH) {
        Some((words, command)) => {
            format!("{}:\n{indent}arena {command}", text::fill(words))
        }
        None => text::fill(line),
    }
}

/// The engine's listener.
pub(crate) fn show_event(event: Event) {
    match event {
        Event::TaskStarted { task: Task::MatchesUntil(end), done, .. } => {
            progress::start_countdown(done, end, "matches");
        }
        Event::TaskStarted { task, done, total } => {
            let things = match task {
                Task::Matches => "matches",
                Task::Probes => "bots probed",
                Task::Hands => "hands",
                Task::Checks => "checks",
                Task::Students => "students",
                Task::Builds => "bots built",
                Task::Entries => "entries tried",
                Task::Comparisons => "bots compared",
                _ => "games",
            };
            progress::start_bar(done, total, things);
        }
        Event::TaskAdvanced(count) => progress::current().inc(count),
        Event::TaskEnded => progress::clear(),
        Event::Notice(notice) if count_alike(&notice) <= MOST_IN_FULL => tell(&notice, &notice),
        _ => {}
    }
}

/// Writes `words` as a warning or a note, whichever `notice` is.
fn tell(notice: &Notice, words: impl Display) {
    if notice.is_warning() { warn(words) } else { note(format_args!("note: {words}")) }
}

/// Remembers a notice that has a gist, and returns how many have had that one.
fn count_alike(notice: &Notice) -> usize {
    let gist = |notice: &Notice| notice.gist().map(|(gist, _)| gist);
    if gist(notice).is_none() {
        return 1;
    }
    let mut groups = ALIKE.lock().unwrap_or_else(PoisonError::into_inner);
    let known = groups.iter().position(|group| gist(&group[0]) == gist(notice));
    let index = known.unwrap_or(groups.len());
    groups.extend(known.is_none().then(Vec::new));
    groups[index].push(notice.clone());
    groups[index].len()
}

/// Writes one line for each kind of notice that has been held back.
pub(crate) fn sum_up_repeats() {
    let groups = std::mem::take(&mut *ALIKE.lock().unwrap_or_else(PoisonError::into_inner));
    for held in groups.iter().filter_map(|group| group.get(MOST_IN_FULL..)) {
        let (gists, bots): (Vec<_>, Vec<_>) = held.iter().filter_map(Notice::gist).unzip();
        match held {
            [] => {}
            [only] => tell(only, only),
            [first, ..] => tell(first, more_bots(gists[0], &bots)),
        }
    }
}

/// A line that says of several further `bots` that they `did` something.
pub(crate) fn more_bots(did: &str, bots: &[&str]) -> String {
    const MOST_NAMED: usize = 10;
    let rest = if bots.len() > MOST_NAMED { ", ..." } else { "" };
    let named = bots[..bots.len().min(MOST_NAMED)].join(", ");
    format!("{} more bots {did}: {named}{rest}", bots.len())
}

/// A path as it must be typed in a shell.
pub(crate) fn quoted(path: &Path) -> String {
    let text = path.to_string_lossy();
    let text = if text.starts_with('-') { format!("./{text}") } else { text.into_owned() };
    shell_word(&text)
}

/// The arena as it was called, since it need not be on the path.
pub(crate) fn own_command() -> String {
    let called = PathBuf::from(std::env::args_os().next().unwrap_or_else(|| "arena".into()));
    // PowerShell passes the whole path of a program that it has found.
    let search_path = std::env::var_os("PATH").filter(|_| cfg!(windows)).unwrap_or_default();
    let is_found = std::env::split_paths(&search_path)
        .any(|it| it.is_absolute() && called.parent() == Some(&it));
    quoted(called.file_stem().filter(|_| is_found).map_or(&*called, Path::new))
}

/// A file that the user asked for. Each line is written at once, so Ctrl-C loses none.
pub(crate) struct OutFile {
    file: File,
    path: PathBuf,
    is_new: bool,
}

impl OutFile {
    /// Refuses a file that has something in it.
    pub(crate) fn create(path: &Path) -> Result<Self> {
        if path.metadata().is_ok_and(|file| file.is_file() && file.len() > 0) {
            return Err(
                Error::input("it exists already; remove it or name another").at(path.display())
            );
        }
        Self::append(path)
    }

    pub(crate) fn append(path: &Path) -> Result<Self> {
        let is_new = path.symlink_metadata().is_err();
        let file = File::options().append(true).create(true).open(path);
        Ok(Self {
            file: file.map_err(|why| Error::input(why).at(path.display()))?,
            path: path.into(),
            is_new,
        })
    }

    pub(crate) fn write_line(&self, line: &str) -> Result<()> {
        let written = (&self.file).write_all(format!("{line}\n").as_bytes());
        written.map_err(|error| Error::failure(&format!("write {}", self.path.display()), error))
    }
}

/// A file that got nothing, as on a full disk, is not left behind.
impl Drop for OutFile {
    fn drop(&mut self) {
        if self.is_new && self.file.metadata().is_ok_and(|file| file.len() == 0) {
            std::fs::remove_file(&self.path).ok();
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_long_message_is_wrapped_but_not_its_command() {
        let (words, path) = ("word ".repeat(17), "folder/".repeat(12));
        let wrapped = super::wrap(&format!("{words}to resume: arena league {path} --seed 1"));
        let command = format!("  arena league {path} --seed 1");
        assert_eq!(Vec::from_iter(wrapped.lines()), [&words[..79], "  word to resume:", &command]);
    }
}
