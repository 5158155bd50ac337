//! Where a contest keeps each thing.

use std::path::PathBuf;

/// A contest's folder.
#[derive(Clone, Debug)]
pub struct Folder(pub PathBuf);

impl Folder {
    /// The organiser's settings.
    pub fn settings(&self) -> PathBuf {
        self.0.join("contest.toml")
    }

    /// The [`Registry`](super::Registry).
    pub fn registry(&self) -> PathBuf {
        self.0.join("contest.db")
    }

    /// The files that teams have sent, which never change.
    pub fn uploads(&self) -> PathBuf {
        self.0.join("uploads")
    }

    /// Those that are still arriving.
    pub fn arriving(&self) -> PathBuf {
        self.0.join(".arriving")
    }

    /// The league that the ladder is.
    pub fn ladder(&self) -> PathBuf {
        self.0.join("ladder.db")
    }

    /// The league file that describes the final.
    pub fn final_settings(&self) -> PathBuf {
        self.0.join("final.toml")
    }

    /// The league that the final is.
    pub fn final_league(&self) -> PathBuf {
        self.0.join("final.db")
    }

    /// Held by the one process that runs the contest.
    pub fn lock(&self) -> PathBuf {
        self.0.join(".lock")
    }
}
