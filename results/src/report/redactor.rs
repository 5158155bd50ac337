//! Keeps the organiser's folders and secrets out of a page that others will read.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use arena_portable::command_line;
use arena_portable::paths::{slashed, starts_with_drive};

use crate::render::printable;
use crate::{BotRecord, Origin, secrets};

/// Cuts the absolute paths in any text down to their files' names. Where the bots have different
/// files of one name, each keeps the folders that tell it from the others.
#[derive(Clone, Debug, Default)]
pub struct Redactor {
    /// Longest first, each ending in `/`. Only by knowing a folder can we tell that a space in
    /// running text is part of a path.
    folders: Vec<String>,
    /// The files that share their name with another, each with the length of what is cut off.
    namesakes: BTreeMap<String, usize>,
}

impl Redactor {
    /// Knows the folders of `bots` and of their files, and all the folders above those.
    pub(super) fn about<'a>(bots: impl Iterator<Item = &'a BotRecord> + Clone) -> Self {
        // Versions 1 and 2 of the format store secrets as they were typed. An entry's label is a stranger's text.
        for bot in bots.clone().filter(|bot| !matches!(bot.origin, Origin::Entry { .. })) {
            secrets::learn_from(&bot.label);
            bot.params
                .iter()
                .for_each(|(name, value)| secrets::learn_from(&format!("{name}={value}")));
            if let Origin::Command { line, .. } = &bot.origin {
                secrets::learn_from(line);
            }
        }
        let paths = bots.clone().flat_map(|bot| {
            let code = match &bot.origin {
                Origin::Shipped => None,
                Origin::File(path) | Origin::Entry { path, .. } => Some(path.clone()),
                Origin::Command { folder, .. } => Some(format!("{folder}/program")),
            };
            code.into_iter().chain(bot.params.iter().map(|(_, value)| value.clone()))
        });
        let mut folders = Vec::new();
        for path in paths.map(|path| as_on_unix(&path)).filter(|path| path.starts_with('/')) {
            let above = Path::new(&path).ancestors().skip(1).filter_map(Path::to_str);
            let telling = above.filter(|folder| folder.contains(' ') || folder[1..].contains('/'));
            folders.extend(telling.map(|folder| format!("{folder}/")));
        }
        folders.sort_by_key(|folder| (Reverse(folder.len()), folder.clone()));
        folders.dedup();
        Self { folders, namesakes: namesakes(bots.flat_map(files)) }
    }

    /// `text` as one printable line, without the folders of any absolute path.
    pub fn text(&self, text: &str) -> String {
        printable(&self.cut(text))
    }

    /// `text` without secrets or the folders of any absolute path, and otherwise unchanged.
    pub fn cut(&self, text: &str) -> String {
        let text = as_on_unix(&secrets::mask(text));
        let (mut kept, mut rest) = (String::new(), text.as_str());
        while let Some(slash) = rest.find('/') {
            kept.push_str(&rest[..slash]);
            rest = &rest[slash..];
            let folders = self.folders_of(rest, kept.chars().next_back());
            if folders == 0 {
                kept.push('/');
            }
            rest = &rest[folders.max(1)..];
        }
        kept + rest
    }

    /// A value that is all one path if it begins with `/`, as [`Redactor::cut`] would give it.
    pub fn path(&self, value: &str) -> String {
        let value = &*as_on_unix(value);
        if let Some(&length) = self.namesakes.get(value) {
            return value[length..].to_owned();
        }
        let name = Path::new(value).file_name().filter(|_| value.starts_with('/'));
        self.cut(name.and_then(|name| name.to_str()).unwrap_or(value))
    }

    /// The same for a word of a command that runs in `folder`.
    pub fn argument(&self, word: &str, folder: &str) -> String {
        let (flag, value) = split_flag(word);
        let whole = slashed(&Path::new(&as_on_unix(folder)).join(as_on_unix(value)));
        flag.to_owned()
            + &self.path(if self.namesakes.contains_key(&whole) { &whole } else { value })
    }

    /// The length of the folders with which `text` begins, or 0 if no path begins there.
    fn folders_of(&self, text: &str, before: Option<char>) -> usize {
        if let Some((_, &length)) = self.namesakes.iter().rfind(|(path, _)| text.starts_with(*path))
        {
            return length;
        }
        let ends_path = |c: char| match before {
            Some(quote @ ('"' | '\'' | '`')) => c == quote,
            Some('=') => c == ',',
            _ => c.is_whitespace(),
        };
        let begins_word = before.is_none_or(|c| c.is_whitespace() || "\"'`=:,;([{@".contains(c));
        let is_web_address = text.starts_with("//") && !text.starts_with("///");
        let known = match self.folders.iter().find(|folder| text.starts_with(*folder)) {
            Some(folder) => folder.len(),
            None if begins_word && !is_web_address && !text[1..].starts_with(' ') => 1,
            None => return 0,
        };
        let unknown = text[known..].split(ends_path).next().unwrap_or_default();
        match known + unknown.rfind('/').map_or(0, |slash| slash + 1) {
            1 => 0,
            length => length,
        }
    }
}

