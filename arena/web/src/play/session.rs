//! One game: a thread that plays it, and the line between that and the person's requests.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::sync::Mutex;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::time::{Duration, Instant};

use arena_core::referee::Verdict;
use arena_core::scene::Scene;
use arena_core::text;
use arena_engine::{Cancel, Engine, Error, Result};
use hyper::StatusCode;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tokio::sync::{oneshot, watch};

use super::table::{Ending, Table};
use crate::lock;
use crate::server::{Refusal, Warn};

/// For one of the person's moves, and for the whole game.
const MOVE_TIME: Duration = Duration::from_secs(5 * 60);
const GAME_TIME: Duration = Duration::from_secs(60 * 60);
/// A request waits so long for news, and is then answered without.
const NEWS_TIME: Duration = Duration::from_secs(20);
/// An open page asks more often than this.
const SILENCE: Duration = Duration::from_secs(25);
/// Only the latest frames are kept.
const MOST_FRAMES: usize = 100;

#[derive(Serialize)]
struct Frame {
    said: String,
    scene: Scene,
}

/// What the person may do now.
#[derive(Serialize)]
pub(super) struct Turn {
    /// From 1, so that a move that is sent twice is not played twice.
    pub(super) number: u64,
    pub(super) actions: Vec<String>,
    pub(super) ranges: Vec<[String; 2]>,
    pub(super) is_cut: bool,
}

/// A person's answer to a [`Turn`].
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Move {
    turn: u64,
    action: String,
}

enum Message {
    Move(Move, oneshot::Sender<Result<(), Refusal>>),
    Leave,
}

#[derive(Default)]
struct State {
    frames: VecDeque<Frame>,
    /// The frames that there have been.
    next: usize,
    turns: u64,
    turn: Option<Turn>,
    /// The seats' results, or why there are none. It is set once the bots have gone.
    end: Option<Result<Value, &'static str>>,
}

/// The requests' end of the line.
pub(crate) struct Session {
    names: Vec<String>,
    seat: usize,
    state: watch::Receiver<State>,
    messages: SyncSender<Message>,
    cancel: Cancel,
    /// `None` once it has been told to stop.
    last_request: Mutex<Option<Instant>>,
}

impl Session {
    pub(super) fn start(table: Table, warn: Warn) -> Result<Self> {
        let ((publisher, state), (messages, inbox)) =
            (watch::channel(State::default()), mpsc::sync_channel(4));
        let (names, seat, cancel) = (table.names.clone(), table.seat.index(), Cancel::default());
        let engine = Engine::new(cancel.clone(), |_| {});
        let line = Line {
            state: publisher,
            inbox,
            said: RefCell::default(),
            deadline: Instant::now() + GAME_TIME,
        };
        let play = move || line.end(table.play(&engine, &line), &warn);
        std::thread::Builder::new()
            .spawn(play)
            .map_err(|why| Error::failure("start a game", why))?;
        Ok(Self {
            names,
            seat,
            state,
            messages,
            cancel,
            last_request: Mutex::new(Some(Instant::now())),
        })
    }

    /// Whether its thread has.
    pub(super) fn has_ended(&self) -> bool {
        self.state.has_changed().is_err() || self.state.borrow().end.is_some()
    }

    /// The frames from the number `from` on, as soon as there is one, a turn or an end.
    pub(crate) async fn news(&self, from: usize) -> Value {
        let has_news =
            |state: &State| state.next > from || state.turn.is_some() || state.end.is_some();
        let mut receiver = self.state.clone();
        let is_lost = matches!(
            tokio::time::timeout(NEWS_TIME, receiver.wait_for(has_news)).await,
            Ok(Err(_))
        );
        let State { frames, next, turn, end, .. } = &*self.state.borrow();
        let frames = Vec::from_iter(frames.iter().skip(from.saturating_sub(next - frames.len())));
        let error =
            end.as_ref().and_then(|end| end.as_ref().err().copied()).or(is_lost.then_some(FAILED));
        json!({
            "names": self.names, "seat": self.seat, "frames": frames, "next": next, "turn": turn,
            "results": end.as_ref().and_then(|end| end.as_ref().ok()), "error": error,
        })
    }

    pub(crate) async fn act(&self, chosen: Move) -> Result<(), Refusal> {
        let (answer, answered) = oneshot::channel();
        let is_due = self.state.borrow().turn.is_some();
        if !is_due || self.messages.try_send(Message::Move(chosen, answer)).is_err() {
            return Err(not_due());
        }
        answered.await.unwrap_or_else(|_| Err(not_due()))
    }

    pub(super) fn note_request(&self) {
        lock(&self.last_request).iter_mut().for_each(|last| *last = Instant::now());
    }

