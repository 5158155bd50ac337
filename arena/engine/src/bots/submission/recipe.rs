//! Tells from a submission's files how it is built, and what runs.

use std::env::consts::DLL_SUFFIX;
use std::path::{Path, PathBuf};

use arena_core::text;
use serde::{Deserialize, Serialize};
use toml::Table;

use crate::code_files::{is_library_name, python};
use crate::files;
use crate::input::InputText;
use crate::system::is_runnable;

const MANIFEST: &str = "bot.toml";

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
}

impl Recipe {
    /// The error is for the submission's author.
    pub(super) fn of(root: &Path) -> Result<Self, String> {
        let is_marked =
            |folder: &Path| !marks(folder).is_empty() || find(folder, MANIFEST).is_some();
        let has_lone_file = |folder: &Path| !lone_files(folder).is_empty();
        let mut candidates =
            [&is_marked as &dyn Fn(&Path) -> bool, &has_lone_file].into_iter().map(|holds_a_bot| {
                let mut below = entries(root);
                below.retain(|path| path.is_dir() && holds_a_bot(path));
                if holds_a_bot(root) { vec![root.to_owned()] } else { below }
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
        let manifest = find(&folder, MANIFEST)
            .map(|path| read_manifest(&path))
            .transpose()?
            .unwrap_or_default();
        let language = match (
            &marks(&folder)[..],
            manifest.run.is_some() || manifest.library.is_some(),
        ) {
            ([(language, path)], _) => Some((*language, names(std::slice::from_ref(path)))),
            ([], _) | (_, true) => None,
            (several, false) => {
                let found = names(&Vec::from_iter(several.iter().map(|mark| mark.1.clone())));
                return Err(format!(
                    "it has {found}, so its language is unclear; leave one, or give `run` in a {MANIFEST}"
                ));
            }
        };
        Ok(Self { root: root.to_owned(), folder, manifest, language })
    }

    /// The helpers that it lacks, by path.
    pub(super) fn helpers(&self) -> impl Iterator<Item = (PathBuf, &'static str)> {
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
        own.map(|&(_, name, source)| (self.folder.join(name), source))
            .filter(|(path, _)| !path.exists())
    }

    /// The shell command that builds it, if it needs one, and the program that this needs.
    pub(super) fn build_command(&self) -> Option<(String, &'static str)> {
        if let Some(command) = &self.manifest.build {
            return Some((command.clone(), "sh"));
        }
        let compile = |compiler, options, extension| {
            let sources = self.sources(extension);
            let product = if self.exports_bots(&sources) {
                format!("-shared -fPIC -fvisibility=hidden -o libbot{DLL_SUFFIX}")
            } else {
                "-o bot".to_owned()
            };
            (
                format!("{compiler} -O2 {options}-I. {product} {} -lm", self.shell_words(&sources)),
                compiler,
            )
        };
        Some(match self.language.as_ref()?.0 {
            Language::C => compile("cc", "", "c"),
            Language::Cpp => compile("c++", "-std=c++20 ", "cpp"),
            Language::Rust => {
                ("cargo build --release --quiet --target-dir target".to_owned(), "cargo")
            }
            Language::Java => (
                format!("javac -encoding UTF-8 -d . {}", self.shell_words(&self.sources("java"))),
                "javac",
            ),
            Language::Python | Language::JavaScript => return None,
        })
    }

    /// Those in its folder, less any that another includes.
    fn sources(&self, extension: &str) -> Vec<PathBuf> {
        let mut sources = entries(&self.folder);
        sources.retain(|path| files::has_extension(path, extension));
        let all = String::from_iter(sources.iter().map(|path| read(path)));
        sources.retain(|path| {
            !all.contains(&format!("#include \"{}\"", names(std::slice::from_ref(path))))
        });
        sources
    }

    /// A bot in C or C++ that does not is a program.
    fn exports_bots(&self, sources: &[PathBuf]) -> bool {
        sources
            .iter()
            .map(|path| read(path))
            .any(|it| it.contains("ARENA_EXPORT") || it.contains("arena_c_library"))
    }

    /// Each starts with `./`, so that no name is taken for an option.
    fn shell_words(&self, sources: &[PathBuf]) -> String {
        let word = |path: &PathBuf| {
            Some(shlex::try_quote(&format!("./{}", path.file_name()?.to_str()?)).ok()?.into_owned())
        };
        Vec::from_iter(sources.iter().filter_map(word)).join(" ")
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
            (.., Some((Language::Java, name))) => ProductCode::Java(name[.."Bot".len()].to_owned()),
            (.., Some((Language::C | Language::Cpp, name))) if build.is_none() => {
                let extension = &name["bot.".len()..];
                match self.exports_bots(&self.sources(extension)) {
                    true => ProductCode::Library(format!("libbot{DLL_SUFFIX}").into()),
                    false => ProductCode::Command("./bot".to_owned()),
                }
            }
            (.., Some((Language::Rust, _))) => {
                self.only(&cargo_products(&self.folder.join("target/release")))?
            }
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

fn read(path: &Path) -> String {
    text::decode(&files::read(path, files::DATA_FILE_MIB).unwrap_or_default())
}

/// In the order of their names, less the hidden ones.
fn entries(folder: &Path) -> Vec<PathBuf> {
    let entries = folder.read_dir().into_iter().flatten().flatten();
    let shown = entries.filter(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
    let mut paths = Vec::from_iter(shown.map(|entry| entry.path()));
    paths.sort();
    paths
}

fn find(folder: &Path, name: &str) -> Option<PathBuf> {
    entries(folder).into_iter().find(|path| {
        path.is_file() && path.file_name().is_some_and(|own| own.eq_ignore_ascii_case(name))
    })
}

fn marks(folder: &Path) -> Vec<(Language, PathBuf)> {
    MARKS.iter().filter_map(|&(name, language)| Some((language, find(folder, name)?))).collect()
}

/// What is the bot if no name marks one: a library, or else a Python file that is not the helper.
fn lone_files(folder: &Path) -> Vec<PathBuf> {
    let (libraries, mut others): (Vec<_>, Vec<_>) =
        entries(folder).into_iter().partition(|path| is_library_name(path));
    others.retain(|path| python::is_python(path) && !python::is_helper(path));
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
