//! The bots that can be entered by name, and the libraries opened so far.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use arena_core::text;
use arena_portable::RealPath;
use arena_results::{Origin, secrets};
use arena_sdk::manifest::BotInfo;

use super::labels::check_label;
use crate::bots::{BotCode, BuildOptions, BuiltCopy, HandIn, Provided, is_submission, label_of};
use crate::code_files::{LibraryFile, is_library_name, python};
use crate::engine::Engine;
use crate::error::{Error, Result};
use crate::event::Notice;
use crate::games::GameFinder;
use crate::input::{InputText, PluginFolder};
use crate::limits::{Limits, Sandbox};
use crate::worker::Supervision;
use crate::{files, system};

/// Where bots come from beside the shipped ones.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct BotSources {
    /// Folders of libraries and games.
    pub plugins: Vec<PluginFolder>,
    /// Programs, each as `NAME=COMMAND`. They take part without being named.
    pub exec: Vec<InputText>,
    /// For bots that are folders or zips.
    pub builds: BuildOptions,
}

/// One bot of a library or a program, before it has parameters.
#[derive(Clone)]
pub struct KnownBot {
    pub(super) code: Arc<BotCode>,
    info: Arc<BotInfo>,
    path: Option<PathBuf>,
    /// Whether it takes part without being named.
    pub(super) is_always_entered: bool,
    /// The parameters that a submission gives itself.
    pub(super) own_params: Vec<(String, String)>,
}

impl KnownBot {
    fn all_of(code: BotCode, path: Option<&Path>) -> Vec<Self> {
        let (code, path) = (Arc::new(code), path.map(PathBuf::from));
        let bot = |info: &BotInfo| Self {
            code: code.clone(),
            info: Arc::new(info.clone()),
            path: path.clone(),
            is_always_entered: false,
            own_params: Vec::new(),
        };
        code.manifest.bots.iter().map(bot).collect()
    }

    /// Its name, games and parameters.
    pub fn info(&self) -> &BotInfo {
        &self.info
    }

    /// Its file, as the user gave it. `None` for a shipped bot or a command.
    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    /// The same bot with its parameters. A program is run to learn them, so it has none before this.
    pub fn described(&self) -> Result<Self> {
        let Some(params) = self.code.ask_params()? else { return Ok(self.clone()) };
        let info = if self.info.params.is_empty() {
            Arc::new(BotInfo { params, ..self.info().clone() })
        } else {
            self.info.clone()
        };
        Ok(Self { info, ..self.clone() })
    }

    /// The same bot, with a stand-in default for each gene that would otherwise be required.
    pub(super) fn with_optional_genes(&self) -> Self {
        let mut info = self.info().clone();
        for param in info.params.iter_mut().filter(|param| param.is_required()) {
            param.default = param.gene_range().map(|[least, _]| least.to_string());
        }
        Self { info: Arc::new(info), ..self.clone() }
    }
}

/// The bots that can be entered by name.
pub struct KnownBots {
    bots: Vec<KnownBot>,
    /// Those too that a folder's bot has replaced, which a stored league may still need.
    pub(super) shipped: Vec<KnownBot>,
    /// The bots of each library and program so far.
    opened: Vec<(Origin, Vec<KnownBot>)>,
    /// By path and then by hash, the entries of each export that has been searched.
    exports: HashMap<String, HashMap<String, HandIn>>,
    pub(super) supervision: Supervision,
    pub(super) build_options: BuildOptions,
    /// What every entry is given.
    pub(crate) provided: Provided,
}

impl KnownBots {
    /// The shipped bots and those of `sources`, whose libraries are loaded under `limits`.
    pub fn load(engine: &Engine, sources: &BotSources, limits: Limits) -> Result<Self> {
        let supervision = Supervision { engine: engine.clone(), limits, echoes: false };
        if limits.sandbox == Sandbox::Everybody {
            let failed = |why| Error::Failure(format!("--sandbox cannot be enforced here: {why}"));
            system::can_confine().map_err(failed)?;
        }
        let shipped = BotCode::shipped(&supervision)?
            .into_iter()
            .flat_map(|code| KnownBot::all_of(code, None));
        let (shipped, build_options) = (Vec::from_iter(shipped), sources.builds);
        let mut known = Self {
            bots: shipped.clone(),
            shipped,
            opened: Vec::new(),
            exports: HashMap::new(),
            supervision,
            build_options,
            provided: Provided::default(),
        };
        for PluginFolder { path, place } in &sources.plugins {
            known.add_folder(path).map_err(|error| place.iter().fold(error, Error::at))?;
        }
        sources.exec.iter().try_for_each(|typed| typed.locate(known.add_program(typed)))?;
        Ok(known)
    }

