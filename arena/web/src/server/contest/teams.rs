//! The requests of a team: its uploads and its challenges.

use std::sync::Arc;
use std::time::Duration;

use arena_engine::free_disk;
use arena_results::contest::{Submission, Upload, check_file_name};
use axum::Form;
use axum::body::Body;
use axum::extract::{Path, Query, State};
use axum::http::{HeaderMap, StatusCode};
use axum::response::IntoResponse;
use headers::{ContentLength, HeaderMapExt};
use http_body_util::BodyExt;
use serde::Deserialize;
use serde_json::{Value, json};

use super::Host;
use super::visitor::Member;
use crate::reply::{Answer, Refusal, Reply};
use crate::server::app::Named;

/// For each next part of an upload.
const PATIENCE: Duration = Duration::from_secs(20);

/// An upload must leave so many bytes of the disk to the ladder.
const SPARE_DISK: u64 = 4 << 20;

#[derive(Deserialize)]
pub(in crate::server) struct FileName {
    #[serde(default)]
    name: String,
}

#[derive(Deserialize)]
pub(in crate::server) struct Opponent {
    against: String,
}

/// All that can be refused without the file is refused before any of it is read.
pub(in crate::server) async fn upload(
    State(host): State<Arc<Host>>,
    Member(team): Member,
    Query(FileName { name }): Query<FileName>,
    headers: HeaderMap,
    mut body: Body,
) -> Answer<impl IntoResponse> {
    let (largest, quota) =
        (host.contest.spec.upload_size(), host.contest.spec.team_disk().as_u64());
    let too_large = move || {
        Refusal::new(
            StatusCode::PAYLOAD_TOO_LARGE,
            format!("An upload can have at most {largest}."),
        )
    };
    let announced = headers.typed_get::<ContentLength>().map_or(0, |length| length.0);
    check_file_name(&name).map_err(|error| host.refusal(error))?;
    if announced > largest.as_u64() {
        return Err(too_large());
    } else if headers.get("content-type").is_some_and(|it| it.as_bytes().starts_with(b"multipart/"))
    {
        return Err(Refusal::new(
            StatusCode::UNSUPPORTED_MEDIA_TYPE,
            "Send the file itself, as curl's --data-binary does.",
        ));
    }
    let own = team.clone();
    let begin = move |host: &Host| {
        host.read(|registry| {
            registry.require_open().and_then(|()| registry.require_room(&own, announced, quota))
        })?;
        if free_disk(&host.contest.folder.0).is_some_and(|free| free < announced + SPARE_DISK) {
            return Err(host.refusal(std::io::Error::from(std::io::ErrorKind::StorageFull).into()));
        }
        host.uploads.count(own.id)?;
        Upload::begin(&host.contest.folder).map_err(|error| host.refusal(error))
    };
    let (mut upload, mut size) = (host.apart(begin).await?, 0);
    let late = |_| Refusal::of(StatusCode::REQUEST_TIMEOUT);
    while let Some(frame) = tokio::time::timeout(PATIENCE, body.frame()).await.map_err(late)? {
        let part = frame
            .map_err(|_| Refusal::of(StatusCode::BAD_REQUEST))?
            .into_data()
            .unwrap_or_default();
        size += part.len() as u64;
        if size > largest.as_u64() {
            return Err(too_large());
        }
        upload.add(&part).map_err(|error| host.refusal(error))?;
    }
    accepted(
        host.apart(move |host| host.write(|registry| registry.submit(&team, &name, upload, quota)))
            .await?,
    )
}

pub(in crate::server) async fn submissions(
    State(host): State<Arc<Host>>,
    Member(team): Member,
) -> Answer {
    let all = host.apart(move |host| host.read(|registry| registry.submissions(&team))).await?;
    Ok(Reply::json(&Value::from_iter(all.iter().map(describe))))
}

pub(in crate::server) async fn submission(
    State(host): State<Arc<Host>>,
    Member(team): Member,
    Path(id): Path<Named>,
) -> Answer {
    let id = number(&id, "submission")?;
    Ok(Reply::json(&describe(
        &host.apart(move |host| host.read(|registry| registry.submission(&team, id))).await?,
    )))
}

pub(in crate::server) async fn restore(
    State(host): State<Arc<Host>>,
    Member(team): Member,
    Path(id): Path<Named>,
) -> Answer<impl IntoResponse> {
    let id = number(&id, "submission")?;
    let restore = move |host: &Host| {
        host.read(|registry| registry.submission(&team, id))?;
        host.uploads.count(team.id)?;
        host.write(|registry| registry.restore(&team, id))
    };
    accepted(host.apart(restore).await?)
}

pub(in crate::server) async fn challenge(
    State(host): State<Arc<Host>>,
    Member(team): Member,
    Form(Opponent { against }): Form<Opponent>,
) -> Answer<impl IntoResponse> {
    host.challenges.count(team.id)?;
    accepted(
        host.apart(move |host| {
            host.write(|registry| registry.challenge(&team, &against, &host.staff))
        })
        .await?,
    )
}

pub(in crate::server) async fn challenge_news(
    State(host): State<Arc<Host>>,
    Member(team): Member,
    Path(id): Path<Named>,
) -> Answer {
    let id = number(&id, "challenge")?;
    let describe = move |host: &Host| {
        let challenge = host.read(|registry| registry.find_challenge(&team, id))?;
        let ladder = &host.app.snapshot(None)?.0.pages.file;
        let matches = challenge
            .cycle
            .map(|cycle| ladder.read(|store| Ok(store.own_matches(cycle, &team.name)?)));
        let matches = matches.transpose().map_err(|error| host.app.trouble(error))?;
        let matches = Value::from_iter(matches.iter().flatten().map(|it| it.json()));
        Ok(Reply::json(
            &json!({ "id": id, "against": challenge.opponent, "state": challenge.state, "matches": matches }),
        ))
    };
    host.apart(describe).await
}

fn number(id: &Named, what: &str) -> Answer<i64> {
    id.name.parse().map_err(|_| Refusal::missing(what))
}

fn accepted(id: i64) -> Answer<(StatusCode, Reply)> {
    Ok((StatusCode::ACCEPTED, Reply::json(&json!({ "id": id }))))
}

fn describe(it: &Submission) -> Value {
    json!({
        "id": it.id, "version": it.version, "name": it.name(), "received": it.received.to_string(),
        "state": it.state, "place": it.place, "playing": it.is_playing, "feedback": it.feedback,
    })
}
