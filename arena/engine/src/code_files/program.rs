//! A program: a command, or a Python file for which the arena provides the command and the helpers.

use std::path::{Path, PathBuf};

use super::command::CommandLine;
use super::own_files::OwnFiles;
use super::watched_files::Fingerprint;
use super::{grants, python};
use crate::error::{Error, Result};
use crate::seeds;
use crate::system::Grant;
use crate::worker::Exec;

pub(crate) struct ProgramFiles {
    command: CommandLine,
    files: OwnFiles,
    /// Whether it is started by the launcher, which provides the helpers.
    is_launched: bool,
    /// The private copy of the submission that it is, if it is one.
    copy: Option<PathBuf>,
}

impl ProgramFiles {
    /// The program that runs `line` in `folder`.
    pub(crate) fn of_command(line: &str, folder: &Path) -> Result<Self> {
        let command = CommandLine::find(line, folder)?;
        Ok(Self { files: OwnFiles::of(&command)?, command, is_launched: false, copy: None })
    }

    /// A `.py` file, which runs in its own folder. One that imports no helper speaks for itself.
    pub(crate) fn of_python(script: &Path) -> Result<Self> {
        let (imports, located) =
            (python::Imports::of(script)?, |error: Error| error.at(script.display()));
        let folder = imports.script.parent().unwrap_or(script);
        let command =
            python::command(&imports.script.to_string_lossy(), folder).map_err(located)?;
        Ok(Self {
            command,
            files: OwnFiles::listed(folder, &imports.files)?,
            is_launched: imports.has_helper,
            copy: None,
        })
    }

    /// The program that a submission runs by `line`, in a `folder` of its private copy.
    pub(crate) fn of_copy(line: &str, folder: &Path) -> Result<Self> {
        let (command, files) = (CommandLine::find(line, folder)?, OwnFiles::listed(folder, &[])?);
        Ok(Self { command, files, is_launched: false, copy: None })
    }

    /// Confines it to its private copy at `root`, whatever its command names.
    pub(crate) fn within(self, root: &Path) -> Self {
        Self { copy: Some(root.to_owned()), ..self }
    }

    pub(crate) fn of_bridge(bridge: python::Bridge) -> Result<Self> {
        let (command, files) = (
            python::command(bridge.module(), Path::new(""))?,
            OwnFiles::listed(Path::new(""), &[])?,
        );
        Ok(Self { command, files, is_launched: true, copy: None })
    }

    pub(crate) fn folder(&self) -> &Path {
        &self.command.folder
    }

    pub(crate) fn fingerprint(&self) -> Fingerprint {
        self.files.fingerprint
    }

    /// Why a change could go unnoticed, if it could.
    pub(crate) fn gap(&self) -> Option<&str> {
        self.files.gap.as_deref()
    }

    /// Fails if its files are gone or have changed.
    pub(crate) fn verify(&self) -> Result<()> {
        self.files.watched.verify()
    }

    /// What it may read when it is confined.
    pub(crate) fn grants(&self) -> Vec<Grant> {
        if let Some(root) = &self.copy {
            return grants::of_submission(&self.command, root);
        }
        let listed = self.files.listed.iter().cloned().map(Grant::Read);
        grants::grants(&self.command).into_iter().chain(listed).collect()
    }

    /// How to start it, with `variable` set to the version of its protocol.
    pub(crate) fn exec(&self, variable: &str, version: u32) -> Result<Exec> {
        let CommandLine { folder, executable, words } = &self.command;
        let (version, mut arguments) = (version.to_string(), words[1..].to_vec());
        // Python would otherwise hold back answers, and order its sets differently in each run.
        let mut environment =
            vec![(variable, &*version), ("PYTHONUNBUFFERED", "1"), ("PYTHONHASHSEED", "0")];
        if self.is_launched {
            environment.extend(python::sources(&arguments[0]));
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
            prints_stack: self.is_launched,
        })
    }
}
