//! Finds a league's files after its folder has been moved or copied.
//!
//! Paths are stored as absolute ones, each row with its *home*: the folder that the database was in
//! then. A file is looked for first where it lies relative to the database, and then where it was.
//! The paths may be those of another system.

use std::cell::OnceCell;
use std::collections::BTreeSet;
use std::path::{Component, Path, PathBuf};

use arena_portable::{RealPath, command_line, paths};
use rusqlite::{Connection, Row};
use serde_json::Value;

use super::database_file::DatabaseFile;
use super::schema::constants;
use super::{Problem, wal};
use crate::{BotRecord, FileHashes, League, Origin};

/// The stored paths from which a home is inferred.
const MOST_CLUES: usize = 32;

/// Where a database is.
pub(super) struct Places {
    /// Canonical.
    database: PathBuf,
    /// With whether the league is still there too.
    inferred_home: OnceCell<Option<(PathBuf, bool)>>,
}

/// Takes the paths of one row to where their files are.
pub(super) struct Relocation<'a> {
    folder: &'a Path,
    /// Where the database may have been, the likeliest first. It is empty if it has not moved.
    homes: Vec<PathBuf>,
    /// Whether the first of those also counts for a file that is still at its old path.
    is_sure: bool,
}

impl Places {
    pub(super) fn around(database: &Path) -> Self {
        Self { database: database.to_owned(), inferred_home: OnceCell::new() }
    }

    fn folder(&self) -> &Path {
        self.database.parent().unwrap_or(&self.database)
    }

    /// What is stored in the column `home`.
    pub(super) fn home(&self) -> Option<&str> {
        self.folder().to_str()
    }

    /// For a `row` of the table `league` or `bots`. Versions 1 and 2 of the format have no home.
    pub(super) fn of(&self, db: &Connection, row: &Row<'_>) -> Result<Relocation<'_>, Problem> {
        let home = match row.get::<_, Option<String>>("home") {
            Err(rusqlite::Error::InvalidColumnName(_)) => None,
            home => home?.as_deref().map(paths::stored),
        };
        let (folder, mut is_sure, mut homes) = (self.folder(), true, Vec::new());
        if home.as_deref() != Some(folder) {
            // Also a known home is no help if the paths led to it through a link.
            let inferred = self.inferred_home.get_or_init(|| self.infer_home(db));
            is_sure = home.is_some() || matches!(inferred, Some((_, true)));
            homes.extend(home.into_iter().chain(inferred.iter().map(|(home, _)| home.clone())));
        }
        Ok(Relocation { folder, homes, is_sure })
    }

    /// Whether `home` has the league of `db` under the same name, as it has if the folder was copied.
    fn has_twin_in(&self, db: &Connection, home: &Path) -> bool {
        let is_twin = || {
            let path = home.join(self.database.file_name()?).real_path().ok();
            let path = path.filter(|path| *path != self.database && path.is_file())?;
            let file = DatabaseFile::open(&path).ok()?;
            let twin = wal::open_read_only(&path, &file).ok()?;
            Some(constants(&twin).ok()?.is_superset(&constants(db).ok()?))
        };
        is_twin() == Some(true)
    }

    /// The home that leads to the most of the league's files. A folder that is moved keeps its layout, so
    /// a home is a folder above such a file, and then the last names of the way to the database.
    fn infer_home(&self, db: &Connection) -> Option<(PathBuf, bool)> {
        let (folder, clues) = (self.folder(), clues(db));
        let roots = BTreeSet::from_iter(clues.iter().flat_map(|clue| clue.ancestors().skip(1)));
        let tails = Vec::from_iter(folder.ancestors().flat_map(|above| folder.strip_prefix(above)));
        let gone = Vec::from_iter(clues.iter().filter(|clue| !clue.exists()));
        let moves =
            tails.iter().flat_map(|tail| roots.iter().map(move |root| (root, root.join(tail))));
        let rate = |(root, home): (&&Path, PathBuf)| {
            let is_twin = self.has_twin_in(db, &home);
            let is_found = |clue: &&PathBuf| {
                clue.starts_with(root)
                    && (is_twin || gone.contains(clue))
                    && carried(clue, &home, folder).is_some_and(|path| path.exists())
            };
            let found = clues.iter().filter(is_found).count();
            // Of equals, the one that leaves the most of each path as it was.
            (found > 0)
                .then(|| (found, std::cmp::Reverse(root.components().count()), (home, is_twin)))
        };
        moves.filter(|(_, home)| home != folder).filter_map(rate).max().map(|(.., home)| home)
    }
}

/// Some of the files that a league names. A column that its version lacks gives none.
fn clues(db: &Connection) -> Vec<PathBuf> {
    let queries = [
        "SELECT json_extract(outside_game, '$.path'), NULL FROM league",
        "SELECT value, NULL FROM league, json_each(entries)",
        "SELECT DISTINCT path, command FROM bots ORDER BY id DESC",
        "SELECT DISTINCT json_extract(value, '$[1]'), NULL FROM bots, json_each(params)",
    ];
    let rows = |query| -> rusqlite::Result<Vec<(Option<String>, Option<String>)>> {
        db.prepare(query)?.query_map([], |row| row.try_into())?.collect()
    };
    let files = |(path, command): (Option<String>, Option<String>)| {
        let path = paths::stored(&path.unwrap_or_default());
        match command {
            Some(line) => Vec::from_iter(terms(&line).iter().map(|term| path.join(term))),
            None => vec![path],
        }
    };
    let files = queries.into_iter().flat_map(rows).flatten().flat_map(files);
    files.filter(|path| path.has_root()).map(|path| tidy(&path)).take(MOST_CLUES).collect()
}

/// The parts of a command that may name a file, or a module of Python or a class of Java.
fn terms(line: &str) -> Vec<String> {
    let words = command_line::split(line).unwrap_or_default();
    let parts = words.iter().flat_map(|word| word.split([' ', '=', ':']).chain([word.as_str()]));
    let parts = BTreeSet::from_iter(parts.filter(|part| !part.trim_matches(['.', '/']).is_empty()));
    let forms = |part: &str| match part.contains(['.', '/']) {
        true => vec![part.to_owned()],
        false => ["", ".py", ".class"].map(|ending| format!("{part}{ending}")).into(),
    };
    parts.into_iter().filter(|part| !part.starts_with('-')).flat_map(forms).collect()
}

/// Without any `..`.
fn tidy(path: &Path) -> PathBuf {
    path.components().fold(PathBuf::new(), |mut tidy, part| {
        match part {
            Component::ParentDir => _ = tidy.pop(),
            _ => tidy.push(part),
        }
        tidy
    })
}

/// What is to `folder` as the absolute `path` was to `home`.
fn carried(path: &Path, home: &Path, folder: &Path) -> Option<PathBuf> {
    let path = tidy(path);
    let mut pairs = home.ancestors().zip(folder.ancestors());
    pairs.find_map(|(old, new)| Some(new.join(path.strip_prefix(old).ok()?).components().collect()))
}

impl Relocation<'_> {
    /// Changes `path` to its place relative to the database, if that `is_fit`.
    fn follow_if(&self, path: &mut String, is_fit: impl Fn(&Path) -> bool) {
        let old = &paths::stored(path);
        let homes = self.homes.iter().enumerate().filter(|_| old.has_root());
        let mut places = homes
            .filter(|&(index, _)| index == 0 && self.is_sure || !old.exists())
            .filter_map(|(_, home)| carried(old, home, self.folder));
        if let Some(new) = places.find(|new| is_fit(new)).as_deref().and_then(Path::to_str) {
            *path = new.to_owned();
        }
    }

