//! What the user typed, and the files that it names.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use toml::Value;

use crate::error::{Error, Result};

/// The largest game file or parameter file.
pub(crate) const DATA_FILE_MIB: u64 = 64;

/// A game or bot as written on the command line or in a league file.
#[derive(Clone, Debug, Default)]
pub(crate) struct Typed {
    pub(crate) text: String,
    /// The folder from which its paths start.
    pub(crate) base: PathBuf,
    /// The file and line, if it was not on the command line.
    pub(crate) origin: Option<String>,
}

impl Typed {
    pub(crate) fn argument(text: &str) -> Self {
        Self { text: text.trim().to_owned(), ..Self::default() }
    }

    /// Adds the origin to an error about this text.
    pub(crate) fn locate<T>(&self, result: Result<T>) -> Result<T> {
        match &self.origin {
            Some(origin) => result.map_err(|error| error.at(origin)),
            None => result,
        }
    }

    /// What comes before the settings.
    pub(crate) fn head(&self) -> &str {
        self.text.split(':').next().unwrap_or_default().trim()
    }

    /// Splits off the longest beginning that names a file, since a path may itself hold `:` or `@`.
    /// The rest keeps its separator.
    pub(crate) fn split_file(&self) -> Option<(PathBuf, &str)> {
        const LONGEST_PATH: usize = 4096;
        let separators = self.text.rmatch_indices([':', '@']).map(|(index, _)| index);
        let ends = [self.text.len()].into_iter().chain(separators);
        ends.filter(|end| (1..LONGEST_PATH).contains(end))
            .map(|end| (self.base.join(&self.text[..end]), &self.text[end..]))
            .find(|(path, _)| path.exists())
    }

    /// The error for text that looks like a path, when [`Typed::split_file`] finds none.
    pub(crate) fn missing_file(&self) -> Option<Error> {
        let path = self.head().split('@').next().unwrap_or_default();
        let has_extension = path.rsplit_once('.').is_some_and(|(_, extension)| {
            !extension.is_empty() && extension.chars().all(|c| c.is_ascii_alphabetic())
        });
        (path.contains('/') || has_extension)
            .then(|| Error::input("no such file").at(self.base.join(path).display()))
    }
}

/// Reads a regular file of at most `limit_mib` MiB.
pub(crate) fn read(path: &Path, limit_mib: u64) -> Result<Vec<u8>> {
    let read = || {
        // Checked before opening, because opening a pipe waits for a writer.
        let metadata = path.metadata()?;
        let refuse = |reason: String| Err(std::io::Error::other(reason));
        if !metadata.is_file() {
            let kind = if metadata.is_dir() { "a folder" } else { "a device or pipe" };
            return refuse(format!("this is {kind}, not a file"));
        }
        if metadata.len() > limit_mib << 20 {
            return refuse(format!("this file is larger than the limit of {limit_mib} MiB"));
        }
        let mut bytes = Vec::with_capacity(metadata.len() as usize);
        File::open(path)?.take(limit_mib << 20).read_to_end(&mut bytes)?;
        Ok(bytes)
    };
    read().map_err(|error| Error::input(error).at(path.display()))
}

/// A path in the form in which a league stores it.
pub(crate) fn absolute(path: &Path) -> Result<String> {
    let absolute = std::path::absolute(path).map_err(Error::input);
    let text = absolute.and_then(|absolute| {
        absolute.into_os_string().into_string().map_err(|_| Error::input("the path is not UTF-8"))
    });
    text.map_err(|error| error.at(path.display()))
}

/// Whether `path` ends in `.extension`, in any letter case.
pub(crate) fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|found| found.eq_ignore_ascii_case(extension))
}

/// A TOML value as it would be typed.
pub(crate) fn scalar(value: &Value) -> Result<String> {
    match value {
        Value::String(text) => Ok(text.trim().to_owned()),
        Value::Integer(_) | Value::Float(_) | Value::Boolean(_) => Ok(value.to_string()),
        other => Err(Error::input(format!(
            "expected text, a number, true or false, but found this {}",
            other.type_str()
        ))),
    }
}
