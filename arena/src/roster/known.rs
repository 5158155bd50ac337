//! The bots that can be entered by name, and the libraries opened so far.

use std::path::Path;
use std::rc::Rc;

use arena_games::text;
use arena_sdk::manifest::BotInfo;

use crate::cli::PluginArgs;
use crate::error::{Error, Result};
use crate::input::Typed;
use crate::library::{Library, Program};
use crate::worker::{Body, Limits};
use crate::{input, output};

/// Names further folders of libraries, separated by colons.
const FOLDERS_VARIABLE: &str = "ARENA_PLUGINS";

/// One bot of one library.
#[derive(Clone)]
pub(crate) struct KnownBot {
    pub(crate) library: Rc<Library>,
    info: Rc<BotInfo>,
}

impl KnownBot {
    pub(crate) fn all_of(library: &Rc<Library>) -> impl Iterator<Item = Self> + use<> {
        let bot = |info: &BotInfo| Self { library: library.clone(), info: Rc::new(info.clone()) };
        library.manifest.bots.iter().map(bot).collect::<Vec<_>>().into_iter()
    }

    /// The bot that runs the command `line` in `folder`.
    pub(super) fn program(name: &str, line: &str, folder: &Path) -> Result<Self> {
        let library = Rc::new(Library::of_program(name, Program::find(line, folder)?)?);
        Ok(Self { info: Rc::new(library.manifest.bots[0].clone()), library })
    }

    pub(crate) fn is_program(&self) -> bool {
        matches!(self.library.body, Body::Program(_))
    }

    pub(crate) fn info(&self) -> &BotInfo {
        &self.info
    }

    /// The same bot, with a stand-in default for each gene that would otherwise be required.
    pub(super) fn with_genes_excused(&self) -> Self {
        let mut info = self.info().clone();
        for param in info.params.iter_mut().filter(|param| param.is_required()) {
            param.default = param.gene_range().map(|[least, _]| least.to_string());
        }
        Self { library: self.library.clone(), info: Rc::new(info) }
    }

    /// `None` for a shipped bot or a program.
    pub(crate) fn path(&self) -> Option<&Path> {
        self.library.file.as_ref().map(|file| file.path.as_path())
    }
}

pub(crate) struct Known {
    pub(crate) bots: Vec<KnownBot>,
    /// Those too that a folder's bot has replaced, which a stored league may still need.
    pub(super) shipped: Vec<KnownBot>,
    opened: Vec<Rc<Library>>,
    limits: Limits,
}

impl Known {
    /// The shipped bots, those in the folders of the environment and of `args`, and its programs.
    pub(crate) fn load(args: &PluginArgs, limits: Limits) -> Result<Self> {
        let libraries = Library::shipped()?.into_iter().map(Rc::new);
        let shipped: Vec<_> = libraries.flat_map(|library| KnownBot::all_of(&library)).collect();
        let mut known = Self { bots: shipped.clone(), shipped, opened: Vec::new(), limits };
        let variable = std::env::var_os(FOLDERS_VARIABLE).unwrap_or_default();
        // An empty entry must not come to mean the current folder.
        for folder in std::env::split_paths(&variable).filter(|path| path != Path::new("")) {
            known.add_folder(&folder).map_err(|error| error.at(FOLDERS_VARIABLE))?;
        }
        args.plugins.iter().try_for_each(|folder| known.add_folder(folder))?;
        args.exec.iter().try_for_each(|typed| typed.locate(known.add_program(typed)))?;
        Ok(known)
    }

    fn add_program(&mut self, typed: &Typed) -> Result<()> {
        let in_flag = |error: Error| error.at(format!("--exec `{}`", text::excerpt(&typed.text)));
        let form = || in_flag(Error::input("expected NAME=COMMAND, as in 'mine=python3 bot.py'"));
        let (name, line) = typed.text.split_once('=').ok_or_else(form)?;
        let name = super::check_label(name.trim().to_owned()).map_err(|_| form())?;
        let bot = KnownBot::program(&name, line.trim(), &typed.base).map_err(in_flag)?;
        let is_namesake = |other: &mut KnownBot| bot.info().answers_to(&other.info().name);
        let replaced: Vec<_> = self.bots.extract_if(.., is_namesake).collect();
        if replaced.iter().any(KnownBot::is_program) {
            return Err(in_flag(Error::input(format!("two programs are named `{name}`"))));
        } else if !replaced.is_empty() {
            output::note(format_args!("note: --exec replaces the known bot `{name}`"));
        }
        self.bots.push(bot);
        Ok(())
    }

