//! What the engine tells as it works.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use arena_core::referee::Fault;
use arena_core::text;
use arena_results::render::count;

/// Something that has happened. Events come from any of the engine's threads.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Event {
    /// A task has begun. Tasks do not overlap.
    TaskStarted {
        /// What is counted.
        task: Task,
        /// How many an earlier run has done.
        done: u64,
        /// How many there are in all.
        total: u64,
    },
    /// So many more are done.
    TaskAdvanced(u64),
    /// The task is over, whether or not it is complete.
    TaskEnded,
    /// Something that the user should know. The engine gives each only once.
    Notice(Notice),
}

/// A stretch of work that can be counted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Task {
    /// A league's matches.
    Matches,
    /// Some matches of a league that adds cycles until about this time.
    MatchesUntil(Instant),
    /// The bots whose exploitability is measured.
    Probes,
    /// The hands of a local best response.
    Hands,
    /// The games of an evolution, or those in which a bot is checked.
    Games,
    /// The checks of an outside game, or of a contest's entries.
    Checks,
    /// The students whose bots meet a rubric's opponents.
    Students,
    /// The submissions that are copied and built.
    Builds,
    /// The entries that are loaded and started.
    Entries,
    /// The bots of a stored league that are compared with their records.
    Comparisons,
}

/// A note or a warning. It is displayed as a sentence for the user, and may hold a bot's own text.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each message says what its variant and fields mean")]
pub enum Notice {
    #[error("{bot} sits out: {reason}")]
    SitsOut { bot: String, reason: String },
    #[error("{bot} does not play every side: {reason}")]
    OneSided { bot: String, reason: String },
    #[error("--exec replaces the known bot `{bot}`")]
    ProgramReplaces { bot: String },
    #[error("{} replaces the shipped `{}`{}", library.display(), bots[0], and_more(bots.len() - 1))]
    LibraryReplaces { library: PathBuf, bots: Vec<String> },
    #[error(
        "most of the time goes on starting a clean process for each match. If your bots keep nothing \
         between matches, --trust saves that"
    )]
    SlowStarts,
    #[error(
        "no BOT is named, so {} part too. To leave them out, name your own: \
         arena league GAME NAME... --exec ...",
        count(*shipped, "shipped bot takes", "shipped bots take")
    )]
    ShippedBotsJoin { shipped: u64 },
    #[error("these bots have changed, so their matches are played again: {}", text::join(bots))]
    Changed { bots: Vec<String> },
    #[error(
        "these bots are not entered this time, but their matches stay in the file: {}",
        text::join(bots)
    )]
    Withdrawn { bots: Vec<String> },
    #[error("cycles after {cycles} do not count, but stay in the file")]
    FewerCycles { cycles: u32 },
    #[error(
        "a step of this game takes up to {step:?}, so `mcts` searches less. That figure is measured; to \
         have the same on every machine, declare the game's `step_time`"
    )]
    SlowGame { step: Duration },

    #[error("{} holds no libraries (*{}) and no games; for other bots, use --entries", folder.display(), std::env::consts::DLL_SUFFIX)]
    NoLibraries { folder: PathBuf },
    #[error(
        "these files are left out, since an entry must be a folder, an archive, a source, a library or a module: {}",
        text::join(files)
    )]
    NoEntries { files: Vec<String> },
    #[error(
        "the shards measured this game at different speeds, so a bot such as `mcts` searched more in \
         some. To prevent that, declare the game's `step_time`"
    )]
    PacesDiffer,
    #[error("some matches were not recorded, so their bots are playing them again")]
    PlayingAgain,
    #[error(
        "the log beside this league belongs to a file that had its name before, and is now {}. If you \
         still have that file, put the log beside it as FILE-wal; otherwise delete it",
        path.display()
    )]
    StrayLog { path: PathBuf },
    #[error("{bot} is rejected: {reason}")]
    Rejected { bot: String, reason: String },
    #[error("--entries is not read: the entries are those of --seeding, as they played there")]
    EntriesFromSeeding,
    #[error(
        "the roster has {listed} points for this assignment, and the rubric {possible}; grades are not scaled"
    )]
    OtherMaximum { listed: String, possible: String },
    #[error("skipped {reason}")]
    LibrarySkipped { reason: String },
    #[error("{bot} is disqualified for {}", count(*faults, "fault", "faults"))]
    Disqualified { bot: String, faults: u64 },
    #[error("these bots have changed since the league that seeds them: {}", text::join(bots))]
    ChangedSinceSeeding { bots: Vec<String> },
    #[error(
        "{taken} and {left_out} share a rank, so --top takes {taken} only because of its label"
    )]
    LevelAtTheCut { taken: String, left_out: String },
    #[error("--top takes {taken} and not {left_out}, although its lead may be luck")]
    OpenAtTheCut { taken: String, left_out: String },
    #[error("{} holds no league yet", path.display())]
    BlankShard { path: PathBuf },
    #[error("waiting for {service}: {reason}")]
    Waiting { service: String, reason: String },
    #[error("{bot} cannot be probed: {fault}")]
    NotProbed { bot: String, fault: Fault },
}

impl Notice {
    /// Whether something may be wrong. Other notices only say what the engine does.
    pub fn is_warning(&self) -> bool {
        !matches!(
            self,
            Self::SitsOut { .. }
                | Self::PlayingAgain
                | Self::Waiting { .. }
                | Self::OneSided { .. }
                | Self::ProgramReplaces { .. }
                | Self::LibraryReplaces { .. }
                | Self::SlowStarts
                | Self::ShippedBotsJoin { .. }
                | Self::Changed { .. }
                | Self::Withdrawn { .. }
                | Self::FewerCycles { .. }
                | Self::EntriesFromSeeding
                | Self::SlowGame { .. }
        )
    }

    /// Whether it says again what `earlier` has said. A service's errors may differ only in an id.
    pub(crate) fn repeats(&self, earlier: &Self) -> bool {
        match (self, earlier) {
            (Self::Waiting { service, .. }, Self::Waiting { service: other, .. }) => {
                service == other
            }
            _ => self == earlier,
        }
    }

    /// If many bots can each cause one like it: what they all did, and which bot this is.
    pub fn gist(&self) -> Option<(&'static str, &str)> {
        Some(match self {
            Self::Disqualified { bot, .. } => ("are disqualified", bot),
            Self::NotProbed { bot, .. } => ("cannot be probed", bot),
            _ => return None,
        })
    }
}

fn and_more(more: usize) -> String {
    if more == 0 { String::new() } else { format!(" and {more} more") }
}
