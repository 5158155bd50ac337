//! What is known of an outside game once it has been described.

use std::sync::Arc;
use std::time::Duration;

use arena_core::GameTape;
use arena_core::params::Values;
use arena_games::generic::Facts;
use arena_results::FileHashes;
use serde::{Deserialize, Serialize};

use crate::code_files::{Fingerprint, LibraryFile, ProgramFiles, WatchedFiles};
use crate::system::Confinement;
use crate::worker::{Code, Exec};

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct OutsideGame {
    pub(super) record: GameRecord,
    /// `None` if its code is not to be run.
    pub(super) source: Option<GameSource>,
    /// The settings that its code gets in place of the stored ones.
    pub(super) revealed: Values,
    /// What its code may do, if that is confined.
    pub(super) confinement: Option<Confinement>,
    /// They stay open in the process that found the game.
    #[serde(skip)]
    pub(super) files: Option<Arc<GameFiles>>,
    /// What stands in for its code, in one match.
    #[serde(skip)]
    pub(super) tape: Option<GameTape>,
}

/// All that building the game takes, but its code. League databases store it as JSON.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct GameRecord {
    /// Its file or folder as an absolute path, or `None` if it ships with the arena.
    pub(super) path: Option<String>,
    /// Of its files and its version.
    pub(super) hash: String,
    /// The further files that it has read. A record without this has a program's imports in its hash.
    #[serde(default)]
    pub(super) files: Option<FileHashes>,
    pub(super) about: String,
    pub(super) facts: Facts,
    /// The JSON that bots get.
    pub(super) settings: String,
    pub(super) pace: Pace,
}

/// What a bot that searches must know. It is found once, so that all of a league's matches have the same.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Pace {
    /// What a step of looking ahead takes, at most.
    pub(super) step: Duration,
    /// Whether a step was seen to have chance in it.
    pub(super) has_chance: bool,
}

/// How any process starts a game's code.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) enum GameSource {
    Library(Code),
    Program {
        exec: Exec,
        /// The JSON that it gets.
        settings: String,
    },
}

pub(super) enum GameFiles {
    Library(LibraryFile),
    Program(ProgramFiles),
}

impl GameFiles {
    pub(super) fn fingerprint(&self) -> Fingerprint {
        match self {
            Self::Library(library) => library.fingerprint,
            Self::Program(program) => program.fingerprint,
        }
    }

    /// It may also read the files that it is `known` to have read.
    pub(super) fn confinement(&self, known: Option<&FileHashes>) -> Confinement {
        let (mut grants, may_start_programs) = match self {
            Self::Library(library) => (library.grants.clone(), false),
            Self::Program(program) => (program.grants(), true),
        };
        if let Some((watched, known)) = self.watched().zip(known) {
            watched.agree_with(known);
            grants.extend(watched.proven_grants());
        }
        Confinement { grants, may_start_programs, ..Confinement::default() }
    }

    pub(super) fn watched(&self) -> Option<&Arc<WatchedFiles>> {
        match self {
            Self::Library(library) => Some(&library.watched),
            Self::Program(program) => program.watched.as_ref(),
        }
    }
}
