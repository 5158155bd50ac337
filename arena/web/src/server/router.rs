//! Every address of the server. `docs/reference/server.md` describes them.
//!
//! A handler asks for what it needs by its arguments, such as a [`League`](super::app::League), and
//! fails with a [`Refusal`]. No link and no redirect begins with `/`, since a proxy may have put the
//! server under a path of its own.

use std::sync::Arc;

use axum::Router;
use axum::http::StatusCode;
use axum::routing::{get, post};

use super::app::App;
use super::guard::Guard;
use super::leagues::Leagues;
use super::reply::Refusal;
use super::{api, html, layers, playing};

/// Of a request to any address that takes no file.
const MOST_BODY_BYTES: usize = 4096;

pub(super) fn router(app: App, guard: Guard) -> Router {
    let routes = match app.leagues {
        Leagues::One(_) => of_league(),
        Leagues::Folder(_) => of_folder(),
    };
    let routes = layers::limit_bodies(routes, MOST_BODY_BYTES);
    layers::wrap(routes.with_state(Arc::new(app)), guard)
}

/// Which pages there are is for [`Address`](arena_results::report::Address) to say.
fn of_league() -> Router<Arc<App>> {
    Router::new()
        .route("/", get(html::page))
        .route("/{*address}", get(html::page))
        .route("/api/standings", get(api::standings))
        .route("/api/bots", get(api::bots))
        .route("/api/bots/", get(api::bots))
        .route("/api/bots/{name}", get(api::bot))
        .route("/api/matches", get(api::first_matches))
        .route("/api/matches/", get(api::first_matches))
        .route("/api/matches/{name}", get(api::matches))
        .method_not_allowed_fallback(only_read)
        .route("/api/play", post(playing::start))
        .route("/api/play/{name}", get(playing::news).post(playing::act).delete(playing::leave))
}

fn of_folder() -> Router<Arc<App>> {
    Router::new()
        .route("/", get(html::page_of_folder))
        .route("/{address}", get(html::page_of_folder))
        .route("/api/leagues", get(api::leagues))
        .route("/api/standings", get(api::standings))
        .route("/leagues/{league}", get(html::add_slash))
        .method_not_allowed_fallback(only_read)
        .nest("/leagues/{league}/", of_league())
}

async fn only_read() -> Refusal {
    Refusal::new(StatusCode::METHOD_NOT_ALLOWED, "This can only be read.")
}
