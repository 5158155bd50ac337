//! One game: a thread that plays it, and the line between that and the person's requests.

use std::cell::RefCell;
use std::collections::{BTreeMap, VecDeque};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::{Duration, Instant};

use arena_core::scene::Scene;
use arena_engine::{Cancel, Engine, Error, Result};
use hyper::StatusCode;
use serde::{Deserialize, Serialize, Serializer};
use serde_json::{Value, json};
use tokio::sync::{oneshot, watch};

use super::ending::{Cutoff, Ending, FAILED, GAME_TIME, MOVE_TIME, SeatResult};
use crate::reply::Refusal;
use crate::{Warn, lock};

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
pub(super) struct Choices {
    pub(super) actions: Vec<String>,
    /// Better words for some of the actions, by their names.
    pub(super) labels: BTreeMap<String, String>,
    pub(super) ranges: Vec<[String; 2]>,
    pub(super) is_cut: bool,
    /// The part of the move that they are for, if it has parts.
    pub(super) part: Option<PartOfMove>,
}

#[derive(Serialize)]
pub(super) struct PartOfMove {
    pub(super) name: String,
    /// From 1.
    pub(super) number: usize,
    pub(super) count: usize,
}

#[derive(Serialize)]
struct Turn {
    /// From 1, so that a move that is sent twice is not played twice.
    number: u64,
    #[serde(flatten)]
    choices: Choices,
    #[serde(rename = "seconds_left", serialize_with = "seconds_until")]
    deadline: Instant,
}

fn seconds_until<S: Serializer>(deadline: &Instant, out: S) -> Result<S::Ok, S::Error> {
    out.serialize_u64(deadline.saturating_duration_since(Instant::now()).as_secs())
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
    /// Wakes the game, which has been cut off.
    Stop,
}

#[derive(Default)]
struct State {
    frames: VecDeque<Frame>,
    /// The frames that there have been.
    next: usize,
    turns: u64,
    turn: Option<Turn>,
    /// The seats' results, or why there are none. It is set once the bots have gone.
    end: Option<Result<Vec<SeatResult>, &'static str>>,
}

/// The requests' end of the line.
pub(crate) struct Session {
    names: Vec<String>,
    seat: usize,
    state: watch::Receiver<State>,
    messages: SyncSender<Message>,
    cancel: Cancel,
    cutoff: Arc<OnceLock<Cutoff>>,
    last_request: Mutex<Instant>,
}

impl Session {
    /// Has a thread `play` the game, in which the person has `seat`.
    pub(super) fn start(
        names: Vec<String>,
        seat: usize,
        play: impl FnOnce(&Engine, &Line) -> Result<Vec<SeatResult>, Ending> + Send + 'static,
        warn: Warn,
    ) -> Result<Self> {
        let (session, line) = Self::connect(names, seat);
        let engine = Engine::new(session.cancel.clone(), |_| {});
        let play = move || line.end(play(&engine, &line), &warn);
        std::thread::Builder::new()
            .spawn(play)
            .map_err(|why| Error::failure("start a game", why))?;
        Ok(session)
    }

    fn connect(names: Vec<String>, seat: usize) -> (Self, Line) {
        let ((publisher, state), (messages, inbox)) =
            (watch::channel(State::default()), mpsc::sync_channel(4));
        let (cutoff, cancel, now) = (Arc::new(OnceLock::new()), Cancel::default(), Instant::now());
        let line = Line {
            state: publisher,
            inbox,
            said: RefCell::default(),
            cutoff: cutoff.clone(),
            move_time: MOVE_TIME,
            deadline: now + GAME_TIME,
        };
        (Self { names, seat, state, messages, cancel, cutoff, last_request: Mutex::new(now) }, line)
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
        *lock(&self.last_request) = Instant::now();
    }

    /// Whether it goes on although its page seems to have been closed.
    pub(super) fn is_deserted(&self) -> bool {
        !self.has_ended()
            && self.cutoff.get().is_none()
            && lock(&self.last_request).elapsed() > SILENCE
    }

    pub(super) fn stop(&self, why: Cutoff) {
        self.cutoff.get_or_init(|| why);
        self.cancel.cancel();
        self.messages.try_send(Message::Stop).ok();
    }

    /// Ends the game, and waits until its table is free.
    pub(crate) async fn leave(&self) {
        self.stop(Cutoff::Left);
        let mut receiver = self.state.clone();
        tokio::time::timeout(NEWS_TIME, receiver.wait_for(|state| state.end.is_some())).await.ok();
    }
}

