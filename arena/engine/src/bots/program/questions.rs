//! Answers what a program asks during a move, as `docs/reference/protocol.md` describes it.

use arena_core::game_code::{Change, Parts};
use arena_core::look_ahead::Slot;
use arena_core::referee::{Fault, FaultKind, Stop};
use arena_core::{
    Action, Game, PERFECT_INFORMATION, Positions, Rng, Seat, SharedPositions, Word, text,
};
use serde::Deserialize;
use serde_json::{Map, Value, json};

#[derive(Deserialize)]
struct Question {
    ask: String,
    #[serde(default)]
    position: u32,
    #[serde(default)]
    actions: Vec<Option<String>>,
    seat: Option<usize>,
    #[serde(default)]
    forget: Vec<u32>,
}

/// One program's questions, in one match after another.
pub(super) struct Questions {
    /// `None` in a game where anything is hidden.
    pub(super) positions: Option<SharedPositions>,
    /// Whether they are of a built-in game, and must be set up from the view.
    loads_view: bool,
    /// For the chance in copies. It follows from the bot's seed.
    rng: Rng,
}

impl Questions {
    pub(super) fn new() -> Self {
        Self { positions: None, loads_view: false, rng: Rng::new(0) }
    }

    pub(super) fn begin_match(&mut self, game: &dyn Game, rng: Rng) {
        self.rng = rng;
        if game.info().answers_to(PERFECT_INFORMATION) && !self.loads_view {
            self.positions = game.positions().or_else(|| {
                self.loads_view = true;
                arena_games::simulated_positions(game.info().family, game.rules())
            });
        }
    }

    /// To be called at a move's first question.
    pub(super) fn begin_move(&mut self, seat: Seat, view: &[Word]) {
        let Some(mut positions) = self.positions.as_ref().map(SharedPositions::lock) else {
            return;
        };
        positions.begin_decision();
        if self.loads_view {
            positions.follow(Change::Load(seat, view.to_vec()));
        }
    }

    /// The line to send back.
    pub(super) fn answer(
        &mut self,
        game: &dyn Game,
        fields: &Map<String, Value>,
    ) -> Result<String, Stop> {
        let senseless = |why: String| {
            let asked = text::excerpt(&json!(fields).to_string());
            Stop::from(Fault::new(FaultKind::Protocol, format!("it asked `{asked}`: {why}")))
        };
        let question = Question::deserialize(fields).map_err(|why| senseless(why.to_string()))?;
        if let Some(answer) = game.answer(&question.ask, fields, &mut self.rng) {
            return answer.map(|answer| answer.to_string()).map_err(senseless);
        }
        if !["status", "play", "play_out", "view"].contains(&question.ask.as_str()) {
            return Err(senseless("this game has no such question".to_owned()));
        }
        let hidden = || Fault::new(FaultKind::Protocol, Positions::HIDDEN);
        let positions = &mut *self.positions.as_ref().ok_or_else(hidden)?.lock();
        let (mut slot, seed) = (Slot(question.position), self.rng.bits() >> 11);
        let change = match question.ask.as_str() {
            "play" => {
                Some(Change::Play(read_actions(game, positions, slot, &question.actions)?, seed))
            }
            "play_out" => Some(Change::PlayOut { seed, most: u32::MAX }),
            _ => None,
        };
        if let Some(change) = &change {
            // One that is being forgotten need not be copied.
            if slot == Slot::PRESENT || !question.forget.contains(&slot.0) {
                slot = positions.copy(slot)?;
            }
            positions.change(slot, change)?;
        }
        let answer = if question.ask == "view" {
            let seat = question.seat.filter(|&seat| seat < game.info().seats());
            let seat =
                seat.ok_or_else(|| senseless("that needs a `seat` of the match".to_owned()))?;
            let view =
                game.view_as_line(Seat::new(seat), &positions.view(slot, seat, Parts::Data)?, &[]);
            format!(r#"{{"view":{}}}"#, view.map_err(|why| senseless(why.to_string()))?)
        } else {
            status(game, positions, slot)?.to_string()
        };
        let forgotten = question.forget.iter().map(|&number| Slot(number));
        forgotten
            .filter(|&old| change.is_none() || old != slot)
            .for_each(|old| positions.release(old));
        Ok(answer)
    }
}

/// A seat to act, its legal actions, and their names.
type NamedTurn = (Seat, Vec<Action>, Vec<String>);

fn legal(game: &dyn Game, positions: &mut Positions, slot: Slot) -> Result<Vec<NamedTurn>, Stop> {
    let turns =
        Vec::from_iter(positions.status(slot)?.legal().map(|(seat, legal)| (seat, legal.to_vec())));
    let named = |(seat, actions): (Seat, Vec<Action>)| {
        let names =
            game.format_actions(seat, &positions.view(slot, seat.index(), Parts::Names)?, &actions);
        Ok((seat, actions, names))
    };
    turns.into_iter().map(named).collect()
}

fn status(game: &dyn Game, positions: &mut Positions, slot: Slot) -> Result<Value, Stop> {
    let (to_act, names): (Vec<_>, Vec<_>) =
        legal(game, positions, slot)?.into_iter().map(|it| (it.0, it.2)).unzip();
    Ok(match to_act.is_empty() {
        true => json!({ "position": slot, "result": positions.status(slot)?.payoffs }),
        false => json!({ "position": slot, "to_act": to_act, "legal": names }),
    })
}

fn read_actions(
    game: &dyn Game,
    positions: &mut Positions,
    slot: Slot,
    given: &[Option<String>],
) -> Result<[Action; Seat::MAX], Stop> {
    let mut chosen = [Action(0); _];
    for (seat, actions, names) in legal(game, positions, slot)? {
        let name = given.get(seat.index()).and_then(Option::as_deref).unwrap_or_default();
        let Some(index) = names.iter().position(|own| own == name) else {
            let detail = format!(
                "looking ahead for seat {}: {}",
                seat.index(),
                text::unknown("action", name, &names)
            );
            return Err(Fault::new(FaultKind::Illegal, detail).into());
        };
        chosen[seat.index()] = actions[index];
    }
    Ok(chosen)
}