    /// The shipped bot that plays any game at random.
    pub(crate) fn sparring_partner(&self) -> Result<super::Entrant> {
        const NAME: &str = "random";
        super::Entrant::new(find(NAME, &self.shipped)?, NAME.to_owned(), Vec::new(), Path::new(""))
    }

    /// The bots of the library at `path`.
    pub(crate) fn bots_in(&mut self, path: &Path) -> Result<Vec<KnownBot>> {
        Ok(KnownBot::all_of(&self.library(path)?).collect())
    }

    /// Opens a library, once however often it is named.
    pub(crate) fn library(&mut self, path: &Path) -> Result<Rc<Library>> {
        let absolute = input::absolute(path)?;
        let is_it = |library: &&Rc<Library>| {
            library.file.as_ref().is_some_and(|file| file.absolute == absolute)
        };
        if let Some(library) = self.opened.iter().find(is_it) {
            return Ok(library.clone());
        }
        let library = Rc::new(Library::open(path, self.limits)?);
        self.opened.push(library.clone());
        Ok(library)
    }

    fn add_folder(&mut self, folder: &Path) -> Result<()> {
        let entries = folder.read_dir().and_then(Iterator::collect::<Result<Vec<_>, _>>);
        let entries = entries.map_err(|error| Error::input(error).at(folder.display()))?;
        let mut paths: Vec<_> = entries.iter().map(std::fs::DirEntry::path).collect();
        paths.retain(|path| {
            ["so", "dll", "dylib"].iter().any(|end| input::has_extension(path, end))
        });
        paths.sort();
        if paths.is_empty() {
            output::warn(format_args!("{} holds no libraries (*.so)", folder.display()));
        }
        for path in paths {
            match self.library(&path) {
                Ok(library) => self.add_library(&library, &path),
                Err(Error::Input(reason)) => output::warn(format_args!("skipped {reason}")),
                Err(other) => return Err(other),
            }
        }
        Ok(())
    }

    fn add_library(&mut self, library: &Rc<Library>, path: &Path) {
        if self.bots.iter().any(|bot| bot.library.hash == library.hash) {
            return;
        }
        let is_replaced = |bot: &mut KnownBot| {
            bot.path().is_none() && library.manifest.find(&bot.info().name).is_some()
        };
        let replaced: Vec<_> = self.bots.extract_if(.., is_replaced).collect();
        if let [first, rest @ ..] = &replaced[..] {
            let more =
                if rest.is_empty() { String::new() } else { format!(" and {} more", rest.len()) };
            let name = &first.info().name;
            output::note(format_args!(
                "note: {} replaces the shipped `{name}`{more}",
                path.display()
            ));
        }
        self.bots.extend(KnownBot::all_of(library));
    }

    /// The bot that answers to `name`, if there is one. A folder's bot goes before a shipped one.
    pub(crate) fn find(&self, name: &str) -> Result<Option<KnownBot>> {
        let answering: Vec<_> =
            self.bots.iter().filter(|bot| bot.info().answers_to(name)).collect();
        let paths: Vec<_> = answering.iter().filter_map(|bot| bot.path()).collect();
        if let [first, second, ..] = paths[..] {
            let (first, second) = (first.display(), second.display());
            return Err(Error::input(format!(
                "both {first} and {second} have a bot `{name}`; pick one, as in {first}@{name}"
            )));
        }
        Ok(answering.last().map(|&bot| bot.clone()))
    }
}

/// The error for a name that none of `bots` has.
pub(super) fn unknown_bot(name: &str, bots: &[KnownBot]) -> Error {
    let names: Vec<_> = bots.iter().flat_map(|bot| bot.info().names()).collect();
    Error::input(text::unknown("bot", name, &names))
}

/// The last of `bots` that answers to `name`.
pub(super) fn find<'a>(name: &str, bots: &'a [KnownBot]) -> Result<&'a KnownBot> {
    bots.iter().rfind(|bot| bot.info().answers_to(name)).ok_or_else(|| unknown_bot(name, bots))
}
