//! The commands that change a contest or list its teams, also while it runs.

use std::path::Path;

use arena_engine::{Error, Result, files};
use arena_results::contest::{Folder, Invitation, Order, Phase, Registry, TeamLine, team_names};
use arena_results::render::{self, Column, Format, Grid, blank_or, count};

use super::settings;
use crate::args::FormatArgs;
use crate::output;

const LARGEST_LIST_MIB: u64 = 4;

/// The order to invite the teams in a file.
pub(super) fn of_list(path: &Path) -> Result<Order> {
    let names = team_names(&files::decode_from_windows(&files::read(path, LARGEST_LIST_MIB)?));
    Ok(Order::InviteMissing(names.map_err(|why| Error::Input(why).at(path.display()))?))
}

pub(super) fn give(folder: &Folder, order: &Order, output: FormatArgs) -> Result<()> {
    // A slip in the settings must not keep the organiser from pausing, or from revoking a token.
    let registry = Registry::open(folder)?;
    let makes_links =
        matches!(order, Order::Invite(_) | Order::InviteMissing(_) | Order::Reissue(_));
    let url = if makes_links { settings::read(folder)?.url } else { None };
    let outcome = registry.obey(order, url.as_deref())?;
    match order {
        Order::InviteMissing(names) if names.len() > outcome.invitations.len() => {
            let known =
                count((names.len() - outcome.invitations.len()) as u64, "team was", "teams were");
            output::note(format_args!("{known} there already."));
            print_invitations(&outcome.invitations, output.format())?;
        }
        Order::Invite(_) | Order::InviteMissing(_) | Order::Reissue(_) => {
            print_invitations(&outcome.invitations, output.format())?
        }
        Order::JoinCode(true) => output::print_lines(&outcome.join_code.unwrap_or_default())?,
        Order::JoinCode(false) => output::note("No more teams can join."),
        Order::Revoke(team) => {
            output::note(format_args!("{team} can no longer sign in. Its bot plays on."))
        }
        Order::Remove(team) => {
            output::note(format_args!("{team} is out. To bring it back, invite it again."))
        }
        Order::Pause(_) | Order::Deadline(_) => tell_status(&registry)?,
    }
    Ok(())
}

pub(super) fn tell_status(registry: &Registry) -> Result<()> {
    let status = registry.status()?;
    let phase = if status.phase == Phase::Paused { "The contest is paused. " } else { "" };
    output::note(match status.local_deadline() {
        Some(deadline) => format!("{phase}The deadline is {deadline}."),
        None => format!("{phase}No deadline is set yet; set one with `arena contest deadline`."),
    });
    Ok(())
}

/// A table would cut the links to a terminal's width.
fn print_invitations(invitations: &[Invitation], format: Format) -> Result<()> {
    let row = |it: &Invitation| vec![it.team.clone(), it.token.clone(), it.link.clone()];
    let block =
        |it: &Invitation| format!("{}\n  link:  {}\n  token: {}\n", it.team, it.link, it.token);
    output::print(&match format {
        Format::Json => render::json(&invitations),
        Format::Table => invitations.iter().map(block).collect(),
        _ => Grid {
            columns: ["team", "token", "link"].map(Column::text).into(),
            rows: invitations.iter().map(row).collect(),
        }
        .render(format),
    })
}

pub(super) fn print_organisers_link(folder: &Folder) -> Result<()> {
    let (registry, spec) = settings::open(folder)?;
    output::print_lines(
        &registry.reissue_to_organiser(&registry.address(spec.url.as_deref())?)?.link,
    )
}

pub(super) fn print_teams(folder: &Folder, format: Format) -> Result<()> {
    let teams = Registry::open(folder)?.teams()?;
    let row = |it: &TeamLine| {
        let token = if it.has_token { "valid" } else { "revoked" };
        vec![it.team.clone(), token.to_owned(), it.versions.to_string(), blank_or(it.playing)]
    };
    let columns = [
        Column::text("Team"),
        Column::text("Token"),
        Column::figures("Versions"),
        Column::figures("Playing"),
    ];
    output::print(&match format {
        Format::Json => render::json(&teams),
        _ => Grid { columns: columns.into(), rows: teams.iter().map(row).collect() }.render(format),
    })
}
