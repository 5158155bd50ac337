//! Tells from a submission's files how it is built, and what runs.

use std::env::consts::DLL_SUFFIX;
use std::path::{Path, PathBuf};

use arena_core::text;
use serde::{Deserialize, Serialize};
use toml::Table;

use super::build::BuildCommand;
use super::module_tools::{self, Zig};
use super::sources::{self, CSources, entries, read};
use crate::code_files::{is_installed, is_library_name, python};
use crate::input::InputText;
use crate::system::is_runnable;

const MANIFEST: &str = "bot.toml";

/// What is built of a bot in C or C++.
const MODULE: &str = "bot.wasm";

#[derive(Clone, Copy, PartialEq, Eq)]
enum Language {
    Python,
    C,
    Cpp,
    Rust,
    Java,
    JavaScript,
}

/// The file by which each is known, in any letter case.
const MARKS: [(&str, Language); 6] = [
    ("bot.py", Language::Python),
    ("bot.c", Language::C),
    ("bot.cpp", Language::Cpp),
    ("Cargo.toml", Language::Rust),
    ("Bot.java", Language::Java),
    ("bot.js", Language::JavaScript),
];

/// What a language's bots get beside their own files, unless they bring it.
const HELPERS: [(Language, &str, &str); 5] = [
    (
        Language::Python,
        "arena_bot.py",
        include_str!("../../../../../plugin-api/python/arena_bot.py"),
    ),
    (Language::C, "arena.h", HEADER),
    (Language::Cpp, "arena.h", HEADER),
    (Language::Java, "ArenaBot.java", include_str!("../../../../../plugin-api/java/ArenaBot.java")),
    (
        Language::JavaScript,
        "arena_bot.js",
        include_str!("../../../../../plugin-api/javascript/arena_bot.js"),
    ),
];
const HEADER: &str = include_str!("../../../../../plugin-api/abi/include/arena.h");

/// A `bot.toml`.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Manifest {
    build: Option<String>,
    run: Option<String>,
    library: Option<PathBuf>,
    bot: Option<String>,
    params: Table,
}

/// What runs, once a submission is built. Its cache stores this as JSON.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Product {
    /// Where it runs, within the submission.
    pub(super) folder: PathBuf,
    pub(super) code: ProductCode,
    /// Which bot of a library is meant, and its parameters.
    pub(super) bot: Option<String>,
    pub(super) params: Vec<(String, String)>,
}

/// Paths start from the product's folder.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) enum ProductCode {
    Library(PathBuf),
    Python(PathBuf),
    Command(String),
    /// The name of the main class.
    Java(String),
}

pub(super) struct Recipe {
    /// The private copy, and the folder in it that holds the bot.
    root: PathBuf,
    pub(super) folder: PathBuf,
    manifest: Manifest,
    /// With the name of the file that marks it.
    language: Option<(Language, String)>,
    /// Whether it is built as a module.
    is_module: bool,
}

impl Recipe {
    /// If `wasm`, a module takes the place of a library. The error is for the submission's author.
    pub(super) fn of(root: &Path, wasm: bool) -> Result<Self, String> {
        // Packing a folder that holds the folder is common.
        let mut top = root.to_owned();
        while let [only] = &entries(&top)[..]
            && only.is_dir()
        {
            top.clone_from(only);
        }
        let is_marked =
            |folder: &Path| !marks(folder).is_empty() || !find(folder, MANIFEST).is_empty();
        let has_lone_file = |folder: &Path| !lone_files(folder).is_empty();
        let mut candidates =
            [&is_marked as &dyn Fn(&Path) -> bool, &has_lone_file].into_iter().map(|holds_a_bot| {
                let mut below = entries(&top);
                below.retain(|path| path.is_dir() && holds_a_bot(path));
                if holds_a_bot(&top) { vec![top.clone()] } else { below }
            });
        let expected = text::join(&MARKS.map(|mark| mark.0));
        let folder = match &candidates.find(|folders| !folders.is_empty()).unwrap_or_default()[..] {
            [folder] => folder.clone(),
            [] => {
                return Err(format!(
                    "it holds no bot: expected {expected}, one library or a {MANIFEST}, at most one folder down"
                ));
            }
            several => {
                return Err(format!("several of its folders hold a bot: {}", names(several)));
            }
        };
        let manifest = match &find(&folder, MANIFEST)[..] {
            [] => Manifest::default(),
            [path] => read_manifest(path)?,
            several => return Err(format!("it has {}; leave one", names(several))),
        };
        let language = match (
            &marks(&folder)[..],
            manifest.run.is_some() || manifest.library.is_some(),
        ) {
            ([(language, path)], _) => Some((*language, names(std::slice::from_ref(path)))),
            ([], _) | (_, true) => None,
            (several, false) => {
                let found = names(&Vec::from_iter(several.iter().map(|mark| mark.1.clone())));
                return Err(format!(
                    "it has {found}, so it is unclear which is the bot; leave one, or give `run` in a {MANIFEST}"
                ));
            }
        };
        let recipe = Self { root: root.to_owned(), folder, manifest, language, is_module: false };
        Ok(Self { is_module: wasm && recipe.is_library(), ..recipe })
    }

