//! The names in what a course system exports.
//!
//! Canvas's are from `lib/content_zipper.rb` and `Attachment.make_unique_filename` in its source, and Moodle's
//! from `mod/assign/classes/downloader.php`.

use arena_results::grades::{CourseSystem, Student};
use unicode_normalization::UnicodeNormalization;

/// One file or folder at the top of an export.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct Upload {
    pub(super) student: Student,
    /// The file's own name. It is empty for a folder.
    pub(super) file: String,
    /// In Canvas, a later upload has a greater one.
    pub(super) number: u64,
}

impl Upload {
    /// `None` if neither system gives such a name.
    pub(super) fn parse(name: &str, is_folder: bool) -> Option<Self> {
        let name = String::from_iter(name.nfc());
        Self::of_moodle(&name, is_folder).or_else(|| Self::of_canvas(&name).filter(|_| !is_folder))
    }

    /// `NAME_ID_assignsubmission_PLUGIN`, which is a folder or goes on with `_FILE`. A default group has no id.
    fn of_moodle(name: &str, is_folder: bool) -> Option<Self> {
        let (owner, rest) = name.split_once("_assignsubmission_")?;
        let (name, id) =
            owner.rsplit_once('_').filter(|it| is_number(it.1)).unwrap_or((owner, owner));
        let file = if is_folder { "" } else { rest.split_once('_')?.1 };
        let (name, id, system) = (name.to_owned(), id.to_owned(), Some(CourseSystem::Moodle));
        Some(Self {
            student: Student { name, id, system, is_late: false },
            file: file.into(),
            number: 0,
        })
    }

    /// `NAME_[LATE_]ID_NUMBER_FILE`, or `[LATE_]anon_ID_NUMBER_FILE`. A text or a link has no number.
    fn of_canvas(name: &str) -> Option<Self> {
        let words = Vec::from_iter(name.split('_'));
        let after_id = |at: usize| match &words[at + 1..] {
            [page @ ("text.html" | "link.html")] => Some((0, (*page).to_owned())),
            [number, file @ ..] if is_number(number) && !file.is_empty() => {
                Some((number.parse().ok()?, file.join("_")))
            }
            _ => None,
        };
        let is_anonymous = |at: usize| matches!(words[..at], ["anon"] | ["LATE", "anon"]);
        let (at, (number, file)) = (1..words.len())
            .filter(|&at| is_number(words[at]) || is_anonymous(at))
            .find_map(|at| Some((at, after_id(at)?)))?;
        let (name, id, is_late) = match &words[..at] {
            _ if is_anonymous(at) => {
                (format!("anon_{}", words[at]), format!("anon_{}", words[at]), at == 2)
            }
            [name @ .., "LATE" | "late"] if at > 1 => (name.join("_"), words[at].to_owned(), true),
            name => (name.join("_"), words[at].to_owned(), false),
        };
        let student = Student { name, id, system: Some(CourseSystem::Canvas), is_late };
        Some(Self { student, file, number })
    }

    /// The name that its file had, if Canvas may have added `-2` or the like since it knew that name already.
    pub(super) fn first_name(&self) -> Option<String> {
        const UUID: usize = 36;
        let without_mark = |(at, _): (usize, _)| {
            let (stem, ending) = self.file.split_at(at);
            let is_uuid = |it: &str| {
                it.len() == UUID && it.chars().all(|c| c == '-' || c.is_ascii_hexdigit())
            };
            let is_mark = |it: &str| is_number(it) && it.len() <= 3 || is_uuid(it);
            let (cut, _) =
                stem.rmatch_indices('-').find(|&(cut, _)| cut > 0 && is_mark(&stem[cut + 1..]))?;
            Some(format!("{}{ending}", &stem[..cut]))
        };
        let mut endings = self.file.rmatch_indices('.').chain([(self.file.len(), "")]);
        endings.find_map(without_mark).filter(|_| self.student.system == Some(CourseSystem::Canvas))
    }
}

fn is_number(word: &str) -> bool {
    !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_digit())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_each_form_of_name() {
        let read = |name: &str| {
            let upload = Upload::parse(name.trim_end_matches('/'), name.ends_with('/'))?;
            let (Student { name, id, is_late, .. }, first) = (&upload.student, upload.first_name());
            Some(format!("{name}|{id}|{is_late}|{}", first.unwrap_or(upload.file.clone())))
        };
        for (name, wanted) in [
            ("alphaa_101_9001_bot-2.py", "alphaa|101|false|bot.py"),
            ("van_beta_LATE_102_9002_my_bot_2_1.py", "van_beta|102|true|my_bot_2_1.py"),
            ("gammac_103_9003_agent-1.tar.gz", "gammac|103|false|agent.tar.gz"),
            ("gammac_103_9004_Makefile-3", "gammac|103|false|Makefile"),
            (
                "gammac_103_9005_bot-0f8fad5b-d9cb-469f-a165-70867728950e.py",
                "gammac|103|false|bot.py",
            ),
            ("gammac_103_9006_book-2024.txt", "gammac|103|false|book-2024.txt"),
            ("deltad_104_text.html", "deltad|104|false|text.html"),
            ("anon_x7Ab2_9007_bot.py", "anon_x7Ab2|anon_x7Ab2|false|bot.py"),
            ("LATE_anon_12345_9008_bot.py", "anon_12345|anon_12345|true|bot.py"),
            ("A\u{301}lpha A_201_assignsubmission_file/", "Álpha A|201|false|"),
            ("Beta B_202_assignsubmission_file_/", "Beta B|202|false|"),
            (
                "Participant_203_assignsubmission_file_my_bot-2.py",
                "Participant|203|false|my_bot-2.py",
            ),
            ("Default group_assignsubmission_file/", "Default group|Default group|false|"),
        ] {
            assert_eq!(read(name).as_deref(), Some(wanted), "{name}");
        }
        for name in ["alice.py", "team_7.py", "bot_2024_10.py", "a_1_2_b/", "_", ""] {
            assert_eq!(read(name), None, "{name}");
        }
    }
}