    /// All of them, in the order in which they became known.
    pub fn all(&self) -> &[KnownBot] {
        &self.bots
    }

    /// The bots of the library, Python file, folder or zip at `path`, which is opened once however often it is named.
    pub fn bots_in(&mut self, path: &Path) -> Result<Vec<KnownBot>> {
        let origin = Origin::File(files::absolute(path)?);
        if let Some((_, bots)) = self.opened.iter().find(|(known, _)| *known == origin) {
            return Ok(bots.clone());
        }
        let bots = if is_submission(path) {
            let built = BuiltCopy::of(
                &HandIn::at(path),
                &Provided::default(),
                self.build_options,
                &self.supervision,
            )?;
            let copy = built.map_err(|unusable| Error::Input(unusable.reason));
            let bots = copy.and_then(|copy| {
                self.submitted(&copy, &label_of(path), origin.clone(), Some(path))
            });
            bots.map_err(|error| error.at(path.display()))?
        } else if python::is_python(path) {
            KnownBot::all_of(BotCode::of_python(&self.supervision, path)?, Some(path))
        } else {
            KnownBot::all_of(BotCode::of_library(&self.supervision, path)?, Some(path))
        };
        self.opened.push((origin, bots.clone()));
        Ok(bots)
    }

    /// The bots of a submission's `copy`, or the one of them that it names.
    pub(super) fn submitted(
        &mut self,
        copy: &BuiltCopy,
        name: &str,
        origin: Origin,
        path: Option<&Path>,
    ) -> Result<Vec<KnownBot>> {
        let supervision = match origin {
            Origin::Entry { .. } => self.supervision.of_entries(),
            _ => self.supervision.clone(),
        };
        let (folder, (chosen, params)) = (copy.folder(), copy.choice());
        let mut bots = KnownBot::all_of(copy.open(name, origin, &supervision)?, path);
        if let Some(name) = chosen {
            bots = vec![find(name, &bots)?.clone()];
        }
        for bot in bots.iter_mut().filter(|_| !params.is_empty()) {
            *bot = bot.described()?;
            bot.own_params = params.to_vec();
            // The arena reads such a file for the bot, so it must be the bot's own.
            for (key, value) in
                bot.own_params.iter_mut().filter(|(key, _)| bot.info.takes_path(key))
            {
                let real =
                    folder.join(&*value).real_path().ok().filter(|real| real.starts_with(&folder));
                *value = files::absolute(&real.ok_or_else(|| {
                    Error::input(format!("`{key}`: `{value}` is not in its folder"))
                })?)?;
            }
        }
        Ok(bots)
    }

    /// The bots of a contest's entry as it was when it had these `contents`.
    pub(super) fn entry(
        &mut self,
        name: &str,
        path: &str,
        contents: &str,
    ) -> Result<Vec<KnownBot>> {
        let supervision = &self.supervision.of_entries();
        let copy = match BuiltCopy::kept(contents, supervision)? {
            Some(copy) => Some(copy),
            None => {
                let hand_in = self.hand_in(path, contents);
                let copy = hand_in
                    .map(|it| BuiltCopy::of(&it, &self.provided, self.build_options, supervision));
                copy.transpose()?.and_then(Result::ok)
            }
        };
        let copy = copy.ok_or_else(|| {
            let reason = match supervision.limits.sandbox {
                Sandbox::AllCode => {
                    "the version that was entered is gone, or cannot be built in the sandbox; if the league is \
                     your own and was played without the sandbox, give --no-sandbox"
                }
                _ => "this entry has changed, and the version that was entered is not in the cache",
            };
            Error::input(reason).at(path)
        })?;
        self.submitted(
            &copy,
            name,
            Origin::Entry { path: path.into(), contents: contents.into() },
            None,
        )
    }

