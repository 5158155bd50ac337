//! What each request gets. `docs/reference/server.md` lists them.

use std::sync::{Arc, LazyLock, Mutex};
use std::time::Duration;

use arena_engine::Error;
use arena_results::MatchId;
use arena_results::report::{Address, SCRIPTS, STYLES, Signpost};
use http_body_util::{BodyExt, Full, Limited};
use hyper::body::{Body, Bytes, Incoming};
use hyper::http::request::Parts;
use hyper::{Method, Request, Response, StatusCode, header};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use tokio::sync::Semaphore;

use super::Warn;
use super::guard::Guard;
use super::league::{LiveLeague, Snapshot};
use super::leagues::{Folder, Leagues};
use super::reply::{Kind, Refusal, Reply};
use crate::lock;
use crate::play::Lobby;

const LONGEST_ADDRESS: usize = 2048;
const MOST_BODY_BYTES: usize = 4096;
const BODY_PATIENCE: Duration = Duration::from_secs(5);
/// Films that are made at once. A long one takes seconds, and other pages must not wait for those.
const MOST_FILMS: usize = 4;

type Answer<T = Reply> = Result<T, Refusal>;

pub(super) struct Routes {
    guard: Guard,
    leagues: Leagues,
    lobby: Option<Lobby>,
    films: Arc<Semaphore>,
    warn: Warn,
    /// So that a trouble that every request meets is told once.
    last_warning: Mutex<String>,
}

impl Routes {
    pub(super) fn new(guard: Guard, leagues: Leagues, lobby: Option<Lobby>, warn: Warn) -> Self {
        let films = Arc::new(Semaphore::new(MOST_FILMS));
        Self { guard, leagues, lobby, films, warn, last_warning: Mutex::default() }
    }

    pub(super) async fn answer(
        self: Arc<Self>,
        request: Request<Incoming>,
    ) -> Response<Full<Bytes>> {
        let admitted = self.guard.check(&request);
        let (head, body) = request.into_parts();
        let answer = match admitted {
            Ok(()) => self.route(&head, body).await,
            Err(refusal) => Err(refusal),
        };
        let is_json = head.uri.path().contains("/api/");
        answer.unwrap_or_else(|refusal| refusal.into_reply(is_json)).into_response(&head.headers)
    }

    async fn route(self: Arc<Self>, head: &Parts, body: Incoming) -> Answer {
        if head.uri.path_and_query().is_some_and(|it| it.as_str().len() > LONGEST_ADDRESS) {
            return Err(Refusal::new(StatusCode::URI_TOO_LONG, "The address is too long."));
        }
        if body.size_hint().lower() > MOST_BODY_BYTES as u64 {
            return Err(too_large());
        }
        // No address of ours has a character that needs escaping, so none is decoded.
        let whole = head.uri.path().strip_prefix('/').ok_or_else(|| Refusal::missing("page"))?;
        let within =
            whole.strip_prefix("leagues/").filter(|_| matches!(self.leagues, Leagues::Folder(_)));
        let (slug, path) = match within.map(|rest| rest.split_once('/')) {
            None => (None, whole),
            Some(Some((slug, path))) => (Some(slug.to_owned()), path),
            Some(None) => return Ok(Reply::redirect(format!("/{whole}/"))),
        };
        if let Some(rest) = path.strip_prefix("api/play") {
            return self.play(slug, rest, head, body).await;
        }
        if !matches!(head.method, Method::GET | Method::HEAD) {
            return Err(Refusal::new(StatusCode::METHOD_NOT_ALLOWED, "This can only be read."));
        }
        static SCRIPT: LazyLock<Reply> = LazyLock::new(|| Reply::new(Kind::Script, SCRIPTS.into()));
        static STYLE: LazyLock<Reply> = LazyLock::new(|| Reply::new(Kind::Style, STYLES.into()));
        let turn = match Address::parse(path) {
            Some(Address::Script) => return Ok(SCRIPT.clone()),
            Some(Address::Style) => return Ok(STYLE.clone()),
            Some(Address::Match(_)) => self.films.clone().acquire_owned().await.ok(),
            _ => None,
        };
        let path = path.to_owned();
        self.apart(move |routes| {
            let _turn = turn;
            routes.read(slug.as_deref(), &path)
        })
        .await
    }

