//! A game's code in another process of ours: a library in a worker of its own, or, as a bot's worker
//! sees it, whatever its supervisor runs.

use arena_core::game_code::{Change, Detail, GameCode, GameProcess, Status};
use arena_core::look_ahead::Slot;
use arena_core::referee::{Abort, Stop};
use arena_core::survey::{Node, Survey};
use arena_core::tensors::Layout;
use arena_core::{Action, Positions, Seat, Word, survey_from};
use serde::{Deserialize, Serialize};

/// One call of [`GameCode`] that has an answer.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct GameCall {
    /// To be made first, each into the one slot from the other.
    copies: Vec<[Slot; 2]>,
    slot: Slot,
    question: Question,
}

#[derive(Debug, Serialize, Deserialize)]
enum Question {
    Change(Change),
    View(Option<Seat>, Detail),
    Survey(Box<(Survey, Status)>),
    Layout,
    /// With the seat's legal actions, and the size of its observation.
    Tensor(Seat, Vec<Action>, usize),
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) enum GameAnswer {
    Status(Status),
    View(Vec<Word>),
    Survey(Status, Vec<Node>),
    Layout(Option<Layout>),
    Tensor(Vec<f32>, Vec<usize>),
}

impl GameCall {
    /// For a call of our supervisor's.
    pub(crate) fn answer(self, code: &mut dyn GameCode) -> Result<GameAnswer, Abort> {
        self.copies.into_iter().try_for_each(|[into, from]| code.copy(into, from))?;
        let mut status = Status::default();
        match self.question {
            Question::Change(change) => {
                code.change(self.slot, &change, &mut status).map(|()| GameAnswer::Status(status))
            }
            Question::View(seat, detail) => {
                code.view(self.slot, seat, detail).map(GameAnswer::View)
            }
            Question::Survey(asked) => {
                let (survey, mut status) = *asked;
                let nodes = survey_from(code, self.slot, &survey, &mut status)?;
                Ok(GameAnswer::Survey(status, nodes))
            }
            Question::Layout => code.layout().map(GameAnswer::Layout),
            Question::Tensor(seat, legal, size) => {
                let (mut values, mut indices) = (vec![0.0; size], Vec::new());
                code.tensor(self.slot, seat, &legal, &mut values, &mut indices)?;
                Ok(GameAnswer::Tensor(values, indices))
            }
        }
    }

    /// For a call of a bot's worker, in which the bot could have written anything.
    pub(crate) fn answer_bot(self, positions: &mut Positions) -> Result<GameAnswer, Stop> {
        self.copies.into_iter().try_for_each(|[into, from]| positions.copy_into(into, from))?;
        Ok(match self.question {
            // Only a program has surveys and tensors made, and it asks for them otherwise.
            Question::Change(Change::Load(..))
            | Question::Survey(_)
            | Question::Layout
            | Question::Tensor(..) => GameAnswer::Status(positions.status(self.slot)?.clone()),
            Question::Change(change) => {
                GameAnswer::Status(positions.change(self.slot, &change)?.clone())
            }
            Question::View(seat, _) => {
                let seat = seat.map_or(Seat::MAX, Seat::index);
                GameAnswer::View(positions.view(self.slot, seat, Detail::Data)?)
            }
        })
    }
}

/// The way to the other process.
pub(crate) trait Channel: Send {
    fn call(&mut self, call: GameCall) -> Result<GameAnswer, Abort>;

    fn process(&mut self) -> Option<&mut dyn GameProcess> {
        None
    }
}

pub(crate) struct RemoteCode<C> {
    channel: C,
    /// They have no answer, so they wait for the next call that has one.
    copies: Vec<[Slot; 2]>,
}

impl<C: Channel + 'static> RemoteCode<C> {
    pub(crate) fn over(channel: C) -> Box<dyn GameCode> {
        Box::new(Self { channel, copies: Vec::new() })
    }

    fn ask(&mut self, slot: Slot, question: Question) -> Result<GameAnswer, Abort> {
        self.channel.call(GameCall { copies: std::mem::take(&mut self.copies), slot, question })
    }
}

fn confused() -> Abort {
    Abort::new("a game's process answered something other than what was asked")
}

impl<C: Channel + 'static> GameCode for RemoteCode<C> {
    fn change(&mut self, slot: Slot, change: &Change, status: &mut Status) -> Result<(), Abort> {
        // Those of an earlier decision are of no more use.
        self.copies.retain(|_| slot != Slot::PRESENT);
        let GameAnswer::Status(answer) = self.ask(slot, Question::Change(change.clone()))? else {
            return Err(confused());
        };
        *status = answer;
        Ok(())
    }

    fn copy(&mut self, into: Slot, from: Slot) -> Result<(), Abort> {
        self.copies.push([into, from]);
        Ok(())
    }

    fn view(&mut self, slot: Slot, seat: Option<Seat>, detail: Detail) -> Result<Vec<Word>, Abort> {
        match self.ask(slot, Question::View(seat, detail))? {
            GameAnswer::View(words) => Ok(words),
            _ => Err(confused()),
        }
    }

    fn layout(&mut self) -> Result<Option<Layout>, Abort> {
        match self.ask(Slot::PRESENT, Question::Layout)? {
            GameAnswer::Layout(layout) => Ok(layout),
            _ => Err(confused()),
        }
    }

    fn tensor(
        &mut self,
        slot: Slot,
        seat: Seat,
        legal: &[Action],
        values: &mut [f32],
        indices: &mut Vec<usize>,
    ) -> Result<(), Abort> {
        match self.ask(slot, Question::Tensor(seat, legal.to_vec(), values.len()))? {
            GameAnswer::Tensor(given, own) if given.len() == values.len() => {
                values.copy_from_slice(&given);
                indices.extend(own);
                Ok(())
            }
            _ => Err(confused()),
        }
    }

    fn survey_afar(
        &mut self,
        slot: Slot,
        survey: &Survey,
        status: &mut Status,
    ) -> Option<Result<Vec<Node>, Abort>> {
        let question = Question::Survey(Box::new((survey.clone(), status.clone())));
        Some(self.ask(slot, question).and_then(|answer| {
            let GameAnswer::Survey(after, nodes) = answer else { return Err(confused()) };
            *status = after;
            Ok(nodes)
        }))
    }

    fn process(&mut self) -> Option<&mut dyn GameProcess> {
        self.channel.process()
    }
}
