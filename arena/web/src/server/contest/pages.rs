//! The pages of a contest, and what anybody can read of it.

use std::sync::Arc;

use arena_engine::{LimitsSpec, files};
use arena_results::contest::{Submission, Team, User};
use arena_results::report::{ContestPages, FrontPage, Setting, TeamRecord};
use axum::extract::{Path, State};
use axum::response::{IntoResponse, Redirect, Response};
use serde_json::json;

use super::Host;
use super::visitor::Visitor;
use crate::reply::{Answer, Refusal, Reply};
use crate::server::app::Named;

const MOST_CHALLENGES_SHOWN: u32 = 5;

/// A larger Python file is not opened in the editor.
const LARGEST_SOURCE_MIB: u64 = 1;

pub(in crate::server) async fn front(State(host): State<Arc<Host>>) -> Answer<Response> {
    page(host, |host, pages| {
        let (contest, (ladder, _)) = (&host.contest, host.app.snapshot(None)?);
        let final_league =
            pages.status.final_seed.and_then(|_| host.app.snapshot(Some("final")).ok());
        let make = || {
            Ok(Reply::html(pages.front(&FrontPage {
                game: (
                    &ladder.pages.report.redactor.text(&contest.caption()),
                    contest.game.about(),
                ),
                rules: contest.spec.rules.as_deref().unwrap_or_default(),
                final_rules: &contest.spec.final_league.describe(),
                limits: &limits(host),
                starters: &Vec::from_iter(
                    host.starters.iter().map(|(title, name, _)| (&**title, &**name)),
                ),
                ladder: &ladder.pages.report,
                final_league: final_league.as_ref().map(|(it, _)| &it.pages.report),
            })))
        };
        let latest = final_league.as_ref().map_or(&ladder, |(it, _)| it);
        latest.reply(format!("front/{:?}", pages.status), make)
    })
    .await
}

pub(in crate::server) async fn starter(
    State(host): State<Arc<Host>>,
    Path(Named { name }): Path<Named>,
) -> Answer {
    let found = host.starters.iter().find(|(_, own, _)| *own == name);
    found.map(|(.., zip)| zip.clone()).ok_or_else(|| Refusal::missing("starter"))
}

pub(in crate::server) async fn status(State(host): State<Arc<Host>>) -> Answer {
    let status = host.apart(|host| host.read(|registry| registry.status())).await?;
    let (title, deadline) = (&host.contest.title, status.deadline.map(|it| it.to_string()));
    Ok(Reply::json(
        &json!({ "title": title, "phase": status.phase, "deadline": deadline, "staff": host.staff }),
    ))
}

pub(in crate::server) async fn sign_in(State(host): State<Arc<Host>>) -> Answer<Response> {
    page(host, |_, pages| Ok(Reply::html(pages.sign_in()))).await
}

pub(in crate::server) async fn team(
    State(host): State<Arc<Host>>,
    visitor: Visitor,
) -> Answer<Response> {
    page_of_team(host, visitor, |host, pages, team| {
        let (record, address) = host.read(|registry| {
            let (submissions, challenges) =
                (registry.submissions(&team)?, registry.challenges(&team, MOST_CHALLENGES_SHOWN)?);
            Ok((
                TeamRecord { team, submissions, challenges },
                registry.address(host.contest.spec.url.as_deref())?,
            ))
        })?;
        let ladder = &host.app.snapshot(None)?.0.pages;
        let page =
            ladder.file.read(|store| Ok(pages.team(&record, &address, &ladder.report, store)?));
        page.map(Reply::html).map_err(|error| host.app.trouble(error))
    })
    .await
}

pub(in crate::server) async fn editor(
    State(host): State<Arc<Host>>,
    visitor: Visitor,
) -> Answer<Response> {
    page_of_team(host, visitor, |host, pages, team| {
        let is_python = |it: &&Submission| files::has_extension(&it.file, "py");
        let submissions = host.read(|registry| registry.submissions(&team))?;
        let own = submissions
            .iter()
            .find(is_python)
            .and_then(|it| files::read(&it.file, LARGEST_SOURCE_MIB).ok());
        let own = own.as_deref().map(arena_core::text::decode);
        Ok(Reply::html(pages.editor(&team.name, own.as_deref().unwrap_or(&host.python_starter))))
    })
    .await
}

pub(in crate::server) async fn organiser(
    State(host): State<Arc<Host>>,
    Visitor(user): Visitor,
) -> Answer<Response> {
    if user != Some(User::Organiser) {
        return Ok(Redirect::to("sign-in").into_response());
    }
    page(host, |host, pages| {
        Ok(Reply::html(pages.organiser(&host.read(|registry| registry.teams())?)))
    })
    .await
}

async fn page(
    host: Arc<Host>,
    make: impl FnOnce(&Host, &ContestPages<'_>) -> Answer + Send + 'static,
) -> Answer<Response> {
    let make = move |host: &Host| {
        let (title, status) = (&host.contest.title, &host.read(|registry| registry.status())?);
        make(
            host,
            &ContestPages {
                title,
                status,
                staff: &host.staff,
                upload_size: host.contest.spec.upload_size().as_u64(),
            },
        )
    };
    Ok(host.apart(make).await?.into_response())
}

/// Anybody else is sent to where they belong.
async fn page_of_team(
    host: Arc<Host>,
    Visitor(user): Visitor,
    make: impl FnOnce(&Host, &ContestPages<'_>, Team) -> Answer + Send + 'static,
) -> Answer<Response> {
    match user {
        Some(User::Team(team)) => page(host, move |host, pages| make(host, pages, team)).await,
        Some(User::Organiser) => Ok(Redirect::to("organiser").into_response()),
        None => Ok(Redirect::to("sign-in").into_response()),
    }
}

fn limits(host: &Host) -> Vec<Setting> {
    let (spec, of_bots) = (&host.contest.spec, LimitsSpec::from(host.contest.limits));
    let of_bots =
        of_bots.without_sandbox().by_flag().map(|(flag, value)| (flag.replace('-', " "), value));
    let of_teams = [
        ("build time", spec.sources.builds.time().to_string()),
        ("upload size", spec.upload_size().to_string()),
        ("disk for a team", spec.team_disk().to_string()),
        ("uploads an hour", spec.uploads_per_hour().to_string()),
        ("challenges an hour", spec.challenges_per_hour().to_string()),
    ];
    let all = of_bots.chain(of_teams.map(|(name, value)| (name.to_owned(), value)));
    all.map(|(name, value)| Setting { name: name.trim().to_owned(), value }).collect()
}
