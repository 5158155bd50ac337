//! A worker's way to its supervisor.

use std::fs::File;
use std::io::{ErrorKind, Write};

use super::inbox::{self, Inbox};
use super::protocol::{Reply, Request};
use crate::system::{Mailbox, keeper};

/// The worker ends as soon as that way is lost.
pub(super) struct Link {
    pub(super) requests: File,
    pub(super) replies: File,
    pub(super) mailbox: Option<Mailbox>,
}

impl Link {
    /// Waits for the next one. `inbox` keeps what has come of it.
    pub(super) fn request(&self, inbox: &mut Inbox) -> Request<'static> {
        loop {
            match inbox.take(u32::MAX) {
                Ok(Some(request)) => return request,
                Ok(None) => match inbox.fill(&mut &self.requests) {
                    Err(error) if error.kind() != ErrorKind::Interrupted => keeper::exit_now(0),
                    _ => {}
                },
                Err(_) => keeper::exit_now(0),
            }
        }
    }

    pub(super) fn reply(&self, reply: &Reply) {
        let sent = inbox::frame(reply).and_then(|frame| match &self.mailbox {
            Some(mailbox) if mailbox.post(&frame) => Ok(()),
            _ => (&self.replies).write_all(&frame),
        });
        sent.unwrap_or_else(|_| keeper::exit_now(0));
    }

    /// The pipe of the replies. The next reply goes down it too, so that it overtakes nothing.
    pub(super) fn pipe(&self) -> &File {
        self.mailbox.iter().for_each(|mailbox| mailbox.set_open(false));
        &self.replies
    }
}
