//! The bots of a league.

use std::collections::BTreeMap;

/// Names one build of one bot within a database.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct BotId(pub(crate) u32);

/// A bot of a league, with what is needed to enter it again.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BotRecord {
    /// Its name in the tables.
    pub label: String,
    /// A hash of its code and parameters. Then `#` and a number, if an earlier build had the same hash
    /// and played otherwise or read other files. Then `+` and a hash of any libraries that it brings
    /// along. Compare with [`BotRecord::is_same_build`].
    pub identity: String,
    /// Where its code is.
    pub origin: Origin,
    /// Its name in that library.
    pub name: String,
    /// Its version in that library.
    pub version: String,
    /// The games and sides that it plays, as in its manifest.
    pub games: Vec<String>,
    /// The parameters that were given, with files as absolute paths.
    pub params: Vec<(String, String)>,
    /// Whether its label is a student's.
    pub privacy: Privacy,
}

/// Who may see a bot's label.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Privacy {
    /// Anybody.
    #[default]
    Open,
    /// It holds a student's name or id, so it is not for public pages.
    Student,
    /// It is a student's, and [has been replaced](crate::Store::hiding_students). This is the real one.
    Hidden(String),
}

impl BotRecord {
    /// The label from which its deals and its seeds follow.
    pub fn real_label(&self) -> &str {
        if let Privacy::Hidden(label) = &self.privacy { label } else { &self.label }
    }

    /// Whether both play alike, as far as their identities tell. Release 0.1 stored only the part
    /// before the `+`, so an identity without one matches any that begins with it.
    pub fn is_same_build(&self, other: &Self) -> bool {
        self.identity == other.identity || self.widens(other) || other.widens(self)
    }

    /// Whether they are the same build, or differ only in what follows the `#`.
    pub fn has_same_code(&self, other: &Self) -> bool {
        let (own, other) = (self.with_revision(None), other.with_revision(None));
        own.is_same_build(&other)
    }

    /// The same, with this number after the `#` of its identity, or with none.
    pub fn with_revision(&self, revision: Option<usize>) -> Self {
        let end = |marks: &[char]| self.identity.find(marks).unwrap_or(self.identity.len());
        let (hash, rest) = (&self.identity[..end(&['#', '+'])], &self.identity[end(&['+'])..]);
        let revision = revision.map(|number| format!("#{number}")).unwrap_or_default();
        Self { identity: format!("{hash}{revision}{rest}"), ..self.clone() }
    }

    /// Whether this identity is that of `other`, with a hash of further files.
    pub(crate) fn widens(&self, other: &Self) -> bool {
        self.identity.split_once('+').is_some_and(|(narrow, _)| narrow == other.identity)
    }
}

/// The hashes of the files that a bot or game has read, by their paths. A path within its own folder is
/// relative to that.
pub type FileHashes = BTreeMap<String, String>;

/// Whether a file that both have read was different.
pub fn files_conflict(one: &FileHashes, other: &FileHashes) -> bool {
    one.iter().any(|(path, hash)| other.get(path).is_some_and(|other| other != hash))
}

/// Where a bot's code is. Paths are absolute.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Origin {
    /// In the arena itself.
    Shipped,
    /// In a library or a Python file, or in what a bot file names.
    File(String),
    /// In the private copy of a contest's entry.
    Entry {
        /// What was handed in, or the export that it was part of.
        path: String,
        /// A hash of that, as it was then.
        contents: String,
    },
    /// In a program.
    Command {
        /// The command, as it was given.
        line: String,
        /// Where it runs.
        folder: String,
    },
}

impl Origin {
    /// Whether this shows that the bot speaks the text protocol. A folder or a zip may do so too.
    pub fn is_program(&self) -> bool {
        match self {
            Self::Shipped => false,
            Self::File(path) | Self::Entry { path, .. } => path.to_lowercase().ends_with(".py"),
            Self::Command { .. } => true,
        }
    }
}

/// Whether a stored bot is in the league.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BotStatus {
    /// It takes part.
    Active,
    /// It had too many faults.
    Disqualified,
    /// It was left off the roster, or another build took its place.
    Withdrawn,
}
