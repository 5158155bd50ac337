//! The JSON of leagues.

use std::sync::Arc;

use arena_results::MatchId;
use axum::extract::{Path, State};
use axum::response::Response;
use serde_json::{Value, json};

use super::app::{App, League, Named};
use super::league::Snapshot;
use super::leagues::Entry;
use crate::reply::{Answer, Refusal, Reply};

pub(super) async fn leagues(State(app): State<Arc<App>>) -> Answer {
    let describe = |entry: Entry| {
        let progress = entry.progress.as_ref();
        json!({
            "name": entry.name,
            "path": entry.path,
            "state": entry.state,
            "game": progress.map(|it| &it.game),
            "stored": progress.map(|it| it.stored),
            "scheduled": progress.map(|it| it.scheduled),
        })
    };
    app.apart(move |app| Ok(Reply::json(&Value::from_iter(app.folder()?.entries().map(describe)))))
        .await
}

pub(super) async fn standings(league: League) -> Answer<Response> {
    let make = |it: &Snapshot| Ok(Reply::json(&it.pages.report.public_standings(it.shows_seed)));
    league
        .answer(move |_, snapshot| snapshot.reply("api/standings".into(), || make(snapshot)))
        .await
}

pub(super) async fn bots(league: League) -> Answer<Response> {
    kept(league, "bots".into(), |_, Snapshot { pages, .. }| {
        let bots = pages.report.names.iter().zip(&pages.report.slugs);
        Ok(bots.map(|(name, slug)| json!({ "bot": name, "slug": slug })).collect())
    })
    .await
}

pub(super) async fn bot(league: League, Path(Named { name }): Path<Named>) -> Answer<Response> {
    kept(league, format!("bots/{name}"), move |_, Snapshot { pages, .. }| {
        pages.report.bot_json(&name).ok_or_else(|| Refusal::missing("bot"))
    })
    .await
}

pub(super) async fn first_matches(league: League) -> Answer<Response> {
    list(league, None).await
}

/// One match, or a later part of their list.
pub(super) async fn matches(league: League, Path(Named { name }): Path<Named>) -> Answer<Response> {
    let id = |typed: &str| typed.parse::<MatchId>().map_err(|_| Refusal::missing("match"));
    if let Some(first) = name.strip_prefix("from-") {
        return list(league, Some(id(first)?)).await;
    }
    let id = id(&name)?;
    kept(league, format!("matches/{id}"), move |app, Snapshot { pages, .. }| {
        let trouble = |error| app.trouble(error);
        let played = pages.find(id).map_err(trouble)?.ok_or_else(|| Refusal::missing("match"))?;
        let is_watchable =
            pages.file.read(|store| Ok(pages.report.is_watchable(store, &played)?));
        Ok(pages.report.match_json(&played, is_watchable.map_err(trouble)?))
    })
    .await
}

async fn list(league: League, first: Option<MatchId>) -> Answer<Response> {
    kept(league, format!("list/{first:?}"), move |app, Snapshot { pages, .. }| {
        Ok(pages.list(first, "").map_err(|error| app.trouble(error))?.json())
    })
    .await
}

/// Makes the value that has this `name` once for each snapshot.
async fn kept(
    league: League,
    name: String,
    make: impl FnOnce(&App, &Snapshot) -> Answer<Value> + Send + 'static,
) -> Answer<Response> {
    league
        .answer(move |app, snapshot| {
            snapshot.reply(format!("api/{name}"), || Ok(Reply::json(&make(app, snapshot)?)))
        })
        .await
}
