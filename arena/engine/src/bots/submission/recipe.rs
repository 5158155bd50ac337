//! Tells from a submission's main file how it is built, and what runs.

use std::env::consts::{DLL_SUFFIX, EXE_SUFFIX};
use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use arena_core::text;
use arena_portable::{RealPath, is_runnable};
use serde::{Deserialize, Serialize};
use toml::Table;

use super::build::BuildCommand;
use super::java::JavaProject;
use super::language::{HELPERS, Language, MANIFEST, has_usual_name, is_named};
use super::layout::{self, MainFile};
use super::module_tools::{self, Zig};
use super::provided::Provided;
use super::sources::{CSources, entries, read, shell_words};
use crate::code_files::{is_installed, is_library_name, python};
use crate::input::InputText;

/// What is built of a bot in C or C++.
const MODULE: &str = "bot.wasm";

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
    /// The file that it was made from, as its author would name it.
    pub(super) main_file: String,
    /// Whether that is as `arena new` or the staff wrote it.
    pub(super) is_starter: bool,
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
    /// The private copy, and the folder in it where the bot is built and runs.
    root: PathBuf,
    pub(super) folder: PathBuf,
    manifest: Manifest,
    main: MainFile,
    /// `None` if only the manifest says what to do.
    source: Option<(Language, PathBuf)>,
    java: Option<JavaProject>,
    /// Whether it is built as a module.
    is_module: bool,
}

impl Recipe {
    /// If `wasm`, a module takes the place of a library. An error that is no shortage is for the author.
    pub(super) fn of(
        root: &Path,
        mut main: MainFile,
        provided: &Provided,
        wasm: bool,
    ) -> io::Result<Self> {
        let has_manifest = is_named(&main.path, MANIFEST);
        let manifest = if has_manifest {
            read_manifest(&main.path).map_err(io::Error::other)?
        } else {
            Manifest::default()
        };
        let says_how =
            manifest.build.is_some() || manifest.run.is_some() || manifest.library.is_some();
        if has_manifest && !says_how {
            main = layout::find(main.folder(), provided, false)?;
        }
        let mut sources = if says_how { entries(main.folder()) } else { vec![main.path.clone()] };
        sources.retain(|path| !says_how || has_usual_name(path));
        let source = sources
            .pop()
            .filter(|_| sources.is_empty())
            .and_then(|it| Some((Language::of(&it)?, it)));
        // What a manifest says is meant from its own folder.
        let top = if says_how { main.folder() } else { root };
        let java = source
            .as_ref()
            .filter(|it| it.0 == Language::Java)
            .map(|it| JavaProject::arrange(top, &it.1))
            .transpose()?;
        let folder = java.as_ref().map_or(main.folder(), |it| &it.folder).to_owned();
        let recipe =
            Self { root: root.into(), folder, manifest, main, source, java, is_module: false };
        Ok(Self { is_module: wasm && !says_how && recipe.is_library(), ..recipe })
    }

    /// Adds the helpers that it lacks. A module always gets our header, which may be later than its own.
    pub(super) fn add_helpers(&self) -> io::Result<()> {
        let has_sources = |helper: &str| {
            let extension = Path::new(helper).extension();
            entries(&self.folder).iter().any(|path| path.extension() == extension)
        };
        let is_needed = |language, name| match &self.source {
            Some((own, _)) => *own == language,
            None => {
                self.manifest.run.is_some() && has_sources(name)
                    || self.manifest.build.is_some() && language == Language::C
            }
        };
        for (language, name, source) in HELPERS.into_iter().filter(|it| is_needed(it.0, it.1)) {
            let usual = || Some((self.folder.join(name), String::new()));
            let Some((path, head)) = self.java.as_ref().map_or_else(usual, |it| it.helper(name))
            else {
                continue;
            };
            if self.is_module && path.is_file() || !path.exists() {
                fs::write(&path, head + source)?;
            }
            if language == Language::JavaScript && self.has_es_modules() {
                export_as_es_module(&path)?;
            }
        }
        match &self.source {
            Some((Language::C | Language::Cpp, main)) if self.manifest.build.is_none() => {
                CSources::of(main).add_seeding()
            }
            _ => Ok(()),
        }
    }

    /// Whether Node takes its `.js` files for those.
    fn has_es_modules(&self) -> bool {
        let own = self.folder.ancestors().take_while(|it| it.starts_with(&self.root));
        let package = own.map(|it| it.join("package.json")).find(|it| it.exists());
        package
            .and_then(|it| read(&it).parse::<serde_json::Value>().ok())
            .is_some_and(|it| it["type"] == "module")
    }

    /// `None` if it needs no build. The error says what this machine lacks.
    pub(super) fn build_command(&self) -> Result<Option<BuildCommand>, String> {
        let (line, tool) = match (&self.manifest.build, &self.java, &self.source) {
            (Some(line), ..) => {
                return Ok(Some(BuildCommand { line: line.clone(), is_authors: true, zig: None }));
            }
            (_, Some(java), _) => (java.command(), "javac"),
            (.., Some((language @ (Language::C | Language::Cpp), main))) => {
                let sources = CSources::of(main);
                if self.is_module {
                    let zig = Zig::find(*language == Language::Cpp)?;
                    let line = format!("{} -o {MODULE} {}", zig.command(), sources.arguments(true));
                    return Ok(Some(BuildCommand { line, is_authors: false, zig: Some(zig) }));
                }
                sources.command()
            }
            (.., Some((Language::Rust, _))) if self.is_module => {
                (module_tools::cargo_command(module_tools::rust_target()?), "cargo")
            }
            (.., Some((Language::Rust, _))) => {
                ("cargo build --release --quiet --target-dir target".to_owned(), "cargo")
            }
            _ => return Ok(None),
        };
        if !is_installed(tool) {
            return Err(format!("it needs `{tool}`, which is not installed"));
        }
        Ok(Some(BuildCommand { line, is_authors: false, zig: None }))
    }

