//! A built submission as a library or a program, which is known by its contents.

use std::path::PathBuf;

use arena_results::Origin;

use super::cache::BuiltCopy;
use super::java::CLASS_PATH;
use super::recipe::ProductCode;
use crate::bots::code::{self, BotCode};
use crate::bots::launcher::{Launcher, Original};
use crate::bots::library::Library;
use crate::bots::program::Program;
use crate::code_files::{Fingerprint, ProgramFiles};
use crate::error::{Error, Result};
use crate::worker::Supervision;

/// Java would otherwise keep a thread for each core, and write a file of statistics.
const JAVA: &str = "java -XX:+UseSerialGC -XX:-UsePerfData -Dfile.encoding=UTF-8";

impl BuiltCopy {
    /// Where its bot runs.
    pub(crate) fn folder(&self) -> PathBuf {
        self.root.join(&self.product.folder)
    }

    /// Which of its bots is meant, if it says, and that one's parameters.
    pub(crate) fn choice(&self) -> (Option<&str>, &[(String, String)]) {
        (self.product.bot.as_deref(), &self.product.params)
    }

    /// A program is given `name`. Errors are for its author, and name no place on this machine.
    pub(crate) fn open(
        &self,
        name: &str,
        origin: Origin,
        supervision: &Supervision,
    ) -> Result<BotCode> {
        let (root, folder, workspaces) = (self.root.clone(), self.folder(), self.workspaces());
        let mut launcher =
            Launcher::new(supervision, Some(Original { root, folder: folder.clone(), workspaces }));
        let program = |files: Result<ProgramFiles>| {
            Ok(code::program(Program::new(
                name,
                "A program that was handed in.",
                files?.handed_in(),
            )))
        };
        let opened = match &self.product.code {
            ProductCode::Library(file) => {
                Library::open(&folder.join(file), &mut launcher).map(code::library)
            }
            ProductCode::Python(script) => program(Program::python_files(&folder.join(script))),
            ProductCode::Command(line) => program(ProgramFiles::of_copy(line, &folder)),
            ProductCode::Java(class) => {
                program(ProgramFiles::of_copy(&format!("{JAVA} -cp {CLASS_PATH} {class}"), &folder))
            }
        };
        let opened = opened.map_err(|error| match error {
            Error::Input(reason) => Error::Input(self.hide_place(&reason)),
            other => other,
        })?;
        let mut code = BotCode::new(opened, origin, launcher.under(supervision));
        // Not of what was built, so that it is the same on every machine.
        code.fingerprint = Some(Fingerprint { named: self.contents, others: None });
        Ok(code)
    }
}
