//! Paths as text, which may have been written on another system.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::{MAIN_SEPARATOR, Path, PathBuf, is_separator};

/// Whether a word names its folder, so that it is not looked for elsewhere.
pub fn has_folder(word: &str) -> bool {
    word.contains(is_separator)
}

/// Whether `text` begins as `C:\` or `C:/` does.
pub fn starts_with_drive(text: &str) -> bool {
    match text.as_bytes() {
        // An address.
        [_, b':', b'/', b'/', ..] => false,
        [letter, b':', b'\\' | b'/', ..] => letter.is_ascii_alphabetic(),
        _ => false,
    }
}

/// Splits `name:settings` at its first colon that is not a drive's. The settings are empty if it has none.
pub fn split_settings(text: &str) -> (&str, &str) {
    let skipped = if starts_with_drive(text) { 2 } else { 0 };
    let colon = text[skipped..].find(':').map(|at| at + skipped);
    colon.map_or((text, ""), |at| (&text[..at], &text[at + 1..]))
}

/// With `/` between its parts, which every system reads.
pub fn slashed(path: &Path) -> String {
    path.to_string_lossy().replace(MAIN_SEPARATOR, "/")
}

/// A stored path in a form that this system can take apart. One of Windows has a root on Unix too.
pub fn stored(text: &str) -> PathBuf {
    match cfg!(unix) && (starts_with_drive(text) || text.starts_with(r"\\")) {
        true => format!("/{}", text.replace('\\', "/")).into(),
        false => text.into(),
    }
}

/// Why Windows could have no file of this `name`, which is one part of a path. See
/// <https://learn.microsoft.com/windows/win32/fileio/naming-a-file>.
pub fn objection_of_windows(name: &str) -> Option<&'static str> {
    let stem = name.split('.').next().unwrap_or(name).trim_end().to_ascii_uppercase();
    let port = stem.strip_prefix("COM").or(stem.strip_prefix("LPT"));
    let is_device = ["CON", "PRN", "AUX", "NUL", "CONIN$", "CONOUT$"].contains(&&*stem)
        || port.is_some_and(|it| it.chars().count() == 1 && "123456789¹²³".contains(it));
    if is_device {
        Some("Windows keeps that name for a device")
    } else if name.contains(is_forbidden) {
        Some(r#"Windows allows none of < > : " \ | ? * in a name"#)
    } else {
        name.ends_with(['.', ' ']).then_some("Windows allows no name to end in a dot or a space")
    }
}

fn is_forbidden(c: char) -> bool {
    c < ' ' || r#"<>:"/\|?*"#.contains(c)
}

/// For each of `labels`, the name of a file with this `extension`. Every system can have all of them in one
/// folder, and each is as like its label as that allows.
pub fn file_names<'a>(
    labels: impl IntoIterator<Item = &'a str>,
    extension: &str,
) -> BTreeMap<&'a str, String> {
    const LONGEST_STEM: usize = 240;
    let mut taken = HashSet::new();
    let name = |label: &'a str| {
        let mut stem = label[..label.floor_char_boundary(LONGEST_STEM)].replace(is_forbidden, "_");
        if objection_of_windows(&format!("{stem}.{extension}")).is_some() {
            stem.insert(0, '_');
        }
        let mut names = (1..).map(|number| match number {
            1 => format!("{stem}.{extension}"),
            _ => format!("{stem} ({number}).{extension}"),
        });
        (label, names.find(|name| taken.insert(name.to_lowercase())).expect("they never end"))
    };
    BTreeSet::from_iter(labels).into_iter().map(name).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_drives_colon_begins_no_settings() {
        for (text, parts) in [
            (r"C:\bots\a.py:name=b", (r"C:\bots\a.py", "name=b")),
            ("d:/a.dll", ("d:/a.dll", "")),
            (r"a:book=C:\b", ("a", r"book=C:\b")),
            ("é:x=1", ("é", "x=1")),
            ("", ("", "")),
        ] {
            assert_eq!(split_settings(text), parts);
        }
    }

    #[test]
    fn no_students_file_takes_the_place_of_anothers() {
        let names = file_names(["ann", "Ann", "a:b", "a?b", "Con", "José"], "txt");
        let expected = ["Ann.txt", "_Con.txt", "José.txt", "a_b.txt", "a_b (2).txt", "ann (2).txt"];
        assert_eq!(Vec::from_iter(names.into_values()), expected);
    }

    #[test]
    fn the_names_that_windows_reserves_are_known() {
        for name in ["aux.py", "Con", "nul.tar.gz", "COM1.txt", "lpt² .c", "a:b", "what?", "end."]
        {
            assert!(objection_of_windows(name).is_some(), "{name}");
        }
        for name in ["auxiliary.py", "con--1a.txt", "com10", "com", ".gitignore", "José.py"] {
            assert_eq!(objection_of_windows(name), None, "{name}");
        }
    }
}