    /// Runs `work` on a thread that may wait.
    async fn apart<T: Send + 'static>(
        self: &Arc<Self>,
        work: impl FnOnce(&Self) -> Answer<T> + Send + 'static,
    ) -> Answer<T> {
        let routes = self.clone();
        let done = tokio::task::spawn_blocking(move || work(&routes)).await;
        done.unwrap_or_else(|panic| Err(self.trouble(Error::failure("answer a request", panic))))
    }

    fn read(&self, slug: Option<&str>, path: &str) -> Answer {
        if let (Leagues::Folder(folder), None) = (&self.leagues, slug) {
            match (Address::parse(path), path) {
                (Some(Address::League), _) => return Ok(index(folder)),
                (_, "api/leagues") => {
                    let entry = |it: super::leagues::Entry| json!({ "name": it.name, "path": format!("leagues/{}/", it.slug) });
                    return Ok(Reply::json(&Value::from_iter(
                        folder.entries().into_iter().map(entry),
                    )));
                }
                (_, "api/standings") => {}
                _ => return Err(Refusal::missing("page")),
            }
        }
        let (league, snapshot) = self.league(slug)?;
        let make = || match path.strip_prefix("api/") {
            Some(rest) => self.json(&snapshot, rest),
            None => self.page(&league, &snapshot, path),
        };
        snapshot.replies.get(path.to_owned(), make, |answer| answer.as_ref().ok().map(Reply::size))
    }

    fn league(&self, slug: Option<&str>) -> Answer<(Arc<LiveLeague>, Arc<Snapshot>)> {
        let league = match &self.leagues {
            Leagues::One(league) => league.clone(),
            Leagues::Folder(folder) => {
                folder.league(slug).ok_or_else(|| Refusal::missing("league"))?
            }
        };
        let snapshot = league.snapshot().map_err(|error| match league.file.is_blank() {
            Ok(true) => {
                Refusal::new(StatusCode::SERVICE_UNAVAILABLE, "This league has not begun yet.")
            }
            _ => self.trouble(error),
        })?;
        Ok((league, snapshot))
    }

    fn page(&self, league: &LiveLeague, Snapshot { pages, .. }: &Snapshot, path: &str) -> Answer {
        let page = match Address::parse(path).ok_or_else(|| Refusal::missing("page"))? {
            Address::Play => {
                Ok(Some(self.lobby()?.offer(&pages.report)?.page(&pages.title, &pages.site)))
            }
            Address::Match(id) => {
                let played = pages.find(id).map_err(|error| self.trouble(error))?;
                let played = played.ok_or_else(|| Refusal::missing("match"))?;
                league
                    .showing(pages, &played)
                    .map(|showing| Some(pages.of_match(&played, &showing)))
            }
            address => pages.at(&address),
        };
        let page = page.map_err(|error| self.trouble(error))?;
        Ok(Reply::new(Kind::Html, page.ok_or_else(|| Refusal::missing("bot"))?))
    }

    fn json(&self, Snapshot { pages, shows_seed, .. }: &Snapshot, path: &str) -> Answer {
        let (report, trouble) = (&pages.report, |error| self.trouble(error));
        let id = |typed: &str| typed.parse::<MatchId>().map_err(|_| Refusal::missing("match"));
        let list = |first| {
            let (matches, next) = pages.list(first).map_err(trouble)?;
            let matches =
                Value::from_iter(matches.iter().map(|played| report.match_json(played, true)));
            Ok(json!({ "matches": matches, "next": next.map(|id| format!("from-{id}")) }))
        };
        let value = match path.split_once('/').unwrap_or((path, "")) {
            ("standings", "") => report.public_standings(*shows_seed),
            ("bots", "") => {
                let bots = report.names.iter().zip(&report.slugs);
                bots.map(|(name, slug)| json!({ "bot": name, "slug": slug })).collect()
            }
            ("bots", slug) => report.bot_json(slug).ok_or_else(|| Refusal::missing("bot"))?,
            ("matches", "") => list(None)?,
            ("matches", name) if let Some(first) = name.strip_prefix("from-") => {
                list(Some(id(first)?))?
            }
            ("matches", name) => {
                let id = id(name)?;
                let played =
                    pages.find(id).map_err(trouble)?.ok_or_else(|| Refusal::missing("match"))?;
                let recorded =
                    pages.file.read(|store| Ok(store.recorded(id..=id, 1)?)).map_err(trouble)?;
                report.match_json(&played, !recorded.is_empty())
            }
            _ => return Err(Refusal::missing("address")),
        };
        Ok(Reply::json(&value))
    }

    fn lobby(&self) -> Answer<&Lobby> {
        let closed = || {
            Refusal::new(
                StatusCode::NOT_FOUND,
                "No bot can be played here. The organiser allows that with --play.",
            )
        };
        self.lobby.as_ref().ok_or_else(closed)
    }

    async fn play(
        self: &Arc<Self>,
        slug: Option<String>,
        path: &str,
        head: &Parts,
        body: Incoming,
    ) -> Answer {
        let lobby = self.lobby()?;
        let value = match (&head.method, path.strip_prefix('/')) {
            (&Method::POST, None) if path.is_empty() => {
                let wish = read_json(head, body).await?;
                let start = move |routes: &Self| {
                    routes.lobby()?.start(&routes.league(slug.as_deref())?.1.pages.report, wish)
                };
                json!({ "game": self.apart(start).await? })
            }
            (&Method::GET, Some(id)) => {
                let from = head
                    .uri
                    .query()
                    .map_or(Some(0), |query| query.strip_prefix("from=")?.parse().ok());
                let from = from.ok_or_else(|| {
                    Refusal::new(StatusCode::BAD_REQUEST, "The only parameter is `from`, a number.")
                })?;
                lobby.session(id)?.news(from).await
            }
            (&Method::POST, Some(id)) => {
                lobby.session(id)?.act(read_json(head, body).await?).await?;
                json!({})
            }
            (&Method::DELETE, Some(id)) => {
                lobby.session(id)?.leave().await;
                json!({})
            }
            _ => return Err(Refusal::missing("address")),
        };
        Ok(Reply::json(&value))
    }

    /// An error may name a path, so only the organiser hears it.
    fn trouble(&self, error: Error) -> Refusal {
        let warning = error.to_string();
        if std::mem::replace(&mut *lock(&self.last_warning), warning.clone()) != warning {
            (self.warn)(warning);
        }
        Refusal::new(
            StatusCode::SERVICE_UNAVAILABLE,
            "The league cannot be read just now. The server's log says why.",
        )
    }
}

