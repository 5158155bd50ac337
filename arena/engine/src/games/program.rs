//! A game that is a program, as `docs/reference/game-protocol.md` describes it.
//!
//! A copy of a position is only a second slot for the same number, until either is played on.

use std::sync::Arc;

use arena_core::game_code::{Change, Detail, GameCode, GameProcess, Loan, Status};
use arena_core::look_ahead::Slot;
use arena_core::referee::Abort;
use arena_core::tensors::Layout;
use arena_core::{Action, Rng, Seat, Word};
use arena_games::generic::ViewText;
use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Map, Value, json};

use super::offers::Offer;
use super::process::OwnProcess;
use crate::code_files::WatchedFiles;
use crate::error::Error;
use crate::system::Confinement;
use crate::worker::{Exec, Phase, Purpose, Supervision, words};

pub(super) const VARIABLE: &str = "ARENA_GAME_PROTOCOL";
pub(super) const VERSION: u32 = 1;

/// The fields of every answer but those to `describe` and `configure`.
#[derive(Deserialize)]
struct Answer {
    to_act: Option<Vec<i64>>,
    legal: Option<Vec<Offer>>,
    result: Option<Vec<f64>>,
    chance: Option<bool>,
    steps: Option<u32>,
    view: Option<Box<RawValue>>,
    drawing: Option<String>,
    scene: Option<Box<RawValue>>,
    layout: Option<Box<RawValue>>,
    tensor: Option<Vec<f32>>,
    indices: Option<Vec<usize>>,
    python: Option<Box<RawValue>>,
    files: Option<Value>,
    error: Option<Value>,
}

/// One of the program's positions.
#[derive(Default)]
struct Numbered {
    /// The slots that stand for it.
    users: u32,
    status: Status,
    /// Of each seat to act.
    offers: Vec<(Seat, Offer)>,
}

pub(super) struct ProgramGame {
    process: OwnProcess,
    seats: usize,
    /// By slot.
    numbers: Vec<Option<usize>>,
    /// By number.
    positions: Vec<Numbered>,
    unused: Vec<usize>,
    /// Until it shows otherwise, it is taken to know `play_out`.
    plays_out: bool,
}

impl ProgramGame {
    /// Starts the program, and returns it with its answer to `describe`.
    pub(super) fn start(
        supervision: &Supervision,
        exec: &Exec,
        confinement: Option<Confinement>,
        files: Option<Arc<WatchedFiles>>,
    ) -> Result<(Self, String), Abort> {
        let process =
            OwnProcess::start(supervision, Purpose::Exec(exec.clone()), confinement, files)?;
        let (seats, numbers, positions, unused) = Default::default();
        let mut game = Self { process, seats, numbers, positions, unused, plays_out: true };
        let described =
            game.set_up(&json!({ "type": "describe", "protocol": VERSION }).to_string())?;
        Ok((game, described))
    }