    fn follow(&self, path: &mut String) {
        self.follow_if(path, Path::exists);
    }

    fn followed(&self, mut path: String) -> String {
        self.follow(&mut path);
        path
    }

    pub(super) fn bot(&self, bot: &mut BotRecord) {
        match &mut bot.origin {
            _ if self.homes.is_empty() => return,
            Origin::Shipped => {}
            Origin::File(path) | Origin::Entry { path, .. } => self.follow(path),
            Origin::Command { line, folder } => self.command(line, folder),
        }
        bot.params.iter_mut().for_each(|(_, value)| self.follow_if(value, Path::is_file));
    }

    fn command(&self, line: &mut String, folder: &mut String) {
        // Some folder is nearly always there, so it must have what the command names in the old one. If
        // that is nothing, it must have most of the old one's contents.
        let old = paths::stored(folder);
        let mut named = terms(line);
        named.retain(|term| !paths::stored(term).has_root() && old.join(term).exists());
        self.follow_if(folder, |new| {
            if !named.is_empty() {
                return named.iter().any(|term| new.join(term).exists());
            }
            let contents = old.read_dir().into_iter().flatten().flatten().take(MOST_CLUES);
            let (shared, lacking): (Vec<_>, Vec<_>) =
                contents.partition(|entry| new.join(entry.file_name()).exists());
            new.is_dir() && (shared.len() > lacking.len() || !old.exists())
        });

        // A file counts for a bot's identity by its contents, but a folder by its name.
        let Some(words) = command_line::split(line) else { return };
        let follow = |word: &String| {
            let start =
                word.find('=').filter(|_| !paths::stored(word).has_root()).map_or(0, |at| at + 1);
            let (mut path, is_gone) =
                (word[start..].to_owned(), !Path::new(&word[start..]).exists());
            self.follow_if(&mut path, |new| new.is_file() || is_gone && new.is_dir());
            format!("{}{path}", &word[..start])
        };
        let moved = Vec::from_iter(words.iter().map(follow));
        if moved != words
            && let Some(joined) = command_line::join(moved)
        {
            *line = joined;
        }
    }

    pub(super) fn files(&self, files: FileHashes) -> FileHashes {
        files.into_iter().map(|(path, hash)| (self.followed(path), hash)).collect()
    }

    pub(super) fn league(&self, league: &mut League) {
        if self.homes.is_empty() {
            return;
        }
        league.entries =
            league.entries.iter().map(|folder| self.followed(folder.clone())).collect();
        league.provided.iter_mut().for_each(|path| self.follow(path));
        let game = league.outside_game.as_deref().and_then(|json| json.parse::<Value>().ok());
        let Some(mut game) = game else { return };
        if let Some(Value::String(path)) = game.get_mut("path") {
            self.follow(path);
        }
        if let Some(Value::Object(files)) = game.get_mut("files") {
            let stored = std::mem::take(files).into_iter();
            files.extend(stored.map(|(path, hash)| (self.followed(path), hash)));
        }
        league.outside_game = Some(game.to_string());
    }
}
