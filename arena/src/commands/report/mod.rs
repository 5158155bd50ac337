//! `arena report`

#[derive(Debug, clap::Args)]
pub(crate) struct ReportArgs {}

pub(super) fn run(_: &ReportArgs) -> crate::error::Result<()> {
    Err(crate::error::Error::input("this command is not built yet"))
}