    /// Returns its facts. `settings` is JSON.
    pub(super) fn configure(&mut self, settings: &str) -> Result<String, Abort> {
        self.set_up(&format!(r#"{{"type":"configure","settings":{settings}}}"#))
    }

    pub(super) fn with_seats(self, seats: usize) -> Box<dyn GameCode> {
        Box::new(Self { seats, ..self })
    }

    fn set_up(&mut self, message: &str) -> Result<String, Abort> {
        let mut answer: Map<_, _> = self.process.say(message, Phase::StartUp)?;
        answer.shift_remove("files").into_iter().for_each(|it| self.process.lines.note_files(it));
        let said = |field| answer.get(field).filter(|value| !value.is_null()).map(words);
        match (said("error"), said("refuse")) {
            (Some(error), _) => Err(self.process.failure(error)),
            (_, Some(reason)) => Err(Error::Input(reason).into()),
            _ => Ok(Value::Object(answer).to_string()),
        }
    }

    fn say(&mut self, message: &str) -> Result<Answer, Abort> {
        let mut answer: Answer = self.process.say(message, Phase::Move)?;
        answer.files.take().into_iter().for_each(|it| self.process.lines.note_files(it));
        answer.error.take().map_or(Ok(answer), |error| Err(self.process.failure(words(&error))))
    }

    fn number(&self, slot: Slot) -> usize {
        self.numbers[slot.index()].expect("only filled slots are used")
    }

    /// Makes `slot` stand for another number, or for none.
    fn assign(&mut self, slot: usize, number: Option<usize>) {
        self.numbers.resize(self.numbers.len().max(slot + 1), None);
        number.iter().for_each(|&number| self.positions[number].users += 1);
        if let Some(old) = std::mem::replace(&mut self.numbers[slot], number) {
            self.positions[old].users -= 1;
            self.unused.extend((self.positions[old].users == 0).then_some(old));
        }
    }

    /// Gives `slot` a number that no other slot has. The position there is yet to be made.
    fn unshare(&mut self, slot: Slot) -> usize {
        let own = self.numbers.get(slot.index()).copied().flatten();
        own.filter(|&number| self.positions[number].users == 1).unwrap_or_else(|| {
            let number = self.unused.pop().unwrap_or_else(|| {
                self.positions.push(Numbered::default());
                self.positions.len() - 1
            });
            self.assign(slot.index(), Some(number));
            number
        })
    }

    /// Reads the status of the position `number`.
    fn note(&mut self, number: usize, answer: Answer) -> Result<(), Abort> {
        let (to_act, legal) = (answer.to_act.unwrap_or_default(), answer.legal.unwrap_or_default());
        if to_act.len() != legal.len() || to_act.is_empty() && answer.result.is_none() {
            let what =
                "its status must have `result`, or an entry in `legal` for each seat of `to_act`";
            return Err(self.process.failure(what.to_owned()));
        }
        let Numbered { status, offers, .. } = &mut self.positions[number];
        status.clear();
        offers.clear();
        for (seat, offer) in to_act.into_iter().zip(legal) {
            if !(0..self.seats as i64).contains(&seat) {
                return Err(self.process.failure(format!(
                    "it says that seat {seat} is to act, but the seats are 0 to {}",
                    self.seats - 1
                )));
            }
            if offers.iter().any(|(own, _)| own.index() as i64 == seat) {
                return Err(self
                    .process
                    .failure(format!("it says twice in one step that seat {seat} is to act")));
            }
            offer.add_to(status, Seat::new(seat as usize))?;
            offers.push((Seat::new(seat as usize), offer));
        }
        if status.is_over() && !offers.is_empty() {
            return Err(self.process.failure("no seat that is to act has a part to choose".into()));
        }
        status
            .payoffs
            .extend(answer.result.filter(|_| status.turns.is_empty()).unwrap_or_default());
        (status.had_chance, status.steps) =
            (answer.chance.unwrap_or(false), answer.steps.unwrap_or(0));
        Ok(())
    }

    fn play(&mut self, [from, to]: [usize; 2], actions: &[Action], seed: u64) -> Result<(), Abort> {
        let (position, mut moves) = (&self.positions[from], vec!["null".to_owned(); self.seats]);
        let place = |((_, legal), action): ((Seat, &[Action]), &Action)| {
            legal.iter().position(|own| own == action).unwrap_or(0)
        };
        let mut places =
            Vec::from_iter(position.status.legal().zip(actions).map(place)).into_iter();
        for (seat, offer) in &position.offers {
            moves[seat.index()] = offer.chosen(&mut places);
        }
        let actions = moves.join(",");
        let answer = self.say(&format!(
            r#"{{"type":"play","from":{from},"to":{to},"actions":[{actions}],"seed":{seed}}}"#
        ))?;
        self.note(to, answer)
    }

    /// There must be a step to take. It stops where a seat has no action, which the caller finds in the status.
    fn play_out(&mut self, [mut from, to]: [usize; 2], most: u32, seed: u64) -> Result<(), Abort> {
        if self.plays_out {
            let answer = self.say(&format!(
                r#"{{"type":"play_out","from":{from},"to":{to},"most":{most},"seed":{seed}}}"#
            ))?;
            if answer.to_act.is_some() || answer.result.is_some() {
                return self.note(to, answer);
            }
            self.plays_out = false;
        }
        let (mut rng, mut steps, mut had_chance) = (Rng::new(seed), 0, false);
        while steps < most && self.positions[from].status.can_go_on() {
            let actions = self.positions[from].status.random_actions(&mut rng);
            self.play([from, to], &actions, rng.bits() >> 11)?;
            (from, steps, had_chance) =
                (to, steps + 1, had_chance || self.positions[to].status.had_chance);
        }
        let status = &mut self.positions[to].status;
        (status.steps, status.had_chance) = (steps, had_chance);
        Ok(())
    }
}

impl GameCode for ProgramGame {
    fn change(&mut self, slot: Slot, change: &Change, status: &mut Status) -> Result<(), Abort> {
        // The real match is then never a copy, whatever bots have done.
        if slot == Slot::PRESENT {
            (1..self.numbers.len()).for_each(|slot| self.assign(slot, None));
            self.numbers.truncate(1);
        }
        match *change {
            Change::Start(seed) => {
                let (to, seats) = (self.unshare(slot), self.seats);
                let answer = self.say(&format!(
                    r#"{{"type":"start","to":{to},"seats":{seats},"seed":{seed}}}"#
                ))?;
                self.note(to, answer)?;
            }
            Change::Play(ref actions, seed) => {
                let numbers = [self.number(slot), self.unshare(slot)];
                self.play(numbers, actions, seed)?;
            }
            Change::PlayOut { most, .. }
                if most == 0 || self.positions[self.number(slot)].status.is_over() =>
            {
                *status = Status {
                    steps: 0,
                    had_chance: false,
                    ..self.positions[self.number(slot)].status.clone()
                };
                return Ok(());
            }
            Change::PlayOut { seed, most } => {
                let numbers = [self.number(slot), self.unshare(slot)];
                self.play_out(numbers, most, seed)?;
            }
            Change::Load(..) => {
                return Err(Abort::new("a program's game cannot be set up from a view"));
            }
        }
        status.assign(&self.positions[self.number(slot)].status);
        Ok(())
    }

    fn copy(&mut self, into: Slot, from: Slot) -> Result<(), Abort> {
        self.assign(into.index(), Some(self.number(from)));
        Ok(())
    }

    fn view(&mut self, slot: Slot, seat: Option<Seat>, detail: Detail) -> Result<Vec<Word>, Abort> {
        let (number, mut text) = (self.number(slot), ViewText::default());
        let ask =
            |what| format!(r#"{{"type":"{what}","position":{number},"seat":{}}}"#, json!(seat));
        if let Some(seat) = seat {
            let Numbered { status, offers, .. } = &self.positions[number];
            if let Some((_, offer)) = offers.iter().find(|offer| offer.0 == seat) {
                text = offer.text(status.legal().filter(|it| it.0 == seat).map(|it| it.1));
            }
            if detail >= Detail::Data {
                text.json = Some(
                    self.say(&ask("view"))?.view.map_or("null".into(), |view| view.get().into()),
                );
            }
        }
        if detail >= Detail::Drawing {
            let Answer { drawing, scene, .. } = self.say(&ask("draw"))?;
            (text.drawing, text.scene) = (drawing, scene.map(|scene| scene.get().into()));
        }
        text.encode()
    }

    fn layout(&mut self) -> Result<Option<Layout>, Abort> {
        let answer = self.say(&json!({ "type": "layout", "seats": self.seats }).to_string())?;
        answer.layout.map(|layout| Layout::parse(layout.get())).transpose()
    }

    fn tensor(
        &mut self,
        slot: Slot,
        seat: Seat,
        _: &[Action],
        values: &mut [f32],
        indices: &mut Vec<usize>,
    ) -> Result<(), Abort> {
        let request = json!({ "type": "tensor", "position": self.number(slot), "seat": seat });
        let answer = self.say(&request.to_string())?;
        let (given, size) = (answer.tensor.unwrap_or_default(), values.len());
        if given.len() != size {
            let what = format!("its tensor has {} numbers, and its layout {size}", given.len());
            return Err(self.process.failure(what));
        }
        values.copy_from_slice(&given);
        indices.extend(answer.indices.unwrap_or_default());
        Ok(())
    }

    fn lend(&mut self, what: Loan) -> Result<Option<String>, Abort> {
        let request = match what {
            Loan::Rules => json!({ "type": "rules" }),
            Loan::Snapshot(slot, seed) => {
                json!({ "type": "snapshot", "position": self.number(slot), "seed": seed })
            }
        };
        Ok(self.say(&request.to_string())?.python.map(|lent| lent.get().to_owned()))
    }

    fn process(&mut self) -> Option<&mut dyn GameProcess> {
        Some(&mut self.process)
    }
}
