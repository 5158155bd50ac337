//! Turns away requests that another site has made a browser send.

use std::net::IpAddr;

use axum::http::header::{HOST, ORIGIN};
use axum::http::uri::Authority;
use axum::http::{HeaderValue, Request, StatusCode, Uri};

use crate::reply::Refusal;

pub(super) struct Guard {
    is_loopback: bool,
    /// In lower case.
    names: Vec<String>,
    /// The one that a proxy has in front of this server.
    public: Option<Authority>,
}

impl Guard {
    pub(super) fn new(listens_on: IpAddr, names: &[String]) -> Self {
        let names =
            names.iter().map(|name| name.to_ascii_lowercase()).chain(["localhost".to_owned()]);
        Self { is_loopback: listens_on.is_loopback(), names: names.collect(), public: None }
    }

    /// Also answers for a proxy at this `address`, whichever host that names in its own requests.
    pub(super) fn behind(mut self, address: Option<&str>) -> Self {
        self.public = address.and_then(|it| it.parse::<Uri>().ok()?.into_parts().authority);
        self.names.extend(self.public.iter().map(|it| it.host().to_ascii_lowercase()));
        self
    }

    /// A site can point its own name at this machine, so only known names are answered. An address
    /// cannot be turned in that way. The port may be any, since a tunnel changes it.
    pub(super) fn check<B>(&self, request: &Request<B>) -> Result<(), Refusal> {
        let mut hosts = request.headers().get_all(HOST).iter();
        let host =
            hosts.next().filter(|_| hosts.next().is_none() && request.uri().authority().is_none());
        let host = host.and_then(|host| Authority::try_from(host.as_bytes()).ok());
        let Some(host) = host.filter(|host| !host.as_str().contains('@')) else {
            return Err(Refusal::new(
                StatusCode::BAD_REQUEST,
                "A request needs a path and one Host.",
            ));
        };
        let name = host.host().to_ascii_lowercase();
        let address = name.trim_matches(['[', ']']).parse::<IpAddr>();
        if !self.names.contains(&name)
            && !address.is_ok_and(|it| it.is_loopback() || !self.is_loopback)
        {
            let why = "This server does not answer to that name. Its organiser can add one with --allow-host.";
            return Err(Refusal::new(StatusCode::FORBIDDEN, why));
        }
        let is_own = |origin: &HeaderValue| {
            Uri::try_from(origin.as_bytes()).is_ok_and(|uri| {
                uri.scheme().is_some()
                    && uri
                        .authority()
                        .is_some_and(|it| *it == host || Some(it) == self.public.as_ref())
            })
        };
        if !request.headers().get_all(ORIGIN).iter().all(is_own) {
            return Err(Refusal::new(
                StatusCode::FORBIDDEN,
                "Another site may not send requests here.",
            ));
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn status(listens_on: &str, host: &str, origin: Option<&str>) -> u16 {
        let guard = Guard::new(listens_on.parse().unwrap(), &["Cup.Example".to_owned()]);
        let mut request = Request::get("/").header(HOST, host);
        request =
            origin.into_iter().fold(request, |request, origin| request.header(ORIGIN, origin));
        guard
            .check(&request.body(()).unwrap())
            .map_or_else(|refusal| refusal.status.as_u16(), |()| 200)
    }

    #[test]
    fn only_its_own_names_and_addresses_are_answered() {
        for host in ["localhost", "LOCALHOST:81", "127.0.0.1:8", "[::1]:8", "cup.example"] {
            assert_eq!(status("127.0.0.1", host, None), 200, "{host}");
        }
        for host in ["other.example", "localhost.other.example", "127.0.0.1.example", "192.0.2.1"] {
            assert_eq!(status("127.0.0.1", host, None), 403, "{host}");
        }
        assert_eq!(status("127.0.0.1", "other.example@localhost", None), 400);
        assert_eq!(status("0.0.0.0", "192.0.2.1:8", None), 200);
        assert_eq!(status("0.0.0.0", "other.example", None), 403);
    }

    #[test]
    fn an_origin_must_be_the_host() {
        assert_eq!(status("127.0.0.1", "localhost:8", Some("http://localhost:8")), 200);
        assert_eq!(status("127.0.0.1", "cup.example", Some("https://cup.example")), 200);
        for origin in ["null", "http://localhost:9", "http://other.example", "localhost:8", ""] {
            assert_eq!(status("127.0.0.1", "localhost:8", Some(origin)), 403, "{origin}");
        }
    }
}
