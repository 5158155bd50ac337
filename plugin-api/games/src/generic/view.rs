//! What a seat sees of an outside game.

use std::rc::Rc;

use arena_core::look_ahead::LookAhead;
use arena_core::words::{Reader, list_field};
use arena_core::{Action, Family, Legal, Malformed, Part, Rng, Seat, Word};

use super::{Generic, Position};

/// Positions in the encoded view. Each is a list, which is empty unless the bot reads it.
mod field {
    /// The view's JSON, as one string.
    pub(super) const JSON: usize = 0;
    /// The seat's legal actions, and their names in the same order.
    pub(super) const ACTIONS: usize = 1;
    pub(super) const NAMES: usize = 2;
    /// Each seat's payoff, once the game is over.
    pub(super) const RESULT: usize = 3;
    /// A drawing, and a scene's JSON, each as one string, in a match that is watched.
    pub(super) const DRAWING: usize = 4;
    pub(super) const SCENE: usize = 5;
    /// In a move in parts, the name of the part that is asked for. The actions above are that part's.
    pub(super) const PART: usize = 6;
    /// The actions that the seat has chosen for the parts before it. Even a blank view has them.
    pub(super) const CHOSEN: usize = 7;
    /// For each part of the move, what the fields [`OF_PART`] hold when it is asked for.
    pub(super) const PARTS: usize = 8;
    pub(super) const COUNT: usize = 9;

    pub(super) const OF_PART: [usize; 3] = [PART, ACTIONS, NAMES];
}

/// The view of a bot that reads none.
pub(super) const BLANK: [Word; field::COUNT] = [0; _];

/// What a game's code says of a position, on its way into or out of words.
#[derive(Debug, Default)]
#[expect(missing_docs, reason = "the fields are those of the encoding")]
pub struct ViewText {
    pub json: Option<String>,
    pub actions: Vec<Action>,
    pub names: Vec<String>,
    /// In place of those two, if the move has parts.
    pub parts: Vec<Part>,
    pub drawing: Option<String>,
    pub scene: Option<String>,
}

impl ViewText {
    /// Checks what a game has said, and puts it into words.
    #[cfg(feature = "host")]
    pub fn encode(mut self) -> Result<Vec<Word>, arena_core::referee::Abort> {
        use arena_core::game_code::GameFailure;
        let in_parts = self.parts.iter().flat_map(|part| &part.names);
        self.names.iter().chain(in_parts).try_for_each(|name| Self::check_name(name))?;
        Self::check_parts(self.parts.iter().map(|part| &part.name))?;
        if let Some(json) = &mut self.json {
            serde_json::from_str::<serde::de::IgnoredAny>(json).map_err(|why| {
                let start = arena_core::text::excerpt(json);
                GameFailure::abort(format!("its view `{start}` is not JSON: {why}"))
            })?;
            // In JSON these can only be spacing, and a program's message is one line.
            if json.contains('\n') || json.contains('\r') {
                *json = json.replace(['\n', '\r'], " ");
            }
        }
        self.drawing = self.drawing.filter(|it| !it.is_empty()).map(|it| it.replace('\0', " "));
        self.scene = self.scene.filter(|it| !it.is_empty());
        if let Some(Err(why)) = self.scene.as_deref().map(arena_core::scene::Scene::parse) {
            return Err(GameFailure::abort(format!("its scene cannot be drawn: {why}")));
        }
        let mut writer = arena_core::words::Writer::with_fields(field::COUNT);
        writer.strings(field::JSON, self.json.iter());
        writer.list(field::ACTIONS, self.actions.iter().map(|action| action.0));
        writer.strings(field::NAMES, self.names.iter());
        // The first part is written last, and so is the one that is asked for.
        let mut parts = Vec::new();
        for part in self.parts.iter().rev() {
            writer.strings(field::PART, [&part.name].into_iter());
            writer.list(field::ACTIONS, part.actions.iter().map(|action| action.0));
            writer.strings(field::NAMES, part.names.iter());
            parts.push(field::OF_PART.map(|field| writer.get(field)));
        }
        writer.list(field::PARTS, parts.into_iter().rev().flatten());
        writer.strings(field::DRAWING, self.drawing.iter());
        writer.strings(field::SCENE, self.scene.iter());
        Ok(writer.finish())
    }

