//! Commands as lines of words, quoted as for `sh`. On Windows a backslash is an ordinary character,
//! since paths are full of them.

/// It stands in for a backslash that is to have no meaning. It is a noncharacter, which no text has.
const BACKSLASH: &str = "\u{FDD0}";

fn hide(text: &str) -> String {
    if cfg!(windows) { text.replace('\\', BACKSLASH) } else { text.to_owned() }
}

fn reveal(text: String) -> String {
    if cfg!(windows) { text.replace(BACKSLASH, "\\") } else { text }
}

/// The words of `line`. `None` if a quote is not closed.
pub fn split(line: &str) -> Option<Vec<String>> {
    Some(shlex::split(&hide(line))?.into_iter().map(reveal).collect())
}

/// The line that [`split`] takes apart into `words`. `None` if one of them has a zero byte.
pub fn join(words: impl IntoIterator<Item = impl AsRef<str>>) -> Option<String> {
    let words = Vec::from_iter(words.into_iter().map(|word| hide(word.as_ref())));
    shlex::try_join(words.iter().map(String::as_str)).ok().map(reveal)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_survive_being_joined() {
        let words = [r"C:\My Bots\bot.exe", "it's", "", "--book=a b", r"\\server\share\"];
        assert_eq!(split(&join(words).unwrap()).unwrap(), words);
    }

    #[test]
    fn a_backslash_escapes_only_on_unix() {
        let expected: &[_] =
            if cfg!(windows) { &["py", r"bots\a\", "b"] } else { &["py", "botsa b"] };
        assert_eq!(split(r"py bots\a\ b").unwrap(), expected);
    }
}
