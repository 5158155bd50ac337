//! The file that `--save` names.

use std::io::Read;
use std::path::Path;

use arena_engine::{Error, Result};

/// Refuses, before any work is done, a place where a file cannot go or would destroy something.
/// An earlier file of its `kind` begins with `heading`.
pub(super) fn check_destination(path: &Path, heading: &str, kind: &str) -> Result<()> {
    let refuse = |reason: &str| Err(Error::input(reason).at(path.display()));
    if path.is_dir() {
        return refuse("this is a folder, not a file");
    }
    if path.parent().is_some_and(|folder| folder != Path::new("") && !folder.is_dir()) {
        return refuse("its folder does not exist");
    }
    if path.is_file() {
        let (heading, mut start) = (heading.as_bytes(), Vec::new());
        std::fs::File::open(path)
            .and_then(|file| file.take(heading.len() as u64).read_to_end(&mut start))
            .map_err(|error| Error::input(error).at(path.display()))?;
        if !heading.starts_with(&start) {
            return refuse(&format!("this file is not {kind}, so it is not overwritten"));
        }
    }
    Ok(())
}