    /// The helpers that it lacks, by path. A module always gets our header, which may be later than its own.
    pub(super) fn helpers(&self) -> impl Iterator<Item = (PathBuf, String)> {
        let has_sources = |helper: &str| {
            let extension = Path::new(helper).extension();
            entries(&self.folder).iter().any(|path| path.extension() == extension)
        };
        let is_own = move |language, name| match &self.language {
            Some((own, _)) => *own == language,
            None => {
                self.manifest.run.is_some() && has_sources(name)
                    || self.manifest.build.is_some() && language == Language::C
            }
        };
        let own = HELPERS.iter().filter(move |&&(language, name, _)| is_own(language, name));
        let package =
            self.java_package().map(|name| format!("package {name}; ")).unwrap_or_default();
        own.map(move |&(_, name, source)| (self.folder.join(name), format!("{package}{source}")))
            .filter(|(path, _)| self.is_module && path.is_file() || !path.exists())
    }

    /// `None` if it needs no build. The error says what this machine lacks.
    pub(super) fn build_command(&self) -> Result<Option<BuildCommand>, String> {
        let (line, tool) = match (&self.manifest.build, &self.language) {
            (Some(line), _) => (line.clone(), "sh"),
            (_, Some((language @ (Language::C | Language::Cpp), mark))) => {
                let sources = CSources::of(&self.folder, mark, *language == Language::Cpp);
                if self.is_module {
                    let zig = Zig::find(*language == Language::Cpp)?;
                    let line = format!("{} -o {MODULE} {}", zig.command(), sources.arguments());
                    return Ok(Some(BuildCommand { line, zig: Some(zig) }));
                }
                sources.command()
            }
            (_, Some((Language::Rust, _))) if self.is_module => {
                (module_tools::cargo_command(module_tools::rust_target()?), "cargo")
            }
            (_, Some((Language::Rust, _))) => {
                ("cargo build --release --quiet --target-dir target".to_owned(), "cargo")
            }
            (_, Some((Language::Java, _))) => (sources::java_command(&self.folder), "javac"),
            (_, Some((Language::Python | Language::JavaScript, _)) | None) => return Ok(None),
        };
        if !is_installed(tool) {
            return Err(format!("it needs `{tool}`, which is not installed"));
        }
        Ok(Some(BuildCommand { line, zig: None }))
    }

    /// Whether the usual build would make a library of it.
    fn is_library(&self) -> bool {
        let Manifest { build: None, run: None, library: None, .. } = &self.manifest else {
            return false;
        };
        match &self.language {
            Some((language @ (Language::C | Language::Cpp), mark)) => {
                CSources::of(&self.folder, mark, *language == Language::Cpp).exports_bots
            }
            Some((Language::Rust, mark)) => {
                let manifest = read(&self.folder.join(mark)).parse::<Table>().unwrap_or_default();
                let kinds = manifest.get("lib").and_then(|lib| lib.get("crate-type")?.as_array());
                kinds.is_some_and(|kinds| kinds.contains(&"cdylib".into()))
            }
            _ => false,
        }
    }

    /// Where cargo leaves what it builds.
    pub(super) fn cargo_output(&self) -> PathBuf {
        let is_rust = matches!(self.language, Some((Language::Rust, _)));
        let target =
            (self.is_module && is_rust).then(module_tools::rust_target).and_then(Result::ok);
        self.folder.join("target").join(target.unwrap_or_default()).join("release")
    }

    fn java_package(&self) -> Option<String> {
        let (_, mark) = self.language.as_ref().filter(|it| it.0 == Language::Java)?;
        sources::java_package(&self.folder.join(mark))
    }

