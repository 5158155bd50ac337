//! The files that the staff give to every entry.

use std::io;
use std::path::{Path, PathBuf};

use arena_core::text;

use super::contents::{self, Contents, Room};
use super::language::Language;
use crate::error::{Error, Result};
use crate::starters::Skeletons;

#[derive(Default)]
pub(crate) struct Provided {
    contents: Contents,
    /// `None` if there are none.
    hash: Option<blake3::Hash>,
    /// Their sources, which are nobody's own work.
    pub(super) skeletons: Skeletons,
}

impl Provided {
    /// Each of `paths` is a file, or a folder whose files are meant.
    pub(crate) fn read(paths: &[PathBuf]) -> Result<Self> {
        let mut members = Vec::new();
        for path in paths {
            let own = path.metadata().and_then(|it| {
                if it.is_dir() { contents::members(path) } else { Ok(vec![contents::lone(path)]) }
            });
            members.extend(own.map_err(|why| Error::input(why).at(path.display()))?);
        }
        let read = || {
            let (contents, mut sources) = (Contents::new(members)?, Vec::new());
            let is_source = |name: &Path| {
                Language::of(name).is_some_and(|it| it != Language::Compiled)
                    || name.ends_with("lib.rs")
            };
            contents.filter(is_source).read_each(&mut Room::new(), |_, _, file| {
                let mut bytes = Vec::new();
                file.read_to_end(&mut bytes).map(|_| sources.push(text::decode(&bytes)))
            })?;
            let hash = contents.names().next().map(|_| contents.hash()).transpose()?;
            Ok(Self { contents, hash, skeletons: sources.into_iter().collect() })
        };
        read().map_err(|why: io::Error| Error::input(why).at("--provide"))
    }

    /// What an entry with these `contents` is known by, once it has these too.
    pub(super) fn widen(&self, contents: blake3::Hash) -> blake3::Hash {
        self.hash.map_or(contents, |own| blake3::keyed_hash(own.as_bytes(), contents.as_bytes()))
    }

    /// Adds those that `folder` lacks.
    pub(crate) fn add_to(&self, folder: &Path) -> io::Result<()> {
        self.contents.filter(|name| !folder.join(name).exists()).copy_to(folder, &mut Room::new())
    }
}
