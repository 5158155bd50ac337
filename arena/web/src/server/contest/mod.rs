//! A contest's site. It only reads and writes the registry; the engine sees to the rest.

pub(super) mod orders;
pub(super) mod pages;
pub(super) mod teams;
pub(super) mod visitor;

use std::num::NonZero;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use arena_engine::{Contest, Result};
use arena_results::contest::{self, Denial, Registry};
use axum::http::StatusCode;
use governor::clock::Clock;
use governor::{DefaultKeyedRateLimiter, Quota, RateLimiter};

use super::app::App;
use crate::lock;
use crate::reply::{Answer, Refusal, Reply};

/// Of all the teams that name themselves.
const JOINS_PER_HOUR: NonZero<u32> = NonZero::new(500).unwrap();

/// All that a contest's site shows.
pub struct ContestSite {
    /// The contest.
    pub contest: Arc<Contest>,
    /// A first bot in each language.
    pub starters: Vec<Download>,
    /// What the editor begins with.
    pub python_starter: String,
}

/// A zip that teams can download.
pub struct Download {
    /// The words of its link.
    pub title: String,
    /// Its file's name, which needs no escaping in an address.
    pub name: String,
    /// Its contents.
    pub bytes: Vec<u8>,
}

/// What the handlers of a contest share.
pub(super) struct Host {
    pub(super) app: Arc<App>,
    contest: Arc<Contest>,
    /// The labels of the staff's bots.
    staff: Vec<String>,
    /// With their titles and names.
    starters: Vec<(String, String, Reply)>,
    python_starter: String,
    cookie: String,
    /// They are two, so that no page waits while a change goes to the disk.
    reader: Mutex<Registry>,
    writer: Mutex<Registry>,
    uploads: Rate,
    challenges: Rate,
    joins: Rate,
}

impl Host {
    pub(super) fn new(
        ContestSite { contest, starters, python_starter }: ContestSite,
        app: App,
    ) -> Result<Self> {
        let (reader, writer) = (Registry::open(&contest.folder)?, Registry::open(&contest.folder)?);
        let zip = |it: Download| (it.title, it.name, Reply::new("application/zip", it.bytes));
        Ok(Self {
            app: app.into(),
            staff: contest.staff().map(|bot| bot.label.clone()).collect(),
            starters: starters.into_iter().map(zip).collect(),
            python_starter,
            cookie: format!("arena-{}", reader.status()?.mark),
            reader: reader.into(),
            writer: writer.into(),
            uploads: Rate::new(contest.spec.uploads_per_hour(), "uploads"),
            challenges: Rate::new(contest.spec.challenges_per_hour(), "challenges"),
            joins: Rate::new(JOINS_PER_HOUR, "new teams"),
            contest,
        })
    }

    /// Runs `work` on a thread that may wait.
    async fn apart<T: Send + 'static>(
        self: &Arc<Self>,
        work: impl FnOnce(&Self) -> Answer<T> + Send + 'static,
    ) -> Answer<T> {
        let host = self.clone();
        self.app.apart(move |_| work(&host)).await
    }

    fn read<T>(&self, read: impl FnOnce(&Registry) -> Result<T, contest::Error>) -> Answer<T> {
        read(&lock(&self.reader)).map_err(|error| self.refusal(error))
    }

    fn write<T>(&self, write: impl FnOnce(&Registry) -> Result<T, contest::Error>) -> Answer<T> {
        write(&lock(&self.writer)).map_err(|error| self.refusal(error))
    }

    fn refusal(&self, error: contest::Error) -> Refusal {
        let contest::Error::Denied(denial, mut reason) = error else {
            self.app.trouble(error.into());
            let reason =
                "The server cannot use its disk just now, so nothing was stored. Try again later.";
            return Refusal::new(StatusCode::SERVICE_UNAVAILABLE, reason);
        };
        let status = match denial {
            Denial::Invalid => StatusCode::BAD_REQUEST,
            Denial::Unknown => StatusCode::NOT_FOUND,
            Denial::Conflict => StatusCode::CONFLICT,
            Denial::OverLimit => StatusCode::TOO_MANY_REQUESTS,
        };
        reason.get_mut(..1).into_iter().for_each(str::make_ascii_uppercase);
        Refusal::new(status, reason + ".")
    }
}

/// How often each team may do one thing.
struct Rate {
    limiter: DefaultKeyedRateLimiter<i64>,
    limit: String,
}

impl Rate {
    fn new(per_hour: NonZero<u32>, things: &str) -> Self {
        Self {
            limiter: RateLimiter::keyed(Quota::per_hour(per_hour)),
            limit: format!("{per_hour} {things} an hour"),
        }
    }

    fn count(&self, team: i64) -> Answer<()> {
        self.limiter.check_key(&team).map_err(|until| {
            let wait = until.wait_time_from(self.limiter.clock().now()) + Duration::from_secs(1);
            let reason = format!("The limit is {}. Try again in {} s.", self.limit, wait.as_secs());
            Refusal::new(StatusCode::TOO_MANY_REQUESTS, reason)
        })
    }
}
