//! Answers and refusals.

use std::hash::{DefaultHasher, Hash, Hasher};

use arena_results::report::Signpost;
use axum::Extension;
use axum::body::Bytes;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use serde::Serialize;

pub(crate) type Answer<T = Reply> = Result<T, Refusal>;

/// Why a request is not answered. The reason is shown to whoever sent it.
#[derive(Clone, Debug)]
pub(crate) struct Refusal {
    pub(crate) status: StatusCode,
    reason: String,
}

impl Refusal {
    pub(crate) fn new(status: StatusCode, reason: impl Into<String>) -> Self {
        Self { status, reason: reason.into() }
    }

    pub(crate) fn missing(what: &str) -> Self {
        Self::new(StatusCode::NOT_FOUND, format!("There is no such {what}."))
    }

    /// One of which only the status is known.
    pub(crate) fn of(status: StatusCode) -> Self {
        let reason = match status {
            StatusCode::NOT_FOUND => return Self::missing("page"),
            StatusCode::METHOD_NOT_ALLOWED => "This address does not take that method.",
            StatusCode::REQUEST_TIMEOUT => "The request came too slowly.",
            StatusCode::PAYLOAD_TOO_LARGE => "The request is too large.",
            StatusCode::UNSUPPORTED_MEDIA_TYPE => {
                "This address does not take that type of content."
            }
            _ => "The request makes no sense.",
        };
        Self::new(status, reason)
    }

    /// What is shown to a request for `path`.
    pub(crate) fn explained_at(&self, path: &str) -> Reply {
        if path.contains("/api/") {
            return Reply::json(&serde_json::json!({ "error": self.reason }));
        }
        let root = format!("./{}", "../".repeat(path.matches('/').skip(1).count()));
        let signpost = Signpost {
            title: self.status.canonical_reason().unwrap_or_default(),
            text: &self.reason,
            ways: &[("To the first page".to_owned(), String::new(), root.clone())],
            root: &root,
            is_live: false,
        };
        Reply::html(signpost.page())
    }
}

/// Its body depends on the address, so a layer adds that.
impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        let way_in = (self.status == StatusCode::UNAUTHORIZED)
            .then_some([(header::WWW_AUTHENTICATE, "Bearer")]);
        (self.status, way_in, Extension(self)).into_response()
    }
}

/// An answer that can be sent many times.
#[derive(Clone)]
pub(crate) struct Reply {
    media_type: &'static str,
    body: Bytes,
    tag: u64,
}

impl Reply {
    pub(crate) fn new(media_type: &'static str, body: impl Into<Bytes>) -> Self {
        let body = body.into();
        let mut hasher = DefaultHasher::new();
        body.hash(&mut hasher);
        Self { media_type, body, tag: hasher.finish() }
    }

    pub(crate) fn html(page: String) -> Self {
        Self::new("text/html; charset=utf-8", page)
    }

    pub(crate) fn json(value: &impl Serialize) -> Self {
        let text = serde_json::to_string(value).expect("it is plain data");
        Self::new("application/json", text + "\n")
    }

    pub(crate) fn size(&self) -> usize {
        self.body.len()
    }
}

impl IntoResponse for Reply {
    fn into_response(self) -> Response {
        // The tag is weak, since the body may yet be compressed.
        let tag = format!("W/\"{:x}\"", self.tag);
        ([(header::CONTENT_TYPE, self.media_type), (header::ETAG, &tag)], self.body).into_response()
    }
}
