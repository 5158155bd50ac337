//! Views and actions as people and programs read and write them.

use serde_json::Value;

use crate::{Action, Family, Illegal, Legal, Malformed, Part, Seat, Word, text};

/// The part of a move that a seat is asked for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct AskedPart {
    /// What the game calls it.
    pub name: String,
    /// The parts that come before it.
    pub index: usize,
    /// The parts of the whole move.
    pub count: usize,
}

/// A game's text and JSON. It works from a seat's view alone, so it cannot leak.
///
/// A game whose views have a type implements [`ViewNotation`], and gets this.
pub trait Notation {
    /// The rules in words, for somebody in `seat` who has never met the game. They must fit a prompt.
    fn explain(&self, seat: Seat) -> String;

    /// The rules as `seat` needs them, for programs.
    fn rules_as_json(&self, seat: Seat) -> Value;

    /// What `seat` sees, as one line of JSON for programs. The game may leave out the `unwanted` fields.
    fn view_as_line(
        &self,
        seat: Seat,
        view: &[Word],
        unwanted: &[String],
    ) -> Result<String, Malformed>;

    /// The whole of it, as a value. A number too long for one is rounded.
    fn view_as_json(&self, seat: Seat, view: &[Word]) -> Result<Value, Malformed> {
        serde_json::from_str(&self.view_as_line(seat, view, &[])?).map_err(|_| Malformed::VIEW)
    }

    /// Draws what `seat` sees, for a person. `names` has one entry per seat.
    fn draw(&self, seat: Seat, view: &[Word], names: &[String]) -> Result<String, Malformed>;

    /// Writes a legal action.
    fn format_action(&self, seat: Seat, view: &[Word], action: Action) -> String;

    /// Writes several.
    fn format_actions(&self, seat: Seat, view: &[Word], actions: &[Action]) -> Vec<String> {
        actions.iter().map(|&action| self.format_action(seat, view, action)).collect()
    }

    /// The part of its move that `view` asks for, or `None` if the move is whole. A seat is asked for
    /// its parts one after another, with nothing in between.
    fn asked_part(&self, _view: &[Word]) -> Option<AskedPart> {
        None
    }

    /// All the parts of that move, which are none if it is whole.
    fn parts(&self, _view: &[Word]) -> Vec<Part> {
        Vec::new()
    }

