//! Keeps the organiser's folders out of a page that others will read.

use std::cmp::Reverse;
use std::path::Path;

use crate::render::printable;
use crate::{BotRecord, Origin};

/// Cuts the absolute paths in any text down to their files' names.
#[derive(Clone, Debug, Default)]
pub struct Discretion {
    /// Longest first, each ending in `/`. Only by knowing a folder can we tell that a space in
    /// running text is part of a path.
    folders: Vec<String>,
}

impl Discretion {
    /// Knows the folders of `bots` and of their files, and all the folders above those.
    pub(super) fn about<'a>(bots: impl Iterator<Item = &'a BotRecord>) -> Self {
        let paths = bots.flat_map(|bot| {
            let code = match &bot.origin {
                Origin::Shipped => None,
                Origin::File(path) => Some(path.clone()),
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
        Self { folders }
    }

    /// `text` as one printable line, without the folders of any absolute path.
    pub fn text(&self, text: &str) -> String {
        let (mut kept, mut rest) = (String::new(), text);
        while let Some(slash) = rest.find('/') {
            kept.push_str(&rest[..slash]);
            rest = &rest[slash..];
            let folders = self.folders_of(rest, kept.chars().next_back());
            if folders == 0 {
                kept.push('/');
            }
            rest = &rest[folders.max(1)..];
        }
        printable(&(kept + rest))
    }

    /// A value that is all one path if it begins with `/`, as [`Discretion::text`] would give it.
    pub fn value(&self, value: &str) -> String {
        let name = Path::new(value).file_name().filter(|_| value.starts_with('/'));
        self.text(name.and_then(|name| name.to_str()).unwrap_or(value))
    }

    /// The length of the folders with which `text` begins, or 0 if no path begins there.
    fn folders_of(&self, text: &str, before: Option<char>) -> usize {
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_absolute_paths_lose_their_folders() {
        let discretion = Discretion { folders: vec!["/home/a b/".to_owned()] };
        for (text, public) in [
            ("at /srv/bots/src/lib.rs:3:9: oops", "at lib.rs:3:9: oops"),
            ("at /home/a b/src/lib.rs and /tmp/x", "at lib.rs and x"),
            ("-I/home/a b/c file:///tmp/d", "-Ic file:d"),
            ("File \"/my bots/bot.py\", line 3", "File \"bot.py\", line 3"),
            ("fuzzy:system=/my bots/a.fis,mix=1/2", "fuzzy:system=a.fis,mix=1/2"),
        ] {
            assert_eq!(discretion.text(text), public);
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
            assert_eq!(discretion.text(text), text);
        }
    }
}
