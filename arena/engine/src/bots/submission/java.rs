//! A bot in Java, wherever Maven, Eclipse or its author has put it.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use super::language::Language;
use super::layout::own_files;
use super::sources::{entries, read, shell_words};
use crate::files;

/// Where Maven and Eclipse keep what a bot may load.
pub(super) const CLASS_PATH: &str = if cfg!(windows) {
    "'.;lib/*;src/main/resources;src'"
} else {
    "'.:lib/*:src/main/resources:src'"
};

pub(super) struct JavaProject {
    /// The folder that holds `src`, or else the top of its packages.
    pub(super) folder: PathBuf,
    /// The top of its packages.
    sources: PathBuf,
    main: PathBuf,
    package: Option<String>,
    /// The one with `main`.
    class: String,
}

impl JavaProject {
    /// The project of the file `main`, which lies within `root`. Its sources are left as `javac` wants them.
    pub(super) fn arrange(root: &Path, main: &Path) -> io::Result<Self> {
        for path in
            own_files(root).map(|it| it.into_path()).filter(|it| files::has_extension(it, "java"))
        {
            match path.ends_with("module-info.java") {
                // Eclipse adds it to any project, and a bot runs from the class path.
                true => fs::remove_file(path)?,
                false => fs::write(&path, files::decode_from_windows(&fs::read(&path)?))?,
            }
        }
        let Outline { package, public, main: class } = Outline::of(&read(main));
        let beside = main.parent().unwrap_or(root);
        let named =
            public.as_ref().map_or(main.into(), |class| beside.join(format!("{class}.java")));
        fs::rename(main, &named)?;

        let packages = PathBuf::from_iter(package.iter().flat_map(|it| it.split('.')));
        let is_in_package = beside.strip_prefix(root).is_ok_and(|it| it.ends_with(&packages));
        let sources = beside
            .ancestors()
            .nth(if is_in_package { packages.iter().count() } else { 0 })
            .unwrap_or(beside);
        let src = sources.ancestors().take_while(|it| *it != root).find(|it| it.ends_with("src"));
        let folder = src.and_then(Path::parent).unwrap_or(sources).into();
        let class = class
            .or(public)
            .unwrap_or_else(|| main.file_stem().unwrap_or_default().to_string_lossy().into());
        Ok(Self { folder, sources: sources.into(), main: named, package, class })
    }

    /// Where its helper belongs, and what that must begin with. `None` if it has brought one.
    pub(super) fn helper(&self, name: &str) -> Option<(PathBuf, String)> {
        let package = self.package.as_ref().map(|it| format!("package {it}; ")).unwrap_or_default();
        own_files(&self.sources)
            .all(|it| it.file_name() != name)
            .then(|| (self.main.with_file_name(name), package))
    }

    /// It compiles the files beside the bot, and whatever else those need. It leaves out JUnit's tests, other
    /// bots, and a copy under another name, which cannot be compiled.
    pub(super) fn command(&self) -> String {
        let is_wanted = |path: &PathBuf| {
            let source = read(path);
            let is_named =
                Outline::of(&source).public.is_none_or(|it| path.file_stem() == Some(it.as_ref()));
            let is_another_bot = Language::of(path).is_some_and(|it| it.runs_a_bot(&source));
            *path == self.main || is_named && !is_another_bot && !source.contains("org.junit")
        };
        let mut files = entries(self.main.parent().unwrap_or(&self.sources));
        files.retain(|path| files::has_extension(path, "java") && is_wanted(path));
        let [sources, files] =
            [vec![self.sources.clone()], files].map(|it| shell_words(&self.folder, &it));
        format!(
            "javac -encoding UTF-8 -proc:none -cp {CLASS_PATH} -sourcepath {sources} -d . {files}"
        )
    }

    /// The full name of the class that runs.
    pub(super) fn main_class(&self) -> String {
        self.package.iter().fold(self.class.clone(), |class, package| format!("{package}.{class}"))
    }
}

/// What a source declares at its top.
#[derive(Debug, Default, PartialEq, Eq)]
struct Outline {
    package: Option<String>,
    public: Option<String>,
    /// The class with `main`.
    main: Option<String>,
}

impl Outline {
    fn of(source: &str) -> Self {
        let (mut outline, mut depth, mut is_public, mut class) = (Self::default(), 0, false, None);
        for pair in tokens(source).windows(2) {
            match (depth, pair[0], pair[1]) {
                (_, "{", _) => (depth, is_public) = (depth + 1, false),
                (_, "}", _) => depth -= 1,
                (0, "package", name) => outline.package = Some(name.into()),
                (0, "public", _) => is_public = true,
                (0, "class" | "interface" | "enum" | "record", name) => {
                    class = Some(name.to_owned());
                    outline.public = outline.public.or(class.clone().filter(|_| is_public));
                }
                (1, "void", "main") => outline.main = outline.main.or(class.clone()),
                _ => {}
            }
        }
        outline
    }
}

/// The names and the braces, less those in comments and quotes.
fn tokens(mut rest: &str) -> Vec<&str> {
    const SKIPPED: [[&str; 2]; 5] =
        [["//", "\n"], ["/*", "*/"], ["\"\"\""; 2], ["\""; 2], ["'"; 2]];
    let is_in_name = |c: char| c.is_alphanumeric() || "_$.".contains(c);
    let mut tokens = Vec::new();
    while let Some(first) = rest.chars().next() {
        if let Some([open, close]) = SKIPPED.into_iter().find(|[open, _]| rest.starts_with(open)) {
            rest = &rest[open.len()..];
            while !rest.is_empty() && !rest.starts_with(close) {
                let length = if open == close && rest.starts_with('\\') { 2 } else { 1 };
                rest = &rest[rest.ceil_char_boundary(length)..];
            }
            rest = rest.strip_prefix(close).unwrap_or_default();
            continue;
        }
        let length = if is_in_name(first) {
            rest.find(|c| !is_in_name(c)).unwrap_or(rest.len())
        } else {
            first.len_utf8()
        };
        tokens
            .extend((first.is_alphanumeric() || "_${}".contains(first)).then_some(&rest[..length]));
        rest = &rest[length..];
    }
    tokens
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn comments_quotes_and_inner_classes_declare_nothing() {
        let source = "/* public class Old { */ package edu.uni; // class It's\n\
                      class Table { String s = \"}\\\" class No\"; char c = '{'; public class Inner {} }\n\
                      public final class Agent { public static void main(String[] a) {} }";
        let [package, public, main] = ["edu.uni", "Agent", "Agent"].map(|it| Some(it.to_owned()));
        assert_eq!(Outline::of(source), Outline { package, public, main });
    }
}
