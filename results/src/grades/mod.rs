//! A class's grades: what they are, the list of students that they are matched with, and the files and
//! tables that are made of them.

mod class_list;
mod gradescope;
mod table;

use std::path::PathBuf;

pub(crate) use class_list::table as csv_rows;
pub use class_list::{ClassList, Listed};
use serde::Serialize;

/// A system whose exports the arena reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "they are names")]
pub enum CourseSystem {
    Canvas,
    Moodle,
}

/// Who has handed in a bot, or was to.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Student {
    /// As the list of the class has it, or else the export.
    pub name: String,
    /// The course system's, or else the entry's label.
    pub id: String,
    /// `None` if the entry is in no export.
    #[serde(skip)]
    pub system: Option<CourseSystem>,
    /// As the course system has marked it.
    #[serde(rename = "late")]
    pub is_late: bool,
}

/// What a whole class has earned.
#[derive(Clone, Debug, Serialize)]
pub struct Grades {
    /// The assignment's.
    pub title: String,
    /// The most points that there are.
    pub possible: f64,
    /// The source of all chance. It is for the teacher alone.
    pub seed: u64,
    /// Those with entries in the order of their labels, and then the missing ones.
    pub students: Vec<StudentGrade>,
    /// Groups of those that play alike, by their positions.
    #[serde(skip)]
    pub copies: Vec<Vec<usize>>,
    /// The league for places, if there is one.
    #[serde(skip)]
    pub league: Option<PathBuf>,
    /// Whose format the gradebook takes.
    #[serde(skip)]
    pub class: ClassList,
}

/// What one student has earned.
#[derive(Clone, Debug, Serialize)]
pub struct StudentGrade {
    /// Who it is.
    #[serde(flatten)]
    pub student: Student,
    /// The entry's, which can stand in a file's name.
    pub label: String,
    /// What became of their entry.
    #[serde(flatten)]
    pub status: Status,
    /// For the checks and the place.
    pub points: f64,
    /// In the order of the rubric.
    pub checks: Vec<CheckGrade>,
    /// In the league, if they have played in one.
    pub place: Option<Place>,
    /// Their row in the list of the class.
    #[serde(skip)]
    pub row: Option<usize>,
}

/// What became of an entry.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "status", rename_all = "lowercase")]
pub enum Status {
    /// It has played.
    Graded {
        /// The one that ran.
        file: String,
        /// Whether that is an untouched starter.
        #[serde(rename = "starter")]
        is_starter: bool,
    },
    /// It cannot play.
    Rejected {
        /// In one line.
        reason: String,
        /// The end of what its build or the bot printed.
        #[serde(skip)]
        output: String,
    },
    /// There is none.
    Missing,
}

/// How one student did in one check.
#[derive(Clone, Debug, Default, Serialize)]
pub struct CheckGrade {
    /// The opponent, as in the rubric.
    pub against: String,
    /// What a student is told that it is called.
    pub name: String,
    /// The threshold.
    pub at_least: f64,
    /// Whether scores are shares of the points, and not mean payoffs.
    #[serde(skip)]
    pub is_share: bool,
    /// `None` if no match counts.
    pub score: Option<f64>,
    /// The ends of its 95% interval.
    pub interval: Option<[f64; 2]>,
    /// Whether the score is at least the threshold.
    pub passed: bool,
    /// Whether it is still too near the threshold to call.
    #[serde(rename = "open")]
    pub is_open: bool,
    /// What it has earned.
    pub points: f64,
    /// What passing earns.
    pub possible: f64,
    /// Those that were played.
    pub matches: u64,
    /// Those of them that the student's bot forfeited.
    pub faults: u64,
    /// The league that has them.
    #[serde(skip)]
    pub file: Option<PathBuf>,
}

/// How one student did in the league.
#[derive(Clone, Debug, Serialize)]
pub struct Place {
    /// Among the students. `None` if their bot is disqualified.
    pub rank: Option<usize>,
    /// The students who took part.
    pub among: usize,
    /// What it has earned.
    pub points: f64,
    /// What the first place earns.
    pub possible: f64,
    /// What the league's pages call them.
    pub alias: String,
}

/// Points as a gradebook shows them.
pub fn points(value: f64) -> String {
    ((value * 100.0).round() / 100.0 + 0.0).to_string()
}

impl CheckGrade {
    /// Its score with so many decimals that one which has failed never reads as its threshold.
    pub fn score_text(&self) -> String {
        let Some(score) = self.score else { return "-".to_owned() };
        let mut texts = (3..10).map(|decimals| format!("{score:.decimals$}"));
        let is_true = |text: &String| {
            text.parse().is_ok_and(|shown: f64| (shown >= self.at_least) == self.passed)
        };
        texts.find(is_true).unwrap_or_else(|| score.to_string())
    }

    /// Whether it is passed, in a few words.
    pub fn verdict(&self) -> &'static str {
        match (self.passed, self.is_open) {
            (true, false) => "passed",
            (true, true) => "passed, narrowly",
            (false, true) => "not passed, narrowly",
            (false, false) => "not passed",
        }
    }

    /// What its scores are.
    pub fn measure(&self) -> &'static str {
        if self.is_share { "share of the points" } else { "mean payoff" }
    }
}

impl Status {
    /// What a student is told first.
    pub fn sentence(&self) -> String {
        match self {
            Self::Graded { file, is_starter } => main_file_sentence(file, *is_starter),
            Self::Rejected { reason, .. } => {
                format!("The entry is rejected, and does not play: {reason}")
            }
            Self::Missing => "Nothing was handed in.".to_owned(),
        }
    }
}

/// Tells an author which of their files is the bot.
pub fn main_file_sentence(file: &str, is_starter: bool) -> String {
    let starter = if is_starter { " It is the starter, unchanged." } else { "" };
    format!("The file that ran is {file}.{starter}")
}
