//! Answers what a program asks during a move, as `docs/reference/protocol.md` describes it.

use arena_core::game_code::{Actions, Change, Detail, Loan};
use arena_core::look_ahead::Slot;
use arena_core::referee::{Abort, Fault, FaultKind, Stop};
use arena_core::survey::Survey;
use arena_core::{Game, PERFECT_INFORMATION, Positions, Rng, Seat, SharedPositions, Word, text};
use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::surveys::{self, Surveys};
use crate::menu::Menu;

#[derive(Default, Deserialize)]
#[serde(default)]
struct Question {
    ask: String,
    position: u32,
    /// Of the survey that was made from that position.
    node: usize,
    actions: Vec<Value>,
    seat: Option<usize>,
    seed: Option<u64>,
    depth: usize,
    all_legal: bool,
    forget: Vec<u32>,
}

/// One program's questions, in one match after another.
pub(super) struct Questions {
    /// `None` in a game where anything is hidden.
    pub(super) positions: Option<SharedPositions>,
    /// Whether it runs the game's code in this match.
    pub(super) has_lent_rules: bool,
    /// Whether the positions are of a built-in game, and must be set up from the view.
    loads_view: bool,
    /// The further question that it may ask in this match.
    offered: Option<&'static str>,
    surveys: Surveys,
    /// For the chance in copies. It follows from the bot's seed.
    rng: Rng,
}

impl Questions {
    pub(super) fn new() -> Self {
        let (positions, has_lent_rules, loads_view, offered, surveys) = Default::default();
        Self { positions, has_lent_rules, loads_view, offered, surveys, rng: Rng::new(0) }
    }

