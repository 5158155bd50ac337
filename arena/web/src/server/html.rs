//! The pages, and the files that they share.

use std::sync::{Arc, LazyLock};

use arena_results::render::{count, grouped};
use arena_results::report::{Address, SCRIPTS, STYLES, Signpost};
use axum::extract::State;
use axum::http::{StatusCode, Uri, header};
use axum::response::{IntoResponse, Response};

use super::app::{App, League};
use super::league::Snapshot;
use super::leagues::{Entry, Folder};
use crate::reply::{Answer, Refusal, Reply};

pub(super) async fn page(league: League, uri: Uri) -> Answer<Response> {
    let address = address(&uri)?;
    if let Some(file) = shared(&address) {
        return Ok(file.into_response());
    }
    let turn = match address {
        Address::Match(_) => league.app.films.clone().acquire_owned().await.ok(),
        _ => None,
    };
    league
        .answer(move |app, snapshot| {
            let _turn = turn;
            if address != Address::League {
                return snapshot.reply(address.path(), || make(app, snapshot, &address));
            }
            let (number, study) = snapshot.study();
            let make = || Ok(Reply::html(snapshot.pages.of_league(&study)));
            snapshot.reply(format!("study/{number}"), make)
        })
        .await
}

pub(super) async fn page_of_folder(State(app): State<Arc<App>>, uri: Uri) -> Answer {
    match address(&uri)? {
        Address::League => app.apart(|app| Ok(list_of_leagues(app.folder()?))).await,
        _ => shared_file(uri).await,
    }
}

pub(super) async fn shared_file(uri: Uri) -> Answer {
    shared(&address(&uri)?).ok_or_else(|| Refusal::missing("page"))
}

/// A league's links are relative to its folder.
pub(super) async fn add_slash(uri: Uri) -> impl IntoResponse {
    let slug = uri.path().rsplit('/').next().unwrap_or_default();
    let query = uri.query().map(|query| format!("?{query}")).unwrap_or_default();
    (StatusCode::FOUND, [(header::LOCATION, format!("./{slug}/{query}"))])
}

/// A query that means nothing to [`Address`] is ignored.
fn address(uri: &Uri) -> Answer<Address> {
    let parse = |whole: &str| Address::parse(whole.strip_prefix('/')?);
    let address = uri.path_and_query().and_then(|whole| parse(whole.as_str()));
    address.ok_or_else(|| Refusal::missing("page"))
}

fn shared(address: &Address) -> Option<Reply> {
    static SCRIPT: LazyLock<Reply> =
        LazyLock::new(|| Reply::new("text/javascript; charset=utf-8", SCRIPTS));
    static STYLE: LazyLock<Reply> = LazyLock::new(|| Reply::new("text/css; charset=utf-8", STYLES));
    match address {
        Address::Script => Some(SCRIPT.clone()),
        Address::Style => Some(STYLE.clone()),
        _ => None,
    }
}

fn make(app: &App, snapshot: &Snapshot, address: &Address) -> Answer {
    let (pages, trouble) = (&snapshot.pages, |error| app.trouble(error));
    Ok(Reply::html(match address {
        Address::Play => app.lobby()?.offer(&pages.report)?.page(&pages.title, &pages.site),
        Address::Match(id) => {
            let played = pages.find(*id).map_err(trouble)?;
            let played = played.ok_or_else(|| Refusal::missing("match"))?;
            pages.of_match(&played, &*snapshot.showing(&played).map_err(trouble)?)
        }
        _ => pages.at(address).map_err(trouble)?.ok_or_else(|| Refusal::missing("page"))?,
    }))
}

fn list_of_leagues(folder: &Folder) -> Reply {
    let way = |Entry { name, path, state, progress }| {
        let note = progress.map_or(state.to_owned(), |it| {
            let (stored, scheduled) = (grouped(it.stored), count(it.scheduled, "match", "matches"));
            format!("{} · {stored} of {scheduled} · {state}", it.game)
        });
        (name, note, path)
    };
    let ways = Vec::from_iter(folder.entries().map(way));
    let text = if ways.is_empty() { "There is none yet." } else { "The newest first." };
    let title = folder.title().unwrap_or("Leagues");
    Reply::html(Signpost { title, text, ways: &ways, root: "", is_live: true }.page())
}
