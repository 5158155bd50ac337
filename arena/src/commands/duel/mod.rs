//! `arena duel`

#[derive(Debug, clap::Args)]
pub(crate) struct DuelArgs {}

pub(super) fn run(_: &DuelArgs) -> crate::error::Result<()> {
    Err(crate::error::Error::input("this command is not built yet"))
}
