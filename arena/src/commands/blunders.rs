//! Marks the moves of Jogo da Onça that change who wins, by a solved table.

use std::path::Path;

use arena_algorithms::onca::Table;
use arena_engine::{Error, Result, files};
use arena_games::onca::{Onca, Position, Side};
use arena_games::referee::Abort;
use arena_games::{
    Action, Audience, Family, Game, JournalEvent, Legal, Observer, Seat, Word, text,
};

pub(super) struct Marker<'a> {
    table: Table,
    rules: Onca,
    /// That of the turn that is being taken.
    position: Position,
    /// Whether the table has the position of the last move.
    is_judging: bool,
    /// It hears the game, and the marks.
    listener: &'a mut dyn Observer,
}

impl<'a> Marker<'a> {
    pub(super) fn new(
        path: &Path,
        game: &dyn Game,
        listener: &'a mut dyn Observer,
    ) -> Result<Self> {
        let family = Some(game.info().family).filter(|family| Onca::reads(family));
        let rules = family.and_then(|family| Onca::decode(family, game.rules()).ok());
        let rules = rules.ok_or_else(|| Error::input("--table is for onca"))?;
        let table = files::open(path).and_then(|(file, _)| Table::open(file));
        let table = table.map_err(|why| Error::input(why).at(path.display()))?;
        Ok(Self { table, rules, position: Position::START, is_judging: true, listener })
    }

    /// What is wrong with `action`, if anything.
    fn remark(&self, action: Action) -> std::io::Result<Option<String>> {
        let Self { table, position, .. } = self;
        let Some(played) = position.moves().find(|&each| Action::from(each) == action) else {
            return Ok(None);
        };
        let dogs_win_after = |each| table.dogs_win(position.after(each));
        let is_dogs = position.turn() == Side::Dogs;
        if !table.covers(*position) || dogs_win_after(played)? == is_dogs {
            return Ok(None);
        }
        if is_dogs {
            let better = table.winning_move(*position)?;
            return Ok(
                better.map(|it| format!("?? {played} throws away the dogs' win; {it} wins."))
            );
        }
        for each in position.moves() {
            if !dogs_win_after(each)? {
                return Ok(Some(format!("?? {played} gives the dogs a forced win; {each} holds.")));
            }
        }
        Ok(None)
    }
}

impl Observer for Marker<'_> {
    fn hear(&mut self, event: JournalEvent) -> Result<(), Abort> {
        self.listener.hear(event)
    }

    fn turn(&mut self, seat: Seat, view: &[Word], legal: Legal<'_>) -> Result<(), Abort> {
        self.position = self.rules.view(&mut (), seat, view, legal).map_err(Abort::new)?.position();
        Ok(())
    }

    fn acted(&mut self, _: Seat, action: Action) -> Result<(), Abort> {
        let is_covered = self.table.covers(self.position);
        if std::mem::replace(&mut self.is_judging, is_covered) != is_covered {
            let dogs = self.position.dogs().len();
            let words = match is_covered {
                true => format!("The table has positions with {dogs} dogs, so moves are judged."),
                false => {
                    format!("The table lacks positions with {dogs} dogs, so moves are not judged.")
                }
            };
            self.hear(JournalEvent::Commentary(Audience::All, words))?;
        }
        let Some(remark) = self.remark(action).map_err(Abort::new)? else { return Ok(()) };
        self.hear(JournalEvent::Commentary(Audience::All, text::fill(&remark)))
    }
}