    /// The entry at or in `path` that has the hash `contents`. An export is read once for all its entries.
    fn hand_in(&mut self, path: &str, contents: &str) -> Option<HandIn> {
        if !self.exports.contains_key(path) {
            let hashed = |own: HandIn| Some((own.hash(&self.provided)?, own));
            let whole = match hashed(HandIn::at(Path::new(path))) {
                Some((hash, whole)) if hash == contents => return Some(whole),
                other => other,
            };
            let (parts, _) = HandIn::all_in(Path::new(path)).ok()?;
            let by_hash = parts.into_iter().filter_map(hashed).chain(whole).collect();
            self.exports.insert(path.to_owned(), by_hash);
        }
        self.exports[path].get(contents).cloned()
    }

    /// The bot `name`, which runs the command `line` in `folder`.
    pub(super) fn program(&mut self, name: &str, line: &str, folder: &Path) -> Result<KnownBot> {
        secrets::learn_from(line);
        let line = &secrets::conceal(line);
        let origin = Origin::Command { line: line.into(), folder: folder.to_string_lossy().into() };
        let mut opened = self.opened.iter().filter(|(known, _)| *known == origin);
        if let Some((_, bots)) = opened.find(|(_, bots)| bots[0].info.name == name) {
            return Ok(bots[0].clone());
        }
        let program = BotCode::of_command(&self.supervision, name, line, folder)?;
        let bots = KnownBot::all_of(program, None);
        self.opened.push((origin, bots.clone()));
        Ok(bots[0].clone())
    }

    fn add_program(&mut self, typed: &InputText) -> Result<()> {
        let in_flag = |error: Error| error.at(format!("--exec `{}`", text::excerpt(&typed.text)));
        let form = || in_flag(Error::input("expected NAME=COMMAND, as in 'mine=python3 bot.py'"));
        let (name, line) = typed.text.split_once('=').ok_or_else(form)?;
        let name = check_label(name.trim().to_owned()).map_err(|_| form())?;
        let bot = self.program(&name, line.trim(), &typed.base).map_err(in_flag)?;
        let is_namesake = |other: &mut KnownBot| bot.info().answers_to(&other.info().name);
        let replaced: Vec<_> = self.bots.extract_if(.., is_namesake).collect();
        if replaced.iter().any(|bot| bot.is_always_entered) {
            return Err(in_flag(Error::input(format!("two programs are named `{name}`"))));
        } else if !replaced.is_empty() {
            self.notify(Notice::ProgramReplaces { bot: name });
        }
        self.bots.push(KnownBot { is_always_entered: true, ..bot });
        Ok(())
    }

    fn add_folder(&mut self, folder: &Path) -> Result<()> {
        let entries = folder.read_dir().and_then(Iterator::collect::<Result<Vec<_>, _>>);
        let entries = entries.map_err(|error| Error::input(error).at(folder.display()))?;
        let mut paths: Vec<_> = entries.iter().map(std::fs::DirEntry::path).collect();
        paths.retain(|path| is_library_name(path) && LibraryFile::contents(path) != (true, false));
        paths.sort();
        if paths.is_empty() && GameFinder::games_in(folder).next().is_none() {
            self.notify(Notice::NoLibraries { folder: folder.to_owned() });
        }
        for path in paths {
            match self.bots_in(&path) {
                Ok(bots) => self.add_library(bots, path),
                Err(Error::Input(reason)) => self.notify(Notice::LibrarySkipped { reason }),
                Err(other) => return Err(other),
            }
        }
        Ok(())
    }

    fn add_library(&mut self, bots: Vec<KnownBot>, library: PathBuf) {
        let Some(code) = bots.first().map(|bot| &bot.code) else { return };
        if self.bots.iter().any(|bot| bot.code.fingerprint == code.fingerprint) {
            return;
        }
        let is_replaced =
            |bot: &mut KnownBot| bot.path.is_none() && code.manifest.find(&bot.info.name).is_some();
        let replaced = self.bots.extract_if(.., is_replaced);
        let replaced = Vec::from_iter(replaced.map(|bot| bot.info.name.clone()));
        if !replaced.is_empty() {
            self.notify(Notice::LibraryReplaces { library, bots: replaced });
        }
        self.bots.extend(bots);
    }

    fn notify(&self, notice: Notice) {
        self.supervision.engine.notify(notice);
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
