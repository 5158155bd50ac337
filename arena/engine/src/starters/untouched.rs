//! Tells a starter that nobody has worked on from a bot.

use std::sync::LazyLock;

use super::{BLANKS, STARTERS, Starter};

/// Stands for a blank. No source has it.
const BLANK: char = '\0';

/// Sources, each without its comments and spacing.
#[derive(Default)]
pub(crate) struct Skeletons(Vec<String>);

impl Skeletons {
    /// Those of `arena new`.
    pub(crate) fn ours() -> &'static Self {
        static OURS: LazyLock<Skeletons> = LazyLock::new(|| {
            let starters = STARTERS.iter().map(|(_, starter)| starter).chain([&Starter::ANY]);
            let blank = |source: String, name| source.replace(name, &BLANK.to_string());
            let sources = starters.flat_map(Starter::sources);
            sources.map(|(_, source)| BLANKS.into_iter().fold(source, blank)).collect()
        });
        &OURS
    }

    /// Whether `source` is one of them, with any names in its blanks.
    pub(crate) fn has(&self, source: &str) -> bool {
        let code = code_of(source);
        self.0.iter().any(|skeleton| {
            let (mut parts, is_name) =
                (skeleton.split(BLANK), |c: char| c.is_alphanumeric() || "-_.+".contains(c));
            let rest = code.strip_prefix(parts.next().unwrap_or_default()).and_then(|rest| {
                parts.try_fold(rest, |rest, part| {
                    rest.trim_start_matches(is_name).strip_prefix(part)
                })
            });
            rest == Some("")
        })
    }
}

impl FromIterator<String> for Skeletons {
    fn from_iter<T: IntoIterator<Item = String>>(sources: T) -> Self {
        Self(sources.into_iter().map(|source| code_of(&source)).collect())
    }
}

/// A student who only signs a file, or whose editor only reformats it, has not touched it.
fn code_of(source: &str) -> String {
    let is_comment = |line: &str| {
        let is_directive = ["#include", "#define", "#["].iter().any(|it| line.starts_with(it));
        let marks = ["#", "//", "/*", "* ", "*/"];
        line == "*" || !is_directive && marks.iter().any(|it| line.starts_with(it))
    };
    let lines = source.lines().map(str::trim).filter(|line| !is_comment(line));
    Vec::from_iter(lines.flat_map(str::split_whitespace)).join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::starters::fill;

    #[test]
    fn every_starter_is_known_under_any_name_until_its_code_changes() {
        for (file, source) in STARTERS.iter().flat_map(|(_, starter)| starter.sources()) {
            let source = fill(&source, "my_bot-2", "connect-four");
            let signed = format!("// By me\r\n\r\n{}", source.replace('\n', " \r\n"));
            assert!(Skeletons::ours().has(&signed), "{file}: {source}");
            assert!(
                !Skeletons::ours().has(&source.replace("legal", "other").replace("act", "pact"))
            );
            assert!(!Skeletons::ours().has(&format!("{source}\nmore()")));
        }
    }
}
