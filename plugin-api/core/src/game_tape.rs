//! Records what an outside game says in a match, and plays that back without its code.

use serde::{Deserialize, Serialize};

use crate::game_code::{Change, Detail, GameCode, Status};
use crate::look_ahead::Slot;
use crate::player::Abort;
use crate::{Seat, Word};

/// A tape stops at 4 MiB, which is some thousands of moves on a board.
const MOST_WORDS: usize = 1 << 19;

/// The beginning of a match, or all of it. League databases store these fields, in this order.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct GameTape {
    steps: Vec<TapedStep>,
    /// Whether the match went on.
    is_cut: bool,
    #[serde(skip)]
    words: usize,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct TapedStep {
    status: Status,
    views: Vec<(Option<Seat>, Vec<Word>)>,
}

impl GameTape {
    /// Whether it takes no more.
    pub fn is_cut(&self) -> bool {
        self.is_cut
    }

    pub(crate) fn add_step(&mut self, status: &Status) {
        self.words += status.actions.len() + 1;
        self.is_cut |= self.words > MOST_WORDS;
        if !self.is_cut {
            self.steps.push(TapedStep { status: status.clone(), views: Vec::new() });
        }
    }

    pub(crate) fn add_view(&mut self, seat: Option<Seat>, words: &[Word]) {
        if let Some(step) = self.steps.last_mut().filter(|_| !self.is_cut) {
            self.words += words.len();
            step.views.push((seat, words.to_vec()));
        }
    }

    /// Code that gives the same answers, whatever is played, and aborts where the tape ends.
    pub fn play_back(self) -> Box<dyn GameCode> {
        Box::new(TapePlayer { steps: self.steps.into_iter(), views: Vec::new() })
    }
}

struct TapePlayer {
    steps: std::vec::IntoIter<TapedStep>,
    views: Vec<(Option<Seat>, Vec<Word>)>,
}

fn ended() -> Abort {
    Abort::new("the record of the game ends here")
}

impl GameCode for TapePlayer {
    fn change(&mut self, _: Slot, _: &Change, status: &mut Status) -> Result<(), Abort> {
        TapedStep { status: *status, views: self.views } = self.steps.next().ok_or_else(ended)?;
        Ok(())
    }

    fn copy(&mut self, _: Slot, _: Slot) -> Result<(), Abort> {
        Err(ended())
    }

    fn view(&mut self, _: Slot, seat: Option<Seat>, _: Detail) -> Result<Vec<Word>, Abort> {
        let taped = self.views.iter().find(|view| view.0 == seat);
        taped.map(|view| view.1.clone()).ok_or_else(ended)
    }
}
