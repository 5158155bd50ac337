//! `arena duel`

#[derive(Debug, clap::Args)]
pub(crate) struct DuelArgs {}

pub(super) fn run(_: &DuelArgs) -> crate::error::Result<()> {
    crate::output::note("error: this command is not built yet");
    Err(crate::error::Error::Status(2))
}
