//! Decides how long to wait for a service that is unavailable, and when to give up.

use std::time::{Duration, Instant};

use crate::limits::TimeLimit;

/// Each further wait of one move is twice as long.
const FIRST_WAIT: Duration = Duration::from_millis(250);
const LONGEST_WAIT: Duration = Duration::from_secs(30);

/// A service that has never answered more likely has another address.
const PATIENCE_AT_FIRST: Duration = Duration::from_secs(15);

/// A bot's answer that it cannot move now. It is no fault.
#[derive(Debug, thiserror::Error)]
#[error("{reason}")]
pub(crate) struct Unavailable {
    pub(crate) reason: String,
    pub(crate) retry_after: Option<Duration>,
    /// Whether waiting cannot help, as with a wrong key.
    pub(crate) is_lasting: bool,
}

/// The failures of one move, before the latest.
#[derive(Clone, Copy, Default)]
pub(super) struct Tries {
    count: u32,
    since: Option<Instant>,
}

impl Tries {
    pub(super) fn add(&mut self, now: Instant) {
        (self.count, self.since) = (self.count + 1, self.since.or(Some(now)));
    }
}

/// What is known of one service.
#[derive(Default)]
pub(super) struct Outages {
    has_answered: bool,
    /// The first failure since its latest answer.
    since: Option<Instant>,
    /// It has asked not to be called before this.
    pub(super) closed_until: Option<Instant>,
}

impl Outages {
    pub(super) fn note_answer(&mut self) {
        (self.has_answered, self.since) = (true, None);
    }

    /// How long a move waits after its `tries`. The error says why it gives up.
    pub(super) fn note_failure(
        &mut self,
        Unavailable { reason, retry_after, is_lasting }: &Unavailable,
        tries: Tries,
        (now, patience): (Instant, Duration),
    ) -> Result<Duration, String> {
        self.has_answered |= retry_after.is_some();
        let patience = if self.has_answered { patience } else { patience.min(PATIENCE_AT_FIRST) };
        // The service may fail one move for good while it answers others.
        let since = tries.since.unwrap_or(now).min(*self.since.get_or_insert(now));
        let left = patience.saturating_sub(now - since);
        let (asked, limit) = (retry_after.unwrap_or_default(), TimeLimit(patience));
        if *is_lasting {
            return Err(reason.clone());
        } else if left.is_zero() {
            return Err(format!("{reason}, and that has lasted {limit}"));
        } else if asked > left {
            let asked = TimeLimit(Duration::from_secs(asked.as_secs_f64().ceil() as u64));
            return Err(format!("{reason}, and it asks for a wait of {asked}"));
        }
        self.closed_until = self.closed_until.max(Some(now + asked));
        Ok(FIRST_WAIT
            .saturating_mul(1 << tries.count.min(16))
            .min(LONGEST_WAIT)
            .min(left)
            .max(asked))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The seconds of each wait for a service that stays down, and why they end.
    fn waits(mut outages: Outages, retry_after: Option<u64>) -> (Vec<f64>, String) {
        let retry_after = retry_after.map(Duration::from_secs);
        let down = Unavailable { reason: "down".into(), retry_after, is_lasting: false };
        let (mut now, mut waits) = (Instant::now(), Vec::new());
        let mut tries = Tries::default();
        loop {
            match outages.note_failure(&down, tries, (now, Duration::from_secs(100))) {
                Ok(wait) => {
                    tries.add(now);
                    waits.push(wait.as_secs_f64());
                    now += wait;
                }
                Err(why) => return (waits, why),
            }
            if outages.has_answered {
                // That of another move.
                outages.note_answer();
            }
        }
    }

    #[test]
    fn waits_double_until_the_patience_is_used_up() {
        let known = Outages { has_answered: true, ..Outages::default() };
        let expected = vec![0.25, 0.5, 1.0, 2.0, 4.0, 8.0, 16.0, 30.0, 30.0, 8.25];
        assert_eq!(waits(known, None), (expected, "down, and that has lasted 1m 40s".into()));
        assert_eq!(waits(Outages::default(), None).0.iter().sum::<f64>(), 15.0);
        let told = (vec![45.0, 45.0], "down, and it asks for a wait of 45s".into());
        assert_eq!(waits(Outages::default(), Some(45)), told);
    }
}