    /// Lists the legal actions for a person.
    fn offer(&self, seat: Seat, view: &[Word], legal: Legal<'_>) -> Vec<String>;

    /// Reads a legal action in any letter case. A beginning that fits only one action is enough.
    fn parse_action(
        &self,
        seat: Seat,
        view: &[Word],
        legal: Legal<'_>,
        text: &str,
    ) -> Result<Action, Illegal>;

    /// The legal actions that are listed for a program.
    fn menu(&self, legal: Legal<'_>) -> Vec<Action>;

    /// Reads a program's answer that is not on its menu. Unlike a person, who is asked again, a
    /// program may get an action that the rules will repair.
    fn parse_answer(
        &self,
        seat: Seat,
        view: &[Word],
        legal: Legal<'_>,
        text: &str,
    ) -> Result<Action, Illegal>;
}

type View<'a, N> = <<N as ViewNotation>::Family as Family>::View<'a>;

/// A [`Notation`] on the typed views that bots get. Each view is read afresh, so it lacks what a
/// [`Family`] remembers of earlier ones.
pub trait ViewNotation {
    /// What reads the views.
    type Family: Family;

    /// The decoded rules.
    fn family(&self) -> &Self::Family;

    /// See [`Notation::explain`].
    fn rules_in_words(&self, seat: Seat) -> String;

    /// See [`Notation::rules_as_json`].
    fn rules_json(&self, seat: Seat) -> Value;

    /// See [`Notation::view_as_line`].
    fn view_json(
        &self,
        seat: Seat,
        view: &View<'_, Self>,
        unwanted: &[String],
    ) -> serde_json::Result<String>;

    /// See [`Notation::draw`]. Long lines are broken afterwards.
    fn picture(
        &self,
        seat: Seat,
        view: &View<'_, Self>,
        names: &[String],
    ) -> Result<String, Malformed>;

    /// See [`Notation::format_action`]. `None` if it has no name, and is written as its number.
    fn name(&self, view: &View<'_, Self>, action: Action) -> Option<String>;

    /// See [`Notation::offer`].
    fn choices(&self, view: &View<'_, Self>, legal: Legal<'_>) -> Vec<String> {
        legal.iter().filter_map(|action| self.name(view, action)).collect()
    }

    /// See [`Notation::parse_action`].
    fn parse(&self, view: &View<'_, Self>, legal: Legal<'_>, text: &str) -> Result<Action, String> {
        let index = text::complete(text, &self.choices(view, legal))?;
        legal.iter().nth(index).ok_or_else(|| format!("`{text}` is not legal here"))
    }

    /// See [`Notation::menu`].
    fn listed(&self, legal: Legal<'_>) -> Vec<Action> {
        legal.iter().collect()
    }

    /// Reads an answer that need not be legal, since the rules would repair it.
    fn parse_repairable(&self, _text: &str) -> Option<Action> {
        None
    }
}

fn read<N: ViewNotation, T>(
    game: &N,
    seat: Seat,
    words: &[Word],
    then: impl FnOnce(&View<'_, N>) -> T,
) -> Result<T, Malformed> {
    game.family().view(&mut Default::default(), seat, words, Legal::NONE).map(|view| then(&view))
}

impl<N: ViewNotation> Notation for N {
    fn explain(&self, seat: Seat) -> String {
        self.rules_in_words(seat)
    }

    fn rules_as_json(&self, seat: Seat) -> Value {
        self.rules_json(seat)
    }

    fn view_as_line(
        &self,
        seat: Seat,
        view: &[Word],
        unwanted: &[String],
    ) -> Result<String, Malformed> {
        read(self, seat, view, |view| self.view_json(seat, view, unwanted))?
            .map_err(|_| Malformed::VIEW)
    }

    fn draw(&self, seat: Seat, view: &[Word], names: &[String]) -> Result<String, Malformed> {
        read(self, seat, view, |view| self.picture(seat, view, names))?.map(|it| text::fill(&it))
    }

    fn format_action(&self, seat: Seat, view: &[Word], action: Action) -> String {
        let name = read(self, seat, view, |view| self.name(view, action));
        name.ok().flatten().unwrap_or_else(|| action.0.to_string())
    }

    fn format_actions(&self, seat: Seat, view: &[Word], actions: &[Action]) -> Vec<String> {
        let number = |action: &Action| action.0.to_string();
        let names = read(self, seat, view, |view| {
            actions.iter().map(|it| self.name(view, *it).unwrap_or_else(|| number(it))).collect()
        });
        names.unwrap_or_else(|_| actions.iter().map(number).collect())
    }

    fn offer(&self, seat: Seat, view: &[Word], legal: Legal<'_>) -> Vec<String> {
        read(self, seat, view, |view| self.choices(view, legal)).unwrap_or_default()
    }

    fn parse_action(
        &self,
        seat: Seat,
        view: &[Word],
        legal: Legal<'_>,
        text: &str,
    ) -> Result<Action, Illegal> {
        let parsed = read(self, seat, view, |view| self.parse(view, legal, text));
        parsed.unwrap_or_else(|malformed| Err(malformed.to_string())).map_err(Illegal)
    }

    fn menu(&self, legal: Legal<'_>) -> Vec<Action> {
        self.listed(legal)
    }

    fn parse_answer(
        &self,
        seat: Seat,
        view: &[Word],
        legal: Legal<'_>,
        text: &str,
    ) -> Result<Action, Illegal> {
        self.parse_repairable(text).map_or_else(|| self.parse_action(seat, view, legal, text), Ok)
    }
}
