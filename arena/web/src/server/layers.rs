//! What is done to every request and answer, whatever its address.

use std::sync::Arc;
use std::time::Duration;

use arena_results::report::POLICY;
use axum::Router;
use axum::body::Body;
use axum::extract::{DefaultBodyLimit, Request, State};
use axum::http::{HeaderName, HeaderValue, StatusCode, header};
use axum::middleware::{Next, from_fn, from_fn_with_state};
use axum::response::{IntoResponse, Response};
use headers::{ETag, HeaderMapExt, IfNoneMatch};
use tower_http::CompressionLevel;
use tower_http::compression::CompressionLayer;
use tower_http::compression::predicate::SizeAbove;
use tower_http::limit::RequestBodyLimitLayer;
use tower_http::set_header::SetResponseHeaderLayer;
use tower_http::timeout::RequestBodyDeadlineLayer;

use super::guard::Guard;
use crate::reply::{Answer, Refusal};

const LONGEST_ADDRESS: usize = 2048;
const BODY_PATIENCE: Duration = Duration::from_secs(5);
/// A smaller body is sent as it is.
const WORTH_PACKING: u64 = 1400;

/// Limits the bodies of the routes that `routes` has so far. Those that are added later need their own.
pub(super) fn limit_bodies<S>(routes: Router<S>, most_bytes: usize) -> Router<S>
where
    S: Clone + Send + Sync + 'static,
{
    routes
        .layer(DefaultBodyLimit::disable())
        .layer(RequestBodyLimitLayer::new(most_bytes))
        .layer(RequestBodyDeadlineLayer::new(BODY_PATIENCE))
}

/// A request meets the last layer first.
pub(super) fn wrap(routes: Router, guard: Guard) -> Router {
    let mut routes = routes
        .layer(from_fn(spare_known))
        .layer(from_fn_with_state(Arc::new(guard), admit))
        .layer(from_fn(explain));
    for (name, value) in [
        (header::CONTENT_SECURITY_POLICY, &*format!("{POLICY}; frame-ancestors 'none'")),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::REFERRER_POLICY, "same-origin"),
        (HeaderName::from_static("cross-origin-resource-policy"), "same-origin"),
        (header::CACHE_CONTROL, "private, no-cache"),
        (header::VARY, "Accept-Encoding"),
    ] {
        let value = HeaderValue::from_str(value).expect("it is plain text");
        routes = routes.layer(SetResponseHeaderLayer::if_not_present(name, value));
    }
    let packing = CompressionLayer::new().quality(CompressionLevel::Fastest);
    routes.layer(packing.compress_when(SizeAbove::new(WORTH_PACKING)))
}

async fn admit(State(guard): State<Arc<Guard>>, request: Request, next: Next) -> Answer<Response> {
    guard.check(&request)?;
    if request.uri().path_and_query().is_some_and(|it| it.as_str().len() > LONGEST_ADDRESS) {
        return Err(Refusal::new(StatusCode::URI_TOO_LONG, "The address is too long."));
    }
    Ok(next.run(request).await)
}

/// Gives every error the form that its address promises, also one of the libraries'.
async fn explain(request: Request, next: Next) -> Response {
    let address = request.uri().clone();
    let response = next.run(request).await;
    if !response.status().is_client_error() && !response.status().is_server_error() {
        return response;
    }
    let (mut head, _) = response.into_parts();
    let refusal = head.extensions.remove().unwrap_or_else(|| Refusal::of(head.status));
    head.headers.remove(header::CONTENT_LENGTH);
    head.headers.remove(header::CONTENT_TYPE);
    (head, refusal.explained_at(address.path())).into_response()
}

/// Leaves out a body that the client has. tower-http does that only for files.
async fn spare_known(request: Request, next: Next) -> Response {
    let known = request.headers().typed_get::<IfNoneMatch>();
    let known = known.filter(|_| request.method().is_safe());
    let mut response = next.run(request).await;
    if let (Some(known), Some(tag)) = (known, response.headers().typed_get::<ETag>())
        && response.status().is_success()
        && !known.precondition_passes(&tag)
    {
        *response.status_mut() = StatusCode::NOT_MODIFIED;
        *response.body_mut() = Body::empty();
        response.headers_mut().remove(header::CONTENT_LENGTH);
    }
    response
}