    /// Fails unless an action can have this name.
    #[cfg(feature = "host")]
    pub fn check_name(name: &str) -> Result<(), arena_core::referee::Abort> {
        if !name.is_empty() && !name.contains(char::is_control) {
            return Ok(());
        }
        let what =
            format!("it names an action {name:?}, which is empty or has a control character");
        Err(arena_core::game_code::GameFailure::abort(what))
    }

    /// Fails unless the parts of one move can have these names.
    #[cfg(feature = "host")]
    pub fn check_parts<'a>(
        names: impl Iterator<Item = &'a String>,
    ) -> Result<(), arena_core::referee::Abort> {
        let mut taken = std::collections::BTreeSet::new();
        for name in names {
            let what = if name.is_empty() || name.contains(char::is_control) {
                format!("it names a part {name:?}, which is empty or has a control character")
            } else if !taken.insert(name) {
                format!("it names two parts of one move {name:?}")
            } else {
                continue;
            };
            return Err(arena_core::game_code::GameFailure::abort(what));
        }
        Ok(())
    }

    /// What is missing or malformed is left empty.
    pub fn decode(words: &[Word]) -> Self {
        let (json, drawing) = (Self::json_of(words), Self::drawing_of(words));
        Self { json, drawing, scene: Self::scene_of(words), ..Self::names_of(words) }
    }

    pub(super) fn names_of(words: &[Word]) -> Self {
        let reader = Reader::view(words);
        let actions = reader.list(field::ACTIONS).unwrap_or_default();
        Self {
            actions: actions.iter().copied().map(Action).collect(),
            names: reader.strings(field::NAMES).unwrap_or_default(),
            ..Self::default()
        }
    }

    pub(super) fn json_of(words: &[Word]) -> Option<String> {
        Reader::view(words).strings(field::JSON).ok()?.pop()
    }

    pub(super) fn drawing_of(words: &[Word]) -> Option<String> {
        Reader::view(words).strings(field::DRAWING).ok()?.pop()
    }

    pub(super) fn scene_of(words: &[Word]) -> Option<String> {
        Reader::view(words).strings(field::SCENE).ok()?.pop()
    }

    pub(super) fn name(&self, action: Action) -> Option<&String> {
        self.names.get(self.actions.iter().position(|&own| own == action)?)
    }

    pub(super) fn action(&self, name: &str) -> Option<Action> {
        self.actions.get(self.names.iter().position(|own| own == name)?).copied()
    }
}

/// One of the lists about parts. An old tape's views end before those fields, where their JSON begins.
#[inline]
fn about_parts(words: &[Word], field: usize) -> &[Word] {
    let is_older =
        words.first().is_none_or(|json| (1..field::COUNT as Word).contains(&(json >> 32)));
    if is_older { &[] } else { Reader::view(words).list(field).unwrap_or_default() }
}

/// What the seat has chosen for the earlier parts of its move.
#[inline]
pub fn chosen_in(words: &[Word]) -> impl ExactSizeIterator<Item = Action> {
    about_parts(words, field::CHOSEN).iter().copied().map(Action)
}

/// Notes the choice of the part that a view asks for, and has it ask for the next. Nothing else may be
/// added to the view meanwhile.
pub fn add_choice(words: &mut Vec<Word>, action: Action) {
    let count = chosen_in(words).len() + 1;
    words.resize(words.len().max(field::COUNT), 0);
    words.push(action.0);
    words[field::CHOSEN] = list_field(words.len() - count, count);
    if let Some(&next) = about_parts(words, field::PARTS).as_chunks::<3>().0.get(count) {
        field::OF_PART.into_iter().zip(next).for_each(|(field, list)| words[field] = list);
    }
}

/// The name of the part that is asked for.
pub(super) fn part_in(words: &[Word]) -> Option<String> {
    (part_count(words) > 0).then(|| Reader::view(words).strings(field::PART).ok()?.pop())?
}

pub(super) fn part_count(words: &[Word]) -> usize {
    about_parts(words, field::PARTS).len() / field::OF_PART.len()
}

