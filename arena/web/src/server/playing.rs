//! The requests of a person who plays a bot.

use std::error::Error;
use std::sync::Arc;

use axum::Json;
use axum::extract::rejection::{JsonRejection, QueryRejection};
use axum::extract::{Path, Query, State};
use axum::http::StatusCode;
use axum::response::Response;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use tower_http::timeout::TimeoutError;

use super::app::{App, League, Named};
use crate::reply::{Answer, Refusal, Reply};

/// A form on another site cannot send the media type that this needs.
type Body = Result<Json<Value>, JsonRejection>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Since {
    #[serde(default)]
    from: usize,
}

pub(super) async fn start(league: League, body: Body) -> Answer<Response> {
    league.app.lobby()?;
    let wish = read(body)?;
    league
        .answer(move |app, snapshot| {
            Ok(Reply::json(&json!({ "game": app.lobby()?.start(&snapshot.pages.report, wish)? })))
        })
        .await
}

pub(super) async fn news(
    State(app): State<Arc<App>>,
    Path(game): Path<Named>,
    since: Result<Query<Since>, QueryRejection>,
) -> Answer {
    let lobby = app.lobby()?;
    let since = since.map_err(|_| {
        Refusal::new(StatusCode::BAD_REQUEST, "The only parameter is `from`, a number.")
    })?;
    Ok(Reply::json(&lobby.session(&game.name)?.news(since.from).await))
}

pub(super) async fn act(
    State(app): State<Arc<App>>,
    Path(game): Path<Named>,
    body: Body,
) -> Answer {
    app.lobby()?.session(&game.name)?.act(read(body)?).await?;
    Ok(Reply::json(&json!({})))
}

pub(super) async fn leave(State(app): State<Arc<App>>, Path(game): Path<Named>) -> Answer {
    app.lobby()?.session(&game.name)?.leave().await;
    Ok(Reply::json(&json!({})))
}

fn read<T: DeserializeOwned>(body: Body) -> Answer<T> {
    let Json(value) = body.map_err(|rejection| {
        let mut causes = std::iter::successors(rejection.source(), |&cause| cause.source());
        let is_late = causes.any(|cause| cause.is::<TimeoutError>());
        Refusal::of(if is_late { StatusCode::REQUEST_TIMEOUT } else { rejection.status() })
    })?;
    serde_json::from_value(value).map_err(|why| {
        Refusal::new(StatusCode::BAD_REQUEST, format!("The request makes no sense: {why}."))
    })
}
