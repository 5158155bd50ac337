//! `arena serve` and a contest's site: the pages and the JSON of leagues, over HTTP.
//!
//! One thread keeps the connections. Whatever reads a file or makes a page runs on others.
//! `router.rs` has every address.

mod activity;
mod api;
mod app;
mod cache;
mod contest;
mod guard;
mod html;
mod layers;
mod league;
mod leagues;
mod playing;
mod router;
mod studies;

use std::convert::Infallible;
use std::net::{SocketAddr, TcpListener};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use arena_engine::{Error, Result};
use axum::Router;
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::sync::Semaphore;

use self::app::App;
use self::contest::Host;
pub use self::contest::{ContestSite, Download};
use self::guard::Guard;
use self::leagues::Leagues;
use crate::play::{Lobby, PlaySpec};
use crate::{Presentation, Warn};

const MOST_CONNECTIONS: usize = 1000;
/// Of a request's line and headers.
const MOST_HEAD_BYTES: usize = 16 << 10;
/// For the head of a request, and so also for a connection that is idle.
const PATIENCE: Duration = Duration::from_secs(10);
/// After this a connection ends with its present answer, and `GRACE` later in any case, so that a
/// client that stops reading does not keep its place.
const LIFETIME: Duration = Duration::from_secs(60);
const GRACE: Duration = Duration::from_secs(60);
const MOST_THREADS: usize = 16;

/// What to serve, and to whom.
#[derive(Clone, Debug)]
pub struct ServerSpec {
    /// A league's file, or a folder of them.
    pub source: PathBuf,
    /// Where to listen.
    pub address: SocketAddr,
    /// The names by which it may be reached, beside `localhost` and its addresses.
    pub hosts: Vec<String>,
    /// How leagues are shown.
    pub presentation: Presentation,
    /// Without this, no bot is run.
    pub play: Option<PlaySpec>,
}

/// A server that has its port.
pub struct Server {
    listener: TcpListener,
    address: SocketAddr,
    router: Router,
}

impl Server {
    /// Takes the port. If the source is one league, it reads that, and tries the bots that may be
    /// played. `warn` hears of later troubles.
    pub fn bind(spec: ServerSpec, warn: impl Fn(String) + Send + Sync + 'static) -> Result<Self> {
        let warn: Warn = Arc::new(warn);
        let leagues = Leagues::new(&spec.source, spec.presentation, spec.play.is_some())?;
        let only = leagues.read_only_one()?;
        let (address, listener) = listen(spec.address)?;
        let lobby = spec
            .play
            .map(|play| Lobby::new(play, only.as_ref().map(|it| &it.pages.report), warn.clone()));
        let app = App::new(leagues, lobby.transpose()?, warn);
        let router = layers::wrap(router::of_leagues(app), Guard::new(address.ip(), &spec.hosts));
        Ok(Self { listener, address, router })
    }

    /// The same for a contest, whose ladder must be there. `hosts` are as in a [`ServerSpec`].
    pub fn bind_contest(
        site: ContestSite,
        (address, hosts): (SocketAddr, &[String]),
        warn: impl Fn(String) + Send + Sync + 'static,
    ) -> Result<Self> {
        let (warn, contest): (Warn, _) = (Arc::new(warn), &site.contest);
        let (address, listener) = listen(address)?;
        let guard = Guard::new(address.ip(), hosts).behind(contest.spec.url.as_deref());
        let app = App::new(
            Leagues::of_contest(contest),
            Some(Lobby::of_staff(contest.staff(), warn.clone())),
            warn,
        );
        let router = layers::wrap(router::of_contest(Host::new(site, app)?), guard);
        Ok(Self { listener, address, router })
    }

    /// Where it listens.
    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// Answers requests until the process ends.
    pub fn run(self) -> Result<Infallible> {
        let mut builder = tokio::runtime::Builder::new_current_thread();
        let runtime = builder.enable_all().max_blocking_threads(MOST_THREADS).build();
        runtime
            .and_then(|runtime| runtime.block_on(self.accept()))
            .map_err(|why| Error::failure("serve", why))
    }

    /// `axum::serve` has no limit on the connections, their time or their heads.
    async fn accept(self) -> std::io::Result<Infallible> {
        let listener = tokio::net::TcpListener::from_std(self.listener)?;
        let places = Arc::new(Semaphore::new(MOST_CONNECTIONS));
        loop {
            let place = places.clone().acquire_owned().await;
            let Ok((stream, _)) = listener.accept().await else {
                // As when descriptors are short, which passes.
                tokio::time::sleep(Duration::from_millis(50)).await;
                continue;
            };
            stream.set_nodelay(true).ok();
            let router = self.router.clone();
            tokio::spawn(async move {
                converse(stream, router).await;
                drop(place);
            });
        }
    }
}

fn listen(address: SocketAddr) -> Result<(SocketAddr, TcpListener)> {
    let listen = || {
        let listener = TcpListener::bind(address)?;
        listener.set_nonblocking(true)?;
        Ok((listener.local_addr()?, listener))
    };
    listen().map_err(|why: std::io::Error| {
        Error::input(format!("cannot listen on {address}: {why}; choose with --port and --listen"))
    })
}

async fn converse(stream: tokio::net::TcpStream, router: Router) {
    let service = TowerToHyperService::new(router);
    let mut builder = http1::Builder::new();
    builder.timer(TokioTimer::new()).header_read_timeout(PATIENCE).max_buf_size(MOST_HEAD_BYTES);
    let mut connection = std::pin::pin!(builder.serve_connection(TokioIo::new(stream), service));
    if tokio::time::timeout(LIFETIME, connection.as_mut()).await.is_err() {
        connection.as_mut().graceful_shutdown();
        tokio::time::timeout(GRACE, connection).await.ok();
    }
}
