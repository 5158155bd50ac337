//! Files that the arena writes again and again, among the user's own.
//!
//! Each ends with a *seal*: a line with a checksum of its name and contents. A file is the arena's only
//! while that holds, so one that has been edited, renamed or copied is the user's. The seal goes wherever
//! the file does, and no kill can leave a list of files that is out of step.
//!
//! CSV and JSON have no comments, so such a file's seals lie beside it. Each is added before its file is written.

use std::collections::HashSet;
use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use arena_core::text;

use super::{Durability, has_extension, make_room, read, write_whole};
use crate::error::{Error, Result};

const SEAL: &str = "arena checksum";

/// No file of ours is larger.
const LARGEST_MIB: u64 = 1024;

/// The clashes that an error names.
const MOST_NAMED: usize = 5;

/// A folder in which some files may be written. Their names are relative to it, with `/` between the parts.
pub struct OutputFolder {
    path: PathBuf,
    names: HashSet<String>,
}

impl OutputFolder {
    /// Fails, and names the files, if any of `names` is taken by something of the user's. It writes nothing.
    pub fn claim(path: &Path, names: impl IntoIterator<Item = String>) -> Result<Self> {
        let folder = Self { path: path.into(), names: names.into_iter().collect() };
        let mut clashes = Vec::from_iter(folder.names.iter().filter_map(|name| folder.clash(name)));
        clashes.sort();
        clashes.dedup();
        let Some((first, reason)) = clashes.first() else { return Ok(folder) };
        let others = clashes.iter().skip(1).map(|(path, _)| path.display().to_string());
        let mut named = Vec::from_iter(others.take(MOST_NAMED - 1));
        named.extend(
            (clashes.len() > MOST_NAMED).then(|| format!("{} more", clashes.len() - MOST_NAMED)),
        );
        let others = match named[..] {
            [] => String::new(),
            _ => format!(". Also in the way: {}", text::join(&named)),
        };
        Err(Error::input(format!("{reason}; move it or write elsewhere{others}"))
            .at(first.display()))
    }

    /// The same for one file, whose name in the folder is returned too.
    pub fn claim_file(path: &Path) -> Result<(Self, String)> {
        let name = path.file_name().ok_or("this is not a file");
        let name = name.and_then(|name| name.to_str().ok_or("its name is not UTF-8"));
        let name = name.map_err(|why| Error::input(why).at(path.display()))?.to_owned();
        Ok((Self::claim(path.parent().unwrap_or(path), [name.clone()])?, name))
    }

    /// What is in the way of `name`, and why.
    fn clash(&self, name: &str) -> Option<(PathBuf, &'static str)> {
        let path = self.path.join(name);
        let found = path.ancestors().find(|it| it.symlink_metadata().is_ok())?;
        let reason = match path.metadata() {
            _ if found != path => (!found.is_dir()).then_some("this is not a folder")?,
            Ok(file) if file.is_file() && (file.len() == 0 || self.is_ours(name)) => return None,
            Ok(file) if file.is_file() => {
                "the arena did not write this file, or it has been edited"
            }
            _ => "this is not a file",
        };
        Some((found.to_owned(), reason))
    }

    fn is_ours(&self, name: &str) -> bool {
        let bytes = read(&self.path.join(name), LARGEST_MIB).ok();
        let Some(contents) = bytes.and_then(|bytes| String::from_utf8(bytes).ok()) else {
            return false;
        };
        // Version control may have changed the line ends.
        let contents = contents.replace('\r', "");
        if let Some(seals) = self.seals_beside(name) {
            return fs::read_to_string(seals).is_ok_and(|all| all.contains(&seal(name, &contents)));
        }
        contents.trim_end().rsplit_once('\n').is_some_and(|(body, last)| last == seal(name, body))
    }

    /// Replaces one of the files that were claimed, in one step.
    pub fn write(&self, name: &str, contents: &str) -> Result<()> {
        assert!(self.names.contains(name), "{name} was not claimed");
        let (path, seal) = (self.path.join(name), seal(name, &contents.replace('\r', "")));
        make_room(&path)?;
        let Some(seals) = self.seals_beside(name) else {
            return write_whole(&path, Durability::Kill, |file| {
                writeln!(file, "{contents}\n{seal}")
            });
        };
        let earlier =
            fs::read_to_string(&seals).unwrap_or_default().replace(&format!("{seal}\n"), "");
        write_whole(&seals, Durability::Kill, |file| writeln!(file, "{earlier}{seal}"))?;
        write_whole(&path, Durability::Kill, |file| file.write_all(contents.as_bytes()))
    }

    /// Where the seals of `name` are, if they cannot be in it.
    fn seals_beside(&self, name: &str) -> Option<PathBuf> {
        let path = self.path.join(name);
        let has_no_comments = ["csv", "json"].iter().any(|it| has_extension(&path, it));
        has_no_comments.then(|| {
            path.with_file_name(format!(
                ".{}.seals",
                path.file_name().unwrap_or_default().display()
            ))
        })
    }

    /// Removes the file `name` if it is the arena's and was not claimed this time.
    pub fn remove_if_stale(&self, name: &str) -> Result<()> {
        let path = self.path.join(name);
        let is_file = path.symlink_metadata().is_ok_and(|it| it.is_file());
        if is_file
            && !self.names.contains(name)
            && self.is_ours(name)
            && let Err(why) = fs::remove_file(&path)
            && why.kind() != ErrorKind::NotFound
        {
            return Err(Error::failure(&format!("remove {}", path.display()), why));
        }
        Ok(())
    }

    /// The same for each file in its folder `inner`.
    pub fn remove_stale(&self, inner: &str) -> Result<()> {
        let mut entries = self.path.join(inner).read_dir().into_iter().flatten().flatten();
        entries.try_for_each(|entry| {
            self.remove_if_stale(&format!("{inner}/{}", entry.file_name().display()))
        })
    }
}

/// The last line of the file `name`, as a comment if its format has those.
fn seal(name: &str, body: &str) -> String {
    let mut hash = blake3::Hasher::new_derive_key("arena seal v1");
    let hash = hash.update(name.as_bytes()).update(&[0]).update(body.as_bytes()).finalize();
    let words = format!("{SEAL} {}", &hash.to_hex()[..16]);
    match name.rsplit_once('.').map(|(_, extension)| extension) {
        Some("txt") => format!("({words})"),
        Some("css" | "js") => format!("/* {words} */"),
        _ => format!("<!-- {words} -->"),
    }
}