    /// What runs, now that it is built.
    pub(super) fn product(&self) -> Result<Product, String> {
        let Manifest { build, run, library, bot, params } = &self.manifest;
        let code = match (run, library, &self.language) {
            (Some(_), Some(_), _) => {
                return Err(format!("{MANIFEST}: give `run` or `library`, not both"));
            }
            (Some(line), ..) => ProductCode::Command(line.clone()),
            (_, Some(library), _) => {
                ProductCode::Library(self.own_file(&self.folder.join(library))?)
            }
            (.., Some((Language::Python, name))) => ProductCode::Python(name.into()),
            (.., Some((Language::JavaScript, name))) => {
                ProductCode::Command(format!("node {name}"))
            }
            (.., Some((Language::Java, name))) => {
                let package = self.java_package().map(|name| name + ".").unwrap_or_default();
                ProductCode::Java(package + &name[.."Bot".len()])
            }
            (.., Some((language @ (Language::C | Language::Cpp), name))) if build.is_none() => {
                match CSources::of(&self.folder, name, *language == Language::Cpp).exports_bots {
                    true if self.is_module => ProductCode::Library(MODULE.into()),
                    true => ProductCode::Library(format!("libbot{DLL_SUFFIX}").into()),
                    false => ProductCode::Command("./bot".to_owned()),
                }
            }
            (.., Some((Language::Rust, _))) => self.only(&cargo_products(&self.cargo_output()))?,
            _ => self.only(&lone_files(&self.folder))?,
        };
        let typed = |(key, value): (&String, _)| Ok((key.clone(), InputText::of_value(value)?));
        let params: crate::error::Result<_> = params.iter().map(typed).collect();
        Ok(Product {
            folder: self.folder.strip_prefix(&self.root).unwrap_or(Path::new("")).to_owned(),
            code,
            bot: bot.clone(),
            params: params.map_err(|why| format!("{MANIFEST}: `params`: {why}"))?,
        })
    }

    fn only(&self, files: &[PathBuf]) -> Result<ProductCode, String> {
        let [file] = files else {
            let found = if files.is_empty() { "none".to_owned() } else { names(files) };
            return Err(format!(
                "expected one library or program, and found {found}; give `library` or `run` in a {MANIFEST}"
            ));
        };
        let own = self.own_file(file)?;
        Ok(match file {
            _ if is_library_name(file) => ProductCode::Library(own),
            _ if python::is_python(file) => ProductCode::Python(own),
            _ => ProductCode::Command(
                shlex::try_quote(&format!("./{}", own.display()))
                    .map_err(|it| it.to_string())?
                    .into(),
            ),
        })
    }

    /// The way from its folder to `path`, which the arena will read, and which a build may have made a link.
    fn own_file(&self, path: &Path) -> Result<PathBuf, String> {
        let (real, folder) =
            (path.canonicalize().ok(), self.folder.canonicalize().unwrap_or_default());
        let own =
            real.as_deref().and_then(|real| real.strip_prefix(folder).ok()).map(PathBuf::from);
        own.ok_or_else(|| {
            format!(
                "`{}` is not in its folder",
                path.strip_prefix(&self.folder).unwrap_or(path).display()
            )
        })
    }
}

fn read_manifest(path: &Path) -> Result<Manifest, String> {
    if path.metadata().is_ok_and(|file| file.len() > 1 << 20) {
        return Err(format!("{MANIFEST} is larger than the limit of 1 MiB"));
    }
    let source = read(path);
    toml::from_str(&source)
        .map_err(|why| format!("{MANIFEST}: {}", text::toml_error(&source, &why)))
}

/// The files of this name, in any letter case.
fn find(folder: &Path, name: &str) -> Vec<PathBuf> {
    let mut found = entries(folder);
    found.retain(|path| {
        path.is_file() && path.file_name().is_some_and(|own| own.eq_ignore_ascii_case(name))
    });
    found
}

fn marks(folder: &Path) -> Vec<(Language, PathBuf)> {
    let of_language =
        |&(name, language)| find(folder, name).into_iter().map(move |path| (language, path));
    MARKS.iter().flat_map(of_language).collect()
}

/// What is the bot if no name marks one: a library, or else the Python files, less the helper and mere modules.
fn lone_files(folder: &Path) -> Vec<PathBuf> {
    let (libraries, mut others): (Vec<_>, Vec<_>) =
        entries(folder).into_iter().partition(|path| is_library_name(path));
    others.retain(|path| python::is_python(path) && !python::is_helper(path));
    if others.len() > 1 && others.iter().any(|path| read(path).contains("arena_bot.run(")) {
        others.retain(|path| read(path).contains("arena_bot.run("));
    }
    if libraries.is_empty() { others } else { libraries }
}

fn cargo_products(release: &Path) -> Vec<PathBuf> {
    let (libraries, mut others): (Vec<_>, Vec<_>) =
        entries(release).into_iter().partition(|path| is_library_name(path));
    others.retain(|path| is_runnable(path));
    if libraries.is_empty() { others } else { libraries }
}

fn names(paths: &[PathBuf]) -> String {
    text::join(&Vec::from_iter(
        paths.iter().map(|path| path.file_name().unwrap_or_default().to_string_lossy()),
    ))
}
