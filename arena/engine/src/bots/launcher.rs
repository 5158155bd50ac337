//! Starts a bot's processes: where it runs, and with which rights.

use std::path::PathBuf;
use std::sync::Arc;

use arena_results::secrets;

use crate::error::{Error, Result};
use crate::system::{Confinement, Grant, Workspace};
use crate::worker::{Launch, Process, Purpose, Request, Supervision};

/// A submission as it was built, which no bot ever writes to.
#[derive(Clone)]
pub(super) struct Original {
    pub(super) root: PathBuf,
    /// Where the bot runs, within that.
    pub(super) folder: PathBuf,
    /// Where its workspaces are made.
    pub(super) workspaces: PathBuf,
}

pub(super) struct Launcher {
    pub(super) supervision: Supervision,
    pub(super) is_confined: bool,
    /// Whether fuel limits its code, so that its process is held only to the backstop.
    pub(super) is_fuelled: bool,
    pub(super) original: Option<Original>,
    /// A submission's, from its first start on.
    pub(super) workspace: Option<Arc<Workspace>>,
}

impl Launcher {
    pub(super) fn new(supervision: &Supervision, original: Option<Original>) -> Self {
        let (supervision, is_confined) = (supervision.clone(), supervision.confines());
        Self { supervision, is_confined, is_fuelled: false, original, workspace: None }
    }

    /// One for a module, which can reach nothing, and so needs neither the sandbox nor a folder.
    pub(super) fn of_module(supervision: &Supervision) -> Self {
        Self { is_confined: false, is_fuelled: true, ..Self::new(supervision, None) }
    }

    /// Another for the same code, with a workspace of its own. A bot that is being debugged is not confined.
    pub(super) fn under(&self, supervision: &Supervision) -> Self {
        let is_confined = self.is_confined && !supervision.echoes;
        Self {
            is_confined,
            is_fuelled: self.is_fuelled,
            ..Self::new(supervision, self.original.clone())
        }
    }

    pub(super) fn start(
        &mut self,
        mut purpose: Purpose,
        confinement: impl FnOnce() -> Confinement,
        setup: &[Request<'_>],
    ) -> Result<Process> {
        if let (Some(Original { root, workspaces, .. }), None) = (&self.original, &self.workspace) {
            let failed = |why| Error::failure(&format!("copy {}", root.display()), why);
            self.workspace = Some(Workspace::new(root, workspaces).map_err(failed)?.into());
        }
        let (mut confinement, mut folder) = (self.is_confined.then(confinement), None);
        if let Some((original, workspace)) = self.original.as_ref().zip(self.workspace.as_ref()) {
            folder = Some(workspace.relocate(&original.folder));
            if let Purpose::Exec(exec) = &mut purpose {
                exec.relocate(workspace);
            }
            if let Some(confinement) = &mut confinement {
                confinement.grants.extend(workspace.folders().map(Grant::Write));
                confinement.largest_file = (Workspace::MOST_MIB + 1) << 20;
            }
        }
        let workspace = self.workspace.clone();
        let temporary = workspace.as_ref().map(|it| it.folders()[1].clone());
        let launch = Launch { purpose, confinement, folder, workspace, temporary };
        let own = self.supervision.limits;
        let limits = if self.is_fuelled { own.backstop() } else { own };
        Process::start(&Supervision { limits, ..self.supervision.clone() }, &launch, setup)
    }

    /// Takes secrets, and the place of its workspace, out of `text`.
    pub(super) fn hide(&self, text: String) -> String {
        self.workspace.iter().fold(secrets::mask(&text), |text, workspace| workspace.hide(&text))
    }
}
