//! `arena new`

#[derive(Debug, clap::Args)]
pub(crate) struct NewArgs {}

pub(super) fn run(_: &NewArgs) -> crate::error::Result<()> {
    Err(crate::error::Error::input("this command is not built yet"))
}
