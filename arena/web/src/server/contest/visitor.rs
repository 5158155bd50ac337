//! Who has sent a request, and how they sign in and out.
//!
//! A browser keeps the token in a cookie, and every request is checked against the registry. So there is no
//! session that could outlive a token, or that a restart could end.

use std::sync::Arc;

use arena_results::contest::{Outcome, Team, User};
use axum::Form;
use axum::extract::{FromRequestParts, State};
use axum::http::header::{ORIGIN, REFERER};
use axum::http::request::Parts;
use axum::http::{HeaderMap, StatusCode, Uri};
use axum::response::IntoResponse;
use axum_extra::extract::cookie::{Cookie, CookieJar, SameSite};
use headers::authorization::Bearer;
use headers::{Authorization, HeaderMapExt};
use serde::Deserialize;
use serde_json::json;

use super::Host;
use crate::reply::{Answer, Refusal, Reply};

/// Whom the request's token stands for, if anybody.
pub(in crate::server) struct Visitor(pub(super) Option<User>);

/// A team. Anybody else is refused.
pub(in crate::server) struct Member(pub(super) Team);

/// Anybody else is refused.
pub(in crate::server) struct Organiser;

impl FromRequestParts<Arc<Host>> for Visitor {
    type Rejection = Refusal;

    async fn from_request_parts(head: &mut Parts, host: &Arc<Host>) -> Answer<Self> {
        let bearer =
            head.headers.typed_get::<Authorization<Bearer>>().map(|it| it.token().to_owned());
        // A browser says where each request that changes anything comes from, and the guard has checked that.
        let is_from_here = head.method.is_safe() || head.headers.contains_key(ORIGIN);
        let cookie = CookieJar::from_headers(&head.headers)
            .get(&host.cookie)
            .map(|it| it.value().to_owned());
        let Some(token) = bearer.or(cookie.filter(|_| is_from_here)) else { return Ok(Self(None)) };
        host.apart(move |host| host.read(|registry| registry.user(&token))).await.map(Self)
    }
}

impl FromRequestParts<Arc<Host>> for Member {
    type Rejection = Refusal;

    async fn from_request_parts(head: &mut Parts, host: &Arc<Host>) -> Answer<Self> {
        match Visitor::from_request_parts(head, host).await?.0.ok_or_else(unknown_token)? {
            User::Team(team) => Ok(Self(team)),
            User::Organiser => {
                Err(Refusal::new(StatusCode::FORBIDDEN, "This needs a team's token."))
            }
        }
    }
}

impl FromRequestParts<Arc<Host>> for Organiser {
    type Rejection = Refusal;

    async fn from_request_parts(head: &mut Parts, host: &Arc<Host>) -> Answer<Self> {
        match Visitor::from_request_parts(head, host).await?.0.ok_or_else(unknown_token)? {
            User::Organiser => Ok(Self),
            User::Team(_) => Err(Refusal::new(StatusCode::FORBIDDEN, "This is for the organiser.")),
        }
    }
}

fn unknown_token() -> Refusal {
    Refusal::new(
        StatusCode::UNAUTHORIZED,
        "This needs a valid token. If yours no longer works, ask the organiser.",
    )
}

#[derive(Deserialize)]
pub(in crate::server) struct SignIn {
    token: String,
}

#[derive(Deserialize)]
pub(in crate::server) struct Join {
    code: String,
    team: String,
}

pub(in crate::server) async fn sign_in(
    State(host): State<Arc<Host>>,
    headers: HeaderMap,
    Form(SignIn { token }): Form<SignIn>,
) -> Answer<impl IntoResponse> {
    // People paste the whole link too.
    let token = token.rsplit('#').next().unwrap_or_default().replace(char::is_whitespace, "");
    let jar = CookieJar::new().add(cookie(&host, &headers, token.clone()).permanent());
    host.apart(move |host| host.read(|registry| registry.user(&token)))
        .await?
        .ok_or_else(unknown_token)?;
    Ok((jar, Reply::json(&json!({}))))
}

pub(in crate::server) async fn sign_out(
    State(host): State<Arc<Host>>,
    headers: HeaderMap,
) -> impl IntoResponse {
    (
        CookieJar::new().add(cookie(&host, &headers, String::new()).removal()),
        Reply::json(&json!({})),
    )
}

pub(in crate::server) async fn join(
    State(host): State<Arc<Host>>,
    headers: HeaderMap,
    Form(Join { code, team }): Form<Join>,
) -> Answer<impl IntoResponse> {
    let join = move |host: &Host| {
        // A wrong code uses up nobody's turn.
        host.read(|registry| registry.require_join_code(&code))?;
        host.joins.count(0)?;
        host.write(|registry| {
            registry.join(&team, &registry.address(host.contest.spec.url.as_deref())?)
        })
    };
    let invitation = host.apart(join).await?;
    let jar = CookieJar::new().add(cookie(&host, &headers, invitation.token.clone()).permanent());
    Ok((jar, Reply::json(&Outcome { invitations: vec![invitation], join_code: None })))
}

/// It is sent only to the contest's own path, and only by HTTPS if it came by that.
fn cookie(host: &Host, headers: &HeaderMap, token: String) -> cookie::CookieBuilder<'static> {
    let header = |name| headers.get(name).and_then(|value| value.to_str().ok()).unwrap_or_default();
    // The page that has sent the form is in the contest's own folder, wherever a proxy has put that.
    let page = header(REFERER).parse::<Uri>().unwrap_or_default();
    let folder = page.path().rsplit_once('/').map_or("", |(folder, _)| folder);
    Cookie::build((host.cookie.clone(), token))
        .path(format!("{folder}/"))
        .http_only(true)
        .same_site(SameSite::Lax)
        .secure(header(ORIGIN).starts_with("https:"))
}
