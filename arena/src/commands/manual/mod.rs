//! `arena manual`

#[derive(Debug, clap::Args)]
pub(crate) struct ManualArgs {}

pub(super) fn run(_: &ManualArgs) -> crate::error::Result<()> {
    Err(crate::error::Error::input("this command is not built yet"))
}
