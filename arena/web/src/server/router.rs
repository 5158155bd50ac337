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
use super::contest::{Host, orders, pages, teams, visitor};
use super::leagues::Leagues;
use super::{api, html, layers, playing};
use crate::reply::Refusal;

/// Of a request to any address that takes no file.
const MOST_BODY_BYTES: usize = 4096;

/// Of one that may hold a list of teams.
const MOST_ORDER_BYTES: usize = 1 << 20;

pub(super) fn of_leagues(app: App) -> Router {
    let routes = if matches!(app.leagues, Leagues::One(_)) { of_league() } else { of_folder() };
    layers::limit_bodies(routes, MOST_BODY_BYTES).with_state(Arc::new(app))
}

/// Who may ask for what is said by each handler's arguments.
pub(super) fn of_contest(host: Host) -> Router {
    let leagues = Router::new()
        .route("/{address}", get(html::shared_file))
        .route("/api/standings", get(api::standings))
        .route("/leagues/{league}", get(html::add_slash))
        .method_not_allowed_fallback(only_read)
        .nest("/leagues/{league}/", of_league())
        .with_state(host.app.clone());
    let small = Router::new()
        .route("/", get(pages::front))
        .route("/starters/{name}", get(pages::starter))
        .route("/sign-in", get(pages::sign_in))
        .route("/team", get(pages::team))
        .route("/edit", get(pages::editor))
        .route("/organiser", get(pages::organiser))
        .route("/api/contest", get(pages::status))
        .route("/api/sign-in", post(visitor::sign_in))
        .route("/api/sign-out", post(visitor::sign_out))
        .route("/api/join", post(visitor::join))
        .route("/api/submissions", get(teams::submissions))
        .route("/api/submissions/{name}", get(teams::submission))
        .route("/api/submissions/{name}/restore", post(teams::restore))
        .route("/api/challenges", post(teams::challenge))
        .route("/api/challenges/{name}", get(teams::challenge_news))
        .merge(leagues);
    let orders = Router::new().route("/api/orders", post(orders::obey));
    layers::limit_bodies(small, MOST_BODY_BYTES)
        .merge(layers::limit_bodies(orders, MOST_ORDER_BYTES))
        .route("/api/submissions", post(teams::upload))
        .with_state(Arc::new(host))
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
    Refusal::new(StatusCode::METHOD_NOT_ALLOWED, "This address can only be read.")
}