    /// Whether it goes on although its page seems to have been closed.
    pub(super) fn is_deserted(&self) -> bool {
        !self.has_ended() && lock(&self.last_request).is_some_and(|last| last.elapsed() > SILENCE)
    }

    pub(super) fn stop(&self) {
        *lock(&self.last_request) = None;
        self.cancel.cancel();
        self.messages.try_send(Message::Leave).ok();
    }

    /// Ends the game, and waits until its table is free.
    pub(crate) async fn leave(&self) {
        self.stop();
        let mut receiver = self.state.clone();
        tokio::time::timeout(NEWS_TIME, receiver.wait_for(|state| state.end.is_some())).await.ok();
    }
}

const FAILED: &str = "The game could not be played. The server's log says why.";

fn not_due() -> Refusal {
    Refusal::new(
        StatusCode::CONFLICT,
        "That move is not due. The game has gone on or ended; reload the page.",
    )
}

/// The game's end of the line.
pub(super) struct Line {
    state: watch::Sender<State>,
    inbox: Receiver<Message>,
    /// Since the last frame.
    said: RefCell<String>,
    deadline: Instant,
}

impl Line {
    pub(super) fn say(&self, lines: &str) {
        self.said.borrow_mut().extend([lines, "\n"]);
    }

    /// A scene with nothing new makes no frame, since that would tell that something hidden has happened.
    pub(super) fn show(&self, scene: Scene) -> Result<()> {
        self.state.send_if_modified(|state| {
            let said = self.said.take();
            let is_new =
                !said.is_empty() || state.frames.back().is_none_or(|last| last.scene != scene);
            if is_new {
                state.frames.drain(..usize::from(state.frames.len() == MOST_FRAMES));
                state.frames.push_back(Frame { said, scene });
                state.next += 1;
            }
            is_new
        });
        if Instant::now() < self.deadline { Ok(()) } else { Err(Error::Left) }
    }

    /// Sends what has been said since the last scene.
    fn flush(&self) -> Result<()> {
        let latest = self.state.borrow().frames.back().map(|frame| frame.scene.clone());
        self.show(latest.unwrap_or_default())
    }

    /// Waits for a move that `parse` accepts.
    pub(super) fn ask<T>(
        &self,
        turn: Turn,
        parse: impl Fn(&str) -> Result<T, String>,
    ) -> Result<T> {
        self.flush()?;
        let number = self.state.borrow().turns + 1;
        self.state.send_modify(|state| {
            (state.turns, state.turn) = (number, Some(Turn { number, ..turn }))
        });
        let deadline = self.deadline.min(Instant::now() + MOVE_TIME);
        loop {
            let (chosen, answer) = match self
                .inbox
                .recv_timeout(deadline.saturating_duration_since(Instant::now()))
            {
                Ok(Message::Move(chosen, answer)) if Instant::now() < deadline => (chosen, answer),
                Ok(Message::Move(..)) | Err(RecvTimeoutError::Timeout) => return Err(Error::Left),
                Ok(Message::Leave) | Err(RecvTimeoutError::Disconnected) => {
                    return Err(Error::Cancelled);
                }
            };
            let refusal = match parse(&chosen.action) {
                _ if chosen.turn != number => not_due(),
                Err(why) => Refusal::new(StatusCode::UNPROCESSABLE_ENTITY, why),
                Ok(action) => {
                    self.state.send_modify(|state| state.turn = None);
                    answer.send(Ok(())).ok();
                    return Ok(action);
                }
            };
            answer.send(Err(refusal)).ok();
        }
    }

    fn end(&self, outcome: Result<Verdict, Ending>, warn: &Warn) {
        self.flush().ok();
        let end = outcome.map(|verdict| results(&verdict)).map_err(|ending| match ending {
            Ending::WrongSide => "That bot does not play the other side. Choose another seat.",
            Ending::Error(Error::Cancelled) => "You have left the game.",
            Ending::Error(Error::Left) => {
                "Time is up: a move may take 5 minutes, and a game an hour."
            }
            Ending::Error(error) => {
                warn(format!("a game in the browser: {error}"));
                FAILED
            }
        });
        self.state.send_modify(|state| (state.turn, state.end) = (None, Some(end)));
    }
}

fn results(verdict: &Verdict) -> Value {
    let result = |seat: &arena_core::referee::SeatVerdict| {
        let payoff = seat.payoff.map(text::number).unwrap_or_default();
        json!({ "place": seat.place, "payoff": payoff, "has_forfeited": seat.fault.is_some() })
    };
    verdict.seats.iter().map(result).collect()
}