fn not_due() -> Refusal {
    Refusal::new(StatusCode::CONFLICT, "That move is not due. The game has gone on or ended.")
}

/// The game's end of the line.
pub(super) struct Line {
    state: watch::Sender<State>,
    inbox: Receiver<Message>,
    /// Since the last frame.
    said: RefCell<String>,
    /// The first cause, which either end may give.
    cutoff: Arc<OnceLock<Cutoff>>,
    move_time: Duration,
    deadline: Instant,
}

impl Line {
    pub(super) fn say(&self, lines: &str) {
        self.said.borrow_mut().extend([lines, "\n"]);
    }

    /// Takes back the last `lines` that were said.
    pub(super) fn take_back(&self, lines: &str) {
        let said = &mut *self.said.borrow_mut();
        said.truncate(said.floor_char_boundary(said.len().saturating_sub(lines.len() + 1)));
    }

    /// Drops what has been said since the last scene.
    pub(super) fn unsay(&self) {
        self.said.take();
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
        if Instant::now() < self.deadline { Ok(()) } else { Err(self.time_out()) }
    }

    fn time_out(&self) -> Error {
        let is_game_over = Instant::now() >= self.deadline;
        self.cutoff.get_or_init(|| if is_game_over { Cutoff::GameTime } else { Cutoff::MoveTime });
        Error::Cancelled
    }

    /// Sends what has been said since the last scene.
    fn flush(&self) -> Result<()> {
        let latest = self.state.borrow().frames.back().map(|frame| frame.scene.clone());
        self.show(latest.unwrap_or_default())
    }

    /// Waits for a move that `parse` accepts.
    pub(super) fn ask<T>(
        &self,
        choices: Choices,
        parse: impl Fn(&str) -> Result<T, String>,
    ) -> Result<T> {
        self.flush()?;
        let number = self.state.borrow().turns + 1;
        let deadline = self.deadline.min(Instant::now() + self.move_time);
        let turn = Some(Turn { number, choices, deadline });
        self.state.send_modify(|state| (state.turns, state.turn) = (number, turn));
        loop {
            let (chosen, answer) = match self
                .inbox
                .recv_timeout(deadline.saturating_duration_since(Instant::now()))
            {
                Ok(Message::Move(chosen, answer)) if Instant::now() < deadline => (chosen, answer),
                Ok(Message::Move(..)) | Err(RecvTimeoutError::Timeout) => {
                    return Err(self.time_out());
                }
                Ok(Message::Stop) | Err(RecvTimeoutError::Disconnected) => {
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

    fn end(&self, outcome: Result<Vec<SeatResult>, Ending>, warn: &Warn) {
        let end = outcome.map_err(|ending| match (self.cutoff.get(), ending) {
            (Some(cutoff), _) => cutoff.reason(),
            (None, Ending::WrongSide) => {
                "That bot does not play the other side. Choose another seat."
            }
            (None, Ending::Error(error)) => {
                warn(format!("a game in the browser: {error}"));
                FAILED
            }
        });
        self.flush().ok();
        self.state.send_modify(|state| (state.turn, state.end) = (None, Some(end)));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Why a game ends that waits for a move after `prepare`.
    fn reason(prepare: impl FnOnce(&Session, &mut Line)) -> &'static str {
        let (session, mut line) = Session::connect(Vec::new(), 0);
        prepare(&session, &mut line);
        let (actions, labels, ranges) = Default::default();
        let asked =
            line.ask(Choices { actions, labels, ranges, is_cut: false, part: None }, |_| {
                Ok(Vec::new())
            });
        let warn: Warn = Arc::new(drop);
        line.end(asked.map_err(Ending::from), &warn);
        let State { turn: None, end: Some(Err(reason)), .. } = *session.state.borrow() else {
            panic!("it goes on, or has results");
        };
        reason
    }

    #[test]
    fn a_game_that_is_cut_off_ends_with_the_first_cause() {
        assert!(reason(|_, line| line.move_time = Duration::ZERO).contains("a move may take"));
        assert!(reason(|_, line| line.deadline = Instant::now()).contains("a game may take"));
        assert!(reason(|session, _| session.stop(Cutoff::Left)).contains("You have left"));
        let both = |session: &Session, _: &mut Line| {
            session.stop(Cutoff::GivenAway);
            session.stop(Cutoff::Left);
        };
        assert!(reason(both).contains("given to somebody else"));
    }
}
