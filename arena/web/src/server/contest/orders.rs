//! The requests of the organiser.

use std::sync::Arc;

use arena_results::contest::{Order, team_names};
use axum::Form;
use axum::extract::State;
use axum::http::StatusCode;
use serde::Deserialize;

use super::Host;
use super::visitor::Organiser;
use crate::reply::{Answer, Refusal, Reply};

#[derive(Deserialize)]
pub(in crate::server) struct Request {
    order: Verb,
    /// A team, a list of teams or a time.
    #[serde(default)]
    value: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Verb {
    Invite,
    Reissue,
    Revoke,
    Remove,
    Pause,
    Resume,
    Deadline,
    JoinCode,
    NoJoinCode,
}

pub(in crate::server) async fn obey(
    State(host): State<Arc<Host>>,
    _: Organiser,
    Form(Request { order, value }): Form<Request>,
) -> Answer {
    let unreadable =
        |why| Refusal::new(StatusCode::BAD_REQUEST, format!("The list cannot be read: {why}."));
    let order = match order {
        Verb::Invite => Order::InviteMissing(team_names(&value).map_err(unreadable)?),
        Verb::Reissue => Order::Reissue(value),
        Verb::Revoke => Order::Revoke(value),
        Verb::Remove => Order::Remove(value),
        Verb::Pause => Order::Pause(true),
        Verb::Resume => Order::Pause(false),
        Verb::Deadline => Order::Deadline(value),
        Verb::JoinCode => Order::JoinCode(true),
        Verb::NoJoinCode => Order::JoinCode(false),
    };
    let obey = move |host: &Host| {
        host.write(|registry| registry.obey(&order, host.contest.spec.url.as_deref()))
    };
    Ok(Reply::json(&host.apart(obey).await?))
}