pub(super) fn parts_in(words: &[Word]) -> Vec<Part> {
    let (reader, count) = (Reader::view(words), part_count(words));
    let first = reader.get(field::PARTS).map_or(0, |list| (list >> 32) as usize);
    let part = |index| {
        let [name, actions, names] = std::array::from_fn(|nth| first + 3 * index + nth);
        Some(Part {
            name: reader.strings(name).ok()?.pop()?,
            actions: reader.list(actions).ok()?.iter().copied().map(Action).collect(),
            names: reader.strings(names).ok()?,
        })
    };
    (0..count).map_while(part).collect()
}

/// Adds the result to the view of a game that is over.
pub(super) fn add_result(words: &mut Vec<Word>, payoffs: &[f64]) {
    words.resize(words.len().max(field::COUNT), 0);
    words[field::RESULT] = list_field(words.len(), payoffs.len());
    words.extend(payoffs.iter().map(|payoff| payoff.to_bits()));
}

/// The present position, from one seat. Its text is read anew by each call.
#[derive(Clone, Copy)]
pub struct View<'a> {
    pub(super) rules: &'a Generic,
    pub(super) seat: Seat,
    pub(super) result: &'a [Word],
    pub(super) arena: Option<&'a dyn LookAhead>,
    /// For the chance in this decision's copies.
    pub(super) seed: u64,
    words: &'a [Word],
    legal: Legal<'a>,
}

impl<'a> View<'a> {
    /// What the game's `view` gives for this seat.
    pub fn json(&self) -> String {
        ViewText::json_of(self.words).unwrap_or_default()
    }

    /// The legal actions, which are none once the game is over.
    pub fn legal(&self) -> Legal<'a> {
        self.legal
    }

    /// The name of a legal action.
    pub fn name_of(&self, action: Action) -> Option<String> {
        ViewText::names_of(self.words).name(action).cloned()
    }

    /// The legal action with exactly this name.
    pub fn action_named(&self, name: &str) -> Option<Action> {
        ViewText::names_of(self.words).action(name)
    }

    /// The name of the part that is to be chosen now, if the move has parts. The legal actions are that
    /// part's, and the JSON is the same for all of them.
    pub fn part(&self) -> Option<String> {
        part_in(self.words)
    }

    /// Every part of this move, in the order in which they are asked for. A whole move has none.
    pub fn parts(&self) -> Vec<Part> {
        parts_in(self.words)
    }

    /// What this seat has chosen for the parts before the present one.
    pub fn chosen(&self) -> Vec<Action> {
        chosen_in(self.words).collect()
    }

    /// What `seat` is paid, once the game is over.
    pub fn payoff(&self, seat: Seat) -> Option<f64> {
        self.result.get(seat.index()).copied().map(f64::from_bits)
    }

    /// The position to look ahead from, if the game has perfect information.
    pub fn position(&self) -> Option<Position<'a>> {
        self.rules.has_perfect_information.then(|| Position::from(*self))
    }
}

#[doc(hidden)]
#[derive(Default)]
pub struct Memory(Option<(Rc<dyn LookAhead>, Rng)>);

impl Family for Generic {
    const NAME: &'static str = "generic";
    const READS_DATA: bool = true;
    type View<'a> = View<'a>;
    type Action = Action;
    type Memory = Memory;

    fn attach(memory: &mut Memory, arena: &Rc<dyn LookAhead>, seed: u64) {
        memory.0 = Some((arena.clone(), Rng::new(seed)));
    }

    fn decode(_: &str, rules: &[Word]) -> Result<Self, Malformed> {
        Self::from_words(rules)
    }

    #[inline]
    fn view<'a>(
        &'a self,
        memory: &'a mut Memory,
        seat: Seat,
        words: &'a [Word],
        legal: Legal<'a>,
    ) -> Result<View<'a>, Malformed> {
        let result = Reader::view(words).list(field::RESULT)?;
        let (arena, seed) = memory.0.as_mut().map(|(arena, rng)| (&**arena, rng.bits())).unzip();
        Ok(View { rules: self, seat, result, arena, seed: seed.unwrap_or(0), words, legal })
    }
}
