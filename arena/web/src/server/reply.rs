//! Answers, and the headers that all of them have.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::Write;

use arena_results::report::{POLICY, Signpost};
use flate2::Compression;
use flate2::write::GzEncoder;
use http_body_util::Full;
use hyper::body::Bytes;
use hyper::header::{self, HeaderMap};
use hyper::{Response, StatusCode};
use serde::Serialize;

/// A smaller body is sent as it is.
const WORTH_PACKING: usize = 1400;

#[derive(Clone, Copy)]
pub(super) enum Kind {
    Html,
    Json,
    Script,
    Style,
}

impl Kind {
    fn media_type(self) -> &'static str {
        match self {
            Self::Html => "text/html; charset=utf-8",
            Self::Json => "application/json",
            Self::Script => "text/javascript; charset=utf-8",
            Self::Style => "text/css; charset=utf-8",
        }
    }
}

/// Why a request is not answered. The reason is shown to whoever sent it.
#[derive(Clone, Debug)]
pub(crate) struct Refusal {
    pub(super) status: StatusCode,
    reason: String,
}

impl Refusal {
    pub(crate) fn new(status: StatusCode, reason: impl Into<String>) -> Self {
        Self { status, reason: reason.into() }
    }

    pub(crate) fn missing(what: &str) -> Self {
        Self::new(StatusCode::NOT_FOUND, format!("There is no such {what}."))
    }

    pub(super) fn into_reply(self, is_json: bool) -> Reply {
        let reply = if is_json {
            Reply::json(&serde_json::json!({ "error": self.reason }))
        } else {
            let title = self.status.canonical_reason().unwrap_or_default();
            let ways = &[("To the first page".to_owned(), "/".to_owned())];
            Reply::new(Kind::Html, Signpost { title, text: &self.reason, ways }.page())
        };
        Reply { status: self.status, ..reply }
    }
}

/// An answer that can be sent many times.
#[derive(Clone)]
pub(super) struct Reply {
    status: StatusCode,
    kind: Kind,
    body: Bytes,
    packed: Option<Bytes>,
    tag: String,
    location: Option<String>,
}

impl Reply {
    pub(super) fn new(kind: Kind, body: String) -> Self {
        let mut hasher = DefaultHasher::new();
        body.hash(&mut hasher);
        let pack = || {
            let mut packer = GzEncoder::new(Vec::new(), Compression::fast());
            packer.write_all(body.as_bytes()).and_then(|()| packer.finish()).ok().map(Bytes::from)
        };
        let packed = (body.len() > WORTH_PACKING).then(pack).flatten();
        let tag = format!("W/\"{:x}\"", hasher.finish());
        Self { status: StatusCode::OK, kind, body: body.into(), packed, tag, location: None }
    }

    pub(super) fn json(value: &impl Serialize) -> Self {
        Self::new(Kind::Json, serde_json::to_string(value).expect("it is plain data") + "\n")
    }

    /// `location` must hold only what an address may.
    pub(super) fn redirect(location: String) -> Self {
        Self {
            status: StatusCode::FOUND,
            location: Some(location),
            ..Self::new(Kind::Html, String::new())
        }
    }

    pub(super) fn size(&self) -> usize {
        self.body.len() + self.packed.as_ref().map_or(0, Bytes::len)
    }

    /// The response to a request with these headers.
    pub(super) fn into_response(self, asked: &HeaderMap) -> Response<Full<Bytes>> {
        let items = |name| {
            let values = asked.get_all(name).into_iter().filter_map(|value| value.to_str().ok());
            values.flat_map(|value| value.split(',')).map(str::trim)
        };
        let mut response = Response::builder()
            .header(header::CONTENT_TYPE, self.kind.media_type())
            .header(header::CONTENT_SECURITY_POLICY, format!("{POLICY}; frame-ancestors 'none'"))
            .header(header::X_CONTENT_TYPE_OPTIONS, "nosniff")
            .header(header::REFERRER_POLICY, "same-origin")
            .header("cross-origin-resource-policy", "same-origin")
            .header(header::CACHE_CONTROL, "private, no-cache")
            .header(header::VARY, "Accept-Encoding")
            .header(header::ETAG, &self.tag)
            .status(self.status);
        if let Some(location) = self.location {
            response = response.header(header::LOCATION, location);
        }
        let is_known =
            self.status.is_success() && items(header::IF_NONE_MATCH).any(|tag| tag == self.tag);
        let packed =
            self.packed.filter(|_| items(header::ACCEPT_ENCODING).any(|name| name == "gzip"));
        let (response, body) = match packed {
            _ if is_known => (response.status(StatusCode::NOT_MODIFIED), Bytes::new()),
            Some(packed) => (response.header(header::CONTENT_ENCODING, "gzip"), packed),
            None => (response, self.body),
        };
        response.body(Full::new(body)).expect("the headers are our own")
    }
}
