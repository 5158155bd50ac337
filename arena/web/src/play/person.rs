//! The person in the browser, as a player and as a watcher. All that they are sent passes here.

use std::collections::BTreeMap;
use std::num::NonZeroU8;

use arena_core::referee::{Abort, Player, Stop};
use arena_core::scene::Scene;
use arena_core::{Action, AskedPart, Game, JournalEvent, Legal, Observer, Seat, Word};
use arena_results::report::Redactor;

use super::ending::SeatResult;
use super::session::{Choices, Line, PartOfMove};
use crate::film::commentary;

/// Any other legal action can still be typed.
const MOST_LISTED: usize = 2000;

pub(super) struct Person<'a> {
    pub(super) game: &'a dyn Game,
    pub(super) seat: Seat,
    pub(super) line: &'a Line,
}

impl Player for Person<'_> {
    fn act(&mut self, view: &[Word], legal: Legal<'_>) -> Result<Action, Stop> {
        let Self { game, seat, line } = *self;
        let mut menu = game.menu(legal);
        let is_cut = menu.len() > MOST_LISTED;
        menu.truncate(MOST_LISTED);
        // A range of which the menu has only the ends, such as the sizes of a bet.
        let is_abridged = |&&[first, last]: &&[Word; 2]| {
            !is_cut && last - first > 1 && !menu.contains(&Action(first + 1))
        };
        let name = |word| game.format_action(seat, view, Action(word));
        let ranges =
            legal.as_words().iter().filter(is_abridged).map(|ends| ends.map(name)).collect();
        let parse = |typed: &str| game.parse_action(seat, view, legal, typed).map_err(|why| why.0);
        let actions = game.format_actions(seat, view, &menu);
        // The game's words for a person may say more than an action's name, as `call 40` does.
        let offered = game.offer(seat, view, legal).into_iter().take(MOST_LISTED);
        let labels = offered.filter(|words| !actions.contains(words));
        let labels = labels.filter_map(|words| Some((name(parse(&words).ok()?.0), words)));
        let labels = BTreeMap::from_iter(labels);
        let numbered =
            |AskedPart { name, index, count }| PartOfMove { name, number: index + 1, count };
        let part = game.asked_part(view).map(numbered);
        Ok(line.ask(Choices { actions, labels, ranges, is_cut, part }, parse)?)
    }

    fn observe(&mut self, _: &[Word]) -> Result<(), Stop> {
        Ok(())
    }

    fn finish(&mut self) -> Result<(), Stop> {
        Ok(())
    }
}

/// Passes on what one seat may hear and see, and aborts a match that would go on without that seat.
pub(super) struct Witness<'a> {
    seat: Seat,
    /// A bot's fault may name a path.
    redactor: &'a Redactor,
    line: &'a Line,
    names: &'a [String],
    /// Whether the person may read the messages of the bot's faults.
    tells_messages: bool,
    /// What it passed on last.
    latest: String,
    /// By seat.
    forfeited: Vec<bool>,
    /// Those of the latest scene that was passed on.
    places: Vec<Option<NonZeroU8>>,
}

impl<'a> Witness<'a> {
    pub(super) fn new(
        seat: Seat,
        names: &'a [String],
        redactor: &'a Redactor,
        tells_messages: bool,
        line: &'a Line,
    ) -> Self {
        let (latest, places, forfeited) = (String::new(), Vec::new(), vec![false; names.len()]);
        Self { seat, redactor, line, names, tells_messages, latest, forfeited, places }
    }

    fn is_out(&self) -> bool {
        self.places.get(self.seat.index()).is_some_and(Option::is_some)
    }

    pub(super) fn results_if_out(&self) -> Option<Vec<SeatResult>> {
        self.is_out().then(|| SeatResult::so_far(&self.places, &self.forfeited))
    }
}

impl Observer for Witness<'_> {
    fn hear(&mut self, event: JournalEvent) -> Result<(), Abort> {
        if let Some((_, lines)) =
            commentary(&event).filter(|(audience, _)| audience.includes(self.seat))
        {
            self.latest = self.redactor.cut(&lines);
            self.line.say(&self.latest);
        }
        Ok(())
    }

    fn see(&mut self, scene: &dyn Fn(Option<Seat>) -> Scene) -> Result<(), Abort> {
        if self.is_out() {
            self.line.unsay();
            return Err(Abort::new("the person is out"));
        }
        let scene = scene(Some(self.seat));
        self.places.clone_from(&scene.places);
        Ok(self.line.show(scene)?)
    }

    fn forfeited(&mut self, seat: Seat) -> Result<(), Abort> {
        self.forfeited[seat.index()] = true;
        // The referee has just told the fault, and nothing is sent before the next scene.
        if !self.tells_messages {
            self.line.take_back(&self.latest);
            self.line.say(&format!("{} forfeits", self.names[seat.index()]));
        }
        Ok(())
    }
}