    /// Whether the usual build would make a library of it.
    fn is_library(&self) -> bool {
        match &self.source {
            Some((Language::C | Language::Cpp, main)) => CSources::of(main).exports_bots,
            Some((Language::Rust, manifest)) => {
                let manifest = read(manifest).parse::<Table>().unwrap_or_default();
                let kinds = manifest.get("lib").and_then(|lib| lib.get("crate-type")?.as_array());
                kinds.is_some_and(|kinds| kinds.contains(&"cdylib".into()))
            }
            _ => false,
        }
    }

    /// Where cargo leaves what it builds.
    pub(super) fn cargo_output(&self) -> PathBuf {
        let is_rust = matches!(self.source, Some((Language::Rust, _)));
        let target =
            (self.is_module && is_rust).then(module_tools::rust_target).and_then(Result::ok);
        self.folder.join("target").join(target.unwrap_or_default()).join("release")
    }

    /// What runs, now that it is built.
    pub(super) fn product(&self) -> Result<Product, String> {
        let Manifest { build, run, library, bot, params } = &self.manifest;
        let code = match (run, library, &self.java, &self.source) {
            (Some(_), Some(_), ..) => {
                return Err(format!("{MANIFEST}: give `run` or `library`, not both"));
            }
            (Some(line), ..) => ProductCode::Command(line.clone()),
            (_, Some(library), ..) => {
                ProductCode::Library(self.own_file(&self.folder.join(library))?)
            }
            (.., Some(java), _) => ProductCode::Java(java.main_class()),
            (.., Some((Language::Python | Language::Compiled, main))) => {
                self.only(std::slice::from_ref(main))?
            }
            (.., Some((Language::JavaScript, main))) => {
                ProductCode::Command(format!("node {}", shell_words(&self.folder, [main])))
            }
            (.., Some((Language::C | Language::Cpp, _))) if build.is_none() => {
                match self.is_library() {
                    true if self.is_module => ProductCode::Library(MODULE.into()),
                    true => ProductCode::Library(format!("libbot{DLL_SUFFIX}").into()),
                    false => ProductCode::Command(format!("./bot{EXE_SUFFIX}")),
                }
            }
            (.., Some((Language::Rust, _))) => {
                self.only(&libraries_or(&self.cargo_output(), is_runnable))?
            }
            _ => {
                let script =
                    layout::find(&self.folder, &Provided::default(), false).map(|it| it.path).ok();
                self.only(&libraries_or(&self.folder, |it| {
                    python::is_python(it) && Some(it) == script.as_deref()
                }))?
            }
        };
        let typed = |(key, value): (&String, _)| Ok((key.clone(), InputText::of_value(value)?));
        let params: crate::error::Result<_> = params.iter().map(typed).collect();
        Ok(Product {
            main_file: layout::names(&self.root, [&*self.main.path]),
            is_starter: self.main.is_starter(),
            folder: self.folder.strip_prefix(&self.root).unwrap_or(Path::new("")).to_owned(),
            code,
            bot: bot.clone(),
            params: params.map_err(|why| format!("{MANIFEST}: `params`: {why}"))?,
        })
    }

    fn only(&self, files: &[PathBuf]) -> Result<ProductCode, String> {
        let [file] = files else {
            let names = layout::names(&self.folder, files.iter().map(PathBuf::as_path));
            let found = if files.is_empty() { "none" } else { &names };
            return Err(format!(
                "expected one library or program, and found {found}; give `library` or `run` in a {MANIFEST}"
            ));
        };
        let own = self.own_file(file)?;
        Ok(match file {
            _ if is_library_name(file) => ProductCode::Library(own),
            _ if python::is_python(file) => ProductCode::Python(own),
            _ => ProductCode::Command(shell_words(Path::new(""), [&own])),
        })
    }

    /// The way from its folder to `path`, which the arena will read, and which a build may have made a link.
    fn own_file(&self, path: &Path) -> Result<PathBuf, String> {
        let (real, folder) = (path.real_path().ok(), self.folder.real_path().unwrap_or_default());
        let own =
            real.as_deref().and_then(|real| real.strip_prefix(folder).ok()).map(PathBuf::from);
        own.ok_or_else(|| format!("`{}` is not in its folder", layout::names(&self.folder, [path])))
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

/// Keeps the helper at `path`, which is CommonJS, under a name that says so, and has `path` pass it on.
fn export_as_es_module(path: &Path) -> io::Result<()> {
    if !read(path).contains("module.exports") {
        return Ok(());
    }
    fs::rename(path, path.with_extension("cjs"))?;
    fs::write(
        path,
        "export * from \"./arena_bot.cjs\";\nexport { default } from \"./arena_bot.cjs\";\n",
    )
}

/// The libraries in `folder`, or if there are none, its programs.
fn libraries_or(folder: &Path, is_program: impl Fn(&Path) -> bool) -> Vec<PathBuf> {
    let (libraries, mut others): (Vec<_>, Vec<_>) =
        entries(folder).into_iter().partition(|path| is_library_name(path));
    others.retain(|path| is_program(path));
    if libraries.is_empty() { others } else { libraries }
}
