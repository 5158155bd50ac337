//! Works through the queue of uploads.

use std::sync::atomic::Ordering;
use std::time::Duration;

use arena_results::contest::{Phase, Registry, Submission};

use super::shared::{News, Shared};
use super::version::{Builder, Tested};
use crate::context::MatchContext;
use crate::error::{Error, Result};
use crate::sync::lock;

const POLL: Duration = Duration::from_millis(50);

impl Shared<'_> {
    /// One of several threads, each of which has one team's upload at a time. It ends only when cancelled.
    pub(super) fn test_uploads(&self) -> Result<()> {
        loop {
            match self.persist(|| begin(&lock(&self.registry)))? {
                Some(submission) => self.test(&submission)?,
                None => self.engine.pause(POLL)?,
            }
        }
    }

    fn test(&self, submission: &Submission) -> Result<()> {
        let Tested { version, feedback, bytes } = self.persist(|| {
            let teams = lock(&self.versions).len();
            let context = MatchContext::new(
                &self.engine.silent(),
                &self.contest.game,
                teams.max(2),
                self.contest.limits,
            )?;
            self.testing.fetch_add(1, Ordering::Relaxed);
            let tested =
                Builder::new(self.contest, &context).and_then(|builder| builder.test(submission));
            self.testing.fetch_sub(1, Ordering::Relaxed);
            match tested {
                // Trying again would not help, and the error may tell the organiser's secrets.
                Err(error @ (Error::Input(_) | Error::Game(_))) => {
                    self.tell(News::Trouble(error));
                    let feedback =
                        "It could not be tested. The organiser's log says why.".to_owned();
                    Ok(Tested { version: None, feedback, bytes: 0 })
                }
                tested => tested,
            }
        })?;
        let has_passed = version.is_some();
        lock(&self.versions)
            .extend(version.map(|version| (submission.team.id, (submission.id, Some(version)))));
        self.persist(|| {
            Ok(lock(&self.registry).end_test(submission.id, has_passed, &feedback, bytes)?)
        })
    }
}

fn begin(registry: &Registry) -> Result<Option<Submission>> {
    let is_wanted = registry.has_pending()? && registry.status()?.phase != Phase::Paused;
    Ok(if is_wanted { registry.begin_test()? } else { None })
}