/// `text` with the absolute paths of Windows as Unix would have them: with slashes, and with no drive. It cannot
/// be told where such a path ends, so all the backslashes after the first one are turned.
fn as_on_unix(text: &str) -> String {
    let (mut turned, mut rest, mut is_in_paths) = (String::new(), text, false);
    while let Some(next) = rest.chars().next() {
        let begins_word = !turned.ends_with(char::is_alphanumeric);
        let is_share = rest.strip_prefix(r"\\").is_some_and(|server| {
            let end = server.find(|c: char| !c.is_alphanumeric() && !"?.-_".contains(c));
            end.is_some_and(|end| end > 0 && server[end..].starts_with('\\'))
        });
        let skipped = match next {
            _ if begins_word && starts_with_drive(rest) => {
                is_in_paths = true;
                "C:".len()
            }
            // They are doubled in a quotation.
            '\\' if is_in_paths || begins_word && is_share => {
                is_in_paths = true;
                turned.extend((!turned.ends_with('/')).then_some('/'));
                1
            }
            _ => {
                turned.push(next);
                next.len_utf8()
            }
        };
        rest = &rest[skipped..];
    }
    turned
}

/// Splits `--book=FILE` after its `=`.
fn split_flag(word: &str) -> (&str, &str) {
    word.split_at(word.find('=').filter(|_| !word.starts_with('/')).map_or(0, |at| at + 1))
}

/// The files that `bot` names, each with the folder from which it is named. A command's relative
/// word is taken for a file if it has a slash or an extension.
fn files(bot: &BotRecord) -> Vec<(PathBuf, PathBuf)> {
    let (folder, mut words) = match &bot.origin {
        Origin::Shipped => ("", Vec::new()),
        Origin::File(path) | Origin::Entry { path, .. } => ("", vec![path.clone()]),
        Origin::Command { line, folder } => {
            (&**folder, command_line::split(line).unwrap_or_default())
        }
    };
    words.extend(bot.params.iter().map(|(_, value)| value.clone()));
    let folder = &as_on_unix(folder);
    let file = |word: &String| {
        let word = &as_on_unix(word);
        let path = Path::new(split_flag(word).1);
        let extension = path.extension().and_then(|extension| extension.to_str());
        let is_file =
            word.contains('/') || extension.is_some_and(|it| it.starts_with(char::is_alphabetic));
        let base = if path.has_root() { path.parent()? } else { Path::new(folder) };
        (is_file && base.has_root()).then(|| (Path::new(folder).join(path), base.to_owned()))
    };
    words.iter().filter_map(file).collect()
}

/// Each file that shares its name with another, with the length of the folders common to them.
fn namesakes(files: impl Iterator<Item = (PathBuf, PathBuf)>) -> BTreeMap<String, usize> {
    let mut by_name = BTreeMap::<_, Vec<_>>::new();
    for (path, base) in files {
        by_name.entry(path.file_name().map(ToOwned::to_owned)).or_default().push((path, base));
    }
    let mut namesakes = BTreeMap::new();
    for files in by_name.values().filter(|files| files.iter().any(|file| file.0 != files[0].0)) {
        let holds_all = |folder: &&Path| files.iter().all(|(_, base)| base.starts_with(folder));
        let Some(common) = files[0].1.ancestors().find(holds_all) else { continue };
        for (path, _) in files {
            let kept = path.strip_prefix(common).unwrap_or(path).as_os_str().len();
            let path = slashed(path);
            let cut = path.floor_char_boundary(path.len() - kept);
            namesakes.insert(path, cut);
        }
    }
    namesakes
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_absolute_paths_lose_their_folders() {
        let redactor = Redactor { folders: vec!["/home/a b/".to_owned()], ..Redactor::default() };
        for (text, public) in [
            ("at /srv/bots/src/lib.rs:3:9: oops", "at lib.rs:3:9: oops"),
            ("at /home/a b/src/lib.rs and /tmp/x", "at lib.rs and x"),
            ("-I/home/a b/c file:///tmp/d", "-Ic file:d"),
            ("File \"/my bots/bot.py\", line 3", "File \"bot.py\", line 3"),
            ("fuzzy:system=/my bots/a.fis,mix=1/2", "fuzzy:system=a.fis,mix=1/2"),
            (r#"File "C:\Users\Ann Lee\bot.py", line 3"#, r#"File "bot.py", line 3"#),
            (r"no file 'd:\\bots\\book.txt' or E:/x/y.dll", "no file 'book.txt' or y.dll"),
            (r"at \\server\staff\key.py and \\?\C:\a\b.c", "at key.py and b.c"),
        ] {
            assert_eq!(redactor.text(text), public);
        }
        for text in [
            "ipd:payoffs=3/0/5/1",
            "src/a/b.rs",
            "1 / 2 / 3",
            r"a\b \\ c",
            "</i></b>",
            "/",
            "é/é/",
            "https://a.org/b",
        ] {
            assert_eq!(redactor.text(text), text);
        }
    }
}