    pub(super) fn begin_match(&mut self, game: &dyn Game, rng: Rng, offered: Option<&'static str>) {
        (self.rng, self.offered, self.has_lent_rules) = (rng, offered, false);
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
        self.surveys = Surveys::default();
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
        let senseless = |why: &str| {
            let asked = text::excerpt(&json!(fields).to_string());
            Stop::from(Fault::new(FaultKind::Protocol, format!("it asked `{asked}`: {why}")))
        };
        let question = Question::deserialize(fields).map_err(|why| senseless(&why.to_string()))?;
        if let Some(answer) = game.answer(&question.ask, fields, &mut self.rng) {
            return answer.map(|answer| answer.to_string()).map_err(|why| senseless(&why));
        }
        let ask = question.ask.as_str();
        let is_known = match ask {
            "status" | "play" | "play_out" | "view" => true,
            "snapshot" => self.has_lent_rules,
            _ => self.offered == Some(ask),
        };
        if !is_known {
            return Err(senseless("this game has no such question"));
        }
        let hidden = || Fault::new(FaultKind::Protocol, Positions::HIDDEN);
        let shared = self.positions.clone().ok_or_else(hidden)?;
        let positions = &mut *shared.lock();
        let seed = question.seed.map_or(self.rng.bits() >> 11, |seed| seed % (1 << 53));
        if let "rules" | "snapshot" = ask {
            let what =
                if ask == "rules" { Loan::Rules } else { Loan::Snapshot(Slot::PRESENT, seed) };
            let lent = positions.lend(what)?;
            self.has_lent_rules |= lent.is_some();
            return Ok(format!(r#"{{"python":{}}}"#, lent.as_deref().unwrap_or("null")));
        }
        let seat = match question.seat {
            Some(seat) if seat < game.info().seats() => Some(Seat::new(seat)),
            _ if ask == "view" => return Err(senseless("that needs a `seat` of the match")),
            _ => None,
        };
        let (from, is_forgotten) =
            (Slot(question.position), question.forget.contains(&question.position));
        let line = self.surveys.line_to(from, question.node);
        let line = line.ok_or_else(|| senseless("that position has no such `node`"))?;
        let is_new = !matches!(ask, "status" | "view") || !line.is_empty();
        // One that is being forgotten need not be copied.
        let is_copied = is_new && (from == Slot::PRESENT || !is_forgotten);
        let slot = if is_copied { positions.copy(from)? } else { from };
        if is_new {
            self.surveys.forget(slot);
        }
        let answer = if ask == "survey" {
            let depth = if self.surveys.is_full() { 0 } else { question.depth };
            let (names_all, terms) = (question.all_legal, Default::default());
            let nodes = positions
                .survey(slot, Survey { line, depth, seed, names_all, viewer: seat, terms })?;
            let own = match nodes.first().is_some_and(|first| first.legal.is_some()) {
                true => None,
                false => Some(status(game, positions, slot)?),
            };
            self.surveys.keep(slot, seed, &nodes);
            surveys::as_json(game, slot, own, &nodes, seat)
        } else {
            line.iter().try_for_each(|step| positions.change(slot, step).map(drop))?;
            if ask == "play" {
                let actions = read_actions(game, positions, slot, &question.actions)?;
                positions.change(slot, &Change::Play(actions, seed))?;
            } else if ask == "play_out" {
                positions.change(slot, &Change::PlayOut { seed, most: u32::MAX })?;
            }
            match seat.filter(|_| ask == "view") {
                Some(seat) => {
                    let view = positions.view(slot, seat.index(), Detail::Data)?;
                    let view = game.view_as_line(seat, &view, &[]);
                    format!(r#"{{"view":{}}}"#, view.map_err(|why| senseless(&why.to_string()))?)
                }
                None => format!(r#"{{"position":{},{}}}"#, slot.0, status(game, positions, slot)?),
            }
        };
        // The bot holds a new position only if it is told the number.
        let (kept, spent) = if ask == "view" { (None, Some(slot)) } else { (Some(slot), None) };
        let forgotten = question.forget.iter().map(|&number| Slot(number));
        for old in
            forgotten.chain(spent.filter(|_| is_new)).filter(|&it| !is_new || Some(it) != kept)
        {
            positions.release(old);
            self.surveys.forget(old);
        }
        Ok(answer)
    }

    /// Has the game play the line in a program's `last_words`. It fails if the game does. A line that
    /// the rules forbid is the bot's own doing.
    pub(super) fn play_alone(&self, game: &dyn Game, last_words: &[u8]) -> Result<(), Abort> {
        #[derive(Deserialize)]
        struct LastWords {
            line: Vec<Question>,
        }
        let told = serde_json::from_slice(last_words).ok();
        let Some((shared, LastWords { line })) = self.positions.as_ref().zip(told) else {
            return Ok(());
        };
        let positions = &mut *shared.lock();
        positions.begin_decision();
        let mut play = || {
            let mut slot = positions.copy(Slot::PRESENT)?;
            for Question { ask, actions, seed, .. } in &line {
                let seed = seed.unwrap_or(0) % (1 << 53);
                let change = match ask.as_str() {
                    "play" => Change::Play(read_actions(game, positions, slot, actions)?, seed),
                    _ => Change::PlayOut { seed, most: u32::MAX },
                };
                // The game's `copy` may be where it fails.
                let next = positions.copy(slot)?;
                positions.change(next, &change)?;
                positions.release(std::mem::replace(&mut slot, next));
            }
            positions.exercise(slot, game.info().seats())
        };
        play().err().map(Stop::into_fault).transpose().map(drop)
    }
}

/// Each seat to act, with what it may do.
fn menus(
    game: &dyn Game,
    positions: &mut Positions,
    slot: Slot,
) -> Result<Vec<(Seat, Menu)>, Stop> {
    let status = positions.status(slot)?;
    let first_turn = |seat| status.turn(status.turns_of(seat).start);
    let turns =
        Vec::from_iter(status.seats().filter_map(first_turn).map(|it| (it.0, it.1.to_vec())));
    let menu = |(seat, actions): (Seat, Actions)| {
        let view = positions.view(slot, seat.index(), Detail::Names)?;
        Ok((seat, Menu::of(game, seat, &view, actions)))
    };
    turns.into_iter().map(menu).collect()
}

/// The fields of a position's status, as JSON without its braces.
fn status(game: &dyn Game, positions: &mut Positions, slot: Slot) -> Result<String, Stop> {
    let (to_act, legal): (Vec<_>, Vec<_>) = menus(game, positions, slot)?.into_iter().unzip();
    Ok(surveys::status_fields(&to_act, Some(&legal), &positions.status(slot)?.payoffs))
}

fn read_actions(
    game: &dyn Game,
    positions: &mut Positions,
    slot: Slot,
    given: &[Value],
) -> Result<Actions, Stop> {
    let mut chosen = Actions::new();
    for (seat, menu) in menus(game, positions, slot)? {
        let own = menu.read(given.get(seat.index()).unwrap_or(&Value::Null)).map_err(|why| {
            Fault::new(
                FaultKind::Illegal,
                format!("looking ahead for seat {}: {why}", seat.index()),
            )
        });
        chosen.extend(own?);
    }
    Ok(chosen)
}