fn index(folder: &Folder) -> Reply {
    let ways = Vec::from_iter(
        folder.entries().into_iter().map(|it| (it.name, format!("leagues/{}/", it.slug))),
    );
    let text = if ways.is_empty() { "There is none yet." } else { "The newest first." };
    Reply::new(
        Kind::Html,
        Signpost { title: folder.title().unwrap_or("Leagues"), text, ways: &ways }.page(),
    )
}

fn too_large() -> Refusal {
    Refusal::new(
        StatusCode::PAYLOAD_TOO_LARGE,
        format!("A request may hold {MOST_BODY_BYTES} bytes."),
    )
}

/// A form on another site cannot send this media type.
async fn read_json<T: DeserializeOwned>(head: &Parts, body: Incoming) -> Answer<T> {
    let media_type = head.headers.get(header::CONTENT_TYPE).and_then(|value| value.to_str().ok());
    if media_type.and_then(|it| it.split(';').next()) != Some("application/json") {
        return Err(Refusal::new(StatusCode::UNSUPPORTED_MEDIA_TYPE, "Send application/json."));
    }
    let read =
        tokio::time::timeout(BODY_PATIENCE, Limited::new(body, MOST_BODY_BYTES).collect()).await;
    let read = read
        .map_err(|_| Refusal::new(StatusCode::REQUEST_TIMEOUT, "The request came too slowly."))?;
    serde_json::from_slice(&read.map_err(|_| too_large())?.to_bytes()).map_err(|why| {
        Refusal::new(StatusCode::BAD_REQUEST, format!("The request makes no sense: {why}."))
    })
}
