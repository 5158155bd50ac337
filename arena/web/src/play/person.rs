//! The person in the browser, as a player and as a watcher. All that they are sent passes here.

use arena_core::referee::{Abort, Player, Stop};
use arena_core::scene::Scene;
use arena_core::{Action, Game, JournalEvent, Legal, Observer, Seat, Word};
use arena_results::report::Redactor;

use super::session::{Line, Turn};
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
        let turn =
            Turn { number: 0, actions: game.format_actions(seat, view, &menu), ranges, is_cut };
        Ok(line
            .ask(turn, |typed| game.parse_action(seat, view, legal, typed).map_err(|why| why.0))?)
    }

    fn observe(&mut self, _: &[Word]) -> Result<(), Stop> {
        Ok(())
    }

    fn finish(&mut self) -> Result<(), Stop> {
        Ok(())
    }
}

/// Passes on what one seat may hear and see.
pub(super) struct Witness<'a> {
    pub(super) seat: Seat,
    /// A bot's fault may name a path.
    pub(super) redactor: &'a Redactor,
    pub(super) line: &'a Line,
}

impl Observer for Witness<'_> {
    fn hear(&mut self, event: JournalEvent) -> Result<(), Abort> {
        if let Some((_, lines)) =
            commentary(&event).filter(|(audience, _)| audience.includes(self.seat))
        {
            self.line.say(&self.redactor.cut(&lines));
        }
        Ok(())
    }

    fn see(&mut self, scene: &dyn Fn(Option<Seat>) -> Scene) -> Result<(), Abort> {
        Ok(self.line.show(scene(Some(self.seat)))?)
    }
}
