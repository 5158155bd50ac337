//! A program: a command, or a Python file for which the arena provides the command and the helpers.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use arena_portable::RealPath;
use arena_results::secrets;

use super::command::{CommandLine, is_script};
use super::folders::own_files;
use super::watched_files::{FileReport, Fingerprint, MOST_FILES, WatchedFiles, hash_file};
use super::{grants, python};
use crate::error::{Error, Result};
use crate::seeds;
use crate::system::Grant;
use crate::worker::Exec;

/// The share of a program's memory that Java or Node may take for its heap. The rest is for itself.
const HEAP_PERCENT: u64 = 60;

pub(crate) struct ProgramFiles {
    command: CommandLine,
    pub(crate) fingerprint: Fingerprint,
    /// `None` for a submission, which is known by its contents and whose word on files is not taken.
    pub(crate) watched: Option<Arc<WatchedFiles>>,
    /// Whether it is started by the launcher, which provides the helpers.
    is_launched: bool,
    grants: OnceLock<Vec<Grant>>,
}

impl ProgramFiles {
    fn new(
        command: CommandLine,
        named: blake3::Hash,
        watched: Option<WatchedFiles>,
        is_launched: bool,
    ) -> Self {
        let (fingerprint, watched) = (Fingerprint { named, others: None }, watched.map(Arc::new));
        Self { command, fingerprint, watched, is_launched, grants: OnceLock::new() }
    }

    /// The program that runs `line` in `folder`. A file counts by its contents, and an interpreter from
    /// `PATH` by its name, so that the fingerprint is the same on other machines.
    pub(crate) fn of_command(line: &str, folder: &Path) -> Result<Self> {
        let command = CommandLine::find(line, folder)?;
        let watched = WatchedFiles::new(&command.folder);
        let (mut hash, mut others) =
            (blake3::Hasher::new_derive_key("arena program v1"), command.named());
        for (word, path) in command.words.iter().zip(command.named_by_word()) {
            let part = match path.filter(|path| path.is_file()) {
                Some(path) if path == command.executable || is_script(&path) => {
                    watched.pin(&path)?
                }
                Some(path) => {
                    others.retain(|other| *other != path);
                    hash_file(&path).map_err(|why| Error::input(why).at(path.display()))?
                }
                None => blake3::hash(secrets::neutral(word).as_bytes()),
            };
            hash.update(part.as_bytes());
        }
        // Not all that is in the working folder can count: results are saved there.
        let here = command.folder.real_path().unwrap_or_default();
        let others =
            others.iter().flat_map(|path| path.real_path()).filter(|it| !here.starts_with(it));
        let files = others.flat_map(|path| own_files(&path, usize::MAX)).take(MOST_FILES);
        let (code, read) = files.partition(|path| is_script(path));
        watched.note(&FileReport { code, read, written: Vec::new() });
        Ok(Self::new(command, hash.finalize(), Some(watched), false))
    }

    /// A `.py` file, which runs in its own folder.
    pub(crate) fn of_python(script: &Path) -> Result<Self> {
        let (located, length) =
            (|error: Error| error.at(script.display()), python::read(script)?.len());
        let real = script.real_path().map_err(|why| located(Error::input(why)))?;
        let folder = real.parent().unwrap_or(&real);
        let (watched, mut hash) = (WatchedFiles::new(folder), blake3::Hasher::new());
        hash.update(&[0])
            .update(&(length as u64).to_le_bytes())
            .update(watched.pin(&real)?.as_bytes());
        let command = python::command(&real.to_string_lossy(), folder).map_err(located)?;
        Ok(Self::new(command, hash.finalize(), Some(watched), true))
    }

    /// The program that a submission runs by `line`, in a `folder` of its private copy.
    pub(crate) fn of_copy(line: &str, folder: &Path) -> Result<Self> {
        Ok(Self::new(CommandLine::find(line, folder)?, blake3::hash(b""), None, false))
    }

    /// Makes it a submission's, which is granted nothing that its command names.
    pub(crate) fn handed_in(self) -> Self {
        Self { watched: None, ..self }
    }

    pub(crate) fn of_bridge(bridge: python::Bridge) -> Result<Self> {
        let command = python::command(bridge.module(), Path::new(""))?;
        // It has no folder of its own, so all its paths are absolute.
        Ok(Self::new(command, blake3::hash(b""), Some(WatchedFiles::new(Path::new(""))), true))
    }

    pub(crate) fn folder(&self) -> &Path {
        &self.command.folder
    }

    /// What it may read when it is confined.
    pub(crate) fn grants(&self) -> Vec<Grant> {
        let find = || match self.command.words.get(1).map(PathBuf::from) {
            _ if self.watched.is_none() => grants::of_submission(&self.command),
            Some(script) if self.is_launched && script.is_absolute() => {
                grants::of_python(&self.command)
            }
            _ => grants::of_command(&self.command),
        };
        self.grants.get_or_init(find).clone()
    }

    /// How to start it, with `variable` set to the version of its protocol, and so much `memory`.
    pub(crate) fn exec(&self, variable: &str, version: u32, memory: u64) -> Result<Exec> {
        let CommandLine { folder, executable, words } = &self.command;
        let (version, mut arguments) = (version.to_string(), words[1..].to_vec());
        // Python would otherwise hold back answers, and order its sets differently in each run.
        let mut environment =
            vec![(variable, &*version), ("PYTHONUNBUFFERED", "1"), ("PYTHONHASHSEED", "0")];
        environment.extend(self.watched.is_none().then_some(("PYTHONDONTWRITEBYTECODE", "1")));
        // PyArrow, which pandas imports, and ONNX Runtime would start threads, and so could not be forked.
        environment.push(("JE_ARROW_MALLOC_CONF", "background_thread:false"));
        environment.push(("ORT_DISABLE_TELEMETRY", "1"));
        // Node and Java would size their heaps by the machine's memory, and collect too late. The user's
        // own options come after these, and so hold.
        let heap_mib = (memory.min(1 << 40) >> 20) * HEAP_PERCENT / 100;
        let for_node = std::env::var("NODE_OPTIONS").unwrap_or_default();
        let for_node = format!("--max-old-space-size={heap_mib} {for_node}");
        if memory < u64::MAX {
            environment.push(("NODE_OPTIONS", &for_node));
            let is_java = executable.file_stem().is_some_and(|it| it == "java");
            arguments.splice(..0, is_java.then(|| format!("-Xmx{heap_mib}m")));
        }
        // Python would read and print text in the code page of Windows.
        environment.extend(cfg!(windows).then_some(("PYTHONUTF8", "1")));
        let sources = if self.is_launched { python::sources(&arguments[0]) } else { Vec::new() };
        environment.extend(sources.iter().map(|(name, source)| (name.as_str(), *source)));
        if self.is_launched {
            arguments.splice(..0, python::LAUNCH.map(String::from));
        }
        Ok(Exec {
            executable: executable.clone(),
            arguments,
            folder: folder.clone(),
            environment: environment
                .into_iter()
                .map(|(name, value)| (name.into(), value.into()))
                .collect(),
            failure_mark: format!("{} ", seeds::fresh_seed()?),
            is_spoken_to: true,
            is_launched: self.is_launched,
        })
    }
}
