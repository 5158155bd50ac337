//! The two streams: results on stdout, and everything else on stderr.

use std::fmt::Display;
use std::fs::File;
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use arena_results::render::printable;
use bytesize::ByteSize;
use indicatif::{HumanCount, ProgressBar, ProgressFinish, ProgressState, ProgressStyle};
use jiff::Timestamp;
use jiff::fmt::friendly::SpanPrinter;

use crate::error::{Error, Result};

/// Writes text that is already safe for a terminal.
pub(crate) fn print(text: &str) -> Result<()> {
    let mut stdout = io::stdout().lock();
    stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush()).map_err(|error| {
        match error.kind() {
            ErrorKind::BrokenPipe => Error::Left,
            _ => Error::failure("write the output", error),
        }
    })
}

/// Writes lines that may hold anybody's text.
pub(crate) fn print_lines(text: &str) -> Result<()> {
    print(&text.split('\n').map(|line| printable(line) + "\n").collect::<String>())
}

/// Writes one line to stderr. With nobody to read it, the work goes on.
pub(crate) fn note(message: impl Display) {
    writeln!(io::stderr(), "{}", printable(&message.to_string())).ok();
}

pub(crate) fn warn(message: impl Display) {
    note(format_args!("warning: {message}"));
}

/// A bar that shows only on a terminal. `things` is what it counts.
pub(crate) fn progress_bar(done: u64, total: u64, things: &str) -> ProgressBar {
    // Not as wide as the terminal: the echo of Ctrl-C would wrap the line and leave it behind.
    let template = format!(
        "{{bar:20.cyan/blue}} {{human_pos}}/{{human_len}} {things}, {{rate}}/s, {{eta}} left"
    );
    let rate = |state: &ProgressState, out: &mut dyn std::fmt::Write| {
        match state.per_sec() {
            slow @ ..10.0 => write!(out, "{slow:.1}"),
            fast => write!(out, "{}", HumanCount(fast as u64)),
        }
        .ok();
    };
    let style = ProgressStyle::with_template(&template).expect("the template is valid");
    let bar = ProgressBar::new(total)
        .with_finish(ProgressFinish::AndClear)
        .with_position(done)
        .with_style(style.with_key("rate", rate));
    bar.reset_eta();
    if !bar.is_hidden() {
        bar.enable_steady_tick(Duration::from_millis(200));
    }
    bar
}

/// A time as it can be typed, exactly. Leagues store their limits in this form and compare the text.
pub(crate) fn duration(time: Duration) -> String {
    SpanPrinter::new().unsigned_duration_to_string(&time)
}

/// A size as it can be typed, exactly.
pub(crate) fn size(bytes: u64) -> String {
    let units = [
        ("TiB", ByteSize::tib(1)),
        ("GiB", ByteSize::gib(1)),
        ("MiB", ByteSize::mib(1)),
        ("MB", ByteSize::mb(1)),
    ];
    let unit = units.into_iter().find(|(_, unit)| bytes.is_multiple_of(unit.as_u64()));
    unit.map_or_else(
        || format!("{bytes}B"),
        |(name, unit)| format!("{}{name}", bytes / unit.as_u64()),
    )
}

/// A path as it must be typed in a shell.
pub(crate) fn quoted(path: &Path) -> String {
    let text = path.to_string_lossy();
    let text = if text.starts_with('-') { format!("./{text}") } else { text.into_owned() };
    shell_word(&text)
}

/// Text as one word of a shell command.
pub(crate) fn shell_word(text: &str) -> String {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "-_./:,=@+".contains(c);
    if !text.is_empty() && text.chars().all(is_plain) {
        return text.to_owned();
    }
    shlex::try_quote(text).map_or_else(|_| text.to_owned(), Into::into)
}

/// A file that the user asked for. Each line is written at once, so Ctrl-C loses none.
pub(crate) struct OutFile {
    file: File,
    path: PathBuf,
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
        let file = File::options().append(true).create(true).open(path);
        Ok(Self {
            file: file.map_err(|why| Error::input(why).at(path.display()))?,
            path: path.into(),
        })
    }

    pub(crate) fn write_line(&self, line: &str) -> Result<()> {
        let written = (&self.file).write_all(format!("{line}\n").as_bytes());
        written.map_err(|error| Error::failure(&format!("write {}", self.path.display()), error))
    }
}

/// Creates the folder in which `file` is to be.
pub(crate) fn make_room(file: &Path) -> Result<()> {
    let folder = file.parent().unwrap_or(file);
    std::fs::create_dir_all(folder).map_err(|error| Error::input(error).at(folder.display()))
}

/// Creates an empty file in `folder`, named for `subject` and the time (UTC).
pub(crate) fn new_file(folder: &str, subject: &str, extension: &str) -> Result<PathBuf> {
    let stem = format!("{subject}-{}", Timestamp::now().strftime("%Y%m%d-%H%M%S"));
    let mut path = Path::new(folder).join(format!("{stem}.{extension}"));
    make_room(&path)?;
    for attempt in 2.. {
        match File::create_new(&path) {
            Ok(_) => break,
            Err(error) if error.kind() == ErrorKind::AlreadyExists => {
                path.set_file_name(format!("{stem}-{attempt}.{extension}"));
            }
            Err(error) => return Err(Error::failure(&format!("create {}", path.display()), error)),
        }
    }
    Ok(path)
}
