//! Keeps the organiser's folders and secrets out of a page that others will read.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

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
        for path in paths.filter(|path| path.starts_with('/')) {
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
        let text = secrets::mask(text);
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
        if let Some(&length) = self.namesakes.get(value) {
            return value[length..].to_owned();
        }
        let name = Path::new(value).file_name().filter(|_| value.starts_with('/'));
        self.cut(name.and_then(|name| name.to_str()).unwrap_or(value))
    }

    /// The same for a word of a command that runs in `folder`.
    pub fn argument(&self, word: &str, folder: &str) -> String {
        let (flag, value) = split_flag(word);
        let whole = Path::new(folder).join(value).display().to_string();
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
        Origin::Command { line, folder } => (&**folder, shlex::split(line).unwrap_or_default()),
    };
    words.extend(bot.params.iter().map(|(_, value)| value.clone()));
    let file = |word: &String| {
        let path = Path::new(split_flag(word).1);
        let extension = path.extension().and_then(|extension| extension.to_str());
        let is_file =
            word.contains('/') || extension.is_some_and(|it| it.starts_with(char::is_alphabetic));
        let base = if path.is_absolute() { path.parent()? } else { Path::new(folder) };
        (is_file && base.is_absolute()).then(|| (Path::new(folder).join(path), base.to_owned()))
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
            let path = path.display().to_string();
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
        ] {
            assert_eq!(redactor.text(text), public);
        }
        for text in [
            "ipd:payoffs=3/0/5/1",
            "src/a/b.rs",
            "1 / 2 / 3",
            "</i></b>",
            "/",
            "é/é/",
            "https://a.org/b",
        ] {
            assert_eq!(redactor.text(text), text);
        }
    }
}
