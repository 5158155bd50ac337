//! How a worker reaches an outside game's code.

use std::sync::Arc;

use arena_core::game_code::{Change, Detail, GameCode, GameProcess, Status};
use arena_core::look_ahead::Slot;
use arena_core::referee::Abort;
use arena_core::{OpenCode, Seat, Word};

use super::beacon::{Beacon, Call, Phase};
use super::inbox::Inbox;
use super::line_of_play::{self, Traced};
use super::link::Link;
use super::process::Supervision;
use super::protocol::{Reply, Request, WorkerConfig};
use crate::engine::{Cancel, Engine};
use crate::games::{self, Channel, GameAnswer, GameCall, GameSource, RemoteCode};
use crate::system::keeper;

/// For a worker that plays whole matches. It loads a library itself, and watches a program.
pub(super) fn for_matches(config: &WorkerConfig, beacon: &'static Beacon) -> OpenCode {
    let (open, phase) = match loaded_here(config) {
        Some(open) => (open, Phase::Game),
        None => {
            let engine = Engine::new(Cancel::default(), |_| {});
            let supervision = Supervision { engine, limits: config.limits, echoes: false };
            (games::supervised(&config.game, config.headcount, &supervision), Phase::Host)
        }
    };
    Arc::new(move || {
        let mut latest = beacon.series(phase, Seat::new(0));
        beacon.begin_next(&mut latest);
        Ok(Box::new(Marked { code: open()?, beacon, latest }))
    })
}

/// For the worker of one bot, which only looks ahead. It asks its supervisor, unless it has the library.
pub(super) fn for_one_bot(config: &WorkerConfig, link: &Arc<Link>) -> OpenCode {
    let (link, library) = (link.clone(), loaded_here(config));
    if library.is_some() {
        line_of_play::tell_at_the_end(&link);
    }
    Arc::new(move || match &library {
        Some(open) => Ok(Box::new(Traced::new(open()?))),
        None => Ok(RemoteCode::over(Supervisor { link: link.clone(), inbox: Inbox::default() })),
    })
}

fn loaded_here(WorkerConfig { game, headcount, .. }: &WorkerConfig) -> Option<OpenCode> {
    let GameSource::Library(code) = game.source()?.clone() else { return None };
    let (values, seats) = (game.revealed_values(), game.promises(*headcount)?.seats);
    Some(Arc::new(move || games::in_this_process(&code, &values, seats)))
}

/// Shows the steps of the real match on the beacon, so that their time is on no bot's clock.
struct Marked {
    code: Box<dyn GameCode>,
    beacon: &'static Beacon,
    latest: Call,
}

impl GameCode for Marked {
    fn change(&mut self, slot: Slot, change: &Change, status: &mut Status) -> Result<(), Abort> {
        if slot == Slot::PRESENT {
            self.beacon.begin_next(&mut self.latest);
        }
        self.code.change(slot, change, status)
    }

    fn copy(&mut self, into: Slot, from: Slot) -> Result<(), Abort> {
        self.code.copy(into, from)
    }

    fn view(&mut self, slot: Slot, seat: Option<Seat>, detail: Detail) -> Result<Vec<Word>, Abort> {
        self.code.view(slot, seat, detail)
    }

    fn show(&mut self, seat: Option<Seat>, detail: Detail) -> Result<Vec<Word>, Abort> {
        self.beacon.begin_next(&mut self.latest);
        self.code.show(seat, detail)
    }

    fn process(&mut self) -> Option<&mut dyn GameProcess> {
        self.code.process()
    }
}

struct Supervisor {
    link: Arc<Link>,
    inbox: Inbox,
}

impl Channel for Supervisor {
    fn call(&mut self, call: GameCall) -> Result<GameAnswer, Abort> {
        self.link.reply(&Reply::Asks(call));
        match self.link.request(&mut self.inbox) {
            Request::Answered(answer) => Ok(answer),
            _ => keeper::exit_now(0),
        }
    }
}
