//! What all handlers share, and how one gets at the league that its address names.

use std::sync::{Arc, Mutex};
use std::time::UNIX_EPOCH;

use arena_engine::Error;
use axum::extract::{FromRequestParts, Path};
use axum::http::StatusCode;
use axum::http::request::Parts;
use axum::response::{IntoResponse, Response};
use serde::Deserialize;
use tokio::sync::Semaphore;

use super::activity::Activity;
use super::league::Snapshot;
use super::leagues::{Folder, Leagues};
use crate::play::Lobby;
use crate::reply::{Answer, Refusal};
use crate::{Warn, lock};

/// Films that are made at once. A long one takes seconds, and other pages must not wait for those.
const MOST_FILMS: usize = 4;

pub(super) struct App {
    pub(super) leagues: Leagues,
    pub(super) films: Arc<Semaphore>,
    lobby: Option<Lobby>,
    warn: Warn,
    /// So that a trouble that every request meets is told once.
    last_warning: Mutex<String>,
}

impl App {
    pub(super) fn new(leagues: Leagues, lobby: Option<Lobby>, warn: Warn) -> Self {
        let films = Arc::new(Semaphore::new(MOST_FILMS));
        Self { leagues, films, lobby, warn, last_warning: Mutex::default() }
    }

    /// Runs `work` on a thread that may wait.
    pub(super) async fn apart<T: Send + 'static>(
        self: &Arc<Self>,
        work: impl FnOnce(&Self) -> Answer<T> + Send + 'static,
    ) -> Answer<T> {
        let app = self.clone();
        let done = tokio::task::spawn_blocking(move || work(&app)).await;
        done.unwrap_or_else(|panic| Err(self.trouble(Error::failure("answer a request", panic))))
    }

    pub(super) fn folder(&self) -> Answer<&Folder> {
        match &self.leagues {
            Leagues::Folder(folder) => Ok(folder),
            _ => Err(Refusal::missing("page")),
        }
    }

    pub(super) fn lobby(&self) -> Answer<&Lobby> {
        let closed = "No bot can be played here. The organiser allows that with --play.";
        self.lobby.as_ref().ok_or_else(|| Refusal::new(StatusCode::NOT_FOUND, closed))
    }

    /// An error may name a path, so only the organiser hears it.
    pub(super) fn trouble(&self, error: Error) -> Refusal {
        let warning = error.to_string();
        if std::mem::replace(&mut *lock(&self.last_warning), warning.clone()) != warning {
            (self.warn)(warning);
        }
        Refusal::new(
            StatusCode::SERVICE_UNAVAILABLE,
            "The league cannot be read just now. The server's log says why.",
        )
    }

    pub(super) fn snapshot(&self, slug: Option<&str>) -> Answer<(Arc<Snapshot>, Activity)> {
        let league = self.leagues.find(slug).ok_or_else(|| Refusal::missing("league"))?;
        league.snapshot().map_err(|error| match league.file.is_blank() {
            Ok(true) => {
                Refusal::new(StatusCode::SERVICE_UNAVAILABLE, "This league has not begun yet.")
            }
            _ => self.trouble(error),
        })
    }
}

/// The part `{name}` of an address.
#[derive(Deserialize)]
pub(super) struct Named {
    pub(super) name: String,
}

/// The league that the part `{league}` of an address names, or else the only or the newest one.
pub(super) struct League {
    pub(super) app: Arc<App>,
    slug: Option<String>,
}

impl FromRequestParts<Arc<App>> for League {
    type Rejection = Refusal;

    async fn from_request_parts(head: &mut Parts, app: &Arc<App>) -> Answer<Self> {
        #[derive(Deserialize)]
        struct Slug {
            league: Option<String>,
        }
        let path = Path::<Slug>::from_request_parts(head, app).await;
        let slug = path.map_err(|_| Refusal::missing("page"))?.0.league;
        Ok(Self { app: app.clone(), slug })
    }
}

impl League {
    /// Answers from the league as it is now, on a thread that may wait. Two headers tell whether it
    /// is being played, which a page learns in that way even when it has not changed.
    pub(super) async fn answer(
        self,
        make: impl FnOnce(&App, &Arc<Snapshot>) -> Answer + Send + 'static,
    ) -> Answer<Response> {
        let Self { app, slug } = self;
        app.apart(move |app| {
            let (snapshot, activity) = app.snapshot(slug.as_deref())?;
            let state = activity.state(snapshot.pages.report.is_finished());
            let changed = activity.changed().duration_since(UNIX_EPOCH).unwrap_or_default();
            let changed = changed.as_secs().to_string();
            let headers = [("arena-state", state), ("arena-changed", &changed)];
            Ok((headers, make(app, &snapshot)?).into_response())
        })
        .await
    }
}
